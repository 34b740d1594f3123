"""A word and its numbers on each line: word2vec text and fastText .vec with a header, GloVe without."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from embedcore.errors import InputError
from embedcore.io.registry import FALLBACK
from embedcore.io.source import excerpt, warn
from embedcore.messages import msg, msg_n
from embedcore.vectors.formats import HEADER, VectorFile, VectorFormat
from embedcore.vectors.formats.collector import R_WORD, RowCollector, drop_totals_row, unquoted
from embedcore.vectors.formats.lines import (
    NUMBER,
    Line,
    as_block,
    batches,
    has_rows_of_numbers,
    not_a_number,
    number_lines,
    numbered_lines,
    parse_block,
    trailing_numbers,
    writable_words,
    wrong_width,
)
from embedcore.vectors.word_table import WordTable

ENDS_IN_COORDINATE = re.compile(rb" (-[\d.]+|0\.\d+|\d+\.\d{3,}|[\d.]+e-\d+|nan)$")
R_HEADER = re.compile(rb'"[^"]*"([ \t]+"[^"]*")*\s*')
TOP_LINES = 30


def _read(source: VectorFile) -> WordTable:
    file = source.file
    if b"\0" in file.head:
        raise InputError("{name} is binary data, but not word2vec binary or a saved run.", name=file.name)
    with file.opened() as stream:
        return _read_lines(numbered_lines(file, stream), file.name, source.limit)


def _read_lines(lines: Iterator[Line], name: str, limit: int | None) -> WordTable:
    top = list(itertools.islice(lines, TOP_LINES))
    top, promised, dim = _layout(top, name)
    rows, last = RowCollector(name, dim, limit, promised), (0, b"\n")
    for batch in batches(itertools.chain(top, lines), rows):
        fields = [line.split(None, 1) for _, line in batch]
        block = parse_block([parts[1] if len(parts) == 2 else b"" for parts in fields], dim)
        rows.add(*(_parse_slowly(batch, rows) if block is None else ([parts[0] for parts in fields], block)))
        last = batch[-1]
    if rows.room != 0 and len(rows.words) < (promised or 0) - 1 and not last[1].endswith(b"\n"):
        raise InputError(
            "{name} is cut off in line {line}: its header says {promised:,} words.",
            name=name,
            line=last[0],
            promised=promised,
        )
    rows.words = unquoted(rows.words)
    if promised is None:
        drop_totals_row(rows, in_spreadsheet=False)
    return rows.table()


def _layout(top: list[Line], name: str) -> tuple[list[Line], int | None, int]:
    """The lines below any header, the number of words promised, and the dimension."""
    counts = [trailing_numbers(line) for _, line in top]
    _refuse_other_layouts(top, counts, name)
    usual = Counter(sorted(filter(None, counts))).most_common(1)[0][0]
    for start, (number, line) in enumerate(top):
        if header := HEADER.fullmatch(line):
            promised, dim = map(int, header.groups())
            below = counts[start + 1 :]
            if below and dim not in below and len(below) > 1 and min(below) == max(below) > 0:
                if below[0] == 1 and start + 1 < len(top) and promised != len(below):
                    return top[start:], None, 1  # no header: a word that is a number, with one coordinate
                warn(
                    msg_n(
                        "{name}: the header says {count:,} dimension, but the rows have {found:,}.",
                        "{name}: the header says {count:,} dimensions, but the rows have {found:,}.",
                        dim,
                        name=name,
                        found=below[0],
                    )
                )
                dim = below[0]
            if dim == 0:
                raise InputError("{name} holds no vectors: its header says 0 dimensions.", name=name)
            return top[start + 1 :], promised, dim
        if R_HEADER.fullmatch(line) and line.count(b'"') >= 2 * usual:
            continue
        if not _is_stray(line, counts[start], usual):
            return top[start:], None, usual
        warn(
            msg(
                "{name}: line {line}, {text}, was taken for a header and skipped.",
                name=name,
                line=number,
                text=excerpt(line.strip()),
            )
        )
    raise InputError("{name} holds no vectors.", name=name)


def _is_stray(line: bytes, numbers: int, dim: int) -> bool:
    """Whether a line above the vectors is a title, a comment or the names of columns."""
    fields = line.split()
    numbered = [[b"%d" % i for i in range(first, first + dim)] for first in (0, 1)]
    if dim > 2 and fields[-dim:] in numbered:
        return len(fields) == dim or fields[0].lower() in (b"word", b"token", b"words", b'""')
    has_coordinates = any(NUMBER.fullmatch(field) and b"." in field for field in fields[1:])
    return numbers < dim and (line.startswith(b"# ") or not (has_coordinates or numbers > 1))


def _refuse_other_layouts(top: list[Line], counts: list[int], name: str) -> None:
    body = [(line, count) for (_, line), count in zip(top, counts, strict=True)]
    body = body[1:] if body and HEADER.fullmatch(body[0][0]) else body
    if not body:
        raise InputError("{name} holds no vectors: it is empty or cut off.", name=name)
    if 2 * sum(count > 0 for _, count in body) >= len(body):
        return
    if any(re.search(rb"\s\d+:[-+.\d][-+.\deE]*\s*$", line) for line, _ in body):
        raise InputError(
            "{name} is in a sparse index:value format. Write every number of each vector.", name=name
        )
    if any(re.search(rb"\s-?\d+,\d+\s+-?\d+(,\d+)?\s", line) for line, _ in body):
        raise InputError("{name} has decimal commas. Write its numbers with points, as in 0.5.", name=name)
    raise InputError(
        "{name} is not a file of word vectors: each line should be a word and its numbers, not {text}.",
        name=name,
        text=excerpt(next(line for line, count in body if not count).strip()),
    )


def _parse_slowly(batch: list[Line], rows: RowCollector) -> tuple[list[bytes], np.ndarray]:
    """Take the last `dim` fields of each line as the vector, so that a word may hold spaces."""
    words, numbers, dim = [], [], rows.dim
    for number, line in batch:
        word, *fields = line.rsplit(None, dim)
        if len(fields) == dim and (values := _floats(fields)) is not None:
            word = word.strip()
            has_tab = b"\t" in word and not R_WORD.fullmatch(word.decode(errors="replace"))
            if has_tab or (ENDS_IN_COORDINATE.search(word) and not line.startswith(word + b"\t")):
                raise _bad_line(rows, number, line)
            if re.search(rb" \d+\.\d+$", word):
                warn(
                    msg(
                        "{name}: line {line} was read as the word {word}; check it.",
                        name=rows.name,
                        line=number,
                        word=excerpt(word),
                    )
                )
        elif line[:1] == b" " and len(fields) == dim - 1 and (values := _floats([word, *fields])):
            word = b" "  # models of characters have a vector for the space
        elif (header := HEADER.fullmatch(line)) and int(header[2]) == dim:
            warn(msg("{name}: line {line} is a stray header and was skipped.", name=rows.name, line=number))
            rows.promised = rows.promised and rows.promised + int(header[1])
            continue
        else:
            raise _bad_line(rows, number, line)
        words.append(word)
        numbers.append(values)
    return words, as_block(numbers, dim)


def _floats(fields: list[bytes]) -> list[float] | None:
    try:
        return list(map(float, fields))
    except ValueError:
        return None


def _bad_line(rows: RowCollector, number: int, line: bytes) -> InputError:
    fields, found = line.split(), trailing_numbers(line)
    if found < rows.dim < len(fields) and line.endswith(b"\n"):
        return not_a_number(rows.name, number, fields[-found - 1])
    if found == rows.dim:
        return InputError(
            "{name}: line {line} has a tab in its word, or a number that is misspelt.",
            name=rows.name,
            line=number,
        )
    return wrong_width(rows.name, number, found, rows.dim)


def _write(vectors: WordTable) -> Iterator[bytes]:
    yield f"{len(vectors)} {vectors.dim}\n".encode()
    words = writable_words(vectors.words, r" \t-\r", WORD2VEC_TEXT.label)
    for word, numbers in zip(words, number_lines(vectors, b" "), strict=True):
        yield b"%b %b\n" % (word.encode(), numbers)


WORD2VEC_TEXT = VectorFormat(
    label=msg("word2vec text"),
    suffixes=(".vec", ".txt"),
    precedence=FALLBACK,
    sniff=lambda source: True,
    holds_vectors=has_rows_of_numbers,
    read=_read,
    write=_write,
)
