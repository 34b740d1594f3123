"""Readers that learn what a file holds as they go, and stop before it fills the memory."""

import pytest

import embedcore as ec
from embedcore.io import Upload
from embedcore.resources import limits
from embedcore.resources.limits import MB
from embedcore.text.loading import read_text
from tests.peaks.files import workbook
from tests.peaks.methods import spelled


def test_one_far_cell_adds_nothing_to_the_other_rows():
    archive = read_text(Upload("far.xlsx", workbook(300, [(5, 2000)]))).archive
    assert archive.nbytes < 300 * 200
    assert [archive.fields(row)["column 2000"] for row in (2, 3)] == ["", "x"]
    assert list(archive.fields(2)) == ["label", "column 2000"]


def test_distinct_words_are_refused_where_as_much_ordinary_text_is_read(lower_limits, monkeypatch):
    words = spelled(100_000)
    distinct, ordinary = (Upload("a.txt", " ".join(text).encode()) for text in (words, words[:100] * 1000))
    lower_limits(run_bytes=20 * MB)
    assert ec.load_corpus(ordinary).token_count == 100_000
    with pytest.raises(
        ec.InputError, match=r"more memory than the limit on this server, 20 MB\. The vocabulary"
    ):
        ec.load_corpus(distinct)
    lower_limits(run_bytes=None)
    monkeypatch.setattr(limits, "free_memory", lambda: 10 * MB)
    with pytest.raises(ec.InputError, match="more memory than is free"):
        ec.load_corpus(distinct)
