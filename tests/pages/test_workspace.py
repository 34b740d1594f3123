"""What a visitor adds or trains outlasts the tab, and is nobody else's."""

import gc
import os
import threading
from pathlib import Path

import numpy as np
import pytest

import embedcore as ec
from embedcore.workspace import lookup, on_disk
from embedui.jobs.job_queue import QUEUE
from embedui.session import run_manager, runs
from embedui.session.session_workspace import SessionWorkspace
from tests.pages.conftest import unescaped
from tests.pages.test_train_page import ENDLESS, glance, job_of, press

TEXT = "Otters swim in the weir. Herons wait by the weir. Otters eat fish. Herons eat fish too.\n"


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_DATA", str(tmp_path))
    return tmp_path


def add_text(visitor, name="river.txt", text=TEXT):
    visitor.open("train", view="own").app.file_uploader[0].set_value([(name, text.encode(), "text/plain")])
    return visitor.settle().click("Use this corpus").query["corpus"]


def train(visitor, corpus, **settings):
    return visitor.open("train", corpus=corpus, run="animals:count", **settings).click("Train").query["run"]


def restart(monkeypatch):
    """All that the server holds in memory about workspaces is gone."""
    monkeypatch.setattr(run_manager, "_active", {})
    monkeypatch.setattr(lookup, "_on_disk", type(lookup._on_disk)())
    on_disk.LOADED.discard()
    gc.collect()


def toasts(visitor):
    return unescaped(" ".join(toast.value for toast in visitor.app.toast))


def test_a_corpus_and_its_run_open_after_a_restart_without_training(visitor, monkeypatch):
    corpus = add_text(visitor)
    run = train(visitor, corpus, dim=4)
    before = visitor.session.stored_run(run, "")
    restart(monkeypatch)
    monkeypatch.setattr(runs, "run_request", lambda plan: pytest.fail("it was trained again"))
    again = visitor.other_tab().open("explore", vectors=run, view="neighbours", word="otters")
    after = again.session.stored_run(run, "")
    assert again.errors == "" and after is not before
    assert np.array_equal(after.matrix, before.matrix)
    assert np.array_equal(after.origin.snapshots.frames, before.origin.snapshots.frames)
    found = again.session.corpora[corpus].concordance("weir")
    assert found.sentence.tolist() == ["Otters swim in the weir.", "Herons wait by the weir."]


def test_a_run_that_ends_with_no_tab_open_is_stored(visitor, monkeypatch):
    released = threading.Event()
    visitor.open("train", corpus="animals", seed=731, run="animals:count")
    QUEUE.submit("in the way of a closed tab", lambda job: released.wait(60), "another")
    job = job_of(press(visitor, "Train"))
    for watch in job.watchers.values():
        watch.until = 0  # as long after the tab was closed
    released.set()
    assert job.finished.wait(60)
    restart(monkeypatch)
    again = visitor.other_tab().open("files")
    assert [again.manager.state_of(run) for run in again.manager.run_ids] == ["finished"]
    assert np.array_equal(again.session.stored_run(again.manager.run_ids[0], "").matrix, job.result.matrix)


def test_a_run_that_a_dead_server_interrupted_starts_again(visitor, monkeypatch):
    job = job_of(press(visitor.open("train", **ENDLESS), "Train"))
    run = visitor.query["run"]
    job.watchers = {}
    assert job.finished.wait(60)
    restart(monkeypatch)
    again = visitor.other_tab().open("files")
    assert again.manager.state_of(run) == "interrupted"
    assert glance(again, "train", corpus="animals", run=run).manager.state_of(run) == "under way"
    job = job_of(again)
    press(again, "Cancel")
    assert job.finished.wait(60) and again.session.workspace.items() == []


def test_a_run_that_failed_unseen_is_reported_once(visitor):
    released = threading.Event()
    visitor.open("train", corpus="animals", lr=82, run="animals:count")
    QUEUE.submit("in the way of a failure", lambda job: released.wait(60), "another")
    job = job_of(press(visitor, "Train"))
    released.set()
    assert job.finished.wait(60)
    again = visitor.other_tab().open("files", view="shelf")
    assert "learning rate 82" in toasts(again) and "diverged" in toasts(again)
    assert toasts(again.settle()) == ""


