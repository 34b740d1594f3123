"""A result may change only with the version that names it in users' caches."""

from dataclasses import replace

import pytest

from tools.goldens import TOKENS, TRAINING, changed


@pytest.mark.parametrize(
    ("goldens", "name"),
    [pytest.param(goldens, name, id=name) for goldens in (TRAINING, TOKENS) for name in goldens.cases],
)
def test_a_result_changes_only_with_its_version(goldens, name):
    complaint = goldens.complaint(name)
    assert complaint is None, complaint


@pytest.mark.parametrize("goldens", [TRAINING, TOKENS], ids=["training", "tokens"])
def test_every_recorded_case_is_still_run(goldens):
    assert set(goldens.stored()["results"]) <= set(goldens.cases)


@pytest.mark.parametrize(("name", "lr"), [("skipgram", 0.06), ("cbow loss=softmax", 0.15)])
def test_the_tolerance_catches_a_rate_that_is_off_by_2_percent(name, lr):
    case = TRAINING.cases[name]
    assert "sums" in changed(case(lr=lr), case(lr=1.02 * lr))


def test_the_recorder_overwrites_only_under_a_new_version(tmp_path):
    first = replace(TRAINING, path=tmp_path / "toy.json", version=1, cases={"toy": lambda: {"loss": 1.0}})
    assert first.record() == [] and first.complaint("toy") is None
    recorded = first.path.read_bytes()

    drifted = replace(first, cases={"toy": lambda: {"loss": 1.01}})
    assert "raise TRAINER_VERSION" in drifted.record()[0]
    assert first.path.read_bytes() == recorded

    raised = replace(drifted, version=2)
    assert "Record again" in raised.complaint("toy")
    assert raised.record() == [] and raised.complaint("toy") is None

    grown = replace(raised, cases={**raised.cases, "new": lambda: {"loss": 2.0}})
    assert "no golden result" in grown.complaint("new")
    assert grown.record() == [] and grown.complaint("new") is None


@pytest.mark.parametrize("now", [{}, {"sums": [1.0]}, {"sums": [1.0, float("nan")]}, {"sums": [1.0, 2.01]}])
def test_a_lost_or_broken_number_is_a_change(now):
    assert changed({"sums": [1.0, 2.0]}, now) == ["sums"]
