"""Joining, recovering, guessing codes, limits and expiry."""

import dataclasses
import sqlite3
import time

import pytest

from embedcore.classroom import classes as module
from embedcore.classroom import codes, members
from embedcore.classroom.classes import Classes, NameTaken
from embedcore.classroom.members import Instructor, Student
from embedcore.classroom.room import NotAMember
from embedcore.errors import InputError
from embedcore.resources import limits
from tests.classroom.rooms import ADA, BO, CHOICE, STRANGER, TEACHER, TEXT, Class


@pytest.fixture
def room(tmp_path):
    return Class.open(Classes(tmp_path / "classes.sqlite3"))


def on_disk(room):
    return b"".join(path.read_bytes() for path in room.store.rooms.database.path.parent.iterdir())


def test_nothing_is_written_until_a_class_is_opened(tmp_path):
    store = Classes(tmp_path / "data" / "classes.sqlite3")
    with pytest.raises(InputError, match="No class has that code"):
        store.join(ADA, "ABC234", "Ada")
    assert store.member(ADA) is None and store.memberships(ADA) == [] and not list(tmp_path.iterdir())


def test_a_browser_keeps_its_role_after_a_restart_and_no_secret_is_stored(room):
    store = room.restarted()
    assert type(store.member(TEACHER)) is Instructor and store.member(ADA).name == "Ada"
    assert store.member(STRANGER) is store.member(STRANGER, room.teacher.code) is None
    secrets = (TEACHER, ADA, room.phrase, codes.normalised(room.phrase))
    assert not [secret for secret in secrets if secret.encode() in on_disk(room)]


def test_a_code_is_read_however_it_is_typed_and_joining_twice_is_one_student(room):
    code = room.teacher.code
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in code[3:])
    assert room.store.join(STRANGER, f" {code[:3].lower()}-{wide}", " Di\u202e  Li\n").name == "Di Li"
    assert room.store.join(STRANGER, code, "Another").name == "Di Li"
    assert room.teacher.names() == ["Ada", "Bo", "Cy", "Di Li"]


@pytest.mark.parametrize("name", ["", " \u200b", "\u200d", "x" * 41])
def test_a_name_must_be_visible_and_short(room, name):
    with pytest.raises(InputError, match="at most 40"):
        room.store.join(STRANGER, room.teacher.code, name)


@pytest.mark.parametrize("name", ["Ada", " ADA", "Ａda", "A\u200bd\u200da"])
def test_a_taken_name_needs_its_personal_code(room, name):
    ada, bo, _ = room.students
    for wrong in ("", bo.personal_code):
        with pytest.raises(NameTaken):
            room.store.join(STRANGER, ada.code, name, wrong)
    room.teacher.allow_joining(False)
    assert room.store.join(STRANGER, ada.code, name, ada.personal_code.lower()).student == ada.student
    assert room.restarted().member(STRANGER).name == ada.name == "Ada"


def test_a_students_oldest_device_makes_way(room):
    ada = room.students[0]
    for device in range(module.MAX_DEVICES):
        room.store.join(f"device {device}", ada.code, "Ada", ada.personal_code)
    assert room.store.member(ADA) is room.restarted().member(ADA) is None
    assert room.store.member("device 0").name == "Ada"


def test_a_student_cannot_act_as_the_instructor(room):
    ada, number = room.students[0], room.ask(CHOICE, 0, 1)
    for posing in (
        Instructor(ada.rooms, ada.code, ada.browser, None),
        Instructor(ada.rooms, ada.code, "", None),
    ):
        for act in (
            lambda: posing.ask(TEXT),  # noqa: B023
            lambda: posing.reveal(number),  # noqa: B023
            lambda: posing.answers(number),  # noqa: B023
            lambda: posing.attach("lesson", "a", "A", b""),  # noqa: B023
            lambda: posing.hand_ins("a"),  # noqa: B023
            *(posing.polls, posing.names, posing.replace_phrase, posing.delete_class),
        ):
            with pytest.raises(NotAMember):
                act()
    with pytest.raises(NotAMember):
        Student(ada.rooms, ada.code, ada.browser, room.students[1].student).history()
    with pytest.raises(InputError, match="This browser runs that class"):
        room.store.join(TEACHER, ada.code, "Me")


def test_one_instructor_cannot_touch_anothers_class(room):
    other, _ = room.store.create(STRANGER, "Other")
    other.remove_student(room.students[0].student)
    assert room.restarted().member(TEACHER).names() == ["Ada", "Bo", "Cy"] and other.names() == []


def test_the_phrase_admits_a_browser_and_a_new_one_shuts_the_others_out(room):
    moved = room.restarted().recover(STRANGER, f" {room.phrase.upper()}\n")
    store = Classes(moved.rooms.database.path)
    first, phrase = store.member(TEACHER), store.member(STRANGER).replace_phrase()
    with pytest.raises(NotAMember):
        first.ask(TEXT)
    for wrong in (room.phrase, "", moved.code):
        with pytest.raises(InputError, match="recovery phrase"):
            store.recover(TEACHER, wrong)
    assert store.recover(TEACHER, phrase).names() == ["Ada", "Bo", "Cy"]


