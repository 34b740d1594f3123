import datetime

import numpy as np
import pandas as pd
import pytest

import embedcore as ec
from embedcore.text.groupings import grouping_by, groupings_of
from embedcore.text.periods import cut_periods


def corpus_of(**columns):
    count = len(next(iter(columns.values())))
    return ec.Corpus.from_frame(pd.DataFrame({"text": [f"otter w{i}" for i in range(count)], **columns}))


def grouping(corpus, by):
    return grouping_by(by, corpus.originals, corpus.offsets)


def test_a_frame_keeps_its_columns_and_their_values():
    frame = pd.DataFrame(
        {
            "body": ["The weir broke.", "", "Otters left."],
            "id": [1234567890123456789, 1234567890123456788, 3],
            "score": [0.1 + 0.2, np.nan, 1e-7],
            "sent": pd.to_datetime(["2019-03-01 23:30", None, "2020-01-01 00:00"]).tz_localize("Asia/Tokyo"),
            "size": pd.Categorical(["large", "small", None], ["small", "medium", "large"], ordered=True),
            "postcode": ["01234", "10115", "10115"],
            "country": ["NA", "ZA", "a\0b"],
        },
        pd.Index(["x", "y", "z"], name="key"),
    )
    table = ec.Corpus.from_frame(frame, text="body").table
    assert list(table) == ["key", *frame.columns[1:]] and table.index.tolist() == [0, 1, 2]
    for name in ("id", "score", "size"):
        pd.testing.assert_series_equal(table[name], frame[name], check_index=False)
    assert table.sent.equals(frame.sent.dt.tz_localize(None).reset_index(drop=True).astype("M8[us]"))
    assert table.postcode.tolist() == frame.postcode.tolist() and table.country[0] == "NA"
    with pytest.raises(ec.InputError, match="Did you mean 'body'"):
        ec.Corpus.from_frame(frame, text="Body")


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["2021-03-15", "2021-04-01"], "2021-03-15"),
        (["2021-03-15T23:30:05.250-05:00", "2021-04-01T00:00:00Z"], "2021-03-15 23:30:05.25"),
        (["1615852800", "1617235200.0"], "2021-03-16"),
        (["1615852800123", "1617235200000"], "2021-03-16 00:00:00.123"),
        (["44270.5", "44271"], "2021-03-15 12:00"),
        (["3/4/21", "3/15/21"], "2021-03-04"),
        (["3/4/21", "15/3/21"], "2021-04-03"),
        (["03.04.2021 14:05", "15.03.2021 09:00"], "2021-04-03 14:05"),
        (["3/15/21, 12:05\u202fAM", "3/15/21, 1:05 PM"], "2021-03-15 00:05"),
        (["2021/03/15 1:05:00 PM GMT+8", "2021/3/16"], "2021-03-15 13:05"),
        (["15-Mar-21", "1-Apr-65"], "2021-03-15"),
        (["1-Apr-65", "15Mar2021"], "1965-04-01"),
        (["March 3rd, 1850", "2 Sept. 1851"], "1850-03-03"),
        (["Mon Apr 06 22:19:45 PDT 2009", "Tue, 7 Apr 2009 10:00:00 +0100 (BST)"], "2009-04-06 22:19:45"),
        (["2023-01", "2023-02"], "2023-01-01"),
        (["Mar-21", "Apr-21"], "2021-03-01"),
        (["2023Q3", "Q4 2023"], "2023-07-01"),
        (["20190131", "20200229"], "2019-01-31"),
        (["2018年5月1日 08:00", "2018年12月"], "2018-05-01 08:00"),
    ],
)
def test_dates_are_read_as_people_write_them(cells, first):
    dates = corpus_of(created=[*cells, "NA", ""]).table.created
    assert dates[0] == pd.Timestamp(first) and dates.isna().tolist() == [False, False, True, True]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["10", "NA", "2", "n/a"], [10, None, 2, None]),
        (["$8.50", "２", "#DIV/0!"], [8.5, 2, None]),
        (["3,5", "4"], [3.5, 4]),
        (["1,200", "15"], [1200, 15]),
        (["3.000,75", "1.200", "7,5"], [3000.75, 1200, 7.5]),
        (["3\u202f000,75", "1 200", "7,5"], [3000.75, 1200, 7.5]),
        (["1", "2", "Total"], [1, 2, None]),
        (["1615852800", "1617235200"], [1615852800, 1617235200]),  # nothing says that these are times
        (["May", "3 boats"], ["May", "3 boats"]),
        (["10:30", "11:45"], ["10:30", "11:45"]),
    ],
)
def test_numbers_stay_numbers_and_words_stay_words(cells, values):
    assert [None if pd.isna(value) else value for value in corpus_of(x=cells).table.x] == values


