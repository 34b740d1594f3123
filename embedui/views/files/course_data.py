"""The data that is one download away."""

from functools import partial

import streamlit as st

from embedcore.limits import format_bytes, profile
from embedcore.tasks.datasets import PAIRS, TASKS
from embedcore.text import downloads
from embedcore.text.download_list import DOWNLOADS
from embedcore.vectors.readers.loading import load_vectors
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.queries.remote_data import require_download
from embedui.views.files.vector_files import ask_first_words, offer_file


def catalogue() -> None:
    for name, entry in DOWNLOADS.items():
        about, licence, action = st.columns([5, 4, 3], vertical_alignment="center")
        size = format_bytes(entry.size)
        about.markdown(
            tr("**{name}** · {size}  \n{about}", name=plain(name), size=size, about=plain(entry.about))
        )
        licence.caption(
            tr("{licence}  \n{checksum}", licence=plain(entry.licence), checksum=plain(entry.checksum))
        )
        below = st.container()
        with action, section():
            require_download(name, failures=below)
            _ready(name)
        if name == url.get("load") and entry.kind == "vectors" and downloads.is_present(name):
            with below, section():
                _load(name)


def _ready(name: str) -> None:
    kind = DOWNLOADS[name].kind
    if kind == "corpus":
        link("train", tr("Ready: train on it"), corpus=name)
    elif kind == "vectors":
        st.button(tr("Ready: load it"), key=f"load-{name}", on_click=partial(url.put, load=name))
    elif kind == "benchmark":
        link("evaluate", tr("Ready: Chinese vectors are scored on it"))
    elif kind == "senses":
        link("context", tr("Ready: use it"), view="measured", data="line")
    else:
        page, entries = ("tasks", TASKS) if kind == "labelled" else ("bilingual", PAIRS)
        data = next(key for key, used in entries.items() if used.download == name)
        link(page, tr("Ready: use it"), data=data)


def _load(name: str) -> None:
    first = ask_first_words(30_000 if profile() == "hosted" else 100_000)
    size = min(downloads.DOWNLOADS[name].size, 400 * (first or 10**9))
    offer_file(name, lambda: load_vectors(downloads.fetch(name), limit=first), [], first, size)
