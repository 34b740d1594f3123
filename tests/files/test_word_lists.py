import io

import pandas as pd
import pytest

from embedcore import InputError
from embedcore.evaluation.benchmark_files import load_analogies, load_word_pairs
from embedcore.evaluation.benchmarks import given_pairs
from embedcore.io import Upload
from embedcore.resources.storage import PACKAGED_DATA

pytestmark = pytest.mark.filterwarnings("error")
PAIRS = [("otter", "Beaver", 8.25), ("null", "1987", -1.5), ("Maße", "Größe", 7.0), ("text", "word", 0.5)]
LAYOUTS = [
    ("", "{a}|{b}|{score}"),
    ("word1|word2|score", "{a}|{b}|{score}"),
    ("# ratings of 2024\n# a|b|c", "{a}|{b}|{score}"),
    ("id|first|second|sd|similarity", "{i}|{a}|{b}|0.1|{score}"),
    ("w1|w2|mean|1|2", "{a}|{b}|{score}|3|4"),
    ("", "{i}|{a}|{b}|{score}"),
    ("", "{score}|{a}|{b}"),
    ("", "{a}|{b}|V|{score}|synonyms"),
    ("", "N|{a}|{b}|{score}"),
    ("", "p{i}|{a}|{b}|{score}"),
]


def upload(text):
    return Upload("list.txt", text.encode())


@pytest.mark.parametrize("separator", ["\t", ",", ", ", ";", " ", "   "])
@pytest.mark.parametrize(("header", "row"), LAYOUTS)
def test_pair_layouts(header, row, separator):
    rows = [row.format(i=i, a=a, b=b, score=score) for i, (a, b, score) in enumerate(PAIRS)]
    assert load_word_pairs(upload("\n".join([header, *rows]).replace("|", separator))) == PAIRS


@pytest.mark.parametrize("separator", "\t; ")
def test_decimal_commas(separator):
    text = "\n".join(separator.join(map(str, pair)).replace(".", ",") for pair in PAIRS)
    assert load_word_pairs(upload(text)) == PAIRS


def test_pairs_from_a_workbook(workbook):
    assert load_word_pairs(workbook([("Word 1", "Word 2", "Human (mean)"), *PAIRS])) == PAIRS


def test_phrases_and_hashtags_are_words():
    text = "#otter\triver bank\t1\nheron\treed\t2\n"
    assert load_word_pairs(upload(text)) == [("#otter", "river bank", 1), ("heron", "reed", 2)]


def test_a_pair_without_a_score_is_skipped_aloud():
    with pytest.warns(UserWarning, match="line 1"):
        assert load_word_pairs(upload("a,b,NA\nc,d,1\ne,f,2\n")) == [("c", "d", 1), ("e", "f", 2)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no word pairs"),
        ("otter,beaver\n", "no word pairs"),
        ("a,b,1\nc,d,2\ne,f,high\n", "line 3 has 'high'"),
        ("a,b,about 7.5\nc,d,2\ne,f,3\n", "line 1 has 'about 7.5'"),
        ("a b 1\nc d 2\nriver bank shore 3\n", "line 3 has 4 fields"),
    ],
)
def test_refused_pairs(text, cause):
    with pytest.raises(InputError, match=cause):
        load_word_pairs(upload(text))


@pytest.mark.parametrize("separator", [" ", "\t", ",", ";"])
@pytest.mark.parametrize(
    ("text", "section"),
    [
        (": royal family\nman|King|woman|queen\n", "royal family"),
        ("# a comment\n:family\n\nman|King|woman|queen\n", "family"),
        ("man|King|woman|queen", "all"),
        ("word1|word2|word3|word4\nman|King|woman|queen", "all"),
        ("category|a|b|c|d\nfamily|man|King|woman|queen", "family"),
    ],
)
def test_analogy_layouts(text, section, separator):
    questions = load_analogies(upload(text.replace("|", separator)))
    assert questions == {section: [("man", "King", "woman", "queen")]}


def test_an_analogy_of_three_words_names_its_line():
    with pytest.raises(InputError, match="line 3 has 3 words"):
        load_analogies(upload(": family\nman king woman queen\nboy prince girl\n"))


def test_the_packaged_benchmarks_are_read_whole():
    folder = PACKAGED_DATA / "benchmarks"
    assert len(load_word_pairs(folder / "wordsim353.tsv")) == 353
    assert len(load_word_pairs(folder / "simlex999.tsv")) == 999
    sections = load_analogies(folder / "google_analogies.txt")
    assert (len(sections), sum(map(len, sections.values()))) == (14, 19_544)


RATINGS = [("otter", "beaver", 9, 6), ("heron", "pebble", 1, 2), ("reed", "willow", 4, 7)]


def rated(header, columns=lambda first, second: (first, second, (first + second) / 2)):
    rows = [(one, other, *columns(first, second)) for one, other, first, second in RATINGS]
    return upload(header + "".join(",".join(map(str, row)) + "\n" for row in rows))


@pytest.mark.parametrize(
    "names",
    [
        "score_anna,score_ben,average",
        "score_anna,score_ben,score",
        "rating1,rating2,Mean rating",
        "sim_anna,sim_ben,sim_avg",
        "score_anna,score_ben,Mittelwert",
        "anna,ben,together",
        "评分1,评分2,平均分",
        None,
    ],
)
def test_the_average_is_scored_and_not_one_rater(names):
    file = rated(f"word1,word2,{names}\n" if names else "")
    frame = pd.read_csv(io.BytesIO(file.data), header=0 if names else None)
    for pairs in (load_word_pairs(file), given_pairs(frame)):
        assert [score for *_, score in pairs] == [7.5, 1.5, 5.5]


@pytest.mark.parametrize("names", ["mean_frequency,similarity", "n_ratings,rating", "score_sd,score"])
def test_a_name_that_only_resembles_a_score_loses(names):
    pairs = load_word_pairs(rated(f"word1,word2,{names}\n", lambda *scores: scores))
    assert [score for *_, score in pairs] == [6, 2, 7]


@pytest.mark.parametrize("names", ["score_anna,score_ben", "rater1,rater2", "similarity,relatedness"])
def test_rival_scores_without_an_average_are_refused(names):
    with pytest.raises(InputError, match=f"several columns of scores: {names.replace(',', ', ')}"):
        load_word_pairs(rated(f"word1,word2,{names}\n", lambda *scores: scores))
