"""Checking gradients: ours against autograd and finite differences, and a student's against ours."""

from typing import Any

import numpy as np
import streamlit as st

from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.trace import verification
from embedcore.trace.gradients import SoftmaxTrace, Trace, trace_prediction
from embedcore.trace.matrix_notation import MAX_CELLS, parse_matrix
from embedui.figures.numbers import amount, number
from embedui.figures.tables import heatmap, side_by_side
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.jobs.request import job
from embedui.stepper.stage import Prediction
from embedui.views.skipgram.captions import about_agreement
from embedui.views.skipgram.playback import Playback
from embedui.widgets import markup
from embedui.widgets.marking import decimals_for, show_marking

CENTRAL_DIFFERENCE = r"${(J(\theta + h) - J(\theta - h)) / 2h}$"  # the braces keep it on one line


_by_autograd = job(msg("Running autograd"))(verification.by_autograd)


def show_gradient_check(session: Playback) -> None:
    update, words = session.update, session.lesson.words
    rows = Prediction(words, "", update.v, update.before.U, update.trace).shown()
    given = (update.v, update.before.U, update.o, update.negatives, rows)
    st.write(
        tr(
            "The gradient of this pair's loss is computed in three ways: from the formulas, by "
            "PyTorch's automatic differentiation (autograd), and by finite differences, which change "
            "each parameter by h = {step}: {formula}.",
            step=amount(verification.STEP),
            formula=CENTRAL_DIFFERENCE,
        )
    )
    hand, autograd = verification.Gradients(update.trace.grad_v, update.trace.grad_U[rows]), None
    with section():
        autograd = await_result(_by_autograd(*given))
    differences = verification.by_differences(*given)
    results = {
        msg("from the formulas"): hand,
        msg("autograd"): autograd,
        msg("finite differences"): differences,
    }
    names, dims = (
        [f"v({words[update.c]})", *(f"u({words[row]})" for row in rows)],
        [str(d + 1) for d in range(len(update.v))],
    )
    tables = [
        heatmap(np.vstack([g.v, g.U]), names, dims, name, 6 if len(dims) <= 2 else 4)
        for name, g in results.items()
        if g
    ]
    markup.show(side_by_side(*tables), "gradients", title=tr("One gradient, computed in different ways"))
    st.write(shown(about_agreement(hand.flat(), autograd.flat() if autograd else None, differences.flat())))


EXAMPLE_V, EXAMPLE_U = "1 0\n0.5 -1\n-1 0.5", "0.5 1\n-1 0.5\n1 -0.5"
_SWITCHED = "switched"
LOSSES = (
    r"\small J = -u_o^\top v_c + \log Z \qquad Z = \textstyle\sum_w \exp(u_w^\top v_c)",
    r"\small J = -\log \sigma(u_o^\top v_c) - \textstyle\sum_k \log \sigma(-u_k^\top v_c)",
)
TOLERANCES = (0.01, 0.001, 0.0001, 1e-06)


def _word_numbers(text: str, size: int) -> np.ndarray | None:
    numbers = parse_matrix(text, msg("The list of negative samples")).ravel() if text else None
    if numbers is not None and not np.isin(numbers, np.arange(size)).all():
        raise InputError(
            "Negative samples are word indices from 0 to {last}, with commas between them.", last=size - 1
        )
    return None if numbers is None else numbers.astype(int)


def _show_solution(trace: Trace, size: int, in_columns: bool) -> None:
    columns: dict[str, Any]
    score = tr("score {product}", product="u_w · v_c")
    if isinstance(trace, SoftmaxTrace):
        columns = {
            tr("word"): list(range(size)),
            score: trace.scores,
            tr("exp(score)"): trace.exponents,
            "P(w | c)": trace.probabilities,
        }
    else:
        columns = {tr("word"): trace.rows, score: trace.scores, tr("σ(score)"): trace.sigmoids}
    markup.table(
        columns | {tr("∂J/∂score"): trace.errors}, "worked", digits=4, title=tr("The worked solution")
    )
    names = ["∂J/∂v_c", *(f"∂J/∂u_{w}" for w in range(size))]
    dims = [str(d + 1) for d in range(len(trace.grad_v))]
    gradients = np.vstack([trace.grad_v, trace.grad_U])
    digits = max(decimals_for(trace.grad_v), decimals_for(trace.grad_U))
    laid_out = (gradients.T, dims, names) if in_columns else (gradients, names, dims)
    markup.show(
        heatmap(*laid_out, f"J = {number(trace.loss, 4)}", digits),
        "solution",
        title=tr("The correct gradients"),
    )


