"""The ways to split labelled texts: at random within each class, in the file's order, or as given."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np

from embedcore.arguments import LIST, is_integer, short_repr
from embedcore.errors import InputError
from embedcore.io.source import excerpt, reading_tally
from embedcore.messages import msg, msg_n
from embedcore.resources.limits import MemoryMeter
from embedcore.tasks.task import Task, wants_phrases, with_phrases, without_phrases
from embedcore.text.cleaning import describe_removed
from embedcore.text.corpus import Corpus, with_provenance
from embedcore.text.preparation import DEFAULT_PREPARATION, Preparation
from embedcore.text.segmentation import prepared_tokens
from embedcore.text.vocabulary import new_words_bytes

MAX_CLASSES = 1000
WHOLES = (100, 10)  # sizes with such a sum are shares, as in 80/10/10 and 8/1/1
Example = tuple[tuple[str, ...], str]  # words, and a label


def tokenised(
    texts: Sequence[str], name: str, notes: list[str], preparation: Preparation, tally: MemoryMeter
) -> list[tuple[str, ...]]:
    """One entry for each text, even if it has no words."""
    removed: Counter[str] = Counter()
    spellings: dict[str, str] = {}  # each held once, however often it occurs
    words, longest = [], max(map(len, texts), default=0)
    tally.add(350 * len(texts) + 50 * longest)
    for text in texts:
        tokens, known = prepared_tokens(text, preparation, removed), len(spellings)
        words.append(tuple(map(spellings.setdefault, tokens, tokens)))
        tally.add(24 * len(tokens) + new_words_bytes(spellings, known))
    if kinds := describe_removed(removed):
        notes.append(msg("Removed from {name} by cleaning: {kinds}.", name=name, kinds=kinds))
    return words


def split_task(
    name: str,
    texts: Sequence[str],
    labels: Sequence[str],
    test: tuple[Sequence[str], Sequence[str]] | None = None,
    preparation: Preparation = DEFAULT_PREPARATION,
    shares: tuple[float, float] | None = None,
) -> Task:
    """Split each class at random, the same way every time. `test` gives the test texts and labels instead.

    `shares` are those of validation and of testing.
    """
    notes: list[str] = []
    unjoined = [*texts, *(test[0] if test else ())] if wants_phrases(preparation) else None
    preparation = without_phrases(preparation, texts, name)
    examples = _distinct(_examples(name, texts, labels, notes, preparation), notes)
    _require_classes(name, examples)
    validation_share, test_share = shares or (0.1 if len(examples) >= 5000 else 0.15,) * 2
    if test is None:
        examples, tested = _stratified_split(examples, test_share)
    else:
        tested = _examples(msg("the test file"), *test, notes, preparation)
    train, validation = _stratified_split(examples, validation_share / (1 - test_share))
    return task_from_parts(name, train, validation, tested, notes, preparation, unjoined)


def split_by_sizes(
    name: str,
    texts: Sequence[str],
    labels: Sequence[str],
    sizes: Sequence[int],
    preparation: Preparation = DEFAULT_PREPARATION,
) -> Task:
    """80/10/10 gives shares of each class, at random. Other sizes, or ones that count all rows, are rows."""
    _, validation, test = sizes = _checked_sizes(sizes)
    if (whole := sum(sizes)) in WHOLES and whole != len(texts):
        return split_task(name, texts, labels, None, preparation, (validation / whole, test / whole))
    return split_in_order(name, texts, labels, sizes, preparation)


def split_as_given(name: str, *parts: tuple[Sequence[str], Sequence[str]]) -> Task:
    """From the texts and labels of the training, validation and test parts, such as whole books."""
    notes: list[str] = []
    train, validation, test = (
        _distinct(_examples(name, *part, notes, DEFAULT_PREPARATION), []) for part in parts
    )
    return task_from_parts(name, train, validation, test, notes)


def split_in_order(
    name: str,
    texts: Sequence[str],
    labels: Sequence[str],
    sizes: Sequence[int],
    preparation: Preparation = DEFAULT_PREPARATION,
) -> Task:
    """The first rows train, the next validate, and the next test. `sizes` counts each, and repeats stay."""
    train, validation, test = _checked_sizes(sizes)
    notes: list[str] = []
    unjoined = texts if wants_phrases(preparation) else None
    preparation = without_phrases(preparation, texts, name)
    rows = _rows(name, texts, labels, notes, preparation)
    if (spare := len(texts) - train - validation - test) < 0:
        raise InputError(
            "The split needs {needed:,} rows, but {name} has only {rows:,} rows with a text and a label.",
            needed=train + validation + test,
            name=name,
            rows=len(texts),
        )
    if spare:
        notes.append(
            msg_n(
                "{count:,} row after the test texts was left out.",
                "{count:,} rows after the test texts were left out.",
                spare,
            )
        )
    _require_classes(name, _with_words(name, rows[: len(rows) - spare], notes))
    rest = iter(rows)
    first, second, third = (
        [row for row in islice(rest, size) if row[0]] for size in (train, validation, test)
    )
    if len({label for _, label in first}) < 2:
        raise InputError(
            "The training rows of {name} have fewer than two classes. If the file is sorted by label, "
            "give the split as percentages, such as 80/10/10, which are drawn at random.",
            name=name,
        )
    if not third:
        raise InputError("No test row of {name} has any words.", name=name)
    _require_mixed_parts(name, *([label for _, label in part] for part in (first, second, third)))
    return task_from_parts(name, first, second, third, notes, preparation, unjoined)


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


def task_from_parts(
    name: str,
    train: list[Example],
    validation: list[Example],
    test: list[Example],
    notes: list[str],
    preparation: Preparation = DEFAULT_PREPARATION,
    unjoined: Sequence[str] | None = None,
) -> Task:
    """`unjoined` has all the texts as written, if phrases are still to be found in the training ones."""
    given = len(train) + len(validation)
    validation = _without(validation, test)
    train = _without(train, validation + test)
    if shared := given - len(train) - len(validation):
        notes.append(
            msg_n(
                "{count:,} text was left out of training, because it is also a validation or test text.",
                "{count:,} texts were left out of training, because they are also validation or test texts.",
                shared,
            )
        )
    trained, tested = {label for _, label in train}, {label for _, label in test}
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
    if not test:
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
    examples = train + validation + test
    if unjoined is not None:
        preparation, joined = with_phrases(preparation, unjoined, (words for words, _ in train), name)
        examples = [(joined[words], label) for words, label in examples]
    classes = sorted({label for _, label in examples})
    number = {label: i for i, label in enumerate(classes)}
    parts = np.split(np.arange(len(examples)), [len(train), len(train) + len(validation)])
    corpus = with_provenance(Corpus.from_sentences((words for words, _ in examples), name), preparation, None)
    labels = np.array([number[label] for _, label in examples], np.int64)
    return Task(corpus, labels, classes, parts[0], parts[1], parts[2], notes)


def _examples(
    name: str, texts: Sequence[str], labels: Sequence[str], notes: list[str], preparation: Preparation
) -> list[Example]:
    return _with_words(name, _rows(name, texts, labels, notes, preparation), notes)


def _rows(
    name: str, texts: Sequence[str], labels: Sequence[str], notes: list[str], preparation: Preparation
) -> list[Example]:
    if len(texts) != len(labels):
        raise InputError(
            "There are {texts:,} texts but {labels:,} labels in {name}.",
            texts=len(texts),
            labels=len(labels),
            name=name,
        )
    return list(zip(tokenised(texts, name, notes, preparation, reading_tally(name)), labels, strict=True))


def _with_words(name: str, rows: list[Example], notes: list[str]) -> list[Example]:
    examples = [(words, label) for words, label in rows if words]
    if not examples:
        raise InputError("Every text in {name} is empty, or has no words in it.", name=name)
    if empty := len(rows) - len(examples):
        notes.append(
            msg_n(
                "{count:,} text of {name} was left out, because it has no words.",
                "{count:,} texts of {name} were left out, because they have no words.",
                empty,
                name=name,
            )
        )
    return examples


def _distinct(examples: list[Example], notes: list[str]) -> list[Example]:
    """One copy of each text, with the label that it has most often."""
    labels: dict[tuple[str, ...], list[str]] = {}
    for words, label in examples:
        labels.setdefault(words, []).append(label)
    if repeats := len(examples) - len(labels):
        notes.append(
            msg_n(
                "{count:,} duplicate text was left out.", "{count:,} duplicate texts were left out.", repeats
            )
        )
    return [(words, statistics.mode(given) if given[1:] else given[0]) for words, given in labels.items()]


def _require_classes(name: str, examples: list[Example]) -> None:
    sizes = Counter(label for _, label in examples)
    if len(sizes) < 2:
        raise InputError(
            "{name} has only one class, {label}, among its distinct texts. A classifier needs at least two "
            "different labels.",
            name=name,
            label=excerpt(examples[0][1]),
        )
    if len(sizes) > MAX_CLASSES:
        raise InputError(
            "{name} has {labels:,} different labels, and the limit is {limit:,}. Is the right column chosen "
            "as the label?",
            name=name,
            labels=len(sizes),
            limit=MAX_CLASSES,
        )


def _stratified_split(examples: list[Example], share: float) -> tuple[list[Example], list[Example]]:
    """The rest, and `share` of each class. A class of one or two examples is all kept for training."""
    by_label: dict[str, list[Example]] = {}
    for i in np.random.default_rng(0).permutation(len(examples)).tolist():
        by_label.setdefault(examples[i][1], []).append(examples[i])
    rest, aside = [], []
    for members in by_label.values():
        wanted = min(max(round(share * len(members)), 1), len(members) - 1)
        count = wanted if share and len(members) >= 3 else 0
        aside += members[:count]
        rest += members[count:]
    return rest, aside


def _without(examples: list[Example], others: list[Example]) -> list[Example]:
    taken = {words for words, _ in others}
    return [example for example in examples if example[0] not in taken]
