"""For a browser that has no current class: join one, open one, or return to one."""

import streamlit as st

from embedcore.classroom.classes import classes
from embedcore.classroom.members import Instructor
from embedcore.resources.limits import limits
from embedui.classroom.actions import action_button
from embedui.classroom.panel import show_panel
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.session.session_workspace import browser_key
from embedui.views.classroom import settings
from embedui.views.classroom.captions import about_retention


def show_entry() -> None:
    st.write(
        tr(
            "The instructor puts a question to the room, and students answer on their phones. The tally and "
            "the computed answer then appear on the projector. Nobody needs an account."
        )
    )
    with section():
        _earlier_classes()
    left, right = st.columns(2, gap="large")
    with left:
        st.header(tr("Join a class"), anchor=False)
        show_panel(None, code=url.get("code")[:20])
    with right:
        st.header(tr("Open a class"), anchor=False)
        with section():
            _open()
        st.caption(shown(about_retention(limits().class_idle_days)))
        with st.expander(tr("Run a class that you opened in another browser")), section():
            _recover()


def _earlier_classes() -> None:
    with st.container(horizontal=True):
        for member in classes().memberships(browser_key()):
            names = {"title": plain(member.title), "code": member.code}
            if isinstance(member, Instructor):
                label = tr("Run {title} ({code}) again", **names)
            else:
                label = tr("Return to {title} ({code})", **names)
            action_button(label, f"resume-{member.code}", member.choose)


def _open() -> None:
    with st.form("open-class", border=False):
        title = st.text_input(tr("Title of the class"), placeholder=tr("Word embeddings"), key="class-title")
        is_sent = st.form_submit_button(tr("Open the class"), key="open-class-button", type="primary")
    if is_sent:
        title = title.strip() or tr("Word embeddings")
        settings.keep_phrase(*classes().create(browser_key(), title, st.context.ip_address or ""))
        st.rerun()


def _recover() -> None:
    with st.form("recover-class", border=False):
        phrase = st.text_input(tr("Recovery phrase"), type="password", key="class-phrase")
        is_sent = st.form_submit_button(tr("Run the class here"), key="recover-class-button")
    if is_sent:
        classes().recover(browser_key(), phrase)
        st.rerun()
