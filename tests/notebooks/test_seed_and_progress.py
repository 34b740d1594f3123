import io
import signal
import warnings

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import embedcore as ec
from embedcore.methods import base, registry
from embedcore.methods.registry import make_plan
from embedcore.training import settings
from embedcore.training.kernel.trainer import KernelTrainer


@pytest.fixture(scope="module")
def text(glosses):
    return glosses.subset(60_000)


@pytest.mark.parametrize("method", ["skipgram", "cbow", "svd"])
def test_a_seed_gives_the_same_vectors_on_any_number_of_cores(text, method, monkeypatch):
    digests = set()
    for cores in (1, 2, 16):
        monkeypatch.setattr(settings, "cpu_count", lambda cores=cores: cores)
        with threadpool_limits(min(cores, 2)):
            digests.add(ec.train(text, method, seed=0, epochs=1, dim=20).digest)
    assert len(digests) == 1


@pytest.mark.parametrize(
    ("method", "given", "threads"),
    [
        ("skipgram", {}, 8),
        ("skipgram", {"seed": 0}, 2),
        ("skipgram", {"seed": 0, "threads": 5}, 5),
        ("skipgram", {"seed": 0, "loss": "softmax"}, 1),
        ("cw", {"seed": 0}, 1),
    ],
)
def test_a_seed_takes_the_quickest_repeatable_path(text, method, given, threads, monkeypatch):
    monkeypatch.setattr(settings, "cpu_count", lambda: 16)
    assert make_plan(text, method, given).threads == threads


def test_a_seed_alone_stays_off_the_gpu(text, monkeypatch):
    for module in (base, registry):
        monkeypatch.setattr(module, "choose_device", lambda name="auto": "cuda")
    devices = [
        make_plan(text, "cbow", given).settings.device
        for given in ({"seed": 0}, {}, {"seed": 0, "device": "cuda"})
    ]
    assert devices == ["cpu", "auto", "cuda"]


@pytest.mark.parametrize(
    ("given", "warns"),
    [
        ({"seed": 0, "threads": 3}, True),
        ({"seed": 0, "threads": 2, "loss": "softmax"}, True),
        ({"seed": 0, "threads": 2}, False),
        ({"threads": 3}, False),
    ],
)
def test_a_seed_that_cannot_repeat_gets_a_warning(animals, given, warns):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        ec.train(animals, epochs=1, **given)
    assert ["does not give the same" in str(warning.message) for warning in said] == [True] * warns


@pytest.mark.parametrize(
    ("is_terminal", "progress", "shows"),
    [(True, None, True), (True, False, False), (False, None, False), (False, True, True)],
)
def test_the_bar_shows_in_a_terminal_unless_turned_off(animals, monkeypatch, is_terminal, progress, shows):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", stream)
    ec.train(animals, epochs=2, progress=progress)
    assert ("skipgram" in stream.getvalue() and "%" in stream.getvalue()) if shows else not stream.getvalue()


def test_ctrl_c_ends_a_run_in_the_step_that_it_arrives_in(animals, monkeypatch):
    steps, step = [], KernelTrainer.step

    def interrupted(trainer, *arguments):
        steps.append(step(trainer, *arguments))
        if len(steps) == 3:
            signal.raise_signal(signal.SIGINT)
        return steps[-1]

    expected = ec.train(animals, seed=0).matrix
    monkeypatch.setattr(KernelTrainer, "step", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    try:
        with pytest.raises(KeyboardInterrupt):
            ec.train(animals, epochs=100_000)
    finally:
        signal.signal(signal.SIGINT, before)
    assert len(steps) == 3 and np.array_equal(ec.train(animals, seed=0).matrix, expected)
