"""Archives of any files, the rows of tables, and what the Reader says of its guesses."""

import contextlib
import csv
import io
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embedcore import InputError
from tests.sources.builders import PICTURE, pdf, pdf_of_drawings, tar_of, word, zip_of
from tests.sources.reading import documents, placed, texts
from tests.sources.test_conll import NEWS, TREEBANK
from tests.sources.test_subtitles import SRT, VTT
from tests.sources.test_web_pages import PAGE
from tests.sources.test_wrappers import BOOK, article
from tests.sources.test_xml import TALKS

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2", "w:xz"])
def test_a_tar_of_any_files(mode, tmp_path):
    (private := tmp_path / "private.txt").write_text("private")
    members = {"./e.zip": zip_of({"f.txt": "five"}), "b/c.pdf": pdf("two"), "a.txt": "one", "._a.txt": "no"}
    data = tar_of(members | {"c.docx": word("three"), "d.html": "<p>four"}, mode, links=[private])
    assert texts("z", data) == ["one", "two", "three", "four", "five"]
    assert documents("z", data)[-1].file == "z/e.zip/f.txt"


def test_a_tar_that_is_cut_off():
    with pytest.raises(InputError, match="cut off"):
        texts("a.tar", tar_of({"a.txt": "one " * 1000, "b.txt": "two"})[:2000])


def test_files_that_cannot_be_read_are_skipped_by_name():
    scan, deep = pdf_of_drawings(PICTURE), zip_of({"b.zip": zip_of({"c.txt": "no"})})
    with pytest.warns(UserWarning, match="Skipped 3 files.*z/a.pdf is a PDF without a text layer"):
        assert texts("z", zip_of({"a.pdf": scan, "b.txt": "one", "c.xml": "<a>", "d.zip": deep})) == ["one"]
    with pytest.raises(InputError, match="text layer"):
        texts("z", zip_of({"a.pdf": scan, "b.pdf": scan}))


@pytest.mark.parametrize("pack", [zip_of, tar_of])
def test_the_limit_on_files(pack, lower_limits):
    lower_limits(archive_files=3)
    three = pack(dict.fromkeys("abc", "one"))
    assert len(texts("z", three)) == 3
    for members in (dict.fromkeys("abcd", ""), {"a": three, "b": three}):
        with pytest.raises(InputError, match="too many files: the limit is 3"):
            texts("z", pack(members))


def test_archives_in_an_archive_count_together(lower_limits):
    lower_limits(text_bytes=1500)
    with pytest.raises(InputError, match=r"limit is 1\.5 kB"):
        texts("z", zip_of(dict.fromkeys("ab", zip_of({"c": "ha " * 300}))))


@pytest.mark.parametrize("hint", ["", "sep=;\r\n"])
def test_rows_are_numbered_as_in_a_spreadsheet(hint, workbook):
    rows = [["A title"], [], ["id", "text"], [1, "Two\nlines"], [], [2, "Otters swim"]]
    csv.writer(stream := io.StringIO(), delimiter=";").writerows(rows)
    for name, data in [("a.csv", hint + stream.getvalue()), ("a.xlsx", workbook(rows).data)]:
        assert placed(name, data) == [(4, "Two\nlines"), (6, "Otters swim")]
        assert [document.fields for document in documents(name, data)] == [{"id": "1"}, {"id": "2"}]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.none() | st.text('a ,"\n', max_size=8), max_size=8), st.sampled_from(",;\t"))
def test_any_rows_keep_their_numbers(cells, delimiter):
    rows = [["id", "text"], *([] if cell is None else ["7", f"a{cell}a"] for cell in cells)]
    csv.writer(stream := io.StringIO(), delimiter=delimiter).writerows(rows)
    assert placed("a.csv", stream.getvalue()) == [(n, row[1]) for n, row in enumerate(rows, 1) if row][1:]


def test_a_second_column_of_prose_is_named():
    table = "id,question,answer\n1,Where do otters swim?,They swim in the cold river.\n"
    with pytest.warns(UserWarning, match="taken from 'answer', but 'question' holds text too.*column"):
        assert texts("a.csv", table) == ["They swim in the cold river."]
    assert texts("a.csv", table, column="question") == ["Where do otters swim?"]
    assert texts("a.csv", table.replace("answer", "text")) == ["They swim in the cold river."]


def test_a_table_without_prose_says_what_was_taken():
    with pytest.warns(UserWarning, match="no column of prose, so 'town' was taken"):
        assert texts("a.csv", "id,town\n1,Leeds\n2,York\n") == ["Leeds", "York"]


def test_one_warning_speaks_for_many_files():
    data = "Die Möwe fliegt über die Straße".encode("cp1252")
    with pytest.warns(UserWarning, match="z/a and 2 more files were read in an encoding") as said:
        texts("z", zip_of(dict.fromkeys("abc", data)))
    assert len(said) == 1


SAMPLES = {
    "a.html": PAGE.encode(),
    "a.xml": TALKS.encode(),
    "a.srt": SRT.encode(),
    "a.vtt": VTT.encode(),
    "a.conllu": TREEBANK.encode(),
    "a.conll": NEWS.encode(),
    "a.txt": BOOK.encode(),
    "wiki_00": article(1, "Mud", "It is wet.").encode(),
    "a.pdf": pdf("Otters swim", "at dawn."),
    "a.tar": tar_of({"a.txt": "one", "b.txt": "two"})[:2560],
    "a.zip": zip_of({"a.txt": "one", "b.txt": "two"}),
}
CHANGES = st.tuples(
    st.integers(0, 999), st.integers(0, 6), st.sampled_from([b"", *b"\n|\t|<|9|-|&| |\xff".split(b"|")])
)


@pytest.mark.parametrize("name", SAMPLES)
@settings(derandomize=True, max_examples=30, deadline=None)
@given(changes=st.lists(CHANGES, min_size=1, max_size=4))
def test_a_damaged_file_is_read_or_refused_and_never_crashes(name, changes):
    data = SAMPLES[name]
    for place, lost, added in changes:
        start = place * len(data) // 1000
        data = data[:start] + added + data[start + lost :]
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(InputError):
        assert all(number > 0 for number, _ in placed(name, data))
