"""Skip-gram with negative sampling as one would first write it. The tuned paths are tested against it."""

import numpy as np

from embedcore.text.corpus import Corpus


def plain_skipgram(
    corpus: Corpus, dim: int, window: int, negatives: int, epochs: int, lr: float, seed: int = 0
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """V, U, and the mean loss of each epoch."""
    rng = np.random.default_rng(seed)
    V = rng.uniform(-1 / dim, 1 / dim, (len(corpus.vocabulary), dim))  # centre vectors
    U = np.zeros_like(V)  # outside vectors
    noise = corpus.vocabulary.noise_distribution()  # counts to the power 0.75
    is_true = np.arange(1 + negatives) == 0
    history = []
    for epoch in range(epochs):
        rate = lr * (1 - (epoch + 0.5) / epochs)
        losses = []
        for number in rng.permutation(corpus.sentence_count):
            words = corpus.sentence_ids(number).tolist()
            for t, centre in enumerate(words):
                reach = rng.integers(1, window + 1)  # so that near words count for more
                for outside in words[max(t - reach, 0) : t] + words[t + 1 : t + 1 + reach]:
                    rows = [outside, *rng.choice(len(noise), negatives, p=noise)]
                    v, u = V[centre].copy(), U[rows]
                    real = 1 / (1 + np.exp(-u @ v))  # σ(u . v): how sure it is that each pair is real
                    losses.append(-np.log(np.where(is_true, real, 1 - real)).sum())
                    errors = real - is_true  # dJ/dscore
                    V[centre] -= rate * errors @ u
                    np.subtract.at(U, rows, rate * np.outer(errors, v))  # a word may be drawn twice
        history.append(float(np.mean(losses)))
    return V, U, history
