import itertools
import re

import numpy as np
import pytest

import embedcore as ec
from embedcore.maps.quality import map_agreement, map_quality
from embedcore.vectors.word_table import dense
from embedui.views.map import captions
from tests.pages.conftest import unescaped


def nearest(distances, k):
    return np.argsort(distances + np.diag(np.full(len(distances), np.inf)), axis=1, kind="stable")[:, :k]


def distances_of(points):
    return np.linalg.norm(points[:, None].astype(float) - points, axis=2)


@pytest.mark.parametrize("corpus", ["animals", "chinese", "reviews_zh"])
@pytest.mark.parametrize("method", ["count", "tfidf", "svd", "skipgram"])
def test_trustworthiness_is_true_of_the_map(run, corpus, method):
    vectors = run(corpus, method)
    for limit in (3, 4, 9, 80):
        projection = ec.project(vectors, "pca", limit)
        quality, words = map_quality(vectors, projection), projection.words
        if len(words) < 4:
            assert "fewer than four" in captions.about_trustworthiness(quality, words, 0)
            continue
        unit = dense(vectors.unit_rows([vectors.index[word] for word in words])).astype(float)
        cosines = unit @ unit.T - 3 * np.eye(len(words))
        descending, k = -np.sort(-cosines), quality.k
        gaps = distances_of(projection.points)
        beside = np.take_along_axis(gaps, quality.on_map, axis=1)
        np.testing.assert_allclose(beside, np.take_along_axis(gaps, nearest(gaps, k), axis=1), atol=1e-6)
        above_kth = np.take_along_axis(cosines, quality.on_map, axis=1) - descending[:, [k - 1]]
        for place in range(0, len(words), 7):
            said = unescaped(captions.about_trustworthiness(quality, words, place))
            mean, own = (int(share) / 100 for share in re.findall(r"(\d+)%", said))
            for share, margins in ((mean, above_kth), (own, above_kth[place])):  # either side of rounding
                assert np.mean(margins > 1e-6) - 0.0051 <= share <= np.mean(margins > -1e-6) + 0.0051
            assert (f"{k} true nearest neighbours" in said) == (k > 1)
            if "tie in cosine" in said:
                assert (descending[:, k - 1] - descending[:, k] < 1e-6).any()
            else:
                assert not (
                    (above_kth == 0) & (descending[:, [k - 1]] == 0) & (descending[:, [k]] == 0)
                ).any()
            for listed in re.findall(r"only on the map: (.*?)\.\]", said):
                for stranger in map(words.index, listed.split(", ")):
                    assert stranger in quality.on_map[place]
                    assert (cosines[place] > cosines[place, stranger] - 1e-6).sum() > 3 * k


def test_a_map_of_unrelated_words_reports_its_ties():
    vectors = ec.Vectors(list("abcdefg"), np.vstack([np.eye(6), np.ones(6)]))
    projection = ec.project(vectors, "pca", 6)
    said = captions.about_trustworthiness(map_quality(vectors, projection), projection.words, None)
    assert "Trustworthiness 1.000" in said and "For 6 words, neighbours tie" in said


def test_two_seeds_speak_of_differences_only_where_there_are_some(run):
    vectors = run("reviews_zh", "svd")
    maps = [ec.project(vectors, "tsne", 30, seed=seed).points for seed in (0, 1)]
    assert all(points.std(axis=0).min() > 0.1 for points in maps)  # exaggeration alone collapses the second
    verdicts = set()
    for first, second in itertools.product(maps, maps):
        lists = zip(nearest(distances_of(first), 10), nearest(distances_of(second), 10), strict=True)
        shared = np.mean([len(set(a) & set(b)) / 10 for a, b in lists])
        said = captions.about_seeds(map_agreement(first, second), 30, seeded=True)
        assert f"{shared:.0%} the same" in said and ("The differences come" in said) == (shared < 0.995)
        verdicts.add("The differences come" in said)
    assert verdicts == {True, False}
    assert captions.about_seeds(1, 30, seeded=False) == "PCA uses no random seed, so both maps are the same."


@pytest.mark.parametrize("chosen_by", ["frequent", "first", "around", "list", "lasso"])
def test_the_table_claims_no_more_than_was_searched(chosen_by):
    part, whole = (captions.about_search(chosen_by, mapped, 3000) for mapped in (2000, 3000))
    assert "only from" in part and "2,000" in part and ("frequent" in part) == (chosen_by == "frequent")
    assert "all 3,000" in whole and "may be nearer" not in whole


def test_an_animation_counts_the_words_that_it_lacks():
    assert captions.about_missing_snapshots(20, 20, 2000) == ""
    assert captions.about_missing_snapshots(20, 21, 2000).startswith("1 chosen word is not in the animation")
    assert captions.about_missing_snapshots(2000, 5000, 2000).startswith("3,000 chosen words are not")
