"""A bare page opens on the current corpus and run. A link or a stop never does."""

import numpy as np

import embedcore as ec
from embedui.frame import url
from embedui.session import current
from tests.pages.conftest import Visitor
from tests.pages.test_train_page import ENDLESS, job_of, press
from tests.pages.test_workspace import add_text, data, restart, train  # noqa: F401

HILL = "Goats climb the hill. Sheep graze the hill. Goats eat thistles. Sheep eat grass."


def sidebar(visitor):
    return " ".join(element.proto.body for element in visitor.app.sidebar.get("html"))


def menu(visitor, name):
    return next(box for box in visitor.app.sidebar.selectbox if box.key.startswith(f"current-{name}"))


def test_a_new_corpus_and_then_its_run_go_from_page_to_page_and_outlast_a_restart(visitor, monkeypatch):
    corpus = add_text(visitor)
    assert "river.txt" in sidebar(visitor) and "ship" not in visitor.widget("watch").value
    assert visitor.open("counts").query == {"corpus": corpus}
    assert visitor.open("explore").query == {"vectors": f"{corpus}:skipgram"}
    run = train(visitor, corpus, method="svd", dim=3)
    assert visitor.open("explore").query == {"vectors": run} and "dimensions 3" in sidebar(visitor)
    restart(monkeypatch)
    again = visitor.other_tab()
    assert again.open("train").query == {"corpus": corpus, "run": run}
    assert again.open("compare").query["models"] == f"{corpus}:onehot|{corpus}:count|{run}"


def test_a_link_or_a_stop_means_the_released_defaults_and_changes_nothing(visitor):
    corpus = add_text(visitor)
    assert visitor.open("counts", view="fill").widget("corpus").value == "animals"
    assert visitor.open("train", view="corpus", corpus="royalty").query["corpus"] == "royalty"
    assert visitor.open("files", stop=1).open("skipgram").query == {"stop": "1"}
    assert visitor.click("step-leave").open("counts").query == {"view": "fill", "corpus": corpus}


def test_a_revisited_page_drops_the_words_of_an_older_corpus_only(visitor):
    first = add_text(visitor)
    visitor.open("explore").set(view="neighbours").set(word="weir", k=3)
    run = train(visitor, first, method="count")
    kept = {"view": "neighbours", "k": "3"}
    assert visitor.open("explore").query == kept | {"vectors": run, "word": "weir"}
    second = add_text(visitor, "hill.txt", HILL)
    assert visitor.open("explore").query == kept | {"vectors": f"{second}:skipgram"}
    assert visitor.errors == ""


def test_a_pick_is_current_and_another_tab_keeps_its_open_page(visitor):
    other = visitor.open("files").other_tab().open("skipgram")
    visitor.open("explore", vectors="animals:svd").set(vectors="royalty:skipgram")
    assert other.settle().query == {} and "Royalty" in sidebar(other)
    assert other.open("counts").query == {"corpus": "royalty"}


def test_the_sidebar_changes_the_open_page_and_goes_back_to_the_examples(visitor):
    corpus = add_text(visitor)
    visitor.open("counts", view="fill", corpus="royalty", words="king")
    menu(visitor, "corpus").set_value("chinese")
    assert visitor.settle().query == {"view": "fill", "corpus": "chinese"}
    menu(visitor, "vectors").set_value(f"{corpus}:skipgram")
    assert visitor.settle().open("skipgram").query == {"corpus": corpus}
    assert visitor.click("current-reset").query == {} and "built-in" in sidebar(visitor)
    assert visitor.open("counts").query == {"view": "fill"}


def test_what_is_removed_stops_being_current(visitor):
    corpus = add_text(visitor)
    first, second = (train(visitor, corpus, method="count", window=window) for window in (1, 2))
    assert visitor.open("evaluate").query == {"models": f"{second}|{first}"}
    visitor.open("counts").set(view="fill").set(words="weir").session.workspace.remove(second)
    assert visitor.open("home").query == {"vectors": first}
    visitor.session.workspace.remove(corpus)
    assert visitor.open("counts").query == {"view": "fill"} and "built-in" in sidebar(visitor)


def test_opening_a_page_starts_no_long_work(visitor, monkeypatch):
    job = job_of(press(visitor.open("train", **ENDLESS), "Train"))
    job.watchers = {}
    assert job.finished.wait(60)
    restart(monkeypatch)
    again = visitor.other_tab()
    assert again.open("files").query == {"vectors": f"{ENDLESS['corpus']}:skipgram"}
    monkeypatch.setattr(current, "QUICK_TOKENS", 12)
    corpus = add_text(again)
    assert again.open("home").query == {"vectors": f"{corpus}:skipgram:tokens=12"} and again.errors == ""


def test_a_key_that_the_browser_reports_late_still_finds_the_current_corpus(visitor):
    corpus, late = add_text(visitor), Visitor().open("skipgram")
    late.app.session_state["workspace-key"] = visitor.app.session_state["workspace-key"]
    for name in ("session", "url"):  # as the report does
        del late.app.session_state[name]
    assert late.settle().query == {"corpus": corpus}


def test_back_to_a_bare_address_shows_what_it_showed(visitor, monkeypatch):
    corpus = add_text(visitor)
    visitor.open("counts").set(corpus="animals")
    monkeypatch.setattr(url.address, "went_back", lambda: True)
    assert visitor.open("counts").query == {"corpus": corpus}


def test_a_link_to_a_missing_upload_opens_as_it_was_once_that_is_added(visitor, stranger):
    link = {"vectors": f"{add_text(visitor)}:count", "view": "neighbours", "word": "weir"}
    assert "private upload" in stranger.open("explore", **link).errors
    add_text(stranger)
    assert stranger.open("explore").query == link and stranger.errors == ""


def test_corpora_of_one_name_are_told_apart_in_every_list(visitor):
    add_text(visitor, "notes.txt")
    second = add_text(visitor.open("files"), "notes.txt", HILL)
    train(visitor, second, method="count")
    assert visitor.widget("corpus").options[:2] == ["notes.txt", "notes.txt (2)"]
    assert visitor.open("home").widget("vectors").options[0] == "Counts · notes.txt (2)"


def test_the_setting_in_which_two_runs_differ_comes_first(visitor):
    corpus = add_text(visitor)
    for window in (1, 2):
        train(visitor, corpus, method="svd", dim=3, window=window)
    labels = [label.rpartition(" · ")[2] for label in visitor.open("home").widget("vectors").options[:2]]
    assert labels == ["window 2, dimensions 3", "window 1, dimensions 3"]


def test_a_list_of_words_hints_at_a_vocabularys_prefix(visitor):
    marked = ec.Vectors(["/c/en/cat", "/c/en/dog", "/c/en/owl"], np.eye(3) + 0.1)
    name = visitor.open("files").session.add_vectors(marked, "numberbatch")
    visitor.open("one_hot", view="lookup", vectors=name, words="cat, /c/en/dog")
    assert "These vectors have /c/en/cat." in visitor.text
