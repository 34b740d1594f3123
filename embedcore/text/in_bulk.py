"""The split "words" on many sentences at once, by arrays. `tokenise.py` defines it, and is tested equal."""

from collections.abc import Sequence

import numpy as np

from embedcore.text.scripts import beyond_ascii, normalise
from embedcore.text.tokenise import NOT_SIMPLE, SIMPLE_WORD, with_pauses

END = "\0"
LETTER, DIGIT, JOINT, POINT = 1, 2, 4, 8
# Of each byte of UTF-8. All that is not ASCII is a letter by the time that this is used.
KINDS = bytes(
    LETTER * (chr(byte).isalnum() or byte > 127)
    + DIGIT * (chr(byte) in "0123456789")
    + JOINT * (chr(byte) in "'_")
    + POINT * (chr(byte) in ".,")
    for byte in range(256)
)


def words_in_bulk(
    sentences: Sequence[str], lowercase: bool, pauses: bool = False
) -> tuple[list[str], np.ndarray] | None:
    """All their words, and how many have ended with each sentence. None for text that needs the full rule."""
    text = f" {END.join(sentences)}{END}"
    if text.count(END) != len(sentences) or NOT_SIMPLE.search(beyond_ascii(text)):
        return None
    text = normalise(text, lowercase)
    if NOT_SIMPLE.search(others := "".join(set(beyond_ascii(text)))):
        return None
    if pauses:
        text = with_pauses(text)
    for mark in SIMPLE_WORD.sub("", others):
        text = text.replace(mark, " ")
    data = text.encode()
    codes, kinds = np.frombuffer(data, np.uint8), np.frombuffer(data.translate(KINDS), np.uint8)
    between = kinds[:-2] & kinds[2:]
    # A joint stays between letters, and a point between digits: their bits lie two places above.
    in_word = np.pad((kinds[1:-1] & (LETTER | (between & (LETTER | DIGIT)) << 2)) != 0, 1)
    word_ends = np.flatnonzero(in_word[:-1] > in_word[1:])
    words = np.where(in_word, codes, np.uint8(ord(" "))).tobytes().decode().split()
    return words, np.searchsorted(word_ends, np.flatnonzero(codes == ord(END)))
