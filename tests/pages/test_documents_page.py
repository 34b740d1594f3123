"""Documents on a visitor's own table: filters, the lasso, saving, and duplicates."""

import numpy as np
import pandas as pd
import pytest

import embedcore as ec
from embedui.views.documents import document_map, selection

pytestmark = pytest.mark.filterwarnings("ignore:.*cleaning removed")
TOPICS = {"pets": "cat dog owl purr bark feather", "food": "soup bread salt bake stew <b>oven</b>"}
STORY = "the cat and the dog bark at the old owl in the barn all night"


def own_table():
    random, labels = np.random.default_rng(0), ["pets", "food"] * 20
    texts = [f"{' '.join(random.choice(TOPICS[label].split(), 5))} n{i}" for i, label in enumerate(labels)]
    frame = pd.DataFrame({"text": [*texts, "", STORY, f"{STORY} <i>again</i>"]})
    return frame.assign(
        label=[*labels, "pets", "pets", "food"],
        sent=pd.date_range("2020-01-01", periods=43, freq="10D"),
        note=[f"*Note* {i}" for i in range(43)],
    )


@pytest.fixture
def own(visitor):
    name = visitor.open("files", view="catalogue").session.add_corpus(
        ec.Corpus.from_frame(own_table(), name="notes").with_types({"note": "text"})
    )
    return visitor.open("documents", corpus=name, method="pca")


@pytest.fixture
def lasso(monkeypatch):
    """Draws around the points, as the viewer would report it."""
    waiting, show = [], document_map.show_map

    def drawing(*given, on_points, **named):
        if waiting:
            on_points(waiting.pop())
        show(*given, on_points=on_points, **named)

    monkeypatch.setattr(document_map, "show_map", drawing)
    return lambda visitor, points: waiting.append(points) or visitor.settle().settle()


def test_every_document_is_a_point_or_is_listed_apart(own):
    assert len(own.scenes[0]["words"]) == 42 and own.rows("left-out-table") == [["40", "no words", ""]]
    assert "not on the map: no words" in own.set(document=40).text and "selected" not in own.scenes[0]
    assert "&lt;i&gt;again" in own.set(document=42).figure("document") and "*Note* 42" in own.figure(
        "document"
    )
    assert own.scenes[0]["selected"] == 41 and own.rows("nearest")[0][0] == "41"


def test_any_column_colours_and_filters(own):
    for colour in ("sent", "note", "(clusters)", "(regions)", "label"):
        assert len(set(own.set(colour=colour).scenes[0]["shades"])) > 1 and not own.errors
    filters = [("label", ["food"], 21), ("sent", "2020-01-01..2020-01-31", 4), ("note", "NOTE* 1", 11)]
    for column, only, count in filters:
        assert len(own.set(filter=column).set(only=only).scenes[0]["words"]) == count
        assert f"keeps {count} of the 42" in own.text
    assert "passes this filter" in own.set(only="absent").notices
    assert len(own.set(only="").scenes[0]["words"]) == 42


def test_a_search_by_meaning_lights_the_map(own):
    own.set(vectors=f"{own.query['corpus']}:skipgram").set(query="soup")
    listed = [int(row[0]) for row in own.rows("results")]
    assert own.scenes[0]["highlighted"] == [place - (place > 40) for place in listed]
    assert len(own.set(page=2).scenes[0]["highlighted"]) == 16
    assert "may not know its words" in own.set(query="zebra").text


def test_an_encoder_gives_the_vectors(own, downloaded):
    own.set(vectors="encoder-distilbert").set(query=STORY)
    assert own.rows("results")[0][::2] == ["41", "1.000"]


def test_a_lasso_is_described_saved_and_sent_to_contrast(own, lasso):
    first, points = own.query["corpus"], list(range(1, 40, 2))
    assert lasso(own, points).scenes[0]["highlighted"] == points
    assert own.rows("distinctive-values") == [["label = food", "100%", "4.5%"]]
    assert own.other_tab().open("documents", **own.query).scenes[0]["highlighted"] == points
    own.set(save="corpus").set(name="Recipes").click("keep-corpus")
    (saved,) = (corpus for corpus in own.session.corpora.values() if corpus.name == "Recipes")
    assert saved.table.note.tolist() == [f"*Note* {i}" for i in points]
    assert "already has a column" in own.set(save="column").set(column="label").errors
    marked = own.set(column="topic", value="cooking").click("keep-column").query["corpus"]
    assert "topic" not in own.session.corpora[first].table and own.query["colour"] == "topic"
    lasso(own, [0, 2]).set(value="animals").click("keep-column")
    counts = own.session.corpora[marked].table.topic.value_counts().to_dict()
    assert own.query["corpus"] == marked and counts == {"cooking": 20, "other": 21, "animals": 2}
    lasso(own, points).set(save="contrast", value="cooking").click("keep-contrast")
    assert own.app.title[0].value == "Contrast" and not own.errors
    assert [own.query[name] for name in ("corpus", "by", "first")] == [marked, "topic", "cooking"]


def test_a_link_to_another_browser_s_lasso_says_so(own):
    own.open("documents", **own.query, panel="selection", selection=selection.LASSO)
    assert "That lasso is not on this map" in own.text and not own.errors


def test_duplicates_show_their_labels_and_are_removed(own):
    assert "In 1 pair, the documents disagree on “label”" in own.set(view="duplicates").set(differ=True).text
    assert "labels differ: pets and food" in own.figure("pairs") and "<i>" not in own.figure("pairs")
    own.click("keep-corpus")
    assert sorted(len(corpus.table) for corpus in own.session.corpora.values()) == [42, 43]


def test_a_corpus_without_columns_is_mapped_by_line(visitor):
    visitor.open("documents", corpus="everyday_zh", method="pca")
    assert "single document" in visitor.text and len(visitor.scenes[0]["words"]) > 150
    assert "could be labels" in visitor.set(view="compare").notices and len(visitor.scenes) == 3
