"""Declaring a job: its key, its cost, where it runs, and what may be cached on disk."""

import dataclasses
import threading

import numpy as np
import pytest

import embedcore as ec
from embedcore.maps.projection import Layout, project_rows
from embedcore.messages import msg
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.resources.limits import MB
from embedcore.resources.memory_cache import Budget, MemoryCache
from embedcore.text.corpus import renamed
from embedui.jobs import disk_cache, request
from embedui.jobs.disk_cache import is_public, mark_public
from embedui.jobs.job_queue import JobQueue
from embedui.jobs.request import current_job, job


@pytest.fixture(autouse=True)
def restart(tmp_path, monkeypatch):
    """A server with nothing in memory, on the same cache folder. Nothing is public at first."""
    monkeypatch.setenv("EMBEDCORE_CACHE", str(tmp_path))
    monkeypatch.setattr(disk_cache, "_public", MemoryCache(Budget(lambda: 1)))

    def restart():
        monkeypatch.setattr(request, "QUEUE", JobQueue())
        monkeypatch.setattr(request, "_inline_results", MemoryCache(Budget(lambda: 2500)))

    restart()
    return restart


def result(asked, language="en"):
    if asked.runs_inline():
        return asked.run_inline(language)
    started = asked.submit("ann")
    assert started.finished.wait(20) and not started.error
    return started.result


def counting(**options):
    """A job whose result says how often it has run."""
    calls = []
    return job("Counting", **options)(lambda *inputs: calls.append(inputs) or len(calls))


def random_vectors():
    return ec.Vectors(["猫", "b", "c"], np.random.default_rng(0).normal(size=(3, 4)))


def test_a_request_is_named_by_all_of_its_arguments_content():
    count, long = counting(), np.zeros(5000)
    other = long.copy()
    other[2500] = 1  # where repr would show nothing
    corpus = ec.Corpus.from_texts(["otters swim"])
    different = [long, other, long.reshape(2, -1), ["a", long], ["a", other], corpus, renamed(corpus, "mine")]
    assert len({count(argument).key for argument in different}) == len(different)
    assert count(long.copy()).key == count(long).key
    assert count(ec.Corpus.from_texts(["otters swim"])).key == count(corpus).key


def test_the_label_and_cost_come_from_the_arguments_and_the_default_cost_from_their_size():
    @job(lambda size: msg("Reading {name}", name=size), cost=lambda size: Cost(1, size))
    def read(size):
        return current_job().cost.peak_bytes

    assert read(7).label == "Reading 7" and result(read(7)) == 7
    small, large = (counting()(np.zeros(size, np.uint8)).estimate().peak_bytes for size in (1, 20 * MB))
    assert small == pytest.approx(NEGLIGIBLE.peak_bytes, rel=0.01) and large > small + 20 * MB


def test_quick_work_runs_on_the_pages_thread_and_the_same_job_is_queued_when_it_is_large():
    @job("Counting", cost=lambda seconds: Cost(seconds, 0), inline="if_quick")
    def thread_of(seconds):
        return threading.current_thread()

    assert result(thread_of(0.01)) is threading.current_thread() is not result(thread_of(1))


def test_inline_results_are_bounded_and_cached_for_each_language():
    drawn = []
    draw = job(inline=True)(lambda name: drawn.append(name) or name * 1000)
    assert [result(draw(name))[0] for name in "abccba"] == list("abccba") and drawn == list("abca")
    result(draw("a"), "zh")
    assert drawn == list("abcaa")


def test_public_results_are_stored_whole_and_private_ones_never_touch_the_disk(tmp_path, restart):
    vectors = random_vectors()
    made = project_rows(vectors, range(3), Layout("pca"))
    draw = job("Mapping", persist=is_public)(lambda vectors: made)
    assert result(draw(vectors)) is made and not list(tmp_path.iterdir()) and not is_public(made)
    restart()
    result(draw(mark_public(vectors)))
    (entry,) = (tmp_path / "results").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b'"b"', b'"x"'))
    restart()
    assert result(draw(vectors)) is made  # the damage was noticed
    restart()
    disk_cache._public.discard(lambda fingerprint: fingerprint == made.digest)
    again = draw(vectors).submit("ann").result  # with no wait
    assert again is not made and (again.digest, again.explained) == (made.digest, made.explained)
    assert is_public(again)


@pytest.mark.parametrize("inline", [False, True])
def test_a_result_is_private_unless_every_input_is_public(tmp_path, restart, inline):
    catalogue = mark_public(ec.load_corpus("animals"))
    own = ec.Corpus.from_texts(["my diary"])
    subset = job("Taking a subset", public=is_public)(lambda corpus: corpus.select(np.arange(1), "part"))
    score = counting(persist=is_public, inline=inline)
    private = [[], [own], [catalogue, own], [catalogue, ["typed"]], [catalogue, mark_public("typed")]]
    for inputs in [*private, [renamed(catalogue, "my name for it")], [result(subset(own))]]:
        assert not score(*inputs).persist and result(score(*inputs))
    assert not list(tmp_path.iterdir())
    part = result(subset(catalogue))
    first = result(score(part))
    restart()
    assert result(score(part)) == first


def test_public_numbers_with_a_visitors_name_labels_or_counts_are_private():
    vectors = mark_public(random_vectors())
    assert is_public(random_vectors())
    for own in ({"source": "mine"}, {"metadata": {"note": list("xyz")}}, {"counts": np.arange(3)}):
        origin = dataclasses.replace(vectors.origin, **own)
        assert not is_public(ec.Vectors(vectors.words, vectors.matrix, origin))


def test_a_stored_result_does_not_outlive_the_code_of_either_package(tmp_path, monkeypatch, restart):
    assert [folder.name for folder in disk_cache.CODE] == ["embedcore", "embedui"]
    monkeypatch.setattr(disk_cache, "CODE", [tmp_path])
    monkeypatch.setattr(disk_cache, "_code_digest", disk_cache._code_digest.__wrapped__)
    score, results = counting(persist=lambda: True), []
    for scale in (1, 1, 2):
        (tmp_path / "view.py").write_text(f"SCALE = {scale}")
        restart()
        results.append(result(score()))
    assert results == [1, 1, 2]
