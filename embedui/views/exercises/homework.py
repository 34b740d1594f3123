"""Homework: a set from the student's class, or from a link. A link's answers are kept in the browser."""

import contextlib
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

import streamlit as st

from embedcore.classroom.exercises import in_class
from embedcore.classroom.exercises.answer_file import AnswerSheet, parse_answers, read_answers
from embedcore.classroom.exercises.example import EXAMPLE
from embedcore.classroom.exercises.handout import Handout, read_link
from embedcore.classroom.exercises.problem import MAX_ANSWER, require_short
from embedcore.classroom.members import Student
from embedcore.errors import InputError
from embedcore.io.source import open_source
from embedcore.messages import msg
from embedui.frame import lazy_containers, url
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.session.membership import current_member
from embedui.views.exercises.answering import Work, show_work
from embedui.views.exercises.browser_store import BrowserStore, open_store
from embedui.widgets import uploads

EXAMPLE_LINK = "example"
STUDENT = "student"  # the entry that has the sheet, apart from its answers
BLOCKED = msg("This browser keeps nothing for this site. Download the file before you close the tab.")


def _go_to(homework: str | None) -> None:
    url.put(set=homework, question=None, solution=None, stage=None)
    url.typed_texts().pop("set", None)


def keep_link_aside(is_aside: bool) -> None:
    """Another view's address must not carry the homework's link, which may be the one with solutions."""
    if is_aside and (given := url.get("set")):
        st.session_state["homework-link"] = given
        url.put(set=None)
    elif not is_aside and (kept := st.session_state.pop("homework-link", None)):
        url.put(set=url.get("set", kept))


def show_homework() -> None:
    member, given = current_member(), url.get("set").strip()
    try:
        handout = EXAMPLE.handout if given == EXAMPLE_LINK else read_link(given) if given else None
    except InputError as error:
        st.error(plain(error.message))
        handout = None
    if handout:
        _from_link(handout)
    elif isinstance(member, Student) and in_class.assignments(member):
        _in_class(member)
        with st.expander(tr("Open a homework link"), expanded=bool(given)):
            url.text(tr("Homework link"), "set", resets=["question"])
    else:
        _ask_for_link()


def _ask_for_link() -> None:
    st.markdown(
        tr(
            "In a homework, each student has their own numbers. Open the link from your instructor, or paste "
            "it here. If you have joined a class, its homework appears here once the instructor sets it."
        )
    )
    url.text(tr("Homework link"), "set", resets=["question"])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(tr("Try an example homework"), on_click=_go_to, args=(EXAMPLE_LINK,), type="primary")
        link("classroom", tr("Join a class"))


def _in_class(student: Student) -> None:
    assignments = in_class.assignments(student)
    titles = {each.id: f"{number}. {each.title}" for number, each in enumerate(assignments.values(), 1)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = url.select(
            tr("Homework"), "assigned", titles, list(titles)[-1], ["question", "stage"], width=320
        )
        st.markdown(plain(msg("Numbers for: {name}", name=student.name)))
    handout, state = in_class.student_handout(student, chosen), assignments[chosen].state
    if state == "closed":
        st.info(tr("This homework is closed. Your marks will appear here when the instructor shows them."))
    saved = msg("The class has received this answer.")
    done = msg("The class already has your answers. Keep the answer file as a copy.")
    save = partial(in_class.submit, student, chosen)
    show_work(Work(handout, in_class.student_sheet(student, handout), save, state == "open", saved, done))


def _stored_sheet(store: BrowserStore, handout: Handout) -> AnswerSheet | None:
    texts = store.texts()
    with contextlib.suppress(InputError):  # there is none
        sheet = parse_answers(texts.get(STUDENT, ""), STUDENT)
        answers = {name: texts.get(f"{sheet.sheet}/{name}", "") for name in handout.question_ids}
        changed = max(changed for changed, _ in store.entries.values())
        return replace(sheet, answers=answers, saved=datetime.fromtimestamp(changed / 1000, UTC))
    return None


def _save(store: BrowserStore, sheet: AnswerSheet, question_id: str, typed: str) -> None:
    store.put(f"{sheet.sheet}/{question_id}", require_short(typed.strip()))


def _start(store: BrowserStore, sheet: AnswerSheet) -> None:
    store.put(STUDENT, replace(sheet, answers={}).to_json())
    for question_id, typed in sheet.answers.items():
        if typed:
            _save(store, sheet, question_id, typed[:MAX_ANSWER])
    st.rerun()


def _forget(store: BrowserStore) -> None:
    for name in store.texts():
        store.put(name, "")
    url.put(question=None)


def _from_link(handout: Handout) -> None:
    heading = st.container(horizontal=True, vertical_alignment="center")
    body, store = st.container(), open_store(f"answers-{handout.id}")
    heading.markdown(f"**{plain(handout.title)}**", width="content")
    if not (sheet := _stored_sheet(store, handout)):
        heading.button(tr("Open another homework"), on_click=_go_to, args=(None,), type="tertiary")
        with body:
            _ask_for_name(store, handout)
        return
    heading.markdown(plain(msg("Numbers for: {name}", name=sheet.name)), width="content")
    with heading, st.popover(tr("Leave"), type="tertiary"):
        st.button(tr("Open another homework"), on_click=_go_to, args=(None,))
        st.markdown(
            tr(
                "To change your name, or to leave a shared computer, delete your answers here. Download your "
                "answer file first, if you want to keep them."
            )
        )
        st.button(tr("Delete my answers from this browser"), on_click=_forget, args=(store,))
    saved = BLOCKED if store.is_blocked else msg("Saved in this browser. Hand in the answer file at the end.")
    to_do = msg("Your instructor has nothing yet: download the answer file, and hand it in.")
    with body:
        show_work(Work(handout, sheet, partial(_save, store, sheet), not handout.has_solutions, saved, to_do))


def _ask_for_name(store: BrowserStore, handout: Handout) -> None:
    with st.form("student", border=False, width=420):
        st.markdown(
            tr("Your numbers follow from your name. Write it as it is in your instructor's gradebook.")
        )
        name = st.text_input(tr("Your name"), key="student-name")
        student_id = st.text_input(tr("Student ID (optional)"), key="student-id")
        is_sent = st.form_submit_button(tr("Start"), type="primary")
    with section():
        if is_sent:
            _start(store, AnswerSheet.blank(handout, name, student_id))
    with lazy_containers.expander(tr("Continue from your answer file"), "resume") as is_drawn, section():
        if is_drawn and (files := uploads.pick_files(tr("Answer file"), uploads.picker_key("resume"))):
            sheet = read_answers(open_source(files[0].upload), handout)
            uploads.clear_picker("resume")
            _start(store, sheet)
