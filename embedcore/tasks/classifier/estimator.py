"""`TextClassifier`: the result of `classify`, and a scikit-learn estimator."""

import os
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from embedcore.arguments import FLAG, instance_of, is_path
from embedcore.display import notebook_table
from embedcore.errors import InputError
from embedcore.evaluation.intervals import Difference, accuracy_difference
from embedcore.io.source import SOURCE, Source, open_source, warn
from embedcore.messages import msg, msg_n
from embedcore.resources.storage import atomic_write
from embedcore.tasks.baselines import BASELINES, Baseline
from embedcore.tasks.classifier import files
from embedcore.tasks.classifier.folds import suspicion
from embedcore.tasks.classifier.labels import LabelNames, as_array, classifier_path, listed, sorted_order
from embedcore.tasks.classifier.report import class_report, confusion_matrix
from embedcore.tasks.classifier.training import BagTraining, NgramTraining, Results, Training
from embedcore.tasks.examples import Split
from embedcore.tasks.ngrams.model import NgramModel, Progress
from embedcore.tasks.settings import ClassifierSettings, model_and_settings
from embedcore.tasks.splits import without_a_test
from embedcore.text.preparation import DEFAULT_PREPARATION, Preparation
from embedcore.training.loop import plain_progress, progress_bar
from embedcore.vectors.loading import load_vectors
from embedcore.vectors.vectors import VECTORS, Vectors

PREPARATION = instance_of(Preparation | None, msg("{name} must be a corpus's preparation, not {given}."))
VALIDATION_SHARE = 0.1  # of the texts that `fit` gives a bag of vectors, to choose its epoch


class Unavailable(InputError, AttributeError):
    """An AttributeError too, so that `hasattr` and `inspect` pass over it."""


