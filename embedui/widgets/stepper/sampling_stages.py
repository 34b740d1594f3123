"""From drawing negatives to both gradients, under negative sampling."""

from functools import partial

import numpy as np

from embedcore.text.vocabulary import Vocabulary
from embedcore.trace.gradients import SamplingTrace
from embedui.figures import formulas
from embedui.figures.colours import GRADIENT, NEGATIVE
from embedui.figures.formulas import U_K, lines, num, term, tint, total, vec
from embedui.frame.literal import plain, tex
from embedui.widgets.stepper import arrows, pictures
from embedui.widgets.stepper.prediction import Prediction
from embedui.widgets.stepper.softmax_stages import dot_product_numbers
from embedui.widgets.stepper.stage import Stage, source_of


def sampling_stages(p: Prediction, vocabulary: Vocabulary) -> list[Stage]:
    t = p.trace
    assert isinstance(t, SamplingTrace)
    v, u, size, k, first = p.input_tex, p.target_tex, len(p.words), len(t.rows) - 1, int(t.rows[1])
    counts, noise, source = (
        vocabulary.counts,
        vocabulary.noise_distribution(),
        partial(source_of, "trace.gradients:trace_sampling"),
    )
    drawn = ", ".join(f":violet[**{plain(p.words[word])}**]" for word in t.rows[1:])
    remarks = " A word drawn twice counts twice." * (len(set(t.rows[1:])) < k)
    remarks += " The true word was drawn too: it then plays both parts." * (t.target in t.rows[1:])
    pushed = np.outer(t.errors, p.v)
    return [
        Stage(
            "Draw the negatives",
            r"P_\text{noise}(w) = \frac{\text{count}(w)^{3/4}}{\sum_{w'} \text{count}(w')^{3/4}}",
            rf"P_\text{{noise}}({tint(NEGATIVE, tex(p.words[first]))}) = "
            rf"\frac{{{counts[first]}^{{3/4}}}}{{{num((counts**0.75).sum())}}} = {num(noise[first])}",
            partial(pictures.noise_table, p, counts, noise),
            f"In place of all {size:,} words, {p.target} is set against k = {k} drawn at random: {drawn}. "
            f"The power ¾ gives rare words a little more than their share.{remarks}",
            source_of("text.vocabulary:noise_distribution"),
            "Which word is likeliest to be drawn? Could the true word be?",
        ),
        Stage(
            "Dot products",
            rf"s_w = u_w^\top {v} \quad \text{{for the true word and each negative}}",
            dot_product_numbers(p),
            partial(pictures.sampling_columns, p, 1),
            f"Only k + 1 = {k + 1} dot products are needed, however large the vocabulary. The softmax took "
            f"{size:,}.",
            source("dot products"),
            "How many dot products are needed now?",
        ),
        Stage(
            "Sigmoids",
            r"\sigma(s) = \frac{1}{1 + e^{-s}}",
            rf"\sigma({u}^\top {v}) = \frac{{1}}{{1 + e^{{{num(-t.scores[0])}}}}} = {num(t.sigmoids[0])}",
            partial(pictures.sampling_columns, p, 2),
            f"Each row asks its own question: is this pair real, or noise? The model is {t.sigmoids[0]:.0%} "
            "sure of "
            f"{p.target}. There is no Z, and the column need not sum to 1: here it makes "
            f"{t.sigmoids.sum():.2f}.",
            source("sigmoids"),
            "Will this column sum to 1?",
        ),
        Stage(
            "The loss",
            rf"J = -\log \sigma({u}^\top {v}) - \sum_k \log \sigma(-{U_K}^\top {v})",
            rf"J = {total([num(loss) for loss in t.losses], 4)} = {num(t.loss)}",
            partial(pictures.sampling_columns, p, 3),
            "The true word's σ should be 1 and each negative's 0. "
            f"**{plain(p.words[t.rows[t.losses.argmax()]])}** costs "
            f"most. A model that knew nothing would lose {k + 1} × log 2 = {(k + 1) * np.log(2):.2f}.",
            source("loss"),
            "Which row will cost the most?",
        ),
        Stage(
            "The gradient for the centre vector",
            rf"{formulas.partial(p.input_name)} = (\sigma(s_o) - 1)\, {u} + \sum_k \sigma(s_k)\, {U_K}",
            rf"\small = {num(t.errors[0])} {vec(p.U[t.target], p.target_colour)} + {term(t.errors[1])} "
            rf"{vec(p.U[first], NEGATIVE)}" + r"+ \dots" * (k > 1) + f" = {vec(t.grad_v, GRADIENT)}",
            partial(arrows.centre_gradient, p),
            "Each vector is weighted by how wrong the model was about it; the picture lays the terms head "
            "to tail. "
            "The :violet[negatives] stand in for the softmax's expected term. Against the :green[gradient] "
            f"is towards {p.target}.",
            source("centre gradient"),
            "What takes the place of the softmax's expected term?",
        ),
        Stage(
            "The gradients for the outside vectors",
            rf"{formulas.partial('u_o')} = (\sigma(s_o) - 1)\, {v} \qquad {formulas.partial('u_k')} = "
            rf"\sigma(s_k)\, {v}",
            r"\small"
            + lines(
                rf"{p.u_of(t.rows[i])}:\; {num(t.errors[i])} {vec(p.v, p.input_colour)} &= "
                rf"{vec(pushed[i], GRADIENT)}"
                for i in (0, 1)
            ),
            partial(arrows.outside_gradients, p),
            f"{p.target} is pulled and the :violet[negatives] are pushed. Only **{len(set(t.rows))} of the "
            f"{size:,} rows** "
            f"of U change (k + 1 = {k + 1} at most), where the softmax changes them all.{remarks}",
            source("outside gradients"),
            f"How many of the {size:,} outside vectors will move?",
        ),
    ]
