"""Rows are stored and split many at a time, with the results of one at a time."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embedcore.text.documents import LAYOUTS, DocumentStore, Passage, Rows
from embedcore.text.preparation import DEFAULT_PREPARATION, SPLITS
from embedcore.text.repairs import REPAIRS
from embedcore.text.segmentation import FEWEST_TOGETHER, split_passage, split_passages
from embedcore.text.sentences import BLOCK_CHARS, BREAK, LONG, SOFT_LINE_END

PLAIN = [*'.!?…。" )', "Dr", "e.g", "etc", "A", "otters", "Herons", "水", " "]
SPECIAL = ["\n", "\r", "\0", BREAK, SOFT_LINE_END, "&amp;", "<p>", "www.a.org", "Ã©", "\\n", "b'", "'"]
TEXTS = st.lists(st.sampled_from(PLAIN * 6 + SPECIAL), max_size=8).map("".join)


@settings(max_examples=150)
@given(
    st.lists(st.tuples(TEXTS, st.sampled_from(LAYOUTS[:2] * 5 + LAYOUTS)), min_size=FEWEST_TOGETHER),
    st.sampled_from(["words"] * 5 + list(SPLITS)),
    st.booleans(),
    st.booleans(),
)
def test_passages_split_together_as_they_do_alone(rows, split, repairs, is_long):
    passages = [Passage(*row) for row in rows] + [Passage("x" * LONG)] * is_long
    preparation = replace(DEFAULT_PREPARATION, split=split, repairs=frozenset(REPAIRS if repairs else ()))
    alone, together = Counter(), Counter()
    expected = [split_passage(passage, preparation, alone).sentences for passage in passages]
    assert split_passages(passages, preparation, together) == expected
    assert together == alone


@pytest.mark.parametrize(
    "text", ["Otters swim.", "", "水\ud800", "Herons wait. " * (BLOCK_CHARS // 5)], ids=len
)
def test_rows_are_stored_as_their_documents_are(text):
    def rows(file, names):
        return Rows(file, "row", "paragraphs", names, [2, 5], ["First", text], [["a\0b", ""], ["", "é"]])

    blocks = [rows("a.csv", ["x", "y"]), rows("ä.csv", ["x", "y"]), rows("c.csv", ["y", "z"])]
    one_by_one = DocumentStore(document for block in blocks for document in block.documents())
    assert DocumentStore(blocks).digest == one_by_one.digest
