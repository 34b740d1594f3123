"""One update of CBOW, and one of C&W, as stages."""

import inspect
from functools import partial

import numpy as np

from embedcore.trace.cbow import cbow_update
from embedcore.trace.gradients import trace_softmax
from embedcore.trace.ranking import RankingUpdate, ranking_update
from embedui.figures.colours import CENTRE, GRADIENT, NEGATIVE, OUTSIDE
from embedui.figures.plane import Plane
from embedui.figures.tables import heatmap, html_table, side_by_side
from embedui.figures.text import note, sentence, window_roles
from embedui.literal import plain, tex
from embedui.modelling.window import REACH, Window
from embedui.stepping import formulas, pictures
from embedui.stepping.formulas import lines, num, term, tint, total, vec
from embedui.stepping.prediction import Prediction
from embedui.stepping.skipgram_stages import whole_text
from embedui.stepping.softmax_stages import softmax_stages
from embedui.stepping.stage import Stage, source_of

CBOW_NAMES = ["Window", "Pool", "Dots", "exp, Z", "P", "Loss", "∂h", "∂u", "Update"]
RANKING_NAMES = ["Corrupt", "Convolve", "Score", "Hinge", "Update"]


def cbow_stages(window: Window, combine: str) -> list[Stage]:
    lesson, context = window.lesson, window.context
    before, lr, words = lesson.update(0).before, lesson.settings.lr, lesson.words
    update = cbow_update(before, context, window.centre, combine, lr)
    p = Prediction(words, "h", update.h, before.U, update.trace, from_centre=False)
    again = trace_softmax(update.weight * update.after.V[context].sum(axis=0), update.after.U, window.centre)
    share, H, first = r"\tfrac{1}{n}" * (combine == "mean"), p.input_tex, context[0]
    return [
        Stage(
            "The window",
            rf"P({tint(CENTRE, 'w_t')} \mid {tint(OUTSIDE, 'w_{t-m}, …, w_{t+m}')})",
            rf"P({tint(CENTRE, tex(words[window.centre]))} \mid {tint(OUTSIDE, tex(', '.join(words[word] for word in context)))})",
            lambda: (
                note("Click any word to make it the centre:")
                + whole_text(window.corpus, window.position, REACH)
            ),
            f"CBOW turns skip-gram round: the {len(context)} outside words together predict {p.target}. A window is one prediction, where skip-gram makes {len(context)}.",
            inspect.getsource(cbow_update),
        ),
        Stage(
            "Pool the context",
            rf"{H} = {share} \sum_j v_{{w_{{t+j}}}}",
            rf"\small {H} = {update.weight:.3g} \left({total([vec(before.V[word]) for word in context])}\right) = {vec(update.h, OUTSIDE)}",
            partial(pictures.lookup, p, before.V, context),
            "The context is a sum of one-hot vectors, so it picks out several rows of V and adds them. There is no hidden layer, and the order of the words is gone.",
            source_of(cbow_update, "pool"),
        ),
        *softmax_stages(p),
        Stage(
            "The update",
            rf"v_j \leftarrow v_j - \alpha {share} {formulas.partial('h')} \qquad u_w \leftarrow u_w - \alpha {formulas.partial('u_w')}",
            r"\small"
            + lines(
                rf"v_{{{tex(words[first])}}} &\leftarrow {vec(before.V[first], OUTSIDE)} - {lr:g} {vec(update.grad_V[first], GRADIENT)} = {vec(update.after.V[first], OUTSIDE)}",
                rf"J &: {num(update.trace.loss)} \to {num(again.loss)}",
            ),
            partial(pictures.movement, p, context, [before], update.after),
            f"All {len(context)} context words take the very same step, whichever of them helped. CBOW has exactly as many parameters as skip-gram: {2 * before.V.size:,} here.",
            source_of(cbow_update, "update"),
        ),
    ]


