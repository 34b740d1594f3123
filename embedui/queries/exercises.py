"""Marking a class's homework, and laying out its sheets."""

from collections.abc import Sequence
from dataclasses import astuple

from embedcore.classroom.exercises.gradebook import Gradebook, HandedIn, grade
from embedcore.classroom.exercises.handout import Handout
from embedcore.classroom.exercises.printing import document
from embedcore.messages import msg
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedui.frame.downloads import Download
from embedui.jobs.request import current_job, job

PROBLEM_SECONDS, PROBLEM_BYTES = 0.004, 8000


def _cost(handout: Handout, students: int) -> Cost:
    problems = students * len(handout.questions)
    return NEGLIGIBLE.plus(problems * PROBLEM_SECONDS, problems * PROBLEM_BYTES)


@job(
    msg("Marking the answers"),
    cost=lambda handout, handed_in, roster: _cost(handout, len(handed_in)),
    key=lambda handout, handed_in, roster: (astuple(handout), repr(handed_in), roster),
)
def mark_class(handout: Handout, handed_in: Sequence[HandedIn], roster: Sequence[str]) -> Gradebook:
    return grade(handout, handed_in, roster, current_job().report)


def printed_file(name: str, handout: Handout, names: Sequence[str], is_key: bool, language: str) -> Download:
    return Download(
        name, lambda: document(handout, names, is_key, language).encode(), _cost(handout, len(names))
    )
