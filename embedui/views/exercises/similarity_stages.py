"""The worked solutions of a cosine and of an analogy."""

import math
from functools import partial

import numpy as np

from embedcore.classroom.exercises.problem import WORDS
from embedcore.classroom.exercises.similarity import QUERY, Analogy, Cosine
from embedcore.messages import msg
from embedui.figures.colours import CENTRE, GRADIENT, OUTSIDE
from embedui.figures.formulas import lines, num, term, total
from embedui.figures.plane import ORIGIN, Plane
from embedui.figures.tables import heatmap, html_table
from embedui.figures.text import note
from embedui.frame.language import shown
from embedui.stepper.pictures import SUM
from embedui.stepper.stage import Stage, source_of

SYMBOLS = msg("Symbols: a · b is the dot product of the vectors a and b, and ‖a‖ is the length of a.")
DOT, COSINE = msg("Dot product"), msg("Cosine")


def _added(values: np.ndarray) -> str:
    return total([term(value, 0) for value in values], len(values))


def _angle(problem: Cosine) -> str:
    (first, second), angle = problem.lengths, math.acos(problem.solve())
    plane = Plane(axes=(msg("along a"), msg("at right angles to a")))
    plane.arrow(ORIGIN, np.array([first, 0]), CENTRE, f"a: {shown(WORDS[0])}")
    plane.arrow(
        ORIGIN, second * np.array([math.cos(angle), math.sin(angle)]), OUTSIDE, f"b: {shown(WORDS[1])}"
    )
    return plane.svg() + note(msg("The two vectors, drawn in the plane that they span."))


def cosine(problem: Cosine) -> dict[str, Stage]:
    a, b, (first, second) = problem.a, problem.b, problem.lengths
    vectors = {msg("dimension"): [*map(str, range(1, len(a) + 1)), SUM], "a": [*a, ""], "b": [*b, ""]}
    source = source_of("vectors.vectors:cosines_between")
    return {
        DOT: Stage(
            DOT,
            r"a \cdot b = \sum_i a_i b_i",
            lines(f"&= {_added(a * b)}", f"&= {a @ b}"),
            partial(html_table, vectors | {"a × b": [*a * b, a @ b]}),
            msg("Multiply the two vectors entry by entry, and add the products."),
            source,
        ),
        msg("Lengths"): Stage(
            msg("Lengths"),
            r"\|a\| = \sqrt{\textstyle\sum_i a_i^2}",
            lines(
                rf"\|a\| &= \sqrt{{{_added(a * a)}}} = {first}",
                rf"\|b\| &= \sqrt{{{_added(b * b)}}} = {second}",
            ),
            partial(html_table, vectors | {"a²": [*a * a, a @ a], "b²": [*b * b, b @ b]}),
            msg("A vector's length is the square root of the sum of its squared entries."),
            source_of("vectors.linalg:unit_rows"),
        ),
        COSINE: Stage(
            COSINE,
            r"\cos(a, b) = \frac{a \cdot b}{\|a\|\, \|b\|}",
            rf"= \frac{{{a @ b}}}{{{first} \times {second}}} = {num(problem.solve())}",
            partial(_angle, problem),
            msg(
                "Dividing by the lengths leaves only the angle between the vectors, which is {angle:.0f}°.",
                angle=math.degrees(math.acos(problem.solve())),
            ),
            source,
        ),
    }


def analogy(problem: Analogy) -> dict[str, Stage]:
    target, words, best = problem.target, problem.words, problem.words.index(problem.answer)
    dots, cosines = problem.matrix @ target, problem.vectors.cosines_to(target.astype(np.float64))
    a, b, c, t, answer = (
        f"({', '.join(map(str, v))})" for v in (*problem.matrix[:QUERY], target, problem.matrix[best])
    )
    columns = {msg("candidate"): words[QUERY:], "t · w": list(dots[QUERY:])}
    rows, source = np.vstack([problem.matrix[:QUERY], target]), source_of("vectors.queries:rank_analogy")
    return {
        msg("Offset"): Stage(
            msg("Add the offset B − A to C"),
            "t = B - A + C",
            lines(f"t &= {b} - {a}", rf"&\quad + {c} = {t}"),
            partial(heatmap, rows, [*words[:QUERY], "t"], ["1", "2", "3"], digits=0),
            msg(
                "3CosAdd first scales each vector to length 1. Here their lengths are equal, so it need not."
            ),
            source,
        ),
        DOT: Stage(
            DOT,
            r"t \cdot w = \sum_i t_i w_i",
            lines(rf"t \cdot {problem.answer} &= {t} \cdot {answer}", f"&= {dots[best]}"),
            partial(html_table, columns),
            msg("The query's own words, A, B and C, are left out of the candidates."),
            source,
        ),
        COSINE: Stage(
            COSINE,
            r"\cos(t, w) = \frac{t \cdot w}{\|t\|\, \|w\|}",
            rf"\cos(t, {problem.answer}) = \frac{{{dots[best]}}}{{\sqrt{{{target @ target}}} \times "
            rf"{problem.length}}} = {num(cosines[best])}",
            partial(
                html_table, columns | {msg("cosine"): list(cosines[QUERY:])}, colours={best - QUERY: GRADIENT}
            ),
            msg(
                "All the cosines have one denominator, so the largest dot product wins: **{word}**.",
                word=problem.answer,
            ),
            source_of("vectors.vectors:analogy_scores"),
        ),
    }
