"""The default classifier: its tokens, solver, report, suspects, file and commands."""

import csv
import enum
import inspect
import io
import json
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils import estimator_checks

import embedcore as ec
from embedcore.cli import main
from embedcore.tasks import builtin
from embedcore.tasks.baselines import stronger
from embedcore.tasks.classifier.folds import stratified_folds
from embedcore.tasks.classifier.report import class_report
from embedcore.tasks.ngrams import model, scanning
from embedcore.tasks.splits import split_at_random, split_in_order
from embedcore.text.preparation import Preparation
from embedcore.text.segmentation import prepared_tokens
from embedcore.vectors.formats.saved_run import checksum

TABLE = pd.read_csv(builtin.REVIEWS, sep="\t", quoting=csv.QUOTE_NONE)
TEXTS, TOPICS = TABLE.en.tolist(), TABLE.topic.tolist()
ASKED = ["The soup was cold.", "I could not put the NOVEL down!", "A clean room &amp; a soft bed"]


@pytest.fixture(scope="module")
def topics():
    return ec.classify(TEXTS, TOPICS)


@pytest.fixture(scope="module")
def definitions():
    examples = builtin.load_split("topic").examples
    rows = np.random.default_rng(0).permutation(len(examples.texts))
    return [examples.texts[i] for i in rows], [examples.classes[examples.labels[i]] for i in rows]


def words_of(tokens):
    return [[tokens.words[i] for i in ids] for ids in np.split(tokens.ids, tokens.offsets[1:-1])]


@pytest.mark.parametrize("lowercase", [True, False])
def test_the_scanner_gives_the_tokenisers_words(lowercase, monkeypatch):
    monkeypatch.setattr(scanning, "BATCH_CHARS", 3000)
    parts = [
        *"aBß1٢.,'’_- \n\r\t\0İéΣ́‌ि😀２．ﬁ­\ud800",
        "क",
        "א",
        "ภาษาไทย",
        "&lt;",
        "<br>",
        "www.a.b",
        "wa-\nter",
    ]
    rng, preparation = np.random.default_rng(0), Preparation(lowercase)
    texts = [
        "",
        *TABLE.de[:50],
        *("".join(parts[i] for i in rng.integers(len(parts), size=12)) for _ in range(3000)),
    ]
    assert words_of(scanning.scan(texts, preparation)) == [prepared_tokens(t, preparation) for t in texts]


def test_chinese_comes_as_characters_unless_the_preparation_speaks_of_words():
    text = ["苹果iPhone很好，３.５元"]
    assert words_of(scanning.scan(text, Preparation())) == [[*"苹果", "iphone", *"很好", "3.5", "元"]]
    assert words_of(scanning.scan(text, Preparation(stop_words=frozenset("元"))))[0][0] == "苹果"


def test_the_features_and_the_solver_are_those_of_the_formulas():
    tokens, labels = scanning.scan(TEXTS, Preparation()), pd.factorize(TABLE.topic)[0]
    fitted = model.NgramModel.fit(tokens, labels, 6, Preparation())
    words = fitted.terms.words
    terms = words + [f"{words[key // len(words)]} {words[key % len(words)]}" for key in fitted.terms.bigrams]
    options = {"tokenizer": str.split, "token_pattern": None, "ngram_range": (1, 2), "vocabulary": terms}
    counter = TfidfVectorizer(**options, sublinear_tf=True, use_idf=False, norm=None)
    counts = counter.fit_transform(map(" ".join, words_of(tokens))).toarray()
    by_class = (counts > 0).T @ np.eye(6)[labels]
    prior = by_class.sum(0) / by_class.sum()
    given = (by_class + 2 * prior) / (by_class.sum(1, keepdims=True) + 2)
    idf = 1 + np.log((1 + len(TEXTS)) / (1 + by_class.sum(1)))
    weights = idf * (given * np.log(given / prior)).sum(1) ** 0.25
    weights[len(words) :] *= 0.5 * (by_class.sum(1) > 1)[len(words) :]
    np.testing.assert_allclose(fitted.term_weights, weights, atol=2e-3)
    rows = counts * weights / np.linalg.norm(counts * weights, axis=1, keepdims=True)
    exact = LinearSVC(random_state=0).fit(rows, labels).decision_function(rows)
    assert np.abs(fitted.scores(TEXTS)[0] - exact).mean() < 0.03


