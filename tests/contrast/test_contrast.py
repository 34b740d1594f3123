import itertools
import tracemalloc
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import embedcore as ec
from embedcore.cli import main
from embedcore.errors import Cancelled
from embedcore.record.provenance import Provenance
from embedcore.record.script import contrast_script
from embedcore.semantic_change import detection
from embedcore.semantic_change.options import ContrastOptions
from embedcore.semantic_change.result import running_median
from embedcore.semantic_change.statistic import Permuter, block_sizes
from embedcore.text.loading import corpus_from_text
from tests.contrast import shops


def texts(corpus):
    numbered = zip(corpus.sentence_documents, corpus.sentences(), strict=True)
    return [[words for _, words in own] for _, own in itertools.groupby(numbered, lambda pair: pair[0])]


def test_the_table(result, sides):
    table, counts = result.table, [Counter(itertools.chain(*side.sentences())) for side in sides]
    assert list(table.columns) == ["shift", "p", "q", "count_first", "count_second"]
    assert set(table.index) == {word for word in counts[0] if min(own[word] for own in counts) >= 20}
    assert table.index[0] == "apple" and table.q["apple"] < 0.05 and table["shift"].is_monotonic_decreasing
    assert table.q.to_numpy() == pytest.approx(stats.false_discovery_control(table.p))
    assert (table.q[shops.SERVICE.split()] > 0.05).all()
    assert set(result.untested.index) == {"rare", "quince"}
    for word, first, second in pd.concat([table, result.untested]).iloc[:, -2:].itertuples():
        assert (first, second) == (counts[0][word], counts[1][word])


def test_a_distance_is_as_defined(result, sides):
    space, word = result.design.space, "plum"
    vocabulary, means = space.corpus.vocabulary, []
    weighted = space.vectors * (0.01 / (0.01 + vocabulary.counts / space.corpus.token_count))[:, None]
    for side in sides:
        uses, weights = [], []
        for document in texts(side):
            own = [
                sum(
                    weighted[vocabulary.index[w]] / abs(i - j) for j, w in enumerate(s) if 0 < abs(i - j) <= 5
                )
                for s in document
                for i in range(len(s))
                if s[i] == word
            ]
            uses += [use / np.linalg.norm(use) for use in own]
            weights += [len(own) ** -0.5 for _ in own]
        means.append(np.average(uses, 0, weights))
    assert result.details.distance[word] == pytest.approx(np.linalg.norm(means[0] - means[1]), abs=1e-5)


def test_a_typical_word_is_about_as_frequent():
    counts = np.random.default_rng(0).permutation(300)
    typical = running_median(counts.astype(float), counts)
    assert np.abs(typical - counts).max() == 5 and (typical == counts).sum() == 280


@pytest.mark.parametrize(("blocks", "ways"), [([0, 0, 0, 0, 0], 10), ([0, 2, 2, 0, 0, 2, 3], 9)])
def test_the_permuter_gives_every_assignment_equally_often(blocks, ways):
    permuter, blocks = Permuter(6000, [0]), np.array(blocks)
    permuter.assignments(np.zeros(3, int), np.array([[1, 2]]))
    drawn = permuter.assignments(blocks, block_sizes(blocks, 2))
    assignments = Counter(map(tuple, drawn.tolist()))
    assert len(assignments) == ways and stats.chisquare(list(assignments.values())).pvalue > 0.01
    assert all(sorted(blocks[np.array(own) == 1]) == sorted(blocks[:2]) for own in assignments)


def test_one_seed_gives_one_table_on_any_threads_and_in_either_order(result, sides):
    alone = detection.compute_contrast(sides, ContrastOptions(), None, 1, lambda *_: None)
    assert alone.details.equals(result.details)
    swapped = ec.contrast(*reversed(sides)).table
    assert (
        swapped[["shift", "p", "q", "count_second", "count_first"]].values.tolist()
        == result.table.values.tolist()
    )
    assert not ec.contrast(*sides, seed=1).table.p.equals(result.table.p)


def test_the_evidence(result):
    evidence, row = result.explain("Apple"), result.details.loc["apple"]
    assert evidence.distance == pytest.approx(row.distance)
    assert np.sort(evidence.by_chance)[949] == pytest.approx(row.chance_95)
    for side, own, years in (
        (evidence.first, shops.FRUIT, "01234"),
        (evidence.second, shops.PHONES, "56789"),
    ):
        assert {word for word, _ in side.nearest[:5]} <= set(own.split()) == {c.word for c in side.contexts}
        assert (side.uses, side.documents, len({s.source for s in side.sentences})) == (120, 120, 5)
        for sentence, source, fields in side.sentences:
            written = list(shops.rows())[int(source.removeprefix("shops.csv, row ")) - 2]
            assert "apple" in sentence and sentence in written["text"] and fields["date"][3] in years
    contexts = [*evidence.first.contexts, *evidence.second.contexts]
    assert sum(c.share for c in contexts) == pytest.approx(1, abs=1e-4)
    assert sum(c.first for c in contexts) == sum(c.second for c in contexts) == 4 * 120


def test_a_word_without_a_test_still_has_its_sentences(result):
    evidence = result.explain("quince")
    assert (evidence.distance, evidence.second.uses, evidence.first.contexts) == (None, 0, [])
    assert evidence.first.sentences[0].sentence == "Quince plum."
    with pytest.raises(ec.InputError, match=r"does not occur.*apple"):
        result.explain("aple")


