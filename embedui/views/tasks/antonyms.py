"""Antonyms under two objectives: close when trained on contexts, apart when trained on sentiment."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from embedcore.errors import InputError, Unsuited
from embedcore.experiments.probes import cosine_and_rank
from embedcore.messages import msg
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import CENTRE, NEUTRAL, OUTSIDE
from embedui.figures.plane import ORIGIN, Plane
from embedui.frame import url
from embedui.frame.escaping import plain, quoted
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.session.vectors_ref import VectorsRef
from embedui.views.tasks.captions import NEAR, PairComparison, about_pairs, is_from_contexts
from embedui.widgets import markup
from embedui.widgets.pickers import split_words

if TYPE_CHECKING:  # importing it loads torch
    from embedcore.tasks.classifier_training import Classifier

CHINESE_PAIRS = "好 差, 喜欢 讨厌, 满意 失望, 干净 脏, 便宜 贵, 快 慢"
PAIRS = (  # not translated
    "good bad, best worst, excellent terrible, wonderful awful, clean dirty, friendly rude, positive negative"
)
MAX_PAIRS = 12
Pair = tuple[str, str]


def _pairs(text: str) -> list[Pair]:
    parts = [part.split() for part in split_words(f"{text},")]
    if not parts or any(len(part) != 2 or part[0].lower() == part[1].lower() for part in parts):
        raise InputError("Write pairs of different words, with commas between the pairs: good bad, hot cold.")
    if len(parts) > MAX_PAIRS:
        st.caption(tr("Only the first {most} pairs are used.", most=MAX_PAIRS))
    return [(first, second) for first, second in parts[:MAX_PAIRS]]


def _angle(heading: str, label: str, vectors: Vectors, pair: Pair, key: str, runs: list[str]) -> None:
    st.markdown(f"**{plain(heading)}**  \n{plain(label)}")
    title = msg("{heading}: {label}", heading=heading, label=label)
    cosine = vectors.similarity(*pair)
    half = math.acos(cosine) / 2
    plane = Plane(300, 190, (tr("direction of their difference"), tr("direction of their sum")))
    turn = np.linspace(0, math.pi, 40)
    plane.trail(np.column_stack([np.cos(turn), np.sin(turn)]), NEUTRAL)  # it also fixes the scale
    for word, side, colour in zip(pair, (-1, 1), (CENTRE, OUTSIDE), strict=True):
        plane.arrow(ORIGIN, np.array([side * math.sin(half), math.cos(half)]), colour, word)
    markup.show(
        plane.svg(),
        f"angle-{key}",
        title=tr(
            "The angle between “{first}” and “{second}” · {vectors}",
            first=pair[0],
            second=pair[1],
            vectors=title,
        ),
        runs=runs,
    )
    st.caption(
        tr(
            "The cosine similarity is {cosine:.2f}, an angle of {angle:.0f}°. Nearest neighbours of {word}:",
            cosine=cosine,
            angle=math.degrees(2 * half),
            word=quoted(pair[0]),
        )
    )
    markup.neighbour_table(
        vectors.neighbours(pair[0], 6),
        f"near-{key}",
        title=tr("Words nearest to “{word}” · {vectors}", word=pair[0], vectors=title),
        runs=runs,
    )


def compare_pair(pair: Pair, general: Vectors, classifier: Classifier) -> PairComparison | None:
    """None unless both sets of vectors have both words."""
    trained = classifier.vectors
    before, after = cosine_and_rank(general, *pair), cosine_and_rank(trained, *pair)
    if not before or not after:
        return None
    first, second = (classifier.contributions([trained.words[trained.row(word)]]).argmax() for word in pair)
    return PairComparison(
        before[0], after[0], before[0] > 0 and before[1] <= NEAR * len(general), first != second
    )


def _table(pairs: dict[str, Pair], general: Vectors, trained: Vectors) -> None:
    headings = [
        (tr("cosine, trained on contexts"), tr("rank, trained on contexts"))
        if is_from_contexts(general)
        else (tr("cosine in the compared vectors"), tr("rank in the compared vectors")),
        (tr("cosine, trained on the task"), tr("rank, trained on the task")),
    ]
    columns: dict[str, list] = {tr("pair"): list(pairs)}
    for (cosine, rank), vectors in zip(headings, (general, trained), strict=True):
        found = [cosine_and_rank(vectors, *pair) for pair in pairs.values()]
        columns[cosine] = [value and value[0] for value in found]
        columns[rank] = [value[1] if value and value[0] else None for value in found]
    markup.table(
        columns,
        "antonyms",
        lambda name: url.put(pair=name),
        digits=2,
        title=tr("Antonyms in the compared vectors and in the classifier's"),
    )
    st.caption(
        tr(
            "The rank is the second word's place among the first word's nearest neighbours. A dash "
            "marks an unknown word, or a tie at cosine 0. Click a row to draw that pair."
        )
    )


def show_antonyms(task: str, classifier: Classifier, ref: VectorsRef) -> None:
    default = max(
        PAIRS,
        CHINESE_PAIRS,
        key=lambda text: sum(word in classifier.vectors for word in text.replace(",", "").split()),
    )
    typed = url.text(tr("Pairs of antonyms"), "pairs", default, ["pair"], label_visibility="collapsed")
    pairs = {" – ".join(pair): pair for pair in _pairs(typed)}
    general, trained = ref.vectors(), classifier.vectors
    shared = {
        name: found for name, pair in pairs.items() if (found := compare_pair(pair, general, classifier))
    }
    from_contexts, frozen = is_from_contexts(general), trained.origin.settings["freeze"]
    first, second, table = st.columns([1, 1, 1.9], gap="medium")
    with table:
        _table(pairs, general, trained)
        if not shared:
            raise Unsuited(
                "No pair has both its words in both vocabularies. Type other pairs, or choose vectors "
                "in the task's language."
            )
        st.write(shown(about_pairs(list(shared.values()), ref.label, from_contexts, frozen)))
    pair = pairs[url.get_choice("pair", shared, next(iter(shared)))]
    with first, section():
        heading = msg("Trained on contexts") if from_contexts else msg("Compared vectors")
        _angle(heading, ref.label, general, pair, "context", [ref.id])
    with second, section():
        _angle(msg("Trained on the task"), task, trained, pair, "task", [])
