"""Duplicates and near-duplicates among texts, found by their shared word n-grams with one sort."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from embedcore.text.corpus import BLOCK

NGRAM = 4
# The tokens that two texts share, as a share of each. A retweet adds a head, and may lose its end.
OF_THE_SHORTER, OF_THE_LONGER = 0.55, 1 / 3
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def _mixed(hashes: np.ndarray) -> np.ndarray:
    hashes = hashes * _MIXER
    return hashes ^ (hashes >> np.uint64(29))


def _first_identical(tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """For each text, the first that has the very same tokens."""
    seen: dict[bytes, int] = {}
    data, ends = tokens.tobytes(), (offsets * tokens.itemsize).tolist()
    texts = map(data.__getitem__, map(slice, ends, ends[1:]))
    return np.fromiter(map(seen.setdefault, texts, range(len(ends))), np.int64, len(ends) - 1)


def _repeats(tokens: np.ndarray, starts_ngram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each repeated n-gram starts, in rising order, and where it last started before that."""
    bits = np.uint64(len(tokens).bit_length())
    keys, filled = np.empty(np.count_nonzero(starts_ngram), np.uint64), 0
    for start in range(0, len(tokens), BLOCK):
        positions = start + np.flatnonzero(starts_ngram[start : start + BLOCK])
        hashes = np.ones(len(positions), np.uint64)
        for step in range(NGRAM):
            hashes = _mixed(hashes + tokens[positions + step].astype(np.uint64))
        # The position takes the low bits, so a plain sort groups equal n-grams in the text's order.
        keys[filled : filled + len(positions)] = hashes >> bits << bits | positions.astype(np.uint64)
        filled += len(positions)
    keys.sort()
    limit = np.uint64(1) << bits
    again = np.flatnonzero(keys[1:] ^ keys[:-1] < limit)
    pairs = (keys[again + 1] % limit << bits) | keys[again] % limit
    pairs.sort()
    return (pairs >> bits).astype(np.int32), (pairs % limit).astype(np.int32)


def _near_duplicates(tokens: np.ndarray, offsets: np.ndarray, is_new: np.ndarray) -> np.ndarray:
    """(2, pairs) of texts, among those that are no exact duplicate."""
    lengths = np.diff(offsets)
    text_of = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    starts_ngram = np.zeros(len(tokens), bool)
    whole = text_of[NGRAM - 1 :] == text_of[: max(len(tokens) - NGRAM + 1, 0)]
    starts_ngram[: len(whole)] = whole
    starts_ngram &= is_new[text_of]
    positions, earlier = _repeats(tokens, starts_ngram)
    pairs = text_of[positions].astype(np.int64) * len(lengths) + text_of[earlier]
    order = np.argsort(pairs, kind="stable")
    pairs, positions = pairs[order], positions[order]
    is_first = np.diff(pairs, prepend=-1) != 0
    # N-grams overlap, so each adds only the tokens that the one before it did not cover.
    added = np.where(is_first, NGRAM, np.diff(positions, prepend=0).clip(max=NGRAM))
    shared = np.bincount(np.cumsum(is_first) - 1, added)
    texts = np.array(np.divmod(pairs[is_first], len(lengths)))
    shorter, longer = np.sort(lengths[texts], axis=0)
    return texts[:, shared >= np.maximum(OF_THE_SHORTER * shorter, OF_THE_LONGER * longer)]


def duplicate_groups(tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """A number for each text, which its duplicates share. Text i is `tokens[offsets[i]:offsets[i + 1]]`."""
    texts, first = np.arange(len(offsets) - 1), _first_identical(tokens, offsets)
    links = np.hstack([[texts, first], _near_duplicates(tokens, offsets, first == texts)])
    graph = sparse.coo_array((np.ones(links.shape[1], bool), tuple(links)), (len(texts), len(texts)))
    return connected_components(graph, directed=False)[1]
