import re

import numpy as np
import pytest

import embedcore as ec
from embedcore.vectors.origin import Origin
from embedui.figures.plane import Plane
from embedui.frame.literal import plain
from embedui.work import runs
from embedui.work.shelf import Shelf

HOSTILE = ["<b>x</b>", "![x](y)", "$x$", "=1+1", "1990", "http://a.example", '"><i>', ":smile:", "猫"]


@pytest.fixture
def hostile(visitor):
    """A visitor with a corpus of words that could be taken for markup; and its id."""
    rng, shelf = np.random.default_rng(0), Shelf()
    name = shelf.add_corpus(
        ec.Corpus.from_sentences((rng.permutation(HOSTILE).tolist()[:5] for _ in range(30)), "<b>x</b>")
    )
    visitor.app.session_state["shelf"] = shelf
    return visitor, name


def test_home_answers_with_the_librarys_neighbours(visitor):
    rows = visitor.open("home", vectors="animals:skipgram").set(word="owl").rows("neighbours")
    expected = ec.train(ec.load_corpus("animals")).neighbours("owl")
    assert [row[0] for row in rows] == [word for word, _ in expected]
    assert rows[0][1] == f"{expected[0][1]:.3f}"


def test_an_unknown_word_gets_the_reason_and_close_spellings(visitor):
    assert re.search("Close spellings: .*coffee.*never occurs", visitor.open("home", word="cofffee").errors)
    assert "below the minimum of 5" in visitor.set(word="aardvark").errors


def test_pasted_text_is_trained_and_every_page_can_pick_it(visitor, stranger):
    visitor.open("train", view="own")
    visitor.app.text_area(key="pasted-text").set_value(
        "Otters swim fast. Herons swim slowly. Otters eat fish."
    )
    assert "**9 tokens** in 3 sentences" in visitor.settle().text
    visitor.click("Use this corpus").set(dim=4)
    assert "Estimated time" in visitor.text
    run = visitor.click("Train").query["run"]
    assert "7 × 4" in visitor.figure("run-facts")
    for page in ("home", "map", "explore"):
        assert any(
            "pasted text" in option
            for option in visitor.open(page).app.selectbox(key=f"{page}.vectors").options
        )
    assert len(visitor.open("map", vectors=run).scenes[0]["words"]) == 7
    assert not any(
        "pasted" in option for option in stranger.open("map").app.selectbox(key="map.vectors").options
    )
    assert "private upload" in stranger.open("map", vectors=run).errors


def test_train_explains_refusals_and_keeps_its_controls(visitor):
    assert "learning rate" in visitor.open("train", corpus="animals", lr=80).click("Train").errors
    assert "minimum count" in visitor.open("train", corpus="animals", min_count=999).errors
    assert visitor.set(min_count=1).errors == ""


def test_a_model_with_no_kernel_defaults_to_a_labelled_subset(visitor):
    assert "subset of" in visitor.open("train", loss="softmax").text
    assert "subset of" not in visitor.set(whole=True).text and "for 1,770,779 tokens" in visitor.text


