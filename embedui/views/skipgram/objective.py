"""The objective over the whole corpus: J(θ), its full-batch gradient, and whether u and v converge."""

import numpy as np
import streamlit as st

from embedcore.messages import msg, msg_n, sentences
from embedcore.trace.gradients import trace_softmax
from embedcore.trace.lesson import State, log_probabilities, own_cosines, stepped
from embedui.figures import charts
from embedui.figures.colours import CENTRE, GRADIENT, NEUTRAL, OUTSIDE
from embedui.figures.formulas import from_log, lines, num, tint
from embedui.figures.numbers import fixed
from embedui.figures.plane import ORIGIN, Plane, projection_2d
from embedui.figures.text import note
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import escape, plain, tex
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.lessons import need_history, objective_gradient, objective_values, run_updates
from embedui.session import runs
from embedui.session.vectors_ref import VectorsRef
from embedui.views.skipgram import captions, playback
from embedui.views.skipgram.one_update import derivation
from embedui.views.skipgram.playback import Playback
from embedui.widgets import markup

MAX_CURVES = 20
MAX_LABELS = 40  # more could not be read, and each takes longer to place than the last


def _likelihood(session: Playback, value: float) -> None:
    lesson, update, objective = session.lesson, session.update, session.objective
    around = [
        lesson.corpus.tokens[pair.outside] for pair in lesson.pairs if pair.centre == update.pair.centre
    ]
    logs, log_likelihood = log_probabilities(update.v, update.before.U)[around], -value * objective.T
    st.markdown(
        tr(
            "**The likelihood of one window.** The outside words $w_{{t+j}}$, at offsets j from position t,"
            " are assumed independent, given the centre word $w_t$ = :blue[**{word}**]:",
            word=plain(lesson.words[update.c]),
        )
    )
    factors = [
        rf"\underset{{{tint(OUTSIDE, tex(lesson.words[word]))}}}{{{from_log(log)}}}"
        for word, log in zip(around, logs, strict=True)
    ]
    st.latex(
        r"\small"
        + lines(
            r"&\prod_j P(w_{t+j} \mid w_t) = " + from_log(logs.sum()),
            "&= " + r" \times ".join(factors[:4] + [r"\dots"] * (len(factors) > 4)),
        )
    )
    st.markdown(
        tr(
            "**The likelihood L of the whole text**, which has T = {T:,} windows and {pairs:,} pairs:",
            T=objective.T,
            pairs=len(lesson.pairs),
        )
    )
    st.latex(
        lines(
            r"L(\theta) &= \prod_{t=1}^{T} \prod_{j} P(w_{t+j} \mid w_t) = "
            rf"{from_log(log_likelihood)}",
            r"\log L(\theta) &= \sum_{t=1}^{T} \sum_{j} \log P(w_{t+j} \mid w_t) = "
            rf"{num(log_likelihood, 2)}",
            rf"J(\theta) &= -\tfrac{{1}}{{T}} \log L(\theta) = {num(-log_likelihood / objective.T)}",
        )
    )
    st.write(
        tr(
            "The objective J(θ) is the average negative log-likelihood. The log turns the product into a"
            " sum, so each pair adds its own loss and its own gradient."
        )
    )


def show_objective(session: Playback) -> None:
    lesson, objective = session.lesson, session.objective
    numbers, states = need_history(lesson, max(session.update.number, len(lesson.pairs)))
    values = await_result(objective_values(objective, *states))
    (value,) = await_result(objective_values(objective, session.update.before))
    left, right = st.columns([11, 9], gap="medium")
    with left:
        _likelihood(session, value)
    with right:
        figure = charts.lines({"J(θ)": (numbers, values)}, tr("number of updates"), tr("objective J(θ)"), 310)
        figure.add_scatter(
            x=[0, numbers[-1]],
            y=[objective.floor] * 2,
            name=tr("lower bound"),
            mode="lines",
            line={"dash": "dot", "color": NEUTRAL},
        )
        now = {"x": [session.update.number], "y": [value]}
        figure.add_scatter(
            **now, name=tr("current update"), mode="markers", marker={"size": 12, "color": GRADIENT}
        )
        markup.chart(figure, "objective", title=tr("The objective during training"))
        other_loss = msg(
            "Negative sampling minimises a different loss. The chart still shows the full "
            "softmax's objective."
        )
        notice = sentences(
            msg(
                "Each update aims to lower one pair's loss and may raise the loss of other pairs, so "
                "J(θ) need not fall every time."
            ),
            captions.about_lower_bound(objective.floor),
            other_loss if lesson.settings.negatives else None,
        )
        st.write(shown(notice))
    playback.history_slider(session)
    playback.warn_of_divergence(session)
    derivation(sampling=False)


