import itertools
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse, stats

import embedcore as ec
from embedcore.datasets.catalogue import CATALOGUE
from embedcore.evaluation.comparison import Overlap, neighbour_overlap, real_neighbours
from embedcore.experiments.count_or_predict import Trial, compare_trials, dots_against_pmi
from embedcore.vectors.word_table import dense
from embedui.views.compare import captions
from tests.pages.conftest import unescaped

CORPORA = ["animals", "chinese", "reviews_en", "reviews_zh"]
METHODS = ["count", "tfidf", "ppmi", "svd", "skipgram"]


def unit_of(vectors, rows):
    matrix = dense(vectors.matrix[rows]).astype(float)
    return matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-30)


def test_the_heatmaps_caption_is_true_of_its_cosines(run):
    rng, seen = np.random.default_rng(0), set()
    claims = [
        "only that words differ",
        "Every pair",
        "are high",
        "Co-occurrence with",
        "pairs tie",
        "The highest",
    ]
    for corpus, method in itertools.product(CORPORA, ["onehot", *METHODS]):
        vectors = run(corpus, method)
        groups = [rng.choice(min(len(vectors), 60), size, replace=False).tolist() for size in (3, 3, 6, 12)]
        if corpus in CATALOGUE:
            groups.append([vectors.row(word) for word in CATALOGUE[corpus].examples])
        for rows in groups:
            unit, said = unit_of(vectors, rows), unescaped(captions.about_cosines(vectors, rows))
            pairs = {(a, b): unit[a] @ unit[b] for a, b in itertools.combinations(range(len(rows)), 2)}
            cosines, quoted = np.array(list(pairs.values())), re.findall("“(.*?)”", said)
            figures = [float(figure) for figure in re.findall(r"-?\d\.\d\d", said)]
            seen |= {claim for claim in claims if claim in said}
            if method == "onehot":
                assert "only that words differ" in said
            elif "are high" in said:
                assert np.mean(cosines >= 0.7) > 0.5
                if quoted:
                    named = unit[:, [vectors.origin.columns.index(word) for word in quoted]]
                    share = sum(named[a] @ named[b] for a, b in pairs) / cosines.sum()
                    assert int(re.search(r"(\d+)%", said)[1]) == pytest.approx(100 * share, abs=0.51)
            else:
                assert [figures[0], figures[-1]] == pytest.approx([cosines.min(), cosines.max()], abs=0.0051)
                if quoted:
                    assert quoted == [vectors.words[rows[i]] for i in max(pairs, key=pairs.get)]
                else:
                    assert np.ptp(np.sort(cosines)[-2:]) < 0.01
    assert seen == set(claims)


def test_entries_are_named_for_what_their_columns_are(run):
    own = ec.Vectors(["a", "b"], sparse.csr_array([[1.0, -35506, 0], [0, 0, 0]]))
    assert (
        captions.about_entries(own, own.vector("a"))
        == "dimension 2: -35,506, dimension 1: 1; all other dimensions are 0"
    )
    assert captions.about_entries(own, own.vector("b")) == "all dimensions are 0"
    weighted = run("animals", "tfidf")
    assert captions.about_entries(weighted, vector := weighted.vector("cat")).startswith(
        f"sentence {vector.argmax() + 1}: "
    )


@pytest.mark.parametrize("corpus", CORPORA)
def test_shared_neighbours_are_counted_right(run, corpus):
    for methods in itertools.combinations(METHODS, 2):
        models = [run(corpus, method) for method in methods]
        for word in models[0].words[:60:7]:
            found = [dict(real_neighbours(model, word, 8)) for model in models]
            assert all(all(near.values()) for near in found)
            first, second = map(set, found)
            said, shared = captions.about_lists(word, list(map(list, found))), len(first & second)
            if not shared:
                assert "No word" in said if first and second else "no neighbour can be shared" in said
            elif first == second:
                assert "Every word" in said
            else:
                assert f"Of the {len(first | second)} words" in said
                assert f"{shared} {'is' if shared == 1 else 'are'} shared" in said


