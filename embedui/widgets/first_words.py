"""Saying that only the start of a file of vectors was read."""

import streamlit as st

from embedcore.messages import msg_n
from embedcore.vectors.origin import FIRST_WORDS
from embedcore.vectors.vectors import Vectors
from embedui.frame import url
from embedui.frame.language import shown
from embedui.frame.literal import plain
from embedui.session.session_workspace import get_session


def about_first_words(vectors: Vectors, name: str) -> str | None:
    if not (count := vectors.origin.settings.get(FIRST_WORDS)):
        return None
    if vectors.origin.subwords:
        return msg_n(
            "Only the **first word** of {name} is loaded. Any later word is built from n-grams.",
            "Only the **first {count:,} words** of {name} are loaded. Any later word is built from n-grams.",
            count,
            name=plain(name),
        )
    return msg_n(
        "Only the **first word** of {name} is loaded. Any later word counts as unknown.",
        "Only the **first {count:,} words** of {name} are loaded. Any later word counts as unknown.",
        count,
        name=plain(name),
    )


def note_first_words(vectors: Vectors, name: str) -> None:
    if note := about_first_words(vectors, name):
        st.markdown(shown(note))  # presenter mode would hide a caption


def note_those_in_use() -> None:
    """For the visitor's own vectors that this page's controls have chosen."""
    chosen = {name for value in url.on_screen() for name in value.split("|")}
    for item in get_session().workspace.items("vectors"):
        if item.id in chosen and item.about.get(FIRST_WORDS):
            note_first_words(get_session().workspace.load(item), item.name)
