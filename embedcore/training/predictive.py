"""Training the models that learn from windows: which module, and by which path."""

import math

import numpy as np
import torch

from embedcore.errors import InputError
from embedcore.models.base import WindowModel
from embedcore.models.cbow import CBOW, PositionalCBOW
from embedcore.models.skipgram import PositionalSkipGram, SkipGram
from embedcore.models.word2vec import Word2Vec
from embedcore.training.batches import WindowBatches
from embedcore.training.loop import Report, Trainer, fit
from embedcore.training.optimisers import DampedSGD, Optimiser, RowwiseAdagrad
from embedcore.training.plan import Plan
from embedcore.training.sampling import Sampling
from embedcore.training.torch_trainer import TorchTrainer, out_of_memory
from embedcore.vectors.vectors import Vectors

MAX_ROW_STEPS = 12


def make_model(plan: Plan) -> WindowModel:
    settings = plan.settings
    size, slots = (len(plan.vocabulary), settings.dim), 2 * settings.window
    if plan.method == "skipgram":
        return (
            PositionalSkipGram(*size, settings.seed, slots)
            if settings.positional
            else SkipGram(*size, settings.seed)
        )
    if settings.positional:
        return PositionalCBOW(*size, slots, settings.seed, settings.combine)
    return CBOW(*size, settings.seed, settings.combine)


def torch_trainer(plan: Plan, model: WindowModel, sampling: Sampling, device: str) -> TorchTrainer:
    settings, size = plan.settings, plan.batch_size(device)
    negatives = 0 if settings.loss == "softmax" else settings.negatives
    try:
        model.to(device)
        batches = WindowBatches(sampling, negatives, size, device, settings.seed)
    except torch.OutOfMemoryError as error:
        raise out_of_memory(device) from error
    optimiser: Optimiser = (
        DampedSGD(model.parameters(), MAX_ROW_STEPS) if plan.kernel else RowwiseAdagrad(model.parameters())
    )
    per_step = math.ceil(size * (8 if device == "cpu" else 64) / sampling.piece)
    return TorchTrainer(
        model,
        batches,
        optimiser,
        sampling.pieces,
        per_step,
        plan.corpus.token_count,
        device,
        settings.threads,
    )


def train_predictive(plan: Plan, report: Report | None = None) -> Vectors:
    return train_model(plan, report)[1]


def train_model(
    plan: Plan, report: Report | None = None, compiled: bool = True
) -> tuple[WindowModel, Vectors]:
    """`compiled=False` takes the batched torch path, the GPU's, even on the CPU."""
    settings, device = plan.settings, plan.device
    _require_pairs(plan)
    model = make_model(plan)
    sampling = Sampling.of(plan.corpus, plan.vocabulary, settings.window, settings.subsample)
    trainer: Trainer
    if compiled and plan.kernel and device == "cpu" and isinstance(model, Word2Vec):
        from embedcore.training.kernel_trainer import KernelTrainer  # numba takes a moment to import

        trainer = KernelTrainer(model, sampling, settings, plan.kernel)
    else:
        trainer = torch_trainer(plan, model, sampling, device)
    history = fit(trainer, settings.epochs, settings.lr, settings.seed, report, plan.untrained_loss)
    V = model.embeddings()
    U = model.outside_vectors().cpu().numpy() if isinstance(model, Word2Vec) else None
    matrix = V if U is None or settings.output == "v" else U if settings.output == "u" else V + U
    return model, plan.vectors(matrix, device=device, centre=V, outside=U, **vars(history))


def _require_pairs(plan: Plan) -> None:
    corpus, size = plan.corpus, len(plan.vocabulary)
    if not any(np.count_nonzero(corpus.sentence_ids(i) < size) > 1 for i in range(corpus.sentence_count)):
        raise InputError(
            "There is nothing to learn from: no sentence holds two words of the vocabulary, and windows "
            "never cross sentences. Use running text, not a list of words, or lower the minimum count."
        )
