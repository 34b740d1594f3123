"""A program written against any release keeps working. Add to these tables; never change or remove."""

import inspect
from operator import attrgetter

import numpy as np
import pytest

import embedcore as ec

NAMES = [
    *("Corpus", "InputError", "Vectors", "evaluate", "load_corpus", "load_vectors", "load_word_pairs"),
    *("project", "trace_skipgram", "train"),
    *("load_analogies", "load_labelled", "load_parallel", "load_encoder"),
    *("classify", "align", "contrast", "TextVectorizer", "trend"),
    *("ExerciseSet", "load_exercises", "mark"),
    *("TextClassifier", "load_classifier"),
    *("weat", "compare_weat", "weat_seeds", "debias", "direct_bias", "remaining_bias"),
    *("bias_sources", "check_sources"),
    *("project_documents", "compare_document_vectors", "near_duplicates", "drop_duplicates"),
]
SIGNATURES = {
    "load_corpus": lambda source, column=None, encoding=None, lowercase=True: ...,
    "Corpus.from_sentences": lambda sentences, name="corpus": ...,
    "Corpus.sentences": lambda self: ...,
    "Corpus.subset": lambda self, max_tokens: ...,
    "train": lambda corpus, method="skipgram": ...,
    "Vectors": lambda words, matrix, origin=None: ...,
    "Vectors.similarity": lambda self, first, second: ...,
    "Vectors.neighbours": lambda self, word, k=10: ...,
    "Vectors.batch_neighbours": lambda self, words, k=10: ...,
    "Vectors.analogy": lambda self, a, b, c, k=10: ...,
    "Vectors.save": lambda self, path: ...,
    "load_vectors": lambda path, metadata=None, limit=None: ...,
    "load_encoder": lambda name, device="auto", revision=None: ...,
    "load_word_pairs": lambda path: ...,
    "load_analogies": lambda path: ...,
    "load_labelled": lambda path, text_column=None, label_column=None, encoding=None: ...,
    "load_parallel": lambda path, second=None, source_column=None, target_column=None, encoding=None: ...,
    "evaluate": lambda vectors, pairs=None, analogies=None: ...,
    "project": (
        lambda vectors, method="umap", limit=2000, dims=2, seed=0, *,
        words=None, neighbours=15, min_dist=0.1, metric="cosine", colour=None, axis=None: ...
    ),
    "project_documents": lambda corpus, vectors="tfidf", colour=None: ...,
    "near_duplicates": lambda corpus, threshold=0.8, label=None, differences=False: ...,
    "weat": lambda vectors, targets, attributes=None, permutations=None, seed=0: ...,
    "debias": lambda vectors, pairs, keep=(), equalise=(): ...,
    "remaining_bias": lambda before, after, pairs, keep=(), words=500, seed=0: ...,
    "bias_sources": lambda corpus, targets, attributes=None, unit="auto", towards="auto": ...,
    "trace_skipgram": lambda V, U, centre, outside, negatives=None: ...,
    "classify": lambda texts, labels=None, *, init=None, test=None, split=None, progress=None: ...,
    "load_classifier": lambda path: ...,
    "TextClassifier.save": lambda self, path: ...,
    "TextClassifier.suspects": lambda self: ...,
    "align": lambda source_texts, target_texts=None, *, progress=None: ...,
    "contrast": lambda first, second, min_count=20, seed=0, blocks=False, progress=None: ...,
    "TextVectorizer": (
        lambda method="skipgram", vectors=None, *, dim=None, window=None, min_count=None, epochs=None,
        lr=None, seed=0, settings=None, lowercase=True, split="words", stop_words=None, dictionary=None,
        phrases=False: ...
    ),
    "Corpus.from_texts": (
        lambda texts, lowercase=True, split="words", stop_words=None, dictionary=None, phrases=False: ...
    ),
    "Corpus.part": lambda self, by, values: ...,
    "Corpus.tokenise": lambda self, text: ...,
    "Corpus.concordance": lambda self, word, other=None: ...,
    "Vectors.aligned_to": lambda self, other, pairs=None: ...,
    "Vectors.embed": lambda self, texts: ...,
    "Vectors.has_vector": lambda self, word: ...,
    "Vectors.to_frame": lambda self: ...,
    "Vectors.to_torch": lambda self, freeze=False: ...,
}  # fmt: skip

