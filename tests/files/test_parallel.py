"""Sentence pairs as `a ||| b`, and as two files that are aligned by line."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embedcore import InputError, load_parallel
from embedcore.io import Upload

pytestmark = pytest.mark.filterwarnings("error")
ENGLISH = ["Yes, the gull flies.", '"Wait", said the heron.', "Otters swim; we watch."]
GERMAN = ["Ja, die Möwe fliegt.", '"Warte", sagte der Reiher.', "Otter schwimmen; wir schauen zu."]
PAIRS = list(zip(ENGLISH, GERMAN, strict=True))


def upload(lines, name="a.txt", end="\n", encoding="utf-8"):
    return Upload(name, "".join(line + end for line in lines).encode(encoding))


def pairs(*sources, **options):
    loaded = load_parallel(*sources, **options)
    return list(zip(loaded.source, loaded.target, strict=True))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "line", ["{} ||| {}", "{}|||{}\r\n", "{}\t|||\t{}", "{} ||| {} ||| 0-0 1-1", "7 ||| {} ||| {}"]
)
def test_triple_bars(line, encoding):
    assert pairs(upload([line.format(*pair) for pair in PAIRS], encoding=encoding)) == PAIRS


def test_triple_bars_under_a_header():
    lines = ["en ||| de", *map(" ||| ".join, PAIRS)]
    assert load_parallel(upload(lines), source_column="de").source == GERMAN


@pytest.mark.parametrize(
    ("line", "cause"),
    [("Reeds sway. |||", "one side missing"), ("Reeds.", "one side"), ("a ||| b ||| c", "3 cells")],
)
def test_a_line_that_is_no_pair(line, cause):
    with pytest.raises(InputError, match=f"line 4 has {cause}"):
        load_parallel(upload([*map(" ||| ".join, PAIRS), line]))


def test_two_files_saved_in_different_ways():
    english = upload([ENGLISH[0].replace(" ", "\r", 1), *ENGLISH[1:], "", " "], "a.en")
    assert pairs(english, upload(GERMAN, "a.de", "\r\n", "utf-16")) == PAIRS
    assert pairs(Upload("a", "\r".join(ENGLISH).encode()), upload(GERMAN, "a")) == PAIRS


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.tuples(*2 * [st.text('a ,"|\t\x0c\x85\u2028', max_size=3)])))
def test_no_line_shifts_the_alignment(lines):
    lines = [*lines, ("last", "letzte")]
    tidied = [tuple(" ".join(side.split()) for side in pair) for pair in lines]
    has_halves = any(any(pair) and not all(pair) for pair in tidied)
    with pytest.warns(UserWarning, match="blank side") if has_halves else contextlib.nullcontext():
        read = pairs(*map(upload, zip(*lines, strict=True)), encoding="utf-8")
    assert read == [pair for pair in tidied if all(pair)]


@pytest.mark.parametrize(("german", "count"), [(GERMAN[:2], 2), (["", *GERMAN], 4), ([], 0)])
def test_unequal_files(german, count):
    with pytest.raises(InputError, match=f"a.en has 3 lines, and a.de has {count} lines"):
        load_parallel(upload(ENGLISH, "a.en"), upload(german, "a.de"))


@pytest.mark.parametrize("name", ["Talks.de-en.{}", "{}/talks.txt", "data/talks_{}.txt"])
def test_two_files_in_a_zip(name, zipped):
    members = {name.format("en"): "\n".join(ENGLISH), name.format("de"): "\n".join(GERMAN)}
    archive = zipped(members | {"README": "About", "LICENSE": "Free", "Talks.de-en.ids": "1\n2\n3"})
    with pytest.warns(UserWarning, match="'de' was taken for the source.*option source_column"):
        assert load_parallel(archive).source == GERMAN
    assert pairs(archive, source_column="en") == pairs(archive, target_column="de") == PAIRS


@pytest.mark.parametrize("names", [("a.en", "a.de", "a.fr"), ("train.tsv", "test.tsv")])
def test_an_archive_of_other_files(names, zipped):
    with pytest.raises(InputError, match=f"holds {len(names)} files"):
        load_parallel(zipped(dict.fromkeys(names, "otters swim")))


def test_two_files_count_together(lower_limits):
    lower_limits(text_bytes=100)
    with pytest.raises(InputError, match="limit is 100 bytes"):
        load_parallel(upload(ENGLISH), upload(GERMAN))


@pytest.mark.parametrize(
    ("name", "between"),
    [("a.csv", ","), ("a.csv", "; "), ("a.txt", ","), ("a.txt", "\t"), ("a.txt", " ||| ")],
)
def test_two_tables_are_not_two_languages(name, between):
    table = upload([f"cat {i}{between}Katze {i}" for i in range(3)], name)
    for files in ((table, table), (upload(ENGLISH), table)):
        with pytest.raises(InputError, match=f"{name} has two columns or more"):
            load_parallel(*files)


def test_a_comma_in_every_sentence_makes_no_table():
    pairs = load_parallel(upload(["Yes, a cat.", "No, a dog."]), upload(["Ja, Katze.", "Nein, Hund."]))
    assert pairs.target == ["Ja, Katze.", "Nein, Hund."]
