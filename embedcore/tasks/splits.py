"""The ways to split labelled texts: at random within each class, in the file's order, or as given.

Copies of a text, exact or with small edits, are never in two sets.
"""

import itertools
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from embedcore.arguments import LIST, is_integer, short_repr
from embedcore.errors import InputError
from embedcore.io.source import excerpt
from embedcore.messages import msg, msg_n
from embedcore.tasks.examples import FEWEST_GROUPS, NO_LABEL, Examples, Split
from embedcore.text.preparation import DEFAULT_PREPARATION, Preparation

MAX_CLASSES = 1000
WHOLES = (100, 10)  # sizes with such a sum are shares, as in 80/10/10 and 8/1/1
Labels = Sequence[str | None]  # None is a missing label
Part = tuple[Sequence[str], Labels]
NO_ROWS = np.zeros(0, np.int64)


def split_at_random(
    name: str,
    texts: Sequence[str],
    labels: Labels,
    test: Part | None = None,
    preparation: Preparation = DEFAULT_PREPARATION,
    shares: tuple[float, float] | None = None,
) -> Split:
    """Split each class at random, the same way every time. `test` gives the test texts and labels instead.

    `shares` are those of validation and of testing.
    """
    parts = [(name, (texts, labels)), *([(msg("the test file"), test)] if test else [])]
    examples, (rows, *given) = _read(parts, preparation)
    rows = _distinct(examples, rows, examples.notes)
    _require_classes(examples, rows)
    validation_share, test_share = shares or (0.1 if len(rows) >= 5000 else 0.15,) * 2
    rows, tested = (rows, given[0]) if given else _stratified_split(examples, rows, test_share)
    train, validation = _stratified_split(examples, rows, validation_share / (1 - test_share))
    return _separated(examples, train, validation, tested, len(texts))


def split_by_sizes(
    name: str,
    texts: Sequence[str],
    labels: Labels,
    sizes: Sequence[int],
    preparation: Preparation = DEFAULT_PREPARATION,
) -> Split:
    """80/10/10 gives shares of each class, at random. Other sizes, or ones that count all rows, are rows."""
    _, validation, test = sizes = _checked_sizes(sizes)
    if (whole := sum(sizes)) in WHOLES and whole != sum(label is not None for label in labels):
        return split_at_random(name, texts, labels, None, preparation, (validation / whole, test / whole))
    return split_in_order(name, texts, labels, sizes, preparation)


def split_as_given(name: str, *parts: Part) -> Split:
    """From the texts and labels of the training, validation and test parts, such as whole books."""
    examples, rows = _read([(name, part) for part in parts], DEFAULT_PREPARATION)
    train, validation, test = (_distinct(examples, own, []) for own in rows)
    return _separated(examples, train, validation, test, len(examples.texts))


def without_a_test(
    name: str, texts: Sequence[str], labels: Labels, preparation: Preparation, validation_share: float
) -> Split:
    """For a caller who tests on texts of their own, as scikit-learn does. Duplicates stay."""
    examples, (rows,) = _read([(name, (texts, labels))], preparation)
    _require_classes(examples, rows)
    train, validation = (
        _stratified_split(examples, rows, validation_share) if validation_share else (rows, NO_ROWS)
    )
    return Split(examples.with_phrases_of(train), train, validation, NO_ROWS, len(texts))


def split_in_order(
    name: str,
    texts: Sequence[str],
    labels: Labels,
    sizes: Sequence[int],
    preparation: Preparation = DEFAULT_PREPARATION,
) -> Split:
    """The first rows train, the next validate, and the next test. `sizes` counts each, and repeats stay."""
    _require_as_many(name, texts, labels)
    counted = np.flatnonzero([label is not None for label in labels])
    ends = np.cumsum(_checked_sizes(sizes))
    if (spare := len(counted) - int(ends[-1])) < 0:
        raise InputError(
            "The split needs {needed:,} rows, but {name} has only {rows:,} rows with a text and a label.",
            needed=int(ends[-1]),
            name=name,
            rows=len(counted),
        )
    end = int(counted[ends[-1] - 1]) + 1
    examples, (rows,) = _read([(name, (texts[:end], labels[:end]))], preparation)
    if spare:
        examples.notes.append(
            msg_n(
                "{count:,} row after the test texts was left out.",
                "{count:,} rows after the test texts were left out.",
                spare,
            )
        )
    _require_classes(examples, rows)
    train, validation, test = np.split(rows, np.searchsorted(rows, counted[ends[:2]]))
    if len(np.unique(examples.labels[train])) < 2:
        raise InputError(
            "The training rows of {name} have fewer than two classes. If the file is sorted by label, "
            "give the split as percentages, such as 80/10/10, which are drawn at random.",
            name=name,
        )
    if not len(test):
        raise InputError("No test row of {name} has any words.", name=name)
    named = ([examples.classes[label] for label in examples.labels[own]] for own in (train, validation, test))
    _require_mixed_parts(name, *named)
    return _separated(examples, train, validation, test, end)


