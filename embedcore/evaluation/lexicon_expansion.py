"""Lexicon expansion: words to suggest for a list, from those accepted and rejected so far."""

from typing import NamedTuple

import numpy as np

from embedcore.messages import msg
from embedcore.text.word_lists import MAX_BUILT, WordList
from embedcore.vectors.queries import TIE, NoAnswer, require_structure
from embedcore.vectors.vectors import Vectors, rows_among, unit_rows_of
from embedcore.vectors.word_table import dense

REJECTED_WEIGHT = 0.5  # rejected words lie near the list too, so at full weight they would cancel its theme
HALFWAY = 5  # rejections at which they have half that weight: one alone says little


class Suggestion(NamedTuple):
    word: str
    like: str  # the list's word that is nearest to it
    cosine: float  # between those two


def _spelled(vectors: Vectors, words: tuple[str, ...]) -> list[str]:
    has = vectors.has_vector if len(words) <= MAX_BUILT else vectors.__contains__
    return list(dict.fromkeys(map(vectors.spelling, filter(has, words))))


def suggestions(vectors: Vectors, held: WordList, count: int) -> list[Suggestion]:
    """Rocchio's rule: the words nearest to the list's mean, less up to half of the rejected words' mean."""
    require_structure(vectors)
    accepted, rejected = _spelled(vectors, held.words), _spelled(vectors, held.rejected)
    if not accepted:
        raise NoAnswer(
            msg("No word of the list is in the vocabulary, so there are no suggestions. Add a word that is.")
        )
    members = unit_rows_of(vectors, accepted)
    scores = closeness = vectors.cosines_to(centre := members.mean(axis=0))
    if rejected:
        weight = REJECTED_WEIGHT * len(rejected) / (len(rejected) + HALFWAY)
        scores = vectors.cosines_to(centre - weight * unit_rows_of(vectors, rejected).mean(axis=0))
    scores = np.where(closeness > TIE, scores, -np.inf)
    answered = rows_among(vectors, accepted + rejected)
    words = [word for word, score in vectors.best(scores, count, answered) if score > -np.inf]
    cosines = dense(vectors.unit_rows([vectors.index[word] for word in words]) @ members.T)
    return [
        Suggestion(word, accepted[row.argmax()], float(row.max()))
        for word, row in zip(words, cosines, strict=True)
    ]
