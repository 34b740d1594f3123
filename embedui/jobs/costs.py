"""The costs of the pages' jobs, from the sizes of their inputs. `tests/peaks/` measures them.

Runs, tasks and files have theirs in embedcore: `methods/estimate.py`, `tasks/costs.py` and `io/source.py`.
"""

import dataclasses
from collections.abc import Sequence

import numpy as np

from embedcore.counts.cooccurrence import counting_bytes
from embedcore.counts.count_table import CountOptions, CountTable
from embedcore.counts.retrieval import BLOCK as SENTENCES_AT_ONCE
from embedcore.counts.retrieval import MAX_SPARSE_WORK
from embedcore.counts.svd import truncated_svd_cost
from embedcore.datasets import wordnet_senses
from embedcore.evaluation.intervals import RESAMPLES
from embedcore.evaluation.intrinsic import MAX_COSINES, PAIRS_AT_ONCE, Sections, analogy_candidates
from embedcore.maps.projection import MAX_COLUMNS, Layout, is_staged
from embedcore.maps.quality import MAX_EXACT, SAMPLE, SAMPLE_BLOCK
from embedcore.messages import msg
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.resources.limits import MB
from embedcore.text.corpus import Corpus
from embedcore.text.documents import DocumentStore
from embedcore.vectors.linalg import BLOCK_CELLS
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import matrix_bytes
from embedui.jobs.job_queue import size_of

BUILT_IN_DATA = Cost(2.5, 250 * MB)  # to read a corpus, task or set of pairs that comes with the app
FEWER_WORDS = msg("Use fewer words, or vectors with fewer dimensions.")


def _working_bytes(value: object) -> float:
    if isinstance(value, Vectors):
        return (3 if value.is_sparse else 1) * matrix_bytes(value.matrix) + 200 * len(value)
    if isinstance(value, Corpus):
        return 28 * value.token_count + 60 * (value.sentence_count + len(value.vocabulary))
    if isinstance(value, list | tuple) and len(value) < 20:
        return sum(map(_working_bytes, value))
    if dataclasses.is_dataclass(value):
        return sum(_working_bytes(getattr(value, field.name)) for field in dataclasses.fields(value))
    return 3 * size_of(value)


def input_cost(*inputs: object, copies: float = 1, **named: object) -> Cost:
    """The default: a few passes over each input in turn, with so many working `copies` of it."""
    sizes = [_working_bytes(value) for value in (*inputs, *named.values())]
    return NEGLIGIBLE.plus(sum(sizes) / 200e6, copies * max(sizes, default=0))


def originals_cost(corpus: Corpus) -> Cost:
    """Of reloading a catalogue corpus's original text, which is not held in memory."""
    is_reloaded = corpus.originals and not isinstance(corpus.originals.held, DocumentStore)
    return NEGLIGIBLE.plus(1e-6 * corpus.token_count, 25 * corpus.token_count) if is_reloaded else NEGLIGIBLE


def wordnet_cost(*_: object) -> Cost:
    """Of any WordNet query. The first one also loads WordNet."""
    return Cost(1, 60 * MB) if wordnet_senses.is_open() else Cost(2.5, 200 * MB)


def _cells(vectors: Vectors, rows: int) -> float:
    """An upper bound on the stored values in any `rows` distinct rows."""
    if not vectors.is_sparse:
        return min(rows, len(vectors)) * vectors.dim
    return float(np.sort(np.diff(vectors.matrix.indptr))[::-1][:rows].sum())


def _unit_rows(vectors: Vectors, rows: int) -> Cost:
    """Scaling sparse rows copies them several times, and their lengths take a pass over all."""
    cells, width = _cells(vectors, rows), vectors.matrix.dtype.itemsize
    scaling = max(44 * cells, 28 * vectors.matrix.nnz) if vectors.is_sparse else 2 * width * cells
    return Cost(NEGLIGIBLE.seconds + scaling / 1e9, NEGLIGIBLE.peak_bytes + scaling, less_memory=FEWER_WORDS)


def _product_seconds(vectors: Vectors, rows: float, cells: float) -> float:
    """Of multiplying `rows` rows by a matrix with `cells` stored values."""
    return rows * cells * (6e-10 if vectors.is_sparse else 5e-11)