def _require_mixed_parts(name: str, train: list[str], validation: list[str], test: list[str]) -> None:
    """An accuracy on one class, or on the last classes of a sorted table, says nothing about the task."""
    labels = train + validation + test
    sizes = Counter(labels)
    changes = sum(first != second for first, second in pairwise(labels))
    changes_if_shuffled = len(labels) - sum(size**2 for size in sizes.values()) / len(labels)
    is_sorted = changes < changes_if_shuffled / 4
    fewest = min(len(set(part)) for part in (train, validation, test) if part)
    if is_sorted and fewest < len(sizes):
        raise InputError(
            "The rows of {name} are grouped by label, so one part of this split has only {fewest:,} of the "
            "{classes:,} classes. Give the split as percentages, such as 80/10/10, which are drawn at "
            "random.",
            name=name,
            fewest=fewest,
            classes=len(sizes),
        )
    if len(set(test)) == 1 < len(test):
        raise InputError(
            "Every test row of {name} has the label {label}. Give the split as percentages, such as "
            "80/10/10, which are drawn at random.",
            name=name,
            label=excerpt(test[0]),
        )


def read_sizes(text: str) -> tuple[int, int, int]:
    """Those of `split_by_sizes`, from text such as "1,585 / 250 / 250" or "80%/10%/10%"."""
    parts = [part.strip().replace(",", "").rstrip("%％ ") for part in re.split("[/／]", text)]
    are_numbers = len(parts) == 3 and all(re.fullmatch(r"\d{1,12}", part) for part in parts)
    if not are_numbers or (re.search("[%％]", text) and sum(map(int, parts)) != 100):
        raise InputError(
            "Write the split into training, validation and test texts as percentages that add up to 100, "
            "such as 80/10/10, or as numbers of rows, such as 1585/250/250, not {given}.",
            given=excerpt(text),
        )
    return _checked_sizes([int(part) for part in parts])


def _checked_sizes(sizes: Sequence[int]) -> tuple[int, int, int]:
    LIST.require(split=sizes)
    if len(sizes := list(sizes)) != 3 or not all(map(is_integer, sizes)):
        raise InputError(
            "split must be three whole numbers, such as the percentages (80, 10, 10), not {given}.",
            given=short_repr(sizes),
        )
    train, validation, test = sizes
    if train < 2 or validation < 0 or test < 1:
        raise InputError("A split needs at least two training texts and a test text, and no negative size.")
    return train, validation, test


def _separated(
    examples: Examples, train: np.ndarray, validation: np.ndarray, test: np.ndarray, given_rows: int
) -> Split:
    """A text leaves its set if a later set holds a copy of it."""
    name, notes, groups, given = examples.name, examples.notes, examples.groups, len(train) + len(validation)
    validation = validation[~np.isin(groups[validation], groups[test])]
    train = train[~np.isin(groups[train], groups[np.concatenate([validation, test])])]
    if shared := given - len(train) - len(validation):
        notes.append(
            msg_n(
                "{count:,} text was left out of training, because a validation or test text is a copy of it.",
                "{count:,} texts were left out of training, because validation or test texts are copies of "
                "them.",
                shared,
            )
        )
    trained, tested = (
        {examples.classes[i] for i in np.unique(examples.labels[own])} for own in (train, test)
    )
    if shared and len(trained) < 2:
        raise InputError(
            msg_n(
                "Too little of {name} is left to train on: {count:,} of its texts is a test text too. Test "
                "on texts that the model has not seen.",
                "Too little of {name} is left to train on: {count:,} of its texts are test texts too. Test "
                "on texts that the model has not seen.",
                shared,
                name=name,
            )
        )
    if not len(test):
        raise InputError(
            "{name} has too few examples to test on: at least one class must have 3 different texts.",
            name=name,
        )
    if not tested & trained:
        raise InputError(
            "No label of the test texts, such as {label}, occurs in the training texts of {name}.",
            label=excerpt(min(tested)),
            name=name,
        )
    if unseen := sorted(tested - trained):
        notes.append(
            msg_n(
                "{count} label of the test texts is in no training text: {label!r}.",
                "{count:,} labels of the test texts are in no training text, such as {label!r}.",
                len(unseen),
                label=unseen[0],
            )
        )
    return Split(examples.with_phrases_of(train), train, validation, test, given_rows)


