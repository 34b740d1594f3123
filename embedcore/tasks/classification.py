"""`embedcore.classify`: from texts and labels to a classifier, and its baselines."""

import warnings
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from embedcore.arguments import FLAG, LIST, STRING, is_path, short_repr
from embedcore.display import notebook_table
from embedcore.errors import InputError
from embedcore.io import Source
from embedcore.io.source import warn
from embedcore.messages import msg, msg_n
from embedcore.tasks import builtin
from embedcore.tasks.baselines import majority_accuracy, tfidf_accuracy
from embedcore.tasks.settings import ClassifierSettings, settings_of
from embedcore.tasks.splits import read_sizes, split_by_sizes, split_task
from embedcore.tasks.task import Task
from embedcore.text.documents import checked_texts, is_missing
from embedcore.text.labelled import Labelled, load_labelled
from embedcore.text.preparation import DEFAULT_PREPARATION, Preparation
from embedcore.text.segmentation import prepared_tokens
from embedcore.training.loop import progress_bar
from embedcore.vectors.loading import load_vectors
from embedcore.vectors.vectors import VECTORS, Vectors

if TYPE_CHECKING:
    from embedcore.tasks.classifier_training import Classifier

Examples = tuple[Iterable[str], Iterable[Hashable]]


@dataclass(frozen=True, eq=False, repr=False)
class TextClassifier:
    """The result of `classify`. It keeps none of the texts.

    Attributes:
        vectors: The trained word vectors.
        classes: The labels as they were given, in the order of `probabilities` and `confusion`.
        test_accuracy: The share of test texts that get their label.
        validation_accuracy: The same for the validation set, or None if there is none.
        majority_accuracy: The test accuracy of always predicting the most frequent class.
        tfidf_accuracy: That of TF-IDF with logistic regression.
        init_coverage: The share of tokens that have a vector in `init`, or None without it.
        train_examples: The size of the training set.
        validation_examples: That of the validation set.
        test_examples: That of the test set.
        best_epoch: The epoch whose weights were kept.
        confusion: (classes, classes) counts of test texts, by true class and then predicted class.
    """

    vectors: Vectors
    classes: list[Any]
    test_accuracy: float
    validation_accuracy: float | None
    majority_accuracy: float
    tfidf_accuracy: float
    init_coverage: float | None
    train_examples: int
    validation_examples: int
    test_examples: int
    best_epoch: int
    confusion: np.ndarray
    _trained: "Classifier" = field(kw_only=True)

    def probabilities(self, texts: Iterable[str]) -> np.ndarray:
        """Each class's probability for each text.

        Args:
            texts: Strings. Unknown words are left out, as in training.

        Returns:
            A (texts, classes) array. A text with no known word gets a row of NaN, and a warning.
        """
        preparation = self.vectors.origin.preparation or DEFAULT_PREPARATION
        words = (prepared_tokens(text or "", preparation) for text in checked_texts(texts))
        trained, none = self._trained, np.full(len(self.classes), np.nan, np.float32)
        rows = [trained.probabilities(text) if trained.knows_any(text) else none for text in words]
        table = np.array(rows).reshape(-1, len(self.classes))
        if len(unknown := np.flatnonzero(np.isnan(table[:, 0]))):
            warn(
                msg_n(
                    "{count:,} text has no known word, and gets no class: row {row:,}.",
                    "{count:,} texts have no known word, and get no class. The first is row {row:,}.",
                    len(unknown),
                    row=unknown[0],
                )
            )
        return table

    def predict(self, texts: Iterable[str]) -> list[Any]:
        """The most probable label of each text.

        Args:
            texts: Strings. Unknown words are left out, as in training.

        Returns:
            One of `classes` for each text, or None for a text with no known word.
        """
        return [None if np.isnan(row[0]) else self.classes[row.argmax()] for row in self.probabilities(texts)]

    def __repr__(self) -> str:
        scores = f"{self.test_accuracy:.3f} on {self.test_examples:,} test texts"  # not translated
        return f"<Classifier of {len(self.classes):,} classes: accuracy {scores}>"  # not translated

    def _repr_html_(self) -> str:
        names = ("test_accuracy", "validation_accuracy", "tfidf_accuracy", "majority_accuracy")
        return notebook_table(repr(self)[1:-1], names, [[getattr(self, name) for name in names]])


