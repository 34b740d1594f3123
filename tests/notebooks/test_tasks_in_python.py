import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import embedcore as ec
from embedcore.cli import main

TOPICS = {10: "otter heron pike weir reed", 2: "violin oboe drum harp flute"}
RNG = np.random.default_rng(0)
LABELS = [10, 2] * 40
TEXTS = [" ".join([*RNG.choice(TOPICS[label].split(), 4), "and", f"n{i}"]) for i, label in enumerate(LABELS)]
QUICK = {"dim": 8, "epochs": 10}


@pytest.fixture(scope="module")
def classifier():
    return ec.classify(pd.Series(TEXTS), pd.Series(LABELS), **QUICK)


def test_a_classifier_answers_in_the_labels_that_it_was_given(classifier):
    asked = ["An OTTER by the <i>weir</i>.", "harp", "zebra otter"]
    assert classifier.predict(asked) == [10, 2, 10] and classifier.predict([]) == []
    assert classifier.probabilities(asked).sum(1) == pytest.approx(1)
    assert (classifier.test_accuracy, classifier.majority_accuracy) == (1, 0.5)
    assert classifier.train_examples + classifier.validation_examples + classifier.test_examples == 80
    assert classifier.vectors.similarity("otter", "heron") > classifier.vectors.similarity("otter", "harp")
    kept = pickle.dumps(classifier)
    assert pickle.loads(kept).predict(asked) == classifier.predict(asked) and TEXTS[0].encode() not in kept


def test_the_test_accuracy_is_that_of_predict():
    test = (["otter pike", "harp drum", "reed", "oboe"], [10, 2, 2, 2])
    classifier = ec.classify(TEXTS, LABELS, test=test, **QUICK)
    assert classifier.test_accuracy == np.mean(np.equal(classifier.predict(test[0]), test[1])) == 0.75


def test_a_missing_label_is_left_out_with_a_warning():
    texts = [f"{text.split()[0]} n{i}" for i, text in enumerate(TEXTS)]  # none is a copy of another
    with pytest.warns(UserWarning, match="2 texts .* have no label"):
        classifier = ec.classify(texts, pd.Series([None, None, *LABELS[2:]]), split=(60, 8, 10), **QUICK)
    assert sorted(classifier.classes) == [2, 10] and classifier.train_examples == 60


def test_starting_vectors_bring_their_preparation():
    start = ec.train(ec.Corpus.from_texts(TEXTS, dictionary=["otter heron"]), "svd", dim=4)
    classifier = ec.classify(TEXTS, LABELS, init=start, freeze=True, epochs=10)
    assert (
        classifier.init_coverage == 1
        and classifier.vectors.origin.counts[classifier.vectors.row("otter_heron")]
    )


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ec.classify(TEXTS, LABELS[1:]), "80 texts but 79 labels"),
        (lambda: ec.classify(TEXTS), "Give a label for each text"),
        (lambda: ec.classify(TEXTS, [[label] for label in LABELS]), "one label"),
        (lambda: ec.classify(TEXTS, LABELS, hiden=3), "Did you mean 'hidden'"),
        (lambda: ec.align(TEXTS), "Give a translation for each text"),
        (lambda: ec.align(TEXTS, TEXTS[1:]), "unequal"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(ec.InputError, match=cause):
        call()


def test_the_command_gives_what_the_function_gives(classifier, tmp_path, capsys):
    pd.DataFrame({"text": TEXTS, "label": LABELS}).to_csv(table := tmp_path / "own.csv", index=False)
    out = str(tmp_path / "out.safetensors")
    assert main(["classify", str(table), "--dim", "8", "--epochs", "10", "--json", "--out", out]) == 0
    assert json.loads(capsys.readouterr().out)["confusion"] == classifier.confusion.tolist()
    assert np.array_equal(ec.load_vectors(out).matrix, classifier.vectors.matrix)


def test_aligned_vectors_translate():
    words = " ".join(TOPICS.values()).split()
    source = list(dict.fromkeys(" ".join(RNG.choice(words, 3, replace=False)) for _ in range(200)))
    aligned = ec.align(
        source, (" ".join(word[::-1] for word in text.split()) for text in source), dim=16, epochs=20
    )
    assert [aligned.translate(word, 1)[0][0] for word in words] == [word[::-1] for word in words]
    assert aligned.train_pairs + aligned.held_out_pairs == len(source) and aligned.retrieval_accuracy > 0.5


# The rest of scikit-learn's checks feed an estimator arrays of numbers.
@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimator_tags_renamed",
        "check_valid_tag_types",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_get_params_invariance",
        "check_set_params",
        "check_mixin_order",
        "check_transformers_unfitted",
    ],
)
def test_the_vectorizer_passes_scikit_learns_checks(check):
    assert getattr(estimator_checks, check)("TextVectorizer", ec.TextVectorizer()) is None


