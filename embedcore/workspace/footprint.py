"""The memory that an item's content takes. `nbytes` is a quick estimate, which leaves out the text."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from embedcore.text.corpus import Corpus
from embedcore.text.preparation import Preparation
from embedcore.vectors.vectors import Vectors

SHORT_WORD = sys.getsizeof("x" * 12)  # `nbytes` allows this much for each word


def plain_bytes(value: Any) -> int:
    """Of strings, numbers and arrays in any nesting of the built-in containers."""
    if isinstance(value, str):
        return sys.getsizeof(value)
    if isinstance(value, Mapping):
        return sys.getsizeof(value) + sum(map(plain_bytes, value)) + sum(map(plain_bytes, value.values()))
    if isinstance(value, list | tuple | frozenset):
        return sys.getsizeof(value) + sum(map(plain_bytes, value))
    return max(sys.getsizeof(value), getattr(value, "nbytes", 0))


def corpus_footprint(corpus: Corpus) -> int:
    about = plain_bytes([corpus.name, corpus.removed]) + _preparation_bytes(corpus.preparation)
    return corpus.nbytes + _long_words_bytes(corpus.vocabulary.words) + about


def vectors_footprint(vectors: Vectors) -> int:
    origin = vectors.origin
    counted = [vectors.matrix, origin.centre, origin.outside, origin.biases, origin.subwords]
    rest = [value for value in vars(origin).values() if not any(value is part for part in counted)]
    size = vectors.nbytes + _long_words_bytes(vectors.words) + plain_bytes(rest)
    size += _long_words_bytes(origin.subwords.ngrams) if origin.subwords else 0
    size += origin.snapshots.epochs.nbytes if origin.snapshots else 0
    return size + _preparation_bytes(origin.preparation)


def _long_words_bytes(words: Sequence[str]) -> int:
    return max(0, sum(map(sys.getsizeof, words)) - SHORT_WORD * len(words))


def _preparation_bytes(preparation: Preparation | None) -> int:
    return plain_bytes(vars(preparation)) if preparation else 0
