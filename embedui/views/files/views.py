"""The Your files page: vectors in and out, the download catalogue, and the visitor's shelf."""

from functools import partial

import streamlit as st

from embedcore.files import Source
from embedcore.limits import format_bytes, profile
from embedcore.tasks.datasets import PAIRS, TASKS
from embedcore.text import downloads
from embedcore.text.download_list import DOWNLOADS
from embedcore.vectors.readers.loading import load_vectors
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.tables import strips
from embedui.frame import url
from embedui.frame.literal import plain
from embedui.frame.navigation import link
from embedui.frame.sections import refusable, section
from embedui.widgets import markup, uploads
from embedui.widgets.exports import vector_downloads
from embedui.widgets.pickers import pick_vectors
from embedui.work.choices import Choice
from embedui.work.downloading import require_download
from embedui.work.shelf import shelf


def _describe(vectors: Vectors, key: str) -> None:
    origin = vectors.origin
    made = "" if origin.method == "imported" else f", made by {origin.method} from {origin.source}"
    labels = f" Labels: {', '.join(origin.metadata)}." if origin.metadata else ""
    st.write(f"**{len(vectors):,} words × {vectors.dim:,} dimensions**{plain(made)}.{plain(labels)}")
    markup.show(strips({word: vectors.vector(word) for word in vectors.words[:6]}), f"{key}-strips")
    if origin.settings:
        st.caption(plain(", ".join(f"{name} {value}" for name, value in origin.settings.items())))
    if origin.losses:
        epochs = list(range(1, len(origin.losses) + 1))
        markup.chart(
            charts.lines({"mean loss": (epochs, origin.losses)}, "epoch", "mean loss", 170), f"{key}-losses"
        )


def _offer(vectors: Vectors, label: str) -> None:
    keep = partial(refusable, lambda: url.put(view="shelf", added=shelf().add_vectors(vectors, label)))
    st.button("Use these vectors", type="primary", on_click=keep)
    _describe(vectors, "imported")


def _first_words(default: int = 0) -> int | None:
    return (
        url.number(
            "Read only the first N words (0 is all)", "first", default, 0, 10**9, step=10_000, width=280
        )
        or None
    )


def vectors_in_and_out() -> None:
    left, right = st.columns(2, gap="large")
    with left, section():
        st.subheader("In", anchor=False)
        files = uploads.ask(
            "word2vec, GloVe, fastText .vec, CSV, a Projector tensor or a saved run; gzipped or not",
            "vector-file",
        )
        with st.expander("Labels, for an Embedding Projector tensor"):
            labels = uploads.ask("The metadata file", "label-file")
        first = _first_words()
        if files:
            metadata: Source | None = labels[0].upload if labels else None
            reader = partial(load_vectors, files[0].upload, metadata, first)
            _offer(uploads.read("Reading the vectors", reader, files + labels, first), files[0].upload.name)
    with right, section():
        st.subheader("Out", anchor=False)
        row = st.container(horizontal=True, vertical_alignment="bottom")
        with row:
            choice = pick_vectors()
        vectors = choice.vectors()
        with row:
            vector_downloads(vectors)
        _describe(vectors, "exported")


def catalogue() -> None:
    for name, entry in DOWNLOADS.items():
        about, licence, action = st.columns([5, 4, 3], vertical_alignment="center")
        about.markdown(f"**{plain(name)}** · {format_bytes(entry.size)}  \n{plain(entry.about)}")
        licence.caption(f"{plain(entry.licence)}  \n{plain(entry.checksum)}")
        with action, section():
            require_download(name)
            if entry.kind == "corpus":
                link("train", "Ready: train on it", corpus=name)
            elif entry.kind == "vectors":
                st.button("Ready: load it", key=f"load-{name}", on_click=partial(url.put, load=name))
            else:
                page, entries = ("tasks", TASKS) if entry.kind == "labelled" else ("bilingual", PAIRS)
                data = next(key for key, used in entries.items() if used.download == name)
                link(page, "Ready: use it", data=data)
        if name == url.get("load") and entry.kind == "vectors" and downloads.is_present(name):
            with section():
                _load_downloaded(name)


def _load_downloaded(name: str) -> None:
    first = _first_words(30_000 if profile() == "hosted" else 100_000)
    reader = partial(load_vectors, downloads.fetch(name), limit=first)
    _offer(uploads.read("Reading the vectors", reader, [], name, first), name)


def own_shelf() -> None:
    own = shelf()
    names = {
        name: f"Corpus: {corpus.name}, {corpus.token_count:,} tokens" for name, corpus in own.corpora.items()
    }
    names |= {name: f"Vectors: {Choice(name).label}" for name in (*own.vectors, *own.runs)}
    st.write(
        "What you have added or trained. Every page can pick it, and nobody else can see it. It lasts as "
        "long as this browser tab, so download what you want to keep."
        if names
        else "Nothing yet. Text and vectors that you add, and runs that you train, are listed here."
    )
    for name, label in names.items():
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(f"**{plain(label)}**" if name == url.get("added") else plain(label), width="stretch")
            if name in own.corpora:
                link("train", corpus=name)
                link("compare", corpus=name)
            else:
                link("explore", vectors=name, view="neighbours")
                link("map", vectors=name)
                link("files", "Download", view="vectors", vectors=name)
            st.button("Remove", key=f"remove-{name}", on_click=own.remove, args=(name,))
