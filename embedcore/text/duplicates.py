"""Duplicates and near-duplicates among texts, found by their shared word n-grams.

One sort finds the repeated n-grams. They nominate a few candidates for each text, and only those pairs are
measured, so the time is near-linear. Text i is `tokens[offsets[i]:offsets[i + 1]]` throughout.
"""

import itertools
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from embedcore.text.corpus import BLOCK
from embedcore.text.scanning import spans

NGRAM = 4
# The tokens that two texts share, as a share of each. A retweet adds a head, and may lose its end.
OF_THE_SHORTER, OF_THE_LONGER = 0.6, 1 / 3
MAX_ADDED = 40  # tokens; a head and a tail this short may be any share, if all of the shorter text is kept
# A stock phrase, such as "easy to use", is no sign of copying. Of T tokens, two places agree by chance on
# about 2 log₂ T bits, so the shared tokens must hold more than that, or else nearly all of both texts.
BITS_OVER_LOG_TOKENS, NEARLY_ALL = 2, 0.85
CANDIDATES = 4  # earlier texts with which each one is compared
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def _first_identical(tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """For each text, the first that has the very same tokens."""
    seen: dict[bytes, int] = {}
    data, ends = tokens.tobytes(), (offsets * tokens.itemsize).tolist()
    texts = map(data.__getitem__, map(slice, ends, ends[1:]))
    return np.fromiter(map(seen.setdefault, texts, range(len(ends))), np.int64, len(ends) - 1)


def _repeats(tokens: np.ndarray, starts_ngram: np.ndarray, ngram: int) -> tuple[np.ndarray, np.ndarray]:
    """Where the repeated n-grams start, each n-gram's places together and rising; and a mask of its first."""
    bits = np.uint64(len(tokens).bit_length())
    keys, filled = np.empty(np.count_nonzero(starts_ngram), np.uint64), 0
    for start in range(0, len(tokens), BLOCK):
        places = np.flatnonzero(starts_ngram[start : start + BLOCK])
        block = tokens[start : start + BLOCK + ngram].astype(np.uint64)
        hashes = np.ones(max(len(block) - ngram + 1, 0), np.uint64)
        for step in range(ngram):
            hashes += block[step : step + len(hashes)]
            hashes *= _MIXER
        hashes, positions = hashes.take(places), places + start
        # The position takes the low bits, so a plain sort groups equal n-grams in the text's order.
        keys[filled : filled + len(positions)] = hashes >> bits << bits | positions.astype(np.uint64)
        filled += len(positions)
    keys.sort()
    limit = np.uint64(1) << bits
    is_again = np.zeros(len(keys) + 1, bool)
    is_again[1:-1] = keys[1:] ^ keys[:-1] < limit
    repeated = np.flatnonzero(is_again[:-1] | is_again[1:])
    return (keys.take(repeated) & limit - np.uint64(1)).astype(np.int32), ~is_again.take(repeated)


def _covered(owners: np.ndarray, positions: np.ndarray, count: int, ngram: int) -> np.ndarray:
    """The tokens that each owner's n-grams cover. They overlap, so each adds only what is new."""
    added = np.diff(positions, prepend=0).clip(max=ngram)
    added[np.diff(owners, prepend=-1) != 0] = ngram
    return np.bincount(owners, added, count).astype(np.int64)


def _bits_per_token(tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Each text's mean surprisal, under the words' frequencies."""
    bits = np.log2(max(len(tokens), 1) / np.bincount(tokens).clip(min=1)).astype(np.float32)
    return np.add.reduceat(np.append(bits.take(tokens), np.float32(0)), offsets[:-1]) / np.diff(offsets).clip(
        min=1
    )


class NgramIndex:
    """The n-grams that occur more than once, among texts that are no exact duplicate of an earlier one."""

    def __init__(self, tokens: np.ndarray, offsets: np.ndarray, ngram: int = NGRAM) -> None:
        self.ngram = ngram
        self.lengths, self.original = np.diff(offsets), _first_identical(tokens, offsets)
        count, pool = len(self.lengths), ThreadPoolExecutor(1)  # NumPy's sorts and sums leave the GIL
        bits = pool.submit(_bits_per_token, tokens, offsets)
        usable = np.where(self.original == np.arange(count), (self.lengths - ngram + 1).clip(min=0), 0)
        runs = np.stack([usable, self.lengths - usable], axis=1).ravel()
        positions, is_first = _repeats(tokens, np.repeat(np.tile([True, False], count), runs), ngram)
        texts = np.repeat(np.arange(count, dtype=np.int32), self.lengths)[positions]
        ngrams = np.cumsum(is_first, dtype=np.int32) - 1
        members = pool.submit(np.sort, texts.astype(np.int64) << 32 | ngrams)
        pool.shutdown(wait=False)
        self._weights = np.bincount(ngrams).astype(np.float32) ** -0.5  # a rare n-gram is better evidence
        self._first_text = texts[is_first]
        # From here on they are in the text's order, and those of text i start at `_starts[i]`.
        order = np.sort(positions.astype(np.int64) << 32 | np.arange(len(positions))) & 0xFFFFFFFF
        self._previous_text = np.where(is_first, texts, np.roll(texts, 1))[order]
        self._positions, self._ngrams = positions[order], ngrams[order]
        self._starts = np.searchsorted(self._positions, offsets)
        self._members, by_chance = members.result(), BITS_OVER_LOG_TOKENS * np.log2(len(tokens) + 1)
        self._telling = by_chance / bits.result().clip(min=1e-6)  # tokens of each text

    def _places(self, texts: np.ndarray) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """In blocks: a slice of the texts, their repeated n-grams' places, and which text has each."""
        sizes = self._starts[texts + 1] - self._starts[texts]
        cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // (BLOCK // 8), prepend=-1))
        for block in itertools.starmap(slice, itertools.pairwise([*cuts, len(texts)])):
            own = sizes[block]
            yield block, spans(self._starts[texts[block]], own), np.repeat(np.arange(len(own)), own)

    def _coverage(self, texts: np.ndarray, others: np.ndarray | None = None) -> np.ndarray:
        """Each text's tokens that lie in an n-gram of the other text, or else in any repeated n-gram."""
        covered = np.zeros(len(texts), np.int64)
        for block, places, owners in self._places(texts):
            if others is not None:
                wanted = others[block][owners] << 32 | self._ngrams[places]
                found = self._members.take(np.searchsorted(self._members, wanted), mode="clip") == wanted
                places, owners = places[found], owners[found]
            covered[block] = _covered(owners, self._positions[places], len(covered[block]), self.ngram)
        return covered

    def _needed(self, pairs: np.ndarray, threshold: float) -> np.ndarray:
        """How many tokens each pair must share."""
        first, second = lengths = self.lengths[pairs]
        shorter, longer = np.sort(lengths, axis=0)
        telling = np.minimum(self._telling[np.where(first <= second, *pairs)], NEARLY_ALL * longer)
        enough = np.minimum(OF_THE_LONGER * longer, np.where(longer - shorter <= MAX_ADDED, shorter, longer))
        return np.max([threshold * shorter, enough, telling], axis=0) - 1e-9

    def candidates(self, threshold: float) -> np.ndarray:
        """(2, pairs), the earlier text first. Each n-gram votes for the first and the last text to have it.

        Every threshold from OF_THE_SHORTER up has the same candidates, so its groups nest in the default's.
        """
        count, threshold = len(self.lengths), min(threshold, OF_THE_SHORTER)
        most, found = self._coverage(np.arange(count)), [np.zeros((2, 0), np.int64)]
        least = np.minimum(OF_THE_LONGER * self.lengths - 1e-9, self.lengths - MAX_ADDED).clip(min=self.ngram)
        possible = np.flatnonzero(most >= least)
        for block, places, owners in self._places(possible):
            ngrams, later = self._ngrams[places], np.tile(possible[block][owners], 2)
            earlier = np.concatenate([self._previous_text[places], self._first_text[ngrams]])
            keys, of_vote = np.unique(later * count + earlier, return_inverse=True)
            votes = np.bincount(of_vote, np.tile(self._weights[ngrams], 2))
            pairs = np.array([keys % count, keys // count])
            is_open = (pairs[0] < pairs[1]) & (most[pairs].min(axis=0) >= self._needed(pairs, threshold))
            pairs = pairs[:, is_open][:, np.lexsort((-votes[is_open], pairs[1, is_open]))]
            ranks = np.arange(pairs.shape[1]) - np.searchsorted(pairs[1], pairs[1])
            found.append(pairs[:, ranks < CANDIDATES])
        return np.hstack(found)

    def matches(self, pairs: np.ndarray, threshold: float) -> tuple[np.ndarray, np.ndarray]:
        """Those of the (2, pairs) that share `threshold` of the shorter text, and their shared tokens."""
        first, second = self.original[pairs]
        shared, needed = self.lengths[first], self._needed(pairs, threshold)
        for texts, others in ((second, first), (first, second)):  # a text may repeat what the other has once
            left = np.flatnonzero((first != second) & (shared >= needed))
            shared[left] = np.minimum(shared[left], self._coverage(texts[left], others[left]))
        return pairs[:, shared >= needed], shared[shared >= needed]

    def groups(self, near: np.ndarray) -> np.ndarray:
        """A number for each text, shared by its exact duplicates and through these (2, pairs)."""
        count = len(self.lengths)
        links = np.hstack([[np.arange(count), self.original], near])
        graph = sparse.coo_array((np.ones(links.shape[1], bool), tuple(links)), (count, count))
        return connected_components(graph, directed=False)[1]


def duplicate_groups(tokens: np.ndarray, offsets: np.ndarray, ngram: int = NGRAM) -> np.ndarray:
    """A number for each text, which its duplicates and near-duplicates share."""
    index = NgramIndex(tokens, offsets, ngram)
    return index.groups(index.matches(index.candidates(OF_THE_SHORTER), OF_THE_SHORTER)[0])
