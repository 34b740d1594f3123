"""Reading files of rated word pairs, of analogy questions, and of words with their translations."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from embedcore.errors import InputError
from embedcore.io.archives import is_workbook, single_file
from embedcore.io.decoding import decode
from embedcore.io.delimited import records
from embedcore.io.headers import is_number
from embedcore.io.json_records import is_json
from embedcore.io.source import SOURCE, Source, excerpt, require_memory_to_read, warn
from embedcore.io.table import MOST_COLUMNS, Record, read_table, too_wide, unnamed_column
from embedcore.io.workbook import workbook_records
from embedcore.messages import msg, msg_n
from embedcore.text.scripts import to_nfc

AVERAGE = r"mean|average|avg|median|gold|overall|final|平均[分值]?|均值"
SCORE = r"scores?|similarity|sim|relatedness|ratings?|human|value|分数|得分|评分|相似度"
# Best first: "Human (mean)", then "similarity score", then "SimLex999" or "score_anna".
SCORE_NAMES = [
    re.compile(rf"(?i)^(?=.*({AVERAGE}))({AVERAGE}|{SCORE}|[\W_])+$"),
    re.compile(rf"(?i)^({SCORE}|[\W_])*({SCORE})\W*$"),
    re.compile(rf"(?i)({AVERAGE}).*(score|sim|rating|rater|related)|(score|sim|rating|related).*({AVERAGE})"),
    re.compile(rf"(?i){SCORE}|related|rater|annotator|judge"),
    re.compile(rf"(?i){AVERAGE}"),
]
NOT_A_SCORE = re.compile(
    r"(?i)\b(sd|std|stdev|var|variance)(\b|_)|_(sd|std)\b|assoc|^(n|num)[\W_]|count|^id$"
)
MAX_NAME_LENGTH = 60
SAMPLE_ROWS = 200
MAX_COMPARED = 200  # columns


def evident_score_column(
    name: str, header: list[str], columns: Sequence[Sequence[str]], numeric: list[int]
) -> int | None:
    """The one of the `numeric` columns that has the best name, or else is the mean of the others."""
    usable = [i for i in numeric if not NOT_A_SCORE.search(header[i])]
    for pattern in SCORE_NAMES:
        if named := [i for i in usable if pattern.search(header[i][:MAX_NAME_LENGTH])]:
            break
    found = named[0] if len(named) == 1 else _average_among(usable, columns)
    if found is None and named:
        raise InputError(
            "{name} has several columns of scores: {columns}. Keep only one of them, or add a column "
            "named average.",
            name=name,
            columns=[header[i] for i in named[:6]],
        )
    return found


def score_column(
    name: str, header: list[str], columns: Sequence[Sequence[str]], numeric: list[int], after: int
) -> int:
    """The evident score column, or else the first numeric one after the second word's column, `after`."""
    if not numeric:
        raise InputError("{name} has no column of scores.", name=name)
    candidates = [i for i in numeric if i > after] or numeric[::-1]
    among = [i for i in numeric if i > after or header[i]]  # row numbers have no name
    if (found := evident_score_column(name, header, columns, among)) is not None:
        return found
    if len(candidates) > 1:
        warn(
            msg(
                "{name}: it has several columns of numbers and none is named score, so {column} was used.",
                name=name,
                column=header[candidates[0]] or unnamed_column(candidates[0] + 1),
            )
        )
    return candidates[0]


def parse_score(cell: str) -> float:
    return float(cell.replace(",", ".").replace("−", "-"))


def _average_among(candidates: list[int], columns: Sequence[Sequence[str]]) -> int | None:
    """The column that is the mean of the others in every row, whatever its name."""
    if not 3 <= len(candidates) <= MAX_COMPARED:
        return None
    rows = zip(*(columns[i][:SAMPLE_ROWS] for i in candidates), strict=True)
    scores = np.array([list(map(parse_score, row)) for row in rows if all(map(is_number, row))])
    if not scores.size or not np.isfinite(scores).all():
        return None
    # The mean of the others is also the mean of all. A mean may be rounded to one decimal.
    errors = np.abs(scores - scores.mean(axis=1, keepdims=True)).max(axis=0)
    best = int(errors.argmin())
    return candidates[best] if errors[best] <= min(0.05, errors.max() / 4) else None


