"""Character n-grams (Bojanowski et al., 2017), from which any word's vector is built."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse


def ngrams_of(word: str, shortest: int, longest: int) -> list[str]:
    """Its distinct n-grams, shortest first. < and > mark its ends, and are no n-grams by themselves."""
    marked = f"<{word}>"
    ngrams = [*word] if shortest == 1 else []
    for n in range(max(shortest, 2), longest + 1):
        ngrams += [marked[start : start + n] for start in range(len(marked) - n + 1)]
    return list(dict.fromkeys(ngrams))


def ngram_counts(words: Sequence[str], shortest: int, longest: int) -> np.ndarray:
    """The most n-grams that each word can have."""
    marked = np.fromiter(map(len, words), np.int64, len(words))[:, None] + 2
    return (marked - np.arange(shortest, longest + 1) + 1).clip(min=0).sum(1)


def is_mostly_han(words: Sequence[str]) -> bool:
    """Judged by the most frequent words. One Chinese character says as much as several letters."""
    first = words[:200]
    return 2 * sum("\u3400" <= word[:1] <= "\u9fff" for word in first) > len(first)


@dataclass(frozen=True, eq=False)
class NgramComposition:
    """How a vocabulary's vectors are made from a table, whose first rows are the words' own."""

    ngrams: list[str]
    rows: np.ndarray  # each n-gram's row of the table
    shares: sparse.csr_array  # (words, table rows): each word's row sums to 1

    @classmethod
    def of(cls, words: Sequence[str], shortest: int, longest: int, merge: bool = True) -> Self:
        """N-grams found in the very same words take the same steps, so `merge` gives them one row."""
        holders: dict[str, list[int]] = defaultdict(list)
        for number, word in enumerate(words):
            for ngram in ngrams_of(word, shortest, longest):
                holders[ngram].append(number)
        if merge:
            row_of: dict[tuple[int, ...], int] = {(number,): number for number in range(len(words))}
            rows = np.array(
                [row_of.setdefault(tuple(own), len(row_of)) for own in holders.values()], np.int32
            )
        else:
            rows = np.arange(len(words), len(words) + len(holders), dtype=np.int32)

        own = np.arange(len(words), dtype=np.int32)
        users = np.fromiter((number for numbers in holders.values() for number in numbers), np.int32)
        users = np.append(own, users)
        used = np.append(own, rows.repeat(np.fromiter(map(len, holders.values()), np.intp)))
        weights = (1 / np.bincount(users)).astype(np.float32)[users]
        return cls(list(holders), rows, sparse.csr_array((weights, (users, used))))


NGRAM_BYTES = 130  # a short string, and its place in the list and the index


@dataclass(frozen=True, eq=False)
class Subwords:
    ngrams: list[str]  # those found in the vocabulary
    rows: np.ndarray  # each n-gram's row of the table; those found in the very same words share one
    table: np.ndarray  # (rows, dim): the words' own vectors first
    shortest: int
    longest: int

    @cached_property
    def index(self) -> dict[str, int]:
        """Each n-gram's row of the table."""
        return dict(zip(self.ngrams, self.rows.tolist(), strict=True))

    @cached_property
    def has_capitals(self) -> bool:
        letters = "".join(self.ngrams)
        return letters != letters.lower()

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(json.dumps([self.ngrams, self.shortest, self.longest]).encode())
        digest.update(self.rows.astype(np.int64).data)
        digest.update(np.ascontiguousarray(self.table).data)
        return digest.hexdigest()[:24]

    @property
    def nbytes(self) -> int:
        return NGRAM_BYTES * len(self.ngrams) + self.rows.nbytes + self.table.nbytes

    def ngrams_of(self, word: str) -> list[str]:
        return ngrams_of(word, self.shortest, min(self.longest, len(word) + 2))

    def seen_in(self, word: str) -> list[str]:
        """Those of its n-grams that have a vector."""
        return [ngram for ngram in self.ngrams_of(word) if ngram in self.index]

    def build(self, words: Sequence[str]) -> np.ndarray:
        """A row for each word: the mean of its n-grams that were seen, or zeros if none was."""
        pieces = [[self.index[ngram] for ngram in self.seen_in(word)] for word in words]
        lengths = np.array([len(own) for own in pieces], np.intp)
        rows = np.fromiter((row for own in pieces for row in own), np.intp)
        shares = (1 / np.repeat(lengths, lengths)).astype(self.table.dtype)
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        return sparse.csr_array((shares, rows, offsets), (len(words), len(self.table))) @ self.table
