"""Skip-gram on a few sentences: one pair at a time, and the objective over them all."""

import threading
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from embedcore.counts.cooccurrence import cooccurrence
from embedcore.errors import InputError
from embedcore.resources.cost import Cost
from embedcore.text.corpus import Corpus
from embedcore.trace.gradients import Trace, trace_prediction
from embedcore.vectors.linalg import unit_rows

MAX_TOKENS = 2000
MAX_UPDATES = 20_000
DIVERGED_WEIGHT = 1e6  # a weight past this has diverged for good
MAX_STRIDE = 200  # updates between checkpoints
MAX_REPLAY_SECONDS = 0.1  # seconds of replay that a history may take; a longer one is made of checkpoints


class Pair(NamedTuple):
    """Positions in the corpus."""

    centre: int
    outside: int


class State(NamedTuple):
    V: np.ndarray
    U: np.ndarray


@dataclass(frozen=True)
class LessonSettings:
    dim: int = 2
    window: int = 2
    lr: float = 0.2
    seed: int = 9  # its first update on the default corpus makes a clear picture
    negatives: int = 0  # 0 is the full softmax
    picks: tuple[tuple[int, Pair], ...] = ()  # updates whose pair was chosen by hand


@dataclass(frozen=True, eq=False)
class Update:
    number: int  # how many came before it
    pair: Pair
    c: int  # word ids
    o: int
    negatives: np.ndarray | None
    before: State
    trace: Trace
    after: State

    @property
    def v(self) -> np.ndarray:
        return self.before.V[self.c]

    def retraced(self) -> Trace:
        """The same prediction, made again after the update."""
        return trace_prediction(self.after.V[self.c], self.after.U, self.o, self.negatives)


def descend(state: State, c: int, trace: Trace, lr: float) -> State:
    # -- update
    V, U = state.V.copy(), state.U - lr * trace.grad_U
    V[c] -= lr * trace.grad_v
    # -- end
    return State(V, U)


def window_pairs(corpus: Corpus, window: int) -> list[Pair]:
    return [
        Pair(centre, outside)
        for start, stop in zip(corpus.offsets[:-1].tolist(), corpus.offsets[1:].tolist(), strict=True)
        for centre in range(start, stop)
        for outside in range(max(centre - window, start), min(centre + window + 1, stop))
        if outside != centre
    ]


