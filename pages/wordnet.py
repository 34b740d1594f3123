"""WordNet 3.0: meaning as a dictionary gives it, and where that falls short."""

from embedcore.messages import msg
from embedui.frame.navigation import LEARN, Page, Parameters
from embedui.session.page_defaults import follow_vectors

PAGE = Page(
    title=msg("WordNet"),
    question=msg("How far does a dictionary get us?"),
    icon="account_tree",
    group=LEARN,
    follow=follow_vectors,
    parameters=Parameters(other="divided failing graded minutes new nuance others ratings sense word"),
)

if __name__ == "__main__":
    import streamlit as st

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
