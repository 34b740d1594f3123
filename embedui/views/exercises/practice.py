"""Practice: a problem of any kind, marked at once, with new numbers on request."""

import secrets

import streamlit as st

from embedcore.classroom.exercises.kinds import TITLES, practice_problem
from embedcore.classroom.exercises.problem import DEFAULT_TOLERANCE, SIZES, YOUR_ANSWER
from embedui.frame import url
from embedui.frame.language import tr
from embedui.views.exercises import question

NUMBERS = 10**9


def _renew(_choice: object = None) -> None:
    """The numbers are named in the URL, so a reload keeps them and a link shares them."""
    url.put(numbers=secrets.randbelow(NUMBERS), answer=None, solution=None, stage=None)
    url.typed_texts().pop("answer", None)


def show_practice() -> None:
    if url.get_number("numbers", -1, 0, NUMBERS) < 0:
        url.put(numbers=secrets.randbelow(NUMBERS))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = url.select(tr("Exercise"), "kind", TITLES, on_pick=_renew, width=320)
        size = url.select(tr("Problem size"), "size", SIZES, on_pick=_renew, width=130)
        st.button(tr("New numbers"), on_click=_renew, icon=":material/casino:")
    problem = practice_problem(kind, size, url.get_number("numbers", 0, 0, NUMBERS))
    left, right = st.columns([3, 2], gap="large")
    with left:
        question.show_statement(problem)
    with right:
        typed = url.text(YOUR_ANSWER, "answer", **question.box_style(problem))
        question.show_form(problem, DEFAULT_TOLERANCE)
        with st.container(horizontal=True, vertical_alignment="center"):
            is_asked = st.button(tr("Check"), type="primary")  # leaving the box is what sends the answer
            is_shown = url.toggle(tr("Show the solution"), "solution")
        if typed:
            question.show_feedback(problem, typed, DEFAULT_TOLERANCE)
        elif is_asked:
            st.warning(tr("Type your answer first."))
    if is_shown:
        question.show_solution(problem)
