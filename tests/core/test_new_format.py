"""A format is one file and one line of a registry. This adds three to a copy of the project."""

import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import embedcore as ec
from embedcore.io import Upload, signatures
from embedcore.io.decoding import Decoder, TextFile
from embedcore.io.registry import Registry
from embedcore.io.source import open_source
from embedcore.io.table import TABLE_FORMATS
from embedcore.text.formats import TEXT_FORMATS, plain
from embedcore.vectors.formats import VECTOR_FORMATS, VectorFile

ROOT = Path(__file__).parents[2]
MARKUP = (signatures.WEB_PAGE, signatures.XML)
VECTORS = """
import json

from embedcore.io.registry import SIGNATURE
from embedcore.vectors.formats import VectorFormat, bytes_per_number
from embedcore.vectors.word_table import WordTable, dense

def write(vectors):
    yield json.dumps({"words": vectors.words, "rows": dense(vectors.matrix).tolist()}).encode()

def read(source):
    stored = json.loads(source.file.read())
    return WordTable(stored["words"][: source.limit], stored["rows"][: source.limit])

FORMAT = VectorFormat(
    label="JSON vectors",
    suffixes=(".json",),
    precedence=SIGNATURE + 55,
    sniff=lambda source: source.file.head.startswith(b'{"words":'),
    read=read,
    write=write,
    size=bytes_per_number(20),
)
"""
# The next two have signatures that are refused until they are added, and an EPUB file is also a zip archive.
TABLE = """
import io

from embedcore.io.registry import SIGNATURE
from embedcore.io.table import Table, TableFormat

def read(source):
    import pandas as pd

    frame = pd.read_feather(io.BytesIO(source.file.read()))
    return Table(source.file.name, list(frame), lambda: enumerate(frame.values.tolist(), 1), "utf-8")

FORMAT = TableFormat(
    label="Feather",
    suffixes=(".feather",),
    precedence=SIGNATURE + 55,
    sniff=lambda source: source.file.head.startswith(b"ARROW1"),
    read=read,
)
"""
DOCUMENT = """
import io
import zipfile

from embedcore.io.registry import SIGNATURE
from embedcore.text.documents import Document, Passage
from embedcore.text.formats import Content, TextFormat

def read(source):
    text = zipfile.ZipFile(io.BytesIO(source.file.read())).read("chapter.txt").decode()
    return Content([Document(source.file.name, [Passage(text)])])

FORMAT = TextFormat(
    label="EPUB",
    suffixes=(".epub",),
    precedence=SIGNATURE + 56,
    sniff=lambda source: source.file.head[30:58] == b"mimetypeapplication/epub+zip",
    read=read,
)
"""
ADDED = {
    "embedcore/vectors/formats/__init__.py": ("embedcore.vectors.formats.json_vectors", VECTORS),
    "embedcore/io/table.py": ("embedcore.io.feather", TABLE),
    "embedcore/text/formats/__init__.py": ("embedcore.text.formats.epub", DOCUMENT),
}
USE = """
import json, zipfile
import pandas as pd
from streamlit.testing.v1 import AppTest
import embedcore as ec
from embedcore.cli import main
from embedcore.io import Upload
from embedui.queries import warm_up
from embedui.queries.files import vector_file

ec.Vectors(["owl", "hawk"], [[1, 2], [3, 4]]).save("birds.json.gz")
found = {"library": ec.load_vectors("birds.json.gz").neighbours("owl")[0][0]}
with zipfile.ZipFile("bundle.zip", "w") as bundle:
    bundle.write("birds.json.gz")
    bundle.writestr("authors.txt", "Nobody")
found["bundle"] = ec.load_vectors("bundle.zip", limit=1).words

pd.DataFrame({"text": ["Otters swim.", "Herons wait."], "label": ["a", "b"]}).to_feather("rows.feather")
with zipfile.ZipFile("book.epub", "w") as book:
    book.writestr("mimetype", "application/epub+zip")
    book.writestr("META-INF/container.xml", "")
    book.writestr("chapter.txt", "Voles dig.")
found["labels"] = ec.load_labelled("rows.feather").labels
main("train rows.feather book.epub --method onehot --out run.json".split())
found["command"] = json.load(open("run.json"))["words"]

warm_up.start = lambda: None
def opened(page, **query):
    app = AppTest.from_file("app.py", default_timeout=60).switch_page(f"pages/{page}.py")
    app.query_params, app.session_state["download-vectors"] = query, True
    app.run()
    while app.get("progress"):
        app.run()
    assert not app.exception and not app.error
    return app

train = opened("train", corpus="animals", method="count", run="animals:count")
found["menu"] = [button.proto.label for button in train.get("download_button")]
found["upload"] = opened("files", view="text").get("file_uploader")[0].proto.help

download = vector_file(ec.load_vectors("birds.json.gz"), ".json", "birds")
found["download"] = [download.name, ec.load_vectors(Upload("birds", download.make())).words]
print(json.dumps(found))
"""


