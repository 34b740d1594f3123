"""The compiled kernels against the torch modules, which define the models."""

import itertools
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch

import embedcore as ec
from embedcore.methods.glove import GLOVE, cells
from embedcore.methods.registry import METHODS, make_plan
from embedcore.models.base import Windows
from embedcore.resources.compiling import run_kernel
from embedcore.training.kernel import glove as glove_kernel
from embedcore.training.kernel.descent import Targets, aligned_zeros, flush_loss
from embedcore.training.kernel.trainer import thread_buffers
from embedcore.training.sampling import Sampling
from embedcore.training.torch_trainer import glove_optimiser

MODELS = [("skipgram", {}), ("skipgram", {"positional": True}), ("cbow", {}), ("cbow", {"combine": "sum"})]


def padded(parameter):
    matrix = aligned_zeros(*parameter.shape)
    matrix[:, : parameter.shape[1]] = parameter.detach()
    return matrix


@pytest.mark.parametrize(("method", "variant"), MODELS)
def test_one_update_equals_autograd(animals, method, variant):
    update = METHODS[method].kernel(make_plan(animals, method, variant).settings).step

    def one_update(V, U, scratch, window, n, targets, lr) -> float:
        update(V, U, scratch, window, n, targets, lr)
        return flush_loss(scratch)

    one_update.__qualname__ = f"one_{update.__name__}"

    rng = np.random.default_rng(0)
    for dim, negatives, spread in [(1, 1, 1), (8, 5, 0.5), (100, 5, 0.1), (13, 6, 0.5), (30, 14, 4)]:
        plan = make_plan(animals, method, {"dim": dim, "negatives": negatives, "window": 3} | variant)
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

        _, window, scratch = thread_buffers(1, plan.settings, negatives)
        window.rows[:4], window.slots[:4] = outside[present], np.flatnonzero(present)
        shared = padded(model.V.weight), padded(model.U.weight)
        rows = np.pad(targets, (0, len(window.targets) - len(targets)), "edge").astype(np.int32)
        given = *shared, scratch, window, 4, Targets(rows, len(targets), rows, len(targets)), np.float32(0.1)
        assert run_kernel(one_update, *given) == pytest.approx(loss.item(), rel=1e-4)
        for ours, theirs in zip(shared, (model.V.weight, model.U.weight), strict=True):
            expected = theirs.detach() - 0.1 * theirs.grad.to_dense()
            np.testing.assert_allclose(ours[:, :dim], expected, atol=2e-5 * max(spread, 1) ** 2)


def replayed(plan, model, trainer, lr):
    """Runs the kernel piece by piece, and autograd on each of its windows. Returns both losses."""
    tokens, ours, theirs = torch.tensor(plan.corpus.tokens).long(), 0, 0
    for number in range(trainer.items):
        ours += trainer.step(np.array([number]), lr)[0]
        drawn = torch.tensor(trainer._buffers[0][0].targets).long()[min(number, 1) :, 1:6]  # past the margin
        for t, negatives in zip(range(4 * number, min(4 * number + 4, len(tokens))), drawn, strict=False):
            around = torch.tensor([[t - 1, t + 1]])
            inside = around.clamp(0, len(tokens) - 1)
            loss, _ = model(Windows(tokens[t : t + 1], tokens[inside], around == inside, negatives[None]))
            model.zero_grad()
            loss.backward()
            theirs += loss.item()
            for parameter in model.parameters():
                parameter.data -= lr * parameter.grad.to_dense()
    return ours, theirs


