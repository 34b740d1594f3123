import re
import threading

import numpy as np
import pytest

import embedcore as ec
from embedui.jobs.job_queue import QUEUE
from embedui.session import runs
from embedui.session.session_workspace import SessionWorkspace
from tests.pages.conftest import unescaped

ENDLESS = {"corpus": "animals", "epochs": 100_000, "dim": 2000, "run": "animals:count"}


def press(visitor, label):
    """A click, with no wait for the work that it starts."""
    next(button for button in visitor.app.button if button.label == label).click()
    visitor.app.run()
    assert not visitor.app.exception
    return visitor


def job_of(visitor):
    return visitor.manager.active.get(visitor.manager.followed)


def glance(visitor, page, **query):
    visitor.page = page
    visitor.app.switch_page(f"pages/{page}.py")
    visitor.app.query_params = query
    visitor.app.run()
    return visitor


@pytest.fixture
def training(visitor):
    """The job of a run that the visitor has started, and that would take many minutes."""
    press(visitor.open("train", **ENDLESS), "Train")
    job = job_of(visitor)
    assert job.is_wanted() and not job.ended
    yield job
    for watcher in list(job.watchers):
        QUEUE.leave(job.key, watcher)


def test_pasted_text_is_trained_and_every_page_can_pick_it(visitor, stranger):
    visitor.open("train", view="own")
    visitor.app.text_area(key="pasted-text").set_value(
        "Otters swim fast. Herons swim slowly. Otters eat fish."
    )
    assert "**9 tokens** in 3 sentences" in visitor.settle().text
    visitor.click("Use this corpus").set(dim=4)
    assert "Estimated time" in visitor.text
    run = visitor.click("Train").query["run"]
    assert "7 × 4" in visitor.figure("run-facts")
    for page in ("home", "map", "explore"):
        assert any(
            "pasted text" in option
            for option in visitor.open(page).app.selectbox(key=f"{page}.vectors").options
        )
    assert len(visitor.open("map", vectors=run).scenes[0]["words"]) == 7
    assert not any(
        "pasted" in option for option in stranger.open("map").app.selectbox(key="map.vectors").options
    )
    assert "private upload" in stranger.open("map", vectors=run).errors


def test_train_explains_refusals_and_keeps_its_controls(visitor):
    assert "learning rate" in visitor.open("train", corpus="animals", lr=80).click("Train").errors
    assert "minimum count" in visitor.open("train", corpus="animals", min_count=999).errors
    assert visitor.set(min_count=1).errors == ""


def test_a_model_with_no_kernel_defaults_to_a_labelled_subset(visitor):
    assert "subset of" in visitor.open("train", loss="softmax").text
    assert "subset of" not in visitor.set(whole=True).text and "for 1,770,779 tokens" in visitor.text


