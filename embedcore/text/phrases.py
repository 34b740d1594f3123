"""Phrases: two words that stand together far more often than chance would put them."""

from collections.abc import Mapping, Sequence

import numpy as np

from embedcore.files.source import USE_A_PART
from embedcore.messages import msg
from embedcore.resources.limits import require_memory
from embedcore.text.preparation import Pair
from embedcore.text.terms import joined
from embedcore.text.tokenise import PAUSE
from embedcore.text.vocabulary import by_size
from embedcore.text.word_files import function_words

LEAST_SCORE = 0.5  # of normalised PMI (Bouma, 2009): 0 by chance, and 1 for words that never part


def _pairs(tokens: np.ndarray, offsets: np.ndarray, may_join: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where two such words stand together in a sentence, and a number for each pair."""
    is_first = may_join[tokens]
    is_first[:-1] &= is_first[1:].copy()
    is_first[offsets[offsets > 0] - 1] = False
    places = np.flatnonzero(is_first)
    return places, tokens[places].astype(np.int64) * len(may_join) + tokens[places + 1]


def find_phrases(tokens: np.ndarray, offsets: np.ndarray, words: Sequence[str]) -> dict[Pair, float]:
    """With their scores, the commonest first. Function words, numbers, symbols and pauses join nothing."""
    counts = np.bincount(tokens, minlength=len(words))
    if PAUSE in words:
        counts[words.index(PAUSE)] = 0
    total = int(counts.sum())
    least, barred = by_size(total, {20_000: 3, 2_000_000: 5}, 10), function_words()
    may_join = np.array([word.lower() not in barred and any(map(str.isalpha, word)) for word in words], bool)
    codes, together = np.unique(_pairs(tokens, offsets, may_join & (counts >= least))[1], return_counts=True)
    first, second = np.divmod(codes, len(words))
    scores = np.log(together * float(total) / counts[first] / counts[second]) / np.log(total / together)
    found = np.flatnonzero((together >= least) & (scores >= LEAST_SCORE) & (first != second))
    found = found[np.argsort(-together[found], kind="stable")]
    return {(words[first[i]], words[second[i]]): round(float(scores[i]), 6) for i in found}


def join_phrases(
    tokens: np.ndarray, offsets: np.ndarray, ids: dict[str, int], phrases: Mapping[Pair, float]
) -> np.ndarray:
    """Put each phrase in its first word's place, adding it to `ids`. Returns the places of the second words.

    Where two phrases want one word, the higher score has it, or else the earlier.
    """
    size = len(ids)
    known = sorted((ids[a] * size + ids[b], a, b) for a, b in phrases if a in ids and b in ids)
    if not known:
        return np.zeros(0, np.intp)
    may_join = np.zeros(size, bool)
    may_join[[ids[word] for _, *pair in known for word in pair]] = True
    codes, (places, found) = np.array([code for code, *_ in known]), _pairs(tokens, offsets, may_join)
    which = np.searchsorted(codes, found).clip(max=len(codes) - 1)
    is_phrase = codes[which] == found
    places, which = places[is_phrase], which[is_phrase]
    won = _winners(places, np.array([phrases[a, b] for _, a, b in known])[which])
    numbers = np.array([ids.setdefault(joined(a, b), len(ids)) for _, a, b in known], np.int32)
    tokens[places[won]] = numbers[which[won]]
    return places[won] + 1


def _winners(places: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Which of the pairs at these places are joined, taking them by falling score."""
    touches = np.diff(places) == 1
    won = ~(np.append(touches, False) | np.append(False, touches))[: len(places)]
    contested, taken = np.flatnonzero(~won), set()
    require_memory(180 * len(contested), msg("Joining the phrases"), USE_A_PART)
    for i in contested[np.argsort(-scores[contested], kind="stable")].tolist():
        place = int(places[i])
        if place - 1 not in taken and place + 1 not in taken:
            taken.add(place)
            won[i] = True
    return won
