from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from embedcore.tasks import builtin
from embedcore.tasks.bilingual_training import train_bilingual
from embedcore.tasks.parallel import retrieved, translate
from embedcore.tasks.settings import AlignSettings
from embedui.views.bilingual import captions as says

CASES = [
    ("reviews_de", {}),
    ("reviews_de", {"lr": 1e-5, "epochs": 1}),
    ("reviews_zh", {"lr": 2.0, "decay": 0.0, "epochs": 1, "seed": 1}),
    ("reviews_zh", {"lr": 1.0, "decay": 0.3, "composition": "bi"}),
]


@pytest.fixture(scope="module", params=CASES, ids=str)
def runs(request):
    """Under the margin loss, and the plain one."""
    pairs, settings = builtin.load_pairs(request.param[0]), AlignSettings(**{"epochs": 3} | request.param[1])
    return [train_bilingual(pairs, replace(settings, loss=loss)) for loss in ("margin", "plain")]


def test_collapse_is_judged_by_the_mean_norm(runs):
    start, (margin, plain) = runs[0].curve[0].norm, (run.curve[-1].norm for run in runs)
    text = says.about_plain_loss(start, plain, 0.1)
    assert ("collapsed" in text) == (plain < start / 10)
    assert ("grew" in text) == (round(plain, 2) > round(start, 2))
    assert ("shrank" in text) == (start / 10 <= round(plain, 2) < round(start, 2))
    assert ("collapsed" in says.about_margin_loss(32, start, margin)) == (margin < start / 10)


def test_the_margin_is_credited_only_with_a_clear_lead(runs):
    margin, plain = (run.cosines.argmax(1) == np.arange(len(run.cosines)) for run in runs)
    won, lost = sum(margin & ~plain), sum(plain & ~margin)
    p = stats.binomtest(won, won + lost).pvalue if won + lost else 1
    text = says.about_two_losses(*(retrieved(run.cosines) for run in runs))
    if "not significant" in text:
        assert p > 0.03
    else:
        assert p < 0.1 and ("margin helps" in text) == (won > lost)


def test_retrieval_is_said_to_survive_only_if_the_vectors_shrank_and_it_beats_a_guess():
    most, guess = np.arange(80) < 50, np.full(80, 1 / 80)
    assert "ignores length" in says.about_survival(0.8, 0.03, most)
    for end, found in ((0.7, most), (0.0, guess), (0.03, most[:0])):
        assert says.about_survival(0.8, end, found) is None
    assert "weight decay" in says.about_plain_loss(0.8, 0.03, 0.1)
    assert "weight decay" not in says.about_plain_loss(0.8, 0.03, 0)


def test_the_plain_loss_may_win_and_nothing_may_be_held_out():
    assert "plain loss does better" in says.about_two_losses(np.zeros(30), np.ones(30))
    assert says.about_two_losses(np.zeros(0), np.zeros(0)) is None


def test_a_word_has_one_nearest_translation_only_without_a_tie(runs):
    for run in runs:
        for word, uses in list(zip(run.source.words, run.source.origin.counts, strict=True))[::25]:
            nearest = translate(word, run.source, run.target)
            text = says.about_translation(word, nearest, uses)
            assert ("is nearest to" in text) == (f"{nearest[0][1]:.3f}" != f"{nearest[1][1]:.3f}")
            assert ("So rare" in text) == (uses < 10) and ("occurs 1 time." in text) == (uses == 1)
    assert says.about_translation("word", [], 3) is None


def test_ranks_are_those_of_a_sort(runs):
    for cosines in (run.cosines for run in runs):
        for i, row in enumerate(cosines):
            first, last = (stats.rankdata(-row, method)[i] for method in ("min", "max"))
            expected = f"number **{first:.0f}**" if first == last else f"places **{first:.0f} to {last:.0f}**"
            assert expected in says.about_rank(cosines, i)


def test_sentences_that_all_tie_do_as_well_as_a_guess():
    cosines = np.zeros((20, 20))
    assert "in a tie for places **1 to 20**" in says.about_rank(cosines, 3)
    text = says.about_retrieval(cosines)
    assert "first **5.0%**" in text and "first 5 for 25.0%" in text and "not significantly better" in text
    text = says.about_retrieval(np.eye(4))
    assert (
        "51.0% to 100.0%" in text and "first 5" not in text and "A random guess would be right 25.0%" in text
    )


def test_small_vocabularies_are_not_said_to_have_200_words():
    assert "200" not in says.about_mutual(1, 200, (3, 4)) and "**1 pair**" in says.about_mutual(
        1, 200, (3, 4)
    )
    assert "each language's 200" in says.about_mutual(90, 200, (200, 900))


@pytest.mark.parametrize(
    ("across", "expected"), [(90, "pair up"), (10, "keeps to its own"), (55, "not significantly")]
)
def test_mixing_is_judged_against_chance(across, expected):
    languages = np.arange(100) % 2 == 1
    text = says.about_mixing(languages, languages ^ (np.arange(100) < across), 64)
    assert f"**{across}%**" in text and "51%" in text and expected in text
