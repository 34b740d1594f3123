"""Cleaning, the splits, the scripts, stop words, dictionaries and phrases."""

import math
import random
import re
import warnings
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import embedcore as ec
from embedcore.cli import main
from embedcore.text.cleaning import clean
from embedcore.text.corpus import build_corpus
from embedcore.text.pipeline import make_preparation
from embedcore.text.preparation import SPLITS

pytestmark = pytest.mark.filterwarnings("ignore:.*cleaning removed")


def tokens(text, **options):
    return " ".join(word for words in ec.Corpus.from_texts([text], **options).sentences() for word in words)


@pytest.fixture(scope="module")
def travel():
    rng, filler = random.Random(0), [f"{a}{b}o" for a in "bdfgklmp" for b in "aeiuy"]
    subjects = ["New Zealand", "ice cream", "a new car", "out of the way", "cold ice"] + ["rain"] * 5
    weights = [6, 4, 1, 6, 0.3] + [4] * 5
    return [
        " ".join([*rng.sample(filler, 3), *rng.choices(subjects, weights), *rng.sample(filler, 3)]) + "."
        for _ in range(400)
    ]


@pytest.mark.parametrize(
    ("text", "words", "removed"),
    [
        ("slow.<br /><br />Then <I>un</I>done", "slow then undone", {"tags": 4}),
        ("<a href='http://x.org/a' hidden>see</a> <ref name=x/>it", "see it", {"tags": 3}),
        ("<td>a</td><td>b</td> <note>c</note>", "a b c", {"tags": 6}),
        ("a<!-- no -->b <script>var c</script><style>p {}</style>d", "a b d", {"tags": 3}),
        ("caf&eacute; it&#39;s &amp;amp; a&nbsp;b", "café it's a b", {"entities": 4}),
        ("one&lt;br /&gt;two", "one two", {"entities": 2, "tags": 1}),
        ("see (https://a.org/b?c=d&e=f), www.g.com. 看http://t.cn/x吧", "see 看 吧", {"links": 3}),
        ("the govern-\nment and inter\u00ad\n  national", "the government and international", {"hyphens": 2}),
        ("a well-known, well-\nknown Anglo-\nSaxon", "a well known well known anglo saxon", {}),
        ("if a <b and c> d, x<y, <unk> AT&T; awww.no", "if a b and c d x y unk at t awww no", {}),
    ],
)
def test_markup_leaves_no_words_and_is_counted(text, words, removed):
    corpus = ec.Corpus.from_texts([text])
    assert (tokens(text), corpus.removed) == (words, removed)
    assert corpus.tokenise(text) == words.split()


def test_what_was_removed_is_reported_by_kind_and_amount():
    with pytest.warns(UserWarning, match=r"texts: cleaning removed 2 HTML tags, 1 link\. To clean nothing"):
        ec.Corpus.from_texts(["<b>a</b> http://b.org"])


@pytest.mark.filterwarnings("error")
def test_spaces_and_from_sentences_clean_nothing():
    text = "C++ <br> &amp; http://a.org ﬁn ＡＢ. Then 我们喜欢"
    assert (
        tokens(text, split="spaces", lowercase=False) == text and tokens(text, split="spaces") == text.lower()
    )
    assert ec.Corpus.from_sentences([text.split()]).sentence(0) == text.split()


