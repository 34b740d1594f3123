"""Every kind, at every size: its answer, its diagnoses, and the ways in which students type."""

import math
from collections import Counter

import numpy as np
import pytest

from embedcore.classroom.exercises.kinds import KINDS, practice_problem
from embedcore.classroom.exercises.problem import MAX_TOLERANCE, MIN_TOLERANCE, SIZES, NumericProblem
from embedcore.errors import InputError
from tests.exercises import by_hand
from tests.exercises.by_hand import typed

DRAWS = 12
EVERY_KIND = pytest.mark.parametrize("kind", KINDS)


def problems(kind):
    return [practice_problem(kind, size, number) for size in SIZES for number in range(DRAWS)]


@EVERY_KIND
def test_the_statement_alone_leads_to_the_marked_answer(kind):
    for problem in problems(kind):
        result = by_hand.solve(problem)
        assert problem.mark(typed(result)).is_right
        assert problem.mark(typed(result, 5), MIN_TOLERANCE).is_right
        assert problem.mark(problem.key()).is_right


@EVERY_KIND
def test_each_slip_is_named_and_never_earns_the_mark(kind):
    for problem in problems(kind):
        is_numeric = isinstance(problem, NumericProblem)
        assert len(problem.mistakes) >= (4 if is_numeric else 1)
        for pair in problem.mistakes.items():
            slip, result = pair if is_numeric else pair[::-1]
            for tolerance in (MIN_TOLERANCE, MAX_TOLERANCE):
                marking = problem.mark(typed(result), tolerance)
                assert not marking.is_right and marking.mistake == slip


@EVERY_KIND
def test_the_numbers_suit_a_hand_calculation_and_differ(kind):
    drawn = problems(kind)
    for values in (table.values for problem in drawn for table in problem.given):
        assert values.size <= 30 and np.abs(values).max() <= 300 and not (2 * values % 1).any()
    statements = {repr((p.text, p.sentences, [table.values.tolist() for table in p.given])) for p in drawn}
    assert len(statements) == len(drawn)
    assert max(Counter(problem.key() for problem in drawn).values()) <= len(drawn) / 3


def other_base(base):
    return lambda problem: by_hand.solve(problem) / math.log(base)


def with_tables(order):
    def solve(problem):
        V, U = (problem.given[place].values for place in order)
        return by_hand.solve(type(problem)(V, U, problem.c, problem.o, problem.negatives, problem.lr))

    return solve


@pytest.mark.parametrize(
    ("kind", "slip", "said"),
    [
        ("loss", lambda p: -by_hand.solve(p), "sign is flipped"),
        ("centre_gradient", lambda p: -by_hand.solve(p), "sign is flipped"),
        ("sgd_step", lambda p: 2 * p.V[p.c] - by_hand.solve(p), "sign of the step"),
        ("softmax", with_tables((1, 0)), "V and U are swapped"),
        ("outside_gradient", with_tables((0, 0)), "V is used on both sides"),
        ("negative_sampling", with_tables((1, 1)), "U is used on both sides"),
        ("loss", other_base(2), "to base 2"),
        ("cbow", other_base(10), "to base 10"),
        ("ppmi", lambda p: by_hand.solve(p) * math.log(2), "natural one"),
        ("centre_gradient", lambda p: by_hand.solve(p) + p.U[p.o], "observed term is missing"),
        ("loss", lambda p: -p.U[p.o] @ p.V[p.c], "log Z is missing"),
        ("cosine", lambda p: p.a @ p.b, "dot product"),
        ("huffman", lambda p: "".join("10"[int(bit)] for bit in by_hand.solve(p)), "labels are swapped"),
        ("analogy", lambda p: "b", "own words"),
    ],
)
def test_a_slip_that_is_made_by_hand_is_diagnosed(kind, slip, said):
    for problem in problems(kind):
        assert said in problem.mark(typed(slip(problem))).mistake


def test_a_chain_in_place_of_the_huffman_tree_is_diagnosed():
    words = list("abcde")
    problem = KINDS["huffman"](np.array([16, 12, 11, 10, 9]), words, 4)
    assert problem.answer == "001" and "two smallest" in problem.mark("0001").mistake


def test_an_unknown_error_gets_no_diagnosis_and_its_entry_is_marked():
    problem = practice_problem("outside_gradient", "large", 0)
    answer = problem.answer.copy()
    answer[2, 1] += 0.4
    marking = problem.mark(typed(answer))
    assert marking.mistake is None and np.argwhere(marking.wrong).tolist() == [[2, 1]]


def test_the_tolerance_is_a_share_of_the_largest_entry():
    problem = practice_problem("centre_gradient", "small", 0)
    near = typed(problem.answer + 0.015 * np.abs(problem.answer).max(), 6)
    assert problem.mark(near, 0.02).is_right and not problem.mark(near, 0.01).is_right
    assert "more decimals" in problem.mark(problem.key(2), MIN_TOLERANCE).mistake


@pytest.mark.parametrize(
    "form",
    ["{}, {}", "{}\n{}", "（{}，{}）", "np.array([{}, {}])", r"\begin{{bmatrix}}{}\\{}\end{{bmatrix}}"],
)
def test_a_vector_is_read_in_any_notation(form):
    problem = practice_problem("centre_gradient", "small", 0)
    assert problem.mark(form.format(*problem.key().replace("-", "−").split())).is_right


def test_fractions_letters_and_paths_are_read_as_typed():
    cosine, analogy, path = (practice_problem(kind, "small", 0) for kind in ("cosine", "analogy", "huffman"))
    assert cosine.mark(f"{cosine.a @ cosine.b}/{math.prod(cosine.lengths)}").is_right
    assert analogy.mark(f" {chr(ord(analogy.answer.lower()) + 0xFEE0)}。").is_right
    assert all(path.mark(gap.join(path.answer)).is_right for gap in (" ", "，", " -> "))


@pytest.mark.parametrize(
    ("kind", "answer", "said"),
    [
        ("cosine", "0,75", "with a point"),
        ("cosine", "nan", "not a finite number"),
        ("cosine", "1" * 1001, "at most 1,000 characters"),
        ("outside_gradient", "1 2 3\n4 5 6", "must be 3 × 2"),
        ("huffman", "left", "digits 0 and 1"),
        ("analogy", "Z", "A to H"),
    ],
)
def test_an_answer_of_the_wrong_form_is_refused_with_the_cause(kind, answer, said):
    with pytest.raises(InputError, match=said):
        practice_problem(kind, "small", 0).mark(answer)
