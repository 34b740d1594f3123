"""What a classifier has to beat: always guessing the commonest class, and the stronger TF-IDF model."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from embedcore.messages import msg
from embedcore.tasks.costs import baseline_cost
from embedcore.tasks.task import Task

BASELINES = {
    "svm": msg("TF-IDF + linear SVM"),
    "logistic": msg("TF-IDF + logistic regression"),
}
LOGISTIC_STRENGTH = 30.0  # scikit-learn's C. Its default of 1 is too strong a penalty for unit rows


class Baseline(NamedTuple):
    name: str  # of BASELINES
    predicted: np.ndarray  # the class of each test text


def majority_accuracy(task: Task) -> float:
    return majority_share(task.labels[task.train], task.labels[task.test])


def majority_share(trained: np.ndarray, tested: np.ndarray) -> float:
    """From the labels of the training texts and of the test texts."""
    return float(np.mean(tested == np.bincount(trained).argmax()))


def tfidf_predictions(task: Task, progress: Callable[[float], None] | None = None) -> np.ndarray:
    """(BASELINES, test texts): each model's classes, after learning from the training texts."""
    from sklearn.feature_extraction.text import TfidfTransformer  # scikit-learn is slow to import
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.svm import LinearSVC

    baseline_cost(task).require_memory()
    corpus, labels = task.corpus, task.labels[task.train]
    counts = sparse.csr_matrix((np.ones(corpus.token_count), corpus.tokens, corpus.offsets), copy=True)
    counts.sum_duplicates()
    counts = counts[:, np.unique(counts[task.train].indices)]
    features = TfidfTransformer(sublinear_tf=True).fit(counts[task.train]).transform(counts)
    logistic = LogisticRegression(C=LOGISTIC_STRENGTH, solver="liblinear", dual=True, tol=0.1, random_state=0)
    predictions = []
    for i, model in enumerate([LinearSVC(random_state=0), OneVsRestClassifier(logistic)]):
        if progress:
            progress(i / len(BASELINES))
        predictions.append(model.fit(features[task.train], labels).predict(features[task.test]))
    return np.array(predictions)


def stronger(predictions: np.ndarray, truth: np.ndarray) -> Baseline:
    """Of `tfidf_predictions`. Choosing on the test texts can only favour the baseline."""
    best = int((predictions == truth).sum(1).argmax())
    return Baseline(list(BASELINES)[best], predictions[best])


def tfidf_baseline(task: Task) -> Baseline:
    return stronger(tfidf_predictions(task), task.labels[task.test])


def tfidf_accuracy(task: Task) -> float:
    return float(np.mean(tfidf_baseline(task).predicted == task.labels[task.test]))
