import itertools
import re

import numpy as np
import pytest
from scipy.stats import binomtest

from embedcore.datasets.catalogue import LESSONS
from embedcore.evaluation.intervals import Difference
from embedcore.experiments.window_models import RankingScore, score_ranking, train_scorer, window_scores
from embedcore.methods.registry import make_plan
from embedcore.text.loading import corpus_from_text
from embedcore.trace.cbow import cbow_update
from embedcore.trace.lesson import Lesson, LessonSettings
from embedcore.trace.ranking import ranking_update
from embedui.views.models import captions
from embedui.views.models.controls import Window
from embedui.views.models.sentence_pair import SentencePair, default_sentence, with_a_word_replaced

TYPED = ["The cat sat on the mat", "hello world", "no no yes no no", "好 好 学习 天 天 向上"]


@pytest.fixture(scope="module")
def windows(corpora):
    texts = [corpora["banking"], corpora["chinese"], *(corpus_from_text(text, "typed") for text in TYPED)]
    lessons = [Lesson(text, LessonSettings(seed=seed)) for text in texts for seed in (0, 9)]
    return [
        Window(lesson, place) for lesson in lessons for place in range(min(lesson.corpus.token_count, 12))
    ]


@pytest.mark.parametrize("combine", ["mean", "sum"])
def test_cbow_counts_the_steps_that_each_word_took(windows, combine):
    for window in windows:
        before, words, context = window.lesson.update(0).before, window.lesson.words, window.context
        update = cbow_update(before, context, window.centre, combine, 0.2)
        one_step = 0.2 * np.linalg.norm(update.trace.grad_v) / (len(context) if combine == "mean" else 1)
        steps = np.rint(np.linalg.norm(update.after.V - before.V, axis=1) / one_step).astype(int)
        several = {word: str(count) for word, count in zip(words, steps, strict=True) if count > 1}
        names = [words[word] for word in context]
        text = captions.about_cbow_steps(names, 0)
        assert dict(re.findall(r"“(\w+)” is at \d positions, so it is updated \*\*(\d)", text)) == several
        assert ("context words get the same" in text) == (steps.sum() > 1 and not several)
        assert dict(re.findall(r"“(\w+)” is added (\d) times", captions.about_pooling(names))) == several
        assert ("together predict" in captions.about_cbow_window(names, "it")) == (steps.sum() > 1)


def test_a_ranking_step_is_described_as_it_went(windows):
    endings = set()
    for seed, window in enumerate(windows):
        V, words = window.lesson.update(0).before.V * (1 + seed % 5), window.lesson.words
        update = ranking_update(V, window.ids, (window.centre + 1) % len(V), [0.2, 5][seed % 2], seed)
        true, false = update.scores
        text = captions.about_margin(true, false)
        assert abs(true - false) < 1e-3 if "tie" in text else ("leads" in text) == (true > false)
        assert ("That is enough" in text) == (update.loss == 0)
        text = captions.about_ranking_update(update, words)
        moved = {
            word
            for word, old, new in zip(words, V, update.V_after, strict=True)
            if abs(new - old).max() > 1e-12
        }
        assert set(re.findall(r"“(\w+)”", text)) == moved
        change = np.sign(round(update.loss_after, 3) - round(update.loss, 3))
        assert ("fell" in text, "rose" in text) == (change < 0, change > 0)
        endings.add(text.split()[-1])
    assert endings == {"changes.", "changed.", "fell.", "large."}


def test_only_a_visible_change_is_noticed():
    assert captions.is_order_sensitive(1.0, 1.002)
    assert not captions.is_order_sensitive(1.0, 1.0002) and not captions.is_order_sensitive(
        1.0004999, 1.0005001
    )
    written, shuffled = ["a", "b", "c"], ["c", "b", "a"]
    assert "no other order" in captions.about_shuffle(written, written, ["C&W"])
    assert "C&W can use word order, but its loss" in captions.about_shuffle(written, shuffled, ["C&W"])
    assert "can use word order" not in captions.about_shuffle(written, shuffled, [])


