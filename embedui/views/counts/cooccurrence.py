"""Co-occurrence counts: one word's contexts, and the matrix as a sliding window fills it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from embedcore.counts.count_table import CountTable, discounted_counts, informative_columns, rows_of
from embedcore.errors import InputError
from embedcore.text.concordance import (
    ConcordanceLine,
    concordance,
    cooccurrences,
    evenly_sampled,
    line_at,
    mask_token,
)
from embedcore.vectors.word_table import Matrix, dense
from embedui.figures.colours import CENTRE
from embedui.figures.fitting import fitted, width_in_ems
from embedui.figures.tables import heatmap
from embedui.figures.text import concordance_lines, sentence, window_roles
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import escape
from embedui.frame.language import shown, tr
from embedui.queries.counts import count_at_positions
from embedui.views.counts.captions import about_contexts, about_cosines, about_count, about_submatrix
from embedui.views.counts.controls import POSITION_PARAMETERS, known_rows
from embedui.widgets import markup
from embedui.widgets.pickers import split_words

PANES = [3, 2]  # the matrix, and what explains its cell


@dataclass(frozen=True)
class Submatrix:
    """The rows and columns on screen. The selected cell is the same word pair at every stage."""

    table: CountTable
    rows: list[int]
    columns: list[int]
    cell: tuple[int, int]  # indices into `rows` and `columns`

    @classmethod
    def of(cls, table: CountTable, rows: list[int]) -> "Submatrix":
        """The default cell is the first row's most informative, past the two commonest columns."""
        columns = informative_columns(table, rows)
        default = min(2, len(columns) - 1)
        default += int(discounted_counts(table, rows[:1])[0, columns[default:]].argmax())
        chosen = url.get_number("cell", default, 0, len(rows) * len(columns) - 1)
        return cls(table, rows, columns, divmod(chosen, len(columns)))

    @property
    def words(self) -> list[str]:
        return [self.table.raw.words[row] for row in self.rows]

    @property
    def contexts(self) -> list[str]:
        return [self.table.context(column) for column in self.columns]

    def values(self, matrix: Matrix) -> np.ndarray:
        return dense(matrix[self.rows])[:, self.columns]

    def choose(self, i: int, j: int) -> None:
        url.put(cell=i * len(self.columns) + j)

    def draw(self, name: str, matrix: Matrix, **style: Any) -> None:
        fitted_heatmap(
            name, self.values(matrix), self.words, self.contexts, [self.cell], self.choose, **style
        )


def digits_for(values: np.ndarray) -> int:
    return 0 if (values == values.round()).all() else 1 if np.abs(values).max() >= 10 else 2


def fitted_heatmap(
    name: str,
    values: np.ndarray,
    rows: list[str],
    columns: list[str],
    outlined: Collection[tuple[int, int]] = (),
    on_pick: Callable[[int, int], None] | None = None,
    **style: Any,
) -> None:
    digits = digits_for(values)
    clickable = (lambda i, j: f'data-pick="{i * len(columns) + j}"') if on_pick else None
    html = heatmap(values, rows, columns, digits=digits, outlined=outlined, cell=clickable, **style)
    markup.show(
        fitted(html, width_in_ems(values, rows, columns, digits)),
        "matrix",
        on_pick and (lambda picked: on_pick(*divmod(int(picked), len(columns)))),
        title=name,
    )


def cell_sentences(submatrix: Submatrix) -> None:
    """The selected cell's count, and some of the co-occurrences behind it."""
    corpus, counting = submatrix.table.corpus, submatrix.table.counting
    word, context = submatrix.words[submatrix.cell[0]], submatrix.contexts[submatrix.cell[1]]
    positions, offsets = cooccurrences(corpus, word, context, counting.window)
    st.write(shown(about_count(word, context, offsets, counting)))
    if lines := [line_at(corpus, at, counting.window + 2) for at in evenly_sampled(np.unique(positions), 6)]:
        markup.show(concordance_lines(lines, context, counting.window), "cell-sentences", save=False)


LINES, CONTEXTS = 14, 12


