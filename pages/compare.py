"""Two to four representations side by side, starting from one-hot, count and neural on one corpus."""

import streamlit as st

from embedcore.errors import InputError
from embedcore.messages import msg
from embedui import shell
from embedui.frame import url
from embedui.frame.language import tr
from embedui.views.compare import agreement, columns, count_vs_predict
from embedui.widgets.pickers import pick_corpus, pick_several_vectors, ready_made

VIEWS = {
    "columns": (msg("Side by side"), columns.show_side_by_side),
    "neighbours": (msg("Shared neighbours"), agreement.show_neighbour_overlap),
    "maps": (msg("Maps"), agreement.show_aligned_maps),
    "scorecard": (msg("Scorecard"), columns.show_scorecard),
    "one_idea": (msg("Counting and predicting are one idea"), count_vs_predict.show_count_vs_predict),
}

with shell.page("compare"):
    view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        corpus = pick_corpus(resets=["models", "word", "other", "search"], width=150)
        usual = [f"{corpus}:{method}" for method in ("onehot", "count", "skipgram")]
        with st.popover(tr("Representations")):
            choices = pick_several_vectors(
                tr("Any two to four"), "models", usual, 4, also=ready_made(corpus), width=480
            )
    if len(choices) < 2:
        raise InputError("Choose at least two under Representations.")
    VIEWS[view][1](choices, controls)
