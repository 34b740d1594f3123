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


def warn_of_total(rows: Rows, in_spreadsheet: bool) -> None:
    """Total is also a word, so the row stays. Its sums give it away, or in a spreadsheet its capital."""
    if len(rows.words) < 2 or rows.room == 0 or not is_total(word := rows.words[-1]):
        return
    matrix = rows.matrix()
    above, last = matrix[:-1], matrix[-1]
    is_sum = len(above) > 1 and np.allclose(above.sum(axis=0, dtype=np.float64), last, rtol=0.001, atol=0.005)
    if is_sum or (in_spreadsheet and word[0].isupper()):
        warn(
            msg(
                "{name}: the last row, {word}, looks like a row of totals, but was read as a word. "
                "To leave it out, delete it or read only the first {count:,} (limit= in Python).",
                name=rows.name,
                word=excerpt(word),
                count=len(above),
            )
        )
