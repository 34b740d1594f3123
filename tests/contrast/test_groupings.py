import pytest

import embedcore as ec
from embedcore.datasets import nltk_corpora
from embedcore.text.groupings import groupings_of
from embedcore.text.periods import cut_periods
from embedcore.workspace.serialisation import corpus_bytes, read_stored_corpus


def groupings(corpus):
    return groupings_of(corpus.originals, corpus.offsets)


def dated(tmp_path, dates):
    (path := tmp_path / "t.tsv").write_text("when\ttext\n" + "".join(f"{date}\ta b c\n" for date in dates))
    return groupings(ec.load_corpus(path, column="text"))


def test_a_table_divides_by_its_columns_and_the_year_of_its_dates_but_not_by_ids(reviews):
    for corpus in (reviews, read_stored_corpus(corpus_bytes(reviews))):
        assert {"year", "shop", "position", "lot"} == set(groupings(corpus)) - {"date", "month", "quarter"}
    part = reviews.part("shop", ["north", "south"])
    assert set(part.documents.shop[part.sentence_documents]) == {"north", "south"}
    assert len(set(part.sentence_documents)) == 160
    part = reviews.part("year", [2000, "2008 to 2020"])
    assert {date[:4] for date in part.documents.date[part.sentence_documents]} == {"2000", "2008", "2009"}
    assert part.name == "shops.csv: 2000, 2008–2009"


@pytest.mark.parametrize(
    ("dates", "years"),
    [
        (["31/01/1999", "2 May 2004", ""], ["1999", "2004"]),
        (["20190131", "20200229"], ["2019", "2020"]),
        (["2018年5月1日", "Mon Apr 06 22:19:45 +0000 2009"], ["2009", "2018"]),
        (["1999", "17", "250000"], None),
    ],
)
def test_years_are_found_in_dates(tmp_path, dates, years):
    found = dated(tmp_path, dates).get("year")
    assert (found and found.values) == years


def test_files_divide_by_name_folder_and_year(tmp_path):
    for name in ("left/1990-a.txt", "left/2000-b.txt", "right/deep/2010.txt", "1990.txt"):
        (path := tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"words of {path.parent.name}")
    corpus = ec.load_corpus(tmp_path)
    found = groupings(corpus)
    assert set(found["folder"].values) == {"left", "right/deep", "."} and len(found["file"].values) == 4
    assert [words[-1] for words in corpus.part("year", 1990).sentences()] == ["all", "left"]
    assert corpus.part("folder", "left").sentence_count == 2


def test_sides_and_periods(reviews):
    years = groupings(reviews)["year"]
    assert years.sides([], []) == ([0, 1, 2, 3, 4], [5, 6, 7, 8, 9])
    assert list(map(years.describe, years.sides([], ["2003–2004"]))) == ["2000–2002, 2005–2009", "2003–2004"]
    assert cut_periods(years, 2).labels == ["2000–2004", "2005–2009"]
    for first, second, cause in [
        ("2000-2005", "2005-2009", "Both sides include 2005"),
        ("1900-2100", "", "nothing is left"),
        ("1066", "", "within 2000–2009"),
        ("early", "", "within 2000–2009"),
    ]:
        with pytest.raises(ec.InputError, match=cause):
            years.sides([first], [second] * bool(second))
    with pytest.raises(ec.InputError, match=r"'nort' as its “shop”.*north"):
        reviews.part("shop", "nort")


def test_addresses_have_their_years_and_clean_punctuation(tmp_path, monkeypatch):
    (folder := tmp_path / "corpora" / "state_union").mkdir(parents=True)
    (folder / "1970-Nixon.txt").write_bytes(b"Title\n\nThe otter\xa1\xa6s weir\xa1Xbroke. It fell.")
    (folder / "1965-Johnson-1.txt").write_text("Herons—wait.", "utf-8")
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    read = [
        (d.fields, [(p.number, p.text) for p in d.passages]) for d in nltk_corpora.addresses("state_union")
    ]
    assert read == [
        ({"year": "1965", "president": "Johnson", "party": "Democratic"}, [(1, "Herons—wait.")]),
        (
            {"year": "1970", "president": "Nixon", "party": "Republican"},
            [(1, "Title"), (3, "The otter's weir -- broke."), (3, "It fell.")],
        ),
    ]
