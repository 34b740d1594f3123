"""One update of CBOW, and one of the Collobert and Weston (C&W) scorer, as stages."""

from functools import partial

import numpy as np

from embedcore.messages import msg
from embedcore.trace.cbow import cbow_update
from embedcore.trace.gradients import trace_softmax
from embedcore.trace.ranking import RankingUpdate
from embedui.figures import formulas
from embedui.figures.colours import CENTRE, GRADIENT, NEGATIVE, OUTSIDE
from embedui.figures.formulas import lines, num, term, tint, total, vec
from embedui.figures.plane import Plane
from embedui.figures.tables import heatmap, html_table, side_by_side
from embedui.figures.text import note, sentence, window_roles
from embedui.frame.escaping import plain, tex
from embedui.frame.language import tr
from embedui.stepper import pictures
from embedui.stepper.skipgram_stages import whole_text
from embedui.stepper.softmax_stages import softmax_stages
from embedui.stepper.stage import Prediction, Stage, source_of
from embedui.views.models.captions import (
    about_cbow_steps,
    about_cbow_window,
    about_margin,
    about_pooling,
    about_ranking_update,
)
from embedui.views.models.controls import WINDOW_SIZE, Window

CBOW_NAMES = [
    msg("Window"),
    msg("Pool"),
    msg("Scores"),
    msg("Exponentials"),
    msg("Softmax"),
    msg("Loss"),
    "∂J/∂h",
    "∂J/∂u",
    msg("Update"),
]
CBOW_SYMBOLS = msg(
    "Symbols: CBOW is continuous bag of words. c is the centre word, and h pools the input vectors v (rows"
    " of V) of the n context words. u is a word's output vector, a row of U. m is the window size, J the "
    "loss, α the learning rate and Z the softmax's denominator."
)


def cbow_stages(window: Window, combine: str) -> list[Stage]:
    lesson, context = window.lesson, window.context
    before, lr, words = lesson.update(0).before, lesson.settings.lr, lesson.words
    update = cbow_update(before, context, window.centre, combine, lr)
    p = Prediction(words, "h", update.h, before.U, update.trace, from_centre=False)
    again = trace_softmax(update.weight * update.after.V[context].sum(axis=0), update.after.U, window.centre)
    share, H = r"\tfrac{1}{n}" * (combine == "mean"), p.input_tex
    names = [words[word] for word in context]
    worked = max(context, key=context.count)  # a repeated word, if there is one, shows its several steps
    places = context.count(worked)
    steps = rf"{places} \times " * (places > 1)
    return [
        Stage(
            msg("The context window"),
            rf"P({tint(CENTRE, 'w_t')} \mid {tint(OUTSIDE, 'w_{t-m}, …, w_{t+m}')})",
            rf"P({tint(CENTRE, tex(words[window.centre]))} \mid "
            rf"{tint(OUTSIDE, tex(', '.join(names)))})",
            lambda: (
                note(msg("Click any word to make it the centre word:"))
                + whole_text(window.corpus, window.position, WINDOW_SIZE)
            ),
            about_cbow_window(names, p.target),
            source_of("trace.cbow:cbow_update"),
        ),
        Stage(
            msg("Pool the context vectors"),
            rf"{H} = {share} \sum_j v_{{w_{{t+j}}}}",
            rf"\small {H} = {update.weight:.3g} "
            rf"\left({total([vec(before.V[word]) for word in context])}\right) = {vec(update.h, OUTSIDE)}",
            partial(pictures.lookup, p, before.V, context),
            about_pooling(names),
            source_of("trace.cbow:cbow_update", "pool"),
        ),
        *softmax_stages(p),
        Stage(
            msg("The update"),
            rf"v_j \leftarrow v_j - \alpha {share} {formulas.partial('h')} \qquad u_w \leftarrow u_w - "
            rf"\alpha {formulas.partial('u_w')}",
            r"\small"
            + lines(
                rf"v_{{{tex(words[worked])}}} &\leftarrow {vec(before.V[worked], OUTSIDE)} - {steps}{lr:g} "
                rf"{vec(update.grad_V[worked] / places, GRADIENT)} = {vec(update.after.V[worked], OUTSIDE)}",
                rf"J &: {num(update.trace.loss)} \to {num(again.loss)}",
            ),
            partial(pictures.movement, p, context, [before], update.after),
            about_cbow_steps(names, 2 * before.V.size),
            source_of("trace.cbow:cbow_update", "update"),
        ),
    ]


RANKING_NAMES = [msg("Corrupt"), msg("Convolve"), msg("Score"), msg("Hinge loss"), msg("Update")]
RANKING_SYMBOLS = msg(
    "Symbols: C&W is Collobert and Weston's model. s is the true window, z the corrupted window and g a "
    "window's score. v is a word vector and c a convolution's output. W, w and b are the network's weights"
    " and biases, θ is all the parameters, J the loss and α the learning rate."
)


