"""Queries with words built from n-grams. They are checked against vectors that list those words."""

import dataclasses
import json
import pickle

import numpy as np
import pytest
from pytest import approx

import embedcore as ec
from embedcore.cli import main
from embedcore.counts.retrieval import by_vectors, search
from embedcore.evaluation import intrinsic
from embedcore.record.benchmark_scores import benchmark_score
from embedcore.vectors import queries
from embedcore.vectors.sums import parse_sum
from embedcore.vectors.unseen_words import describe_built, with_unseen_rows
from tests.subword_runs import WORDS, mean_of_ngrams, run_with_ngrams

RUN = run_with_ngrams()
UNSEEN = ["kings", "stalking", "womanly"]
LISTED = ec.Vectors(WORDS + UNSEEN, [*RUN.matrix, *(mean_of_ngrams(RUN, word) for word in UNSEEN)])


def assert_same_answers(ours, listed):
    expected = [(word, score) for word, score in listed if word in WORDS]
    assert [word for word, _ in ours] == [word for word, _ in expected]
    assert [score for _, score in ours] == approx([score for _, score in expected], abs=1e-5)


def test_an_unseen_word_is_the_mean_of_its_seen_ngrams_and_stays_out_of_the_vocabulary():
    words = ["kings", "king", "Stalking", "kings"]
    assert RUN[words] == approx(LISTED[words], abs=1e-6) and RUN[words].dtype == np.float32
    assert RUN["kings"] == approx(RUN.vector("KINGS")) == LISTED["kings"]
    assert RUN.has_vector("kings") and "kings" not in RUN and list(RUN) == WORDS and len(RUN) == len(WORDS)


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("zzz", r"any of its n-grams \(<zz, zzz, zz>, <zzz, zzz>\)"),
        ("king queen", r"is not in the vocabulary\.( Close|$)"),
        ("", r"'' is not in the vocabulary\.$"),
    ],
)
def test_a_word_that_cannot_be_built_is_refused_with_the_cause(word, cause):
    assert not RUN.has_vector(word)
    for query in (RUN.vector, RUN.neighbours, lambda word: RUN.similarity("king", word)):
        with pytest.raises(ec.InputError, match=cause):
            query(word)


def test_a_word_shorter_than_any_ngram_is_told_so():
    with pytest.raises(ec.InputError, match="too short to have an n-gram of 5"):
        run_with_ngrams(shortest=5, longest=6)["a"]


def test_an_unseen_word_is_spelled_as_the_text_was_prepared():
    def prepared(words, **options):
        return run_with_ngrams(words, preparation=ec.Corpus.from_texts(words, **options).preparation)

    plain = prepared(["café", "there"], stop_words=["the"])
    assert plain.spelling("Cafe\u0301s") == "cafés" and plain.spelling("ｃａｆｅ") == "cafe"
    assert not plain.has_vector("The") and plain.has_vector("them")
    cased = prepared(["Paris", "parish"], lowercase=False)
    assert cased.spelling("Parisian") == "Parisian" and cased.similarity("Parisian", "parisian") < 0.999


def test_chinese_words_are_built_from_their_characters():
    vectors = run_with_ngrams(["老师", "学生", "学校"], 1, 2)
    assert vectors["老学者"] == approx(mean_of_ngrams(vectors, "老学者"), abs=1e-6)
    assert not vectors.has_vector("咖啡")


def test_queries_answer_as_if_the_word_were_listed_but_never_with_it():
    assert RUN.similarity("kings", "womanly") == approx(LISTED.similarity("kings", "womanly"), abs=1e-6)
    for ask in (
        lambda v: v.neighbours("kings", 20),
        lambda v: v.neighbours(["kings", "woman"], 20, minus="womanly"),
        lambda v: v.analogy("man", "kings", "womanly", 20),
        lambda v: queries.rank_sum(v, parse_sum("2*Kings - man + kings", v)).top(20),
    ):
        assert_same_answers(ask(RUN), ask(LISTED))
    words = ["kings", "king", "stalking", "cat"]
    assert dict(queries.odd_one_out(RUN, words)) == approx(dict(queries.odd_one_out(LISTED, words)), abs=1e-6)
    documents = [["stalking", "zzz"], ["cat"]]
    assert by_vectors(documents, ["kings"], RUN) == approx(by_vectors(documents, ["kings"], LISTED), abs=1e-6)


@pytest.mark.parametrize("rule", ["3cosadd", "3cosmul"])
def test_a_built_word_has_the_rank_that_it_would_take(rule):
    ours, listed = (queries.rank_analogy(v, "man", "kings", "woman", rule) for v in (RUN, LISTED))
    above = [word for word, score in listed.top(20) if word in WORDS and score > listed.score("stalking")]
    assert ours.score("stalking") == approx(listed.score("stalking"), rel=1e-4)
    assert (ours.rank("stalking"), ours.rank("Kings"), ours.ties("stalking")) == (len(above) + 1, None, 0)


