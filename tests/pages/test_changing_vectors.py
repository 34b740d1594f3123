"""A change of vectors leaves no dead end: words stay, examples suit, and the other language is offered."""

import pytest

from embedcore.datasets.catalogue import CATALOGUE, catalogue_corpus
from embedcore.datasets.wordnet import categories
from embedcore.datasets.wordnet_categories import TITLES, with_title
from embedcore.messages import catalogue, msg

pytestmark = pytest.mark.usefixtures("glosses_25000")


def take_offer(visitor):
    return visitor.click(next(b.label for b in visitor.app.button if b.label.startswith("Switch to")))


@pytest.mark.parametrize(
    ("page", "link", "name"),
    [
        ("home", {"vectors": "animals:svd"}, "word"),
        ("compare", {"corpus": "animals"}, "word"),
        ("counts", {"corpus": "animals"}, "words"),
        ("explore", {"vectors": "animals:svd", "view": "neighbours"}, "word"),
    ],
)
def test_a_word_of_the_other_language_is_one_click_from_its_vectors(visitor, page, link, name):
    assert "咖啡" in visitor.open(page, **link, **{name: "咖啡"}).errors
    assert take_offer(visitor).errors == "" and visitor.query[name] == "咖啡"
    assert "water" in visitor.set(**{name: "water"}).errors
    assert "'water' is not" not in take_offer(visitor).errors and visitor.query[name] == "water"


def test_a_misspelt_word_is_offered_no_other_language(visitor):
    assert visitor.open("home", vectors="animals:svd", word="zzzq").errors
    assert not any(button.label.startswith("Switch to") for button in visitor.app.button)


@pytest.mark.parametrize("page", ["home", "compare"])
def test_in_chinese_a_page_opens_on_chinese_data(visitor, page):
    assert visitor.open(page, lang="zh").widget("word").value == "酒店"
    assert visitor.set(word="咖啡").errors == ""


def test_a_lessons_corpus_leaves_other_pages_their_examples(visitor):
    visitor.open("counts").set(corpus="animals")
    assert [visitor.open(page).query for page in ("home", "one_hot", "wordnet")] == [{}] * 3
    visitor.open("one_hot", view="search", vectors="animals:skipgram")
    assert float(visitor.rows("ranking")[0][-1]) > 0.2 and "Not in the vocabulary" not in visitor.text
    assert "Not in the vocabulary" not in visitor.set(view="lookup").text


def test_a_word_stays_only_while_the_vectors_have_it(visitor):
    visitor.open("home", vectors="animals:svd", word="owl")
    assert visitor.set(vectors="animals:skipgram").query["word"] == "owl"
    assert "word" not in visitor.set(vectors="royalty:skipgram").query and visitor.errors == ""
    visitor.open("counts", corpus="animals", view="fill", words="the, owl")
    assert visitor.set(corpus="royalty").query["words"] == "the"


def test_an_id_stays_an_id_and_a_page_shows_its_title():
    name = catalogue_corpus("animals").name
    said = msg("It never occurs in {corpus}.", corpus=name)
    assert name == "animals" and "in animals" in said and "动物" in said.translated(catalogue("zh"))
    assert len({entry.title for entry in CATALOGUE.values()}) == len(CATALOGUE)
    assert set(TITLES) == set(categories()) and with_title("noun.act") == "noun.act"
    assert with_title("noun.act").translated(catalogue("en")) == "nouns: actions"
