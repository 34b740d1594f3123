import html
import re

import numpy as np
import pytest

import embedcore as ec
from embedui.session.session_workspace import SessionWorkspace
from tests.pages.view_checks.registry import parameters

VIEWS = [
    *({"view": view} for view in ("analogy", "neighbours", "sum", "odd", "axes")),
    *({"view": "guided", "start": start} for start in ("senses", "antonym", "fails")),
]
WORDS = ["one two", ",", "-", "nil", "Twin", "twin", *(f"w{i}" for i in range(20))]


def shelve(visitor, words, matrix):
    session = visitor.app.session_state["session"] = SessionWorkspace()
    return session.add_vectors(ec.Vectors(words, matrix), "mine")


def awkward_rows():
    """For WORDS: a zero vector, and two that point the same way."""
    rows = np.random.default_rng(0).normal(size=(len(WORDS), 4))
    rows[3], rows[5] = 0, 2 * rows[4]
    return rows


def test_the_guided_starts_show_what_they_claim(visitor):
    assert "The **antonym** is nearer" in visitor.open("explore", view="guided", start="antonym").text
    assert "“rome” ranks **1**" not in visitor.set(start="fails").text and "**fails**" in visitor.text
    assert "clusters stand apart" in visitor.set(start="senses").text
    assert "“queen” ranks **1**" in visitor.open("explore", view="analogy").text


def test_a_sum_draws_a_repeated_word_at_its_whole_weight(visitor):
    visitor.open("explore", view="sum", sum="king＋king－man")
    labels = [html.unescape(label) for label in re.findall(r"<span>(.*?)</span>", visitor.figure("strips"))]
    assert labels[:3] == ["+2 × king", "−1 × man", "their sum"]
    visitor.set(sum="king - man + woman")
    assert "“queen”, the word nearest to the sum apart from the query words." in visitor.text
    assert "The nearest of all is the query word “king”" in visitor.text
    assert "“king”, the word nearest to the sum" in visitor.set(allow=True).text


def test_an_answer_is_supplied_only_with_its_own_question(visitor):
    assert "“queen”" not in visitor.open("explore", a="walk", b="walking", c="swim").text
    assert "Type a synonym" in visitor.open("explore", view="guided", start="antonym", base="coffee").text


@pytest.mark.parametrize("vectors", ["royalty:skipgram", "chinese:skipgram", "banking:count", "own"])
def test_every_view_opens_on_a_figure(foreigner, vectors):
    vectors = shelve(foreigner, WORDS, awkward_rows()) if vectors == "own" else vectors
    for view in VIEWS:
        assert foreigner.open("explore", vectors=vectors, **view).errors == "", view
        assert foreigner.components or foreigner.app.get("plotly_chart"), view
        assert not foreigner.untranslated and not foreigner.ill_written_numbers


@pytest.mark.parametrize("matrix", [np.eye(5), [[1, 2]], [[1], [2], [-1]], np.zeros((3, 2))])
def test_vectors_with_no_answers_say_why_and_blame_nobody(visitor, matrix):
    vectors = shelve(visitor, list("abcde")[: len(matrix)], matrix)
    for view in VIEWS:
        assert visitor.open("explore", vectors=vectors, **view).errors == "", view
        assert visitor.components or visitor.app.info, view


def test_a_visitors_words_are_given_no_roles(visitor):
    vectors = shelve(visitor, WORDS, awkward_rows())
    visitor.open("explore", vectors=vectors, view="guided", start="antonym")
    assert [box.value for box in visitor.app.text_input][1:] == [
        "",
        "",
    ] and "is nearer to" not in visitor.text
    assert (
        "lacks the usual example words" in visitor.set(start="fails").text and "**fails**" not in visitor.text
    )
    assert "every cosine counts as 0 for “nil”" in visitor.set(a="nil").text


@pytest.mark.parametrize(
    "query",
    [
        "view=neighbours&vectors=glosses:count&word=the",
        "view=sum&vectors=royalty:skipgram&sum=1000000*king-0.00001*man",
        "view=guided&start=antonym&vectors=royalty:skipgram&base=boy&synonym=man&antonym=girl",
        "view=axes&vectors=royalty:skipgram&plot=king",
    ],
)
def test_off_the_defaults_all_is_translated(foreigner, query):
    assert foreigner.open("explore", **parameters(query)).errors == ""
    assert not foreigner.untranslated and not foreigner.ill_written_numbers


@pytest.mark.parametrize(
    ("page", "query", "name", "typed"),
    [
        ("explore", {"vectors": "animals:svd", "view": "neighbours"}, "word", "dgo"),
        ("explore", {"vectors": "animals:svd", "view": "sum"}, "sum", "(cat - dgo)*2"),
        ("map", {"vectors": "animals:svd", "method": "pca"}, "word", "dgo"),
        ("compare", {"corpus": "animals", "models": "animals:svd|animals:count"}, "word", "dgo"),
        ("counts", {"corpus": "animals"}, "words", "dgo"),
        ("context", {"corpus": "animals"}, "word", "dgo"),
        ("wordnet", {}, "word", "dgo"),
    ],
)
def test_a_click_on_a_suggested_spelling_corrects_the_box(visitor, page, query, name, typed):
    visitor.open(page, **query, **{name: typed}).click("dog")
    assert visitor.widget(name).value == typed.replace("dgo", "dog") and "dgo" not in visitor.errors


def test_a_hyphenated_word_of_the_corpus_is_no_subtraction(visitor):
    corpus = ec.Corpus.from_texts(["A well-known king.", "The king man is known well.", "A man is well."] * 5)
    run = visitor.open("files").session.add_corpus(corpus) + ":ppmi"
    drawn = visitor.open("explore", view="sum", vectors=run, sum="well-known + king-man").figure("strips")
    assert all(term in drawn for term in ("+0.5 × well", "+0.5 × known", "+1 × king", "−1 × man"))
    assert "hyphen in “king-man” is read as a minus" in visitor.text.replace("\u2060", "")
    visitor.open("map", vectors=run, method="pca", word="known")
    assert re.search("A well-<b.*?>known</b> king[.]", visitor.figure("examples"))
