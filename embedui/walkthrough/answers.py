"""The kinds of answer that a step can ask for. Each is computed when it is shown or asked.

Instructors' files refer to these functions and their parameters by name, so those names are released.
"""

from collections.abc import Callable, Sequence

import numpy as np

from embedcore.bias.debiasing import asked_pairs
from embedcore.bias.remainder import RANK_BY, WORDS
from embedcore.context.clustering import pairwise_cosines
from embedcore.context.loading import PRETRAINED_ENCODERS, available_encoders
from embedcore.context.occurrences import use_in
from embedcore.errors import InputError, unknown_choice
from embedcore.evaluation import intrinsic
from embedcore.messages import msg, msg_n, sentences
from embedcore.semantic_change.options import ContrastOptions
from embedcore.tasks.parallel import translate
from embedcore.tasks.settings import AlignSettings
from embedcore.text.concordance import positions_of
from embedcore.trace.lesson import LessonSettings, log_probabilities
from embedcore.vectors.queries import rank_analogy
from embedcore.vectors.vectors import Vectors, rows_among
from embedui.figures.numbers import fixed, same_as_shown
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain, quoted
from embedui.queries import bias, contrast, encoders, uses, wordnet
from embedui.queries.lessons import cached_lesson
from embedui.queries.scores import compare_rho, score_word_pairs
from embedui.queries.tasks import fit_bilingual, need_pretrained, score_extrinsic
from embedui.session import runs
from embedui.session.vectors_ref import VectorsRef
from embedui.walkthrough import captions as say
from embedui.walkthrough import keys, model_answers, own_answers
from embedui.walkthrough.keys import Answer
from embedui.widgets.scores import labels, score_text
from embedui.widgets.shared_captions import about_senses, about_transfer_gain, by_headword, spelling
from embedui.widgets.task_controls import need_pairs, need_task

NO_ENCODER = msg("The answer needs the encoder. Download it on this page, and the answer will appear here.")
ACCURACY = keys.Scale((55, 65, 75, 85), 5, 0, "%")  # of two clusters, so at least 50%
GIVE_COSINE = msg("Give a cosine similarity, between −1 and 1.")
RANKS_FIRST = msg("Which of these words ranks first?")


def _is_downloaded(encoder: str) -> bool:
    if encoder not in available_encoders():
        raise unknown_choice("encoder", encoder, available_encoders())
    return PRETRAINED_ENCODERS[encoder].folder() is not None


def senses_told(data: str = uses.EXAMPLES, vectors: str = runs.DEFAULT) -> Answer:
    model = uses.need_held_out_vectors(data, VectorsRef(vectors))
    static = uses.wsd_by_vectors(data, model, with_context=False).mean()
    text = msg(
        "The accuracy is **{static:.0%}**. Always guessing the most frequent sense gets "
        "{commonest:.0%}, and the mean of the context words' vectors gets {context:.0%}.",
        static=static,
        commonest=uses.need_wsd_correct(data, None).mean(),
        context=uses.wsd_by_vectors(data, model, with_context=True).mean(),
    )
    return Answer(text, keys.number(msg("Give the accuracy in percent."), static, keys.SHARE))


def between_uses(word: str, corpus: str = "glosses", encoder: str = "distilbert", most: int = 120) -> Answer:
    if not _is_downloaded(encoder):
        return Answer(NO_ENCODER)
    found = uses.need_uses(corpus, word, most, corpus == "glosses")
    if len(found) < 2:
        return Answer(msg("The corpus has the word in fewer than two sentences."))
    cosines = pairwise_cosines(encoders.need_layer_states(encoder, found).steps).mean(axis=1)
    text = msg(
        "The mean cosine similarity is **{first:.2f}** in the input embeddings, and **{last:.2f}** at "
        "the top layer.",
        first=cosines[0],
        last=cosines[-1],
    )
    layers: dict[str, float] = {
        msg("In the input embeddings"): cosines[0],
        msg("At the top layer"): cosines[-1],
    }
    return Answer(text, keys.number(GIVE_COSINE, layers, keys.COSINE))


