"""The one training loop (schedule, cancellation, snapshots, divergence), and its progress bar."""

import contextlib
import math
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from embedcore.arguments import FLAG
from embedcore.errors import InputError
from embedcore.messages import msg, option
from embedcore.vectors.origin import Snapshots

MIN_REPORTS = 60
SNAPSHOT_WORDS = 2000
SNAPSHOT_CELLS = 600_000  # in a snapshot, so wider vectors are recorded for fewer words
# Shares of the run, closer together at the start, where vectors change fastest.
SNAPSHOT_TIMES = np.linspace(0, 1, 21) ** 2


class Trainer(Protocol):
    """A model with its data. An item is what gets shuffled: a piece of text, a document or a pair."""

    items: int
    items_per_step: int  # about a tenth of a second's work
    tokens: int  # in an epoch
    device: str

    def step(self, items: np.ndarray, lr: float) -> tuple[float, float]:
        """Train on these items. Returns their summed loss and the number of terms in that sum."""

    def embeddings(self, limit: int | None = None) -> np.ndarray:
        """A copy of the first `limit` word vectors as they stand."""


@dataclass(frozen=True)
class Progress:
    fraction: float
    epoch: float  # epochs done
    seconds: float
    tokens_per_second: float
    loss: float  # the mean since the last report; NaN if there was nothing to learn from
    device: str
    embeddings: Callable[[], np.ndarray]  # valid only during the callback
    snapshots: tuple[np.ndarray, ...] = ()  # so far

    @property
    def seconds_left(self) -> float:
        return self.seconds * (1 - self.fraction) / self.fraction


Report = Callable[[Progress], None]  # it may raise Cancelled


@dataclass
class History:
    losses: list[float] = field(default_factory=list)
    seconds: float = 0.0
    snapshots: Snapshots | None = None


def fit(
    trainer: Trainer,
    epochs: int,
    lr: float,
    seed: int = 0,
    report: Report | None = None,
    untrained_loss: float = math.inf,
    after_epoch: Callable[[], None] | None = None,
) -> History:
    """Shuffle the items each epoch, and lower the learning rate linearly from `lr` to 0.

    A loss that is not finite, or far above `untrained_loss`, is divergence.
    """
    rng, history, started = np.random.default_rng(seed), History(), time.perf_counter()
    total = epochs * trainer.items
    steps = math.ceil(trainer.items / min(trainer.items_per_step, math.ceil(total / MIN_REPORTS)))
    times, frames, done = [0.0], [_snapshot(trainer)], 0
    for epoch in range(epochs):
        epoch_loss = epoch_terms = 0.0
        for items in np.array_split(rng.permutation(trainer.items), steps):
            loss, terms = trainer.step(items, lr * (1 - (done + len(items) / 2) / total))
            if not math.isfinite(loss) or (terms and loss / terms > 20 * untrained_loss):
                raise _diverged(lr, epoch)
            epoch_loss, epoch_terms, done = epoch_loss + loss, epoch_terms + terms, done + len(items)
            history.seconds = time.perf_counter() - started
            if done / total >= SNAPSHOT_TIMES[min(len(frames), len(SNAPSHOT_TIMES) - 1)]:
                times.append(done / trainer.items)
                frames.append(_snapshot(trainer))
            if report:
                speed = done / trainer.items * trainer.tokens / history.seconds
                mean = loss / terms if terms else math.nan
                moment = (done / total, done / trainer.items, history.seconds)
                report(Progress(*moment, speed, mean, trainer.device, trainer.embeddings, tuple(frames)))
        if epoch_terms:
            history.losses.append(epoch_loss / epoch_terms)
        if after_epoch:
            after_epoch()
    if not history.losses:
        raise InputError(
            "Nothing was trained: subsampling left no two words in one window. Set {setting} to 0.",
            setting=option("subsample", msg("Subsampling")),
        )
    if history.losses[-1] > 2 * untrained_loss or not np.isfinite(trainer.embeddings()).all():
        raise _diverged(lr, epochs - 1)
    history.snapshots = Snapshots(np.array(times), np.stack(frames))
    return history


def loop_bytes(words: int, dim: int) -> float:
    """The memory of `fit`: the snapshots twice, as it stacks them, and two copies of the vectors."""
    return (4 * len(SNAPSHOT_TIMES) + 10) * min(words, _snapshot_words(dim)) * dim + 9 * words * dim


def _snapshot_words(dim: int) -> int:
    return min(SNAPSHOT_WORDS, max(SNAPSHOT_CELLS // dim, 2))


def _snapshot(trainer: Trainer) -> np.ndarray:
    words = _snapshot_words(trainer.embeddings(1).shape[1])
    return trainer.embeddings(words).clip(-60_000, 60_000).astype(np.float16)


def _diverged(lr: float, epoch: int) -> InputError:
    return InputError(
        "Training diverged in epoch {epoch}: the learning rate {lr:g} is too high, so each step "
        "overshoots and the loss grows. Set {setting} to a tenth of that.",
        epoch=epoch + 1,
        lr=lr,
        setting=option("lr", msg("Learning rate")),
    )


LAYOUT = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


def _in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


@contextlib.contextmanager
def _bar(label: str, progress: bool | None) -> Iterator[Any]:
    """A bar in a terminal or a notebook, unless `progress` says otherwise. A pipe gets none."""
    FLAG.require(progress=progress)
    if progress is None:
        progress = _in_notebook() or (sys.stderr is not None and sys.stderr.isatty())
    if not progress:
        yield None
        return
    from tqdm import tqdm  # its text bar, as the notebook one needs ipywidgets

    stream = sys.stdout if _in_notebook() else sys.stderr  # a notebook shows standard error in red
    with tqdm(total=1, desc=label, bar_format=LAYOUT, leave=False, file=stream) as bar:
        yield bar


@contextlib.contextmanager
def plain_progress(label: str, progress: bool | None = None) -> Iterator[Callable[[float, str], None]]:
    """Gives a function that takes the share done and a note."""
    with _bar(label, progress) as bar:

        def report(fraction: float, note: str) -> None:
            if bar is not None:
                bar.set_postfix_str(note, refresh=False)
                bar.update(fraction - bar.n)

        yield report


@contextlib.contextmanager
def progress_bar(label: str, progress: bool | None = None) -> Iterator[Report | None]:
    with _bar(label, progress) as bar:

        def report(now: Progress) -> None:
            speed = f"{now.tokens_per_second:,.0f} tokens/s on {now.device}"  # not translated
            bar.set_postfix_str(f"loss {now.loss:.3f}, {speed}", refresh=False)  # not translated
            bar.update(now.fraction - bar.n)

        yield None if bar is None else report
