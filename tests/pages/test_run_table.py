"""The table of runs: what differs, what is scored, what is concluded, and how little is loaded."""

import csv
import io
import re
from dataclasses import asdict

import numpy as np
import pytest

import embedcore as ec
from embedcore.evaluation import intrinsic
from embedcore.evaluation.benchmarks import may_be_english
from embedcore.evaluation.intervals import Difference
from embedcore.io import Upload
from embedcore.record.benchmark_scores import (
    BenchmarkScore,
    BestScore,
    benchmark_score,
    best_score,
    scores_from_json,
)
from embedcore.text.word_lists import stop_words_of
from embedcore.workspace import fingerprints, on_disk
from embedui.jobs.job_queue import QUEUE
from embedui.views.train.captions import about_lead
from tests.pages.test_train_page import ENDLESS, glance, job_of, press
from tests.pages.test_workspace import add_text, data, restart, train  # noqa: F401

PAIRS = [(f"a{n}", f"b{n}", float(n)) for n in range(120)]


def rated(noise, seed=0, known=range(120)):
    """Vectors whose cosines follow the ratings, but for noise."""
    angles = (1.5 - np.arange(120) / 120 + np.random.default_rng(seed).normal(0, noise, 120)).clip(0, 3)
    words = [word for n in known for word in PAIRS[n][:2]]
    return ec.Vectors(words, [row for n in known for row in ([1, 0], [np.cos(angles[n]), np.sin(angles[n])])])


@pytest.mark.parametrize(
    ("models", "rival", "said"),
    [
        ([rated(0.6), rated(0.02), rated(0.9)], None, "**1** is significantly ahead of every other"),
        ([rated(0.3, 1), rated(0.3, 2), rated(2)], 0, "no clear winner"),
        ([rated(0.02, known=range(70)), rated(0.9, known=range(50, 120))], 1, "too few of the same items"),
        ([rated(0.2), rated(0.2)], 1, "0 and 1 share the highest"),
    ],
)
def test_a_lead_is_that_of_the_paired_interval_on_common_items(models, rival, said):
    marks = list(
        scores_from_json({str(n): asdict(benchmark_score(m, PAIRS)) for n, m in enumerate(models)}).values()
    )
    lead = best_score(marks, PAIRS)
    scores = [intrinsic.score_pairs(model, PAIRS)["score"] for model in models]
    assert [mark.score for mark in marks] == scores and lead.best == np.argmax(scores)
    assert (lead.rival is None) == (rival is None) and said in about_lead("x", "012", marks, lead)
    if lead.gap is not None:
        cosines = [intrinsic.pair_cosines(models[place], PAIRS) for place in np.argsort(scores)[:-3:-1]]
        assert lead.gap == pytest.approx(intrinsic.rho_difference(*cosines, np.arange(120.0)))
        assert "highest" in said or f"{lead.gap.low:+.3f} to" in about_lead("x", "012", marks, lead)


def test_a_score_on_easier_items_is_not_a_win():
    marks = [BenchmarkScore(score, 0, 1, 50, 100, "") for score in (0.6, 0.5)]
    assert "significantly behind b on the 40" in about_lead(
        "x", "ab", marks, BestScore(0, 1, 40, Difference(-0.2, -0.3, -0.1))
    )
    assert best_score(marks, PAIRS) == BestScore(0, 1, 0)


def test_analogies_are_compared_question_by_question():
    words = [f"{side}{n}" for n in range(8) for side in "ab"]
    sections = {"s": [(f"a{n}", f"b{n}", f"a{m}", f"b{m}") for n in range(9) for m in range(9) if n != m]}
    exact = np.c_[np.eye(8).repeat(2, 0), [0, 1] * 8]
    models = [ec.Vectors(words, matrix) for matrix in (np.random.default_rng(0).normal(size=(16, 9)), exact)]
    marks = [benchmark_score(model, sections) for model in models]
    assert (marks[1].score, marks[1].covered, marks[1].total) == (1, 56, 72)
    assert np.bincount(marks[1].outcomes(72)).tolist() == [16, 0, 56]
    assert best_score(marks, sections)[:2] == (1, None)


def table(visitor):
    drawn = next(one for one in visitor.components if one.get("name") == "runs")
    header, *rows = csv.reader(io.StringIO(drawn["csv"].removeprefix("\ufeff")))
    return {name: list(cells) for name, cells in zip(header, zip(*rows, strict=True), strict=True)}


def marked(visitor):
    return re.findall(r'wv-differs">(.*?)<', visitor.figure("runs"))


