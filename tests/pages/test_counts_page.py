import csv
import io
import random
import re

import numpy as np
import pytest
from sklearn.decomposition import TruncatedSVD

from tests.pages import screen

STAGES = ["raw", "tfidf", "pmi", "ppmi", "svd"]


def outlined(visitor):
    """The row and the column of each outlined cell."""
    return re.findall(r'wv-outlined"[^>]* title="(.*?), (.*?):', visitor.figure("matrix"))


def test_the_matrix_fills_as_the_window_slides(visitor):
    def total():
        return sum(int(cell) for row in visitor.rows("matrix") for cell in row[1:])

    visitor.open("counts", view="fill", corpus="banking", windows=1, window=1)
    assert total() == 1  # "debt" opens its sentence
    assert "Cosine similarity to" not in visitor.text
    visitor.click("Next window")
    assert total() == 3


@pytest.mark.parametrize(("corpus", "word"), [("glosses", "coffee"), ("animals", "cat"), ("chinese", "猫")])
def test_a_hidden_word_is_nowhere_on_the_page(visitor, corpus, word):
    def everything():
        boxes = [box.value for box in visitor.app.text_input]
        tables = [data.get("csv") or "" for data in visitor.components]
        return " ".join([*screen.all_words(visitor), *boxes, *tables]).lower()

    visitor.open("counts", corpus=corpus, words=f"{word}, {word}x", hide=1)
    assert "_____" in everything() and visitor.rows("company")
    assert word not in everything()
    visitor.set(hide=False)
    assert word in everything()


def test_another_word_can_be_hidden_without_being_seen(visitor):
    visitor.open("counts", corpus="animals", hide=1)
    visitor.app.text_input(key="secret").set_value("shep")
    assert "hidden word is not in the vocabulary" in visitor.settle().errors
    visitor.app.text_input(key="secret").set_value("sheep")
    assert visitor.settle().app.text_input(key="secret").value == ""
    assert "“sheep” occurs" in visitor.set(hide=False).text


@pytest.mark.parametrize(("start", "corpus"), [("company", "glosses"), ("fill", "animals")])
def test_a_change_of_tab_keeps_the_corpus(visitor, start, corpus):
    visitor.open("counts", view=start)
    for view in {"company", "fill"} - {start}:
        assert visitor.set(view=view).app.selectbox(key="counts.corpus").value == corpus
        assert visitor.query["corpus"] == corpus


@pytest.mark.parametrize("cell", [{}, {"cell": 83}])
def test_the_arrows_step_through_the_stages_and_the_chosen_cell_stays(visitor, cell):
    visitor.open("counts", view="weigh", stage="raw", corpus="animals", **cell)
    [(word, context)] = outlined(visitor)
    keys = {button.label: button.proto.shortcut.lower() for button in visitor.app.button}
    assert (keys["Back"], keys["Next stage"]) == ("left", "right")
    for stage in [*STAGES[1:], "svd"]:
        assert visitor.click("Next stage").query["stage"] == stage
        if stage == "svd":
            assert not outlined(visitor)
            assert re.findall(r"wv-marked[^>]*><th>(\w+)", visitor.figure("matrix")) == [word]
        elif stage == "tfidf":
            assert outlined(visitor)[0][0] == word
        else:
            assert outlined(visitor) == [(word, context)]
    assert outlined(visitor.click("Back")) == [(word, context)]


def test_words_that_find_no_room_are_mentioned(visitor, animals):
    visitor.open("counts", view="fill", words=" ".join(animals.vocabulary.words[:15]))
    assert len(visitor.rows("matrix")) == 12
    assert "first 12 of these 15 words" in visitor.text


@pytest.mark.parametrize(
    "query",
    [
        {"view": "company", "words": "zebra"},
        {"view": "company", "words": "zebra", "hide": 1},
        {"view": "company", "basis_words": "cat", "weighting": "harmonic"},
        {"view": "fill", "basis_words": "zebra"},
        {"view": "fill", "first": 1, "weighting": "linear"},
        {"view": "assignment", "basis": 1, "unit": 0},
        {"view": "assignment", "first": 150, "window": 4, "min_count": 1},
        *({"view": "weigh", "stage": stage, "basis_words": "cat", "shift": 1000} for stage in ("pmi", "svd")),
        {"view": "weigh", "corpus": "chinese", "cell": 1},
    ],
    ids=str,
)
def test_off_the_defaults_all_is_translated_and_well_written(foreigner, query):
    foreigner.open("counts", **{"corpus": "animals"} | query)
    assert bool(foreigner.errors) == ("zebra" in query.values())
    assert not foreigner.untranslated and not foreigner.ill_written_numbers


def model_written_reviews(count):
    """With what IMDB's have: several sentences, line-break tags, hyphens, apostrophes and lone dashes."""
    choose = random.Random(0).choice
    things = ["movie", "book", "story", "cast", "ending"]
    qualities = ["mysterious", "fascinating", "good", "interesting", "large", "massive", "huge", "so-so"]
    patterns = [
        "The {thing} is {quality}.",
        "I didn't expect a {quality} {thing} - but, well, here it is!",
        '"{quality}" sums up the {thing}.<br /><br />See it.',
        "What a {thing}...  {quality}, 7/10.",
    ]
    return [
        " ".join(choose(patterns).format(thing=choose(things), quality=choose(qualities)) for _ in range(3))
        + f" Viewer{number}"
        for number in range(count)
    ]


def assignments_points(reviews):
    """Its recipe, counted in NumPy."""
    texts = [["<START>", *re.sub(r"[^\w ]", "", review.lower()).split(" "), "<END>"] for review in reviews]
    words, counts = np.unique(np.concatenate(texts)), 0
    for text in texts:
        places, one_hot = np.arange(len(text)), np.array(text)[:, None] == words
        near = np.isin(np.abs(places[:, None] - places), [1, 2, 3, 4]).astype(float)
        counts += one_hot.T @ near @ one_hot
    points = TruncatedSVD(2, n_iter=10, random_state=0).fit_transform(counts)
    return dict(zip(words.tolist(), points, strict=True))


def test_the_first_assignment_on_ones_own_reviews(visitor):
    reviews, table = model_written_reviews(170), io.StringIO()
    csv.writer(table).writerows([("text", "label"), *((review, 0) for review in reviews)])
    visitor.open("files").upload("reviews.csv", table.getvalue())
    visitor.app.selectbox(key="own-split").set_value("rows")
    corpus = visitor.settle().click("Use this corpus").query["added"]

    visitor.open("counts", view="assignment", corpus=corpus).click("Use the assignment's settings")
    expected = assignments_points(reviews[:150])
    assert f"150 rows. The vocabulary size is {len(expected)}." in visitor.text
    assert "windows span whole rows" in visitor.text
    for unit in (True, False):
        rows = visitor.set(unit=unit).rows("coordinates")
        assert len(rows) == 10
        for word, *cells in rows:
            point = [float(cell.replace("−", "-").replace(",", "")) for cell in cells]
            length = np.linalg.norm(expected[word]) if unit else 1
            assert point == pytest.approx(expected[word] / length, abs=0.002)
