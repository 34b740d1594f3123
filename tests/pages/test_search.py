import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

import embedcore as ec
from embedcore.counts import retrieval as searching
from embedcore.counts.retrieval import search
from embedcore.text.word_lists import function_words
from embedui.session.session_workspace import SessionWorkspace
from embedui.views.explore import captions


@pytest.mark.filterwarnings("ignore:.*no known word")
@pytest.mark.parametrize("name", ["animals", "chinese"])
@pytest.mark.parametrize("method", ["svd", "ppmi", "cbow"])
def test_the_lists_and_their_sentences_agree_with_embed(name, method, monkeypatch):
    monkeypatch.setattr(searching, "BLOCK", 5)
    corpus = ec.load_corpus(name)
    vectors, sentences = ec.train(corpus, method, min_count=2, seed=0), list(corpus.sentences())
    words = corpus.vocabulary.words
    # A word without a vector lengthens its sentence's sum, in one more column that no query has.
    unknown = np.array([sum(word not in vectors for word in sentence) for sentence in sentences])
    sums = vectors.embed(map(" ".join, sentences)) * (list(map(len, sentences)) - unknown)[:, None]
    rows = np.column_stack([sums, np.sqrt(unknown) * np.median(vectors.norms)])
    for query in [*words, " ".join(words[3:6]), f"{words[4]} zzz", "zzz"]:
        found = search(corpus, vectors, query, 6)
        keywords = set(query.split()) - function_words() or set(query.split())
        holds = np.array([bool(keywords & set(sentence)) for sentence in sentences])
        cosines = cosine_similarity(rows, np.pad(vectors.embed([query]), ((0, 0), (0, 1))))[:, 0]
        for hits, among in ((found.by_meaning, cosines), (found.missed, cosines[~holds])):
            assert [cosine for _, cosine in hits] == pytest.approx(
                sorted(among[among > 0])[::-1][:6], abs=1e-5
            )
            assert [cosines[number] for number, _ in hits] == pytest.approx([c for _, c in hits], abs=1e-5)
        assert found.matches == holds.sum() and len(found.by_keyword) == min(holds.sum(), 6)
        assert all(holds[number] for number, _ in found.by_keyword)
        missed = sum(not holds[number] for number, _ in found.by_meaning)
        said = captions.about_meaning(found, False)
        assert (f"{missed} of the {len(found.by_meaning)} listed" in said) == (missed > 0)
        later = search(corpus, vectors, query, 3, start=3)
        assert later.by_meaning == found.by_meaning[3:] and later.by_keyword == found.by_keyword[3:]
        assert later.listed_missed == sum(not holds[number] for number, _ in later.by_meaning)
        assert ("has a vector" in said) == all(word not in vectors for word in query.split())


def test_motel_finds_hotels_that_keywords_miss(visitor):
    visitor.open("explore", view="search", missed=1)
    assert all("motel" in row[0] for row in visitor.rows("by-keyword"))
    found = [row[0] for row in visitor.rows("by-meaning")]
    assert any("hotel" in text for text in found) and not any("motel " in text for text in found)


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"vectors": "animals:svd", "query": "?!"}, "no words left"),
        ({"vectors": "animals:svd", "query": "zzz"}, "no word of the query has a vector"),
        ({"vectors": "animals:svd", "query": "*zzz* cat"}, "which have no vector: “zzz”"),
        ({"vectors": "chinese:svd"}, "a keyword"),
    ],
)
def test_a_search_off_the_default_says_what_it_found(visitor, query, said):
    assert said in visitor.open("explore", view="search", **query).text and not visitor.errors


def test_stop_words_are_not_keywords_and_every_hit_is_on_some_page(visitor):
    texts = [f"A room for {number} guests." for number in range(8)] + ["A present for a cat."] * 5
    run = visitor.open("files").session.add_corpus(ec.Corpus.from_texts(texts)) + ":ppmi"
    visitor.open("explore", view="search", vectors=run, query="a room for")
    assert "8 sentences contain a keyword. Stop words are not keywords: “a”, “for”" in visitor.text
    rows = visitor.rows("by-keyword") + visitor.set(page=2).rows("by-keyword")
    assert sorted(row[0] for row in rows) == texts[:8]
    assert "all on earlier pages" in visitor.set(page=3).text
    assert "13 sentences" in visitor.set(query="for a").text and visitor.widget("page").value == 1


def test_imported_vectors_have_no_text_to_search(visitor):
    session = visitor.app.session_state["session"] = SessionWorkspace()
    name = session.add_vectors(ec.Vectors(["a", "b"], [[1, 0], [1, 1]]), "mine")
    assert "nothing to search" in visitor.open("explore", view="search", vectors=name).text
