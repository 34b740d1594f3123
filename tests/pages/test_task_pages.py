from urllib.parse import parse_qsl

import pytest

from embedcore.datasets import downloads
from embedcore.errors import InputError
from embedcore.tasks.builtin import REVIEWS
from embedcore.tasks.settings import ClassifierSettings
from embedcore.text.labelled import load_labelled

pytestmark = pytest.mark.usefixtures("glosses_2500")


@pytest.mark.parametrize(
    ("page", "parameters", "expected"),
    [
        ("tasks", {}, "The classifier scores"),
        ("tasks", {"view": "sentence"}, "predicts **negative**"),
        ("tasks", {"view": "sentence", "model": "hidden"}, "With a hidden layer"),
        ("tasks", {"view": "antonyms", "pairs": "good the, the of"}, "one pair that is in both"),
        ("tasks", {"view": "sentence", "sentence": "zzz the"}, "The bias term b adds"),
        ("tasks", {"model": "hidden", "combine": "mean", "hidden_bias": "1", "epochs": "2"}, r"\frac{1}{N}"),
        ("bilingual", {}, "Retrieval survives"),
        ("bilingual", {}, "The vectors have collapsed"),
        ("bilingual", {"decay": "0.01", "epochs": "3"}, "descent need not reach zero"),
        ("bilingual", {"decay": "0.3", "epochs": "12"}, "have collapsed"),
        ("bilingual", {"view": "words"}, "is nearest to “zimmer”"),
        ("bilingual", {"view": "words", "direction": "back"}, "is nearest to “room”"),
        (
            "bilingual",
            {"view": "sentences", "data": "reviews_zh", "missed": "1", "epochs": "2"},
            "The right translation",
        ),
        (
            "bilingual",
            {"view": "map", "method": "pca", "composition": "bi", "epochs": "2"},
            "is in the other language",
        ),
        ("bilingual", {"decay": "x", "dim": "-1", "data": "absent"}, "756 sentence pairs"),
    ],
)
def test_every_view_opens_on_a_result(visitor, foreigner, page, parameters, expected):
    visitor.open(page, **parameters)
    assert not visitor.errors and expected in visitor.text and not visitor.ill_written_numbers
    assert not foreigner.open(page, **parameters).untranslated


@pytest.mark.parametrize(
    ("page", "parameters", "cause"),
    [
        ("tasks", {"view": "sentence", "sentence": "zzz"}, "knows none of these words"),
        ("tasks", {"view": "antonyms", "pairs": "good"}, "Write pairs"),
        ("bilingual", {"view": "words", "word": "**rooom**"}, "**rooom**"),
    ],
)
def test_bad_input_is_explained(visitor, page, parameters, cause):
    assert cause in visitor.open(page, **parameters).errors


def test_vectors_of_another_language_are_no_start(visitor):
    assert "cover none of the words" in visitor.open("tasks", start="chinese:svd").notices


@pytest.mark.parametrize(("view", "expected"), [("transfer", "over 2 seeds"), ("multitask", "in turn")])
def test_the_views_of_many_runs(visitor, foreigner, view, expected, one_epoch):
    visitor.open("tasks", view=view, data="review_topics", seeds="2")
    assert not visitor.errors and expected in visitor.text and not visitor.ill_written_numbers
    assert "only the distinctions" not in visitor.text  # the reviews cover too few of WordSim's pairs
    assert not foreigner.open("tasks", view=view, data="review_topics", seeds="2").untranslated


def test_an_uploaded_table_trains_and_its_vectors_reach_other_pages(visitor):
    assert (
        "only one class"
        in visitor.open("tasks", data="own").upload("one.csv", "text,label\na b,x\nc d,x\n").errors
    )
    rows = "".join(
        f"{kind}{i % 5} {kind}{i % 7} item{i},*{kind}*\n" for i in range(100) for kind in ("colour", "animal")
    )
    assert "scores **100.0%**" in visitor.upload("own.csv", f"text,label\n{rows}").text
    ((label, vectors),) = visitor.click("keep-classifier").app.session_state["session"].vectors.values()
    assert label == "Classifier · own.csv" and "colour0" in vectors
    assert "for training: 150; for validation: 30; for testing: 20" in visitor.set(split="150/30/20").text
    assert "has only 200" in visitor.set(split="1585/250/250").errors


