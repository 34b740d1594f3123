"""The independent unit is chosen from the data, so that halves which differ by chance give no findings."""

import numpy as np
import pandas as pd
import pytest

import embedcore as ec
from benchmarks.contrast import planted
from benchmarks.null_splits import as_files, as_rows, from_table, halves, joined, with_copies
from embedcore.evaluation.stability import units_of
from embedcore.evaluation.units.selection import choose_units
from embedcore.semantic_change.space import PooledCorpus
from embedcore.text.duplicates import duplicate_groups

pytestmark = pytest.mark.filterwarnings("ignore:Too few documents")


@pytest.fixture(scope="module")
def rows(glosses):
    """A source is a run of neighbouring synsets, such as those on oaks, and ten sources have one author."""
    numbers = np.arange(26_000, 46_000)
    frame = pd.DataFrame({"text": [" ".join(glosses.sentence(i)) for i in numbers], "source": numbers // 100})
    return frame.assign(author=frame.source // 10, shelf=numbers % 3)


def shuffled_sources(rows):
    places = np.random.default_rng(0).permutation(rows.source.max() + 1)
    return rows.iloc[np.argsort(places[rows.source], kind="stable")]


def units_between(first, second, unit="auto"):
    return PooledCorpus.of(first, second).units(unit, False)


KINDS = {
    "sentences in order": (lambda rows: as_rows(shuffled_sources(rows), 0), "block", "neighbouring text"),
    "sentences with a column": (
        lambda rows: as_rows(rows, 0, columns=["shelf", "source"]),
        "source",
        "the same “source”",
    ),
    "one file a side": (lambda rows: as_files(rows, 0, "author"), "block", "one running text"),
    "shared authors": (
        lambda rows: as_rows(joined(rows), 0, "author", ["source", "author"]),
        "author",
        "the same “author”",
    ),
    "copies": (lambda rows: as_rows(with_copies(rows, 0), 0), "document", "copies or near-copies"),
}


@pytest.mark.parametrize(("split", "unit", "reason"), KINDS.values(), ids=KINDS)
def test_chance_halves_give_no_findings_and_the_result_says_why(rows, split, unit, reason):
    sides = split(rows)
    result = ec.contrast(*sides)
    assert len(result.table) > 400 and result.found <= 2 and result.unit == unit
    assert ec.contrast(*sides, unit="document").found > 10
    assert reason in result.notes[0] and result.notes[0] in result.methods
    assert f"first side has {result.unit_counts[0]:,} independent units" in result.notes[0]
    assert result.table.p.min() >= result.smallest_p


def test_planted_changes_are_found_among_copies(rows):
    first, second = as_rows(with_copies(rows, 1), 1)
    changed, words = planted(first, second, 1)
    assert (ec.contrast(first, changed).table.q[words] < 0.05).sum() >= 16


def test_related_rows_that_were_split_at_random_stay_rows(rows):
    sides = [from_table(own, ["source", "author"]) for own in halves(rows.assign(row=rows.index), "row", 0)]
    assert units_between(*sides).name == "document"


def test_a_column_that_each_file_numbers_for_itself_is_the_unit(rows):
    sides = [own.assign(source=pd.factorize(own.source)[0]) for own in halves(rows, "source", 0)]
    units = units_between(*(from_table(own.sample(frac=1, random_state=0), ["source"]) for own in sides))
    assert (units.name, units.counts) == ("source", [100, 100])


def test_a_sorted_category_of_one_side_is_neither_a_unit_nor_a_run(rows):
    kinds = rows.assign(kind=np.digitize(rows.author, [33, 40])).sample(frac=1, random_state=0)
    corpus = from_table(kinds.sort_values("kind", kind="stable"), ["kind"])
    assert units_between(corpus.part("kind", 0), corpus.part("kind", "1-2")).name == "document"


def test_a_given_unit_is_taken(sides):
    result = ec.contrast(*sides, unit="year")
    assert (result.unit, result.unit_counts, result.smallest_p) == ("year", [5, 5], 1 / 126)
    assert "as requested" in result.unit_note and "0.0079" in result.unit_note
    assert 1 / 126 <= result.table.p.min() <= result.table.p["apple"] < 0.02
    with pytest.raises(ec.InputError, match="Did you mean 'year'"):
        ec.contrast(*sides, unit="yaer")


def test_periods_and_stability_take_the_same_unit(rows):
    corpus = from_table(rows.sample(frac=1, random_state=0), ["shelf", "source"])
    assert (units_of(corpus).name, units_of(corpus).counts) == ("source", [200])
    sources = corpus.documents.source.astype(int).to_numpy()[corpus.sentence_documents]
    periods = choose_units(corpus, [corpus], sources % 5 - 1)
    assert (periods.name, periods.counts) == ("source", [40] * 4)
    assert ((periods.of_token < 0) == np.repeat(sources % 5 == 0, np.diff(corpus.offsets))).all()


def test_a_shuffled_subset_is_read_in_its_written_order(rows):
    subset = from_table(shuffled_sources(rows), []).subset(200_000)
    assert units_of(subset).name == "block"


def test_copies_count_once(sides):
    extra = ["Apple plum ripe pear crisp peel sweet orchard juicy."]
    texts = [" ".join(words) for words in sides[0].sentences()]
    distances = [
        ec.contrast(ec.Corpus.from_texts(texts + extra * copies), sides[1]).explain("apple")
        for copies in (1, 300)
    ]
    assert distances[0].first.documents == distances[1].first.documents
    assert distances[1].distance == pytest.approx(distances[0].distance, rel=0.1)


def test_near_copies_share_a_group_and_other_texts_do_not():
    story = "the old weir broke after three days of rain and the mill stood still for a week"
    texts = [
        story,
        "after three days of talks the miners went back to work for the same pay",
        f"rt @river {story} via @news",
        f"rt @mill {story[:55]}",
        story.replace("three", "four"),
        "thank you",
        "nobody knows why the mill stood still or who owns it now",
        "thank you",
        "thank them",
    ]
    corpus = ec.Corpus.from_sentences(map(str.split, texts))
    assert duplicate_groups(corpus.tokens, corpus.offsets).tolist() == [0, 1, 0, 0, 0, 2, 3, 2, 4]
    assert duplicate_groups(np.array([7], np.int32), np.array([0, 1])).tolist() == [0]