def test_one_document_is_cut_into_blocks_and_few_are_warned_of(sides):
    rows = list(shops.rows(1200))
    books = [[row["text"] for row in rows if (row["date"] < "2005") == early] for early in (True, False)]
    result = ec.contrast(*(ec.Corpus.from_texts([" ".join(book)], name="book") for book in books))
    assert result.unit_counts == [14, 13] and result.table.index[0] == "apple"
    assert "each taken as one running text" in result.notes[0] and "blocks of 1,0" in result.notes[0]
    thirds = [ec.Corpus.from_texts(" ".join(book[i::3]) for i in range(3)) for book in books]
    with pytest.warns(UserWarning, match="no word can reach a p below 0.10"):
        assert ec.contrast(*thirds, unit="document").table.p.min() >= 0.1
    thirds = [ec.Corpus.from_texts(" ".join(book[i:360:3]) for i in range(3)) for book in books]
    with pytest.warns(UserWarning, match="for a strong test: 8 on one side"):
        assert ec.contrast(*thirds, blocks=True).unit == "block"


def test_what_else_cannot_be_concluded(sides):
    same = ec.contrast(sides[0], sides[0])
    assert "Both sides are the same text." in same.notes and (same.table.p > 0.99).all()
    other = ec.Corpus.from_texts(
        (" ".join(sorted(row["text"].split())) for row in shops.rows()), split="spaces"
    )
    notes = " ".join(ec.contrast(sides[0], other).notes)
    assert "differ throughout" in notes and "prepared in different ways" in notes
    assert "only 1 word has 120 or more on each side" in " ".join(ec.contrast(*sides, 120).notes)


@pytest.mark.parametrize(
    ("first", "second", "options", "cause"),
    [
        (["a b"], ["c d"], {}, "no word in common"),
        (["a b a"], ["a b a"], {}, "no word has 20 on each side, and the most is 2"),
        (["a"], ["a"], {"min_count": 1}, "No sentence has two words"),
        (["a b"], ["a b"], {"min_count": 0}, "min_count must be 1 or more"),
        (["a b"], ["a b"], {"seed": -1}, "seed must be from 0"),
    ],
)
def test_refusals(first, second, options, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.contrast(ec.Corpus.from_texts(first), ec.Corpus.from_texts(second), **options)


def test_progress_rises_and_the_work_can_be_cancelled_at_any_report(sides):
    shares = []
    detection.compute_contrast(sides, ContrastOptions(), None, 2, lambda share, _: shares.append(share))
    assert shares == sorted(shares) and len(shares) > 3 and shares[0] == 0 and shares[-1] <= 1

    def cancel(share, _):
        if share == shares[-1]:
            raise Cancelled

    with pytest.raises(Cancelled):
        detection.compute_contrast(sides, ContrastOptions(), None, 2, cancel)


def test_the_estimate_covers_the_peak(result):
    glosses = ec.load_corpus("glosses")
    halves = [glosses.select(np.arange(start, 8000, 2), "half") for start in (0, 1)]
    tracemalloc.start()
    ec.contrast(*halves, min_count=50)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < detection.contrast_cost(*halves, ContrastOptions(50)).peak_bytes < 5 * peak


def test_the_script_repeats_a_contrast(result, reviews, shop_file, monkeypatch):
    monkeypatch.chdir(shop_file.parent)
    read = Provenance(files=["shops.csv"], column="text")
    python, files = contrast_script([(read, reviews)], "year", [["2000–2004"], ["2005–2009"]], min_count=20)
    exec(python, made := {})
    assert made["result"].table.equals(result.table) and not files
    pasted = [corpus_from_text(text) for text in ("a cat sat\na dog", "a cat ran")]
    python, files = contrast_script(
        [(Provenance(is_pasted=True), own) for own in pasted], "", [], min_count=1
    )
    for file in files:
        (shop_file.parent / file.name).write_bytes(file.content())
    with pytest.warns(UserWarning, match="Too few documents"):
        exec(python, made)
    assert [made[side].digest for side in ("first", "second")] == [own.digest for own in pasted]


def test_the_command(result, sides, shop_file, tmp_path, capsys):
    out, files = tmp_path / "table.csv", [tmp_path / "a.csv", tmp_path / "b.csv"]
    assert main(["contrast", str(shop_file), "--by", "year", "--first", "2000-2004", "--out", str(out)]) == 0
    pd.testing.assert_frame_equal(pd.read_csv(out, index_col="word").iloc[:, :5], result.table)
    printed = capsys.readouterr()
    assert printed.out.splitlines()[1].startswith("apple\t") and "Words tested: 29" in printed.err
    frame = pd.DataFrame(shops.rows())
    for path, (_, half) in zip(files, frame.groupby(frame.date >= "2005"), strict=True):
        half.to_csv(path)
    assert main(["contrast", *map(str, files), "--out", str(out), "--seed", "1", "--min-count", "5"]) == 0
    pd.testing.assert_frame_equal(
        pd.read_csv(out, index_col="word").iloc[:, :5], ec.contrast(*sides, 5, 1).table
    )
    for arguments, cause in [
        ([files[0]], "either a second corpus"),
        ([*files, "--first", "x"], "--by, which was not given"),
        ([*files, "--out", files[1]], "would replace the input"),
        ([*files, "--out", tmp_path / "table.xlsx"], "must end in .csv"),
        ([shop_file, "--by", "yaer"], "Did you mean 'year'"),
        ([*files, "--unit", "shpo"], "Did you mean 'shop'"),
    ]:
        assert main(["contrast", *map(str, arguments)]) == 2 and cause in capsys.readouterr().err
