"""The nine stages of one skip-gram update."""

from functools import partial

import numpy as np

from embedcore.text.corpus import Corpus
from embedcore.trace.gradients import SoftmaxTrace
from embedcore.trace.lesson import Lesson, Pair, Update
from embedcore.trace.objective import log_probabilities
from embedui.figures import formulas
from embedui.figures.colours import CENTRE, GRADIENT, OUTSIDE
from embedui.figures.formulas import V_C, lines, num, tint, vec
from embedui.figures.text import note, sentence, window_roles
from embedui.frame.literal import plain, tex
from embedui.widgets.stepper import arrows, pictures
from embedui.widgets.stepper.prediction import Prediction
from embedui.widgets.stepper.sampling_stages import sampling_stages
from embedui.widgets.stepper.softmax_stages import softmax_stages
from embedui.widgets.stepper.stage import Stage, source_of

NAMES = ["Window", "Lookup", "Dots", "exp, Z", "P", "Loss", "∂v", "∂u", "Update"]
SAMPLING_NAMES = [*NAMES[:2], "Noise", "Dots", "σ", *NAMES[5:]]


def current_sentence(corpus: Corpus, pair: Pair, window: int) -> str:
    """The words around the centre. A click in the window picks the outside word; elsewhere, the centre."""
    number = int(corpus.sentence_of(np.array(pair.centre)))
    start = max(int(corpus.offsets[number]), pair.centre - window - 3)
    stop = min(int(corpus.offsets[number + 1]), pair.centre + window + 4)
    words = [corpus.vocabulary.words[token] for token in corpus.tokens[start:stop]]

    def pick(i: int) -> str:
        return f"{'outside' if 0 < abs(start + i - pair.centre) <= window else 'centre'}:{start + i}"

    return sentence(words, window_roles(pair.centre - start, window, pair.outside - start), pick)


def whole_text(corpus: Corpus, centre: int, window: int, outside: int | None = None) -> str:
    """Every sentence. Clicking any word makes it the centre."""
    parts = []
    for i in range(corpus.sentence_count):
        start, inside = int(corpus.offsets[i]), corpus.offsets[i] <= centre < corpus.offsets[i + 1]
        roles = (
            window_roles(centre - start, window, None if outside is None else outside - start)
            if inside
            else {}
        )
        parts.append(
            sentence(corpus.sentence(i), roles, partial(lambda first, j: f"centre:{first + j}", start))
        )
    return f'<div class="wv-scroll" style="max-height:15em">{"".join(parts)}</div>'


def _window_picture(lesson: Lesson, pair: Pair) -> str:
    around = [other.outside for other in lesson.pairs if other.centre == pair.centre]
    words = [lesson.words[lesson.corpus.tokens[position]] for position in around]
    roles = dict.fromkeys(range(len(around)), "window") | {around.index(pair.outside): "outside"}
    return (
        note("Click any word to make it the centre:")
        + whole_text(lesson.corpus, pair.centre, lesson.settings.window, pair.outside)
        + note("Then choose which word of its window it must predict:")
        + sentence(words, roles, lambda i: f"outside:{around[i]}")
    )


def _update_stage(lesson: Lesson, update: Update, p: Prediction) -> Stage:
    t, lr, again = update.trace, lesson.settings.lr, update.retraced()
    chances = [
        float(np.exp(log_probabilities(state.V[update.c], state.U)[update.o]))
        for state in (update.before, update.after)
    ]
    changed = int((update.before.U != update.after.U).any(axis=1).sum())
    verdict = "The loss fell: this pair is now less of a surprise."
    if again.loss > t.loss:
        verdict = (
            f"**The loss rose.** A step of α = {lr:g} overshot: a gradient only tells the slope where you "
            "stand."
        )
    return Stage(
        "The update",
        rf"{V_C} \leftarrow {V_C} - \alpha {formulas.partial('v_c')} \qquad u_w \leftarrow u_w - \alpha "
        rf"{formulas.partial('u_w')}",
        r"\small"
        + lines(
            rf"{V_C} &\leftarrow {vec(update.v, CENTRE)} - {lr:g} {vec(t.grad_v, GRADIENT)} = "
            rf"{vec(update.after.V[update.c], CENTRE)}",
            rf"{formulas.U_O} &\leftarrow {vec(p.U[update.o], OUTSIDE)} - {lr:g} "
            rf"{vec(t.grad_U[update.o], GRADIENT)} = {vec(update.after.U[update.o], OUTSIDE)}",
            rf"P(o \mid c) &: {num(chances[0])} \to {num(chances[1])} \qquad J: {num(t.loss)} \to "
            rf"{num(again.loss)}",
        ),
        lambda: arrows.movement(p, [update.c], lesson.history(update.number)[1], update.after),
        f"{verdict} One row of V moved, and {changed:,} of the {len(p.words):,} rows of U.",
        source_of("trace.lesson:descend", "update"),
        f"Will the probability of {p.target} rise? Could a step ever lower it?",
    )


def stages(lesson: Lesson, update: Update) -> list[Stage]:
    words, window = lesson.words, lesson.settings.window
    p = Prediction(words, f"v({words[update.c]})", update.v, update.before.U, update.trace)
    centre, pairs = (
        f":blue[**{plain(words[update.c])}**]",
        sum(pair.centre == update.pair.centre for pair in lesson.pairs),
    )
    one_hot = ["1" if word == update.c else "0" for word in range(len(words))]
    row = r"\;".join(one_hot) if len(words) <= 12 else r"0 \cdots 1 \cdots 0"
    return [
        Stage(
            "The window",
            rf"P({tint(OUTSIDE, 'w_{t+j}')} \mid {tint(CENTRE, 'w_t')}) \qquad -m \le j \le m,\; j \ne 0",
            rf"P({tint(OUTSIDE, tex(words[update.o]))} \mid {tint(CENTRE, tex(words[update.c]))}) \qquad "
            rf"j = {update.pair.outside - update.pair.centre:+},\; m = {window}",
            partial(_window_picture, lesson, update.pair),
            f"The centre word, {centre}, must predict each word within {window} of it. This window gives "
            f"{pairs} such "
            f"pairs, and the whole text {len(lesson.pairs):,}. One update learns from one: here, "
            f"{p.target}. The text "
            "labels itself, so nobody has to.",
            source_of("trace.lesson:window_pairs"),
            "How many (centre, outside) pairs does this window give?",
        ),
        Stage(
            "Look up the centre vector",
            rf"{V_C} = V^\top x_c \qquad x_c \text{{ is one-hot}}",
            rf"{V_C} = V^\top [{row}]^\top = {vec(update.v, CENTRE)}",
            partial(pictures.lookup, p, update.before.V, [update.c]),
            f"Multiplying by a one-hot row just picks out the row of {centre}. Every word has two vectors: "
            "v for when "
            f"it is the centre and u for when it is outside. Their {2 * p.U.size:,} numbers are all the "
            "parameters, θ.",
            source_of("models.skipgram:loss"),
            f"With {len(words):,} words and {len(update.v)} dimensions, how many parameters are there?",
        ),
        *(
            softmax_stages(p)
            if isinstance(update.trace, SoftmaxTrace)
            else sampling_stages(p, lesson.corpus.vocabulary)
        ),
        _update_stage(lesson, update, p),
    ]
