"""One sentence to its words, by each of the splits."""

import re
from collections.abc import Callable
from functools import partial

import regex

from embedcore.text.casing import lower
from embedcore.text.scripts import needs_segmenting, normalise, segmented

# Letters and digits with their combining marks. An apostrophe, underscore, gershayim or zero-width joiner
# stays inside a word, as does the point of a number.
WORD = regex.compile(
    r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:(?:['_\u05f4\u200c\u200d]|(?<=\d)[.,](?=\d))[\p{L}\p{M}\p{N}]+)*"
)
# The same rule at twice the speed, for Latin, Greek and Cyrillic text that has no combining marks.
LETTER = "[" + "".join(regex.findall(r"[\p{L}\p{N}]", "".join(map(chr, range(0x530))))) + "]"
SIMPLE_WORD = re.compile(rf"{LETTER}+(?:['_]{LETTER}+|[.,](?<=[0-9].)[0-9]{LETTER}*)*")
NOT_SIMPLE = re.compile("[^\0-\u02ff\u0370-\u0482\u048a-\u052f\u2000-\u200b\u2010-\u205f\u20a0-\u20bf]")
SOCIAL = regex.compile(
    r"(#[^\s#]{0,30}\p{Han}[^\s#]{0,30}#"  # Weibo closes its topics
    r"|(?<![a-zA-Z0-9])[#@]\w+"
    r"|\p{Regional_Indicator}{1,2}"  # a flag, which \X would find by counting back over all before it
    r"|(?![©®™])(?=\p{Extended_Pictographic})\X)"
)
HAS_A_LETTER = re.compile(r"[^\W_]")
NOT_IN_A_WORD = re.compile(r"[^\w ]")
EMPTY = "<EMPTY>"
# Stands for punctuation until phrases are joined. Every split takes it for a word, and no text has it.
BOUNDARY = "Qx0pause0xQ"
# Not what holds a word, a compound or a name together.
PUNCTUATION = regex.compile(
    r"[\p{P}\p{S}](?<![\p{L}\p{M}\p{N}]['_\-‐‑־״·・་](?=[\p{L}\p{M}\p{N}]))(?<!\d[.,](?=\d))[\p{P}\p{S}]*"
)
SPACE_AT_PUNCTUATION = regex.compile(r" (?:(?<=[\p{P}\p{S}] )|(?=[\p{P}\p{S}]))")
WordSplitter = Callable[[str, bool], list[str]]


def tokenise(text: str, lowercase: bool = True) -> list[str]:
    """The words of one sentence. Chinese is segmented unless it already has spaces between its words."""
    return _words(normalise(text, lowercase), needs_segmenting(text))


def _words(text: str, segment: bool) -> list[str]:
    if text.isascii():
        return SIMPLE_WORD.findall(text)
    return WORD.findall(segmented(text, segment)) if NOT_SIMPLE.search(text) else SIMPLE_WORD.findall(text)


def mark_boundaries(text: str) -> str:
    return PUNCTUATION.sub(f" {BOUNDARY} ", text)


def _words_and_boundaries(text: str, segment: bool) -> list[str]:
    return _words(mark_boundaries(text), segment)


def _boundaries_at_spaces(splitter: WordSplitter, text: str, segment: bool) -> list[str]:
    return splitter(SPACE_AT_PUNCTUATION.sub(f" {BOUNDARY} ", text), segment)


def _social(text: str, segment: bool, splitter: WordSplitter = _words) -> list[str]:
    parts = SOCIAL.split(text.replace("\ufe0f", ""))  # which only asks for an emoji to be drawn in colour
    return [word for i, part in enumerate(parts) for word in ([part] if i % 2 else splitter(part, segment))]


def _at_spaces(text: str, segment: bool) -> list[str]:
    return text.split()


def _without_punctuation(text: str, segment: bool) -> list[str]:
    return list(filter(HAS_A_LETTER.search, text.split()))


def _as_in_cs224n(text: str, segment: bool) -> list[str]:
    """What had only punctuation stays, as a word with no letters."""
    return [word or EMPTY for word in NOT_IN_A_WORD.sub("", text).split(" ")] if text.strip() else []


def _only_the_case(text: str, lowercase: bool) -> str:
    return lower(text) if lowercase else text


# For each split: how a sentence is normalised, then how it is split, given whether to segment Chinese.
RULES: dict[str, tuple[Callable[[str, bool], str], WordSplitter]] = {
    "words": (normalise, _words),
    "social": (normalise, _social),
    "spaces": (_only_the_case, _at_spaces),
    "tagged": (normalise, _without_punctuation),
    "rows": (_only_the_case, _as_in_cs224n),
}
# The same tokens, with BOUNDARY wherever punctuation stood between two.
BOUNDARY_SPLITTERS: dict[str, WordSplitter] = {
    split: partial(_boundaries_at_spaces, splitter) for split, (_, splitter) in RULES.items()
} | {
    "words": _words_and_boundaries,
    "social": partial(_social, splitter=_words_and_boundaries),
}