def test_texts_count_their_unseen_words_at_full_weight():
    weight = 1e-3 / (1e-3 + RUN.origin.counts[0] / RUN.origin.counts.sum())
    with pytest.warns(match="row 2"):
        rows = RUN.embed(["King kings zzz", "Stalking", "zzz"])
    expected = [(weight * LISTED["king"] + LISTED["kings"]) / 2, LISTED["stalking"], np.zeros(5)]
    assert rows == approx(np.array(expected), abs=1e-6)
    found = search(ec.Corpus.from_texts(["a tiger", "stalking"]), RUN, "stalking zzz", 1)
    assert found.without_vector == ["zzz"] and found.by_meaning == [(1, approx(1))]


def test_a_map_of_chosen_words_places_the_built_ones_and_names_them(tmp_path):
    words = ["king", "Kings", "cat", "stalking"]
    ours, listed = (ec.project(vectors, "pca", words=words) for vectors in (RUN, LISTED))
    assert ours.words == listed.words and ours.points == approx(listed.points, abs=1e-5)
    assert "built from n-grams: 'kings', 'stalking'" in ours.notes[-1]
    ours.save(tmp_path / "map.html")
    assert "stalking" in (tmp_path / "map.html").read_text("utf-8")


def test_the_note_counts_the_ngrams_that_were_used():
    assert "from 5 of its 9 n-grams" in describe_built(RUN, ["king", "kings", "Kings", "zzz"])
    assert describe_built(RUN, ["king", "zzz"]) is None is describe_built(LISTED, ["queenly"])


def test_scores_cover_built_words_and_count_them():
    pairs = [(word, "king", i) for i, word in enumerate([*UNSEEN, "zzz", "cat", "man", "queen"])]
    questions = [("man", "kings", "womanly", word) for word in ("queen", "cat", "stalking")]
    analogies = {"all": [*questions, ("man", "king", "woman", "queen"), ("zzz", "king", "woman", "queen")]}
    scores = ec.evaluate(RUN, pairs, analogies)
    assert scores["pairs"] == intrinsic.score_pairs(LISTED, pairs) | {"built": 3}
    assert benchmark_score(RUN, pairs).built == 3
    assert np.flatnonzero(benchmark_score(RUN, pairs).outcomes(7) == 0).tolist() == [3]
    assert intrinsic.score_pairs(RUN, pairs, [ec.Vectors(WORDS, RUN.matrix)])["built"] == 0
    assert [scores["analogies"][name] for name in ("covered", "built", "total")] == [3, 2, 5]
    answers = intrinsic.answer_analogies(RUN, analogies)
    assert answers.given == [RUN.analogy(*question[:3], 1)[0][0] for _, question in answers.asked]
    assert "<th>built</th>" in scores._repr_html_()


def test_a_classifier_starts_from_built_vectors_and_alignment_rotates_the_ngrams():
    texts = [f"{word} {i}" for word in ("kings", "stalking") for i in range(6)]
    classifier = ec.classify(texts, [text[0] for text in texts], init=RUN, freeze=True, epochs=1)
    assert classifier.vectors["kings"] == approx(RUN["kings"] / np.linalg.norm(RUN["kings"]), abs=1e-6)
    assert classifier.init_coverage == 0.5
    turned = RUN.aligned_to(ec.Vectors(WORDS, -RUN.matrix))
    assert turned["kings"] == approx(-RUN["kings"], abs=1e-5)


def test_the_commands_say_what_was_built(tmp_path, capsys):
    RUN.save(path := str(tmp_path / "run.safetensors"))
    assert main(["neighbours", path, "kings", "-k", "1"]) == 0
    out, err = capsys.readouterr()
    assert out.split()[0] == RUN.neighbours("kings")[0][0] and "'kings' is not in the vocabulary, so" in err
    assert main(["evaluate", path, "--json"]) == 0
    built = json.loads(capsys.readouterr().out)["simlex999"]["built"]
    main(["evaluate", path])
    assert built and f"{built} with a word built from n-grams" in capsys.readouterr().out
    assert main(["convert", path, str(tmp_path / "run.vec")]) == 0
    assert "warning: A .vec file cannot hold n-grams" in capsys.readouterr().err


def test_ngrams_count_in_memory_and_digest_and_survive_pickling():
    subwords, without = RUN.origin.subwords, ec.Vectors(WORDS, RUN.matrix)
    other = dataclasses.replace(RUN.origin, subwords=dataclasses.replace(subwords, table=-subwords.table))
    wider = [with_unseen_rows(RUN, [word]) for word in UNSEEN]
    assert len({v.digest for v in (RUN, without, ec.Vectors(WORDS, RUN.matrix, other), *wider)}) == 6
    assert RUN.nbytes > without.nbytes + subwords.table.nbytes
    assert pickle.loads(pickle.dumps(RUN))["kings"] == approx(RUN["kings"])
    with pytest.raises(ec.InputError, match="n-grams are dense vectors of 5 dimensions"):
        ec.Vectors(WORDS, RUN.matrix[:, :2], RUN.origin)
