"""Arrow reads a large CSV's regular rows. It must agree with the reader of irregular ones."""

import csv
import io
import warnings

import numpy as np
import pandas as pd
import pytest

import embedcore as ec
from embedcore.vectors.formats import regular_rows

ODD = [",", '"', 'a"b', " padded", "1,000", "=1+1", "nan", "null", "猫", "007", "a;b", "tab\there"]
WORDS = [f"w{i}" for i in range(40)] + ODD + [f"x{i}" for i in range(40)]
MATRIX = np.random.default_rng(0).normal(size=(len(WORDS), 4)).astype(np.float32)
FRAME = pd.DataFrame(MATRIX, pd.Index(WORDS, name="word"), list("abcd"))
PLAIN = FRAME.to_csv()
FILES = {
    "pandas": PLAIN,
    "no header": FRAME.to_csv(header=False),
    "no header, with a mark": "\ufeff" + FRAME.to_csv(header=False),
    "row numbers": FRAME.reset_index().to_csv(),
    "unnamed words after row numbers": FRAME.reset_index().to_csv(header=False),
    "R": FRAME.to_csv(quoting=csv.QUOTE_NONNUMERIC),
    "all quoted": FRAME.to_csv(quoting=csv.QUOTE_ALL),
    "semicolons": FRAME.to_csv(sep=";"),
    "decimal commas": FRAME.to_csv(sep=";", decimal=","),
    "a column of text first": FRAME.assign(tag="noun")
    .reset_index()[["tag", "word", *"abcd"]]
    .to_csv(index=False),
    "a column of text second": FRAME.assign(tag="noun")[["tag", *"abcd"]].to_csv(),
    "a column of text last": FRAME.assign(tag="noun").to_csv(),
    "CRLF and blank lines": PLAIN.replace("\n", "\r\n").replace("x20,", "\r\nx20,") + "\r\n",
    "CR": PLAIN.replace("\n", "\r"),
    "a title": "My vectors\n\n" + PLAIN,
    "totals": PLAIN + "Total,,,,3\n",
    "a stray quote": PLAIN.replace("x5,", '"x5,').replace("x9,", '"x"9,'),
    "a space before a quote": PLAIN.replace("x5,", ' "x5",'),
    "two lines in a cell": PLAIN.replace("x5,", '"x\n5",'),
    "a missing number": PLAIN.replace(f"{MATRIX[70, 1]!s}", ""),
    "NaN": PLAIN.replace(f"{MATRIX[70, 1]!s}", "nan"),
    "a short row": PLAIN.replace(f",{MATRIX[70, 1]!s}", ""),
}


def outcome(path, limit):
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        try:
            vectors = ec.load_vectors(path, limit=limit)
        except ec.InputError as error:
            return str(error)
    return vectors.words, vectors.matrix.tolist(), [str(warning.message) for warning in heard]


@pytest.mark.parametrize("limit", [None, 60])
@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_the_same_whatever_its_size(tmp_path, monkeypatch, name, limit):
    (path := tmp_path / "vectors.csv").write_bytes(FILES[name].encode())
    expected = outcome(path, limit)
    monkeypatch.setattr(regular_rows, "PART_BYTES", 300)
    assert outcome(path, limit) == expected


def test_arrow_reads_all_of_what_embedcore_wrote(tmp_path, monkeypatch):
    ec.Vectors(WORDS, MATRIX).save(path := tmp_path / "vectors.csv")
    monkeypatch.setattr(regular_rows, "PART_BYTES", 300)
    monkeypatch.setattr(regular_rows, "records", lambda lines, _: csv.reader(io.StringIO(next(lines, ""))))
    assert outcome(path, None) == (WORDS, MATRIX.tolist(), [])
