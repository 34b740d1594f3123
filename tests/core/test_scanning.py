import itertools
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import embedcore as ec
from embedcore.text import documents, pipeline
from embedcore.text import sentences as splitting
from embedcore.text.scanning import Numbering, WordScanner
from embedcore.text.scripts import normalise
from embedcore.text.tokenise import tokenise

SIMPLE = [*"aZ09 '_.,-\n\x1céßİΣσж²½×’“—€\xa0\xad\x85", "1.5", "it's", "ΟΣ"]
OTHERS = [*"\u0301ﬁ٣\u200d\ud800한कि״א", "ภาษาไทย"]


def sentences(pieces):
    return st.lists(st.lists(st.sampled_from(pieces), max_size=10).map("".join), min_size=1, max_size=6)


@settings(max_examples=600)
@given(sentences(SIMPLE) | sentences(SIMPLE + OTHERS), st.booleans())
def test_it_gives_the_words_of_the_definition(texts, lowercase):
    ids = defaultdict(itertools.count().__next__)
    tokens, ends = WordScanner(ids).scan(normalise("\0".join([*texts, ""]), lowercase))
    words = [list(ids)[token] for token in tokens]
    assert [words[a:b] for a, b in zip([0, *ends], ends, strict=False)] == [
        tokenise(t, lowercase) for t in texts
    ]


@pytest.mark.filterwarnings("ignore")
def test_a_corpus_is_the_same_either_way(monkeypatch):
    texts = [
        "",
        "The weir broke. ... It’s 3.5 m high!\n\nCafé <b>au</b> lait.",
        "?!",
        None,
        "Otters left.",
    ] * 150 + ["河狸回来了。", *(f"word{i}" for i in range(3000))]
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "SCANNED_BYTES", 0)
        quick = ec.Corpus.from_texts(texts)
    monkeypatch.setattr(documents, "BLOCK_CHARS", 0)
    plain = ec.Corpus.from_texts(texts)
    assert quick.text_digest == plain.text_digest
    assert np.array_equal(quick.originals.places, plain.originals.places)
    assert quick.concordance("lait").equals(plain.concordance("lait"))


def test_keys_are_numbered_as_they_first_come_however_many_there_are():
    keys, numbering = np.random.default_rng(0).integers(-9000, 9000, 30_000), Numbering()
    expected = {key: number for number, key in enumerate(dict.fromkeys(keys.tolist()))}
    assert np.hstack([numbering.numbers(part) for part in np.split(keys, 3)]).tolist() == [
        *map(expected.get, keys)
    ]
    assert numbering.numbers(np.array([9000, keys[0]]), adds=False).tolist() == [-1, 0]


@given(st.lists(st.sampled_from([*'.?!…。！"”) \naA', "Dr.", "e.g.", "etc."]), max_size=30).map("".join))
def test_a_pass_for_each_stop_splits_as_one_pass_does(text):
    long = splitting.split_lines(f"{text}\n{'X' * splitting.LONG}")
    assert long[:-1] == splitting.split_lines(f"{text}\n")[:-1]
