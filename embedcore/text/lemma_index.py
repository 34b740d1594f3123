"""WordNet's index of lemmas, kept as its sorted lines. NLTK's own dictionaries take six times the memory."""

import bisect
from collections.abc import Collection, Iterator

from embedcore.text import wordnet


class LemmaIndex:
    """For each lemma, the offsets of its synsets by part of speech. An unknown lemma has none."""

    def __init__(self, satellites: Collection[int]) -> None:
        """`satellites` are the offsets of those adjectives that NLTK also lists under "s"."""
        self._satellites = satellites
        self._lines = sorted(wordnet.lines(kind="index"))

    def __getitem__(self, lemma: str) -> dict[str, list[int]]:
        found = {}
        start = bisect.bisect_left(self._lines, f"{lemma} ")
        for line in self._lines[start : start + len(wordnet.PARTS_OF_SPEECH)]:
            name, part, count, *rest = line.split()
            if name == lemma:
                found[part] = list(map(int, rest[-int(count) :]))
        if "a" in found:
            found["s"] = [offset for offset in found["a"] if offset in self._satellites]
        return found

    def __contains__(self, lemma: str) -> bool:
        return bool(self[lemma])

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(line.partition(" ")[0] for line in self._lines))
