"""Training the C&W model, and measuring how often it prefers real text to a corruption."""

import math
from typing import NamedTuple

import numpy as np
import torch

from embedcore.errors import InputError
from embedcore.methods.plan import Plan
from embedcore.models.collobert_weston import CollobertWeston, corrupt
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import Vocabulary
from embedcore.training.batches import WindowBatches
from embedcore.training.loop import Report, fit
from embedcore.training.optimisers import RowwiseAdagrad
from embedcore.training.sampling import Sampling
from embedcore.training.torch_trainer import TorchTrainer, out_of_memory
from embedcore.vectors.vectors import Vectors

SCORER_RATE = 0.15  # of the words' learning rate: every window moves the scorer, but few move a given word


class Ranker(NamedTuple):
    model: CollobertWeston
    vectors: Vectors


def train_ranker(
    plan: Plan, report: Report | None = None, module: type[CollobertWeston] = CollobertWeston
) -> Ranker:
    """The trained scorer, on the CPU, and its word vectors."""
    settings, device = plan.settings, plan.device
    _require_contrast(plan)
    model = module(len(plan.vocabulary), settings.dim, settings.window, settings.seed)
    sampling, size = _unigram_sampling(plan.corpus, plan.vocabulary, settings.window), plan.batch_size(device)
    try:
        model.to(device)
        batches = WindowBatches(sampling, 1, size, device, settings.seed, shrink=False)
    except torch.OutOfMemoryError as error:
        raise out_of_memory(device) from error
    rates: dict[torch.Tensor, float] = dict.fromkeys(model.parameters(), SCORER_RATE) | {model.V.weight: 1.0}
    optimiser = RowwiseAdagrad(model.parameters(), rates)
    per_step = math.ceil(size * (16 if device == "cpu" else 64) / sampling.piece)
    tokens = plan.corpus.token_count
    trainer = TorchTrainer(
        model, batches, optimiser, sampling.pieces, per_step, tokens, device, settings.threads
    )
    history = fit(trainer, settings.epochs, settings.lr, settings.seed, report, plan.untrained_loss)
    return Ranker(model.cpu(), plan.vectors(model.embeddings(), device=device, **vars(history)))


def ranking_vectors(plan: Plan, report: Report | None = None) -> Vectors:
    return train_ranker(plan, report).vectors


def hold_out(corpus: Corpus, share: float = 0.02, seed: int = 0) -> tuple[Corpus, Corpus]:
    """Sentences to train on, and others to test on. Copies of a sentence stay on one side."""
    first_seen: dict[bytes, int] = {}
    groups = np.array(
        [first_seen.setdefault(corpus.sentence_ids(i).tobytes(), i) for i in range(corpus.sentence_count)]
    )
    distinct = np.random.default_rng(seed).permutation(np.unique(groups))
    if len(distinct) < 2:
        raise InputError(f"{corpus.name} has only one distinct sentence, so none can be held out.")
    held = np.isin(groups, distinct[: min(max(round(share * len(distinct)), 1), len(distinct) - 1)])
    return (
        corpus.select(np.flatnonzero(~held), corpus.name),
        corpus.select(np.flatnonzero(held), f"{corpus.name} (held out)"),
    )


@torch.no_grad()
def ranking_accuracy(ranker: Ranker, held_out: Corpus, seed: int = 0) -> float:
    """The share of `held_out`'s windows that outscore a copy with the centre replaced. Chance is a half.

    Replacements follow the held-out text's own frequencies. Words that the model lacks are skipped.
    """
    model, vectors = ranker
    rows = np.array([vectors.index.get(word, -1) for word in held_out.vocabulary.words])
    counts = held_out.vocabulary.counts * (rows >= 0)
    wins = total = 0
    if counts.any():
        known = Vocabulary(held_out.vocabulary.words, counts)
        sampling = _unigram_sampling(held_out, known, vectors.origin.settings["window"])
        sampling.keep[rows < 0] = 0
        to_row = torch.as_tensor(rows.clip(0))
        for windows in WindowBatches(sampling, 1, 4096, "cpu", seed, shrink=False)(
            np.arange(sampling.pieces)
        ):
            words, corrupted, present, usable = corrupt(windows)
            right = model.score(to_row[words], present) > model.score(to_row[corrupted], present)
            wins, total = wins + int((right & usable).sum()), total + int(usable.sum())
    if not total:
        raise InputError(f"{held_out.name} has no sentence with two words that the model knows.")
    return wins / total


def _require_contrast(plan: Plan) -> None:
    size = len(plan.vocabulary)
    lines = map(plan.corpus.sentence_ids, range(plan.corpus.sentence_count))
    if size < 2 or all(np.count_nonzero(line < size) < 2 for line in lines):
        raise InputError(
            "There is nothing to rank: C&W needs two different words, and a sentence that holds two words of "
            "the vocabulary. Use running text, not a list of words, or lower the minimum count."
        )


def _unigram_sampling(corpus: Corpus, vocabulary: Vocabulary, window: int) -> Sampling:
    """No subsampling: the scorer judges word order, which thinning the text would destroy."""
    return Sampling.of(corpus, vocabulary, window, subsample=0, power=1)
