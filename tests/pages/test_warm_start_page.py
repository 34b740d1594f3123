import numpy as np
import pytest

import embedcore as ec
from embedcore.workspace.run_spec import RunSpec
from embedui.session.session_workspace import SessionWorkspace


def go_on(visitor, init, **query):
    visitor.open("train", corpus="animals", run="animals:count", init=init, epochs=20, **query).click("Train")
    return visitor.query["run"], visitor.session.stored_run(visitor.query["run"], "")


def test_train_goes_on_from_a_run_and_lists_what_moved(visitor, animals):
    run, after = go_on(visitor, "royalty:svd:dim=5", dim=30)
    before = ec.train(ec.load_corpus("royalty"), "svd", dim=5)
    assert np.array_equal(after.matrix, ec.train(animals, init=before, epochs=20, seed=1).matrix)
    shared = [word for word in before.words if word in animals.vocabulary.index]
    cosines = {w: before[w] @ after[w] / np.linalg.norm(before[w]) / np.linalg.norm(after[w]) for w in shared}
    assert [row[:2] for row in visitor.rows("moved")] == [
        [word, f"{cosines[word]:.3f}"] for word in sorted(shared, key=cosines.get)[:8]
    ]
    assert f"**{len(after) - len(before)} words are new**" in visitor.text
    assert f"Of the {len(before)} words in the earlier vectors, **{len(shared)} have moved**" in visitor.text
    again, _ = go_on(visitor, run)
    assert RunSpec.parse(again).init == run and "No word is new" in visitor.text
    assert "Start from" in visitor.open("train", view="runs").figure("runs")


def test_its_script_repeats_it(visitor, tmp_path, monkeypatch):
    _, after = go_on(visitor, "royalty:skipgram")
    visitor.app.session_state["record"] = True
    paragraph, python = (code.value for code in visitor.settle().app.code)
    assert "continued from the vectors “Skip-gram · Royalty sentences”" in paragraph
    assert f"the vocabulary had {len(after)} words" in paragraph
    monkeypatch.chdir(tmp_path)
    ec.train(ec.load_corpus("royalty")).save("earlier.safetensors")
    exec(python, names := {})
    assert np.array_equal(names["vectors"].matrix, after.matrix)


def test_a_run_outlasts_the_imported_vectors_that_it_went_on_from(visitor, stranger, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    session = visitor.app.session_state["session"] = SessionWorkspace()
    name = session.add_vectors(ec.Vectors(["cat", "secret"], [[1, 0], [0, 1]]), "mine")
    run, after = go_on(visitor, name)
    assert "secret" in after and "private upload" in stranger.open("train", run=run).errors
    session.workspace.remove(name)
    assert "words that moved are not shown" in visitor.open("train", corpus="animals", run=run).text
    assert visitor.errors == ""


def test_an_id_holds_only_so_many_runs():
    run = RunSpec("animals", "skipgram", {"dim": 3})
    for _ in range(8):
        run = RunSpec("animals", "cbow", {"seed": 1}, init=str(run))
        assert RunSpec.parse(str(run)) == run
    with pytest.raises(ec.InputError, match="at most 8"):
        RunSpec.parse(str(RunSpec("animals", "cbow", init=str(run))))
    with pytest.raises(ec.InputError, match="does not name a run"):
        RunSpec.parse("animals:cbow:init=nothing")
