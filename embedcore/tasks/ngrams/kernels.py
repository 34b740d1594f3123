"""The loops that arrays cannot express. numba compiles them, and the caller provides all their memory."""

import numpy as np

RANDOM_FACTOR = np.uint64(0x9E3779B97F4A7C15)
TOLERANCE = 0.05  # of the projected gradient's root mean square, over the support vectors
MAX_PASSES = 200


def count_terms(
    offsets: np.ndarray,
    words: np.ndarray,
    bigrams: np.ndarray,
    first_bigram: int,
    places: np.ndarray,
    counts: np.ndarray,
    columns: np.ndarray,
    row_ends: np.ndarray,
) -> int:
    """Fill in a CSR matrix from each token's word and bigram, where -1 is none. `places` starts as -1."""
    filled = 0
    for text in range(len(offsets) - 1):
        first = filled
        for at in range(np.uint64(offsets[text]), np.uint64(offsets[text + 1])):
            for term in (np.int64(words[at]), np.int64(bigrams[at]) + first_bigram * (bigrams[at] >= 0)):
                if term < 0:
                    continue
                place = places[np.uint64(term)]
                place = filled if place < first else place
                places[np.uint64(term)], columns[np.uint64(place)] = place, term
                counts[np.uint64(place)] += 1
                filled += place == filled
        row_ends[text + 1] = filled
    return filled


def descend(
    order: np.ndarray,
    active: int,
    values: np.ndarray,
    columns: np.ndarray,
    row_ends: np.ndarray,
    signs: np.ndarray,
    cost: float,
    alphas: np.ndarray,
    w: np.ndarray,
) -> int:
    """Minimise ½‖w‖² + C Σ max(0, 1 − y w·x)² by dual coordinate descent (Hsieh et al., 2008).

    Rows have length 1, and the bias is the last of `w`. It starts on the first `active` rows of `order`,
    which it shuffles, and returns its passes.
    """
    diagonal, random = 0.5 / cost, np.uint64(1)
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(4)
    for passes in range(1, MAX_PASSES + 1):
        was_full, squares, kept = active == len(order), 0.0, 0
        for place in range(active):
            random = random * RANDOM_FACTOR + one
            other = place + np.int64((random >> np.uint64(32)) * np.uint64(active - place) >> np.uint64(32))
            i = order[other]
            order[other], order[place] = order[place], i
            start, end = np.uint64(row_ends[i]), np.uint64(row_ends[i + 1])
            a = b = c = d = np.float32(0)  # four sums, so that no addition waits for the last
            at = start
            while at + four <= end:
                a += values[at] * w[columns[at]]
                b += values[at + one] * w[columns[at + one]]
                c += values[at + two] * w[columns[at + two]]
                d += values[at + three] * w[columns[at + three]]
                at += four
            for rest in range(at, end):
                a += values[rest] * w[columns[rest]]
            gradient = signs[i] * (a + b + c + d + w[-1]) - 1 + diagonal * alphas[i]
            if alphas[i] == 0 and gradient >= 0:
                continue  # outside the margin, so it sits out until the others have converged
            order[place], order[kept] = order[kept], i
            kept += 1
            squares += gradient * gradient
            change = max(-gradient / (2 + diagonal), -alphas[i])  # ‖x‖² is 2, with the bias
            alphas[i] += change
            step = np.float32(change * signs[i])
            for cell in range(start, end):
                w[columns[cell]] += step * values[cell]
            w[-1] += step
        has_converged = squares <= TOLERANCE**2 * kept
        if has_converged and was_full:
            return passes
        active = len(order) if has_converged else kept
    return MAX_PASSES