def test_a_browser_can_be_in_several_classes(room):
    other, _ = room.store.create(ADA, "Reading group")
    assert room.store.member(ADA).code == other.code and len(room.store.memberships(ADA)) == 2
    other.choose(False)
    assert room.store.member(ADA) is None
    room.students[0].choose()
    assert room.store.member(ADA).name == "Ada"


@pytest.mark.parametrize(
    ("browsers", "addresses", "allowed"), [(1, 1000, 5), (1000, 1, 40), (1000, 1000, 200)]
)
def test_codes_cannot_be_guessed_at_speed(room, monkeypatch, browsers, addresses, allowed):
    now, refusals = [0.0], []
    monkeypatch.setattr(codes.time, "monotonic", lambda: now[0])

    def guess(attempt, code="000000", **more):
        return room.store.join(
            f"key {attempt % browsers}", code, "Eve", address=str(attempt % addresses), **more
        )

    for attempt in range(300):
        with pytest.raises(InputError) as refusal:
            guess(attempt)
        refusals.append(str(refusal.value))
    assert sum("No class has" in refusal for refusal in refusals) == allowed
    with pytest.raises(InputError, match="too many attempts"):  # or a right guess would stand out
        guess(0, room.teacher.code, invitation="wrong")
    assert room.store.join(ADA, room.teacher.code, "Ada", address="0").name == "Ada"
    assert guess(0, room.teacher.code, invitation=room.teacher.room.state.invitation).name == "Eve"
    now[0] += 10
    with pytest.raises(InputError, match="No class has"):
        guess(0)


def test_personal_codes_cannot_be_guessed_at_speed_even_by_a_classmate(room):
    def guess(code):
        with pytest.raises(InputError) as refusal:
            room.store.join(STRANGER, room.teacher.code, "Ada", code, room.teacher.room.state.invitation)
        return str(refusal.value)

    assert [guess("22222222") for _ in range(5)] == ["That is not the personal code for this name."] * 5
    assert "too many attempts" in guess(room.students[0].personal_code)


def test_each_limit_is_named(room, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    monkeypatch.setitem(limits.PROFILES, "hosted", dataclasses.replace(limits.limits(), class_bytes=1000))
    monkeypatch.setattr(module, "MAX_STUDENTS", 3)
    monkeypatch.setattr(members, "MAX_QUESTIONS", 1)
    room.teacher.attach("exercises", "a", "A", bytes(900))
    room.teacher.attach("exercises", "a", "A", bytes(1000))
    room.ask(TEXT)
    for act, limit in (
        (lambda: room.store.join(STRANGER, room.teacher.code, "Di"), "3 students"),
        (lambda: room.teacher.ask(TEXT), "at most 1 questions"),
        (lambda: room.teacher.attach("exercises", "b", "B", b"x"), "100 items and 1 kB"),
        (lambda: room.students[0].hand_in("a", "字" * 40_000), "100 kB"),
        (lambda: [room.store.create(STRANGER, "Spam") for _ in range(11)], "too many attempts"),
    ):
        with pytest.raises(InputError, match=limit):
            act()


def test_a_full_database_refuses_an_answer_and_does_not_count_it(room):
    number, database = room.ask(TEXT), room.store.rooms.database
    database.rows("PRAGMA max_page_count = 1")
    with pytest.raises(InputError, match="Nothing was saved"):
        for count in range(100):
            room.teacher.ask_again(number, 0)
            room.store.join(f"key {count}", room.teacher.code, str(count)).answer(number, 1, "字" * 280)
    assert room.teacher.answers(number) == room.restarted().member(TEACHER).answers(number)
    assert room.teacher.names() == room.restarted().member(TEACHER).names()


def test_deleting_leaves_nothing_in_the_file(room):
    room.ask(TEXT, "a private thought", "another remark")
    room.teacher.attach("exercises", "a", "A", b"secret seed")
    room.students[0].hand_in("a", "my homework")
    room.teacher.remove_student(room.students[0].student)
    assert room.store.member(ADA) is None and len(room.teacher.answers(1)[1]) == 1
    assert [text for text in (b"private", b"homework", b"remark") if text in on_disk(room)] == [b"remark"]
    room.teacher.delete_class()
    assert room.store.member(BO) is None
    assert not [text for text in (b"remark", b"secret seed", b"NLP 101") if text in on_disk(room)]


def test_a_hosted_class_is_deleted_after_its_idle_days_and_a_local_one_never(room, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    room.store.create("idle", "Idle")
    room.store.create("visited", "Visited")
    start = time.time()
    for days, keys in ((59, ["visited"]), (61, ["idle", "visited", TEACHER])):
        monkeypatch.setattr(time, "time", lambda days=days: start + days * module.DAY)
        found = [bool(room.store.member(key)) for key in keys]
    assert found == [False, True, True]


@pytest.mark.parametrize(("damage", "cause"), [("newer", "newer version"), ("garbled", "not a database")])
def test_a_file_that_cannot_be_used_is_named_and_left_alone(tmp_path, damage, cause):
    path = tmp_path / "classes.sqlite3"
    if damage == "newer":
        (connection := sqlite3.connect(path)).execute("PRAGMA user_version = 99")
        connection.close()
    else:
        path.write_bytes(b"no database" * 100)
    before = path.read_bytes()
    with pytest.raises(InputError, match=cause):
        Classes(path).create(TEACHER, "NLP")
    assert path.read_bytes() == before
