from embedui.work import runs


def test_only_models_with_positions_notice_a_shuffle(visitor):
    assert [row[-1] for row in visitor.open("models").rows("shuffled")] == ["no", "no", "yes", "yes", "yes"]


def test_the_slow_experiments_on_a_sample(visitor, monkeypatch, glosses):
    sample, whole = glosses.subset(25_000), runs.need_corpus
    monkeypatch.setattr(runs, "need_corpus", lambda name: sample if name == "glosses" else whole(name))
    measures = visitor.open("models", view="order", word="water").rows("measures")
    assert 0.25 < float(measures[0][1]) <= 1 and "Knowing positions" in visitor.text
    assert [row[1] for row in visitor.open("models", view="cost").rows("costs")].count("compiled kernel") == 3
    assert "held-out sentences" in visitor.open("models", view="corrupt", corpus="glosses").text
