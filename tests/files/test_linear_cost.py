"""Awkward files cost time in proportion to their size, and a `limit` spares reading the rest."""

import gzip
import io
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import embedcore as ec
from embedcore.io import Upload
from embedcore.io.source import open_source
from embedcore.resources.limits import MB
from embedcore.vectors import loading

# Each of these takes minutes if its cost is quadratic. Together they need a few seconds.
AWKWARD = r"""
import resource, warnings
import embedcore as ec
from embedcore.io import Upload

warnings.simplefilter("ignore")
load_corpus, load_labelled, load_word_pairs, load_vectors = (
    ec.load_corpus, ec.load_labelled, ec.load_word_pairs, ec.load_vectors
)
held = 1024 * int(open("/proc/self/status").read().split("VmData:")[1].split()[0])
resource.setrlimit(resource.RLIMIT_DATA, (held + 400_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

def file(name, text):
    return Upload(name, text.encode())

stacked = "x" + "\u0301\u0316" * 300_000
kept = "x" + "\u0316" * 15 + "\u0301" * 15
corpus = load_corpus(file("a.txt", "x" + "\u0301\u0316" * 45_000 + " otter"))
assert corpus.sentence(0) == [kept, "otter"] and corpus.tokenise(stacked)[0] == kept
assert load_labelled(file("a.csv", f"text,label\n{stacked},a\notter,b\n")).texts == [kept, "otter"]
assert load_word_pairs(file("a.csv", f"{stacked},otter,1\n")) == [(kept, "otter", 1)]
assert len(load_labelled(file("a.csv", "text,label\n" + 'a","b\n' * 50_000)).texts) == 50_000
assert load_corpus(file("a.txt", "🇳🇿" * 200_000), split="social").token_count == 200_000
assert load_corpus(file("a.txt", "ab-\ncd " * 100_000)).token_count == 100_000
wide = "word" + ",d" * 100_000 + "\n" + "a" + ",x,0.5" * 50_000 + "\n"
assert load_vectors(file("a.csv", wide)).dim == 50_000
for refused in (
    lambda: load_word_pairs(file("a.csv", "a,b" + ",1" * 200_000)),
    lambda: ec.Corpus.from_texts(["a " * 10_000], dictionary=["a " * 5000 + "b"]),
):
    try:
        refused()
    except ec.InputError as error:
        assert "more than" in str(error)
    else:
        raise AssertionError
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_awkward_files_under_a_cap_on_memory_and_processor_time():
    done = subprocess.run(
        [sys.executable, "-c", AWKWARD], cwd=Path(__file__).parents[2], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


ROWS, DIM = 12_000, 256
WORDS = [f"wörd{i}" for i in range(ROWS)]
MATRIX = np.random.default_rng(0).integers(1000, 9999, (ROWS, DIM)).astype(np.float32) / 8


def lines(row, header="", encoding="utf-8"):
    """Only the first rows have their own numbers, which is quicker."""
    rows = [row([str(number) for number in vector]) for vector in MATRIX[:10].tolist()]
    return (header + "".join(f"{word}{rows[i % 10]}\n" for i, word in enumerate(WORDS))).encode(encoding)


def npy(matrix):
    np.save(stream := io.BytesIO(), matrix)
    return stream.getvalue()


FORMATS = {
    "a.csv": lambda: lines(lambda cells: "," + ",".join(cells)),
    "excel.csv": lambda: lines(lambda cells: ";" + ";".join(cells).replace(".", ","), "Exported on Monday\n"),
    "cell.csv": lambda: lines(lambda cells: ',"[' + "\n ".join(cells) + ']"', "word,vector\n"),
    "a.txt": lambda: lines(lambda cells: " " + " ".join(cells)),
    "utf16.txt": lambda: lines(lambda cells: " " + " ".join(cells), encoding="utf-16"),
    "utf16.csv": lambda: lines(lambda cells: "," + ",".join(cells), encoding="utf-16"),
    "a.bin": lambda: (
        b"%d %d\n" % MATRIX.shape
        + b"".join(f"{w} ".encode() + MATRIX[i].tobytes() for i, w in enumerate(WORDS))
    ),
    "a.npy": lambda: npy(MATRIX),
    "a.npy.gz": lambda: gzip.compress(npy(MATRIX), 0),
    "columns.npy": lambda: npy(np.asfortranarray(MATRIX)),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FORMATS)
def test_a_limit_reads_only_the_start(name, monkeypatch):
    data, read = FORMATS[name](), []

    class Counted(io.BytesIO):
        def read(self, size=-1):
            read.append(len(part := super().read(size)))
            return part

        read1 = read

    def counted(source):
        return replace(open_source(source), open_stored=lambda: Counted(data))

    monkeypatch.setattr(loading, "open_source", counted)
    labels = Upload("words.txt", "\n".join(WORDS).encode()) if ".npy" in name else None
    vectors = ec.load_vectors(Upload(name, data), labels, limit=10)
    assert vectors.words == WORDS[:10] and np.array_equal(vectors.matrix, MATRIX[:10])
    assert len(data) > 12 * MB and sum(read) < len(data) / 3


def test_a_limit_stops_within_a_workbook(workbook, lower_limits):
    book = workbook([(f"w{i}", *[0.5] * 20) for i in range(2000)])
    lower_limits(run_bytes=9 * MB)
    assert ec.load_vectors(book, limit=2).words == ["w0", "w1"]
    with pytest.raises(ec.InputError, match="memory"):
        ec.load_vectors(book)


@pytest.mark.parametrize("mark", [" ", "\t", ","])
@pytest.mark.parametrize("spelling", ["{:.6f}", "{!r}"])
def test_a_file_cut_inside_its_last_number_is_refused(mark, spelling):
    matrix = np.random.default_rng(0).normal(size=(40, 30))
    rows = (mark.join([f"w{i}", *map(spelling.format, row)]) for i, row in enumerate(matrix.tolist()))
    whole = "\n".join(rows).encode()
    assert np.allclose(ec.load_vectors(Upload("a", whole)).matrix, matrix, atol=1e-6)
    cut = whole[: whole.rindex(b".") + 3]
    with pytest.raises(ec.InputError, match="cut off inside its last number"):
        ec.load_vectors(Upload("a", cut))
    assert len(ec.load_vectors(Upload("a", cut + b"\n"))) == 40
    assert len(ec.load_vectors(Upload("a", cut), limit=5)) == 5