PIECES = [
    "<",
    ">",
    "</",
    "br",
    "b",
    " x=",
    '"',
    "<!--",
    "-->",
    "&",
    "amp;",
    "&#10;",
    "http://",
    "-\n",
    "\n",
    " ",
    ".",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_cleaning_keeps_the_number_of_lines(text):
    assert len(re.findall("[\n\v]", clean(text, Counter()))) == text.count("\n")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("他們跟著老師學習電腦軟體", "他們 跟著 老師 學習 電腦 軟體"),
        ("ＧＤＰ增长６．５％", "gdp 增长 6.5"),
        ("İyi iyi I\u0307yi diﬃcult", "iyi iyi iyi difficult"),
        ("猫 が 魚 を 食べる 。 ｺｰﾋｰ を 飲む", "猫 が 魚 を 食べる コーヒー を 飲む"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_scripts(text, words):
    assert tokens(text) == words


def test_social_keeps_tags_names_and_whole_emoji():
    text = "@Owl_1: a@b.org #Fog❤️❤ 👩‍👩‍👧👍🏽🇳🇿 © #天气真好#我们喜欢"
    assert tokens(text, split="social") == "@owl_1 a b org #fog ❤ ❤ 👩‍👩‍👧 👍🏽 🇳🇿 #天气真好# 我们 喜欢"


def test_tagged_text_in_browns_layout():
    corpus = ec.Corpus.from_texts(["The/at 1/2/cd well-known/jj jury/nn ,/, left/vbd ./."], split="tagged")
    assert corpus.sentence(0) == ["the", "1/2", "well-known", "jury", "left"]
    with warnings.catch_warnings(action="error"):
        ec.Corpus.from_texts(["and/or he/she went 1/2 way"])


def test_english_stop_words_are_function_words_only():
    assert tokens("The man didn't work in a good new state", stop_words="en") == "man work good new state"
    assert tokens("我们的猫也喜欢花园", stop_words="zh") == "猫 喜欢 花园"


def test_stop_words_from_a_list_or_a_file_in_any_case(tmp_path):
    (path := tmp_path / "stop.txt").write_text('"THE",\r\nof, A\r\n', "utf-16")
    for words in (["The", "OF", "a"], iter(["the", "of", "a"]), path, str(path)):
        corpus = ec.Corpus.from_texts(["The Cat of a King. The a."], lowercase=False, stop_words=words)
        assert (list(corpus.sentences()), corpus.removed) == ([["Cat", "King"]], {"stop_words": 5})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"stop_words": "english"}, "Choose from: en, zh"),
        ({"stop_words": ["a", "cat"]}, "no words but stop words"),
        ({"dictionary": "absent.txt"}, "absent.txt does not exist"),
        ({"split": "space"}, "Did you mean 'spaces'"),
    ],
)
def test_a_wrong_option_is_named(options, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.Corpus.from_texts(["a cat"], **options)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The Tide  Mill, a tide mills, tide, mill", "tide_mill tide mills tide mill"),
        ("the Bank of England of old", "bank_of_england old"),
        ("C++ and c, COVID-19", "c++ c covid-19"),
        ("我们研究词向量和维生素C", "我们 研究 词向量 和 维生素c"),
        ("我们 研究 词 向量", "我们 研究 词向量"),
        ("大学生喜欢大学", "大学生 喜欢 大学"),
    ],
)
def test_a_term_is_kept_whole_before_stop_words_go(text, words):
    terms = ["tide mill", "Bank of England", "bank", "c++", "covid-19", "词向量", "维生素c", "大学"]
    assert tokens(text, dictionary=terms, stop_words="en") == words


def test_a_dictionary_touches_no_other_corpus(tmp_path):
    (path := tmp_path / "jieba.txt").write_text("究词向 100 n\n", "utf-8")
    before = tokens("我们研究词向量")
    assert "究词向" in tokens("我们研究词向量", dictionary=path).split()
    assert tokens("我们研究词向量") == before and "究词向" not in before


