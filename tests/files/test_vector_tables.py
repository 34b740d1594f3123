"""Vectors as R, pandas and spreadsheets write them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedcore import InputError, Vectors, load_vectors
from embedcore.io import Upload
from embedcore.vectors.formats.saving import export

pytestmark = pytest.mark.filterwarnings("error")
WORDS = ["otter", "sea möwe", "1987"]
MATRIX = np.float32([[0.5, -0.25, 0.125], [-0.75, 1.5, 0.375], [0.625, 0.875, -1.25]])
ODD_WORDS = st.lists(st.text("ab ,;\"[(1.\\'=", min_size=1, max_size=4), min_size=3, max_size=3, unique=True)
CELLS = {
    "list": lambda row: str(row.tolist()),
    "array": str,
    "array's repr": repr,
    "list of scalars": lambda row: str(list(row)),
    "tuple": lambda row: str(tuple(row.tolist())),
    "tensor": lambda row: f"tensor([{row.tolist()}])",
    "postgres": lambda row: "{" + ",".join(map(str, row)) + "}",
    "spaces": lambda row: " ".join(map(str, row)),
    "commas": lambda row: ",".join(map(str, row)),
}


def load(text, limit=None):
    return load_vectors(Upload("a.csv", text.encode() if isinstance(text, str) else text), limit=limit)


def lines(template, mark, words=WORDS, matrix=MATRIX):
    rows = enumerate(zip(words, matrix, strict=True), 1)
    return "".join(mark.join([template.format(word, i), *map(str, row)]) + "\r\n" for i, (word, row) in rows)


def assert_whole(vectors, words=WORDS, matrix=MATRIX):
    assert vectors.words == words
    np.testing.assert_array_equal(vectors.matrix, matrix)


@pytest.mark.parametrize("mark", " \t")
@pytest.mark.parametrize(
    ("header", "word"),
    [("", '"{0}"'), ('"V1" "V2" "V3"\n', '"{0}"'), ('"word" "X1" "X2" "X3"\n', '"{1}" "{0}"')],
)
def test_r_quotes_every_word(header, word, mark):
    assert_whole(load(header.replace(" ", mark) + lines(word.replace(" ", mark), mark)))


@given(ODD_WORDS.filter(lambda words: "\\" not in "".join(words)))
def test_any_word_inside_rs_quotes(words):
    escaped = [word.replace('"', '\\"') for word in words]
    assert_whole(load('"V1" "V2" "V3"\n' + lines('"{0}"', " ", escaped)), words)


def test_quotes_on_some_words_belong_to_the_words():
    assert load('"a" 0.5 0.25\nb 0.5 0.75\n').words == ['"a"', "b"]
    assert load('2 2\n"a" 0.5 0.25\nb 0.5 0.75\n').words == ['"a"', "b"]


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("options", [{}, {"sep": "\t", "index": False}, {"sep": ";", "header": False}])
def test_a_vector_in_one_cell(cell, options):
    matrix = np.tile(MATRIX, 20)  # NumPy breaks these into lines
    text = pd.DataFrame({"term": WORDS, "embedding": map(CELLS[cell], matrix)}).to_csv(**options)
    if (cell, options.get("sep")) == ("spaces", "\t"):
        text = text.partition("\n")[2]  # it is GloVe's format
    assert_whole(load(text), matrix=matrix)
    assert_whole(load(text, limit=2), WORDS[:2], matrix[:2])


@given(
    ODD_WORDS.filter(lambda words: all(w == w.strip() and w[0] != "'" for w in words)),
    st.sampled_from(list(CELLS)),
)
def test_any_word_beside_its_cell(words, cell):
    frame = pd.DataFrame({"word": words, "vector": map(CELLS[cell], MATRIX)})
    assert_whole(load(frame.to_csv(index=False)), words)


def test_other_columns_beside_the_cell_are_kept_as_labels(workbook):
    columns = {"embedding": MATRIX.tolist(), "kind": list("aab"), "Wort": WORDS}
    with pytest.warns(UserWarning, match="from 'Wort', not from kind.*the name word"):
        vectors = load(pd.DataFrame(columns).to_csv())
    assert_whole(vectors)
    assert vectors.origin.metadata == {"kind": list("aab")}
    assert_whole(load_vectors(workbook(zip(WORDS, map(str, MATRIX), strict=True))))


@pytest.mark.parametrize("options", [{}, {"index": False, "sep": "\t"}, {"sep": ";", "decimal": ","}])
def test_a_column_named_word_may_stand_anywhere(options):
    frame = pd.DataFrame(MATRIX).assign(word=WORDS)
    assert_whole(load(frame.to_csv(**options)))
    with pytest.warns(UserWarning, match="columns of text were left out: kind"):
        assert_whole(load(frame.assign(kind=list("aab")).to_csv(**options)))


def test_two_columns_of_vectors():
    with pytest.warns(UserWarning, match="from 'u', not from v"):
        assert_whole(load(pd.DataFrame({"word": WORDS, "u": list(MATRIX), "v": list(-MATRIX)}).to_csv()))


@pytest.mark.parametrize("line", [2, 4])
@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("[0.5 ... 1.5]", "line {} was shortened"),
        ("[0.5, x, 1]", "line {} has 'x'"),
        ("[0.5, 1]", "instead of"),
    ],
)
def test_faulty_cells(cell, cause, line):
    cells = MATRIX.tolist()
    cells[line - 2] = cell
    with pytest.raises(InputError, match=cause.format(line)):
        load(pd.DataFrame({"word": WORDS, "vector": cells}).to_csv())


@pytest.mark.parametrize("template", ['"({1}, {1})"', '{1},"({1}, {1})"'])
def test_words_in_brackets_are_no_vectors(template):
    assert_whole(load(lines(template, ",")), ["(1, 1)", "(2, 2)", "(3, 3)"])


@pytest.mark.parametrize("header", ["", "word,dim_1,dim_2,dim_3\r\n"])
def test_padded_words_are_trimmed(header):
    assert_whole(load(header + lines(" {0}\xa0 ", ", ")))


def test_padding_that_tells_words_apart_stays():
    with pytest.warns(UserWarning, match="' otter', kept its spaces"):
        assert_whole(load(lines('"{0}"', ",", ["otter", " otter", "a "])), ["otter", " otter", "a"])


@given(ODD_WORDS, st.sampled_from(["Total", " pad\xa0", "[0.5, 1.5]", "a\n b"]))
def test_our_own_csv_loads_unchanged(words, last):
    words = [*words[:2], last]
    assert_whole(load(export(Vectors(words, MATRIX), ".csv")[".csv"]), words)


@pytest.mark.parametrize(
    ("header", "mark", "total"),
    [("word,dim_1,dim_2,dim_3\n", ",", "Total,0.375,2.125,-0.75"), ("", "\t", "total\t0.375\t2.125\t-0.75")],
)
def test_a_row_of_sums_is_no_word(header, mark, total):
    text = header + lines("{0}", mark) + total
    with pytest.warns(UserWarning, match="holds the sums of the others, and was skipped"):
        assert_whole(load(text))
    assert_whole(load(text, limit=3))


def test_a_row_that_only_looks_like_totals_is_pointed_out():
    text = lines("{0}", ",") + "Grand Total,1,2,3"
    with pytest.warns(UserWarning, match="looks like a row of totals.*option limit.* to 3"):
        assert len(load(text)) == 4
    assert_whole(load(text, limit=3))


def test_total_as_a_word_and_as_a_row_without_numbers():
    assert load(lines("{0}", ",", ["Total", "a", "total"])).words == ["Total", "a", "total"]
    with pytest.warns(UserWarning, match="line 4, 'Total', was taken for a row of totals"):
        assert_whole(load(lines("{0}", ",") + "Total,,2.125,\n"))


@pytest.mark.parametrize("form", ["columns", "one cell", "workbook"])
def test_vectors_may_be_wider_than_a_table_of_texts(form, workbook):
    matrix = np.random.default_rng(0).normal(size=(2, 2100 if form == "workbook" else 4096))
    if form == "workbook":
        vectors = load_vectors(workbook([[word, *row] for word, row in zip("ab", matrix, strict=True)]))
    else:
        frame = pd.DataFrame(matrix if form == "columns" else {"v": matrix.tolist()}, index=["a", "b"])
        vectors = load(frame.add_prefix("V").to_csv())
    assert_whole(vectors, ["a", "b"], np.float32(matrix))


def test_a_column_of_counts_beside_the_numbers_is_no_dimension(tmp_path):
    (path := tmp_path / "own.csv").write_text("word,count,x,y\ncat,120,0.5,1.5\ndog,80,-0.5,2.5\n")
    with pytest.warns(UserWarning, match="not dimensions of the vectors, and were left out: count"):
        assert load_vectors(path)["cat"].tolist() == [0.5, 1.5]
    path.write_text("word,count,votes\nthey,3,2\nwe,1,0\n")
    assert load_vectors(path)["they"].tolist() == [3, 2]
