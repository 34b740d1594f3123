"""Words that a line end breaks: govern-ment is one word, and well-known is two."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable

from embedcore.text.sentences import SOFT_LINE_END

HYPHENS = "-\u00ad\u2010"
BROKEN_WORD = re.compile(rf"[{HYPHENS}](?<=[^\W\d_].)[ \t]*+(?:\r\n?|\n)[ \t]*+([^\W\d_]+)(\S*)")
MAY_BREAK_A_WORD = re.compile(
    rb"[\r\n](?:(?<=[-\xad\x90].)|(?<=[-\xad\x90 \t][ \t].))", re.DOTALL
)  # in UTF-8
COMPOUND = re.compile(r"[-\u2010](?<=[^\W\d_].)([^\W\d_]+)")
LETTERS = re.compile(r"[^\W\d_]+")
LONGEST_HALF = 40
SHORTEST_OWN_WORD = 3  # "in", "be" and "to" also start many longer words


def find_compounds(texts: Callable[[], Iterable[str]]) -> frozenset[str] | None:
    """The broken words that keep their hyphen, by the rest of the text. None if no word is broken.

    One does if the text has it hyphenated as often as whole, or never whole but both halves as words.
    """
    broken = Counter(_halves(found) for text in texts() for found in BROKEN_WORD.finditer(text))
    if not broken:
        return None
    wanted = {word for first, second in broken for word in (first, second, first + second)}
    words: Counter[str] = Counter()
    hyphenated: Counter[tuple[str, str]] = Counter()
    for text in map(str.lower, texts()):
        words.update(filter(wanted.__contains__, LETTERS.findall(text)))
        hyphenated.update(filter(broken.__contains__, map(_halves, COMPOUND.finditer(text))))
    for (first, second), count in broken.items():
        words[first] -= count
        words[second] -= count

    def is_compound(first: str, second: str) -> bool:
        if whole := max(words[first + second], 0):
            return hyphenated[first, second] >= whole
        are_words = all(len(half) >= SHORTEST_OWN_WORD and words[half] > 0 for half in (first, second))
        return are_words or hyphenated[first, second] > 0

    return frozenset("-".join(halves) for halves in broken if is_compound(*halves))


def mend_broken_words(text: str, removed: Counter[str], compounds: Container[str] | None) -> str:
    """The hyphen stays before a capital, and in `compounds`. Without those, this text alone tells them."""
    kept = (find_compounds(lambda: [text]) or ()) if compounds is None else compounds

    def mended(broken: re.Match[str]) -> str:
        rest = broken[1] + broken[2]
        if broken[1][0].isupper() or (broken[0][0] != "\u00ad" and "-".join(_halves(broken)) in kept):
            return f"-{rest}{SOFT_LINE_END}"
        if not broken[1][0].islower():  # a script without case, where the mark is a dash
            return broken[0]
        removed["hyphens"] += 1
        return rest + SOFT_LINE_END

    return BROKEN_WORD.sub(mended, text)


def _halves(found: re.Match[str]) -> tuple[str, str]:
    backwards = found.string[max(found.start() - LONGEST_HALF, 0) : found.start()][::-1]
    first = LETTERS.match(backwards)
    return first[0][::-1].lower() if first else "", found[1].lower()
