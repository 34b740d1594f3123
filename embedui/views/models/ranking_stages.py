"""One update of the C&W scorer, as stages."""

import numpy as np

from embedcore.messages import msg
from embedcore.trace.ranking import RankingUpdate
from embedui.figures import formulas
from embedui.figures.colours import CENTRE, GRADIENT, NEGATIVE, OUTSIDE
from embedui.figures.formulas import lines, num, term, tint, total, vec
from embedui.figures.plane import Plane
from embedui.figures.tables import heatmap, html_table, side_by_side
from embedui.figures.text import sentence, window_roles
from embedui.frame.escaping import plain, tex
from embedui.frame.language import tr
from embedui.stepper.stage import Stage, source_of
from embedui.views.models.sentences import about_margin, about_ranking_update
from embedui.views.models.window import REACH, Window

NAMES = [msg("Corrupt"), msg("Convolve"), msg("Score"), msg("Hinge"), msg("Update")]


def ranking_stages(window: Window, replacement: int, update: RankingUpdate) -> list[Stage]:
    words, V, lr = window.lesson.words, window.lesson.update(0).before.V, window.lesson.settings.lr
    true = [name or "–" for name in window.names(window.ids)]
    false = [*true[:REACH], words[replacement], *true[REACH + 1 :]]
    sides, units = (
        {tr("true s"): true, tr("corrupted z"): false},
        [str(unit + 1) for unit in range(len(update.output))],
    )
    rows = np.array([V[word] if word is not None else np.zeros(V.shape[1]) for word in window.ids])
    g_s, g_z = update.scores
    centre, noise = f":blue[**{plain(true[REACH])}**]", f":violet[**{plain(false[REACH])}**]"

    def weighted(hidden: np.ndarray) -> str:
        return total([f"{term(w, 2)} × {num(h, 2)}" for w, h in zip(update.output, hidden, strict=True)])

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
                tr("{window}: filters", window=title),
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
            "": [tr("before the update"), tr("after it")],
            "g(s)": [g_s, update.scores_after[0]],
            "g(z)": [g_z, update.scores_after[1]],
            tr("loss"): [update.loss, update.loss_after],
        }
        return html_table(columns, [tr("loss")])

    return [
        Stage(
            msg("Corrupt the window, and embed both"),
            rf"s = (w_{{t-m}}, …, {tint(CENTRE, 'w_t')}, …, w_{{t+m}}) \qquad z = (…, "
            rf"{tint(NEGATIVE, 'w')}, …)",
            rf"{vec(V[window.centre], CENTRE)} \;\to\; {vec(V[replacement], NEGATIVE)}",
            embedded,
            msg(
                "C&W predicts no word. It learns to tell real text from text in which {centre} became "
                "{noise}. In training, replacements are drawn by frequency, or rarity alone would "
                "give them away.",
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
                "The same {filters} filters slide over every three words in a row. The vectors are laid end "
                "to end, not added, so word order counts.",
                filters=len(units),
            ),
            source_of("models.collobert_weston:features"),
        ),
        Stage(
            msg("A small network scores it"),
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
                "One number is trained to say how much like real text a window is. Nothing is summed over "
                "the vocabulary, so there is no Z to pay for."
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
