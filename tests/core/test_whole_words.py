"""Words that casing, a script, a line end or punctuation could split or join wrongly. Model-written text."""

import itertools
import json

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

import embedcore as ec
from embedcore.datasets.catalogue import TOKENISER_VERSION
from embedcore.io import Upload
from embedcore.tasks.parallel import split_pairs
from embedcore.tasks.splits import split_at_random, split_in_order
from embedcore.text.preparation import SPLITS, Preparation
from embedcore.text.tokenise import BOUNDARY, BOUNDARY_SPLITTERS, RULES
from embedcore.workspace.serialisation import SAME_SENTENCES, corpus_bytes, read_stored_corpus

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*cleaning removed")
TURKISH = ["IŞIK yandı", "Işık ve ışık", "SINIR", "sınır kapısı", "sinir bozucu", "SİNİR", "Irmak akıyor"]


def lines(corpus):
    return [" ".join(words) for words in corpus.sentences()]


@pytest.mark.parametrize("split", SPLITS)
def test_turkish_has_two_letters_i(split):
    corpus = ec.Corpus.from_texts(TURKISH, split=split)
    expected = [
        "ışık yandı",
        "ışık ve ışık",
        "sınır",
        "sınır kapısı",
        "sinir bozucu",
        "sinir",
        "ırmak akıyor",
    ]
    assert lines(corpus) == expected == [" ".join(corpus.tokenise(text)) for text in TURKISH]


def test_turkish_queries_agree_with_the_corpus_also_after_saving(tmp_path):
    corpus = ec.Corpus.from_texts(TURKISH)
    assert corpus.concordance("SINIR").sentence.tolist() == ["SINIR", "sınır kapısı"]
    assert read_stored_corpus(corpus_bytes(corpus)).tokenise("SINIR") == ["sınır"]
    for name in ("run.safetensors", "run.vec"):
        ec.train(corpus, "count").save(tmp_path / name)
        vectors = ec.load_vectors(tmp_path / name)
        found = [vectors.words[vectors.row(word)] for word in ("IŞIK", "Işık", "SINIR", "SİNİR")]
        assert found == ["ışık", "ışık", "sınır", "sinir"]
    assert ec.train(ec.Corpus.from_texts(["ışık ve sinir"]), "count").find("SINIR") is None


def test_english_keeps_its_i_alone_and_among_turkish():
    english = ["I think It IS in India.", "THIS IS ILLINOIS", "I'm with Isaac", "Instagram", "WINDOWS"]
    expected = ["i think it is in india", "this is illinois", "i'm with isaac", "instagram", "windows"]
    assert lines(ec.Corpus.from_texts([*TURKISH, *english]))[len(TURKISH) :] == expected
    corpus = ec.Corpus.from_texts([*english * 3, "A visit to Diyarbakır", "IRON"])
    assert lines(corpus)[-1] == "iron" and corpus.tokenise("IRON") == ["iron"]


def test_turkish_in_a_task():
    texts = [f"{text} {n}" for text in TURKISH for n in range(3)]
    corpus = split_at_random("t", texts, ["a", "b", "b"] * len(TURKISH)).task.corpus
    assert "işik" not in corpus.vocabulary.index and corpus.tokenise("SINIR") == ["sınır"]


@pytest.mark.parametrize(
    "words",
    [
        "อาหาร อร่อย มาก",
        "ฉัน ชอบ แมว",
        "ຂ້ອຍ ມັກ ແມວ",
        "ខ្ញុំ ស្រឡាញ់ អ្នក",
        "ကျွန်တော် စာအုပ် ဖတ်",
        "私 は 毎朝 新しい 新聞 を 読む",
        "これ は テスト です",
    ],
)
@pytest.mark.parametrize("split", ["words", "social"])
def test_short_rows_without_spaces_are_segmented(words, split):
    text = words.replace(" ", "")
    corpus = ec.load_corpus(Upload("a.csv", f"id,text\n1,{text}\n2,{text} café\n".encode()), split=split)
    assert lines(corpus) == [words, f"{words} café"]
    assert corpus.tokenise(text) == words.split()


def test_japanese_with_spaces_stays_as_cut_and_chinese_stays_with_jieba():
    assert lines(ec.Corpus.from_texts(["東京都 に 住んで いる 人"])) == ["東京都 に 住んで いる 人"]
    chinese = "我们今天在图书馆学习自然语言处理"
    assert lines(ec.Corpus.from_texts([chinese, "私は読む"]))[0] == lines(ec.Corpus.from_texts([chinese]))[0]


