"""WordNet 3.0: meaning as a dictionary gives it, and where that falls short."""

from embedcore.datasets.catalogue import LESSONS
from embedcore.messages import msg
from embedui.frame.navigation import LEARN, Page, Parameters
from embedui.session.current import CurrentData, token_count
from embedui.session.vectors_ref import VectorsRef

MIN_TOKENS = 100_000


def follow(now: CurrentData) -> dict[str, str]:
    """The ratings are of everyday English words, which a lesson, a short text or a Chinese one lacks."""
    if not now.vectors or (ref := VectorsRef(now.vectors)).source in LESSONS:
        return {"vectors": ""}
    if ref.is_run and ref.is_private:
        suits = token_count(ref.source) >= MIN_TOKENS and ref.examples[0].isascii()
    else:
        suits = not ref.needs_own_examples
    return {"vectors": now.vectors if suits else ""}


PAGE = Page(
    title=msg("WordNet"),
    question=msg("How well can a dictionary represent word meaning?"),
    icon="account_tree",
    group=LEARN,
    follow=follow,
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
        "failings": (msg("Five limitations"), show_limitations),
        "people": (msg("Against human ratings"), show_similarity),
    }

    with shell.page("wordnet"):
        view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
        if language.current() != language.DEFAULT:
            st.caption(tr("WordNet is a dictionary of English, so its words and definitions stay English."))
        VIEWS[view][1]()
