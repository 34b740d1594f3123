import subprocess
import sys

import numpy as np
import pytest
import torch

import embedcore as ec
from embedcore.errors import Cancelled
from embedcore.methods import estimate
from embedcore.methods.registry import METHODS, make_plan
from embedcore.methods.train import execute, train_model
from embedcore.training.device import choose_device
from embedcore.training.sampling import Sampling
from embedcore.training.torch_trainer import WindowBatches

VARIANTS = [
    (method, {"loss": loss, "positional": positional})
    for method in ("skipgram", "cbow")
    for loss in ("negative", "softmax")
    for positional in (False, True)
]


@pytest.mark.parametrize(("method", "variant"), [*VARIANTS, ("cbow", {"combine": "sum"})])
def test_a_few_sentences_train_sensibly_with_no_settings(animals, method, variant):
    vectors = ec.train(animals, method, **variant)
    losses = vectors.origin.losses
    assert len(losses) == vectors.origin.settings["epochs"]
    assert losses[-1] < 0.8 * losses[0]
    for word, twin, stranger in [("cat", "dog", "hawk"), ("owl", "hawk", "cow"), ("cow", "sheep", "owl")]:
        assert vectors.similarity(word, twin) > vectors.similarity(word, stranger)


def test_default_settings_on_glosses_agree_with_people(glosses):
    scores = ec.evaluate(ec.train(glosses, "skipgram", threads=1, device="cpu"))
    assert scores["wordsim353"]["score"] >= 0.62
    assert scores["simlex999"]["score"] >= 0.40


@pytest.mark.parametrize("method", ["skipgram", "cbow"])
def test_the_kernel_and_the_batched_path_reach_like_quality(glosses, method):
    text, settings = (
        glosses.subset(150_000),
        {"dim": 24, "epochs": 5, "min_count": 10, "threads": 1, "device": "cpu"},
    )
    kernel, again = (ec.train(text, method, seed=seed, **settings) for seed in (0, 1))
    _, batched = train_model(make_plan(text, method, settings | {"seed": 2}))
    assert batched.origin.losses[-1] == pytest.approx(kernel.origin.losses[-1], rel=0.03)
    cosines = [
        vectors.cosine_table(range(50, 350))[np.triu_indices(300, 1)] for vectors in (kernel, again, batched)
    ]
    _, between_seeds, between_paths = np.corrcoef(cosines)[0]
    assert between_paths > between_seeds - 0.04 > 0.7


@pytest.mark.parametrize("threads", [1, 2])
def test_a_seed_gives_the_same_bits_in_every_process(animals, threads):
    script = (
        f"import embedcore as ec; print(ec.train(ec.load_corpus('animals'), seed=3, threads={threads}, "
        "device='cpu').digest)"
    )
    elsewhere = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.strip()
    here = [ec.train(animals, seed=seed, threads=threads, device="cpu").digest for seed in (3, 4)]
    assert here[0] == elsewhere != here[1]


def test_the_end_of_a_giant_line_is_trained():
    vectors = ec.train(ec.Corpus.from_sentences([["a", "b"] * 6000 + ["zebra", "quince"] * 10]), epochs=2)
    assert np.abs(vectors.origin.outside[vectors.row("zebra")]).max() > 0.01


def test_batches_hold_every_window_once_and_none_crosses_a_sentence():
    sentences = [[f"{s}-{i}" for i in range(length)] for s, length in enumerate([1, 9, 2, 40, 3])]
    corpus = ec.Corpus.from_sentences(sentences)
    sampling, words = Sampling.of(corpus, corpus.vocabulary, 2, 0), corpus.vocabulary.words
    seen = [
        (words[centre], words[word])
        for batch in WindowBatches(sampling, 3, 7, "cpu", 0, shrink=False)(
            np.arange(sampling.pieces)[::-1].copy()
        )
        for centre, outside, present in zip(*batch[:3], strict=True)
        for word in outside[present]
    ]
    assert sorted(seen) == sorted(
        (a, b) for s in sentences for i, a in enumerate(s) for j, b in enumerate(s) if 0 < abs(i - j) <= 2
    )


