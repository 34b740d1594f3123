"""How often a C&W scorer prefers real text to a corruption. Imports torch."""

from typing import NamedTuple

import numpy as np
import torch

from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.methods.cw import MARGIN, Ranker, unigram_sampling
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
        raise InputError(
            "{corpus} has only one distinct sentence, so none can be held out.", corpus=corpus.name
        )
    held = np.isin(groups, distinct[: min(max(round(share * len(distinct)), 1), len(distinct) - 1)])
    return (
        corpus.select(np.flatnonzero(~held), corpus.name),
        corpus.select(np.flatnonzero(held), msg("{corpus} (held out)", corpus=corpus.name)),
    )


class Contest(NamedTuple):
    """Real windows, each against a copy with the centre replaced."""

    wins: int
    ties: int
    total: int
    corruptions_passed: float  # the share of the copies that score 1 or more

    @property
    def accuracy(self) -> float:
        """A tie counts as half, so chance is a half even for a scorer that gives everything one score."""
        return (self.wins + self.ties / 2) / self.total


@torch.no_grad()
def contest(ranker: Ranker, held_out: Corpus, seed: int = 0) -> Contest:
    """Score every window of `held_out`, and a corruption of it.

    Replacements follow the held-out text's own frequencies. Words that the model lacks are skipped.
    """
    model, vectors = ranker
    rows = np.array([vectors.index.get(word, -1) for word in held_out.vocabulary.words])
    counts = held_out.vocabulary.counts * (rows >= 0)
    wins = ties = passed = total = 0
    if counts.any():
        known = Vocabulary(held_out.vocabulary.words, counts)
        sampling = unigram_sampling(held_out, known, vectors.origin.settings["window"])
        sampling.keep[rows < 0] = 0
        to_row = torch.as_tensor(rows.clip(0))
        for windows in WindowBatches(sampling, 1, 4096, "cpu", seed, shrink=False)(
            np.arange(sampling.pieces)
        ):
            words, corrupted, present, usable = corrupt(windows)
            true, false = (model.score(to_row[ids], present)[usable] for ids in (words, corrupted))
            wins += int((true > false).sum())
            ties += int((true == false).sum())
            passed += int((false >= MARGIN).sum())
            total += len(true)
    if not total:
        raise InputError(
            "{corpus} has no sentence with two words that the model knows.", corpus=held_out.name
        )
    return Contest(wins, ties, total, passed / total)


def ranking_accuracy(ranker: Ranker, held_out: Corpus, seed: int = 0) -> float:
    return contest(ranker, held_out, seed).accuracy
