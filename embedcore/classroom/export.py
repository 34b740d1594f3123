"""A class's answers as a table."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime

from embedcore.classroom.members import Instructor
from embedcore.classroom.questions import in_language
from embedcore.io.safe_csv import rows_to_csv

HEADER = ("student", "question", "text", "round", "field", "answer", "right", "time")


def without_markdown(text: str) -> str:
    return re.sub(r"\\(.)|[*\u2060]", r"\1", text)


def answers_csv(instructor: Instructor, language: str = "en") -> bytes:
    """A row for each answer, or for each field of one. A student who has answered nothing has one row."""
    return rows_to_csv(HEADER, _rows(instructor, language))


def _rows(instructor: Instructor, language: str) -> Iterator[tuple[object, ...]]:
    with instructor.rooms.database.lock:
        polls, seats = {poll.number: poll for poll in instructor.polls()}, instructor.seats()
    for student, seat in seats.items():
        query = "SELECT question, round, value, time FROM answers WHERE student = ? ORDER BY question, round"
        given = [row for row in instructor.rooms.database.rows(query, student) if row[0] in polls]
        if not given:
            yield seat.name, *[None] * (len(HEADER) - 1)
        for number, round_, stored, time in given:
            question, value = polls[number].question, json.loads(stored)
            text = without_markdown(in_language(question.text, language))
            fields = [("", question.written(value, language))]
            if question.form in ("number", "ratings"):
                labels = [in_language(option, language) for option in question.options] or [question.unit]
                fields = list(zip(labels, value, strict=True))
            right = None if (is_right := question.is_right(value)) is None else int(is_right)
            when = datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds")
            yield from ((seat.name, number, text, round_, *field, right, when) for field in fields)
