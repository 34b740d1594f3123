"""Word vectors: train them, query them, score them, map them. Only the names in `__all__` are public.

Each name is imported when first used, so training needs none of the libraries that read files.
"""

import importlib
from typing import TYPE_CHECKING, Any

from embedcore.resources.threads import prepare_for_forks

if TYPE_CHECKING:
    from embedcore.bias.association import weat
    from embedcore.bias.comparison import compare_weat
    from embedcore.bias.debiasing import debias, direct_bias
    from embedcore.bias.remainder import remaining_bias
    from embedcore.bias.retraining import check_sources, weat_seeds
    from embedcore.bias.sources import bias_sources
    from embedcore.classroom.exercises.gradebook import mark
    from embedcore.classroom.exercises.sets import ExerciseSet, load_exercises
    from embedcore.context.loading import load_encoder
    from embedcore.datasets.catalogue import load_corpus
    from embedcore.documents.copies import drop_duplicates, near_duplicates
    from embedcore.documents.document_map import project_documents
    from embedcore.documents.scoring import compare_document_vectors
    from embedcore.errors import InputError
    from embedcore.evaluation.benchmark_files import load_analogies, load_word_pairs
    from embedcore.evaluation.intrinsic import evaluate
    from embedcore.maps.word_map import project
    from embedcore.methods.train import train
    from embedcore.semantic_change.detection import contrast
    from embedcore.semantic_change.trends import trend
    from embedcore.tasks.alignment import align
    from embedcore.tasks.classification import classify
    from embedcore.tasks.classifier.estimator import TextClassifier, load_classifier
    from embedcore.tasks.vectorizer import TextVectorizer
    from embedcore.text.corpus import Corpus
    from embedcore.text.labelled import load_labelled
    from embedcore.text.parallel import load_parallel
    from embedcore.trace.skipgram import trace_skipgram
    from embedcore.vectors.loading import load_vectors
    from embedcore.vectors.vectors import Vectors

__all__ = [
    "Corpus",
    "ExerciseSet",
    "InputError",
    "TextClassifier",
    "TextVectorizer",
    "Vectors",
    "align",
    "bias_sources",
    "check_sources",
    "classify",
    "compare_document_vectors",
    "compare_weat",
    "contrast",
    "debias",
    "direct_bias",
    "drop_duplicates",
    "evaluate",
    "load_analogies",
    "load_classifier",
    "load_corpus",
    "load_encoder",
    "load_exercises",
    "load_labelled",
    "load_parallel",
    "load_vectors",
    "load_word_pairs",
    "mark",
    "near_duplicates",
    "project",
    "project_documents",
    "remaining_bias",
    "trace_skipgram",
    "train",
    "trend",
    "weat",
    "weat_seeds",
]

_MODULES = {
    "Corpus": "text.corpus",
    "ExerciseSet": "classroom.exercises.sets",
    "InputError": "errors",
    "TextClassifier": "tasks.classifier.estimator",
    "TextVectorizer": "tasks.vectorizer",
    "Vectors": "vectors.vectors",
    "align": "tasks.alignment",
    "bias_sources": "bias.sources",
    "check_sources": "bias.retraining",
    "classify": "tasks.classification",
    "compare_document_vectors": "documents.scoring",
    "compare_weat": "bias.comparison",
    "contrast": "semantic_change.detection",
    "debias": "bias.debiasing",
    "direct_bias": "bias.debiasing",
    "drop_duplicates": "documents.copies",
    "evaluate": "evaluation.intrinsic",
    "load_analogies": "evaluation.benchmark_files",
    "load_classifier": "tasks.classifier.estimator",
    "load_corpus": "datasets.catalogue",
    "load_encoder": "context.loading",
    "load_exercises": "classroom.exercises.sets",
    "load_labelled": "text.labelled",
    "load_parallel": "text.parallel",
    "load_vectors": "vectors.loading",
    "load_word_pairs": "evaluation.benchmark_files",
    "mark": "classroom.exercises.gradebook",
    "near_duplicates": "documents.copies",
    "project": "maps.word_map",
    "project_documents": "documents.document_map",
    "remaining_bias": "bias.remainder",
    "trace_skipgram": "trace.skipgram",
    "train": "methods.train",
    "trend": "semantic_change.trends",
    "weat": "bias.association",
    "weat_seeds": "bias.retraining",
}

prepare_for_forks()


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'embedcore' has no attribute {name!r}")
    return getattr(importlib.import_module(f"embedcore.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
