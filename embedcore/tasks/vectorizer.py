"""Texts to features, for scikit-learn."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from embedcore.errors import InputError
from embedcore.methods.train import train
from embedcore.text.corpus import Corpus
from embedcore.text.word_lists import Words
from embedcore.vectors.vectors import VECTORS, Vectors

PREPARATION = ("lowercase", "split", "stop_words", "dictionary", "phrases")
SETTINGS = ("dim", "window", "min_count", "epochs", "lr", "seed")


class TextVectorizer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A transformer that gives each text its `Vectors.embed` row.

    `fit` trains vectors on the texts by `method`, unless `vectors` are given. The other arguments are those
    of `Corpus.from_texts` and `train`, and `settings` holds any more of the latter. The result is `vectors_`.

    >>> import embedcore as ec
    >>> from sklearn.linear_model import LogisticRegression
    >>> from sklearn.pipeline import make_pipeline
    >>> model = make_pipeline(ec.TextVectorizer("onehot"), LogisticRegression())
    >>> model.fit(["a fine film", "a dull film"], ["good", "bad"]).predict(["fine"]).tolist()
    ['good']
    """

    def __init__(
        self,
        method: str = "skipgram",
        vectors: Vectors | None = None,
        *,
        dim: int | None = None,
        window: int | None = None,
        min_count: int | None = None,
        epochs: int | None = None,
        lr: float | None = None,
        seed: int | None = 0,
        settings: Mapping[str, Any] | None = None,
        lowercase: bool = True,
        split: str = "words",
        stop_words: Words = None,
        dictionary: Words = None,
        phrases: bool = False,
    ) -> None:
        self.method = method
        self.vectors = vectors
        self.dim = dim
        self.window = window
        self.min_count = min_count
        self.epochs = epochs
        self.lr = lr
        self.seed = seed
        self.settings = settings
        self.lowercase = lowercase
        self.split = split
        self.stop_words = stop_words
        self.dictionary = dictionary
        self.phrases = phrases

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        VECTORS.or_none().require(vectors=self.vectors)
        if self.vectors is not None:
            self.vectors_ = self.vectors
        else:
            corpus = Corpus.from_texts(_column(X), **{name: getattr(self, name) for name in PREPARATION})
            settings = {"progress": False} | {name: getattr(self, name) for name in SETTINGS}
            self.vectors_ = train(corpus, self.method, **settings | dict(self.settings or {}))  # type: ignore[arg-type]
        self._n_features_out = self.vectors_.dim
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> np.ndarray:
        texts = list(X) if hasattr(X, "__next__") else X  # an iterator can be read only once
        return self.fit(texts).transform(texts)

    def transform(self, X: Iterable[str]) -> np.ndarray:
        check_is_fitted(self)
        return self.vectors_.embed(_column(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags


def _column(X: Any) -> Iterable[str]:
    """A ColumnTransformer hands over a table, if its column is named in a list."""
    if getattr(X, "ndim", 1) != 2:
        return X
    if X.shape[1] != 1:
        raise InputError("X must be one column of texts, but has {columns:,}.", columns=X.shape[1])
    return np.asarray(X, object)[:, 0]