def _require_as_many(name: str, texts: Sequence[str], labels: Labels) -> None:
    if len(texts) != len(labels):
        raise InputError(
            "There are {texts:,} texts but {labels:,} labels in {name}.",
            texts=len(texts),
            labels=len(labels),
            name=name,
        )


def _read(parts: Sequence[tuple[str, Part]], preparation: Preparation) -> tuple[Examples, list[np.ndarray]]:
    """The named parts end to end, and each one's rows that have words and a label."""
    for name, part in parts:
        _require_as_many(name, *part)
    texts = list(itertools.chain(*(part[0] for _, part in parts)))
    labels = list(itertools.chain(*(part[1] for _, part in parts)))
    examples, found, end = Examples.of(parts[0][0], texts, labels, preparation), [], 0
    for name, (own, _) in parts:
        start, end = end, end + len(own)
        found.append(rows := start + np.flatnonzero(examples.labels[start:end] != NO_LABEL))
        if missing := labels[start:end].count(None):
            examples.notes.append(
                msg_n(
                    "{count:,} text of {name} was left out, because it has no label.",
                    "{count:,} texts of {name} were left out, because they have no label.",
                    missing,
                    name=name,
                )
            )
        if missing and missing == len(own):
            raise InputError("{name} has no row with both a text and a label.", name=name)
        if not len(rows):
            raise InputError("Every text in {name} is empty, or has no words in it.", name=name)
        if empty := len(own) - len(rows) - missing:
            examples.notes.append(
                msg_n(
                    "{count:,} text of {name} was left out, because it has no words.",
                    "{count:,} texts of {name} were left out, because they have no words.",
                    empty,
                    name=name,
                )
            )
    return examples, found


def _distinct(examples: Examples, rows: np.ndarray, notes: list[str]) -> np.ndarray:
    """One row for each text: the first that has the label which the text has most often."""
    first, labels = examples.first_identical(rows, examples.groups), examples.labels
    kept, repeats = rows[first == rows], dict[int, list[int]]()
    for row, original in zip(rows[first != rows].tolist(), first[first != rows].tolist(), strict=True):
        repeats.setdefault(original, [original]).append(row)
    for place, same in zip(np.searchsorted(kept, list(repeats)).tolist(), repeats.values(), strict=True):
        given = labels[same].tolist()
        kept[place] = same[given.index(statistics.mode(given))]
    if dropped := len(rows) - len(kept):
        notes.append(
            msg_n(
                "{count:,} duplicate text was left out.", "{count:,} duplicate texts were left out.", dropped
            )
        )
    return kept


def _require_classes(examples: Examples, rows: np.ndarray) -> None:
    if len(labels := np.unique(examples.labels[rows])) < 2:
        raise InputError(
            "{name} has only one class, {label}, among its distinct texts. A classifier needs at least two "
            "different labels.",
            name=examples.name,
            label=excerpt(examples.classes[labels[0]]),
        )
    if len(labels) > MAX_CLASSES:
        raise InputError(
            "{name} has {labels:,} different labels, and the limit is {limit:,}. Is the right column chosen "
            "as the label?",
            name=examples.name,
            labels=len(labels),
            limit=MAX_CLASSES,
        )


def _stratified_split(examples: Examples, rows: np.ndarray, share: float) -> tuple[np.ndarray, np.ndarray]:
    """The rest, and about `share` of each class, in whole groups of copies.

    A group counts for the class of its first text. A class of one or two groups is all kept for training.
    """
    rows = rows[np.random.default_rng(0).permutation(len(rows))]
    _, first, label_of = np.unique(examples.labels[rows], return_index=True, return_inverse=True)
    groups = examples.groups[rows]
    _, leaders, sizes = np.unique(groups, return_index=True, return_counts=True)
    leaders, sizes, chosen = np.sort(leaders), sizes[np.argsort(leaders)], [NO_ROWS]
    for label in range(len(first)):
        own = np.flatnonzero(label_of[leaders] == label)
        if share and len(own) >= FEWEST_GROUPS:
            wanted = max(round(share * int(sizes[own].sum())), 1)
            chosen.append(groups[leaders[own[_filling(sizes[own], wanted)]]])
    order = np.argsort(first[label_of], kind="stable")
    is_aside = np.isin(groups[order], np.concatenate(chosen))
    return rows[order][~is_aside], rows[order][is_aside]


def _filling(sizes: np.ndarray, wanted: int) -> list[int]:
    """The first groups that fit into so many texts, or else the smallest. One group always stays."""
    taken: list[int] = []
    for place, size in enumerate(sizes.tolist()):
        if not wanted or len(taken) == len(sizes) - 1:
            break
        if size <= wanted:
            taken.append(place)
            wanted -= size
    return taken or [int(sizes.argmin())]