def test_a_link_cannot_start_work_past_the_hosted_limits(visitor, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    for recipe in (
        "glosses:skipgram:epochs=9999",
        "glosses:skipgram:threads=200",
        "glosses:svd:dim=2000",
        "glosses:cbow:loss=softmax",
    ):
        assert "limit" in visitor.open("explore", vectors=recipe).errors


def test_compare_has_three_columns_and_lists_no_one_hot_neighbours(visitor):
    visitor.open("compare", corpus="animals")
    assert "no nearest words to list" in visitor.text
    assert [data["name"] for data in visitor.components if data["name"].startswith("neighbours")] == [
        "neighbours-1",
        "neighbours-2",
    ]
    counted = ec.train(ec.load_corpus("animals"), "count")
    assert re.findall(r"= \*\*(.*?)\*\*", visitor.text)[:2] == [
        "0.000",
        f"{counted.similarity('cat', 'dog'):.3f}",
    ]
    assert "one-hot" in visitor.set(view="scorecard").text and visitor.rows("scorecard")[-1][1] == "undefined"


def test_only_dense_vectors_find_the_motel(visitor):
    first = visitor.open("one_hot", view="search").rows("ranking")[0]
    assert "motel" in first[0] and first[1:3] == ["0.000", "0.000"]


def test_the_matrix_fills_as_the_window_slides(visitor):
    def total():
        return sum(int(cell) for row in visitor.rows("matrix") for cell in row[1:])

    visitor.open("counts", view="fill", corpus="banking", windows=1, window=1)
    assert total() == 1  # "debt" opens its sentence
    visitor.click("Slide on")
    assert total() == 3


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


def test_the_guided_starts_show_what_they_claim(visitor):
    assert "The **antonym** is nearer" in visitor.open("explore", view="guided", start="antonym").text
    assert "“rome” ranks **1**" not in visitor.set(start="fails").text
    assert "“queen” ranks **1**" in visitor.open("explore", view="analogy").text


@pytest.mark.parametrize(
    ("page", "view"),
    [
        ("home", ""),
        ("train", "corpus"),
        ("train", "train"),
        ("map", "map"),
        ("files", "shelf"),
        ("files", "vectors"),
        ("skipgram", "update"),
        ("models", "window"),
        *(("counts", view) for view in ("company", "fill", "weigh", "assignment")),
        *(("compare", view) for view in ("columns", "neighbours", "scorecard", "one_idea")),
        *(("explore", view) for view in ("analogy", "neighbours", "sum", "odd", "axes", "guided")),
    ],
)
def test_users_words_stay_text(hostile, page, view):
    visitor, name = hostile
    visitor.open(
        page,
        view=view,
        corpus=name,
        vectors=f"{name}:skipgram",
        run=f"{name}:skipgram",
        method="pca",
        stage=5 if page == "skipgram" else "",
    )
    assert visitor.errors == ""
    markup = "".join(data.get("html", "") for data in visitor.components) + "".join(
        chart.proto.spec for chart in visitor.app.get("plotly_chart")
    )
    assert "<b>x" not in markup and "<i>" not in markup and "\\u003cb\\u003ex" not in markup
    prose = " ".join(
        element.value
        for element in [*visitor.app.markdown, *visitor.app.caption]
        if not element.value.startswith("$$")
    )
    assert not any(word in prose for word in ("<b>x", "![x](y)", "$x$", "http://", ":smile:"))
    assert not any(re.search(r"(^|,)=1", data.get("csv") or "", re.MULTILINE) for data in visitor.components)


def test_plain_text_changes_nothing_but_escapes():
    assert all(re.sub(r"\\(.)|\u2060", r"\1", plain(word)) == word for word in HOSTILE)


def test_labels_in_the_plane_never_overlap():
    plane = Plane()
    for i in range(8):
        plane.point(np.array([1.0, 1.0]), label=f"word{i}")
    boxes = np.array(re.findall(r'<text x="([\d.]+)" y="([\d.]+)"[^>]*>word', plane.svg()), float)
    gaps = np.abs(boxes[:, None] - boxes[None])[np.triu_indices(len(boxes), 1)]
    assert len(boxes) >= 5 and ((gaps[:, 0] > 38) | (gaps[:, 1] > 13)).all()


def test_imported_labels_colour_the_map(visitor):
    shelf, origin = Shelf(), Origin(metadata={"kind": ["bird", "bird", "tree"]})
    name = shelf.add_vectors(ec.Vectors(["owl", "hawk", "oak"], [[1, 0.1], [1, 0.2], [0, 1]], origin), "mine")
    visitor.app.session_state["shelf"] = shelf
    (scene,) = visitor.open("map", vectors=name, colour="label:kind").scenes
    assert ([text for _, text in scene["legend"]], scene["shades"]) == (["bird", "tree"], [0, 0, 1])


def test_a_visitors_own_data_is_bounded_and_a_refusal_loses_nothing(monkeypatch, animals):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    shelf = Shelf()
    name = shelf.add_corpus(animals)
    with pytest.raises(ec.InputError, match="limit of 40 MB"):
        shelf.add_vectors(ec.Vectors(["a"], np.ones((1, 6_000_000))), "large")
    assert (list(shelf.corpora), shelf.vectors) == ([name], {})


def test_only_models_with_positions_notice_a_shuffle(visitor):
    assert [row[-1] for row in visitor.open("models").rows("shuffled")] == ["no", "no", "yes", "yes", "yes"]


def test_the_slow_experiments_on_a_sample(visitor, monkeypatch, glosses):
    sample, whole = glosses.subset(25_000), runs.need_corpus
    monkeypatch.setattr(runs, "need_corpus", lambda name: sample if name == "glosses" else whole(name))
    measures = visitor.open("models", view="order", word="water").rows("measures")
    assert 0.25 < float(measures[0][1]) <= 1 and "Knowing positions" in visitor.text
    assert [row[1] for row in visitor.open("models", view="cost").rows("costs")].count("compiled kernel") == 3
    assert "held-out sentences" in visitor.open("models", view="corrupt", corpus="glosses").text
    assert (
        "tuning needs 40"
        in visitor.open("compare", view="one_idea", trials=2, search=1, corpus="animals").errors
    )
    visitor.open("compare", view="one_idea", trials=2, search=1, corpus="glosses")
    assert len(visitor.rows("trials")) == 4 and "Tuning moved counts" in visitor.text
