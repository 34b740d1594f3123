"""Jobs for the classifier of a corpus's column. Only a job imports scikit-learn."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from embedcore.documents.collection import Collection, beside
from embedcore.io import Upload
from embedcore.io.source import collected_warnings
from embedcore.messages import msg
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.tasks import costs
from embedcore.tasks.classifier.labelling import Rows, columns_csv, frame_csv, labelled_rows
from embedcore.tasks.classifier.labels import LabelNames
from embedcore.tasks.examples import Split
from embedcore.tasks.splits import split_at_random, split_by_sizes
from embedcore.text.preparation import DEFAULT_PREPARATION
from embedui.frame.downloads import Download, file_cost
from embedui.jobs.request import current_job, job

if TYPE_CHECKING:
    import pandas as pd

    from embedcore.tasks.classifier.estimator import TextClassifier
    from embedcore.tasks.classifier.training import Results


@dataclass(frozen=True, eq=False)
class Sets:
    split: Split
    names: LabelNames
    positions: np.ndarray  # of each row's document
    digest: str

    @property
    def nbytes(self) -> int:
        return self.split.task.nbytes + 2 * self.split.examples.tokens.ids.nbytes + 50 * len(self.positions)


@dataclass(frozen=True, eq=False)
class Trained:
    """A classifier with all of its results computed, so that a page only reads them."""

    classifier: TextClassifier
    results: Results
    model: str
    labels: list[str]  # in the order of the results' class numbers
    digest: str

    @property
    def nbytes(self) -> int:
        return self.results.model.nbytes + 3 * self.results.truth.nbytes


def _trained(classifier: TextClassifier, digest: str) -> Trained:
    from embedcore.tasks.classifier.estimator import as_stored

    stored = as_stored(classifier)
    return Trained(
        classifier, stored.results, stored.results.model.KIND, list(map(str, stored.labels)), digest
    )


@job(
    msg("Splitting the texts"),
    cost=lambda collection, *_: costs.split_cost(len(collection), len(collection.store.text_bytes)),
    key=lambda collection, *rest: (collection.corpus, *rest),
)
def split_column(collection: Collection, label: str, sizes: tuple[int, int, int] | None) -> Sets:
    corpus, places, names = collection.corpus, np.arange(len(collection)), LabelNames()
    values = collection.values(label)
    # A class is named as it was first written, whatever its type: 1 and 1.0 are one.
    written = dict(zip(values[::-1], collection.cells(label, places[::-1]), strict=True))
    labels = [written[value] if known else None for value, known in zip(values, values.notna(), strict=True)]
    given = (corpus.name, collection.texts(places), names.names(labels))
    preparation = replace(corpus.preparation or DEFAULT_PREPARATION, is_fitted=False)
    split = (
        split_by_sizes(*given, sizes, preparation) if sizes else split_at_random(*given, None, preparation)
    )
    return Sets(split, names, collection.positions, split.task.digest + corpus.text_digest)


@job(
    msg("Training the classifier"),
    cost=lambda sets, model: costs.tested_classifier_cost(sets.split.task, model),
)
def train_on_column(sets: Sets, model: str) -> Trained:
    running = current_job()
    running.report(0, msg("loading scikit-learn"))
    from embedcore.tasks.classifier.estimator import Recipe, TextClassifier

    with collected_warnings():  # the page shows the split's notes
        recipe = Recipe(TextClassifier(model))
        classifier = recipe.train(
            sets.split, sets.names, lambda done: running.report(done / 2, msg("training"))
        )
    running.report(0.5, msg("Fitting TF-IDF"))
    return _trained(classifier, sets.digest + model)


def _folds_cost(sets: Sets, _: Trained) -> Cost:
    examples = sets.split.examples
    return costs.ngram_cost(len(examples.tokens.ids), len(examples.texts), len(examples.classes)).times(5)


@job(msg("Cross-validating the labels"), cost=_folds_cost, key=lambda sets, _: (sets,))
def find_suspects(sets: Sets, trained: Trained) -> pd.DataFrame:
    """By the documents' positions."""
    from embedcore.tasks.classifier.estimator import ranked_suspects

    table = ranked_suspects(trained.classifier, current_job().report)
    return table.set_axis(sets.positions[table.index]).rename_axis("position")


@job(
    msg("Reading the classifier"),
    cost=lambda upload, _: NEGLIGIBLE.plus(len(upload.data) / 2e7, 12 * len(upload.data)),
    key=lambda upload, digest: (digest,),
)
def read_classifier(upload: Upload, digest: str) -> Trained:
    from embedcore.tasks.classifier.estimator import load_classifier

    return _trained(load_classifier(upload), digest)


@job(
    msg("Reading the texts"),
    cost=lambda collection: costs.text_cost(len(collection), collection.store.nbytes),
    key=lambda collection: (collection.corpus,),
)
def corpus_rows(collection: Collection) -> Rows:
    places = np.arange(len(collection))
    own = {"position": list(map(str, collection.positions)), "text": collection.texts(places)}
    columns = beside(own, {name: collection.cells(name, places) for name in collection.columns})
    return Rows(list(columns), list(map(list, zip(*columns.values(), strict=True))), 1)


def _labelling_cost(trained: Trained, rows: Rows, *_: object) -> Cost:
    cost = costs.text_cost(len(rows.cells), sum(map(len, rows.texts)))
    return cost.plus(0, len(rows.cells) * (100 + 80 * len(trained.labels)) + trained.nbytes)


@job(msg("Labelling the texts"), cost=_labelling_cost, key=lambda trained, rows, *rest: (trained, *rest))
def label_rows(trained: Trained, rows: Rows, content: object, all_classes: bool) -> dict[str, list[Any]]:
    """`content` names the rows."""
    with collected_warnings():  # the page counts the texts that get no class
        return labelled_rows(trained.classifier, rows, all_classes)


def classifier_file(trained: Trained, name: str) -> Download:
    def make() -> bytes:
        from embedcore.tasks.classifier.estimator import as_stored
        from embedcore.tasks.classifier.files import to_bytes

        return to_bytes(as_stored(trained.classifier))

    return Download(f"{name}.safetensors", make, file_cost(trained.nbytes, copies=3))


def labelled_file(columns: dict[str, list[Any]], rows: Rows, name: str) -> Download:
    size = 3 * sum(sum(map(len, row)) for row in rows.cells) + 12 * len(columns) * len(rows.cells)
    return Download(f"{name}.csv", lambda: columns_csv(columns), file_cost(size, seconds_a_megabyte=0.1))


def suspects_file(table: pd.DataFrame, sets: Sets, name: str) -> Download:
    size = sets.split.task.nbytes + 300 * len(table)
    return Download(f"{name}.csv", lambda: frame_csv(table), file_cost(size, copies=4))
