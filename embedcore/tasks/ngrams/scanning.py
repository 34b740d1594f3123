"""Many texts to token ids at once. Chinese and Japanese come as characters, so no segmenter is needed."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import regex

from embedcore.io.source import reading_tally
from embedcore.tasks.ngrams import kernels
from embedcore.text.cleaning import clean
from embedcore.text.preparation import Preparation
from embedcore.text.repairs import repaired
from embedcore.text.scripts import UNSPACED, UNSPACED_RUN, normalise, segmented
from embedcore.text.segmentation import prepared_tokens
from embedcore.text.sentences import SOFT_LINE_END
from embedcore.text.vocabulary import new_words_bytes

BATCH_CHARS = 1_000_000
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
        starts, ends = self.offsets[rows].tolist(), self.offsets[rows + 1].tolist()
        data = memoryview(self.ids)
        ids = np.frombuffer(bytearray().join(map(data.__getitem__, map(slice, starts, ends))), np.int32)
        return Tokens(ids, np.concatenate([[0], np.cumsum(self.lengths[rows])]), self.words)


def is_scanned(preparation: Preparation) -> bool:
    """Any other preparation speaks of words, and so gets them from the usual tokeniser."""
    others = preparation.dictionary or preparation.stop_words or preparation.found or preparation.turkish
    return preparation.split == "words" and not others


def has_characters(tokens: Tokens, preparation: Preparation) -> bool:
    """Whether a segmenter would give other tokens."""
    return is_scanned(preparation) and UNSPACED_RUN.search("".join(tokens.words)) is not None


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
            words, places, sizes = _scanned(batch, preparation, removed)
        else:
            each = [prepared_tokens(text, preparation, removed) for text in batch]
            words, places, sizes = [*itertools.chain(*each)], slice(None), np.array([*map(len, each)])
        ids.append(np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))[places])
        lengths.append(sizes)
        tally.add(24 * len(ids[-1]) + new_words_bytes(numbers, known))
    return Tokens(np.concatenate(ids), np.concatenate(lengths).cumsum(), list(numbers))


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    part = np.fromiter(map(len, texts), np.int64, len(texts)).cumsum() // BATCH_CHARS
    starts = np.flatnonzero(np.diff(part, prepend=-1)).tolist()
    return (texts[start:end] for start, end in itertools.pairwise([*starts, len(texts)]))


def _cleaned(text: str, preparation: Preparation, removed: Counter[str]) -> str:
    if "\r" in text or SOFT_LINE_END in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n").replace(SOFT_LINE_END, " ")
    if preparation.repairs:
        text = repaired(text, preparation.repairs, removed)
    return clean(text, removed, preparation.compounds).replace("\0", " ")


def _scanned(
    texts: Sequence[str], preparation: Preparation, removed: Counter[str]
) -> tuple[list[str], np.ndarray | slice, np.ndarray]:
    """The distinct words, each token's place among them, and each text's length."""
    import pandas as pd

    from embedcore.training.kernel.compiling import compiled

    parts = [_cleaned(text, preparation, removed) for text in texts]
    text = normalise("\0".join([*parts, "  "]), preparation.lowercase)
    text = text if text.isascii() else segmented(text, with_han=False)
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    kinds = _kinds(int(codes.max()).bit_length())
    spans, hashes = np.empty((len(codes), 2), np.int32), np.empty(len(codes), np.uint64)
    count = compiled(kernels.find_words, (codes[:0], kinds, spans, hashes))(codes, kinds, spans, hashes)
    places, distinct = pd.factorize(hashes[:count], size_hint=count // 8 + 1)
    examples = np.empty(len(distinct), np.int64)
    examples[places] = np.arange(count)
    words = list(map(text.__getitem__, map(slice, *spans[examples].T.tolist())))
    ends = np.searchsorted(spans[:count, 0], np.flatnonzero(codes == 0).astype(np.int32))
    return words, places, np.diff(ends, prepend=0)


@cache
def _kinds(bits: int) -> np.ndarray:
    """Of every code point that has no more bits."""
    codes = np.arange(min(1 << bits, 0x110000), dtype="<u4")
    characters, kinds = codes.tobytes().decode("utf-32-le", "surrogatepass"), np.zeros(len(codes), np.uint8)
    for pattern, kind in KINDS.items():
        for run in regex.finditer(f"{pattern}+", characters):
            kinds[run.start() : run.end()] = kind
    return kinds
