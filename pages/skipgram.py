"""One skip-gram update in real numbers, and the objective that it serves."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.messages import msg
from embedcore.text.corpus import Corpus
from embedcore.trace.lesson import LessonSettings
from embedui import shell
from embedui.frame import url
from embedui.frame.sections import fragment
from embedui.stepper.lesson_corpus import note_excerpt
from embedui.views.skipgram import transport, whole_corpus
from embedui.views.skipgram.gradient_check import gradient_check
from embedui.views.skipgram.homework import homework_mode
from embedui.views.skipgram.one_update import one_update
from embedui.views.skipgram.session import choose_lesson, open_session

VIEWS = {
    "update": (msg("One update"), one_update),
    "objective": (msg("The objective"), whole_corpus.objective),
    "batch": (msg("Full batch"), whole_corpus.full_batch),
    "check": (msg("Gradient check"), gradient_check),
    "converge": (msg("u and v"), whole_corpus.convergence),
}


def lesson(view: str) -> None:
    note_excerpt()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        moves = st.container(horizontal=True, width="content")
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            corpus, settings = choose_lesson()
    draw = partial(at_its_update, view, corpus, settings, moves)
    if view == "update":
        fragment(draw)
    else:
        draw()


def at_its_update(view: str, corpus: Corpus, settings: LessonSettings, moves: DeltaGenerator) -> None:
    session = open_session(corpus, settings)
    with moves:
        if view == "update":
            transport.step_buttons(session)
        transport.run_buttons(session)
    VIEWS[view][1](session)
    transport.keep_playing(session)


with shell.page("skipgram"):
    view = url.tabs({name: label for name, (label, _) in VIEWS.items()} | {"homework": msg("Homework")})
    if view == "homework":
        homework_mode()
    else:
        lesson(view)
