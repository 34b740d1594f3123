"""CS224n's first assignment: raw counts in two dimensions."""

from dataclasses import asdict

import streamlit as st

from embedcore.counts.count_table import (
    ASSIGNMENT_OPTIONS,
    ASSIGNMENT_WORDS,
    CountTable,
    first_sentences,
)
from embedcore.text.corpus import Corpus
from embedui.figures.colours import CENTRE
from embedui.figures.plane import Plane
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.counts import svd_in_two_dimensions
from embedui.views.counts.captions import about_assignment_settings, about_first_direction
from embedui.views.counts.controls import POSITION_PARAMETERS, known_rows
from embedui.widgets import markup

MAX_POINTS = 30


def _apply_assignment_settings(corpus: Corpus) -> None:
    """Also sets the assignment's words, if the corpus has at least half of them."""
    index = first_sentences(corpus, ASSIGNMENT_OPTIONS.first).vocabulary.index
    words = (
        ", ".join(ASSIGNMENT_WORDS)
        if sum(word in index for word in ASSIGNMENT_WORDS) >= len(ASSIGNMENT_WORDS) / 2
        else None
    )
    url.put(**asdict(ASSIGNMENT_OPTIONS), words=words, basis_words=None, **dict.fromkeys(POSITION_PARAMETERS))


def _explain_settings(corpus: Corpus, table: CountTable) -> None:
    st.write(shown(about_assignment_settings(corpus, table)))
    if table.counting != ASSIGNMENT_OPTIONS:
        st.button(tr("Use the assignment's settings"), on_click=_apply_assignment_settings, args=(corpus,))
    with st.expander(tr("With your own copy of the reviews")):
        st.write(
            tr(
                "The assignment takes the first {reviews} IMDB reviews, puts start and end tokens round "
                "each, counts every word in a window of {window}, and keeps two dimensions by truncated "
                "SVD. On the Your files page, upload the reviews, one to a row or line. Under "
                "**Split into**, choose **Whole rows**. Then choose that corpus here, and use the "
                "assignment's settings.",
                reviews=ASSIGNMENT_OPTIONS.first,
                window=ASSIGNMENT_OPTIONS.window,
            )
        )


def show_assignment(corpus: Corpus, table: CountTable, text: str) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with right:
        _explain_settings(corpus, table)
        unit = url.toggle(tr("Scale every vector to length 1, which leaves only its angle"), "unit", True)
    with left, section():
        rows = known_rows(table, text, MAX_POINTS)
        flat = await_result(svd_in_two_dimensions(table))
        points, names = flat.unit_rows(rows) if unit else flat.matrix[rows], [flat.words[row] for row in rows]
        axes = tr("first singular direction"), tr("second")
        plane = Plane(height=430, axes=axes, through_origin=not unit, stretched=True)
        for name, point in zip(names, points, strict=True):
            plane.point(point, CENTRE, name)
        markup.show(plane.svg(), "plot", title=tr("Words in two dimensions, by SVD of their counts"))
        st.caption(shown(about_first_direction(table, flat)))
        with right:
            columns = {tr("word"): names, "x": points[:, 0].tolist(), "y": points[:, 1].tolist()}
            markup.table(columns, "coordinates", title=tr("Coordinates by SVD of the counts"))
