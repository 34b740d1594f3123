import numpy as np
import pytest

import embedcore as ec
from embedcore.vectors.word_table import dense
from embedui.session.vectors_ref import why_unknown
from embedui.views.home.captions import about_word


@pytest.mark.parametrize("name", ["animals", "chinese", "banking"])
@pytest.mark.parametrize("method", ["onehot", "count", "ppmi", "svd", "skipgram"])
def test_a_click_is_offered_only_where_there_are_neighbours(run, name, method):
    vectors = run(name, method)
    matrix = dense(vectors.matrix).astype(float)
    for row, word in enumerate(vectors.words):
        dots = np.delete(matrix @ matrix[row], row)
        text = about_word(vectors, word, vectors.neighbours(word))
        assert f"is {matrix.shape[1]} numbers" in text
        assert ("Click" in text) == dots.any()
        assert ("of 0 tie" in text) == (dots.any() and 0 in np.sort(dots)[-10:])


def test_stripes_that_stand_for_several_numbers_say_so(run):
    wide, narrow = run("reviews_zh", "count", min_count=1), run("animals", "svd")
    assert "several dimensions" in about_word(wide, wide.words[0], [])
    assert "several dimensions" not in about_word(narrow, "cat", [])


@pytest.mark.parametrize(
    ("word", "reason"),
    [
        ("ice cream", "this into 2 words: ice, cream."),
        ("冰淇淋很好吃", "The tokeniser splits this"),
        ("coffee!", "reads it as 'coffee'"),
        ("?!", "Only letters and digits"),
        ("cofffee", "never occurs"),
    ],
)
def test_never_occurs_is_said_only_of_a_word(glosses, word, reason):
    assert reason in why_unknown(word, glosses, 5)


def test_a_rare_word_gets_its_count(corpora):
    for corpus in (corpora["reviews_en"], corpora["reviews_zh"]):
        tokens = [token for line in corpus.sentences() for token in line]
        for word in corpus.vocabulary.words[-300::10]:
            assert f"is {tokens.count(word)}, below the minimum count of 5" in why_unknown(word, corpus, 5)


def test_a_corpus_with_capitals_names_the_spelling_that_it_has(tmp_path):
    (tmp_path / "a.txt").write_text("We saw Paris in June.")
    assert "has Paris" in why_unknown("paris", ec.load_corpus(tmp_path / "a.txt", lowercase=False), 1)
