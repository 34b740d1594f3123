"""Lower case. Turkish and Azerbaijani pair I with ı and İ with i, where other languages pair I with i."""

import re
from collections.abc import Callable

LEAST_TURKISH_SHARE = 0.1  # of ı and İ, for each i. Turkish prose has about 0.5
TURKISH_LETTER = re.compile("[ıİğĞşŞəƏ]")
# Frequent English words that are no Turkish ones, as "on", "at", "an" and "her" are.
ENGLISH_WORD = re.compile(
    r"(?ai)(?<!\S)(?:the|of|and|to|is|was|in|it|that|this|for|with|you|we|by|from|have|will)(?![^\s.,!?])"
)
# The few Turkish words that start with ı go on with one of these letters, and none has q, w or x.
FOREIGN_WORD = re.compile(r"I(?![hklrsz])[a-z][a-z']*|I'[a-z]+|[A-Za-z']*[QWXqwx][A-Za-z']*|I|I[TNFS]")
WORD = re.compile(r"[\w'\u0300-\u036f]+")
PLAIN_I = re.compile("I(?!\u0307)")  # with that dot it is a decomposed İ


def lower(text: str) -> str:
    """`str.lower` gives the Turkish İ a combining dot, which would make two words of one."""
    return text.replace("İ", "i").lower()


def is_turkish(count: Callable[[str], int]) -> bool:
    """By how often a text has each letter."""
    own = count("ı") + count("İ")
    return own > 0 and own >= LEAST_TURKISH_SHARE * count("i")


def with_dotless_i(sentence: str) -> str:
    """One sentence of a Turkish corpus, ready for `lower`. English among it keeps its I."""
    if "I" not in sentence:
        return sentence
    if len(ENGLISH_WORD.findall(sentence)) > len(TURKISH_LETTER.findall(sentence)):
        return sentence
    return WORD.sub(_dotless, sentence)


def _dotless(word: re.Match[str]) -> str:
    return word[0] if "I" not in word[0] or FOREIGN_WORD.fullmatch(word[0]) else PLAIN_I.sub("ı", word[0])