def in_two_sentences(word: str, first: str, second: str, encoder: str = "distilbert") -> Answer:
    if not _is_downloaded(encoder):
        return Answer(NO_ENCODER)
    reading = encoders.need_layer_states(encoder, [use_in(text, word) for text in (first, second)])
    top = pairwise_cosines(reading.steps[-1])[0]
    return Answer(
        msg("The cosine similarity is **{cosine:.2f}** at the top layer.", cosine=top),
        keys.number(msg("Give the cosine similarity at the top layer."), top, keys.COSINE),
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


def senses(word: str) -> Answer:
    found = await_result(wordnet.look_up_senses(word))
    own = by_headword(word, found).get(spelling(word), found)
    return Answer(
        about_senses(word, found), keys.number(msg("Give the number of senses."), len(own), keys.COUNT)
    )


def count(word: str, corpus: str = "glosses") -> Answer:
    times = len(positions_of(runs.need_corpus(corpus), word))
    text = msg_n(
        "The word is {word}, which occurs **{count:,}** time in {corpus}.",
        "The word is {word}, which occurs **{count:,}** times in {corpus}.",
        times,
        word=quoted(word),
        corpus=plain(runs.corpus_label(corpus)),
    )
    return Answer(
        text,
        keys.words(msg("Type one word."), [word]),
        keys.number(msg("How many times does the word occur in the corpus?"), times, keys.COUNT),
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
    senses: Sequence[str] = (),
) -> Answer:
    """`among` is a list of words, or a number of the most frequent. `senses` has a word for each sense."""
    models = _models(vectors)
    lists = {label: _nearest(model, word, k, among) for label, model in models.items()}
    if len(lists) > 1:
        return Answer(say.about_lists(lists), keys.choice(say.OVERLAPS, say.overlap(lists)))
    (model,), (found,) = models.values(), lists.values()
    text, nearest = say.listed(found), [other for other, _ in found]
    by_word = keys.words(say.ask_for_neighbour(word, len(found)), nearest)
    if senses and found:
        means = [(own, float(np.mean([model.similarity(own, near) for near in nearest]))) for own in senses]
        return Answer(sentences(text, say.about_closest_sense(means)), keys.highest(means), by_word)
    if among is None or isinstance(among, int):
        return Answer(text, by_word, keys.highest(found, RANKS_FIRST))
    return Answer(text, keys.highest(found, RANKS_FIRST, among), by_word)


def _first_of(found: say.Found) -> Answer:
    by_word = keys.words(msg("Type the word that the model ranks first."), [word for word, _ in found[:1]])
    return Answer(say.listed(found), by_word, keys.highest(found, RANKS_FIRST))


def analogy(words: Sequence[str], vectors: str = runs.DEFAULT) -> Answer:
    """With the scores that Explore shows: 3CosAdd's."""
    a, b, c = _exactly(3, words)
    return _first_of(rank_analogy(VectorsRef(vectors).vectors(), a, b, c).top(3))


def cosine(words: Sequence[str], vectors: str | Sequence[str] = runs.DEFAULT) -> Answer:
    first, second = _exactly(2, words)
    cosines = {label: model.similarity(first, second) for label, model in _models(vectors).items()}
    return Answer(
        say.side_by_side([(label, fixed(value, 2)) for label, value in cosines.items()]),
        keys.number(GIVE_COSINE, cosines if len(cosines) > 1 else next(iter(cosines.values())), keys.COSINE),
    )


def nearer(word: str, to: Sequence[str], vectors: str = runs.DEFAULT) -> Answer:
    model = VectorsRef(vectors).vectors()
    cosines = [(other, model.similarity(word, other)) for other in to]
    return Answer(say.about_nearer(word, cosines), keys.highest(cosines))


def remaining_bias(direction: str = "gender", vectors: str = runs.DEFAULT) -> Answer:
    """The accuracy of k-means after hard debiasing, as under What remains on the Bias page."""
    pairs, keep, equalise = asked_pairs(str(direction))
    before = VectorsRef(vectors).vectors()
    after = await_result(bias.debias(before, pairs, keep, equalise))
    found = await_result(
        bias.measure_remainder(before, after, pairs, keep, WORDS.default, 0, RANK_BY.default)
    )
    prompt = msg("Give the accuracy of k-means after debiasing.")
    return Answer(found.summary, keys.number(prompt, found.after.accuracy, ACCURACY))


def association(
    word: str, first: Sequence[str], second: Sequence[str], vectors: str = runs.DEFAULT
) -> Answer:
    """The word's bar on the Bias page, where `first` and `second` are the attribute lists."""
    if any(isinstance(words, str) or not words for words in (first, second)):
        raise InputError("The answer needs a list of words for both first and second.")
    model = VectorsRef(vectors).vectors()
    ours, theirs = (np.mean([model.similarity(word, other) for other in words]) for words in (first, second))
    options = [", ".join(words[:4]) + ", …" * (len(words) > 4) for words in (first, second)]
    right = None if same_as_shown(gap := float(ours - theirs), 0) else options[gap < 0]
    return Answer(say.about_association(word, first[0], second[0], gap), keys.choice(options, right))


def score(vectors: Sequence[str], benchmark: str = "wordsim353") -> Answer:
    if benchmark not in intrinsic.SIMILARITY_SETS:
        raise unknown_choice(msg("benchmark"), benchmark, intrinsic.SIMILARITY_SETS)
    models, pairs = _models(vectors), intrinsic.builtin_pairs(benchmark)
    scores = {
        label: await_result(score_word_pairs(model, pairs, list(models.values())))
        for label, model in models.items()
    }
    table = say.side_by_side([(label, score_text(result)) for label, result in scores.items()])
    if len(models) != 2 or any(result["score"] is None for result in scores.values()):
        rhos = {label: np.nan if own["score"] is None else own["score"] for label, own in scores.items()}
        return Answer(table, keys.number(msg("Give Spearman's ρ, between −1 and 1."), rhos, keys.COSINE))
    first, second = models
    gap = await_result(compare_rho(models[first], models[second], pairs))
    options = [first, msg("Neither is significantly better"), second]
    return Answer(
        sentences(table, say.about_lead(first, second, gap)), keys.choice(options, options[1 - gap.sign])
    )


def first_update(show: str, corpus: str = "banking", negatives: int = 0) -> Answer:
    lesson, _ = cached_lesson(runs.need_corpus(corpus), LessonSettings(negatives=negatives))
    update, size = lesson.update(0), len(lesson.words)
    chance = np.exp(log_probabilities(update.v, update.before.U)[update.o])
    rows = int(update.trace.grad_U.any(axis=1).sum())
    answers = {
        "probability": Answer(
            msg(
                "The probability is **{chance:.1%}**. A uniform guess over the vocabulary gives {blind:.1%}.",
                chance=chance,
                blind=1 / size,
            ),
            keys.number(msg("Give the probability in percent."), chance, keys.SHARE),
        ),
        "loss": model_answers.change_of_loss(update.trace.loss, update.retraced().loss),
        "rows": model_answers.changed_rows(rows, size),
    }
    if show not in answers:
        raise unknown_choice("show", show, answers)
    return answers[show]


def objective(epochs: int, corpus: str = "banking") -> Answer:
    lesson, goal = cached_lesson(runs.need_corpus(corpus), LessonSettings())
    start, end = (goal.value(lesson.update(done * len(lesson.pairs)).before) for done in (0, epochs))
    prompt = msg("J(θ) starts at {start:.2f}. Give its value after the training.", start=start)
    return Answer(say.about_objective(start, end, goal.floor), keys.number(prompt, end, keys.AMOUNT))


def translation(word: str, data: str = "reviews_de") -> Answer:
    alignment = await_result(fit_bilingual(need_pairs(data), AlignSettings()))
    return _first_of(translate(word, alignment.source, alignment.target, 3))


def transfer(examples: int, data: str = "topic", vectors: str = runs.DEFAULT) -> Answer:
    task = need_task(data)
    start = need_pretrained(VectorsRef(vectors), task, unseen=True)
    result = await_result(
        score_extrinsic(msg("Training a classifier from each initialisation"), start, task, examples)
    )
    size = result.sizes[0]
    gain = 100 * (result.mean("frozen", size) - result.mean("random", size))
    prompt = msg("Give the gain in accuracy, in percentage points.")
    return Answer(about_transfer_gain(result, size), keys.number(prompt, gain, keys.POINTS))


def company(word: str, by: str, first: str, second: str, corpus: str = "glosses") -> Answer:
    """A word's nearest words in two parts of a corpus, as Contrast shows them."""
    text = runs.need_corpus(corpus)
    if by not in (groupings := await_result(contrast.find_groupings(text))):
        raise unknown_choice("by", by, groupings)
    groups = groupings[by].sides([first], [second])
    ours, theirs = (await_result(contrast.select_part(text, groupings[by], own)) for own in groups)
    min_count = await_result(contrast.choose_min_count(ours, theirs))
    result = await_result(contrast.compute_contrast(ours, theirs, ContrastOptions(min_count)))
    evidence = await_result(contrast.gather_evidence(result, word))
    nearest = [other for side in (evidence.first, evidence.second) for other, _ in side.nearest[:3]]
    lists = msg(
        "In {first}: {ours} In {second}: {theirs}",
        first=plain(first),
        ours=say.listed(evidence.first.nearest[:3]),
        second=plain(second),
        theirs=say.listed(evidence.second.nearest[:3]),
    )
    prompt = msg("Type one of the 3 nearest neighbours of {word} in either part.", word=quoted(word))
    return Answer(lists, keys.words(prompt, nearest))


KINDS: dict[str, Callable[..., Answer]] = {
    kind.__name__: kind
    for kind in (
        senses,
        count,
        neighbours,
        analogy,
        cosine,
        nearer,
        association,
        remaining_bias,
        score,
        first_update,
        objective,
        translation,
        transfer,
        company,
        *model_answers.KINDS,
        *CONTEXT_KINDS,
        *own_answers.KINDS,
    )
}
