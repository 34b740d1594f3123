"""From drawing negatives to both gradients, under negative sampling."""

from collections import Counter
from functools import partial

import numpy as np

from embedcore.messages import msg, sentences
from embedcore.text.vocabulary import Vocabulary
from embedcore.trace.gradients import SamplingTrace
from embedui.figures import formulas
from embedui.figures.colours import GRADIENT, NEGATIVE
from embedui.figures.formulas import U_K, lines, num, term, tint, total, vec
from embedui.frame.escaping import plain, tex
from embedui.frame.language import tr
from embedui.stepper import captions as say
from embedui.stepper import pictures
from embedui.stepper.softmax_stages import dot_product_numbers, percent
from embedui.stepper.stage import Prediction, Stage, source_of

source = partial(source_of, "trace.gradients:trace_sampling")


def sampling_stages(p: Prediction, vocabulary: Vocabulary) -> list[Stage]:
    assert isinstance(p.trace, SamplingTrace)
    return [_noise(p, p.trace, vocabulary), *stages_after_sampling(p)]


def stages_after_sampling(p: Prediction) -> list[Stage]:
    assert isinstance(p.trace, SamplingTrace)
    builders = (_dot_products, _sigmoids, _loss, _centre_gradient, _outside_gradients)
    return [build(p, p.trace) for build in builders]


def _noise(p: Prediction, t: SamplingTrace, vocabulary: Vocabulary) -> Stage:
    counts, noise, first = vocabulary.counts, vocabulary.noise_distribution(), t.rows[1]
    chance, count = f"P_{{{tex(tr('noise'))}}}", tex(tr("count"))
    return Stage(
        msg("Draw the negative samples"),
        rf"{chance}(w) = \frac{{{count}(w)^{{3/4}}}}{{\sum_{{w'}} {count}(w')^{{3/4}}}}",
        rf"{chance}({tint(NEGATIVE, tex(p.words[first]))}) = "
        rf"\frac{{{counts[first]}^{{3/4}}}}{{{num((counts**0.75).sum())}}} = {num(noise[first])}",
        partial(pictures.noise_table, p, counts, noise),
        sentences(
            msg(
                "Instead of all {size:,} words, {word} is contrasted with k = {k} sampled from the "
                "noise distribution: {drawn}.",
                size=len(p.words),
                word=p.target,
                k=len(t.rows) - 1,
                drawn=[_negative(p.words[word]) for word in t.rows[1:]],
            ),
            say.about_noise(counts),
            say.about_draws(t),
        ),
        source_of("text.vocabulary:noise_distribution"),
        msg("Which word is likeliest to be sampled? Could the true word be sampled?"),
    )


def _negative(word: str) -> str:
    return f":violet[**{plain(word)}**]"


def _dot_products(p: Prediction, t: SamplingTrace) -> Stage:
    return Stage(
        msg("Scores are dot products"),
        rf"s_w = u_w^\top {p.input_tex} \quad {tex(tr('for the true word and each negative sample'))}",
        dot_product_numbers(p),
        partial(pictures.sampling_columns, p, 1),
        say.about_saving(len(t.rows), len(p.words)),
        source("dot products"),  # not translated
        msg("How many dot products are needed now?"),
    )


def _sigmoids(p: Prediction, t: SamplingTrace) -> Stage:
    return Stage(
        msg("The sigmoid σ"),
        r"\sigma(s) = \frac{1}{1 + e^{-s}}",
        rf"\sigma({p.target_tex}^\top {p.input_tex}) = \frac{{1}}{{1 + e^{{{num(-t.scores[0])}}}}} = "
        f"{num(t.sigmoids[0])}",
        partial(pictures.sampling_columns, p, 2),
        sentences(
            msg("Each row is a binary classification: is this pair real, or noise?"),
            msg(
                "The model gives the pair with {word} a probability of {sure} of being real.",
                sure=percent(t.sigmoids[0]),
                word=p.target,
            ),
            say.about_sigmoids(t.sigmoids.sum()),
        ),
        source("sigmoids"),
        msg("Will the sigmoids sum to 1?"),
    )


def _loss(p: Prediction, t: SamplingTrace) -> Stage:
    v = p.input_tex
    return Stage(
        msg("The loss"),
        rf"J = -\log \sigma({p.target_tex}^\top {v}) - \sum_k \log \sigma(-{U_K}^\top {v})",
        rf"J = {total([num(loss) for loss in t.losses], 4)} = {num(t.loss)}",
        partial(pictures.sampling_columns, p, 3),
        sentences(
            msg("The loss is lowest when σ is 1 for the true word and 0 for each negative sample."),
            say.about_costs(p, t),
            msg(
                "With σ = ½ in every row, the loss would be {rows} × log 2 = {blind:.2f}.",
                rows=len(t.rows),
                blind=len(t.rows) * np.log(2),
            ),
        ),
        source("loss"),
        msg("Which row will have the highest loss?"),
    )


def _centre_gradient(p: Prediction, t: SamplingTrace) -> Stage:
    true = f"{num(t.errors[0])} {vec(p.U[t.target], p.target_colour)}"
    negatives = f"{term(t.errors[1])} {vec(p.U[t.rows[1]], NEGATIVE)}" + r" + \dots" * (len(t.rows) > 2)
    return Stage(
        msg("The gradient for the centre vector"),
        rf"{formulas.partial(p.input_name)} = (\sigma(s_o) - 1)\, {p.target_tex} + "
        rf"\sum_k \sigma(s_k)\, {U_K}",
        rf"\small = {true} + {negatives} = {vec(t.grad_v, GRADIENT)}",
        partial(pictures.centre_gradient, p),
        sentences(
            msg(
                "Each vector u is weighted by its prediction error, and the figure adds the terms head "
                "to tail. The :violet[negative samples] replace the softmax's expected vector."
            ),
            say.about_direction(p),
        ),
        source("centre gradient"),  # not translated
        msg("What replaces the expected vector of the softmax's gradient?"),
    )


def _weight(t: SamplingTrace, word: int) -> str:
    """What multiplies v_c in the word's gradient: a term as the true word, and one for all its draws."""
    terms = [num(t.errors[0])] if word == t.target else []
    draws = t.errors[1:][t.rows[1:] == word]
    if len(draws):
        terms.append(rf"{len(draws)} \times " * (len(draws) > 1) + num(draws[0]))
    return f"({' + '.join(terms)})" if len(terms) > 1 else terms[0]


def _outside_gradients(p: Prediction, t: SamplingTrace) -> Stage:
    negatives = Counter(word for word in t.rows.tolist() if word != t.target)
    worked = [t.target, *(word for word, _ in negatives.most_common(1))]
    v = p.input_tex
    return Stage(
        msg("The gradients for the outside vectors"),
        rf"{formulas.partial('u_o')} = (\sigma(s_o) - 1)\, {v} \qquad {formulas.partial('u_k')} = "
        rf"\sigma(s_k)\, {v}",
        r"\small"
        + lines(
            rf"{p.u_of(word)}:\; {_weight(t, word)} {vec(p.v, p.input_colour)} &= "
            rf"{vec(t.grad_U[word], GRADIENT)}"
            for word in worked
        ),
        partial(pictures.outside_gradients, p),
        say.about_pulls(p, t),
        source("outside gradients"),  # not translated
        msg("How many of the {size:,} outside vectors will move?", size=len(p.words)),
    )
