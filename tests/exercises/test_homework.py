"""A set from its file and link to the gradebook: through files, the command, paper and a class."""

import base64
import csv
import json
import re
import zipfile
import zlib
from dataclasses import replace
from datetime import timedelta

import pytest

import embedcore as ec
from embedcore.classroom.classes import Classes
from embedcore.classroom.exercises import in_class
from embedcore.classroom.exercises.answer_file import AnswerSheet
from embedcore.classroom.exercises.gradebook import grade
from embedcore.classroom.exercises.handout import derived, read_link
from embedcore.classroom.exercises.kinds import KINDS
from embedcore.cli import main
from embedcore.workspace.lookup import new_key
from tests.exercises import by_hand

SEED = "a seed for the tests"
QUESTIONS = ["cosine", {"kind": "loss", "points": 2.5}, {"kind": "huffman", "size": "large"}]
SET = ec.ExerciseSet(QUESTIONS, 'Week "1" 作业', seed=SEED)
HOSTILE = '=HYPERLINK("x") <b>**Eve**</b>'


def sheet_of(name, *slips, handout=SET.handout):
    """Right answers, except where a slip is given: text, or a function of the right answer."""
    sheet = AnswerSheet.blank(handout, name)
    for index, question_id in enumerate(handout.question_ids):
        result, slip = by_hand.solve(handout.problem(name, index)), [*slips, None, None, None][index]
        typed = slip if isinstance(slip, str) else by_hand.typed(slip(result) if slip else result)
        sheet = sheet.with_answer(question_id, typed)
    return sheet


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SET.save("week1.toml")
    (folder := tmp_path / "in").mkdir()
    sheets = [
        sheet_of("Ada"),
        sheet_of("张伟", None, lambda loss: -loss),
        sheet_of(HOSTILE, "", lambda loss: -loss, "=1+1"),
        sheet_of("Bo", "0.01", lambda loss: loss / 0.693147),
    ]
    for number, sheet in enumerate(sheets):
        (folder / f"{number}.json").write_text(sheet.to_json(), "utf-8")
    return folder


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def numbers(handout, name):
    return [handout.problem(name, index).key() for index in range(len(handout.questions))]


def test_numbers_follow_from_the_seed_and_the_name():
    own = numbers(SET.handout, "Zoë Li")
    for spelling in ("zoë  li", "Zoe\u0308 Li\u200b", "Ｚｏë Ｌｉ"):
        assert numbers(SET.handout, spelling) == own
    assert numbers(SET.handout, "Zoë Lu") != own
    assert numbers(ec.ExerciseSet(QUESTIONS).handout, "Zoë Li") != own
    assert len(set(numbers(ec.ExerciseSet(["softmax"] * 5, seed=SEED).handout, "Ada"))) == 5


def unpacked(link):
    token = link.partition("set=")[2]
    return json.loads(zlib.decompress(base64.b32decode(token + "=" * (-len(token) % 8), True)))


def packed(fields):
    return base64.b32encode(zlib.compress(json.dumps(fields).encode())).decode().rstrip("=")


def test_the_link_gives_the_numbers_and_neither_the_seed_nor_the_solutions():
    link, later = SET.link("https://example.org/"), SET.link(solutions=True)
    assert link.startswith("https://example.org/exercises?view=homework&set=")
    assert read_link(link) == read_link(f" <{link[:90]}\n{link[90:]}>.") == read_link(f"{link}&lang=zh")
    assert read_link(link) == SET.handout and read_link(later) == replace(SET.handout, has_solutions=True)
    assert SEED not in str([unpacked(link), unpacked(later)]) and derived(SEED) not in unpacked(link)

    fields = unpacked(link)
    fields[4] = True
    own = numbers(SET.handout, "Ada")
    assert numbers(read_link(packed(fields)), "Ada") != own
    assert numbers(ec.ExerciseSet(QUESTIONS, seed=fields[3]).handout, "Ada") != own


@pytest.mark.parametrize(
    "link",
    [
        SET.link()[:-5],
        "hello",
        "",
        packed(7),
        packed([1, "t"]),
        packed([1, "t" * 10**6]),
        packed([1] + [0] * 5),
    ],
    ids=range(7),
)
def test_a_broken_link_is_refused(link):
    with pytest.raises(ec.InputError, match="not a whole homework link"):
        read_link(link)


