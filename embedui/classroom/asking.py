"""The form for an instructor's own question."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from embedcore.classroom.members import Instructor
from embedcore.classroom.questions import FORMS, Key, Question, read_number
from embedcore.errors import InputError
from embedui.classroom import word_questions
from embedui.classroom.actions import begin, finish
from embedui.frame import drafts
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr, widget_key
from embedui.walkthrough import own_answers
from embedui.walkthrough.keys import Answer
from embedui.widgets.pickers import split_words


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def show_form(instructor: Instructor) -> None:
    labels = {form: shown(label) for form, label in FORMS.items()}
    form = st.selectbox(
        tr("Kind of question"),
        list(labels),
        format_func=labels.__getitem__,
        key=widget_key("ask-form"),
        width=320,
    )
    # Each question has fields of its own, so that none inherits the last one's right answer.
    number = instructor.question_count() + 1
    make = word_questions.ask_for(form) if form in word_questions.FORMS else _ask_for(form, number)
    st.button(tr("Ask the room"), "ask-own", type="primary", on_click=begin, args=("own", number))
    finish("own", lambda clicked: clicked == number and instructor.ask(make()))


def _hidden_input(label: str, key: str) -> str:
    """The form may be on the projector."""
    return st.text_input(label, type="password", autocomplete="off", width=320, **drafts.widget(key))


def _ask_for(form: str, number: int) -> Callable[[], Question]:
    text = st.text_input(tr("Question"), width=720, **drafts.widget(f"ask-text-{number}"))
    options = (
        lines_of(
            st.text_area(tr("Options, one on each line"), width=720, **drafts.widget(f"ask-options-{number}"))
        )
        if form == "choice"
        else []
    )
    labels = {
        "choice": tr("Line number of the right option (optional)"),
        "number": tr("Right answer (optional)"),
        "word": tr("Right words, separated by commas (optional)"),
    }
    right = _hidden_input(labels[form], f"ask-right-{form}-{number}").strip() if form in labels else ""
    tolerance = (
        st.number_input(tr("Tolerance"), 0.0, format="%g", key="ask-tolerance", width=160)
        if form == "number"
        else 0
    )

    def answer() -> Answer:
        if form == "choice":
            return own_answers.choice(options, _picked(options, right))
        if form == "number":
            return own_answers.number(read_number(right) if right else None, tolerance)
        return own_answers.word(split_words(right)) if form == "word" else own_answers.text()

    def make() -> Question:
        question = answer().question(plain(text), form)
        return question if right else replace(question, key=Key())

    return make


def _picked(options: list[str], typed: str) -> list[str]:
    numbers = split_words(typed)
    if not all(number.isdecimal() and 1 <= float(number) <= len(options) for number in numbers):
        raise InputError("Give the right option as its line number, from 1 to {most}.", most=len(options))
    return [options[int(number) - 1] for number in numbers]
