"""A student's page: what the class shares, and their own answers."""

import streamlit as st

from embedcore.classroom.export import without_markdown
from embedcore.classroom.members import Student
from embedcore.classroom.questions import in_language
from embedcore.classroom.screen import about_own
from embedcore.classroom.sharing import ITEM
from embedui.classroom.panel import TEXT
from embedui.frame import language, lazy_containers
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.navigation import link
from embedui.views.classroom import materials, settings
from embedui.views.classroom.captions import about_retention
from embedui.views.classroom.results import text_of
from embedui.walkthrough import guide
from embedui.walkthrough.steps import CLASS_LESSON, LESSON


def show_student(student: Student) -> None:
    st.write(tr("The instructor's questions appear above, on every page of the app."))
    if student.attachments():
        st.header(tr("From your instructor"), anchor=False)
    if student.attachments(ITEM):
        materials.show_shared(student)
    if student.attachments(LESSON) and st.button(
        tr("Open the lesson"), "open-lesson", icon=":material/tour:"
    ):
        guide.go_to(1, CLASS_LESSON)
    if student.attachments(materials.EXERCISES):
        link(materials.EXERCISES, tr("Homework"), view="homework")
    with lazy_containers.expander(tr("Your answers"), "own-answers") as is_drawn:
        if is_drawn:
            _history(student)
    with st.expander(shown(TEXT["otherDevice"])):
        st.write(shown(TEXT["personalHelp"]))
        st.code(student.personal_code, None, width=200)
    settings.set_aside_button(student)
    st.caption(shown(about_retention(student.room.state.idle_days)))


def _history(student: Student) -> None:
    blocks, tag = [], language.current()
    for poll, own in reversed(student.history()):
        lines = [f"**{poll.number}** {text_of(poll)}"]
        lines += [plain(about_own(poll, round_, value, tag)) for round_, value in sorted(own.items())]
        lines.append(plain(without_markdown(in_language(poll.question.key.explanation, tag))))
        blocks.append("  \n".join(lines))
    st.markdown("\n\n".join(blocks) or tr("You have not answered a question yet."))