@pytest.mark.parametrize(
    ("method", "variant"),
    [
        ("skipgram", {"loss": "hierarchical"}),
        ("skipgram", {"loss": "hierarchical", "positional": True}),
        ("cbow", {"loss": "hierarchical"}),
        ("fasttext", {}),
        ("fasttext", {"loss": "hierarchical"}),
    ],
)
def test_a_pass_over_a_sentence_equals_autograd_window_by_window(method, variant):
    # Words that share n-grams stand too far apart to be in reach at once. The rarest lie 8 nodes deep.
    text = "cat dog fish bird cats dogs fishy birds wolf"
    corpus = ec.Corpus.from_sentences([text.split()])
    plan = make_plan(corpus, method, {"dim": 13, "window": 1, "subsample": 0.0} | variant)
    plan = replace(plan, vocabulary=replace(plan.vocabulary, counts=2 ** np.arange(9)[::-1]))
    model, rng = plan.definition.untrained(plan), np.random.default_rng(0)
    trainer = plan.definition.kernel_trainer(plan, Sampling.of(corpus, plan.vocabulary, 1, 0), 9)
    tables = list(zip((trainer.V, trainer.U), model.parameters(), strict=True))
    for ours, theirs in tables:
        ours[:, :13] = rng.normal(0, 0.4, theirs.shape)
        theirs.data = torch.tensor(ours[:, :13])
    ours, theirs = replayed(plan, model, trainer, 0.1)
    assert ours == pytest.approx(theirs, rel=1e-4)
    for ours, theirs in tables:
        np.testing.assert_allclose(ours[:, :13], theirs.detach(), atol=2e-5)
    np.testing.assert_allclose(trainer.embeddings(), model.V(torch.arange(9)).detach(), atol=2e-5)


def test_gloves_pass_equals_autograd_cell_by_cell(animals, monkeypatch):
    monkeypatch.setattr(glove_kernel, "BLOCK", 16)
    plan = make_plan(animals, "glove", {"dim": 13, "x_max": 2.0, "threads": 2})
    X, model = cells(plan), GLOVE.untrained(plan)
    trainer = glove_kernel.GloveTrainer(X, plan.settings, 2.0, animals.token_count)
    model.V.weight.data, model.U.weight.data = map(torch.tensor, trainer.trained()[:2])
    optimiser = glove_optimiser(model)
    word_at, blocks, losses = {place: word for word, place in enumerate(trainer.places)}, trainer.blocks, {}
    for diagonal, row in itertools.product(range(trainer.items), repeat=2):
        column = (row + diagonal) % trainer.items
        for cell in range(*blocks.starts[row, column : column + 2]):
            i, j = word_at[blocks.i[cell]], word_at[blocks.j[cell]]
            losses[i, j] = model.loss(*map(torch.tensor, (i, j, X[i, j])))
            losses[i, j].backward()
            optimiser.step(0.2)
    loss, terms = trainer.step(np.arange(trainer.items), 0.2)
    assert trainer.items > 2
    assert terms == len(losses) == X.nnz
    assert loss == pytest.approx(sum(losses.values()).item(), rel=1e-4)
    for ours, theirs in zip(trainer.trained(), model.tables(), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=2e-5)


def test_glove_gives_the_same_vectors_on_any_number_of_threads(glosses):
    text = glosses.subset(30_000)
    runs = [ec.train(text, "glove", dim=8, epochs=2, threads=threads, seed=3) for threads in (1, 2, 5)]
    assert len(runs[0]) > 3 * glove_kernel.BLOCK
    assert len({(run.digest, *run.origin.losses) for run in runs}) == 1


def test_noise_words_keep_their_distribution_and_never_serve_two_near_windows():
    trainer = trainer_for([[f"w{n % 1000}" for n in range(20_000)] + ["the"] * 5000], subsample=0)
    drawn = []
    for number in range(1, trainer.items - 1):
        trainer.step(np.array([number]), 0.0)
        drawn.append(trainer._buffers[0][0].targets[5:261, 1:6].copy())
    share = 5000**0.75 / (5000**0.75 + 1000 * 20**0.75)
    assert np.mean(np.array(drawn) == 0) == pytest.approx(share, rel=0.08)
    assert Counter(Counter(map(tuple, drawn[0])).values()) == {4: 64}
    assert len(set(map(tuple, drawn[0][:64]))) == 64


