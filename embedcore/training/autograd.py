"""Skip-gram and CBOW as torch modules, in batches: the path of the GPU, and of models with no kernel."""

import math

import torch

from embedcore.methods.plan import Plan
from embedcore.methods.word2vec import as_vectors, follow, sampling_for
from embedcore.models.base import WindowModel
from embedcore.models.cbow import CBOW, PositionalCBOW, WholeStepCBOW
from embedcore.models.skipgram import PositionalSkipGram, SkipGram
from embedcore.models.word2vec import Word2Vec
from embedcore.training.batches import WindowBatches
from embedcore.training.loop import Report
from embedcore.training.optimisers import DampedSGD, Optimiser, RowwiseAdagrad
from embedcore.training.sampling import Sampling
from embedcore.training.torch_trainer import TorchTrainer, out_of_memory
from embedcore.vectors.vectors import Vectors

# The most steps' worth that a row takes in one batch. The mean's steps are the smallest.
MAX_ROW_STEPS = {"skipgram": 12, "positional_skipgram": 12, "cbow_sum": 12, "cbow_mean": 30}


def make_model(plan: Plan) -> Word2Vec:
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
    return (WholeStepCBOW if plan.kernel == "cbow_mean" else CBOW)(*size, settings.seed, settings.combine)


def torch_trainer(plan: Plan, model: WindowModel, sampling: Sampling, device: str) -> TorchTrainer:
    settings, size = plan.settings, plan.batch_size(device)
    negatives = 0 if settings.loss == "softmax" else settings.negatives
    try:
        model.to(device)
        batches = WindowBatches(sampling, negatives, size, device, settings.seed)
    except torch.OutOfMemoryError as error:
        raise out_of_memory(device) from error
    optimiser: Optimiser = (
        DampedSGD(model.parameters(), MAX_ROW_STEPS[plan.kernel])
        if plan.kernel
        else RowwiseAdagrad(model.parameters())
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


def train_model(plan: Plan, report: Report | None = None) -> tuple[Word2Vec, Vectors]:
    model = make_model(plan)
    history = follow(plan, torch_trainer(plan, model, sampling_for(plan), plan.device), report)
    return model, as_vectors(plan, history, model.embeddings(), model.outside_vectors().cpu().numpy())