def _is_hidden() -> bool:
    return bool(url.get_number("hide", 0, 0, 1))


def _take_secret() -> None:
    url.put(words=st.session_state["secret"], **dict.fromkeys(POSITION_PARAMETERS))
    st.session_state["secret"] = ""


def ask_word(opening: str) -> str:
    """A hidden word's box stays empty, as password dots would give away its length."""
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
        text = url.text(tr("Word"), "words", opening, POSITION_PARAMETERS)
    url.toggle(tr("Hide it, for the class to guess"), "hide")
    return text


def _secret_row(table: CountTable, text: str) -> int:
    """Unlike `known_rows`, it names no word, since a misspelling would give the right one away."""
    if not (rows := rows_of(table.raw, split_words(text))):
        raise InputError("The hidden word is not in the vocabulary. Type another.")
    return rows[0]


def show_contexts(table: CountTable, text: str) -> None:
    hidden = _is_hidden()
    row = _secret_row(table, text) if hidden else known_rows(table, text)[0]
    word = table.raw.words[row]

    def safe(tokens: list[str]) -> list[str]:
        return [mask_token(token, word) for token in tokens] if hidden else tokens

    left, right = st.columns([5, 2], gap="medium")
    with left:
        st.write(
            tr(
                "**The distributional hypothesis** (Firth, 1957): words that occur in similar contexts "
                "have similar meanings. WordNet lists what a word *denotes*. A one-hot vector is "
                "*localist*: one dimension stands for one word. Counting contexts gives a *distributed*"
                " representation, which spreads a meaning over many dimensions."
            )
        )
        lines = [
            ConcordanceLine(safe(words), centre) for words, centre in concordance(table.corpus, word, LINES)
        ]
        markup.show(concordance_lines(lines), "concordance", title=tr("A word in its contexts"))
    with right:
        st.write(shown(about_contexts(table, row, CONTEXTS, hidden)))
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
                title=tr("A word's most frequent context words"),
            )


def _windows_done(total: int) -> int:
    done = url.get_number("windows", total, 1, total)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(tr("From the start"), on_click=lambda: url.put(windows=1))
        st.button(tr("Back"), shortcut="Left", on_click=lambda: url.put(windows=max(done - 1, 1)))
        st.button(
            tr("Next window"),
            shortcut="Right",
            type="primary",
            on_click=lambda: url.put(windows=done % total + 1),
        )
        if total > 1:
            url.slider(tr("Windows counted"), "windows", total, 1, total, label_visibility="collapsed")
    return done


def _window(line: ConcordanceLine, window: int, done: int, total: int) -> None:
    words = sentence(line.words, window_roles(line.centre, window))
    place = escape(tr("window {done:,} of {total:,} around the chosen words", done=done, total=total))
    banner = f'<div class="wv-banner"><div class="wv-large">{words}</div><span>{place}</span></div>'
    markup.show(banner, "window", save=False)


def show_sliding_window(table: CountTable, text: str) -> None:
    submatrix = Submatrix.of(table, known_rows(table, text))
    positions = table.occurrences(submatrix.rows)
    done = _windows_done(len(positions))
    line = line_at(table.corpus, int(positions[done - 1]), table.counting.window + 4)
    _window(line, table.counting.window, done, len(positions))
    counted = await_result(count_at_positions(table, submatrix.rows, positions[:done]))
    left, right = st.columns(PANES, gap="medium")
    with left:
        submatrix.draw(
            tr("Co-occurrence counts in {corpus} after window {done:,}", corpus=table.corpus.name, done=done),
            counted,
            largest=float(submatrix.values(table.raw.matrix).max()),
            colours={submatrix.words.index(line.words[line.centre]): CENTRE},
        )
        if done == len(positions) and (cosines := about_cosines(table.raw, submatrix.rows)):
            st.write(shown(cosines))
        st.caption(shown(about_submatrix(table, len(submatrix.rows), len(submatrix.columns))))
    with right:
        st.caption(tr("The chosen cell, once every window is counted:"))
        cell_sentences(submatrix)
