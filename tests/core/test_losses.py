"""Losses as objects, skip-gram forwards and reversed, and the plain loop beside the tuned ones."""

import inspect

import numpy as np
import pytest
import torch

import embedcore as ec
from embedcore.methods.estimate import estimate_seconds
from embedcore.methods.registry import make_plan
from embedcore.methods.train import execute, train_model
from embedcore.models import skipgram
from embedcore.models.losses import NegativeSampling, Softmax, make_loss
from embedcore.training.reference import plain_skipgram
from embedcore.training.sampling import Sampling
from embedcore.training.torch_trainer import WindowBatches


@pytest.mark.parametrize("path", [execute, train_model, estimate_seconds])
@pytest.mark.parametrize("method", ["skipgram", "cbow"])
def test_a_loss_that_is_allowed_but_not_built_is_an_error_on_every_path(animals, method, path):
    plan = make_plan(animals, method)
    object.__setattr__(plan.settings, "loss", "hinge")
    with pytest.raises(ec.InputError, match="Unknown loss 'hinge'"):
        path(plan)


def test_losses_are_made_by_name():
    assert (make_loss("negative", 3), make_loss("softmax", 3)) == (NegativeSampling(3), Softmax())


@pytest.mark.parametrize("criterion", [Softmax(), NegativeSampling(2)])
@pytest.mark.parametrize(
    ("forwards", "reverse", "slots"),
    [
        (skipgram.SkipGram, skipgram.ReversedSkipGram, 1),
        (skipgram.PositionalSkipGram, skipgram.ReversedPositionalSkipGram, 4),
    ],
)
def test_reversing_the_pairs_leaves_the_objective_and_its_gradient(
    animals, forwards, reverse, slots, criterion
):
    words = len(animals.vocabulary)
    sampling = Sampling.of(animals, animals.vocabulary, 2, 0)
    (windows,) = WindowBatches(sampling, 0, 10**6, "cpu", 0, shrink=False)(np.arange(sampling.pieces))
    windows = windows._replace(negatives=torch.tensor([[3, 7]] * len(windows.centre)))
    results = []
    for module in (forwards, reverse):
        model, generator = module(words, 5, criterion, slots=slots).double(), torch.Generator().manual_seed(0)
        for parameter in model.parameters():
            parameter.data.normal_(generator=generator)
        loss, _ = model(windows)
        loss.backward()
        results.append([loss, *(parameter.grad.to_dense() for parameter in model.parameters())])
    torch.testing.assert_close(*results)


def test_the_plain_loop_takes_the_traced_steps():
    corpus = ec.Corpus.from_sentences([["a", "b"]])
    V, U, losses = plain_skipgram(corpus, dim=3, window=1, negatives=4, epochs=2, lr=0.5)
    rng, noise = np.random.default_rng(0), corpus.vocabulary.noise_distribution()
    state = [rng.uniform(-1 / 3, 1 / 3, (2, 3)), np.zeros((2, 3))]
    for rate, mean in zip((0.375, 0.125), losses, strict=True):
        rng.permutation(1)
        total = 0
        for centre in (0, 1):
            rng.integers(1, 2)
            step = ec.trace_skipgram(*state, centre, [1 - centre], [rng.choice(2, 4, p=noise)])
            state = [state[0] - rate * step.grad_V, state[1] - rate * step.grad_U]
            total += step.loss
        assert mean == pytest.approx(total / 2)
    np.testing.assert_allclose([V, U], state)


def test_the_tuned_paths_learn_what_the_plain_loop_learns(animals):
    settings = {"dim": 8, "window": 2, "negatives": 5, "epochs": 100, "lr": 0.05}
    (V, _, losses), (again, _, _) = (plain_skipgram(animals, **settings, seed=seed) for seed in (0, 1))
    plan = make_plan(animals, "skipgram", settings | {"device": "cpu", "seed": 2})

    def likeness(matrix):
        tables = [ec.Vectors(animals.vocabulary.words, m).cosine_table(range(len(V))) for m in (V, matrix)]
        return np.corrcoef([table[np.triu_indices(len(V), 1)] for table in tables])[0, 1]

    for tuned in (execute(plan), train_model(plan)[1]):
        assert np.mean(tuned.origin.losses[-10:]) == pytest.approx(np.mean(losses[-10:]), rel=0.05)
        assert likeness(tuned.matrix) > likeness(again) - 0.08 > 0.7


def test_the_plain_loop_fits_one_screen():
    assert len(inspect.getsourcelines(plain_skipgram)[0]) <= 35