@pytest.mark.parametrize("view", ["losses", "words", "map"])
def test_a_few_uploaded_pairs_are_enough(visitor, view):
    visitor.open("bilingual", data="own", view=view, method="pca").upload(
        "p.csv", "en,fr\na cat,un chat\na dog,un chien\n"
    )
    assert not visitor.errors
    assert [box.value for box in visitor.app.selectbox if "column" in box.label] == ["en", "fr"]


def test_a_guess_among_label_columns_is_shown_until_the_visitor_chooses(visitor):
    rows = "".join(f"otters swim at dawn {i},{i % 2},{i % 3}\n" for i in range(30))
    visitor.open("tasks", data="own").upload("a.csv", f"text,sentiment,rating\n{rows}").settle()
    assert ["labels were taken from" in warning.value for warning in visitor.app.warning].count(True) == 1
    next(box for box in visitor.app.selectbox if box.label == "Label column").select("rating")
    assert "3 classes" in visitor.settle().text
    assert not any("labels were taken from" in warning.value for warning in visitor.app.warning)


def test_a_table_in_an_unclear_encoding_is_read_once_that_is_set(visitor):
    rows = "".join(f"l'été à la rivière {i},{i % 2}\n" for i in range(30)).encode()
    file = ("a.csv", b"text,label\n" + rows + b"un caf\xe9,1\n", "text/plain")
    visitor.open("tasks", data="own").app.file_uploader[0].set_value(file)
    assert "Set the encoding" in visitor.settle().errors
    next(box for box in visitor.app.selectbox if box.label == "Encoding").select("utf-8")
    assert "2 classes" in visitor.settle().text and not visitor.errors


def test_two_uploaded_files_are_the_two_languages(visitor):
    files = [("t.en", b"a cat\na dog\n", "text/plain"), ("t.fr", b"un chat\nun chien\n", "text/plain")]
    visitor.open("bilingual", data="own", view="words").app.file_uploader[0].set_value(files)
    assert not visitor.settle().errors
    assert [box.value for box in visitor.app.selectbox if "column" in box.label] == ["en", "fr"]
    next(box for box in visitor.app.selectbox if box.label == "Source column").select("fr")
    assert not visitor.settle().errors
    assert [box.value for box in visitor.app.selectbox if "column" in box.label] == ["fr", "en"]
    visitor.app.file_uploader[0].set_value([*files, ("t.de", b"Katze\nHund\n", "text/plain")])
    assert "Remove the others" in visitor.settle().errors


def test_absent_course_data_waits_for_a_click_and_offline_is_explained(visitor, monkeypatch):
    def offline(name, progress):
        asked.append(name)
        raise InputError("There is no network.")

    asked = []
    monkeypatch.setattr(downloads, "is_present", lambda name: False)
    monkeypatch.setattr(downloads, "fetch", offline)
    visitor.open("bilingual", data="europarl")
    assert "not on this machine" in visitor.open("explore", vectors="brown:svd").errors
    visitor.open("files", view="catalogue", load="glove-wiki-gigaword-50")
    assert asked == []
    assert "no network" in visitor.click("download-comtrans").errors and asked == ["comtrans"]


@pytest.mark.parametrize("unseen", ["0", "1"])
def test_the_extrinsic_panel_says_when_vectors_have_seen_the_test_texts(visitor, unseen):
    visitor.open("evaluate", view="task", models="glosses:svd|chinese:svd", examples=50, unseen=unseen)
    assert "from random initialisation" in visitor.text and "cover none" in visitor.notices
    assert ("has seen this task's test texts" in visitor.text) == (unseen == "0")


@pytest.mark.parametrize("view", ["scores", "pairs", "analogies"])
def test_evaluate_says_what_common_items_took_away(visitor, foreigner, view):
    query = {"view": view, "models": "glosses:svd|chinese:svd"}
    assert "**Common items only** keeps 0" in visitor.open("evaluate", **query).text
    assert not foreigner.open("evaluate", **query).untranslated
    assert "Common items only" not in visitor.set(common=False).text and not visitor.errors