# Each method's settings, with their defaults on a lesson corpus.
COUNTING = {"min_count": 1, "window": 2, "basis": 0, "weighting": "flat"}
PMI = COUNTING | {"smoothing": 0.75, "shift": 1}
NEURAL = {"min_count": 1, "window": 2, "dim": 8, "epochs": 200, "seed": 0, "threads": 1, "device": "auto"}
WORD2VEC = NEURAL | {"lr": 0.06, "loss": "negative", "negatives": 5, "subsample": 0}
WORD2VEC |= {"positional": False, "output": "v"}
DEFAULTS = {
    "onehot": {"min_count": 1},
    "count": COUNTING,
    "tfidf": {"min_count": 1},
    "ppmi": PMI,
    "svd": PMI | {"dim": 8, "exponent": 0.5, "seed": 0},
    "skipgram": WORD2VEC,
    "cbow": WORD2VEC | {"combine": "mean", "lr": 0.1},  # the rate since trainer 2
    "cw": NEURAL | {"lr": 0.2},
}
GIVEN = {
    **{"min_count": 2, "window": 3, "dim": 4, "weighting": "harmonic", "basis": 6, "smoothing": 0.5},
    **{"shift": 1.5, "exponent": 1.0, "epochs": 1, "lr": 0.03, "loss": "softmax", "negatives": 2},
    **{"subsample": 0.5, "positional": True, "output": "sum", "combine": "sum", "seed": 7, "threads": 2},
    "device": "cpu",
}
BENCHMARKS = {"wordsim353", "simlex999", "google_analogies", "google_analogies_3cosmul"}


@pytest.fixture(scope="module")
def vectors(animals):
    return ec.train(animals, "svd")


def test_the_public_names():
    assert set(NAMES) == set(ec.__all__), "a new public name is added to NAMES"
    assert all(callable(getattr(ec, name)) for name in NAMES)
    assert issubclass(ec.InputError, ValueError)


