"""The pages under Analyse meaning and Apply to tasks, and Your files."""

import re
from functools import cache

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from sklearn.preprocessing import normalize

import embedcore as ec
from embedcore.datasets.catalogue import CATALOGUE
from embedcore.datasets.downloads import DOWNLOADS
from embedcore.tasks.builtin import load_pairs
from embedui.views.files.data_files import TITLES
from tests import tiny_encoder
from tests.pages.view_checks import reference as ref
from tests.pages.view_checks.registry import number, rounds_to, view


@cache
def uses_in(subject):
    vocabulary = ref.corpus("glosses").part("subject", subject).vocabulary
    return dict(zip(vocabulary.words, vocabulary.counts.tolist(), strict=True))


@view("contrast", "ranking shifts", notice="differ throughout")
def ranking(shown):
    words, shifts = shown.column("ranking", 0), shown.numbers("ranking", 1)
    assert shifts == sorted(shifts, reverse=True) and f"“{words[0]}” has the largest shift" in shown.text
    assert shown.numbers("ranking", 4) == [uses_in("noun.act")[word] for word in words]
    assert shown.numbers("ranking", 5) == [uses_in("noun.communication")[word] for word in words]


@view("contrast", "nearest-A nearest-B chance contexts-A contexts-B telling-A telling-B", "view=word")
def one_word(shown):
    word = shown.value("word")
    for side, subject in (("A", "noun.act"), ("B", "noun.communication")):
        assert f"Uses: {uses_in(subject)[word]:,} " in shown.text and word in shown.labels(f"telling-{side}")
    assert shown.states(shown.charts["chance"][1]["x"][0])


@view("contrast", "sense-map sense-shares use", "view=word&part=senses")
def senses(shown):
    assert sum(len(trace["text"]) for trace in shown.charts["sense-map"]) > 40
    assert sum(float(cell.rstrip("%")) for cell in shown.column("sense-shares", 1)) == pytest.approx(
        100, abs=2
    )


@view("contrast", "direction", "view=word&part=direction")
def direction(shown):
    assert (
        shown.states(shown.charts["direction"][0]["x"][0]) and "lies nearer to the list in **A" in shown.text
    )


@view(
    "contrast",
    "nearest-A telling-A",
    "corpus=animals&other=royalty&view=word&word=cat",
    notice="one side only",
)
def word_of_one_side(shown):
    assert len(shown.rows("telling-A")) == ref.word_counts("animals")["cat"]
    assert shown.column("nearest-A", 0)[0] == "dog"


@view(
    "contrast",
    "course course-table slopes",
    "corpus=animals&view=periods",
    "corpus=chinese&view=periods&measure=axis&groups=2",
    notice="have no interval",
)
def trend(shown):
    rows = shown.rows("course-table")[: len(shown.charts["course"][0]["y"])]
    assert sum(int(row[2]) for row in rows) == ref.word_counts(shown.value("corpus"))[shown.value("word")]
    drawn = [value for value in shown.charts["course"][0]["y"] if value is not None]
    assert drawn == rounds_to([number(row[4]) for row in rows if int(row[2])])


@view("contrast", "before after moved near", "view=vectors&turned=chinese:svd&onto=chinese:skipgram")
def alignment(shown):
    words = shown.column("moved", 0)
    first, second = (ref.unit(ref.run(shown, shown.value(side)), words) for side in ("turned", "onto"))
    rotation, _ = orthogonal_procrustes(first, second)
    assert shown.numbers("moved", 1) == rounds_to((first @ rotation * second).sum(axis=1), 2)


def points(shown):
    return re.findall(r'data-use="\w+" transform="translate\((.*?)\)', shown.visitor.figure("uses"))


@view("context", "uses groups", "", "by=word&colour=senses", "corpus=everyday_zh")
def static_vectors(shown):
    word = shown.value("word")
    assert f"all {len(points(shown))} uses of “{word}”" in shown.text and word in shown.labels("groups")
    assert (len(set(points(shown))) == 1) == (shown.value("by") == "word")
    if shown.value("corpus") == "glosses":
        assert f"nearest neighbours are {ref.run(shown).neighbours(word, 1)[0][0]}," in shown.text


