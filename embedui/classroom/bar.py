"""The class's bar, on every page of a browser that is in a class."""

import streamlit as st

from embedcore.classroom.members import Instructor
from embedui.classroom.panel import show_panel
from embedui.frame.sections import section
from embedui.session.membership import current_member
from embedui.walkthrough import guide


def class_bar() -> None:
    if not (member := current_member()):
        return
    place = guide.current_place()
    with st.container(border=True, key="class-bar"), section():
        if isinstance(member, Instructor):
            from embedui.classroom import leading  # students' pages need not load what it imports

            leading.show_controls(member, place)
        elif show_panel(member, place.at if place else "") and (target := member.room.state.place):
            guide.go_to(target["number"], target["lecture"])
