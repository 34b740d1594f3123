"""WordNet 3.0: meaning as a dictionary gives it, and where that falls short."""

import streamlit as st

from embedcore.messages import msg
from embedui import shell
from embedui.frame import language, url
from embedui.frame.language import tr
from embedui.views.wordnet.senses import show_limitations, show_senses
from embedui.views.wordnet.similarity import show_similarity

VIEWS = {
    "browse": (msg("Look up a word"), show_senses),
    "failings": (msg("Five failings"), show_limitations),
    "people": (msg("Against human ratings"), show_similarity),
}

with shell.page("wordnet"):
    view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
    if language.current() != language.DEFAULT:
        st.caption(tr("WordNet is a dictionary of English, so its words and definitions stay English."))
    VIEWS[view][1]()
