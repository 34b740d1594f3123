"""What Train and Your files say, over corpora and methods."""

import re
from collections import Counter

import numpy as np
import pytest

import embedcore as ec
from embedcore.methods.estimate import cost_of, estimate_seconds
from embedcore.methods.registry import METHODS, make_plan
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.resources.limits import MB
from embedcore.workspace.base import about_no_room
from embedui.jobs.job_queue import Job, Watch
from embedui.session.runs import run_request
from embedui.views.files.captions import about_settings, about_vectors
from embedui.views.train.captions import about_estimate, about_reuse, about_snapshot, nearest_words
from embedui.widgets.corpus_preview import about_minimum, about_size

ONE_WORD = ec.Corpus.from_sentences([["owl"]])


def numbers_in(text):
    return [float(found.replace(",", "")) for found in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]


def test_what_a_minimum_count_drops(corpora):
    for corpus in corpora.values():
        counts = Counter(word for sentence in corpus.sentences() for word in sentence)
        assert numbers_in(about_size(corpus)) == [counts.total(), len(list(corpus.sentences())), len(counts)]
        highest = max(counts.values())
        for minimum in (1, 2, 10, highest, highest + 1):
            dropped = {word: count for word, count in counts.items() if count < minimum}
            said = about_minimum(corpus, minimum)
            if not dropped:
                assert said.endswith("keeps every word.")
            elif len(dropped) == len(counts):
                assert "every word" in said and numbers_in(said) == [minimum, highest]
            else:
                _, kept, lost, percent = numbers_in(said)[:4]
                assert (kept, lost) == (len(counts) - len(dropped), len(dropped))
                assert percent == pytest.approx(100 * sum(dropped.values()) / counts.total(), rel=0.006)
                assert {word.replace("\\", "") for word in said.values["words"]} <= set(dropped)
                assert "keeps 1 words" not in said


def test_one_of_a_thing_is_singular():
    assert about_size(ONE_WORD) == "The corpus has **1 token** in 1 sentence, and **1 distinct word**."
    assert about_estimate(make_plan(ONE_WORD, "onehot"), 0).endswith("for 1 token and 1 word.")
    vectors = ec.train(ONE_WORD, "onehot")
    assert about_vectors(vectors).startswith("**1 word × 1 dimension**, made by One")
    assert nearest_words(vectors, "owl") == "none: there is no other word"


@pytest.mark.parametrize("method", METHODS)
def test_the_estimate_and_the_advice_fit_the_method(corpora, method):
    for corpus in corpora.values():
        plan = make_plan(corpus, method, {"min_count": 2})
        seconds = estimate_seconds(plan)
        said = about_estimate(plan, seconds)
        assert numbers_in(said)[-2:] == [len(corpus.tokens), (np.bincount(corpus.tokens) >= 2).sum()]
        assert ("under a second" in said) == (seconds < 1) and "CPU" not in said
    has_epochs = "epochs" in plan.used_settings
    assert ("seed" in about_reuse(plan)) == ("epochs" in cost_of(plan).about_too_long(180)) == has_epochs


def test_the_progress_bar_agrees_with_the_figures_under_it(animals):
    job = Job("run", None, NEGLIGIBLE, {"ann": Watch(np.inf, None)})
    run_request(make_plan(animals, "skipgram", {"device": "cpu"})).work(job)
    assert job.fraction == 1 and job.note.values["speed"] == job.live.progress.tokens_per_second


def test_the_estimate_does_not_speak_for_a_gpu(animals):
    assert "on a CPU: **about 5 min**" in about_estimate(make_plan(animals, "cbow", {"device": "cuda"}), 300)


def test_a_refusal_never_sets_a_number_against_itself():
    assert "a little longer than the limit on this server, 3 min" in Cost(190, 0).about_too_long(180)
    assert numbers_in(Cost(240, 0).about_too_long(180)) == [4, 3]
    assert "100 kB past the limit of 40 MB" in about_no_room(MB, 40 * MB + 100_000, 40 * MB)
    assert "Remove" not in about_no_room(41 * MB, 41 * MB, 40 * MB)


@pytest.mark.parametrize("corpus", ["animals", "banking", "chinese"])
@pytest.mark.parametrize("method", ["onehot", "tfidf", "count", "ppmi", "svd", "cbow"])
def test_nearest_words_are_nearest_and_never_ties_at_zero(run, corpus, method):
    vectors = run(corpus, method)
    rows = np.array([vectors.vector(word) for word in vectors.words], float)
    unit = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-30)
    for word, cosines in zip(vectors.words, unit @ unit.T, strict=True):
        others = {
            other: cosine for other, cosine in zip(vectors.words, cosines, strict=True) if other != word
        }
        best = [cosine for cosine in sorted(others.values(), reverse=True)[:6] if cosine]
        said = nearest_words(vectors, word)
        listed = [] if said.startswith("none:") else said.split(", ")
        assert [others[other] for other in listed] == pytest.approx(best, abs=1e-5)


def test_a_snapshot_speaks_of_its_size_only_if_it_lacks_words():
    assert about_snapshot(0, 24, 24, []) == "This snapshot is from before any training."
    assert about_snapshot(1200.5, 2000, 2001, ["owl"]) == (
        "This snapshot is from after 1,200.50 epochs. A snapshot holds only the first 2,000 words of the "
        "vocabulary, so the nearest neighbours are among those. These words are not in the snapshot: owl."
    )


def test_settings_are_written_in_full():
    said = about_settings({"lr": 0.00001, "shift": 35506.0, "positional": False, "first_words": 5})
    expected = "Settings: learning rate 0.00001, PMI shift k 35,506, position-specific no."
    assert said.replace("\\", "") == expected
    assert about_settings({"first_words": 5}) is None
