"""Students' names and other short texts, as they are stored and as they are compared."""

import unicodedata
from collections.abc import Iterable

import regex

from embedcore.arguments import LIST, STRING
from embedcore.errors import InputError
from embedcore.messages import msg

MAX_LINE = 100  # characters of a name, a student ID or a title
MAX_STUDENTS = 1000
# Controls could steer a terminal, or reverse the text beside them. Some scripts need the two joiners.
UNPRINTABLE = regex.compile(r"[[\p{Cc}\p{Cf}\p{Cs}]--[\u200c\u200d]]", regex.V1)


def printable(text: str) -> str:
    return " ".join(UNPRINTABLE.sub("", " ".join(text.split())).split())


def one_line(text: str, what: str) -> str:
    if len(text := printable(text)) > MAX_LINE:
        raise InputError(
            "{what} may have at most {limit} characters, and this one has {length:,}.",
            what=what,
            limit=MAX_LINE,
            length=len(text),
        )
    return text


def name_key(name: str) -> str:
    """What a student's numbers depend on. Case, spaces and full-width letters make no difference."""
    return regex.sub(r"[\s\p{Cc}\p{Cf}\p{Cs}]", "", unicodedata.normalize("NFKC", name).casefold())


def student_name(name: str) -> str:
    STRING.require(name=name)
    if not name_key(name):
        raise InputError("The name is empty. A student's numbers follow from their name.")
    return one_line(name, msg("A name"))


def require_class_size(students: int) -> None:
    if students > MAX_STUDENTS:
        raise InputError(
            "There are {students:,} students, and the limit is {limit:,}. Split the class into groups.",
            students=students,
            limit=MAX_STUDENTS,
        )


def student_names(names: Iterable[str]) -> list[str]:
    """Without the blank ones, as between the lines of a list."""
    LIST.require(names=names)
    listed = [student_name(name) for name in names if not isinstance(name, str) or name_key(name)]
    require_class_size(len(listed))
    return listed
