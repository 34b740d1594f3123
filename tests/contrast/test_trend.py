import numpy as np
import pandas as pd
import pytest

import embedcore as ec
from embedcore.cli import main
from tests.contrast import shops


@pytest.fixture(scope="module")
def trend(reviews):
    with pytest.warns(UserWarning, match="left out: yeti"):
        return ec.trend(reviews, "Apple", towards=["laptop", "cable", "yeti"], periods=5, group="shop")


def test_a_line_for_each_group_with_counts_and_intervals(trend):
    table = trend.table
    assert trend.missing == ["yeti"] and set(table.target) == {"laptop, cable"} and len(trend.lines) == 3
    assert table.uses.tolist() == table.units.tolist() == [16] * 15
    assert (table.low < table.closeness).all() and (table.closeness < table.high).all()
    assert table[table.period == "2000–2001"].high.max() < table[table.period == "2008–2009"].low.min()
    for (_, rows), slope in zip(trend.lines.items(), trend.slopes.itertuples(), strict=True):
        assert (
            slope.slope == pytest.approx(np.polyfit(np.arange(5) * 2, rows.closeness, 1)[0]) and slope.low > 0
        )
    assert len(trend.slope_tests) == 3 and (trend.slope_tests.p > 0.05).all()
    assert "jackknife" in trend.methods and "seed was 0" in trend.methods and "yeti" in trend.methods


def test_slopes_that_differ_and_gaps():
    frame = pd.DataFrame(shops.rows(400))
    frame["year"] = frame.date.str[:4].astype(int)
    frame.loc[frame.shop == "north", "year"] = 4009 - frame.year
    corpus = ec.Corpus.from_frame(frame[~frame.year.isin([2004, 2005])].drop(columns="date"))
    found = ec.trend(corpus, "apple", ["laptop"], periods=5, group="shop", away=["pear"], unit="document")
    tests = found.slope_tests
    assert ((tests.p < 0.001) == ((tests["first"] == "north") | (tests["second"] == "north"))).all()
    gap = found.table[found.table.period == "2004–2005"]
    assert gap.uses.tolist() == [0] * 3 and gap.closeness.isna().all()
    assert (
        "from pear to laptop" in found.file(".tex").decode()
        and "2004–2005</text>" in found.file(".svg").decode()
    )


def test_few_units_give_no_interval_and_categories_no_slope(reviews):
    rare = ec.trend(reviews, "rare", {"fruit": ["pear"], "phones": "cable"})
    assert (
        rare.table.low.isna().all()
        and rare.table.closeness.notna().all()
        and list(rare.lines) == ["fruit", "phones"]
    )
    shops_ = ec.trend(reviews, "apple", "pear", by="shop", periods=["south", "north"])
    assert shops_.table.period.tolist() == ["south", "north"] and shops_.slopes.empty
    years = ec.trend(reviews, "apple", "pear", unit="year")
    assert years.table.units.tolist() == [1] * 10 and years.slopes.units.tolist() == [10]


def test_periods_of_one_text_each_are_cut_into_blocks_but_the_slope_resamples_the_texts():
    frame = pd.DataFrame(shops.rows(2000))
    books = frame.groupby(frame.date.str[:4].astype(int) // 2 * 2).text.agg(" ".join).rename_axis("year")
    found = ec.trend(ec.Corpus.from_frame(books.reset_index()), "apple", "pear")
    assert (
        found.table.units.min() >= 5
        and found.slopes.units.tolist() == [5]
        and "running text" in found.notes[0]
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"towards": ["pear"], "away": ["Pear"]}, "no direction"),
        ({"towards": ["yeti"]}, "too rare to have a vector: yeti"),
        ({"towards": []}, "at least one word"),
        ({"towards": "pear", "group": "id"}, "at most 12 groups"),
        ({"towards": "pear", "by": "shop", "periods": 3}, "no numbers or dates"),
        ({"towards": "pear", "periods": "decade"}, "gives 1"),
        ({"towards": "pear", "seed": -1}, "seed must be"),
    ],
)
def test_refusals(reviews, options, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.trend(reviews, "apple", **options)


def test_the_command(trend, shop_file, tmp_path, capsys):
    flags = [
        "--towards",
        "laptop,cable,yeti",
        "--periods",
        "5",
        "--group",
        "shop",
        "--out",
        str(tmp_path / "t.csv"),
    ]
    assert main(["trend", str(shop_file), "apple", *flags]) == 0
    assert (tmp_path / "t.csv").read_bytes() == trend.file(".csv")
    printed = capsys.readouterr()
    assert printed.out.count("\n\n") == 2 and printed.err.count("yeti") == 1
