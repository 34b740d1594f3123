"""A class guesses a word's nearest neighbours."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from embedcore.classroom.questions import MAX_GUESSES, Key, Question, escaped, in_languages
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.vectors.spellings import row_in_any_case
from embedcore.vectors.vectors import Vectors

NEIGHBOURS, BACKGROUND, MAX_MAPPED = 10, 15, 100


def neighbours_question(vectors: Vectors, word: str, identity: str) -> Question:
    """`identity` is the id of the vectors."""
    if not (nearest := vectors.neighbours(word, NEIGHBOURS)):
        raise InputError("{word!r} has no nearest neighbours in these vectors.", word=word)
    values = {"word": escaped(word), "number": len(nearest)}
    key = Key(
        [other for other, _ in nearest],
        explanation=in_languages(
            msg(
                "An answer is right if one of its guesses is among the {number} nearest.", number=len(nearest)
            )
        ),
        scores=[[other, float(cosine), f"{cosine:z.2f}"] for other, cosine in nearest],
        scores_title=in_languages(msg("The nearest neighbours, by cosine similarity")),
    )
    return Question(
        "neighbours",
        in_languages(msg("Which words are among the {number} nearest neighbours of “{word}”?", **values)),
        in_languages(msg("Make up to {most} guesses.", most=MAX_GUESSES)),
        key=key,
        about={"word": word, "vectors": [identity]},
    )


class MappedWords(NamedTuple):
    roles: dict[int, str]  # by row, the most important first: word, both, guess, neighbour or other
    unknown: list[str]  # the guesses that have no vector


def mapped_words(vectors: Vectors, word: str, guesses: Iterable[str], nearest: Sequence[str]) -> MappedWords:
    """The guesses come most frequent first. Words from all over the vocabulary give the map a scale."""
    rows = {guess: row_in_any_case(vectors, guess) for guess in guesses}
    true = [vectors.index[other] for other in nearest]
    roles = {vectors.index[word]: "word"}
    for row in [row for row in rows.values() if row is not None][:MAX_MAPPED]:
        roles.setdefault(row, "both" if row in true else "guess")
    for row in true:
        roles.setdefault(row, "neighbour")
    common = min(len(vectors), 3000)
    for row in np.linspace(common // 20, common - 1, BACKGROUND).astype(int).tolist():
        roles.setdefault(row, "other")
    return MappedWords(roles, [guess for guess, row in rows.items() if row is None])
