import base64
import zlib

import numpy as np
import pytest
from scipy import sparse

import embedcore as ec
from embedcore.vectors.origin import Origin
from embedcore.workspace.run_spec import RunSpec
from embedui.session.session_workspace import SessionWorkspace


def test_the_map_marks_original_neighbours_and_explains_one_hot(visitor):
    (scene,) = visitor.open("map", vectors="animals:skipgram", word="owl").scenes
    assert scene["title"].startswith("UMAP") and scene["words"][scene["selected"]] == "owl"
    assert [scene["words"][i] for i in scene["neighbours"]] == [
        word for word, _ in ec.train(ec.load_corpus("animals")).neighbours("owl")
    ]
    assert "Trustworthiness" in visitor.text
    assert (
        len(visitor.open("map", scope="list", list="cat, dog, ship").scenes[0]["words"]) == 3
        and "so this is PCA" in visitor.text
    )
    assert "equally far" in visitor.open("map", vectors="glosses:onehot").errors


def test_imported_labels_colour_the_map(visitor):
    session, origin = SessionWorkspace(), Origin(metadata={"kind": ["bird", "bird", "tree"]})
    name = session.add_vectors(
        ec.Vectors(["owl", "hawk", "oak"], [[1, 0.1], [1, 0.2], [0, 1]], origin), "mine"
    )
    visitor.app.session_state["session"] = session
    (scene,) = visitor.open("map", vectors=name, colour="label:kind").scenes
    assert ([text for _, text in scene["legend"]], scene["shades"]) == (["bird", "tree"], [0, 0, 1])


def shelve(visitor, vectors):
    session = visitor.app.session_state["session"] = SessionWorkspace()
    return session.add_vectors(vectors, "mine")


@pytest.mark.parametrize("view", ["map", "seeds", "film"])
def test_a_lasso_is_announced_in_every_view_and_can_be_undone(visitor, view):
    first_eight = base64.urlsafe_b64encode(zlib.compress(b"\xff")).decode()
    visitor.open("map", vectors="animals:skipgram", method="pca", view=view, isolate=first_eight)
    assert "Only the **8 words inside your lasso**" in visitor.text and len(visitor.scenes[0]["words"]) == 8
    visitor.click("Show all words again")
    assert "lasso" not in visitor.text and len(visitor.scenes[0]["words"]) > 8


def test_the_table_says_among_which_words_it_looks(visitor):
    visitor.open("map", word="coffee", method="pca", colour="none")
    assert "only from the mapped words: the 2,000 most frequent of 27,572" in visitor.text
    assert "nearest of the 2,000 mapped" in visitor.figure("neighbours")
    name = shelve(visitor, ec.Vectors(list("abcde"), np.random.default_rng(0).normal(size=(5, 3))))
    visitor.open("map", vectors=name, method="pca", count=4, word="a", colour="frequency")
    assert "the first 4 of 5" in visitor.text and "frequent" not in visitor.text
    assert [text for _, text in visitor.scenes[0]["legend"]] == list("1234")
    assert visitor.scenes[0]["legendTitle"] == "Position in the vocabulary"


def test_words_that_share_no_dimension_are_nobodys_neighbours(visitor):
    matrix = sparse.csr_array([[1.0, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1]])
    name = shelve(visitor, ec.Vectors(list("abcd"), matrix))
    assert visitor.open("map", vectors=name, method="pca", word="a").rows("neighbours") == [["b", "0.707"]]
    assert "Every other mapped word ties" in visitor.set(word="d").text
    assert visitor.scenes[0]["neighbours"] == []


def test_a_caption_says_most_frequent_only_where_the_words_are(visitor, glosses):
    words = sorted(glosses.vocabulary.words[:400])
    name = shelve(visitor, ec.Vectors(words, np.random.default_rng(0).normal(size=(400, 4))))
    (scene,) = visitor.open("map", vectors=name, method="pca", count=20, word=words[0]).scenes
    assert scene["words"][-1] == words[-1] and "20 of 400, sampled evenly" in visitor.text
    run = RunSpec("animals", "skipgram", {"epochs": 2}, init=name)
    (scene,) = visitor.open("map", vectors=run, method="pca", count=20, word="cat").scenes
    assert scene["words"] == ec.load_corpus("animals").vocabulary.words[:20]
    assert "the first 20 of" in visitor.text and "most frequent" not in visitor.text


def test_two_seeds_names_a_misspelt_word(visitor):
    visitor.open("map", vectors="animals:skipgram", method="pca", view="seeds", word="owll")
    assert "'owll' is not in the vocabulary" in visitor.errors and len(visitor.scenes) == 2


def test_grey_is_named_for_what_it_holds(visitor):
    origin = Origin(metadata={"kind": ["bird", "", ""]})
    name = shelve(visitor, ec.Vectors(["owl", "猫", "oak"], [[1, 0.1], [1, 0.2], [0, 1]], origin))
    (scene,) = visitor.open("map", vectors=name, method="pca", colour="label:kind").scenes
    assert [text for _, text in scene["legend"]] == ["bird", "no label"]


def test_a_widget_in_a_popover_is_replaced_only_when_the_page_changes_it(visitor):
    before = visitor.open("map", vectors="animals:skipgram", method="pca").widget("count").key
    assert visitor.set(count=20).widget("count").key == before
    count = visitor.click("Map its neighbourhood").widget("count")
    assert count.key != before and count.value == 100


@pytest.mark.parametrize(
    "query",
    [
        {"scope": "list", "list": "cat, zzz", "colour": "kept"},
        {"vectors": "animals:tfidf", "word": "hay", "count": 5, "dims": 3},
        {"view": "seeds", "count": 3, "word": "hay"},
        {"view": "film", "count": 5, "trails": "hay", "colour": "similarity"},
    ],
)
def test_no_text_escapes_translation_off_the_defaults(foreigner, query):
    foreigner.open("map", **{"vectors": "animals:skipgram", "method": "pca"} | query)
    assert foreigner.scenes[0]["text"]["play"] == "⟦Play⟧"
    assert not foreigner.untranslated and not foreigner.ill_written_numbers
