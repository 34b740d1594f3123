"""The views that look past one pair: the objective, and whether u and v converge."""

import math

import numpy as np
import streamlit as st

from embedcore.trace.gradients import trace_softmax
from embedcore.trace.lesson import State, descend
from embedcore.trace.objective import log_probabilities, own_cosines
from embedui.figures import charts
from embedui.figures.colours import CENTRE, GRADIENT, NEUTRAL, OUTSIDE
from embedui.figures.formulas import lines, num, tint
from embedui.figures.plane import ORIGIN, Plane, flattening
from embedui.figures.text import note
from embedui.frame.literal import escape, plain, tex
from embedui.frame.sections import section
from embedui.views.skipgram import transport
from embedui.views.skipgram.one_update import derivation
from embedui.views.skipgram.session import Session
from embedui.widgets import markup
from embedui.work import runs
from embedui.work.choices import Choice


def _power_of_ten(log_value: float) -> str:
    """L(θ) itself is too small for a float."""
    exponent = math.floor(log_value / math.log(10))
    return rf"{10 ** (log_value / math.log(10) - exponent):.2f} \times 10^{{{exponent}}}"


def _likelihood(session: Session) -> None:
    lesson, update, objective = session.lesson, session.update, session.objective
    around = [
        lesson.corpus.tokens[pair.outside] for pair in lesson.pairs if pair.centre == update.pair.centre
    ]
    logs, log_likelihood = (
        log_probabilities(update.v, update.before.U)[around],
        objective.log_likelihood(update.before),
    )
    st.markdown(
        "**One window.** Take the outside words as independent, given "
        f":blue[**{plain(lesson.words[update.c])}**]:"
    )
    factors = [
        rf"\underset{{{tint(OUTSIDE, tex(lesson.words[word]))}}}{{{num(np.exp(log))}}}"
        for word, log in zip(around, logs, strict=True)
    ]
    st.latex(
        r"\small \prod_j P(w_{t+j} \mid w_t) = "
        + r" \times ".join(factors[:4] + [r"\dots"] * (len(factors) > 4))
        + f" = {_power_of_ten(logs.sum())}"
    )
    st.markdown(f"**The whole text**: T = {objective.T:,} windows, {len(lesson.pairs):,} pairs.")
    st.latex(
        lines(
            r"L(\theta) &= \prod_{t=1}^{T} \prod_{j} P(w_{t+j} \mid w_t) = "
            rf"{_power_of_ten(log_likelihood)}",
            r"\log L(\theta) &= \sum_{t=1}^{T} \sum_{j} \log P(w_{t+j} \mid w_t) = "
            rf"{num(log_likelihood, 2)}",
            rf"J(\theta) &= -\tfrac{{1}}{{T}} \log L(\theta) = {num(-log_likelihood / objective.T)}",
        )
    )
    st.write(
        "The log turns a vanishing product into a sum, so each pair adds its own loss, and its own gradient."
    )


def objective(session: Session) -> None:
    lesson, goal = session.lesson, session.objective
    left, right = st.columns([11, 9], gap="medium")
    with left:
        _likelihood(session)
    with right:
        numbers, states = lesson.history(max(session.update.number, len(lesson.pairs)))
        values = [goal.value(state) for state in states]
        figure = charts.lines({"J(θ)": (numbers, values)}, "updates done", "J(θ)", 310)
        figure.add_scatter(
            x=[0, numbers[-1]],
            y=[goal.floor] * 2,
            name="the least possible",
            mode="lines",
            line={"dash": "dot", "color": NEUTRAL},
        )
        now = {"x": [session.update.number], "y": [goal.value(session.update.before)]}
        figure.add_scatter(**now, name="now", mode="markers", marker={"size": 12, "color": GRADIENT})
        markup.chart(figure, "objective")
        st.write(
            f"Each update lowers one pair's loss and may raise others', so J(θ) need not fall every time. "
            "It can never reach 0: a word has many neighbours, and even their exact shares leave "
            f"{goal.floor:.2f}."
            + " Negative sampling lowers a different loss; this is still the softmax's."
            * bool(lesson.settings.negatives)
        )
    transport.history_slider(session)
    transport.divergence_lesson(session)
    derivation(sampling=False)


