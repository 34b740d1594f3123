"""Choosing words: typed, or one of the workspace's word lists."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.text.word_lists import WordList
from embedcore.workspace.item import PRIVATE
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.session.session_workspace import UNKNOWN_LABEL, get_session
from embedui.widgets import uploads
from embedui.widgets.pickers import split_words

KIND = "word_list"
TYPED = "typed"
LINKED = re.compile(rf"{PRIVATE}[0-9a-f]{{12}}")  # unlike a word, such as own-goal


def options(linked: Iterable[str] = ()) -> dict[str, str]:
    """The workspace's lists: names by id, the latest first. None is loaded."""
    return uploads.stored_options(KIND, linked)


def need_list(identity: str) -> WordList:
    workspace = get_session().workspace
    if not (item := workspace.get(identity)) or item.kind != KIND:
        raise InputError(
            "This link needs a word list that is not in this browser's workspace. Upload the list under "
            "Explore, Word lists, or choose other words."
        )
    return workspace.load(item)


@dataclass(frozen=True)
class AskedWords:
    text: str = ""
    identity: str | None = None  # of the list that stands in place of typed words

    @property
    def name(self) -> str | None:
        """The word list's name, for a title or an axis."""
        return options().get(self.identity, UNKNOWN_LABEL) if self.identity else None

    @property
    def words(self) -> list[str]:
        """Any number of them, in the vocabulary or not. A list that is absent or damaged is refused."""
        return list(need_list(self.identity).words) if self.identity else split_words(self.text)


def ask_words(
    label: str, name: str, default: str = "", resets: Iterable[str] = (), **style: Any
) -> AskedWords:
    """A box for words, as `url.text`. Once the workspace has lists, a menu beside it puts one in their place.

    It only draws, so that all of a page's controls are there before any is refused.
    """
    lists, value = options(), url.get(name)
    identity = value if value in lists or LINKED.fullmatch(value) else None
    if not lists and not identity:
        return AskedWords(url.text(label, name, default, resets, **style))
    key, width = f"{url.page()}-list-{name}", style.pop("width", None)

    def picked() -> None:
        chosen = st.session_state[key]
        url.put(**dict.fromkeys(resets) | {name: None if chosen == TYPED else chosen})

    with st.container(
        horizontal=True,
        vertical_alignment="bottom",
        gap="xxsmall",
        wrap=False,
        width=width + 36 if width else "stretch",
        key=f"words-or-list-{name}",
    ):
        if identity:
            title = shown(lists.get(identity, UNKNOWN_LABEL))
            st.text_input(shown(label), title, key=f"{key}-{title}", disabled=True, icon=":material/list:")
        text = "" if identity else url.text(label, name, default, resets, **style)
        menu = ({TYPED: msg("Type words instead")} if identity else {}) | lists
        st.menu_button(
            "",
            list(menu),
            key=key,
            format_func=lambda option: plain(menu[option]),
            on_click=picked,
            help=tr("Use one of your word lists"),
        )
    return AskedWords(text, identity)