class Lesson:
    """Updates follow the text from the middle of its first sentence, round and round.

    States are replayed from checkpoints, never computed backwards, so going back undoes exactly.
    """

    def __init__(self, corpus: Corpus, settings: LessonSettings) -> None:
        if corpus.token_count > MAX_TOKENS:
            raise InputError(
                "The step-through takes at most {limit:,} tokens, and this text has {size:,}. Use the "
                "Train page for longer text.",
                limit=MAX_TOKENS,
                size=corpus.token_count,
            )
        self.corpus, self.settings, self.words = corpus, settings, corpus.vocabulary.words
        self.pairs = window_pairs(corpus, settings.window)
        if not self.pairs or len(self.words) < 2:
            raise InputError(
                "The step-through needs a sentence of two words or more, and two different words."
            )
        middle = int(corpus.offsets[1]) // 2
        onward = (i for i, (centre, outside) in enumerate(self.pairs) if middle <= centre < outside)
        self._first = next(onward, 0)
        self.noise = corpus.vocabulary.noise_distribution()
        self._picks = {number: pair for number, pair in settings.picks if pair in self.pairs}
        # Two decimals, so that the first update can be checked by hand.
        V, U = (
            np.random.default_rng(settings.seed).uniform(-1, 1, (2, len(self.words), settings.dim)).round(2)
        )
        self._stride = min(max(V.size // 20, 4), MAX_STRIDE)
        self._step_seconds = 60e-6 + 12e-9 * V.size
        self._checkpoints, self._lock = [State(V, U)], threading.Lock()
        self.last = MAX_UPDATES  # lowered to the last update that can be shown, if the run diverges

    def pair(self, number: int) -> Pair:
        return self._picks.get(number) or self.pairs[(self._first + number) % len(self.pairs)]

    def _step(self, number: int, before: State) -> Update:
        pair, settings = self.pair(number), self.settings
        c, o = (int(self.corpus.tokens[position]) for position in pair)
        negatives = None
        if settings.negatives:
            draws = np.random.default_rng([settings.seed, number]).random(settings.negatives)
            negatives = np.searchsorted(self.noise.cumsum()[:-1], draws)
        trace = trace_prediction(before.V[c], before.U, o, negatives)
        return Update(number, pair, c, o, negatives, before, trace, descend(before, c, trace, settings.lr))

    def update(self, number: int) -> Update:
        """The update that follows `number` others, or the last before the weights run away."""
        number = min(number, self.last)
        start = min(number // self._stride, len(self._checkpoints) - 1)
        state = self._checkpoints[start]
        for done in range(start * self._stride, number + 1):
            with self._lock:  # only here, so that a long replay keeps nobody else waiting
                if done == len(self._checkpoints) * self._stride:
                    self._checkpoints.append(state)
            update = self._step(done, state)
            state = update.after
            if max(np.abs(state.V[update.c]).max(), np.abs(state.U).max()) > DIVERGED_WEIGHT:
                self.last = done
                break
        return update

    def cost_to(self, number: int) -> Cost:
        """The cost of replaying to that update from the last checkpoint."""
        steps = max(min(number, self.last) - (len(self._checkpoints) - 1) * self._stride, 0)
        return Cost(steps * self._step_seconds, (steps / self._stride + 8) * self._state_bytes)

    @property
    def _state_bytes(self) -> int:
        return 2 * self._checkpoints[0].V.nbytes + 400

    @property
    def nbytes(self) -> int:
        return len(self._checkpoints) * self._state_bytes + 200 * len(self.pairs) + self.corpus.nbytes

    def has_diverged(self, update: Update) -> bool:
        return update.number == self.last < MAX_UPDATES

    def history(self, number: int, points: int = 60) -> tuple[list[int], list[State]]:
        """At most about `points` states up to and including the one before update `number`."""
        current = self.update(number)
        step = 1 << (max(current.number - 1, 0) // points).bit_length()
        is_slow = current.number * self._step_seconds > MAX_REPLAY_SECONDS
        if is_slow or current.number >= 16 * self._stride:  # checkpoints cost nothing
            step = -(-step // self._stride) * self._stride
            numbers = list(range(0, current.number, step))
            return [*numbers, current.number], [
                *(self._checkpoints[n // self._stride] for n in numbers),
                current.before,
            ]
        numbers, states, state = [], [], self._checkpoints[0]
        for done in range(current.number):
            if done % step == 0:
                numbers.append(done)
                states.append(state)
            state = self._step(done, state).after
        return [*numbers, current.number], [*states, current.before]


def log_probabilities(V: np.ndarray, U: np.ndarray) -> np.ndarray:
    """log P(o | c), a row for each row of V."""
    from scipy.special import log_softmax  # here, as the step-through opens without it

    return log_softmax(V @ U.T, axis=-1)


class Objective:
    """J(θ) = -(1/T) Σ_t Σ_j log P(w_t+j | w_t). Equal pairs add equal terms, so their counts suffice."""

    def __init__(self, corpus: Corpus, window: int) -> None:
        self.T = corpus.token_count
        self.counts = cooccurrence(corpus, len(corpus.vocabulary), window).astype(np.float64).tocoo()
        self.totals = self.counts.sum(axis=1)

    def cost(self, states: int) -> Cost:
        """The cost of J or its gradient at so many states. Each scores every pair of words."""
        cells = self.counts.shape[0] ** 2
        return Cost(states * (3e-5 + 2e-8 * cells), 34 * cells)

    def log_likelihood(self, state: State) -> float:
        return float(self.counts.data @ log_probabilities(*state)[self.counts.row, self.counts.col])

    def value(self, state: State) -> float:
        return -self.log_likelihood(state) / self.T

    @property
    def floor(self) -> float:
        """The least J that any model can reach: that of P(o | c) equal to the text's own shares."""
        return float(self.counts.data @ np.log(self.totals[self.counts.row] / self.counts.data) / self.T)

    def gradient(self, state: State) -> State:
        """∇J(θ): every pair's gradient, summed, over T."""
        errors = self.totals[:, None] * np.exp(log_probabilities(*state))  # expected ...
        errors[self.counts.row, self.counts.col] -= self.counts.data  # ... minus observed
        return State(errors @ state.U / self.T, errors.T @ state.V / self.T)

    def full_batch_step(self, state: State, lr: float) -> State:
        return stepped(state, self.gradient(state), lr)


def stepped(state: State, gradient: State, lr: float) -> State:
    return State(state.V - lr * gradient.V, state.U - lr * gradient.U)


def own_cosines(state: State) -> np.ndarray:
    """cos(u_w, v_w) for each word."""
    return np.einsum("ij,ij->i", unit_rows(state.V), unit_rows(state.U))
