"""Words to suggest for a list, from those accepted and rejected so far."""

from typing import NamedTuple

import numpy as np

from embedcore.messages import msg
from embedcore.text.word_list import WordList
from embedcore.vectors.queries import TIE, NoAnswer, require_structure
from embedcore.vectors.table import dense
from embedcore.vectors.vectors import Vectors

REJECTED_WEIGHT = 0.5  # rejected words lie near the list too, so at full weight they would cancel its theme


class Suggestion(NamedTuple):
    word: str
    like: str  # the list's word that is nearest to it
    cosine: float  # between those two


def _rows(vectors: Vectors, words: tuple[str, ...]) -> list[int]:
    return list(dict.fromkeys(row for row in map(vectors.find, words) if row is not None))


def suggestions(vectors: Vectors, held: WordList, count: int) -> list[Suggestion]:
    """Rocchio's rule: the words nearest to the list's mean, less half of the rejected words' mean."""
    require_structure(vectors)
    accepted, rejected = _rows(vectors, held.words), _rows(vectors, held.rejected)
    if not accepted:
        raise NoAnswer(msg("Suggestions need a word of the list that these vectors have. Add one."))
    members = vectors.unit_rows(accepted)
    scores = closeness = vectors.cosines_to(centre := members.mean(axis=0))
    if rejected:
        scores = vectors.cosines_to(centre - REJECTED_WEIGHT * vectors.unit_rows(rejected).mean(axis=0))
    scores = np.where(closeness > TIE, scores, -np.inf)
    words = [word for word, score in vectors.best(scores, count, accepted + rejected) if score > -np.inf]
    cosines = dense(vectors.unit_rows([vectors.index[word] for word in words]) @ members.T)
    return [
        Suggestion(word, vectors.words[accepted[row.argmax()]], float(row.max()))
        for word, row in zip(words, cosines, strict=True)
    ]
