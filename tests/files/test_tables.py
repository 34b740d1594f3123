"""Tables as corpora, as labelled texts and as sentence pairs; and tables going out."""

import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embedcore import InputError, load_corpus
from embedcore.io import Upload
from embedcore.io.safe_csv import to_csv
from embedcore.text.labelled import load_labelled
from embedcore.text.loading import read_text
from embedcore.text.parallel import load_parallel

pytestmark = pytest.mark.filterwarnings("error")
TEXTS = ["otters swim at dawn", "herons wait, in reeds", "willows bend very low", "pebbles sink so slowly"]
LABELS = ["pos", "neg", "pos", "neg"]
ROWS = list(zip(TEXTS, LABELS, strict=True))


def delimited(rows, delimiter=",", **options):
    csv.writer(stream := io.StringIO(), delimiter=delimiter, **options).writerows(rows)
    return stream.getvalue()


def upload(text, name="table.csv"):
    return Upload(name, text.encode())


LAYOUTS = {
    "header": [("text", "label"), *ROWS],
    "no header": ROWS,
    "label first": [row[::-1] for row in ROWS],
    "unfamiliar names": [("nr", "opinion", "verdict"), *((i, *row) for i, row in enumerate(ROWS))],
    "ids, no header": [(i, *row) for i, row in enumerate(ROWS)],
    "pandas index": [("", "Text", "Label"), *((i, *row) for i, row in enumerate(ROWS))],
    "pandas without names": [(0, 1), *ROWS],
    "title rows": [("River survey",), (), ("text", "label"), *ROWS],
    "padded title rows": [("River survey", ""), ("Exported", "Monday"), ("", ""), ("text", "label"), *ROWS],
    "title, unfamiliar names": [("River survey",), ("user_opinion", "verdict"), *ROWS],
    "wide title": [
        ("Survey", "March", 2024),
        ("nr", "opinion", "mood"),
        *((i, *r) for i, r in enumerate(ROWS)),
    ],
    "header again": [("text", "label"), *ROWS[:2], ("text", "label"), *ROWS[2:]],
    "links": [
        ("url", "post", "mood"),
        *((f"https://a.example/b/c/d/e/f/{i}", *r) for i, r in enumerate(ROWS)),
    ],
}


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, delimiter):
    table = upload(delimited(LAYOUTS[layout], delimiter))
    labelled = load_labelled(table)
    assert (labelled.texts, labelled.labels) == (TEXTS, LABELS)
    assert list(load_corpus(table).sentences()) == [text.replace(",", "").split() for text in TEXTS]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_workbooks(layout, workbook):
    labelled = load_labelled(workbook([], LAYOUTS[layout]))
    assert (labelled.texts, labelled.labels) == (TEXTS, LABELS)


def test_a_header_that_could_be_data_is_pointed_out():
    with pytest.warns(UserWarning, match="'opinion, verdict' was taken for the header"):
        assert load_labelled(upload(delimited([("opinion", "verdict"), *ROWS]))).texts == TEXTS


def test_a_word_list_that_holds_the_word_text_has_no_header():
    assert load_parallel(upload("cat\tKatze\ntext\tText\ndog\tHund\n")).source == ["cat", "text", "dog"]


def test_labels_across_a_tab_in_a_txt_file_are_not_words():
    assert "pos" not in load_corpus(upload(delimited(ROWS, "\t"), "a.txt")).vocabulary.words
    assert load_corpus(upload("a\tb c\nd\te f\ng\th i\nj\tk l\n", "a.txt")).token_count == 12


def test_a_sheet_that_is_left_out_is_named(workbook):
    with pytest.warns(UserWarning, match="2 sheets"):
        assert load_labelled(workbook([("notes",)], ROWS)).texts == TEXTS


@pytest.mark.parametrize("name", ["a.jsonl", "a.txt"])
@pytest.mark.parametrize("dump", [lambda rows: "\n\n".join(map(json.dumps, rows)), json.dumps])
def test_json(name, dump):
    rows = [{"label": label, "post": {"body": text.replace(" ", "\u2028")}} for text, label in ROWS]
    labelled = load_labelled(upload(dump(rows).replace("\\u2028", "\u2028"), name))
    assert (labelled.texts, labelled.labels, labelled.text_column) == (TEXTS, LABELS, "post.body")


def test_broken_json_names_its_line():
    with pytest.raises(InputError, match="line 3 is not valid JSON"):
        load_corpus(upload('{"text": "a"}\n{"text": "b"}\n{"text": "c', "a.jsonl"))


@pytest.mark.parametrize("header", ["", "text\n", "Survey\n\ntext\n", "review_body\n"])
def test_one_column_keeps_its_commas(header):
    body = "otters swim, herons wait\nwillows bend, and pebbles sink, slowly\nreeds sway, all day\n"
    corpus = load_corpus(upload(header + body))
    assert list(corpus.sentences()) == [line.split() for line in body.replace(",", "").splitlines()]


