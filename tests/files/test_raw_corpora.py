"""Every corpus in tests/cases/raw gives the result that its cases.json records."""

import json
import re
import warnings
from pathlib import Path

import pytest

import embedcore as ec
from embedcore.io import Upload

FOLDER = Path(__file__).parents[1] / "cases" / "raw"
CASES = [case for case in json.loads((FOLDER / "cases.json").read_text("utf-8")) if case["kind"] == "corpus"]


@pytest.mark.parametrize("uploaded", [False, True], ids=["path", "upload"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_raw_corpus(case, uploaded):
    path, expect = FOLDER / case["file"], case.get("expect")
    source = Upload(path.name, path.read_bytes()) if uploaded else path
    if "refused" in case:
        with pytest.raises(ec.InputError, match=case["refused"]):
            ec.load_corpus(source)
        return
    with warnings.catch_warnings(record=True, action="always") as said:
        corpus = ec.load_corpus(source, **case.get("options", {}))
    words = set(corpus.vocabulary.words)
    assert set(expect.get("contains", [])) <= words and not words & set(expect.get("lacks", []))
    assert list(corpus.sentences()) == expect.get("sentences", list(corpus.sentences()))
    if "warning_matches" in case:
        assert any(re.search(case["warning_matches"], str(warning.message)) for warning in said)
    found = corpus.concordance(word := corpus.vocabulary.words[0])
    assert len(found) == sum(word in sentence for sentence in corpus.sentences())
    assert found["source"].str.startswith(path.name).all()
