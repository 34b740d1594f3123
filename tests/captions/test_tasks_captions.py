import re
from collections import Counter
from functools import cache

import numpy as np
import pytest
from scipy import stats

import embedcore as ec
from embedcore.evaluation.intervals import difference_over_seeds
from embedcore.evaluation.intrinsic import pair_cosines, rho_difference, score_pairs
from embedcore.experiments.probes import dilution
from embedcore.tasks.baselines import tfidf_baseline
from embedcore.tasks.builtin import REVIEWS
from embedcore.tasks.classifier_training import train_classifier
from embedcore.tasks.settings import ClassifierSettings
from embedcore.tasks.splits import split_at_random
from embedcore.tasks.transfer import Transfer, transfer_curve
from embedcore.text.labelled import load_labelled
from embedui.views.tasks import captions, transfer_captions
from embedui.views.tasks.antonyms import compare_pair
from embedui.widgets.classifier import captions as results
from embedui.widgets.shared_captions import about_transfer_gain

CASES = [
    ("en", "sentiment", {}),
    ("en", "sentiment", {"seed": 1, "hidden": 8, "hidden_bias": True, "combine": "mean"}),
    ("en", "sentiment", {"lr": 1e-5, "epochs": 1}),
    ("en", "topic", {"combine": "mean"}),
    ("zh", "sentiment", {"seed": 2}),
    ("zh", "topic", {"hidden": 8}),
]


@cache
def task_of(language, label):
    table = load_labelled(REVIEWS, language, label)
    return split_at_random("reviews", table.texts, table.labels).task


@pytest.fixture(scope="module", params=CASES, ids=str)
def trained(request):
    language, label, settings = request.param
    task = task_of(language, label)
    return task, train_classifier(task, ClassifierSettings(**{"epochs": 3, "dim": 16} | settings))


def answers(right, wrong=0):
    return np.arange(right + wrong) < right


def quoted_in(text):
    return re.findall("“(.*?)”", text.replace("\\", ""))


def test_the_curves_and_mistakes_are_read_rightly(trained):
    task, classifier = trained
    curve, kept = classifier.validation.accuracy, classifier.best_epoch
    assert ("has the best" in captions.about_epoch(curve, kept)) == all(
        curve[kept] > other for i, other in enumerate(curve) if i != kept
    )
    fit, size = classifier.training.accuracy[kept], len(task.validation)
    top = stats.binomtest(round(curve[kept] * size), size).proportion_ci(method="wilson").high
    assert ("gap is overfitting" in captions.about_overfitting(fit, curve[kept], size)) == (fit > top)
    mistakes = Counter(
        (task.classes[true], task.classes[said])
        for true, said in zip(task.labels[task.test], classifier.predicted, strict=True)
        if true != said
    )
    text, most = results.about_mistakes(classifier.confusion, task.classes), max(mistakes.values())
    assert mistakes[tuple(quoted_in(text))] == most
    assert (" tie " in text) == (list(mistakes.values()).count(most) > 1)


def test_a_lead_over_tfidf_is_one_that_mcnemar_finds(trained):
    task, classifier = trained
    ours, theirs = np.array([classifier.predicted, tfidf_baseline(task).predicted]) == task.labels[task.test]
    text, won, lost = results.about_baseline(ours, theirs), sum(ours & ~theirs), sum(theirs & ~ours)
    p = stats.binomtest(won, won + lost).pvalue
    if "is significantly" in text:
        assert p < 0.1 and ("more accurate" in text) == (won > lost)
    else:
        assert p > 0.03


def test_few_texts_get_a_wide_interval_and_no_verdict():
    assert "**100.0%** on 2 test texts (95% interval: 34.2% to 100.0%)" in results.about_accuracy(answers(2))
    assert "not significant" in results.about_baseline(answers(2), answers(0, 2))
    assert results.about_baseline(answers(2), answers(2)) == "The TF-IDF baseline scores the same."
    assert "more accurate than the TF-IDF baseline (+50.0" in results.about_baseline(
        answers(40), answers(20, 20)
    )
    assert "no clear sign" in captions.about_overfitting(0.9, 0.5, 2)
    assert "easier" in captions.about_overfitting(0.5, 0.9, 100)
    assert captions.about_overfitting(1, None, 0) is None and "last epoch" in captions.about_epoch([], 3)
    assert "untrained" in captions.about_epoch([0.6, 0.5], 1) and "tie" in captions.about_epoch(
        [0.5, 1, 1], 2
    )
    assert "no mistake" in results.about_mistakes(np.eye(2, dtype=int), "ab")


