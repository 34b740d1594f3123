"""Labelled texts: a table, fastText's format, or one folder a class."""

import re
import unicodedata
from dataclasses import dataclass, field

from embedcore.arguments import STRING
from embedcore.errors import InputError
from embedcore.io import headers
from embedcore.io.archives import files_in, without_documentation
from embedcore.io.source import SOURCE, File, Source, Upload, warn
from embedcore.io.table import Table, read_table
from embedcore.messages import msg, msg_n, option
from embedcore.resources.storage import as_path
from embedcore.text.class_folders import read_class_folders
from embedcore.text.formats import TABLES_AND_EXPORTS
from embedcore.text.formats.fasttext import PREFIX
from embedcore.text.two_columns import COLUMN, Column, paired_cells, two_columns_or_more


@dataclass(frozen=True)
class Labelled:
    texts: list[str] = field(repr=False)
    labels: list[str] = field(repr=False)
    columns: list[str]  # none for folders
    text_column: str
    label_column: str
    encoding: str
    lines: list[int] = field(
        default_factory=list, repr=False, compare=False
    )  # where each row of a table starts


def load_labelled(
    path: Source, text_column: Column = None, label_column: Column = None, encoding: str | None = None
) -> Labelled:
    """Read texts and their class labels, as `classify` takes them.

    Args:
        path: A table, a file in fastText's `__label__` format, or a folder or archive with a folder for each
            class and a file for each text.
        text_column: The name, or position from 0, of a table's column of texts. By default it is guessed.
        label_column: The same for the labels.
        encoding: The text's encoding, such as "gb18030". By default it is detected.

    Returns:
        A `Labelled`: `texts` and `labels` are lists of strings of one length, and `columns`, `text_column`,
        `label_column` and `encoding` say what was read. A row that lacks either is skipped, with a warning.

    >>> import embedcore as ec
    >>> reviews = ec.load_labelled("reviews.csv")
    >>> reviews.texts[0], reviews.labels[0]
    ('A fine film.', 'good')
    """
    SOURCE.require(path=path)
    COLUMN.require(text_column=text_column, label_column=label_column)
    STRING.or_none().require(encoding=encoding)
    with files_in(path) as files:
        if len(data := without_documentation(files)) == 1:
            return _from_table(_table(data[0], encoding), text_column, label_column)
        name = path.name if isinstance(path, Upload) else as_path(path).absolute().name
        if text_column is not None or label_column is not None:
            raise InputError("{name} holds several files, so it has no columns to choose from.", name=name)
        texts, labels, used = read_class_folders(name, files, encoding)
    _warn_of_respellings(name, labels)
    return Labelled(texts, labels, [], "", "", used)


def _table(file: File, encoding: str | None) -> Table:
    advice = msg("It needs two columns: a text and its label, separated by a tab or a comma.")
    return two_columns_or_more(read_table(file, encoding, TABLES_AND_EXPORTS), advice)


def _from_table(table: Table, text_column: Column, label_column: Column) -> Labelled:
    """A row that lacks its text or its label is skipped, with a warning."""
    label = table.named(["label"]) if label_column is None else table.index(label_column)
    text = table.text_index(besides=label) if text_column is None else table.index(text_column)
    if label is None or (label == text and label_column is None):
        label = label_index(table, text)
    if text_column is None and table.sample[text] and all(map(headers.is_number, table.sample[text])):
        raise InputError(
            "{name} has no column of text among {columns}.", name=table.name, columns=table.columns
        )
    rows = paired_cells(table, text, label)
    if incomplete := [line for line, *cells in rows if not all(cells)]:
        warn(
            msg_n(
                "{name}: skipped {count:,} row with no text or no label, on line {line}.",
                "{name}: skipped {count:,} rows with no text or no label, the first on line {line}.",
                len(incomplete),
                name=table.name,
                line=incomplete[0],
            )
        )
    if not (rows := [row for row in rows if all(row)]):
        raise InputError("{name} has no row with both a text and a label.", name=table.name)
    texts, labels = [row[1] for row in rows], [row[2].removeprefix(PREFIX) or row[2] for row in rows]
    _warn_of_respellings(table.name, labels)
    chosen, lines = (table.columns[text], table.columns[label]), [row[0] for row in rows]
    return Labelled(texts, labels, table.columns, *chosen, table.encoding, lines)


