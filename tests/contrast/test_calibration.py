"""On real text, chance is called chance, and planted changes are found. benchmarks/contrast.py does more."""

import numpy as np
import pytest

import embedcore as ec
from benchmarks.contrast import TOP, planted, random_halves, texts_of
from embedcore.evaluation.units.jackknife import jackknife


@pytest.fixture(scope="module")
def glosses():
    return ec.load_corpus("glosses")


@pytest.fixture(scope="module")
def clustered(glosses):
    """Fifty neighbouring synsets are a document, such as one on oaks, so words cluster strongly in them."""
    numbers = np.arange(30_000, 50_000)
    return ec.Corpus.from_texts(texts_of(glosses.select(numbers, "part"), numbers // 50), split="spaces")


def test_random_halves_of_clustered_documents_differ_only_by_chance(clustered):
    halves = random_halves(clustered, 1)
    table = ec.contrast(*halves).table
    assert len(table) > 500
    assert 0.02 <= (table.p < 0.05).mean() <= 0.08 and (table.q < 0.05).sum() <= 2
    assert ((table["shift"] > 0) == (table.p <= 0.05))[table.p.sub(0.05).abs() > 0.002].all()
    # Permuting sentences instead would be fooled.
    lines = (ec.Corpus.from_texts(map(" ".join, half.sentences()), split="spaces") for half in halves)
    assert (ec.contrast(*lines, min_count=50, unit="document").table.p < 0.05).mean() > 0.3


def test_planted_changes_are_found(glosses):
    first, second = random_halves(glosses, 1)
    changed, words = planted(first, second, 1)
    table = ec.contrast(first, changed).table
    assert len(table) > 4000 and len(words) == 20
    assert table.index[:TOP].isin(words).sum() >= 14 and (table.q[words] < 0.05).sum() >= 12
    assert 0.02 <= (table.p.drop(words) < 0.05).mean() <= 0.08


def test_a_word_that_only_became_rarer_has_not_changed():
    random, words = np.random.default_rng(0), [f"w{i}" for i in range(300)]
    shares = np.tile([1, 8], 150) / 1350
    contexts = [f"c{i}" for i in range(40)]

    def side(shares):
        drawn = zip(random.choice(words, 9000, p=shares), random.choice(contexts, (9000, 3)), strict=True)
        return ec.Corpus.from_texts(" ".join([word, *around]) for word, around in drawn)

    table = ec.contrast(side(shares), side(shares[::-1]), min_count=3).table.filter(like="w", axis=0)
    assert len(table) > 250 and 0.02 <= (table.p < 0.05).mean() <= 0.08


@pytest.mark.parametrize("documents", [6, 30])
def test_intervals_cover_the_truth(documents):
    random = np.random.default_rng(documents)
    weights = np.sqrt(random.integers(1, 9, documents))
    totals = np.column_stack([weights, random.normal(size=(documents, 2000)) * weights[:, None]])
    found = jackknife(totals, lambda sums: sums[:, 1:] / sums[:, :1], documents - 1)
    assert 0.92 <= ((found.low < 0) & (found.high > 0)).mean() <= 0.98
