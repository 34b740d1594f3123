"""Running text to sentences."""

import itertools
import re
from collections.abc import Iterable, Iterator
from functools import cache

import regex

from embedcore.text.scripts import UNSPACED, needs_segmenting

BLOCK_CHARS = 100_000
SAMPLE_CHARS = 8000
# Cleaning leaves these, so that lines keep their numbers.
BREAK = "\u2029"  # ends a sentence, but no line
SOFT_LINE_END = "\v"  # ends a line, but no sentence
# By length, because a look-behind must have one width.
ABBREVIATIONS = ("mr|ms|dr|st|jr|sr|vs|cf|mt|lt|ca|nr", "mrs|fig|vol|col|gen|rev|sgt|bzw|vgl", "prof|capt")
STOPS = "!?.…؟۔।॥։።"
HAN_STOPS = "。！？"
CLOSERS = r"""["'”’“»«)\]」』）]"""
# Not after an initial, "e.g." or "Dr."
NOT_AFTER_ABBREVIATION = r"(?<!\b[A-HJ-Z]\.)(?<!\.[^\W\d]\.)(?<!\b[zd]\.)" + "".join(
    rf"(?<!\b(?i:{words})\.)" for words in ABBREVIATIONS
)
AFTER_A_STOP = (
    rf"(?:(?<=[{HAN_STOPS}])"
    rf"|(?={CLOSERS}*[^\S\n]){NOT_AFTER_ABBREVIATION}"
    # Not where the sentence goes on in lower case: "Stop!" she said; well... maybe; pens etc. are.
    rf"(?!{CLOSERS}+\s+[a-z])(?!(?:(?<=\.\.)|(?<=…)|(?<=etc\.))\s+[a-z]))"
    # A closing quote stays with its sentence. Only Chinese has no space to tell it from an opening one.
    rf"(?:{CLOSERS}+(?=\s)|[”’」』）]+)?"
)
SENTENCE_END = re.compile(f"[{STOPS}{HAN_STOPS}]{AFTER_A_STOP}")
LONG = 2000  # characters, from which a pass for each stop is quicker: one fixed character is found fast
FINISHED = re.compile(rf"[{STOPS}{HAN_STOPS}]{CLOSERS}*$")
STOP = re.compile(rf"[{STOPS}]{CLOSERS}*(?:\s|$)|[{HAN_STOPS}]")
PARAGRAPH_END = re.compile(r"\n\s*\n")
LINE_END_IN_HAN = regex.compile(rf"(?<={UNSPACED})\n(?={UNSPACED})")
# Where to end a block, best first, so that no sentence or word is cut.
BLOCK_ENDS = [
    PARAGRAPH_END,
    re.compile(rf"[{STOPS}{HAN_STOPS}]{NOT_AFTER_ABBREVIATION}{CLOSERS}* *\n"),
    re.compile(r"\n(?<!-\n)"),
    SENTENCE_END,
    re.compile(r"\s(?<!-\n)"),
    re.compile(r"[，,;]"),
]


def split_paragraphs(text: str) -> list[str]:
    """The sentences of text in which a single line end is only a space."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\n" in text:
        if needs_segmenting(text):
            text = LINE_END_IN_HAN.sub("", text)
        text = "\n".join(paragraph.replace("\n", " ") for paragraph in PARAGRAPH_END.split(text))
    return split_lines(text)


def split_lines(text: str) -> list[str]:
    return marked_sentences(text).split("\n")


def marked_sentences(text: str) -> str:
    """With a line end after each sentence."""
    ends = (
        [SENTENCE_END] if len(text) < LONG else [_end_at(stop) for stop in STOPS + HAN_STOPS if stop in text]
    )
    for end in ends:
        text = end.sub(lambda stop: stop[0] + "\n", text)
    return text.replace(BREAK, "\n")


@cache
def _end_at(stop: str) -> re.Pattern[str]:
    return re.compile(re.escape(stop) + AFTER_A_STOP)


def is_wrapped(text: str) -> bool:
    """Whether this is punctuated prose whose lines mostly end because they are full."""
    if "\n" not in text:
        return False
    lines = [line.rstrip() for line in text[:SAMPLE_CHARS].split("\n")]
    breaks = [(line, after.lstrip()) for line, after in itertools.pairwise(lines) if line and after]
    unfinished = [(line, after) for line, after in breaks if not FINISHED.search(line[-8:])]
    if not unfinished or len(unfinished) < 0.4 * len(breaks):
        return False
    width = sorted(len(line) for line, _ in breaks)[int(0.9 * len(breaks))]
    full = sum(len(line) + len(after[:15].split()[0]) >= 0.7 * width for line, after in unfinished)
    capitals = sum(after[0].isupper() for _, after in unfinished)
    sample = "\n".join(lines).rstrip()
    stops, most = len(STOP.findall(sample)), len(unfinished)
    is_one_sentence = bool(FINISHED.search(sample[-8:])) and not sample.lstrip()[0].islower()
    is_prose = len(sample) < 400 * stops and (stops > 1 or is_one_sentence)
    # Where a line has no stop but the next starts with a capital, each line is probably an item.
    is_flowing = capitals <= 0.75 * most or (width >= 55 and full >= 0.9 * most and most > 5)
    return width <= 200 and full >= 0.75 * most and is_prose and is_flowing


def blocks(pieces: Iterable[str]) -> Iterator[str]:
    """Regroup pieces of text so that each block ends at a good place and none is large."""
    held = ""
    for piece in pieces:
        held += piece
        while len(held) > 2 * BLOCK_CHARS:
            ends = (end.search(held, BLOCK_CHARS, 3 * BLOCK_CHARS // 2) for end in BLOCK_ENDS)
            cut = next((found.end() for found in ends if found), BLOCK_CHARS)
            yield held[:cut]
            held = held[cut:]
    yield held
