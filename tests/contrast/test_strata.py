import numpy as np
import pandas as pd
import pytest

import embedcore as ec
from embedcore.semantic_change.statistic import Permuter
from tests.contrast import shops

GENRES = {"farm": shops.FRUIT.split(), "tech": shops.PHONES.split()}
SHARED = [f"w{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]


def mixed(seed=0, authors=None):
    """Model-written. Every shared word takes its genre's contexts, and only "wa" also its side's."""
    random, rows = np.random.default_rng(seed), []
    for side, farm in (("a", 0.8), ("b", 0.25)):
        for number in range(240):
            genre, author = "farm" if random.random() < farm else "tech", number % (authors or 240)
            habit = (
                np.random.default_rng([author, side == "a"]).choice(shops.SERVICE.split(), 2)
                if authors
                else []
            )
            lines = []
            for word in random.choice(SHARED, 8):
                around = shops.SERVICE.split() if (word, side) == ("wa", "b") else [*GENRES[genre], *habit]
                lines.append(" ".join(np.insert(random.choice(around, 4), 2, word)).capitalize() + ".")
            row = {"text": " ".join(lines), "side": side, "genre": genre, "author": f"{side}{author}"}
            rows.append(row | {"year": 1950 + int(random.integers(40))})
    return pd.DataFrame(rows).sample(frac=1, random_state=seed)


def sides_of(frame):
    corpus = ec.Corpus.from_frame(frame)
    return corpus.part("side", "a"), corpus.part("side", "b")


@pytest.fixture(scope="module")
def sides():
    return sides_of(mixed())


@pytest.fixture(scope="module")
def controlled(sides):
    return ec.contrast(*sides, strata="genre", words=SHARED)


def test_strata_remove_a_confounded_difference_and_keep_a_real_one(sides, controlled):
    plain = ec.contrast(*sides, words=SHARED)
    assert plain.found > 20 and plain.confounder.strata == "genre" and plain.confounder.note in plain.notes
    table = controlled.table
    assert table.index[table.q < 0.05].tolist() == ["wa"] and table.index[0] == "wa"
    assert table["shift"].iloc[1] < plain.table["shift"].min() and controlled.confounder is None
    assert "within 2 strata of “genre”" in controlled.methods
    swapped = ec.contrast(*reversed(sides), strata=["genre"], words=SHARED).table
    assert swapped[["shift", "p"]].equals(table[["shift", "p"]])


def test_a_random_split_has_no_confounder(sides):
    whole = ec.Corpus.from_frame(mixed())
    assert ec.contrast(whole.part("lot", 1), whole.part("lot", 2), words=["wb"]).confounder is None
    by_year = whole.part("year", "1950-1964"), whole.part("year", "1965-1989")
    assert ec.contrast(*by_year, words=["wb"]).confounder is None


def test_the_distance_is_the_weighted_mean_of_the_differences_within_strata(controlled):
    design = controlled.design
    word = design.pool.corpus.vocabulary.index["wb"]
    bins = design.binned_uses(word, *design.tested_positions([word]))
    uses, sides, total, weight = design.space.uses(bins.positions), design.pool.side_of(bins.positions), 0, 0
    for stratum in (0, 1):
        own = [(bins.strata == stratum) & (sides == side) for side in (0, 1)]
        first, second = (np.average(uses[rows], 0, bins.weights[rows]) for rows in own)
        size = 1 / sum(1 / bins.weights[rows].sum() for rows in own)
        total, weight = total + size * (first - second), weight + size
    assert controlled.details.distance["wb"] == pytest.approx(np.linalg.norm(total / weight), abs=1e-5)
    evidence = controlled.explain("wa")
    assert evidence.distance == pytest.approx(controlled.details.distance["wa"])
    assert {context.word for context in evidence.second.contexts} <= set(shops.SERVICE.split())


@pytest.mark.parametrize("seed", [0, 1])
def test_units_that_span_strata_are_permuted_whole_and_hold_the_level(seed):
    result = ec.contrast(*sides_of(mixed(seed, authors=12)), strata="genre", unit="author", words=SHARED)
    assert result.table.index[result.table.q < 0.05].tolist() == ["wa"] and "permuted whole" in result.methods
    design = result.design
    bins = design.binned_uses(0, *design.tested_positions([0]))
    assert result.unit_counts == [12, 12] and bins.count <= 24
    assert len(np.unique(Permuter(200, [0], 2).assignments(bins.blocks, bins.sizes), axis=0)) > 150


def test_bins_several_columns_and_what_is_left_out():
    frame = mixed()
    frame.loc[(frame.side == "b") & (frame.year < 1960), "year"] = np.nan
    first, second = sides_of(frame)
    result = ec.contrast(first, second, strata=["genre", "year:decade"], words=SHARED)
    strata = result.design.strata
    assert len(strata.labels) == 6 and sorted(strata.left_out) == ["farm × 1950–1959", "tech × 1950–1959"]
    assert strata.missing == frame.year.isna().sum() and "farm × 1950–1959" in " ".join(result.notes)
    assert result.unit_counts == frame[frame.year >= 1960].side.value_counts().sort_index().tolist()
    assert ec.contrast(first, second, strata="year:1970", words=["wa"]).design.strata.labels[1] == "1970–1989"


@pytest.mark.parametrize(
    ("strata", "cause"),
    [
        ("side", "No stratum of side holds both"),
        ("gnere", "Did you mean 'genre'"),
        ("genre:3", "no numbers or dates"),
        ([1], "must be a string"),
    ],
)
def test_refusals(sides, strata, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.contrast(*sides, strata=strata)


def test_the_direction_is_taken_within_strata(sides, controlled):
    plain = ec.contrast(*sides, words=["wb"]).direction("wb", ["pear", "plum", "yeti"])
    assert 0 < plain.low < plain.difference < plain.high and plain.missing == ["yeti"] and plain.p < 0.001
    assert plain.difference == pytest.approx(plain.first - plain.second)
    within = controlled.direction("wb", ["pear", "plum"])
    assert within.low < 0 < within.high and controlled.direction("wa", ["parcel"], away=["pear"]).high < 0
