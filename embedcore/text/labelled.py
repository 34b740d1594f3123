"""Tables of labelled texts, and of sentences with their translations."""

import unicodedata
from dataclasses import dataclass

from embedcore.errors import InputError
from embedcore.files import headers
from embedcore.files.archives import only_file
from embedcore.files.source import Source, warn
from embedcore.files.table import Table, read_table
from embedcore.messages import msg, msg_n, sentences


@dataclass(frozen=True)
class Labelled:
    texts: list[str]
    labels: list[str]
    columns: list[str]
    text_column: str
    label_column: str
    encoding: str


@dataclass(frozen=True)
class Pairs:
    source: list[str]
    target: list[str]
    columns: list[str]
    source_column: str
    target_column: str
    encoding: str


def read_labelled(
    source: Source,
    text_column: str | int | None = None,
    label_column: str | int | None = None,
    encoding: str | None = None,
) -> Labelled:
    """Texts and their labels. A row that lacks either is skipped, with a warning."""
    table = _two_columns_or_more(
        source, encoding, msg("It needs two: a text and its label, separated by a tab or a comma.")
    )
    label = table.named(["label"]) if label_column is None else table.index(label_column)
    text = table.text_index(besides=label) if text_column is None else table.index(text_column)
    if label is None or (label == text and label_column is None):
        label = _label_index(table, text)
    if text_column is None and table.sample[text] and all(map(headers.is_number, table.sample[text])):
        raise InputError(
            "{name} has no column of text among {columns}.", name=table.name, columns=table.columns
        )
    rows = _cells(table, text, label)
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
    texts, labels = [row[1] for row in rows], [row[2] for row in rows]
    _warn_of_respellings(table.name, labels)
    return Labelled(texts, labels, table.columns, table.columns[text], table.columns[label], table.encoding)


def read_pairs(
    source: Source,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    encoding: str | None = None,
) -> Pairs:
    """Sentence pairs. One with a side missing is refused: every later pair may be out of step."""
    table = _two_columns_or_more(
        source, encoding, msg("It needs two: a sentence and its translation, separated by a tab or a comma.")
    )
    left = None if source_column is None else table.index(source_column)
    right = None if target_column is None else table.index(target_column)
    sides = _sentence_columns(table)
    left = next(i for i in sides if i != right) if left is None else left
    right = next(i for i in reversed(sides) if i != left) if right is None else right
    rows = _cells(table, left, right)
    if not rows:
        raise InputError("{name} has no sentence pairs.", name=table.name)
    sources, targets = [row[1] for row in rows], [row[2] for row in rows]
    for line, *cells in rows:
        if not all(cells):
            raise InputError(
                "{name}: line {line} has one side missing, in column {column!r}. "
                "The columns have {sources:,} source and {targets:,} target sentences; "
                "fill in or remove such rows.",
                name=table.name,
                line=line,
                column=table.columns[right if cells[0] else left],
                sources=sum(map(bool, sources)),
                targets=sum(map(bool, targets)),
            )
    return Pairs(sources, targets, table.columns, table.columns[left], table.columns[right], table.encoding)


def _two_columns_or_more(source: Source, encoding: str | None, advice: str) -> Table:
    with only_file(source) as file:
        table = read_table(file, encoding)
    if not any(table.sample):
        raise InputError("{name} is empty: it has no rows of data.", name=table.name)
    if len(table.columns) < 2:
        raise InputError(sentences(msg("{name} has only one column.", name=table.name), advice))
    return table


def _cells(table: Table, first: int, second: int) -> list[tuple[int, str, str]]:
    """The line and both cells of each row that has either."""
    if first == second:
        raise InputError(
            "Choose two different columns of {name}, not {column!r} twice.",
            name=table.name,
            column=table.columns[first],
        )
    rows = ((line, _tidy(cells[first]), _tidy(cells[second])) for line, cells in table.rows())
    return [row for row in rows if row[1] or row[2]]


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(cell.split()))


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


def _label_index(table: Table, text: int) -> int:
    """A column with a name such as sentiment, or else the one with the fewest values that still vary."""
    if (named := table.named(headers.LABEL_NAMES, besides=text)) is not None:
        return named

    def unlikeliness(i: int) -> tuple[bool, bool, int, int]:
        distinct = len(set(table.sample[i]))
        # Sorted data can show one label all through the sample, which is still likelier than an id.
        return distinct in (0, len(table.sample[i])), distinct == 1, distinct, -i

    return min((i for i in range(len(table.columns)) if i != text), key=unlikeliness)


def _sentence_columns(table: Table) -> list[int]:
    """Those named source and target, or else the first two of varied prose."""
    source, target = table.named(headers.SOURCE_NAMES), table.named(headers.TARGET_NAMES)
    if source is not None and target is not None:
        return [source, target]
    merits = [words * len(set(cells)) for words, cells in zip(table.wordiness, table.sample, strict=True)]
    ranked = sorted(range(len(merits)), key=lambda i: -merits[i])
    # Tatoeba's third column, the attribution, is longer than the sentences.
    return [i for i in sorted(ranked) if merits[i] >= merits[ranked[1]] / 2][:2]
