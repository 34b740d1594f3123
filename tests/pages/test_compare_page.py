import re

import embedcore as ec
from embedui.work import runs


def test_compare_has_three_columns_and_lists_no_one_hot_neighbours(visitor):
    visitor.open("compare", corpus="animals")
    assert "no nearest words to list" in visitor.text
    assert [data["name"] for data in visitor.components if data["name"].startswith("neighbours")] == [
        "neighbours-1",
        "neighbours-2",
    ]
    counted = ec.train(ec.load_corpus("animals"), "count")
    assert re.findall(r"= \*\*(.*?)\*\*", visitor.text)[:2] == [
        "0.000",
        f"{counted.similarity('cat', 'dog'):.3f}",
    ]
    assert "one-hot" in visitor.set(view="scorecard").text and visitor.rows("scorecard")[-1][1] == "undefined"


def test_the_contest_on_a_sample(visitor, monkeypatch, glosses):
    sample, whole = glosses.subset(25_000), runs.need_corpus
    monkeypatch.setattr(runs, "need_corpus", lambda name: sample if name == "glosses" else whole(name))
    assert (
        "tuning needs 40"
        in visitor.open("compare", view="one_idea", trials=2, search=1, corpus="animals").errors
    )
    visitor.open("compare", view="one_idea", trials=2, search=1, corpus="glosses")
    assert len(visitor.rows("trials")) == 4 and "Tuning moved counts" in visitor.text
