"""The Map page's selection, its colourings with controls, and words that are not on the map."""

import numpy as np
import pytest

import embedcore as ec
from embedui.session.session_workspace import SessionWorkspace
from embedui.views.map import lasso


def vectors_of(words):
    return ec.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 4)))


def shelve(visitor, *all_vectors):
    session = visitor.app.session_state["session"] = SessionWorkspace()
    return [session.add_vectors(vectors, f"mine {i}") for i, vectors in enumerate(all_vectors)]


def highlighted(visitor):
    (scene,) = visitor.scenes
    return {scene["words"][i] for i in scene["highlighted"]}


def test_a_selection_is_its_words_in_any_vectors_and_comes_back_whole(visitor):
    first = vectors_of(list("abcdefg"))
    one, two = shelve(visitor, first, vectors_of(list("zyedca")))
    chosen = lasso.as_parameter(first, list("abcd"))
    visitor.open("map", vectors=two, method="pca", selection=chosen)
    assert highlighted(visitor) == set("acd") and "have 3 of the 4 selected words" in visitor.text
    assert visitor.click("Map only these").scenes[0]["words"] == list("dca")
    assert visitor.set(vectors=one).scenes[0]["words"] == list("abcd")


def test_a_selection_is_saved_as_a_list_that_colours_the_map(visitor):
    (name,) = shelve(visitor, vectors := vectors_of(list("abcdefg")))
    visitor.open(
        "map", vectors=name, method="pca", colour="lists", selection=lasso.as_parameter(vectors, ["b", "a"])
    )
    assert "no word lists yet" in visitor.text
    visitor.click("Save the list")
    (item,) = visitor.session.workspace.items("word_list")
    assert visitor.session.workspace.load(item).words == ("b", "a")
    assert (
        visitor.scenes[0]["shades"] == [0, 0, 1, 1, 1, 1, 1]
        and visitor.scenes[0]["legend"][0][1] == item.name
    )
    assert "selection" not in visitor.click("Clear").query


def test_a_selection_too_long_for_a_link_is_never_read_as_other_words(visitor):
    words = [f"w{number}" for number in np.random.default_rng(0).permutation(10**6)[:3000]]
    one, two = shelve(visitor, first := vectors_of(words), vectors_of(words[::-1]))
    chosen = lasso.as_parameter(first, words[:1500])  # outside a page, so this visitor has no draft of it
    assert chosen.startswith("r.") and len(chosen) < 200
    visitor.open("map", vectors=two, method="pca", colour="none", scope="all", selection=chosen)
    assert "could not be restored" in visitor.text and "highlighted" not in visitor.scenes[0]
    assert highlighted(visitor.set(vectors=one)) == highlighted(visitor.set(vectors=two)) == set(words[:1500])


@pytest.mark.parametrize("damaged", ["w.", "w.eJwzBAAAMgAy", "r.a.b", "%%"])
def test_a_damaged_selection_leaves_the_whole_map(visitor, damaged):
    (name,) = shelve(visitor, vectors_of(list("abcde")))
    visitor.open("map", vectors=name, method="pca", isolate=damaged)
    assert len(visitor.scenes[0]["words"]) == 5 and "could not be restored" in visitor.text


def test_an_unmapped_word_is_drawn_beside_its_nearest_and_one_press_maps_all(visitor):
    (name,) = shelve(visitor, vectors := vectors_of([f"w{i}" for i in range(5200)]))
    (scene,) = visitor.open("map", vectors=name, method="pca", count=50, word="w5100", colour="none").scenes
    nearest = max(range(50), key=lambda i: vectors.similarity("w5100", f"w{i}"))
    assert scene["guest"] == ["w5100", nearest] and "vocabulary" in scene
    (scene,) = visitor.click("Map all 5,200 words").scenes
    assert scene["count"] == 5200 and "words" not in scene and scene["named"][0] == [5100, "w5100"]
    assert [word for _, word in scene["named"][1:11]] == [word for word, _ in vectors.neighbours("w5100")]


def test_an_axis_has_its_controls_and_a_refusal_leaves_the_map(foreigner):
    foreigner.open("map", vectors="animals:skipgram", method="pca", colour="axis", low="owl", high="cow")
    (scene,) = foreigner.scenes
    shade = dict(zip(scene["words"], scene["shades"], strict=True))
    assert (shade["owl"], shade["cow"]) == (0, len(scene["legend"]) - 1) and not foreigner.untranslated
    assert "shades" not in foreigner.set(high="zzz").scenes[0] and "axis" in foreigner.errors
