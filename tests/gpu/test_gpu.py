"""Needs only torch, NumPy, SciPy and numba: python -m unittest tests.gpu.test_gpu"""

import contextlib
import unittest
from unittest import mock

import numpy as np
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from embedcore.errors import InputError
from embedcore.methods.registry import make_plan
from embedcore.methods.train import train_model
from embedcore.text.corpus import Corpus

VARIANTS = [
    (method, {"loss": loss, "positional": positional})
    for method in ("skipgram", "cbow")
    for loss in ("negative", "softmax", "hierarchical")
    for positional in (False, True)
] + [("glove", {}), *(("fasttext", {"loss": loss}) for loss in ("negative", "softmax", "hierarchical"))]
WAITS_FOR_THE_DEVICE = ("_local_scalar_dense", "nonzero", "masked_select", "unique", "coalesce")


def topics(sentences=4000):
    """Each sentence draws on one of 20 topics, and on a few very frequent words."""
    rng = np.random.default_rng(0)
    return Corpus.from_sentences(
        [f"the{w}" if w < 3 else f"{topic}-{w}" for w in rng.integers(13, size=12)]
        for topic in rng.integers(20, size=sentences)
    )


class Caught(Exception):
    pass


def caught_before_training(module, train):
    """The trainer that `train` hands to the loop."""
    with mock.patch(f"{module}.fit", side_effect=Caught) as fit, contextlib.suppress(Caught):
        train()
    return fit.call_args.args[0]


def trainer_on(device, method, variant):
    plan = make_plan(topics(300), method, variant | {"device": device})
    module = method if method in ("glove", "cw") else "word2vec"
    return caught_before_training(f"embedcore.methods.{module}", lambda: train_model(plan))


class Operations(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.names = set()

    def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
        self.names.add(function.__name__)
        return function(*arguments, **(keywords or {}))


class WithoutAGpu(unittest.TestCase):
    def test_every_tensor_is_made_on_the_trainers_device_and_no_step_reads_one_back(self):
        for method, variant in [*VARIANTS, ("cw", {})]:
            trainer = trainer_on("cpu", method, variant)
            # A tensor made without naming its device now lands on `meta`, and cannot mix with the rest.
            with self.subTest(method, **variant), torch.device("meta"):
                batches = trainer.batches(np.arange(trainer.items))
                next(batches)
                with Operations() as operations:
                    totals = trainer.learn(next(batches), 0.05)
                self.assertEqual({total.device.type for total in totals}, {"cpu"})
                self.assertFalse([name for name in operations.names if name.startswith(WAITS_FOR_THE_DEVICE)])

    def test_running_out_of_memory_is_a_clear_error(self):
        trainer = trainer_on("cpu", "skipgram", {})
        with (
            mock.patch.object(trainer, "learn", side_effect=torch.OutOfMemoryError),
            self.assertRaisesRegex(InputError, "out of memory"),
        ):
            trainer.step(np.arange(3), 0.05)


@unittest.skipUnless(torch.cuda.is_available(), "torch finds no CUDA GPU")
class OnAGpu(unittest.TestCase):
    def test_every_model_finds_the_topics(self):
        for method, variant in VARIANTS:
            with self.subTest(method, **variant):
                _, vectors = train_model(
                    make_plan(topics(), method, {"epochs": 10, "device": "cuda"} | variant)
                )
                self.assertEqual(vectors.origin.device, "cuda")
                nearest = [
                    vectors.neighbours(f"{topic}-5", 1)[0][0].split("-")[0] == str(topic)
                    for topic in range(20)
                ]
                self.assertGreaterEqual(sum(nearest), 18)

    def test_the_ranking_model_learns(self):
        _, vectors = train_model(make_plan(topics(), "cw", {"epochs": 5, "device": "cuda"}))
        self.assertLess(vectors.origin.losses[-1], 0.8 * vectors.origin.losses[0])

    def test_the_host_never_waits_inside_a_step(self):
        for method in ("skipgram", "cbow", "glove", "fasttext", "cw"):
            trainer = trainer_on("cuda", method, {})
            trainer.learn(batch := next(trainer.batches(np.arange(trainer.items))), 0.05)
            torch.cuda.set_sync_debug_mode("error")
            try:
                self.assertTrue(trainer.learn(batch, 0.05)[0].is_cuda)
            finally:
                torch.cuda.set_sync_debug_mode("default")
