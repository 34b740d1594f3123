"""Marking a class's answers: each student's marks, and each question's success rate and commonest mistake."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from embedcore.arguments import LIST, PATH, is_path, listed_strings
from embedcore.classroom.exercises.answer_file import AnswerSheet, read_answers
from embedcore.classroom.exercises.handout import Handout
from embedcore.classroom.exercises.names import name_key, printable, require_class_size, student_names
from embedcore.classroom.exercises.sets import EXERCISES, ExerciseSet, load_exercises
from embedcore.errors import InputError
from embedcore.io.archives import files_in, is_archive, members_of
from embedcore.io.safe_csv import to_csv
from embedcore.io.source import SOURCE, File, Source, Upload, warn
from embedcore.messages import Message, msg, msg_n, sentences
from embedcore.resources.storage import as_path, atomic_write

if TYPE_CHECKING:
    import pandas as pd

MAX_FILES = 3000
RIGHT, WRONG, UNREADABLE, BLANK = msg("correct"), msg("wrong"), msg("unreadable"), msg("blank")
Columns = dict[str, list[Any]]
HandedIn = tuple[str, AnswerSheet]  # where it came from, such as a file's name


@dataclass(frozen=True)
class Outcome:
    typed: str
    verdict: str
    mistake: str | None = None  # the usual mistake that gives this answer


def mark_answer(handout: Handout, sheet: AnswerSheet, index: int) -> Outcome:
    if not (typed := sheet.answers.get(handout.question_ids[index], "").strip()):
        return Outcome("", BLANK)
    try:
        marking = handout.problem(sheet.name, index).mark(typed, handout.tolerance)
    except InputError:
        return Outcome(typed, UNREADABLE)
    return Outcome(typed, RIGHT if marking.is_right else WRONG, marking.mistake)


def mark_sheet(handout: Handout, sheet: AnswerSheet) -> list[Outcome]:
    return [mark_answer(handout, sheet, index) for index in range(len(handout.questions))]


def points_of(handout: Handout, outcomes: Sequence[Outcome]) -> list[float]:
    pairs = zip(handout.questions, outcomes, strict=True)
    return [question.points if outcome.verdict == RIGHT else 0 for question, outcome in pairs]


@dataclass(frozen=True)
class StudentMarks:
    name: str
    outcomes: list[Outcome]
    handed_in: HandedIn | None = None
    note: str = ""


@dataclass(frozen=True, repr=False)
class Gradebook:
    """The result of `mark`. Its DataFrames are `table`, `questions` and `answers`.

    Attributes:
        handout: The set's title, questions and tolerance.
        students: Each student's outcomes, in order of name.
        skipped: For each file that could not be marked, a sentence that names it and the cause.
    """

    handout: Handout
    students: list[StudentMarks]
    skipped: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        count = msg_n("{count:,} student", "{count:,} students", len(self.students))
        return f"<{type(self).__name__} {self.handout.title!r}: {count}>"

    @property
    def nbytes(self) -> int:
        return sum(300 + 4 * len(outcome.typed) for student in self.students for outcome in student.outcomes)

    def student_columns(self) -> Columns:
        points = [points_of(self.handout, student.outcomes) for student in self.students]
        totals, out_of = [round(sum(row), 6) for row in points], self.handout.out_of
        handed = [student.handed_in or ("", None) for student in self.students]
        return {
            "name": [student.name for student in self.students],
            "student_id": [sheet.student_id if sheet else "" for _, sheet in handed],
            **{f"q{i + 1}": [row[i] for row in points] for i in range(len(self.handout.questions))},
            "total": totals,
            "out_of": [out_of] * len(totals),
            "percent": [round(100 * total / out_of, 1) for total in totals],
            "saved": [sheet.saved.isoformat(timespec="seconds") if sheet else "" for _, sheet in handed],
            "source": [source for source, _ in handed],
            "note": [student.note for student in self.students],
        }

    def question_columns(self) -> Columns:
        """A success rate is over the students who handed anything in. Mistakes that tie are all given."""
        present = [student.outcomes for student in self.students if student.handed_in]
        columns: Columns = defaultdict(list)
        for index, question in enumerate(self.handout.questions):
            verdicts = Counter(outcomes[index].verdict for outcomes in present)
            mistakes = Counter(mistake for outcomes in present if (mistake := outcomes[index].mistake))
            most = max(mistakes.values(), default=0)
            row = {
                "question": index + 1,
                **vars(question),
                "students": len(present),
                **{"".join(verdict): verdicts[verdict] for verdict in (RIGHT, WRONG, UNREADABLE, BLANK)},
                "success_rate": round(verdicts[RIGHT] / len(present), 4) if present else None,
                "commonest_slip": _commonest(mistakes, most),
                "slip_count": most,
            }
            for name, value in row.items():
                columns[name].append(value)
        return dict(columns)

    def answer_columns(self) -> Columns:
        rows = [
            (student.name, number, outcome.typed, outcome.verdict, outcome.mistake or "")
            for student in self.students
            if student.handed_in
            for number, outcome in enumerate(student.outcomes, 1)
        ]
        names = ("name", "question", "answer", "verdict", "slip")
        return {name: [row[place] for row in rows] for place, name in enumerate(names)}

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each student: the points for each question (q1, q2, …), the total and any note."""
        return _frame(self.student_columns())

    @property
    def questions(self) -> "pd.DataFrame":
        """A row for each question, with its `success_rate` and `commonest_slip`."""
        return _frame(self.question_columns())

    @property
    def answers(self) -> "pd.DataFrame":
        """A row for each student and question: the answer as typed, its verdict and any slip."""
        return _frame(self.answer_columns())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `table` as CSV, and `questions` and `answers` beside it.

        Args:
            path: For "marks.csv", the other two are "marks-questions.csv" and "marks-answers.csv".
        """
        PATH.require(path=path)
        tables = (self.student_columns(), self.question_columns(), self.answer_columns())
        for target, columns in zip(csv_paths(as_path(path)), tables, strict=True):
            with atomic_write(target) as temporary:
                temporary.write_bytes(to_csv(columns))


def _commonest(mistakes: Counter[str], most: int) -> str:
    tied = sorted(mistake for mistake, count in mistakes.items() if count == most)
    if len(tied) < 2:
        return sentences(*tied)
    numbered = (msg("({number}) {slip}", number=number, slip=slip) for number, slip in enumerate(tied, 1))
    return sentences(msg("These slips are equally common:"), *numbered)


def csv_paths(path: Path) -> list[Path]:
    if path.suffix.lower() != ".csv":
        raise InputError("The marks are written as CSV, so the name {path} must end in .csv.", path=path)
    return [path, *(path.with_stem(f"{path.stem}-{part}") for part in ("questions", "answers"))]


def _frame(columns: Columns) -> "pd.DataFrame":
    import pandas as pd

    def plain(cell: Any) -> Any:
        return "".join(cell) if isinstance(cell, Message) else cell

    return pd.DataFrame({name: list(map(plain, cells)) for name, cells in columns.items()})


def grade(
    handout: Handout,
    handed_in: Iterable[HandedIn],
    roster: Iterable[str] = (),
    report: Callable[[float], None] = lambda share: None,
) -> Gradebook:
    """Of one sheet's several files, the latest counts. Two sheets of one name are both marked."""
    versions: dict[tuple[str, str], list[HandedIn]] = defaultdict(list)
    for source, sheet in handed_in:
        versions[name_key(sheet.name), sheet.sheet].append((source, sheet))
    require_class_size(len(versions))
    listed: dict[str, list[str]] = defaultdict(list)
    for name in student_names(roster):
        listed[name_key(name)].append(name)
    unclaimed = {key: list(names) for key, names in listed.items()}
    namesakes = Counter(key for key, _ in versions)
    students: list[StudentMarks] = []
    for (key, _), own in versions.items():
        report(len(students) / len(versions))
        latest = max(own, key=lambda version: version[1].saved)
        sheet, spellings = latest[1], unclaimed.get(key)
        name = sheet.name
        if spellings:  # the roster's spelling is the one that a gradebook will match
            name = spellings.pop(spellings.index(name) if name in spellings else 0)
        note = _note(handout, sheet, len(own), namesakes[key], bool(listed) and key not in listed)
        students.append(StudentMarks(name, mark_sheet(handout, sheet), latest, note))
    nothing, absent = [Outcome("", BLANK)] * len(handout.questions), msg("Nothing was handed in.")
    students += [StudentMarks(name, nothing, note=absent) for names in unclaimed.values() for name in names]
    return Gradebook(handout, sorted(students, key=lambda student: name_key(student.name)))


