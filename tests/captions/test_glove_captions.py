import itertools
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import beta

import embedcore as ec
from embedcore.errors import Unsuited
from embedcore.evaluation.intervals import Difference
from embedcore.experiments.glove import Ratios, count_distribution, glove_fit, study_ratios
from embedcore.methods.glove import cells
from embedcore.methods.registry import make_plan
from embedcore.text.loading import corpus_from_text
from embedcore.trace.glove import CellLesson
from embedcore.trace.lesson import Lesson, LessonSettings
from embedui.figures.numbers import share
from embedui.views.compare.captions import about_glove_pmi, about_tuned_glove
from embedui.views.models import glove_captions as say
from embedui.views.models.glove_stages import glove_stages

AHEAD, LEVEL, BEHIND = Difference(0.1, 0.05, 0.2), Difference(0.1, -0.1, 0.2), Difference(-0.1, -0.2, -0.05)


def near(sentence, word, window):
    return Counter(
        other
        for place in (i for i, found in enumerate(sentence) if found == word)
        for other in sentence[max(place - window, 0) : place] + sentence[place + 1 : place + 1 + window]
    )


@pytest.mark.parametrize(
    ("name", "pair"),
    [("glosses", ("water", "person")), ("glosses", ("person", "water")), ("chinese", ("猫", "狗"))],
)
def test_a_word_is_given_to_one_side_only_beyond_chance(corpora, glosses, name, pair):
    corpus = glosses if name == "glosses" else corpora[name]
    study = study_ratios(corpus, *map(corpus.vocabulary.index.get, pair), 3)
    rows = [[near(sentence, word, 3) for sentence in corpus.sentences() if word in sentence] for word in pair]
    first, second = (Counter(other for row in own for other in row.elements()) for own in rows)
    listed = {k: corpus.vocabulary.words[k] for k in study.selected}
    said = say.about_ratios(study.ratios, listed, *pair)
    above, below = (
        "".join(re.findall(rf"significantly {way} 1.*?: (.*?)\.", said)) for way in ("above", "below")
    )
    even = first.total() / (first.total() + second.total())
    for k, word in listed.items():
        a, b = first[word], second[word]
        assert study.ratios.ratio(k) == pytest.approx(
            a / first.total() / (b / second.total()) if b else np.inf
        )
        effect = sum(row[word] ** 2 for own in rows for row in own) / (a + b)
        is_tested = a + b >= 5
        a, b, tail = a / effect, b / effect, study.ratios.picked_tail
        low, high = beta.ppf(tail, a, b + 1) if a else 0, beta.isf(tail, a + 1, b) if b else 1
        low, high = (low, high) if is_tested else (0, 1)
        assert (f"“{word}”" in above, f"“{word}”" in below) == (low > even, high < even)
        assert (say.ratio_verdict(study.ratios, k, *pair) == f"likelier near {pair[0]}") == (low > even)
    assert listed and ("No ratio here" in said) == (name == "chinese")


@pytest.mark.parametrize(
    ("counts", "totals", "verdict"),
    [
        ((11, 0), (1000, 1000), "likelier near ice"),
        ((0, 11), (3780, 1226), "likelier near steam"),
        ((11, 0), (3780, 1226), "only near ice, not significant"),  # 0.755 ** 11 is 0.046
        ((2, 0), (1000, 1000), "too few to test"),
        ((2, 0), (100, 50_000), "too few to test"),
        ((0, 0), (1000, 1000), "near neither word"),
        ((7, 4), (1000, 1000), "not significant"),
        ((300, 100), (3780, 1226), "about equal"),
    ],
)
def test_the_verdict_on_small_counts(counts, totals, verdict):
    table = np.column_stack([counts, np.subtract(totals, counts)])
    ratios = Ratios(table, table.sum(axis=0))
    assert say.ratio_verdict(ratios, 0, "ice", "steam") == verdict
    assert bool(ratios.lean(0)) == verdict.startswith("likelier")
    reason = say.about_one_sided(ratios, {0: "solid"}, "ice", "steam") or ""
    assert ("11 times near “ice”" in reason and "76%" in reason) == verdict.startswith("only")


def test_two_random_halves_of_one_word_have_no_context_of_their_own(glosses):
    uses, found = [sentence for sentence in glosses.sentences() if "water" in sentence], 0
    for seed in range(20):
        names = np.random.default_rng(seed).choice(["water", "twin"], len(uses)).tolist()
        corpus = ec.Corpus.from_sentences(
            [name if word == "water" else word for word in use] for use, name in zip(uses, names, strict=True)
        )
        study = study_ratios(corpus, *map(corpus.vocabulary.index.get, ("water", "twin")), 10)
        found += any(map(study.ratios.lean, study.selected))
    assert found <= 1


