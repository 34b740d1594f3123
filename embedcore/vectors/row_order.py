"""What the order of the rows means. A run lists frequent words first, but a file may use any order."""

import numpy as np

from embedcore.text.vocabulary import is_chinese_vocabulary
from embedcore.vectors.origin import INIT
from embedcore.vectors.word_table import WordTable

SAMPLED = 200
FEWEST_STOP_WORDS = 20
LEADING_SHARE = 0.05  # of the rows; a list by frequency has half of its stop words within far less


def is_by_frequency(table: WordTable) -> bool:
    """Only counts can vouch for it."""
    counts = table.origin.counts
    return counts is not None and bool((counts[:-1] >= counts[1:]).all())


def has_known_order(table: WordTable) -> bool:
    """By frequency, or as continued training leaves it: by frequency in its corpus, then the other words."""
    return table.origin.counts is not None or INIT in table.origin.settings


def evenly_spread(total: int, count: int) -> np.ndarray:
    return np.linspace(0, total - 1, min(count, total)).round().astype(np.intp)


def _sorts_alphabetically(table: WordTable) -> bool:
    """Roughly, as programs disagree on capitals, accents and punctuation."""
    if len(table) < SAMPLED:
        return False
    sample = [table.words[row] for row in evenly_spread(len(table), SAMPLED)]
    orders = (np.argsort(np.array(keys, object)) for keys in (sample, [word.lower() for word in sample]))
    return any(abs(np.corrcoef(order, range(SAMPLED))[0, 1]) > 0.9 for order in orders)


def is_alphabetical(table: WordTable) -> bool:
    return not has_known_order(table) and _sorts_alphabetically(table)


def may_end_in_common_words(table: WordTable) -> bool:
    """Whether the last rows are no rarer than the first: they are sorted, or stop words lie anywhere."""
    from embedcore.text.word_lists import LANGUAGES, stop_words_of  # here, so that training runs without it

    if table.origin.counts is not None:
        return False
    found = ([table.index[word] for word in table.index.keys() & stop_words_of(name)] for name in LANGUAGES)
    medians = [np.median(rows) for rows in found if len(rows) >= FEWEST_STOP_WORDS]
    return _sorts_alphabetically(table) or bool(min(medians, default=0) > LEADING_SHARE * len(table))


def leading_rows(table: WordTable, count: int) -> list[int]:
    """The rows to take when only some fit: the first, or an even sample of an alphabetical list."""
    if is_alphabetical(table):
        return evenly_spread(len(table), count).tolist()
    return list(range(min(count, len(table))))


def leading_words(table: WordTable, count: int) -> list[str]:
    return [table.words[row] for row in leading_rows(table, count)]


def is_chinese(table: WordTable) -> bool:
    return is_chinese_vocabulary(leading_words(table, SAMPLED))
