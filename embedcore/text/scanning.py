"""The split "words" on much text at once, by a kernel. Only a word's first use becomes a Python string."""

from collections.abc import Mapping
from functools import cache

import numpy as np
import regex

from embedcore.resources.compiling import run_kernel
from embedcore.text import scan_kernel
from embedcore.text.scan_kernel import ALONE, DIGIT, INSIDE, JOINER, LETTER, POINT
from embedcore.text.scripts import UNSPACED, segmented

# The rule of `tokenise.WORD`, to which the kernel is tested equal.
KINDS = {
    r"[\p{L}\p{N}]": LETTER | INSIDE,
    r"\p{M}": INSIDE,
    r"\d": LETTER | INSIDE | DIGIT,
    r"['_\u05f4\u200c\u200d]": JOINER,
    r"[.,]": POINT,
}
CHARACTERS = {rf"(?:(?=[\p{{L}}\p{{N}}]){UNSPACED})": LETTER | ALONE}


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges from each start, end to end."""
    places = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    places += np.arange(len(places))
    return places


class Numbering:
    """Numbers 64-bit keys from 0, in the order in which they first come."""

    def __init__(self, expected: int = 0) -> None:
        self._count = 0
        self._make_room(1 << max(expected, 1000).bit_length())

    def _make_room(self, room: int) -> None:
        self._slots, self._known = np.full(4 * room, -1, np.int32), np.empty(room, np.uint64)

    def __len__(self) -> int:
        return self._count

    def numbers(self, keys: np.ndarray, adds: bool = True) -> np.ndarray:
        """Unless it `adds` them, new keys get -1."""
        keys = np.require(keys.view(np.uint64), requirements=["C", "W"])
        numbers, done = np.empty(len(keys), np.int32), 0
        while True:
            table = self._slots, self._known, self._count
            done, count = run_kernel(scan_kernel.number_keys, keys, done, *table, adds, numbers)
            if done == len(keys):
                self._count = count
                return numbers
            known, self._count = self._known, 0
            self._make_room(2 * len(known))
            self.numbers(known)


class WordScanner:
    def __init__(self, ids: Mapping[str, int], by_character: bool = False) -> None:
        """`ids` must number a new word when it is looked up. `by_character` is for Chinese and Japanese."""
        self._ids, self._by_character = ids, by_character
        self._hashes, self._id_of_hash = Numbering(), np.zeros(0, np.int32)

    def scan(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        """Of normalised texts, each followed by a NUL: the ids of their words, and the count at each end."""
        codes = _codes(text)
        highest = int(codes.max())
        # The letters of Thai, Lao, Burmese and Khmer, which lie in this range, mean nothing alone.
        if highest > 0xE00 and ((codes > 0xE00) & (codes < 0x1800)).any():
            codes = _codes(segmented(text, with_han=False))
        bounds, hashes = np.empty((len(codes), 2), np.int32), np.empty(len(codes), np.uint64)
        kinds = _kinds(max(highest.bit_length(), 7), self._by_character)
        ends = np.empty(len(codes) - np.count_nonzero(codes), np.int64)
        count = run_kernel(scan_kernel.find_words, codes, kinds, bounds, hashes, ends)
        known = len(self._hashes)
        numbers = self._hashes.numbers(hashes[:count])
        if len(self._hashes) > known:
            new, examples = np.flatnonzero(numbers >= known), np.empty(len(self._hashes) - known, np.int64)
            examples[numbers[new] - known] = new
            words = _spelled(codes, *bounds[examples].T)
            ids = np.fromiter(map(self._ids.__getitem__, words), np.int32, len(words))
            self._id_of_hash = np.append(self._id_of_hash, ids)
        return self._id_of_hash.take(numbers), ends


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(f"{text}  ".encode("utf-32-le", "surrogatepass"), np.uint32)


def _spelled(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[str]:
    spelled = codes[spans(starts, ends - starts + 1)]
    spelled[np.cumsum(ends - starts + 1) - 1] = 0
    return spelled.tobytes().decode("utf-32-le").split("\0")[:-1]


@cache
def _kinds(bits: int, by_character: bool) -> np.ndarray:
    """Of every code point that has no more bits."""
    codes = np.arange(min(1 << bits, 0x110000), dtype="<u4")
    characters, kinds = codes.tobytes().decode("utf-32-le", "surrogatepass"), np.zeros(len(codes), np.uint8)
    for pattern, kind in (KINDS | (CHARACTERS if by_character else {})).items():
        for run in regex.finditer(f"{pattern}+", characters):
            kinds[run.start() : run.end()] = kind
    return kinds
