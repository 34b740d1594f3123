"""A set attached to a class. The seed stays on the server, and each answer is stored as it is given."""

from dataclasses import dataclass, replace
from typing import Literal

from embedcore.classroom.exercises.answer_file import AnswerSheet, parse_answers
from embedcore.classroom.exercises.gradebook import HandedIn
from embedcore.classroom.exercises.handout import Handout
from embedcore.classroom.exercises.sets import ExerciseSet, parse_set
from embedcore.classroom.members import Instructor, Member, Student
from embedcore.errors import InputError
from embedcore.messages import msg

KIND = "exercises"
State = Literal["open", "closed", "revealed"]
FROM_CLASS = msg("the class")


@dataclass(frozen=True)
class Assignment:
    id: str  # the set's
    title: str
    state: State


def _attachment_id(set_id: str) -> str:
    return f"{KIND}-{set_id}"


def assignments(member: Member) -> dict[str, Assignment]:
    """By the set's id, the oldest first."""
    return {
        each.about["set"]: Assignment(each.about["set"], each.title, each.about["state"])
        for each in member.attachments(KIND)
    }


def assign(instructor: Instructor, exercises: ExerciseSet) -> None:
    """Open the set to the class. An edited set replaces its earlier version, and keeps its state."""
    handout = exercises.handout
    earlier = assignments(instructor).get(handout.id)
    about = {"set": handout.id, "state": earlier.state if earlier else "open"}
    instructor.attach(KIND, _attachment_id(handout.id), handout.title, exercises.to_toml().encode(), about)


def set_state(instructor: Instructor, set_id: str, state: State) -> None:
    instructor.describe(_attachment_id(set_id), state=state)


def withdraw(instructor: Instructor, set_id: str) -> None:
    instructor.detach(_attachment_id(set_id))


def _stored_set(member: Member, set_id: str) -> ExerciseSet:
    return parse_set(member.content(_attachment_id(set_id)).decode(), set_id)


def assigned_sets(instructor: Instructor) -> dict[str, ExerciseSet]:
    if not isinstance(instructor, Instructor):
        raise InputError("Only the instructor may open a set's file.")
    return {set_id: _stored_set(instructor, set_id) for set_id in assignments(instructor)}


def _state(student: Student, set_id: str) -> State | None:
    return found.state if (found := assignments(student).get(set_id)) else None


def student_handout(student: Student, set_id: str) -> Handout:
    return replace(_stored_set(student, set_id).handout, has_solutions=_state(student, set_id) == "revealed")


def student_sheet(student: Student, handout: Handout) -> AnswerSheet:
    blank = AnswerSheet.blank(handout, student.name)
    if not (stored := student.handed_in(_attachment_id(handout.id))):
        return blank
    sheet = parse_answers(stored.content, stored.name)
    return replace(sheet, answers={name: sheet.answers.get(name, "") for name in blank.answers})


def submit(student: Student, set_id: str, question_id: str, typed: str) -> None:
    """The answer is committed when this returns."""
    with student.rooms.database.lock:  # two tabs must not undo each other, nor an answer follow the closing
        handout = student_handout(student, set_id)
        if _state(student, set_id) != "open":
            raise InputError("This homework is closed, so the answer was not saved.")
        if question_id not in handout.question_ids:
            raise InputError("The instructor has removed this question.")
        sheet = student_sheet(student, handout).with_answer(question_id, typed)
        student.hand_in(_attachment_id(set_id), sheet.to_json())


def handed_in(instructor: Instructor, set_id: str) -> list[HandedIn]:
    stored = instructor.hand_ins(_attachment_id(set_id))
    return [(FROM_CLASS, parse_answers(each.content, each.name)) for each in stored]
