"""Every file in tests/cases gives the result that cases.json records, from a path and from an upload."""

import contextlib
import json
import re
from pathlib import Path

import numpy as np
import pytest

from embedcore import InputError, load_corpus
from embedcore.evaluation.benchmark_files import load_word_pairs
from embedcore.io import Upload
from embedcore.vectors.loading import load_vectors

FOLDER = Path(__file__).parents[1] / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=["path", "upload"])
def source(request):
    if request.param == "path":
        return lambda name: FOLDER / name
    return lambda name: Upload(Path(name).name, (FOLDER / name).read_bytes())


def cases(kind, refused=False):
    chosen = [case for case in CASES if case["kind"] == kind and ("error" in case["expect"]) == refused]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["file"])


def load(case, source):
    return load_vectors(source(case["file"]), source(case["metadata"]) if "metadata" in case else None)


@cases("vectors")
def test_vectors(case, source):
    with pytest.warns(UserWarning) if "warn" in case else contextlib.nullcontext():
        vectors = load(case, source)
    assert vectors.words == case["expect"]["words"]
    np.testing.assert_array_equal(vectors.matrix, np.float32(case["expect"]["vectors"]))
    assert vectors.origin.source == Path(case["file"]).name


@cases("vectors", refused=True)
def test_refused_vectors(case, source):
    with pytest.raises(InputError) as refusal:
        load(case, source)
    cause = str(refusal.value).replace(Path(case["file"]).name, "")
    assert re.search(case["expect"]["message_matches"], cause, re.IGNORECASE)


@cases("corpus")
def test_corpora(case, source):
    is_legacy = re.search("cp1252|gbk", case["file"])
    with pytest.warns(UserWarning, match="encoding") if is_legacy else contextlib.nullcontext():
        corpus, expect = load_corpus(source(case["file"])), case["expect"]
    if "sentences" in expect:
        assert list(corpus.sentences()) == expect["sentences"]
    assert set(expect.get("contains", [])) <= set(corpus.vocabulary.words)
    assert not set(expect.get("lacks", [])) & set(corpus.vocabulary.words)
    assert corpus.token_count >= case.get("min_tokens", 1)


@cases("corpus", refused=True)
def test_refused_corpora(case, source):
    with pytest.raises(InputError, match=case["expect"]["message_matches"]):
        load_corpus(source(case["file"]))


@cases("similarity")
def test_word_pairs(case, source):
    assert load_word_pairs(source(case["file"])) == [tuple(pair) for pair in case["expect"]["pairs"]]


def test_words_that_occur_once_blame_the_minimum_count():
    with pytest.raises(InputError, match="minimum count"):
        load_corpus(FOLDER / "corpora/every_word_once.txt").vocabulary.at_least(2)