def test_the_scored_windows_hold_the_first_change():
    texts = [list(words) for size in (1, 2, 4, 5) for words in itertools.product("ab", repeat=size)]
    for true, corrupted in itertools.product(texts, repeat=2):
        pair = SentencePair(true, corrupted, 2)
        (s, z), text = pair.windows, captions.about_scored_windows(pair)
        assert ("are the same" in text) == (s == z) == (true == corrupted)
        assert s[:2] == z[:2] and (s == z or f"centred on “{s[2]}”" in text)
        assert ("not scored" in text) == (true[pair.place + 3 :] != corrupted[pair.place + 3 :])


@pytest.mark.parametrize("name", [*LESSONS, "reviews_zh", "glosses"])
def test_the_default_sentences_differ_in_one_known_word(corpora, name):
    known = make_plan(corpora[name], "cw", {}).vocabulary.words
    true = default_sentence(corpora[name])
    corrupted = with_a_word_replaced(true, [true[2], *known[:2]])
    assert sum(a != b for a, b in zip(true, corrupted, strict=True)) == 1 and {*true, *corrupted} <= set(
        known
    )


@pytest.mark.parametrize(("name", "epochs"), [("animals", 1), ("animals", 30), ("chinese", 30)])
@pytest.mark.parametrize("corrupted", [True, False])
def test_a_scorer_beats_chance_only_significantly(corpora, name, epochs, corrupted):
    corpus = corpora[name]
    scorer = train_scorer(
        make_plan(corpus, "cw", {"epochs": epochs, "threads": 1, "device": "cpu"}), corrupted
    )
    result = scorer.contest
    interval = binomtest(result.wins, result.total).proportion_ci(method="wilson")
    text = captions.about_scorer(result, False)
    assert ("better than chance" in text) == ("Accurate ranking" in text) == (interval.low > 0.5)
    assert ("worse than chance" in text) == (interval.high < 0.5)
    if "almost anything" in captions.about_uncontrasted(result, False, 0):
        nonsense = np.random.default_rng(0).choice(
            [word for words in corpus.sentences() for word in words], (100, 5)
        )
        assert not corrupted and np.mean(np.array(window_scores(scorer, nonsense.tolist())) >= 1) > 0.8

    scorer.ranker.model.output.weight.data.zero_()
    level = score_ranking(scorer.ranker, corpus)
    assert level.accuracy == 0.5 and "A tie counts as half correct. That is not" in captions.about_scorer(
        level, False
    )


def test_a_scorer_can_be_worse_than_chance():
    text = captions.about_uncontrasted(RankingScore(20, 0, 100, 0.3), True, 0.4)
    assert "20% of 100 held-out windows" in text and "worse than chance" in text and "anything" not in text


def test_positions_help_or_hurt_only_beyond_chance():
    changes = {
        "up": Difference(0.1, 0.05, 0.15),
        "down": Difference(-0.1, -0.15, -0.05),
        "noise": Difference(-0.008, -0.016, -0.0002),
        "absent": None,
    }
    for size, same_optimiser in itertools.product(range(1, 5), [True, False]):
        for names in itertools.combinations(changes, size):
            text = captions.about_positions({name: changes[name] for name in names}, same_optimiser)
            assert ("better on: up." in text) == ("up" in names)
            assert ("worse on: down." in text) == ("quarter" in text) == ("down" in names)
            assert ("not significant on: noise." in text) == ("noise" in names)
            assert ("None of these" in text) == (names == ("absent",))
            assert ("optimisers" in text) == (not same_optimiser and bool({"up", "down"} & set(names)))


@pytest.mark.parametrize(
    ("speed", "of_sampling", "of_cbow"),
    [
        (263_000, "is **2,630 times** as fast", "runs 2,630.0 times as fast"),
        (140, "is **1.4 times** as fast", "runs 1.4 times as fast"),
        (105, "about the same speed", "about skip-gram's speed"),
        (40, "softmax was 2.5 times as fast", "skip-gram ran 2.5 times as fast"),
    ],
)
def test_the_faster_model_is_called_faster(speed, of_sampling, of_cbow):
    assert of_sampling in captions.about_sampling_speed(100, speed, 6)
    assert of_cbow in captions.about_cbow_speed(100, speed)
