"""Documents to arrays of tokens: cleaning, tokenising, joining phrases and removing stop words."""

import itertools
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from embedcore.arguments import FLAG, STRING
from embedcore.errors import unknown_choice
from embedcore.io.source import warn
from embedcore.messages import msg, option, titled
from embedcore.resources.limits import MemoryMeter
from embedcore.text.casing import is_turkish, with_dotless_i
from embedcore.text.cleaning import MAY_BREAK_A_WORD, describe_removed, find_compounds, looks_tagged
from embedcore.text.documents import DocumentStore, Passage
from embedcore.text.originals import LazyStore, Originals, open_store
from embedcore.text.phrases import find_phrases, join_phrases
from embedcore.text.preparation import SPLITS, Preparation
from embedcore.text.repairs import describe_repaired, needed_repairs
from embedcore.text.scanning import WordScanner
from embedcore.text.scripts import needs_segmenting, normalise
from embedcore.text.segmentation import CLEANING_SPLITS, is_stop_word, split_passages, tokeniser_for
from embedcore.text.tokenise import BOUNDARY, mark_boundaries
from embedcore.text.vocabulary import new_words_bytes
from embedcore.text.word_lists import Words, read_dictionary, read_stop_words


def fit_preparation(preparation: Preparation, store: DocumentStore) -> Preparation:
    """With the text's casing, compounds and repairs. Its phrases are found later, in its tokens."""

    def texts() -> Iterator[str]:
        passages = (passage for _, passage in store.passages())
        return (passage.text for passage in passages if passage.layout != "verbatim")

    data = store.text_bytes
    has_breaks = preparation.split in CLEANING_SPLITS and any(end.search(data) for end in MAY_BREAK_A_WORD)
    return replace(fit_to_bytes(preparation, data), compounds=find_compounds(texts) if has_breaks else None)


def fit_to_bytes(preparation: Preparation, data: bytes | bytearray) -> Preparation:
    """With the casing and repairs of this UTF-8. Each text will tell its own compounds."""
    return replace(
        preparation,
        found={},
        turkish=not data.isascii() and is_turkish(lambda letter: data.count(letter.encode())),
        compounds=None,
        repairs=needed_repairs(data) if preparation.split in CLEANING_SPLITS else frozenset(),
        is_fitted=True,
    )


# Neighbouring sentences show better than any one whether their Chinese is segmented.
SENTENCES_TOGETHER = 500
CHARS_TOGETHER = 50_000
SCANNED_BYTES = 1_000_000  # less text is split sooner than the kernel is loaded
Split = tuple[int, Passage, list[str]]  # a passage, with its number and its sentences
Batch = list[Split]
TOO_MANY_WORDS = msg(
    "The vocabulary takes most of the memory. Remove any ids or numbers from the text, or use a part of it."
)
CLEANED = msg("{name}: cleaning removed {kinds}. To clean nothing, set {split} to “{spaces}”.")
REPAIRED = msg("{name}: cleaning repaired {kinds}. To clean nothing, set {split} to “{spaces}”.")


def make_preparation(
    lowercase: bool = True,
    split: str = "words",
    stop_words: Words = None,
    dictionary: Words = None,
    phrases: bool = False,
) -> Preparation:
    """From the options as a user gives them."""
    FLAG.require(lowercase=lowercase, phrases=phrases)
    STRING.require(split=split)
    if split not in SPLITS:
        raise unknown_choice("split", split, SPLITS)
    return Preparation(
        bool(lowercase), split, read_stop_words(stop_words), read_dictionary(dictionary), bool(phrases)
    )


@dataclass
class Prepared:
    tokens: np.ndarray
    offsets: np.ndarray
    words: list[str]
    originals: Originals
    preparation: Preparation  # with the phrases that were found
    removed: dict[str, int]

    def drop(self, places: np.ndarray) -> None:
        """These tokens go, and any sentence that they leave empty."""
        self.tokens = np.delete(self.tokens, places)
        offsets = self.offsets - np.searchsorted(places, self.offsets)
        kept = np.flatnonzero(np.diff(offsets))
        self.offsets = np.append(offsets[kept], offsets[-1])
        self.originals = self.originals.select(kept)


