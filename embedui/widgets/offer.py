"""Handing vectors that a page trained to the other pages."""

from collections.abc import Mapping

import streamlit as st

from embedcore.vectors.vectors import Vectors
from embedui.frame.language import tr
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.session import runs
from embedui.session.session_workspace import get_session
from embedui.widgets.exports import vector_downloads


def offer(
    trained: Mapping[str, Vectors], key: str, downloads: bool = True, one_vocabulary: bool = True
) -> None:
    """A button that puts these vectors, by label, into every page's list; then links to the first of them.

    Without `one_vocabulary` they have few words in common, so Evaluate scores each on its own items.
    """
    names = [get_session().id_of(vectors, label) or "" for label, vectors in trained.items()]

    with st.container(horizontal=True, vertical_alignment="center"):
        if downloads:
            first = next(iter(trained))
            vector_downloads(trained[first], key, name=first)
        if not all(names):
            # Not in a callback, which would keep the vectors from before a setting that was just typed.
            if st.button(tr("Use these vectors on the other pages"), key=f"keep-{key}"):
                with section():
                    added = [get_session().add_vectors(vectors, label) for label, vectors in trained.items()]
                    get_session().make_current(added[0])
                    st.rerun()
            return
        st.caption(tr("Open them in:"), width="content")
        link("map", vectors=names[0])
        link("explore", vectors=names[0])
        models = "|".join([*names[:3], runs.DEFAULT])
        link("compare", models=models)
        link("evaluate", models=models, common=int(one_vocabulary))
