"""The words of a corpus, most frequent first, with their counts."""

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from embedcore.errors import InputError
from embedcore.messages import msg, option
from embedcore.text.casing import is_turkish, lower, with_dotless_i

CASING_WORDS = 2000
HAN = re.compile("[\u3400-\u9fff]")


def find_word(index: Mapping[str, int], word: str) -> int | None:
    """Match exactly, then in lower case. Never casefold(), which merges Maße and Masse."""
    if (row := index.get(word)) is not None:
        return row
    if (dotless := with_dotless_i(word)) == word:
        return index.get(lower(word))
    turkish, other = index.get(lower(dotless)), index.get(lower(word))
    if not is_turkish("".join(islice(index, CASING_WORDS)).count):
        return turkish if other is None else other
    return turkish if turkish is not None or word.isupper() else other  # Iran may be an English word


def new_words_bytes(words: dict[str, Any], known: int) -> int:
    """What the words after the first `known` will take on their way into a vocabulary."""
    new = len(words) - known
    return 250 * new + sum(map(sys.getsizeof, islice(reversed(words), new)))


def value_for_size(size: int, steps: Mapping[int, int], largest: int) -> int:
    """The value of the first bound that `size` is under."""
    return next((value for bound, value in steps.items() if size < bound), largest)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A word's id is its frequency rank, so dropping rare words leaves the other ids as they were."""

    words: list[str]
    counts: np.ndarray

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words)}

    @cached_property
    def non_ascii(self) -> str:
        """The distinct characters of its words outside ASCII, which tell their scripts."""
        return "".join(sorted(char for char in set("".join(self.words)) if not char.isascii()))

    def size_at(self, min_count: int) -> int:
        return int(np.count_nonzero(self.counts >= min_count))

    @cached_property
    def default_min_count(self) -> int:
        """It grows with the amount of text, but leaves two words wherever there are two."""
        min_count = value_for_size(int(self.counts.sum()), {20_000: 1, 100_000: 2, 500_000: 3}, 5)
        while min_count > 1 and self.size_at(min_count) < 2:
            min_count -= 1
        return min_count

    def at_least(self, min_count: int) -> "Vocabulary":
        size = self.size_at(min_count)
        if size == 0:
            raise InputError(
                "The vocabulary is empty: the minimum count is {least}, "
                "but the most frequent word has a count of {most}. Lower {control}.",
                control=option("min_count", msg("Minimum count")),
                least=min_count,
                most=int(self.counts[0]),
            )
        last = vars(self).get("_last_cut")  # a page plans the same run several times in each rerun
        if last is None or len(last) != size:
            last = vars(self)["_last_cut"] = Vocabulary(self.words[:size], self.counts[:size])
        return last

    def noise_distribution(self, power: float = 0.75) -> np.ndarray:
        """P_noise(w) ∝ count(w)^0.75, which draws rare words a little more often than text does."""
        weights = self.counts.astype(np.float64) ** power
        return weights / weights.sum()

    def keep_probabilities(self, subsample: float) -> np.ndarray:
        """The chance that an occurrence survives subsampling, by word2vec's own formula."""
        if subsample == 0:
            return np.ones(len(self))
        ratio = subsample * self.counts.sum() / self.counts
        return np.minimum(np.sqrt(ratio) + ratio, 1.0)


def is_chinese_vocabulary(words: Sequence[str]) -> bool:
    """By its first words, which are the most frequent. Numbers belong to any language."""
    first = [word for word in words[:200] if not word.isdigit()]
    return 2 * sum(map(bool, map(HAN.search, first))) > len(first)
