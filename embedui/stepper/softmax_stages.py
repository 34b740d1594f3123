"""From dot products to both gradients, under the full softmax."""

from functools import partial

import numpy as np

from embedcore.messages import msg, sentences
from embedcore.trace.gradients import SoftmaxTrace
from embedui.figures import formulas
from embedui.figures.colours import GRADIENT
from embedui.figures.formulas import from_log, lines, num, term, total, vec
from embedui.figures.numbers import amount
from embedui.frame.escaping import tex
from embedui.frame.language import tr
from embedui.stepper import captions as say
from embedui.stepper import pictures
from embedui.stepper.stage import Prediction, Stage, source_of

source = partial(source_of, "trace.gradients:trace_softmax")


def percent(share: float) -> str:
    return f"{amount(100 * share)}%"


def dot_product_numbers(p: Prediction) -> str:
    u = p.U[p.trace.target]
    products = total([rf"{term(a)} \times {term(b)}" for a, b in zip(u, p.v, strict=True)], 2)
    return lines(rf"{p.target_tex}^\top {p.input_tex} &= {products}", rf"&= {num(u @ p.v)}")


def softmax_stages(p: Prediction) -> list[Stage]:
    assert isinstance(p.trace, SoftmaxTrace)
    builders = (_dot_products, _exponents, _probabilities, _loss, _input_gradient, _outside_gradients)
    return [build(p, p.trace) for build in builders]


def _dot_products(p: Prediction, t: SoftmaxTrace) -> Stage:
    return Stage(
        msg("Scores are dot products"),
        rf"s_w = u_w^\top {p.input_tex} \quad {tex(tr('for every word w'))}",
        dot_product_numbers(p),
        partial(pictures.softmax_columns, p, 1),
        sentences(
            msg("A dot product is large when two vectors are long and point the same way."),
            say.about_rank(p, t.scores),
        ),
        source("dot products"),  # not translated
        msg(
            "Where will {word} rank among the {size:,} words? What makes a dot product large?",
            word=p.target,
            size=len(p.words),
        ),
    )


def _exponents(p: Prediction, t: SoftmaxTrace) -> Stage:
    less = f" - {term(t.shift)}" if t.shift else ""
    return Stage(
        msg("Exponentials, and their sum Z"),
        rf"Z = \sum_w \exp(u_w^\top {p.input_tex}{' - M' * bool(t.shift)})",
        lines(
            rf"\exp({num(t.scores[t.target])}{less}) &= {num(t.exponents[t.target])}",
            rf"Z &= {total([num(e) for e in t.exponents[:4]])} = {num(t.Z)}",
        ),
        partial(pictures.softmax_columns, p, 2),
        say.about_exponents(t),
        source("exponents"),
        msg("What happens to a negative score? Over what does Z sum: the text, or the vocabulary?"),
    )


def _probabilities(p: Prediction, t: SoftmaxTrace) -> Stage:
    chance, blind = t.probabilities[t.target], percent(1 / len(p.words))
    score = rf"{p.target_tex}^\top {p.input_tex}{' - M' * bool(t.shift)}"
    return Stage(
        msg("Softmax probabilities"),
        rf"{p.probability_tex} = \frac{{\exp({score})}}{{Z}}",
        rf"{p.probability_tex} = \frac{{{num(t.exponents[t.target])}}}{{{num(t.Z)}}} = {num(chance)}",
        partial(pictures.softmax_columns, p, 3),
        msg(
            "Dividing by Z makes the probabilities sum to 1. The model gives {word} **{chance}**; a "
            "uniform guess would give {blind}.",
            word=p.target,
            chance=percent(chance),
            blind=blind,
        ),
        source("probabilities"),
        msg(
            "Will the probability of {word} be above or below {blind}, the probability of a uniform guess?",
            word=p.target,
            blind=blind,
        ),
    )


def _loss(p: Prediction, t: SoftmaxTrace) -> Stage:
    size, chance = len(p.words), t.probabilities[t.target]
    return Stage(
        msg("The loss"),
        rf"J = -\log {p.probability_tex} = {'M ' * bool(t.shift)}-{p.target_tex}^\top {p.input_tex} + \log Z",
        lines(
            rf"J &= -\log {num(chance) if chance else from_log(-t.loss)}",
            rf"&= {num(t.shift - t.scores[t.target])} + {term(np.log(t.Z))} = {num(t.loss)}",
        ),
        partial(pictures.loss_curve, p),
        sentences(
            msg(
                "The cross-entropy loss is the negative log probability of {word}. It is 0 at a "
                "probability of 1, and grows without limit as the probability nears 0.",
                word=p.target,
            ),
            say.about_loss(t.loss, size),
            msg("To lower the loss, raise the true word's score or lower the other scores."),
        ),
        source("loss"),
        msg(
            "A uniform guess has a loss of log {size} = {blind:.2f}. Is this loss higher or lower?",
            size=size,
            blind=np.log(size),
        ),
    )


def _input_gradient(p: Prediction, t: SoftmaxTrace) -> Stage:
    expected = rf"\underbrace{{\sum_w P(w \mid {p.condition})\, u_w}}_{{{tex(tr('expected'))}}}"
    observed = rf"\underbrace{{{p.target_tex}}}_{{{tex(tr('observed'))}}}"
    return Stage(
        msg("The gradient for the centre vector")
        if p.from_centre
        else msg("The gradient for the pooled context h"),
        f"{formulas.partial(p.input_name)} = {expected} - {observed}",
        f"= {vec(t.expected)} - {vec(p.U[t.target], p.target_colour)} = {vec(t.grad_v, GRADIENT)}",
        partial(pictures.centre_gradient, p),
        sentences(
            msg(
                "The expected vector is the average of all the vectors u, weighted by their "
                "probabilities. The observed vector is that of {word}.",
                word=p.target,
            ),
            say.about_gap(t.grad_v),
        ),
        source("centre gradient"),  # not translated
        msg("Which way should the input vector move? When would its gradient be zero?"),
    )


def _outside_gradients(p: Prediction, t: SoftmaxTrace) -> Stage:
    rival = int(np.where(np.arange(len(p.words)) == t.target, -np.inf, t.scores).argmax())
    chance, v = rf"P(w \mid {p.condition})", p.input_tex
    if_true = rf"({chance} - 1)\, {v} & {tex(tr('w is the true word'))}"
    otherwise = rf"{chance}\, {v} & {tex(tr('otherwise'))}"
    return Stage(
        msg("The gradients for the outside vectors"),
        rf"{formulas.partial('u_w')} = \begin{{cases}}{if_true} \\ {otherwise}\end{{cases}}",
        r"\small"
        + lines(
            rf"{p.u_of(word)}:\; {num(t.errors[word])} {vec(p.v, p.input_colour)} &= "
            rf"{vec(t.grad_U[word], GRADIENT)}"
            for word in (t.target, rival)
        ),
        partial(pictures.outside_gradients, p),
        say.about_pushes(p, t),
        source("outside gradients"),  # not translated
        msg(
            "How many of the {size:,} outside vectors will move? Which one goes a different way from the "
            "rest?",
            size=len(p.words),
        ),
    )
