"""The window slides over the text, and the matrix fills."""

from collections.abc import Sequence

import numpy as np
import streamlit as st
from scipy import sparse

from embedcore.cost import Cost
from embedcore.counts.workbench import CountTable
from embedcore.messages import msg
from embedcore.text.concordance import Line, line_at
from embedui.figures.colours import CENTRE
from embedui.figures.text import sentence, window_roles
from embedui.frame import url
from embedui.frame.awaiting import here_or_queued
from embedui.frame.escaping import escape
from embedui.frame.language import shown, tr
from embedui.views.counts.controls import known_rows
from embedui.views.counts.matrix import PANES, Corner, cell_sentences
from embedui.views.counts.sentences import about_corner, about_cosines
from embedui.widgets import markup


def _windows_done(total: int) -> int:
    done = url.get_number("windows", total, 1, total)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(tr("From the start"), on_click=lambda: url.put(windows=1))
        st.button(tr("Back"), shortcut="Left", on_click=lambda: url.put(windows=max(done - 1, 1)))
        st.button(
            tr("Slide on"),
            shortcut="Right",
            type="primary",
            on_click=lambda: url.put(windows=done % total + 1),
        )
        if total > 1:
            url.slider(tr("Windows counted"), "windows", total, 1, total, label_visibility="collapsed")
    return done


def _window(line: Line, window: int, done: int, total: int) -> None:
    words = sentence(line.words, window_roles(line.centre, window))
    place = escape(tr("window {done:,} of {total:,} round the chosen words", done=done, total=total))
    banner = f'<div class="wv-banner"><div class="wv-large">{words}</div><span>{place}</span></div>'
    markup.show(banner, "window", save=False)


def _counted(table: CountTable, rows: Sequence[int], positions: np.ndarray) -> sparse.csr_array:
    pairs = 2 * table.counting.window * len(positions)
    cost = Cost(2e-7 * pairs, 80 * len(positions) + 40 * min(pairs, len(rows) * len(table.raw)))
    content = ("filled", table.digest, list(map(int, rows)), len(positions))
    return here_or_queued(msg("Counting"), content, lambda: table.counted_at(positions), cost)


def show(table: CountTable, text: str) -> None:
    corner = Corner.of(table, known_rows(table, text))
    positions = table.occurrences(corner.rows)
    done = _windows_done(len(positions))
    line = line_at(table.corpus, int(positions[done - 1]), table.counting.window + 4)
    _window(line, table.counting.window, done, len(positions))
    counted = _counted(table, corner.rows, positions[:done])
    left, right = st.columns(PANES, gap="medium")
    with left:
        corner.draw(
            tr("Counts in {corpus} after window {done:,}", corpus=table.corpus.name, done=done),
            counted,
            largest=float(corner.values(table.raw.matrix).max()),
            colours={corner.words.index(line.words[line.centre]): CENTRE},
        )
        if done == len(positions) and (cosines := about_cosines(table.raw, corner.rows)):
            st.write(shown(cosines))
        st.caption(shown(about_corner(table, len(corner.rows), len(corner.columns))))
    with right:
        st.caption(tr("The chosen cell, once every window is counted:"))
        cell_sentences(corner)
