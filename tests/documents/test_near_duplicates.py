"""Copies are found by their shared word n-grams, shown with their differences, and removed."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import embedcore as ec
from benchmarks.documents import recall, with_planted
from embedcore.cli import main
from embedcore.documents.copies import ADDED, REMOVED, difference
from embedcore.text import duplicates

STORY = "the old weir broke after three days of rain and the mill stood still for a week"
OTHER = "miners went back to work on monday for the same pay as before their long strike"


def pairs_of(texts, **options):
    found = ec.near_duplicates(ec.Corpus.from_texts(texts), **options)
    return list(zip(found["first"], found["second"], strict=True))


def covered(words, other):
    theirs = {tuple(other[i : i + 4]) for i in range(len(other) - 3)}
    return len({i + j for i in range(len(words) - 3) if tuple(words[i : i + 4]) in theirs for j in range(4)})


@pytest.mark.parametrize("added", [3, 15])
def test_planted_copies_with_a_head_and_a_tail_are_found(definitions, added):
    texts, planted = with_planted(list(definitions.text), 200, added)
    assert recall(ec.near_duplicates(ec.Corpus.from_texts(texts)), planted) >= 0.95


def test_the_pairs_and_similarities_equal_a_plain_search(definitions, monkeypatch):
    random, texts = np.random.default_rng(0), [own.split() for own in definitions.text if own.count(" ") > 20]
    for words in texts[:60]:
        for _ in range(random.integers(1, 4)):
            texts.append([f"x{random.integers(999)}" if random.random() < 0.07 else word for word in words])
    texts = [texts[i] for i in random.permutation(len(texts))]
    expected = {
        (i, j): share
        for (i, a), (j, b) in itertools.combinations(enumerate(texts), 2)
        if len(set(a) & set(b)) > 8
        if (share := min(covered(a, b), covered(b, a)) / min(len(a), len(b))) >= 0.8
    }
    monkeypatch.setattr(duplicates, "BLOCK", 1000)
    corpus = ec.Corpus.from_texts(map(" ".join, texts), split="spaces")
    found = ec.near_duplicates(corpus)
    assert list(found) == ["first", "second", "similarity", "group"] and len(expected) > 100
    assert found.set_index(["first", "second"]).similarity.to_dict() == pytest.approx(expected)
    # Contrast and the classifier's split keep every such pair together.
    groups = duplicates.duplicate_groups(corpus.tokens, corpus.offsets)
    assert (groups[found["first"]] == groups[found["second"]]).all()
    members = found.melt("group", ["first", "second"])
    assert members.groupby("value").group.nunique().max() == 1 and found.group.is_monotonic_increasing


def test_the_same_words_in_another_order_are_no_copy(definitions):
    random = np.random.default_rng(0)
    long = [text.split() for text in definitions.text if text.count(" ") > 20]
    assert pairs_of([" ".join(random.permutation(words)) for words in long * 3]) == []


def test_a_stock_phrase_a_quotation_and_empty_documents_are_no_copies(definitions):
    reviews = [
        "easy to use it",
        *(f"easy to use it {' '.join(text.split()[:4])}" for text in definitions.text[:300]),
    ]
    assert not [pair for pair in pairs_of(reviews) if pair[0] == 0]
    assert pairs_of([STORY, f"{' '.join(definitions.text[:20])} {STORY}", "", "", "!!"]) == []
    assert pairs_of(["Thank you.", "No.", "thank you!"]) == [(0, 2)]


def test_a_copy_is_found_past_a_long_text_that_quotes_the_original(definitions):
    quoting = f"{' '.join(definitions.text[:20])} {STORY}"
    assert pairs_of([STORY, quoting, f"update {STORY}"]) == [(0, 2)]


def test_a_large_group_has_a_linear_number_of_pairs():
    texts = [STORY, *(f"rt user{i} {STORY}" for i in range(2000)), *[OTHER] * 2000]
    found = ec.near_duplicates(corpus := ec.Corpus.from_texts(texts))
    assert found.group.nunique() == 2 and len(found) < 6 * len(texts)
    assert {*found["first"], *found["second"]} == set(range(len(texts)))
    assert len(ec.drop_duplicates(corpus).table) == 2


def test_labels_and_differences():
    texts = [STORY, OTHER, f"Update: {STORY.replace('three', 'four')}", OTHER, OTHER]
    corpus = ec.Corpus.from_frame(pd.DataFrame({"text": texts, "label": ["a", "b", "b", "b", None]}))
    found = ec.near_duplicates(corpus, label="label", differences=True)
    assert found.labels_differ.tolist() == [True, False, False, False] and found.group.tolist() == [
        0,
        1,
        1,
        1,
    ]
    assert found.difference[0] == "{+Update:+} " + STORY.replace("three", "[-three-] {+four+}")
    with pytest.raises(ec.InputError, match="Did you mean 'label'"):
        ec.near_duplicates(corpus, label="lable")


@given(st.text("ab 猫狗.\n"), st.text("ab 猫狗.\n"))
def test_a_difference_holds_both_texts(first, second):
    for text, lacking in ((first, ADDED), (second, REMOVED)):
        kept = "".join(run for kind, run in difference(first, second) if kind != lacking)
        assert "".join(kept.split()) == "".join(text.split())


def test_chinese_copies():
    review = "这家酒店的位置很好，离地铁站只有五分钟，房间干净，早餐也很丰富，下次还会再来。"
    assert pairs_of(
        [review, "手机电池不耐用，屏幕也有划痕，客服态度很差。", f"转发：{review}大家快来看"]
    ) == [(0, 2)]


def test_removing_copies_keeps_every_distinct_text_and_its_row():
    words = [f"w{i}" for i in range(26)]
    chain = [" ".join(words[start : start + 20]) for start in (0, 3, 6)]
    frame = pd.DataFrame({"text": [*chain, "", STORY, STORY], "n": range(6)})
    assert pairs_of(frame.text) == [(0, 1), (1, 2), (4, 5)]
    clean = ec.drop_duplicates(ec.Corpus.from_frame(frame))
    assert clean.table.n.to_dict() == {0: 0, 1: 2, 2: 3, 3: 4} and ec.near_duplicates(clean).empty
    assert clean.concordance("weir").sentence.tolist() == [STORY]


def test_a_part_keeps_its_positions_and_a_single_file_is_read_by_line(tmp_path):
    frame = pd.DataFrame({"text": [STORY, STORY, OTHER, STORY], "side": list("abbb")})
    assert ec.near_duplicates(ec.Corpus.from_frame(frame).part("side", "b")).iloc[0, :2].tolist() == [1, 3]
    (tmp_path / "posts.txt").write_text(f"Hello. {STORY}.\n{OTHER}.\nHello. {STORY}.\n")
    with pytest.warns(UserWarning, match="single document"):
        assert ec.near_duplicates(ec.load_corpus(tmp_path / "posts.txt")).iloc[0, :2].tolist() == [0, 2]


@pytest.mark.parametrize("threshold", [0, 80, float("nan"), "0.8", None])
def test_a_bad_threshold_is_refused(corpus, threshold):
    with pytest.raises(ec.InputError, match="threshold"):
        ec.near_duplicates(corpus, threshold)


def test_the_command_writes_the_pairs_and_a_clean_table(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    texts = [STORY, f"=1+1 {OTHER}", f"So: {STORY}"]
    pd.DataFrame({"body": texts, "stars": [5, -1, 1], "zip": "00123"}).to_csv("in.csv", index=False)
    assert (
        main(["near-duplicates", "in.csv", "--label", "stars", "--out", "pairs.csv", "--clean", "clean.csv"])
        == 0
    )
    assert "labels differ: 1." in capsys.readouterr().err
    assert pd.read_csv("pairs.csv").iloc[0].tolist() == [0, 2, 1.0, 0, 5, 1, True]
    rows = pd.read_csv("clean.csv", dtype=str).to_numpy().tolist()
    assert rows == [["0", STORY, "5", "00123"], ["1", f"'=1+1 {OTHER}", "-1", "00123"]]
    assert main(["near-duplicates", "in.csv", "--clean", "in.csv"]) == 2
    assert len(pd.read_csv("in.csv")) == 3
