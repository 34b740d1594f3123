"""What other programs and spreadsheets do to the words: padding, quotes and a row of totals."""

import re
from collections import Counter
from collections.abc import Container

import numpy as np

from embedcore.files.source import excerpt, warn
from embedcore.messages import msg, msg_n
from embedcore.vectors.readers.rows import Rows

TOTAL = re.compile(r"(?i)((grand |sub-?)?totals?|sum|summe|gesamt|合计|总计|合計|總計) ?:?")
R_WORD = re.compile(r'(?s)(?:"\d+"[ \t]+)?"(.*)"')  # after the row's number, if it is a data frame's


def trim_words(name: str, words: list[str], exact: Container[int] = ()) -> list[str]:
    """`exact` holds the rows to leave alone. Padding that tells two words apart stays too."""
    trimmed = [word if row in exact else word.strip() or word for row, word in enumerate(words)]
    if trimmed == words:
        return words
    pairs = list(zip(trimmed, words, strict=True))
    spellings = Counter(short for short, _ in set(pairs))
    if kept := [word for short, word in pairs if short != word and spellings[short] > 1]:
        warn(
            msg_n(
                "{name}: {count:,} word, {word}, kept its spaces, which tell it from another.",
                "{name}: {count:,} words, such as {word}, kept their spaces, which tell them from others.",
                len(kept),
                name=name,
                word=excerpt(kept[0]),
            )
        )
    return [word if spellings[short] > 1 else short for short, word in pairs]


def unquoted(words: list[str]) -> list[str]:
    """Without the quotes of R's write.table, if every word has them."""
    if not all(map(R_WORD.fullmatch, words)):
        return words
    return [re.sub(r'\\"|""', '"', R_WORD.sub(r"\1", word)) for word in words]


def is_total(cell: str) -> bool:
    return TOTAL.fullmatch(cell.strip()) is not None


def skip_total(name: str, line: int, word: str) -> None:
    warn(
        msg(
            "{name}: line {line}, {word}, was taken for a row of totals and skipped.",
            name=name,
            line=line,
            word=excerpt(word.strip()),
        )
    )


def check_last_row(rows: Rows, in_spreadsheet: bool) -> None:
    """Total is also a word, so its row goes only if it has the sums. A spreadsheet's capital is a hint."""
    if len(rows.words) < 2 or rows.room == 0 or not is_total(word := rows.words[-1]):
        return
    if _ends_in_sums(rows.matrix()):
        rows.drop_last()
        warn(
            msg(
                "{name}: the last row, {word}, holds the sums of the others, and was skipped.",
                name=rows.name,
                word=excerpt(word),
            )
        )
    elif in_spreadsheet and word[0].isupper():
        warn(
            msg(
                "{name}: the last row, {word}, looks like a row of totals, but was read as a word. "
                "To leave it out, delete it or read only the first {count:,} (limit= in Python).",
                name=rows.name,
                word=excerpt(word),
                count=len(rows.words) - 1,
            )
        )


def _ends_in_sums(matrix: np.ndarray) -> bool:
    """To within rounding, which any row of tiny numbers would be."""
    sums, last = matrix[:-1].sum(axis=0, dtype=np.float64), matrix[-1]
    return len(matrix) > 2 and np.abs(last).max() > 0.1 and np.allclose(sums, last, rtol=0.001, atol=0.005)
