"""Two to four representations side by side, starting from one-hot, count and neural on one corpus."""

import streamlit as st

from embedcore.errors import InputError
from embedui import shell
from embedui.frame import url
from embedui.views.compare import agreement, columns, one_idea, scorecard
from embedui.widgets.pickers import pick_corpus, pick_several_vectors, ready_made

VIEWS = {
    "columns": ("Side by side", columns.side_by_side),
    "neighbours": ("Shared neighbours", agreement.neighbours),
    "maps": ("Maps", agreement.maps),
    "scorecard": ("Scorecard", scorecard.scorecard),
    "one_idea": ("Counting and predicting are one idea", one_idea.one_idea),
}

with shell.page("compare"):
    view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        corpus = pick_corpus(resets=["models", "word", "other", "group", "search"], width=150)
        usual = [f"{corpus}:{method}" for method in ("onehot", "count", "skipgram")]
        with st.popover("Representations"):
            choices = pick_several_vectors(
                "Any two to four", "models", usual, 4, also=ready_made(corpus), width=480
            )
    if len(choices) < 2:
        raise InputError("Choose at least two under Representations.")
    VIEWS[view][1](choices, controls)