Question = tuple[str, str, str, str]
NO_SCORE = re.compile(r"(?i)|n/?a|nan|null|-|[-+]?inf(inity)?|#.*[!?A]")
FAULTY_SCORE = re.compile(r"\D*\d+[.,．]\d+\D*")  # its row is no header, and is refused
WORD_NAMES = re.compile(r"(?i)(word|term|w|token|wort)[ _]?[12ab]")
ANALOGY_HEADER = re.compile(r"(?i)a b c d|a a\* b b\*|(word|w)[ _]?[1a] .*|.* (answer|expected|target)")
SECTION_NAMES = ("section", "category", "type", "relation")
UNNAMED_SECTION = "all"


def load_word_pairs(path: Source) -> list[tuple[str, str, float]]:
    """Read rated word pairs, for `evaluate`.

    Args:
        path: A text file, CSV, JSON or workbook with two words and a rating in each row. The separator,
            header and columns are detected. A row that lacks one of the three is skipped with a warning.

    Returns:
        (word, word, rating) for each row, with the words in their own case.

    >>> import embedcore as ec
    >>> ec.load_word_pairs("pairs.csv")[0]
    ('cat', 'dog', 7.5)
    """
    SOURCE.require(path=path)
    name, rows = _read_rows(path, least=3)
    rated = [cells for _, cells in rows if len(cells) >= 3 and any(map(is_number, cells))]
    if not rated:
        raise _no_pairs(name)
    width = Counter(map(len, rated)).most_common(1)[0][0]
    if width > MOST_COLUMNS:
        raise too_wide(name)
    columns = list(zip(*(cells for cells in rated if len(cells) == width), strict=True))
    numeric = [i for i, cells in enumerate(columns) if 2 * sum(map(is_number, cells)) > len(cells)]
    start = next((i for i, (_, cells) in enumerate(rows) if _is_rated(cells, numeric)), 0)
    header = rows[start - 1][1] if start and len(rows[start - 1][1]) >= width else [""] * width
    if start > 1:
        warn(
            msg_n(
                "{name}: {count:,} line above the first pair was taken for a header.",
                "{name}: {count:,} lines above the first pair were taken for a title and a header.",
                start,
                name=name,
            )
        )
    first, second = _word_columns(name, header[:width], columns, numeric)
    score = score_column(name, header, columns, [i for i in numeric if i not in (first, second)], second)
    pairs, unrated = [], []
    for line, cells in rows[start:]:
        if cells == header:
            continue
        if len(cells) > width and (not is_number(cells[score]) or width == 3):
            raise InputError(
                "{name}: line {line} has {found} fields, but other rows have {width}.",
                name=name,
                line=line,
                found=len(cells),
                width=width,
            )
        cells = cells + [""] * width
        if not (cells[first] and cells[second]) or NO_SCORE.fullmatch(cells[score]):
            unrated.append(line)
        elif is_number(cells[score]) and abs(value := parse_score(cells[score])) < float("inf"):
            pairs.append((cells[first], cells[second], value))
        else:
            raise InputError(
                "{name}: line {line} has {found} in place of a score.",
                name=name,
                line=line,
                found=excerpt(cells[score]),
            )
    if not pairs:
        raise InputError("{name} has no row with both words and a score.", name=name)
    if unrated:
        warn(
            msg_n(
                "{name}: skipped {count:,} row lacking a word or a score, on line {line}.",
                "{name}: skipped {count:,} rows lacking a word or a score, from line {line}.",
                len(unrated),
                name=name,
                line=unrated[0],
            )
        )
    return pairs


def _no_pairs(name: str) -> InputError:
    return InputError("{name} has no word pairs: each row should hold two words and a score.", name=name)


def _is_rated(cells: list[str], numeric: list[int]) -> bool:
    """A header may number its raters' columns, but it names at least one column of numbers."""
    present = [cells[i] for i in numeric if i < len(cells)]
    is_named = any(map(WORD_NAMES.fullmatch, cells))
    return len(cells) >= 3 and all(
        is_number(cell) or NO_SCORE.fullmatch(cell) or (FAULTY_SCORE.fullmatch(cell) and not is_named)
        for cell in present
    )


def _word_columns(
    name: str, header: list[str], columns: list[tuple[str, ...]], numeric: list[int]
) -> tuple[int, int]:
    named = [i for i, cell in enumerate(header) if WORD_NAMES.fullmatch(cell)]
    if len(named) == 2:
        return named[0], named[1]
    words = [i for i, cells in enumerate(columns) if i not in numeric and any(cells)]
    if len(words) < 2:
        raise _no_pairs(name)

    def variety(i: int) -> int:  # a part of speech has few values, and an id such as "p12" is no word
        return len({cell for cell in columns[i] if not re.search(r"\d", cell)})

    return max(itertools.pairwise(words), key=lambda pair: variety(pair[0]) * variety(pair[1]))


