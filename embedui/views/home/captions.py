"""What the home page says of a word."""

from collections.abc import Sequence

from embedcore.messages import msg, msg_n, sentences
from embedcore.vectors.vectors import Vectors
from embedui.figures.tables import MAX_STRIPES
from embedui.frame.escaping import quoted


def about_word(vectors: Vectors, word: str, nearest: Sequence[tuple[str, float]]) -> str:
    drawn = msg_n(
        "{word} is {count:,} number, drawn as a stripe: red above zero, blue below.",
        "{word} is {count:,} numbers, drawn as stripes: red above zero, blue below.",
        vectors.dim,
        word=quoted(word),
    )
    squeezed = msg("Each stripe is the strongest of a run of them.") if vectors.dim > MAX_STRIPES else None
    return sentences(drawn, squeezed, _about_neighbours(len(vectors), nearest))


def _about_neighbours(words: int, nearest: Sequence[tuple[str, float]]) -> str:
    if not nearest:
        return msg("No word is nearer to it than any other. Choose other vectors to see neighbours.")
    if any(cosine == 0 for _, cosine in nearest):
        return msg("The words listed at 0 tie, so their order means nothing. Click a word to go on.")
    return msg(
        "Nobody chose its neighbours: of {words:,} words, theirs are the most alike. Click one to go on.",
        words=words,
    )
