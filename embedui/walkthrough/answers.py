"""The kinds of answer that a step can ask for. Each is computed when shown, and returns Markdown.

Instructors' files refer to these functions and their parameters by name, so those names are released.
"""

from collections.abc import Callable, Sequence

import numpy as np

from embedcore.context.clustering import pairwise_cosines
from embedcore.context.loading import PRETRAINED_ENCODERS, available_encoders
from embedcore.context.occurrences import use_in
from embedcore.errors import InputError, unknown_choice
from embedcore.evaluation import intrinsic
from embedcore.messages import msg, msg_n, sentences
from embedcore.tasks.parallel import translate
from embedcore.tasks.settings import AlignSettings
from embedcore.text.concordance import positions_of
from embedcore.trace.lesson import LessonSettings, log_probabilities
from embedcore.vectors.queries import rank_analogy
from embedcore.vectors.vectors import Vectors, rows_among
from embedui.figures.numbers import fixed
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain, quoted
from embedui.queries import contrast, encoders, uses, wordnet
from embedui.queries.lessons import cached_lesson
from embedui.queries.scores import compare_rho, score_word_pairs
from embedui.queries.tasks import fit_bilingual, need_pretrained, score_extrinsic
from embedui.session import runs
from embedui.session.vectors_ref import VectorsRef
from embedui.walkthrough import captions as say
from embedui.walkthrough import model_answers
from embedui.widgets.scores import labels, score_text
from embedui.widgets.shared_captions import about_senses, about_transfer_gain
from embedui.widgets.task_controls import need_pairs, need_task

NO_ENCODER = msg("The answer needs the encoder. Download it on this page, and the answer will appear here.")


def _is_downloaded(encoder: str) -> bool:
    if encoder not in available_encoders():
        raise unknown_choice("encoder", encoder, available_encoders())
    return PRETRAINED_ENCODERS[encoder].folder() is not None


def senses_told(data: str = uses.EXAMPLES, vectors: str = runs.DEFAULT) -> str:
    model = uses.need_held_out_vectors(data, VectorsRef(vectors))
    return msg(
        "The accuracy is **{static:.0%}**. Always guessing the most frequent sense gets "
        "{commonest:.0%}, and the mean of the context words' vectors gets {context:.0%}.",
        static=uses.wsd_by_vectors(data, model, with_context=False).mean(),
        commonest=uses.need_wsd_correct(data, None).mean(),
        context=uses.wsd_by_vectors(data, model, with_context=True).mean(),
    )


def between_uses(word: str, corpus: str = "glosses", encoder: str = "distilbert", most: int = 120) -> str:
    if not _is_downloaded(encoder):
        return NO_ENCODER
    found = uses.need_uses(corpus, word, most, corpus == "glosses")
    if len(found) < 2:
        return msg("The corpus has the word in fewer than two sentences.")
    cosines = pairwise_cosines(encoders.need_layer_states(encoder, found).steps).mean(axis=1)
    return msg(
        "The mean cosine similarity is **{first:.2f}** in the input embeddings, and **{last:.2f}** at "
        "the top layer.",
        first=cosines[0],
        last=cosines[-1],
    )


def in_two_sentences(word: str, first: str, second: str, encoder: str = "distilbert") -> str:
    if not _is_downloaded(encoder):
        return NO_ENCODER
    reading = encoders.need_layer_states(encoder, [use_in(text, word) for text in (first, second)])
    return msg(
        "The cosine similarity is **{cosine:.2f}** at the top layer.",
        cosine=pairwise_cosines(reading.steps[-1])[0],
    )


CONTEXT_KINDS = (senses_told, between_uses, in_two_sentences)


def _models(vectors: str | Sequence[str]) -> dict[str, Vectors]:
    """The vectors of one run or several, by label."""
    choices = [VectorsRef(name) for name in ([vectors] if isinstance(vectors, str) else vectors)]
    if not choices:
        raise InputError("The answer names no vectors.")
    return {label: choice.vectors() for label, choice in zip(labels(choices), choices, strict=True)}


def _exactly(count: int, words: Sequence[str]) -> Sequence[str]:
    if isinstance(words, str) or len(words) != count:
        raise InputError(
            "The answer needs a list of {number} words, not {words!r}.", number=count, words=words
        )
    return words


def senses(word: str) -> str:
    return about_senses(word, await_result(wordnet.look_up_senses(word)))


def count(word: str, corpus: str = "glosses") -> str:
    return msg_n(
        "The word is {word}, which occurs **{count:,}** time in {corpus}.",
        "The word is {word}, which occurs **{count:,}** times in {corpus}.",
        len(positions_of(runs.need_corpus(corpus), word)),
        word=quoted(word),
        corpus=plain(runs.corpus_label(corpus)),
    )


def _nearest(model: Vectors, word: str, k: int, among: int | Sequence[str] | None) -> say.Found:
    if among is None:
        return model.neighbours(word, k)
    rows = range(min(among, len(model))) if isinstance(among, int) else map(model.row, among)
    others = set(rows) - set(rows_among(model, [word]))
    cosines = model.cosines_to(model.vector(word))
    if not cosines[list(others)].any():
        return []
    return model.best(cosines, k, set(range(len(model))) - others)


