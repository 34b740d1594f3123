"""A list of words, an encoder, stock phrases, the sensitivity, and the files for a paper."""

from dataclasses import replace

import docx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import embedcore as ec
from embedcore.cli import main
from embedcore.semantic_change.encoded_uses import CACHE
from embedcore.text.word_lists import WordList
from tests.contrast import shops

LIST = ["plum", "Apple", "price", "rare", "quince", "yeti"]


@pytest.fixture(scope="module")
def listed(sides):
    return ec.contrast(*sides, words=LIST)


def test_a_list_is_corrected_alone_and_keeps_its_untested_words(listed, result, sides, tmp_path):
    table = listed.table
    assert table.index.tolist()[3:] == LIST[3:] and set(table.index[:3]) == {"apple", "plum", "price"}
    assert table["shift"][:3].tolist() == result.table["shift"][table.index[:3]].tolist()
    assert table.q[:3].to_numpy() == pytest.approx(stats.false_discovery_control(table.p[:3]))
    assert table.reason[3:].tolist() == [
        "fewer than 20 uses on a side",
        "only on the first side",
        "not in the compared text",
    ]
    assert table.p[3:].isna().all() and table.count_first[3:].tolist() == [7, 24, 0]
    (path := tmp_path / "list.txt").write_bytes(WordList(tuple(LIST)).to_text())
    assert ec.contrast(*sides, words=path).table.equals(table)
    assert ec.contrast(*sides, words="yeti").table.reason.tolist() == ["not in the compared text"]
    for words, cause in (([], "is empty"), ("absent.txt", "absent.txt"), (3, "must be a list")):
        with pytest.raises(ec.InputError, match=cause):
            ec.contrast(*sides, words=words)


def test_an_encoder_describes_a_capped_and_cached_sample(sides, tiny_folder, monkeypatch):
    encoder = ec.load_encoder(tiny_folder)
    CACHE.discard()
    result = ec.contrast(*sides, words=["apple", "price"], encoder=encoder, max_uses=30)
    details, encoded = result.details, result.design.encoded
    assert details.documents_first.tolist() == [30, 30] and details.count_first["apple"] == 120
    assert str(tiny_folder) in result.methods and "PPMI" not in result.methods
    rows = encoded.uses(positions := encoded.positions[result.design.pool.corpus.vocabulary.index["apple"]])
    first, second = (rows[result.design.pool.side_of(positions) == side].mean(axis=0) for side in (0, 1))
    expected = np.linalg.norm(first - second) / np.linalg.norm(rows.mean(axis=0))
    assert details.distance["apple"] == pytest.approx(expected, rel=1e-3) == result.explain("apple").distance
    variances = sum(
        rows[result.design.pool.side_of(positions) == side].var(axis=0, ddof=1) for side in (0, 1)
    )
    spread = np.sqrt(variances.sum() / 2) / np.linalg.norm(rows.mean(axis=0))
    assert result.table["shift"]["apple"] == details.distance["apple"]
    bins, extra = result.design.binned_uses(0, positions), spread * (np.sqrt(2 / 30) - np.sqrt(2 / 120))
    assert replace(encoded, most=120).extra_error(bins) == pytest.approx(extra, rel=1e-3)
    senses = result.senses("apple")
    assert (
        senses.is_encoded
        and len(senses.table) == 60
        and senses.shares.sum().tolist() == pytest.approx([1, 1])
    )
    assert result.sensitivity.trials == 20
    monkeypatch.setattr(encoder, "states", None)
    assert ec.contrast(*sides, words=["apple", "price"], encoder=encoder, max_uses=30).table.equals(
        result.table
    )


def test_the_senses_of_each_side(result):
    senses = result.senses("apple", 2)
    assert sorted(senses.shares.values.tolist()) == [[0, 1], [1, 0]]
    assert senses.table.sentence.str.contains("apple").all() and senses.table.source.is_unique
    assert result.senses("quince").shares["second"].isna().all()


