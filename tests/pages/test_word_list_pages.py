import numpy as np
import pytest

import embedcore as ec
from embedcore.evaluation.lexicon_expansion import suggestions
from embedcore.io import Upload
from embedcore.text.word_lists import WordList, read_word_list
from embedcore.workspace import fingerprints
from embedui.views.explore.examples import as_typed
from embedui.widgets.pickers import split_words

ANIMALS = "animals:count"


def stored(visitor, identity=None):
    workspace = visitor.session.workspace
    return workspace.load(workspace.get(identity or visitor.query["list"]))


def suggested(visitor):
    keys = (button.key or "" for button in visitor.app.button)
    return [bytes.fromhex(key.removeprefix("accept-")).decode() for key in keys if key.startswith("accept-")]


def answer(visitor, verdict, word):
    return visitor.click(f"{verdict}-{word.encode().hex()}")


@pytest.fixture
def long_lists(foreigner):
    """Vectors of 3,000 words, whose first dimension parts the even ones from the odd, and those lists."""
    words = [f"词{i}" for i in range(3000)]
    matrix = np.random.default_rng(0).normal(size=(3000, 5)) + np.outer([2, -2] * 1500, np.eye(5)[0])
    session = foreigner.open("explore", vectors=ANIMALS, view="lists").session
    lists = {"双": words[2::2], "单": [*words[3::2], "无"]}
    ids = [
        fingerprints.add(session.workspace, "word_list", WordList(tuple(v)), k).id for k, v in lists.items()
    ]
    return session.add_vectors(ec.Vectors(words, matrix), "多"), *ids


def test_a_rejection_steers_away_from_words_like_it():
    rows = {"seed": [1, 0, 0], "a": [9, 4, 0], "like_a": [9, 3.9, 0], "b": [9, 0, 4.1], "far": [-1, -9, 0]}
    vectors = ec.Vectors(rows, list(rows.values()))
    assert [found.word for found in suggestions(vectors, WordList(("seed",)), 9)] == ["like_a", "a", "b"]
    after = suggestions(vectors, WordList(("seed", "unknown"), ("a",)), 9)
    assert [found.word for found in after] == ["b", "like_a"]
    assert after[0][1:] == ("seed", pytest.approx(vectors.similarity("b", "seed")))


def test_a_list_grows_and_outlasts_a_reload(visitor):
    visitor.open("explore", vectors=ANIMALS, view="lists", seeds="cow, sheep")
    assert not visitor.session.workspace.items()
    good, bad = suggested(visitor)[:2]
    answer(answer(visitor, "accept", good), "reject", bad)
    assert not {good, bad} & set(suggested(visitor))
    again = visitor.other_tab().open("explore", **visitor.query)
    assert stored(again) == WordList(("cow", "sheep", good), (bad,))
    again.app.text_area[0].set_value(f"cow, {good}, 马, {bad}")
    assert "Not in the vocabulary: 马" in again.settle().text
    assert stored(again) == WordList(("cow", good, "马", bad))


def test_an_upload_is_kept_listed_and_removed(visitor, stranger):
    visitor.open("explore", vectors="chinese:count", view="lists").upload("动物.txt", "猫、狗")
    identity = visitor.query["list"]
    assert stored(visitor).words == ("猫", "狗") and suggested(visitor)
    assert "not in this browser's workspace" in stranger.open("explore", **visitor.query).errors
    assert "2 words" in visitor.open("files", view="shelf").click(f"more-{identity}").text
    assert "Text file, one word on each line" in [
        button.label for button in visitor.app.get("download_button")
    ]
    visitor.click(f"remove-{identity}").click("confirm-remove")
    assert visitor.open("explore").errors == "" and "list" not in visitor.query


def test_long_lists_serve_the_axes_and_the_bias_test_whole(foreigner, long_lists):
    vectors, even, odd = long_lists
    foreigner.open("explore", vectors=vectors, view="axes", left=odd, right=even, plot=even)
    assert foreigner.errors == "" and not foreigner.untranslated and "单 → 双" in foreigner.figure("axes")
    assert (
        "1,499" in foreigner.text and np.mean([float(r[1][-4:]) for r in foreigner.rows("coordinates")]) > 0.5
    )
    male, female = (" ".join(f"词{i}" for i in range(start, 10, 2)) for start in (0, 1))
    foreigner.open("bias", vectors=vectors, x=even, y=odd, a=male, b=female)
    assert foreigner.errors == "" and not foreigner.untranslated
    assert "2,990" in foreigner.text and "X\xa0leans" in foreigner.text


def test_the_map_shows_a_list_and_colours_by_lists(foreigner, long_lists):
    vectors, _, odd = long_lists
    foreigner.open("map", vectors=vectors, method="pca", scope="list", list=odd, colour="none")
    assert len(foreigner.scenes[0]["words"]) == 1499 and "无" in foreigner.text
    assert foreigner.set(vectors="animals:skipgram").query["list"] == odd
    (scene,) = foreigner.open("map", vectors=vectors, method="pca", count=6, colour="lists").scenes
    names = [scene["legend"][shade][1] for shade in scene["shades"]]
    assert names[2:] == ["双", "单"] * 2 and "none" in names[0] and not foreigner.untranslated


def test_the_view_is_translated_before_and_after_the_first_answer(foreigner):
    assert not foreigner.open("explore", vectors="chinese:count", view="lists").untranslated
    assert not answer(foreigner, "reject", suggested(foreigner)[0]).untranslated


def test_accepting_all_can_be_undone(visitor):
    visitor.open("explore", vectors=ANIMALS, view="lists", seeds="cow, sheep").click("Keep")
    seen = suggested(visitor)
    assert stored(visitor.click("Accept all these")).words == ("cow", "sheep", *seen)
    assert stored(visitor.click("Undo")).words == ("cow", "sheep") and suggested(visitor) == seen
    visitor.app.text_area[0].set_value("cow")
    assert stored(visitor.settle().click("Undo")).words == ("cow", "sheep")


@pytest.mark.parametrize("word", ["1,000", ",", "a，b", '"', '"cat"', 'x", "y', "new york", "a;b", " a"])
def test_any_word_is_typed_removed_and_downloaded_whole(visitor, word):
    for words in ([word], [word, "cow", word + word]):
        assert split_words(as_typed(words)) == words
        assert read_word_list(Upload("a.txt", WordList(tuple(words)).to_text())).words == tuple(words)
    workspace = visitor.open("explore", vectors=ANIMALS, view="lists").session.workspace
    identity = fingerprints.add(workspace, "word_list", WordList(("cow", word, "sheep")), "Mine").id
    visitor.open("explore", vectors=ANIMALS, view="lists", list=identity).app.text_area[0].set_value(
        "cow, sheep"
    )
    assert stored(visitor.settle()).words == ("cow", "sheep")


def test_a_refused_file_does_not_come_back_with_a_reload(visitor):
    assert (
        "has no words" in visitor.open("explore", vectors=ANIMALS, view="lists").upload("a.txt", ", ,").errors
    )
    assert not visitor.other_tab().open("explore", **visitor.query).errors
