"""Other spellings of a word: Cat, or with a mark for its language or part of speech, /c/en/cat, cat_NOUN."""

import re
from collections.abc import Iterable, Sequence
from weakref import WeakKeyDictionary

from embedcore.messages import msg
from embedcore.text.vocabulary import find_word
from embedcore.vectors.origin import INIT, Origin
from embedcore.vectors.row_order import is_alphabetical
from embedcore.vectors.word_table import WordTable

PREFIX = r"(/c)?/[a-z]{2,3}/|[a-z]{2,3}[:/]|[A-Z]+/"
SUFFIX = r"[_/|#][A-Z][A-Z$]*|/[nvars]|[-_][nvj]|\.[nvars]\.\d+"  # not cat_food, which is another word
MOST_FORMS = 5
MOST_CLOSE, LETTERS_PER_EDIT, MOST_EDITS = 3, 3, 3
_rows_with_capitals: WeakKeyDictionary[WordTable, dict[str, list[int]]] = WeakKeyDictionary()


def _cased_rows(table: WordTable) -> dict[str, list[int]]:
    cased: dict[str, list[int]] = {}
    for row, word in enumerate(table.words):
        if word.lower() != word:
            cased.setdefault(word.lower(), []).append(row)
    by_capitals = is_alphabetical(table)
    for lower, rows in cased.items():
        if lower in table.index:
            rows.append(table.index[lower])
        rows.sort(key=lambda row: sum(map(str.isupper, table.words[row])) if by_capitals else row)
    return cased


def rows_in_any_case(table: WordTable, word: str) -> list[int]:
    """The rows of paris, Paris and PARIS: the earliest first, or in an alphabetical list the plainest."""
    if (cased := _rows_with_capitals.get(table)) is None:
        cased = _rows_with_capitals[table] = _cased_rows(table)
    lower = word.lower()
    return list(cased.get(lower, [table.index[lower]] if lower in table.index else []))


def row_in_any_case(table: WordTable, word: str) -> int | None:
    """An exact match comes first, then lower case."""
    row = find_word(table.index, word)
    return next(iter(rows_in_any_case(table, word)), None) if row is None else row


def find_row(table: WordTable, word: str) -> int | None:
    """Continued training keeps the spelling Mr for a corpus's mr, so its result matches in any case."""
    return row_in_any_case(table, word) if INIT in table.origin.settings else find_word(table.index, word)


def unseen_spelling(origin: Origin, typed: str) -> str | None:
    """An unseen word as the run's text would spell it. None for a stop word, or for several words."""
    from embedcore.text.segmentation import (  # training runs without it
        is_stop_word,
        prepared_word,
        tokeniser_for,
    )

    if (preparation := origin.preparation) is None:
        spelled = typed if origin.subwords and origin.subwords.has_capitals else typed.lower()
    elif is_stop_word(typed, preparation):
        return None
    else:
        as_typed = tokeniser_for(preparation).spell(typed, preparation.lowercase)
        spelled = prepared_word(typed, preparation) or as_typed
    return spelled if spelled.split() == [spelled] else None


def why_not_built(origin: Origin, typed: str) -> str | None:
    """For a word that has no vector, although the run has n-grams."""
    if not (subwords := origin.subwords) or not (spelled := unseen_spelling(origin, typed)):
        return None
    if not (ngrams := subwords.ngrams_of(spelled)):
        return msg(
            "It is too short to have an n-gram of {shortest} characters, so no vector can be built for it.",
            shortest=subwords.shortest,
        )
    return msg(
        "No word of the vocabulary has any of its n-grams ({ngrams}), so no vector can be built for it.",
        ngrams=ngrams[:MOST_FORMS] + ["…"] * (len(ngrams) > MOST_FORMS),
    )


def unmarked(word: str) -> str:
    return re.sub(f"^({PREFIX})|({SUFFIX})$", "", word)


class Spellings(list[str]):
    """Words to try in place of `typed`. As a value of a refusal's message, a page makes buttons of them."""

    def __init__(self, typed: str, words: Iterable[str]) -> None:
        super().__init__(words)
        self.typed = typed


def close_spellings(words: Sequence[str], typed: str) -> Spellings:
    """The nearest by edit distance, where swapping two letters is one edit. Ties go to the earlier word."""
    from rapidfuzz import distance, process  # here, so that Vectors needs only NumPy and SciPy

    word = typed.lower()
    edits = min(max(len(word) // LETTERS_PER_EDIT, 1), MOST_EDITS, len(word) - 1)
    if edits < 1:
        return Spellings(typed, [])
    found = process.extract(word, words, scorer=distance.OSA.distance, score_cutoff=edits, limit=None)

    def unlikeliness(match: tuple[str, float, int]) -> tuple[float, ...]:
        """A typing error seldom changes the first letter, and often only swaps or doubles letters."""
        other, apart, row = match
        return apart, set(other) != set(word), other[:1] != word[0], len(other) < len(word), row

    return Spellings(typed, [other for other, *_ in sorted(found, key=unlikeliness)[:MOST_CLOSE]])


def spelling_hint(words: Sequence[str], word: str) -> str | None:
    """What to try in place of a word that is not among `words`."""
    if forms := marked_forms(words, word):
        return msg("These vectors have {words}.", words=Spellings(word, forms))
    close = close_spellings(words, word)
    return msg("Close spellings: {words}.", words=close) if close else None


def marked_forms(words: Sequence[str], word: str) -> list[str]:
    """The word with such marks, or in another case. English comes first, as Numberbatch sorts by language."""
    if not (parts := word.lower().replace("_", " ").split()):
        return []
    bare = "(?:[ _]|::)".join(map(re.escape, parts))
    form = re.compile(f"({PREFIX})?(?i:{bare})({SUFFIX})?")
    found = [other for other in words if parts[0] in other.lower() and form.fullmatch(other)]
    return sorted(found, key=lambda other: "/en/" not in other)[:MOST_FORMS]
