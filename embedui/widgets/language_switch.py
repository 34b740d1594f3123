"""Choosing the language, and what the browser must know of it."""

from pathlib import Path

import streamlit as st

from embedui.frame import language
from embedui.frame.language import tr
from embedui.work import following

KEY = "language-switch"
CHINESE_STYLE = f"<style>{Path(__file__).with_name('chinese.css').read_text('utf-8')}</style>"
TAGS = {"zh": "zh-CN"}  # by which a browser picks the Simplified forms of shared characters


def script() -> str:
    return f"document.documentElement.lang = '{TAGS.get(language.current(), 'en')}';"


def style() -> str:
    return CHINESE_STYLE if language.current() == "zh" else ""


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
