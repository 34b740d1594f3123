import tracemalloc

import numpy as np
import pytest

import embedcore as ec
from embedcore.errors import Cancelled
from embedcore.evaluation import stability
from embedcore.evaluation.stability import (
    neighbour_stability,
    prediction_interval,
    resampled,
    retrain,
    units_of,
)
from embedcore.methods.registry import make_plan
from embedcore.methods.train import execute

# Tea and coffee keep one company in every document, but cocoa only in the first.
TEXTS = [f"Pour hot tea. Owls hunt mouse{i} vole{i} rat{i} bat{i}. Pour hot coffee." for i in range(30)]
TEXTS[0] += " Pour hot cocoa." * 5
CORPUS = ec.Corpus.from_texts(TEXTS)


def test_whole_documents_are_drawn():
    counts = set()
    for seed in range(12):
        sample = resampled(CORPUS, units_of(CORPUS), np.random.default_rng(seed))
        tally = dict(zip(sample.vocabulary.words, sample.vocabulary.counts, strict=True))
        assert tally["tea"] == tally["owls"] == 30
        counts.add(tally.get("cocoa", 0))
    assert {0, 5, 10} <= counts <= set(range(0, 50, 5))


def test_one_document_is_cut_into_long_blocks():
    words = np.random.default_rng(0).integers(500, size=12_000).astype(str)
    for length in (4, 12_000):
        corpus = ec.Corpus.from_sentences(words.reshape(-1, length).tolist())
        units = units_of(corpus)
        assert (units.name, units.counts, units.is_running) == ("block", [12], [True])
        assert (np.bincount(units.of_token) == 1000).all() and (np.diff(units.of_token) >= 0).all()
        sample = resampled(corpus, units, np.random.default_rng(0))
        assert sample.token_count == 12_000 and sample.digest != corpus.digest


def test_copies_are_drawn_with_their_original():
    corpus = ec.Corpus.from_texts([*TEXTS, *["Herons wait by the weir."] * 7])
    samples = [resampled(corpus, units_of(corpus), np.random.default_rng(seed)) for seed in range(12)]
    counts = {sum(sentence[0] == "herons" for sentence in sample.sentences()) for sample in samples}
    assert {0, 7} <= counts <= set(range(0, 70, 7))


@pytest.mark.parametrize("method", ["ppmi", "svd"])
def test_a_neighbour_that_rests_on_one_document_does_not_stay(method):
    plan = make_plan(CORPUS, method, {"min_count": 5})
    vectors = execute(plan)
    again, twice = (retrain(plan, vectors.words, units_of(CORPUS), 20, lambda done: None) for _ in range(2))
    found = neighbour_stability(vectors, again, "tea", "cocoa", 2)
    stays = {word: times for (word, _), times in zip(found.nearest, found.times_kept, strict=True)}
    with_cocoa = np.sum(~np.isnan(found.with_other))
    assert stays == {"coffee": 20, "cocoa": with_cocoa} and 7 <= with_cocoa <= 17
    assert neighbour_stability(vectors, twice, "cocoa", "tea", 2).missing == 20 - with_cocoa
    assert np.nanmin(found.cosines) > 0.8


def test_the_interval_holds_the_next_retraining_95_times_in_100():
    draws = np.tanh(np.random.default_rng(0).normal(1, 0.3, (2000, 6)))
    ends = np.array([prediction_interval(row[:5]) for row in draws])
    assert 0.935 < np.mean((ends[:, 0] < draws[:, 5]) & (draws[:, 5] < ends[:, 1])) < 0.965
    assert prediction_interval(np.array([0.5, np.nan, 0.6])) is None


def test_it_reports_within_a_run_and_can_be_cancelled():
    heard = []

    def report(done):
        heard.append(done)
        if done > 1.5:
            raise Cancelled

    plan = make_plan(CORPUS, "skipgram", {"epochs": 4})
    with pytest.raises(Cancelled):
        retrain(plan, plan.words, units_of(CORPUS), 50, report)
    assert heard == sorted(heard) and 1.5 < heard[-1] <= 2


def test_the_estimate_covers_the_peak_where_one_document_is_most_of_the_text():
    words = np.random.default_rng(0).integers(400, size=(3000, 10)).astype(str)
    corpus = ec.Corpus.from_texts(["\n".join(" ".join(f"w{n}" for n in row) + "." for row in words), *TEXTS])
    plan, units = make_plan(corpus, "ppmi"), units_of(corpus)
    cost = stability.retraining_cost(plan, execute(plan), units, 10)
    tracemalloc.start()
    retrain(plan, plan.words, units, 10, lambda done: None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < cost.peak_bytes
