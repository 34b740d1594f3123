"""One problem on screen: its statement, the feedback on an answer, and its worked solution."""

from typing import Any

import streamlit as st

from embedcore.classroom.exercises.handout import Handout, about_precision
from embedcore.classroom.exercises.printing import given_html, question_heading
from embedcore.classroom.exercises.problem import Problem
from embedcore.errors import InputError
from embedcore.messages import sentences
from embedui.frame import url
from embedui.frame.escaping import escape, plain
from embedui.frame.language import tr
from embedui.stepper.deck import step_through
from embedui.views.exercises.solutions import stages_of
from embedui.widgets import markup
from embedui.widgets.marking import show_marking


def show_statement(problem: Problem) -> None:
    st.markdown(plain(problem.text))
    markup.show(given_html(problem, escape), "given", save=False)


def numbered_problem(handout: Handout, name: str, index: int) -> Problem:
    problem = handout.problem(name, index)
    st.header(plain(question_heading(handout, index, problem.title)), anchor=False)
    return problem


def box_style(problem: Problem) -> dict[str, Any]:
    """One line is sent by Enter. A matrix needs several."""
    return {"height": 50 + 26 * problem.lines} if problem.lines > 1 else {"autocomplete": "off"}


def show_form(problem: Problem, tolerance: float) -> None:
    st.caption(plain(sentences(problem.form, about_precision(tolerance) if problem.has_decimals else None)))


def is_readable(problem: Problem, typed: str) -> bool:
    """If not, it says why. That tells nothing of the right answer."""
    try:
        problem.read(typed)
    except InputError as error:
        st.warning(plain(error.message))
        return False
    return True


def show_feedback(problem: Problem, typed: str, tolerance: float) -> None:
    if is_readable(problem, typed):
        show_marking(problem.read(typed), problem.mark(typed, tolerance))


def show_solution(problem: Problem) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        moves = st.container(horizontal=True, width="content")
        st.markdown(tr("The right answer:"), width="content")
        st.code(problem.key(), None, width="content")
    stages, symbols = stages_of(problem)
    step_through(moves, list(stages), list(stages.values()), symbols, None)


def show_marked(handout: Handout, name: str, index: int, typed: str) -> None:
    """A question of a homework, for one who may see its solution."""
    problem = numbered_problem(handout, name, index)
    left, right = st.columns([3, 2], gap="large")
    with left:
        show_statement(problem)
    with right:
        if typed:
            st.code(typed, None, wrap_lines=True)
            show_feedback(problem, typed, handout.tolerance)
        else:
            st.warning(tr("This question was not answered."))
        is_shown = url.toggle(tr("Show the solution"), "solution")
    if is_shown:
        show_solution(problem)