def test_two_tabs_add_to_one_workspace(visitor):
    first = add_text(visitor)
    other = visitor.other_tab()
    second = add_text(other, "hill.txt", "Goats climb. Sheep graze.")
    made = [train(visitor, second, method="count"), train(other, first, method="count")]
    for tab in (visitor, other):
        assert [item.id for item in tab.settle().session.workspace.items()] == [first, second, *made]


def test_the_same_text_under_another_name_tells_nothing_of_its_first_owner(visitor, stranger):
    run = train(visitor, add_text(visitor, "austen-emma.txt"), dim=5)
    assert "private upload" in stranger.open("explore", vectors=run).errors
    stranger.open("train", corpus=add_text(stranger, "homework.txt"), dim=5, run="animals:count")
    assert toasts(press(stranger, "Train")) == "" and stranger.settle().query["run"] == run
    assert stranger.session.stored_run(run, "").origin.source == "homework.txt"
    assert b"austen" not in stranger.session.workspace.content(stranger.session.workspace.get(run))
    text = stranger.open("files", view="vectors", vectors=run).text
    assert "homework.txt" in text and "austen" not in text


def test_a_shared_refusal_names_nobodys_file(visitor, stranger):
    for tab, name in ((visitor, "austen-emma.txt"), (stranger, "homework.txt")):
        corpus = add_text(tab, name, "Otters.\n\nHerons.\n\nFish.")
        tab.open("explore", vectors=f"{corpus}:skipgram")
    assert stranger.errors and "austen" not in stranger.errors


def test_a_visit_that_adds_nothing_stores_nothing(visitor, data):
    for page, query in [("home", {}), ("train", {"run": "animals:svd"}), ("files", {"view": "shelf"})]:
        visitor.open(page, **query)
    assert visitor.manager.run_ids == ["animals:svd"] and not list(data.iterdir())


def test_the_key_is_in_no_address_and_no_file(visitor, data):
    train(visitor, add_text(visitor), method="count")
    key = visitor.app.session_state["workspace-key"]
    files = [Path(folder, name) for folder, _, names in os.walk(data) for name in names]
    assert len(files) >= 4 and key not in str([visitor.query, files])
    assert not any(key.encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize("order", [(".safetensors", ".vec"), (".vec", ".safetensors")])
def test_a_runs_vec_file_and_its_saved_run_are_both_kept(animals, tmp_path, order):
    trained, session, ids = ec.train(animals, dim=4), SessionWorkspace(), {}
    for suffix in order * 2:
        trained.save(tmp_path / f"run{suffix}")
        ids[suffix] = session.add_vectors(ec.load_vectors(tmp_path / f"run{suffix}"), "run")
    assert len(session.vectors) == 2
    assert session.vectors[ids[".safetensors"]][1].origin.snapshots is not None


def test_a_damaged_item_is_named_and_adding_it_again_mends_it(visitor, data, monkeypatch):
    corpus = add_text(visitor)
    run = train(visitor, corpus, method="count")
    for path in [*data.rglob("*.corpus"), *data.rglob("*.safetensors")]:
        path.write_bytes(path.read_bytes()[:-1] + b"\xff")
    restart(monkeypatch)
    again = visitor.other_tab()
    assert "river.txt is damaged" in again.open("train", corpus=corpus, view="corpus").errors
    assert add_text(again) == corpus
    assert "river.txt is damaged" in again.open("explore", vectors=run, view="neighbours").errors
    assert train(again, corpus, method="count") == run
    assert again.open("explore", vectors=run, view="neighbours").errors == ""


def test_a_renamed_corpus_goes_by_its_new_name(visitor):
    corpus = add_text(visitor)
    visitor.session.workspace.update(corpus, "The weir")
    errors = visitor.open("explore", vectors=f"{corpus}:count", view="neighbours", word="zzz").errors
    assert "never occurs in The weir" in errors


def test_opening_a_workspace_loads_only_what_the_page_shows(visitor, monkeypatch):
    corpus = add_text(visitor)
    made = [train(visitor, corpus, method="count", window=window) for window in (1, 2, 3)]
    restart(monkeypatch)
    loaded, decoded = [], on_disk.decoded
    monkeypatch.setattr(on_disk, "decoded", lambda kind, *rest: loaded.append(kind) or decoded(kind, *rest))
    again = visitor.other_tab().open("files", view="shelf")
    assert loaded == []
    again.open("explore", vectors=made[0], view="neighbours")
    assert sorted(loaded) == ["corpus", "run"]
