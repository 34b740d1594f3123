"""Marking the words whose vectors are built from n-grams. Every word that a visitor types comes by here."""

from collections.abc import Iterable

import streamlit as st

from embedcore.vectors.unseen import about_built, built_among
from embedcore.vectors.vectors import Vectors
from embedui.frame.language import tr
from embedui.frame.literal import quoted
from embedui.frame.sections import is_first_mention


def mark(vectors: Vectors, words: Iterable[str]) -> None:
    """Say which are built, once a page. It is no caption, since presenter mode would hide that."""
    new = [word for word in built_among(vectors, words) if is_first_mention((vectors.digest, word))]
    if note := about_built(vectors, new, quoted):
        st.markdown(tr(":violet-badge[n-grams] :small[{note}]", note=note))
