"""Choosing the language, and what the browser must know of it."""

import json
from pathlib import Path

import streamlit as st

from embedcore.messages import msg
from embedui.frame import language
from embedui.frame.language import shown, tr
from embedui.work import following

KEY = "language-switch"
SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
STREAMLITS_OWN = (
    msg("Upload"),
    msg("{size} per file"),
    msg("Drag and drop files here"),
    msg("Drag and drop a file here"),
    msg("Press Enter to apply"),
    msg("Press {keys} to apply"),
    msg("No results"),
    msg("Select all"),
    msg("You can only select up to {most} options. Remove an option first."),
)


def script() -> str:
    """In English there is nothing to say, unless this tab has been in another language."""
    if language.current() == language.DEFAULT:
        return f"{SCRIPT}speak('en', []);" if st.session_state.get("has-spoken") else ""
    st.session_state["has-spoken"] = True
    phrases = [[phrase.template, shown(phrase)] for phrase in STREAMLITS_OWN]
    return f"{SCRIPT}speak('zh-CN', {json.dumps(phrases)});"


def _switched() -> None:
    language.choose(st.session_state[KEY])
    following.follow_the_language()


def show() -> None:
    now = language.current() if language.current() in language.NAMES else language.DEFAULT
    if st.session_state.get(KEY, now) != now:
        st.session_state[KEY] = now
    st.segmented_control(
        tr("Language"),
        list(language.NAMES),
        default=now,
        required=True,
        format_func=language.NAMES.__getitem__,
        key=KEY,
        on_change=_switched,
        label_visibility="collapsed",
        width="stretch",
    )