def ranking_stages(window: Window, replacement: int, update: RankingUpdate) -> list[Stage]:
    words, V, lr = window.lesson.words, window.lesson.update(0).before.V, window.lesson.settings.lr
    true = [name or "–" for name in window.names(window.ids)]
    false = [*true[:REACH], words[replacement], *true[REACH + 1 :]]
    sides, units = (
        {"true s": true, "corrupted z": false},
        [str(unit + 1) for unit in range(len(update.output))],
    )
    rows = np.array([V[word] if word is not None else np.zeros(V.shape[1]) for word in window.ids])
    (g_s, g_z), source = update.scores, inspect.getsource(ranking_update)
    centre, noise = f":blue[**{plain(true[REACH])}**]", f":violet[**{plain(false[REACH])}**]"

    def embedded() -> str:
        swapped = np.vstack([rows[:REACH], V[replacement], rows[REACH + 1 :]])
        tables = [
            heatmap(matrix, names, ["1", "2"], title, colours={REACH: colour})
            for matrix, (title, names), colour in zip(
                (rows, swapped), sides.items(), (CENTRE, NEGATIVE), strict=True
            )
        ]
        return (
            sentence(true, window_roles(REACH, REACH))
            + sentence(false, window_roles(REACH, REACH) | {REACH: "negative"})
            + side_by_side(*tables)
        )

    def convolved() -> str:
        return "".join(
            heatmap(
                features,
                [" ".join(names[i : i + 3]) for i in range(len(features))],
                units,
                f"{title}: filters",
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
            "": ["before the update", "after it"],
            "g(s)": [g_s, update.scores_after[0]],
            "g(z)": [g_z, update.scores_after[1]],
            "loss": [update.loss, update.loss_after],
        }
        return html_table(columns, ["loss"])

    return [
        Stage(
            "Corrupt the window, and embed both",
            rf"s = (w_{{t-m}}, …, {tint(CENTRE, 'w_t')}, …, w_{{t+m}}) \qquad z = (…, {tint(NEGATIVE, 'w')}, …)",
            rf"{vec(V[window.centre], CENTRE)} \;\to\; {vec(V[replacement], NEGATIVE)}",
            embedded,
            f"C&W predicts no word. It learns to tell real text from text in which {centre} became {noise}. In training, replacements are drawn by frequency, or rarity alone would give them away.",
            source,
        ),
        Stage(
            "A shallow convolution",
            r"c_t = \max(0,\; W_c\, [v_t; v_{t+1}; v_{t+2}] + b_c)",
            rf"c_1(s) = {vec(update.features[0, 0], CENTRE)} \qquad c_1(z) = {vec(update.features[1, 0], NEGATIVE)}",
            convolved,
            f"The same {len(units)} filters slide over every three words in a row. The vectors are laid end to end, not added, so word order counts.",
            source,
        ),
        Stage(
            "A small network scores it",
            r"g = w^\top \max(0,\; W_h\, [c_1; c_2; …] + b_h)",
            r"\small"
            + lines(
                rf"g({name}) &= {total([f'{term(w, 2)} × {num(h, 2)}' for w, h in zip(update.output, hidden, strict=True)])} = {num(score)}"
                for name, hidden, score in zip("sz", update.hidden, update.scores, strict=True)
            ),
            lambda: heatmap(
                np.vstack([update.hidden, update.output]), [*sides, "weights w"], units, "hidden units"
            ),
            "One number says how much like real text a window is. Nothing is summed over the vocabulary, so there is no Z to pay for.",
            source,
        ),
        Stage(
            "The hinge loss",
            r"J = \max(0,\; 1 - (g(s) - g(z)))",
            rf"J = \max(0,\; 1 - ({num(g_s)} - {term(g_z)})) = {num(update.loss)}",
            margins,
            f"The true window must win by a margin of 1, and here it {'leads' if g_s > g_z else 'trails'} by {abs(g_s - g_z):.3f}. Once it has that margin, the loss and every gradient are 0.",
            source,
        ),
        Stage(
            "The update",
            r"\theta \leftarrow \theta - \alpha" + formulas.partial(r"\theta"),
            r"\small"
            + lines(
                [
                    rf"v_{{{tex(words[word])}}} &\leftarrow {vec(V[word])} - {lr:g} {vec(update.grad_V[word], GRADIENT)} = {vec(update.V_after[word])}"
                    for word in (window.centre, replacement)
                ],
                rf"J &: {num(update.loss)} \to {num(update.loss_after)}",
            ),
            moved,
            f"Autograd carries the loss back through the network to the vectors of {centre}, {noise} and the context. The filters and the scorer learn in the same step.",
            source,
        ),
    ]
