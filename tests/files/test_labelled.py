"""Labelled texts in fastText's format, in folders, and among many columns."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embedcore import InputError, load_labelled
from embedcore.io import Upload

pytestmark = pytest.mark.filterwarnings("error")
TEXTS = ["herons wait, and wait", "pebbles sink so slowly", "möwen fly at dawn", 'willows "bend" very low']
LABELS = ["neg", "neg", "pos", "pos"]
ROWS = list(zip(TEXTS, LABELS, strict=True))
FOLDERS = {f"{label}/{i}.txt": text for i, (text, label) in enumerate(ROWS)}


def upload(text, name="a.txt", encoding="utf-8"):
    return Upload(name, text.encode(encoding))


def rows(labelled):
    return list(zip(labelled.texts, labelled.labels, strict=True))


@pytest.fixture(params=["folder", "zip", "zip from Windows"])
def packed(request, tmp_path, zipped):
    def pack(members):
        if request.param != "folder":
            mark = "/" if request.param == "zip" else "\\"
            return zipped({name.replace("/", mark): text for name, text in members.items()})
        for name, text in members.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
        return tmp_path

    return pack


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "line",
    [
        *("__label__{1} {0}\n", "__label__{1}\t{0}\r\n\r\n", "{0} __label__{1}\r", "{0}\t__label__{1}\n"),
        *("__label__{1} , {0}\n", "__label__{1}, {0}\n", '"__label__{1} {2}"\n', '__label__{1},"{2}"\n'),
    ],
)
def test_fasttext(line, encoding):
    content = "".join(line.format(text, label, text.replace('"', '""')) for text, label in ROWS)
    assert rows(load_labelled(upload(content, encoding=encoding))) == ROWS


def test_fasttext_labels_in_a_table_with_a_header():
    content = "label\ttext\n" + "".join(f"__label__{label}\t{text}\n" for text, label in ROWS)
    assert rows(load_labelled(upload(content))) == ROWS


@pytest.mark.parametrize(
    ("line", "warning", "more"),
    [
        ("__label__c __label__a reeds sway", "line 3, has several labels", [("reeds sway", "c")]),
        ("reeds sway", "no text or no label, on line 3", []),
        ("__label__c", "no text or no label, on line 3", []),
    ],
)
def test_fasttext_lines_without_one_label(line, warning, more):
    with pytest.warns(UserWarning, match=warning):
        labelled = load_labelled(upload(f"__label__a otters swim\n__label__b herons wait\n{line}\n"))
    assert rows(labelled) == [("otters swim", "a"), ("herons wait", "b"), *more]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.text('ab ,;"|\t\u2028'), st.sampled_from(["1", "a-b", "好"])), min_size=1))
def test_any_text_follows_a_fasttext_label(examples):
    examples = [(" ".join(f"x{text}".split()), label) for text, label in examples]
    content = "".join(f"__label__{label} {text}\n" for text, label in examples)
    assert rows(load_labelled(upload(content), encoding="utf-8")) == examples


@pytest.mark.parametrize("root", ["", "data/", "data/train/"])
def test_one_folder_a_class(packed, root):
    members = {root + name: text.replace(" ", "\r\n", 1) for name, text in FOLDERS.items()}
    assert rows(load_labelled(packed(members | {"README": "About", f"{root}pos/.DS_Store": "x"}))) == ROWS


def test_a_class_may_have_folders_of_its_own(packed):
    assert (
        rows(load_labelled(packed({n.replace("/", "/2020/"): text for n, text in FOLDERS.items()}))) == ROWS
    )


def test_the_layout_of_the_imdb_download(packed):
    members = {f"aclImdb/{split}/{name}": t for split in ("test", "train") for name, t in FOLDERS.items()}
    extras = ["README", "imdb.vocab", "train/urls_pos.txt", "train/labeledBow.feat", "train/unsup/0_0.txt"]
    with pytest.warns(UserWarning) as caught:
        labelled = load_labelled(packed(members | {f"aclImdb/{name}": "other" for name in extras}))
    assert rows(labelled) == 2 * ROWS
    assert "under test, train were read as one set" in str(caught[0].message)
    assert "skipped 4 files that are in no class" in str(caught[1].message)


def test_files_in_a_legacy_encoding_get_one_warning(zipped):
    text = "Die Möwe fliegt früh über die Dächer, während der Bäcker Brötchen für die Gäste bäckt."
    with pytest.warns(UserWarning, match="3 more files were read in an encoding") as caught:
        assert load_labelled(zipped(dict.fromkeys(FOLDERS, text.encode("cp1252")))).texts == [text] * 4
    assert len(caught) == 1


def test_files_without_text_are_skipped_aloud(packed):
    with pytest.warns(UserWarning, match="skipped 2 files without readable text.*is an image"):
        assert rows(load_labelled(packed(FOLDERS | {"neg/a.gif": "GIF89a", "pos/b.txt": " \n"}))) == ROWS


@pytest.mark.parametrize(
    "names",
    [("a.txt", "b.txt"), ("pos/a.txt", "pos/b.txt"), ("train/a.txt", "test/a.txt"), ("a/a.csv", "b/b.csv")],
)
def test_files_that_are_not_classes(packed, names):
    with pytest.raises(InputError, match=r"2 files, including .* a folder for each"):
        load_labelled(packed(dict.fromkeys(names, "otters swim")))


def test_folders_have_no_columns_and_count_towards_the_limit(packed, lower_limits):
    with pytest.raises(InputError, match="no columns"):
        load_labelled(packed(FOLDERS), label_column="label")
    lower_limits(text_bytes=50)
    with pytest.raises(InputError, match="limit is 50 bytes"):
        load_labelled(packed(FOLDERS))


def test_a_table_beside_a_readme(zipped):
    table = "".join(f"{text}\t{label}\n" for text, label in ROWS)
    assert rows(load_labelled(zipped({"a.tsv": table, "README.md": "About", "LICENSE": "Free"}))) == ROWS


def table(**columns):
    """Twelve rows, whose cells repeat the characters given for each column."""
    lines = [[f"otters swim at dawn {i}", *(c[i % len(c)] for c in columns.values())] for i in range(12)]
    return upload("\n".join(map(",".join, [["text", *columns], *lines])), "a.csv")


@pytest.mark.parametrize(
    "name", ["airline_sentiment", "Star Rating", "goldLabel", "class_name", "userrating"]
)
@pytest.mark.parametrize(
    ("other", "cells"),
    [
        *(
            ("verified", "yn"),
            ("operating_system", "ab"),
            ("rating_count", "12"),
            ("sentiment_confidence", "01"),
        ),
        *(("label_gold", "ab          "), ("label_source", "a"), ("label_note", " ")),
    ],
)
def test_a_name_that_contains_a_word_for_label_wins(name, other, cells):
    assert load_labelled(table(**{other: cells, name: "abc", "last": "xy"})).label_column == name


@pytest.mark.parametrize(
    ("columns", "taken", "other"),
    [
        ({"category": "ab", "star_rating": "123"}, "star_rating", "category"),
        ({"a": "xyz", "b": "xy"}, "b", "a"),
    ],
)
def test_a_choice_among_labels_is_pointed_out(columns, taken, other):
    with pytest.warns(UserWarning, match=f"from '{taken}', not from {other}.*option label_column"):
        assert load_labelled(table(**columns)).label_column == taken
    assert load_labelled(table(**columns), label_column=other).label_column == other
