"""Scores as pages show them."""

from collections.abc import Mapping, Sequence

import streamlit as st

from embedcore.evaluation.intrinsic import Score
from embedui.frame.literal import plain
from embedui.work.choices import Choice

RULES = {"3cosadd": "3CosAdd", "3cosmul": "3CosMul"}
DICTIONARY_NOTE = (
    "`glosses` is a dictionary, so synonyms share lines, and SimLex-999 runs higher than on prose of its "
    "size."
)


def score_text(score: Score) -> str:
    if score["score"] is None or score["interval"] is None:
        return "undefined"
    return f"{score['score']:.3f} ({score['interval'][0]:.2f} to {score['interval'][1]:.2f})"


def explain(scores: Mapping[Choice, Sequence[Score]]) -> None:
    """Why scores are undefined, and the warning that goes with any score from a dictionary."""
    for choice, own in scores.items():
        for reason in dict.fromkeys(score["reason"] for score in own if score["reason"]):
            st.caption(f"Undefined for {plain(choice.label)}: {plain(reason)}.")
    if any(choice.id.startswith("glosses:") for choice in scores):
        st.caption(DICTIONARY_NOTE)


def labels(choices: Sequence[Choice]) -> list[str]:
    """Distinct, to head columns with."""
    names = [choice.label for choice in choices]
    return [name if names.count(name) == 1 else f"{name} ({i + 1})" for i, name in enumerate(names)]
