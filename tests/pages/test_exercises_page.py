"""Practice, and a homework's way from the instructor to the marks, by link and in a class."""

import json
from types import SimpleNamespace

import pytest

import embedcore as ec
from embedcore.classroom.classes import classes
from embedcore.classroom.exercises.answer_file import AnswerSheet
from embedcore.classroom.exercises.handout import read_link
from embedcore.classroom.exercises.kinds import practice_problem
from embedcore.workspace.lookup import new_key
from embedui.views.exercises import answering
from embedui.views.exercises.browser_store import MAX_ENTRIES, BrowserStore
from tests.exercises import by_hand
from tests.pages.conftest import Visitor

SET = ec.ExerciseSet(["loss", "cosine"], "**Week** [1](x)", seed="a seed for the page's tests")
NAME = "<b>**Zora**</b> $x$"


def token(link):
    return link.partition("set=")[2]


def everything_sent(visitor):
    return "".join(str(getattr(element, "proto", "")) for element in visitor.app) + str(visitor.query)


def answer(visitor, typed):
    next(box for box in visitor.app.text_input if box.label == "Your answer").set_value(typed)
    return visitor.settle()


def start(visitor, link, name=NAME):
    visitor.open("exercises", view="homework", set=token(link))
    visitor.app.text_input("student-name").set_value(name)
    return visitor.click("Start")


@pytest.fixture
def offered(monkeypatch):
    files = []
    monkeypatch.setattr(answering, "download_button", lambda _, file, **__: files.append(file))
    return files


def test_practice_diagnoses_a_slip_and_brings_new_numbers(visitor, stranger):
    visitor.open("exercises", kind="loss")
    numbers = visitor.query["numbers"]
    loss = by_hand.solve(practice_problem("loss", "small", int(numbers)))
    assert "The sign is flipped" in visitor.set(answer=f"{-loss:.3f}").text
    assert "**Correct.**" in visitor.set(answer=f"{loss:.3f}", solution=True).text
    visitor.click("New numbers")
    assert visitor.widget("answer").value == "" and not visitor.widget("solution").value
    assert len({numbers, visitor.query["numbers"], stranger.open("exercises").query["numbers"]}) == 3


def test_a_link_gives_no_verdict_and_its_file_is_marked(visitor, stranger, offered, tmp_path):
    problem = SET.handout.problem(NAME, 0)
    assert "The name is empty" in start(visitor, SET.link(), " ").errors
    start(visitor, SET.link()).open("exercises", view="homework", set=token(SET.link()), solution=1)
    assert r"\<" in visitor.app.markdown[2].value and f"Numbers for: {NAME}" in visitor.text
    assert "1,000 characters" in answer(visitor, "1" * 1001).errors
    wrong = answer(visitor, f"{-problem.solve():.3f}").text
    assert f"{problem.solve():.2f}" not in everything_sent(visitor).replace(f"{-problem.solve():.3f}", "")
    assert answer(visitor, problem.key()).text == wrong and SET.seed not in everything_sent(visitor)
    assert "not a number" in answer(visitor.click("Next question"), "one").text
    assert "question 2 cannot be read" in visitor.click("Finish").text
    assert NAME not in str(visitor.query) and problem.key() not in str(visitor.query)

    (tmp_path / "answers.json").write_bytes(offered[-1].make())
    assert ec.mark(SET, tmp_path).table[["name", "q1", "q2"]].values.tolist() == [[NAME, 1, 0]]
    assert problem.key() not in everything_sent(start(stranger, SET.link()))

    visitor.open("exercises", view="homework", set=token(SET.link(solutions=True)), solution=1)
    assert "**Correct.**" in visitor.text and visitor.figure("stage-picture")
    assert "set" not in visitor.set(view="practice").query
    assert "**1 of 2**" in visitor.set(view="homework").set(question=0).text
    visitor.click("Delete my answers from this browser")
    assert "Zora" not in str(visitor.components)


