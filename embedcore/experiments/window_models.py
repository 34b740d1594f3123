"""The window models side by side: one window's loss, C&W's ranking accuracy, and speed. Imports torch."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from embedcore.errors import Cancelled, InputError
from embedcore.messages import msg
from embedcore.methods.base import Plan
from embedcore.methods.cw import MARGIN, Ranker, train_ranker, unigram_sampling
from embedcore.methods.registry import make_plan
from embedcore.methods.train import execute, train_model
from embedcore.models.base import WindowModel, Windows
from embedcore.models.collobert_weston import CollobertWeston, corrupt
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import Vocabulary
from embedcore.training.loop import Progress, Report
from embedcore.training.torch_trainer import WindowBatches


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


class RankingScore(NamedTuple):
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
def score_ranking(ranker: Ranker, held_out: Corpus, seed: int = 0) -> RankingScore:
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
            "{corpus} has no sentence with two words of the model's vocabulary.", corpus=held_out.name
        )
    return RankingScore(wins, ties, total, passed / total)


def ranking_accuracy(ranker: Ranker, held_out: Corpus, seed: int = 0) -> float:
    return score_ranking(ranker, held_out, seed).accuracy


TIMED_SECONDS = 1.5


def trained(plan: Plan, report: Report | None = None) -> WindowModel:
    model = train_model(plan, report)[0]
    assert isinstance(model, WindowModel)
    return model.cpu()


@torch.no_grad()
def window_loss(model: WindowModel, window: Sequence[int | None]) -> float:
    """The mean loss on 2m + 1 word ids (None past the sentence's ends), under the full softmax.

    For C&W it is the mean hinge over every other word that could replace the centre.
    """
    reach = len(window) // 2
    around = [*window[:reach], *window[reach + 1 :]]
    ranks = isinstance(model, CollobertWeston)
    copies = model.V.num_embeddings if ranks else 1
    loss, terms = model(
        Windows(
            torch.tensor([window[reach]] * copies),
            torch.tensor([[word or 0 for word in around]] * copies),
            torch.tensor([[word is not None for word in around]] * copies),
            torch.arange(copies)[:, None] if ranks else None,
        )
    )
    return float(loss / terms.clamp(min=1))


@dataclass(frozen=True, eq=False)
class Scorer:
    ranker: Ranker
    contest: RankingScore
    held_out: bool  # whether its windows are from sentences that it never saw

    @property
    def nbytes(self) -> int:
        return 2 * self.ranker.vectors.nbytes


def train_scorer(plan: Plan, corrupted: bool, report: Report | None = None) -> Scorer:
    """A lesson corpus has no sentences to spare, so it is tested on what it trained on."""
    held_out = plan.corpus.sentence_count >= 1000
    training, test = hold_out(plan.corpus) if held_out else (plan.corpus, plan.corpus)
    ranker = train_ranker(make_plan(training, "cw", plan.used_settings), report, corrupted)
    return Scorer(ranker, score_ranking(ranker, test), held_out)


@torch.no_grad()
def window_scores(scorer: Scorer, windows: Sequence[Sequence[str | None]]) -> list[float]:
    """g of each window of 2m + 1 words, None past the sentence's ends."""
    model, vectors = scorer.ranker
    rows = torch.tensor(
        [[-1 if word is None else vectors.row(word) for word in window] for window in windows]
    )
    return model.score(rows.clamp(min=0), rows >= 0).tolist()


def measured_speed(plan: Plan, keep_going: Callable[[], None] = lambda: None) -> float:
    """Tokens a second over the start of a real run."""
    speeds = []

    def report(progress: Progress) -> None:
        keep_going()
        speeds.append(progress.tokens_per_second)
        if progress.seconds > TIMED_SECONDS:
            raise Cancelled

    with contextlib.suppress(Cancelled):
        execute(plan, report)
    keep_going()  # the caller's own cancellation was swallowed with ours
    return speeds[-1]