def test_differences_are_marked_and_a_second_visit_loads_no_run(visitor, monkeypatch):
    assert "no runs yet" in visitor.open("train", view="runs").text
    runs = [
        train(visitor, "royalty", epochs=3, **given) for given in ({}, {"dim": 8, "lr": 1e-4}, {"window": 1})
    ]
    visitor.session.workspace.update(runs[0], "=<b>base</b>")
    shown = table(visitor.open("train", view="runs"))
    assert list(shown)[:4] == [
        "Run",
        "Window",
        "Learning rate",
        "Vocabulary size",
    ]  # 8 dimensions were the default
    assert marked(visitor) == ["0.0001", "1"] and marked(visitor.set(base=runs[2])) == ["2", "2", "0.0001"]
    assert shown["Run"][0] == "'=<b>base</b>" and "&lt;b&gt;" in visitor.figure("runs")
    assert [loss[-2] for loss in shown["Final loss"]] == [
        "1",
        "1",
        "2",
    ] and "only within a loss group" in visitor.text
    assert "Epochs **3**" in visitor.text and "covers too few of the words" in visitor.text

    expected = ec.evaluate(visitor.session.stored_run(runs[1], ""))["google_analogies"]
    restart(monkeypatch)
    monkeypatch.setattr(on_disk.DiskWorkspace, "load", lambda *_: pytest.fail("something was loaded"))
    full = table(visitor.other_tab().open("train", view="runs", full=1))
    assert float(full["Google analogies: accuracy"][1]) == expected["score"]
    assert float(full["Google analogies: 95% interval, upper end"][1]) == expected["interval"][1]
    assert (full["Google analogies: items covered"][1], full["Epochs"]) == (
        str(expected["covered"]),
        ["3"] * 3,
    )


def test_chinese_text_is_scored_only_on_the_visitors_own_pairs(foreigner):
    run = train_as(foreigner, "chinese")
    assert "their\xa0words\xa0are\xa0English" in foreigner.open("train", view="runs").text
    train_as(foreigner, "royalty")
    vectors = foreigner.session.stored_run(run, "")
    pairs = [(vectors.words[0], word, n) for n, word in enumerate(vectors.words[1:9])]
    upload = Upload("对.txt", "\n".join("\t".join(map(str, pair)) for pair in pairs).encode())
    fingerprints.add(foreigner.session.workspace, "word_pairs", [upload], upload.name)
    shown = table(foreigner.open("train", view="runs"))
    own, built_in = (cells for name, cells in shown.items() if "对.txt" in name or "Google" in name)
    assert (
        f"{ec.evaluate(vectors, pairs)['pairs']['score']:.3f}" in own[0] and "to\xa0be\xa0reliable" in own[0]
    )
    assert "only\xa00\xa0of\xa08" in own[1] and "not\xa0English" in built_in[0]
    assert foreigner.ill_written_numbers == []
    assert [text for text in foreigner.untranslated if "txt" not in text] == []


def test_another_language_in_latin_letters_is_not_scored_on_the_words_it_shares_with_english(visitor):
    shared = "train football radio film image information nature science culture situation"
    text = "\n".join(f"le mot{chr(97 + n % 26)}{chr(97 + n // 26)} et {shared}" for n in range(600))
    run = train(visitor, add_text(visitor, "texte.txt", text), method="ppmi", min_count=1)
    assert "their words are English, and this text is not" in visitor.open("train", view="runs").text
    facts = dict((workspace := visitor.session.workspace).get(run).about["facts"])
    assert facts.pop("may_be_english") is False
    workspace.update(run, facts=facts)  # as the first release stored them
    assert "their words are English" in visitor.other_tab().open("train", view="runs").text


def test_english_is_known_without_its_stop_words(glosses):
    words = [word for word in glosses.vocabulary.words[:700] if word not in stop_words_of("en")]
    assert len(words) > 500 and may_be_english(ec.Vectors(words, np.ones((len(words), 1))))


def train_as(foreigner, corpus):
    page = foreigner.open("train", corpus=corpus, method="ppmi", run="animals:count")
    return page.click("start-run").query["run"]


def test_unfinished_interrupted_and_damaged_runs_are_shown_as_such(visitor, data, monkeypatch):  # noqa: F811
    job = job_of(press(visitor.open("train", **ENDLESS), "Train"))
    assert table(glance(visitor, "train", view="runs"))["State"] == ["unfinished"]
    job.watchers = {}
    assert job.finished.wait(60)
    restart(monkeypatch)
    damaged = train(again := visitor.other_tab(), "animals", method="ppmi")
    again.session.workspace.update(damaged, "kept", facts={"written": "otherwise"}, marks="otherwise")
    (path,) = data.rglob("*.safetensors")
    path.write_bytes(path.read_bytes()[:-1] + b"\xff")
    restart(monkeypatch)
    again = visitor.other_tab().open("train", view="runs")
    assert table(again)["State"] == ["interrupted", "damaged"]
    again.click(f"again-{damaged}")
    job = job_of(again)
    assert job is None or job.finished.wait(60)
    mended = table(again.settle())
    assert (mended["Run"][1], mended["State"]) == ("kept", ["interrupted", "finished"])


def test_a_hosted_run_that_keeps_only_its_recipe_is_scored(visitor, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    run = train(visitor, "royalty", method="ppmi", window=3)
    assert not visitor.session.workspace.get(run).size
    monkeypatch.setattr(QUEUE, "has_result", lambda key: False)
    assert "Google analogies: accuracy" in table(visitor.open("train", view="runs"))