def test_the_words_credited_are_those_that_move_the_answer(trained):
    task, classifier = trained

    def score(words):
        logs = np.log(classifier.probabilities(words))
        return logs - logs.mean()

    texts = [task.corpus.sentence(i) for i in task.test[:15]]
    texts += [["zzz", word] for word in classifier.vectors.words[:60]]
    for words in texts:
        known = [word for word in words if word in classifier.vectors]
        chances, shares = classifier.probabilities(words), classifier.contributions(words)
        winner, is_linear = chances.argmax(), classifier.model.W_h is None
        if is_linear:
            divisor = len(known) if classifier.model.mean else 1
            pushes = np.array([score([word]) - score([]) for word in known]) / divisor
        else:
            pushes = np.array([score(known) - score(known[:i] + known[i + 1 :]) for i in range(len(known))])
        support, opposition = re.split(
            r"(?<=\.) ", f"{captions.about_words(words, shares[:, winner])} ", maxsplit=1
        )
        for part, own in ((support, pushes[:, winner]), (opposition, -pushes[:, winner])):
            best = round(float(own.max()), 2)
            hardest = {
                word for word, push in zip(known, own.tolist(), strict=True) if round(push, 2) == best > 0
            }
            assert set(quoted_in(part)) == hardest
        if is_linear:
            text = captions.about_bias(task.classes, shares, classifier.bias)
            assert f"adds {score([])[winner]:+z.2f} " in text
            assert ("it decides" in text) == (pushes.sum(0).argmax() != winner)
        top = [f"{chance:.3f}" for chance in np.sort(chances)[-2:]]
        assert ("predicts" in captions.about_answer(task.classes, chances)) == (top[0] != top[1])


def test_an_unknown_word_gets_no_credit_where_the_bias_decides():
    shares = np.array([[0, 0], [-0.1, 0.1]])
    text = captions.about_words(["zzz", "the"], shares[:, 0])
    assert text == "No single word adds to that class's score. “the” lowers the score most (-0.10)."
    text = captions.about_bias(["bad", "good"], shares, np.array([0.3, -0.3]))
    assert "+0.30" in text and "the words alone would predict “good”" in text
    assert "only one word order" in captions.about_order(["so", "so"], [0.5] * 3)


def test_neutral_words_are_said_to_change_only_what_they_change(trained):
    task, classifier = trained
    found = dilution(classifier, task.corpus.sentence(task.test[0]))
    text, last = captions.about_dilution(found), found.probability[:, -1]
    assert ("in every draw" in text) == (len({f"{chance:.2f}" for chance in last}) == 1)
    if "still the same" in text:
        assert last.min() >= 1 / len(task.classes)
    else:
        assert last.min() < 0.5


