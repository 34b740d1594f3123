"""Each claim of the step-through, against the weights before and after the update."""

import itertools
import re

import numpy as np
import pytest
from scipy.special import expit, softmax

from embedcore.datasets.catalogue import LESSONS
from embedcore.text.loading import corpus_from_text
from embedcore.trace import verification
from embedcore.trace.lesson import Lesson, LessonSettings, Objective, own_cosines
from embedui.figures.formulas import from_log
from embedui.stepper.skipgram_stages import stages
from embedui.views.skipgram import captions

TEXTS = ["hello world", "a b\nc d", "a a a a a b", "The cat sat on the mat", "我们喜欢音乐。他们喜欢电影。"]
SETTINGS = [{}, {"dim": 1, "seed": 3, "window": 1}, {"dim": 5, "seed": 1, "lr": 1.0}, {"lr": 4.0, "seed": 2}]


@pytest.fixture(scope="module")
def lessons(corpora):
    texts = [*(corpora[name] for name in LESSONS), *(corpus_from_text(text, "typed") for text in TEXTS)]
    return [
        Lesson(corpus, LessonSettings(negatives=negatives, **settings))
        for corpus, negatives, settings in itertools.product(texts, (0, 1, 5), SETTINGS)
    ]


@pytest.fixture(scope="module")
def steps(lessons):
    updates = [(lesson, lesson.update(number)) for lesson in lessons for number in (0, 2, 60)]
    return [(lesson, update, stages(lesson, update)) for lesson, update in updates]


def under(steps, sampling):
    return [step for step in steps if bool(step[0].settings.negatives) == sampling]


class Claims:
    """Holds that a phrase appears just when it is true, and that the sweep met each one."""

    def __init__(self):
        self.met = {}

    def __call__(self, text, truths):
        for phrase, is_true in truths.items():
            assert (phrase in text) == bool(is_true), f"{phrase!r} in {text!r}"
            self.met[phrase] = self.met.get(phrase) or bool(is_true)


@pytest.fixture
def claims():
    claims = Claims()
    yield claims
    assert not [phrase for phrase, met in claims.met.items() if not met]


def printed(values):
    return np.array([float(f"{value:.3f}") for value in np.ravel(values)])


def named(text):
    return [word.replace("\\", "") for word in re.findall(r"\*\*(.*?)\*\*", text)]


def loss_of(state, update):
    scores = state.U @ state.V[update.c]
    if update.negatives is None:
        return np.logaddexp.reduce(scores) - scores[update.o]
    return np.logaddexp(0, -scores[update.o]) + np.logaddexp(0, scores[update.negatives]).sum()


def test_the_last_stage_says_what_the_loss_and_the_probability_did(steps, claims):
    for lesson, update, shown in steps:
        was, now, loss_was, loss_now = re.search(
            r"&: (.*) \\to (.*) \\qquad J: (.*) \\to (.*)\\end", shown[8].numbers
        ).groups()
        before, after = update.before, update.after
        rose = np.diff([softmax(state.U @ state.V[update.c])[update.o] for state in (before, after)])[0] > 0
        fell, moved = loss_of(after, update) < loss_of(before, update), loss_was != loss_now
        sampling = update.negatives is not None
        truths = {
            "The loss fell": moved and fell,
            "The loss rose": moved and not fell,
            "The loss did not change": not moved,
            "The softmax probability fell": sampling and was != now and not rose,
            "The softmax probability did not change": sampling and was == now,
            "The softmax probability rose": sampling and was != now and rose,
            "a higher probability": not sampling and moved and fell,
            "V did not move": np.array_equal(before.V, after.V),
        }
        claims(shown[8].notice, truths)
        rows = sum(not np.array_equal(old, new) for old, new in zip(before.U, after.U, strict=True))
        assert f"{rows} of the {len(lesson.words)} rows of U" in shown[8].notice


