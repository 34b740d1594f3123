"""The pages' own jobs: maps, comparisons, scores, tables of counts and the step-through."""

from functools import partial

import numpy as np

import embedcore as ec
from embedcore.counts.count_table import CountOptions, CountTable
from embedcore.counts.retrieval import search
from embedcore.counts.svd import truncated_svd
from embedcore.evaluation import intrinsic
from embedcore.evaluation.comparison import OVERLAP_WORDS, neighbour_overlap
from embedcore.maps.animation import animate
from embedcore.maps.clusters import clusters, regions
from embedcore.maps.projection import Layout, project_rows
from embedcore.maps.quality import map_quality
from embedcore.text.corpus import sentences_with
from embedcore.trace.lesson import Lesson, LessonSettings, Objective
from embedui.jobs import costs
from tests.peaks.methods import random_text


def of_vectors(vectors, text, rows, thorough):
    words, rng = vectors.words, np.random.default_rng(0)
    pca, shown = Layout("pca"), range(rows)
    yield "PCA", costs.map_cost(vectors, rows, pca), partial(project_rows, vectors, shown, pca)
    flat = partial(project_rows, vectors, shown, Layout(), lambda rows, *_: rows[:, :2])
    yield "before UMAP", costs.map_cost(vectors, rows, Layout()), flat
    projection = flat()
    yield "quality", costs.neighbours_cost(rows, vectors), partial(map_quality, vectors, projection)
    yield "regions", costs.clusters_cost(vectors, rows, 1), partial(regions, vectors, projection)
    pairs = [(words[0], words[i], float(i % 7)) for i in rng.integers(50, size=20_000 if thorough else 300)]
    yield "pairs", costs.pairs_cost(len(pairs), vectors), partial(intrinsic.score_pairs, vectors, pairs)
    asked = {"all": [tuple(words[i] for i in four) for four in rng.integers(rows, size=(rows // 5, 4))]}
    yield (
        "analogies",
        costs.analogies_cost(vectors, asked),
        partial(intrinsic.answer_analogies, vectors, asked),
    )
    if thorough:
        yield "clusters", costs.clusters_cost(vectors, rows, 12), partial(clusters, vectors, words[:rows], 12)
        both = vectors, vectors
        yield "overlap", costs.neighbours_cost(OVERLAP_WORDS, *both), partial(neighbour_overlap, *both)
        if not vectors.is_sparse:  # with these counts they would be refused as too long to add up
            yield "search", costs.search_cost(text, vectors), partial(search, text, vectors, words[9], 5)


def cases(thorough):
    small = ec.train(ec.load_corpus("animals"), "ppmi")
    clusters(small, small.words, 2)
    project_rows(small, range(len(small)), Layout("pca"))
    intrinsic.spearman(np.arange(3), np.arange(3))
    text = ec.load_corpus("glosses") if thorough else random_text(100_000, 10_000, 12, "text")
    counting = CountOptions(window=10 if thorough else 4, markers=True, min_count=2)
    yield "table", costs.table_cost(text, counting), partial(CountTable.of, text, counting)
    table = CountTable.of(text, counting)
    yield "weighting", costs.weighting_cost(table), partial(table.weighted, "ppmi")
    yield "subset", costs.input_cost(text), partial(text.subset, text.token_count - 1)
    yield "finding", costs.input_cost(text), partial(sentences_with, text, text.vocabulary.words[:1])
    sparse = ec.train(text, "ppmi")
    yield "SVD", costs.svd_cost(sparse, 50), partial(truncated_svd, sparse.matrix, 50)
    wide = ec.Vectors(sparse.words, np.random.default_rng(0).random((len(sparse), 300), np.float32))
    for kind, vectors in {"sparse": sparse, "dense": wide}.items():
        for name, cost, work in of_vectors(vectors, text, 5000 if thorough else 1000, thorough):
            yield f"{name} of {kind} vectors", cost, work
    filmed = ec.train(random_text(5000, 3000, 10, "filmed", zipf=False), "cbow", dim=300, epochs=1, threads=1)
    yield "film", costs.animation_cost(filmed), partial(animate, filmed, range(2000))
    longest = random_text(2000, 100_000, 50, "lesson", zipf=False)
    lesson, goal = Lesson(longest, LessonSettings(dim=10, window=5)), Objective(longest, 5)
    last = 20_000 if thorough else 1000
    room = costs.NEGLIGIBLE.peak_bytes
    yield "updates", lesson.cost_to(last).plus(0, room), partial(lesson.update, last)
    yield "objective", goal.cost(2).plus(0, room), partial(goal.gradient, lesson.update(0).before)
