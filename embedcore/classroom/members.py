"""What a student and an instructor may do. Every call checks that its browser still has that role."""

import contextlib
import hashlib
import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from embedcore.classroom import codes
from embedcore.classroom.questions import Key, Poll, Question, Value, folded
from embedcore.classroom.room import Answers, Attachment, NotAMember, Room, Rooms, Seat
from embedcore.errors import InputError
from embedcore.resources.limits import format_bytes, limits

MAX_QUESTIONS, MAX_ROUNDS, MAX_ATTACHMENTS = 1000, 4, 100
MAX_HAND_IN_BYTES = 100_000
ATTACHMENTS_SHARE = 0.7  # of the database's limit, so that attachments leave room for answers


class HandIn(NamedTuple):
    name: str
    content: str
    time: float  # seconds since 1970


@dataclass(frozen=True)
class Member:
    rooms: Rooms
    code: str
    browser: str  # the digest of its key
    student: int | None

    @property
    def room(self) -> Room:
        room = self.rooms.find(self.code)
        if not room or room.browsers.get(self.browser, -1) != self.student:
            raise NotAMember
        return room

    @property
    def title(self) -> str:
        return self.room.state.title

    def attachments(self, *kinds: str) -> list[Attachment]:
        """Those of these kinds, or of all, the oldest first."""
        return [each for each in self.room.attachments.values() if not kinds or each.kind in kinds]

    def content(self, identity: str) -> bytes:
        """For the server's use. A lesson or an exercise set holds answers that students must not be sent."""
        query = "SELECT content FROM attachments WHERE class = ? AND id = ?"
        if not (found := self.rooms.database.rows(query, self.room.code, identity)):
            raise _not_attached()
        return found[0][0]

    def choose(self, is_current: bool = True) -> None:
        """Make this the browser's current class, or leave the browser with none. It stays a member."""
        with self._changing(), self.rooms.database.transaction() as connection:
            connection.execute(
                "UPDATE browsers SET chosen = (class = ?) WHERE digest = ?",
                (self.code if is_current else "", self.browser),
            )

    @contextlib.contextmanager
    def _changing(self) -> Iterator[Room]:
        with self.rooms.database.lock:
            yield self.room


def _not_attached() -> InputError:
    return InputError("The instructor has removed this from the class.")


class Student(Member):
    student: int

    @property
    def name(self) -> str:
        return self.room.seats[self.student].name

    @property
    def personal_code(self) -> str:
        return self.room.seats[self.student].personal_code

    def answer(self, number: int, round_: int, given: object) -> Value:
        """Store an answer, in place of the student's earlier one in that round. Returns it as it was read."""
        (result,) = store_answers(self.rooms, [Submission(self, number, round_, given)])
        if isinstance(result, InputError):
            raise result
        return result

    def history(self) -> list[tuple[Poll, dict[int, Value]]]:
        """The student's own answers, by round, to each question that they have answered."""
        own: Answers = {}
        query = "SELECT question, round, value FROM answers WHERE student = ? AND class = ?"
        for number, round_, value in self.rooms.database.rows(query, self.student, self.room.code):
            own.setdefault(number, {})[round_] = json.loads(value)
        return [
            (poll if poll.is_revealed else _without_key(poll), own[poll.number])
            for poll in self.rooms.polls(self.code)
            if poll.number in own
        ]

    def hand_in(self, identity: str, content: str) -> None:
        if len(content.encode()) > MAX_HAND_IN_BYTES:
            raise InputError("A hand-in may be {limit} at most.", limit=format_bytes(MAX_HAND_IN_BYTES))
        with self._changing() as room:
            if identity not in room.attachments:
                raise _not_attached()
            row = self.student, identity, content, time.time()
            self.rooms.database.write("INSERT OR REPLACE INTO hand_ins VALUES (?, ?, ?, ?)", *row)

    def handed_in(self, identity: str) -> HandIn | None:
        name, query = self.name, "SELECT content, time FROM hand_ins WHERE student = ? AND attachment = ?"
        found = self.rooms.database.rows(query, self.student, identity)
        return HandIn(name, *found[0]) if found else None


def _without_key(poll: Poll) -> Poll:
    return replace(poll, question=replace(poll.question, key=Key(), about={}))


class Submission(NamedTuple):
    sender: Student
    number: int
    round: int
    given: object


