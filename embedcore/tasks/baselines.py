"""What a classifier has to beat: always guessing the commonest class, and TF-IDF with logistic regression."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from embedcore.tasks.costs import baseline_cost
from embedcore.tasks.task import Task

STRENGTHS = (3.0, 30.0)  # scikit-learn's C: the larger, the weaker the penalty


def majority_accuracy(task: Task) -> float:
    return float(np.mean(task.labels[task.test] == np.bincount(task.labels[task.train]).argmax()))


def tfidf_accuracy(task: Task) -> float:
    return float(tfidf_right(task).mean())


def tfidf_right(task: Task, progress: Callable[[float], None] | None = None) -> np.ndarray:
    """Whether each test text gets its label, with the penalty that does best on the validation texts."""
    from sklearn.feature_extraction.text import TfidfTransformer  # scikit-learn is slow to import
    from sklearn.linear_model import LogisticRegression

    baseline_cost(task).require_memory()
    corpus, labels = task.corpus, task.labels
    counts = sparse.csr_matrix((np.ones(corpus.token_count), corpus.tokens, corpus.offsets), copy=True)
    counts.sum_duplicates()
    counts = counts[:, np.unique(counts[task.train].indices)]
    features = TfidfTransformer(sublinear_tf=True).fit(counts[task.train]).transform(counts)
    judge = task.validation if len(task.validation) else task.train
    results = []
    for i, strength in enumerate(STRENGTHS):
        if progress:
            progress(i / len(STRENGTHS))
        model = LogisticRegression(C=strength, solver="newton-cg", max_iter=200)
        model.fit(features[task.train], labels[task.train])
        right = model.predict(features[task.test]) == labels[task.test]
        results.append((model.score(features[judge], labels[judge]), right))
    return max(results, key=lambda result: result[0])[1]