def test_evaluate_says_when_a_benchmark_is_in_another_language(visitor):
    (said,) = (one.value for one in visitor.open("evaluate", models="glosses:svd|chinese:svd").app.warning)
    assert "another language than those of WordSim-353, SimLex-999" in said.replace("\\", "")
    assert not visitor.open("evaluate", models="glosses:svd|animals:svd").app.warning


@pytest.mark.parametrize(
    ("page", "query", "content"),
    [
        (
            "tasks",
            {"data": "own", "epochs": 1},
            "text,label\n" + "".join(f"a b{i},{i % 2}\n" for i in range(30)),
        ),
        ("bilingual", {"view": "dictionary", "epochs": 1}, "room\tzimmer\n"),
        ("evaluate", {"models": "animals:svd"}, "cat,dog,9\ncat,car,1\n"),
    ],
    ids=["table", "dictionary", "benchmark"],
)
def test_an_upload_asks_for_a_name(visitor, page, query, content):
    def field():
        return next(box for box in visitor.settle().app.text_input if box.label.startswith("Name this"))

    visitor.open(page, **query).upload("export (3).csv", content)
    assert field().value == "export (3).csv"
    for typed in ("Survey", " ", "x" * 500):  # the last two are refused
        field().set_value(typed)
        assert field().value == "Survey"
    assert [item.name for item in visitor.session.workspace.items()] == ["Survey"]


def test_two_languages_reach_evaluate_with_their_own_items(visitor):
    visitor.open("bilingual", view="words").click("keep-both")
    links = [
        link.proto.query_string
        for link in visitor.app.get("page_link")
        if "common" in link.proto.query_string
    ]
    (query,) = (dict(parse_qsl(link)) for link in links)
    english = [row[2] for row in visitor.open("evaluate", **query).rows("scores-table")]
    assert "undefined" not in english[0] and "scored on different items" in visitor.text


def test_a_split_belongs_to_the_table_that_it_was_typed_for(visitor):
    rows = [f"{kind} {i},{kind}\n" for i in range(100) for kind in ("cat", "dog")]
    visitor.open("tasks", data="own", split="150/30/20", epochs=1)
    first = visitor.upload("mixed.csv", "text,label\n" + "".join(rows)).query["data"]
    assert "for training: 150; for validation: 30; for testing: 20" in visitor.text
    visitor.upload("sorted.csv", "text,label\n" + "".join(sorted(rows)))
    assert "split" not in visitor.query and "for training: 140; for validation: 30" in visitor.text
    assert "grouped by label" in visitor.set(split="150/30/20").errors and "TF-IDF" not in visitor.text
    assert "for training: 160; for validation: 20; for testing: 20" in visitor.set(split="80/10/10").text
    assert visitor.set(data=first).query["split"] == "150/30/20" and not visitor.errors


def test_a_second_table_of_pairs_is_a_table_of_its_own(visitor):
    visitor.open("bilingual", data="own", view="words", epochs=1)
    for name, table in (("fr", "a cat,un chat\na dog,un chien"), ("de", "a cat,eine Katze\na dog,ein Hund")):
        assert not visitor.app.file_uploader[0].value  # so the next file does not join the last
        visitor.upload(f"{name}.csv", f"en,{name}\n{table}\n")
        assert [box.value for box in visitor.app.selectbox if "column" in box.label] == ["en", name]
    assert [item.name for item in visitor.session.workspace.items()] == ["fr.csv", "de.csv"]


@pytest.mark.parametrize("language", ["zh", "de"])
def test_multitask_keeps_to_the_language_of_the_table(visitor, monkeypatch, language):
    monkeypatch.setattr(ClassifierSettings, "epochs_for", lambda *_, **__: 1)
    monkeypatch.setattr(downloads, "is_present", lambda name: False)
    table = load_labelled(REVIEWS, language, "sentiment")
    rows = "".join(f"{text}\t{label}\n" for text, label in zip(table.texts[:90], table.labels, strict=False))
    visitor.open("tasks", data="own", view="multitask").upload("mine.tsv", f"text\tlabel\n{rows}")
    assert not visitor.errors and "Skip-gram reads mine.tsv" in visitor.text
    trained = [row[0] for row in visitor.rows("objectives")]
    assert trained == ["first task alone", "first task + skip-gram", "skip-gram alone, frozen"]
