"""Many texts to token ids at once. Chinese and Japanese come as characters, so no segmenter is needed."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import regex

from embedcore.io.source import reading_tally
from embedcore.resources.compiling import run_kernel
from embedcore.tasks.ngrams import kernels
from embedcore.text.cleaning import clean
from embedcore.text.duplicates import spans
from embedcore.text.preparation import Preparation
from embedcore.text.repairs import repaired
from embedcore.text.scripts import (
    SOUTHEAST_ASIAN_RUN,
    UNSPACED,
    UNSPACED_RUN,
    non_ascii,
    normalise,
    segmented,
)
from embedcore.text.segmentation import prepared_tokens
from embedcore.text.sentences import SOFT_LINE_END

BATCH_CHARS = 2_000_000
WORD_BYTES = 330  # on its way into a vocabulary, apart from its letters
# The rule of `tokenise.WORD`, to which `scan` is tested equal.
KINDS = {
    r"[\p{L}\p{N}]": kernels.LETTER | kernels.INSIDE,
    r"\p{M}": kernels.INSIDE,
    r"\d": kernels.LETTER | kernels.INSIDE | kernels.DIGIT,
    r"['_\u05f4\u200c\u200d]": kernels.JOINER,
    r"[.,]": kernels.POINT,
    rf"(?:(?=[\p{{L}}\p{{N}}]){UNSPACED})": kernels.LETTER | kernels.ALONE,
}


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
    for batch in _batches(texts):
        known = len(numbers)
        if is_scanned(preparation) and not segment:
            words, places, sizes = _scanned(text := _normalised(batch, preparation, removed))
            if SOUTHEAST_ASIAN_RUN.search(non_ascii("".join(words))):  # its letters mean nothing alone
                words, places, sizes = _scanned(segmented(text, with_han=False))
        else:
            each = [prepared_tokens(text, preparation, removed) for text in batch]
            words, places, sizes = [*itertools.chain(*each)], slice(None), np.array([*map(len, each)])
        ids.append(np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))[places])
        lengths.append(sizes)
        tally.add(24 * len(ids[-1]) + WORD_BYTES * (len(numbers) - known) + 4 * len("".join(words)))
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
        if preparation.repairs:
            text = repaired(text, preparation.repairs, removed)
        return clean(text, removed, preparation.compounds).replace("\0", " ")

    # Runs of ASCII texts go on their own, as one accent would send all of a batch the slow way.
    runs = ("\0".join([*run, ""]) for _, run in itertools.groupby(map(cleaned, texts), str.isascii))
    return "".join(normalise(run, preparation.lowercase) for run in runs)


def _scanned(text: str) -> tuple[list[str], np.ndarray | slice, np.ndarray]:
    """The distinct words, each token's place among them, and each text's length."""
    import pandas as pd

    codes = np.frombuffer(f"{text}  ".encode("utf-32-le", "surrogatepass"), np.uint32)
    kinds = _kinds(max(int(codes.max()).bit_length(), 7))
    bounds, hashes = np.empty((len(codes), 2), np.int32), np.empty(len(codes), np.uint64)
    count = run_kernel(kernels.find_words, codes, kinds, bounds, hashes)
    places, distinct = pd.factorize(hashes[:count], size_hint=count // 8 + 1)
    examples = np.empty(len(distinct), np.int64)
    examples[places] = np.arange(count)
    starts, ends = bounds[examples].T
    spelled = codes[spans(starts, ends - starts + 1)]
    spelled[np.cumsum(ends - starts + 1) - 1] = 0
    text_ends = np.searchsorted(bounds[:count, 0], np.flatnonzero(codes == 0).astype(np.int32))
    return spelled.tobytes().decode("utf-32-le").split("\0")[:-1], places, np.diff(text_ends, prepend=0)


@cache
def _kinds(bits: int) -> np.ndarray:
    """Of every code point that has no more bits."""
    codes = np.arange(min(1 << bits, 0x110000), dtype="<u4")
    characters, kinds = codes.tobytes().decode("utf-32-le", "surrogatepass"), np.zeros(len(codes), np.uint8)
    for pattern, kind in KINDS.items():
        for run in regex.finditer(f"{pattern}+", characters):
            kinds[run.start() : run.end()] = kind
    return kinds
