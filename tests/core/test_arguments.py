"""Every argument of everything public: a wrong type is refused by name, and an unusual right one works."""

import inspect
import re
import shutil
from operator import attrgetter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import embedcore as ec
from embedcore.classroom.exercises.answer_file import AnswerSheet
from embedcore.methods.registry import SPECS

CORPUS = ec.Corpus.from_sentences([["cat", "sees", "dog"], ["owl", "sees", "cat"]])
VECTORS = ec.Vectors(["cat", "dog", "owl", "hawk"], [[1, 0], [3, 1], [0, 1], [1, 4]])
OWNERS = {"Corpus": CORPUS, "Vectors": VECTORS}
TABLE = [[1, 0], [0, 1]]
TEXTS = [f"{'ripe' if n < 10 else 'new'} apple {n}. ripe plum. new phone." for n in range(20)]
YEARS = ec.Corpus.from_frame(
    pd.DataFrame({"text": TEXTS, "year": [2000] * 10 + [2010] * 10, "label": ["a", "b"] * 10})
)
ROYALTY = ec.load_corpus("royalty")
LETTERS = ec.Vectors(list("abcdefghijklmnopqrstuvwxyz"), np.random.default_rng(0).normal(size=(26, 4)))
EXERCISES = ec.ExerciseSet(["cosine"])

# Each kind of argument: values of a wrong type. `object()` is wrong for all.
TEXT = [5, b"cat", ["cat"], np.ones(2)]
WORD = [None, *TEXT]
LIMIT = ["2", 2.5, [2], np.ones(2)]
WHOLE = [None, *LIMIT]
NUMBER = [None, "2", [2], np.ones(2)]
FLAG = ["no", [True], np.ones(2)]
LIST = [None, 5, "cat"]
NUMBERS = [None, "cat", ["cat"], {"cat": 1}]
SECOND_PATH = [5, b"a.vec", {"a.vec": 1}, np.ones(2)]
PATH = [None, *SECOND_PATH]
NAME = [b"name", ["name"], np.ones(2)]
COLUMN = [2.5, *NAME]
WORDS = [5, b"cat", [5], [["cat"]], np.ones(2)]
PAIRS = [5, b"ab", ["ab"], [("a", 5)], [("a", "b", "c")], np.ones((2, 2))]
TWO_LISTS = [5, b"ab", ["a", "b"], [["a"]], [["a"], [5]], np.ones((2, 2))]
INSTANCE = [None, "animals", [["cat"]], np.ones((2, 2))]
PREPARING = {
    "lowercase": (True, FLAG),
    "split": ("words", WORD),
    "stop_words": (None, [5, b"en", [5], [["cat"]]]),
    "dictionary": (None, [5, b"cat", [5], [["cat"]]]),
    "phrases": (False, FLAG),
}

TYPING = {"types": (None, [5, "date", ["date"]]), "date_column": (None, TEXT)}

A_CORPUS = [*INSTANCE, VECTORS]
SOME_VECTORS = [*INSTANCE, CORPUS]
READY_TEST = {"targets": ("royalty", [None, *TWO_LISTS]), "attributes": (None, ["cat", *TWO_LISTS])}
OWN_TEST = {
    "targets": ((list("abcd"), list("efgh")), [None, *TWO_LISTS]),
    "attributes": ((list("ijkl"), list("mnop")), [None, "cat", *TWO_LISTS]),
}
DRAWS = {"permutations": (100, LIMIT), "seed": (0, WHOLE)}
RANKING = {"unit": ("auto", WORD), "towards": ("auto", WORD)}
RETRAINING = {"method": ("svd", WORD), "progress": (None, FLAG)}
DEFINITIONAL = ([("a", "b")], [None, *PAIRS])

