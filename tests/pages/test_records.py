"""A run's Python gives its vectors again, and its paragraph is true of it."""

import io
import itertools
import re
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import pytest

import embedcore as ec
from embedcore.io import Upload
from embedcore.methods import software
from embedcore.methods.citations import references_in
from embedcore.methods.registry import METHODS, make_plan
from embedcore.record.metadata import CorpusMetadata, RunMetadata
from embedcore.record.paragraph import about_imported, paragraph
from embedcore.record.provenance import Provenance
from embedcore.record.script import paths_of, script
from embedcore.text.corpus import build_corpus
from embedcore.text.loading import pasted_text, read_text
from embedcore.text.pipeline import make_preparation
from embedcore.vectors.word_table import dense
from embedui.session import records
from embedui.session.run_manager import RunManager
from embedui.session.session_workspace import SessionWorkspace
from tests.pages.test_workspace import data, restart, toasts, train  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
RIVER = "Otters swim by the tide mill. New Zealand herons wait. The otters don't eat New Zealand fish.\n" * 3
HILL = "Goats climb the hill.\nSheep graze <b>by</b> the tide mill.\n"
TABLE = "title,text\nOwls hunt at night,Mice hide by day\nHawks hunt by day,Voles hide at night\n"
CHINESE = "小猫喜欢吃鱼。小狗喜欢吃肉。老师和学生在学校学习词向量。\n" * 4
CONLL = (Path(__file__).parents[1] / "cases/raw/treebank.conllu").read_bytes()


def zipped(**files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(f"letters/{name}.txt", text)
    return buffer.getvalue()


def from_files(files, column=None, encoding=None, **options):
    uploads = [Upload(name, text.encode() if isinstance(text, str) else text) for name, text in files]
    for path, upload in zip(paths_of([upload.name for upload in uploads]), uploads, strict=True):
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_bytes(upload.data)
    reading = read_text(uploads, column, encoding)
    provenance = Provenance.of_files([upload.name for upload in uploads], column, encoding, reading)
    return build_corpus(reading.archive, make_preparation(**options), reading.name), provenance


def pasted(text, **options):
    return build_corpus(pasted_text(text), make_preparation(**options), "pasted text"), Provenance(
        is_pasted=True
    )


def catalogued(name, **options):
    return ec.load_corpus(name, **options), Provenance(catalogue=name)


def repeated(python, attachment=None):
    assert set(re.findall(r"\bec\.(\w+)", python)) <= set(ec.__all__)
    if attachment:
        Path(attachment.name).write_bytes(attachment.content())
    exec(python, names := {})
    return names["vectors"]


def assert_same(first, second):
    assert first.words == second.words and np.array_equal(dense(first.matrix), dense(second.matrix))


def recorded(corpus, provenance, method="skipgram", tokens=None, **settings):
    used = corpus.subset(tokens) if tokens else corpus
    vectors = ec.train(used, method, **{"epochs": 2} | settings)
    facts = RunMetadata.from_json(
        RunMetadata.of(vectors, CorpusMetadata.of(corpus, used)).with_versions().to_json()
    )
    assert_same(repeated(*script(facts, provenance, corpus)), vectors)
    return paragraph(facts, corpus.name, provenance, corpus.preparation)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


TEXTS = {
    "“animals” (Pets, farm animals and birds). Source: Model-written.": lambda: catalogued("animals"),
    "Case was kept. These stop words were removed: embedcore's English": lambda: catalogued(
        "royalty", lowercase=False, stop_words="en"
    ),
    "entered as plain text. The text was tokenised into words": lambda: pasted(TABLE + "\r\n" + HILL),
    "Each row or line was taken as a sentence": lambda: pasted(RIVER + HILL, split="rows"),
    "split at its spaces, with no cleaning": lambda: pasted(HILL, split="spaces"),
    "segmented with jieba (rjieba). Letters": lambda: pasted(CHINESE, dictionary=["词向量"], stop_words="zh"),
    "read from “b.txt”, “a.txt”. The text was tokenised into words, and the punctuation between them was "
    "removed. Cleaning removed 2 HTML tags": lambda: from_files([("b.txt", HILL), ("a.txt", RIVER)]),
    "read from 2 files in “all.zip”": lambda: from_files([("all.zip", zipped(b=HILL, a=RIVER))]),
    "read from 12 files.": lambda: from_files([(f"folder/{n}.txt", f"{n} {HILL}") for n in range(12, 0, -1)]),
    "read from “1.txt”, “1.txt”.": lambda: from_files([("1.txt", RIVER), ("1.txt", HILL)]),
    "from the field “title”": lambda: from_files([("t.csv", TABLE)], column="title"),
    "in the first file it was “text”": lambda: from_files(
        [("t.csv", TABLE), ("u.csv", TABLE.replace("text", "x"))]
    ),
    "set to gb18030": lambda: from_files([("语料.txt", CHINESE.encode("gb18030"))], encoding="gb18030"),
    "the file “animals”": lambda: from_files([("animals", RIVER)]),
    "the file “~”": lambda: from_files([("~", RIVER)]),
    'the file “it\'s "{a}" \\n.txt”': lambda: from_files([('it\'s "{a}" \\n.txt', RIVER)]),
    "a file was already split into sentences": lambda: from_files([("t.conllu", CONLL)]),
    "“tide mill”. Recurring pairs": lambda: from_files(
        [("r.txt", RIVER)], dictionary=["tide mill"], phrases=True, stop_words=["The", "don't"]
    ),
    "found no phrases. These stop words were removed: 40 chosen words. That removed 0 tokens": lambda: pasted(
        HILL, phrases=True, stop_words=[f'"w{n}' for n in range(40)]
    ),
    "The corpus was “texts”. The text": lambda: (ec.Corpus.from_texts([RIVER, HILL]), Provenance()),
}


@pytest.mark.parametrize("said", TEXTS)
def test_the_python_gives_the_same_vectors_from_any_text(said):
    corpus, provenance = TEXTS[said]()
    text = recorded(corpus, provenance, seed=3)
    assert (
        said in text
        and f"the corpus had {corpus.token_count:,} tokens in {corpus.sentence_count} sent" in text
    )


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        *((method, {}) for method in METHODS),
        ("skipgram", {"threads": 2, "output": "sum", "subsample": 1e-2, "min_count": 3}),
        ("skipgram", {"loss": "softmax", "positional": True, "negatives": 9, "tokens": 60}),
        ("cbow", {"positional": True, "combine": "sum", "lr": 1 / 30}),
        ("svd", {"weighting": "harmonic", "basis": 9, "shift": 2, "seed": 4, "dim": 3}),
    ],
)
def test_the_python_gives_the_same_vectors_by_any_method(method, settings):
    text = recorded(*catalogued("animals"), method, **settings)
    assert ("cut off at 60 tokens" in text) == ("tokens" in settings)
    assert f"numpy {np.__version__}" in text
    cited = set(re.findall(r"([A-Z]\w+)(?: Jones| et al\.| and \w+)?, (\d{4}[ab]?)\)", text))
    assert cited == {re.match(r"(\w+).*?\((\w+)\)", entry).groups() for entry in references_in(text)}


