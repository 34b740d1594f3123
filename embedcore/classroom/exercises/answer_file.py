"""A student's answers to a set, as they are handed in: in a file, or to a class."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Self

from embedcore.classroom.exercises.handout import MAX_QUESTIONS, Handout
from embedcore.classroom.exercises.names import one_line, student_name
from embedcore.classroom.exercises.problem import require_short
from embedcore.classroom.exercises.stored_text import read_small, require_format
from embedcore.errors import InputError
from embedcore.io.source import File
from embedcore.messages import msg

FORMAT = 1


def _now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class AnswerSheet:
    set: str  # its id
    name: str
    student_id: str = ""
    # Tells a student's later file from the file of another student of the same name.
    sheet: str = field(default_factory=lambda: secrets.token_hex(8))
    saved: datetime = field(default_factory=_now)
    answers: Mapping[str, str] = field(default_factory=dict)  # as typed, by the question's id

    @classmethod
    def blank(cls, handout: Handout, name: str, student_id: str = "") -> Self:
        identity = student_name(name), one_line(student_id, msg("A student ID"))
        return cls(handout.id, *identity, answers=dict.fromkeys(handout.question_ids, ""))

    def with_answer(self, question_id: str, typed: str) -> Self:
        answers = {**self.answers, question_id: require_short(typed.strip())}
        return replace(self, answers=answers, saved=_now())

    def to_json(self) -> str:
        fields = {"format": FORMAT} | asdict(self) | {"saved": self.saved.isoformat()}
        return json.dumps(fields, ensure_ascii=False, indent=2) + "\n"


def parse_answers(text: str, name: str) -> AnswerSheet:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            "{name} is not an answer file in JSON: {cause}.", name=name, cause=str(error)
        ) from error
    if not (isinstance(fields, dict) and "answers" in fields):
        raise InputError("{name} is not an answer file: it has no answers.", name=name)
    require_format(fields, FORMAT, name)
    try:
        return _sheet(fields)
    except InputError as error:
        raise InputError(
            "The answer file {name} has a fault. {cause}", name=name, cause=error.message
        ) from error


def _text(value: Any, name: str) -> str:
    """A number is taken too, as one who edits the file may leave out the quotation marks."""
    if not isinstance(value, str | int | float) or isinstance(value, bool):
        raise InputError("The field {field!r} is missing, or is not text.", field=name)
    return str(value).encode(errors="replace").decode()  # JSON can hold half a surrogate pair


def _answer(value: Any, question_id: str) -> str:
    is_typed = value is None or isinstance(value, str)
    return _text(value or "" if is_typed else json.dumps(value), question_id)


def _sheet(fields: Mapping[str, Any]) -> AnswerSheet:
    set_id, name, sheet, saved = (_text(fields.get(key), key) for key in ("set", "name", "sheet", "saved"))
    answers = fields["answers"]
    if not isinstance(answers, dict) or len(answers) > 2 * MAX_QUESTIONS:  # a set may have been edited
        raise InputError("The answers must be an object with an entry for each question.")
    try:
        time = datetime.fromisoformat(saved)
        time = time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise InputError("The time {given!r} is not in ISO 8601 format.", given=saved[:40]) from error
    return AnswerSheet(
        set_id,
        student_name(name),
        one_line(_text(fields.get("student_id") or "", "student_id"), msg("A student ID")),
        sheet,
        time,
        {_text(key, key): _answer(value, key) for key, value in answers.items()},
    )


def read_answers(file: File, handout: Handout) -> AnswerSheet:
    sheet = parse_answers(read_small(file), file.name)
    if sheet.set != handout.id:
        raise InputError(
            "{name} has the answers to another set than “{title}”.", name=file.name, title=handout.title
        )
    return sheet
