"""Labelled texts, split for training, validation and testing with no text or copy on two sides."""

import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from embedcore.text.corpus import Corpus
from embedcore.text.preparation import Preparation
from embedcore.vectors.spellings import row_in_any_case
from embedcore.vectors.vectors import Vectors, has_direction


@dataclass(frozen=True, eq=False, repr=False)
class Task:
    """Example i is sentence i of `corpus`. `train`, `validation` and `test` list examples by number."""

    corpus: Corpus
    labels: np.ndarray  # positions in `classes`
    classes: list[str]
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray
    notes: list[str]  # what was left out, and why
    texts: Sequence[str] = ()  # as they were written

    @property
    def name(self) -> str:
        return self.corpus.name

    @property
    def nbytes(self) -> int:
        return self.corpus.nbytes + 2 * self.labels.nbytes + self._text_bytes

    @cached_property
    def _text_bytes(self) -> int:
        return sum(map(sys.getsizeof, self.texts))

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(json.dumps([self.corpus.text_digest, self.classes, self.texts]).encode())
        for part in (self.labels, self.train, self.validation, self.test):
            digest.update(part.tobytes() + b"|")
        return digest.hexdigest()[:24]

    @cached_property
    def training_text(self) -> Corpus:
        """The training texts. Words seen only in validation or testing are outside its vocabulary."""
        return self.corpus.select(self.train, self.name)

    @property
    def held_out(self) -> np.ndarray:
        return np.concatenate([self.validation, self.test])

    def with_examples(self, count: int, seed: int) -> "Task":
        """The same task with only `count` training examples, drawn at random."""
        return replace(self, train=np.random.default_rng(seed).permutation(self.train)[:count])


def disjoint_from(task: Task, first: Task) -> Task:
    """For training beside `first`, which may label the same texts: neither trains on the other's tests."""

    def without(examples: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        texts = {tuple(first.corpus.sentence(i)) for i in theirs}
        return examples[np.array([tuple(task.corpus.sentence(i)) not in texts for i in examples], bool)]

    return replace(task, train=without(task.train, first.held_out), test=without(task.test, first.train))


def in_case_of(task: Task, vectors: Vectors) -> Vectors:
    """The vectors respelled for lower-cased texts: Paris becomes paris, unless they have that too."""
    if any(word != word.lower() for word in task.corpus.vocabulary.words):
        return vectors
    words = [
        word.lower() if word != word.lower() and row_in_any_case(vectors, word.lower()) == row else word
        for row, word in enumerate(vectors.words)
    ]
    return vectors if words == vectors.words else Vectors(words, vectors.matrix, vectors.origin)


def coverage(vectors: Vectors, task: Task) -> float:
    """The share of the task's tokens that have a vector other than zero."""
    vocabulary, vectors = task.corpus.vocabulary, in_case_of(task, vectors)
    covered = [has_direction(vectors, word) for word in vocabulary.words]
    return float(vocabulary.counts @ covered / vocabulary.counts.sum())


def wants_phrases(preparation: Preparation) -> bool:
    return preparation.phrases and not preparation.is_fitted
