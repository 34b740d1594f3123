"""The class that this browser is in."""

import contextlib

from embedcore.classroom.classes import classes
from embedcore.classroom.database import StorageError
from embedcore.classroom.members import Instructor, Student
from embedcore.classroom.sharing import shared_with
from embedui.session.session_workspace import browser_key, get_session


def current_member() -> Student | Instructor | None:
    """None too if the database cannot be read. The Classroom page says why, and the others go on."""
    with contextlib.suppress(StorageError):
        return classes().member(browser_key())
    return None


def memberships() -> list[Student | Instructor]:
    with contextlib.suppress(StorageError):
        return classes().memberships(browser_key())
    return []


def take_up_attachments() -> None:
    """At the top of every page: give the workspace what its class shares."""
    get_session().workspace.shared = shared_with(current_member())
