"""Telling a table's header from its title rows and its data."""

# ruff: noqa: SIM905 (as literals, the lists of names would take a line a word)

import itertools
import re
from collections import Counter
from statistics import median

TEXT_NAMES = (
    "text|texts|sentence|sentences|content|body|review|reviews|comment|comments|message|tweet|document|"
    "abstract|description|utterance|satz|texte|texto|文本|内容|评论|句子"
).split("|")
LABEL_NAMES = (
    "label|labels|class|category|sentiment|topic|polarity|target|tag|rating|stars|kategorie|标签|类别"
).split("|")
TITLE_NAMES = ["title", "ti", "article title", "document title"]  # not translated
SOURCE_NAMES = ["source", "src"]
TARGET_NAMES = ["target", "tgt", "trg", "translation"]
OTHER_NAMES = (
    "id|index|title|date|author|url|word|word1|word2|word 1|word 2|score|en|de|zh|fr|english|german|chinese|"
    "file|filename|file_name|french|spanish|deutsch|englisch|中文|英文"
).split("|")
KNOWN_NAMES = {*TEXT_NAMES, *LABEL_NAMES, *SOURCE_NAMES, *TARGET_NAMES, *OTHER_NAMES}
NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
WORD_OR_HAN = re.compile(r"[\u3400-\u9fff]{1,2}|[^\W\d_]+")
MOST_TITLE_ROWS = 20
DATE = re.compile(r"\d{1,4}[-/.年] ?\d{1,2}[-/.月] ?\d{1,4}(?!\d).{0,30}")
IMPORT_ID = re.compile(r"""\s*\{\s*["']+ImportId["']""")
# Qualtrics fills these columns itself, with a digit or an underscore in every cell.
SURVEY_COLUMN = re.compile(r"(?i)(start|end|recorded)date|responseid|duration \(in seconds\)|V1")
QUESTION_ID = re.compile(r"Q(ID)?\d[\w.#]*")


def is_column_name(cell: str) -> bool:
    return len(cell) < 40 and cell.strip().lower() in KNOWN_NAMES


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell.strip()) is not None


def word_count(cell: str) -> int:
    """Rough, and 0 for a link, so that the column of prose stands out."""
    return 0 if re.fullmatch(r"\w+://\S+", cell) else len(WORD_OR_HAN.findall(cell[:2000]))


def count_filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_question(cell: str) -> bool:
    return cell.rstrip().endswith(("?", "？"))


def survey_header(rows: list[list[str]]) -> tuple[int, int]:
    """The row of a survey's column names, and how many more rows its header has. 0 for any other table.

    Qualtrics adds the questions and, in CSV, their ImportIds. SurveyMonkey adds the kinds of answer.
    """
    for i, row in enumerate(rows[1:8], 1):
        if any(map(IMPORT_ID.match, row)):
            start = i - 2 if i > 1 and 2 * count_filled(rows[i - 2]) > count_filled(row) else i - 1
            return start, i - start
    for i, (names, second) in enumerate(itertools.pairwise(rows[:6])):
        pairs = [(name.strip(), cell.strip()) for name, cell in zip(names, second, strict=False)]
        own = [
            cell
            for name, cell in pairs
            if SURVEY_COLUMN.fullmatch(name) and (name != "V1" or cell == "ResponseID")
        ]
        questions = [cell for name, cell in pairs if QUESTION_ID.fullmatch(name)]
        if (
            (own and all(cell and not re.search(r"[\d_]", cell) for cell in own))
            or (questions and not own and all(map(_is_question, questions)))
            or ("Open-Ended Response" in second and not second[0].strip())
        ):
            return i, 1
    return 0, 0


def find_start(rows: list[list[str]]) -> tuple[int, bool]:
    """The first row after any titles, and whether it is a header."""
    usual = Counter(map(count_filled, reversed(rows))).most_common(1)[0][0]
    top = rows[:MOST_TITLE_ROWS]
    first = next((i for i, row in enumerate(top) if count_filled(row) >= min(usual, max(2, usual - 1))), 0)
    # Notes such as "Exported,Monday" can be as wide as the table, so look below them for familiar names.
    for i in range(min(len(top), first + 7)):
        names = {cell.strip().lower() for cell in rows[i]}
        is_named = len(names & KNOWN_NAMES) > 1 or (usual == 1 and i < 4 and not names.isdisjoint(TEXT_NAMES))
        if is_named and count_filled(rows[i]) >= usual and _could_be_header(rows[i], rows[i + 1 :]):
            return i, True
    for i in (max(first, _above_numbers(rows)), first, 0 if count_filled(rows[0]) > 1 else first):
        if _is_header(rows[i], rows[i + 1 :]):
            return i, True
    return first, False


def _above_numbers(rows: list[list[str]]) -> int:
    """The row above the one where the columns of numbers begin, if that is near the top."""
    lower = rows[len(rows) // 2 + 1 :]
    columns = {i: column_cells(lower, i) for i in range(len(rows[-1]))}
    numeric = [i for i, cells in columns.items() if cells and all(map(is_number, cells))]
    starts = (n for n, row in enumerate(rows[:8]) if all(i < len(row) and is_number(row[i]) for i in numeric))
    return max(next(starts, 0) - 1, 0)


def is_uncertain_header(header: list[str], body: list[list[str]]) -> bool:
    """Whether only the shortness of its cells marks this row as a header."""
    is_namelike = any(is_column_name(cell) or is_number(cell) or "_" in cell for cell in header)
    return not is_namelike and not any(
        is_number(cell) or DATE.fullmatch(cell) for row in body[:1] for cell in row
    )


def column_cells(body: list[list[str]], i: int) -> list[str]:
    return [row[i].strip() for row in body if i < len(row) and row[i].strip()]


def _could_be_header(row: list[str], body: list[list[str]]) -> bool:
    body = [other for other in body if other != row]
    return not any(is_number(cell) or cell.strip() in column_cells(body, i) for i, cell in enumerate(row))


def _names_a_form(names: list[str], body: list[list[str]]) -> bool:
    """A form names its columns by whole questions, beside a column of timestamps unless that was deleted."""
    columns = [(name, cells) for i, name in enumerate(names) if name and (cells := column_cells(body, i))]
    if any(not re.search(r"\d", name) and all(map(DATE.fullmatch, cells)) for name, cells in columns):
        return True
    return len(columns) > 1 and all(
        _is_question(name) and not _is_question(cells[0]) for name, cells in columns
    )


def _is_header(row: list[str], body: list[list[str]]) -> bool:
    names = [cell.strip() for cell in row]
    if len(row) > 1 and [name for name in names if name] == [str(i) for i in range(count_filled(row))]:
        return True  # pandas numbers the columns that have no name
    if not _could_be_header(row, body):
        return False
    if any(map(is_column_name, row)) or _names_a_form(names, [other for other in body if other != row]):
        return True
    unlike = []
    for i, name in enumerate(names):
        if not name or not (column := column_cells(body, i)):
            continue
        words, usual_words = len(name.split()), median(map(word_count, column))
        if all(map(is_number, column)):
            if not re.search(r"\d", name) or len(name) > 3:
                return True
        elif name.endswith((".", "!", "。")) or word_count(name) >= max(3, usual_words):
            return False
        else:
            is_category = len(set(column)) <= len(column) / 2
            unlike.append((words == 1 and usual_words >= 3) or (is_category and len(row) > 1))
    if len(row) == 1:
        return any(unlike) and bool(re.search(r"_|[a-z][A-Z]", names[0]))
    return any(unlike)