def test_a_stock_phrase_that_carries_a_result_is_named_and_can_be_joined():
    random = np.random.default_rng(0)

    def text(has_phrase):
        before, after = (" ".join(random.choice(shops.SERVICE.split(), 2)) for _ in "12")
        return f"{before} {'tide ' * has_phrase}mill {after}. " + " ".join(
            random.choice(shops.FRUIT.split(), 9)
        )

    sides = [ec.Corpus.from_texts(text(number < count) for number in range(100)) for count in (60, 2)]
    result = ec.contrast(*sides, words=["mill"], unit="document")
    phrase = result.explain("mill").phrase
    assert phrase[:3] == ("tide mill", 60, 2) and phrase.p < 0.01 and phrase.p_without > 0.05
    joined = ec.contrast(*sides, words=["mill", "Tide Mill"], unit="document", join=phrase.phrase)
    assert joined.table.p["mill"] > 0.05 and joined.table.count_first.to_dict() == {
        "mill": 40,
        "tide_mill": 60,
    }
    assert joined.explain("mill").phrase is None and "“tide mill”" in joined.methods
    with pytest.raises(ec.InputError, match="cannot be joined"):
        ec.contrast(*sides, join="tide yeti")


def test_no_finding_comes_with_what_would_have_shown(reviews, result):
    halves = reviews.part("shop", "north"), reviews.part("shop", "south")
    quiet = ec.contrast(*halves)
    assert quiet.found == 0 and quiet.sensitivity.found >= 16 and quiet.notes[-1] == quiet.sensitivity.note
    assert ec.contrast(*halves, words=["price"]).sensitivity.share <= quiet.sensitivity.share < 1
    with pytest.warns(UserWarning, match="Too few"):
        weak = ec.contrast(reviews.part("year", "2000-2001"), reviews.part("year", "2002-2004"), unit="year")
    assert (weak.sensitivity.share, weak.sensitivity.found) == (None, 0) and "too little power" in weak.notes[
        -1
    ]
    assert not any("planted" in note for note in result.notes)


def test_the_suffix_decides_what_is_saved(reviews, result, tmp_path):
    sides = reviews.part("shop", "<b>east</b>|=1"), reviews.part("shop", "north")
    listed = ec.contrast(*sides, words=["apple", "50%_$x$", "=苹果"])
    for suffix in ("csv", "TEX", "docx", "svg"):
        listed.save(tmp_path / f"t.{suffix}")
    table = pd.read_csv(tmp_path / "t.csv", index_col="word")
    assert table.columns[:5].tolist() == ["shift", "p", "q", "count_first", "count_second"]
    assert table.index[2] == "'=苹果" and set(table.side_second) == {"shops.csv: north"}
    latex = (tmp_path / "t.TEX").read_text("utf-8")
    assert r"50\%\_\$x\$ & " in latex and r"Uses in shops.csv: \textless{}b" in latex and "{tabular}" in latex
    rows = [[cell.text for cell in row.cells] for row in docx.Document(tmp_path / "t.docx").tables[0].rows]
    assert rows[0][4] == f"Uses in {sides[0].name}" and rows[2][:3] == ["50%_$x$", "", ""]
    assert rows[1][1] == f"{listed.table['shift']['apple']:.3f}"
    assert ">apple</text>" in (tmp_path / "t.svg").read_text("utf-8")
    assert result.file(".pdf").startswith(b"%PDF") and result.file(".png").startswith(b"\x89PNG")
    with pytest.raises(ec.InputError, match=r"must end in \.csv, \.tex or \.docx"):
        listed.save(tmp_path / "t.xlsx")
    assert not (tmp_path / "t.xlsx").exists()


def test_the_methods_state_what_was_done_and_cite_nothing_else(listed):
    for fact in (
        "independent unit",
        "No strata",
        "999 times",
        "false discovery",
        "seed was 0",
        "embedcore 0.",
    ):
        assert fact in listed.methods
    assert [entry.split(",")[0] for entry in listed.references] == ["Arora", "Benjamini", "Halko", "Levy"]


def test_each_option_is_a_flag(shop_file, sides, tmp_path, capsys):
    flags = ["--by", "year", "--first", "2000-2004", "--strata", "shop", "--words", "apple,yeti", "--methods"]
    outs = ["--out", str(tmp_path / "t.csv"), "--out", str(tmp_path / "f.svg")]
    assert main(["contrast", str(shop_file), *flags, "--towards", "pear", "--join", "ripe pear", *outs]) == 0
    expected = ec.contrast(*sides, strata="shop", words=["apple", "yeti"], join="ripe pear")
    assert (tmp_path / "t.csv").read_bytes() == expected.file(".csv") and (tmp_path / "f.svg").exists()
    printed = capsys.readouterr()
    assert f"\t{expected.direction('apple', 'pear').difference:.3f}\t" in printed.out
    assert "yeti\t\t\t\t0\t0\tnot in" in printed.out and expected.methods in printed.err
