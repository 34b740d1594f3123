"""Homework mode: a student's own matrices, and their gradient marked."""

import numpy as np
import streamlit as st

from embedcore.errors import InputError
from embedcore.trace import homework
from embedcore.trace.gradients import SoftmaxTrace, Trace, trace_prediction
from embedui.figures.numbers import number
from embedui.figures.tables import heatmap
from embedui.frame import url
from embedui.frame.literal import plain
from embedui.frame.sections import section
from embedui.widgets import markup

EXAMPLE_V, EXAMPLE_U = "1 0\n0.5 -1\n-1 0.5", "0.5 1\n-1 0.5\n1 -0.5"


def _word_numbers(text: str, size: int) -> np.ndarray | None:
    numbers = homework.parse_matrix(text, "The list of negatives").ravel() if text else None
    if numbers is not None and not np.isin(numbers, np.arange(size)).all():
        raise InputError(f"Negatives are word numbers from 0 to {size - 1}, such as 0, 2, 2.")
    return None if numbers is None else numbers.astype(int)


def _worked(trace: Trace, size: int) -> None:
    if isinstance(trace, SoftmaxTrace):
        markup.table(
            {
                "word": list(range(size)),
                "u_w · v_c": trace.scores,
                "exp": trace.exponents,
                "P(w | c)": trace.probabilities,
                "∂J/∂score": trace.errors,
            },
            "worked",
            digits=4,
        )
    else:
        markup.table(
            {"word": trace.rows, "u_w · v_c": trace.scores, "σ": trace.sigmoids, "∂J/∂score": trace.errors},
            "worked",
            digits=4,
        )
    names, dims = (
        ["∂J/∂v_c", *(f"∂J/∂u_{w}" for w in range(size))],
        [str(d + 1) for d in range(len(trace.grad_v))],
    )
    markup.show(
        heatmap(np.vstack([trace.grad_v, trace.grad_U]), names, dims, f"J = {number(trace.loss, 4)}", 4),
        "solution",
    )


def homework_mode() -> None:
    problem, answer, verdict = st.columns([8, 5, 7], gap="medium")
    with problem:
        in_columns = (
            url.switch("One word in each", "layout", {"rows": "row", "columns": "column"}) == "columns"
        )
        left, right = st.columns(2)
        with left:
            typed_v = url.text("V, the centre vectors", "V", EXAMPLE_V, height=150)
            centre = url.number("Centre word (from 0)", "centre", 0, 0, homework.MAX_CELLS)
        with right:
            typed_u = url.text("U, the outside vectors", "U", EXAMPLE_U, height=150)
            outside = url.number("Outside word (from 0)", "outside", 1, 0, homework.MAX_CELLS)
        drawn = url.text("Negatives", "drawn", placeholder="such as 0, 2, 2; empty for the full softmax")
        st.caption("Type rows, or paste from NumPy, PyTorch, MATLAB or LaTeX.")
    with answer:
        of_centre = url.switch("Gradient for", "of", {"v": "v_c", "U": "all of U"}, resets=["answer"]) == "v"
        untouched = not {"V", "U", "centre", "outside", "drawn", "of", "layout"} & set(url.parameters())
        typed = url.text("Your answer", "answer", _example_slip() if untouched else "", height=150)
        tolerance = url.select("Right to within", "tolerance", [0.01, 0.001, 0.0001, 1e-06])
        show = url.toggle("Show the solution", "solution")
    with verdict, section():
        V, U = (homework.parse_matrix(text, name) for text, name in ((typed_v, "V"), (typed_u, "U")))
        V, U = (V.T, U.T) if in_columns else (V, U)
        if V.shape[1] != U.shape[1]:
            raise InputError(
                f"V's vectors have {V.shape[1]} numbers and U's have {U.shape[1]}. Are words in rows, or in "
                "columns?"
            )
        if centre >= len(V) or outside >= len(U):
            raise InputError(
                f"Words are numbered from 0: V has words up to {len(V) - 1}, and U up to {len(U) - 1}."
            )
        trace = trace_prediction(V[centre], U, outside, _word_numbers(drawn, len(U)))
        with section():
            if not typed:
                st.write("Work out the gradient, and type it under **Your answer**.")
            else:
                given = homework.parse_matrix(typed, "Your answer")
                ours = given.ravel() if of_centre else given.T if in_columns else given
                marking = homework.mark(ours, trace, V[centre], U, of_centre, tolerance)
                _verdict(
                    given,
                    marking.wrong.T if in_columns and not of_centre else marking.wrong.reshape(given.shape),
                    marking.slip,
                )
        if show:
            _worked(trace, len(U))


def _example_slip() -> str:
    """An answer that forgets -u_o, so that the page opens on a marking."""
    V, U = homework.parse_matrix(EXAMPLE_V, "V"), homework.parse_matrix(EXAMPLE_U, "U")
    return " ".join(f"{value:.3f}" for value in trace_prediction(V[0], U, 1, None).grad_v + U[1])


def _verdict(given: np.ndarray, wrong: np.ndarray, slip: str | None) -> None:
    if wrong.any():
        st.warning(
            f"**{int(wrong.sum())} of {wrong.size} wrong.** "
            f"{plain(slip or 'It matches none of the usual slips; check the arithmetic.')}"
        )
    else:
        st.success(f"**All {wrong.size} right.**")
    marks = heatmap(
        given,
        [""] * len(given),
        [""] * given.shape[1],
        "your answer",
        4,
        cell=lambda i, j: "data-wrong" * bool(wrong[i, j]),
    )
    markup.show(marks, "marked", save=False)
