"""Sentences and their translations: a table, lines of `a ||| b`, or files that are aligned by line."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from embedcore.arguments import STRING
from embedcore.errors import InputError
from embedcore.io import headers
from embedcore.io.archives import files_in, single_file, without_documentation
from embedcore.io.decoding import decode
from embedcore.io.delimited import DELIMITED, csv
from embedcore.io.source import SOURCE, File, Source, Upload, check_size, require_memory_to_read, warn
from embedcore.io.table import Record, Table, read_table, table_suffixes, unnamed_column
from embedcore.messages import msg, msg_n, option
from embedcore.resources.storage import as_path
from embedcore.text.two_columns import (
    COLUMN,
    Column,
    first_lines,
    paired_cells,
    two_columns_or_more,
    whole_lines,
)

BARS = "|||"
OPUS_EXTRAS = (".ids", ".xml", ".scores")  # beside the two languages in a download from OPUS


@dataclass(frozen=True)
class Pairs:
    source: list[str] = field(repr=False)
    target: list[str] = field(repr=False)
    columns: list[str]  # for two files, the parts of their names that differ
    source_column: str
    target_column: str
    encoding: str


def load_parallel(
    path: Source,
    second: Source | None = None,
    source_column: Column = None,
    target_column: Column = None,
    encoding: str | None = None,
) -> Pairs:
    """Read sentences and their translations, as `align` takes them.

    Args:
        path: A table, a file of `source ||| target` lines, the first of two files that are aligned by line,
            or a folder or archive that holds both.
        second: The second of two files that are aligned by line.
        source_column: The name, or position from 0, of the column of source sentences. By default it is
            guessed. Two files are named by the parts of their names that differ, such as "de" and "en".
        target_column: The same for the translations.
        encoding: The text's encoding, such as "gb18030". By default it is detected.

    Returns:
        A `Pairs`: `source` and `target` are lists of strings of one length, and `columns`, `source_column`,
        `target_column` and `encoding` say what was read.

    >>> import embedcore as ec
    >>> pairs = ec.load_parallel("english.txt", "german.txt")
    >>> pairs.source[0], pairs.target[0]
    ('The cat sleeps.', 'Die Katze schläft.')
    """
    SOURCE.require(path=path)
    SOURCE.or_none().require(second=second)
    COLUMN.require(source_column=source_column, target_column=target_column)
    STRING.or_none().require(encoding=encoding)
    if second is not None:
        with single_file(path) as first, single_file(second) as other:
            for file in filter(_has_columns, (first, other)):
                raise InputError(
                    "{name} has two columns or more, so it is not one language of a pair of files. Give one "
                    "table of pairs at a time, or two files with one language in each.",
                    name=file.name,
                )
            return _from_files([first, other], source_column, target_column, encoding)
    with files_in(path) as files:
        files = without_documentation(files)
        files = [file for file in files if file.suffix not in OPUS_EXTRAS] or files
        if len(files) == 1:
            return _from_table(_table(files[0], encoding), source_column, target_column)
        name = path.name if isinstance(path, Upload) else as_path(path).absolute().name
        if len(files) > 2 or any(_holds_both_sides(file) for file in files):
            raise InputError(
                "{name} holds {count:,} files, including {names}. Give one file of pairs, or two files "
                "with one language in each.",
                name=name,
                count=len(files),
                names=[file.name for file in files[:4]],
            )
        pairs = _from_files(files, source_column, target_column, encoding)
    if source_column is None and target_column is None:
        warn(
            msg(
                "{name}: {source!r} was taken for the source and {target!r} for the target. "
                "To change that, set {control}.",
                control=option("source_column", msg("Source column")),
                name=name,
                source=pairs.source_column,
                target=pairs.target_column,
            )
        )
    return pairs


def _has_bars(file: File) -> bool:
    top = first_lines(file)
    return 2 * sum(BARS in line for line in top) > len(top)


def _has_columns(file: File) -> bool:
    """Whether its first lines are rows of a table. Prose has commas too, but unevenly, or before a space."""
    if file.suffix in table_suffixes() - {*DELIMITED.suffixes} or _has_bars(file):
        return True
    top = [line.strip() for line in first_lines(file)]
    if 2 * sum("\t" in line for line in top) > len(top):
        return True
    if file.suffix not in DELIMITED.suffixes:
        top = [re.sub("[,;] ", " ", line) for line in top]
    for delimiter in ",;":
        rows = csv.reader(top, delimiter=delimiter)
        widths = Counter(map(len, rows))
        if any(width > 1 and count >= 0.8 * widths.total() for width, count in widths.items()):
            return True
    return False


def _holds_both_sides(file: File) -> bool:
    return file.suffix in DELIMITED.suffixes or _has_columns(file)


def is_one_language(source: Source) -> bool:
    """Whether it may be one of two files that are aligned by line."""
    with files_in(source) as files:
        files = without_documentation(files)
        return len(files) == 1 and not _has_columns(files[0])


def _table(file: File, encoding: str | None) -> Table:
    if not _has_bars(file):
        advice = msg(
            "It needs two columns: a sentence and its translation, separated by a tab, a comma or |||. "
            "Or give the translations as a second file."
        )
        return two_columns_or_more(read_table(file, encoding), advice)
    text = decode(file, encoding)
    rows = [(number, line.split(BARS)) for number, line in enumerate(whole_lines(text), 1) if line]
    width = max(2, Counter(len(cells) for _, cells in rows).most_common(1)[0][0] if rows else 0)
    columns = [unnamed_column(i + 1) for i in range(width)]
    names = [cell.strip() for cell in rows[0][1]] if rows else []
    if has_header := len(set(names)) == len(names) == width and all(map(headers.is_column_name, names)):
        columns, rows = names, rows[1:]
    return Table(file.name, columns, lambda: rows, text.encoding, has_header)


def _sides(table: Table, usual: list[int], source: Column, target: Column) -> tuple[int, int]:
    left = None if source is None else table.index(source)
    right = None if target is None else table.index(target)
    left = next(i for i in usual if i != right) if left is None else left
    return left, next(i for i in reversed(usual) if i != left) if right is None else right


def _from_table(table: Table, source_column: Column, target_column: Column) -> Pairs:
    """A pair with a side missing is refused: every later pair may be out of step."""
    left, right = _sides(table, _sentence_columns(table), source_column, target_column)
    rows = paired_cells(table, left, right)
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
    return _pairs(table, left, right, rows)


def _from_files(
    files: list[File], source_column: Column, target_column: Column, encoding: str | None
) -> Pairs:
    """Equal numbers of lines vouch for the alignment, so a line that is blank on one side is only skipped."""
    name = msg("{first} and {second}", first=files[0].name, second=files[1].name)
    check_size(msg("The text of {names}", names=name), sum(file.size for file in files))
    texts = [decode(file, encoding) for file in files]
    require_memory_to_read(name, sum(text.split_bytes() for text in texts))
    sides = [list(whole_lines(text)) for text in texts]
    shared = min(map(len, sides))
    if any(any(side[shared:]) for side in sides):
        first, second = (msg_n("{count:,} line", "{count:,} lines", len(side)) for side in sides)
        raise InputError(
            "The files have unequal numbers of lines: {first} has {first_lines}, and {second} has "
            "{second_lines}. Each sentence must be on the same line as its translation.",
            first=files[0].name,
            first_lines=first,
            second=files[1].name,
            second_lines=second,
        )

    def records() -> Iterator[Record]:
        return enumerate(map(list, zip(*sides, strict=False)), 1)

    table = Table(name, _languages(files), records, texts[0].encoding)
    left, right = _sides(table, _named_columns(table) or [0, 1], source_column, target_column)
    rows = paired_cells(table, left, right)
    pairs = _pairs(table, left, right, [row for row in rows if all(row)])
    if halves := [row[0] for row in rows if not all(row)]:
        warn(
            msg_n(
                "{name}: skipped {count:,} pair with a blank side, on line {line}.",
                "{name}: skipped {count:,} pairs with a blank side, the first on line {line}.",
                len(halves),
                name=name,
                line=halves[0],
            )
        )
    return pairs


def _pairs(table: Table, left: int, right: int, rows: list[tuple[int, str, str]]) -> Pairs:
    if not rows:
        raise InputError("There are no sentence pairs in {name}.", name=table.name)
    sources, targets = [row[1] for row in rows], [row[2] for row in rows]
    return Pairs(sources, targets, table.columns, table.columns[left], table.columns[right], table.encoding)


def _languages(files: list[File]) -> list[str]:
    """The parts of two names that differ: de and en, for talks.de.txt and talks.en.txt."""
    parts = [re.split(r"([-_./\\])", file.name) for file in files]
    start = _shared_start(*parts)
    end = _shared_start(*(part[start:][::-1] for part in parts))
    names = ["".join(part[start : len(part) - end]) for part in parts]
    return names if all(names) else [unnamed_column(1), unnamed_column(2)]


def _shared_start(*lists: list[str]) -> int:
    return sum(1 for _ in itertools.takewhile(lambda parts: len(set(parts)) == 1, zip(*lists, strict=False)))


def _named_columns(table: Table) -> list[int]:
    source, target = table.named(headers.SOURCE_NAMES), table.named(headers.TARGET_NAMES)
    return [] if source is None or target is None else [source, target]


def _sentence_columns(table: Table) -> list[int]:
    """Those named source and target, or else the first two of varied prose."""
    if named := _named_columns(table):
        return named
    merits = [
        words * len(set(cells)) for words, cells in zip(table.mean_word_counts, table.sample, strict=True)
    ]
    ranked = sorted(range(len(merits)), key=lambda i: -merits[i])
    # Tatoeba's third column, the attribution, is longer than the sentences.
    return [i for i in sorted(ranked) if merits[i] >= merits[ranked[1]] / 2][:2]
