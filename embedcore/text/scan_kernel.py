"""The compiled loops of scanning.py."""

import numpy as np

# A character's bits. A word starts at a LETTER, and goes on over all that is INSIDE.
LETTER, INSIDE, DIGIT, JOINER, POINT, ALONE = 1, 2, 4, 8, 16, 32
HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def find_words(
    codes: np.ndarray, kinds: np.ndarray, spans: np.ndarray, hashes: np.ndarray, text_ends: np.ndarray
) -> int:
    """Fill in the (start, end) and the hash of each word, and count them. `codes` ends with two spaces.

    `text_ends` gets the count at each NUL.
    """
    at, count, texts, last = 0, 0, 0, len(codes) - 2
    while at < last:
        code = codes[np.uint64(at)]
        kind, start, hashed = kinds[code], at, np.uint64(code) * HASH_FACTOR
        at += 1
        if not kind & LETTER:
            if not code:
                text_ends[texts] = count
                texts += 1
            continue
        while not kind & ALONE:
            here = kinds[codes[np.uint64(at)]]
            if not here & INSIDE:
                if not here & (JOINER | POINT):
                    break
                after = kinds[codes[at + 1]]
                if not (after & INSIDE if here & JOINER else after & kinds[codes[at - 1]] & DIGIT):
                    break
            hashed = ((hashed ^ (hashed >> np.uint64(32))) + codes[np.uint64(at)]) * HASH_FACTOR
            at += 1
        place = np.uint64(count)
        spans[place, 0], spans[place, 1], hashes[place] = start, at, hashed
        count += 1
    return count


def number_keys(
    keys: np.ndarray,
    start: int,
    slots: np.ndarray,
    known: np.ndarray,
    count: int,
    adds: bool,
    numbers: np.ndarray,
) -> tuple[int, int]:
    """Write each key's place in `known`, or else -1, unless it `adds` the key there.

    `slots` is a hash table of those places, in which -1 is free. It stops when `known` is full, and returns
    the keys that are done and the count of those known.
    """
    size = np.uint64(len(slots))
    for at in range(np.uint64(start), np.uint64(len(keys))):
        key = keys[at]
        slot = (key * HASH_FACTOR >> np.uint64(32)) * size >> np.uint64(32)
        while slots[slot] >= 0 and known[np.uint32(slots[slot])] != key:
            slot = (slot + np.uint64(1)) & (size - np.uint64(1))
        if slots[slot] < 0 and adds:
            if count == len(known):
                return np.int64(at), count  # type: ignore[return-value]
            slots[slot], known[count] = count, key
            count += 1
        numbers[at] = slots[slot]
    return len(keys), count
