"""The class's lesson: its steps in order, and its file."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from embedcore.classroom import sharing
from embedcore.classroom.members import Instructor
from embedcore.workspace.item import OWN_ID
from embedui.classroom.actions import action_button
from embedui.frame import url
from embedui.frame.downloads import Download
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.navigation import PAGES
from embedui.frame.sections import section
from embedui.session.session_workspace import get_session
from embedui.views.classroom.step_form import show_step_form
from embedui.walkthrough import guide, lesson
from embedui.walkthrough.steps import CLASS_LESSON, LECTURES, LESSON_FILE, Step, load_steps
from embedui.widgets import uploads
from embedui.widgets.buttons import download_button

_BEFORE = "lesson-before"


def show_editor(instructor: Instructor) -> None:
    steps = lesson.steps_of(instructor)
    st.write(
        tr(
            "Set up any page as you want it, and choose **Add to the lesson** in the class's bar. Then order "
            "the steps here, and give each a question."
        )
    )
    change = partial(_undoably, instructor, steps)
    with section():
        _toolbar(instructor, steps, change)
    _offer_missing_data(instructor, steps)
    for number, step in enumerate(steps, 1):
        revise = partial(lesson.revise, instructor, number, step)
        _row(number, step, len(steps), partial(change, revise))
        if url.get("edit") == str(number):
            with st.container(border=True), section():
                show_step_form(step, partial(change, revise))


def _undoably(
    instructor: Instructor, steps: list[Step], act: Callable[..., None], *arguments: object
) -> None:
    act(*arguments)
    st.session_state[_BEFORE] = instructor.code, steps, lesson.steps_of(instructor)
    url.put(edit=None)


def _toolbar(instructor: Instructor, steps: list[Step], change: Callable[..., None]) -> None:
    def append(more: list[Step]) -> None:
        change(lesson.save, instructor, steps + more)

    with st.container(horizontal=True):
        if st.button(tr("Start the lesson"), "lesson-start", type="primary", disabled=not steps):
            guide.go_to(1, CLASS_LESSON)
        file = Download(LESSON_FILE, lambda: lesson.written(steps).encode())
        download_button(tr("Download the file"), file, key="lesson-file", disabled=not steps)
        with st.popover(tr("Add steps from…")):
            for number, lecture in LECTURES.items():
                action_button(
                    shown(lecture.title), f"lesson-copy-{number}", lambda n: append(load_steps(n)), number
                )
            files = uploads.pick_files(tr("A lecture's file (TOML)"), uploads.picker_key("lesson"))
        code, before, after = st.session_state.get(_BEFORE, ("", [], []))
        if (code, after) == (instructor.code, steps) and before != after:
            action_button(tr("Undo"), "lesson-undo", lesson.save, instructor, before, icon=":material/undo:")
    if files:
        uploads.clear_picker("lesson")
        append(lesson.read_upload(files[0].upload.data, files[0].upload.name))
        st.rerun()


def _offer_missing_data(instructor: Instructor, steps: list[Step]) -> None:
    workspace, attached = get_session().workspace, instructor.room.attachments
    views = repr([(step.state, step.then, step.answer_state, step.answer) for step in steps])
    named = map(workspace.get, dict.fromkeys(OWN_ID.findall(views)))
    if not (missing := [item for item in named if item and item.id not in attached]):
        return
    runs = [run for run in workspace.items("run") if run.size and run.id in views]

    def attach() -> None:
        for item in (*missing, *runs):
            sharing.attach_item(instructor, workspace, item)

    names = [plain(item.name) for item in missing]
    st.warning(
        tr("Students cannot open the steps that use {names}, until you attach that data.", names=names)
    )
    action_button(tr("Attach the lesson's data"), "lesson-attach", attach)


def _row(number: int, step: Step, total: int, revise: Callable[..., None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"item-step-{number}"):
        facts = [shown(PAGES[step.page].title), tr("has a question") if step.question else tr("no question")]
        name = f"**{number}** {plain(step.title)}"
        line = tr("{name} &nbsp; :gray[:small[{facts}]]", name=name, facts=" · ".join(facts))
        st.markdown(line, width="stretch")
        if st.button(tr("Open"), f"lesson-open-{number}", type="tertiary"):
            guide.go_to(number, CLASS_LESSON)
        toggle = partial(url.put, edit=None if url.get("edit") == str(number) else number)
        st.button(tr("Edit"), f"lesson-edit-{number}", type="tertiary", on_click=toggle)
        for label, name, to in ((tr("Move up"), "up", number - 1), (tr("Move down"), "down", number + 1)):
            is_end = not 1 <= to <= total
            action_button(
                label, f"lesson-{name}-{number}", revise, step, to, type="tertiary", disabled=is_end
            )
        with st.container(key=f"no-repeat-step-{number}", width="content"):
            action_button(tr("Remove"), f"lesson-remove-{number}", revise, None, type="tertiary")
