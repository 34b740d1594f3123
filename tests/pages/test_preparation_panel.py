"""Preparing text in the app, and the way back from a word to its sentences."""

import csv
import html
import io
import random
import re

import numpy as np
import pytest

import embedcore as ec
from embedcore.io import Upload
from embedcore.text.corpus import sentences_with
from embedcore.text.originals import OriginalSentence
from embedui.figures.text import written_sentences
from embedui.queries.files import sentences_csv
from embedui.session.vectors_ref import why_unknown

pytestmark = pytest.mark.filterwarnings("ignore:.*cleaning removed")
RIVER = "otter heron river bank mud reed boat lock barge eel pike swan path rain fog".split()  # noqa: SIM905


def diary(opening="We flew to <b>New Zealand</b>."):
    rng, table = random.Random(0), io.StringIO()
    texts = [
        f"{opening if i % 2 else 'The weir broke.'} {' '.join(rng.sample(RIVER, 8))}" for i in range(120)
    ]
    csv.writer(table).writerows([("label", "text"), *(("ab"[i % 2], t) for i, t in enumerate(texts))])
    return table.getvalue()


def cells(visitor, name):
    return [[html.unescape(re.sub("<.*?>", " ", cell)).split() for cell in row] for row in visitor.rows(name)]


def add(visitor, name, text):
    return visitor.open("files", view="text").upload(name, text).click("Use this corpus").query["added"]


def test_the_preview_follows_the_options_and_a_corpus_is_prepared_again(visitor):
    visitor.open("files").upload("diary.csv", diary())
    assert cells(visitor, "tokens")[0] == [["The", "weir", "broke."], ["the", "weir", "broke"]]
    assert "Preprocessing removed 120 HTML tags." in visitor.text and not visitor.app.warning
    visitor.app.toggle(key="own-phrases").set_value(True)
    visitor.app.multiselect(key="own-languages").set_value(["en"])
    visitor.app.text_area(key="own-stop-words").set_value("Fog, rain")
    visitor.app.text_area(key="own-terms").set_value("the weir")
    assert cells(visitor.settle(), "tokens")[0][1] == ["the_weir_broke"]
    assert ["new_zealand", "60", "1.00"] in visitor.rows("phrases")
    assert not {"fog", "rain", "we"} & {word for word, _ in visitor.rows("commonest")}
    first = visitor.click("Use this corpus").query["added"]

    visitor.open("train", view="corpus", corpus=first)
    assert "Use as a new corpus" not in [button.label for button in visitor.app.button]
    assert [box.value for box in visitor.app.text_area] == ["fog, rain", "the weir"]
    next(box for box in visitor.app.selectbox if box.label == "Tokeniser").set_value("spaces")
    assert "<b>new_zealand</b>." in [word for word, _ in visitor.settle().rows("commonest")]
    second = visitor.click("Use as a new corpus").query["corpus"]
    assert list(visitor.app.session_state["session"].corpora) == [first, second]
    assert (
        "diary.csv (split at spaces, stop words removed, 1 term, phrases joined)"
        in visitor.widget("corpus").options
    )


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("map", {"word": "weir", "method": "pca"}),
        ("explore", {"view": "neighbours", "word": "weir"}),
        ("compare", {"word": "weir", "other": "broke"}),
        ("train", {"watch": "weir"}),
    ],
)
def test_one_click_shows_a_words_sentences(visitor, page, query):
    corpus = add(visitor, "diary.csv", diary())
    run = f"{corpus}:count"
    visitor.open(page, corpus=corpus, vectors=run, run=run, **query).click("as-written-0")
    assert "“weir” is in **60 sentences** of diary.csv. Numbers 1 to 50 are listed." in visitor.text
    assert cells(visitor, "written")[1] == [["The", "weir", "broke."], ["diary.csv,", "row", "4"]]


def test_two_words_share_sentences_and_the_list_has_pages(visitor):
    visitor.open("compare", corpus="animals", word="cat", other="the").click("cat with the")
    lines = [s for s in ec.load_corpus("animals").sentences() if {"cat", "the"} <= set(s)]
    assert (
        len(visitor.rows("written")) == len(lines) > 0
        and f"occur together in **{len(lines)} sentence" in visitor.text
    )
    run = f"{add(visitor, 'diary.csv', diary())}:count"
    visitor.open("explore", vectors=run, sentences="New Zealand", sentences_page=2)
    assert "Numbers 51 to 60 are listed." in visitor.text and len(visitor.rows("written")) == 10
    assert "occur together in **0 sentences**" in visitor.set(sentences_with="weir").text


