"""Buttons under a refusal, which put a suggested spelling in place of the word that was typed."""

from collections.abc import Iterator

import regex
import streamlit as st

from embedcore.messages import Message
from embedcore.vectors.spellings import Spellings
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.frame.url.address import url_state

_KEY = "corrections"


def _spellings_in(value: object) -> Iterator[Spellings]:
    if isinstance(value, Spellings):
        yield value
    elif isinstance(value, Message):
        for inner in value.values.values():
            yield from _spellings_in(inner)


def _corrected(typed: str, spelling: str) -> dict[str, str]:
    """The new text of each box that has the word, alone or in a list or a sum."""
    whole = regex.compile(rf"(?<![\w']){regex.escape(typed)}(?![\w'])", regex.IGNORECASE)
    boxes = url_state().boxes
    return {name: whole.sub(lambda _: spelling, text) for name, text in boxes.items() if whole.search(text)}


def _correct(texts: dict[str, str]) -> None:
    url.put(**texts)
    for name in texts:  # a misspelling is not worth offering back
        url.typed_texts().pop(name, None)


def offer(message: str, mentioned: set[object]) -> None:
    """A word that several sections refuse gets each button once: `mentioned` holds those drawn so far."""
    buttons = {
        (_KEY, found.typed, spelling): texts
        for found in _spellings_in(message)
        for spelling in found
        if (_KEY, found.typed, spelling) not in mentioned and (texts := _corrected(found.typed, spelling))
    }
    if not buttons:
        return
    mentioned.update(buttons)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(tr("Did you mean:"), width="content")
        for key, texts in buttons.items():
            if st.button(plain(key[-1]), ascii(key), on_click=_correct, args=(texts,)):
                st.rerun()  # the box may be outside the fragment that has the button