def test_a_student_continues_from_their_file_and_an_instructor_marks_it(visitor, stranger):
    sheet = AnswerSheet.blank(SET.handout, NAME, "007")
    sheet = sheet.with_answer("loss/small/1", SET.handout.problem(NAME, 0).key())
    visitor.open("exercises", view="homework", set=token(SET.link())).upload("mine.json", sheet.to_json())
    assert visitor.app.text_input[0].value == sheet.answers["loss/small/1"]

    assert (
        "not a set file" in stranger.open("exercises", view="marks").upload("a.json", sheet.to_json()).errors
    )
    assert "Nobody has handed in" in stranger.upload("week.toml", SET.to_toml()).notices
    files = [("mine.json", sheet.to_json().encode(), "text/plain"), ("notes.txt", b"hello", "text/plain")]
    stranger.app.file_uploader[1].set_value(files)
    assert stranger.settle().rows("marks") == [[NAME, "007", "1", "0", "1"]]
    assert "notes.txt is not an answer file" in stranger.text and "<b>" not in stranger.figure("marks")
    assert SET.seed not in str(stranger.query)
    assert "simulated" in visitor.open("exercises", **stranger.query).text


def member(key):
    visitor = Visitor()
    visitor.app.session_state["workspace-key"] = key
    return visitor


def test_a_class_homework_is_set_answered_closed_and_revealed():
    keys = [new_key() for _ in range(3)]
    code = classes().create(keys[0], "NLP")[0].code
    for key, name in zip(keys[1:], (NAME, "Bo"), strict=True):
        classes().join(key, code, name)
    teacher, eve, bo = map(member, keys)
    teacher.open("exercises", view="sets", kinds="loss", count_loss=2, points_loss=1.5).click("Make the set")
    handout = read_link(teacher.app.code[0].value)
    seed = json.loads(teacher.app.session_state["store-sets"].texts()[handout.id].split("seed = ")[1][:34])
    teacher.click(next(button.label for button in teacher.app.button if "Set it for" in button.label))

    right = handout.problem(NAME, 0).key()
    assert "The class has received" in answer(eve.open("exercises", view="homework", solution=1), right).text
    assert eve.other_tab().open("exercises", view="homework").app.text_input[0].value == right
    for view in ("homework", "sets", "marks"):
        sent = everything_sent(bo.open("exercises", view=view, chosen=handout.id, solution=1))
        assert not [secret for secret in (seed, handout.key, right, "Zora") if secret in sent]

    eve.click("Next question")
    teacher.click("Close the homework")
    assert "was not saved" in answer(eve, handout.problem(NAME, 1).key()).errors
    assert eve.app.text_input[0].value == "" and not eve.app.code
    teacher.click("Show marks and solutions")
    assert "**1.5 of 3**" in eve.set(question=0).text
    assert [row[:4] for row in teacher.set(view="marks").rows("marks")] == [
        [NAME, "1.5", "0", "1.5"],
        ["Bo", "0", "0", "0"],
    ]


def test_a_late_rerun_from_a_replaced_box_does_not_undo_the_answer(monkeypatch):
    state, boxes, saved = {}, [], []

    def box(label, first, key, on_change, disabled):
        boxes.append((key, on_change))
        return state.setdefault(key, first)

    monkeypatch.setattr(answering, "st", SimpleNamespace(session_state=state, text_input=box))
    monkeypatch.setattr(answering, "shown", str)
    blank = AnswerSheet.blank(SET.handout, "Ada")
    for sheet in (blank, blank.with_answer(SET.handout.question_ids[0], "0.5")):
        work = answering.Work(SET.handout, sheet, lambda _, typed: saved.append(typed), True, "", "")
        answering._answer_box(work, 0, {})
    (_, replaced), (key, current) = boxes
    replaced()
    state[key] = "0.7"
    current()
    assert saved == ["0.7"]


def test_the_browsers_entries_are_merged_by_time_and_bounded():
    store = BrowserStore()
    store.put("a", "newer")
    store.merge(
        {"a": [1, "older"], "b": [2, "other tab"], "c": "junk", "d": [3, "x" * 10**5], "e": [10**30, "x"]}
    )
    assert store.texts() == {"b": "other tab", "a": "newer"}
    store.merge({str(n): [10 + n, ""] for n in range(1000)})
    assert len(store.entries) == MAX_ENTRIES and len(store.texts()) == 2
