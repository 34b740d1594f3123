"""Labelled texts, split for training, validation and testing with no text on two sides."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from embedcore.errors import InputError
from embedcore.files.source import counted, excerpt
from embedcore.text.corpus import Corpus
from embedcore.text.tokenise import tokenise

MAX_CLASSES = 1000
Example = tuple[tuple[str, ...], str]  # words, and a label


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
        digest = hashlib.sha256(json.dumps([self.name, self.corpus.digest, self.classes]).encode())
        for part in (self.labels, self.train, self.validation, self.test):
            digest.update(part.tobytes() + b"|")
        return digest.hexdigest()[:24]

    @cached_property
    def training_text(self) -> Corpus:
        """Its vocabulary is the model's: words seen only in validation or testing stay unknown."""
        return self.corpus.select(self.train, self.name)

    @property
    def held_out(self) -> np.ndarray:
        return np.concatenate([self.validation, self.test])

    def with_examples(self, count: int, seed: int) -> "Task":
        """The same task with only `count` training examples, drawn at random."""
        return replace(self, train=np.random.default_rng(seed).permutation(self.train)[:count])


def tokenised(texts: Sequence[str]) -> list[tuple[str, ...]]:
    """One entry for each text, even if it has no words."""
    return [tuple(tokenise(text)) for text in texts]


def split_task(
    name: str,
    texts: Sequence[str],
    labels: Sequence[str],
    test: tuple[Sequence[str], Sequence[str]] | None = None,
) -> Task:
    """Split each class at random, the same way every time. `test` gives the test texts and labels instead."""
    notes: list[str] = []
    examples = _distinct(_examples(name, texts, labels, notes), notes)
    _require_classes(name, examples)
    share = 0.1 if len(examples) >= 5000 else 0.15
    if test is None:
        examples, tested = _set_aside(examples, share)
    else:
        tested = _examples("the test file", *test, notes)
    return task_from_parts(name, *_set_aside(examples, share / (1 - share)), tested, notes)


def split_as_given(name: str, *parts: tuple[Sequence[str], Sequence[str]]) -> Task:
    """From the texts and labels of the training, validation and test parts, such as whole books."""
    notes: list[str] = []
    train, validation, test = (_distinct(_examples(name, *part, notes), []) for part in parts)
    return task_from_parts(name, train, validation, test, notes)


def task_from_parts(
    name: str, train: list[Example], validation: list[Example], test: list[Example], notes: list[str]
) -> Task:
    given = len(train) + len(validation)
    validation = _without(validation, test)
    train = _without(train, validation + test)
    if shared := given - len(train) - len(validation):
        notes.append(f"Left out of training, being held out as well: {counted(shared, 'text')}.")
    trained, tested = {label for _, label in train}, {label for _, label in test}
    if shared and len(trained) < 2:
        raise InputError(
            f"Too little of {name} is left to train on: {shared:,} of its texts are test texts too. "
            "Test on texts that the model has not seen."
        )
    if not test:
        raise InputError(f"{name} has too few examples to test on: some class needs 3 different texts.")
    if not tested & trained:
        raise InputError(f"No label of the test texts, such as {excerpt(min(tested))}, occurs in {name}.")
    if unseen := sorted(tested - trained):
        notes.append(f"Tested but never trained on: {counted(len(unseen), 'label')}, such as {unseen[0]!r}.")
    examples = train + validation + test
    classes = sorted({label for _, label in examples})
    number = {label: i for i, label in enumerate(classes)}
    parts = np.split(np.arange(len(examples)), [len(train), len(train) + len(validation)])
    corpus = Corpus.from_sentences((words for words, _ in examples), name)
    labels = np.array([number[label] for _, label in examples], np.int64)
    return Task(corpus, labels, classes, parts[0], parts[1], parts[2], notes)


def _examples(name: str, texts: Sequence[str], labels: Sequence[str], notes: list[str]) -> list[Example]:
    if len(texts) != len(labels):
        raise InputError(f"There are {len(texts):,} texts but {len(labels):,} labels in {name}.")
    examples = [(words, label) for words, label in zip(tokenised(texts), labels, strict=True) if words]
    if not examples:
        raise InputError(f"Every text in {name} is empty, or has no words in it.")
    if empty := len(texts) - len(examples):
        notes.append(f"Left out of {name}, for having no words: {counted(empty, 'text')}.")
    return examples


def _distinct(examples: list[Example], notes: list[str]) -> list[Example]:
    """One copy of each text, with the label that it has most often."""
    labels: dict[tuple[str, ...], list[str]] = {}
    for words, label in examples:
        labels.setdefault(words, []).append(label)
    if repeats := len(examples) - len(labels):
        notes.append(f"Left out, as repeats: {counted(repeats, 'text')}.")
    return [(words, max(dict.fromkeys(given), key=given.count)) for words, given in labels.items()]


def _require_classes(name: str, examples: list[Example]) -> None:
    sizes = Counter(label for _, label in examples)
    if len(sizes) < 2:
        raise InputError(
            f"{name} has only one class, {excerpt(examples[0][1])}, among its distinct texts. A classifier "
            "needs at least two different labels."
        )
    if len(sizes) > MAX_CLASSES:
        raise InputError(
            f"{name} has {len(sizes):,} different labels, and the limit is {MAX_CLASSES:,}. Is the right "
            "column chosen as the label?"
        )


def _set_aside(examples: list[Example], share: float) -> tuple[list[Example], list[Example]]:
    """The rest, and `share` of each class. A class of one or two examples is all kept for training."""
    by_label: dict[str, list[Example]] = {}
    for i in np.random.default_rng(0).permutation(len(examples)).tolist():
        by_label.setdefault(examples[i][1], []).append(examples[i])
    rest, aside = [], []
    for members in by_label.values():
        count = max(round(share * len(members)), 1) if len(members) >= 3 else 0
        aside += members[:count]
        rest += members[count:]
    return rest, aside


def _without(examples: list[Example], others: list[Example]) -> list[Example]:
    taken = {words for words, _ in others}
    return [example for example in examples if example[0] not in taken]
