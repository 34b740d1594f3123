"""What is counted, and for which words."""

import streamlit as st

from embedcore.counts.count_table import MAX_ROWS, CountOptions, CountTable, rows_of
from embedcore.errors import InputError
from embedcore.methods.registry import SPECS
from embedui.frame import url
from embedui.frame.language import tr
from embedui.views.counts.captions import about_unknown
from embedui.widgets.pickers import known_words, split_words, typed_words

POSITION_PARAMETERS = (
    "cell",
    "sentence",
    "windows",
)  # reset when the words change
MAX_NUMBER = 10**6


def counting_controls(markers: bool) -> CountOptions:
    window = url.number(tr("Window"), "window", 2, 1, 10, width=110)
    weights = {"flat": tr("Equal weights"), "linear": tr("Linear"), "harmonic": tr("1 / distance")}
    weighting = url.select(tr("Weighting"), "weighting", weights, width=140, help=SPECS["weighting"].about)
    with st.popover(tr("Counting options")):
        st.write(tr("The basis vocabulary is the set of context words that get a column of the matrix."))
        typed = tuple(split_words(url.text(tr("Use these context words"), "basis_words", resets=["cell"])))
        label = tr("Or use this many of the most frequent words (0 for all)")
        basis = url.number(label, "basis", 0, 0, MAX_NUMBER, ["cell"], disabled=bool(typed), step=10)
        markers = url.toggle(tr("Add start and end tokens"), "markers", markers, ["cell"])
        label = tr("Minimum count (0 chooses it from the corpus's size)")
        min_count = url.number(label, "min_count", 0, 0, MAX_NUMBER, POSITION_PARAMETERS)
        label = tr("Number of sentences or rows to count (0 for all)")
        first = url.number(label, "first", 0, 0, MAX_NUMBER, POSITION_PARAMETERS, step=50)
    return CountOptions(window, weighting, typed or basis, markers, min_count, first)


def ask_words(opening: list[str]) -> str:
    return url.text(tr("Words"), "words", ", ".join(opening), POSITION_PARAMETERS)


def known_rows(table: CountTable, text: str, most: int = MAX_ROWS) -> list[int]:
    """The rows of the typed words. Any that are left out are named on screen."""
    words = typed_words(text, most)
    if not words:
        raise InputError("Type a word.")
    if not any(word in table.raw for word in words):
        raise InputError(about_unknown(table, words[0]))
    return rows_of(table.raw, known_words(words, table.raw))
