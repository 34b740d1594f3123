"""Labelled texts, split for training, validation and testing with no text on two sides."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from embedcore.io.source import collected_warnings
from embedcore.text.corpus import Corpus
from embedcore.text.documents import DocumentStore
from embedcore.text.pipeline import fit_preparation, prepare
from embedcore.text.preparation import Preparation
from embedcore.text.segmentation import prepared_tokens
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

    @property
    def name(self) -> str:
        return self.corpus.name

    @property
    def nbytes(self) -> int:
        return self.corpus.nbytes + 2 * self.labels.nbytes

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(json.dumps([self.corpus.text_digest, self.classes]).encode())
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


Words = tuple[str, ...]


def without_phrases(preparation: Preparation, texts: Sequence[str], name: str) -> Preparation:
    """The preparation to split the texts by. One that is fitted already stays, so that its vectors fit."""
    return (
        preparation
        if preparation.is_fitted
        else fit_preparation(preparation, DocumentStore.of_texts(list(texts), name))
    )


def wants_phrases(preparation: Preparation) -> bool:
    return preparation.phrases and not preparation.is_fitted


def with_phrases(
    preparation: Preparation, texts: Iterable[str], trained: Iterable[Words], name: str
) -> tuple[Preparation, dict[Words, Words]]:
    """The phrases of the training texts, and each text's words with them, by its words without."""
    written = {tuple(prepared_tokens(text, preparation)): text for text in texts}
    with collected_warnings():  # the split's notes have said it all
        training = prepare(
            DocumentStore.of_texts([written[words] for words in trained], name), preparation, name
        )
    preparation = replace(preparation, found=training.preparation.found)
    return preparation, {words: tuple(prepared_tokens(text, preparation)) for words, text in written.items()}
