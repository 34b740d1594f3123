import itertools
import re

import numpy as np
import pytest

import embedcore as ec
from embedcore.vectors import queries
from embedcore.vectors.word_table import dense
from embedui.views.explore import captions, examples

RUNS = [
    *((name, method, {}) for name in ("royalty", "chinese") for method in ("count", "ppmi", "svd", "cbow")),
    *((name, "skipgram", {"seed": seed}) for name in ("animals", "banking") for seed in (0, 1)),
    ("reviews_zh", "ppmi", {}),
    ("reviews_en", "svd", {}),
]
SHOWN = 1.01e-3  # numbers further apart than this never look equal


class Sample:
    """Vectors, with their unit rows worked out afresh."""

    def __init__(self, vectors):
        self.vectors, self.words = vectors, vectors.words
        matrix = dense(vectors.matrix).astype(float)
        self.lengths = np.linalg.norm(matrix, axis=1)
        self.unit = matrix / np.maximum(self.lengths, 1e-30)[:, None]

    def draws(self, size, count=25):
        """Rows of different words, and the words."""
        rng = np.random.default_rng(size)
        for _ in range(count):
            rows = rng.choice(len(self.words), size, replace=False)
            yield rows, [self.words[row] for row in rows]

    def named(self, text):
        return [self.words.index(word) for word in re.findall("“(.*?)”", text.replace("\\", ""))]


@pytest.fixture(scope="module", params=RUNS, ids=str)
def sample(request, run):
    name, method, settings = request.param
    return Sample(run(name, method, **settings))


def without(scores, rows):
    return np.where(np.isin(np.arange(len(scores)), rows), -np.inf, scores)


def lead(scores):
    second, first = np.sort(scores)[-2:]
    return first - second


def assert_tie_is_told(told, gap):
    assert gap < SHOWN if told else gap > 1e-7


def test_strips_give_the_length_in_full(sample):
    for (row,), (word,) in sample.draws(1):
        text = captions.about_strips(sample.vectors, word, sample.vectors.neighbours(word))
        length = float(re.search(r"length ([\d,.]+)\.$", text)[1].replace(",", ""))
        assert length == pytest.approx(sample.lengths[row], rel=0.01)
        assert ("similar patterns" in text) == (without(sample.unit @ sample.unit[row], [row]).max() > 5e-4)
    assert "length 35,506." in captions.about_strips(ec.Vectors(["a"], [[35506]]), "a", [])


@pytest.mark.parametrize("allow", [False, True])
def test_an_analogy_names_the_winner_and_the_rank(sample, allow):
    for rows, (*query, expected) in sample.draws(4):
        a, b, c, d = sample.unit[rows]
        scores = sample.unit @ (b - a + c)
        allowed = scores if allow else without(scores, rows[:3])
        ranking = queries.rank_analogy(sample.vectors, *query, allow_query=allow)
        text = captions.about_analogy(query, ranking)
        assert_tie_is_told("tie for first" in text, lead(allowed))
        if "tie for first" not in text:
            assert f"**{sample.words[allowed.argmax()]}**" in text
        assert_tie_is_told("the answer is" not in text, scores.max() - allowed.max())

        better = int((allowed > scores[rows[3]] + 1e-6).sum())
        text = captions.about_expected(expected, ranking)
        assert f"**{better + 1:,}** of {np.isfinite(allowed).sum():,}" in text
        assert ("ties" in text) == ((np.abs(allowed - scores[rows[3]]) <= 1e-6).sum() > 1)

        text = captions.about_failure(
            expected, ranking, queries.offset_cosine(sample.vectors, *query, expected), False
        )
        assert_tie_is_told("**fails**" not in text, allowed.max() - scores[rows[3]])
        assert "text" not in text
        if said := re.search(r"their cosine is (-?\d\.\d\d)", text):
            cosine = (b - a) @ (d - c) / np.linalg.norm(b - a) / np.linalg.norm(d - c)
            assert float(said[1]) == pytest.approx(cosine, abs=0.006)