CAT = "corpus=animals&word=cat"


@view("context", "uses groups", f"view=layers&{CAT}", fixtures=["downloaded"])
def encoder_layers(shown):
    texts = [" ".join(words) for words in ref.sentences_with("animals", "cat")]
    rows = normalize(ec.load_encoder(shown.fixture("tiny_folder")).in_context(texts, "cat"))
    assert len(points(shown)) == len(texts)
    assert f"two uses is **{(rows @ rows.T)[np.triu_indices(len(rows), 1)].mean():.2f}**" in shown.text


@view("context", "pieces-first pieces-second cosines", f"view=pair&{CAT}", fixtures=["downloaded"])
def two_sentences(shown):
    texts = [shown.value("first"), shown.value("second")]
    first, second = normalize(ec.load_encoder(shown.fixture("tiny_folder")).in_context(texts, "cat"))
    assert shown.charts["cosines"][-1]["y"][-1] == rounds_to(first @ second)


@view("context", "senses", "view=measured&vectors=animals:svd", fixtures=["downloaded"])
def word_sense_disambiguation(shown):
    (bars,) = shown.charts["senses"]
    assert bars["y"] == ["Most frequent sense", "Static vector", "Mean of the context", "Encoder"]
    right = bars["x"] * number(shown.text.partition("disambiguation on")[2])
    assert right == pytest.approx(right.round()) and right[0] == right[1] > 0


@view("context", "in-table in-run", f"view=table&{CAT}", fixtures=["downloaded"])
def input_table(shown):
    ref.assert_neighbours(shown, "in-run", ref.run(shown, "animals:skipgram"), "cat")
    pieces = [1 if word in tiny_encoder.WORDS.split() else len(word) for word in shown.column("in-table", 0)]
    assert shown.numbers("in-table", 1) == pieces


@cache
def classifier():
    return ec.classify("reviews", model="bag")


@view("tasks", "accuracy loss baselines confusion cell report")
def classifier_results(shown):
    model = classifier()
    assert shown.numbers("baselines", 1) == rounds_to(
        [model.test_accuracy, model.tfidf_accuracy, model.majority_accuracy]
    )
    assert (shown.heatmap("confusion")[2] == model.confusion).all()
    assert shown.numbers("report", 4) == rounds_to(model.report.f1.tolist())
    wrong = model.predictions.query("label != predicted").groupby("label").text
    assert set(shown.column("cell", 0)) in [set(texts) for _, texts in wrong]


@view("tasks", "contributions probabilities orders neutral", "view=sentence")
def prediction(shown):
    (expected,) = classifier().probabilities([shown.value("sentence")])
    assert shown.numbers("probabilities", 1) == rounds_to(sorted(expected, reverse=True))
    assert shown.numbers("orders", 2) == rounds_to([expected.max()] * len(shown.rows("orders")), 4)


@view("tasks", "angle-context near-context angle-task near-task antonyms", "view=antonyms")
def antonyms(shown):
    ref.assert_neighbours(shown, "near-context", ref.run(shown), "good")
    ref.assert_neighbours(shown, "near-task", classifier().vectors, "good")


@view(
    "tasks",
    "transfer differences starts",
    "view=transfer&data=review_topics&seeds=2",
    fixtures=["glosses_2500", "one_epoch"],
)
def transfer(shown):
    *starts, majority = shown.charts["transfer"]
    for place, trace in enumerate(starts, 1):
        assert shown.numbers("starts", place) == rounds_to(trace["y"])
    gap = shown.charts["differences"][0]  # frozen − random
    assert gap["y"] == pytest.approx(100 * (np.array(starts[1]["y"]) - starts[0]["y"]))
    for size, value, below, above in zip(
        gap["x"], gap["y"], *map(gap["error_y"].get, ("arrayminus", "array")), strict=True
    ):
        if said := re.search(rf"With {size} examples, frozen vectors.*?\*\*(.*?)\*\*", shown.text):
            assert ("ahead" in said[1], "behind" in said[1]) == (value - below > 0, value + above < 0)
    task = ref.task("review_topics")
    assert shown.numbers("starts", 0)[-1] == len(task.train)
    assert majority["y"][0] == pytest.approx(
        np.mean(task.labels[task.test] == np.bincount(task.labels[task.train]).argmax())
    )


