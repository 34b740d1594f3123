"""Word vectors: train them, query them, score them, map them. Only the names in `__all__` are public."""

from embedcore.analysis.evaluation import evaluate
from embedcore.analysis.projection import project
from embedcore.analysis.word_lists import load_word_pairs
from embedcore.errors import InputError
from embedcore.text.catalogue import load_corpus
from embedcore.text.corpus import Corpus
from embedcore.trace.skipgram import trace_skipgram
from embedcore.training.train import train
from embedcore.vectors.formats import load_vectors
from embedcore.vectors.vectors import Vectors

__all__ = [
    "Corpus",
    "InputError",
    "Vectors",
    "evaluate",
    "load_corpus",
    "load_vectors",
    "load_word_pairs",
    "project",
    "trace_skipgram",
    "train",
]
