"""Out-of-fold scores, which calibrate the SVM's probabilities and point to wrong labels."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from embedcore.tasks.examples import Examples
from embedcore.tasks.ngrams.model import NgramModel, Progress

FOLDS = 5
CALIBRATION_TEXTS = 1000  # one number needs no more, so large data needs a single fold
FEW_TEXTS = 10  # a class of this size is half learned
TEMPERATURES = (0.03, 10.0)


def fit_rows(examples: Examples, rows: np.ndarray, progress: Progress | None = None) -> NgramModel:
    tokens, labels = examples.tokens.select(rows), examples.labels[rows]
    return NgramModel.fit(tokens, labels, len(examples.classes), examples.preparation, progress)


def stratified_folds(examples: Examples, rows: np.ndarray) -> np.ndarray:
    """Each row's fold. Copies share one."""
    _, first, group_of = np.unique(examples.groups[rows], return_index=True, return_inverse=True)
    shuffled = np.random.default_rng(0).permutation(len(first))
    return np.argsort(np.lexsort((shuffled, examples.labels[rows[first]])))[group_of] % FOLDS


def _held_out_scores(examples: Examples, trained: np.ndarray, held_out: np.ndarray) -> np.ndarray:
    if not len(trained) or not len(held_out):
        return np.zeros((len(held_out), len(examples.classes)), np.float32)
    return fit_rows(examples, trained).scores_of(examples.tokens.select(held_out))[0]


def _best_temperature(scores: np.ndarray, labels: np.ndarray) -> float:
    """The T at which softmax(scores / T) has the least cross-entropy (Guo et al., 2017).

    The targets are smoothed as in Platt scaling, so that a few easy texts give no certainty.
    """
    doubt = 2 / (len(labels) + 2)

    def loss(log_temperature: float) -> float:
        logs = log_softmax(scores.astype(float) / np.exp(log_temperature), axis=1)
        return -(1 - doubt) * logs[np.arange(len(labels)), labels].mean() - doubt * logs.mean()

    return float(np.exp(minimize_scalar(loss, bounds=np.log(TEMPERATURES), method="bounded").x))


def calibrate(examples: Examples, rows: np.ndarray) -> float:
    """The temperature for a model of these rows."""
    folds, scores, labels = stratified_folds(examples, rows), [], []
    for fold in range(FOLDS):
        scores.append(_held_out_scores(examples, rows[folds != fold], rows[folds == fold]))
        labels.append(examples.labels[rows[folds == fold]])
        if sum(map(len, labels)) >= CALIBRATION_TEXTS:
            break
    return _best_temperature(np.concatenate(scores), np.concatenate(labels))


def out_of_fold_log_probabilities(
    examples: Examples, rows: np.ndarray, progress: Progress | None = None
) -> np.ndarray:
    """(rows, classes), each from a model that saw neither that text nor a copy of it."""
    folds = stratified_folds(examples, rows)
    scores = np.empty((len(rows), len(examples.classes)), np.float32)
    for fold in range(FOLDS):
        if progress:
            progress(fold / FOLDS)
        scores[folds == fold] = _held_out_scores(examples, rows[folds != fold], rows[folds == fold])
    sample = np.random.default_rng(0).permutation(len(rows))[: 10 * CALIBRATION_TEXTS]
    return log_softmax(scores / _best_temperature(scores[sample], examples.labels[rows[sample]]), axis=1)


def suspicion(logs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """ln of the odds of the best other class against the label, from log probabilities.

    The texts of a tiny class are missed even when their label is right, so their score is shrunk.
    """
    own, sizes = np.arange(len(labels)), np.bincount(labels)[labels]
    others = logs.copy()
    others[own, labels] = -np.inf
    return (others.max(1) - logs[own, labels]) * sizes / (sizes + FEW_TEXTS)
