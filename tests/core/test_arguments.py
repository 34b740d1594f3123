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
from embedcore.methods.registry import SPECS

CORPUS = ec.Corpus.from_sentences([["cat", "sees", "dog"], ["owl", "sees", "cat"]])
VECTORS = ec.Vectors(["cat", "dog", "owl", "hawk"], [[1, 0], [3, 1], [0, 1], [1, 4]])
OWNERS = {"Corpus": CORPUS, "Vectors": VECTORS}
TABLE = [[1, 0], [0, 1]]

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
INSTANCE = [None, "animals", [["cat"]], np.ones((2, 2))]
PREPARING = {
    "lowercase": (True, FLAG),
    "split": ("words", WORD),
    "stop_words": (None, [5, b"en", [5], [["cat"]]]),
    "dictionary": (None, [5, b"cat", [5], [["cat"]]]),
    "phrases": (False, FLAG),
}

TYPING = {"types": (None, [5, "date", ["date"]]), "date_column": (None, TEXT)}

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
        "corpus": (CORPUS, [*INSTANCE, VECTORS]),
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
    },
    "align": {
        "source_texts": (["a cat", "a dog"], [*LIST, [5]]),
        "target_texts": (["Katze", "Hund"], [5, "cat", [5]]),
        "name": ("own", WORD),
        "progress": (None, FLAG),
    },
    "contrast": {
        "first": (CORPUS, [*INSTANCE, VECTORS]),
        "second": (CORPUS, [*INSTANCE, VECTORS]),
        "min_count": (1, WHOLE),
        "seed": (0, WHOLE),
        "blocks": (False, FLAG),
        "progress": (None, FLAG),
        "unit": ("auto", WORD),
    },
    "evaluate": {
        "vectors": (VECTORS, [*INSTANCE, CORPUS]),
        "pairs": (None, [5, [5], ["cat"], [("cat", "dog")], [(1, 2, 3)], [("cat", "dog", "high")]]),
        "analogies": (None, [5, [5], {"own": 5}, {"own": [("cat", "dog")]}, {"own": [(1, 2, 3, 4)]}]),
    },
    "project": {
        "vectors": (VECTORS, [*INSTANCE, CORPUS]),
        "method": ("pca", WORD),
        "limit": (4, WHOLE),
        "dims": (2, WHOLE),
        "seed": (0, WHOLE),
        "words": (None, [5, "cat", [5], [["cat"]]]),
        "neighbours": (3, WHOLE),
        "min_dist": (0.1, NUMBER),
        "metric": ("cosine", WORD),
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


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, tiny_folder):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(tiny_folder, "encoder")
    VECTORS.save("a.vec")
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
    # scikit-learn forbids checks in a constructor; the vectorizer's arguments go to functions listed here.
    assert set(CALLS) == {*ec.__all__, *methods} - {"InputError", "TextVectorizer"}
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
