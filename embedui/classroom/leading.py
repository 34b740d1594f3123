"""The instructor's controls in the class's bar: ask, tally, reveal, ask again, and add a step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from embedcore.classroom import tally
from embedcore.classroom.members import MAX_ROUNDS, Instructor
from embedcore.classroom.questions import FORMS, FREE_TEXT_FORMS, Poll, in_languages
from embedcore.errors import InputError
from embedcore.messages import msg
from embedui.classroom import asking, word_questions
from embedui.classroom.actions import action_button, begin, finish
from embedui.classroom.panel import show_panel
from embedui.frame import lazy_containers, toasts, url
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr, tr_n
from embedui.frame.navigation import PAGES
from embedui.frame.sections import section
from embedui.walkthrough import guide, lesson
from embedui.walkthrough.guide import Place
from embedui.walkthrough.steps import CLASS_LESSON, Step

MAX_LISTED = 1000
_PUBLISHED = "class-published"


def show_controls(instructor: Instructor, place: Place | None) -> None:
    _publish(instructor, place)
    poll = instructor.room.poll
    has_map = poll and poll.question.form == "neighbours" and poll.tallied
    left, right = st.columns(2) if has_map else (st.container(), None)
    with left:
        show_panel(instructor, place.at if place else "")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="no-repeat-class"):
        if poll:
            _poll_buttons(instructor, poll)
        if place and place.step.question and not (poll and poll.question.about.get("step") == place.step.id):
            _step_buttons(place.step)
        if url.page() != "classroom":
            key = f"class-own-{instructor.question_count()}"  # a new key closes it once it has been asked
            with lazy_containers.popover(tr("Your own question"), key, type="tertiary") as is_drawn:
                if is_drawn:
                    with section():
                        asking.show_form(instructor)
            _lesson_menu(instructor, place)
    finish("ask", partial(_ask_step, instructor, place))
    finish("reveal", partial(word_questions.reveal, instructor))
    if poll and right:
        with right, section():
            word_questions.show_guesses(instructor, poll)


def _publish(instructor: Instructor, place: Place | None) -> None:
    """Only when this tab changes step, so that a second tab or the instructor's phone moves nobody."""
    now = (instructor.code, place.key, place.step.id) if place else None
    before, st.session_state[_PUBLISHED] = st.session_state.get(_PUBLISHED), now
    if now == before:
        return
    if place is None:
        return instructor.move_to({}) if before and before[0] == instructor.code else None
    if (
        (poll := instructor.room.poll)
        and not poll.is_open
        and place.key != instructor.room.state.place.get("key")
    ):
        instructor.put_before_room(0)
    label = msg(
        "Step {number} of {total} · {title}", number=place.number, total=place.total, title=place.step.title
    )
    target = {"key": place.key, "lecture": place.lecture, "number": place.number, "link": place.link}
    instructor.move_to(target | {"label": in_languages(label)})


def _poll_buttons(instructor: Instructor, poll: Poll) -> None:
    number, key = poll.number, poll.question.key
    if poll.is_open or poll.tallied < poll.rounds:
        action_button(
            tr("Close and show the tally"), "class-tally", instructor.show_tally, number, type="primary"
        )
    if poll.question.form in word_questions.FORMS:
        if not poll.is_revealed:
            st.button(tr("Compare with the vectors"), "class-reveal", on_click=begin, args=("reveal", number))
    elif not poll.is_revealed and key.explanation:
        action_button(tr("Reveal the answer"), "class-reveal", instructor.reveal, number)
    if poll.rounds < MAX_ROUNDS:
        action_button(tr("Ask again"), "class-again", instructor.ask_again, number, poll.rounds)
    if poll.question.form in FREE_TEXT_FORMS:
        _review_menu(instructor, poll)
    action_button(tr("Put the question away"), "class-away", instructor.put_before_room, 0, type="tertiary")


