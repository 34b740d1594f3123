import pandas as pd
import pytest

import embedcore as ec
from embedcore.record.provenance import Provenance
from embedcore.record.script import contrast_script

POSTS = pd.DataFrame(
    {
        "text": [f"otter {'swims' if i % 2 else 'waits'} here" for i in range(24)],
        "user_created": ["2009-01-15", "2010-01-15"] * 12,
        "date": [f"{1 + i % 2:02}/{1 + i // 2:02}/2021" for i in range(24)],
        "stars": ["NA", *range(1, 24)],
    }
)


@pytest.fixture
def posts(visitor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    POSTS.to_csv("posts.csv", index=False)
    visitor.open("files")
    return visitor.session.add_corpus(ec.load_corpus("posts.csv"), Provenance(files=["posts.csv"]))


def choose(visitor, label, value):
    next(box for box in visitor.app.selectbox if box.label == label).set_value(value)
    visitor.settle()


def test_a_type_is_corrected_and_filtered_rows_make_a_corpus_that_a_script_repeats(visitor, posts):
    visitor.open("files", view="table", corpus=posts)
    assert "dated by the column **date**" in visitor.text and "02/01/2021" in visitor.app.warning[
        0
    ].value.replace("\\", "")
    choose(visitor, "Column type", "day-first")
    assert not visitor.app.warning and visitor.rows("table-columns")[1][4] == "2021-01-01..2021-12-02"

    visitor.set(filter1="month").set(keep1="2021-01..2021-03").set(filter2="stars").set(keep2="1-4")
    assert "**4 documents** of 24" in visitor.text and "1 document has no value" in visitor.text
    visitor.click("Use as a new corpus")
    smaller = visitor.session.corpora[added := visitor.query["added"]]
    assert smaller.table.stars.tolist() == [1, 2, 3, 4] and smaller.table.date.dt.month.tolist() == [
        1,
        2,
        2,
        3,
    ]
    assert smaller.concordance("swims").source.tolist() == ["posts.csv, row 3", "posts.csv, row 5"]
    python, _ = contrast_script([(visitor.session.provenance_of(added), smaller)], "stars", [])
    exec(python.partition("result =")[0], made := {})
    assert made["corpus"].digest == smaller.digest and len(visitor.session.corpora[posts].table) == 24


def test_contrast_says_which_date_it_took_and_what_it_left_out(visitor, posts):
    visitor.open("contrast", corpus=posts, by="stars")
    assert "1 document has no value for “stars”" in visitor.text
    visitor.open("contrast", corpus=posts, by="date")
    choose(visitor, "Column type", "day-first")
    visitor.open(
        "contrast", corpus=posts, view="periods", by="month", periods="quarter", word="otter", near="swims"
    )
    assert "The month is taken from the column “date”" in visitor.text and not visitor.errors
    assert visitor.session.corpora[posts].part("quarter", "2021Q4").sentence_count == 6
    visitor.open("contrast", corpus=posts, by="month")
    choose(visitor, "Date column", "user_created")
    assert "The month is taken from the column “user" in visitor.text