def test_ranks_ties_and_pushes_under_the_softmax(steps, claims):
    for lesson, update, shown in under(steps, sampling=False):
        exact = update.before.U @ update.v
        scores, size, o = printed(exact), len(exact), update.o
        equal, rank = (scores == scores[o]).sum(), 1 + (scores > scores[o]).sum()
        has_winner = rank > 1 and (scores == scores.max()).sum() == 1
        truths = {
            "scores highest of all": rank == equal == 1,
            "shares rank": 1 < equal < size,
            "** scores highest": has_winner,
        }
        claims(shown[2].notice, truths)
        assert rank == 1 or f" {rank} of {size}" in shown[2].notice
        assert not has_winner or named(shown[2].notice)[-1] == lesson.words[scores.argmax()]

        lead = round(loss_of(update.before, update), 2) - round(np.log(size), 2)
        claims(shown[5].notice, {"above": lead > 0, "below": lead < 0, "equals": lead == 0})

        chances = softmax(exact)
        gap = chances @ update.before.U - update.before.U[o]
        claims(shown[6].notice, {"almost 0": not printed(gap).any()})
        is_still = not printed(np.outer(chances - np.eye(size)[o], update.v)).any()
        others = np.where(np.arange(size) == o, -1, printed(chances))
        has_rival = not is_still and size > 2 and (others == others.max()).sum() == 1
        truths = {
            "almost 0": is_still,
            "The other word's vector": size == 2 and not is_still,
            "has the highest": has_rival,
        }
        claims(shown[7].notice, truths)
        assert not has_rival or named(shown[7].notice)[-1] == lesson.words[others.argmax()]


def test_what_is_said_of_the_negatives(steps, claims):
    for lesson, update, shown in under(steps, sampling=True):
        drawn, o, size = update.negatives.tolist(), update.o, len(lesson.words)
        counts = np.bincount(lesson.corpus.tokens)
        truths = {
            "a little more often": lesson.noise[counts.argmin()] > counts.min() / counts.sum() + 1e-12,
            "once for each time": max(map(drawn.count, drawn)) > 1,
            "both the positive": o in drawn,
        }
        claims(shown[2].notice, truths)
        claims(shown[3].notice, {"Only": len(drawn) + 1 < size, "no fewer": len(drawn) + 1 >= size})

        u = update.before.U[[o, *drawn]]
        scores, is_true = u @ update.v, np.arange(len(u)) == 0
        claims(shown[4].notice, {"happen to": f"{expit(scores).sum():.2f}" == "1.00"})
        costs = printed(np.logaddexp(0, np.where(is_true, -scores, scores)))
        is_tie, worst = (costs == costs.max()).sum() > 1, costs.argmax()
        claims(shown[5].notice, {" tie ": is_tie, "The true word, ": not is_tie and worst == 0})
        assert is_tie or named(shown[5].notice) == [lesson.words[[o, *drawn][worst]]]

        errors = expit(scores) - is_true
        gain = printed(-(errors @ u) @ u[0])[0] * printed(errors @ u).any()
        claims(shown[6].notice, {"raises the score": gain > 0, "lowers the score": gain < 0})

        net = np.bincount([o, *drawn], errors, size)
        moves, balance = printed(np.outer(net, update.v)).any(), printed(net[o])[0]
        truths = {
            "is pulled": moves and (o not in drawn or balance < 0),
            "it is **pushed**": moves and o in drawn and balance > 0,
            "the sum of their gradients": moves and len({o, *drawn}) <= len(drawn),
            "**all ": moves and len({o, *drawn}) == size,
        }
        claims(shown[7].notice, truths)


def test_the_gradients_of_stage_8_add_up_and_are_those_that_stage_9_applies(steps):
    summed = 0
    for lesson, update, shown in under(steps, sampling=True):
        if update.number > 2 or len(update.v) > 4 or "cdot" in shown[7].numbers:
            continue
        rows = re.findall(r"\\text\{(.*?)\}\}:\\; (.*?) \\textcolor.*?&=.*?\[r\](.*?)\\end", shown[7].numbers)
        assert rows[0][0] == lesson.words[update.o]
        for word, weight, column in rows:
            row = lesson.words.index(word)
            applied = (update.before.U[row] - update.after.U[row]) / lesson.settings.lr
            assert list(map(float, column.split(r"\\"))) == pytest.approx(applied, abs=6e-4)
            terms = [term.split(r"\times") for term in weight.strip("()").split(" + ")]
            factor = sum(np.prod(list(map(float, term))) for term in terms)
            assert factor * update.v == pytest.approx(applied, abs=4e-3 * np.abs(update.v).max())
            summed += len(terms) > 1 or len(terms[0]) > 1
    assert summed > 50