@view(
    "tasks",
    "objectives multitask",
    "view=multitask&data=review_topics",
    fixtures=["glosses_25000", "one_epoch"],
)
def multitask(shown):
    accuracies, (gaps,) = np.array(shown.numbers("objectives", 1)), shown.charts["multitask"]
    assert np.divide(gaps["y"], 100) == pytest.approx(accuracies[1:] - accuracies[0], abs=0.001)
    right = np.divide(gaps["y"], 100) * len(ref.task("review_topics").test)
    assert right == pytest.approx(right.round())
    assert (
        "The second task is **Sentiment · reviews**" in shown.text
        and "when it is trained alone" in shown.text
    )


@cache
def aligned():
    return ec.align("reviews_de")


@view("bilingual", "loss norm retrieval solutions")
def two_losses(shown):
    model, (_, *cells) = ec.align("reviews_de", decay=0.1), shown.rows("solutions")[0]
    assert list(map(number, cells)) == rounds_to([model.loss, model.mean_norm, model.retrieval_accuracy])


@view("bilingual", "translations mutual", "view=words")
def translations(shown):
    target = aligned().target
    ref.assert_best(shown, "translations", target, ref.all_cosines(target, aligned().source["room"]))
    assert ["and", "und"] in [row[:2] for row in shown.rows("mutual")]


@view("bilingual", "candidates", "view=sentences")
def retrieval(shown):
    english, german = load_pairs("reviews_de").test_sentences[0]
    assert [german, english] in [row[1:3] for row in shown.rows("candidates")]
    assert f"comes first **{aligned().retrieval_accuracy:.1%}**" in shown.text


@view("bilingual", "map neighbours", "view=map&method=pca")
def joint_map(shown):
    (scene,), ((word, cosine),) = shown.scenes, aligned().translate("room", 1)
    assert shown.rows("neighbours")[0] == [word, f"{cosine:.3f}"]
    assert [scene["shades"][scene["words"].index(name)] for name in ("room", word)] == [0, 1]


@view("bilingual", "precision held-out", "view=dictionary")
def dictionary(shown):
    rows = shown.rows("held-out")
    assert [row[3] for row in rows[:5]] == [aligned().translate(row[0], 1)[0][0] for row in rows[:5]]
    unaligned, by_dictionary, _ = shown.numbers("precision", 1)
    assert unaligned < 5 and by_dictionary > 50


@view("files", "exported-strips exported-losses", "view=vectors")
def vector_files(shown):
    size = sum(count >= 5 for count in ref.word_counts("glosses").values())
    assert f"**{size:,} words × 100 dimensions**" in shown.text
    assert shown.labels("exported-strips") == [word for word, _ in ref.word_counts("glosses").most_common(6)]


@view("files", "table-columns table-distribution table-rows", "view=table")
def document_table(shown):
    subjects = ec.load_corpus("glosses").documents.subject
    assert f"**{len(subjects):,} documents**" in shown.text
    assert shown.numbers("table-columns", 2) == [subjects.nunique()]
    assert shown.column("table-rows", 1) == subjects[:20].tolist()


@view("files", "", "view=catalogue")
def catalogue(shown):
    titles = [CATALOGUE[name].title if name in CATALOGUE else TITLES.get(name, name) for name in DOWNLOADS]
    assert re.findall(r"\*\*(.*?)\*\* · ", shown.text) == titles


@view("files", "", "view=shelf", fixtures=["own_run"])
def workspace(shown):
    assert "1 item uses" in shown.text and "Counts · Animal sentences" in shown.text


@view("files", "*", "view=report", fixtures=["collected_table"])
def report(shown):
    (table,) = shown.figures
    assert "**Table 1** · Nearest neighbours of “cat”" in shown.text
    ref.assert_neighbours(shown, table, ref.run(shown, "animals:count"), "cat")