def test_it_beats_tfidf_with_a_linear_svm_and_its_probabilities_are_calibrated(definitions):
    texts, labels = (column[:8000] for column in definitions)
    ours = ec.TextClassifier().fit(texts[:5000], labels[:5000])
    peer = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC()).fit(texts[:5000], labels[:5000])
    accuracy = ours.score(texts[5000:], labels[5000:])
    assert accuracy >= peer.score(texts[5000:], labels[5000:])
    assert ours.predict_proba(texts[5000:]).max(1).mean() == pytest.approx(accuracy, abs=0.025)


def test_bigrams_see_a_negation():
    texts = [
        f"{start} {word} n{i}" for i in range(20) for start in ("not", "very") for word in ("good", "bad")
    ]
    classifier = ec.classify(texts, [0, 1, 1, 0] * 20)
    assert classifier.predict(["not good", "very good", "not bad"]) == [0, 1, 1]
    assert classifier.test_accuracy == 1 and classifier.tfidf_accuracy < 0.8 and classifier.difference.low > 0


def test_the_baseline_is_the_stronger_model(topics):
    assert stronger(np.array([[0, 0], [0, 1]]), np.array([0, 1])).name == "logistic"
    assert stronger(np.array([[0, 1], [0, 1]]), np.array([0, 1])).name == "svm"
    tested = topics.predictions
    rest = TABLE.drop(tested.index)
    vectorizer = TfidfVectorizer(analyzer=ec.Corpus.from_texts(["a"]).tokenise, sublinear_tf=True)
    peer = make_pipeline(vectorizer, LinearSVC()).fit(rest.en, rest.topic)
    assert topics.tfidf_accuracy >= peer.score(tested.text, tested.label)
    assert f"{topics.baseline} {topics.tfidf_accuracy:.3f}" in repr(topics)


def test_the_report_and_the_confusion_matrix_are_those_of_the_predictions(topics):
    tested, report = topics.predictions, topics.report
    assert tested.text.tolist() == TABLE.en[tested.index].tolist()
    assert tested.predicted.tolist() == topics.predict(tested.text)
    expected = precision_recall_fscore_support(tested.label, tested.predicted, labels=topics.classes)
    np.testing.assert_allclose(report[["precision", "recall", "f1", "support"]].T, expected)
    assert (pd.crosstab(tested.label, tested.predicted).to_numpy() == topics.confusion).all()
    assert report.baseline_recall @ report.support / len(tested) == pytest.approx(topics.tfidf_accuracy)
    assert ((report.low < report.difference) & (report.difference < report.high)).all()


@pytest.mark.parametrize(("texts", "gap"), [(30, 0), (600, 0), (600, 0.1)])
def test_the_paired_interval_covers_the_true_difference(texts, gap):
    rng, covered = np.random.default_rng(0), []
    for _ in range(200):
        truth, hardness = rng.integers(2, size=texts), rng.random(texts)
        ours, theirs = (
            truth ^ (np.where(rng.random(texts) < 0.5, hardness, rng.random(texts)) < errors)
            for errors in (0.15, 0.15 + gap)
        )
        row = class_report(truth, ours, theirs, ["a", "b"]).iloc[0]
        covered.append(row.low <= gap <= row.high)
    assert 0.92 <= np.mean(covered) <= (0.98 if texts > 100 else 1)


def test_a_class_with_no_test_text_has_no_scores():
    report = class_report(np.array([0, 1]), np.array([0, 0]), np.array([0, 1]), ["a", "b", "c"])
    assert report.f1.tolist()[:2] == [2 / 3, 0] and report.loc["c"].drop("support").isna().all()


def test_suspects_are_the_relabelled_rows_at_their_original_positions(definitions):
    kept = [row for row in zip(*definitions, strict=True) if row[1] in ("person", "artifact")]
    texts, labels = map(list, zip(("", "person"), ("no label", None), *kept, strict=True))
    people = np.flatnonzero(np.array(labels) == "person")
    changed = np.random.default_rng(0).permutation(people)[: round(0.06 * len(people))]
    for row in changed:
        labels[row] = "artifact"
    with pytest.warns(UserWarning, match="left out"):
        found = ec.classify(pd.Series(texts, range(len(texts), 0, -1)), labels).suspects()
    assert np.isin(found.index[: len(changed)], changed).mean() >= 0.75
    assert sorted(found.index) == list(range(2, len(texts))) and found.score.is_monotonic_decreasing
    assert found.text.tolist() == [texts[i] for i in found.index]


