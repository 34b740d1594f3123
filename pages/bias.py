"""Bias in any vectors: measure it, remove it, see what remains, and trace it to documents."""

from embedcore.messages import msg
from embedui.frame.navigation import ANALYSE, Page, Parameters
from embedui.session.page_defaults import follow_vectors

PAGE = Page(
    title=msg("Bias"),
    question=msg("Which associations have these word embeddings learned from their texts?"),
    icon="balance",
    group=ANALYSE,
    follow=follow_vectors,
    parameters=Parameters(
        words="word",
        per_vectors="models rank top",
        other="a b common direction each equalise keep neutral pair pairs part permutations rounds seed "
        "rank_by seeds test towards unit x y",
    ),
)

if __name__ == "__main__":
    import streamlit as st

    from embedui import shell
    from embedui.frame import url
    from embedui.views.bias import measure, remains, remove, sources
    from embedui.widgets.pickers import pick_vectors

    VIEWS = {
        "measure": (msg("Measure"), measure.show_measure),
        "remove": (msg("Remove"), remove.show_remove),
        "remains": (msg("What remains"), remains.show_remains),
        "sources": (msg("Where it came from"), sources.show_sources),
    }

    with shell.page("bias"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            view = url.tabs({name: label for name, (label, _) in VIEWS.items()}, resets=["part"])
            ref = pick_vectors(
                width=280, room=450, label_visibility="collapsed", resets=["models", "rank", "top", "word"]
            )
        VIEWS[view][1](ref)