def neighbours_cost(rows: int, *models: Vectors) -> Cost:
    """Of all-pairs nearest neighbours among `rows` words, in each model."""

    def of(vectors: Vectors) -> Cost:
        count = min(rows, len(vectors))
        seconds = _product_seconds(vectors, count, _cells(vectors, count)) + 3e-8 * count**2
        return _unit_rows(vectors, count).plus(seconds, 36 * min(BLOCK_CELLS, count**2) + 400 * count)

    first, *others = map(of, models)
    return first.then(*others)


def quality_cost(points: int, vectors: Vectors) -> Cost:
    if points <= MAX_EXACT:
        return neighbours_cost(points, vectors)
    seconds = SAMPLE * (3e-8 * points + 2e-10 * vectors.nonzeros)
    copied = 12 * vectors.nonzeros if vectors.is_sparse else 0
    return agreement_cost(points).plus(seconds, 24 * SAMPLE_BLOCK * len(vectors) + copied)


def agreement_cost(points: int) -> Cost:
    if points > MAX_EXACT:
        return NEGLIGIBLE.plus(3e-8 * points * SAMPLE, 36 * BLOCK_CELLS + 60 * points)
    return NEGLIGIBLE.plus(3e-8 * points**2, 36 * BLOCK_CELLS + 400 * points)


def clusters_cost(vectors: Vectors, rows: int, count: int) -> Cost:
    cells = _cells(vectors, rows)
    return _unit_rows(vectors, rows).plus(2e-8 * cells * count, 4 * cells + 40 * count * (vectors.dim + rows))


def map_cost(vectors: Vectors, rows: int, layout: Layout) -> Cost:
    """Includes the memory used in the map worker's process, but not that process's start."""
    cells, dim, cost = _cells(vectors, rows), vectors.dim, _unit_rows(vectors, rows)
    if layout.method == "pca":
        if vectors.is_sparse and min(rows, dim) > 50:
            return cost.plus(3e-7 * cells, 200 * (rows + dim))
        side = min(rows, dim)
        copies = 40 * rows * dim if rows <= 20_000 or vectors.is_sparse else 8 * rows * dim + 200 * rows
        return cost.plus(6e-10 * rows * dim * side, copies + 48 * side**2)
    if vectors.is_sparse and dim > MAX_COLUMNS:
        narrowing = truncated_svd_cost(rows, dim, cells, 100 if rows > MAX_COLUMNS else MAX_COLUMNS)
        cost, dim = cost.then(narrowing.plus(0, 12 * cells + NEGLIGIBLE.peak_bytes)), MAX_COLUMNS
    drawing = matrix_map_cost(rows, dim, layout)
    return dataclasses.replace(cost.then(drawing), own_lane="map", less_time=FEWER_WORDS)


def matrix_map_cost(rows: int, dim: int, layout: Layout) -> Cost:
    """Of projecting dense rows."""
    if is_staged(rows, layout):
        # Above a min_dist of about 0.5, umap-learn has only its slower optimiser.
        a_point = (4e-5 + 4e-6 * layout.neighbours + 3e-7 * dim) * (1 + 2 * (layout.min_dist > 0.5))
        return Cost(rows * a_point, 14 * rows * dim + 100 * rows * (layout.neighbours + 4), own_lane="map")
    a_point = (8e-3 if layout.method == "tsne" else 1e-3) * (1 + layout.neighbours / 100)
    # UMAP computes the full distance matrix for up to 4,096 points.
    distances = 12 * min(rows, 4096) ** 2 if layout.method == "umap" else 0
    peak = 40 * rows * dim + distances + 200 * rows * layout.neighbours + 30 * MB
    return Cost(rows * a_point, peak, own_lane="map")


def animation_cost(vectors: Vectors) -> Cost:
    frames = vectors.origin.snapshots.frames if vectors.origin.snapshots else np.zeros((0, 0, 0))
    _, words, dim = frames.shape
    return NEGLIGIBLE.plus(2e-8 * frames.size + 1e-9 * words * dim * min(words, dim), 12 * frames.size)


def bootstrap_cost(items: int) -> Cost:
    """Of the difference between two rank correlations."""
    return NEGLIGIBLE.plus(4e-7 * RESAMPLES * items, 5 * RESAMPLES * items + 300 * items)


