"""Tokenised text, held as integer arrays."""

import hashlib
import itertools
import json
import numbers
import os
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from embedcore.arguments import (
    FLAG,
    FLAT_NUMBERS,
    LIST,
    NUMBER,
    NUMBERS,
    STRING,
    WHOLE_NUMBER,
    Kind,
    described,
    instance_of,
)
from embedcore.errors import InputError
from embedcore.messages import msg, msg_n
from embedcore.text.vocabulary import Vocabulary

BLOCK = 1 << 20  # tokens handled at once, so that temporary arrays stay small
NAME = instance_of(str | os.PathLike | numbers.Real | None, STRING.refusal)
VOCABULARY = instance_of(Vocabulary, msg("{name} must be another corpus's vocabulary, not {given}."))
SELECTION = Kind(
    lambda value: (
        isinstance(value, slice)
        or (NUMBERS.accepts(value) and (np.asarray(value).dtype.kind != "f" or not np.size(value)))
    ),
    msg("{name} must be a list of whole numbers, not {given}."),
)


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Sentence i is `tokens[offsets[i]:offsets[i + 1]]`, as ids into `vocabulary`."""

    tokens: np.ndarray  # int32
    offsets: np.ndarray  # int64
    vocabulary: Vocabulary
    name: str = "corpus"
    whole_rows: bool = False  # each sentence is really a row or line of a file, such as a whole review

    def __post_init__(self) -> None:
        FLAT_NUMBERS.require(tokens=self.tokens, offsets=self.offsets)
        VOCABULARY.require(vocabulary=self.vocabulary)
        NAME.require(name=self.name)
        FLAG.require(whole_rows=self.whole_rows)
        for name in ("tokens", "offsets"):
            object.__setattr__(self, name, np.asarray(getattr(self, name)))
        if isinstance(self.name, os.PathLike):  # a saved run holds the name as text
            object.__setattr__(self, "name", os.fspath(self.name))

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]], name: str = "corpus") -> "Corpus":
        """A corpus of sentences that are already tokenised. The words are kept exactly as given."""
        LIST.require(sentences=sentences)
        ids: dict[str, int] = defaultdict(itertools.count().__next__)
        tokens, offsets = array("i"), array("q", [0])
        for sentence in sentences:
            if isinstance(sentence, str):
                raise InputError(
                    "Each of the sentences must be a list of words, not one string. Split it first."
                )
            try:
                tokens.extend(map(ids.__getitem__, sentence))
            except TypeError as error:
                raise InputError(
                    "Each of the sentences must be a list of words, not {given}.", given=described(sentence)
                ) from error
            offsets.append(len(tokens))
        for word in ids:
            if not isinstance(word, str):
                raise InputError(
                    "The words of sentences must be strings, but one is {given}.", given=described(word)
                )
        return cls.from_ids(
            np.frombuffer(tokens, np.int32), np.frombuffer(offsets, np.int64), list(ids), name
        )

    @classmethod
    def from_ids(cls, tokens: np.ndarray, offsets: np.ndarray, words: Sequence[str], name: str) -> "Corpus":
        """Renumber `tokens`, in place, so that the most frequent word is 0."""
        FLAT_NUMBERS.require(tokens=tokens)
        LIST.require(words=words)
        tokens = np.require(tokens, requirements="W")
        words = list(words)
        if len(tokens) == 0:
            raise InputError("{name} contains no words.", name=name)
        blocks = [tokens[start : start + BLOCK] for start in range(0, len(tokens), BLOCK)]
        counts = np.zeros(len(words), np.int64)
        for block in blocks:
            counts += np.bincount(block, minlength=len(words))
        order = np.argsort(-counts, kind="stable")
        rank = np.argsort(order).astype(np.int32)
        for block in blocks:
            block[:] = rank[block]
        order = order[: np.count_nonzero(counts)]
        return cls(tokens, offsets, Vocabulary([words[i] for i in order], counts[order]), name)

    def __repr__(self) -> str:
        size = f"{self.token_count:,} tokens in {self.sentence_count:,} sentences"  # not translated
        return f"<Corpus {self.name!r}: {size}>"

    @property
    def token_count(self) -> int:
        return len(self.tokens)

    @property
    def sentence_count(self) -> int:
        return len(self.offsets) - 1

    @property
    def nbytes(self) -> int:
        return self.tokens.nbytes + self.offsets.nbytes + 150 * len(self.vocabulary)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(json.dumps(self.vocabulary.words).encode())
        digest.update(self.tokens.data)
        digest.update(self.offsets.data)
        return digest.hexdigest()[:24]

    def sentence_ids(self, i: int) -> np.ndarray:
        WHOLE_NUMBER.require(i=i)
        return self.tokens[self.offsets[i] : self.offsets[i + 1]]

    def sentence(self, i: int) -> list[str]:
        return [self.vocabulary.words[token] for token in self.sentence_ids(i).tolist()]

    def sentences(self) -> Iterator[list[str]]:
        return map(self.sentence, range(self.sentence_count))

    def sentence_of(self, positions: np.ndarray) -> np.ndarray:
        NUMBERS.require(positions=positions)
        return np.searchsorted(self.offsets, positions, side="right") - 1

    def select(self, sentences: np.ndarray, name: str) -> "Corpus":
        """The sentences with these numbers, as a corpus with a vocabulary of its own."""
        SELECTION.require(sentences=sentences)
        starts, lengths = self.offsets[sentences], np.diff(self.offsets)[sentences]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        positions = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
        return Corpus.from_ids(self.tokens[positions], offsets, self.vocabulary.words, name)

    def subset(self, max_tokens: int) -> "Corpus":
        """At most `max_tokens` tokens: sentences from all over the corpus, the same ones every time."""
        NUMBER.require(max_tokens=max_tokens)
        if self.token_count <= max_tokens:
            return self
        max_tokens = int(max_tokens)
        name = msg_n(
            "{name} (subset of {count:,} token)",
            "{name} (subset of {count:,} tokens)",
            max_tokens,
            name=self.name,
        )
        order = np.random.default_rng(0).permutation(self.sentence_count)
        totals = np.cumsum(np.diff(self.offsets)[order])
        chosen = self.select(order[: np.searchsorted(totals, max_tokens) + 1], name)
        offsets = np.minimum(chosen.offsets, max_tokens)
        return Corpus.from_ids(chosen.tokens[:max_tokens].copy(), offsets, chosen.vocabulary.words, name)
