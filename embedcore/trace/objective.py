"""From one pair to the whole corpus: the likelihood, the objective and its full gradient."""

import numpy as np

from embedcore.cost import Cost
from embedcore.counts.cooccurrence import cooccurrence
from embedcore.text.corpus import Corpus
from embedcore.trace.lesson import State


def log_probabilities(V: np.ndarray, U: np.ndarray) -> np.ndarray:
    """log P(o | c), a row for each row of V."""
    scores = V @ U.T
    scores -= scores.max(axis=-1, keepdims=True)
    return scores - np.log(np.exp(scores).sum(axis=-1, keepdims=True))


class Objective:
    """J(θ) = -(1/T) Σ_t Σ_j log P(w_t+j | w_t). Equal pairs add equal terms, so their counts suffice."""

    def __init__(self, corpus: Corpus, window: int) -> None:
        self.T = corpus.token_count
        self.counts = cooccurrence(corpus, len(corpus.vocabulary), window).astype(np.float64).tocoo()
        self.totals = self.counts.sum(axis=1)

    def cost(self, states: int) -> Cost:
        """Of its value or gradient at so many states: each scores every word against every other."""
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
    lengths = np.linalg.norm(state.V, axis=1) * np.linalg.norm(state.U, axis=1)
    return np.einsum("ij,ij->i", *state) / lengths.clip(1e-30)
