"""The app in Chinese, and on Chinese text. The stand-ins for the downloads are model-written."""

import io
import re
import zipfile

import numpy as np
import pytest

import embedcore as ec
from embedcore.datasets import downloads
from embedcore.evaluation import benchmarks
from embedcore.tasks import builtin
from embedcore.training.settings import corpus_defaults
from embedui.frame import language
from embedui.frame.navigation import PAGES
from embedui.walkthrough.steps import load_steps
from tests.course_server import serving

HAN = re.compile("[\u4e00-\u9fff]")
GOODS = {
    "水果": ["苹果", "橙子"],
    "手机": ["手机", "屏幕"],
    "平板": ["苹果", "平板"],
    "酒店": ["酒店", "宾馆"],
}
SAYINGS = {"水果": "又脆又甜", "手机": "运行流畅", "平板": "运行流畅", "酒店": "房间安静"}
REVIEWS = [
    (
        kind,
        number % 2,
        f"第{number}次，{goods[number // 2 % 2]}{SAYINGS[kind]}。快递很{'差好'[number % 2]}！",
    )
    for kind, goods in GOODS.items()
    for number in range(80)
]
PAIRS = (
    "酒店\t宾馆\t9\n苹果\t橙子\t7\n手机\t平板\t6\n手机\t屏幕\t5\n橙子\t酒店\t1\n宾馆\t屏幕\t2\n李白\t诗\t9\n"
)


def shop_file():
    rows = "".join(f"{kind},{label},{text}\n" for kind, label, text in REVIEWS)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("online_shopping_10_cats.csv", "cat,label,review\n" + rows + "酒店,0,\n")
    return packed.getvalue()


@pytest.fixture
def server(monkeypatch, tmp_path):
    files = {"shop_reviews": shop_file(), "wordsim240": PAIRS.encode(), "wordsim297": PAIRS.encode()}
    files["chinese_analogies"] = ": family\n酒店 宾馆 苹果 橙子\n雅典 希腊 曼谷 泰国\n".encode()
    files["takeaway_reviews"] = (
        "label,review\n" + "".join(f"{s},{text}\n" for _, s, text in REVIEWS)
    ).encode()
    with serving(files, monkeypatch, tmp_path) as running:
        downloads.fetch("shop_reviews")
        yield running
    benchmarks._items.cache_clear()


def switch(visitor, code):
    visitor.app.segmented_control(key="language-switch").set_value(code)
    return visitor.settle()


@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_in_chinese(visitor, page):
    visitor.open(page, lang="zh")
    assert (
        visitor.errors == "" and visitor.query["lang"] == "zh" and HAN.search(visitor.app.markdown[0].value)
    )
    assert not re.search(r"\b(the|and|of) [a-z]+ [a-z]+", visitor.text) or page == "wordnet"


def test_the_language_goes_from_page_to_page_and_is_each_visitors_own(visitor, stranger):
    assert "不在词汇表中" in visitor.open("explore", view="neighbours", word="zzzq", lang="zh-CN").errors
    assert "not in the vocabulary" in stranger.open("explore", view="neighbours", word="zzzq").errors
    assert visitor.open("wordnet").query == {"lang": "zh"} and "保持英文" in visitor.text
    assert switch(visitor, "en").query == {} and "stay English" not in visitor.text
    assert stranger.open("wordnet", lang="xx").query == {}


def test_a_first_visit_follows_the_browser_unless_the_link_says_otherwise(visitor, stranger, monkeypatch):
    monkeypatch.setattr(type(language.st.context), "locale", "zh-TW")
    assert visitor.open("wordnet").query == {"lang": "zh"}
    assert switch(visitor, "en").query == {"lang": "en"}
    assert "synset" in stranger.open("wordnet", lang="en").text


@pytest.mark.parametrize(
    ("page", "figure"),
    [("one_hot", "one-hot"), ("counts", "concordance"), ("skipgram", "sentence"), ("models", "sentence")],
)
def test_a_bare_lesson_opens_on_chinese_and_its_link_is_the_same_in_english(visitor, stranger, page, figure):
    def data(tab):
        return re.findall(
            r">([\u4e00-\u9fff]+|[\d.]+)<",
            re.sub("<(thead|caption)>.*?</\\1>|<span>.*?</span>", "", tab.figure(figure)),
        )

    link = visitor.open(page, lang="zh").query
    assert link == {"examples": "zh", "lang": "zh"} and any(map(HAN.search, data(visitor)))
    assert data(stranger.open(page, examples="zh")) == data(visitor)
    assert switch(visitor, "en").query == {} and not any(map(HAN.search, data(visitor)))


def test_a_link_and_a_stop_keep_their_english_data(visitor):
    assert "banking" in visitor.open("skipgram", update=0, lang="zh").figure("sentence")
    assert "banking" in switch(switch(visitor, "en"), "zh").figure("sentence")
    number = next(i for i, step in enumerate(load_steps(), 1) if step.page == "skipgram")
    visitor.open("skipgram", stop=number, revealed=number, lang="zh")
    assert (
        "banking" in visitor.figure("sentence")
        and "Skip-gram 预测上下文" in visitor.text
        and "均匀随机猜测" in visitor.text
    )