class TextClassifier(ClassifierMixin, BaseEstimator):
    """A text classifier. `classify` returns one that is trained and tested, and `fit` only trains one.

    Args:
        model: "ngrams" or "bag". This and the rest are those of `classify`.
        init: Pretrained vectors for a bag of vectors, or the path of their file.
        preparation: How texts become tokens: some corpus's `preparation`.
        dim: Dimensions of the word vectors. For this and the rest, None is the default of `classify`.
        lr: Adagrad's initial learning rate.
        epochs: Passes over the training set.
        combine: "sum" or "mean".
        hidden: Units in a hidden layer.
        hidden_bias: Give the hidden layer a bias.
        freeze: Keep the vectors of `init` fixed.
        seed: Of a bag of vectors' initial weights and batches.
        device: Where a bag of vectors trains.

    Attributes:
        classes_: `classes` as an array.

    >>> import embedcore as ec
    >>> from sklearn.model_selection import cross_val_predict
    >>> texts = [f"{word} film {i}" for i in range(10) for word in ("fine", "dull")]
    >>> cross_val_predict(ec.TextClassifier(), texts, ["good", "bad"] * 10)[:2].tolist()
    ['good', 'bad']
    """

    classes_: np.ndarray

    def __init__(
        self,
        model: str | None = None,
        *,
        init: Vectors | Source | None = None,
        preparation: Preparation | None = None,
        dim: int | None = None,
        lr: float | None = None,
        epochs: int | None = None,
        combine: str | None = None,
        hidden: int | None = None,
        hidden_bias: bool | None = None,
        freeze: bool | None = None,
        seed: int | None = None,
        device: str | None = None,
    ) -> None:
        self.model = model
        self.init = init
        self.preparation = preparation
        self.dim = dim
        self.lr = lr
        self.epochs = epochs
        self.combine = combine
        self.hidden = hidden
        self.hidden_bias = hidden_bias
        self.freeze = freeze
        self.seed = seed
        self.device = device

    def _settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ClassifierSettings.specs()}

    def _adopt(self, results: Training | Results, labels: list[Any], abstains: bool) -> Self:
        """`labels` are in the order of the model's scores."""
        self._results, self._labels, self._abstains = results, labels, abstains
        self._order = sorted_order(labels)
        self.classes_ = as_array([labels[i] for i in self._order])
        return self

    def fit(self, X: Iterable[str], y: Iterable[Hashable]) -> Self:
        """Train on all these texts. No test set is held out, so there is no `report`.

        Args:
            X: Texts, as a list, a Series or a table of one column.
            y: One label for each.

        Returns:
            This classifier. As scikit-learn expects, its `predict` gives an array with a class for each text.
        """
        recipe, names = Recipe(self), LabelNames()
        share = VALIDATION_SHARE if recipe.model == "bag" else 0
        split = without_a_test("X", listed(X), names.names(y), recipe.preparation, share)
        return recipe.train(split, names, progress=False)

    def _scores(self, texts: Iterable[str], abstains: bool) -> tuple[np.ndarray, np.ndarray]:
        check_is_fitted(self)
        scores, is_known = self._results.model.scores(listed(texts))
        if abstains and len(unknown := np.flatnonzero(~is_known)):
            warn(
                msg_n(
                    "{count:,} text has no known word, and gets no class: row {row:,}.",
                    "{count:,} texts have no known word, and get no class. The first is row {row:,}.",
                    len(unknown),
                    row=unknown[0],
                )
            )
        return scores, is_known

    def _softmax(self, scores: np.ndarray) -> np.ndarray:
        return softmax(scores[:, self._order].astype(float) / self._results.temperature, axis=1)

    def predict(self, texts: Iterable[str]) -> Any:
        """The most probable label of each text.

        Args:
            texts: Strings. Unknown words are left out, as in training.

        Returns:
            A list with one of `classes` for each text, or None for a text with no known word. After `fit`
            it is an array, in which such a text has the class that the bias favours.
        """
        check_is_fitted(self)
        scores, is_known = self._scores(texts, self._abstains)
        if not self._abstains:
            return self._named(scores.argmax(1))
        return list(map([*self._labels, None].__getitem__, np.where(is_known, scores.argmax(1), -1).tolist()))

    def probabilities(self, texts: Iterable[str]) -> np.ndarray:
        """Each class's probability for each text.

        Args:
            texts: Strings. Unknown words are left out, as in training.

        Returns:
            A (texts, classes) array. A text with no known word gets a row of NaN, and a warning.
        """
        scores, is_known = self._scores(texts, abstains=True)
        return np.where(is_known[:, None], self._softmax(scores), np.nan)

    def predict_proba(self, X: Iterable[str]) -> np.ndarray:
        """`probabilities`, for scikit-learn, which takes no NaN.

        Args:
            X: Strings.

        Returns:
            A (texts, classes) array. For a text with no known word, the bias alone decides.
        """
        return self._softmax(self._scores(X, abstains=False)[0])

    def score(self, X: Iterable[str], y: Iterable[Hashable], sample_weight: Any = None) -> float:
        """The accuracy on other texts. One with no known word gets the class that the bias favours.

        Args:
            X: Strings.
            y: Their true labels.
            sample_weight: A weight for each text.

        Returns:
            The share of texts that get their label.
        """
        predicted = self._scores(X, abstains=False)[0].argmax(1).tolist()
        right = [self._labels[i] == label for i, label in zip(predicted, y, strict=True)]
        return float(np.average(right, weights=sample_weight))

    def _named(self, numbers: np.ndarray) -> np.ndarray:
        """The labels of the model's own class numbers."""
        return as_array(self._labels)[numbers]

    @property
    def _fitted(self) -> Training | Results:
        check_is_fitted(self)
        return self._results

    @property
    def _tested(self) -> Training | Results:
        if not len(self._fitted.truth):
            raise Unavailable(msg("This classifier was trained by fit, so it has no test set. Use classify."))
        return self._results

    @property
    def _baseline(self) -> Baseline:
        baseline = self._tested.baseline
        assert baseline
        return baseline

    @property
    def _training(self) -> Training:
        if not isinstance(training := self._fitted, Training):
            raise Unavailable(
                msg("A saved classifier holds none of its texts, and this needs them. Train it again.")
            )
        return training

    @property
    def classes(self) -> list[Any]:
        """The labels as they were given, sorted: the order of `probabilities`, `confusion` and `report`."""
        check_is_fitted(self)
        return [self._labels[i] for i in self._order]

    @property
    def vectors(self) -> Vectors:
        """The trained word vectors. For "ngrams", those of a bag of vectors trained on the same sets."""
        model = self._fitted.model
        return self._training.vectors if isinstance(model, NgramModel) else model.vectors

    @property
    def test_accuracy(self) -> float:
        """The share of test texts that get their label."""
        return float(np.mean(self._tested.predicted == self._tested.truth))

    @property
    def validation_accuracy(self) -> float | None:
        """The same for the validation set, by a model of the training set alone; None if there is none."""
        return self._fitted.validation_accuracy

    @property
    def majority_accuracy(self) -> float | None:
        """The test accuracy of always predicting the most frequent class."""
        return self._tested.facts.majority_accuracy

    @property
    def tfidf_accuracy(self) -> float:
        """The test accuracy of the baseline, which is fitted when it is first needed."""
        return float(np.mean(self._baseline.predicted == self._tested.truth))

    @property
    def baseline(self) -> str:
        """The baseline's name: TF-IDF with a linear SVM, or with logistic regression if that does better."""
        return BASELINES[self._baseline.name]

    @property
    def difference(self) -> Difference:
        """The test accuracy minus the baseline's: `value`, with `low` and `high` for its 95% interval."""
        truth = self._tested.truth
        return accuracy_difference(self._tested.predicted == truth, self._baseline.predicted == truth)

    @property
    def init_coverage(self) -> float | None:
        """The share of tokens that have a vector in `init`, or None without it."""
        return self._fitted.facts.init_coverage

    @property
    def train_examples(self) -> int:
        """The size of the training set."""
        return self._fitted.facts.train_examples

    @property
    def validation_examples(self) -> int:
        """The size of the validation set."""
        return self._fitted.facts.validation_examples

    @property
    def test_examples(self) -> int:
        """The size of the test set."""
        return len(self._fitted.truth)

    @property
    def best_epoch(self) -> int:
        """The epoch whose weights were kept. "ngrams" is solved once, so it has 1."""
        return self._fitted.facts.best_epoch

    @property
    def seconds(self) -> float:
        """The time that training took."""
        return self._fitted.facts.seconds

    @property
    def confusion(self) -> np.ndarray:
        """(classes, classes) counts of test texts, by true class and then predicted class."""
        counts = confusion_matrix(self._tested.truth, self._tested.predicted, len(self._labels))
        return counts[np.ix_(self._order, self._order)]

    @property
    def report(self) -> pd.DataFrame:
        """A row for each class: `precision`, `recall`, `f1` and `support`, the number of its test texts.

        `baseline_precision`, `baseline_recall` and `baseline_f1` follow. `difference` is F1 minus the
        baseline's, and `low` and `high` bound its paired 95% interval.
        """
        tested = self._tested
        return class_report(tested.truth, tested.predicted, self._baseline.predicted, self._labels).iloc[
            self._order
        ]

    def _table(self, rows: np.ndarray, predicted: np.ndarray, first_row: int = 0) -> pd.DataFrame:
        examples = self._training.split.examples
        columns = {
            "text": [examples.texts[i] for i in rows.tolist()],
            "label": self._named(examples.labels[rows]),
            "predicted": self._named(predicted),
        }
        return pd.DataFrame(columns, pd.Index(rows - first_row, name="position"))

    @property
    def predictions(self) -> pd.DataFrame:
        """Each test `text` with its `label` and the `predicted` one, indexed by its position as given."""
        split, predicted = self._training.split, self._tested.predicted
        first_row = split.given_rows if split.test[0] >= split.given_rows else 0
        return self._table(split.test, predicted, first_row).sort_index()

    def suspects(self, progress: bool | None = None) -> pd.DataFrame:
        """Rank the texts by how likely their label is to be wrong.

        Each text is scored by an "ngrams" model that saw neither it nor a copy of it, in five folds.

        Args:
            progress: Whether to draw a progress bar. By default it shows in a terminal or a notebook.

        Returns:
            Every labelled text, the likeliest wrong label first, indexed by its position among the texts
            given, from 0. The columns are `text`, `label`, `predicted`, `label_probability`,
            `predicted_probability`, and `score`: the log odds of the best other class against the label,
            shrunk for a tiny class. It is positive where the model disagrees with the label.
        """
        FLAG.require(progress=progress)
        with plain_progress("suspects", progress) as report:
            return ranked_suspects(self, lambda done: report(done, ""))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model, its preparation of text and its test results, for `load_classifier`.

        Args:
            path: A file whose name ends in .safetensors. It gets the vocabulary, but none of the texts.

        Returns:
            Nothing.
        """
        with atomic_write(classifier_path(path)) as temporary:
            temporary.write_bytes(files.to_bytes(as_stored(self)))

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no texts either."""
        state = dict(super().__getstate__())
        return state | ({"_results": Results.of(state["_results"])} if "_results" in state else {})

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        if not hasattr(self, "_tested"):
            return super().__repr__(N_CHAR_MAX)
        scores = f"{self.test_accuracy:.3f} on {self.test_examples:,} test texts"  # not translated
        baseline = f"{self.baseline} {self.tfidf_accuracy:.3f}"
        return (
            f"<Classifier of {len(self.classes):,} classes: accuracy {scores}; {baseline}>"  # not translated
        )

    def _repr_html_(self) -> str:
        if not hasattr(self, "_tested"):
            return super()._repr_html_()
        names = ("test_accuracy", "validation_accuracy", "tfidf_accuracy", "majority_accuracy")
        return notebook_table(repr(self)[1:-1], names, [[getattr(self, name) for name in names]])

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}


