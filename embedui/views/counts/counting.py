"""The Counts page's controls, and the views that count: company, filling the matrix, the assignment."""

from typing import Any

import numpy as np
import streamlit as st

from embedcore.counts.cooccurrence import distance_weight
from embedcore.counts.svd import factorise
from embedcore.counts.workbench import Counting, CountTable
from embedcore.errors import InputError
from embedcore.methods.registry import SPECS
from embedcore.text.concordance import Line, concordance, line_at, meetings, spread
from embedcore.vectors.table import dense
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import CENTRE
from embedui.figures.plane import Plane
from embedui.figures.tables import heatmap
from embedui.figures.text import concordance_lines, sentence, window_roles
from embedui.frame import url
from embedui.frame.literal import plain, quoted
from embedui.widgets import markup
from embedui.widgets.pickers import known_words, split_words
from embedui.work.waiting import compute

MAX_ROWS, MAX_COLUMNS = 12, 14


def counting_controls() -> Counting:
    window = url.number("Window", "window", 2, 1, 10, width=110)
    weights = {"flat": "Flat: 1", "linear": "Linear", "harmonic": "1 / distance"}
    weighting = url.select("Weighting", "weighting", weights, width=140, help=SPECS["weighting"].about)
    with st.popover("Basis"):
        st.write("The basis vocabulary is the context words that get a column.")
        typed = tuple(split_words(url.text("These words", "basis_words", resets=["cell"])))
        count = url.number(
            "Or the most frequent (0 is all)", "basis", 0, 0, 10**6, ["cell"], disabled=bool(typed), step=10
        )
        markers = url.toggle("Add start and end tokens", "markers", url.get("view") == "assignment", ["cell"])
    return Counting(window, weighting, typed or count, markers)


def rows_of(table: CountTable, words: list[str]) -> list[int]:
    if not (known := known_words(words[:MAX_ROWS], table.raw)):
        raise InputError("Type some words that are in the vocabulary.")
    return list(dict.fromkeys(map(table.raw.row, known)))


def telling_columns(table: CountTable, rows: list[int]) -> list[int]:
    """The most frequent contexts, then each row's strongest among the rest."""
    counts = dense(table.raw.matrix[rows])
    if counts.shape[1] <= MAX_COLUMNS:
        return list(range(counts.shape[1]))
    surprise = counts / table.corpus.vocabulary.counts[table.basis] ** 0.6
    strongest = np.argsort(-surprise, axis=1, kind="stable")[:, :MAX_COLUMNS].T.ravel().tolist()
    return sorted(list(dict.fromkeys([0, 1, *strongest]))[:MAX_COLUMNS])


def chosen_cell(values: np.ndarray) -> tuple[int, int]:
    """The clicked cell; until there is one, the first row's largest past the commonest words."""
    usual = min(2, values.shape[1] - 1)
    usual += int(values[0, usual:].argmax())
    return divmod(url.get_number("cell", usual, 0, values.size - 1), values.shape[1])


def clickable_heatmap(
    values: np.ndarray, rows: list[str], columns: list[str], cell: tuple[int, int], **style: Any
) -> None:
    digits = 0 if (values == values.round()).all() else 1 if np.abs(values).max() >= 10 else 2
    html = heatmap(
        values,
        rows,
        columns,
        digits=digits,
        outlined=[cell],
        cell=lambda i, j: f'data-pick="{i * len(columns) + j}"',
        **style,
    )
    markup.show(f'<div class="wv-large">{html}</div>', "matrix", lambda picked: url.put(cell=picked))


def cell_sentences(table: CountTable, word: str, context: str) -> None:
    window, weighting = table.counting.window, table.counting.weighting
    positions, offsets = meetings(table.corpus, word, context, window)
    tally = np.bincount(np.abs(offsets), minlength=window + 1)
    terms = [
        (int(tally[d]), d, distance_weight(d, window, weighting)) for d in np.flatnonzero(tally).tolist()
    ]
    arithmetic = " + ".join(f"{count:,} × {weight:.3g} (at distance {d})" for count, d, weight in terms)
    total = sum(count * weight for count, _, weight in terms)
    st.write(
        f"count(:blue[**{plain(word)}**], :orange[**{plain(context)}**]) = "
        + (f"{arithmetic} = **{total:,.4g}**" if terms else "**0**: they never share a window.")
    )
    if terms:
        shown = [line_at(table.corpus, position, window + 2) for position in spread(np.unique(positions), 6)]
        markup.show(concordance_lines(shown, context), "cell-sentences", save=False)


