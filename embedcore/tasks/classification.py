"""`embedcore.classify`: from texts and labels to a classifier, and its baselines."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from embedcore.arguments import FLAG, STRING, is_path, short_repr
from embedcore.errors import InputError
from embedcore.io.source import Source, warn
from embedcore.messages import Message, msg
from embedcore.tasks import builtin
from embedcore.tasks.classifier.labels import LabelNames, listed
from embedcore.tasks.examples import Split
from embedcore.tasks.settings import model_and_settings
from embedcore.tasks.splits import read_sizes, split_at_random, split_by_sizes
from embedcore.tasks.task import Task
from embedcore.text.labelled import Labelled, load_labelled
from embedcore.text.preparation import Preparation
from embedcore.vectors.vectors import Vectors

if TYPE_CHECKING:
    from embedcore.tasks.classifier.estimator import TextClassifier

Examples = tuple[Iterable[str], Iterable[Hashable]]


def classify(
    texts: Iterable[str] | str,
    labels: Iterable[Hashable] | None = None,
    *,
    init: Vectors | Source | None = None,
    test: Examples | Labelled | Source | None = None,
    split: Sequence[int] | str | None = None,
    name: str = "texts",
    progress: bool | None = None,
    model: str | None = None,
    preparation: Preparation | None = None,
    **settings: Any,
) -> "TextClassifier":
    """Train a text classifier, and test it on held-out texts beside a TF-IDF baseline.

    Copies of a text, exact or with small edits, are never both trained and tested on.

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
        model: "ngrams", a linear SVM on weighted words and bigrams; or "bag", the lesson's bag of vectors.
            By default "ngrams", unless `init` or a setting other than `seed` and `device` is given.
        preparation: How texts become tokens: some corpus's `preparation`. By default that of `init`, or
            else lower-cased words.
        **settings: Any of those below. They are the bag of vectors'.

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
        A `TextClassifier`, with `predict`, `probabilities`, `classes`, `test_accuracy`, `report`, `suspects`
        and `save`. It is a scikit-learn estimator.

    >>> import embedcore as ec
    >>> texts = [f"{word} film {i}" for i in range(20) for word in ("fine", "dull")]
    >>> classifier = ec.classify(texts, ["good", "bad"] * 20)
    >>> classifier.predict(["a fine play"]), classifier.test_accuracy
    (['good'], 1.0)
    """
    model_and_settings(model, init is not None, settings)
    STRING.require(name=name)
    FLAG.require(progress=progress)
    if test is not None and split is not None:
        raise InputError("test and split both choose the test texts: give one of them.")
    from embedcore.tasks.classifier.estimator import Recipe, TextClassifier  # scikit-learn is slow to import

    recipe, names = (
        Recipe(TextClassifier(model, init=init, preparation=preparation, **settings)),
        LabelNames(),
    )
    if labels is not None:
        sets = _own(name, (texts, labels), test, split, recipe.preparation, names)
    elif preparation is not None:
        raise InputError("A built-in task has its own preparation. Give texts and labels to choose another.")
    else:
        sets = _built_in(texts, is_split=test is not None or split is not None)
    for note in [] if recipe.start is None else _leakage_warnings(recipe.start, sets.task):
        warn(note)
    return recipe.train(sets, names, progress)


def _built_in(name: object, is_split: bool) -> Split:
    if not isinstance(name, str) or name not in builtin.TASKS:
        raise InputError(
            "Give a label for each text, or the name of a built-in task: {tasks}.", tasks=list(builtin.TASKS)
        )
    if is_split:
        raise InputError("{name} has test texts of its own, so give neither test nor split.", name=name)
    return builtin.load_split(name)


def _own(
    name: str, given: Examples, test: Any, split: Any, preparation: Preparation, names: LabelNames
) -> Split:
    texts, labels = listed(given[0]), names.names(given[1])
    if split is not None:
        sizes = read_sizes(split) if isinstance(split, str) else split
        return split_by_sizes(name, texts, labels, sizes, preparation)
    test = load_labelled(test) if is_path(test) else test
    test = (test.texts, test.labels) if isinstance(test, Labelled) else test
    if test is not None and not (isinstance(test, tuple | list) and len(test) == 2):
        raise InputError("test must be (texts, labels) or a file, not {given}.", given=short_repr(test))
    held_out = None if test is None else (listed(test[0]), names.names(test[1]))
    return split_at_random(name, texts, labels, held_out, preparation)


def _leakage_warnings(start: Vectors, task: Task) -> list[Message]:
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