def _review_menu(instructor: Instructor, poll: Poll) -> None:
    """Streamlit sends a closed popover's contents to the browser, so they are drawn only while it is open."""
    menu = st.popover(tr("Review the students' text"), key="class-review", on_change="rerun")
    if not menu.open:
        return
    counts = tally.texts_in(given.values() for given in instructor.answers(poll.number).values())
    texts = list(dict.fromkeys([*poll.shown, *(text for text, _ in counts.most_common(MAX_LISTED))]))
    show, key = partial(instructor.show_texts, poll.number), f"class-shown-{poll.number}"
    st.session_state[key] = poll.shown
    with menu:
        st.caption(
            tr(
                "The room sees only what you show. To read the list in private, open this page on a second "
                "screen."
            )
        )
        st.multiselect(
            tr("Shown to the room"),
            texts,
            key=key,
            on_change=lambda: toasts.attempt(partial(show, st.session_state[key])),
            placeholder=tr("none"),
            width=520,
        )
        with st.container(horizontal=True):
            label = tr_n("Show the {count:,} answer", "Show all {count:,} answers", len(texts))
            action_button(label, "class-show-all", show, texts, disabled=not texts)
            action_button(tr("Hide all"), "class-hide-all", show, [], disabled=not poll.shown)


def _step_buttons(step: Step) -> None:
    st.button(
        tr("Ask the room"), "class-ask", type="primary", on_click=begin, args=("ask", step.id, step.ask)
    )
    menu = st.popover(tr("Ask it as…"), key="class-forms", on_change="rerun", type="tertiary")
    if menu.open:
        with menu, section():
            for form in guide.answer_of(step).ways:
                work = ("ask", step.id, form)
                st.button(shown(FORMS[form]), f"class-ask-{form}", on_click=begin, args=work, width="stretch")


def _ask_step(instructor: Instructor, place: Place | None, identity: str, form: str) -> None:
    if not place or (step := place.step).id != identity:  # the instructor has moved on meanwhile
        return
    answer = guide.answer_of(step)
    if not answer.ways:
        raise InputError(answer.text)
    if form and form not in answer.ways:
        raise InputError(
            "This question can be asked only as: {forms}.", forms=[FORMS[way] for way in answer.ways]
        )
    question = answer.question(step.question, form or next(iter(answer.ways)))
    covers = place.key if step.answer_state == {} else None  # the step opens on a view that shows its answer
    instructor.ask(replace(question, about={"step": step.id, "covers": covers}))
    url.put(revealed=None)


def _lesson_menu(instructor: Instructor, place: Place | None) -> None:
    with lazy_containers.popover(tr("Add to the lesson"), "class-add", type="tertiary") as is_drawn:
        if not is_drawn:
            return
        with st.form("class-step", border=False, clear_on_submit=True, width=420):
            title = st.text_input(tr("Title of the step"), placeholder=shown(PAGES[url.page()].title))
            notice = st.text_input(tr("What to notice"))
            is_added = st.form_submit_button(tr("Add this page as a step"), type="primary")
        page, state = url.page(), lesson.state_of_page()
        if is_added:
            step = Step(title.strip() or shown(PAGES[page].title), 3, page, notice.strip(), state=state)
            toasts.attempt(partial(_add_step, instructor, step))
        if place and place.lecture == CLASS_LESSON:
            _revision_buttons(instructor, place, page)
        st.caption(tr("Reorder the steps and give them questions on the Classroom page, under Lesson."))


def _add_step(instructor: Instructor, step: Step) -> None:
    lesson.save(instructor, steps := [*lesson.steps_of(instructor), step])
    toasts.toast(msg("“{title}” is step {number} of the lesson.", title=step.title, number=len(steps)))


def _revision_buttons(instructor: Instructor, place: Place, page: str) -> None:
    step = place.step

    def revise(changes_of: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
        lesson.revise(instructor, place.number, step, replace(step, **changes_of(lesson.state_of_page())))
        toasts.toast(msg("Step {number} is saved.", number=place.number))

    def as_opening(state: dict[str, Any]) -> dict[str, Any]:
        return {"page": page, "state": state} | (
            {} if page == step.page else {"then": [], "answer_state": None}
        )

    def as_answer(state: dict[str, Any]) -> dict[str, Any]:
        return {"answer_state": state | ({} if page == step.page else {"page": page})}

    st.markdown(tr("Or change step {number}, {title}:", number=place.number, title=plain(step.title)))
    action_button(tr("Open it on this view"), "class-revise", revise, as_opening)
    action_button(tr("Show its answer on this view"), "class-revise-answer", revise, as_answer)
