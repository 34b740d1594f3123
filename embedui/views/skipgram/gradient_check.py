"""The gradient by hand, by autograd and by finite differences, side by side."""

import numpy as np
import streamlit as st

from embedcore.trace import checking
from embedui.figures.tables import heatmap, side_by_side
from embedui.frame.sections import section
from embedui.views.skipgram.session import Session
from embedui.widgets import markup
from embedui.widgets.stepper.prediction import Prediction
from embedui.work.waiting import Request, need


def gradient_check(session: Session) -> None:
    update, words = session.update, session.lesson.words
    rows = Prediction(words, "", update.v, update.before.U, update.trace).shown()
    given = (update.v, update.before.U, update.o, update.negatives, rows)
    st.write(
        "The gradient of this pair's loss, three ways: from the formulas, from PyTorch's autograd through "
        "the "
        f"model, and by nudging each number by h = {checking.STEP:g}: $(J(\\theta + h) - J(\\theta - h)) / "
        "2h$."
    )
    results = {"derived by hand": checking.Gradients(update.trace.grad_v, update.trace.grad_U[rows])}
    with section():
        content = ("autograd", *(np.asarray(part).tolist() for part in given))
        results["autograd"] = need(
            Request("Running autograd", content, lambda job: checking.by_autograd(*given))
        )
    results["finite differences"] = checking.by_differences(*given)
    names, dims = (
        [f"v({words[update.c]})", *(f"u({words[row]})" for row in rows)],
        [str(d + 1) for d in range(len(update.v))],
    )
    tables = [
        heatmap(np.vstack([g.v, g.U]), names, dims, name, 6 if len(dims) <= 2 else 4)
        for name, g in results.items()
    ]
    markup.show(side_by_side(*tables), "gradients")
    hand = results.pop("derived by hand").flat()
    gaps = " and ".join(
        f"**{np.abs(other.flat() - hand).max():.1e}** from {name}" for name, other in results.items()
    )
    st.write(
        f"The largest difference is {gaps}. Rounding leaves that much; a wrong formula would differ in the "
        "first digits."
    )
