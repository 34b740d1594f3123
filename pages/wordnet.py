"""WordNet 3.0: meaning as a dictionary gives it, and where that falls short."""

import streamlit as st

from embedcore.messages import msg
from embedui import shell
from embedui.frame import language, url
from embedui.frame.language import tr
from embedui.views.wordnet.failings import failings
from embedui.views.wordnet.senses import browse
from embedui.views.wordnet.tree_similarity import against_people

VIEWS = {
    "browse": (msg("Look up a word"), browse),
    "failings": (msg("Five failings"), failings),
    "people": (msg("Against human ratings"), against_people),
}

with shell.page("wordnet"):
    view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
    if language.current() != language.DEFAULT:
        st.caption(tr("WordNet is a dictionary of English, so its words and definitions stay English."))
    VIEWS[view][1]()