# For each callable and argument: a right value, and wrong ones.
CALLS = {
    "load_corpus": {
        "source": ("animals", [*PATH, [5], [["cat", "dog"]]]),
        "column": (None, [2.5, b"text", ["text"]]),
        "encoding": (None, TEXT),
        **PREPARING,
        "metadata": (None, [5, ["list.csv"]]),
        **TYPING,
    },
    "Corpus.from_frame": {
        "frame": (pd.DataFrame({"text": ["a cat"]}), [None, ["a cat"], "own.csv"]),
        "text": ("text", [None, ["text"]]),
        **PREPARING,
        "name": ("own", NAME),
    },
    "Corpus.with_types": TYPING,
    "Corpus.from_texts": {"texts": (["a cat"], [*LIST, [5], [["cat"]]]), **PREPARING, "name": ("own", NAME)},
    "Corpus.tokenise": {"text": ("a cat", WORD)},
    "Corpus.concordance": {"word": ("cat", WORD), "other": (None, TEXT)},
    "load_vectors": {"path": ("a.vec", PATH), "metadata": (None, SECOND_PATH), "limit": (None, LIMIT)},
    "load_encoder": {"name": ("encoder", PATH), "device": ("cpu", WORD), "revision": (None, TEXT)},
    "load_word_pairs": {"path": ("pairs.txt", PATH)},
    "load_analogies": {"path": ("questions.txt", PATH)},
    "load_labelled": {
        "path": ("own.csv", PATH),
        "text_column": (None, COLUMN),
        "label_column": (None, COLUMN),
        "encoding": (None, TEXT),
    },
    "load_parallel": {
        "path": ("own.csv", PATH),
        "second": (None, SECOND_PATH),
        "source_column": (None, COLUMN),
        "target_column": (None, COLUMN),
        "encoding": (None, TEXT),
    },
    "train": {
        "corpus": (CORPUS, A_CORPUS),
        "method": ("count", WORD),
        "init": (None, [5, *INSTANCE[1:], CORPUS]),
        "progress": (None, FLAG),
    },
    "classify": {
        "texts": ([f"{word} {i}" for word in ("cat", "dog") for i in range(3)], [*LIST, [5]]),
        "labels": ([0, 0, 0, 1, 1, 1], [5, "cat"]),
        "init": (None, [5, [["cat"]], CORPUS]),
        "test": (None, [5, ["cat"], ["cat", "dog", "owl"]]),
        "split": (None, [5, [1, 2], [0.5, 0.2, 0.3]]),
        "name": ("own", WORD),
        "progress": (None, FLAG),
        "model": (None, TEXT),
        "preparation": (None, [5, *INSTANCE[1:], CORPUS]),
    },
    "load_classifier": {"path": ("own.safetensors", PATH)},
    "align": {
        "source_texts": (["a cat", "a dog"], [*LIST, [5]]),
        "target_texts": (["Katze", "Hund"], [5, "cat", [5]]),
        "name": ("own", WORD),
        "progress": (None, FLAG),
    },
    "contrast": {
        "first": (CORPUS, A_CORPUS),
        "second": (CORPUS, A_CORPUS),
        "min_count": (1, WHOLE),
        "seed": (0, WHOLE),
        "blocks": (False, FLAG),
        "progress": (None, FLAG),
        "unit": ("auto", WORD),
        "strata": (None, WORDS),
        "words": (None, WORDS),
        "encoder": (None, [*SECOND_PATH, VECTORS]),
        "max_uses": (20, WHOLE),
        "join": (None, WORDS),
    },
    "trend": {
        "corpus": (YEARS, A_CORPUS),
        "word": ("apple", WORD),
        "towards": (["phone"], [None, *WORDS, {"own": 5}]),
        "by": ("year", WORD),
        "periods": (None, [2.5, b"year", [None], [[2005]]]),
        "group": (None, TEXT),
        "unit": ("document", WORD),
        "seed": (0, WHOLE),
        "away": (None, WORDS),
        "blocks": (False, FLAG),
        "progress": (None, FLAG),
    },
    "weat": {"vectors": (LETTERS, SOME_VECTORS), **OWN_TEST, **DRAWS},
    "compare_weat": {
        "vectors": ({"own": LETTERS}, [*SOME_VECTORS, LETTERS, {"own": CORPUS}]),
        **OWN_TEST,
        "common": (True, FLAG),
        **DRAWS,
    },
    "weat_seeds": {"corpus": (ROYALTY, A_CORPUS), **READY_TEST, "rounds": (2, WHOLE), **RETRAINING},
    "bias_sources": {
        "corpus": (ROYALTY, A_CORPUS),
        **READY_TEST,
        **RANKING,
        "window": (2, WHOLE),
        "min_count": (None, LIMIT),
    },
    "check_sources": {
        "corpus": (ROYALTY, A_CORPUS),
        **READY_TEST,
        "top": (None, LIMIT),
        "rounds": (2, WHOLE),
        **RANKING,
        **RETRAINING,
    },
    "direct_bias": {
        "vectors": (LETTERS, SOME_VECTORS),
        "pairs": DEFINITIONAL,
        "words": (["c"], [None, *WORDS]),
    },
    "debias": {
        "vectors": (LETTERS, SOME_VECTORS),
        "pairs": DEFINITIONAL,
        "keep": ((), [None, "cat", *WORDS]),
        "equalise": ((), [None, "ab", *PAIRS]),
    },
    "remaining_bias": {
        "before": (LETTERS, SOME_VECTORS),
        "after": (LETTERS, SOME_VECTORS),
        "pairs": DEFINITIONAL,
        "keep": ((), [None, "cat", *WORDS]),
        "words": (10, WHOLE),
        "seed": (0, WHOLE),
        "rank_by": ("pair", WORD),
    },
    "project_documents": {
        "corpus": (YEARS, A_CORPUS),
        "vectors": ("tfidf", [*WORD, CORPUS]),
        "colour": (None, [5, b"year", np.ones((20, 2))]),
        "method": ("pca", WORD),
        "seed": (0, WHOLE),
        "neighbours": (3, WHOLE),
        "min_dist": (0.1, NUMBER),
        "progress": (None, FLAG),
    },
    "compare_document_vectors": {
        "corpus": (YEARS, A_CORPUS),
        "vectors": (["counts"], [*LIST, [5], [["counts"]], {"own": 5}, VECTORS]),
        "label": ("label", TEXT),
        "k": (1, WHOLE),
    },
    "near_duplicates": {
        "corpus": (YEARS, A_CORPUS),
        "threshold": (0.8, NUMBER),
        "label": (None, TEXT),
        "differences": (False, FLAG),
    },
    "drop_duplicates": {"corpus": (YEARS, A_CORPUS), "threshold": (0.8, NUMBER)},
    "ExerciseSet": {
        "questions": (["cosine"], [*LIST, [5], [["cosine"]]]),
        "title": ("own", WORD),
        "tolerance": (0.01, NUMBER),
        "seed": (None, TEXT),
    },
    "load_exercises": {"source": ("own.toml", PATH)},
    "mark": {
        "exercises": (EXERCISES, [*PATH, CORPUS]),
        "answers": ("answers.json", [None, 5, b"answers.json", [5], [["answers.json"]]]),
        "roster": ((), [None, "cat", *WORDS]),
    },
    "evaluate": {
        "vectors": (VECTORS, SOME_VECTORS),
        "pairs": (None, [5, [5], ["cat"], [("cat", "dog")], [(1, 2, 3)], [("cat", "dog", "high")]]),
        "analogies": (None, [5, [5], {"own": 5}, {"own": [("cat", "dog")]}, {"own": [(1, 2, 3, 4)]}]),
    },
    "project": {
        "vectors": (VECTORS, SOME_VECTORS),
        "method": ("pca", WORD),
        "limit": (4, LIMIT),
        "dims": (2, WHOLE),
        "seed": (0, WHOLE),
        "words": (None, [5, "cat", [5], [["cat"]]]),
        "neighbours": (3, WHOLE),
        "min_dist": (0.1, NUMBER),
        "metric": ("cosine", WORD),
        "progress": (None, FLAG),
        "colour": (None, [5, b"kind", np.ones((4, 2))]),
        "axis": (None, [5, "cat", b"ab", ["cat"], ["cat", 5], ["cat", [5]]]),
    },
    "trace_skipgram": {
        "V": (TABLE, [*NUMBERS, 5]),
        "U": (TABLE, [*NUMBERS, 5]),
        "centre": (0, WHOLE),
        "outside": ([1], [*LIST, ["cat"], [0.5]]),
        "negatives": (None, [5, "c", [1], [["cat"]]]),
    },
    "Corpus": {
        "tokens": (CORPUS.tokens, NUMBERS),
        "offsets": (CORPUS.offsets, NUMBERS),
        "vocabulary": (CORPUS.vocabulary, INSTANCE),
        "name": ("own", NAME),
    },
    "Corpus.from_sentences": {
        "sentences": ([["cat"]], [*LIST, ["cat"], [None], [[5]], [[["cat"]]]]),
        "name": ("own", NAME),
    },
    "Corpus.from_ids": {
        "tokens": (np.int32([0]), NUMBERS),
        "offsets": (np.int64([0, 1]), NUMBERS),
        "words": (["cat"], LIST),
        "name": ("own", NAME),
    },
    "Corpus.select": {"sentences": ([0], [*NUMBERS, [0.5]]), "name": ("own", NAME)},
    "Corpus.sentence": {"i": (0, WHOLE)},
    "Corpus.sentence_ids": {"i": (0, WHOLE)},
    "Corpus.sentence_of": {"positions": ([0], NUMBERS)},
    "Corpus.sentences": {},
    "Corpus.part": {"by": ("position", WORD), "values": ("1-5", [None, b"1", [None], [["1"]]])},
    "Corpus.subset": {"max_tokens": (3, NUMBER)},
    "Vectors": {
        "words": (["cat", "dog"], [None, 5]),
        "matrix": (TABLE, [*NUMBERS, 5]),
        "origin": (None, TEXT),
    },
    "Vectors.aligned_to": {
        "other": (VECTORS, INSTANCE),
        "pairs": (None, [5, "cat", ["at"], [("cat", 5)], [("cat", "dog", "owl")]]),
    },
    "Vectors.analogy": {"a": ("cat", WORD), "b": ("dog", WORD), "c": ("owl", WORD), "k": (1, WHOLE)},
    "Vectors.batch_neighbours": {"words": (["cat"], [None, "cat", *WORDS]), "k": (1, WHOLE)},
    "Vectors.best": {"scores": (np.ones(4), [*NUMBERS, 5]), "k": (1, WHOLE), "exclude": ([0], LIST)},
    "Vectors.cosine_table": {"rows": ([0], NUMBERS)},
    "Vectors.cosines_to": {"direction": (np.ones(2), [*NUMBERS, 5])},
    "Vectors.find": {"word": ("cat", WORD)},
    "Vectors.has_vector": {"word": ("cat", WORD)},
    "Vectors.spelling": {"word": ("cat", WORD)},
    "Vectors.neighbours": {
        "word": ("cat", [None, 5, b"cat", [["cat"]], ["cat", 5], np.ones(3), [1, np.nan]]),
        "k": (1, WHOLE),
        "minus": ((), [None, 5, b"cat", [["cat"]], np.ones(3)]),
    },
    "Vectors.embed": {"texts": (["a cat"], [*LIST, [5], [["cat"]]])},
    "Vectors.to_frame": {},
    "Vectors.to_torch": {"freeze": (False, FLAG)},
    "Vectors.row": {"word": ("cat", WORD)},
    "Vectors.save": {"path": ("b.vec", PATH)},
    "Vectors.similarity": {"first": ("cat", WORD), "second": ("dog", WORD)},
    "Vectors.unit_rows": {"rows": ([0], NUMBERS)},
    "Vectors.vector": {"word": ("cat", WORD)},
}


