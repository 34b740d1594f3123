"""The gradient by hand, by autograd and by finite differences, side by side."""

import numpy as np
import streamlit as st

from embedcore.cost import SLIGHT
from embedcore.messages import msg
from embedcore.trace import checking
from embedui.figures.numbers import amount
from embedui.figures.tables import heatmap, side_by_side
from embedui.frame.awaiting import Request, await_result
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.stepper.stage import Prediction
from embedui.views.skipgram.sentences import about_agreement
from embedui.views.skipgram.session import Session
from embedui.widgets import markup

CENTRAL_DIFFERENCE = r"${(J(\theta + h) - J(\theta - h)) / 2h}$"  # the braces keep it on one line


def gradient_check(session: Session) -> None:
    update, words = session.update, session.lesson.words
    rows = Prediction(words, "", update.v, update.before.U, update.trace).shown()
    given = (update.v, update.before.U, update.o, update.negatives, rows)
    st.write(
        tr(
            "The gradient of this pair's loss, three ways: from the formulas, from PyTorch's autograd "
            "through the model, and by nudging each number by h = {step}: {formula}.",
            step=amount(checking.STEP),
            formula=CENTRAL_DIFFERENCE,
        )
    )
    hand, autograd = checking.Gradients(update.trace.grad_v, update.trace.grad_U[rows]), None
    with section():
        content = ("autograd", *(np.asarray(part).tolist() for part in given))
        autograd = await_result(
            Request(msg("Running autograd"), content, lambda job: checking.by_autograd(*given), SLIGHT)
        )
    differences = checking.by_differences(*given)
    results = {
        msg("derived by hand"): hand,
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
