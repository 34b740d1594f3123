"""The class that this browser is in."""

from embedcore.classroom.classes import classes
from embedcore.classroom.members import Instructor, Student
from embedui.session.session_workspace import browser_key


def current_member() -> Student | Instructor | None:
    return classes().member(browser_key())