@pytest.fixture(scope="module")
def classifier():
    return ec.TextClassifier().fit(["a cat", "a dog"] * 3, [0, 1] * 3)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, tiny_folder, classifier):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(tiny_folder, "encoder")
    VECTORS.save("a.vec")
    classifier.save("own.safetensors")
    EXERCISES.save("own.toml")
    Path("answers.json").write_text(AnswerSheet.blank(EXERCISES.handout, "A").to_json())
    Path("pairs.txt").write_text("cat dog 9\n")
    Path("questions.txt").write_text("cat dog owl hawk\n")
    Path("own.csv").write_text("id,text\n1,The cat sat\n")


def public(name):
    owner, _, method = name.partition(".")
    return getattr(OWNERS[owner], method) if method else attrgetter(name)(ec)


def outcome(function, **arguments):
    try:
        return function(**arguments)
    except Exception as error:
        return error


def names(error, argument):
    return isinstance(error, ec.InputError) and re.search(rf"\b{argument}\b", str(error))


def test_the_sweep_has_every_public_argument():
    methods = [
        f"{owner}.{name}"
        for owner in OWNERS
        for name, _ in inspect.getmembers(getattr(ec, owner), inspect.isroutine)
        if not name.startswith("_") and callable(public(f"{owner}.{name}"))
    ]
    # scikit-learn forbids checks in a constructor; the estimators' arguments go to functions listed here.
    assert set(CALLS) == {*ec.__all__, *methods} - {"InputError", "TextVectorizer", "TextClassifier"}
    for name, arguments in CALLS.items():
        assert list(arguments) == [p for p in inspect.signature(public(name)).parameters if p != "settings"]


