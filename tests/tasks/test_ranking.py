import numpy as np
import pytest
import torch

import embedcore as ec
from embedcore.experiments.window_models import hold_out, ranking_accuracy
from embedcore.methods import estimate
from embedcore.methods.cw import train_ranker
from embedcore.methods.registry import make_plan
from embedcore.models.base import Windows
from embedcore.models.collobert_weston import CollobertWeston, corrupt

WORDS = torch.tensor([[0, 1, 2, 3, 4], [5, 4, 3, 2, 1]])
ALL = torch.ones(2, 5, dtype=torch.bool)


def test_the_score_is_a_convolution_under_an_mlp():
    model = CollobertWeston(6, 4, window=2, hidden=3)
    filters = model.convolution.weight.view(3, 3, 4).transpose(1, 2)
    features = torch.conv1d(model.V(WORDS).transpose(1, 2), filters, model.convolution.bias).relu()
    expected = model.output(model.hidden(features.transpose(1, 2).flatten(1)).relu())[:, 0]
    torch.testing.assert_close(model.score(WORDS, ALL), expected)


def test_the_loss_is_the_hinge_and_order_matters():
    model, other = CollobertWeston(6, 4, window=2), WORDS.flip(1)
    gap = model.score(WORDS, ALL) - model.score(other, ALL)
    assert gap.abs().min() > 0
    torch.testing.assert_close(model.loss(WORDS, other, ALL), (1 - gap).clamp(min=0))


def test_absent_places_do_not_count():
    model, present, other = CollobertWeston(6, 4, window=2), ALL.clone(), WORDS.clone()
    present[:, 0], other[:, 0] = False, 2
    assert torch.equal(model.score(WORDS, present), model.score(other, present))


def test_only_the_centre_is_corrupted_and_never_by_itself():
    windows = Windows(WORDS[:, 2], WORDS[:, [0, 1, 3, 4]], ALL[:, :4], torch.tensor([[5], [3]]))
    words, corrupted, _, usable = corrupt(windows)
    assert torch.equal(words, WORDS)
    assert corrupted.tolist() == [[0, 1, 5, 3, 4], [5, 4, 3, 2, 1]]
    assert usable.tolist() == [True, False]


def test_it_ranks_held_out_windows_of_a_small_grammar():
    rng = np.random.default_rng(0)
    lines = [[f"{role}{rng.integers(6)}" for role in "abcde"] for _ in range(1500)]
    text, held_out = hold_out(ec.Corpus.from_sentences(lines), share=0.1)
    assert not set(map(tuple, text.sentences())) & set(map(tuple, held_out.sentences()))
    ranker = train_ranker(make_plan(text, "cw", {"epochs": 2}))
    assert ranking_accuracy(ranker, held_out) > 0.85  # a sixth of the replacements fit as well as the centre
    with pytest.raises(ec.InputError, match="two words of the model's vocabulary"):
        ranking_accuracy(ranker, ec.Corpus.from_sentences([["x", "y"]]))


def test_a_seed_repeats_and_lone_words_are_refused(animals):
    first, second = (ec.train(animals, "cw", epochs=2, seed=3) for _ in range(2))
    assert first.digest == second.digest and first.origin.method == "cw"
    with pytest.raises(ec.InputError, match="nothing to rank"):
        ec.train(ec.Corpus.from_sentences([["a"], ["b"]]), "cw")


def test_a_costly_run_gets_a_subset(glosses):
    given = {"window": 5, "dim": 100, "threads": 1}
    assert estimate.quick_subset(glosses, "cw", given) < glosses.token_count
