"""All the classes of a server: opening one, joining one, and finding a browser's."""

import contextlib
import json
import secrets
import sqlite3
import threading
import time
from dataclasses import asdict
from pathlib import Path

from embedcore.classroom import codes
from embedcore.classroom.codes import Rate, Throttle
from embedcore.classroom.database import StorageError
from embedcore.classroom.members import Instructor, Student
from embedcore.classroom.questions import folded, one_line
from embedcore.classroom.room import ClassState, Room, Rooms, Seat
from embedcore.errors import InputError
from embedcore.resources.limits import limits, profile
from embedcore.resources.storage import data_folder

FILE_NAME = "classes.sqlite3"
MAX_CLASSES, MAX_STUDENTS, MAX_DEVICES, MAX_NAME, MAX_TITLE = 2000, 1000, 10, 40, 80
DAY, SWEEP_SECONDS = 86_400, 3600


class NameTaken(InputError):
    """The student may be joining from a second device, and can then give their personal code."""


class Classes:
    """One process may use a file at a time. A browser is known by the key of its workspace."""

    def __init__(self, path: Path) -> None:
        self.rooms = Rooms(path)
        self._database = self.rooms.database
        # A lecture hall often has one address, so that bucket must hold a whole class's typing errors.
        self._guesses = Throttle(browser=Rate(5, 10), address=Rate(40, 2), server=Rate(200, 0.5))
        self._openings = Throttle(browser=Rate(10, 600), address=Rate(30, 120), server=Rate(100, 60))
        self._swept = 0.0

    def create(self, key: str, title: str, address: str = "") -> tuple[Instructor, str]:
        """Open a class that this browser runs. Returns its recovery phrase too, which is not stored."""
        title, browser, phrase = one_line(title), codes.digest(key), codes.new_phrase()
        if not 0 < len(title) <= MAX_TITLE:
            raise InputError("Give the class a title of at most {most} characters.", most=MAX_TITLE)
        self._sweep()
        with self._database.lock:
            if profile() == "hosted":
                self._openings.require_token(browser, address)
            taken = {code for (code,) in self._database.rows("SELECT code FROM classes")}
            if len(taken) >= MAX_CLASSES:
                raise InputError("This server has its limit of {most:,} classes.", most=MAX_CLASSES)
            while (code := codes.new_code(codes.CLASS_CODE_LENGTH)) in taken:
                pass
            state = json.dumps(asdict(ClassState(title, secrets.token_urlsafe(12), limits().class_idle_days)))
            with self._database.transaction() as connection:
                row = code, codes.digest(codes.normalised(phrase)), state, time.time()
                connection.execute("INSERT INTO classes VALUES (?, ?, ?, ?)", row)
                _admit(connection, browser, code, None)
            self._openings.spend(browser, address)
        return Instructor(self.rooms, code, browser, None), phrase

    def recover(self, key: str, phrase: str) -> Instructor:
        """Let this browser run the class that has this recovery phrase."""
        self._sweep()
        browser, query = codes.digest(key), "SELECT code FROM classes WHERE phrase = ?"
        with self._database.lock:
            if not (found := self._database.rows(query, codes.digest(codes.normalised(phrase)))):
                raise InputError("No class on this server has that recovery phrase.")
            with self._database.transaction() as connection:
                _admit(connection, browser, code := found[0][0], None)
            self.rooms.reload(code)
        return Instructor(self.rooms, code, browser, None)

    def join(
        self, key: str, code: str, name: str, personal_code: str = "", invitation: str = "", address: str = ""
    ) -> Student:
        """Join a class. With their personal code, a student who has joined already adds this browser."""
        self._sweep()
        browser, name = codes.digest(key), one_line(name)
        if not (folded(name) and len(name) <= MAX_NAME):
            raise InputError("Type a name of at most {most} characters.", most=MAX_NAME)
        with self._database.lock:
            room = self._guess(browser, address, codes.normalised(code), invitation)
            if browser not in room.browsers:
                query = "SELECT id FROM students WHERE class = ? AND folded = ?"
                if namesakes := self._database.rows(query, room.code, folded(name)):
                    self._add_device(room, namesakes[0][0], browser, address, personal_code)
                else:
                    self._add_student(room, name, browser)
            if (number := room.browsers[browser]) is None:
                raise InputError(
                    "This browser runs that class. To try it as a student, use a private window or a phone."
                )
            student = Student(self.rooms, room.code, browser, number)
            student.choose()
        self.rooms.changed(room.code, for_everyone=False)
        return student

    def member(self, key: str, code: str = "") -> Student | Instructor | None:
        """This browser's role in a class, by default in its current one."""
        self._sweep()
        browser = codes.digest(key)
        if not code:
            found = self._database.rows("SELECT class FROM browsers WHERE digest = ? AND chosen", browser)
            code = found[0][0] if found else ""
        room = self.rooms.find(code) if code else None
        if not room or (student := room.browsers.get(browser, -1)) == -1:
            return None
        if time.time() > room.visited + DAY:
            room.visited = time.time()
            with contextlib.suppress(StorageError):  # on a full disk, the class can still be read
                self._database.write("UPDATE classes SET used = ? WHERE code = ?", room.visited, code)
        return (Instructor if student is None else Student)(self.rooms, code, browser, student)

    def memberships(self, key: str) -> list[Student | Instructor]:
        rows = self._database.rows("SELECT class FROM browsers WHERE digest = ?", codes.digest(key))
        return [member for (code,) in rows if (member := self.member(key, code))]

    def _guess(self, browser: str, address: str, code: str, invitation: str) -> Room:
        """While the throttle is shut, a right code is refused too. Otherwise guessing could go on."""
        room = self.rooms.find(code)
        if room and (browser in room.browsers or _matches(invitation, room.state.invitation)):
            return room
        self._guesses.require_token(browser, address)
        if not room:
            self._guesses.spend(browser, address)
            raise InputError("No class has that code. Check it against the screen.")
        return room

    def _add_student(self, room: Room, name: str, browser: str) -> None:
        if not room.state.is_joinable:
            raise InputError("The instructor has closed this class to new students.")
        if len(room.seats) >= MAX_STUDENTS:
            raise InputError("This class has its limit of {most:,} students.", most=MAX_STUDENTS)
        seat = Seat(name, codes.new_code(codes.PERSONAL_CODE_LENGTH))
        with self._database.transaction() as connection:
            row = room.code, name, folded(name), seat.personal_code
            student = connection.execute("INSERT INTO students VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
            assert student
            _admit(connection, browser, room.code, student)
        room.seats[student], room.browsers[browser] = seat, student

    def _add_device(self, room: Room, student: int, browser: str, address: str, personal_code: str) -> None:
        if not personal_code:
            raise NameTaken(
                "Someone has joined with that name. If it was you, enter the personal code from your other "
                "device, or ask the instructor for it. If not, add something to your name."
            )
        self._guesses.require_token(browser, address)
        if not _matches(codes.normalised(personal_code), room.seats[student].personal_code):
            self._guesses.spend(browser, address)
            raise NameTaken("That is not the personal code for this name.")
        devices = [other for other, owner in room.browsers.items() if owner == student]
        oldest = devices[: max(len(devices) + 1 - MAX_DEVICES, 0)]
        with self._database.transaction() as connection:
            for other in oldest:
                connection.execute("DELETE FROM browsers WHERE digest = ? AND class = ?", (other, room.code))
            _admit(connection, browser, room.code, student)
        for other in oldest:
            del room.browsers[other]
        room.browsers[browser] = student

    def _sweep(self) -> None:
        """Delete the classes that have been idle for too long."""
        if time.time() < self._swept + SWEEP_SECONDS:
            return
        query = "SELECT code FROM classes WHERE used + ? * json_extract(state, '$.idle_days') < ?"
        with self._database.lock:
            self._swept = time.time()
            for (code,) in self._database.rows(query, DAY, time.time()):
                self._database.write("DELETE FROM classes WHERE code = ?", code)
                self._database.erase_deleted()
                self.rooms.reload(code)


def _matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _admit(connection: sqlite3.Connection, browser: str, code: str, student: int | None) -> None:
    connection.execute("UPDATE browsers SET chosen = 0 WHERE digest = ?", (browser,))
    connection.execute("INSERT OR REPLACE INTO browsers VALUES (?, ?, ?, 1)", (browser, code, student))


_opened: dict[Path, Classes] = {}
_lock = threading.Lock()


def classes() -> Classes:
    """The app's own, in the data folder."""
    with _lock:
        if (path := data_folder() / FILE_NAME) not in _opened:
            _opened[path] = Classes(path)
        return _opened[path]
