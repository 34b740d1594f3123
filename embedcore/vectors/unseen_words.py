"""Words outside the vocabulary, in a run that has n-grams to build their vectors from."""

import dataclasses
import hashlib
import json
from collections.abc import Callable, Iterable

import numpy as np

from embedcore.messages import msg, msg_n
from embedcore.vectors.vectors import Vectors

MOST_NAMED = 12


def built_from_ngrams(vectors: Vectors, words: Iterable[str]) -> list[str]:
    """Those whose vectors are built from n-grams alone, each once, as the run spells them."""
    if vectors.origin.subwords is None:
        return []
    unseen = (word for word in dict.fromkeys(words) if word not in vectors)
    return list(dict.fromkeys(vectors.spelling(word) for word in unseen if vectors.has_vector(word)))


def describe_built(
    vectors: Vectors, words: Iterable[str], written: Callable[[str], str] = repr
) -> str | None:
    """Names those that are built from n-grams, if any is."""
    if not (subwords := vectors.origin.subwords) or not (built := built_from_ngrams(vectors, words)):
        return None
    if len(built) > MOST_NAMED:
        return msg(
            "{number:,} words are not in the vocabulary, so their vectors are built from n-grams. The first "
            "are {words}.",
            number=len(built),
            words=[*map(written, built[:MOST_NAMED])],
        )
    if len(built) > 1:
        return msg(
            "{number:,} words are not in the vocabulary, so their vectors are built from n-grams: {words}.",
            number=len(built),
            words=[*map(written, built)],
        )
    return msg_n(
        "{word} is not in the vocabulary, so its vector is built from its one n-gram.",
        "{word} is not in the vocabulary, so its vector is built from {seen:,} of its {count:,} n-grams.",
        len(subwords.ngrams_of(built[0])),
        word=written(built[0]),
        seen=len(subwords.seen_in(built[0])),
    )


def with_unseen_rows(vectors: Vectors, words: Iterable[str]) -> Vectors:
    """With a last row for each of `words` that must be built, for work that goes by rows, such as a map."""
    if not (built := built_from_ngrams(vectors, words)):
        return vectors
    counts = vectors.origin.counts
    origin = dataclasses.replace(
        vectors.origin,
        counts=None if counts is None else np.pad(counts, (0, len(built))),
        centre=None,
        outside=None,
    )
    wider = Vectors(vectors.words + built, np.concatenate([vectors.matrix, vectors[built]]), origin)
    # Hashing the matrix and the n-grams again would take far longer than building the rows.
    vars(wider)["digest"] = hashlib.sha256(json.dumps([vectors.digest, built]).encode()).hexdigest()[:24]
    return wider
