"""All that a member's browser is told about its class.

The instructor's screen is on the projector, so it is told no more of the answers than the students' are.
"""

import hashlib
from typing import Any

from embedcore.classroom import tally
from embedcore.classroom.members import Member
from embedcore.classroom.questions import MAX_GUESSES, TOP_RATING, Poll, in_language
from embedcore.classroom.room import Answers, Room
from embedcore.messages import msg, msg_n


def screen_of(member: Member, language: str = "en") -> dict[str, Any]:
    """It makes no query, and tallies a question once for the whole room."""
    room, student = member.room, member.student
    screen: dict[str, Any] = {"code": room.code, "title": room.state.title, "stamp": stamp_of(member)}
    if student is None:
        joined = msg_n("{count:,} student", "{count:,} students", len(room.seats))
        screen |= {"role": "instructor", "who": in_language(joined, language)}
    else:
        seat, place = room.seats[student], room.state.place
        screen |= {"role": "student", "who": seat.name, "personal_code": seat.personal_code}
        if place:
            screen["place"] = place | {"label": in_language(place["label"], language)}
    if poll := room.poll:
        own = _counts(room, poll, language) if student is None else _own(room, poll, student, language)
        screen["question"] = _question(room, poll, language) | own
    return screen


def stamp_of(member: Member) -> str:
    """It changes when the page around the live panel is out of date."""
    room = member.room
    parts: list[object] = list(room.attachments)
    if member.student is None and (poll := room.poll):
        parts += [poll.number, poll.rounds, poll.is_open, poll.tallied, poll.is_revealed, len(poll.shown)]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def results_of(poll: Poll, answers: Answers, language: str) -> dict[str, Any]:
    explanation = poll.question.key.explanation if poll.is_revealed else ""
    return {
        "charts": [chart.to_json(language) for chart in tally.charts(poll, answers)],
        "rounds": [in_language(line, language) for line in tally.about_rounds(poll, answers)],
        "explanation": in_language(explanation, language),
    }


def _question(room: Room, poll: Poll, language: str) -> dict[str, Any]:
    if language not in room.tallies:
        question = poll.question
        room.tallies[language] = results_of(poll, room.answers, language) | {
            "number": poll.number,
            "round": poll.rounds,
            "is_open": poll.is_open,
            "form": question.form,
            "text": in_language(question.text, language),
            "prompt": in_language(question.prompt, language),
            "options": [in_language(option, language) for option in question.options],
            "unit": question.unit,
            "covers": None if poll.is_revealed else question.about.get("covers"),
            "guesses": MAX_GUESSES,
            "top": TOP_RATING,
        }
    return room.tallies[language]


def _counts(room: Room, poll: Poll, language: str) -> dict[str, Any]:
    answered, joined = len(room.answers.get(poll.rounds, ())), len(room.seats)
    count = msg("{answered:,} of {joined:,} have answered", answered=answered, joined=joined)
    return {"count": in_language(count, language), "progress": answered / max(joined, 1)}


def _own(room: Room, poll: Poll, student: int, language: str) -> dict[str, Any]:
    given = {
        round_: value
        for round_ in range(1, poll.rounds + 1)
        if (value := room.answers.get(round_, {}).get(student)) is not None
    }
    lines = [about_own(poll, round_, value, language) for round_, value in given.items()]
    return {"value": given.get(poll.rounds), "own": lines}


def about_own(poll: Poll, round_: int, value: Any, language: str) -> str:
    written = poll.question.written(value, language)
    if poll.is_revealed and (is_right := poll.question.is_right(value)) is not None:
        written = (
            msg("{answer} (right)", answer=written) if is_right else msg("{answer} (wrong)", answer=written)
        )
    if poll.rounds > 1:
        return in_language(
            msg("Your answer in round {number}: {answer}", number=round_, answer=written), language
        )
    return in_language(msg("Your answer: {answer}", answer=written), language)
