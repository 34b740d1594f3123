"""A class's students, its recovery phrase, and its end."""

from functools import partial

import streamlit as st

from embedcore.classroom.members import Instructor, Member
from embedui.classroom.actions import action_button
from embedui.frame import toasts, url
from embedui.frame.escaping import plain
from embedui.frame.language import tr, tr_n, widget_key

_PHRASE = "class-new-phrase"


def keep_phrase(instructor: Instructor, phrase: str) -> None:
    """Only this tab has it: the server stores a digest."""
    st.session_state[_PHRASE] = instructor.code, phrase


def show_new_phrase(instructor: Instructor) -> None:
    code, phrase = st.session_state.get(_PHRASE, ("", ""))
    if code != instructor.code:
        return
    label = tr("Save your recovery phrase (open this off the projector)")
    if (fold := st.expander(label, key="class-phrase-fold", on_change="rerun", icon=":material/key:")).open:
        fold.write(
            tr(
                "This browser runs the class. The phrase lets another browser run it too, and is your only "
                "way back if this one is cleared. It is not shown again after a reload."
            )
        )
        fold.code(phrase, None, wrap_lines=True)


def set_aside_button(member: Member) -> None:
    def set_aside() -> None:
        member.choose(False)
        url.put(code=None)

    explanation = tr(
        "The class's bar leaves your pages, and you can join or open another. Nothing is deleted."
    )
    action_button(tr("Set this class aside"), "class-aside", set_aside, help=explanation)


def show_settings(instructor: Instructor) -> None:
    _roster(instructor)
    st.session_state["class-joinable"] = is_joinable = instructor.room.state.is_joinable
    switch = partial(instructor.allow_joining, not is_joinable)
    st.toggle(tr("New students can join"), key="class-joinable", on_change=toasts.attempt, args=(switch,))
    with st.container(horizontal=True):
        action_button(
            tr("Make a new recovery phrase"),
            "class-replace-phrase",
            lambda: keep_phrase(instructor, instructor.replace_phrase()),
            help=tr("The old phrase stops working, and only this browser will run the class."),
        )
        set_aside_button(instructor)
        with st.popover(tr("Delete the class")):
            st.write(tr("This deletes its students, answers, homework and attachments. It cannot be undone."))
            action_button(tr("Delete it for good"), "class-delete", instructor.delete_class, type="primary")
    show_new_phrase(instructor)


def _roster(instructor: Instructor) -> None:
    """Students choose their own names, so the list too stays off the projector until it is opened."""
    if not (fold := st.expander(tr("Students' names"), key="class-roster", on_change="rerun")).open:
        return
    seats = instructor.seats()
    with fold:
        st.write(tr_n("{count:,} student has joined.", "{count:,} students have joined.", len(seats)))
        st.text(" · ".join(seat.name for seat in seats.values()))
        names = {student: seat.name for student, seat in seats.items()}
        chosen = st.selectbox(
            tr("Student"),
            list(names),
            None,
            names.__getitem__,
            widget_key("class-student"),
            placeholder=tr("none"),
            width=320,
        )
        if chosen not in seats:
            return
        seat = seats[chosen]
        st.write(
            tr(
                "{name} can join from another device with the personal code `{code}`.",
                name=plain(seat.name),
                code=seat.personal_code,
            )
        )
        with st.popover(tr("Remove this student")):
            st.write(tr("This deletes their answers and homework too. It cannot be undone."))
            action_button(tr("Remove"), "class-remove", instructor.remove_student, chosen, type="primary")
