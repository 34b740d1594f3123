"""Tokenised text, held as integer arrays, with the way back to what was written.

Training needs only the arrays, so whatever reads or cuts text is imported where it is used.
"""

import copy
import hashlib
import itertools
import json
import numbers
import os
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from embedcore.arguments import (
    FLAT_NUMBERS,
    LIST,
    NUMBER,
    NUMBERS,
    STRING,
    WHOLE_NUMBER,
    TypeCheck,
    instance_of,
    short_repr,
)
from embedcore.display import MAX_CELL, SHOWN_ROWS, notebook_table
from embedcore.errors import InputError
from embedcore.messages import msg, msg_n
from embedcore.text.preparation import Preparation
from embedcore.text.vocabulary import Vocabulary, find_word

if TYPE_CHECKING:
    import pandas as pd

    from embedcore.text.documents import DocumentStore
    from embedcore.text.groupings import Grouping, Values
    from embedcore.text.originals import LazyStore, Originals, OriginalSentence
    from embedcore.text.word_lists import Words

BLOCK = 1 << 20  # tokens handled at once, so that temporary arrays stay small
NAME = instance_of(str | os.PathLike | numbers.Real | None, STRING.refusal)
VOCABULARY = instance_of(Vocabulary, msg("{name} must be another corpus's vocabulary, not {given}."))
SELECTION = TypeCheck(
    lambda value: (
        isinstance(value, slice)
        or (NUMBERS.accepts(value) and (np.asarray(value).dtype.kind != "f" or not np.size(value)))
    ),
    msg("{name} must be a list of whole numbers, not {given}."),
)


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Tokenised text, to train on. Make one with `load_corpus`, `from_texts` or `from_sentences`.

    Sentence i is `tokens[offsets[i]:offsets[i + 1]]`, as ids into `vocabulary`.

    >>> import embedcore as ec
    >>> corpus = ec.Corpus.from_sentences([["otters", "swim"], ["herons", "wait"]])
    >>> corpus.token_count, corpus.sentence(1)
    (4, ['herons', 'wait'])
    """

    tokens: np.ndarray  # int32
    offsets: np.ndarray  # int64
    vocabulary: Vocabulary
    name: str = "corpus"
    # A corpus made from tokens has none of these.
    preparation: Preparation | None = field(default=None, init=False)
    originals: "Originals | None" = field(default=None, init=False)
    removed: Mapping[str, int] = field(default_factory=dict, init=False)  # by cleaning, and as stop words

    def __post_init__(self) -> None:
        FLAT_NUMBERS.require(tokens=self.tokens, offsets=self.offsets)
        VOCABULARY.require(vocabulary=self.vocabulary)
        NAME.require(name=self.name)
        for name in ("tokens", "offsets"):
            object.__setattr__(self, name, np.asarray(getattr(self, name)))
        if isinstance(self.name, os.PathLike):  # a saved run holds the name as text
            object.__setattr__(self, "name", os.fspath(self.name))

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        lowercase: bool = True,
        split: str = "words",
        stop_words: "Words" = None,
        dictionary: "Words" = None,
        phrases: bool = False,
        name: str = "texts",
    ) -> "Corpus":
        """Each string is a document, and is prepared as `load_corpus` prepares a file.

        >>> import embedcore as ec
        >>> ec.Corpus.from_texts(["The weir broke. Otters left."], stop_words="en")
        <Corpus 'texts': 4 tokens in 2 sentences>
        """
        from embedcore.text.documents import DocumentStore, listed_texts
        from embedcore.text.pipeline import make_preparation

        NAME.require(name=name)
        preparation = make_preparation(lowercase, split, stop_words, dictionary, phrases)
        return build_corpus(
            DocumentStore.of_texts(listed_texts(texts, str(name)), str(name)), preparation, name
        )

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]], name: str = "corpus") -> "Corpus":
        """A corpus of sentences that are already tokenised. The words are kept exactly as given.

        >>> import embedcore as ec
        >>> ec.Corpus.from_sentences([["New York", "sleeps"]]).vocabulary.words
        ['New York', 'sleeps']
        """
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
                    "Each of the sentences must be a list of words, not {given}.", given=short_repr(sentence)
                ) from error
            offsets.append(len(tokens))
        for word in ids:
            if not isinstance(word, str):
                raise InputError(
                    "The words of sentences must be strings, but one is {given}.", given=short_repr(word)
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

    def _repr_html_(self) -> str:
        first = range(min(self.sentence_count, SHOWN_ROWS))
        words = self.vocabulary.words
        rows = [[i, " ".join(words[token] for token in self.sentence_ids(i)[:MAX_CELL])] for i in first]
        caption = f"{repr(self)[1:-1]}, with {len(words):,} distinct words"  # not translated
        return notebook_table(caption, ["sentence", "tokens"], rows, self.sentence_count > SHOWN_ROWS)

    @property
    def token_count(self) -> int:
        return len(self.tokens)

    @property
    def sentence_count(self) -> int:
        return len(self.offsets) - 1

    @property
    def nbytes(self) -> int:
        originals = self.originals.nbytes if self.originals else 0
        return self.tokens.nbytes + self.offsets.nbytes + 150 * len(self.vocabulary) + originals

    @cached_property
    def spelled_bytes(self) -> int:
        """Of its tokens as UTF-8, with a space after each."""
        lengths = [len(word.encode(errors="replace")) + 1 for word in self.vocabulary.words]
        return int(np.dot(self.vocabulary.counts, lengths))

    @property
    def whole_rows(self) -> bool:
        """Whether each sentence is really a row or line of a file, such as a whole review."""
        return self.preparation is not None and self.preparation.split == "rows"

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(json.dumps(self.vocabulary.words).encode())
        digest.update(self.tokens.data)
        digest.update(self.offsets.data)
        return digest.hexdigest()[:24]

    @cached_property
    def text_digest(self) -> str:
        """Names what `digest` does not: the originals, their sources and documents, and the preparation."""
        parts = [self.digest, self.originals and self.originals.digest, self._preparation.digest, self.name]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]

    @cached_property
    def _preparation(self) -> Preparation:
        return self.preparation or Preparation(all(word == word.lower() for word in self.vocabulary.words))

    def tokenise(self, text: str) -> list[str]:
        """One flat list, prepared as the corpus was.

        >>> import embedcore as ec
        >>> corpus = ec.Corpus.from_texts(["The tide mill."], dictionary=["tide mill"])
        >>> corpus.tokenise("A Tide Mill!")
        ['a', 'tide_mill']
        """
        from embedcore.text.segmentation import prepared_tokens

        STRING.require(text=text)
        return prepared_tokens(text, self._preparation)

    def concordance(self, word: str, other: str | None = None) -> "pd.DataFrame":
        """The sentences that hold the word, or both words, as written and with their sources.

        >>> import embedcore as ec
        >>> corpus = ec.Corpus.from_texts(["The weir broke. Otters left.", "Herons wait by the weir."])
        >>> corpus.concordance("weir").sentence.tolist()
        ['The weir broke.', 'Herons wait by the weir.']
        """
        import pandas as pd

        STRING.require(word=word)
        STRING.or_none().require(other=other)
        numbers = sentences_with(self, [word] if other is None else [word, other])
        rows = [(sentence, "".join(source)) for sentence, source, _ in original_sentences(self, numbers)]
        return pd.DataFrame(rows, columns=["sentence", "source"], dtype=str)

    @property
    def documents(self) -> "pd.DataFrame":
        """A row for each: its `file`, and the other columns of its table."""
        import pandas as pd

        if self.originals is None:
            return pd.DataFrame({"file": ["".join(self.name)]})
        archive = self.originals.archive
        numbers = range(archive.document_count)
        table = pd.DataFrame([archive.fields(number) for number in numbers], numbers)
        table = table.rename(columns={"file": "file (column)"})  # not translated
        table.insert(0, "file", [archive.file(number) for number in numbers])
        return table

    @property
    def sentence_documents(self) -> np.ndarray:
        """For each sentence, its row of `documents`."""
        return self.originals.documents() if self.originals else np.zeros(self.sentence_count, np.int32)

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
        part = Corpus.from_ids(self.tokens[positions], offsets, self.vocabulary.words, name)
        return with_provenance(part, self.preparation, self.originals and self.originals.select(sentences))

    def part(self, by: str, values: "Values") -> "Corpus":
        """The documents that have one of these values in a column, or as their "year", "folder" or "file".

        Years and other numbers may be given as ranges, such as "1945-1970".

        >>> import embedcore as ec
        >>> ec.load_corpus("glosses").part("subject", ["noun.food"]).sentence_count
        2573
        """
        from embedcore.text.groupings import grouping_by

        grouping = grouping_by(by, self.originals, self.offsets)
        return select_groups(self, grouping, grouping.find(values))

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
        part = Corpus.from_ids(chosen.tokens[:max_tokens].copy(), offsets, chosen.vocabulary.words, name)
        return with_provenance(part, chosen.preparation, chosen.originals)


def select_groups(corpus: Corpus, grouping: "Grouping", groups: Sequence[int]) -> Corpus:
    name = msg("{corpus}: {part}", corpus=corpus.name, part=grouping.describe(groups))
    return corpus.select(grouping.sentences_of(groups), name)


def renamed(corpus: Corpus, name: str) -> Corpus:
    """It shares the arrays, and all that was computed from them."""
    other = copy.copy(corpus)
    vars(other).update(name=name)
    vars(other).pop("text_digest", None)
    return other


def with_provenance(
    corpus: Corpus,
    preparation: Preparation | None,
    originals: "Originals | None",
    removed: Mapping[str, int] | None = None,
) -> Corpus:
    """Completes a corpus that has just been made."""
    vars(corpus).update(preparation=preparation, originals=originals, removed=removed or {})
    return corpus


def build_corpus(held: "DocumentStore | LazyStore", preparation: Preparation, name: str) -> Corpus:
    from embedcore.text.pipeline import prepare

    prepared = prepare(held, preparation, name)
    if not len(prepared.tokens) and prepared.removed.get("stop_words"):
        raise InputError("{name} contains no words but stop words.", name=name)
    corpus = Corpus.from_ids(prepared.tokens, prepared.offsets, prepared.words, name)
    return with_provenance(corpus, prepared.preparation, prepared.originals, prepared.removed)


def sentences_with(corpus: Corpus, typed: Iterable[str]) -> np.ndarray:
    """The numbers of the sentences that hold all of these. One of several tokens must stand in that order."""
    numbers, index = np.arange(corpus.sentence_count), corpus.vocabulary.index
    for text in typed:
        known = find_word(index, text)
        ids = [known] if known is not None else [index.get(token, -1) for token in corpus.tokenise(text)]
        starts = np.flatnonzero(corpus.tokens == (ids or [-1])[0])
        starts = starts[starts + len(ids) <= corpus.offsets[corpus.sentence_of(starts) + 1]]
        for step, token in enumerate(ids[1:], 1):
            starts = starts[corpus.tokens[starts + step] == token]
        numbers = np.intersect1d(numbers, corpus.sentence_of(starts))
    return numbers


def original_sentences(corpus: Corpus, numbers: np.ndarray) -> Iterator["OriginalSentence"]:
    """These sentences as written. A corpus that was made from tokens has only those."""
    from embedcore.text.originals import OriginalSentence

    if corpus.originals:
        return corpus.originals.written(numbers, corpus._preparation)
    return (
        OriginalSentence(
            " ".join(corpus.sentence(i)), msg("{name}, sentence {number}", name=corpus.name, number=i + 1)
        )
        for i in numbers.tolist()
    )