def _note(handout: Handout, sheet: AnswerSheet, versions: int, namesakes: int, is_stranger: bool) -> str:
    unseen = [number for number, name in enumerate(handout.question_ids, 1) if name not in sheet.answers]
    return sentences(
        msg("The latest of {versions} hand-ins is marked.", versions=versions) if versions > 1 else None,
        msg("This name is on {sheets} separate sheets.", sheets=namesakes) if namesakes > 1 else None,
        msg("This name is not on the roster.") if is_stranger else None,
        msg("The sheet is from a version of the set without these questions: {numbers}.", numbers=unseen)
        if unseen
        else None,
    )


def collect(handout: Handout, sources: Iterable[Source]) -> tuple[list[HandedIn], list[str]]:
    """The answer files in some files, folders or archives, and why each other file was skipped."""
    handed_in: list[HandedIn] = []
    skipped: list[str] = []

    def read(file: File) -> None:
        if len(handed_in) + len(skipped) >= MAX_FILES:
            raise InputError("More than {limit:,} files cannot be marked at once.", limit=MAX_FILES)
        try:
            handed_in.append((file.name, read_answers(file, handout)))
        except InputError as error:
            skipped.append(error.message)

    for source in sources:
        with files_in(source, unpacks=lambda _: False) as files:
            for outer in files:
                for file in _files_within(outer, skipped):
                    read(replace(file, name=printable(file.name)))
    return handed_in, skipped