def test_a_link_cannot_start_work_past_the_hosted_limits(visitor, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    for spec in (
        "glosses:skipgram:epochs=9999",
        "glosses:skipgram:threads=200",
        "glosses:svd:dim=2000",
        "glosses:cbow:loss=softmax",
    ):
        assert "limit" in visitor.open("explore", vectors=spec).errors


def test_a_visitors_own_data_is_bounded_and_a_refusal_loses_nothing(monkeypatch, animals):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    session = SessionWorkspace()
    name = session.add_corpus(animals)
    with pytest.raises(ec.InputError, match="alone is larger than the limit of 60 MB"):
        session.add_vectors(ec.Vectors(["a"], np.ones((1, 9_000_000))), "large")
    assert (list(session.corpora), session.vectors) == ([name], {})


def test_a_button_acts_on_what_was_typed_just_before_its_click(visitor):
    visitor.open("files").app.text_area(key="pasted-text").set_value("Otters swim fast.")
    assert re.search(r"pasted text.*\[3 tokens", visitor.click("Use this corpus").text)
    visitor.open("files", view="vectors", vectors="animals:count").upload("few.txt", "a 1 2\nb 3 4\nc 5 6\n")
    visitor.app.number_input(key="files.first").set_value(2)
    ((_, vectors),) = visitor.click("Use these vectors").session.vectors.values()
    assert vectors.words == ["a", "b"]
    visitor.open("map", vectors="animals:count", method="pca").app.text_input(key="map.word").set_value("owl")
    assert visitor.click("Map its neighbourhood").query["around"] == "owl"


@pytest.mark.parametrize(("typed_since", "added"), [(None, [2]), ("Herons wait for fish.", [])])
def test_a_click_outlasts_slow_reading_but_not_other_text(visitor, typed_since, added):
    visitor.open("files")
    released = threading.Event()
    QUEUE.submit(f"in the way of {added}", lambda job: released.wait(60), "another")
    visitor.app.text_area(key="pasted-text").set_value(f"Otters {len(added)}")
    try:
        assert press(visitor, "Use this corpus").app.get("progress")
    finally:
        released.set()
    if typed_since:
        visitor.app.text_area(key="pasted-text").set_value(typed_since)
    assert [corpus.token_count for corpus in visitor.settle().session.corpora.values()] == added


def test_a_new_run_waits_for_the_unfinished_one_which_can_still_be_cancelled(visitor, training):
    first, workspace = visitor.query["run"], visitor.session.workspace
    workspace.update(first, "Baseline")
    visitor.app.number_input(key="train.seed").set_value(2)
    second = press(visitor, "Train").query["run"]
    queued = job_of(visitor)
    assert list(visitor.manager.active) == [first, second] and not workspace.removals()
    assert training.is_wanted() and not queued.running and QUEUE.place(queued) == 1
    assert press(visitor, "Baseline").query["run"] == first
    press(visitor, "Cancel")
    assert training.finished.wait(60) and queued.is_wanted()
    press(glance(visitor, "train", corpus="animals", run=second), "Cancel")
    assert queued.finished.wait(60)
    workspace.restore(workspace.removals()[0].stamp)
    assert (visitor.session.name_of(first), visitor.manager.state_of(first)) == ("Baseline", "interrupted")


def test_an_unfinished_run_is_shown_until_remove_stops_it(visitor, training):
    run = visitor.query["run"]
    glance(visitor, "files", view="shelf")
    assert glance(visitor, "train", corpus="royalty").query["run"] == run
    assert "Unfinished run: Skip-gram · Animal sentences" in visitor.open("files", view="shelf").text
    assert (
        "Stop training Skip-gram · Animal sentences" in visitor.click(f"remove-{run}").text
        and not training.ended
    )
    visitor.click("confirm-remove")
    assert training.finished.wait(60) and training.result is None
    assert "run" not in visitor.open("train").query and visitor.manager.run_ids == ["animals:count"]


def test_a_cancelled_run_leaves_the_workspace(visitor, training):
    assert "Cancelled" in press(visitor, "Cancel").text
    assert visitor.manager.run_ids == ["animals:count"]


def test_a_diverged_run_leaves_the_workspace_wherever_the_visitor_is(visitor):
    released = threading.Event()
    visitor.open("train", corpus="animals", lr=81, run="animals:count")
    QUEUE.submit("in the way of a run", lambda job: released.wait(60), "another")
    try:
        job = job_of(press(visitor, "Train"))
        assert "learning rate 81" in glance(visitor, "files", view="shelf").text
    finally:
        released.set()
    assert job.finished.wait(60) and "diverged" in job.error
    assert "0 items use" in visitor.settle().text and "learning rate 81.0, seed 1 was removed" in visitor.text
    assert "diverged" in visitor.open("train").errors and visitor.manager.run_ids == ["animals:count"]


def test_a_removed_corpus_takes_its_runs_and_no_page_stays_on_them(visitor):
    corpus = visitor.open("train", view="own").click("Use this corpus").query["corpus"]
    visitor.set(method="count").click("Train").open("files", view="shelf").click(f"remove-{corpus}")
    assert "and the 1 run that was trained on it?" in visitor.text
    assert "Your workspace is empty" in visitor.click("confirm-remove").text
    assert (visitor.open("train").errors, visitor.manager.run_ids) == ("", [])


def test_only_a_run_that_was_there_before_is_called_reused(visitor):
    visitor.open("train", corpus="royalty", method="onehot", min_count=3, run="animals:count")
    assert not press(visitor, "Train").app.toast
    (toast,) = press(visitor.settle(), "Train").app.toast
    assert unescaped(toast.value) == "Vectors with the same settings were built before, so they are reused."


def test_a_word_too_rare_for_a_snapshot_is_not_called_unknown(visitor):
    text = visitor.open("train", run=runs.DEFAULT, snapshot=3, watch="water, violin, zzz").text
    assert "These words are not in the snapshot: violin." in text and "Not in the vocabulary: zzz" in text
    assert [row[0] for row in visitor.rows("watched")] == ["water"]


def test_a_subset_is_never_the_whole_corpus(visitor):
    assert "subset" not in visitor.open("train", **ENDLESS, loss="softmax").text


@pytest.mark.parametrize(("first", "is_cut"), [(2, True), (3, False), (0, False)])
def test_pages_say_when_only_a_files_first_words_are_loaded(visitor, first, is_cut):
    note = "Only the **first 2 words** of few.vec are loaded."
    visitor.open("files", view="vectors", vectors="animals:count", first=first)
    assert (note in visitor.upload("few.vec", "3 2\na 1 2\nb 3 4\nc 5 6\n").text) == is_cut
    name = visitor.click("Use these vectors").query["added"]
    assert ("Only the" in visitor.open("explore", view="neighbours", vectors=name).text) == is_cut
    assert (note in visitor.open("compare", models=f"animals:count|{name}").text) == is_cut
    assert note not in visitor.open("explore", view="neighbours", vectors="animals:count").text


def test_a_saved_run_remembers_that_it_was_cut(animals, tmp_path):
    ec.train(animals, "count").save(tmp_path / "whole.safetensors")
    ec.load_vectors(tmp_path / "whole.safetensors", limit=5).save(tmp_path / "cut.safetensors")
    assert ec.load_vectors(tmp_path / "cut.safetensors").origin.settings["first_words"] == 5


def test_nothing_escapes_translation_off_the_defaults(foreigner):
    def check():
        names = {"few.vec", "t.csv", "id", "text"}  # the uploads' own names, and their columns'
        assert (set(" ".join(foreigner.untranslated).split()) - names, foreigner.ill_written_numbers) == (
            set(),
            [],
        )

    for query in ({"view": "catalogue"}, {"view": "shelf"}, {"view": "vectors", "first": 1}):
        foreigner.open("files", vectors="animals:svd", **query)
        check()
    foreigner.upload("few.vec", "3 2\na 1 2\nb 3 4\nc 5 6\n")
    check()
    foreigner.click("use-vectors").open("files", view="text").upload("t.csv", "id,text\n1,owls hunt mice\n")
    check()
    foreigner.click("use-corpus")
    check()
    for query in ({"view": "corpus", "min_count": 3}, {"min_count": 99}, {"lr": 80, "device": "cpu"}):
        foreigner.open("train", corpus="chinese", run="chinese:cbow", snapshot=0, watch="猫 zzz", **query)
        check()
    foreigner.click("start-run")
    check()
