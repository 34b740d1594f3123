import re

import pytest

import embedcore as ec
from embedui.session.session_workspace import SessionWorkspace
from tests.pages.view_checks.registry import parameters


def test_only_models_with_positions_notice_a_shuffle(visitor):
    assert [row[-1] for row in visitor.open("models").rows("shuffled")] == ["no", "no", "yes", "yes", "yes"]


def test_the_slow_experiments_on_a_sample(visitor, foreigner, glosses_25000):
    measures = visitor.open("models", view="order", word="water").rows("measures")
    assert 0.25 < float(measures[0][1]) <= 1 and len(measures) == 4
    for name, *_, interval in measures:
        low, high = map(float, interval.split(" to "))
        verdict = next(part for part in visitor.text.split(". ") if name in part)
        assert ("not significant" in verdict) == (low <= 0 <= high)
    assert [row[1] for row in visitor.open("models", view="cost").rows("costs")].count("compiled code") == 5
    assert "held-out windows" in visitor.open("models", view="corrupt", corpus="glosses").text
    for view in ("order&word=water", "cost", "corrupt&corpus=glosses"):
        foreigner.open("models", **parameters(f"view={view}"))
        assert not foreigner.untranslated and not foreigner.ill_written_numbers


def test_a_repeated_context_word_takes_a_step_for_each_place(visitor):
    text = visitor.open("models", view="update", text="The cat sat on the mat", centre=2, stage=9).text
    assert (
        "“the” is at 2 positions, so it is updated **2 times**" in text
        and "context words get the same" not in text
    )
    worked = re.search(r"v_\{\\text\{the\}\}.*", text)[0]
    x, y, dx, dy, new_x, new_y = map(float, re.findall(r"-?\d\.\d{3}", worked)[:6])
    assert r"2 \times 0.2" in worked
    assert (new_x, new_y) == pytest.approx((x - 2 * 0.2 * dx, y - 2 * 0.2 * dy), abs=0.002)


def test_the_true_score_changes_only_with_the_window_on_screen(visitor):
    def scored(corrupted):
        visitor.open("models", view="corrupt", corrupted=corrupted)
        window = re.findall(r"wv-word[^>]*>([^<]*)<", visitor.figure("windows"))[:5]
        return " ".join(window), re.search(r"g\(s\)</small>([^<]*)", visitor.figure("scores-True"))[1]

    first = scored("the hay sleeps in the house")
    assert first[0] == "– the cat sleeps in"
    assert scored("the owl sleeps") == scored("the hay sleeps in the barn") == first
    assert "Differences outside the window are not scored" in visitor.text
    window, score = scored("the cat sleeps in the barn")
    assert window == "in the house – –" and score != first[1] and "centred on “house”" in visitor.text


def test_corruption_opens_on_a_visitors_text_with_capitals(visitor):
    session = visitor.app.session_state["session"] = SessionWorkspace()
    name = session.add_corpus(
        ec.Corpus.from_sentences([["Hello"], ["Ann", "met", "Bob"], ["Bob", "met", "Eve"]])
    )
    assert visitor.open("models", view="corrupt", corpus=name).errors == ""
    assert "where the sentences first differ" in visitor.text and visitor.figure("scores-True")


@pytest.mark.parametrize(
    "query",
    [
        "view=update&text=hello world&stage=1",
        "view=update&text=a b a a a&centre=2&stage=2&combine=sum",
        "view=update&text=a b a a a&centre=2&stage=9",
        "view=update&corpus=chinese&model=cw&stage=5",
        "view=corrupt&corrupted=the cat sleeps in the house",
        "view=corrupt&true=",
        "view=glove&part=update&text=a a b&cell=0 0&x_max=1",
        "view=tree&part=update&text=hello world",
    ],
)
def test_off_the_defaults_all_is_translated(foreigner, query):
    foreigner.open("models", **parameters(query))
    assert not foreigner.untranslated and not foreigner.ill_written_numbers


def test_ratios_turn_over_when_the_words_are_swapped(visitor):
    visitor.open("models", view="glove", corpus="animals", first="cat", second="Cow", probes="sleeps, moon")
    assert visitor.rows("ratios")[0][:6] == ["sleeps", "1", "1", "0.056", "0.062", "0.889"]
    assert "Not in the vocabulary: moon" in visitor.text
    assert visitor.set(first="cow", second="cat").rows("ratios")[0][5] == "1.12"
    assert "two different words" in visitor.set(second="Cow").notices
    assert "never occurs in Animal sentences" in visitor.set(second="moon").errors
    assert visitor.set(corpus="chinese").errors == "" and "near 猫" in visitor.figure("ratios")


def test_the_tree_follows_a_word_and_names_one_that_it_lacks(visitor):
    visitor.open("models", view="tree", corpus="animals", given="owl", leaf="the")
    assert (
        len(visitor.rows("path")) == 2 and "**2 branches**" in visitor.text and "**1.000000**" in visitor.text
    )
    assert "'moon' is not in the Huffman tree" in visitor.set(leaf="moon").errors
    assert re.search(r"path to :orange\[\*\*(flies|hunts|nests)", visitor.set(leaf="").text)


def test_train_disables_each_setting_that_the_loss_ignores(visitor):
    visitor.open("train", corpus="animals", negatives=9, output="sum", run="animals:count").set(
        loss="hierarchical"
    )
    assert visitor.widget("negatives").disabled and visitor.widget("output").disabled
    assert not visitor.widget("window").disabled
    assert visitor.click("Train").query["run"] == "animals:skipgram:loss=hierarchical,seed=1"
    assert visitor.errors == "" and visitor.set(loss="negative").widget("negatives").value == 9
