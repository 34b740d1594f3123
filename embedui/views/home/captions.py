"""What the home page says of a word."""

from collections.abc import Sequence

from embedcore.messages import msg, msg_n, sentences
from embedcore.vectors.vectors import Vectors
from embedui.figures.tables import MAX_STRIPES
from embedui.frame.escaping import quoted


def about_word(vectors: Vectors, word: str, nearest: Sequence[tuple[str, float]]) -> str:
    drawn = msg_n(
        "The vector of {word} is {count:,} number, drawn as a stripe: red above zero, blue below.",
        "The vector of {word} is {count:,} numbers, drawn as stripes: red above zero, blue below.",
        vectors.dim,
        word=quoted(word),
    )
    squeezed = (
        msg("Each stripe stands for several dimensions, and shows the value furthest from zero.")
        if vectors.dim > MAX_STRIPES
        else None
    )
    return sentences(drawn, squeezed, _about_neighbours(len(vectors), nearest))


def _about_neighbours(words: int, nearest: Sequence[tuple[str, float]]) -> str:
    if not nearest:
        return msg(
            "Every other word is equally far from this one. Choose other vectors to see nearest neighbours."
        )
    if any(cosine == 0 for _, cosine in nearest):
        return msg(
            "The words with a cosine similarity of 0 tie, so their order means nothing. Click a "
            "word to look it up."
        )
    return msg(
        "Its nearest neighbours are the words, out of {words:,}, whose vectors have the highest cosine "
        "similarity to it (1 is the same direction). Click one to look it up.",
        words=words,
    )
