"""Multi-word tokens: the terms of a user's dictionary, and collocations found by normalised PMI."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np
import regex

from embedcore.io.source import USE_A_PART
from embedcore.messages import msg
from embedcore.resources.limits import require_memory
from embedcore.text.preparation import Pair
from embedcore.text.tokenise import BOUNDARY, EMPTY
from embedcore.text.vocabulary import value_for_size
from embedcore.text.word_lists import function_words

# What a term is matched by: a Han character, a word of any other script, or a symbol.
ATOM = regex.compile(r"\p{Han}|[[\p{L}\p{M}\p{N}]--\p{Han}]+|\S", regex.V1)
SPACED_ATOM = regex.compile(r"\S+")
SPACE_BESIDE_HAN = regex.compile(r"(?<=\p{Han})\s+|\s+(?=\p{Han})")
FARTHEST = 2000  # characters between two words; a word that the split has changed is never found


def join_words(*words: str) -> str:
    """new_zealand, and 机器学习: Chinese needs no mark."""
    return "_".join(SPACE_BESIDE_HAN.sub("", " ".join(words)).split())


class TermMatcher:
    def __init__(self, terms: Iterable[str], is_tokenised: bool) -> None:
        """With `is_tokenised` the text is split at its spaces, and a term is made of whole tokens."""
        self.atom = SPACED_ATOM if is_tokenised else ATOM
        self.tokens = {tuple(self.atom.findall(term)): join_words(term) for term in terms if term.strip()}
        self.longest: dict[str, int] = {}  # by a term's first atom
        for atoms in self.tokens:
            self.longest[atoms[0]] = max(len(atoms), self.longest.get(atoms[0], 0))

    def words(self, text: str, split: Callable[[str], list[str]]) -> list[str]:
        """The terms, and what `split` makes of the text between them."""
        usual, words, done = split(text), [], 0
        for start, end, token in self._found(text, usual):
            words += [*split(text[done:start]), token]
            done = end
        return words + split(text[done:]) if done else usual

    def _found(self, text: str, usual: list[str]) -> Iterator[tuple[int, int, str]]:
        """From the left, the longest first. A term inside a longer word, as 大学 is in 大学生, is left."""
        atoms = self.atom.findall(text)
        if self.longest.keys().isdisjoint(atoms):
            return
        spans = [found.span() for found in self.atom.finditer(text)]
        around, first = _word_around(text, usual), 0
        while first < len(atoms):
            for last in range(min(first + self.longest.get(atoms[first], 0), len(atoms)), first, -1):
                if token := self.tokens.get(tuple(atoms[first:last])):
                    start, end = spans[first][0], spans[last - 1][1]
                    word = around.get(start, (start, end))
                    if word == (start, end) or word[1] < end:
                        yield start, end, token
                        first = last - 1
                        break
            first += 1


def _word_around(text: str, words: list[str]) -> dict[int, tuple[int, int]]:
    """For each character of a word, where that word starts and ends."""
    around: dict[int, tuple[int, int]] = {}
    end = 0
    for word in words:
        if word not in (BOUNDARY, EMPTY) and (start := text.find(word, end, end + len(word) + FARTHEST)) >= 0:
            end = start + len(word)
            around.update(dict.fromkeys(range(start, end), (start, end)))
    return around


MIN_NPMI = 0.5  # of normalised PMI (Bouma, 2009): 0 if independent, 1 if they only occur together


def _pairs(tokens: np.ndarray, offsets: np.ndarray, may_join: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where two such words stand together in a sentence, and a number for each pair."""
    is_first = may_join[tokens]
    is_first[:-1] &= is_first[1:].copy()
    is_first[offsets[offsets > 0] - 1] = False
    places = np.flatnonzero(is_first)
    return places, tokens[places].astype(np.int64) * len(may_join) + tokens[places + 1]


def find_phrases(tokens: np.ndarray, offsets: np.ndarray, words: Sequence[str]) -> dict[Pair, float]:
    """Bigrams and their NPMI, commonest first. None holds a stop word, number, symbol or boundary."""
    counts = np.bincount(tokens, minlength=len(words))
    if BOUNDARY in words:
        counts[words.index(BOUNDARY)] = 0
    total = int(counts.sum())
    least, barred = value_for_size(total, {20_000: 3, 2_000_000: 5}, 10), function_words()
    may_join = np.array([word.lower() not in barred and any(map(str.isalpha, word)) for word in words], bool)
    codes, together = np.unique(_pairs(tokens, offsets, may_join & (counts >= least))[1], return_counts=True)
    first, second = np.divmod(codes, len(words))
    scores = np.log(together * float(total) / counts[first] / counts[second]) / np.log(total / together)
    found = np.flatnonzero((together >= least) & (scores >= MIN_NPMI) & (first != second))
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
    numbers = np.array([ids.setdefault(join_words(a, b), len(ids)) for _, a, b in known], np.int32)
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
