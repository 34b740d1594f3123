"""How often a C&W scorer prefers real text to a corruption. Imports torch."""

import numpy as np
import torch

from embedcore.errors import InputError
from embedcore.methods.cw import Ranker, unigram_sampling
from embedcore.models.collobert_weston import corrupt
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import Vocabulary
from embedcore.training.batches import WindowBatches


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
        sampling = unigram_sampling(held_out, known, vectors.origin.settings["window"])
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
