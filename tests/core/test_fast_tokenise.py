import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import embedcore as ec
from embedcore.text import documents, pipeline
from embedcore.text.tokenise import fast_tokenise, tokenise

SIMPLE = [*"aZ09 '_.,-\n\x1céßİΣσж²½×’“—€\xa0\xad\x85", "1.5", "it's", "ΟΣ"]
OTHERS = [*"\0\u0301ﬁ猫٣\u200d\ud800"]


def sentences(pieces):
    return st.lists(st.lists(st.sampled_from(pieces), max_size=10).map("".join), min_size=1, max_size=6)


@settings(max_examples=600)
@given(sentences(SIMPLE) | sentences(SIMPLE + OTHERS), st.booleans())
def test_it_gives_the_words_of_the_definition(texts, lowercase):
    found = fast_tokenise(texts, lowercase)
    if found is None:
        assert set("".join(texts)) & set(OTHERS)
        return
    words, ends = found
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
    ] * 150
    quick = ec.Corpus.from_texts(texts)
    monkeypatch.setattr(pipeline, "fast_tokenise", lambda *_: None)
    monkeypatch.setattr(documents, "BLOCK_CHARS", 0)
    plain = ec.Corpus.from_texts(texts)
    assert quick.text_digest == plain.text_digest
    assert np.array_equal(quick.originals.places, plain.originals.places)
    assert quick.concordance("lait").equals(plain.concordance("lait"))
