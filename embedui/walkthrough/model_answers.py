"""The kinds of answer about GloVe, subwords and hierarchical softmax."""

import math

from embedcore.counts.huffman import huffman
from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg, msg_n
from embedcore.trace.glove import CellLesson, cell_weight, descend, trace_cell
from embedcore.trace.lesson import LessonSettings
from embedui.figures.numbers import amount, share
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain, quoted
from embedui.queries import model_studies
from embedui.queries.lessons import cached_lesson
from embedui.session import runs
from embedui.session.vectors_ref import VectorsRef
from embedui.walkthrough import captions as say
from embedui.walkthrough import keys
from embedui.walkthrough.keys import Answer

GIVE_PRODUCTS = msg("Give the number of dot products.")


def change_of_loss(before: float, after: float) -> Answer:
    prompt = msg("The loss is {before:.3f} before the update. By how much does it fall?", before=before)
    return Answer(say.about_loss(before, after), keys.number(prompt, before - after, keys.AMOUNT))


def changed_rows(rows: int, size: int) -> Answer:
    return Answer(
        msg("The update changes **{rows:,}** of the {size:,} rows of U.", rows=rows, size=size),
        keys.number(msg("U has {size:,} rows. How many change?", size=size), rows, keys.COUNT, tolerance=0),
    )


def ratio(word: str, first: str, second: str, corpus: str = "glosses") -> Answer:
    text = runs.need_corpus(corpus)
    ratios, k = model_studies.need_ratios(text, first, second).ratios, model_studies.word_in(text, word)
    counts = dict(zip(("a", "b"), ratios.counts[:, k].tolist(), strict=True))
    names = {"word": quoted(word), "first": quoted(first), "second": quoted(second)}
    if not math.isfinite(ratios.ratio(k)):
        return Answer(msg("The ratio is undefined, because {word} never occurs near {second}.", **names))
    found = msg(
        "The ratio is **{ratio}**. The count of {word} is {a:,} near {first}, and {b:,} near {second}.",
        ratio=amount(ratios.ratio(k)),
        **names | counts,
    )
    options = [msg("Well below 1 (under 0.5)"), msg("Near 1 (0.5 to 2)"), msg("Well above 1 (over 2)")]
    right = options[int(ratios.ratio(k) >= 0.5) + int(ratios.ratio(k) > 2)]
    return Answer(
        found, keys.choice(options, right), keys.number(msg("Give the ratio."), ratios.ratio(k), keys.AMOUNT)
    )


def _positive(x_max: float) -> float:
    if not isinstance(x_max, int | float) or not x_max > 0:
        raise InputError("The answer needs an x_max above 0, not {given!r}.", given=x_max)
    return x_max


def common_cells(corpus: str = "glosses", x_max: float = model_studies.X_MAX) -> Answer:
    spread = await_result(model_studies.tally_counts(model_studies.default_glove_run(corpus).plan()))
    common = spread.values > _positive(x_max)
    weight = spread.share(common, cell_weight(spread.values, x_max))
    text = msg(
        "Under f these cells get **{weight}** of the total weight. Weighted by their counts, they would"
        " get {uncapped}.",
        weight=share(weight),
        uncapped=share(spread.share(common, spread.values)),
    )
    return Answer(text, keys.number(msg("Give the share in percent."), weight, keys.SHARE))


def cell_update(corpus: str = "banking", x_max: float = model_studies.X_MAX) -> Answer:
    lesson = CellLesson(cached_lesson(runs.need_corpus(corpus), LessonSettings())[0])
    i, j = lesson.first_cell
    cell = i, j, lesson.row(i)[j], _positive(x_max)
    before = trace_cell(lesson.start, *cell)
    return change_of_loss(before.loss, trace_cell(descend(lesson.start, before, lesson.lr), *cell).loss)


def glove_fit(show: str, vectors: str = "glosses:glove") -> Answer:
    fit = model_studies.need_fit(VectorsRef(vectors))
    clouds = {"log_counts": fit.whole, "pmi": fit.pmi}
    if show not in clouds:
        raise unknown_choice("show", show, clouds)
    if math.isnan(correlation := clouds[show].correlation):
        return Answer(msg("The counts or the fitted values are all equal, so the correlation is undefined."))
    return Answer(
        msg("The correlation is **{correlation:.2f}**.", correlation=correlation),
        keys.number(msg("Give the correlation, between −1 and 1."), correlation, keys.COSINE),
    )


def tree_path(word: str, corpus: str = "glosses") -> Answer:
    plan = model_studies.tree_plan(corpus)
    length = int(huffman(plan.vocabulary.counts).lengths[model_studies.leaf_of(plan, word)])
    text = msg_n(
        "Predicting {word} takes **{count}** dot product. The full softmax takes {size:,}.",
        "Predicting {word} takes **{count}** dot products. The full softmax takes {size:,}.",
        length,
        word=quoted(word),
        size=len(plan.vocabulary),
    )
    return Answer(text, keys.number(GIVE_PRODUCTS, length, keys.COUNT))


def tree_sum(word: str, corpus: str = "banking") -> Answer:
    plan = model_studies.tree_plan(corpus)
    total = await_result(model_studies.fit_tree(plan)).probabilities(model_studies.leaf_of(plan, word)).sum()
    text = msg(
        "The probabilities of all {size:,} words add up to **{total:.6f}**.",
        total=total,
        size=len(plan.vocabulary),
    )
    return Answer(text, keys.number(msg("Give the sum."), total, keys.AMOUNT, tolerance=0.001))


def tree_update(corpus: str = "banking") -> Answer:
    lesson, _ = cached_lesson(runs.need_corpus(corpus), LessonSettings())
    vocabulary = lesson.corpus.vocabulary
    moved = int(huffman(vocabulary.counts).lengths[lesson.update(0).o])
    return changed_rows(moved, len(vocabulary) - 1)


def tree_cost(corpus: str = "glosses") -> Answer:
    plan = model_studies.tree_plan(corpus)
    turns = model_studies.dot_products(plan)
    text = msg(
        "Hierarchical softmax takes **{turns}** dot products on average. The full softmax takes {size:,}.",
        turns=amount(turns),
        size=len(plan.vocabulary),
    )
    return Answer(text, keys.number(GIVE_PRODUCTS, turns, keys.COUNT))


def pieces(word: str, vectors: str) -> Answer:
    model = VectorsRef(vectors).vectors()
    if not model.origin.subwords:
        raise InputError("The answer needs a run with n-grams, and {run} has none.", run=vectors)
    parts = await_result(model_studies.decompose_word(model, model.spelling(word))).parts
    listed = [
        msg("**{piece}** with {share:z.1%}", piece=plain(part.ngram or word), share=part.share)
        for part in parts[:3]
    ]
    shares = [(part.ngram or word, part.share) for part in parts]
    largest = [form for piece, _ in shares[:3] for form in (piece, piece.strip("<>"))]
    return Answer(
        msg("The largest shares of the word's vector come from {pieces}.", pieces=listed),
        keys.choice(sorted({piece for piece, _ in shares[:: len(shares) // 6 + 1]}), shares[0][0]),
        keys.words(msg("Type one of the 3 n-grams with the largest shares."), largest),
    )


KINDS = (pieces, ratio, common_cells, cell_update, glove_fit, tree_path, tree_sum, tree_update, tree_cost)