class Recipe:
    """A classifier's parameters, checked and resolved before any text is read."""

    def __init__(self, classifier: TextClassifier) -> None:
        self._classifier, init, given = classifier, classifier.init, classifier.preparation
        self.model, self.settings = model_and_settings(
            classifier.model, init is not None, classifier._settings()
        )
        PREPARATION.require(preparation=given)
        start = load_vectors(init) if is_path(init) else init  # type: ignore[arg-type]
        VECTORS.or_none().require(init=start)
        assert start is None or isinstance(start, Vectors)
        # Starting vectors know their words as their own corpus was prepared. Any other is fitted afresh.
        inherited = start.origin.preparation if start is not None else None
        self.preparation = replace(given, is_fitted=False) if given else inherited or DEFAULT_PREPARATION
        self.start = start

    def train(self, split: Split, names: LabelNames, progress: bool | Progress | None) -> TextClassifier:
        """`progress` says whether to draw a bar, or takes the share that is done."""
        for note in split.examples.notes:
            warn(note)  # type: ignore[arg-type]
        training: Training
        has_bar = False if callable(progress) else progress
        if self.model == "bag":
            with progress_bar("classifier", has_bar) as report:
                training = BagTraining(split, self.settings, self.start, report)
        else:
            with plain_progress("classifier", has_bar) as bar:
                advance = progress if callable(progress) else lambda done: bar(done, "")
                training = NgramTraining(split, self.settings, advance)
        return self._classifier._adopt(training, names.originals(split.examples.classes), len(split.test) > 0)


