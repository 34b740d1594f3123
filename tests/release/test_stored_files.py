"""What users stored opens, whole, in every later release. Release 0.1.0 wrote stored/: never rewrite it."""

import json
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import embedcore as ec

STORED = Path(__file__).with_name("stored")
WORDS = ["the", "Café", "猫", "=sum", "null", "3.5", 'a,"b']
MATRIX = ((np.arange(21).reshape(7, 3) - 10) / 7 * [1, 1e-4, 1e3]).astype(np.float32)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", ["vec", "txt", "bin", "tsv", "csv", "vec.gz", "bin.gz"])
def test_an_export_opens_with_its_words_and_numbers(suffix):
    vectors = ec.load_vectors(STORED / f"exported.{suffix}")
    assert vectors.words == WORDS
    np.testing.assert_array_equal(vectors.matrix, MATRIX)


def test_a_projector_pair_opens_with_its_labels_named():
    vectors = ec.load_vectors(STORED / "exported.tsv", STORED / "exported_metadata.tsv", 3)
    assert vectors.words == WORDS[:3]
    np.testing.assert_array_equal(vectors.matrix, MATRIX[:3])


def plain(value):
    if sparse.issparse(value):
        value = value.toarray()
    if isinstance(value, np.dtype):
        return value.name
    return value.tolist() if isinstance(value, np.ndarray) else value


@pytest.mark.parametrize("name", ["dense", "sparse", "labelled"])
def test_a_saved_run_opens_with_all_that_it_held(name):
    """The .json beside each run was written from the run in memory, not from its file."""
    held = json.loads((STORED / f"{name}.json").read_text("utf-8"))
    run = ec.load_vectors(STORED / f"{name}.safetensors")
    assert {field: plain(attrgetter(field)(run)) for field in held} == held
    assert sparse.issparse(run.matrix) == (name == "sparse")


@pytest.mark.parametrize("model", ["ngrams", "bag"])
def test_a_saved_classifier_gives_its_probabilities_and_results(model):
    """Format 1 came with release 0.2.0. The .json was written from the classifiers in memory."""
    held = json.loads((STORED / "classifiers.json").read_text("utf-8"))[model]
    classifier = ec.load_classifier(STORED / f"classifier_{model}.safetensors")
    np.testing.assert_allclose(classifier.probabilities(held.pop("texts")), held.pop("probabilities"), 1e-4)
    assert {name: getattr(classifier, name) for name in held} == held