@pytest.mark.parametrize("allow", [False, True])
def test_a_sum_calls_only_the_nearest_word_nearest(sample, allow):
    for rows, words in sample.draws(3):
        total = np.array([2, -1, 0.5]) @ sample.unit[rows]
        cosines = sample.unit @ total / np.linalg.norm(total)
        allowed = cosines if allow else without(cosines, rows)
        text = captions.about_sum(
            3, queries.rank_sum(sample.vectors, list(zip([2, -1, 0.5], words, strict=True)), allow)
        )
        named = sample.named(text)
        assert allowed[named[0]] == pytest.approx(allowed.max(), abs=1e-6)
        assert_tie_is_told("tie for first" in text, lead(allowed))
        assert_tie_is_told("nearest of all" not in text, cosines.max() - allowed.max())
        if "word nearest to the sum" in text or "nearest of all" in text:
            assert cosines[named[-1]] == pytest.approx(cosines.max(), abs=1e-6)


def test_the_odd_one_is_alone_at_the_bottom(sample):
    for rows, words in sample.draws(3):
        means = [np.mean([sample.unit[i] @ sample.unit[j] for j in rows if j != i]) for i in rows]
        text = captions.about_odd_one(queries.odd_one_out(sample.vectors, words))
        assert_tie_is_told("The odd one out is" not in text, lead(-np.array(means)))
        assert "The odd one out is" not in text or f"**{words[np.argmin(means)]}**" in text


def test_axes_name_the_furthest_word_or_a_tie(sample):
    for rows, words in sample.draws(6):
        x, y = (sample.unit[rows[2:]] @ sample.unit[end] for end in rows[:2])
        text = captions.about_axes(words[2:], x, y)
        for side, along in (("right", x), ("up", y)):
            alone = (along.round(2) == along.round(2).max()).sum() == 1
            assert (f"Furthest {side} is **{words[2 + along.argmax()]}**" in text) == alone
            assert (f"tie as furthest {side}" in text) != alone


def test_opposites_are_explained_only_beside_a_close_antonym(sample):
    for rows, words in sample.draws(3, 60):
        cosines = without(sample.unit @ sample.unit[rows[0]], rows[:1])
        alike, opposite = cosines[rows[1:]]
        ranking = queries.rank_neighbours(sample.vectors, words[0])
        text = captions.about_opposites(*words, ranking, True)
        assert_tie_is_told("equally near" in text, abs(alike - opposite))
        assert "equally near" in text or ("**antonym** is nearer" in text) == (opposite > alike)
        rank = 1 + (cosines > opposite + 1e-6).sum()
        is_close = opposite > 5e-4 and rank <= np.clip((len(cosines) - 1) // 10, 1, 10)
        assert ("Antonyms tend" in text) == is_close
        assert "Antonyms tend" not in captions.about_opposites(*words, ranking, False)


def test_groups_stand_apart_only_by_a_clear_gap(sample):
    for split, (rows, _) in zip(itertools.cycle([1, 2, 3]), sample.draws(5)):
        cosines = sample.unit[rows] @ sample.unit[rows].T
        text, means = captions.about_sense_clusters(cosines, split), {True: [], False: []}
        for i, j in itertools.combinations(range(5), 2):
            means[(i < split) == (j < split)].append(cosines[i, j])
        gap = np.mean(means[True]) - np.mean(means[False])
        assert ("single word" in text) == (split == 1)
        assert split == 1 or (gap > 0.14 if "stand apart" in text else gap < 0.16)


def test_the_cases_with_no_result():
    words = ["man", "woman", "king", "queen"]
    square = ec.Vectors(words, [[1, 0, 0], [0, 1, 0], [1, 0, 1], [0, 1, 1]])
    ranking = queries.rank_analogy(square, "man", "king", "woman")
    assert "does not fail" in captions.about_failure("queen", ranking, 1, True)
    assert "cannot succeed" in captions.about_failure("king", ranking, 1, True)
    everything = queries.rank_sum(square, [(1, word) for word in words])
    assert "first 10 of the 11 terms are drawn. The query words are excluded" in captions.about_sum(
        11, everything
    )
    assert "no other word" in captions.about_analogy(words[:3], everything)
    assert "No word is the odd one" in captions.about_odd_one([(word, 0.0) for word in words])
    assert "only one cluster" in captions.about_sense_clusters(np.ones((3, 3)), 3)


def test_fallback_words_are_known_and_point_different_ways(sample):
    words = examples.fallback_words(sample.vectors, ["unheard-of", sample.words[-1]])
    unit = sample.unit[[sample.words.index(word) for word in words]]
    assert words[0] == sample.words[-1] and len(words) >= 6
    assert np.triu(unit @ unit.T, 1).max() < 1 - 1e-6
