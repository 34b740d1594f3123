"""The jobs of Contrast, resampling, aligning, the GloVe lessons, Context, Home and the map in print."""

import contextlib
import sys
from types import SimpleNamespace
from unittest import mock

import numpy as np

import embedcore as ec
from embedcore.evaluation import stability
from embedcore.maps.projection import Projection
from embedcore.maps.viewer_scene import map_scene
from embedcore.methods.registry import make_plan
from embedcore.methods.train import execute
from embedcore.semantic_change.closeness import Target
from embedcore.semantic_change.options import ContrastOptions
from embedui.frame import language
from embedui.queries import bias, bilingual, comparison, contrast, explore, home, model_studies, uses
from embedui.widgets.figure_menu import FigureEntry
from tests.peaks.methods import spelled

JOB = SimpleNamespace(report=lambda *progress: None)


class Asked(Exception):
    pass


def measured(request):
    """Yields the cost and work of a request, and returns its result."""
    results = []

    def work():
        results.append(request.run(JOB))

    yield f"{request.content[1]}: {request.label}", request.estimate(), work
    if not results:  # the case was passed over
        work()
    return results[0]


def requests_of(function, *arguments):
    """The same for each request that a page's function awaits."""
    results = {}

    def await_result(request):
        if request.key not in results:
            raise Asked(request)
        return results[request.key]

    while True:
        try:
            with mock.patch.object(sys.modules[function.__module__], "await_result", await_result):
                return function(*arguments)
        except Asked as asked:
            (request,) = asked.args
            results[request.key] = yield from measured(request)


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
    lots = (yield from measured(contrast.find_groupings(text)))["lot"]
    first = yield from measured(contrast.select_part(text, lots, [0]))
    second = yield from measured(contrast.select_part(text, lots, [1]))
    result = yield from measured(contrast.compute_contrast(first, second, ContrastOptions()))
    yield from measured(contrast.measure_sensitivity(result))
    yield from measured(contrast.select_part(text, lots, [0, 1]))
    commonest, *others = text.vocabulary.words[:200]
    yield from measured(contrast.gather_evidence(result, commonest))
    yield from measured(contrast.map_senses(result, commonest))
    yield from measured(contrast.measure_direction(result, commonest, others))
    setting = yield from requests_of(
        contrast.need_trend_setting, text, ContrastOptions(), "position", None, None
    )
    targets = [Target((word,)) for word in others[:5]] + [Target(tuple(others[:99]), tuple(others[99:]))]
    yield from measured(contrast.compute_trend(setting, commonest, {own.name: own for own in targets}))


def of_runs(text):
    for method, settings in {"cbow": {"epochs": 1, "threads": 1, "dim": 200}, "ppmi": {}}.items():
        plan, units = make_plan(text, method, settings), stability.units_of(text)
        vectors = execute(plan)
        again = yield from measured(explore.retrain(plan, vectors, units, 3))
        yield from measured(explore.measure_stability(vectors, method, again, *vectors.words[:2], 10))
    lists = [text.vocabulary.words[part:40:4] for part in range(4)]
    yield from measured(bias.trace_sources(text, lists, "auto", "auto", 5, 1))
    plan = make_plan(text, "glove", {"epochs": 1, "threads": 1, "window": 20})
    vectors = execute(plan)
    run = SimpleNamespace(spec=SimpleNamespace(method="glove"), plan=lambda: plan, vectors=lambda: vectors)
    yield from measured(model_studies.tally_counts(plan))
    yield from requests_of(model_studies.need_fit, run)
    yield from requests_of(model_studies.need_ratios, text, *text.vocabulary.words[:2])
    yield from measured(
        model_studies.fit_tree(make_plan(text, "skipgram", {"loss": "hierarchical", "epochs": 1}))
    )
    with mock.patch.object(uses.runs, "need_corpus", lambda name: text):
        found = yield from requests_of(uses.need_uses, "own", text.vocabulary.words[0], 300, False)
    rows = yield from measured(uses.embed_uses(uses.occurrences.context_means, vectors, found))
    yield from measured(uses.cluster_senses(rows, found, None))
    yield from measured(home.trained_scene(vectors, []))


def of_vectors(words, dim):
    rng, names = np.random.default_rng(0), spelled(words)
    first, second = (ec.Vectors(names, rng.standard_normal((words, dim), np.float32)) for _ in range(2))
    yield from measured(comparison.measure_displacement(first, second))
    yield from measured(comparison.find_moved_words(first, second, 8, 4))
    yield from measured(bilingual.merge_languages(first, second, ("en", "de")))
    pairs = list(zip(names[:2000], names[:2000], strict=True))
    yield from measured(bilingual.fit_dictionary(first, second, pairs, [], ""))
    lists = [names[part : words // 5 : 4] for part in range(4)]
    yield from measured(bias.run_weat(first, lists))
    yield from measured(bias.debias(first, pairs := [(names[0], names[1])], [], []))
    yield from measured(bias.measure_remainder(first, second, pairs, [], 500, 0, "pair"))
    yield from measured(home.trained_scene(first, []))
    mapped = names[:5000]
    scene = map_scene(Projection(mapped, first.matrix[: len(mapped), :2], "umap"))
    with mock.patch.object(language, "current", lambda: "en"):
        printing = FigureEntry("Map", "", [], scene=scene).printing({})
    yield from measured(printing)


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