def store_answers(rooms: Rooms, submissions: Sequence[Submission]) -> list[Value | InputError]:
    """Commit many answers at once. Returns each as it was read, or its refusal.

    An answer that is sent twice is stored once, and is confirmed again even after its round has closed.
    """
    results: list[Value | InputError] = []
    accepted: list[tuple[Submission, Value]] = []
    with rooms.database.lock:
        for submission in submissions:
            try:
                value, is_open = _read(submission)
            except InputError as error:
                results.append(error)
                continue
            results.append(value)
            accepted += [(submission, value)] * is_open
        rows = [
            [sender.code, number, round_, sender.student, json.dumps(value)]
            for (sender, number, round_, _), value in accepted
        ]
        # One statement, where `executemany` would give up the interpreter for each row.
        columns = ", ".join(f"json_extract(value, '$[{place}]')" for place in range(5))  # not translated
        statement = f"INSERT OR REPLACE INTO answers SELECT {columns}, ? FROM json_each(?)"  # not translated
        rooms.database.write(statement, time.time(), json.dumps(rows))
        for (sender, _, round_, _), value in accepted:
            sender.room.answers.setdefault(round_, {})[sender.student] = value
    for code in {submission.sender.code for submission, _ in accepted}:
        rooms.changed(code, for_everyone=False)
    return results


def _read(submission: Submission) -> tuple[Value, bool]:
    """The value, and whether its round is open."""
    sender, number, round_, given = submission
    room = sender.room
    if (poll := room.poll) and poll.number == number:
        value = poll.question.read(given)
        is_open = poll.is_open and poll.rounds == round_
        if is_open or room.answers.get(round_, {}).get(sender.student) == value:
            return value, is_open
    else:
        for poll, own in sender.history():
            if poll.number == number and own.get(round_) == poll.question.read(given):
                return own[round_], False
    raise InputError("This round closed before your answer arrived.")


