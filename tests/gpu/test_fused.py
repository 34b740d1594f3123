"""The GPU's kernel: on a GPU if there is one, or else in Triton's interpreter, which conftest.py turns on."""

import copy
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
import torch

from embedcore.methods.registry import make_plan
from embedcore.models.base import Windows
from embedcore.training.fused import loading
from embedcore.training.sampling import Sampling
from tests.gpu.test_gpu import topics

triton = pytest.importorskip("triton")

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
MODELS = [
    ("skipgram", {}),
    ("skipgram", {"loss": "hierarchical", "dim": 130}),
    ("cbow", {"window": 9}),
    ("cbow", {"combine": "sum", "negatives": 20, "dim": 1}),
    ("fasttext", {"min_n": 1}),
]


def trainer_of(method, settings, device=DEVICE):
    plan = make_plan(topics(300), method, {"dim": 20, "window": 5, "device": device} | settings)
    model, generator = plan.definition.untrained(plan), torch.Generator().manual_seed(0)
    for table in model.parameters():
        table.data.normal_(0, plan.settings.dim**-0.25 / 2, generator=generator)
    sampling = Sampling.of(plan.corpus, plan.vocabulary, plan.settings.window, 0)
    with mock.patch.object(loading, "can_fuse", return_value=True):
        return plan.definition.torch_trainer(plan, model, sampling, device)


@pytest.mark.parametrize(("method", "settings"), MODELS)
def test_a_small_step_is_autograds_with_each_row_damped(method, settings):
    trainer, lr = trainer_of(method, settings), 1e-3
    reference = copy.deepcopy(trainer.model)
    whole = next(trainer.batches(np.arange(2)))
    count = trainer.fused.programs + 2  # so that some programs take a second window
    batch = Windows(*(None if part is None else part[:count] for part in whole))
    batch.present[0] = False
    loss, terms = trainer.learn(batch, lr)
    expected_loss, expected_terms = reference(batch)
    expected_loss.backward()
    assert terms == expected_terms and loss.item() == pytest.approx(expected_loss.item(), rel=2e-3)
    tables = zip(trainer.model.named_parameters(), reference.parameters(), strict=True)
    for (name, after), before in tables:
        step = -lr * trainer.fused.damping[name == "U.weight"][:, None] * before.grad.to_dense()
        assert (after - before - step).norm() < 0.02 * step.norm()


@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
def test_only_a_row_that_many_programs_hold_at_once_is_damped(monkeypatch, loss):
    from embedcore.training.fused import step

    monkeypatch.setattr(step, "WORDS_FOR_A_PROGRAM", 1)
    monkeypatch.setattr(step.FusedStep, "compile", lambda self: None)
    trainer = trainer_of("skipgram", {"loss": loss})
    corpus, (of_V, of_U) = topics(300), trainer.fused.damping
    share = corpus.vocabulary.counts[0] / corpus.token_count
    assert of_V[0].item() == pytest.approx(12 / (trainer.fused.programs * share * 6))
    if loss == "hierarchical":  # every window holds the root
        assert of_U[0].item() == pytest.approx(12 / trainer.fused.programs)
    assert of_U[0] < of_U[-1] == of_V[-1] == 1


def test_autograd_takes_over_where_the_kernel_cannot_be_built(monkeypatch):
    failure = RuntimeError("Failed to find C compiler.")
    monkeypatch.setattr("embedcore.training.fused.step.FusedStep.compile", mock.Mock(side_effect=failure))
    with pytest.warns(UserWarning, match="slower: Failed to find C compiler"):
        trainer = trainer_of("cbow", {})
    assert trainer.fused is None and trainer.step(np.arange(3), 0.05)[0] > 0


def test_it_compiles_for_an_old_and_a_new_gpu(tmp_path):
    environment = os.environ | {"TRITON_INTERPRET": "0", "TRITON_CACHE_DIR": str(tmp_path)}
    command, root = [sys.executable, "-W", "error::UserWarning", "-m", __name__], Path(__file__).parents[2]
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert len(list(tmp_path.glob("*/train_windows.cubin"))) == 2


def compile_without_launching():
    from triton.backends.compiler import GPUTarget

    from embedcore.training.fused.kernel import train_windows

    run = train_windows.run
    train_windows.run = lambda *arguments, **options: run(*arguments, **options | {"warmup": True})
    for capability, model in ((75, MODELS[2]), (90, MODELS[1])):
        driver = SimpleNamespace(
            get_current_device=mock.Mock(return_value=capability),
            get_current_stream=mock.Mock(),
            get_current_target=mock.Mock(return_value=GPUTarget("cuda", capability, 32)),
        )
        triton.runtime.driver.set_active(driver)
        trainer_of(*model, "cpu")


if __name__ == "__main__":
    compile_without_launching()