def _files_within(file: File, skipped: list[str], depth: int = 2) -> Iterator[File]:
    """A course site's archive may hold students' own archives. A damaged one stops nobody else's marks."""
    try:
        if depth and is_archive(file):
            with members_of(file) as members:
                for member in members:
                    yield from _files_within(member, skipped, depth - 1)
        else:
            yield file
    except InputError as error:
        skipped.append(error.message)


def mark(
    exercises: ExerciseSet | Source, answers: Source | Iterable[Source], roster: Iterable[str] = ()
) -> Gradebook:
    """Mark the answer files that students handed in. Any other file is skipped, with a warning.

    Args:
        exercises: The set, or the path of its file.
        answers: A folder, an archive or a file, or a list of these.
        roster: The class's names. Those who handed nothing in get a row too, and other names get a note.

    Returns:
        A `Gradebook`.

    >>> import embedcore as ec, json, pathlib
    >>> homework = ec.ExerciseSet(["cosine"], "Week 1")
    >>> sheet = {"format": 1, "set": homework.handout.id, "name": "Ada", "sheet": "1"}
    >>> sheet |= {"saved": "2027-01-15T09:30Z", "answers": {"cosine/small/1": "2/3"}}
    >>> _ = pathlib.Path("ada.json").write_text(json.dumps(sheet))
    >>> ec.mark(homework, "ada.json")
    <Gradebook 'Week 1': 1 student>
    """
    if is_path(exercises) or isinstance(exercises, Upload):
        exercises = load_exercises(exercises)  # type: ignore[arg-type]
    EXERCISES.require(exercises=exercises)
    assert isinstance(exercises, ExerciseSet)
    sources: Any = [answers] if is_path(answers) or isinstance(answers, Upload) else answers
    LIST.require(answers=sources)
    sources, roster = list(sources), listed_strings("roster", roster)
    SOURCE.require(**{f"answers[{place}]": source for place, source in enumerate(sources)})
    handed_in, skipped = collect(exercises.handout, sources)
    if not handed_in:
        raise InputError(sentences(msg("No file has answers to this set."), *skipped[:3]))
    for cause in skipped:
        warn(msg("A file was skipped. {cause}", cause=cause))
    return replace(grade(exercises.handout, handed_in, roster), skipped=skipped)