def test_phrases_are_the_pairs_with_a_high_normalised_pmi(travel):
    plain, corpus = ec.Corpus.from_texts(travel), ec.Corpus.from_texts(travel, phrases=True)
    words, total = Counter(w for s in plain.sentences() for w in s), plain.token_count
    pairs = Counter(pair for sentence in plain.sentences() for pair in pairwise(sentence))
    assert set(corpus.preparation.found) == {("new", "zealand"), ("ice", "cream"), ("new", "car")}
    for (a, b), score in corpus.preparation.found.items():
        pmi = math.log(pairs[a, b] * total / (words[a] * words[b]))
        assert score == pytest.approx(pmi / -math.log(pairs[a, b] / total), abs=1e-5)
        assert corpus.vocabulary.counts[corpus.vocabulary.index[f"{a}_{b}"]] == pairs[a, b]
    assert [" ".join(s).replace("_", " ").split() for s in corpus.sentences()] == list(plain.sentences())
    assert corpus.tokenise("Flights to New Zealand") == ["flights", "to", "new_zealand"]


def test_a_stop_word_makes_no_phrase_of_its_neighbours(travel):
    corpus = ec.Corpus.from_texts(travel, phrases=True, stop_words=["new", "of", "the"])
    assert "new_zealand" in corpus.vocabulary.index and "out_way" not in corpus.vocabulary.index


WORDS = ["red", "hot", "Chili", "pepper", "the", "#a", "<b>", "猫", "a/n", ".", ",", "\n", "\n\n"]


@given(
    st.lists(st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join), min_size=1, max_size=5),
    st.sampled_from([split for split in SPLITS if split != "rows"]),
    st.booleans(),
)
@pytest.mark.filterwarnings("ignore")
def test_typed_text_is_prepared_as_the_corpus_was(texts, split, lowercase):
    texts = texts + ["x/n"] + ["red/a hot/a", "red hot Chili"] * 3
    corpus = ec.Corpus.from_texts(texts, lowercase, split, ["THE"], ["chili pepper"], phrases=True)
    by_text = [[] for _ in texts]
    for document, sentence in zip(corpus.sentence_documents, corpus.sentences(), strict=True):
        by_text[document] += sentence
    assert by_text == list(map(corpus.tokenise, texts))


def test_a_run_finds_what_is_typed_also_after_saving(travel, tmp_path):
    corpus = ec.Corpus.from_texts([*travel, "GDP İyi"], phrases=True, stop_words="en", dictionary=["the way"])
    ec.train(corpus, "count", min_count=1).save(tmp_path / "run.safetensors")
    vectors = ec.load_vectors(tmp_path / "run.safetensors")
    assert vectors.origin.preparation == corpus.preparation
    found = [vectors.words[vectors.row(typed)] for typed in ("New Zealand", "The Way", "ＧＤＰ", "İyi")]
    assert found == ["new_zealand", "the_way", "gdp", "iyi"]
    assert not any(typed in vectors for typed in ("the rain", "rain!", "new rain"))


def test_a_corpus_is_prepared_again_from_its_own_text(travel):
    texts = [f"<i>{text}</i>" for text in travel]
    corpus = ec.Corpus.from_texts(texts, stop_words="en", phrases=True)
    for options in ({}, {"split": "spaces", "lowercase": False}, {"phrases": True}):
        again = build_corpus(corpus.originals.held, make_preparation(**options), corpus.name)
        assert again.text_digest == ec.Corpus.from_texts(texts, **options).text_digest


def test_the_catalogue_keeps_its_tokens_and_takes_the_options(glosses, animals):
    assert glosses.digest == "8bec7c744f45d13bb6366730"
    without = ec.load_corpus("animals", stop_words="en")
    assert set(without.vocabulary.words) < set(animals.vocabulary.words) - {"the"}


def test_each_option_is_a_flag(travel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("\n".join([*travel, "#fog"]))
    (tmp_path / "terms.txt").write_text("out of the way\n")
    flags = (
        "train a.txt --method count --split social --stop-words en --dictionary terms.txt --phrases --out "
    )
    assert main((flags + "r.safetensors").split()) == 0
    words = set(ec.load_vectors("r.safetensors").words)
    assert {"#fog", "new_zealand", "out_of_the_way"} <= words and "a" not in words
    assert main((flags + "terms.txt").split()) != 0
    assert (tmp_path / "terms.txt").read_text() == "out of the way\n"