def breaks(released, function):
    """The arguments by which a call that suited `released` would now fail, or mean something else."""
    old, new = inspect.signature(released).parameters, inspect.signature(function).parameters
    broken = []
    for place, (name, was) in enumerate(old.items()):
        now = new.get(name)
        if now is None or was.default not in (was.empty, now.default):
            broken.append(name)
        elif was.kind is was.KEYWORD_ONLY:
            broken += [name] * (now.kind not in (now.KEYWORD_ONLY, now.POSITIONAL_OR_KEYWORD))
        elif now.kind is not was.kind or list(new).index(name) != place:
            broken.append(name)
    added = [p for p in new.values() if p.name not in old and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return broken + [p.name for p in added if p.default is p.empty]


@pytest.mark.parametrize("name", SIGNATURES)
def test_arguments_keep_their_names_order_and_defaults(name):
    assert breaks(SIGNATURES[name], attrgetter(name)(ec)) == []


@pytest.mark.parametrize(
    ("later", "broken"),
    [
        (lambda a, b=1, c=2, *, d=3, **more: ..., []),
        (lambda a: ..., ["b"]),
        (lambda x, b=1: ..., ["a", "x"]),
        (lambda a, c=2, b=1: ..., ["b"]),
        (lambda a, b=2: ..., ["b"]),
        (lambda a, *, b=1: ..., ["b"]),
        (lambda a, b=1, *, c: ..., ["c"]),
    ],
)
def test_only_an_optional_addition_breaks_nothing(later, broken):
    assert breaks(lambda a, b=1: ..., later) == broken


@pytest.mark.parametrize("method", DEFAULTS)
def test_a_method_keeps_its_settings_and_their_defaults(method):
    corpus = ec.load_corpus("banking")
    assert DEFAULTS[method].items() <= ec.train(corpus, method).origin.settings.items()
    used = ec.train(corpus, method, **GIVEN).origin.settings  # one set serves every method
    assert {name: used[name] for name in DEFAULTS[method]} == {name: GIVEN[name] for name in DEFAULTS[method]}


@pytest.mark.parametrize("name", ["banking", "animals", "royalty", "chinese"])
def test_a_corpus_keeps_its_name(name):
    assert isinstance(ec.load_corpus(name), ec.Corpus)


def test_a_corpus_gives_its_sentences_back():
    sentences = [["New York", "is"], ["Big"]]
    assert list(ec.Corpus.from_sentences(sentences).sentences()) == sentences


def test_what_vectors_give():
    vectors = ec.Vectors(["a", "b", "c", "d"], np.array([[1.0, 0], [0, 1], [3, 4], [-1, 1]]))
    assert vectors.words == ["a", "b", "c", "d"] and vectors.matrix.shape == (4, 2)
    assert vectors.similarity("A", "c") == pytest.approx(0.6)
    assert vectors.neighbours("a", 1) == [("c", pytest.approx(0.6))]
    assert [word for word, _ in vectors.analogy("a", "b", "c")] == ["d"]
    with pytest.raises(ec.InputError, match="zebra"):
        vectors.neighbours("zebra")


def test_what_evaluate_gives(vectors, tmp_path):
    (tmp_path / "pairs.txt").write_text("cat dog 9\ncat owl 2.5\n")
    pairs = ec.load_word_pairs(tmp_path / "pairs.txt")
    assert pairs == [("cat", "dog", 9.0), ("cat", "owl", 2.5)]
    scores = ec.evaluate(vectors, pairs, {"own": [("cat", "dog", "owl", "hawk")]})
    for name in BENCHMARKS | {"pairs", "analogies", "analogies_3cosmul"}:
        assert {"score", "covered", "total", "interval", "reason"} <= set(scores[name])
    assert (scores["pairs"]["score"], scores["pairs"]["covered"], scores["pairs"]["total"]) == (None, 2, 2)


def test_what_project_gives(vectors):
    found = ec.project(vectors, "pca", 10, 3)
    assert (found.words, found.points.shape, found.method) == (vectors.words[:10], (10, 3), "pca")
    assert len(found.explained) == 3 and isinstance(found.notes, list)


def test_what_the_tasks_and_the_contrast_give():
    classifier = ec.classify("reviews", epochs=1)
    assert classifier.probabilities(["a fine film"]).shape == (1, len(classifier.classes))
    assert classifier.predict(["a fine film"])[0] in classifier.classes and 0 <= classifier.test_accuracy <= 1
    aligned = ec.align("reviews_de", epochs=1)
    assert {type(classifier.vectors), type(aligned.source), type(aligned.target)} == {ec.Vectors}
    assert len(aligned.translate("good", 3)) == 3 and 0 <= aligned.retrieval_accuracy <= 1
    assert ec.TextVectorizer(vectors=aligned.source).fit_transform(["good"]).shape == (1, aligned.source.dim)
    with pytest.warns(UserWarning, match="Too few documents"):
        result = ec.contrast(ec.load_corpus("animals"), ec.load_corpus("royalty"), min_count=1)
    assert list(result.table) == ["shift", "p", "q", "count_first", "count_second"]
    assert {"typical_shift", "distance", "chance_5", "chance_95", "permutations"} < set(result.details)
    evidence = result.explain("the")
    assert evidence.distance > 0 and len(evidence.by_chance) == 999 and result.notes and len(result.untested)
    assert evidence.first.nearest and evidence.first.contexts and evidence.second.sentences


def test_what_trace_skipgram_gives():
    step = ec.trace_skipgram([[1, 0], [0, 1]], [[0, 1], [0, -1]], 0, [1])
    assert step.loss == pytest.approx(np.log(2))
    np.testing.assert_allclose(step.grad_V, [[0, 1], [0, 0]], atol=1e-12)
    np.testing.assert_allclose(step.grad_U, [[0.5, 0], [-0.5, 0]], atol=1e-12)
    assert step.grad_V.dtype == step.grad_U.dtype == np.float64