class Instructor(Member):
    def names(self) -> list[str]:
        return [seat.name for seat in self.seats().values()]

    def seats(self) -> dict[int, Seat]:
        """By student, in the order of the names."""
        return dict(sorted(self.room.seats.copy().items(), key=lambda pair: folded(pair[1].name)))

    def remove_student(self, student: int) -> None:
        """With their answers and hand-ins."""
        self._delete("DELETE FROM students WHERE class = ? AND id = ?", student)

    def delete_class(self) -> None:
        self._delete("DELETE FROM classes WHERE code = ?")

    def allow_joining(self, is_joinable: bool) -> None:
        with self._changing() as room:
            self.rooms.save(room, is_joinable=is_joinable)

    def replace_phrase(self) -> str:
        """A new recovery phrase. The old one stops working, and every other instructor's browser is out."""
        phrase = codes.new_phrase()
        with self._changing():
            with self.rooms.database.transaction() as connection:
                connection.execute(
                    "UPDATE classes SET phrase = ? WHERE code = ?",
                    (codes.digest(codes.normalised(phrase)), self.code),
                )
                connection.execute(
                    "DELETE FROM browsers WHERE class = ? AND student IS NULL AND digest != ?",
                    (self.code, self.browser),
                )
            self.rooms.reload(self.code)
        return phrase

    def move_to(self, place: Mapping[str, Any]) -> None:
        """Tell the students which step the instructor is on."""
        with self._changing() as room:
            if place != room.state.place:
                self.rooms.save(room, place=dict(place))

    def reveal_step(self, step: str, is_revealed: bool = True) -> None:
        """Let the students open a step's answer, or not. If the room has its question, reveal that too."""
        with self._changing() as room:
            if is_revealed and (poll := room.poll) and poll.question.about.get("step") == step:
                self.reveal(poll.number)
            else:
                self.rooms.save(room, revealed_steps=_with_step(room, step, is_revealed))

    def ask(self, question: Question) -> int:
        """Open a question, and close the one before. Returns its number."""
        question.check()
        with self._changing():
            if (number := self.question_count() + 1) > MAX_QUESTIONS:
                raise InputError("A class may have at most {most:,} questions.", most=MAX_QUESTIONS)
            self._close_present()
            self._save_poll(Poll(number, question), asking=number)
        return number

    def show_tally(self, number: int) -> None:
        """Close the round, and let the room see how it answered."""
        with self._changing():
            poll = self.poll(number)
            self._save_poll(replace(poll, is_open=False, tallied=poll.rounds))

    def reveal(self, number: int, key: Key | None = None) -> None:
        """Show the tally and the right answer. `key` is for one that is computed from the answers."""
        with self._changing():
            poll = self.poll(number)
            question = replace(poll.question, key=key or poll.question.key)
            self._save_poll(
                replace(poll, question=question, is_open=False, tallied=poll.rounds, is_revealed=True)
            )

    def ask_again(self, number: int, after_round: int) -> None:
        """Open the round that follows `after_round`. So a double click opens only one."""
        with self._changing():
            if (poll := self.poll(number)).rounds != after_round:
                return
            if poll.rounds == MAX_ROUNDS:
                raise InputError("A question may have at most {most} rounds.", most=MAX_ROUNDS)
            self.put_before_room(number)
            self._save_poll(replace(poll, rounds=poll.rounds + 1, is_open=True, is_revealed=False))

    def show_texts(self, number: int, texts: Iterable[str]) -> None:
        """Let the room see these of the students' words or texts, and no others."""
        with self._changing():
            self._save_poll(replace(self.poll(number), shown=sorted(set(texts))))

    def put_before_room(self, number: int) -> None:
        """Show an earlier question again, or with 0 none. The present one is closed."""
        with self._changing() as room:
            if number != room.state.asking:
                self._close_present()
                self.rooms.save(self.room, asking=number and self.poll(number).number)

    def poll(self, number: int) -> Poll:
        if not (found := self.rooms.polls(self.room.code, number)):
            raise InputError("The class has no question {number}.", number=number)
        return found[0]

    def question_count(self) -> int:
        return self.rooms.database.rows("SELECT count(*) FROM questions WHERE class = ?", self.room.code)[0][
            0
        ]

    def answer_count(self) -> int:
        return self.rooms.database.rows("SELECT count(*) FROM answers WHERE class = ?", self.room.code)[0][0]

    def polls(self) -> list[Poll]:
        return self.rooms.polls(self.room.code)

    def answers(self, number: int) -> Answers:
        if number == (room := self.room).state.asking:
            return {round_: given.copy() for round_, given in room.answers.copy().items()}
        return self.rooms.answers(self.code, number)

    def attach(
        self, kind: str, identity: str, title: str, content: bytes, about: Mapping[str, Any] | None = None
    ) -> None:
        """Share something with the class. It replaces what had the same id."""
        checksum, described = hashlib.sha256(content).hexdigest(), json.dumps(dict(about or {}))
        with self._changing():
            self.require_room(title, {identity: len(content)})
            self._change_attachments(
                "INSERT INTO attachments VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (class, id) "
                "DO UPDATE SET (kind, title, about, size, checksum, content) = (?3, ?4, ?5, ?6, ?7, ?8)",
                *(identity, kind, title, described, len(content), checksum, content),
            )

    def describe(self, identity: str, **about: Any) -> None:
        """Change entries of an attachment's `about`."""
        with self._changing() as room:
            if not (attachment := room.attachments.get(identity)):
                raise _not_attached()
            statement = "UPDATE attachments SET about = ?3 WHERE class = ?1 AND id = ?2"
            self._change_attachments(statement, identity, json.dumps(attachment.about | about))

    def detach(self, identity: str) -> None:
        """Its hand-ins are kept."""
        self._change_attachments("DELETE FROM attachments WHERE class = ? AND id = ?", identity)
        self.rooms.database.erase_deleted()

    def hand_ins(self, identity: str) -> list[HandIn]:
        rows = self.rooms.database.rows(
            "SELECT name, content, time FROM hand_ins JOIN students ON students.id = student "
            "WHERE class = ? AND attachment = ? ORDER BY folded",
            self.room.code,
            identity,
        )
        return [HandIn(*row) for row in rows]

    def _close_present(self) -> None:
        if (poll := self.room.poll) and poll.is_open:
            self._save_poll(replace(poll, is_open=False))

    def _save_poll(self, poll: Poll, **changes: Any) -> None:
        """The answer of the question's step is open to students exactly when the question's is."""
        if step := poll.question.about.get("step"):
            changes["revealed_steps"] = _with_step(self.room, step, poll.is_revealed)
        self.rooms.save(self.room, poll, **changes)

    def _delete(self, statement: str, *values: object) -> None:
        with self._changing():
            self.rooms.database.write(statement, self.code, *values)
            self.rooms.database.erase_deleted()
            self.rooms.reload(self.code)

    def _change_attachments(self, statement: str, *values: object) -> None:
        with self._changing() as room:
            self.rooms.database.write(statement, self.code, *values)
            room.attachments = self.rooms.attachments(self.code)
            self.rooms.save(room)

    def require_room(self, title: str, sizes: Mapping[str, int]) -> None:
        """For attachments of these sizes, by id."""
        held = {each.id: each.size for each in self.attachments()} | dict(sizes)
        if (size := sum(held.values())) > limits().class_bytes or len(held) > MAX_ATTACHMENTS:
            raise InputError(
                "{name} was not attached. A class may share {most} items and {limit} at most, and with it "
                "this class would have {items} and {size}.",
                name=title,
                most=MAX_ATTACHMENTS,
                limit=format_bytes(limits().class_bytes),
                items=len(held),
                size=format_bytes(size),
            )
        query = "SELECT total(size) FROM attachments WHERE class != ?"
        elsewhere = self.rooms.database.rows(query, self.code)[0][0]
        if elsewhere + size > limits().classes_bytes * ATTACHMENTS_SHARE:
            raise InputError("{name} was not attached: this server has no room for more.", name=title)


def _with_step(room: Room, step: str, is_revealed: bool) -> list[str]:
    others = [other for other in room.state.revealed_steps if other != step]
    return [*others, step][-MAX_QUESTIONS:] if is_revealed else others
