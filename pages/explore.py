"""A query desk for any vectors."""

import streamlit as st

from embedcore.messages import msg
from embedui import shell
from embedui.frame import url
from embedui.frame.sections import fragment
from embedui.views.explore import analogies, desk, directions, growing, guided, how_sure, queries, search
from embedui.widgets.pickers import pick_vectors

VIEWS = {
    "analogy": (msg("Analogy"), analogies.analogy),
    "neighbours": (msg("Neighbours"), queries.neighbours),
    "search": (msg("Search"), search.search_corpus),
    "sum": (msg("Sums"), queries.sums),
    "odd": (msg("Odd one out"), queries.odd_one_out),
    "axes": (msg("Axes"), directions.axes),
    "lists": (msg("Word lists"), growing.grow),
    "sure": (msg("How sure?"), how_sure.how_sure),
    "guided": (msg("Guided explorations"), guided.guided),
}

with shell.page("explore"):
    with st.container(horizontal=True, vertical_alignment="bottom"):
        view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
        choice = pick_vectors(width=280, room=450, label_visibility="collapsed")
    if view == "neighbours":  # it answers to every key that is typed
        fragment(lambda: desk.show(queries.neighbours, choice))
    else:
        desk.show(VIEWS[view][1], choice)
