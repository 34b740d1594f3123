"""What position-specific weights change, for better and worse."""

from typing import Any

import streamlit as st

from embedcore.evaluation import intrinsic, syntax
from embedui.figures.colours import GRADIENT
from embedui.frame import url
from embedui.frame.literal import plain
from embedui.frame.sections import section
from embedui.widgets import markup
from embedui.work.choices import Choice
from embedui.work.runs import Recipe
from embedui.work.scores import need_answers, need_pair_score
from embedui.work.shelf import shelf
from embedui.work.waiting import compute

SYNTACTIC = {
    name: questions for name, questions in intrinsic.builtin_analogies().items() if name.startswith("gram")
}


def word_order() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        method = url.switch("Model", "family", {"skipgram": "Skip-gram", "cbow": "CBOW"})
        word = url.text("Word", "word", "quickly", width=200)
    positional = Recipe("glosses", method, {"positional": True}).within_a_minute()
    plain_twin = Recipe("glosses", method, {"window": 2}, positional.tokens)
    st.write(
        "A position-specific model has separate weights for each offset (Ling et al., 2015), so *before* "
        "and *after* are different "
        f"contexts. Both models here have a window of 2, on {plain(positional.text().name)}."
    )
    choices = {"plain": Choice(str(plain_twin)), "position-specific": Choice(str(positional))}
    models = {name: choice.vectors() for name, choice in choices.items()}
    shelf().add_run(str(positional))
    left, right = st.columns([3, 2], gap="medium")
    with left:
        measures: dict[str, list[Any]] = {
            "measure": [
                "neighbours with the word's part of speech",
                "syntactic analogies",
                "WordSim-353",
                "SimLex-999",
            ]
        }
        for name, vectors in models.items():
            measures[name] = [
                compute("Tagging neighbours", syntax.part_of_speech_agreement, vectors),
                need_answers(vectors, SYNTACTIC, "3cosadd", []).score()["score"],
                *(
                    need_pair_score(vectors, intrinsic.builtin_pairs(pairs), [])["score"]
                    for pairs in intrinsic.SIMILARITY_SETS
                ),
            ]
        changes = [
            None if None in pair else pair[1] - pair[0]
            for pair in zip(*(measures[name] for name in models), strict=True)
        ]
        markup.table(measures | {"change": changes}, "measures")
        better, worse = (
            [
                name
                for name, change in zip(measures["measure"], changes, strict=True)
                if sign * (change or 0) > 0
            ]
            for sign in (1, -1)
        )
        st.write(
            f"Knowing positions helps with: {', '.join(better) or 'none of these'}. It hurts: "
            f"{', '.join(worse) or 'none of these'}. Each offset's weights see only a quarter of the text."
        )
    for column, (name, vectors) in zip(right.columns(2), models.items(), strict=True):
        with column, section():
            choices[name].row(vectors, word)
            nearest = [found for found, _ in vectors.neighbours(word)]
            own, *parts = compute("Tagging neighbours", syntax.parts_of_speech, [word, *nearest])
            markup.table(
                {name: nearest, "part": parts},
                f"nearest-{name}",
                colours={i: GRADIENT for i, part in enumerate(parts) if part and part == own},
            )
