"""Word vectors: train them, query them, score them, map them. Only the names in `__all__` are public."""

from embedcore.errors import InputError
from embedcore.text.catalogue import load_corpus
from embedcore.text.corpus import Corpus
from embedcore.vectors.vectors import Vectors

__all__ = [
    "Corpus",
    "InputError",
    "Vectors",
    "load_corpus",
]