def neighbours(
    word: str,
    vectors: str | Sequence[str] = runs.DEFAULT,
    k: int = 5,
    among: int | Sequence[str] | None = None,
) -> str:
    """`among` is a list of words, or a number of the most frequent."""
    lists = {label: _nearest(model, word, k, among) for label, model in _models(vectors).items()}
    return say.about_lists(lists) if len(lists) > 1 else say.listed(*lists.values())


def analogy(words: Sequence[str], vectors: str = runs.DEFAULT) -> str:
    """With the scores that Explore shows: 3CosAdd's."""
    a, b, c = _exactly(3, words)
    return say.listed(rank_analogy(VectorsRef(vectors).vectors(), a, b, c).top(3))


def cosine(words: Sequence[str], vectors: str | Sequence[str] = runs.DEFAULT) -> str:
    first, second = _exactly(2, words)
    models = _models(vectors).items()
    return say.side_by_side([(label, fixed(model.similarity(first, second), 2)) for label, model in models])


def nearer(word: str, to: Sequence[str], vectors: str = runs.DEFAULT) -> str:
    model = VectorsRef(vectors).vectors()
    return say.about_nearer(word, [(other, model.similarity(word, other)) for other in to])


def association(word: str, first: Sequence[str], second: Sequence[str], vectors: str = runs.DEFAULT) -> str:
    """The word's bar in Explore's chart of bias, where `first` and `second` are the attribute lists."""
    if any(isinstance(words, str) or not words for words in (first, second)):
        raise InputError("The answer needs a list of words for both first and second.")
    model = VectorsRef(vectors).vectors()
    ours, theirs = (np.mean([model.similarity(word, other) for other in words]) for words in (first, second))
    return say.about_association(word, first[0], second[0], float(ours - theirs))


def score(vectors: Sequence[str], benchmark: str = "wordsim353") -> str:
    if benchmark not in intrinsic.SIMILARITY_SETS:
        raise unknown_choice(msg("benchmark"), benchmark, intrinsic.SIMILARITY_SETS)
    models, pairs = _models(vectors), intrinsic.builtin_pairs(benchmark)
    scores = {
        label: await_result(score_word_pairs(model, pairs, list(models.values())))
        for label, model in models.items()
    }
    table = say.side_by_side([(label, score_text(result)) for label, result in scores.items()])
    if len(models) != 2 or any(result["score"] is None for result in scores.values()):
        return table
    first, second = models
    gap = await_result(compare_rho(models[first], models[second], pairs))
    return sentences(table, say.about_lead(first, second, gap))


def first_update(show: str, corpus: str = "banking", negatives: int = 0) -> str:
    lesson, _ = cached_lesson(runs.need_corpus(corpus), LessonSettings(negatives=negatives))
    update, size = lesson.update(0), len(lesson.words)
    chance = np.exp(log_probabilities(update.v, update.before.U)[update.o])
    rows = int(update.trace.grad_U.any(axis=1).sum())
    texts = {
        "probability": msg(
            "The probability is **{chance:.1%}**. A uniform guess over the vocabulary gives {blind:.1%}.",
            chance=chance,
            blind=1 / size,
        ),
        "loss": say.about_loss(update.trace.loss, update.retraced().loss),
        "rows": msg("The update changes **{rows:,}** of the {size:,} rows of U.", rows=rows, size=size),
    }
    if show not in texts:
        raise unknown_choice("show", show, texts)
    return texts[show]


def objective(epochs: int, corpus: str = "banking") -> str:
    lesson, goal = cached_lesson(runs.need_corpus(corpus), LessonSettings())
    start, end = (goal.value(lesson.update(done * len(lesson.pairs)).before) for done in (0, epochs))
    return say.about_objective(start, end, goal.floor)


def translation(word: str, data: str = "reviews_de") -> str:
    alignment = await_result(fit_bilingual(need_pairs(data), AlignSettings()))
    return say.listed(translate(word, alignment.source, alignment.target, 3))


def transfer(examples: int, data: str = "topic", vectors: str = runs.DEFAULT) -> str:
    task = need_task(data)
    start = need_pretrained(VectorsRef(vectors), task, unseen=True)
    result = await_result(
        score_extrinsic(msg("Training a classifier from each initialisation"), start, task, examples)
    )
    return about_transfer_gain(result, result.sizes[0])


def company(word: str, by: str, first: str, second: str, corpus: str = "glosses") -> str:
    """A word's nearest words in two parts of a corpus, as Contrast shows them."""
    text = runs.need_corpus(corpus)
    if by not in (groupings := await_result(contrast.find_groupings(text))):
        raise unknown_choice("by", by, groupings)
    groups = groupings[by].sides([first], [second])
    ours, theirs = (await_result(contrast.select_part(text, groupings[by], own)) for own in groups)
    min_count = await_result(contrast.choose_min_count(ours, theirs))
    result = await_result(contrast.compute_contrast(ours, theirs, min_count))
    evidence = await_result(contrast.gather_evidence(result, word))
    return msg(
        "In {first}: {ours} In {second}: {theirs}",
        first=plain(first),
        ours=say.listed(evidence.first.nearest[:3]),
        second=plain(second),
        theirs=say.listed(evidence.second.nearest[:3]),
    )


KINDS: dict[str, Callable[..., str]] = {
    kind.__name__: kind
    for kind in (
        senses,
        count,
        neighbours,
        analogy,
        cosine,
        nearer,
        association,
        score,
        first_update,
        objective,
        translation,
        transfer,
        company,
        *model_answers.KINDS,
        *CONTEXT_KINDS,
    )
}
