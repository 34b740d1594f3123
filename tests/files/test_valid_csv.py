"""Whatever pandas or the csv module writes is read back, and stray quotes join no rows."""

import csv
import random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import embedcore as ec
from embedcore.io import Upload
from embedcore.io.source import open_source
from embedcore.io.table import read_table

pytestmark = pytest.mark.filterwarnings("error")
CLAUSES = ["the otters swim", "herons wait", 'we said "no"', "1,000 reeds bend", "the weir holds; it is old"]


def speeches(count=6, lines=400):
    choose = random.Random(0).choices
    return [
        "\n".join(", ".join(choose(CLAUSES, k=i % 3 + 1)) + "." for i in range(lines)) for _ in range(count)
    ]


def written(frame, name="table.csv", **options):
    return Upload(name, frame.to_csv(**options).encode())


def rows_of(upload):
    return [cells for _, cells in read_table(open_source(upload), "utf-8").rows()]


@pytest.mark.parametrize("name", ["speeches.csv", "speeches.txt"])
@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("sep", ",;\t|")
def test_cells_of_many_lines(sep, index, name):
    frame = pd.DataFrame({"year": range(1950, 1956), "text": speeches(), "party": ["left", "right"] * 3})
    upload = written(frame, name, sep=sep, index=index)
    labelled = ec.load_labelled(upload, label_column="party")
    assert labelled.texts == [" ".join(text.split()) for text in frame.text]
    assert labelled.labels == list(frame.party)
    if sep != "|" or name.endswith(".csv"):
        assert ec.load_corpus(upload).documents.year.tolist() == list(map(str, frame.year))


@pytest.mark.parametrize("sep", ",;\t")
@pytest.mark.parametrize("columns", [["text"], ["text", "label"], ["label", "text"]])
def test_cells_of_many_lines_without_a_header(sep, columns):
    frame = pd.DataFrame({"text": speeches(), "label": ["left", "right"] * 3})[columns]
    assert rows_of(written(frame, sep=sep, index=False, header=False)) == frame.values.tolist()


def test_a_cell_of_300_000_lines():
    frame = pd.DataFrame({"id": ["1", "2"], "text": ["a\n" * 300_000, "herons wait"]})
    assert rows_of(written(frame, index=False)) == frame.values.tolist()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.lists(
            st.sampled_from([*',;\t|"#', "\n", "\r\n", " ", "otter", "é", "水獭", "12", "0.5"]), min_size=1
        )
        .map("".join)
        .filter(str.strip),
        min_size=1,
    ),
    st.permutations(["text", "label", "date"]),
    st.integers(1, 3),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_whatever_pandas_writes_is_read_back(texts, order, width, sep, quoting, end):
    columns = [name for place, name in enumerate(order) if place < width or name == "text"]
    frame = pd.DataFrame({"text": texts, "label": "pos", "date": "2024-03-01"})[columns]
    found = rows_of(written(frame, sep=sep, index=False, quoting=quoting, lineterminator=end))
    assert [[cell.strip() for cell in row] for row in found] == frame.map(str.strip).values.tolist()


@pytest.mark.parametrize("first", [{"label": [1, 0, 1, 0]}, {"id": [1, 2, 3, 4]}])
def test_a_numbered_list_in_a_cell_is_not_rows(first):
    texts = ["很好,很快", "优点\n1,质量好\n2,物流快", "缺点\n1,太贵", "一般"]
    assert [row[1] for row in rows_of(written(pd.DataFrame(first | {"text": texts}), index=False))] == texts


@pytest.mark.parametrize("sep", ",;\t")
@pytest.mark.parametrize("labels", [("pos", "neg"), ("1", "0")])
@pytest.mark.parametrize("columns", ["text label", "label text", "id text label", "id text"])
@pytest.mark.parametrize("apart", [1, 2, 70])
def test_two_stray_quotes_join_no_rows(sep, labels, columns, apart):
    rows = [{"id": str(i), "text": f"otter {i} swims", "label": labels[i % 2]} for i in range(100)]
    rows[12]["text"], rows[12 + apart]["text"] = '"herons wait', 'six foot 2"'
    table = [[row[name] for name in columns.split()] for row in rows]
    lines = map(sep.join, [columns.split(), *table])
    assert rows_of(Upload("a.csv", "\n".join(lines).encode())) == table


def test_two_stray_quotes_in_a_table_of_three_rows():
    table = Upload("a.csv", b'text,label\n"otters swim,pos\nherons wait,neg\nsix foot 2",pos\n')
    assert ec.load_labelled(table).labels == ["pos", "neg", "pos"]


def test_two_stray_quotes_in_sentence_pairs():
    pairs = [
        ("The otter swims.", "Der Otter schwimmt."),
        ('"Wait here.', "Warte hier."),
        ('Go on."', "Geh nur."),
    ]
    found = ec.load_parallel(Upload("a.tsv", "\n".join(map("\t".join, [("en", "de"), *pairs])).encode()))
    assert list(zip(found.source, found.target, strict=True)) == pairs


def test_a_real_cell_of_several_lines_after_a_stray_quote():
    table = Upload("a.csv", b'text,label\n"otters swim,pos\nreeds bend,neg\n"herons\nwait",pos\n')
    assert ec.load_labelled(table).texts == ['"otters swim', "reeds bend", "herons wait"]