def test_overlap_is_set_against_chance(run):
    rng = np.random.default_rng(0)
    for corpus in CORPORA:
        counted = run(corpus, "ppmi")
        noise = ec.Vectors(counted.words, rng.normal(size=(len(counted), 8)))
        for other in (run(corpus, "svd"), run(corpus, "tfidf"), noise):
            overlap = neighbour_overlap(counted, other, 100)
            lists = [[set(row[row >= 0]) for row in places] for places in overlap.nearest]
            mean = np.mean([len(a & b) for a, b in zip(*lists, strict=True)])
            others = len(overlap.words) - 1
            chance = np.mean([len(a) * len(b) / others for a, b in zip(*lists, strict=True)])
            said = captions.about_overlap(overlap)
            assert f"share {mean:.1f} of" in said and said.endswith(f" {chance:.1f} neighbours.")
            assert mean > chance if "share only" in said else abs(mean - chance) < 0.5
            assert "share only" in said or other is not run(corpus, "svd")
    ring, steps = np.arange(30)[:, None], np.arange(1, 4)
    apart = Overlap(list(map(str, range(30))), ((ring + steps) % 30, (ring - steps) % 30), np.zeros(30))
    assert captions.about_overlap(apart).endswith("would share more, 0.3 neighbours.")


def test_words_that_tie_at_zero_are_not_agreement():
    unrelated = ec.Vectors(list("abcdefg"), sparse.csr_array(np.vstack([np.eye(6), np.eye(6)[:1]])))
    assert neighbour_overlap(unrelated, unrelated).shared.tolist() == [1, 0, 0, 0, 0, 0, 1]


def test_only_a_strong_correlation_is_credited_to_the_loss(run, corpora):
    seen = set()
    claims = ["not significant", "is negative", "is weak", "never given"]
    for corpus, epochs, seed in itertools.product(["banking", "animals", "reviews_zh"], (1, 60), (0, 1)):
        vectors = run(corpus, "skipgram", epochs=epochs, seed=seed, loss="negative", dim=16)
        fit = dots_against_pmi(corpora[corpus], vectors)
        for r in (fit.correlation, -fit.correlation):
            said = captions.about_pmi(replace(fit, correlation=r), "a run")
            (claim,) = (claim for claim in claims if claim in said)
            p = 2 * stats.t.sf(abs(r) * np.sqrt((fit.measured - 2) / (1 - r**2)), fit.measured - 2)
            assert p > 0.04 if claim == "not significant" else p < 0.06
            assert {"is negative": r < 0, "is weak": 0 < r < 0.6, "never given": r >= 0.6}.get(claim, True)
            seen.add(claim)
    assert seen == set(claims)


def trial(method, noise, seed, tuning=0.0):
    ratings = [np.arange(size, dtype=float) for size in (60, 90)]
    rng = np.random.default_rng(seed)
    answers = [np.array([rated + rng.normal(0, noise, len(rated)), rated]) for rated in ratings]
    return Trial(method, {}, tuning, np.mean([stats.spearmanr(*both)[0] for both in answers]), 0, answers)


@pytest.mark.parametrize(
    ("counts", "skipgram", "verdict"),
    [
        (200, 5, "Skip-gram is ahead."),
        (5, 200, "count-based vectors are ahead."),
        (30, 30, "That difference is not significant."),
    ],
)
def test_the_tuning_search_names_a_winner_only_beyond_chance(counts, skipgram, verdict):
    textbook = [trial("svd", 40, 0), trial("skipgram", 40, 0)]
    tuned = [trial("svd", counts, 1, tuning=1), trial("skipgram", skipgram, 2, tuning=1)]
    before, after = captions.about_tuned_models(compare_trials(textbook + tuned)).split("With :green")
    assert "**+0.000**" in before and "not significant" in before
    assert f"**{tuned[1].held_out - tuned[0].held_out:+.3f}**" in after and verdict in after
    assert f"ρ of the count-based vectors by {tuned[0].held_out - textbook[0].held_out:+.3f}" in after
    assert "No trial beat" in captions.about_tuned_models(compare_trials(textbook))


def test_one_map_is_not_said_to_be_aligned():
    assert "nothing to compare" in captions.about_alignment(50, ["a"])
    assert "aligned to that of b " in captions.about_alignment(50, ["b", "a"])
