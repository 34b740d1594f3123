"""Chosen words stay when a page's vectors or corpus change, if the new vocabulary has them."""

import contextlib
import re
from collections.abc import Iterable, Mapping

import streamlit as st

from embedcore.errors import InputError
from embedcore.text.vocabulary import find_word
from embedcore.workspace.run_spec import RunSpec, is_run_id
from embedui.frame import url
from embedui.session.session_workspace import get_session
from embedui.session.vectors_ref import VectorsRef

_KEY = "carried-words"
WORD = re.compile(r"[^\W\d][\w']*")


def carry(parameters: Iterable[str], source: str) -> None:
    """Have `drop_unknown` check the open page's parameters against these vectors, or this corpus."""
    values = {name: url.get(name) for name in parameters if url.get(name)}
    st.session_state[_KEY] = url.page(), values, source


def _known_part(value: str, vocabulary: Mapping[str, int]) -> str | None:
    """All of a word or a sum, or nothing. Of a list, the entries that are known."""

    def is_known(text: str) -> bool:
        readings = [text.strip()], WORD.findall(text)
        return any(words and all(find_word(vocabulary, w) is not None for w in words) for words in readings)

    if is_known(value):
        return value
    return ", ".join(part.strip() for part in re.split("[,，、]", value) if is_known(part)) or None


def drop_unknown() -> None:
    """Raises NotReady while the corpus is read, and is then called again."""
    page, values, source = st.session_state.get(_KEY, ("", {}, ""))
    values = {name: value for name, value in values.items() if page == url.page() and value == url.get(name)}
    if values:
        is_corpus = not is_run_id(source) and source not in get_session().vectors
        with contextlib.suppress(InputError):  # the page reports it
            vocabulary = VectorsRef(str(RunSpec(source, "count")) if is_corpus else source).vocabulary()
            url.put(**{name: _known_part(value, vocabulary) for name, value in values.items()})
    st.session_state.pop(_KEY, None)