def _summed_gradients(session: Session, full: State) -> str:
    """Every pair with this centre word adds an arrow; head to tail they make its row of ∇J(θ)."""
    lesson, update, goal = session.lesson, session.update, session.objective
    mine = goal.counts.row == update.c
    words, counts = goal.counts.col[mine], goal.counts.data[mine]
    parts = np.array(
        [
            count * trace_softmax(update.v, update.before.U, word).grad_v / goal.T
            for word, count in zip(words, counts, strict=True)
        ]
    )
    flat, axes = flattening(parts)
    plane, corners = Plane(axes=axes), np.vstack([ORIGIN, parts.cumsum(axis=0) @ flat])
    plane.arrow(ORIGIN, full.V[update.c] @ flat, GRADIENT, "the sum: ∇J(θ)")
    for i, (word, count) in enumerate(zip(words, counts, strict=True)):
        current = word == update.o
        plane.arrow(
            corners[i],
            corners[i + 1],
            OUTSIDE if current else NEUTRAL,
            f"{lesson.words[word]} ×{count:.0f}",
            faint=not current,
        )
    return plane.svg() + note(
        f"∂J/∂v({lesson.words[update.c]}) from each of its {counts.sum():.0f} pairs, over T, head to tail."
    )


def full_batch(session: Session) -> None:
    lesson, update, goal = session.lesson, session.update, session.objective
    before, lr, pairs = update.before, lesson.settings.lr, len(lesson.pairs)
    stochastic = descend(before, update.c, trace_softmax(update.v, before.U, update.o), lr)
    now, after = goal.value(before), [goal.value(stochastic), goal.value(goal.full_batch_step(before, lr))]
    epoch = goal.value(lesson.update(update.number + pairs).before)
    left, right = st.columns([9, 11], gap="medium")
    with left:
        st.latex(r"\nabla J(\theta) = \frac{1}{T} \sum_{\text{pairs } (c,\, o)} \nabla J_{c,o}(\theta)")
        st.write(f"From the present J(θ) = **{now:.4f}**, with α = {lr:g}:")
        values = [*after, epoch]
        markup.table(
            {
                "step": ["one stochastic", "one full-batch", "an epoch of stochastic"],
                "pairs read": [1, pairs, pairs],
                "J(θ) after": values,
                "change": [value - now for value in values],
            },
            "steps",
            digits=4,
        )
        better = (
            "the stochastic steps get further"
            if epoch < after[1]
            else "the full batch does better here: at this α the stochastic steps are mostly noise"
        )
        st.write(
            f"The full gradient points straight downhill, but must read all {pairs:,} pairs for one step. "
            "One pair's gradient "
            f"is a noisy guess at it, and can point quite another way. For the same reading, {better}."
        )
    with right:
        markup.show(_summed_gradients(session, goal.gradient(before)), "summed")
    transport.history_slider(session)


def convergence(session: Session) -> None:
    lesson = session.lesson
    numbers, states = lesson.history(max(session.update.number, 10 * len(lesson.pairs)), 100)
    cosines = np.array([own_cosines(state) for state in states])
    left, right = st.columns([3, 1], gap="medium")
    with left:
        figure = charts.lines(
            {"mean over all words": (numbers, cosines.mean(axis=1))},
            "updates done",
            "cos(u, v) of one word",
            440,
            yaxis_range=[-1.05, 1.05],
        )
        figure.update_traces(line={"width": 4, "color": CENTRE})
        for word, curve in list(zip(lesson.words, cosines.T, strict=True))[:20]:
            figure.add_scatter(
                x=numbers,
                y=curve,
                name=escape(word),
                mode="lines",
                showlegend=False,
                opacity=0.5,
                line={"width": 1, "color": NEUTRAL},
            )
        markup.chart(figure.update_layout(showlegend=True), "cosines")
    with right:
        final = float(cosines[-1].mean())
        st.markdown("**Do u and v converge?**")
        st.write(
            f"Some notes claim that a word's two vectors become one. Then every line would climb to 1. After "
            f"{numbers[-1]:,} updates the mean is **{final:.2f}**, and {int((cosines[-1] < 0).sum())} of "
            f"{len(lesson.words)} are below 0."
        )
        st.write(
            "Their dot product scores a word as its own neighbour, which it seldom is. Nothing pulls them "
            "together."
        )
        with section():
            origin = Choice(runs.DEFAULT).vectors().origin
            assert origin.centre is not None and origin.outside is not None
            st.write(
                "After a full run on `glosses` the mean is "
                f"**{own_cosines(State(origin.centre, origin.outside)).mean():.2f}**."
            )