def test_the_vectorizer_fits_alike_every_time_and_pickles():
    vectorizer = ec.TextVectorizer(**QUICK, stop_words="en", settings={"negatives": 2})
    with pytest.raises(NotFittedError):
        vectorizer.transform(TEXTS)
    before, features = vectorizer.get_params(), vectorizer.fit_transform(iter(TEXTS))
    assert vectorizer.get_params() == before and vectorizer.vectors_.origin.settings["negatives"] == 2
    assert "and" not in vectorizer.vectors_ and features.shape == (80, 8)
    assert np.array_equal(clone(vectorizer).fit(TEXTS).transform(TEXTS[::-1]), features[::-1])
    assert np.array_equal(pickle.loads(pickle.dumps(vectorizer)).transform(TEXTS[:3]), features[:3])


def test_the_vectorizer_works_under_a_grid_search(classifier):
    model = make_pipeline(ec.TextVectorizer(dim=4, min_count=2), StandardScaler(), LogisticRegression())
    grid = [
        {"textvectorizer__method": ["svd", "skipgram"]},
        {"textvectorizer__vectors": [classifier.vectors]},
    ]
    search = GridSearchCV(model, grid, cv=2, error_score="raise").fit(TEXTS, LABELS)
    assert min(search.cv_results_["mean_test_score"]) > 0.9 and search.predict(["harp oboe"]).tolist() == [2]
    assert clone(ec.TextVectorizer(vectors=classifier.vectors)).fit([]).vectors_ is classifier.vectors


@pytest.mark.parametrize("column", ["text", ["text"]])
def test_the_vectorizer_takes_a_column_of_a_table(column):
    table = pd.DataFrame({"text": TEXTS, "other": 1}, range(100, 180))
    columns = ColumnTransformer([("t", ec.TextVectorizer("svd", dim=2), column)]).set_output(
        transform="pandas"
    )
    features = columns.fit_transform(table)
    assert features.columns.tolist() == ["t__textvectorizer0", "t__textvectorizer1"] and len(features) == 80


def test_a_text_with_no_known_word_gets_no_class(classifier):
    asked = ["harp", "zebra", None, "水獭"]
    with pytest.warns(UserWarning, match="3 texts have no known word.*row 1"):
        labels, table = classifier.predict(asked), classifier.probabilities(asked)
    assert labels == [2, None, None, None]
    assert table[0].sum() == pytest.approx(1) and np.isnan(table[1:]).all()


def test_a_word_that_frozen_vectors_lack_is_not_known():
    init = ec.Vectors(["otter", "harp"], [[1, 0], [0, 1]])
    frozen = ec.classify(TEXTS, LABELS, init=init, freeze=True)
    with pytest.warns(UserWarning, match="no known word"):
        assert frozen.predict(["otter", "heron and oboe"]) == [10, None]


def test_a_split_of_80_10_10_is_in_percent():
    found = ec.classify(TEXTS, LABELS, split=(80, 10, 10), **QUICK)
    assert (found.train_examples, found.validation_examples, found.test_examples) == (64, 8, 8)


def test_starting_vectors_with_capitals_serve_lower_cased_texts():
    words, matrix = ["otter", "harp", "zebra"], [[1, 0], [0, 1], [1, 0.1]]
    cased, plain = (
        ec.classify(TEXTS, LABELS, init=ec.Vectors(spelled, matrix), freeze=True)
        for spelled in (map(str.title, words), words)
    )
    assert cased.predict(["Otter", "harp", "zebra"]) == [10, 2, 10]
    assert (cased.init_coverage, cased.test_accuracy) == (plain.init_coverage, plain.test_accuracy)
