"""The feedback on a typed answer: right or wrong, the mistake behind it, and the entries that are wrong."""

import math

import numpy as np
import streamlit as st

from embedcore.messages import msg, msg_n, sentences
from embedcore.trace.verification import Marking
from embedui.figures.tables import heatmap
from embedui.frame.language import shown, tr
from embedui.widgets import markup


def decimals_for(values: np.ndarray) -> int:
    """Four, or as many as show three figures of the largest value."""
    largest = float(np.abs(values).max())
    return max(4, 2 - math.floor(math.log10(largest))) if largest > 1e-9 else 4


def about_marking(wrong: np.ndarray, mistake: str | None) -> str:
    if not wrong.any():
        return msg_n("**Correct.**", "**All {count:,} entries are correct.**", wrong.size)
    count = msg("**Wrong entries: {wrong:,} of {size:,}.**", wrong=int(wrong.sum()), size=wrong.size)
    return sentences(
        count if wrong.size > 1 else msg("**Not correct.**"),
        mistake or msg("Your answer matches none of the common mistakes. Check the arithmetic."),
    )


def show_marking(given: np.ndarray | str, marking: Marking) -> None:
    alert = st.success if marking.is_right else st.warning
    alert(shown(about_marking(marking.wrong, marking.mistake)))
    if isinstance(given, str) or given.size == 1:
        return
    marks = heatmap(
        given,
        [""] * len(given),
        [""] * given.shape[1],
        tr("your answer"),
        0 if (given == given.round()).all() else decimals_for(given),
        cell=lambda i, j: "data-wrong" * bool(marking.wrong[i, j]),
    )
    markup.show(marks, "marked", save=False)