def test_no_stage_writes_a_number_badly_or_a_plural_for_one(steps):
    for _, _, shown in steps:
        text = " ".join(f"{stage.numbers} {stage.notice} {stage.question}" for stage in shown)
        assert not re.search(r"-0\.0+(?![\d{])|e\+0\d|\bnan\b|\binf\b|\b1 (such pairs|dimensions|are)", text)


def test_the_lower_bound_and_a_words_own_pairs_follow_the_text(lessons, claims):
    for lesson in lessons:
        pairs = [tuple(lesson.corpus.tokens[list(pair)]) for pair in lesson.pairs]
        objective = Objective(lesson.corpus, lesson.settings.window)
        has_choice = len(set(pairs)) > len({centre for centre, _ in pairs})
        claims(captions.about_lower_bound(objective.floor), {"never reach 0": has_choice})
        own = sum(centre == outside for centre, outside in pairs)
        said = captions.about_own_pairs(int(objective.counts.diagonal().sum()), len(pairs))
        claims(said, {"No word is its own": not own})
        assert not own or f"{own:,} of the {len(pairs):,}" in said
    assert captions.about_lower_bound(0.0038).endswith("J(θ) = 0.0038.")


def test_what_is_said_of_a_whole_run(lessons, claims):
    for lesson in lessons:
        objective, pairs, lr = (
            Objective(lesson.corpus, lesson.settings.window),
            len(lesson.pairs),
            lesson.settings.lr,
        )
        for number in (7, 60) if pairs < 100 else (0,):
            update = lesson.update(number)
            start, now = objective.value(lesson.update(0).before), objective.value(update.before)
            has_run_away = np.abs(update.after).max() > 1e6
            warning = captions.about_divergence(start, now, lr, lesson.has_diverged(update))
            truths = {
                "has diverged": has_run_away,
                "more than doubled": now > 2 * start and not has_run_away,
                "has gone from": now > 2 * start,
            }
            claims(warning or "", truths)

            later = lesson.update(update.number + pairs)
            read, epoch = later.number - update.number, objective.value(later.before)
            full = objective.value(objective.full_batch_step(update.before, lr))
            said = captions.about_batch_vs_sgd(now, full, epoch, read, pairs)
            now, full, epoch = (round(value, 4) for value in (now, full, epoch))
            truths = {
                "SGD reaches": read == pairs and epoch < min(now, full),
                "full-batch update reaches": read == pairs and full < min(now, epoch),
                "neither": read == pairs and now <= min(full, epoch),
                "Training ends": read < pairs,
            }
            claims(said, truths)

            cosines = own_cosines(update.before)
            said = captions.about_alignment(cosines, update.number)
            claims(said, {"same way": (cosines >= 0.9).all(), "Of the ": (cosines < 0).any()})
            assert min(cosines) >= 0 or f"{len(cosines)} words, {(cosines < 0).sum()} " in said
    assert "both methods reach" in captions.about_batch_vs_sgd(2, 1.00001, 1.00002, 8, 8)


def test_the_gradient_check_blames_rounding_only_for_a_small_difference(steps, claims):
    for _, update, _ in steps[2::3]:
        hand = verification.Gradients(update.trace.grad_v, update.trace.grad_U[[update.o]]).flat()
        nudged = verification.by_differences(
            update.v, update.before.U, update.o, update.negatives, [update.o]
        )
        size = np.abs(hand).max()
        agrees = np.allclose(nudged.flat(), hand, rtol=0, atol=1e-4 * size)
        truths = {"Rounding": agrees and size >= 1e-6, "poor check": size < 1e-6}
        claims(captions.about_agreement(hand, None, nudged.flat()), truths)
    one = np.ones(2)
    assert (
        "autograd by at most **0**, and from finite differences by at most **0.5**"
        in captions.about_agreement(one, one, one / 2)
    )
    assert "more than usual" in captions.about_agreement(one, one, one / 2)


@pytest.mark.parametrize(
    ("log", "written"),
    [
        (0, "1"),
        (np.log(0.177), "0.177"),
        (np.log(9.999e-9), r"1.00{\cdot}10^{-8}"),
        (-1000, r"5.08{\cdot}10^{-435}"),
    ],
)
def test_a_likelihood_has_a_power_of_ten_only_when_it_needs_one(log, written):
    assert from_log(log) == written