def test_the_column_is_shown_and_can_be_changed():
    table = upload(delimited(LAYOUTS["header"]), "saved_as.txt")
    reading = read_text(table)
    assert (reading.columns, reading.column, reading.encoding) == (["text", "label"], "text", "utf-8")
    for column in ("label", "LABEL", 1, "1"):
        assert load_corpus(table, column).vocabulary.words == ["pos", "neg"]
    with pytest.raises(InputError, match="Choose from: text, label"):
        load_corpus(table, "body")
    with pytest.raises(InputError, match="plain text"):
        load_corpus(upload("otters swim", "a.txt"), "body")


@pytest.mark.parametrize("delimiter", ",\t")
@pytest.mark.parametrize("cell", ['"herons wait', 'herons" wait', '"herons" wait', '"herons "wait" here"'])
def test_a_stray_quote_harms_no_other_row(cell, delimiter):
    rows = [
        ("text", "label"),
        (cell, "neg"),
        ("otters swim", "pos"),
        ('"willows bend"', "pos"),
        (cell, "neg"),
    ]
    labelled = load_labelled(upload("\n".join(map(delimiter.join, rows))))
    assert labelled.labels == ["neg", "pos", "pos", "neg"]
    assert labelled.texts[1:3] == ["otters swim", "willows bend"]


def test_two_stray_quotes_do_not_pair_up_in_tsv():
    table = upload('text\tlabel\n"otters swim\tpos\nherons wait\tneg\nsix foot 2"\tpos\n')
    assert load_labelled(table).labels == ["pos", "neg", "pos"]


def test_very_long_cell():
    table = upload(delimited([("id", "text"), (1, "otters, swim\n" * 30_000), (2, "herons wait")]))
    assert load_corpus(table).token_count == 60_002


def test_unquoted_commas_go_back_into_the_text():
    table = upload(
        "id,text,label\n" + "".join(f"{i},{text},{label}\n" for i, (text, label) in enumerate(ROWS))
    )
    with pytest.warns(UserWarning, match="line 3"):
        labelled = load_labelled(table)
    assert (labelled.texts, labelled.labels) == (TEXTS, LABELS)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text('abé ,;"\n', min_size=1).filter(str.strip), min_size=1), st.sampled_from(",;"))
def test_whatever_csv_writes_is_read_back(texts, delimiter):
    rows = [("text", "label"), *((text, "x") for text in texts)]
    assert load_labelled(upload(delimited(rows, delimiter))).texts == [" ".join(t.split()) for t in texts]


def test_rows_without_a_label_are_skipped_aloud_and_null_is_a_label():
    with pytest.warns(UserWarning, match="1 row .* line 3"):
        labelled = load_labelled(upload("text,label\notters swim,null\nherons wait,\nnull,NA\n"))
    assert (labelled.texts, labelled.labels) == (["otters swim", "null"], ["null", "NA"])


def test_labels_that_differ_only_in_case_are_pointed_out():
    with pytest.warns(UserWarning, match="'pos' and 'POS'"):
        load_labelled(upload("text,label\notters swim,pos\nherons wait,POS\n"))


@pytest.mark.parametrize("header", ["", "source\ttarget\n", "English\tGerman\n", "left_side\tright_side\n"])
def test_pairs(header):
    body = "Good morning, otter.\tGuten Morgen, Otter.\nThe heron waits here.\tDer Reiher wartet hier.\n"
    pairs = load_parallel(upload(header + body, "pairs.txt"))
    assert pairs.source == ["Good morning, otter.", "The heron waits here."]
    assert pairs.target == ["Guten Morgen, Otter.", "Der Reiher wartet hier."]


def test_pair_columns_by_name_and_by_choice():
    table = upload("id,target,source,fr\n1,der Otter,the otter,la loutre\n2,der Reiher,the heron,le héron\n")
    assert (load_parallel(table).source[0], load_parallel(table).target[0]) == ("the otter", "der Otter")
    assert load_parallel(table, target_column="fr").target == ["la loutre", "le héron"]
    with pytest.raises(InputError, match="different columns"):
        load_parallel(table, None, "fr", "fr")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("source,target\nthe otter,der Otter\nthe heron,\n", "line 3 has one side missing.*2 source and 1"),
        ("the otter\t\nthe heron\tder Reiher\nthe reed\tdas Schilf\n", "line 1 has one side missing"),
        ("source,target\nthe otter,der Otter\nyes, the heron,ja, der Reiher\n", "line 3 has 4 cells"),
        ("the otter\nthe heron\n", "one column"),
        ("source,target\n", "empty"),
    ],
)
def test_refused_pairs(text, cause):
    with pytest.raises(InputError, match=cause):
        load_parallel(upload(text))


@pytest.mark.parametrize("delimiter", ",\t")
def test_no_exported_word_is_a_formula(delimiter):
    words = ["=1+1", "+a", "-a", "@a", "\t=a", " =a", 'a;=1,"b', "möwe"]
    data = to_csv({"=word": words, "score": np.linspace(-1, 2.5, 8), "n": [None, *range(-3, 4)]}, delimiter)
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))
    assert data.startswith(b"\xef\xbb\xbf")
    assert [row[0] for row in rows] == ["'=word", *(f"'{word}" for word in words[:6]), *words[6:]]
    assert [row[1:] for row in rows[1:3]] == [["-1.0", ""], ["-0.5", "-3"]]