def with_copies(language):
    """Long texts with random labels, and each again with a head and a tail."""
    rng, sentences = np.random.default_rng(0), TABLE[language].tolist()
    texts = [" ".join(sentences[i : i + 3]) for i in range(0, 600, 3)]
    copies = [f"RT 转发 {text} via news {i}" for i, text in enumerate(texts)]
    return texts + copies, [*rng.choice(["a", "b"], 200)] * 2


@pytest.mark.parametrize("language", ["en", "zh"])
def test_copies_never_straddle_the_sets_or_the_folds(language):
    texts, labels = with_copies(language)
    splits = [
        split_at_random("own", texts, labels),
        split_at_random("own", texts[:200], labels[:200], (texts[200:250], labels[200:250])),
        split_in_order("own", texts, labels, (250, 50, 50)),
    ]
    for split in splits:
        parts = [set(rows % 200) for rows in (split.train, split.validation, split.test)]
        assert all(parts) and sum(map(len, parts)) == len(set.union(*parts))
    assert len(splits[0].test) == pytest.approx(60, abs=2) and "50 texts" in splits[1].examples.notes[-1]
    folds = stratified_folds(splits[0].examples, np.arange(400))
    assert (folds[:200] == folds[200:]).all() and np.bincount(folds).min() > 70
    assert ec.classify(texts, labels).test_accuracy < 0.75


def test_a_class_that_is_written_to_one_template_is_still_split():
    texts = [
        f"we are all sure that this film is really very {word} number {i}" for i in range(30) for word in "ab"
    ]
    with pytest.warns(UserWarning, match="60 texts follow a template"):
        assert ec.classify(texts, [*"ab" * 30]).test_accuracy == 1


@pytest.mark.parametrize(("templates", "each", "are_shared"), [(2, 20, False), (4, 10, True), (2, 2, False)])
def test_classes_of_too_few_templates_to_split_are_still_tested(templates, each, are_shared):
    texts, labels = [], []
    for label, template, number in np.ndindex(2, templates, each):
        stem = "st"[0 if are_shared else label] + "wxyz"[template]
        texts.append(" ".join([*(stem + letter for letter in "abcdefghijklmnop"), "ab"[label], f"n{number}"]))
        labels.append("ab"[label])
    split = split_at_random("own", texts, labels)
    assert f"{len(texts)} texts follow a template" in split.examples.notes[-1]
    for rows in (split.train, split.validation, split.test):
        assert set(split.examples.labels[rows]) == {0, 1}


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_valid_tag_types",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_get_params_invariance",
        "check_set_params",
        "check_mixin_order",
    ],
)
def test_it_passes_scikit_learns_checks(check):
    assert getattr(estimator_checks, check)("TextClassifier", ec.TextClassifier()) is None


def test_scikit_learn_cross_validates_the_result_of_classify(topics):
    labels = 2 * pd.factorize(TABLE.topic)[0] + (
        TABLE.sentiment == "positive"
    )  # 12 classes: 10 sorts after 2
    texts = TABLE.en.mask(TABLE.index == 0, "zzz")
    predicted = cross_val_predict(topics, texts, labels, cv=3)
    table = cross_val_predict(topics, texts, labels, cv=3, method="predict_proba")
    assert (
        is_classifier(topics) and (table.argmax(1) == predicted).all() and (predicted == labels).mean() > 0.3
    )
    with pytest.raises(NotFittedError):
        clone(topics).predict(ASKED)
    assert "TextClassifier" in clone(topics)._repr_mimebundle_()["text/html"]


