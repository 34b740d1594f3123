"""A query desk for any vectors."""

import streamlit as st

from embedui import shell
from embedui.frame import url
from embedui.views.explore import directions, guided, queries
from embedui.widgets.pickers import pick_vectors

VIEWS = {
    "analogy": ("Analogy", queries.analogy),
    "neighbours": ("Neighbours", queries.neighbours),
    "sum": ("Sums", queries.sums),
    "odd": ("Odd one out", queries.odd_one_out),
    "axes": ("Axes", directions.axes),
    "guided": ("Guided explorations", guided.guided),
}

with shell.page("explore"):
    with st.container(horizontal=True, vertical_alignment="bottom"):
        view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
        choice = pick_vectors(width=280, label_visibility="collapsed")
    VIEWS[view][1](choice)