class _TokenCollector:
    def __init__(self, preparation: Preparation, name: str, size: int) -> None:
        """`size` is the bytes of the text."""
        self.tally = MemoryMeter(msg("Preprocessing {name}", name=name), TOO_MANY_WORDS)
        self.token_bytes = 60 if preparation.phrases else 24 if preparation.stop_words else 8  # bytes
        self.preparation, self.tokeniser = (
            preparation,
            tokeniser_for(preparation, boundaries=preparation.phrases),
        )
        self.ids: dict[str, int] = defaultdict(itertools.count().__next__)
        is_plain = self.tokeniser.split == "words" and self.tokeniser.terms is None
        self.scanner = WordScanner(self.ids) if is_plain and size >= SCANNED_BYTES else None
        self.tokens, self.offsets = array("i"), array("q", [0])
        self.passages, self.places = array("i"), array("i")
        self.removed: Counter[str] = Counter()
        self.looks_tagged = False

    def read(self, passages: Iterable[tuple[str, Passage]]) -> None:
        for _, of_a_file in itertools.groupby(enumerate(passages), key=lambda item: item[1][0]):
            batch, sentences, size = [], 0, 0
            for number, passage, own in self._split(of_a_file):
                batch.append((number, passage, own))
                sentences += len(own)
                size += len(passage.text)
                if sentences >= SENTENCES_TOGETHER or size >= CHARS_TOGETHER:
                    self._add(batch)
                    batch, sentences, size = [], 0, 0
            self._add(batch)

    def _split(self, passages: Iterator[tuple[int, tuple[str, Passage]]]) -> Iterator[Split]:
        for first, (_, passage) in passages:
            held, size = [passage], len(passage.text)
            while size < CHARS_TOGETHER and (following := next(passages, None)):
                held.append(passage := following[1][1])
                size += len(passage.text) + 20
            yield from zip(itertools.count(first), held, split_passages(held, self.preparation, self.removed))

    def _add(self, batch: Batch) -> None:
        text = "\n".join(s for _, passage, sentences in batch if passage.tokens is None for s in sentences)
        segment = needs_segmenting(text)
        if self.tokeniser.split in CLEANING_SPLITS:
            self.looks_tagged |= looks_tagged(text)
        known, tokens, sentences = len(self.ids), len(self.tokens), len(self.offsets)
        if segment or not self._add_scanned(batch):
            self._add_each(batch, segment)
        self.tally.add(self.token_bytes * (len(self.tokens) - tokens) + 60 * (len(self.offsets) - sentences))
        self.tally.add(new_words_bytes(self.ids, known))

    def _add_scanned(self, batch: Batch) -> bool:
        tokeniser = self.tokeniser
        if not self.scanner or any(passage.tokens is not None for _, passage, _ in batch):
            return False
        texts = [sentence for _, _, sentences in batch for sentence in sentences]
        text = "\0".join([*(map(with_dotless_i, texts) if tokeniser.lowers_to_dotless else texts), ""])
        if not texts or text.count("\0") != len(texts):
            return False
        text = normalise(text, tokeniser.lowercase)
        tokens, ends = self.scanner.scan(mark_boundaries(text) if tokeniser.boundaries else text)
        lengths = np.array([len(sentences) for _, _, sentences in batch])
        owners = np.repeat(np.arange(len(batch)), lengths)
        kept = np.flatnonzero(np.diff(ends, prepend=0))
        self.offsets.fromlist((ends[kept] + len(self.tokens)).tolist())
        self.tokens.frombytes(tokens.tobytes())
        self.passages.fromlist((batch[0][0] + owners[kept]).tolist())
        self.places.fromlist((kept - (lengths.cumsum() - lengths)[owners[kept]]).tolist())
        return True

    def _add_each(self, batch: Batch, segment: bool) -> None:
        words_of, number_of, tokens = self.tokeniser.words, self.ids.__getitem__, self.tokens
        for number, passage, sentences in batch:
            given = None if passage.tokens is None else self.tokeniser.given_words(passage.tokens)
            for place, sentence in enumerate(sentences):
                if words := words_of(sentence, segment) if given is None else given:
                    tokens.extend(map(number_of, words))
                    self.offsets.append(len(tokens))
                    self.passages.append(number)
                    self.places.append(place)

    def report(self, name: str) -> None:
        split = option("split", msg("Tokeniser"))
        values = {"name": name, "split": split, "spaces": titled("spaces", SPLITS["spaces"])}
        if (kinds := describe_removed(self.removed)) and self.tokeniser.split != "tagged":
            warn(msg(CLEANED.template, kinds=kinds, **values))
        if repairs := describe_repaired(self.removed):
            warn(msg(REPAIRED.template, kinds=repairs, **values))
        if self.looks_tagged:
            warn(
                msg(
                    "{name} looks like word/tag text, so its tags became words. Set {split} to “{tagged}”.",
                    name=name,
                    split=split,
                    tagged=titled("tagged", SPLITS["tagged"]),
                )
            )


def prepare(held: DocumentStore | LazyStore, preparation: Preparation, name: str) -> Prepared:
    store = open_store(held)
    preparation = fit_preparation(preparation, store)
    collector = _TokenCollector(preparation, name, len(store.text_bytes))
    collector.read(store.passages())
    collector.report(name)
    ids = dict(collector.ids)
    result = Prepared(
        np.asarray(collector.tokens),
        np.asarray(collector.offsets),
        list(ids),
        Originals(held, np.asarray(collector.passages), np.asarray(collector.places)),
        preparation,
        dict(+collector.removed),
    )
    if preparation.phrases and ids:
        found = find_phrases(result.tokens, result.offsets, result.words)
        result.drop(join_phrases(result.tokens, result.offsets, ids, found))
        result.drop(np.flatnonzero(result.tokens == ids.get(BOUNDARY, -1)))
        result.words = list(ids)
        result.preparation = replace(preparation, found=found)
    if preparation.stop_words and ids:
        goes = np.array([is_stop_word(word, preparation) for word in result.words])
        if len(places := np.flatnonzero(goes[result.tokens])):
            result.drop(places)
            result.removed["stop_words"] = len(places)
    return result
