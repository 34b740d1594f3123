"""A user's dictionary of terms to keep whole. The segmenter is never told, so no other corpus is touched."""

from collections.abc import Callable, Iterable, Iterator

import regex

from embedcore.text.tokenise import EMPTY, PAUSE

# What a term is matched by: a Han character, a word of any other script, or a symbol.
ATOM = regex.compile(r"\p{Han}|[[\p{L}\p{M}\p{N}]--\p{Han}]+|\S", regex.V1)
SPACED_ATOM = regex.compile(r"\S+")
SPACE_BESIDE_HAN = regex.compile(r"(?<=\p{Han})\s+|\s+(?=\p{Han})")
FARTHEST = 2000  # characters between two words; a word that the split has changed is never found


def joined(*words: str) -> str:
    """new_zealand, and 机器学习: Chinese needs no mark."""
    return "_".join(SPACE_BESIDE_HAN.sub("", " ".join(words)).split())


class Terms:
    def __init__(self, terms: Iterable[str], is_cut: bool) -> None:
        """With `is_cut` the text is cut at its spaces, and a term is made of whole tokens."""
        self.atom = SPACED_ATOM if is_cut else ATOM
        self.tokens = {tuple(self.atom.findall(term)): joined(term) for term in terms if term.strip()}
        self.longest: dict[str, int] = {}  # by a term's first atom
        for atoms in self.tokens:
            self.longest[atoms[0]] = max(len(atoms), self.longest.get(atoms[0], 0))

    def words(self, text: str, cut: Callable[[str], list[str]]) -> list[str]:
        """The terms, and what `cut` makes of the text between them."""
        usual, words, done = cut(text), [], 0
        for start, end, token in self._found(text, usual):
            words += [*cut(text[done:start]), token]
            done = end
        return words + cut(text[done:]) if done else usual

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
        if word not in (PAUSE, EMPTY) and (start := text.find(word, end, end + len(word) + FARTHEST)) >= 0:
            end = start + len(word)
            around.update(dict.fromkeys(range(start, end), (start, end)))
    return around
