"""What a visitor typed, uploaded or made stays until they remove it, and removing can be undone."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import embedcore as ec
from embedcore.resources import limits
from embedcore.workspace.in_memory import MemoryWorkspace
from embedui.frame import drafts
from embedui.views.files import exports
from tests.pages.test_report import report_of
from tests.pages.test_session_workspace import filled, labelled
from tests.pages.test_warm_start_page import go_on
from tests.pages.test_workspace import add_text, data, restart, train  # noqa: F401
from tests.workspace.samples import exported, opened, outline

FEW = ec.Vectors(["cat", "dog", "secret"], [[1, 0], [1, 1], [0, 1]])


def keys(visitor):
    return [button.key for button in visitor.app.button]


@pytest.mark.parametrize("profile", ["local", "hosted"])
def test_a_corpus_with_its_runs_comes_back_after_a_reload(visitor, monkeypatch, profile):
    monkeypatch.setenv("EMBEDCORE_PROFILE", profile)
    corpus = filled(visitor)
    before = outline(visitor.session.workspace)
    visitor.click(f"remove-{corpus}").click("confirm-remove")
    assert "river.csv and 3 other items were removed" in visitor.text
    restart(monkeypatch)
    again = visitor.other_tab().open("files", view="shelf").click("Undo")
    assert outline(again.session.workspace) == before and again.open("counts").query == {"corpus": corpus}
    again.open("files", view="shelf").click("erase").click("confirm-erase").click("Restore")
    again.open("files", view="report").click("remove-figure-0123456789ab").click("Undo")
    assert outline(again.session.workspace) == before and "Undo" not in [b.label for b in again.app.button]


def test_vectors_take_along_the_runs_that_continued_from_them_and_say_so(visitor):
    name = visitor.open("files").session.add_vectors(FEW, "mine")
    first, _ = go_on(visitor, name)
    second, _ = go_on(visitor, first)
    assert (
        "mine and the 2 runs that continued"
        in visitor.open("files", view="shelf").click(f"remove-{name}").text
    )
    assert not visitor.click("confirm-remove").session.workspace.items()
    visitor.click("Undo")
    assert (
        visitor.open("train", corpus="animals", run=first).rows("moved") and second in visitor.manager.run_ids
    )


def test_a_corpus_is_exported_with_the_vectors_that_its_runs_continued_from(visitor, monkeypatch):
    corpus, other = add_text(visitor), add_text(visitor.open("files"), "hill.txt", "Goats eat. Otters climb.")
    name = visitor.session.add_vectors(FEW, "mine")
    first = train(visitor, other, init=name, epochs=2)
    second, offered = train(visitor, corpus, init=first, epochs=2), []
    train(visitor, other, method="count")
    monkeypatch.setattr(exports, "export_button", lambda *given: offered.append(given[-1]))
    visitor.open("files", view="shelf").click(f"more-{corpus}")
    result = opened(MemoryWorkspace(), exported(visitor.session.workspace, offered[-1]))
    assert result.added == [corpus, other, name, first, second] and not result.troubles


def test_the_report_offers_every_file_that_its_python_reads(visitor, ask, monkeypatch, tmp_path):
    name = visitor.open("files").session.add_vectors(FEW, "mine")
    corpus = visitor.open("train", view="own").click("Use this corpus").query["corpus"]
    run = train(visitor, corpus, init=name, epochs=2)
    for vectors in (name, run):
        ask(visitor.open("explore", vectors=vectors, view="neighbours", word="cat"), "neighbours")
    restart(monkeypatch)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        exports, "download_button", lambda _, file, **style: Path(file.name).write_bytes(file.make())
    )
    report, made = report_of(visitor.other_tab().open("files", view="report")), []
    for item in report.items:
        exec(report.figure(item).methods[-1].python, names := {})
        made.append(names["vectors"].matrix)
    assert np.array_equal(made[0], FEW.matrix)
    assert np.array_equal(made[1], visitor.session.stored_run(run, "").matrix)
    report.workspace.remove(name)
    assert "vectors.safetensors, whose data is no longer" in visitor.open("files", view="report").text


@pytest.mark.parametrize(
    ("page", "start", "typed"),
    [
        ("one_hot", {"view": "search"}, {"documents": "my king\nmy cat", "query": "the king"}),
        ("explore", {"view": "lists"}, {"seeds": "king, queen"}),
        ("explore", {"view": "axes"}, {"plot": "king, cow"}),
        ("map", {"scope": "list", "method": "pca"}, {"list": "king, queen, man, cow"}),
        ("train", {"run": "animals:count"}, {"watch": "king, cow"}),
    ],
)
def test_typed_texts_and_lists_stay_when_another_page_picks_a_corpus(visitor, page, start, typed):
    visitor.open("explore", vectors="animals:svd").set(vectors="animals:skipgram")
    visitor.open(page).open(page, **visitor.query | start).set(**typed)
    visitor.open("counts").set(corpus="royalty")
    assert visitor.open(page).query.items() >= typed.items()
    assert ("royalty" in str(visitor.query)) == (page != "one_hot")  # which takes no lesson's corpus
    assert not visitor.errors and "text-back" not in keys(visitor)


def test_typed_text_that_gives_way_can_be_put_back(visitor):
    visitor.open("counts", corpus="animals", view="fill").set(words="cow, owl").set(corpus="royalty")
    assert "Your text “cow, owl” was replaced" in visitor.text and not visitor.errors
    assert visitor.click("text-back").query["words"] == "cow, owl" and "text-back" not in keys(visitor)
    again = visitor.other_tab().open("counts", **visitor.query).open("counts", corpus="animals", words="cat")
    assert "“cow, owl” was replaced" in again.text and "was replaced" not in again.click("Dismiss").text


def test_each_gradient_keeps_its_answer(visitor):
    visitor.open("skipgram", view="homework").set(answer="1 2", of="U")
    assert visitor.widget("answer").value == ""
    again = visitor.other_tab().open("skipgram", **visitor.set(answer="1 2\n3 4\n5 6").query)
    assert again.set(of="v").widget("answer").value == "1 2" and "text-back" not in keys(again)
    assert again.set(of="U").widget("answer").value == "1 2\n3 4\n5 6" and not again.errors


def test_an_upload_and_its_options_outlast_a_look_elsewhere_and_a_reload_until_it_is_used(visitor, stranger):
    table = (
        "t.csv",
        b"title,text\nCaf\xe9 Weir,Otters swim in the weir all day\nMill,Herons wait\n",
        "text/csv",
    )
    visitor.open("files").app.file_uploader[0].set_value([table, ("b.txt", b"Goats.", "text/plain")])
    visitor.settle().set(view="shelf").set(view="text")
    visitor.click(next(key for key in keys(visitor) if key.startswith("drop-corpus-files-1")))
    labelled(visitor.app.selectbox, "Encoding").select("cp1252")
    labelled(visitor.settle().app.selectbox, "Text column").select("title")
    labelled(visitor.settle().app.toggle, "Lower case").set_value(False)
    visitor.settle().set(view="shelf").open("counts").open("files", view="text")
    assert labelled(visitor.app.selectbox, "Encoding").value == "cp1252"
    assert "t.csv" not in stranger.open("files").text
    visitor = visitor.other_tab().open("files")
    (corpus,) = visitor.click("Use this corpus").session.corpora.values()
    assert (corpus.name, set(corpus.vocabulary.words)) == ("t.csv", {"Café", "Weir", "Mill"})
    assert "t.csv" not in visitor.set(view="text").text + visitor.other_tab().open("files").text


def test_uploaded_vectors_outlast_a_look_elsewhere(visitor):
    visitor.open("files", view="vectors", vectors="animals:count").upload("few.txt", "a 1 2\nb 3 4\n")
    visitor.set(view="shelf").set(view="vectors").click("Use these vectors")
    assert [name for name, _ in visitor.session.vectors.values()] == ["few.txt"]


def test_pasted_text_a_name_and_text_too_long_for_an_address_outlast_a_reload(visitor, stranger):
    visitor.open("files").app.text_area(key="pasted-text").set_value("Otters swim.")
    labelled(visitor.settle().open("train", run="animals:count").app.text_input, "Name of the run").input(
        "Mine"
    )
    long = "cat dog " * 1000
    query = visitor.settle().open("one_hot", view="search", vectors="animals:svd").set(documents=long).query
    again = visitor.other_tab().open("one_hot", **query)
    assert again.widget("documents").value == long and again.query == query
    assert stranger.open("one_hot", **query).widget("documents").value != long
    assert again.open("files", view="text").app.text_area(key="pasted-text").value == "Otters swim."
    run = again.open("train", corpus="animals", method="count", run="animals:svd").click("Train").query["run"]
    assert (
        again.session.name_of(run) == "Mine" and not labelled(again.app.text_input, "Name of the run").value
    )


def test_drafts_are_bounded_and_the_largest_goes_first(monkeypatch):
    monkeypatch.setitem(limits.PROFILES, "local", replace(limits.limits(), upload_bytes=10_000))
    monkeypatch.setattr(drafts, "_drafts", {})
    for name, size in {"typed": 10, "large": 10_000, "later": 9000}.items():
        drafts.save(name, name, size)
    assert [drafts.get(name) for name in ("typed", "large", "later")] == ["typed", None, "later"]