def test_a_new_format_is_found_in_the_library_the_command_and_the_app(tmp_path):
    for folder in ("embedcore", "embedui", "pages"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "app.py", tmp_path)
    for registry, (module, source) in ADDED.items():
        (tmp_path / f"{module.replace('.', '/')}.py").write_text(source)
        listed = (ROOT / registry).read_text("utf-8")
        line = f'    "{module}:FORMAT",\n'
        (tmp_path / registry).write_text(listed.replace("= Registry(\n", f"= Registry(\n{line}"), "utf-8")
    (tmp_path / "use.py").write_text(USE)

    done = subprocess.run(
        [sys.executable, "use.py"], cwd=tmp_path, capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert (found["library"], found["bundle"], found["labels"]) == ("hawk", ["owl"], ["a", "b"])
    assert found["command"] == ["otters", "swim", "herons", "wait", "voles", "dig"]
    assert found["menu"][:3] == ["Saved run, to open here again", "JSON vectors", "word2vec text"]
    assert "EPUB, Plain text, Feather, CSV, TSV, JSON Lines, xlsx, Parquet, HTML" in found["upload"]
    assert found["download"] == ["birds.json", ["owl", "hawk"]]


# Each file passes the sniffs of two formats or more, besides the fallback's.
@pytest.mark.parametrize(
    ("registry", "name", "data", "suffix"),
    [
        (TABLE_FORMATS, "a.csv", b'{"text": "otters, swim"}', ".jsonl"),
        (TEXT_FORMATS, "a.xml", b"<?xml version='1.0'?><!doctype html><p>Otters</p>", ".html"),
        (TEXT_FORMATS, "a.csv", b"WEBVTT\n\n00:01.000 --> 00:02.000\nOtters\n", ".srt"),
        (TEXT_FORMATS, "a.conll", b'{"text": "otters"}', ".conllu"),
        (VECTOR_FORMATS, "a.csv", b"0.5,1.5\n2.5,3.5\n", ".tsv"),
    ],
)
def test_precedence_decides_whatever_the_order_of_entries(registry, name, data, suffix):
    file = open_source(Upload(name, data))
    source = (
        VectorFile(file) if registry is VECTOR_FORMATS else TextFile(file, Decoder(), None, False, MARKUP)
    )
    assert sum(format.sniff(source) for format in registry if format.precedence) > 1
    for seed in range(10):
        shuffled = Registry(*random.Random(seed).sample(registry.entries, len(registry.entries)))
        assert shuffled.detect(source).suffixes[0] == suffix


def test_two_formats_cannot_share_a_precedence(monkeypatch):
    monkeypatch.setattr(plain, "TWIN", replace(plain.PLAIN_TEXT, label="Twin"), raising=False)
    with pytest.raises(ValueError, match="Plain text and Twin have the same precedence"):
        Registry(*TEXT_FORMATS.entries, f"{plain.__name__}:TWIN").detect(None)


def test_the_most_specific_signature_names_an_unsupported_file(monkeypatch):
    monkeypatch.setattr(signatures, "UNSUPPORTED", dict(reversed(signatures.UNSUPPORTED.items())))
    with pytest.raises(ec.InputError, match="is a web page"):
        ec.load_vectors(Upload("a.vec", b"<?xml version='1.0'?><!doctype html><p>Not found</p>"))
