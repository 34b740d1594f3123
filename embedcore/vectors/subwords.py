"""The character n-grams of a run, from which any word's vector is built."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from embedcore.text.ngrams import ngrams_of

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
