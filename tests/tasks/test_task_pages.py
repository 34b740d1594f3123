import subprocess
import sys
import time
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from embedcore.tasks.settings import ClassifierSettings
from embedcore.text import downloads
from embedui import runs, shell, warm_up
from embedui.jobs import QUEUE

ROOT = Path(__file__).parents[2]
EXTRINSIC_PAGE = """
from embedui import shell
from embedui.pickers import Choice
from embedui.tasks.extrinsic import show_extrinsic

with shell.page("evaluate"):
    show_extrinsic([Choice("glosses:svd"), Choice("chinese:svd")])
"""


@pytest.fixture(autouse=True)
def small_glosses(monkeypatch, glosses):
    """The pages' runs on `glosses` take a sample of it, and nothing is warmed up."""
    sample, whole = glosses.subset(2500), runs.need_corpus
    monkeypatch.setattr(runs, "need_corpus", lambda name: sample if name == "glosses" else whole(name))
    monkeypatch.setattr(warm_up, "start", lambda: None)


def settled(app):
    while app.run().get("progress"):
        while not QUEUE.is_idle():
            time.sleep(0.02)
    assert not app.exception
    return app


def visit(page, **parameters):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60).switch_page(f"pages/{page}.py")
    app.query_params.update(parameters)
    return settled(app)


def prose(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption])


def upload(app, name, content):
    app.file_uploader[0].set_value((name, content.encode(), "text/plain"))
    return settled(app)


@pytest.mark.parametrize(
    ("page", "parameters", "expected"),
    [
        ("tasks", {}, "The bag of vectors scores"),
        ("tasks", {"view": "sentence"}, "It says **negative**"),
        ("tasks", {"view": "sentence", "model": "hidden"}, "With a hidden layer"),
        ("tasks", {"view": "antonyms", "pairs": "good the, the of"}, "pairs that both know"),
        ("bilingual", {}, "descent need not reach zero"),
        ("bilingual", {"decay": "0.3", "epochs": "12"}, "all but collapsed"),
        ("bilingual", {"view": "words"}, "lands nearest to “zimmer”"),
        ("bilingual", {"view": "words", "direction": "back"}, "lands nearest to “room”"),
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
        ("bilingual", {"decay": "x", "dim": "-1", "data": "absent"}, "756 training pairs"),
    ],
)
def test_every_view_opens_on_a_result(page, parameters, expected):
    app = visit(page, **parameters)
    assert not app.error and expected in prose(app)


@pytest.mark.parametrize(
    ("page", "parameters", "cause"),
    [
        ("tasks", {"view": "sentence", "sentence": "zzz"}, "knows none of these words"),
        ("tasks", {"view": "antonyms", "pairs": "good"}, "Write pairs"),
        ("tasks", {"start": "chinese:svd"}, "cover none of the words"),
        ("bilingual", {"view": "words", "word": "**rooom**"}, r"\*\*rooom\*\*"),
    ],
)
def test_bad_input_is_explained(page, parameters, cause):
    assert cause in visit(page, **parameters).error[0].value


@pytest.mark.parametrize(("view", "expected"), [("transfer", "over 2 seeds"), ("multitask", "take turns")])
def test_the_views_of_many_runs(view, expected, monkeypatch):
    monkeypatch.setattr(ClassifierSettings, "epochs_for", lambda *_, **__: 1)
    app = visit("tasks", view=view, data="review_topics", seeds="2")
    assert not app.error and expected in prose(app)


def test_an_uploaded_table_trains_and_its_vectors_reach_other_pages(colours_and_animals):
    app = upload(visit("tasks", data="own"), "one.csv", "text,label\na b,x\nc d,x\n")
    assert "only one class" in app.error[0].value
    rows = "".join(f"{text},*{label}*\n" for text, label in zip(*colours_and_animals[:2], strict=True))
    app = upload(app, "own.csv", f"text,label\n{rows}")
    assert "scores **100.0%**" in prose(app)
    app.button("keep-classifier").click()
    ((label, vectors),) = settled(app).session_state["shelf"].vectors.values()
    assert label == "Classifier · own.csv" and "colour0" in vectors


@pytest.mark.parametrize("view", ["losses", "words", "map"])
def test_a_few_uploaded_pairs_are_enough(view):
    app = upload(
        visit("bilingual", data="own", view=view, method="pca"),
        "p.csv",
        "en,fr\na cat,un chat\na dog,un chien\n",
    )
    assert not app.error and [box.value for box in app.selectbox if "column" in box.label] == ["en", "fr"]


def test_absent_course_data_waits_for_a_click(monkeypatch):
    monkeypatch.setattr(downloads, "is_present", lambda name: False)
    monkeypatch.setattr(downloads, "fetch", lambda *_: pytest.fail("a link must not start a download"))
    assert visit("bilingual", data="europarl").button[0].label.startswith("Download comtrans")


@pytest.mark.parametrize("unseen", ["0", "1"])
def test_the_extrinsic_panel_says_when_vectors_have_seen_the_test_texts(unseen, monkeypatch):
    monkeypatch.setattr(shell, "link", lambda *_, **__: None)  # a lone script has no pages to link to
    app = AppTest.from_string(EXTRINSIC_PAGE, default_timeout=60)
    app.query_params.update(examples="50", unseen=unseen)
    settled(app)
    assert "from a random start" in prose(app) and "cover none" in app.error[0].value
    assert any("has seen this task's test texts" in alert.value for alert in app.warning) == (unseen == "0")


def test_the_pages_parts_load_neither_torch_nor_scikit_learn():
    folders = [ROOT / "embedui" / name for name in ("tasks", "bilingual")]
    modules = [
        f"embedui.{file.parent.name}.{file.stem}" for folder in folders for file in folder.glob("[a-z]*.py")
    ]
    script = (
        f"import sys, embedcore.cli, {', '.join(modules)}; print({{'torch', 'sklearn'}} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "set()"
