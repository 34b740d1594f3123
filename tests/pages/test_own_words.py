"""On a visitor's own data, every view opens on content words of that data, and none on an error."""

import re

import pytest

import embedcore as ec
from embedcore.text.word_lists import function_words
from embedcore.trace.lesson import MAX_TOKENS
from embedui.frame.navigation import PAGES
from tests.pages.test_workspace import data  # noqa: F401
from tests.pages.view_checks.registry import parameters

MILL = """The miller opened the sluice at dawn. Water ran over the wheel. The wheel turned the heavy stones.
His daughter carried sacks of wheat. The stones ground the wheat into flour. A baker came for the flour.
He paid the miller. Rain swelled the river. The miller closed the sluice. His daughter swept the floor."""
HOTEL = "酒店的房间很干净。酒店的早餐很丰富。宾馆的房间很安静。宾馆的位置很方便。"
HOTEL += "前台的服务很热情。经理的态度很热情。"
VIEWS = {
    "home": [""],
    "one_hot": ["", "view=search", "view=lookup"],
    "counts": ["", "view=fill", "view=weigh", "view=assignment"],
    "skipgram": ["", "view=objective"],
    "models": ["view=update"],
    "train": ["", "view=corpus"],
    "map": ["method=pca&scope=list", "method=pca&colour=category", "view=film"],
    "explore": [
        *(f"view={view}" for view in ("analogy", "neighbours", "search", "sum", "odd", "axes")),
        *(f"view=guided&start={start}" for start in ("senses", "antonym", "fails")),
    ],
    "compare": ["", "view=neighbours", "view=maps&method=pca", "view=one_idea"],
    "evaluate": ["", "view=pairs", "view=analogies"],
    "files": ["view=vectors"],
}
# The boxes whose text is kept for another corpus: it still works if some of its words are unknown.
STAYING = {
    "one_hot": "words query",
    "train": "watch",
    "map": "trails",
    "explore": "query group plot",
    "compare": "group",
}


def add(session, kind):
    corpus = ec.Corpus.from_texts([MILL] if kind == "paste" else [HOTEL] * (MAX_TOKENS // 25), name="mine")
    if kind == "imported":
        trained = ec.train(corpus, "svd", dim=4)
        session.add_vectors(ec.Vectors(trained.words, trained.matrix), "mine")
        session.add_vectors(trained, "with counts")
    else:
        session.add_corpus(corpus)
    return set(corpus.vocabulary.words)


@pytest.mark.parametrize("kind", ["paste", "chinese", "imported"])
def test_every_view_opens_on_words_of_the_data(visitor, kind):
    words, notices = add(visitor.open("files").session, kind), ""
    for page, views in VIEWS.items():
        if kind == "imported" and page in ("counts", "skipgram", "models", "train"):
            continue  # these need a text
        followed = visitor.open(page).query
        assert "own-" in str(followed), page
        for view in views:
            visitor.open(page, **followed | parameters(view))
            assert visitor.errors == "", (page, view)
            keyed = ((box, *(box.key or "").partition(".")) for box in visitor.app.text_input)
            boxes = {name.partition("#")[0]: box.value for box, owner, _, name in keyed if owner == page}
            declared = PAGES[page].parameters
            giving_way = set(f"{declared.words} {declared.per_corpus}".split())
            staying = set(STAYING.get(page, "").split())
            assert set(boxes) <= set(declared.names), (page, view)
            assert set(boxes) - giving_way == set(boxes) & staying, "it would outlive its corpus, or be lost"
            opening = set(re.findall(r"\w+", " ".join(boxes.values())))
            assert opening <= words - function_words(), (page, view)
            notices += visitor.text
    assert "benchmarks are lists of English words" in notices
    assert ("WordNet is a dictionary of English" in notices) == (kind != "paste")
    assert ("too long to step through" in notices) == (kind == "chinese")


def test_vectors_in_two_languages_are_not_compared_word_by_word(visitor):
    add(session := visitor.open("files").session, "imported")
    visitor.open("compare", models=f"{next(iter(session.vectors))}|animals:svd")
    assert "languages differ" in visitor.notices and visitor.errors == ""


def test_every_page_with_a_corpus_or_vectors_follows():
    assert {page for page in PAGES if not PAGES[page].follow} == {"bilingual", "classroom", "exercises"}


@pytest.mark.parametrize("page", [page for page in PAGES if PAGES[page].follow and page not in VIEWS])
def test_every_other_declared_page_opens_on_the_data(visitor, page):
    add(visitor.open("files").session, "paste")
    follows = page != "wordnet"  # so short a text has none of the rated words
    assert ("own-" in str(visitor.open(page).query)) == follows and visitor.errors == ""


def test_a_lesson_without_the_usual_words_is_looked_up_by_its_own(visitor):
    visitor.open("one_hot", view="lookup", vectors="royalty:svd")
    assert visitor.errors == "" and visitor.widget("words").value.startswith("king, queen")
