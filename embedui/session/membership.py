"""The class that this browser is in."""

from embedcore.classroom.classes import classes
from embedcore.classroom.members import Instructor, Student
from embedcore.classroom.sharing import shared_with
from embedui.session.session_workspace import browser_key, get_session


def current_member() -> Student | Instructor | None:
    return classes().member(browser_key())


def take_up_attachments() -> None:
    """At the top of every page, and after a change: give the workspace what its class shares."""
    get_session().workspace.shared = shared_with(current_member())
