"""Choosing the few sentences that a step-through runs on."""

import streamlit as st

from embedcore.datasets.catalogue import CATALOGUE, LESSONS
from embedcore.messages import msg
from embedcore.trace.lesson import MAX_TOKENS
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.session import runs
from embedui.session.current import token_count
from embedui.widgets.pickers import pick_corpus


def note_excerpt() -> None:
    name = url.get("corpus")
    if name not in CATALOGUE and token_count(name) > MAX_TOKENS and not url.get("text").strip():
        st.caption(
            tr(
                "{corpus} is too long to step through ({tokens:,} tokens), so the lesson takes a few short "
                "passages of it.",
                corpus=plain(runs.corpus_label(name)),
                tokens=token_count(name),
            )
        )


def text_controls(resets: list[str]) -> tuple[str, str]:
    """A lesson corpus's id, and any sentences typed in its place."""
    typed = url.get("text").strip()
    name = pick_corpus("banking", among=LESSONS, resets=resets, disabled=bool(typed))
    about = msg(
        "Type one sentence on each line, in English or Chinese. The sentences become part of "
        "the page's address."
    )
    return name, url.text(msg("Or your own sentences"), "text", resets=resets, height=90, help=about)