def _gradient_for() -> str:
    """Each gradient keeps its answer: `answer` is the one on screen, and `other_answer` the other."""
    options = {"v": "v_c", "U": tr("all of U")}
    chosen = url.switch(tr("Gradient with respect to"), "of", options, keeps={_SWITCHED: 1})
    # Not in the callback, which may come before that of an answer typed just ahead of the click.
    if (given := url.parameters()).pop(_SWITCHED, None):
        url.put(answer=given.get("other_answer"), other_answer=given.get("answer"))
        url.typed_texts().pop("answer", None)
    return chosen


def show_answer_check() -> None:
    problem, answer, verdict = st.columns([8, 5, 7], gap="medium")
    with problem:
        in_columns = (
            url.switch(tr("Each word's vector is a"), "layout", {"rows": tr("row"), "columns": tr("column")})
            == "columns"
        )
        left, right = st.columns(2)
        with left:
            typed_v = url.text(tr("V, the centre vectors"), "V", EXAMPLE_V, height=150)
            centre = url.number(tr("Centre word (from 0)"), "centre", 0, 0, MAX_CELLS)
        with right:
            typed_u = url.text(tr("U, the outside vectors"), "U", EXAMPLE_U, height=150)
            outside = url.number(tr("Outside word (from 0)"), "outside", 1, 0, MAX_CELLS)
        drawn = url.text(
            tr("Negative samples"), "drawn", placeholder=tr("such as 0, 2, 2; empty for the full softmax")
        )
        st.caption(tr("Type rows, or paste from NumPy, PyTorch, MATLAB or LaTeX."))
    with answer:
        of_centre = _gradient_for() == "v"
        untouched = not {"V", "U", "centre", "outside", "drawn", "of", "layout"} & set(url.parameters())
        typed = url.text(
            tr("Your answer"), "answer", _example_wrong_answer() if untouched else "", height=150
        )
        tolerance = url.select(
            tr("Tolerance"),
            "tolerance",
            {
                share: tr("{percent}% of the largest entry", percent=amount(100 * share))
                for share in TOLERANCES
            },
        )
        show = url.toggle(tr("Show the solution"), "solution")
    with verdict, section():
        V, U = (parse_matrix(text, name) for text, name in ((typed_v, "V"), (typed_u, "U")))
        V, U = (V.T, U.T) if in_columns else (V, U)
        if V.shape[1] != U.shape[1]:
            raise InputError(
                "V's vectors are {V}-dimensional, and U's are {U}-dimensional. Are words in rows, or in "
                "columns?",
                V=V.shape[1],
                U=U.shape[1],
            )
        if centre >= len(V) or outside >= len(U):
            raise InputError(
                "Words are numbered from 0. The last word of V is {V}, and the last word of U is {U}.",
                V=len(V) - 1,
                U=len(U) - 1,
            )
        trace = trace_prediction(V[centre], U, outside, _word_numbers(drawn, len(U)))
        with section():
            if not typed:
                st.write(tr("Work out the gradient, and type it under **Your answer**."))
            else:
                given = parse_matrix(typed, msg("Your answer"))
                marking = verification.mark_gradient(
                    given, trace, V[centre], U, of_centre, tolerance, in_columns
                )
                show_marking(given, marking)
        if show:
            _show_solution(trace, len(U), in_columns)
    st.caption(
        tr(
            "J is the loss of one pair: the centre word c, with vector v_c from V, and the true outside "
            "(context) word o, with vector u_o from U. Below are J for the full softmax, and J for "
            "negative samples k, where σ is the sigmoid."
        )
    )
    for formula in LOSSES:
        st.latex(formula)


def _example_wrong_answer() -> str:
    """An answer that forgets -u_o, so that the page opens on a marking."""
    V, U = parse_matrix(EXAMPLE_V, "V"), parse_matrix(EXAMPLE_U, "U")
    return " ".join(f"{value:.3f}" for value in trace_prediction(V[0], U, 1, None).grad_v + U[1])
