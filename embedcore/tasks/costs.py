"""The time and peak memory of each task, from the sizes of its data. Nothing here loads torch."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from embedcore.messages import msg
from embedcore.methods.estimate import cost_of
from embedcore.methods.registry import make_plan
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.tasks.ngrams.scanning import BATCH_CHARS
from embedcore.tasks.parallel import Parallel
from embedcore.tasks.settings import (
    CURVE_EXAMPLES,
    CURVE_PAIRS,
    CURVE_POINTS,
    EXTRINSIC_STARTS,
    PROJECTED_DIM,
    SCORING_TOKENS,
    SEEDS,
    AlignSettings,
    ClassifierSettings,
    needs_projecting,
)
from embedcore.tasks.task import Task
from embedcore.text.corpus import Corpus
from embedcore.training.loop import SNAPSHOT_WORDS, loop_bytes
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import matrix_bytes

BATCH_SECONDS = 1.5e-3  # seconds, however small it is
WORD_BYTES = 400  # bytes, in the lists and dictionaries that name a table's rows


def _of_a_run(seconds: float, peak_bytes: float, advice: str | None = None) -> Cost:
    """`advice` is for a run whose page has no settings for epochs and dimensions."""
    less_time = advice or msg("Use fewer epochs, fewer dimensions or less data.")
    less_memory = advice or msg("Use fewer dimensions, shorter texts or less data.")
    return Cost(seconds, peak_bytes + NEGLIGIBLE.peak_bytes, msg("This run"), less_time, less_memory)


def _max_tokens(lengths: np.ndarray, texts: float) -> float:
    """In that many texts drawn at random: the longest few may be among them."""
    few = min(len(lengths), 3)
    longest = np.partition(lengths, -few)[-few:].sum()
    return float(min(lengths.sum(), 1.3 * texts * lengths.mean() + longest))


def _words_in(corpus: Corpus, texts: int) -> float:
    """About the most distinct words that so many of its texts hold."""
    return float(np.minimum(corpus.vocabulary.counts * (texts / corpus.sentence_count), 1).sum())


def _table(words: float, dim: int) -> Cost:
    """The vectors, the copy from the best epoch and the one that replaces it, and the loop's frames."""
    return Cost(
        words * (dim * 2e-8 + 3e-6), words * (13 * dim + WORD_BYTES) + loop_bytes(SNAPSHOT_WORDS, dim)
    )


def _objective(task: Task, settings: ClassifierSettings, examples: int, curves: bool = False) -> Cost:
    """Of training and scoring, apart from the table of word vectors."""
    corpus, classes, dim, hidden = task.corpus, len(task.classes), settings.dim, settings.hidden
    lengths, (batch, epochs) = np.diff(corpus.offsets), settings.schedule(examples)
    weights = hidden * dim + classes * (hidden or dim)
    a_text = (lengths.mean() * (60 + 2 * dim) + 0.06 * weights + 8 * (classes + hidden)) / 1e9  # forwards
    curve = min(examples, CURVE_EXAMPLES) + len(task.validation) if curves else 0
    an_epoch = examples / batch * (BATCH_SECONDS + 3e-9 * weights) + (4 * examples + curve) * a_text
    at_once = min(SCORING_TOKENS + lengths.max(), corpus.token_count)
    scored = max(len(task.test), len(task.validation), CURVE_EXAMPLES * curves)
    scoring = 5 * at_once * (dim + 10) + 12 * (min(scored, at_once) * (dim + hidden) + scored * classes)
    learning = _max_tokens(lengths, 1.5 * batch) * (11 * dim + 60) + 30 * batch * (classes + hidden)
    held = 24 * weights + 16 * classes**2 + 32 * corpus.token_count + 100 * len(corpus.vocabulary)
    reading = corpus.token_count * 5e-8 + len(corpus.vocabulary) * 1e-6 + len(task.test) * a_text
    return Cost(epochs * (an_epoch + BATCH_SECONDS) + reading, held + max(scoring, learning))


def _preparing(start: Vectors, rows: float) -> tuple[int, Cost]:
    """The width of the starting vectors that come of it, and its cost."""
    dim = PROJECTED_DIM if needs_projecting(start) else start.dim
    source = matrix_bytes(start.matrix) * (1 if start.is_sparse else rows / len(start))
    probes = 4 * dim * min(start.dim, 20_000) + 20 * start.dim if needs_projecting(start) else 0
    seconds = source * (dim if probes else 20) / 8e9 + (start.dim * dim * 1e-8 if probes else 0)
    return dim, Cost(seconds, 4 * source + probes + rows * (16 * dim + WORD_BYTES))


def classifier_cost(task: Task, settings: ClassifierSettings, start: Vectors | None) -> Cost:
    words, preparing, held = _words_in(task.corpus, len(task.train)), Cost(0, 0), 0
    if start is not None:
        dim, preparing = _preparing(start, len(start))
        settings, held = replace(settings, dim=dim), len(start) * (4 * dim + WORD_BYTES)
        words += len(start)
    table, training = _table(words, settings.dim), _objective(task, settings, len(task.train), curves=True)
    keeping_the_best = settings.schedule(len(task.train))[1] * words * settings.dim * 2e-9
    cost = preparing.then(training.plus(table.seconds + keeping_the_best, table.peak_bytes + held))
    return _of_a_run(cost.seconds, cost.peak_bytes)