@pytest.mark.parametrize("cells", [["01/02/21", "03/04/22"], ["13/02/2021", "02/13/2022"]])
def test_the_order_of_day_and_month_is_asked_for_where_the_column_does_not_show_it(cells):
    corpus = corpus_of(date=cells)
    with pytest.warns(UserWarning, match="day-first or month-first"):
        assert corpus.table.date.tolist() == cells
    for by, values in [("month", "2021-02"), ("date", "2021-01-01..2021-01-31")]:
        with pytest.raises(ec.InputError, match="day-first or month-first"):
            corpus.part(by, values)
    assert corpus.part("year", 2021).sentence_count == 1
    assert corpus.with_types({"date": "day-first"}).part("month", "2021-02").table.index.tolist() == [0]


def test_the_texts_own_date_is_the_default_and_another_can_be_chosen():
    early, late = ["2009-01-05", "2010-01-05"], ["2020-07-25", "2021-07-25"]
    for other, own in [("user_created", "date"), ("scraped_at", "posted"), ("Birth year", "When")]:
        corpus = corpus_of(**{other: early, own: late})
        assert grouping(corpus, "year").values == ["2020", "2021"]
        assert grouping(chosen := corpus.with_types(date_column=other), "year").values == ["2009", "2010"]
        assert chosen.digest == corpus.digest and chosen.text_digest != corpus.text_digest
    for name in ("Year", "YEAR", "PY", "年份"):
        assert corpus_of(**{name: ["2001", "NA", "1999"]}).part("year", "1990-2000").table.index.tolist() == [
            2
        ]
    with pytest.raises(ec.InputError, match="holds no dates"):
        corpus_of(response_time=[1500, 1999]).with_types(date_column="response_time")
    with pytest.raises(ec.InputError, match="No value in the column “shop” has the type “Number”"):
        corpus_of(shop=["north", "south"]).with_types({"shop": "number"})


@pytest.fixture(scope="module")
def posts():
    """One at noon of every day of 2019, the latest first."""
    return corpus_of(date=pd.date_range("2019-01-01 12:00", periods=365)[::-1])


@pytest.mark.parametrize(
    ("by", "values", "first", "last"),
    [
        ("date", "2019-03-01..2019-05-31", "03-01", "05-31"),
        ("date", "2019-03-01 to 2019-05", "03-01", "05-31"),
        ("date", "20190301-20190302", "03-01", "03-02"),
        ("date", "2019Q4..", "10-01", "12-31"),
        ("date", [datetime.date(2019, 2, 3), pd.Timestamp("2019-02-04")], "02-03", "02-04"),
        ("month", "2019-02", "02-01", "02-28"),
        ("month", "..2019-03", "01-01", "03-31"),
        ("quarter", "2019Q2–2019Q3", "04-01", "09-30"),
        ("year", 2019, "01-01", "12-31"),
    ],
)
def test_a_range_of_dates_includes_both_ends(posts, by, values, first, last):
    part = posts.part(by, values)
    assert sorted(part.table.date) == list(pd.date_range(f"2019-{first} 12:00", f"2019-{last} 12:00"))
    assert part.table.index.tolist() == part.sentence_documents.tolist()


def test_periods_are_in_order_and_of_equal_length(posts):
    days = grouping(posts, "date")
    assert cut_periods(days).labels == [f"2019-{month:02}" for month in range(1, 13)]
    assert cut_periods(days, "quarter").middles.tolist() == [2019.125, 2019.375, 2019.625, 2019.875]
    fifths = cut_periods(days, 5)
    assert fifths.of_sentence.tolist() == np.repeat(range(5), 73)[::-1].tolist()
    assert fifths.labels[0] == "2019-01-01..2019-03-14"
    own = cut_periods(days, ["2019-03-15", "2019-07"]).labels
    assert own == ["2019-01-01..2019-03-14", "2019-03-15..2019-06-30", "2019-07-01..2019-12-31"]
    years = grouping(corpus_of(year=[1999, 1999, 1999, "NA", 1945, 1951, 2006]), "year")
    assert (years.values, years.missing) == (["1945", "1951", "1999", "2006"], 1)
    assert cut_periods(years, "decade").labels == ["1940–1949", "1950–1959", "1990–1999", "2000–2009"]
    assert cut_periods(years, 2).labels == ["1945–1975", "1976–2006"]
    assert cut_periods(years, [1950, 2000]).of_sentence.tolist() == [1, 1, 1, -1, 0, 1, 2]
    assert cut_periods(grouping(corpus_of(x=[0.0, 0.3, 0.5, 1.0]), "x"), 2).groups == [[0, 1], [2, 3]]
    for periods, cause in [
        ("month", "cut by month"),
        (1, "at least 2"),
        ([1066], "1945–2006"),
        (["x"], "like"),
    ]:
        with pytest.raises(ec.InputError, match=cause):
            cut_periods(years, periods)


def test_months_keep_the_order_of_time_and_not_of_size():
    corpus = corpus_of(a=["2023-03", "2023-03", "2022-12", "2023-01"], b=["March", "March", "May", "January"])
    found = groupings_of(corpus.originals, corpus.offsets)
    assert cut_periods(found["a"]).labels == found["month"].values == ["2022-12", "2023-01", "2023-03"]
    assert cut_periods(found["b"]).labels == ["January", "March", "May"]