def company(table: CountTable, words: list[str]) -> None:
    row = rows_of(table, words)[0]
    word = table.raw.words[row]
    left, right = st.columns([5, 2], gap="medium")
    with left:
        st.write(
            "**The distributional hypothesis** (Firth, 1957): a word's meaning shows in the company that it "
            "keeps. "
            "WordNet *denotes* meanings, and a one-hot vector is *localist*. From here on a meaning is "
            "*distributed* over many dimensions."
        )
        hidden, lines = (
            url.toggle("Hide the word, and let the class guess it", "hide"),
            concordance(table.corpus, word, 14),
        )
        if hidden:
            lines = [
                Line(["_____" if token == word else token for token in line.words], line.centre)
                for line in lines
            ]
        markup.show(concordance_lines(lines), "concordance")
    with right:
        counts = dense(table.raw.matrix[[row]])[0]
        order = [column for column in np.argsort(-counts, kind="stable")[:12] if counts[column]]
        names = [table.raw.words[table.basis[column]] for column in order]
        st.write(
            f"{'It' if hidden else quoted(word)} occurs {table.corpus.vocabulary.counts[row]:,} times. "
            "Counting its company makes a vector:"
        )
        markup.table(
            {"context word": names, "count": counts[order].tolist()},
            "company",
            bars=["count"],
            digits=0 if table.counting.weighting == "flat" else 1,
        )


def fill(table: CountTable, words: list[str]) -> None:
    rows = rows_of(table, words)
    columns, positions = telling_columns(table, rows), table.occurrences(rows)
    names, contexts = (
        [table.raw.words[row] for row in rows],
        [table.raw.words[table.basis[j]] for j in columns],
    )
    done = url.get_number("windows", len(positions), 1, len(positions))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("From the start", on_click=lambda: url.put(windows=1))
        st.button("Back", shortcut="Left", on_click=lambda: url.put(windows=max(done - 1, 1)))
        st.button(
            "Slide on",
            shortcut="Right",
            type="primary",
            on_click=lambda: url.put(windows=done % len(positions) + 1),
        )
        if len(positions) > 1:
            url.slider(
                "Windows counted", "windows", len(positions), 1, len(positions), label_visibility="collapsed"
            )
    line = line_at(table.corpus, int(positions[done - 1]), table.counting.window + 4)
    place = f"window {done:,} of the {len(positions):,} round these words"
    markup.show(
        '<div class="wv-banner"><div '
        f'class="wv-large">{sentence(line.words, window_roles(line.centre, table.counting.window))}</div>'
        f"<span>{place}</span></div>",
        "window",
        save=False,
    )
    whole = dense(table.raw.matrix[rows])[:, columns]
    so_far = dense(table.counted_at(positions[:done])[rows])[:, columns]
    left, right = st.columns([11, 9], gap="medium")
    with left:
        cell = chosen_cell(whole)
        clickable_heatmap(
            so_far,
            names,
            contexts,
            cell,
            largest=float(whole.max()),
            colours={names.index(line.words[line.centre]): CENTRE},
        )
        size = table.raw.matrix.shape
        st.caption(
            "Each window adds its words to the centre word's row. Words with like company get like rows. "
            "This is a corner "
            f"of {size[0]:,} × {size[1]:,} cells, of which "
            f"{1 - table.raw.nonzeros / (size[0] * size[1]):.1%} are 0. Click a cell."
        )
    with right:
        st.caption("The chosen cell, once every window is counted:")
        cell_sentences(table, names[cell[0]], contexts[cell[1]])


def _two_dimensions(table: CountTable) -> Vectors:
    return Vectors(table.raw.words, factorise(table.raw.matrix, 2).vectors(2, exponent=1))


def assignment(table: CountTable, words: list[str]) -> None:
    rows, flat = rows_of(table, words), compute("Taking the SVD", _two_dimensions, table)
    left, right = st.columns([3, 2], gap="medium")
    with right:
        st.write(
            "CS224n's first assignment: put start and end tokens round each sentence, count a window, keep "
            "two "
            "dimensions by truncated SVD (U·S), and plot some words. It uses Reuters or film reviews: get "
            "them on the Your files page."
        )
        unit = url.toggle("Scale every vector to length 1", "unit", True)
        points, names = flat.unit_rows(rows) if unit else flat.matrix[rows], [flat.words[row] for row in rows]
        markup.table({"word": names, "x": points[:, 0].tolist(), "y": points[:, 1].tolist()}, "coordinates")
    with left:
        plane = Plane(
            height=430, axes=("first singular direction", "second"), through_origin=not unit, stretched=True
        )
        for name, point in zip(names, points, strict=True):
            plane.point(point, CENTRE, name)
        markup.show(plane.svg(), "plot")
        st.caption(
            "With raw counts the first direction is mostly frequency. Scaling to length 1 leaves only the "
            "angle."
        )