def described(corpus, method, on="cpu", **given):
    return METHODS[method].describe(make_plan(corpus, method, given).settings, on)


@pytest.mark.parametrize("method", METHODS)
def test_each_setting_that_matters_is_in_the_paragraph(animals, method):
    specs = METHODS[method].settings.specs()
    kinds = {
        name: spec.choices or (False, True)
        for name, spec in specs.items()
        if spec.choices or spec.kind is bool
    }
    said = []
    for chosen in itertools.product(*kinds.values()):
        given = dict(zip(kinds, chosen, strict=True))
        settings = make_plan(animals, method, given).settings
        said.append(described(animals, method, **given))
        for name in specs.keys() - kinds.keys() - {"min_count", "device"}:
            value = 37 if specs[name].high > 37 else 9 if specs[name].kind is int else 0.37
            is_idle = name in METHODS[method].unused_settings(settings)
            text = described(animals, method, **given, **{name: value})
            assert bool(re.search(rf"(?<![\d.]){value}(?!\d)", text)) != is_idle
    assert len(set(said)) == len(said)


@pytest.mark.parametrize(
    ("method", "on", "given", "is_exact"),
    [
        ("skipgram", "cpu", {"threads": 2}, True),
        ("skipgram", "cpu", {"threads": 3}, False),
        ("cbow", "cpu", {"threads": 2, "loss": "softmax"}, False),
        ("cbow", "cuda", {}, False),
        ("cw", "cpu", {}, True),
        ("cw", "mps", {}, False),
    ],
)
def test_only_a_repeatable_run_is_called_so(animals, method, on, given, is_exact):
    text = described(animals, method, on, **given)
    assert ("gives identical vectors" in text) == is_exact != bool(re.search("not (be )?identical", text))


def test_the_version_is_the_distributions():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["version"] == software.VERSION


def test_facts_of_another_shape_count_as_missing(animals):
    stored = RunMetadata.of(ec.train(animals, "count"), CorpusMetadata.of(animals, animals)).to_json()
    for change in (
        {"method": "gone"},
        {"words": "9"},
        {"values": {}},
        {"text": {**stored["text"], "tokens": "x"}},
    ):
        assert RunMetadata.from_json(stored | change) is None
    assert RunMetadata.from_json(None) is None and Provenance.from_json({"files": "a.txt"}) == Provenance()


