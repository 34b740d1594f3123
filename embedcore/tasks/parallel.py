"""Sentence pairs with some held out, and translation between two languages in one space."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from embedcore.errors import InputError
from embedcore.io.source import collected_warnings, reading_tally
from embedcore.messages import msg, msg_n
from embedcore.resources.limits import MemoryMeter
from embedcore.tasks.task import wants_phrases
from embedcore.text.cleaning import describe_removed
from embedcore.text.corpus import Corpus, with_provenance
from embedcore.text.documents import DocumentStore
from embedcore.text.pipeline import fit_preparation, prepare
from embedcore.text.preparation import DEFAULT_PREPARATION, Preparation
from embedcore.text.segmentation import prepared_tokens
from embedcore.text.vocabulary import new_words_bytes
from embedcore.vectors.origin import Origin
from embedcore.vectors.vectors import Vectors

MAX_HELD_OUT = 1000
MIN_TO_HOLD_OUT = 40  # pairs; with fewer, every one is needed for training


class EpochMetrics(NamedTuple):
    """The state of bilingual training after an epoch."""

    epoch: int
    loss: float
    norm: float  # the mean length of the word vectors in running text
    retrieval: float | None  # None if no pairs were held out


@dataclass(frozen=True, eq=False, repr=False)
class Parallel:
    """Pair i is sentence i of each side. `train` and `test` list pairs by number."""

    name: str
    languages: tuple[str, str]
    sides: tuple[Corpus, Corpus]
    train: np.ndarray
    test: np.ndarray
    test_sentences: list[tuple[str, str]]  # as they were written
    notes: list[str]

    @property
    def nbytes(self) -> int:
        return sum(side.nbytes for side in self.sides) + 500 * len(self.test)

    @cached_property
    def digest(self) -> str:
        content = [self.name, self.languages, [side.text_digest for side in self.sides], self.test_sentences]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]


Words = tuple[str, ...]


def without_phrases(preparation: Preparation, texts: Sequence[str], name: str) -> Preparation:
    """The preparation to split the texts by. One that is fitted already stays, so that its vectors fit."""
    return (
        preparation
        if preparation.is_fitted
        else fit_preparation(preparation, DocumentStore.of_texts(list(texts), name))
    )


def with_phrases(
    preparation: Preparation, texts: Iterable[str], trained: Iterable[Words], name: str
) -> tuple[Preparation, dict[Words, Words]]:
    """The phrases of the training texts, and each text's words with them, by its words without."""
    written = {tuple(prepared_tokens(text, preparation)): text for text in texts}
    with collected_warnings():  # the split's notes have said it all
        training = prepare(
            DocumentStore.of_texts([written[words] for words in trained], name), preparation, name
        )
    preparation = replace(preparation, found=training.preparation.found)
    return preparation, {words: tuple(prepared_tokens(text, preparation)) for words, text in written.items()}


def tokenised(
    texts: Sequence[str], name: str, notes: list[str], preparation: Preparation, tally: MemoryMeter
) -> list[tuple[str, ...]]:
    """One entry for each text, even if it has no words."""
    removed: Counter[str] = Counter()
    spellings: dict[str, str] = {}  # each held once, however often it occurs
    words, longest = [], max(map(len, texts), default=0)
    tally.add(350 * len(texts) + 50 * longest)
    for text in texts:
        tokens, known = prepared_tokens(text, preparation, removed), len(spellings)
        words.append(tuple(map(spellings.setdefault, tokens, tokens)))
        tally.add(24 * len(tokens) + new_words_bytes(spellings, known))
    if kinds := describe_removed(removed):
        notes.append(msg("Removed from {name} by cleaning: {kinds}.", name=name, kinds=kinds))
    return words