def test_progress_snapshots_and_cancelling(animals):
    plan, seen = make_plan(animals, "skipgram", {"epochs": 30}), []
    vectors = execute(plan, seen.append)
    fractions = [progress.fraction for progress in seen]
    assert fractions == sorted(fractions) and fractions[-1] == 1
    assert seen[-1].seconds_left == 0 and seen[-1].tokens_per_second > 0
    snapshots = vectors.origin.snapshots
    assert (snapshots.epochs[0], snapshots.epochs[-1]) == (0, 30)
    np.testing.assert_allclose(snapshots.frames[-1], vectors.matrix, atol=2e-3)

    def stop(progress):
        seen.append(progress)
        raise Cancelled

    seen.clear()
    with pytest.raises(Cancelled):
        execute(plan, stop)
    assert len(seen) == 1


def test_output_chooses_v_u_or_their_sum(animals):
    v, u, both = (
        ec.train(animals, output=output, epochs=5, device="cpu").matrix for output in ("v", "u", "sum")
    )
    np.testing.assert_array_equal(v + u, both)


@pytest.mark.parametrize(("method", "variant"), VARIANTS)
def test_divergence_names_the_learning_rate(animals, method, variant):
    with pytest.raises(ec.InputError, match=r"diverged.*learning rate.*50"):
        ec.train(animals, method, lr=50, epochs=20, **variant)


@pytest.mark.parametrize("method", METHODS)
def test_an_empty_vocabulary_names_the_minimum_count(method):
    with pytest.raises(ec.InputError, match=r"minimum count.* is 2"):
        ec.train(ec.Corpus.from_sentences([["a", "b", "c"]]), method, min_count=2)


@pytest.mark.parametrize("method", ["count", "svd", "skipgram", "cbow", "cw"])
def test_a_list_of_words_is_refused(method):
    with pytest.raises(ec.InputError, match="not a list of words"):
        ec.train(ec.Corpus.from_sentences([["a"], ["b"]]), method)


@pytest.mark.parametrize(
    "bad",
    [
        {"dim": 0},
        {"dim": 2.5},
        {"dim": "9"},
        {"window": -1},
        {"lr": float("nan")},
        {"lr": 0},
        {"epochs": True},
        {"loss": "hinge"},
        {"positional": "yes"},
        {"windw": 3},
        {"device": "tpu"},
        {"seed": -1},
    ],
)
def test_a_bad_setting_is_named(animals, bad):
    with pytest.raises(ec.InputError, match=next(iter(bad))):
        ec.train(animals, "skipgram", **bad)


def test_given_settings_never_change_and_omitted_ones_adapt(animals, glosses):
    given = {"dim": 300, "window": 9, "min_count": 3, "epochs": 1, "subsample": 0.01, "lr": 0.5}
    assert given.items() <= make_plan(animals, "cbow", given).used_settings.items()
    small, large = (make_plan(corpus, "skipgram").settings for corpus in (animals, glosses))
    assert (small.min_count, small.subsample, large.min_count, large.dim) == (1, 0, 5, 100)
    assert small.epochs > large.epochs and small.dim < large.dim


def test_a_request_is_named_by_its_content(animals):
    twin = ec.Corpus.from_sentences(animals.sentences(), "another name")
    key = make_plan(animals, "skipgram").key
    assert make_plan(twin, "skipgram", {"dim": 8}).key == key
    assert key not in {
        make_plan(animals, "skipgram", change).key
        for change in ({"seed": 1}, {"threads": 2}, {"device": "cpu"})
    }


def test_a_run_past_the_limits_is_refused_at_once(glosses, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    with pytest.raises(ec.InputError, match="limit"):
        ec.train(glosses, dim=2000)


def test_a_model_with_no_kernel_gets_a_subset_estimated_under_a_minute(glosses, animals):
    slow = {"loss": "softmax", "threads": 1}
    tokens = estimate.quick_subset(glosses, "skipgram", slow)
    assert estimate.estimate_seconds(make_plan(glosses.subset(tokens), "skipgram", slow)) < 60
    assert (
        estimate.quick_subset(glosses, "skipgram", {})
        is estimate.quick_subset(animals, "skipgram", slow)
        is None
    )


@pytest.mark.parametrize(("gpus", "chosen"), [(0, "cpu"), (1, "cuda")])
def test_auto_is_cuda_or_the_cpu_and_never_mps(monkeypatch, gpus, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: bool(gpus))
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert (choose_device("auto"), choose_device("mps")) == (chosen, "mps")


@pytest.mark.parametrize("device", ["cuda", "cuda:3", "mps"])
def test_an_absent_device_is_a_clear_error(animals, monkeypatch, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    with pytest.raises(ec.InputError, match=f"{device}.*not available"):
        ec.train(animals, device=device)
