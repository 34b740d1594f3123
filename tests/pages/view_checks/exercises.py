"""The Exercises page."""

import numpy as np

import embedcore as ec
from embedcore.classroom.exercises.example import EXAMPLE, simulated_class
from embedcore.classroom.exercises.kinds import KINDS, practice_problem
from embedcore.classroom.exercises.problem import SIZES
from tests.exercises import by_hand
from tests.pages.view_checks.registry import number, view

SOLVED = [
    f"kind={kind}&size={list(SIZES)[place % 3]}&numbers=1&solution=1" for place, kind in enumerate(KINDS)
]
LATE = ec.ExerciseSet(["loss"], "1", seed="0" * 16).link(solutions=True).partition("set=")[2]


@view("exercises", "given")
def practice(shown):
    problem = practice_problem("cosine", "small", int(shown.visitor.query["numbers"]))
    assert [list(map(number, row[1:])) for row in shown.rows("given")] == problem.given[0].values.tolist()
    assert not shown.visitor.app.code


@view("exercises", "given stage-picture", *SOLVED)
def solution(shown):
    problem = practice_problem(shown.query["kind"], shown.query["size"], 1)
    result, key = by_hand.solve(problem), shown.visitor.app.code[0].value
    stages = next(text.value for text in shown.visitor.app.markdown if text.value.startswith("> **1."))
    if isinstance(result, str):
        assert key == result and result in stages.split("\n\n")[-1]
        return
    np.testing.assert_allclose(np.array(key.split(), float), np.ravel(result), atol=1e-4)
    if problem.name in ("softmax", "outside_gradient"):  # the formula works out some rows, and the figure all
        result = result[problem.o]
    assert all(f"{value:z.{3 * problem.has_decimals}f}" in stages for value in np.ravel(result))


@view("exercises", "", "view=homework", "view=homework&set=example", f"view=homework&set={LATE}", "view=sets")
def forms(shown):
    assert shown.visitor.app.text_input and not shown.visitor.app.code


@view("exercises", "success marks given", "view=marks")
def marks(shown):
    right = [
        [
            np.allclose(
                np.array(typed.split(), float),
                by_hand.solve(EXAMPLE.handout.problem(sheet.name, i)),
                atol=1e-3,
            )
            for i, typed in enumerate(sheet.answers.values())
        ]
        for _, sheet in simulated_class()
    ]
    assert shown.numbers("marks", 6) == np.sum(right, axis=1).tolist() and "simulated" in shown.text
    np.testing.assert_allclose(shown.numbers("success", 1), 100 * np.mean(right, axis=0), atol=0.5)
