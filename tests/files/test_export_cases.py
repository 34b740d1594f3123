"""Every file in tests/cases/exports gives the result that its cases.json records. None is refused."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import embedcore as ec
from embedcore.io.source import collected_warnings

FOLDER = Path(__file__).parents[1] / "cases" / "exports"
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_an_export(case):
    path, expect = FOLDER / case["file"], case["expect"]
    if case["kind"] == "vectors":
        vectors = ec.load_vectors(path)
        assert vectors.words == expect["words"] and np.array_equal(vectors.matrix, expect["vectors"])
    elif case["kind"] == "labelled":
        labelled = ec.load_labelled(path)
        assert (len(labelled.texts), sorted(set(labelled.labels))) == (expect["texts"], expect["labels"])
    else:
        for options in [case["options"], {}] if "options" in case else [{}]:
            with collected_warnings() as said:
                words = set(ec.load_corpus(path, **options).vocabulary.words)
            assert set(expect["contains"]) <= words and not words & set(expect["lacks"])
            if "warning_matches" in case:
                assert any(re.search(case["warning_matches"], w.replace(path.name, "")) for w in said)