@pytest.mark.parametrize("method", ["onehot", "ppmi", "svd", "cbow"])
def test_opposites_are_explained_only_where_they_behave_so(trained, run, method):
    _, classifier = trained
    ours = classifier.vectors
    general = run("reviews_en" if "good" in ours else "reviews_zh", method)
    words = [word for word in ours.words[:80] if word in general]
    for pair in zip(words[::2], words[1::2], strict=False):
        text = captions.about_pairs(
            [compare_pair(pair, general, classifier)], method, captions.is_from_contexts(general), False
        )
        before, after = (round(vectors.similarity(*pair), 2) for vectors in (general, ours))
        leanings = {
            (classifier.probabilities([word]) / classifier.probabilities([])).argmax() for word in pair
        }
        assert ("drives them apart" in text) == (after < min(before, 0) and len(leanings) == 2)
        assert ("nearer in the classifier" in text) == (after > before)
        if "same contexts" in text:
            assert pair[1] in dict(general.neighbours(pair[0], len(general) // 10))


def test_the_lesson_of_opposites_needs_contexts_and_vectors_that_moved():
    pairs = [captions.PairComparison(0.7, -0.8, was_near=True, leans_apart=True)] * 2
    assert "same contexts" in captions.about_pairs(pairs, "x", from_contexts=True, frozen=False)
    assert "contexts" not in captions.about_pairs(pairs, "x", from_contexts=False, frozen=False)
    assert "has not moved them" in captions.about_pairs(pairs, "x", from_contexts=True, frozen=True)


@pytest.mark.parametrize(("language", "method"), [("en", "onehot"), ("zh", "svd")])
def test_a_start_leads_only_if_it_does_with_every_seed(run, language, method, monkeypatch):
    monkeypatch.setattr(ClassifierSettings, "epochs_for", lambda *_, **__: 2)
    curve = transfer_curve(run(f"reviews_{language}", method), task_of(language, "topic"), 2, (20, 200))
    for size, gaps in zip(curve.sizes, curve.accuracy["frozen"] - curve.accuracy["random"], strict=True):
        text = about_transfer_gain(curve, size)
        if "not differ" in text:
            assert gaps.min() < 0.12 and gaps.max() > -0.12
        else:
            assert (gaps > 0).all() if "ahead of" in text else (gaps < 0).all()
            assert f"{100 * abs(gaps.mean()):.1f} percentage points" in text


@pytest.mark.parametrize(
    ("frozen", "expected"),
    [
        ((90, 80), ["35.0 percentage points ahead", "also represent words", "the frozen vectors do best"]),
        ((10, 20), ["35.0 percentage points behind", "none of the three"]),
        ((100, 45), ["do not differ significantly", "none of the three"]),
        ((51, 52), ["do not differ significantly", "none of the three"]),
    ],
)
def test_each_outcome_of_transfer(frozen, expected):
    def runs(*scores):
        return np.array([[answers(score, 100 - score) for score in scores]])

    right = {"random": runs(50, 50), "frozen": runs(*frozen), "fine-tuned": runs(50, 50)}
    curve = Transfer([200], right, 1, False)
    text = transfer_captions.about_transfer(curve, places_words=True)
    assert all(part in text for part in expected) and ("also represent" in text) == ("ahead" in text)
    assert "also represent" not in transfer_captions.about_transfer(curve, places_words=False)


@pytest.mark.parametrize(
    ("count", "noises", "expected"),
    [
        (200, (3, 0.1), "only the distinctions"),
        (200, (0.1, 3), "the task alone matches"),
        (200, (0.5, 0.5), "not significant"),
        (17, (3, 0.1), "only 17 word pairs in common, too few"),
    ],
)
def test_multitask_draws_its_lesson_only_from_a_clear_gap(count, noises, expected):
    rng, angles = np.random.default_rng(0), np.linspace(0, 3, count)
    words = ["centre", *map(str, range(count))]
    pairs = [("centre", word, -angle) for word, angle in zip(words[1:], angles, strict=True)]
    turned = (np.append(0, angles + noise * rng.normal(size=count)) for noise in noises)
    models = tuple(ec.Vectors(words, np.column_stack([np.cos(turn), np.sin(turn)])) for turn in turned)
    alone, joint = (pair_cosines(model, pairs) for model in models)
    gap = rho_difference(joint, alone, -angles) if count >= 30 else None
    text = transfer_captions.about_meaning(*(score_pairs(model, pairs) for model in models), gap, "x")
    assert expected in text and ("distinctions" in text) == ("distinctions" in expected)
    assert (
        transfer_captions.about_meaning(*(score_pairs(model, pairs[:2]) for model in models), None, "x")
        is None
    )


def test_the_interval_over_seeds_holds_every_seeds_difference():
    gap = difference_over_seeds(np.array([answers(100), answers(45, 55)]), np.array([answers(50, 50)] * 2))
    assert gap == pytest.approx((0.225, -0.05, 0.5)) and gap.sign == 0


@pytest.mark.parametrize(
    ("joint", "expected"), [(95, "is significant (+15.0"), (79, "is not significant (-1.0")]
)
def test_the_second_task_is_named_and_scored(joint, expected):
    text = transfer_captions.about_second_task(
        "Mood", ["up", "down"], (answers(80, 20), answers(joint, 100 - joint))
    )
    assert "**Mood**" in text and quoted_in(text) == ["up", "down"]
    assert f"**{joint}.0%**" in text and "80.0% when it is trained alone" in text and expected in text
    assert "cannot be scored" in transfer_captions.about_second_task("Mood", ["up", "down"], None)


@pytest.mark.parametrize(
    ("joint", "expected"), [(95, "rises"), (60, "falls"), (79, "not a significant"), (80, "with or without")]
)
def test_what_skipgram_does_to_the_task(joint, expected):
    assert expected in transfer_captions.about_cost(answers(80, 20), answers(joint, 100 - joint), "skip-gram")
