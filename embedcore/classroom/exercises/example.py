"""A set that anyone may try, and a simulated class whose marks the page opens on."""

from datetime import UTC, datetime
from functools import cache

import numpy as np

from embedcore.classroom.exercises.answer_file import AnswerSheet
from embedcore.classroom.exercises.gradebook import HandedIn
from embedcore.classroom.exercises.problem import NumericProblem, draw_index
from embedcore.classroom.exercises.sets import ExerciseSet
from embedcore.messages import msg

EXAMPLE = ExerciseSet(
    ["cosine", "ppmi", "softmax", "loss", "centre_gradient"],
    msg("Example homework"),
    seed="no-secret-in-an-example",
)
STUDENTS = 8


@cache
def simulated_class() -> list[HandedIn]:
    """Each student answers correctly, or makes one of a question's first two mistakes."""
    rng, handout = np.random.RandomState(0), EXAMPLE.handout
    sheets: list[tuple[str, AnswerSheet]] = []
    for name in (f"S{number + 1}" for number in range(STUDENTS)):
        answers = {}
        for index, question_id in enumerate(handout.question_ids):
            problem = handout.problem(name, index)
            assert isinstance(problem, NumericProblem)
            results = [*[problem.answer] * 3, *problem.mistakes.values()]
            answers[question_id] = " ".join(f"{value:z.3f}" for value in results[draw_index(rng, 5)].ravel())
        saved = datetime(2026, 1, 1, tzinfo=UTC)
        sheets.append((msg("simulated"), AnswerSheet(handout.id, name, "", name, saved, answers)))
    return sheets
