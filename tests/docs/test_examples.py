"""Every Python example in the README and the docs runs. The blocks of one file share their names."""

import gzip
import re
import textwrap
from pathlib import Path

import pandas as pd
import pytest

import embedcore as ec

ROOT = Path(__file__).parents[2]
FENCE = re.compile(r"^ *```(?:python|py)\b[^\n]*\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def blocks(path):
    """Each is padded to its place in the file, so that a traceback shows the right line."""
    text = path.read_text("utf-8")
    return [
        "\n" * text.count("\n", 0, found.start(1)) + textwrap.dedent(found[1])
        for found in FENCE.finditer(text)
    ]


PAGES = [path for path in (ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))) if blocks(path)]


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """The files that the examples take a reader to have."""
    monkeypatch.chdir(tmp_path)
    Path("reviews.csv").write_text("stars,body\n5,The café was lovely.\n1,The soup was cold.\n", "cp1252")
    Path("a.txt").write_text("The cat sleeps in the house.\n")
    Path("b.jsonl.gz").write_bytes(gzip.compress(b'{"text": "The dog chases a ball."}\n'))
    Path("folder").mkdir()
    Path("folder", "c.txt").write_text("The owl hunts at night.\n")


@pytest.fixture
def one_epoch(monkeypatch):
    """An example that leaves the epochs to their default need not wait for them all."""
    train = ec.train
    monkeypatch.setitem(vars(ec), "train", lambda *given, **named: train(*given, **{"epochs": 1} | named))


@pytest.fixture
def addresses(monkeypatch):
    """A small stand-in with the same columns takes the place of the download."""
    text = "Welfare and security need work. Freedom from poverty needs jobs number {}. " * 3
    rows = [(text.format(i, i + 1, i + 2), 1950 + i, ("Democratic", "Republican")[i % 2]) for i in range(40)]
    frame, load = pd.DataFrame(rows, columns=["text", "year", "party"]), ec.load_corpus

    def load_corpus(source, *given, **named):
        return ec.Corpus.from_frame(frame) if source == "state_union" else load(source, *given, **named)

    monkeypatch.setitem(vars(ec), "load_corpus", load_corpus)


def test_the_examples_are_found():
    assert {"README.md", "library.md"} <= {path.name for path in PAGES}


@pytest.mark.usefixtures("readers_folder", "one_epoch", "addresses")
@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_the_examples_run(path):
    names = {"__name__": "__main__"}
    for block in blocks(path):
        exec(compile(block, str(path), "exec"), names)
    assert any(not name.startswith("__") for name in names), "the examples imported and defined nothing"
