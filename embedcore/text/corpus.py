"""Tokenised text, held as integer arrays, and traceable to the text as written.

Training needs only the arrays, so whatever reads or tokenises text is imported where it is used.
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
from dataclasses import dataclass, field, replace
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
TYPE_MAPPING = instance_of(Mapping, msg("{name} must be a dict from column names to types, not {given}."))
SELECTION = TypeCheck(
    lambda value: (
        isinstance(value, slice)
        or (NUMBERS.accepts(value) and (np.asarray(value).dtype.kind != "f" or not np.size(value)))
    ),
    msg("{name} must be a list of whole numbers, not {given}."),
)


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Tokenised text, to train on. Make one with `load_corpus`, or one of the `from_` methods.

    Attributes:
        tokens: (token_count,) int32, the id in `vocabulary` of every token.
        offsets: (sentence_count + 1,) int64. Sentence i is `tokens[offsets[i]:offsets[i + 1]]`.
        vocabulary: The distinct `words`, most frequent first, with their `counts` and an `index` of ids.
        name: What messages and records call the corpus.
        preparation: The options by which it was tokenised, or None if it was made from tokens.
        originals: The text as it was written, or None if it was made from tokens.
        removed: How many tags, links, stop words and so on were removed, by kind.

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
        """Tokenise strings, as `load_corpus` tokenises files.

        Args:
            texts: The documents: a list, a pandas Series or any other iterable. A missing value is empty.
            lowercase: Whether to lower-case the text.
            split: The tokeniser: "words"; "social", which also keeps hashtags, @names and emoji; "spaces";
                "tagged", for word/tag text; or "rows", in which a whole row is one sentence.
            stop_words: Words to remove: "en", "zh", "de", "es" or "fr", a list, or a file's path.
            dictionary: Terms to keep as one token, such as "tide mill": a list, or a file's path.
            phrases: Whether to find collocations by normalised PMI and join them, as in new_zealand.
            name: What messages and records call the corpus.

        Returns:
            A `Corpus` with one document for each string.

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
    def from_frame(
        cls,
        frame: "pd.DataFrame",
        text: str = "text",
        lowercase: bool = True,
        split: str = "words",
        stop_words: "Words" = None,
        dictionary: "Words" = None,
        phrases: bool = False,
        name: str = "texts",
    ) -> "Corpus":
        """Tokenise one column of a DataFrame, and keep the others in `table`.

        Args:
            frame: A row for each document. A named index is kept as a column.
            text: The name of the column that holds the text. A missing value is empty.
            lowercase: Whether to lower-case the text.
            split: The tokeniser, as in `from_texts`.
            stop_words: Words to remove: "en", "zh", "de", "es" or "fr", a list, or a file's path.
            dictionary: Terms to keep as one token, such as "tide mill": a list, or a file's path.
            phrases: Whether to find collocations by normalised PMI and join them, as in new_zealand.
            name: What messages and records call the corpus.

        Returns:
            A `Corpus` whose document i is the frame's row i, by position.

        >>> import embedcore as ec, pandas as pd
        >>> frame = pd.DataFrame({"body": ["The weir broke.", "Otters left."], "stars": [1, 4]})
        >>> ec.Corpus.from_frame(frame, text="body").table.stars.tolist()
        [1, 4]
        """
        from embedcore.text.documents import DocumentStore, listed_texts
        from embedcore.text.pipeline import make_preparation
        from embedcore.text.table.frames import header_of, rows_of, split_frame

        NAME.require(name=name)
        preparation = make_preparation(lowercase, split, stop_words, dictionary, phrases)
        texts, others = split_frame(frame, text)
        store = DocumentStore.of_texts(listed_texts(texts, str(name)), str(name))
        if not others.empty:
            store = store.with_rows(header_of(others), rows_of(others))
        return build_corpus(store, preparation, name)

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]], name: str = "corpus") -> "Corpus":
        """Make a corpus of sentences that are already tokenised.

        Args:
            sentences: A list of words for each sentence. The words are kept exactly as given.
            name: What messages and records call the corpus.

        Returns:
            A `Corpus` of one document.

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
        """Make a corpus of tokens that are already numbered.

        Args:
            tokens: (token_count,) indices into `words`. They are renumbered in place, by frequency.
            offsets: (sentence_count + 1,) where each sentence starts, and where the last ends.
            words: The word of each id. Those that never occur are dropped.
            name: What messages and records call the corpus.

        Returns:
            A `Corpus` in which the most frequent word has the id 0.
        """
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
        """The number of running words."""
        return len(self.tokens)

    @property
    def sentence_count(self) -> int:
        """The number of sentences. No context window crosses the end of one."""
        return len(self.offsets) - 1

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it holds."""
        originals = self.originals.nbytes if self.originals else 0
        return self.tokens.nbytes + self.offsets.nbytes + 150 * len(self.vocabulary) + originals

    @cached_property
    def spelled_bytes(self) -> int:
        """The size of its tokens as UTF-8, with a space after each."""
        lengths = [len(word.encode(errors="replace")) + 1 for word in self.vocabulary.words]
        return int(np.dot(self.vocabulary.counts, lengths))

    @property
    def whole_rows(self) -> bool:
        """Whether each sentence is really a row or line of a file, such as a whole review."""
        return self.preparation is not None and self.preparation.split == "rows"

    @cached_property
    def digest(self) -> str:
        """A hash of its words, tokens and sentence boundaries."""
        digest = hashlib.sha256(json.dumps(self.vocabulary.words).encode())
        digest.update(self.tokens.data)
        digest.update(self.offsets.data)
        return digest.hexdigest()[:24]

    @cached_property
    def text_digest(self) -> str:
        """A hash that also covers the original text, its documents, the preparation and the name."""
        parts = [self.digest, self.originals and self.originals.digest, self._preparation.digest, self.name]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]

    @cached_property
    def _preparation(self) -> Preparation:
        return self.preparation or Preparation(all(word == word.lower() for word in self.vocabulary.words))

    def tokenise(self, text: str) -> list[str]:
        """Tokenise a text as the corpus was tokenised.

        Args:
            text: Any number of sentences.

        Returns:
            One flat list of tokens, with the corpus's phrases joined and its stop words removed.

        >>> import embedcore as ec
        >>> corpus = ec.Corpus.from_texts(["The tide mill."], dictionary=["tide mill"])
        >>> corpus.tokenise("A Tide Mill!")
        ['a', 'tide_mill']
        """
        from embedcore.text.segmentation import prepared_tokens

        STRING.require(text=text)
        return prepared_tokens(text, self._preparation)

    def concordance(self, word: str, other: str | None = None) -> "pd.DataFrame":
        """Find the sentences that hold a word.

        Args:
            word: A word, or several that must stand in that order.
            other: A second word that the sentences must hold too.

        Returns:
            A DataFrame of each `sentence` as it was written, and its `source`, such as a file and line.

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
    def table(self) -> "pd.DataFrame":
        """A DataFrame with a row for each document, in which numbers, dates and categories are typed.

        Its index is each document's position from 0. A part of a corpus has only its own rows, under the
        positions that they have in the whole.
        """
        from embedcore.io.source import warn

        if self.originals is None:
            return self.documents
        table = self.originals.archive.table
        for column in table.columns.values():
            if column.question:
                warn(column.question)
        return table.frame().iloc[self.originals.rows()] if self.originals.is_part else table.frame()

    def with_types(self, types: Mapping[str, str] | None = None, date_column: str | None = None) -> "Corpus":
        """Correct the types of some columns, or choose which column dates the documents.

        Args:
            types: From a column's name to "number", "category", "text" or "date"; or to "day-first" or
                "month-first", for dates such as 01/02/2021.
            date_column: The column from which "year", "quarter" and "month" are taken.

        Returns:
            A `Corpus` of the same tokens.

        >>> import embedcore as ec, pandas as pd
        >>> corpus = ec.Corpus.from_frame(pd.DataFrame({"text": ["Otters left."], "sent": ["01/02/2021"]}))
        >>> corpus.with_types({"sent": "day-first"}).table.sent[0].month
        2
        """
        TYPE_MAPPING.or_none().require(types=types)
        STRING.or_none().require(date_column=date_column)
        if not (types or date_column):
            return self
        if self.originals is None:
            raise InputError("{name} was made from tokens, so it has no columns.", name=self.name)
        store = self.originals.archive
        originals = replace(self.originals, held=store.with_header(store.table.corrected(types, date_column)))
        return with_provenance(replace(self), self.preparation, originals, self.removed)

    @property
    def documents(self) -> "pd.DataFrame":
        """Each document's `file` and its cells as they were written, as strings. `table` has them typed."""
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
        """(sentence_count,) the position of each sentence's document, for `table.loc`."""
        return self.originals.documents() if self.originals else np.zeros(self.sentence_count, np.int32)

    def sentence_ids(self, i: int) -> np.ndarray:
        """The ids of one sentence's tokens.

        Args:
            i: The sentence's number, from 0.

        Returns:
            (length,) int32, a view of `tokens`.
        """
        WHOLE_NUMBER.require(i=i)
        return self.tokens[self.offsets[i] : self.offsets[i + 1]]

    def sentence(self, i: int) -> list[str]:
        """One sentence's tokens.

        Args:
            i: The sentence's number, from 0.

        Returns:
            A list of words.
        """
        return [self.vocabulary.words[token] for token in self.sentence_ids(i).tolist()]

    def sentences(self) -> Iterator[list[str]]:
        """Iterate over all the sentences.

        Returns:
            A list of words for each, in order.
        """
        return map(self.sentence, range(self.sentence_count))

    def sentence_of(self, positions: np.ndarray) -> np.ndarray:
        """Find which sentence each token is in.

        Args:
            positions: Indices into `tokens`, in an array of any shape.

        Returns:
            The sentences' numbers, in the same shape.
        """
        NUMBERS.require(positions=positions)
        return np.searchsorted(self.offsets, positions, side="right") - 1

    def select(self, sentences: np.ndarray, name: str) -> "Corpus":
        """Take some sentences, by number.

        Args:
            sentences: Their numbers from 0, in the order wanted; or a mask, or a slice.
            name: The new corpus's name.

        Returns:
            A `Corpus` with a vocabulary of its own.
        """
        SELECTION.require(sentences=sentences)
        starts, lengths = self.offsets[:-1][sentences], np.diff(self.offsets)[sentences]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        positions = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
        part = Corpus.from_ids(self.tokens[positions], offsets, self.vocabulary.words, name)
        originals = self.originals and replace(self.originals.select(sentences), is_part=True)
        return with_provenance(part, self.preparation, originals)

    def part(self, by: str, values: "Values") -> "Corpus":
        """Take the documents that have certain values.

        Args:
            by: A column of `table`; or "year", "quarter" or "month", which come from the documents' date.
            values: One value or a list. Numbers and dates may be ranges with both ends included, such as
                "1945-1970", "2019-03-01..2019-05-31" or "2019Q3..".

        Returns:
            A `Corpus` with a vocabulary of its own.

        >>> import embedcore as ec
        >>> ec.load_corpus("glosses").part("subject", ["noun.food"]).sentence_count
        2573
        """
        from embedcore.text.groupings import grouping_by

        grouping = grouping_by(by, self.originals, self.offsets)
        return select_groups(self, grouping, grouping.find(values))

    def subset(self, max_tokens: int) -> "Corpus":
        """Take a random sample of the sentences, the same one every time.

        Args:
            max_tokens: The most tokens to keep. The last sentence is shortened to fit.

        Returns:
            A `Corpus` with a vocabulary of its own, or this one if it is small enough.
        """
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
    """A copy under another name. It shares the arrays, and all that was computed from them."""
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
    """Records on a new corpus how it was prepared, and from which text."""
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
    """The numbers of the sentences that hold all these terms, each with its tokens in order."""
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
        return corpus.originals.written(numbers, corpus._preparation, corpus.name)
    return (
        OriginalSentence(
            " ".join(corpus.sentence(i)), msg("{name}, sentence {number}", name=corpus.name, number=i + 1)
        )
        for i in numbers.tolist()
    )


CORPUS = instance_of(Corpus, msg("{name} must be a Corpus, as load_corpus gives, not {given}."))
