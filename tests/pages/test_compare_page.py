import re

import pytest

import embedcore as ec


def test_compare_has_three_columns_and_lists_no_one_hot_neighbours(visitor):
    visitor.open("compare", corpus="animals")
    assert "it has no nearest neighbours" in visitor.text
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


def test_the_contest_on_a_sample(visitor, glosses_25000):
    assert (
        "tuning needs 40"
        in visitor.open("compare", view="one_idea", trials=2, search=1, corpus="animals").notices
    )
    visitor.open("compare", view="one_idea", trials=2, search=1, corpus="glosses")
    assert len(visitor.rows("trials")) == 4 and "Tuning changed the held-out ρ" in visitor.text
    assert re.search(
        r"row\), skip-gram's ρ minus that of the count-based vectors is \*\*[+-]0\.\d+\*\* \(.* to .*\)",
        visitor.text,
    )
    assert "GloVe" not in visitor.text
    visitor.set(learner="glove").click(
        next(b.label for b in visitor.app.button if "Run the search" in b.label)
    )
    assert [row[0] for row in visitor.rows("trials")][4:] == [
        "GloVe"
    ] * 2 and "GloVe's ρ minus" in visitor.text


def test_the_window_is_stated_and_counts_are_written_in_full(visitor):
    visitor.open("compare", word="the", models="glosses:count|glosses:onehot")
    assert "The context window here is 5 words on each side." in visitor.text
    assert (
        "**Counts · WordNet definitions** · window 5" in visitor.text
        and "**One-hot · WordNet definitions**\n" in visitor.text
    )
    assert re.search(r"“of”: \d\d,\d\d\d,", visitor.figure("vector-0"))
    visitor.open("compare", corpus="animals", models="animals:count:window=1|animals:count:window=3")
    assert "context windows differ" in visitor.text and "show only that words differ" not in visitor.text
    assert ["window, on each side", "1", "3"] in visitor.set(view="scorecard").rows("scorecard")


def test_maps_say_why_a_word_is_not_marked(visitor):
    visitor.open("compare", corpus="animals", view="maps", method="pca", word="coww")
    assert "'coww' is not in the vocabulary" in visitor.errors and len(visitor.scenes) == 2
    assert [scene["words"][scene["selected"]] for scene in visitor.set(word="Cow").scenes] == ["cow", "cow"]
    assert "“hay” is not among the 10 words mapped" in visitor.set(word="hay", count=10).text


@pytest.mark.parametrize(
    "query",
    [
        {"models": "animals:tfidf|animals:ppmi|animals:svd:dim=2", "group": "cat cow owl zzz"},
        {"view": "neighbours", "models": "animals:tfidf|animals:svd|animals:onehot|royalty:onehot"},
        {"view": "maps", "method": "pca", "models": "animals:onehot|animals:svd", "word": "hay", "count": 10},
    ],
)
def test_no_text_escapes_translation_off_the_defaults(foreigner, query):
    foreigner.open("compare", corpus="animals", **query)
    assert foreigner.components and not foreigner.untranslated and not foreigner.ill_written_numbers
