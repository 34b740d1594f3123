"""The predictive models side by side: the same window, word order, corruption and cost. Imports torch."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch

from embedcore.errors import Cancelled
from embedcore.evaluation.ranking import Contest, contest, hold_out
from embedcore.methods.cw import Ranker, train_ranker
from embedcore.methods.plan import Plan
from embedcore.methods.train import carry_out, train_model
from embedcore.models.base import WindowModel, Windows
from embedcore.models.collobert_weston import CollobertWeston
from embedcore.training.loop import Progress, Report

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
    contest: Contest
    held_out: bool  # whether its windows are from sentences that it never saw

    @property
    def nbytes(self) -> int:
        return 2 * self.ranker.vectors.nbytes


def train_scorer(plan: Plan, corrupted: bool, report: Report | None = None) -> Scorer:
    """A lesson corpus has no sentences to spare, so it is tested on what it trained on."""
    held_out = plan.corpus.sentence_count >= 1000
    training, test = hold_out(plan.corpus) if held_out else (plan.corpus, plan.corpus)
    ranker = train_ranker(Plan.of(training, "cw", plan.used_settings), report, corrupted)
    return Scorer(ranker, contest(ranker, test), held_out)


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
        carry_out(plan, report)
    keep_going()  # the caller's own cancellation was swallowed with ours
    return speeds[-1]