@pytest.mark.parametrize(
    ("broken", "elsewhere", "words"),
    [
        ("a well-\nknown fact", "It is well-known.", "a well known fact"),
        ("a well-\r\nknown fact", "Well-Known facts", "a well known fact"),
        ("a well-\nknown fact", "All is well, as is known.", "a well known fact"),
        ("the govern-\nment fell", "They govern.", "the government fell"),
        ("we under-\nstand it", "I understand. Stand under it.", "we understand it"),
        ("it is to-\nday now", "Today, today or to-day", "it is today now"),
    ],
)
def test_a_line_end_hyphen_follows_the_whole_corpus(broken, elsewhere, words):
    files = [Upload("a.txt", broken.encode()), Upload("b.txt", elsewhere.encode())]
    for corpus in (ec.load_corpus(files), ec.Corpus.from_texts([broken, elsewhere])):
        for held in (corpus, read_stored_corpus(corpus_bytes(corpus))):
            assert lines(held)[0].startswith(" ".join(words.split()[:-1]))
            assert held.tokenise(broken) == words.split()
            assert (
                held.concordance(words.split()[1]).sentence[0].replace("-", " ").split()[1]
                == words.split()[1]
            )


def among_filler(phrases, count=30):
    """No other word comes twice."""
    filler = (f"w{n}" for n in itertools.count())
    return [" ".join([next(filler), phrase, next(filler)]) for phrase in phrases for _ in range(count)]


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("mark", [", ", "; ", " — ", " (", " / ", ": ", "，"])
@pytest.mark.parametrize("terms", [None, ["tide mill", "w3"]])
def test_no_phrase_crosses_punctuation(split, mark, terms):
    texts = among_filler([f"Paris{mark}London", "New Zealand"])
    texts.append(f"new{mark}zealand")
    corpus = ec.Corpus.from_texts(texts, split=split, dictionary=terms, phrases=True)
    assert set(corpus.preparation.found) == {("new", "zealand")}
    assert corpus.vocabulary.counts[corpus.vocabulary.index["new_zealand"]] == 30
    plain = ec.Corpus.from_texts(texts, split=split, dictionary=terms)
    assert [line.replace("new_zealand", "new zealand") for line in lines(corpus)] == lines(plain)
    assert [" ".join(corpus.tokenise(text)) for text in texts] == lines(corpus)


@settings(derandomize=True, max_examples=300)
@given(st.text("a1 '_.,-#@é\u0301\u200d猫ก（😀\t"), st.sampled_from(list(SPLITS)))
def test_phrase_boundaries_change_no_token(text, split):
    assert [word for word in BOUNDARY_SPLITTERS[split](text, True) if word != BOUNDARY] == RULES[split][1](
        text, True
    )


def test_a_task_finds_its_phrases_in_the_training_texts_alone():
    texts = among_filler(["new zealand"], 40) + among_filler(["ice cream new zealand"], 20)
    task = split_in_order("t", texts, ["a", "b"] * 30, (40, 10, 10), Preparation(phrases=True)).task
    assert set(task.corpus.preparation.found) == {("new", "zealand")}
    assert {"ice", "cream", "new_zealand"} <= set(task.corpus.sentence(task.test[0]))


def test_sentence_pairs_find_their_phrases_in_the_training_pairs_alone():
    source, target = among_filler(["new zealand"], 100), among_filler(["neuseeland"], 100)
    for i in split_pairs("p", source, target).test:
        source[i] += " ice cream"
    pairs = split_pairs("p", source, target, preparation=Preparation(phrases=True))
    assert set(pairs.sides[0].preparation.found) == {("new", "zealand")}
    assert pairs.sides[0].sentence(pairs.test[0])[-2:] == ["ice", "cream"]


def test_a_corpus_of_the_last_tokeniser_keeps_the_tokens_that_its_runs_have():
    arrays = safetensors.numpy.load(corpus_bytes(ec.Corpus.from_texts(["IŞIK ışık ışık ışık", "ışık"])))
    about = json.loads(arrays["about"].tobytes()) | {"tokeniser": 2, "words": ["ışık", "işik"]}
    del about["preparation"]["turkish"]
    arrays |= {
        "about": np.frombuffer(json.dumps(about).encode(), np.uint8),
        "tokens": np.int32([1, 0, 0, 0, 0]),
    }
    corpus = read_stored_corpus(safetensors.numpy.save(arrays))
    assert lines(corpus) == ["işik ışık ışık ışık", "ışık"] and corpus.tokenise("IŞIK") == ["işik"]
    assert corpus.concordance("işik").sentence.tolist() == ["IŞIK ışık ışık ışık"]
    assert TOKENISER_VERSION in SAME_SENTENCES
