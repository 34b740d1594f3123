import numpy as np
import pytest

from embedcore import Corpus, InputError, load_labelled
from embedcore.datasets.downloads import is_present
from embedcore.tasks import builtin
from embedcore.tasks.parallel import split_pairs
from embedcore.tasks.splits import read_sizes, split_at_random, split_by_sizes, split_in_order


def texts_of(task, part):
    return {tuple(task.corpus.sentence(i)) for i in part}


def assert_disjoint(task):
    parts = [texts_of(task, part) for part in (task.train, task.validation, task.test)]
    assert all(parts) and len(set.union(*parts)) == task.corpus.sentence_count


def test_no_text_is_in_two_splits_even_when_it_is_repeated():
    texts = [f"text {i}" for i in range(40)]
    task = split_at_random(
        "own", [*texts, *(f"{text.upper()}!" for text in texts), "?"], [*"ab" * 40, "a"]
    ).task
    assert_disjoint(task)
    assert "1 text" in task.notes[0] and "40 duplicate texts" in task.notes[1]


def test_each_class_is_split_alike_and_the_vocabulary_is_the_training_split_s(reviews):
    assert_disjoint(reviews)
    assert reviews.labels[reviews.test].mean() == 0.5
    trained = {word for text in texts_of(reviews, reviews.train) for word in text}
    assert set(reviews.training_text.vocabulary.words) == trained < set(reviews.corpus.vocabulary.words)


def test_a_test_file_s_texts_leave_the_training_split():
    task = split_at_random(
        "own", [f"t {i}" for i in range(20)], [*"ab" * 10], (["t 0", "new"], ["a", "c"])
    ).task
    assert_disjoint(task)
    assert texts_of(task, task.test) == {("t", "0"), ("new",)}
    assert "in no training text" in task.notes[-1]


@pytest.mark.parametrize(
    ("texts", "labels", "test", "cause"),
    [
        ([*"abc"], [*"xxx"], None, "only one class"),
        (["", "..."], [*"xy"], None, "empty"),
        ([*"abc"], [*"xy"], None, "3 texts but 2 labels"),
        ([*"abc"], [*"xyz"], None, "too few examples"),
        ([*"abcd"], [*"xyxy"], ([*"abcd"], [*"xyxy"]), "test texts too"),
        ([*"abcd"], [*"xyxy"], (["e"], ["z"]), "No label of the test texts"),
        (list(map(str, range(1001))), list(map(str, range(1001))), None, "1,001 different labels"),
    ],
)
def test_unusable_tasks_are_refused(texts, labels, test, cause):
    with pytest.raises(InputError, match=cause):
        split_at_random("own", texts, labels, test)


def test_a_split_in_order_takes_the_rows_as_they_come():
    texts = [f"talk {i}" for i in range(2086)]
    task = split_in_order("ted", texts, [*"ab" * 1043], read_sizes("1,585 / 250 / 250")).task
    parts = [
        [" ".join(task.corpus.sentence(i)) for i in part] for part in (task.train, task.validation, task.test)
    ]
    assert parts == [texts[:1585], texts[1585:1835], texts[1835:2085]]
    assert task.notes == ["1 row after the test texts was left out."]


def test_a_row_with_no_words_keeps_its_place_and_a_test_text_is_never_trained_on():
    task = split_in_order("own", ["a", "b", "?", "c", "d", "c"], [*"xyxyxy"], (4, 0, 2)).task
    assert (texts_of(task, task.train), texts_of(task, task.test)) == ({("a",), ("b",)}, {("c",), ("d",)})
    assert len(task.notes) == 2


@pytest.mark.parametrize(
    ("sizes", "cause"),
    [
        ((4, 2, 2), "needs 8 rows, but own has only 7"),
        ((3, 1, 1), "sorted by label"),
        ((4, 2, 1), "No test row"),
        ((4, 1, 0), "a test text"),
        ((0.8, 0.1, 0.1), "split must be three whole numbers"),
        ("4/1/1", "split must be a list"),
    ],
)
def test_unusable_sizes_are_refused(sizes, cause):
    with pytest.raises(InputError, match=cause):
        split_in_order("own", [*"abcdef?"], [*"xxxyyyy"], sizes)