def transfer_cost(
    vectors: Vectors, task: Task, seeds: int, sizes: Sequence[int], starts: Sequence[str]
) -> Cost:
    known = min(len(vectors), len(task.corpus.vocabulary))
    dim, cost = _preparing(vectors, known)
    sizes = sorted({min(size, len(task.train)) for size in sizes})
    held = known * (4 * dim + WORD_BYTES) + len(sizes) * seeds * len(starts) * len(task.test)
    for size in sizes:
        for start in starts:
            settings = ClassifierSettings() if start == "random" else ClassifierSettings(dim=dim)
            words = min(
                _words_in(task.corpus, size) + known * (start != "random"), len(task.corpus.vocabulary)
            )
            table = _table(words, settings.dim)
            run = _objective(task, settings, size).plus(table.seconds, table.peak_bytes + held)
            cost = cost.then(run.times(seeds))
    return _of_a_run(cost.seconds, cost.peak_bytes, msg("Use less data, or vectors with fewer dimensions."))


def extrinsic_cost(vectors: Vectors, task: Task, examples: int) -> Cost:
    return transfer_cost(vectors, task, SEEDS, [examples], EXTRINSIC_STARTS)


def multitask_cost(tasks: Sequence[Task], text: Corpus | None, settings: ClassifierSettings) -> Cost:
    words = sum(len(task.corpus.vocabulary) for task in tasks)
    parts = [_objective(task, settings, len(task.train)) for task in tasks]
    if len(tasks) > 1:  # the first's texts, as words
        parts.append(
            Cost(
                sum(task.corpus.token_count for task in tasks) * 4e-7,
                8 * tasks[0].corpus.token_count + 150 * len(tasks[0].labels),
            )
        )
    if text is not None:
        parts.append(cost_of(make_plan(text, "skipgram", {"dim": settings.dim, "threads": 1})))
    parts.append(_table(words, settings.dim))
    return _of_a_run(
        sum(part.seconds for part in parts), sum(part.peak_bytes for part in parts), msg("Use less data.")
    )


def alignment_cost(pairs: Parallel, settings: AlignSettings) -> Cost:
    dim, (batch, epochs) = settings.dim, settings.schedule(len(pairs.train))
    words, tested = sum(len(side.vocabulary) for side in pairs.sides), len(pairs.test)
    lengths = sum((np.diff(side.offsets) for side in pairs.sides), np.zeros(1, int))
    copies = 2 if settings.composition == "bi" else 1
    a_pair = lengths.mean() * (60 + 2.5 * copies * dim) / 1e9  # forwards
    a_batch = 2 * BATCH_SECONDS + 0.4e-9 * words * dim * min(50 * settings.lr * settings.decay, 1)
    an_epoch = len(pairs.train) * (a_batch / batch + 4 * a_pair)
    a_point = BATCH_SECONDS + (min(CURVE_PAIRS, len(pairs.train)) + tested) * a_pair + 1e-9 * words * dim
    seconds = epochs * an_epoch + min(epochs + 1, CURVE_POINTS) * (a_point + 1e-10 * tested**2 * (dim + 50))
    at_once = max(4 * _max_tokens(lengths, 1.5 * batch), _max_tokens(lengths, max(CURVE_PAIRS, tested)))
    table = _table(words, dim)
    held = table.peak_bytes + 32 * lengths.sum() + 12 * tested**2
    return _of_a_run(seconds + table.seconds, held + at_once * (6 * copies * dim + 40))


def splitting_cost(*columns: Sequence[str]) -> Cost:
    """The distinct words are counted as they are met."""
    return text_cost(sum(map(len, columns)), sum(sum(map(len, column)) for column in columns))


def text_cost(texts: int, letters: int) -> Cost:
    return NEGLIGIBLE.plus(texts * 1.5e-5 + letters * 2e-7, 350 * texts + 4 * letters)


def split_cost(texts: int, letters: int) -> Cost:
    """Scanning takes several arrays for each letter of a batch, and finding copies for each token."""
    return text_cost(texts, letters).plus(letters * 2e-7, 10 * letters + 32 * min(letters, BATCH_CHARS))


def tested_classifier_cost(task: Task, model: str) -> Cost:
    """Of a model at its defaults, with its calibration, validation accuracy and baseline."""
    if model == "bag":
        return classifier_cost(task, ClassifierSettings(), None).then(baseline_cost(task))
    tokens = 1.7 * task.corpus.token_count  # a Chinese word has about so many characters
    return ngram_cost(tokens, len(task.labels), len(task.classes)).times(3).then(baseline_cost(task))


def ngram_cost(tokens: float, texts: int, classes: int) -> Cost:
    """One fit, and scores for as many texts. The weights of many classes are counted as they come."""
    columns, advice = classes if classes > 2 else 1, msg("Use fewer classes or fewer texts.")
    seconds = (tokens * (150 + 12 * columns) + 200 * texts * columns) / 1e9
    return _of_a_run(seconds, 110 * tokens + texts * (200 + 24 * classes), advice)


def baseline_cost(task: Task) -> Cost:
    """Each model holds a few copies of its weights, one for each word and class."""
    corpus, classes = task.corpus, len(task.classes) if len(task.classes) > 2 else 1
    weights, scores = _words_in(corpus, len(task.train)) * classes, corpus.sentence_count * classes
    seconds = 0.1 + (100 * weights + 4000 * scores + 60 * corpus.token_count * (classes + 5)) / 1e9
    advice = msg("Use fewer classes or fewer texts.")
    peak = NEGLIGIBLE.peak_bytes + 32 * weights + 30 * scores + 80 * corpus.token_count
    return Cost(seconds, peak, msg("The TF-IDF baseline"), advice, advice)