def test_a_grid_search_compares_the_models():
    grid = [{"model": ["ngrams"]}, {"model": ["bag"], "epochs": [2]}]
    search = GridSearchCV(ec.TextClassifier(), grid, cv=2, error_score="raise").fit(TABLE[["en"]], TOPICS)
    assert min(search.cv_results_["mean_test_score"]) > 0.4
    with pytest.raises(ec.InputError, match="no test set"):
        _ = search.best_estimator_.report
    assert "classes" in dict(inspect.getmembers(search.best_estimator_))


def test_a_setting_of_the_bag_chooses_the_bag_and_the_default_still_gives_vectors(topics):
    bag = ec.classify(TEXTS, TOPICS, dim=50)
    assert np.array_equal(topics.vectors.matrix, bag.vectors.matrix) and bag.best_epoch > 1
    assert topics.predictions.index.equals(bag.predictions.index) and 0.5 < topics.validation_accuracy < 1
    with pytest.raises(ec.InputError, match='dim is a setting of the model "bag"'):
        ec.classify(TEXTS, TOPICS, model="ngrams", dim=8)


PREPARED = ec.Corpus.from_texts(TEXTS, False, stop_words=["the"], dictionary=["soft bed"], phrases=True)


def test_saved_classifiers_give_the_same_probabilities_in_another_process(topics, tmp_path):
    kinds = [
        topics,
        ec.classify(TABLE.zh, TABLE.sentiment == "positive"),
        ec.classify(TEXTS, [(len(topic), topic) for topic in TOPICS], preparation=PREPARED.preparation),
        ec.classify(TEXTS, TOPICS, hidden=4, hidden_bias=True, combine="mean", epochs=2),
        ec.TextClassifier().fit(TEXTS, TOPICS),
    ]
    asked, paths = [*ASKED, "房间很干净", ""], [str(tmp_path / f"{i}.safetensors") for i in range(len(kinds))]
    for classifier, path in zip(kinds, paths, strict=True):
        classifier.save(path)
    code = f"import embedcore as ec, json; print(json.dumps([ec.load_classifier(p).probabilities({asked!a})"
    done = subprocess.run(
        [sys.executable, "-c", f"{code}.tolist() for p in {paths!r}]))"], capture_output=True
    )
    with warnings.catch_warnings(action="ignore"):
        for classifier, path, table in zip(kinds, paths, json.loads(done.stdout), strict=True):
            np.testing.assert_array_equal(table, classifier.probabilities(asked))
            loaded = ec.load_classifier(path)
            assert loaded.classes == classifier.classes and repr(loaded.predict(asked)) == repr(
                classifier.predict(asked)
            )
    loaded = ec.load_classifier(paths[0])
    assert loaded.report.equals(topics.report) and repr(loaded) == repr(topics)
    assert TEXTS[0].encode() not in Path(paths[0]).read_bytes() + pickle.dumps(topics)
    assert ec.load_classifier(paths[2]).preparation.dictionary == PREPARED.preparation.dictionary != ()
    with pytest.raises(ec.InputError, match="none of its texts"):
        loaded.suspects()


def rewritten(data, change=None, **metadata):
    """With a checksum that fits."""
    arrays = safetensors.numpy.load(data)
    about = json.loads(arrays["about"].tobytes())
    if change:
        change(arrays, about)
    arrays["about"] = np.frombuffer(json.dumps(about).encode(), np.uint8)
    usual = {"format": "embedcore-classifier", "format_version": "1", "sha256": checksum(arrays)}
    return safetensors.numpy.save(arrays, usual | metadata)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "not a saved classifier"),
        (lambda data: pickle.dumps([1]), "not a saved classifier"),
        (lambda data: data[:100], "damaged or cut off"),
        (lambda data: data[:-5], "damaged or cut off"),
        (lambda data: data[:5000] + b"\xff" + data[5001:], "checksum"),
        (lambda data: rewritten(data, format_version="2"), "Upgrade embedcore"),
        (lambda data: rewritten(data, format="pt"), "another program"),
        (lambda data: rewritten(data, format="embedcore-run"), "word vectors, not a classifier"),
        (lambda data: rewritten(data, lambda arrays, _: arrays["weights.indices"].fill(99)), "damaged"),
        (lambda data: rewritten(data, lambda arrays, _: arrays["bias"].fill(np.nan)), "NaN"),
        (lambda data: rewritten(data, lambda arrays, _: arrays["bigrams"].fill(0)), "do not fit"),
        (lambda data: rewritten(data, lambda arrays, _: arrays.pop("bias")), "damaged"),
        (lambda data: rewritten(data, lambda _, about: about["classes"].pop()), "do not fit"),
        (lambda data: rewritten(data, lambda _, about: about.update(temperature=0)), "do not fit"),
        (lambda data: rewritten(data, lambda _, about: about.update(validation_accuracy="x")), "damaged"),
    ],
)
def test_a_bad_file_gets_a_clear_error(topics, damage, cause, tmp_path):
    topics.save(path := tmp_path / "c.safetensors")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ec.InputError, match=cause):
        ec.load_classifier(path)


