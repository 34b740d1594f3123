"""The caller's own word pairs and analogies, in each form that `evaluate` takes."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, runtime_checkable

from embedcore.arguments import LIST, NUMBER, described, is_path
from embedcore.errors import InputError
from embedcore.evaluation.score_column import SAMPLE_ROWS, evident_score_column
from embedcore.evaluation.word_lists import WORD_NAMES, Question, load_analogies, load_word_pairs
from embedcore.files import Upload

Pair = tuple[str, str, float]


@runtime_checkable
class Frame(Protocol):
    """A pandas DataFrame, known without importing pandas."""

    columns: Any

    def itertuples(self, index: bool) -> Iterable[tuple[Any, ...]]: ...


def given_pairs(pairs: Any) -> list[Pair]:
    if is_path(pairs) or isinstance(pairs, Upload):
        return load_word_pairs(pairs)
    if isinstance(pairs, Frame):
        pairs = _frame_rows(pairs)
    if not LIST.accepts(pairs):
        raise InputError(
            "pairs must be a list of (word, word, score), a DataFrame or the path of a file, not {given}.",
            given=described(pairs),
        )
    return [_pair(item, position) for position, item in enumerate(pairs)]


def _pair(item: Any, position: int) -> Pair:
    cells = tuple(item) if LIST.accepts(item) else ()
    if len(cells) != 3 or not all(isinstance(word, str) for word in cells[:2]):
        raise InputError(
            "pairs[{position}] must be two words and a score, not {given}.",
            position=position,
            given=described(cells or item),
        )
    first, second, score = cells
    if not NUMBER.accepts(score) or not math.isfinite(score):
        raise InputError(
            "pairs[{position}], {first!r} and {second!r}, has the score {given}. Give it a finite number, or "
            "leave the pair out.",
            position=position,
            first=str(first),
            second=str(second),
            given=float(score) if NUMBER.accepts(score) else described(score),
        )
    return str(first), str(second), float(score)


def _frame_rows(frame: Frame) -> list[tuple[Any, ...]]:
    """Columns are known by the names that files use, and else by what they hold."""
    names, rows = [str(name) for name in frame.columns], list(frame.itertuples(index=False))
    if not rows:
        return []
    textual = [i for i in range(len(names)) if any(isinstance(row[i], str) for row in rows)]
    words = ([i for i, name in enumerate(names) if WORD_NAMES.fullmatch(name)] or textual)[:2]
    others = [i for i in range(len(names)) if i not in words]
    numeric = [i for i in others if i not in textual] or others
    columns = [list(map(str, cells)) for cells in zip(*rows[:SAMPLE_ROWS], strict=True)]
    score = numeric[0] if len(numeric) == 1 else evident_score_column("pairs", names, columns, numeric)
    if len(words) != 2 or score is None:
        raise InputError(
            "pairs has the columns {names}. Name two of them word1 and word2, and a third score.", names=names
        )
    return [tuple(row[i] for i in (*words, score)) for row in rows]


def given_analogies(analogies: Any) -> dict[str, list[Question]]:
    if is_path(analogies) or isinstance(analogies, Upload):
        return load_analogies(analogies)
    if not isinstance(analogies, Mapping) or not all(map(LIST.accepts, analogies.values())):
        raise InputError(
            "analogies must be a dict from each section's name to its list of questions, or the path of a "
            "file, not {given}.",
            given=described(analogies),
        )
    return {name: [_question(item, name) for item in items] for name, items in analogies.items()}


def _question(item: Any, section: str) -> Question:
    words = tuple(item) if LIST.accepts(item) else ()
    if len(words) != 4 or not all(isinstance(word, str) for word in words):
        raise InputError(
            "Each question of analogies[{section!r}] must be four words, not {given}.",
            section=section,
            given=described(words or item),
        )
    return words
