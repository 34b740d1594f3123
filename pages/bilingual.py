"""Two languages in one space, learned from sentences and their translations."""

import streamlit as st

from embedcore.tasks.datasets import PAIRS
from embedui import shell
from embedui.frame import url
from embedui.frame.language import tr
from embedui.queries.tasks import need_alignment
from embedui.views.bilingual import dictionary, views
from embedui.views.bilingual.controls import pick_settings
from embedui.views.bilingual.losses import show_losses
from embedui.widgets.task_controls import need_pairs, pick_data

VIEWS = {"words": views.words, "sentences": views.find_sentence, "map": views.one_map}

with shell.page("bilingual"):
    view = url.tabs(
        {
            "losses": tr("Two losses"),
            "words": tr("Translate a word"),
            "sentences": tr("Find a sentence"),
            "map": tr("One map"),
            "dictionary": tr("With a dictionary"),
        }
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = pick_data(PAIRS, "reviews_de", resets=["word", "sentence", "mapped", "asked", "dictionary"])
        settings = pick_settings(one_loss=view != "losses")
    pairs = need_pairs(name)
    if view == "losses":
        show_losses(pairs, settings)
    elif view == "dictionary":
        dictionary.beside_joint_training(pairs, settings)
    else:
        VIEWS[view](pairs, need_alignment(pairs, settings))
