"""The sets that an instructor can choose from: this browser's, their class's, and any in a file."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from embedcore.classroom.exercises import in_class
from embedcore.classroom.exercises.names import student_names
from embedcore.classroom.exercises.sets import ExerciseSet, load_exercises, parse_set
from embedcore.classroom.members import Instructor
from embedcore.errors import InputError
from embedcore.messages import msg
from embedui.frame import drafts, lazy_containers, url
from embedui.frame.language import tr
from embedui.frame.sections import section
from embedui.session.membership import current_member
from embedui.views.exercises.browser_store import BrowserStore, open_store
from embedui.widgets import uploads

MAX_SETS = 50


@dataclass(frozen=True)
class OwnSets:
    store: BrowserStore
    instructor: Instructor | None
    in_browser: dict[str, ExerciseSet]
    in_class: dict[str, ExerciseSet]

    @property
    def all(self) -> dict[str, ExerciseSet]:
        return self.in_class | self.in_browser

    def keep(self, exercises: ExerciseSet) -> None:
        """Keep it in the browser, and show it."""
        if len(self.in_browser.keys() | {exercises.handout.id}) > MAX_SETS:
            raise InputError("This browser keeps at most {limit} sets. Remove one first.", limit=MAX_SETS)
        self.store.put(exercises.handout.id, exercises.to_toml())
        url.put(chosen=exercises.handout.id, student=None, question=None)

    def choose(self, other: Mapping[str, str], default: str) -> str:
        """The id of a set, or one of the `other` options. Only the id is in the URL."""
        labels = {
            set_id: msg("{title} · {id}", title=exercises.handout.title, id=set_id[:4])
            for set_id, exercises in reversed(self.all.items())
        }
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = url.select(
                tr("Exercise set"), "chosen", {**labels, **other}, default, ["student", "question"], width=320
            )
            with lazy_containers.popover(tr("Open a set file"), "open-set") as is_drawn, section():
                if is_drawn and (files := uploads.pick_files(tr("Set file"), uploads.picker_key("set-file"))):
                    self.keep(load_exercises(files[0].upload))
                    uploads.clear_picker("set-file")
                    st.rerun()
        return chosen


def own_sets() -> OwnSets:
    store, member, kept = open_store("sets"), current_member(), {}
    for set_id, text in store.texts().items():
        with contextlib.suppress(InputError):  # one from a newer release
            kept[set_id] = parse_set(text, set_id)
    instructor = member if isinstance(member, Instructor) else None
    return OwnSets(store, instructor, kept, in_class.assigned_sets(instructor) if instructor else {})


def ask_roster(own: OwnSets, set_id: str, label: str) -> list[str]:
    """The typed names, or else those of the class that has this set. They stay out of the URL."""
    joined = own.instructor.names() if own.instructor and set_id in own.in_class else []
    placeholder = tr("Leave it empty for the students of your class.") if joined else None
    typed = st.text_area(label, placeholder=placeholder, **drafts.widget(f"roster-{set_id}"))
    return student_names(typed.splitlines()) or student_names(joined)
