"""From dot products to both gradients, under the full softmax."""

from functools import partial

import numpy as np

from embedcore.trace.gradients import SoftmaxTrace
from embedui.figures import formulas
from embedui.figures.colours import GRADIENT
from embedui.figures.formulas import lines, num, term, total, vec
from embedui.figures.numbers import number
from embedui.frame.literal import plain
from embedui.widgets.stepper import arrows, pictures
from embedui.widgets.stepper.prediction import Prediction
from embedui.widgets.stepper.stage import Stage, source_of


def dot_product_numbers(p: Prediction) -> str:
    u = p.U[p.trace.target]
    products = total([rf"{term(a)} \times {term(b)}" for a, b in zip(u, p.v, strict=True)], 2)
    return lines(rf"{p.target_tex}^\top {p.input_tex} &= {products}", rf"&= {num(u @ p.v)}")


def softmax_stages(p: Prediction) -> list[Stage]:
    t = p.trace
    assert isinstance(t, SoftmaxTrace)
    o, size, v, u, P, given = (
        t.target,
        len(p.words),
        p.input_tex,
        p.target_tex,
        p.probability_tex,
        p.condition,
    )
    chance, rank, top = t.probabilities[o], 1 + int((t.scores > t.scores[o]).sum()), int(t.scores.argmax())
    rival = int(np.where(np.arange(size) == o, -np.inf, t.scores).argmax())
    source, less = (
        partial(source_of, "trace.gradients:trace_softmax"),
        f" - {term(t.shift)}" if t.shift else "",
    )
    return [
        Stage(
            "Dot products",
            rf"s_w = u_w^\top {v} \quad \text{{for every word }} w",
            dot_product_numbers(p),
            partial(pictures.softmax_columns, p, 1),
            "A dot product is large when two vectors are long and point the same way. The true word, "
            f"{p.target}, "
            + (
                f"scores highest of all {size:,}."
                if rank == 1
                else f"ranks {rank:,} of {size:,}; **{plain(p.words[top])}** scores highest."
            ),
            source("dot products"),
            f"Where will {p.target} rank among the {size:,} words? What makes a dot product large?",
        ),
        Stage(
            "Exponents, and their sum Z",
            rf"Z = \sum_{{w \in V}} \exp(u_w^\top {v}{' - M' * bool(t.shift)})",
            lines(
                rf"\exp({num(t.scores[o])}{less}) &= {num(t.exponents[o])}",
                rf"Z &= {total([num(e) for e in t.exponents[:4]])} = {num(t.Z)}",
            ),
            partial(pictures.softmax_columns, p, 2),
            "exp makes every score positive and widens the gaps. Z runs over the whole vocabulary, "
            f"{size:,} words "
            "here and a million in practice: that is what makes the softmax slow."
            + f" **The maximum, M = {number(t.shift)}, is subtracted** from every score so that exp stays "
            "in range; it cancels in the next stage." * bool(t.shift),
            source("exponents"),
            "What happens to the negative scores? Over what does Z sum: the text, or the vocabulary?",
        ),
        Stage(
            "Probabilities",
            rf"{P} = \frac{{\exp({u}^\top {v}{' - M' * bool(t.shift)})}}{{Z}}",
            rf"{P} = \frac{{{num(t.exponents[o])}}}{{{num(t.Z)}}} = {num(chance)}",
            partial(pictures.softmax_columns, p, 3),
            f"Dividing by Z makes the column sum to 1. The model gives {p.target} **{chance:.1%}**; a blind "
            f"guess would give {1 / size:.1%}.",
            source("probabilities"),
            f"Will {p.target} get more or less than a blind guess's {1 / size:.1%}?",
        ),
        Stage(
            "The loss",
            rf"J = -\log {P} = -{u}^\top {v} + \log Z",
            lines(
                rf"J &= -\log {num(chance)}",
                rf"&= {num(t.shift - t.scores[o])} + {term(np.log(t.Z))} = {num(t.loss)}",
            ),
            partial(pictures.loss_curve, p),
            f"The loss is the model's surprise at {p.target}: 0 for certainty, and without limit as its "
            "probability "
            f"nears 0. Here it is {'above' if t.loss > np.log(size) else 'below'} a blind guess's "
            f"{np.log(size):.2f}. "
            "To lower it, raise the true word's score or lower all the others'.",
            source("loss"),
            f"A blind guess loses log {size} = {np.log(size):.2f}. Is this loss higher or lower?",
        ),
        Stage(
            f"The gradient for {'the centre vector' if p.from_centre else 'the context'}",
            rf"{formulas.partial(p.input_name)} = \underbrace{{\sum_w P(w \mid {given})\, "
            rf"u_w}}_{{\text{{expected}}}} - \underbrace{{{u}}}_{{\text{{observed}}}}",
            rf"= {vec(t.expected)} - {vec(p.U[o], p.target_colour)} = {vec(t.grad_v, GRADIENT)}",
            partial(arrows.centre_gradient, p),
            "The model expected the average of all the rings, weighted by their probabilities, and saw "
            f"{p.target}. "
            f"The :green[gradient] is the gap, {number(float(np.linalg.norm(t.grad_v)), 2)} long. The "
            "update goes "
            "against it: towards what was observed.",
            source("centre gradient"),
            "Which way should the input vector move? When would its gradient be zero?",
        ),
        Stage(
            "The gradients for the outside vectors",
            rf"{formulas.partial('u_w')} = \begin{{cases}} (P(w \mid {given}) - 1)\, {v} & w \text{{ is the "
            rf"true word}} \\ P(w \mid {given})\, {v} & \text{{otherwise}} \end{{cases}}",
            r"\small"
            + lines(
                rf"{p.u_of(word)}:\; {num(t.errors[word])} {vec(p.v, p.input_colour)} &= "
                rf"{vec(t.grad_U[word], GRADIENT)}"
                for word in (o, rival)
            ),
            partial(arrows.outside_gradients, p),
            f"{p.target} is pulled along the input vector. The other {size - 1:,} are pushed the opposite "
            "way, "
            f"**{plain(p.words[rival])}** hardest, as it took the most probability. The pushes add up to "
            "the pull.",
            source("outside gradients"),
            f"How many of the {size:,} outside vectors will move? Which one goes a different way from the "
            "rest?",
        ),
    ]