def split_pairs(
    name: str,
    source: Sequence[str],
    target: Sequence[str],
    languages: tuple[str, str] = ("source", "target"),
    preparation: Preparation = DEFAULT_PREPARATION,
) -> Parallel:
    """Hold out a tenth of the pairs, at most 1,000, none of which shares a sentence with any other pair."""
    if len(source) != len(target):
        raise InputError(
            "The two sides of {name} are unequal: {source:,} source and {target:,} target sentences. Each "
            "sentence needs its translation.",
            name=name,
            source=len(source),
            target=len(target),
        )
    notes: list[str] = []
    texts, joins = [*source, *target], wants_phrases(preparation)
    preparation = without_phrases(preparation, texts, name)
    sides, tally = zip((source, target), languages, strict=True), reading_tally(name)
    words = list(
        zip(*(tokenised(texts, side, notes, preparation, tally) for texts, side in sides), strict=True)
    )
    lines = {pair: i for i, pair in enumerate(words) if all(pair)}
    if len(lines) < 2:
        raise InputError(
            msg_n(
                "{name} has {count} distinct pair with words on both sides. The margin loss needs at least "
                "two, so that a wrong translation can be told from the right one.",
                "{name} has {count} distinct pairs with words on both sides. The margin loss needs at least "
                "two, so that a wrong translation can be told from the right one.",
                len(lines),
                name=name,
            )
        )
    empty = sum(not all(pair) for pair in words)
    notes += _left_out(empty, repeats=len(words) - empty - len(lines))
    pairs = list(lines)
    uses = [Counter(side) for side in zip(*pairs, strict=True)]
    alone = [i for i, (first, second) in enumerate(pairs) if uses[0][first] == uses[1][second] == 1]
    wanted = min(len(pairs) // 10, MAX_HELD_OUT) if len(pairs) >= MIN_TO_HOLD_OUT and len(alone) > 1 else 0
    test = np.random.default_rng(0).permutation(np.array(alone, np.int64))[:wanted]
    training = np.setdiff1d(range(len(pairs)), test)
    written = [(source[lines[pairs[i]]], target[lines[pairs[i]]]) for i in test]
    if joins:
        preparation, joined = with_phrases(preparation, texts, (s for i in training for s in pairs[i]), name)
        pairs = [(joined[one], joined[other]) for one, other in pairs]
    first, second = (
        with_provenance(Corpus.from_sentences(side, name), preparation, None)
        for side in zip(*pairs, strict=True)
    )
    return Parallel(name, languages, (first, second), training, test, written, notes)


def _left_out(empty: int, repeats: int) -> list[str]:
    notes = [
        msg_n(
            "{count:,} sentence pair was left out, because one side has no words.",
            "{count:,} sentence pairs were left out, because one side has no words.",
            empty,
        ),
        msg_n(
            "{count:,} duplicate sentence pair was left out.",
            "{count:,} duplicate sentence pairs were left out.",
            repeats,
        ),
    ]
    return [note for note in notes if note.values["count"]]


def translate(word: str, source: Vectors, target: Vectors, k: int = 10) -> list[tuple[str, float]]:
    """The words of `target` nearest to a word of `source`. Empty if its vector is zero."""
    cosines = target.cosines_to(source.vector(word))
    return target.best(cosines, k) if cosines.any() else []


def rank_bounds(cosines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last rank that each sentence's own translation shares. They differ only in a tie."""
    own = cosines.diagonal()[:, None]
    return (cosines > own).sum(1) + 1, (cosines >= own).sum(1)


def retrieved(cosines: np.ndarray, among: int = 1) -> np.ndarray:
    """For each sentence, 1 if its translation is among the first few. A tie earns what a guess would."""
    first, last = rank_bounds(cosines)
    return np.clip((among - first + 1) / (last - first + 1), 0, 1)


def mutual_translations(source: Vectors, target: Vectors, limit: int) -> list[tuple[int, int, float]]:
    """Among each side's first `limit` words, those that are each other's nearest: rows and cosine."""
    first, second = (side.unit_rows(range(min(limit, len(side)))) for side in (source, target))
    cosines = first @ second.T
    forward, back = cosines.argmax(1), cosines.argmax(0)
    pairs = ((i, int(j), float(cosines[i, j])) for i, j in enumerate(forward) if back[j] == i)
    return [pair for pair in pairs if pair[2] > 0]


def merged(source: Vectors, target: Vectors, languages: tuple[str, str]) -> Vectors:
    """Both languages as one set of vectors, interleaved by frequency. A spelling in both is tagged."""
    sides = (source, target)
    order = sorted((row, side) for side in (0, 1) for row in range(len(sides[side])))
    words = []
    for row, side in order:
        word = sides[side].words[row]
        words.append(f"{word} ({languages[side]})" if side and word in source.index else word)
    rows = [row + side * len(source) for row, side in order]
    origin = Origin(
        "bilingual",
        f"{source.origin.source} + {languages[1]}",
        source.origin.settings,
        metadata={"language": [languages[side] for _, side in order]},
    )
    return Vectors(words, np.concatenate([source.matrix, target.matrix])[rows], origin)