def trainer_for(sentences, **settings):
    plan = make_plan(ec.Corpus.from_sentences(sentences), "skipgram", settings)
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


@pytest.mark.parametrize(
    ("method", "variant"), [*MODELS, ("skipgram", {"loss": "hierarchical"}), ("fasttext", {})]
)
def test_two_merged_copies_learn_as_much_as_one_thread(glosses, method, variant):
    text, settings = glosses.subset(300_000), {"dim": 24, "epochs": 5, "device": "cpu"} | variant
    one, two, again = (ec.train(text, method, threads=threads, **settings) for threads in (1, 2, 2))
    assert two.digest == again.digest
    assert two.origin.losses[-1] == pytest.approx(one.origin.losses[-1], rel=0.02)


@pytest.mark.parametrize("positional", [False, True])
def test_many_threads_that_copy_the_top_of_the_tree_learn_as_much_as_one(glosses, positional):
    text, settings = glosses.subset(100_000), {"dim": 16, "epochs": 5, "positional": positional}
    one, four = (ec.train(text, loss="hierarchical", threads=n, device="cpu", **settings) for n in (1, 4))
    assert four.origin.losses[-1] == pytest.approx(one.origin.losses[-1], rel=0.02)


def test_looking_at_a_run_shows_every_move_and_changes_nothing(glosses):
    sentences = list(glosses.subset(20_000).sentences())
    watched, alone = (trainer_for(sentences, threads=2, min_count=1, subsample=0) for _ in range(2))
    start = watched.embeddings()
    for items in np.array_split(np.arange(watched.items), 3):
        for trainer in (watched, alone):
            trainer.step(items, 0.01)
        seen = watched.embeddings()
    assert (
        (seen != start).any(axis=1).mean() > 0.99 > (watched.V[:, : watched.dim] != start).any(axis=1).mean()
    )
    alone.finish()
    assert np.array_equal(seen, alone.embeddings())


def test_the_instructions_do_what_their_definitions_say(animals):
    plan = make_plan(animals, "cbow", {"dim": 13, "loss": "hierarchical"})
    compiled, plain = (
        plan.definition.kernel_trainer(
            plan, Sampling.of(animals, plan.vocabulary, 2, 0), len(plan.vocabulary)
        )
        for _ in range(2)
    )
    given = np.array([0, 0, 1]), 0.5, np.uint64(7)
    with np.errstate(over="ignore"):  # the random generator wraps around
        loss = plain._kernel(*plain._arguments(0, *given))
    assert run_kernel(compiled._kernel, *compiled._arguments(0, *given)) == pytest.approx(loss)
    np.testing.assert_allclose(compiled.V, plain.V, atol=1e-6)


def test_a_cached_kernel_needs_neither_torch_nor_numba_and_outlives_damage(tmp_path):
    def digest_elsewhere(absent="torch"):
        script = (
            "import sys, embedcore as ec; "
            "print(ec.train(ec.load_corpus('animals'), 'cbow', threads=2, device='cpu').digest); "
            f"assert {absent!r} not in sys.modules"
        )
        settings = os.environ | {"EMBEDCORE_CACHE": str(tmp_path)}
        return subprocess.run([sys.executable, "-c", script], env=settings, capture_output=True, check=True)

    first, stored = digest_elsewhere(), list(tmp_path.rglob("*.code"))
    assert len(stored) == 2  # the model's, and the one that merges
    damaged = [stored[0].read_bytes()[:100], bytearray(stored[1].read_bytes())]
    damaged[1][500] ^= 1
    for path, code in zip(stored, damaged, strict=True):
        path.write_bytes(code)
    assert digest_elsewhere().stdout == first.stdout
    assert not {path.read_bytes() for path in stored} & set(map(bytes, damaged))
    times = [path.stat().st_mtime_ns for path in stored]
    assert digest_elsewhere("numba").stdout == first.stdout
    assert [path.stat().st_mtime_ns for path in tmp_path.rglob("*.code")] == times
