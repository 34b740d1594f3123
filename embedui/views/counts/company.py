"""One word among its neighbours in the text, for a class to read or to guess."""

import numpy as np
import streamlit as st

from embedcore.counts.corner import rows_of
from embedcore.counts.workbench import CountTable
from embedcore.errors import InputError
from embedcore.text.concordance import Line, concealed, concordance
from embedcore.vectors.table import dense
from embedui.figures.text import concordance_lines
from embedui.frame import url
from embedui.frame.language import shown, tr
from embedui.views.counts.controls import PLACES, known_rows
from embedui.views.counts.matrix import digits_for
from embedui.views.counts.sentences import about_company
from embedui.widgets import markup
from embedui.widgets.pickers import split_words

LINES, CONTEXTS = 14, 12


def _is_hidden() -> bool:
    return bool(url.get_number("hide", 0, 0, 1))


def _take_secret() -> None:
    url.put(words=st.session_state["secret"], **dict.fromkeys(PLACES))
    st.session_state["secret"] = ""


def ask_word(opening: str) -> str:
    """A hidden word's box stays empty, as a row of dots would tell its length."""
    if _is_hidden():
        st.text_input(
            tr("Word"),
            key="secret",
            type="password",
            autocomplete="off",
            placeholder=tr("Hidden. Type another"),
            on_change=_take_secret,
        )
        text = url.get("words", opening)
    else:
        text = url.text(tr("Word"), "words", opening, PLACES)
    url.toggle(tr("Hide it, for the class to guess"), "hide")
    return text


def _secret_row(table: CountTable, text: str) -> int:
    """Unlike `known_rows`, it names no word, since a misspelling would give the right one away."""
    if not (rows := rows_of(table.raw, split_words(text))):
        raise InputError("The hidden word is not in the vocabulary. Type another.")
    return rows[0]


def show(table: CountTable, text: str) -> None:
    hidden = _is_hidden()
    row = _secret_row(table, text) if hidden else known_rows(table, text)[0]
    word = table.raw.words[row]

    def safe(tokens: list[str]) -> list[str]:
        return [concealed(token, word) for token in tokens] if hidden else tokens

    left, right = st.columns([5, 2], gap="medium")
    with left:
        st.write(
            tr(
                "**The distributional hypothesis** (Firth, 1957): a word's meaning shows in the company that "
                "it keeps. WordNet *denotes* meanings, and a one-hot vector is *localist*. From here on a "
                "meaning is *distributed* over many dimensions."
            )
        )
        lines = [Line(safe(words), centre) for words, centre in concordance(table.corpus, word, LINES)]
        markup.show(concordance_lines(lines), "concordance", title=tr("A word in its contexts"))
    with right:
        st.write(shown(about_company(table, row, CONTEXTS, hidden)))
        counts = dense(table.raw.matrix[[row]])[0]
        if order := [j for j in np.argsort(-counts, kind="stable")[:CONTEXTS] if counts[j]]:
            heading = tr("count") if table.counting.weighting == "flat" else tr("weighted count")
            markup.table(
                {
                    tr("context word"): safe([table.context(j) for j in order]),
                    heading: counts[order].tolist(),
                },
                "company",
                bars=[heading],
                digits=digits_for(counts[order]),
                title=tr("A word's commonest contexts"),
            )
