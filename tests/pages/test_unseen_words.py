"""Every query takes a word that a run can build from n-grams, and marks it once."""

import pytest

RUN, WORD = "royalty:fasttext", "kingly"
MARK = f"“{WORD}” is not in the vocabulary, so its vector is built from"
BOTH = f"{RUN}|royalty:skipgram"
QUERIES = [
    ("home", {"word": WORD}),
    ("explore", {"a": WORD}),
    ("explore", {"view": "guided", "start": "fails", "expected": WORD}),
    ("explore", {"view": "neighbours", "word": "Kingly"}),
    ("explore", {"view": "search", "query": WORD}),
    ("explore", {"view": "sum", "sum": f"{WORD} - man + woman"}),
    ("explore", {"view": "odd", "group": f"king queen {WORD}"}),
    ("explore", {"view": "axes", "left": WORD, "plot": f"king {WORD}"}),
    ("explore", {"view": "guided", "start": "senses", "ambiguous": WORD}),
    ("explore", {"view": "guided", "start": "antonym", "base": "king", "synonym": "man", "antonym": WORD}),
    ("bias", {"x": f"king {WORD}"}),
    ("map", {"method": "pca", "word": WORD, "colour": "similarity"}),
    ("map", {"method": "pca", "scope": "around", "around": WORD, "word": WORD, "colour": "frequency"}),
    ("compare", {"corpus": "royalty", "models": BOTH, "word": "king", "group": f"king man {WORD}"}),
    ("train", {"corpus": "royalty", "run": RUN, "watch": WORD}),
    ("one_hot", {"view": "search", "query": WORD, "documents": "the king\na boy"}),
]


@pytest.mark.parametrize(("page", "query"), QUERIES, ids=[f"{p}-{q.get('view', '')}" for p, q in QUERIES])
def test_a_query_takes_an_unseen_word_and_marks_it(visitor, page, query):
    visitor.open(page, vectors=RUN, **query)
    assert (visitor.errors, visitor.text.count(MARK)) == ("", 1)
    assert visitor.text.count("Not in the vocabulary") == (page == "compare")  # in skip-gram's column


def test_a_typed_list_maps_what_can_be_built_and_names_the_rest(foreigner):
    words = ["king", WORD, "queenly", "man"]
    foreigner.open("map", vectors=RUN, method="pca", scope="list", list=" ".join([*words, "zzz"]))
    assert foreigner.scenes[0]["words"] == words and not foreigner.untranslated
    assert all(word in foreigner.text for word in (f"“{WORD}”", "“queenly”", "zzz"))


def test_a_word_with_no_seen_ngram_is_refused_with_both_reasons(visitor):
    visitor.open("explore", view="neighbours", vectors=RUN, word="zzz")
    assert "any of its n-grams" in visitor.errors and "never occurs in Royalty sentences" in visitor.errors


@pytest.mark.parametrize(
    ("page", "query", "table"),
    [
        ("compare", {"view": "neighbours", "corpus": "royalty", "models": BOTH, "word": WORD}, "listed-0"),
        ("models", {"view": "subwords", "part": "unseen", "run": RUN, "unseen": WORD}, "nearest-fasttext"),
    ],
)
def test_its_neighbours_stand_beside_skipgrams_refusal(visitor, page, query, table):
    visitor.open(page, **query)
    assert MARK in visitor.text and len(visitor.rows(table)) == 8
    assert (visitor.errors + visitor.notices).count(f"'{WORD}' is not in the vocabulary") == 1


def test_a_snapshot_and_a_download_say_that_they_hold_no_ngrams(visitor):
    visitor.open("train", corpus="royalty", run=RUN, watch=f"king {WORD}", snapshot=1)
    assert [row[0] for row in visitor.rows("watched")] == ["king"]
    assert (
        f"cannot build a vector for {WORD}" in visitor.text
        and "Only the saved run's format keeps the character n-grams" in visitor.text
    )