def ranking_stages(window: Window, replacement: int, update: RankingUpdate) -> list[Stage]:
    words, V, lr = window.lesson.words, window.lesson.update(0).before.V, window.lesson.settings.lr
    true = [name or "–" for name in window.names(window.ids)]
    false = [*true[:WINDOW_SIZE], words[replacement], *true[WINDOW_SIZE + 1 :]]
    sides, units = (
        {tr("true window s"): true, tr("corrupted window z"): false},
        [str(unit + 1) for unit in range(len(update.output))],
    )
    rows = np.array([V[word] if word is not None else np.zeros(V.shape[1]) for word in window.ids])
    g_s, g_z = update.scores
    centre, noise = f":blue[**{plain(true[WINDOW_SIZE])}**]", f":violet[**{plain(false[WINDOW_SIZE])}**]"

    def weighted(hidden: np.ndarray) -> str:
        return total([f"{term(w, 2)} × {num(h, 2)}" for w, h in zip(update.output, hidden, strict=True)])

    def embedded() -> str:
        swapped = np.vstack([rows[:WINDOW_SIZE], V[replacement], rows[WINDOW_SIZE + 1 :]])
        tables = [
            heatmap(matrix, names, ["1", "2"], title, colours={WINDOW_SIZE: colour})
            for matrix, (title, names), colour in zip(
                (rows, swapped), sides.items(), (CENTRE, NEGATIVE), strict=True
            )
        ]
        return (
            sentence(true, window_roles(WINDOW_SIZE, WINDOW_SIZE))
            + sentence(false, window_roles(WINDOW_SIZE, WINDOW_SIZE) | {WINDOW_SIZE: "negative"})
            + side_by_side(*tables)
        )

    def convolved() -> str:
        return "".join(
            heatmap(
                features,
                [" ".join(names[i : i + 3]) for i in range(len(features))],
                units,
                tr("{window}: filter outputs", window=title),
            )
            for features, (title, names) in zip(update.features, sides.items(), strict=True)
        )

    def moved() -> str:
        plane = Plane()
        for word in dict.fromkeys([window.centre, replacement, *window.context]):
            plane.point(
                update.V_after[word],
                {window.centre: CENTRE, replacement: NEGATIVE}.get(word, OUTSIDE),
                words[word],
            )
            plane.arrow(V[word], update.V_after[word], GRADIENT)
        return plane.svg()

    def margins() -> str:
        columns = {
            tr("when"): [tr("before the update"), tr("after the update")],
            "g(s)": [g_s, update.scores_after[0]],
            "g(z)": [g_z, update.scores_after[1]],
            tr("loss"): [update.loss, update.loss_after],
        }
        return html_table(columns, [tr("loss")])

    return [
        Stage(
            msg("Corrupt the window, and look up the embeddings"),
            rf"s = (w_{{t-m}}, …, {tint(CENTRE, 'w_t')}, …, w_{{t+m}}) \qquad z = (…, "
            rf"{tint(NEGATIVE, 'w')}, …)",
            rf"{vec(V[window.centre], CENTRE)} \;\to\; {vec(V[replacement], NEGATIVE)}",
            embedded,
            msg(
                "C&W does not predict a word. It learns to score the true window above a corrupted one,"
                " in which {centre} is replaced by {noise}. In training, replacements are sampled by "
                "frequency, so that rarity alone does not reveal them.",
                centre=centre,
                noise=noise,
            ),
            source_of("models.collobert_weston:corrupt"),
        ),
        Stage(
            msg("A shallow convolution"),
            r"c_t = \max(0,\; W_c\, [v_t; v_{t+1}; v_{t+2}] + b_c)",
            rf"c_1(s) = {vec(update.features[0, 0], CENTRE)} \qquad c_1(z) = "
            rf"{vec(update.features[1, 0], NEGATIVE)}",
            convolved,
            msg(
                "The same {filters} filters are applied to every three consecutive words. The vectors "
                "are concatenated, not added, so word order matters.",
                filters=len(units),
            ),
            source_of("models.collobert_weston:features"),
        ),
        Stage(
            msg("A small network scores the window"),
            r"g = w^\top \max(0,\; W_h\, [c_1; c_2; …] + b_h)",
            r"\small"
            + lines(
                rf"g({name}) &= "
                rf"{weighted(hidden)} "
                rf"= {num(score)}"
                for name, hidden, score in zip("sz", update.hidden, update.scores, strict=True)
            ),
            lambda: heatmap(
                np.vstack([update.hidden, update.output]),
                [*sides, tr("weights w")],
                units,
                tr("hidden units"),
            ),
            msg(
                "The score g is trained to be high for real text. Nothing is summed over the "
                "vocabulary, so the softmax's cost is avoided."
            ),
            source_of("models.collobert_weston:score"),
        ),
        Stage(
            msg("The hinge loss"),
            r"J = \max(0,\; 1 - (g(s) - g(z)))",
            rf"J = \max(0,\; 1 - ({num(g_s)} - {term(g_z)})) = {num(update.loss)}",
            margins,
            about_margin(g_s, g_z),
            source_of("models.collobert_weston:loss"),
        ),
        Stage(
            msg("The update"),
            r"\theta \leftarrow \theta - \alpha" + formulas.partial(r"\theta"),
            r"\small"
            + lines(
                [
                    rf"v_{{{tex(words[word])}}} &\leftarrow {vec(V[word])} - {lr:g} "
                    rf"{vec(update.grad_V[word], GRADIENT)} = {vec(update.V_after[word])}"
                    for word in (window.centre, replacement)
                ],
                rf"J &: {num(update.loss)} \to {num(update.loss_after)}",
            ),
            moved,
            about_ranking_update(update, words),
            source_of("trace.ranking:ranking_update"),
        ),
    ]
