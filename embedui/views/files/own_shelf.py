"""What the visitor has added or trained."""

import streamlit as st

from embedui.frame import url
from embedui.frame.language import tr, tr_n
from embedui.frame.literal import plain
from embedui.frame.navigation import link
from embedui.work.choices import Choice
from embedui.work.runs import corpus_label
from embedui.work.shelf import Shelf, shelf


def _label(own: Shelf, name: str) -> str:
    if name in own.corpora and (item := own.workspace.get(name)):
        return tr_n(
            "Corpus: {name}, {count:,} token",
            "Corpus: {name}, {count:,} tokens",
            item.about["tokens"],
            name=plain(corpus_label(name)),
        )
    if name == own.unfinished:
        return tr("Unfinished run: {name}", name=plain(Choice(name).label))
    return tr("Vectors: {name}", name=plain(Choice(name).label))


def _links(own: Shelf, name: str) -> None:
    if name in own.corpora:
        link("train", corpus=name)
        link("compare", corpus=name)
        link("train", tr("Prepare again"), corpus=name, view="corpus")
    elif name == own.unfinished:
        link("train", tr("Watch it"), run=name)
    else:
        link("explore", vectors=name, view="neighbours")
        link("map", vectors=name)
        link("files", tr("Download"), view="vectors", vectors=name)


def list_shelf() -> None:
    own = shelf()
    if not (names := [*own.corpora, *own.vectors, *own.runs]):
        st.write(tr("Nothing yet. Text and vectors that you add, and runs that you train, are listed here."))
        return
    st.write(tr("What you have added or trained is in the other pages' lists, and in nobody else's."))
    for name in names:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            label = _label(own, name)
            st.markdown(f"**{label}**" if name == url.get("added") else label, width="stretch")
            _links(own, name)
            st.button(tr("Remove"), key=f"remove-{name}", on_click=own.remove, args=(name,))
