"""What is known of one class without a query, and the store that keeps it in step with the database.

A thread that gives up the interpreter for a row of SQLite may wait 5 ms to get it back from a page's rerun.
So the members and the present question's answers are in memory, and each change is written through.
"""

import json
import threading
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from cachetools import LRUCache

from embedcore.classroom.database import Database
from embedcore.classroom.questions import Poll, Value
from embedcore.errors import InputError
from embedcore.messages import msg

Answers = dict[int, dict[int, Value]]  # by round, then by student
ROOMS_IN_MEMORY = 64


class NotAMember(InputError):
    """One refusal for a class that does not exist and for one that the browser is not in."""

    def __init__(self) -> None:
        super().__init__(msg("This browser is not in that class, or the class has ended."))


@dataclass(frozen=True)
class ClassState:
    title: str
    invitation: str  # in the QR code's link; too long to guess, so it needs no throttle
    idle_days: int | None = None  # after which it is deleted; fixed when the class is opened
    is_joinable: bool = True
    asking: int = 0  # the number of the question before the room, if any
    place: dict[str, Any] = field(default_factory=dict)  # the instructor's step
    revealed_steps: list[str] = field(default_factory=list)  # those whose answers students may open


class Attachment(NamedTuple):
    id: str
    kind: str
    title: str
    about: dict[str, Any]
    size: int
    checksum: str


class Seat(NamedTuple):
    name: str
    personal_code: str  # admits the student's other devices


@dataclass
class Room:
    code: str
    state: ClassState
    seats: dict[int, Seat]  # by student
    browsers: dict[str, int | None]  # the student of each digest; None is the instructor
    attachments: dict[str, Attachment]
    poll: Poll | None = None
    answers: Answers = field(default_factory=dict)
    tallies: dict[str, Any] = field(default_factory=dict)  # of the poll, by language, once computed
    visited: float = 0  # when a member's visit was last written down


class Rooms:
    """Change a room only while holding `database.lock`. Reading one needs no lock."""

    def __init__(self, path: Path) -> None:
        self.database = Database(path)
        # Each is told a class's code, and whether more than the instructor's counts has changed.
        self.listeners: list[Callable[[str, bool], None]] = []
        self._rooms: LRUCache[str, Room] = LRUCache(ROOMS_IN_MEMORY)
        self._cache_lock = threading.Lock()

    def find(self, code: str) -> Room | None:
        if room := self._cached(code):
            return room
        with self.database.lock:
            if room := self._cached(code) or self._load(code):
                with self._cache_lock:
                    self._rooms[code] = room
            return room

    def changed(self, code: str, for_everyone: bool = True) -> None:
        for listener in self.listeners:
            listener(code, for_everyone)

    def reload(self, code: str) -> None:
        """After a change that was made in the database alone."""
        with self._cache_lock:
            self._rooms.pop(code, None)
        self.changed(code)

    def save(self, room: Room, poll: Poll | None = None, **changes: Any) -> None:
        """Store changes to a class's state, and to one of its polls."""
        state = replace(room.state, **changes)
        with self.database.transaction() as connection:
            connection.execute(
                "UPDATE classes SET state = ?, used = ? WHERE code = ?",
                (json.dumps(asdict(state)), time.time(), room.code),
            )
            if poll:
                connection.execute(
                    "INSERT OR REPLACE INTO questions VALUES (?, ?, ?)",
                    (room.code, poll.number, json.dumps(poll.to_json())),
                )
        # A new object, so that a reader never sees one question with another's answers.
        changed = replace(room, state=state, tallies={})
        if state.asking != room.state.asking:
            self._load_poll(changed)
        elif poll and poll.number == state.asking:
            changed.poll = poll
        with self._cache_lock:
            self._rooms[room.code] = changed
        self.changed(room.code)

    def polls(self, code: str, number: int | None = None) -> list[Poll]:
        rows = self.database.rows(
            "SELECT poll FROM questions WHERE class = ? AND number = coalesce(?, number) ORDER BY number",
            code,
            number,
        )
        return [Poll.from_json(json.loads(poll)) for (poll,) in rows]

    def answers(self, code: str, number: int) -> Answers:
        answers: Answers = {}
        query = "SELECT round, student, value FROM answers WHERE class = ? AND question = ?"
        for round_, student, value in self.database.rows(query, code, number):
            answers.setdefault(round_, {})[student] = json.loads(value)
        return answers

    def attachments(self, code: str) -> dict[str, Attachment]:
        query = (
            "SELECT id, kind, title, about, size, checksum FROM attachments WHERE class = ? ORDER BY rowid"
        )
        found = (Attachment(*row) for row in self.database.rows(query, code))
        return {row.id: row._replace(about=json.loads(str(row.about))) for row in found}

    def _cached(self, code: str) -> Room | None:
        with self._cache_lock:
            return self._rooms.get(code)

    def _load(self, code: str) -> Room | None:
        rows = self.database.rows
        if not (found := rows("SELECT state FROM classes WHERE code = ?", code)):
            return None
        students = rows("SELECT id, name, personal_code FROM students WHERE class = ?", code)
        room = Room(
            code,
            ClassState(**json.loads(found[0][0])),
            {student: Seat(name, personal_code) for student, name, personal_code in students},
            dict(rows("SELECT digest, student FROM browsers WHERE class = ?", code)),
            self.attachments(code),
        )
        self._load_poll(room)
        return room

    def _load_poll(self, room: Room) -> None:
        room.poll = next(iter(self.polls(room.code, room.state.asking)), None)
        room.answers = self.answers(room.code, room.state.asking)
