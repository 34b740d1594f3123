"""Opposites under two objectives: near when contexts train them, apart when sentiment does."""

import math

import numpy as np
import streamlit as st

from embedcore.errors import InputError
from embedcore.experiments.probes import nearness
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import CENTRE, NEUTRAL, OUTSIDE
from embedui.figures.plane import ORIGIN, Plane
from embedui.frame import url
from embedui.frame.literal import plain, quoted
from embedui.frame.sections import section
from embedui.widgets import markup
from embedui.widgets.pickers import split_words
from embedui.work.choices import Choice

PAIRS = (
    "good bad, best worst, excellent terrible, wonderful awful, clean dirty, friendly rude, positive negative"
)
MAX_PAIRS = 12
Pair = tuple[str, str]


def _pairs(text: str) -> list[Pair]:
    parts = [part.split() for part in split_words(f"{text},")][:MAX_PAIRS]
    if not parts or any(len(part) != 2 or part[0] == part[1] for part in parts):
        raise InputError("Write pairs of different words, with commas between the pairs: good bad, hot cold.")
    return [(first, second) for first, second in parts]


def _angle(title: str, vectors: Vectors, pair: Pair, key: str) -> None:
    st.markdown(f"**{plain(title)}**")
    cosine = vectors.similarity(*pair)
    half = math.acos(cosine) / 2
    plane = Plane(300, 190, ("difference", "sum"))
    turn = np.linspace(0, math.pi, 40)
    plane.trail(np.column_stack([np.cos(turn), np.sin(turn)]), NEUTRAL)  # it also fixes the scale
    for word, side, colour in zip(pair, (-1, 1), (CENTRE, OUTSIDE), strict=True):
        plane.arrow(ORIGIN, np.array([side * math.sin(half), math.cos(half)]), colour, word)
    markup.show(plane.svg(), f"angle-{key}")
    st.caption(f"Cosine {cosine:.2f}, or {math.degrees(2 * half):.0f}°. Nearest to {quoted(pair[0])}:")
    markup.neighbour_table(vectors.neighbours(pair[0], 6), f"near-{key}")


def show_antonyms(task: str, trained: Vectors, choice: Choice) -> None:
    pairs = _pairs(url.text("Pairs of opposites", "pairs", PAIRS, ["pair"], label_visibility="collapsed"))
    general = choice.vectors()
    found = [[nearness(vectors, *pair) for pair in pairs] for vectors in (general, trained)]
    names = [" – ".join(pair) for pair in pairs]
    shared = {name: (pair, a, b) for name, pair, a, b in zip(names, pairs, *found, strict=True) if a and b}
    first, second, table = st.columns([1, 1, 1.9], gap="medium")
    with table:
        columns: dict[str, list] = {"pair": names}
        for model, values in zip(("context", "task"), found, strict=True):
            columns[f"{model} cos"] = [value and value[0] for value in values]
            columns[f"{model} rank"] = [value and value[1] for value in values]
        markup.table(columns, "antonyms", lambda name: url.put(pair=name), digits=2)
        st.caption(
            "Rank 1 is the first word's nearest neighbour; a dash is an unknown word. Click a row to draw it."
        )
        if not shared:
            raise InputError("No pair has both its words in both vocabularies. Type other pairs.")
        before, after = np.mean([(a[0], b[0]) for _, a, b in shared.values()], axis=0)
        why = (
            " Opposites fit the same contexts, which draws them together; but they predict opposite labels, "
            "which drives them apart. Meaning is whatever the objective needs, so a word's neighbours "
            "are any words that lean to the same label."
        )
        st.write(
            f"Over the {len(shared)} pairs that both know, the mean cosine is **{before:.2f}** in "
            f"{plain(choice.label)} and **{after:.2f}** in the classifier." + why * bool(before > 0 > after)
        )
    pair = shared[url.get_choice("pair", shared, next(iter(shared)))][0]
    with first, section():
        _angle(f"Context: {choice.label}", general, pair, "context")
    with second, section():
        _angle(f"Task: classifier · {task}", trained, pair, "task")
