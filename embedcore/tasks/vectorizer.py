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
    """A scikit-learn transformer from texts to the weighted means of their word vectors (`Vectors.embed`).

    Args:
        method: How `fit` trains vectors on its texts, as in `train`.
        vectors: Pretrained vectors. With them `fit` trains nothing, and the other arguments are unused.
        dim: Dimensions. For this and the next four, None adapts to the texts, as in `train`.
        window: Context words on each side.
        min_count: Rarer words are left out.
        epochs: Passes over the texts.
        lr: The initial learning rate.
        seed: Makes `fit` repeatable. None lets it use more threads, or a GPU.
        settings: Any other settings of `train`.
        lowercase: Whether texts are lower-cased. This and the rest are those of `Corpus.from_texts`.
        split: How a text is cut into tokens, such as "words" or "spaces".
        stop_words: Words to leave out: a language code such as "en", a list, or the path of a file.
        dictionary: Terms to keep whole: a list, or the path of a file.
        phrases: Whether to join collocations, such as new_zealand.

    Attributes:
        vectors_: The `Vectors`, after `fit`.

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
        """Train word vectors on the texts, unless `vectors` were given.

        Args:
            X: Texts, as a list, a Series or a table of one column.
            y: Ignored.

        Returns:
            This transformer.
        """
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
        """`fit`, and then `transform` the same texts.

        Args:
            X: Texts, as a list, a Series or a table of one column.
            y: Ignored.

        Returns:
            A (texts, dim) array.
        """
        texts = list(X) if hasattr(X, "__next__") else X  # an iterator can be read only once
        return self.fit(texts).transform(texts)

    def transform(self, X: Iterable[str]) -> np.ndarray:
        """Embed each text.

        Args:
            X: Texts, as a list, a Series or a table of one column.

        Returns:
            A (texts, dim) array. A text with no known word gets zeros.
        """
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
