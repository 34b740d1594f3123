"""A database of classes in format 1 opens whole in every later release. Never rewrite it."""

import shutil
from pathlib import Path

import pytest

from embedcore.classroom import sharing
from embedcore.classroom.classes import Classes
from embedcore.classroom.screen import results_of, screen_of
from embedui.walkthrough.steps import lesson_steps

CODE, PHRASE, PERSONAL_CODE = "9JGWSR", "kirub lomim pitik sorip luhud halor", "56DT5WRQ"
TEACHER, ADA = "t" * 43, "a" * 43


@pytest.fixture
def store(tmp_path):
    return Classes(Path(shutil.copy(Path(__file__).with_name("stored") / "classes.sqlite3", tmp_path)))


def test_its_browsers_codes_and_phrase_still_admit(store):
    assert store.member(TEACHER).title == "NLP 101" and store.member(ADA).name == "Ada"
    assert store.recover("another", PHRASE).names() == ["Ada", "Bo", "Cy"]
    assert store.join("a laptop", CODE, "Ada", PERSONAL_CODE).handed_in("lesson").content == "my work"


def test_its_questions_have_their_answers_and_tallies(store):
    teacher = store.member(TEACHER)
    assert [teacher.answers(number) for number in range(1, 6)] == [
        {1: {1: 0, 2: 0, 3: 1}, 2: {1: 1, 2: 1}},
        {1: {1: [7320], 2: [0.5]}},
        {1: {1: "水獭 otters", 2: "hidden"}},
        {1: {1: [1, 2, 3, 4, 5], 2: [1, 2, 3, 5, 4]}},
        {1: {1: ["boat"]}},
    ]
    choice, number, text, rated, _ = (
        results_of(poll, teacher.answers(poll.number), "zh") for poll in teacher.polls()
    )
    assert [(bar["label"], bar["is_right"]) for bar in choice["charts"][0]["bars"][:2]] == [
        ("猫", False),
        ("dog", True),
    ]
    assert [bar["is_right"] for bar in number["charts"][0]["bars"]] == [False, True]
    assert [bar["label"] for bar in text["charts"][0]["bars"]] == ["水獭 otters"]
    assert rated["charts"][1]["bars"][0]["shares"] == pytest.approx([0.9])


def test_its_open_question_step_lesson_and_corpus_go_on(store):
    ada = store.member(ADA)
    assert ada.answer(5, 1, "Ship") == ["ship"] and screen_of(ada)["place"]["key"] == "0 1"
    assert [(step.answer, step.ask) for step in lesson_steps(ada)] == [
        ({"kind": "senses", "word": "break"}, "choice")
    ]
    (item,) = (shared := sharing.shared_with(ada)).items.values()
    assert set(shared.load(item, "").vocabulary.words) == {"otters", "eat", "fish"}
