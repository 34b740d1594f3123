"""What is said of a classifier's report, its suspects and the texts that it labels."""

import numpy as np
import pytest

from embedcore.tasks.classifier.report import class_report
from embedui.views.documents.classifier_captions import about_labelled, about_suspects
from embedui.widgets.classifier.captions import about_report


@pytest.mark.parametrize("texts", [5, 60, 2000])
@pytest.mark.parametrize("errors", [(0.2, 0.2), (0.05, 0.4), (0.4, 0.05)])
def test_the_classes_that_differ_are_those_whose_interval_excludes_zero(texts, errors):
    rng = np.random.default_rng(texts)
    truth = rng.integers(4, size=texts)
    ours, theirs = (
        np.where(rng.random(texts) < share, rng.integers(5, size=texts), truth) for share in errors
    )
    report = class_report(truth, ours, theirs, range(5)).query("support > 0")
    said = about_report(report.low.to_numpy(), report.high.to_numpy(), 5)
    ahead, behind = sum(report.low >= 0.0005), sum(report.high <= -0.0005)
    expected = f"baseline's: {ahead}; significantly lower: {behind}." if ahead or behind else "includes 0"
    assert expected in said and f"{5 - len(set(truth))} class" in said
    assert texts < 2000 or errors[0] == errors[1] or (ahead, behind)[errors[0] > errors[1]] == 4


def test_suspects_and_labelled_texts_are_counted():
    assert "agrees with every label" in about_suspects(0, 9)
    assert "disagrees with 2 of 1,200 labels" in about_suspects(2, 1200)
    assert about_labelled(3, 0, False) == "3 texts were classified."
    assert about_labelled(1, 1, False).startswith("1 text has no word")
    assert about_labelled(3, 2, True).startswith("1 text was classified. 2 texts have no word")
    assert "learned from texts of this corpus" in about_labelled(3, 2, True)
