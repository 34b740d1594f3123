import numpy as np
import pytest

import embedcore as ec
from embedcore.datasets.catalogue import CATALOGUE, LESSONS, TOKENISER_VERSION
from embedcore.resources import storage
from embedcore.text import concordance
from embedcore.text.tokenise import tokenise


def test_sentences_are_kept_exactly_as_given():
    given = [["New York", "B", "b", "B"], [], ["猫", "=1+1"]]
    corpus = ec.Corpus.from_sentences(iter(given))
    assert list(corpus.sentences()) == given
    assert corpus.tokens.dtype == np.int32
    assert corpus.vocabulary.words[0] == "B"
    assert corpus.vocabulary.counts.tolist() == [2, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("sentences", "cause"),
    [(["a b"], "list of words"), ([[]], "no words"), ([], "no words"), ([[1]], "strings")],
)
def test_bad_sentences_are_refused(sentences, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.Corpus.from_sentences(sentences)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don’t pay 3.50, _really_!", ["don't", "pay", "3.50", "really"]),
        ("Cafe\u0301\u00a0Maße", ["café", "maße"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("我们喜欢音乐。", ["我们", "喜欢", "音乐"]),
    ],
)
def test_tokenising(text, words):
    assert tokenise(text) == words


def test_the_digest_tells_sentence_ends_and_words_apart():
    variants = ([["a", "b", "c"]], [["a", "b"], ["c"]], [["a", "b", "d"]], [["a", "b", "c"]])
    assert len({ec.Corpus.from_sentences(sentences).digest for sentences in variants}) == 3


def test_glosses_has_every_synset(glosses):
    assert glosses.sentence_count == 117_659
    assert 1_750_000 < glosses.token_count < 1_790_000
    assert glosses.sentence(0)[:3] == ["entity", "that", "which"]


def test_a_damaged_cached_corpus_is_rebuilt(glosses):
    (path,) = (storage.cache_folder() / "results").glob(f"glosses-lower-{TOKENISER_VERSION}.*")
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    assert ec.load_corpus("glosses").digest == glosses.digest
    assert path.read_bytes() != content


@pytest.mark.parametrize("name", LESSONS)
def test_lessons_are_short_and_hold_their_examples(name):
    corpus = ec.load_corpus(name)
    assert 5 <= corpus.sentence_count <= 40
    assert set(CATALOGUE[name].examples) <= set(corpus.vocabulary.words)


def test_a_subset_is_whole_sentences_and_says_so(animals):
    subset = animals.subset(50)
    assert subset.token_count == 50
    assert "subset" in subset.name
    assert subset.digest == animals.subset(50).digest
    assert all(sentence in list(animals.sentences()) for sentence in list(subset.sentences())[:-1])
    assert ec.Corpus.from_sentences([["a", "b"] * 100]).subset(10).token_count == 10


def test_concordance_stays_within_the_sentence():
    corpus = ec.Corpus.from_sentences([["a", "x"], ["b", "c", "x", "d", "e"], ["d"]])
    assert concordance.concordance(corpus, "X", reach=1) == [(["a", "x"], 1), (["c", "x", "d"], 1)]
    assert [part.tolist() for part in concordance.cooccurrences(corpus, "x", "b", 2)] == [[4], [-2]]
