"""The compiled kernels against the torch modules, which define the models."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest
import torch

import embedcore as ec
from embedcore.methods.plan import Plan
from embedcore.methods.registry import METHODS
from embedcore.models.base import Windows
from embedcore.training.kernel.descent import aligned_zeros, take_loss
from embedcore.training.kernel.trainer import workspace
from embedcore.training.sampling import Sampling

MODELS = [("skipgram", {}), ("skipgram", {"positional": True}), ("cbow", {}), ("cbow", {"combine": "sum"})]


def padded(parameter):
    matrix = aligned_zeros(*parameter.shape)
    matrix[:, : parameter.shape[1]] = parameter.detach()
    return matrix


@pytest.mark.parametrize(("method", "variant"), MODELS)
def test_one_update_equals_autograd(animals, method, variant):
    update = METHODS[method].kernel(Plan.of(animals, method, variant).settings).step

    @numba.njit
    def one_update(V, U, scratch, window, n, targets, lr):
        return update(V, U, scratch, window, n, targets, lr) + take_loss(scratch)

    rng = np.random.default_rng(0)
    for dim, negatives, spread in [(1, 1, 1), (8, 5, 0.5), (100, 5, 0.1), (13, 6, 0.5), (30, 14, 4)]:
        plan = Plan.of(animals, method, {"dim": dim, "negatives": negatives, "window": 3} | variant)
        model = METHODS[method].untrained(plan)
        for parameter in model.parameters():
            parameter.data = torch.tensor(rng.normal(0, spread, parameter.shape), dtype=torch.float32)
        # Words repeat, among the negatives too. Positional pairs step one by one, so theirs must not.
        outside = rng.choice(8, 6, replace=not plan.settings.positional)
        targets, present = rng.integers(6, size=1 + negatives), np.array([0, 1, 1, 1, 0, 1], bool)
        loss, _ = model.double()(
            Windows(*(torch.tensor(part)[None] for part in (targets[0], outside, present, targets[1:])))
        )
        loss.backward()

        _, window, scratch = workspace(1, plan.settings, negatives)
        window.rows[:4], window.slots[:4] = outside[present], np.flatnonzero(present)
        shared = padded(model.V.weight), padded(model.U.weight)
        assert one_update(
            *shared, scratch, window, 4, targets.astype(np.int32), np.float32(0.1)
        ) == pytest.approx(loss.item(), rel=1e-4)
        for ours, theirs in zip(shared, (model.V.weight, model.U.weight), strict=True):
            expected = theirs.detach() - 0.1 * theirs.grad.to_dense()
            np.testing.assert_allclose(ours[:, :dim], expected, atol=2e-5 * max(spread, 1) ** 2)


def trainer_for(sentences, **settings):
    plan = Plan.of(ec.Corpus.from_sentences(sentences), "skipgram", settings)
    sampling = Sampling.of(plan.corpus, plan.vocabulary, plan.settings.window, plan.settings.subsample)
    return plan.definition.kernel_trainer(plan, sampling, len(plan.vocabulary))


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_every_pair_is_trained_once_and_none_crosses_a_sentence(threads):
    lengths = [1, 0, 700, 2, 1, 33, 0, 0, 5]
    trainer = trainer_for([["a", "b", "c"] * n for n in lengths], window=1, subsample=0, threads=threads)
    loss, pairs = trainer.step(np.arange(trainer.items), 0.0)
    assert pairs == sum(2 * (3 * n - 1) for n in lengths if n)
    assert loss / pairs == pytest.approx(6 * np.log(2))  # U starts at zero


def test_windows_shrink_and_frequent_words_are_thinned_at_the_stated_rates():
    trainer = trainer_for([["a", "b"] * 50_000], window=5, subsample=0)
    assert trainer.step(np.arange(trainer.items), 0.0)[1] / 100_000 == pytest.approx(6, rel=0.01)
    trainer = trainer_for([["a", "b"] * 50_000], window=1, subsample=0.02)
    kept = np.sqrt(0.04) + 0.04
    assert trainer.step(np.arange(trainer.items), 0.0)[1] / 100_000 == pytest.approx(2 * kept, rel=0.03)


@pytest.mark.parametrize(("method", "variant"), MODELS)
def test_two_merged_copies_learn_as_much_as_one_thread(glosses, method, variant):
    text, settings = glosses.subset(300_000), {"dim": 24, "epochs": 5, "device": "cpu"} | variant
    one, two, again = (ec.train(text, method, threads=threads, **settings) for threads in (1, 2, 2))
    assert two.digest == again.digest
    assert two.origin.losses[-1] == pytest.approx(one.origin.losses[-1], rel=0.02)


def test_a_kernel_needs_no_torch_and_outlives_damage_to_its_cache(tmp_path):
    def digest_elsewhere():
        script = (
            "import sys, embedcore as ec; "
            "print(ec.train(ec.load_corpus('animals'), 'cbow', device='cpu').digest); "
            "assert 'torch' not in sys.modules"
        )
        settings = os.environ | {"EMBEDCORE_CACHE": str(tmp_path)}
        return subprocess.run([sys.executable, "-c", script], env=settings, capture_output=True, check=True)

    first, stored = digest_elsewhere(), list(tmp_path.rglob("*.nbc"))
    assert stored
    for path in stored:
        path.write_bytes(path.read_bytes()[:100])
    assert digest_elsewhere().stdout == first.stdout
