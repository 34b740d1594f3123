import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import embedcore as ec
from embedcore.text import segmentation
from embedcore.text.preparation import DEFAULT_PREPARATION

TEXTS = [
    "The tide mill <b>stands</b> by the weir.",
    "Otters swim by the weir!",
    "水獭在河里游泳。",
    "The Weir",
]


@pytest.fixture(scope="module", params=["svd", "ppmi"])
def vectors(request):
    corpus = ec.Corpus.from_texts(
        [text.replace("<b>", "").replace("</b>", "") for text in TEXTS],
        True,
        stop_words=["by"],
        dictionary=["tide mill"],
    )
    return ec.train(corpus, request.param)


def test_a_row_is_the_weighted_mean_of_the_prepared_words(vectors):
    counts = dict(zip(vectors.words, vectors.origin.counts, strict=True))
    words = ["the", "tide_mill", "stands", "the", "weir"]
    weighted = [vectors[word] * 1e-3 / (1e-3 + counts[word] / sum(counts.values())) for word in words]
    assert vectors.embed([TEXTS[0] + " Zebras"])[0] == pytest.approx(np.mean(weighted, 0), rel=1e-5, abs=1e-9)


def test_a_row_depends_on_its_text_alone_and_survives_saving(vectors, tmp_path):
    together = vectors.embed(pd.Series(TEXTS, [9, 3, 5, 1]))
    assert together.any(1).all()
    assert np.array_equal(together, [vectors.embed(iter([text]))[0] for text in TEXTS])
    vectors.save(tmp_path / "run.safetensors")
    assert np.array_equal(ec.load_vectors(tmp_path / "run.safetensors").embed(TEXTS), together)


def test_vectors_without_counts_use_the_plain_mean_and_keep_case():
    vectors = ec.Vectors(["Paris", "paris", "is"], [[1, 0], [0, 1], [3, 3]])
    assert vectors.embed(["Paris IS", "paris is is"]) == pytest.approx(np.array([[2, 1.5], [2, 7 / 3]]))


def test_texts_with_no_known_word_get_zeros_and_one_warning(vectors):
    with pytest.warns(UserWarning, match="3 texts have no known word.*row 1") as said:
        rows = vectors.embed(["weir", "zebra", "", None])
    assert len(said) == 1 and rows.any(1).tolist() == [True, False, False, False]
    assert said[0].filename == __file__ and vectors.embed([]).shape == (0, vectors.dim)


def test_a_whole_table_is_refused(vectors):
    with pytest.raises(ec.InputError, match="one column"):
        vectors.embed(pd.DataFrame({"weir": TEXTS}))


PIECES = [
    *"aB1 .,'_-!?\"\t\v\x1c\n\r&<>",
    "www.",
    "WWW.",
    "http://",
    "Mr. ",
    "&amp;",
    "<b>",
    "pic.twitter.com/",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), min_size=20, max_size=20))
def test_the_short_way_through_plain_text_gives_the_same_tokens(texts):
    quick = [segmentation.prepared_tokens(text, DEFAULT_PREPARATION) for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(segmentation, "may_need_cleaning", lambda text: True)
        assert quick == [segmentation.prepared_tokens(text, DEFAULT_PREPARATION) for text in texts]