def test_a_word_that_stands_alone_has_no_ratios():
    corpus = corpus_from_text("alone\nsalt and pepper", "typed")
    with pytest.raises(Unsuited, match="'alone' always stands alone"):
        study_ratios(corpus, corpus.vocabulary.index["salt"], corpus.vocabulary.index["alone"], 10)


@pytest.mark.parametrize(("name", "window"), [("animals", 10), ("chinese", 1), ("reviews_zh", 5)])
def test_the_shares_of_the_weight(corpora, name, window):
    plan = make_plan(corpora[name], "glove", {"window": window})
    spread, X = (
        count_distribution(plan),
        cells(plan).data.round(4),
    )
    for x_max in (1, 10, 10_000):
        f = np.minimum(1, (X / x_max) ** 0.75)
        for said, chosen, weightings in (
            (say.about_rare_cells(spread, x_max), X < 1, [X**0, f]),
            (say.about_common_cells(spread, x_max), x_max < X, [X**0, X, f]),
        ):
            true = [
                100 * weights[chosen].sum() / weights.sum() for weights in weightings
            ] * chosen.any().item()
            assert list(map(float, re.findall(r"([\d.]+)%", said))) == pytest.approx(true, rel=0.05)
    assert [share(part) for part in (0, 0.00004, 0.5, 0.9996, 1)] == ["0%", "0.004%", "50%", "99.96%", "100%"]


def test_each_cell_is_said_to_move_as_it_does(corpora):
    verdicts = set()
    for corpus, x_max in itertools.product(
        [corpora["banking"], corpus_from_text("no no yes no", "")], (1, 10)
    ):
        lesson = CellLesson(Lesson(corpus, LessonSettings(lr=0.3)))
        for i, j in zip(*lesson.X.nonzero(), strict=True):
            _, weight, fit, _, gradients, update = (
                stage.notice for stage in glove_stages(lesson, i, j, x_max)
            )
            x, w, u = (
                sum(n / d for d, n in lesson.meetings(i, j).items()),
                lesson.start.V[i],
                lesson.start.U[j],
            )
            error = w @ u - np.log(x)
            step = 0.3 * 2 * min(1, (x / x_max) ** 0.75) * error
            after = (w - step * u) @ (u - step * w) - 2 * step - np.log(x)
            assert x == lesson.row(i)[j] and ("capped" in weight) == (x >= x_max)
            if abs(error) > 0.2:
                assert ("too high" in fit) == ("biases fall" in gradients) == (error > 0)
            if "did not change" not in update:
                assert ("loss fell" in update) == (abs(after) < abs(error))
                verdicts.add("loss fell" in update)
    assert verdicts == {True, False}


@pytest.mark.parametrize("name", ["animals", "reviews_zh"])
def test_the_fit_is_the_runs_own(corpora, run, name):
    plan, vectors = make_plan(corpora[name], "glove", {}), run(name, "glove")
    fit, origin = glove_fit(plan, vectors), vectors.origin
    X = cells(plan).toarray()
    fitted = origin.centre @ origin.outside.T + origin.biases[0][:, None] + origin.biases[1]
    f = np.minimum(1, (X[X > 0] / origin.settings["x_max"]) ** 0.75)
    (a, both), (_, b) = np.cov(np.log(X[X > 0]), fitted[X > 0], aweights=f)
    assert f"**{both / np.sqrt(a * b):.2f}**" in say.about_fit(fit) and both / np.sqrt(a * b) > 0.7
    cell = tuple(map(vectors.row, fit.pairs[0]))
    assert (fit.whole.counted[0], fit.whole.learned[0]) == pytest.approx(
        (np.log(X[cell]), fitted[cell]), abs=1e-4
    )
    for r, verdict in (
        (0.9, "comes near"),
        (0.4, "weak"),
        (0.001, "not significant"),
        (-0.5, "is negative"),
        (np.nan, "no corr"),
    ):
        assert verdict in about_glove_pmi(replace(fit, pmi=replace(fit.pmi, correlation=r)), "a run")
    assert "no sign" in say.about_fit(replace(fit, whole=replace(fit.whole, correlation=-0.3)))
    assert "do not improve" in say.about_fit(replace(fit, dots=fit.whole))
    with pytest.raises(Unsuited, match="GloVe model"):
        glove_fit(plan, ec.train(corpora[name], "onehot"))


def test_glove_is_called_ahead_or_behind_only_beyond_chance():
    said = say.about_glove_vs_skipgram({"A": AHEAD, "B": LEVEL, "C": BEHIND}, 1000)
    assert re.search(
        r"Skip-gram is ahead.* C\..*GloVe is ahead.* A\. .* B is not significant\. This corpus has 1,000",
        said,
    )
    assert "billion" not in say.about_glove_vs_skipgram({"A": AHEAD, "B": LEVEL}, 1000)
    assert re.search("count-based vectors are ahead.*GloVe is ahead", about_tuned_glove(BEHIND, AHEAD))
    assert re.search("not significant.*Skip-gram is ahead", about_tuned_glove(LEVEL, BEHIND))
