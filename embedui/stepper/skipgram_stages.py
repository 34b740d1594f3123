"""The nine stages of one skip-gram update."""

from functools import partial

import numpy as np

from embedcore.messages import msg, msg_n, sentences
from embedcore.text.corpus import Corpus
from embedcore.trace.gradients import SoftmaxTrace, trace_softmax
from embedcore.trace.lesson import Lesson, Pair, Update
from embedui.figures import formulas
from embedui.figures.colours import CENTRE, GRADIENT, OUTSIDE
from embedui.figures.formulas import V_C, lines, num, tint, vec
from embedui.figures.text import note, sentence, window_roles
from embedui.frame.escaping import plain, tex
from embedui.frame.language import tr
from embedui.stepper import pictures
from embedui.stepper.captions import about_moved_rows, about_step
from embedui.stepper.sampling_stages import sampling_stages
from embedui.stepper.softmax_stages import softmax_stages
from embedui.stepper.stage import MAX_ROWS, Prediction, Stage, source_of

NAMES = [
    msg("Window"),
    msg("Lookup"),
    msg("Scores"),
    msg("Exponentials"),
    msg("Softmax"),
    msg("Loss"),
    "∂J/∂v",
    "∂J/∂u",
    msg("Update"),
]
SAMPLING_NAMES = [*NAMES[:2], msg("Sample"), msg("Scores"), msg("Sigmoid"), *NAMES[5:]]
SYMBOLS = msg(
    "Symbols: c is the centre word and o the true outside (context) word. v is a word's centre vector, a "
    "row of the embedding matrix V, and u is its outside vector, a row of U. θ is all the parameters, J "
    "the loss, α the learning rate, Z the softmax's denominator and σ the sigmoid. log is the natural "
    "logarithm."
)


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
        note(msg("Click any word to make it the centre word:"))
        + whole_text(lesson.corpus, pair.centre, lesson.settings.window, pair.outside)
        + note(msg("Then choose which outside word it must predict:"))
        + sentence(words, roles, lambda i: f"outside:{around[i]}")
    )


def _update_stage(lesson: Lesson, update: Update, p: Prediction) -> Stage:
    t, lr, again = update.trace, lesson.settings.lr, update.retraced()
    was, now = (
        float(trace_softmax(state.V[update.c], state.U, update.o).probabilities[update.o])
        for state in (update.before, update.after)
    )
    return Stage(
        msg("The update"),
        rf"{V_C} \leftarrow {V_C} - \alpha {formulas.partial('v_c')} \qquad u_w \leftarrow u_w - \alpha "
        rf"{formulas.partial('u_w')}",
        r"\small"
        + lines(
            rf"{V_C} &\leftarrow {vec(update.v, CENTRE)} - {lr:g} {vec(t.grad_v, GRADIENT)} = "
            rf"{vec(update.after.V[update.c], CENTRE)}",
            rf"{formulas.U_O} &\leftarrow {vec(p.U[update.o], OUTSIDE)} - {lr:g} "
            rf"{vec(t.grad_U[update.o], GRADIENT)} = {vec(update.after.U[update.o], OUTSIDE)}",
            rf"P(o \mid c) &: {num(was)} \to {num(now)} \qquad J: {num(t.loss)} \to "
            rf"{num(again.loss)}",
        ),
        lambda: pictures.movement(p, [update.c], lesson.history(update.number)[1], update.after),
        sentences(
            about_step((t.loss, again.loss), (was, now), lr, sampling=update.negatives is not None),
            about_moved_rows(update.before, update.after),
        ),
        source_of("trace.lesson:descend", "update"),
        msg("Will the probability of {word} rise? Could an update ever lower it?", word=p.target),
    )


def _window_stage(lesson: Lesson, update: Update, p: Prediction) -> Stage:
    words, window = lesson.words, lesson.settings.window
    return Stage(
        msg("The context window"),
        rf"P({tint(OUTSIDE, 'w_{t+j}')} \mid {tint(CENTRE, 'w_t')}) \qquad -m \le j \le m,\; j \ne 0",
        rf"P({tint(OUTSIDE, tex(words[update.o]))} \mid {tint(CENTRE, tex(words[update.c]))}) \qquad "
        rf"j = {update.pair.outside - update.pair.centre:+},\; m = {window}",
        partial(_window_picture, lesson, update.pair),
        sentences(
            msg(
                "The centre word, :blue[**{word}**], must predict each outside (context) word within a "
                "distance of m = {window}.",
                word=plain(words[update.c]),
                window=window,
            ),
            msg_n(
                "This window gives {count} such pair, and the whole text gives {pairs:,}.",
                "This window gives {count} such pairs, and the whole text gives {pairs:,}.",
                sum(pair.centre == update.pair.centre for pair in lesson.pairs),
                pairs=len(lesson.pairs),
            ),
            msg("One update uses one pair: here the outside word is {word}.", word=p.target),
            msg("The pairs come from raw text, so training needs no labels (self-supervised learning)."),
        ),
        source_of("trace.lesson:window_pairs"),
        msg("How many (centre, outside) pairs does this window give?"),
    )


def _one_hot(word: int, size: int) -> str:
    if size <= MAX_ROWS + 1:
        return r"\;".join("1" if other == word else "0" for other in range(size))
    return r"0 \cdots " * (word > 0) + "1" + r" \cdots 0" * (word < size - 1)


def _lookup_stage(update: Update, p: Prediction) -> Stage:
    return Stage(
        msg("Look up the centre vector"),
        rf"{V_C} = V^\top x_c \qquad x_c\!: {tex(tr('one-hot'))}",
        rf"{V_C} = V^\top [{_one_hot(update.c, len(p.words))}]^\top = {vec(update.v, CENTRE)}",
        partial(pictures.lookup, p, update.before.V, [update.c]),
        msg(
            "Multiplying the embedding matrix V by a one-hot vector selects the row of "
            ":blue[**{word}**]. Every word has two vectors: v as a centre word and u as an outside "
            "word. Their {parameters:,} numbers are all the parameters, θ.",
            word=plain(p.words[update.c]),
            parameters=2 * p.U.size,
        ),
        source_of("models.skipgram:loss"),
        msg_n(
            "With {size:,} words and {count} dimension, how many parameters are there?",
            "With {size:,} words and {count} dimensions, how many parameters are there?",
            len(update.v),
            size=len(p.words),
        ),
    )


def _prediction(lesson: Lesson, update: Update) -> Prediction:
    return Prediction(lesson.words, f"v({lesson.words[update.c]})", update.v, update.before.U, update.trace)


def first_stage(lesson: Lesson, update: Update) -> Stage:
    return _window_stage(lesson, update, _prediction(lesson, update))


def stages(lesson: Lesson, update: Update) -> list[Stage]:
    p = _prediction(lesson, update)
    is_softmax = isinstance(update.trace, SoftmaxTrace)
    return [
        _window_stage(lesson, update, p),
        _lookup_stage(update, p),
        *(softmax_stages(p) if is_softmax else sampling_stages(p, lesson.corpus.vocabulary)),
        _update_stage(lesson, update, p),
    ]