@pytest.mark.filterwarnings("ignore:Too few documents")
@pytest.mark.parametrize("name", CALLS)
def test_a_wrong_type_is_refused_by_its_name(name):
    right = {argument: value for argument, (value, _) in CALLS[name].items()}
    public(name)(**right)
    missed = [
        (argument, wrong, result)
        for argument, (_, wrongs) in CALLS[name].items()
        for wrong in [object(), *wrongs]
        if not names(result := outcome(public(name), **right | {argument: wrong}), argument)
    ]
    assert missed == []


@pytest.mark.parametrize("setting", SPECS)
def test_a_setting_of_a_wrong_type_is_refused_by_its_name(setting):
    for wrong in (object(), [2], np.ones(2), 5 if SPECS[setting].kind is str else "2"):
        assert names(outcome(ec.train, corpus=CORPUS, **{setting: wrong}), setting)


def test_only_a_string_can_be_asked_for_with_in():
    with pytest.raises(ec.InputError, match=r"^word must be a string, not 5\.$"):
        _ = 5 in VECTORS


def test_a_long_value_is_described_by_its_type():
    with pytest.raises(ec.InputError, match=r"^word must be a string, not list\.$"):
        VECTORS.vector(["cat"] * 100)


def test_numpy_values_paths_tuples_and_iterators_are_right_types():
    cat, one = np.str_("cat"), np.uint8(1)
    assert VECTORS.neighbours(cat, one) == VECTORS.neighbours("cat", 1)
    assert VECTORS.best(np.arange(4), np.array(1), iter([3])) == [("owl", 2)]
    assert ec.load_vectors(Path("a.vec"), None, one).words == ["cat"]
    assert ec.load_word_pairs(Path("pairs.txt")) == [("cat", "dog", 9)]
    assert ec.Vectors(iter([1990, 2000]), ((1, 0), (0, 1))).words == ["1990", "2000"]
    for lowercase in (np.False_, 0, None):
        corpus = ec.load_corpus((Path("own.csv"),), one, np.str_("utf-8"), lowercase)
        assert corpus.sentence(np.int32(0)) == ["The", "cat", "sat"]
    corpus = ec.Corpus.from_sentences(iter([iter([cat]), np.array(["a", "b"]), ("c",)]), None)
    assert list(corpus.select(slice(1, 3), "part").sentences()) == [["a", "b"], ["c"]]
    assert (corpus.subset(1e6), corpus.subset(2.0).token_count) == (corpus, 2)
    assert ec.project(VECTORS, np.str_("pca"), dims=np.int64(2), words=iter(["cat", "owl"])).words == [
        "cat",
        "owl",
    ]
    assert ec.train(CORPUS, epochs=one, positional=np.True_).origin.settings["positional"] is True
    for holder in (iter, dict.fromkeys):
        assert ec.evaluate(VECTORS, holder([(cat, "dog", np.float32(9))]))["pairs"]["covered"] == 1
    assert ec.Corpus.from_ids([0, 1, 1], (0, 3), iter("ab"), "own").sentence(0) == ["a", "b", "b"]


def test_a_run_on_a_corpus_that_is_named_by_a_path_can_be_saved():
    ec.train(ec.Corpus.from_sentences([["a", "b"]], Path("own.txt")), "count").save("run.safetensors")
    assert ec.load_vectors("run.safetensors").origin.source == "own.txt"
