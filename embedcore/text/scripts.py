"""What each script needs before its words can be told apart."""

import re
import unicodedata
from functools import cache
from typing import Any

import regex

from embedcore.text.casing import lower

ASCII = bytes(range(128))
HAN = regex.compile(r"\p{Han}")
HAN_RUN = regex.compile(r"\p{Han}+")
# Japanese has kanji and kana in one word, so its spaces are counted between either.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
UNSPACED_RUN = regex.compile(f"{UNSPACED}+")
SPACE_BETWEEN_RUNS = regex.compile(rf"{UNSPACED}[^\S\n]+(?={UNSPACED})")
# Ligatures; full-width letters and digits, and a point between such digits; half-width kana; and what PDFs
# hold in place of letters: the presentation forms of Hebrew and Arabic, and Kangxi radicals.
VARIANT = "\u2f00-\u2fd5\ufb00-\ufb06\ufb1d-\ufc5d\ufc64-\ufdc7\ufe80-\ufefc０-９Ａ-Ｚａ-ｚ\uff66-\uff9f"
# A pattern that starts with one set of characters is searched for far faster.
VARIANTS = re.compile(f"[{VARIANT}．](?:(?<!．)[{VARIANT}]*|(?<=[0-9０-９]．)(?=[0-9０-９]))")
ANY_VARIANT = re.compile("[\u2f00-\u2fd5\ufb00-\uffef]")
# These end no word: a soft hyphen, a word joiner, marks of direction, and the tatweel that stretches Arabic.
INVISIBLE = "\u00ad\u2060\u200e\u200f\u061c\u0640"
# Keyboards have a quote for the gershayim, which stands before an acronym's last letter.
TYPED_GERSHAYIM = re.compile('["”](?<=[א-ת].)(?=[א-ת](?:ים|ית|ות|י)?(?![א-ת]))')
HEBREW = re.compile("[א-ת]")
LONG = 1000  # characters, from which it pays to look for that first
MOST_MARKS = 30  # on one letter, as in Unicode's Stream-Safe Text Format
STACKED_MARKS = regex.compile(rf"(\p{{M}}{{{MOST_MARKS}}})\p{{M}}+")
KANA = re.compile("[ぁ-ゖァ-ヺ]")
# Thai and Lao, Burmese, and Khmer. Their spaces end clauses, not words.
SOUTHEAST_ASIAN_RUN = re.compile("[\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff]+")
LONGEST_RUN = 2000  # characters that a segmenter is given at once


def non_ascii(text: str) -> str:
    """Its other characters. In Western text they are few, and far quicker to search than the whole."""
    if text.isascii():
        return ""
    return text.encode(errors="surrogatepass").translate(None, ASCII).decode(errors="surrogatepass")


def to_nfc(text: str, others: str | None = None) -> str:
    """NFC. Sorting a letter's marks takes quadratic time, so it keeps only as many as any language needs.

    `others` holds at least its characters outside ASCII, if they are at hand.
    """
    if len(text) > MOST_MARKS and STACKED_MARKS.search(non_ascii(text) if others is None else others):
        text = STACKED_MARKS.sub(r"\1", text)
    return unicodedata.normalize("NFC", text)


def normalise(text: str, lowercase: bool) -> str:
    """One spelling for what a reader takes as the same letters."""
    if text.isascii():
        return text.lower() if lowercase else text
    for mark in INVISIBLE:
        text = text.replace(mark, "")
    text = text.replace("ſ", "s").replace("׳", "'")
    others = text if len(text) < LONG else non_ascii(text)
    if ('"' in text or "”" in text) and HEBREW.search(others):
        text = TYPED_GERSHAYIM.sub("״", text)
    if ANY_VARIANT.search(others):
        text = others = VARIANTS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = to_nfc(text, others).replace("’", "'")
    return lower(text) if lowercase else text


def needs_segmenting(text: str) -> bool:
    """Words average under two characters and clauses about eight, so a stray space does not mislead."""
    if text.isascii() or not UNSPACED_RUN.search(non_ascii(text)):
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


def _spaced_by_icu(run: re.Match[str] | regex.Match[str]) -> str:
    from icu4py.breakers import WordBreaker  # its dictionaries are large

    text = run[0]
    parts = (text[start : start + LONGEST_RUN] for start in range(0, len(text), LONGEST_RUN))
    return f" {' '.join(word for part in parts for word in WordBreaker(part, 'ja'))} "


def segmented(sentence: str, with_han: bool) -> str:
    """With spaces between its words. A segmenter gets only its own scripts, as it would cut "café"."""
    sentence = SOUTHEAST_ASIAN_RUN.sub(_spaced_by_icu, sentence)
    if not with_han:
        return sentence
    return (
        UNSPACED_RUN.sub(_spaced_by_icu, sentence)
        if _is_japanese(sentence)
        else HAN_RUN.sub(_spaced, sentence)
    )


def _is_japanese(sentence: str) -> bool:
    """Chinese borrows a の now and then."""
    return KANA.search(sentence) is not None and 10 * len(KANA.findall(sentence)) >= len(
        HAN.findall(sentence)
    )
