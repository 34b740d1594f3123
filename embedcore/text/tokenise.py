"""Text to words, in any script."""

import unicodedata

import regex

# Letters and digits with their combining marks. An apostrophe, underscore or zero-width joiner stays inside
# a word, as does the point of a number.
WORD = regex.compile(
    r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:(?:['_\u200c\u200d]|(?<=\d)[.,](?=\d))[\p{L}\p{M}\p{N}]+)*"
)
HAN = regex.compile(r"\p{Han}")
SPACE_BETWEEN_HAN = regex.compile(r"\p{Han}[ \t]+\p{Han}")


def tokenise(text: str, lowercase: bool = True) -> list[str]:
    """The words of one sentence. Chinese is segmented unless it already has spaces between its words."""
    text = unicodedata.normalize("NFC", text.lower() if lowercase else text).replace("’", "'")
    if not text.isascii() and HAN.search(text) and not SPACE_BETWEEN_HAN.search(text):
        import rjieba  # its dictionary takes a moment to load

        text = " ".join(rjieba.cut(text))
    return WORD.findall(text)
