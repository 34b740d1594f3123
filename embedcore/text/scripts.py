"""What each script needs before its words can be told apart."""

import re
import unicodedata
from functools import cache
from typing import Any

import regex

from embedcore.messages import msg

ASCII = bytes(range(128))
HAN_RUN = regex.compile(r"\p{Han}+")
# Japanese has kanji and kana in one word, so its spaces are counted between either.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
UNSPACED_RUN = regex.compile(f"{UNSPACED}+")
SPACE_BETWEEN_RUNS = regex.compile(rf"{UNSPACED}[^\S\n]+(?={UNSPACED})")
# Ligatures; full-width letters and digits, and a point between such digits; half-width kana.
VARIANTS = re.compile("[\ufb00-\ufb06０-９Ａ-Ｚａ-ｚ\uff66-\uff9f]+|．(?<=[0-9０-９].)(?=[0-9０-９])")
ANY_VARIANT = re.compile("[\ufb00-\uffef]")
LONG = 1000  # characters, from which it pays to look for that first
# A run longer than a word in any of these scripts, none of which we can segment.
UNSEGMENTED = {
    msg("Japanese"): re.compile("[ぁ-ゖ][ぁ-ゖァ-ヺー\u4e00-\u9fff]{9}"),
    msg("Thai"): re.compile("[\u0e00-\u0e7f]{20}"),
    msg("Lao"): re.compile("[\u0e80-\u0eff]{20}"),
    msg("Khmer"): re.compile("[\u1780-\u17ff]{20}"),
    msg("Burmese"): re.compile("[\u1000-\u109f]{25}"),
    msg("Tibetan"): re.compile("[\u0f00-\u0fff]{30}"),
}


def beyond_ascii(text: str) -> str:
    """Its other characters. In Western text they are few, and far quicker to search than the whole."""
    if text.isascii():
        return ""
    return text.encode(errors="surrogatepass").translate(None, ASCII).decode(errors="surrogatepass")


def lower(text: str) -> str:
    """`str.lower` gives the Turkish İ a combining dot, which would make two words of one."""
    return text.replace("İ", "i").lower()


def normalise(text: str, lowercase: bool) -> str:
    """One spelling for what a reader takes as the same letters."""
    if text.isascii():
        return text.lower() if lowercase else text
    text = text.replace("\u00ad", "").replace("\u2060", "")  # a soft hyphen or a word joiner ends no word
    if len(text) < LONG or ANY_VARIANT.search(beyond_ascii(text)):
        text = VARIANTS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = unicodedata.normalize("NFC", text).replace("’", "'")
    return lower(text) if lowercase else text


def needs_segmenting(text: str) -> bool:
    """Words average under two characters and clauses about eight, so a stray space does not mislead."""
    if text.isascii() or not HAN_RUN.search(beyond_ascii(text)):
        return False
    runs, spaces = UNSPACED_RUN.findall(text), len(SPACE_BETWEEN_RUNS.findall(text))
    return spaces < len(runs) / 5 or sum(map(len, runs)) > 4.5 * len(runs)


@cache
def _converter(name: str) -> Any:
    import opencc

    return opencc.OpenCC(name)


def _spaced(run: regex.Match[str]) -> str:
    """The segmenter knows Simplified words only, so Traditional text is cut where its Simplified form is."""
    import rjieba  # its dictionary takes a moment to load

    text = run[0]
    if _converter("t2s").convert(text) == text:
        return f" {' '.join(rjieba.cut(text))} "
    simplified = _converter("tw2s").convert(text)  # which also knows Taiwan's variants, such as 著
    characters = iter(text)
    words = rjieba.cut(simplified if len(simplified) == len(text) else text)
    return f" {' '.join(''.join(next(characters) for _ in word) for word in words)} "


def segmented(text: str) -> str:
    """With spaces between its Chinese words. Only Han goes to the segmenter, which would cut "café"."""
    return HAN_RUN.sub(_spaced, text)


def unsegmented_scripts(text: str) -> list[str]:
    """The scripts of this text whose words run together."""
    others = beyond_ascii(text)
    return [name for name, run in UNSEGMENTED.items() if run.search(others) and run.search(text)]
