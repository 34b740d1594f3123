"""Making a set, and giving it out: to a class, as a link, or on paper."""

from typing import Any
from urllib.parse import urljoin

import streamlit as st

from embedcore.classroom.exercises import in_class
from embedcore.classroom.exercises.example import EXAMPLE
from embedcore.classroom.exercises.handout import MAX_POINTS, MAX_QUESTIONS
from embedcore.classroom.exercises.kinds import TITLES
from embedcore.classroom.exercises.problem import DEFAULT_TOLERANCE, SIZES
from embedcore.classroom.exercises.sets import LOCAL, ExerciseSet
from embedcore.classroom.members import Instructor
from embedcore.messages import msg
from embedcore.resources.limits import profile
from embedui.figures.numbers import amount
from embedui.frame import language, lazy_containers, url
from embedui.frame.downloads import Download
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.queries.exercises import printed_file
from embedui.views.exercises.own_sets import OwnSets, ask_roster, own_sets
from embedui.widgets import markup
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem

NEW = "new"
TOLERANCES = (0.05, 0.02, 0.01, 0.001, 0.0001)
STATES = {
    "open": msg("The homework is open. Students find it on this page, under Homework."),
    "closed": msg("The homework is closed. Students cannot change their answers, and see no marks yet."),
    "revealed": msg("The homework is closed, and each student sees their own marks and solutions."),
}


def show_sets() -> None:
    own = own_sets()
    chosen = own.choose({NEW: tr("A new set")}, NEW)
    if chosen == NEW:
        _new_set(own)
    else:
        _give_out(own, own.all[chosen])


def _questions_of(kind: str) -> list[dict[str, Any]]:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(TITLES[kind])}**", width=290)
        size = url.select(tr("Problem size"), f"size_{kind}", SIZES, width=110)
        count = url.number(tr("How many"), f"count_{kind}", 1, 1, MAX_QUESTIONS, width=90)
        points = url.number(tr("Points each"), f"points_{kind}", 1.0, 0.01, MAX_POINTS, step=1.0, width=90)
    return [{"kind": kind, "size": size, "points": int(points) if points.is_integer() else points}] * count


def _new_set(own: OwnSets) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = url.text(tr("Title"), "title", tr("Homework"), width=320)
        shares = {s: tr("{percent}% of the largest entry", percent=amount(100 * s)) for s in TOLERANCES}
        tolerance = url.select(tr("Tolerance"), "tolerance", shares, DEFAULT_TOLERANCE, width=260)
        is_made = st.button(tr("Make the set"), type="primary", key="no-repeat-make")
    refusal = st.container()
    first = [question.kind for question in EXAMPLE.handout.questions]
    kinds = url.multiselect(tr("Kinds of exercise, in order"), "kinds", TITLES, first, len(TITLES))
    questions = [question for kind in kinds for question in _questions_of(kind)]
    with refusal, section():
        if is_made:
            own.keep(ExerciseSet(questions, title, tolerance))
            st.rerun()


def _give_out(own: OwnSets, exercises: ExerciseSet) -> None:
    handout, stem = exercises.handout, file_stem(exercises.handout.title)
    left, right = st.columns([2, 3], gap="large")
    with left:
        columns = {
            tr("question"): [f"{i}. {shown(TITLES[q.kind])}" for i, q in enumerate(handout.questions, 1)],
            tr("problem size"): [SIZES[question.size] for question in handout.questions],
            tr("points available"): [f"{question.points:g}" for question in handout.questions],
        }
        markup.table(columns, "questions", title=tr("The set's questions"), written=[tr("points available")])
        st.markdown(
            tr(
                "Marking needs the set's secret seed. Download the set file, which holds it, and keep "
                "that file from students."
            )
        )
        file = Download(f"{stem}.toml", exercises.to_toml().encode)
        download_button(tr("Download the set file"), file, type="primary", icon=":material/download:")
        if handout.id in own.in_browser:
            with st.popover(tr("Remove from this browser"), type="tertiary"):
                st.markdown(tr("Without its file, the answers to this set can no longer be marked."))
                st.button(tr("Remove"), on_click=own.store.put, args=(handout.id, ""))
    with right:
        st.header(tr("In a class"), anchor=False)
        with section():
            if own.instructor:
                _in_class(own.instructor, exercises, own.in_class.get(handout.id))
            else:
                st.markdown(tr("In a class that you teach, answers come straight to this server."))
                link("classroom")
        st.header(tr("As a link"), anchor=False)
        _links(exercises)
        st.header(tr("On paper"), anchor=False)
        with section():
            names = ask_roster(own, handout.id, tr("Students' names, one on each line"))
            _printing(exercises, names, stem)


def _in_class(instructor: Instructor, exercises: ExerciseSet, attached: ExerciseSet | None) -> None:
    set_id = exercises.handout.id
    if not attached:
        if st.button(plain(msg("Set it for the class “{title}”", title=instructor.title))):
            in_class.assign(instructor, exercises)
            st.rerun()
        return
    state = in_class.assignments(instructor)[set_id].state
    st.markdown(shown(STATES[state]))
    moves: dict[str, dict[in_class.State, str]] = {
        "open": {"closed": tr("Close the homework")},
        "closed": {"open": tr("Reopen"), "revealed": tr("Show marks and solutions")},
        "revealed": {"closed": tr("Hide marks and solutions")},
    }
    with st.container(horizontal=True, key="no-repeat-states"):
        for to, label in moves[state].items():
            if st.button(label):
                in_class.set_state(instructor, set_id, to)
                st.rerun()
        if attached.handout != exercises.handout and st.button(tr("Give the class this edited version")):
            in_class.assign(instructor, exercises)
            st.rerun()
        if st.button(tr("Take it off the class"), type="tertiary"):
            in_class.withdraw(instructor, set_id)
            st.rerun()


def _links(exercises: ExerciseSet) -> None:
    address = urljoin(st.context.url or f"{LOCAL}/", ".")
    st.markdown(
        tr("Students open this link, answer, and hand in a file. No answer depends on the server staying up.")
    )
    st.code(exercises.link(address), None)
    if profile() == "local":
        st.caption(tr("This app is private, so students paste the link into their own copy of the app."))
    with lazy_containers.expander(tr("The link for after the deadline"), "solutions-link") as is_drawn:
        if is_drawn:
            st.markdown(
                tr("It shows each student their marks and worked solutions, and cannot be taken back.")
            )
            st.code(exercises.link(address, solutions=True), None)


def _printing(exercises: ExerciseSet, names: list[str], stem: str) -> None:
    def button(label: str, name: str, is_key: bool) -> None:
        file = printed_file(name, exercises.handout, names, is_key, language.current())
        download_button(label, file, icon=":material/print:")

    # A download would not wait for names that were just typed, so it is a click further on.
    with st.popover(tr("Print"), key="print", on_change="rerun"):
        st.markdown(
            language.tr_n(
                "There is {count:,} sheet. Open the file in a browser to print it.",
                "There are {count:,} sheets, one for each name. Open the file in a browser to print it.",
                len(names) or 1,
            )
        )
        button(tr("Question sheets"), f"{stem}.html", False)
        button(tr("Answer key"), f"{stem}-key.html", True)