def test_the_same_tokens_show_each_visitor_their_own_text(visitor, stranger):
    for one, name, opening in ((visitor, "a.csv", "Secret, plan!"), (stranger, "b.csv", "secret plan.")):
        run = f"{add(one, name, diary(opening))}:count:tokens=900"
        one.open("explore", vectors=run, sentences="secret")
    assert "Secret" in visitor.figure("written") and "a.csv" in visitor.figure("written")
    assert "Secret" not in stranger.figure("written") and "a.csv" not in stranger.figure("written")
    add(visitor, "b.csv", diary("secret plan."))
    assert len(visitor.app.session_state["session"].corpora) == 2


def test_vectors_without_a_corpus_say_so(visitor):
    visitor.open("files", view="vectors", vectors="animals:count").upload("few.txt", "a 1 2\nb 3 4\nc 5 7\n")
    added = visitor.click("Use these vectors").query["added"]
    assert "came without their text" in visitor.open("explore", view="neighbours", vectors=added).text


def test_a_tasks_texts_and_its_typed_sentence_are_prepared_alike(visitor):
    visitor.open("tasks", data="own", view="sentence", sentence="We flew to New Zealand")
    toggles = visitor.upload("diary.csv", diary()).app.toggle
    next(toggle for toggle in toggles if toggle.label == "Join phrases").set_value(True)
    assert visitor.settle().rows("orders")[0][1] == "we flew to new_zealand"
    assert (
        "Removed from diary.csv by cleaning: 120 HTML tags."
        in visitor.open("tasks", data=visitor.query["data"]).text
    )


def test_saved_sentences_keep_their_columns_and_stay_text():
    corpus = ec.load_corpus(
        Upload("t.csv", b"source,year,text\nx,1990,=1+1 at the weir\ny,1991,no more of it\n")
    )
    saved = sentences_csv(corpus, sentences_with(corpus, ["weir"])).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(saved))) == [
        ["sentence", "source", "source_2", "year"],
        ["'=1+1 at the weir", "t.csv, row 2", "x", "1990"],
    ]


@pytest.mark.parametrize(
    ("text", "word", "marked"),
    [
        ("Cats <i>scatter</i>, a CAT and a cat", "cat", ["CAT", "cat"]),
        ("to New  Zealand", "new_zealand", ["New  Zealand"]),
        ("小猫喜欢c++猫", "c++", ["c++"]),
        ("我们 喜欢 学习", "喜欢学习", ["喜欢 学习"]),
        ("x " * 2000 + "it’s " + "y " * 2000, "it's", ["it’s"]),
    ],
    ids=range(5),
)
def test_the_word_is_marked_as_it_was_written(text, word, marked):
    drawn = written_sentences([OriginalSentence(text, "<a>")], [word])
    assert re.findall("<b .*?>(.*?)</b>", drawn) == marked
    assert "<i>" not in drawn and "<a>" not in drawn and len(drawn) < 1000


def test_a_word_that_preparing_took_away_gets_that_reason():
    texts = np.loadtxt(io.StringIO(diary()), str, delimiter=",", skiprows=1, usecols=1)
    corpus = ec.Corpus.from_texts(texts, stop_words="en", dictionary=["weir broke"], phrases=True)
    assert "a stop word" in why_unknown("The", corpus, 1)
    assert "only inside new_zealand" in why_unknown("zealand", corpus, 1)
    assert "only inside weir_broke" in why_unknown("weir", corpus, 1)
    assert "is 60, below the minimum count of 99" in why_unknown("New Zealand", corpus, 99)


def test_an_unclear_text_column_is_asked_for_and_the_corpus_takes_its_name(visitor):
    table = "id,first,second\n" + "7,the otter swam across the river,a heron stood in the reeds\n" * 5
    assert "Which column holds the text?" in visitor.open("files").upload("two.csv", table).settle().notices
    assert "the otter swam" in visitor.figure("first-rows") and "The corpus has" not in visitor.text
    next(box for box in visitor.app.selectbox if box.label == "Text column").set_value("second")
    assert not visitor.settle().app.warning and "heron" in visitor.figure("tokens")
    assert "apart from English and Chinese stop words: heron, stood, reeds." in visitor.text
    next(box for box in visitor.app.text_input if box.label == "Name").set_value(" River  notes")
    visitor.settle().click("Use this corpus")
    assert "River notes" in visitor.open("train").settle().widget("corpus").options


def test_uploaded_vectors_take_their_name(visitor):
    visitor.open("files", view="vectors").upload("a.vec", "owl 0.5 1.5\nhawk 1.5 0.5\n").settle()
    next(box for box in visitor.app.text_input if box.label == "Name").set_value("Birds")
    visitor.settle().click("Use these vectors")
    assert any(label.startswith("Birds") for label in visitor.open("explore").widget("vectors").options)