def _warn_of_respellings(name: str, labels: list[str]) -> None:
    seen: dict[str, str] = {}
    for label in dict.fromkeys(labels):
        plain = unicodedata.normalize("NFKC", label).lower().removesuffix(".0").rstrip(".")
        if seen.setdefault(plain, label) != label:
            warn(
                msg(
                    "{name}: the labels {first!r} and {second!r} look alike, but count as two classes.",
                    name=name,
                    first=seen[plain],
                    second=label,
                )
            )
            return


LABEL_WORDS = ("label", "sentiment", "class", "rating")
ABOUT_LABELS = re.compile(r"confidence|prob(ability)?|counts?|num|date|time")  # as in rating_count
MOST_CLASSES = 1000  # further values are not counted
UNNAMED = (3, 0)


@dataclass
class _LabelCandidate:
    index: int
    name: str
    values: set[str] = field(default_factory=set)
    filled: int = 0

    @property
    def naming(self) -> tuple[int, int]:
        """Lower is likelier: airline_sentiment, then topic, then starrating, then any other name."""
        name = self.name.lower()
        words = {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", self.name)}
        if any(map(ABOUT_LABELS.fullmatch, words)) or not self.filled:
            return UNNAMED
        ranks = [(0, i) for i, word in enumerate(LABEL_WORDS) if words & {word, word + "s", word + "es"}]
        ranks += [(1, i) for i, known in enumerate(headers.LABEL_NAMES) if name == known]
        ranks += [(2, i) for i, word in enumerate(LABEL_WORDS) if word in name.replace("operating", "")]
        return min(ranks, default=UNNAMED)

    @property
    def has_classes(self) -> bool:
        """Whether its values vary, and come again."""
        return 1 < len(self.values) <= min(self.filled / 2, MOST_CLASSES)

    @property
    def is_unique(self) -> bool:
        return len(self.values) in (self.filled, MOST_CLASSES + 1)


def label_index(table: Table, text: int) -> int:
    """A column whose name holds a word such as sentiment; else the one with the fewest values that vary."""
    candidates = [_LabelCandidate(i, name) for i, name in enumerate(table.columns) if i != text]
    if len(candidates) == 1:
        return candidates[0].index
    rows = _count(table, candidates)

    def unlikeliness(column: _LabelCandidate) -> tuple[object, ...]:
        is_prose = table.mean_word_counts[column.index] > 4 and not column.has_classes
        return (
            column.naming == UNNAMED or is_prose,
            not column.has_classes,
            2 * column.filled < rows,
            column.naming,
            column.is_unique,
            len(column.values) == 1,
            len(column.values),
            -column.index,
        )

    best, *others = sorted(candidates, key=unlikeliness)
    if best.naming != UNNAMED:
        others = [other for other in others if other.naming != UNNAMED]
    if rivals := [other.name for other in others if other.has_classes and 2 * other.filled >= rows]:
        warn(
            msg(
                "{name}: the labels were taken from {column!r}, not from {others}. "
                "To change that, set {control}.",
                control=option("label_column", msg("Label column")),
                name=table.name,
                column=best.name,
                others=rivals[:5],
            )
        )
    return best.index


def _count(table: Table, candidates: list[_LabelCandidate]) -> int:
    """Count every row, as a file that is sorted by label starts with one label. Gives the number of rows."""
    rows = 0
    for _, cells in table.records():
        if any(cells[len(table.columns) :]):
            continue  # its cells are out of place
        rows += 1
        for column in candidates:
            if column.index < len(cells) and (cell := cells[column.index].strip()):
                column.filled += 1
                if len(column.values) <= MOST_CLASSES:
                    column.values.add(cell)
    return rows