def ranked_suspects(classifier: TextClassifier, progress: Progress) -> pd.DataFrame:
    training = classifier._training
    rows, logs = training.out_of_fold(progress)
    labels, table = training.split.examples.labels[rows], classifier._table(rows, logs.argmax(1))
    table["label_probability"] = np.exp(logs[np.arange(len(rows)), labels], dtype=float)
    table["predicted_probability"] = np.exp(logs.max(1), dtype=float)
    table["score"] = suspicion(logs, labels)
    return table.sort_values("score", ascending=False, kind="stable")


def as_stored(classifier: TextClassifier) -> files.Stored:
    results = Results.of(classifier._fitted)
    return files.Stored(results, classifier._labels, classifier._settings(), classifier._abstains)


def load_classifier(path: Source) -> TextClassifier:
    """Read a classifier that `TextClassifier.save` or `embedcore classify --save` wrote. It runs no code.

    Args:
        path: The .safetensors file.

    Returns:
        A `TextClassifier` that gives the same probabilities, and has the same `report`. It holds no texts,
        so it has no `suspects` or `predictions`.

    >>> import embedcore as ec
    >>> ec.classify("reviews").save("sentiment.safetensors")
    >>> ec.load_classifier("sentiment.safetensors").predict(["The food was excellent."])
    ['positive']
    """
    SOURCE.require(path=path)
    results, labels, settings, abstains = files.read(open_source(path))
    known = {name: settings.get(name) for name in ClassifierSettings.specs()}
    return TextClassifier(results.model.KIND, preparation=results.model.preparation, **known)._adopt(
        results, labels, abstains
    )
