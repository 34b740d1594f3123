"""The benchmarks that are known by name, and which of them suit some vectors."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from embedcore.evaluation.own_items import Pair
from embedcore.evaluation.word_lists import Question, load_analogies, load_word_pairs
from embedcore.messages import msg
from embedcore.storage import PACKAGED_DATA
from embedcore.text import downloads
from embedcore.vectors.order import is_chinese
from embedcore.vectors.vectors import Vectors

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


def at_hand() -> list[str]:
    """Those that need no download, or have had it."""
    present = downloads.present_among(CHINESE)
    return [name for name in BENCHMARKS if name not in CHINESE or name in present]


def suited(models: Iterable[Vectors], is_analogies: bool) -> list[str]:
    """Those in the language of any of these vectors. Without such a one at hand, the English."""
    languages = set(map(is_chinese, models))
    of_the_kind = [name for name in at_hand() if BENCHMARKS[name].is_analogies == is_analogies]
    fitting = [name for name in of_the_kind if BENCHMARKS[name].is_chinese in languages]
    return fitting or [name for name in of_the_kind if name not in CHINESE]