def test_the_largest_set_fits_its_link():
    largest = ec.ExerciseSet(
        [{"kind": "hierarchical_softmax", "size": "medium", "points": 1 / 3}] * 30, "𠀀" * 100
    )
    assert read_link(largest.link()) == largest.handout


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"cosine"', '"cosin"', "Did you mean 'cosine'"),
        ('"large"', '["large"]', "Unknown problem size"),
        ("points = 2.5", "points = -1", "above 0"),
        ("points = 2.5", "pionts = 2", "Did you mean 'points'"),
        ("tolerance = 0.01", "tolerance = 1", "For 1%, write 0.01"),
        ("tolerance = 0.01", "tolerance = nan", "For 1%, write 0.01"),
        (f'seed = "{SEED}"', "seed = 42", "cannot guess"),
        (f'seed = "{SEED}"', "", "cannot guess"),
        ("format = 1", "format = 2", "newer release"),
        ("format = 1", "format = ", "line 2"),
        ("[[question]]", "[[question]]\nkind = 'loss'\n" * 10 + "[[question]]", "1 to 30 questions"),
        ("format = 1", "#" * 600_000, "too large"),
    ],
    ids=range(12),
)
def test_a_faulty_set_file_is_refused_with_the_cause(tmp_path, old, new, said):
    (path := tmp_path / "set.toml").write_text(SET.to_toml().replace(old, new), "utf-8")
    with pytest.raises(ec.InputError, match=said):
        ec.load_exercises(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_open_as_windows_saves_them(folder, encoding):
    for path in (*folder.iterdir(), folder.with_name("week1.toml")):
        path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert ec.load_exercises("week1.toml").handout == SET.handout
    assert ec.mark("week1.toml", folder).table.total.tolist() == [0, 4.5, 1, 2]


def test_the_command_writes_the_gradebook_with_success_rates_and_slips(folder, capsys):
    folder.with_name("roster.txt").write_text("ADA\nBo\n\n张伟\nCy\n", "utf-8")
    assert main(["mark", "week1.toml", "in", "--out", "marks.csv", "--roster", "roster.txt"]) == 0
    marks = rows(folder.with_name("marks.csv"))
    assert [
        [row[name] for name in ("name", "q1", "q2", "q3", "total", "percent", "note")] for row in marks
    ] == [
        [f"'{HOSTILE}", "0", "0", "0", "0", "0.0", "This name is not on the roster."],
        ["ADA", "1", "2.5", "1", "4.5", "100.0", ""],
        ["Bo", "0", "0", "1", "1", "22.2", ""],
        ["Cy", "0", "0", "0", "0", "0.0", "Nothing was handed in."],
        ["张伟", "1", "0", "1", "2", "44.4", ""],
    ]
    first, second, third = rows(folder.with_name("marks-questions.csv"))
    assert [row["success_rate"] for row in (first, second, third)] == ["0.5", "0.25", "0.75"]
    assert (first["blank"], first["wrong"], first["commonest_slip"], third["unreadable"]) == (
        "1",
        "1",
        "",
        "1",
    )
    assert second["commonest_slip"].startswith("The sign is flipped") and second["slip_count"] == "2"
    assert rows(folder.with_name("marks-answers.csv"))[2]["answer"] == "'=1+1"
    assert "25% correct  2 × The sign is flipped" in capsys.readouterr().err

    assert main(["mark", "week1.toml", "in"]) == 0
    assert len(list(csv.DictReader(capsys.readouterr().out.splitlines()))) == 4


def test_files_that_cannot_be_marked_are_named_and_stop_no_others(folder):
    good = json.loads((folder / "0.json").read_text("utf-8"))
    bad = {
        "other.json": sheet_of("Di", handout=ec.ExerciseSet(QUESTIONS).handout).to_json(),
        "cut.json": json.dumps(good)[:60],
        "deep.json": "[" * 100_000,
        "empty.json": "",
        "newer.json": json.dumps(good | {"format": 2}),
        "nameless.json": json.dumps(good | {"name": " \u200b"}),
        "long.json": json.dumps(good | {"name": "x" * 101}),
        "time.json": json.dumps(good | {"saved": "0001-01-01T00:00+10:00"}),
        "list.json": json.dumps(good | {"answers": []}),
        "photo.png": "\x89PNG\r\n\x1a\n\0\0",
        "broken.zip": "PK\x03\x04",
    }
    for name, text in bad.items():
        (folder / name).write_text(text, "latin-1")
    with pytest.warns(UserWarning, match="A file was skipped"):
        book = ec.mark(SET, folder)
    assert len(book.table) == 4
    assert [name in cause for name, cause in zip(sorted(bad), book.skipped, strict=True)] == [True] * len(bad)
    with pytest.raises(ec.InputError, match=r"No file has answers.*another set"):
        ec.mark(SET, folder / "other.json")


def test_a_course_sites_archive_is_marked_with_the_archives_inside_it(folder):
    with zipfile.ZipFile("own.zip", "w") as own:
        own.write(folder / "1.json", "answers.json")
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.write(folder / "0.json", "Ada_12_submission/answers (1).json.txt")
        archive.write("own.zip", "Wei_13_submission/own.zip")
        archive.writestr("__MACOSX/._answers.json", "x")
    assert ec.mark(SET, "all.zip").table.name.tolist() == ["Ada", "张伟"]


def test_the_latest_hand_in_counts_and_namesakes_are_both_marked():
    first, namesake = sheet_of("Ada", ""), sheet_of("ada", "", "")
    later = replace(sheet_of("Ada"), sheet=first.sheet, saved=first.saved + timedelta(hours=1))
    handed_in = [("later", later), ("first", first), ("namesake", namesake)]
    table = grade(SET.handout, handed_in, ["Ada"] * 3).table
    assert list(zip(table.source, table.total, strict=True)) == [("later", 4.5), ("namesake", 1), ("", 0)]
    assert "latest of 2" in table.note[0] and all("2 separate sheets" in note for note in table.note[:2])


def test_slips_that_tie_are_all_given():
    sheets = [sheet_of("Ada", None, lambda loss: -loss), sheet_of("Bo", None, lambda loss: loss / 0.693147)]
    row = grade(SET.handout, [("", sheet) for sheet in sheets]).questions.iloc[1]
    assert re.search(r"equally common: \(1\) .*base 2.* \(2\) The sign", row.commonest_slip)
    assert row.slip_count == 1


def test_answers_that_are_copied_from_a_classmate_earn_nothing():
    handout = ec.ExerciseSet(["softmax", "counts", "outside_gradient"], seed=SEED).handout
    copied = replace(sheet_of("Ada", handout=handout), name="Bo")
    assert grade(handout, [("", copied)]).table.total.tolist() == [0]


def test_an_edited_set_still_marks_the_answers_to_its_other_questions(folder):
    edited = ec.ExerciseSet(["ppmi", QUESTIONS[2], {"kind": "cosine", "points": 3}], "Renamed", 0.05, SEED)
    ada = ec.mark(edited, folder / "0.json").table.iloc[0]
    assert [ada.q1, ada.q2, ada.q3] == [0, 1, 3] and "without these questions: 1." in ada.note


def test_the_commands_make_link_and_print_a_set(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    new = ["exercises", "new", "s.toml", *KINDS, "ppmi:large:2", "--title", "<i>Quiz</i>"]
    assert main(new) == 0 and main(new) == 2
    made = ec.load_exercises("s.toml")
    assert main(["exercises", "link", "s.toml"]) == 0 and read_link(capsys.readouterr().out) == made.handout

    (tmp_path / "names.txt").write_text(f"Ada\n{HOSTILE}\n", "utf-8")
    assert main(["exercises", "print", "s.toml", "--out", "quiz.html", "--roster", "names.txt"]) == 0
    sheets, key = ((tmp_path / name).read_text("utf-8") for name in ("quiz.html", "quiz-key.html"))
    assert sheets.count('class="sheet"') == 2 and sheets.count("<article>") == 2 * 17
    assert "17. PPMI weights (2 points)" in sheets and not re.search(r"\d\.\d{3}", sheets)
    assert not re.search(f"<b>|<i>|<script|{made.seed}", sheets + key)
    printed = re.findall(r"<td>(.*?)</td>", key, re.DOTALL)
    assert all(made.handout.problem(HOSTILE, i).mark(printed[17 + i]).is_right for i in range(17))
    assert "余弦相似度" in made.sheets(language="zh")
    assert main(["exercises", "print", "s.toml", "--out", "s.toml"]) == 2


@pytest.fixture
def room(tmp_path):
    store, keys = Classes(tmp_path / "classes.sqlite3"), [new_key() for _ in range(3)]
    teacher, _ = store.create(keys[0], "NLP")
    in_class.assign(teacher, SET)
    return teacher, store.join(keys[1], teacher.code, "Ada"), store.join(keys[2], teacher.code, "Bo"), keys


def test_a_class_stores_each_answer_and_keeps_it_from_the_others(room, tmp_path):
    _, ada, bo, keys = room
    handout = in_class.student_handout(ada, SET.handout.id)
    assert handout == SET.handout and not handout.has_solutions
    for question_id, typed in sheet_of("Ada", "0.01").answers.items():
        in_class.submit(ada, handout.id, question_id, typed)
    assert not any(in_class.student_sheet(bo, handout).answers.values())
    with pytest.raises(ec.InputError, match="Only the instructor"):
        in_class.assigned_sets(ada)

    teacher = Classes(tmp_path / "classes.sqlite3").member(keys[0])  # after a restart
    table = grade(handout, in_class.handed_in(teacher, handout.id), teacher.names()).table
    assert list(zip(table.name, table.total, strict=True)) == [("Ada", 3.5), ("Bo", 0)]


@pytest.mark.parametrize("state", ["closed", "revealed"])
def test_a_closed_homework_takes_no_answer(room, state):
    teacher, ada, *_ = room
    in_class.set_state(teacher, SET.handout.id, state)
    in_class.assign(teacher, SET)
    with pytest.raises(ec.InputError, match="closed"):
        in_class.submit(ada, SET.handout.id, SET.handout.question_ids[0], "1")
    assert in_class.student_handout(ada, SET.handout.id).has_solutions == (state == "revealed")
    assert in_class.handed_in(teacher, SET.handout.id) == []