def _summed_gradients(session: Playback, full: State) -> str:
    """Every pair with this centre word adds an arrow; head to tail they make its row of ∇J(θ)."""
    lesson, update, objective = session.lesson, session.update, session.objective
    mine = objective.counts.row == update.c
    words, counts = objective.counts.col[mine], objective.counts.data[mine]
    expected = trace_softmax(update.v, update.before.U, update.o).expected  # whatever the outside word
    parts = counts[:, None] * (expected - update.before.U[words]) / objective.T
    flat, axes = projection_2d(parts)
    plane, corners = Plane(axes=axes), np.vstack([ORIGIN, parts.cumsum(axis=0) @ flat])
    plane.arrow(ORIGIN, full.V[update.c] @ flat, GRADIENT, msg("the sum: ∇J(θ)"))
    for i, (word, count) in enumerate(zip(words, counts, strict=True)):
        current = word == update.o
        plane.arrow(
            corners[i],
            corners[i + 1],
            OUTSIDE if current else NEUTRAL,
            f"{lesson.words[word]} ×{count:.0f}" if current or i < MAX_LABELS else "",
            faint=not current,
        )
    return plane.svg() + note(
        msg_n(
            "The gradient ∂J/∂v({word}) of this word's only pair, divided by the number of windows T.",
            "The gradients ∂J/∂v({word}) of this word's {count:,} pairs, each divided by the number of "
            "windows T, added head to tail.",
            int(counts.sum()),
            word=lesson.words[update.c],
        )
    )


def show_full_batch(session: Playback) -> None:
    lesson, update, objective = session.lesson, session.update, session.objective
    before, lr, pairs = update.before, lesson.settings.lr, len(lesson.pairs)
    later = await_result(run_updates(lesson, update.number + pairs))
    read = later.number - update.number  # fewer than all, if the run ends first
    gradient = await_result(objective_gradient(objective, before))
    now, one, full, epoch = await_result(
        objective_values(objective, before, update.after, stepped(before, gradient, lr), later.before)
    )
    left, right = st.columns([9, 11], gap="medium")
    with left:
        every_pair = rf"{tex(tr('pairs'))}\; (c,\, o)"
        st.latex(rf"\nabla J(\theta) = \frac{{1}}{{T}} \sum_{{{every_pair}}} \nabla J_{{c,o}}(\theta)")
        st.write(
            tr(
                "Stochastic gradient descent (SGD) is compared with a full-batch update, from the "
                "current J(θ) = **{now}** with α = {lr:g}:",
                now=fixed(now, captions.STEP_DIGITS),
                lr=lr,
            )
        )
        many = tr("one epoch of SGD") if read == pairs else tr("SGD until training ends")
        markup.table(
            {
                tr("kind of update"): [tr("one SGD update"), tr("one full-batch update"), many],
                tr("pairs used"): [1, pairs, read],
                tr("J(θ) after"): [one, full, epoch],
                tr("change"): [value - now for value in (one, full, epoch)],
            },
            "steps",
            digits=captions.STEP_DIGITS,
            title=tr("SGD and full-batch updates"),
        )
        other_loss = msg(
            "The SGD updates use negative sampling. The full-batch update and J(θ) use the full softmax."
        )
        notice = sentences(
            msg(
                "A full-batch update follows the exact gradient ∇J(θ), but it needs all {pairs:,} "
                "pairs. One pair's gradient is a noisy estimate of it, and can point in a very "
                "different direction.",
                pairs=pairs,
            ),
            captions.about_batch_vs_sgd(now, full, epoch, read, pairs),
            other_loss if lesson.settings.negatives else None,
        )
        st.write(shown(notice))
    with right:
        markup.show(_summed_gradients(session, gradient), "summed", title=tr("The full-batch gradient"))
    playback.history_slider(session)


def show_convergence(session: Playback) -> None:
    lesson = session.lesson
    numbers, states = need_history(lesson, max(session.update.number, 10 * len(lesson.pairs)), 100)
    cosines = np.array([own_cosines(state) for state in states])
    left, right = st.columns([3, 1], gap="medium")
    with left:
        figure = charts.lines(
            {tr("mean over all words"): (numbers, cosines.mean(axis=1))},
            tr("number of updates"),
            tr("cosine similarity of a word's u and v"),
            440,
            yaxis_range=[-1.05, 1.05],
        )
        figure.update_traces(line={"width": 4, "color": CENTRE})
        for word, curve in list(zip(lesson.words, cosines.T, strict=True))[:MAX_CURVES]:
            figure.add_scatter(
                x=numbers,
                y=curve,
                hovertext=escape(word),
                hoverinfo="x+y+text",
                mode="lines",
                showlegend=False,
                opacity=0.5,
                line={"width": 1, "color": NEUTRAL},
            )
        markup.chart(
            figure.update_layout(showlegend=True),
            "cosines",
            title=tr("Cosine similarity of u and v during training"),
        )
        if len(lesson.words) > MAX_CURVES:
            st.caption(
                tr(
                    "The thin lines are the {drawn} most frequent of the {size:,} words.",
                    drawn=MAX_CURVES,
                    size=len(lesson.words),
                )
            )
    with right:
        st.markdown(tr("**Do a word's u and v become equal?**"))
        claim = msg(
            "Some lecture notes claim that a word's two vectors converge to one. If so, every line "
            "would rise to 1."
        )
        st.write(shown(sentences(claim, captions.about_alignment(cosines[-1], numbers[-1]))))
        own = int(session.objective.counts.diagonal().sum())
        st.write(shown(captions.about_own_pairs(own, len(lesson.pairs))))
        with section():
            origin = VectorsRef(runs.DEFAULT).vectors().origin
            assert origin.centre is not None and origin.outside is not None
            mean = own_cosines(State(origin.centre, origin.outside)).mean()
            st.write(
                tr(
                    "After full training on the corpus {corpus}, the mean cosine is **{mean:.2f}**.",
                    corpus=plain(runs.corpus_label("glosses")),
                    mean=mean,
                )
            )