def test_what_cannot_be_saved_leaves_no_file(topics, tmp_path):
    with pytest.raises(ec.InputError, match=r"must end in \.safetensors"):
        topics.save(tmp_path / "c.pkl")
    with pytest.raises(ec.InputError, match="cannot be saved"):
        ec.TextClassifier().fit(["a", "b"], list(enum.Enum("Kind", "x y"))).save(tmp_path / "c.safetensors")
    assert not list(tmp_path.iterdir())
    topics.save(tmp_path / "c.safetensors")
    with pytest.raises(ec.InputError, match="is a saved classifier"):
        ec.load_vectors(tmp_path / "c.safetensors")


def test_the_commands_train_save_and_label(topics, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": ["", *TEXTS], "label": ["x", *TOPICS]}).to_csv("own.csv", index=False)
    flags = ["--save", "c.safetensors", "--suspects", "s.csv", "--predictions", "p.tsv"]
    assert main(["classify", "own.csv", *flags, "--json"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert (results["model"], results["difference"]) == ("ngrams", topics.difference._asdict())
    assert [row["f1"] for row in results["report"]] == pytest.approx(topics.report.f1.tolist())
    assert (pd.read_csv("s.csv").line == topics.suspects().index + 3).all()
    assert (pd.read_csv("p.tsv", sep="\t").line == topics.predictions.index + 3).all()
    assert main(["classify", "own.csv"]) == 0 and "baseline_f1" in capsys.readouterr().out

    expected = topics.predict(ASKED)
    table = {"predicted": ["-1.50", "=1+1", "x", "y"], "text": [*ASKED, ""]}
    pd.DataFrame(table).to_csv("new.csv", index=False)
    assert main(["predict", "c.safetensors", "new.csv", "--out", "out.csv", "--probabilities"]) == 0
    out = pd.read_csv("out.csv", keep_default_na=False)
    assert out["predicted (2)"].tolist() == [*expected, ""] and out.predicted.tolist()[:2] == [
        "-1.50",
        "'=1+1",
    ]
    np.testing.assert_allclose(out.iloc[:3, 4:].astype(float), topics.probabilities(ASKED), atol=1e-6)
    assert "1 text has no known word" in capsys.readouterr().err

    Path("new.txt").write_bytes("\r\n".join(ASKED).encode("utf-16"))
    assert main(["predict", "c.safetensors", "new.txt"]) == 0
    assert pd.read_csv(io.StringIO(capsys.readouterr().out)).predicted.tolist() == expected
    Path("folder").mkdir()
    for i, text in enumerate(ASKED):
        Path("folder", f"{i}.txt").write_text(text.replace(" ", "\n"))
    assert main(["predict", "c.safetensors", "folder", "--json"]) == 0
    assert [row["predicted"] for row in json.loads(capsys.readouterr().out)] == expected

    Path("empty.txt").write_text("\n")
    for arguments, cause in {
        "predict c.safetensors new.csv --out new.csv": "would replace the input",
        "predict c.safetensors new.csv --out x.xlsx": ".csv or .tsv",
        "predict c.safetensors new.csv --text-column body": "body",
        "predict c.safetensors empty.txt": "no texts",
        "predict new.csv c.safetensors": "not a saved classifier",
        "classify own.csv --save c.bin": ".safetensors",
        "classify own.csv --save c.safetensors --out c.safetensors": "the same file",
        "classify own.csv --model ngrams --epochs 2": "epochs is a setting",
    }.items():
        assert main(arguments.split()) == 2 and cause in capsys.readouterr().err, arguments
