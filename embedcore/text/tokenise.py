"""Text to words, in any script."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import regex

# Letters and digits with their combining marks. An apostrophe, underscore or zero-width joiner stays inside
# a word, as does the point of a number.
WORD = regex.compile(
    r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:(?:['_\u200c\u200d]|(?<=\d)[.,](?=\d))[\p{L}\p{M}\p{N}]+)*"
)
# The same rule at twice the speed, for Latin, Greek and Cyrillic text that has no combining marks.
LETTER = "[" + "".join(regex.findall(r"[\p{L}\p{N}]", "".join(map(chr, range(0x530))))) + "]"
SIMPLE_WORD = re.compile(rf"{LETTER}+(?:['_]{LETTER}+|[.,](?<=[0-9].)[0-9]{LETTER}*)*")
NOT_SIMPLE = re.compile("[^\0-\u02ff\u0370-\u0482\u048a-\u052f\u2000-\u200b\u2010-\u205f\u20a0-\u20bf]")
HAN_RUN = regex.compile(r"\p{Han}+")
SPACE_BETWEEN_HAN = regex.compile(r"\p{Han}[^\S\n]+(?=\p{Han})")
NOT_IN_A_WORD = re.compile(r"[^\w ]")
EMPTY = "<EMPTY>"


def tokenise(text: str, lowercase: bool = True) -> list[str]:
    """The words of one sentence. Chinese is segmented unless it already has spaces between its words."""
    return _words(text, lowercase, needs_segmenting(text))


def tokenise_together(sentences: Sequence[str], lowercase: bool = True) -> Iterator[list[str]]:
    """Tokenise neighbouring sentences, which show better than any one whether their Chinese is segmented."""
    segment = needs_segmenting("\n".join(sentences))
    return (words for sentence in sentences if (words := _words(sentence, lowercase, segment)))


def split_at_spaces(text: str, lowercase: bool = True) -> list[str]:
    """The rule of CS224n's first assignment. What had only punctuation stays, as a word with no letters."""
    kept = NOT_IN_A_WORD.sub("", text.lower() if lowercase else text)
    return [word or EMPTY for word in kept.split(" ")]


def needs_segmenting(text: str) -> bool:
    """Words average under two characters and clauses about eight, so a stray space does not mislead."""
    if text.isascii() or not (runs := HAN_RUN.findall(text)):
        return False
    spaces = len(SPACE_BETWEEN_HAN.findall(text))
    return spaces < len(runs) / 5 or sum(map(len, runs)) > 4.5 * len(runs)


def _words(text: str, lowercase: bool, segment: bool) -> list[str]:
    text = text.lower() if lowercase else text
    if text.isascii():
        return SIMPLE_WORD.findall(text)
    text = text.replace("\u00ad", "").replace("\u2060", "")  # a soft hyphen or a word joiner ends no word
    text = unicodedata.normalize("NFC", text).replace("’", "'")
    if segment:
        import rjieba  # its dictionary takes a moment to load

        # Only Han goes to the segmenter, which would cut "café" at the accent.
        text = HAN_RUN.sub(lambda run: f" {' '.join(rjieba.cut(run[0]))} ", text)
    return (WORD if NOT_SIMPLE.search(text) else SIMPLE_WORD).findall(text)
