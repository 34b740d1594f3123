"""The built-in benchmarks, and the caller's own pairs and analogies in each form that `evaluate` takes."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol, runtime_checkable

from embedcore.arguments import LIST, NUMBER, is_path, short_repr
from embedcore.datasets import downloads
from embedcore.errors import InputError
from embedcore.evaluation.benchmark_files import (
    SAMPLE_ROWS,
    WORD_NAMES,
    Question,
    evident_score_column,
    load_analogies,
    load_word_pairs,
)
from embedcore.io import Upload
from embedcore.messages import Message, msg
from embedcore.resources.storage import PACKAGED_DATA
from embedcore.text.word_lists import LANGUAGES, stop_words_of
from embedcore.vectors.row_order import is_chinese, leading_words, may_end_in_common_words
from embedcore.vectors.vectors import Vectors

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
            given=short_repr(pairs),
        )
    return [_pair(item, position) for position, item in enumerate(pairs)]


def _pair(item: Any, position: int) -> Pair:
    cells = tuple(item) if LIST.accepts(item) else ()
    if len(cells) != 3 or not all(isinstance(word, str) for word in cells[:2]):
        raise InputError(
            "pairs[{position}] must be two words and a score, not {given}.",
            position=position,
            given=short_repr(cells or item),
        )
    first, second, score = cells
    if not NUMBER.accepts(score) or not math.isfinite(score):
        raise InputError(
            "pairs[{position}], {first!r} and {second!r}, has the score {given}. Give it a finite number, or "
            "leave the pair out.",
            position=position,
            first=str(first),
            second=str(second),
            given=float(score) if NUMBER.accepts(score) else short_repr(score),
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
            given=short_repr(analogies),
        )
    return {name: [_question(item, name) for item in items] for name, items in analogies.items()}


def _question(item: Any, section: str) -> Question:
    words = tuple(item) if LIST.accepts(item) else ()
    if len(words) != 4 or not all(isinstance(word, str) for word in words):
        raise InputError(
            "Each question of analogies[{section!r}] must be four words, not {given}.",
            section=section,
            given=short_repr(words or item),
        )
    return words


Sections = Mapping[str, Sequence[Question]]


@dataclass(frozen=True)
class Benchmark:
    label: str
    is_analogies: bool = False
    is_chinese: bool = False  # those are downloads, of the same name


BENCHMARKS = {
    "wordsim353": Benchmark("WordSim-353"),
    "simlex999": Benchmark("SimLex-999"),
    "google_analogies": Benchmark(msg("Google analogies"), is_analogies=True),
    "wordsim240": Benchmark("WordSim-240", is_chinese=True),
    "wordsim297": Benchmark("WordSim-297", is_chinese=True),
    "chinese_analogies": Benchmark(msg("Chinese analogies"), is_analogies=True, is_chinese=True),
}
CHINESE = [name for name, benchmark in BENCHMARKS.items() if benchmark.is_chinese]


@cache
def _items(name: str) -> Any:
    benchmark = BENCHMARKS[name]
    file = f"{name}.txt" if benchmark.is_analogies else f"{name}.tsv"
    path = downloads.fetch(name) if benchmark.is_chinese else PACKAGED_DATA / "benchmarks" / file
    return load_analogies(path) if benchmark.is_analogies else load_word_pairs(path)


def builtin_pairs(name: str) -> list[Pair]:
    return _items(name)


def builtin_analogies(name: str = "google_analogies") -> Sections:
    return _items(name)


def available_benchmarks() -> list[str]:
    """The names of the benchmarks that are installed or already downloaded."""
    present = downloads.present_among(CHINESE)
    return [name for name in BENCHMARKS if name not in CHINESE or name in present]


def benchmarks_for(models: Iterable[Vectors], is_analogies: bool) -> list[str]:
    """The available benchmarks in the language of any of these vectors, or else the English ones."""
    languages = set(map(is_chinese, models))
    of_the_kind = [name for name in available_benchmarks() if BENCHMARKS[name].is_analogies == is_analogies]
    fitting = [name for name in of_the_kind if BENCHMARKS[name].is_chinese in languages]
    return fitting or [name for name in of_the_kind if name not in CHINESE]


def may_be_english(vectors: Vectors) -> bool:
    """Whether its most frequent words look English. A small vocabulary is assumed to be.

    Without "the", as when stop words are removed, English still has over 12% of them in the rated pairs, and
    French, with the most words in common, has under 3%.
    """
    common = [word.lower() for word in vectors.words[:500]]
    if len(common) < 500 or "the" in common[:200]:
        return True
    rated = {
        word.lower()
        for name in ("wordsim353", "simlex999")
        for pair in builtin_pairs(name)
        for word in pair[:2]
    }
    return sum(word in rated for word in common) > 0.06 * len(common)


def is_other_language(vectors: Vectors, benchmark: str) -> bool:
    """Whether the vectors seem to be of another language than this built-in benchmark."""
    if BENCHMARKS[benchmark].is_chinese or is_chinese(vectors):
        return BENCHMARKS[benchmark].is_chinese != is_chinese(vectors)
    spelled = [word for word in leading_words(vectors, 500) if word.isalpha()]
    if 2 * sum(any(map(str.isascii, word)) for word in spelled) < len(spelled):
        return True
    if not may_end_in_common_words(vectors):
        return not may_be_english(vectors)
    # Rows in no order of frequency do not show which words are common, so stop words must tell.
    lists = {language: stop_words_of(language) for language in LANGUAGES}
    shares = {language: len(vectors.index.keys() & words) / len(words) for language, words in lists.items()}
    return max(shares.values()) > max(0.25, 2 * shares["en"])


def about_language(vectors: str, benchmarks: list[str]) -> Message:
    return msg(
        "The words of {vectors} seem to be in another language than those of {benchmarks}, so no score "
        "there measures how good the vectors are.",
        vectors=vectors,
        benchmarks=benchmarks,
    )
