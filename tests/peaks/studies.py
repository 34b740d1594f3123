"""The jobs of Contrast, resampling, aligning, the GloVe lessons, Context, Home and the map in print."""

import contextlib
import sys
from functools import partial
from types import SimpleNamespace
from unittest import mock

import numpy as np

import embedcore as ec
from embedcore.evaluation import alignment, bias, stability
from embedcore.maps.projection import Projection
from embedcore.maps.viewer_scene import map_scene
from embedcore.methods.plan import Plan
from embedcore.methods.train import execute
from embedcore.semantic_change.trends import Target
from embedui.frame import awaiting, language
from embedui.jobs.job_queue import resolve_cost
from embedui.queries import contrast, model_studies, uses
from embedui.views.home import live_map
from embedui.widgets.figure_menu import FigureEntry
from tests.peaks.methods import spelled

JOB = SimpleNamespace(report=lambda *progress: None)


class Asked(Exception):
    pass


def requests_of(function, *arguments):
    """Yields the cost and work of each request that a page's function makes, and returns what it returns."""
    results, given = {}, None

    def need(request):
        if request.key not in results:
            raise Asked(request)
        return results[request.key]

    def work(request):
        results[request.key] = request.work(JOB)

    module = sys.modules[function.__module__]
    while given is None:
        try:
            with mock.patch.object(awaiting, "await_result", need), mock.patch.object(module, "need", need):
                given = [function(*arguments)]
        except Asked as asked:
            (request,) = asked.args
            yield f"{function.__name__}: {request.label}", resolve_cost(request.cost), partial(work, request)
            if request.key not in results:  # the case was passed over
                work(request)
    return given[0]


def documents(tokens, words, length):
    """Zipf's law in no order. Each text is a document, with sentences of ten words."""
    chances = 1 / np.arange(1, words + 1)
    drawn = np.array(spelled(words))[
        np.random.default_rng(0).choice(words, tokens, p=chances / chances.sum())
    ]
    sentences = [" ".join(ten).capitalize() + "." for ten in drawn.reshape(-1, 10).tolist()]
    each = length // 10
    return ec.Corpus.from_texts(" ".join(sentences[i : i + each]) for i in range(0, len(sentences), each))


def of_contrast(text):
    lots = (groupings := (yield from requests_of(contrast.need_groupings, text)))["lot"]
    first = yield from requests_of(contrast.need_part, text, lots, [0])
    second = yield from requests_of(contrast.need_part, text, lots, [1])
    result = yield from requests_of(contrast.need_contrast, first, second, 20)
    commonest, *others = text.vocabulary.words[:200]
    yield from requests_of(contrast.need_evidence, result, commonest)
    tenths = groupings["position"]
    periods = [[value] for value in range(len(tenths.values))]
    groups = yield from requests_of(contrast.need_groups, text, tenths, periods, 0, "auto", False)
    targets = [Target((word,)) for word in others[:5]] + [Target(tuple(others[:99]), tuple(others[99:]))]
    yield from requests_of(contrast.need_trend, groups, commonest, targets)


def of_runs(text):
    for method, settings in {"cbow": {"epochs": 1, "threads": 1, "dim": 200}, "ppmi": {}}.items():
        plan, units = Plan.of(text, method, settings), stability.units_of(text)
        vectors = execute(plan)
        retrain = partial(stability.retrain, plan, vectors.words, units, 3, JOB.report)
        yield f"retraining {method}", stability.retraining_cost(plan, vectors, units, 3), retrain
    plan = Plan.of(text, "glove", {"epochs": 1, "threads": 1, "window": 20})
    vectors = execute(plan)
    run = SimpleNamespace(spec=SimpleNamespace(method="glove", plan=lambda: plan), vectors=lambda: vectors)
    yield from requests_of(model_studies.need_spread, plan)
    yield from requests_of(model_studies.need_fit, run)
    yield from requests_of(model_studies.need_ratios, text, *text.vocabulary.words[:2])
    yield from requests_of(
        model_studies.need_tree, Plan.of(text, "skipgram", {"loss": "hierarchical", "epochs": 1})
    )
    with mock.patch.object(uses.runs, "need_corpus", lambda name: text):
        found = yield from requests_of(uses.need_uses, "own", text.vocabulary.words[0], 300, False)
    rows = yield from requests_of(uses.need_static, uses.occurrences.context_means, vectors, found)
    yield from requests_of(uses.need_groups, rows, found, None)
    with mock.patch.object(live_map, "kept", lambda content, make, inputs: make()):
        yield from requests_of(live_map.need_scene, vectors, [])


def of_vectors(words, dim):
    rng, names = np.random.default_rng(0), spelled(words)
    first, second = (ec.Vectors(names, rng.standard_normal((words, dim), np.float32)) for _ in range(2))
    yield (
        "turning",
        alignment.rotation_cost(first, second, words),
        partial(alignment.displacement, first, second),
    )
    pairs = list(zip(names[:2000], names[:2000], strict=True))
    cost = alignment.translation_cost(first, second, len(pairs))
    yield "dictionary", cost, partial(alignment.cross_validate_translation, first, second, pairs)
    lists = [names[part : words // 5 : 4] for part in range(4)]
    cost = bias.association_cost(first, words // 10, words // 10)
    yield "bias", cost, partial(bias.association_test, first, *lists)
    with mock.patch.object(live_map, "kept", lambda content, make, inputs: make()):
        yield from requests_of(live_map.need_scene, first, [])
    mapped = names[:5000]
    scene = map_scene(Projection(mapped, first.matrix[: len(mapped), :2], "umap"))
    with mock.patch.object(language, "current", lambda: "en"):
        printing = FigureEntry("Map", "", [], scene=scene).printing({})
    yield "printing", printing.cost, partial(printing.work, JOB)


def every(tokens, length, words, dim):
    text = documents(tokens, tokens // 10, length)
    for group in (of_contrast(text), of_runs(text), of_vectors(words, dim)):
        for name, cost, work in group:
            yield f"{name}, size {tokens} {length} {words} {dim}", cost, work


def cases(thorough):
    for _, _, work in every(4000, 10, 100, 5):  # loads the libraries, which estimates leave out
        with contextlib.suppress(ec.InputError):
            work()
    yield from every(100_000, 10, 10_000, 300)
    if thorough:
        yield from every(2_000_000, 10, 200_000, 100)
        yield from every(1_000_000, 20_000, 5000, 2000)
