"""Many texts to token ids at once. Chinese and Japanese come as characters, so no segmenter is needed."""

import itertools
import operator
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.io.source import reading_tally
from embedcore.text.cleaning import SIGNS, clean
from embedcore.text.preparation import Preparation
from embedcore.text.repairs import repaired
from embedcore.text.scanning import WordScanner, spans
from embedcore.text.scripts import UNSPACED_RUN, non_ascii, normalise
from embedcore.text.segmentation import prepared_tokens
from embedcore.text.sentences import SOFT_LINE_END
from embedcore.text.vocabulary import new_words_bytes

BATCH_CHARS = 2_000_000


@dataclass(frozen=True, eq=False)
class Tokens:
    """Text i is `ids[offsets[i]:offsets[i + 1]]`, which are positions in `words`."""

    ids: np.ndarray  # int32
    offsets: np.ndarray
    words: list[str]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def select(self, rows: np.ndarray) -> "Tokens":
        lengths = self.lengths[rows]
        return Tokens(
            self.ids.take(spans(self.offsets[rows], lengths)), np.append(0, lengths.cumsum()), self.words
        )


def is_scanned(preparation: Preparation) -> bool:
    """Any other preparation speaks of words, and so gets them from the usual tokeniser."""
    others = preparation.dictionary or preparation.stop_words or preparation.found or preparation.turkish
    return preparation.split == "words" and not others


def share_of_characters(tokens: Tokens, preparation: Preparation) -> float:
    """The share of tokens that are single characters, which a segmenter would join into words."""
    found = set("".join(UNSPACED_RUN.findall(non_ascii("".join(tokens.words)))))
    if not found or not is_scanned(preparation):
        return 0.0
    return float(np.array([word in found for word in tokens.words]).take(tokens.ids).mean())


def scan(
    texts: Sequence[str],
    preparation: Preparation,
    name: str = "texts",
    removed: Counter[str] | None = None,
    segment: bool = False,
) -> Tokens:
    """`removed` counts what cleaning took out. `segment` asks for Chinese words, which is much slower."""
    removed = Counter() if removed is None else removed
    numbers: dict[str, int] = defaultdict(itertools.count().__next__)
    ids, lengths, tally = [np.zeros(0, np.int32)], [np.zeros(1, np.int64)], reading_tally(name)
    tally.add(100 * len(texts) + 50 * max(map(len, texts), default=0))
    scanner = WordScanner(numbers, by_character=True)
    for batch in _batches(texts):
        known = len(numbers)
        if is_scanned(preparation) and not segment:
            own, ends = scanner.scan(_normalised(batch, preparation, removed))
            sizes = np.diff(ends, prepend=0)
        else:
            each = [prepared_tokens(text, preparation, removed) for text in batch]
            own = np.fromiter(map(numbers.__getitem__, itertools.chain(*each)), np.int32)
            sizes = np.array([*map(len, each)])
        ids.append(own)
        lengths.append(sizes)
        tally.add(24 * len(own) + new_words_bytes(numbers, known))
    return Tokens(np.concatenate(ids), np.concatenate(lengths).cumsum(), list(numbers))


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    part = np.fromiter(map(len, texts), np.int64, len(texts)).cumsum() // BATCH_CHARS
    starts = np.flatnonzero(np.diff(part, prepend=-1)).tolist()
    return (texts[start:end] for start, end in itertools.pairwise([*starts, len(texts)]))


def _normalised(texts: Sequence[str], preparation: Preparation, removed: Counter[str]) -> str:
    """End to end, each followed by a NUL."""

    def cleaned(text: str) -> str:
        if "\r" in text or SOFT_LINE_END in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n").replace(SOFT_LINE_END, " ")
        return clean(repaired(text, preparation.repairs, removed), removed, preparation.compounds).replace(
            "\0", " "
        )

    # Most short texts have nothing to clean, and a call for each would take longer than all the rest.
    whole, texts, is_suspect = "".join(texts), list(texts), np.full(len(texts), bool(preparation.repairs))
    for sign in filter(whole.__contains__, (*SIGNS, SOFT_LINE_END, "\0")):
        is_suspect |= np.fromiter(map(operator.contains, texts, itertools.repeat(sign)), bool, len(texts))
    for place in np.flatnonzero(is_suspect).tolist():
        texts[place] = cleaned(texts[place])
    # Runs of ASCII texts go on their own, as one accent would send all of a batch the slow way.
    runs = ("\0".join([*run, ""]) for _, run in itertools.groupby(texts, str.isascii))
    return "".join(normalise(run, preparation.lowercase) for run in runs)