def test_imported_vectors_say_what_is_known(animals):
    for suffix in (".safetensors", ".vec"):
        ec.train(animals, "svd", dim=3).save(f"run{suffix}")
    saved = about_imported(ec.load_vectors("run.safetensors"), "mine")
    assert "The corpus was “animals”" in saved and "in 3 dimensions" in saved and "not recorded" in saved
    further = about_imported(ec.train(animals, epochs=1, init=ec.load_vectors("run.vec")), "more")
    assert "continued from earlier vectors" in further and "vocabulary had" not in further
    cut = about_imported(ec.load_vectors("run.vec", limit=4), "mine")
    assert (
        "4 vectors of dimension 3. They are the first words" in cut
        and "“run.vec”, which does not record" in cut
    )


def test_the_app_has_a_record_of_an_import_and_none_of_what_is_absent_or_unfinished(animals, monkeypatch):
    own, vectors = SessionWorkspace(), ec.train(animals, "ppmi")
    monkeypatch.setattr(records, "get_session", lambda: own)
    monkeypatch.setattr(records, "get_run_manager", lambda: RunManager(own))
    record = records.record_of(own.add_vectors(vectors, "mine"))
    assert record.label == "mine" and len(record.references) == 3
    assert_same(repeated(record.python, record.attachment), vectors)
    own.workspace.add("animals:svd", "run", None)
    assert [records.record_of(run) for run in ("animals:svd", "own-1", "own-1:svd", "a:b")] == [None] * 4


def record_shown(visitor):
    visitor.app.session_state["record"] = True
    return [block.value for block in visitor.settle().app.code]


def test_a_record_outlasts_preparing_again_renaming_and_an_upgrade(visitor, monkeypatch):
    Path("t.csv").write_text(TABLE)
    visitor.open("train", view="own", run="animals:count").app.file_uploader[0].set_value(
        [("t.csv", TABLE.encode(), "text/csv")]
    )
    next(box for box in visitor.settle().app.selectbox if box.label == "Text column").set_value("title")
    visitor.settle().click("Use this corpus").set(view="corpus")
    next(toggle for toggle in visitor.app.toggle if toggle.label == "Lower case").set_value(False)
    corpus = visitor.settle().click("Use as a new corpus").query["corpus"]
    run = train(visitor, corpus, epochs=2)
    visitor.session.workspace.update(corpus, "Birds")
    restart(monkeypatch)
    monkeypatch.setattr(software, "_version", lambda name: "99.0")
    again = visitor.other_tab().open("train", corpus=corpus, run=run)
    methods, python = record_shown(again)
    assert "“Birds”, was read from “t.csv”" in methods and f"numpy {np.__version__}" in methods
    assert "References\n\nMikolov, T., Chen" in methods
    assert "Owls" in repeated(python).words
    assert_same(repeated(python), again.session.stored_run(run, ""))


def test_a_run_that_a_link_shows_has_a_record_in_the_visitors_language(foreigner):
    methods, python = record_shown(foreigner.open("train", corpus="chinese", run="chinese:svd:tokens=50"))
    assert methods.startswith("⟦") and " was " not in methods and foreigner.untranslated == []
    assert_same(repeated(python), ec.train(ec.load_corpus("chinese").subset(50), "svd"))


def name_box(visitor, prefix="run-name"):
    return next(box for box in visitor.app.text_input if box.key.startswith(prefix))


def press_named(visitor, name):
    name_box(visitor).set_value(name)
    next(button for button in visitor.app.button if button.label == "Train").click().run()
    said = toasts(visitor)
    return said, visitor.settle().session.name_of(visitor.query["run"])


def test_a_run_is_named_before_and_after_and_no_name_is_lost(visitor):
    visitor.open("train", corpus="animals", method="count", run="animals:onehot")
    assert press_named(visitor, "") == ("", "")
    said, name = press_named(visitor, " base  *line* ")
    assert "now called “base *line*”" in said and name == "base *line*" and name_box(visitor).value == ""
    said, name = press_named(visitor, "wide")
    assert "keeps its name" in said and name == "base *line*" and name_box(visitor).value == "wide"
    assert press_named(visitor.set(window=4), "wide") == ("", "wide") and "wide" not in str(visitor.query)
    name_box(visitor, "rename").set_value("宽")
    assert "**宽**" in visitor.settle().text
    assert press_named(visitor.set(window=3), "x" * 201)[1] == "宽"
    assert [item.name for item in visitor.session.workspace.items()] == ["base *line*", "宽"]


def test_naming_a_run_that_a_link_shows_keeps_it(visitor):
    name_box(visitor.open("train", corpus="animals", run="royalty:ppmi"), "rename").set_value("kept")
    assert (
        visitor.settle()
        .other_tab()
        .open("train", corpus="animals", run="royalty:ppmi")
        .session.name_of("royalty:ppmi")
        == "kept"
    )