def test_pretraining_text_holds_no_held_out_gloss(glosses, topic):
    assert_disjoint(topic)
    clean = builtin.without_held_out(glosses, topic)
    endings = {tuple(line[start:]) for line in clean.sentences() for start in range(len(line))}
    assert not endings & texts_of(topic, topic.held_out)
    assert clean.token_count > 0.9 * glosses.token_count


@pytest.mark.skipif(not is_present("gutenberg"), reason="NLTK's gutenberg is not installed")
def test_authors_are_tested_on_other_books():
    task = builtin.load_task("author")
    assert_disjoint(task)
    assert "elinor" in task.corpus.vocabulary.index and "elinor" not in task.training_text.vocabulary.index


def test_held_out_pairs_share_no_sentence_with_any_other():
    pairs = split_pairs("own", [f"s {i}" for i in range(100)], [f"t {min(i, 30)}" for i in range(100)])
    assert len(pairs.test) == 10 and pairs.test.max() < 30
    assert not set(pairs.test) & set(pairs.train)


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [([*"abc"], [*"xy"], "unequal: 3 source and 2 target"), ([*"ab"], ["x", "!"], "1 distinct pair")],
)
def test_unusable_pairs_are_refused(source, target, cause):
    with pytest.raises(InputError, match=cause):
        split_pairs("own", source, target)


def numbered(labels):
    return [f"text {i}" for i in range(len(labels))], list(labels)


@pytest.mark.parametrize(
    ("typed", "sizes"),
    [
        ("80/10/10", [800, 100, 100]),
        ("80% / 10% / 10%", [800, 100, 100]),
        ("8/1/1", [800, 100, 100]),
        ("70/0/30", [700, 0, 300]),
    ],
)
def test_sizes_that_add_up_to_a_whole_are_shares_of_each_class(typed, sizes):
    task = split_by_sizes("own", *numbered("a" * 500 + "b" * 500), read_sizes(typed)).task
    parts = (task.train, task.validation, task.test)
    assert [len(part) for part in parts] == sizes
    assert np.bincount(task.labels[task.test]).tolist() == [sizes[2] // 2] * 2


@pytest.mark.parametrize(("rows", "sizes"), [(100, (80, 10, 10)), (840, (640, 100, 100))])
def test_other_sizes_are_rows_in_order(rows, sizes):
    task = split_by_sizes("own", *numbered("ab" * (rows // 2)), sizes).task
    assert [int(task.corpus.sentence(i)[1]) for i in task.test] == list(range(rows - sizes[2], rows))


def test_percentages_must_add_up():
    with pytest.raises(InputError, match="add up to 100"):
        read_sizes("80%/20%/20%")


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("a" * 420 + "b" * 420, "only 1 of the 2 classes"),
        ("".join(label * 70 for label in "abcdefghijkl"), "only 2 of the 12 classes"),
        ("ab" * 370 + "a" * 100, "Every test row of own has the label 'a'"),
    ],
    ids=["two", "twelve", "last"],
)
def test_rows_in_order_never_test_on_a_sorted_table_s_last_classes(labels, cause):
    with pytest.raises(InputError, match=cause):
        split_by_sizes("own", *numbered(labels), (640, 100, 100))


def test_three_sorted_parts_one_after_another_are_a_split():
    labels = "".join(label * size for size in (320, 50, 50) for label in "ab")
    assert len(split_by_sizes("own", *numbered(labels), (640, 100, 100)).task.test) == 100


@pytest.mark.parametrize("language", ["en", "de", "zh"])
def test_a_table_s_language_is_known_by_its_words(language):
    table = load_labelled(builtin.REVIEWS, language, "sentiment")
    found = builtin.language_of(split_at_random("own", table.texts, table.labels).task)
    assert found == (None if language == "de" else language)


def test_a_corpus_of_a_table_s_own_texts_loses_just_those_held_out():
    texts = [f"The Film {i} ran. It was number {i}." for i in range(40)]
    task = split_at_random("own", texts, [*"ab" * 20]).task
    clean = builtin.without_held_out(Corpus.from_texts([" ".join(texts)], lowercase=False), task)
    numbers = {word for word in clean.vocabulary.words if word.isdigit()}
    assert numbers == {text[2] for text in texts_of(task, task.train)}