def load_analogies(path: Source) -> dict[str, list[Question]]:
    """Read analogy questions, "a is to b as c is to d", for `evaluate`.

    Args:
        path: A file with four words in each row. A line ": name" starts a section.

    Returns:
        {section: [(a, b, c, d), ...]}. Questions before any section are under "all".

    >>> import embedcore as ec
    >>> ec.load_analogies("questions.txt")
    {'family': [('man', 'king', 'woman', 'queen')]}
    """
    SOURCE.require(path=path)
    name, rows = _read_rows(path, least=4)
    sections: dict[str, list[Question]] = {}
    section, section_at = UNNAMED_SECTION, None
    for line, cells in rows:
        words = [cell for cell in cells if cell and cell not in (":", "::")]
        if cells[0].startswith(":") and (len(words) < 4 or cells[0] == ":" or " " in cells[0]):
            section = " ".join(cells).lstrip(":").strip() or UNNAMED_SECTION
            continue
        names = [word.lower() for word in words] if not sections and len(words) == 5 else []
        if named := [n for n in names if n in SECTION_NAMES]:
            section_at = names.index(named[0])
            continue
        if not sections and section == UNNAMED_SECTION:
            if ANALOGY_HEADER.fullmatch(" ".join(words)):
                continue
            if len(words) == 1 and len(rows) > 1:
                warn(
                    msg(
                        "{name}: line {line}, {text}, was taken for a title and skipped.",
                        name=name,
                        line=line,
                        text=excerpt(words[0]),
                    )
                )
                continue
        if section_at is not None and len(words) == 5:
            section = words.pop(section_at)
        if len(words) != 4:
            raise InputError(
                msg_n(
                    "{name}: line {line} has {count:,} word, but an analogy has 4: a b c d.",
                    "{name}: line {line} has {count:,} words, but an analogy has 4: a b c d.",
                    len(words),
                    name=name,
                    line=line,
                )
            )
        sections.setdefault(section, []).append((words[0], words[1], words[2], words[3]))
    if not sections:
        raise InputError("{name} has no analogies: each line should hold four words.", name=name)
    return sections


def load_dictionary(source: Source) -> list[tuple[str, str]]:
    """A word and its translation from each row. A header is read as one more pair, and does no harm."""
    name, rows = _read_rows(source, least=2)
    if not (pairs := [(cells[0], cells[1]) for _, cells in rows if len(cells) > 1 and all(cells[:2])]):
        raise InputError("{name} has no translations: each row should hold two words.", name=name)
    return pairs


def _read_rows(source: Source, least: int) -> tuple[str, list[Record]]:
    """Rows without comments, split by whichever separator most often gives `least` cells or more."""
    with single_file(source) as file:
        if is_workbook(file):
            rows = workbook_records(file)
        elif is_json(text := decode(file), file.suffix):
            table = read_table(file)
            require_memory_to_read(file.name, text.split_bytes("{") * (3 + len(table.columns) / 8))
            rows = [(0, table.columns), *table.rows()]
        else:
            require_memory_to_read(file.name, text.split_bytes("\t;,| "))
            lines = list(text.lines())
            separator = max("\t;,| ", key=lambda mark: _full_rows(_split(lines[:500], mark), least))
            rows = _split(lines, separator)
    cleaned = []
    for line, cells in rows:
        cells = [to_nfc(cell.strip()) for cell in cells]
        while not cells[-1]:
            cells.pop()
        if not _is_comment(cells):
            cleaned.append((line, cells))
        elif not cleaned or cleaned[-1][0] < 0:  # the last comment above the data may name the columns
            cleaned = [(-line, [cells[0].lstrip("# "), *cells[1:]])] if least == 3 else []
    return file.name, [row for row in cleaned if row[0] >= 0 or not any(map(is_number, row[1]))]


def _is_comment(cells: list[str]) -> bool:
    """A hashtag with a score is a word."""
    if not cells[0].startswith("#"):
        return False
    return not (re.match(r"#\w+$", cells[0]) and len(cells) == 3 and is_number(cells[2]))


def _split(lines: list[str], separator: str) -> list[Record]:
    if separator != " ":
        return list(records(lines, separator))
    return [(number, line.split()) for number, line in enumerate(lines, 1) if line.strip()]


def _full_rows(rows: list[Record], least: int) -> int:
    data = (cells for _, cells in rows if not cells[0].startswith(("#", ":")))
    return sum(len(cells) >= least and (least != 3 or any(map(is_number, cells))) for cells in data)