def test_a_choice_outlives_a_change_of_language(visitor):
    visitor.open("counts", corpus="animals", view="weigh", weighting="harmonic")
    assert switch(visitor, "zh").widget("weighting").value == "harmonic"
    assert visitor.set(window=3).query == {
        "corpus": "animals", "view": "weigh", "weighting": "harmonic", "window": "3", "lang": "zh"
    }  # fmt: skip


def test_the_chinese_examples_show_what_the_english_ones_show(visitor):
    visitor.open("one_hot", view="search", examples="zh")
    text, counted, _, _ = visitor.rows("ranking")[0]
    assert "宾馆" in text and counted == "0.000"
    visitor.open("models", view="glove", examples="zh")
    readings = {row[0]: row[-1] for row in visitor.rows("ratios")}
    assert (readings["固体"], readings["气体"]) == ("likelier near 冰", "likelier near 蒸汽")
    counts = ec.train(ec.load_corpus("animals_zh"), "count")
    animals = ["猫", "狗", "牛", "羊", "猫头鹰", "老鹰"]
    cosines = counts.cosine_table([counts.row(word) for word in animals]) - np.eye(6)
    assert cosines.argmax(axis=1).tolist() == [1, 0, 3, 2, 5, 4]


def test_reviews_are_corpora_with_their_columns_and_tasks(server):
    corpus, task = ec.load_corpus("shop_reviews"), builtin.load_task("shop_sentiment")
    assert corpus.sentence_count == 2 * len(REVIEWS) and set(task.classes) == {"好评", "差评"}
    assert corpus.documents.iloc[0].to_dict() == {
        "file": "shop_reviews",
        "category": "水果",
        "sentiment": "差评",
    }
    assert corpus.concordance("橙子").iloc[0].tolist() == ["第2次，橙子又脆又甜。", "shop_reviews, text 3"]
    assert set(builtin.load_task("shop_category").classes) == set(GOODS)
    assert ec.load_corpus("takeaway_reviews").digest == corpus.digest
    assert builtin.load_task("takeaway_sentiment").classes == task.classes


def test_vectors_for_a_task_can_be_kept_from_its_test_reviews(server):
    corpus = ec.load_corpus("shop_reviews")
    whole = builtin.load_task("shop_sentiment")
    first = next(
        i for i in range(len(whole.labels)) if "橙子" in whole.corpus.sentence(i) and whole.labels[i] == 0
    )
    task = type(whole)(
        whole.corpus, whole.labels, whole.classes, whole.train, np.array([], int), np.array([first]), []
    )
    rest = builtin.without_held_out(corpus, task)
    assert len(rest.concordance("橙子")) == 20 and len(corpus.concordance("橙子")) == 40


def test_evaluate_offers_the_chinese_benchmarks_and_then_scores_on_them(visitor, server):
    run, before = "shop_reviews:svd", server.requests
    visitor.open("evaluate", models=run)
    assert "you can download Chinese" in visitor.notices and server.requests == before
    vectors = ec.train(ec.load_corpus("shop_reviews"), "svd")
    assert "wordsim240" not in ec.evaluate(vectors)
    rows = dict(visitor.click("download-the Chinese benchmarks").rows("scores-table"))
    score = ec.evaluate(vectors)["wordsim240"]["score"]
    assert rows["WordSim-240"].startswith(f"{score:.3f}") and rows["WordSim-240"].endswith("on 6 of 7 items")
    assert "WordSim-353" not in rows and "SimLex" not in visitor.text
    both = [row[0] for row in visitor.open("evaluate", models=f"{run}|animals:svd").rows("scores-table")]
    assert {"WordSim-353", "WordSim-297", "Chinese analogies, 3CosAdd"} <= set(both)
    assert "WordSim-240" not in visitor.open("evaluate", models="animals:svd").figure("scores-table")
    assert "WordSim-297" in visitor.open("compare", corpus="shop_reviews", view="scorecard").figure(
        "scorecard"
    )


def test_the_pages_follow_the_shop_reviews(visitor, server):
    visitor.open("train", corpus="shop_reviews")
    assert visitor.widget("watch").value == "酒店, 苹果, 快递"
    visitor.click("Train")
    assert visitor.open("tasks").query["data"] == "shop_sentiment" and visitor.errors == ""
    visitor.open("contrast").set(view="word")
    assert visitor.widget("word").value == "苹果" and visitor.widget("second").value == ["手机", "平板"]
    assert "near-copies" in visitor.text and "within chance" in visitor.text  # these reviews share a template
    assert "“苹果” is used **differently**" in visitor.set(unit="document").text


def test_a_task_in_another_language_gets_a_warning(visitor, server):
    visitor.open("evaluate", view="task", task="shop_sentiment", models="glosses:svd", examples=50)
    assert "are in different languages" in visitor.app.warning[0].value


@pytest.mark.parametrize(("first_letter", "subsample"), [("一", 1e-3), ("Ā", 2e-4)])
def test_a_large_chinese_text_keeps_the_milder_subsampling(first_letter, subsample):
    words = [chr(ord(first_letter) + i) for i in range(500)]
    corpus = ec.Corpus.from_ids(np.arange(500_000) % 500, [0, 500_000], words, "own")
    assert corpus_defaults(corpus, {})["subsample"] == subsample
