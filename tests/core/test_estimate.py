"""The time estimate follows this machine, and no run can spoil it for the next."""

from collections import defaultdict, deque

import numpy as np
import pytest

import embedcore as ec
from embedcore.counts.cooccurrence import cooccurrence, max_cells
from embedcore.methods import estimate
from embedcore.methods.estimate import calibrate, cost_of, estimate_seconds
from embedcore.methods.registry import METHODS, make_plan
from embedcore.resources.limits import limits
from embedui.jobs.job_queue import SHORT_SECONDS


@pytest.fixture
def usual(glosses, monkeypatch):
    monkeypatch.setattr(estimate, "_corrections", defaultdict(lambda: deque(maxlen=5)))
    return make_plan(glosses, "skipgram", {"threads": 1})


def test_many_epochs_on_a_tiny_corpus_are_long_work_and_teach_nothing(usual):
    before, odd = (
        estimate_seconds(usual),
        make_plan(ec.load_corpus("banking"), "skipgram", {"epochs": 35_000}),
    )
    assert cost_of(odd).seconds > SHORT_SECONDS
    calibrate(odd, 170)
    assert estimate_seconds(usual) == before


@pytest.mark.parametrize(
    "given",
    [{"dim": 1}, {"epochs": 100}, {"negatives": 100}, {"subsample": 0}, {"min_count": 9}, {"threads": 2}],
)
def test_unusual_settings_teach_nothing_about_usual_ones(usual, given):
    before = estimate_seconds(usual)
    calibrate(make_plan(usual.corpus, "skipgram", {"threads": 1} | given), 170)
    assert estimate_seconds(usual) == before


def test_ordinary_runs_correct_it_within_bounds_and_one_outlier_is_outvoted(usual):
    modelled = estimate_seconds(usual)
    calibrate(usual, 1000 * modelled)
    assert estimate_seconds(usual) == pytest.approx(estimate.MAX_CORRECTION * modelled)
    for _ in range(2):
        calibrate(usual, 2 * modelled)
    assert estimate_seconds(usual) == pytest.approx(2 * modelled)


@pytest.mark.parametrize("window", [1, 5, 50])
def test_the_cells_of_a_table_are_foreseen(glosses, window):
    shuffled = np.random.default_rng(0).integers(3000, size=(100, 200)).astype(str).tolist()
    for corpus in (glosses.subset(20_000), ec.Corpus.from_sentences(shuffled)):
        size = len(corpus.vocabulary)
        assert 1 <= max_cells(corpus, size, window) / cooccurrence(corpus, size, window).nnz < 2


@pytest.mark.parametrize("method", METHODS)
def test_a_hosted_server_admits_every_method_at_its_usual_settings(glosses, usual, monkeypatch, method):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    cost = cost_of(make_plan(glosses, method, {"threads": 1}))
    assert cost.peak_bytes <= limits().run_bytes and cost.seconds <= limits().run_seconds