def pairs_cost(pairs: int, *models: Vectors) -> Cost:
    def of(vectors: Vectors) -> Cost:
        longest = _cells(vectors, 1)  # one word may be in every pair
        at_once = min(pairs, PAIRS_AT_ONCE) * longest * (60 if vectors.is_sparse else 24)
        return _unit_rows(vectors, 1).plus(pairs * 1e-5, at_once)

    return bootstrap_cost(pairs).then(*map(of, models))


def analogies_cost(vectors: Vectors, sections: Sections) -> Cost:
    index, candidates = vectors.index, analogy_candidates(vectors)
    questions = [question for listed in sections.values() for question in listed]
    asked = sum(question[3] in index or question[3].lower() in index for question in questions)
    words = min(len({word for question in questions for word in question}), 3 * asked)
    products = _product_seconds(vectors, 2 * words, _cells(vectors, candidates) / (1 + 3 * vectors.is_sparse))
    seconds = products + 2e-9 * asked * candidates + 3e-5 * len(questions) + 1e-6 * len(vectors)
    cosines = min(MAX_COSINES, words * candidates) * (
        20 if vectors.is_sparse else 2 * vectors.matrix.dtype.itemsize
    )
    held = 8 * _cells(vectors, words) + cosines + 700 * len(questions) + 300 * len(vectors)
    scaling = _unit_rows(vectors, candidates)  # of which half stays, while the cosines are taken
    return scaling.then(Cost(seconds, scaling.peak_bytes / 2 + held))


def counting_cost(corpus: Corpus, words: int, window: int) -> Cost:
    peak = counting_bytes(corpus, words, window) + 24 * corpus.token_count + 300 * words
    advice = msg("Use a smaller window, or raise the minimum count.")
    seconds = NEGLIGIBLE.seconds + 8e-8 * corpus.token_count * window
    return Cost(seconds, NEGLIGIBLE.peak_bytes + peak, msg("Counting co-occurrences"), advice, advice)


def table_cost(corpus: Corpus, counting: CountOptions) -> Cost:
    if 0 < counting.first < corpus.sentence_count:  # the table asks for its memory once it has the sentences
        tokens = int(corpus.offsets[counting.first])
        return NEGLIGIBLE.plus(8e-8 * tokens * counting.window, 80 * tokens + 120 * len(corpus.vocabulary))
    least = counting.min_count or corpus.vocabulary.default_min_count
    return counting_cost(corpus, corpus.vocabulary.size_at(least), counting.window)


def weighting_cost(table: CountTable) -> Cost:
    size = max(26 * table.raw.matrix.nnz, 48 * table.corpus.token_count) + 300 * len(table.raw)
    return NEGLIGIBLE.plus(size / 3e8, size)


def svd_cost(counts: Vectors, rank: int) -> Cost:
    return NEGLIGIBLE.then(truncated_svd_cost(len(counts), counts.dim, counts.matrix.nnz, rank)).plus(
        0, 300 * len(counts)
    )


def search_cost(corpus: Corpus, vectors: Vectors) -> Cost:
    """Of averaging word vectors for every sentence, in batches."""
    counts, block = vectors.origin.counts, min(SENTENCES_AT_ONCE, corpus.sentence_count)
    if vectors.is_sparse and counts is not None:
        added = min(float(counts @ np.diff(vectors.matrix.indptr)), MAX_SPARSE_WORK)
        held = 30 * min(added * block / corpus.sentence_count, block * vectors.dim)
    else:
        added, held = corpus.token_count * min(vectors.dim, 2000) / 5, 24 * block * min(vectors.dim, 2000)
    return input_cost(corpus, vectors).plus(1e-8 * added, held + 100 * len(corpus.vocabulary))


def run_scoring_cost(sizes: Sequence[tuple[int, int]], benchmarks: int) -> Cost:
    """Of loading and scoring runs, given only each one's number of words and dimensions."""
    each = (
        Cost(benchmarks * (0.15 + 4e-6 * words), 20 * words * dim + 400 * words + 80 * MB)
        for words, dim in sizes
    )
    return NEGLIGIBLE.then(*each)