def classify(
    texts: Iterable[str] | str,
    labels: Iterable[Hashable] | None = None,
    *,
    init: Vectors | Source | None = None,
    test: Examples | Labelled | Source | None = None,
    split: Sequence[int] | str | None = None,
    name: str = "texts",
    progress: bool | None = None,
    **settings: Any,
) -> TextClassifier:
    """Train a bag-of-vectors text classifier with its word vectors, and test it on held-out texts.

    Args:
        texts: The texts, or without `labels` the name of a built-in task, such as "reviews".
        labels: One hashable label for each text. A text whose label is missing is left out.
        init: Pretrained vectors to fine-tune, or the path of their file. By default the start is random.
        test: The test set, as (texts, labels), what `load_labelled` gives, or the path of a file.
        split: In place of `test`, the sizes of the training, validation and test sets: percentages of
            each class, such as (80, 10, 10) or "80/10/10", or else numbers of rows, taken in order.
            By default 80/10/10, or 70/15/15 below 5,000 texts.
        name: What messages and `vectors.origin` call the data.
        progress: Whether to draw a progress bar. By default it shows in a terminal or a notebook.
        **settings: Any of those below.

    Keyword Args:
        dim: Dimensions of the word vectors. 50. It cannot be given with `init`.
        lr: Adagrad's initial learning rate, at most 2. 0.02.
        epochs: Passes over the training set. 10 to 40, by its size.
        combine: How a text's word vectors are pooled: "sum" (default) or "mean".
        hidden: Units in a tanh hidden layer. 0 (default) is the linear model.
        hidden_bias: Give the hidden layer a bias. False.
        freeze: Keep the vectors of `init` fixed. False.
        seed: Of the initial weights and the batches. 0. Giving one keeps the run on the CPU, where it
            repeats, unless `device` is given.
        device: "auto" (default; CUDA if present), "cpu", "cuda", "cuda:N" or "mps".

    Returns:
        A `TextClassifier`, as it stood after its best epoch on the validation set, with `predict`,
        `probabilities`, `classes`, `vectors`, `test_accuracy` and the baselines' accuracies.

    >>> import embedcore as ec
    >>> texts = [f"{word} film {i}" for i in range(20) for word in ("fine", "dull")]
    >>> classifier = ec.classify(texts, ["good", "bad"] * 20, dim=8)
    >>> classifier.predict(["a fine play"]), classifier.test_accuracy
    (['good'], 1.0)
    """
    chosen = settings_of(ClassifierSettings, settings)
    STRING.require(name=name)
    FLAG.require(progress=progress)
    if init is not None and settings.get("dim"):
        raise InputError("Starting vectors have their own dimensions: give init or dim, not both.")
    if test is not None and split is not None:
        raise InputError("test and split both choose the test texts: give one of them.")
    start = load_vectors(init) if is_path(init) else init  # type: ignore[arg-type]
    VECTORS.or_none().require(init=start)
    assert start is None or isinstance(start, Vectors)
    originals: dict[str, Any] = {}
    if labels is None:
        task = _built_in(texts, is_split=test is not None or split is not None)
    else:
        # Starting vectors know their words as their own corpus was prepared.
        preparation = (start.origin.preparation if start is not None else None) or DEFAULT_PREPARATION
        task = _own(name, (texts, labels), test, split, preparation, originals)
    for note in [*task.notes, *_leakage_warnings(start, task)]:
        warnings.warn(note, stacklevel=2)
    from embedcore.tasks.classifier_training import train_classifier  # torch, once the input is accepted
    from embedcore.tasks.task import coverage

    with progress_bar("classifier", progress) as report:
        trained = train_classifier(task, chosen, start, report)
    return TextClassifier(
        vectors=trained.vectors,
        classes=[originals.get(label, label) for label in task.classes],
        test_accuracy=trained.test_accuracy,
        validation_accuracy=trained.validation_accuracy,
        majority_accuracy=majority_accuracy(task),
        tfidf_accuracy=tfidf_accuracy(task),
        init_coverage=None if start is None else coverage(start, task),
        train_examples=len(task.train),
        validation_examples=len(task.validation),
        test_examples=len(task.test),
        best_epoch=trained.best_epoch,
        confusion=trained.confusion,
        _trained=trained,
    )


def _built_in(name: object, is_split: bool) -> Task:
    if not isinstance(name, str) or name not in builtin.TASKS:
        raise InputError(
            "Give a label for each text, or the name of a built-in task: {tasks}.", tasks=list(builtin.TASKS)
        )
    if is_split:
        raise InputError("{name} has test texts of its own, so give neither test nor split.", name=name)
    return builtin.load_task(name)


def _own(
    name: str, given: Examples, test: Any, split: Any, preparation: Preparation, originals: dict[str, Any]
) -> Task:
    texts, labels = _labelled(name, *given, originals)
    if split is not None:
        sizes = read_sizes(split) if isinstance(split, str) else split
        return split_by_sizes(name, texts, labels, sizes, preparation)
    test = load_labelled(test) if is_path(test) else test
    test = (test.texts, test.labels) if isinstance(test, Labelled) else test
    if test is not None and not (isinstance(test, tuple | list) and len(test) == 2):
        raise InputError("test must be (texts, labels) or a file, not {given}.", given=short_repr(test))
    held_out = None if test is None else _labelled("test", test[0], test[1], originals)
    return split_task(name, texts, labels, held_out, preparation)


def _labelled(
    name: str, texts: Iterable[str], labels: Iterable[Hashable], originals: dict[str, Any]
) -> tuple[list[str], list[str]]:
    """A task's labels are strings. `originals` gets the way back."""
    LIST.require(labels=labels)
    texts, labels = [text or "" for text in checked_texts(texts)], list(labels)
    if len(texts) != len(labels):  # which the split refuses
        return texts, list(map(str, labels))
    kept = [i for i, label in enumerate(labels) if not is_missing(label)]
    if missing := len(labels) - len(kept):
        note = msg_n(
            "{count:,} text of {name} was left out, because it has no label.",
            "{count:,} texts of {name} were left out, because they have no label.",
            missing,
            name=name,
        )
        warnings.warn(note, stacklevel=4)
    if unfit := [label for label in labels if not isinstance(label, Hashable)]:
        raise InputError("Each text takes one label, not {given}.", given=short_repr(unfit[0]))
    names = {label: text for text, label in originals.items()}  # 1 and 1.0 are one label
    for i in kept:
        label = labels[i].item() if isinstance(labels[i], np.generic) else labels[i]  # type: ignore[attr-defined]
        originals.setdefault(names.setdefault(label, str(label)), label)
    return [texts[i] for i in kept], [names[labels[i]] for i in kept]


def _leakage_warnings(start: Vectors | None, task: Task) -> list[str]:
    if start is None:
        return []
    notes = {
        msg(
            "The starting vectors were trained on text that holds the test texts, so the accuracy may "
            "be too high."
        ): builtin.has_seen_test_texts(start, task),
        msg(
            "The starting vectors were trained on the labels of {task}, so the accuracy may be too high.",
            task=task.name,
        ): builtin.has_learned_labels(start, task),
    }
    return [note for note, holds in notes.items() if holds]
