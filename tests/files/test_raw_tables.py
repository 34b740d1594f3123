"""The vectors, labelled texts and sentence pairs in tests/cases/raw give what cases.json records."""

import json
import re
import warnings
from pathlib import Path

import numpy as np
import pytest

import embedcore as ec
from embedcore.io import Upload

FOLDER = Path(__file__).parents[1] / "cases" / "raw"
CASES = [case for case in json.loads((FOLDER / "cases.json").read_text("utf-8")) if case["kind"] != "corpus"]


@pytest.fixture(params=["path", "upload"])
def source(request, zipped):
    def given(name):
        if name is None or request.param == "path":
            return name and FOLDER / name
        if (FOLDER / name).is_dir():
            paths = filter(Path.is_file, (FOLDER / name).rglob("*"))
            return zipped({path.relative_to(FOLDER).as_posix(): path.read_bytes() for path in paths})
        return Upload(name, (FOLDER / name).read_bytes())

    return given


def check_vectors(case, source):
    vectors = ec.load_vectors(source(case["file"]), source(case.get("metadata")))
    assert vectors.words == case["expect"]["words"]
    np.testing.assert_array_equal(vectors.matrix, np.float32(case["expect"]["vectors"]))
    if "analogies" in case:
        score = ec.evaluate(vectors, analogies=ec.load_analogies(source(case["analogies"])))["analogies"]
        assert {name: score[name] for name in case["analogies_expect"]} == case["analogies_expect"]
    if "query" in case:
        with pytest.raises(ec.InputError, match=re.escape(case["query_should_mention"])):
            vectors.neighbours(case["query"])


def check_labelled(case, source):
    labelled = ec.load_labelled(source(case["file"]))
    assert len(labelled.texts) == len(labelled.labels) == case["expect"]["texts"]
    assert sorted(set(labelled.labels)) == case["expect"]["labels"]
    assert not any("__label__" in text for text in labelled.texts)


def check_parallel(case, source):
    pairs = ec.load_parallel(source(case["file"]), source(case.get("second_file")))
    assert list(map(list, zip(pairs.source, pairs.target, strict=True))) == case["expect"]["pairs"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case(case, source):
    check = {"vectors": check_vectors, "labelled": check_labelled, "parallel": check_parallel}[case["kind"]]
    with warnings.catch_warnings(action="error"):
        warnings.filterwarnings("ignore", ".*the labels were taken from 'column 1'")  # no header names them
        check(case, source)
