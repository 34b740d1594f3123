import dataclasses
import threading

import numpy as np
import pytest

import embedcore as ec
from embedcore.errors import InputError
from embedcore.resources import storage
from embedcore.resources.cost import Cost
from embedcore.resources.limits import MB, PROFILES
from embedcore.resources.memory_cache import RESULTS_BUDGET, Budget, MemoryCache
from embedcore.workspace import on_disk
from embedcore.workspace.fingerprints import add
from embedui.jobs import job_queue
from embedui.jobs.job_queue import JobQueue


class Work:
    """Runs until released, reporting as it goes."""

    def __init__(self):
        self.started, self.released, self.stopped, self.runs = (
            threading.Event(),
            threading.Event(),
            threading.Event(),
            0,
        )

    def __call__(self, job):
        self.runs += 1
        self.started.set()
        try:
            while not self.released.wait(0.005):
                job.report(0.5)
        finally:
            self.stopped.set()
        return "done"


def finish(job):
    assert job.finished.wait(20)
    return job.result


@pytest.fixture
def busy():
    queue, work = JobQueue(), Work()
    job = queue.submit("blocker", work, "ann")
    assert work.started.wait(20)
    yield queue, work, job
    work.released.set()


def test_identical_requests_share_one_run_and_one_cancel_stops_no_other(busy):
    queue, work, job = busy
    assert queue.submit("blocker", Work(), "bo") is job
    queue.leave("blocker", "ann")
    assert job.is_wanted()
    work.released.set()
    assert finish(job) == "done" and work.runs == 1
    assert queue.submit("blocker", Work(), "cy") is job


def test_work_that_nobody_waits_for_ends(busy):
    queue, work, job = busy
    never = Work()
    queue.submit("waiting", never, "ann")
    queue.leave_all_but([], "ann")
    assert finish(job) is None and work.stopped.is_set()
    assert finish(queue.submit("later", lambda job: 1, "bo")) == 1 and never.runs == 0


def test_a_lasting_job_outlives_a_change_of_page_but_not_the_visitor(busy, monkeypatch):
    queue, work, job = busy
    online = threading.Event()
    online.set()
    queue.submit("blocker", work, "ann", connected=online.is_set)
    queue.submit("blocker", work, "ann")
    queue.leave_all_but([], "ann")
    assert job.is_wanted()
    monkeypatch.setattr(job_queue, "GRACE_SECONDS", 0.2)
    job.is_wanted()
    online.clear()
    assert work.stopped.wait(20)


def test_leaving_also_ends_the_watch_from_before_a_reload(busy):
    queue, work, job = busy
    queue.submit("blocker", work, "ann", connected=lambda: False)
    queue.submit("blocker", work, "ann, reloaded", connected=lambda: True)
    queue.submit("blocker", work, "bo", connected=lambda: True)
    queue.leave("blocker", "ann, reloaded")
    assert list(job.watchers) == ["bo"]


def test_turns_are_fair_and_places_are_shown(busy):
    queue, work, _ = busy
    order = []
    waiting = {
        key: queue.submit(key, lambda job: order.append(job.key), key[:-1])
        for key in ("ann1", "ann2", "bo1", "bo2", "cy1")
    }
    assert [queue.place(job) for job in waiting.values()] == [3, 5, 1, 4, 2]
    assert finish(queue.submit("other lane", lambda job: 7, "ann", Cost(10, MB))) == 7
    work.released.set()
    for job in waiting.values():
        finish(job)
    assert order == ["bo1", "cy1", "ann1", "bo2", "ann2"]


def test_the_queue_is_bounded(busy, monkeypatch):
    queue = busy[0]
    monkeypatch.setattr(job_queue, "MAX_WAITING", job_queue.MAX_WAITING_EACH + 1)
    for i in range(job_queue.MAX_WAITING_EACH):
        queue.submit(str(i), lambda job: 0, "ann")
    with pytest.raises(InputError, match="limit"):
        queue.submit("one more", lambda job: 0, "ann")
    queue.submit("another visitor's", lambda job: 0, "bo")
    with pytest.raises(InputError, match="busy"):
        queue.submit("and another's", lambda job: 0, "cy")


def test_a_failure_is_reported_and_the_lane_goes_on():
    queue = JobQueue()
    failed = queue.submit("bad", lambda job: 1 / 0, "ann")
    assert finish(queue.submit("good", lambda job: 2, "ann")) == 2
    assert "ZeroDivisionError" in failed.error


def test_results_are_bounded_and_an_evicted_one_is_rebuilt(monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    queue, built = JobQueue(), []

    def work(job):
        built.append(job.key)
        return {"rows": [np.zeros(PROFILES["hosted"].results_bytes // 2 - MB, np.uint8)]}

    for key in "abacab":
        finish(queue.submit(key, work, "ann"))
    assert built == list("abcb")


def test_the_disk_cache_is_bounded_and_may_be_unwritable(tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_CACHE", str(tmp_path))
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")

    def save(path):
        with path.open("wb") as file:
            file.truncate(PROFILES["hosted"].disk_cache_bytes // 2)

    for name in "abc":
        storage.write_cached(name, save)
    assert sum(map(storage.is_cached, "abc")) == 2
    monkeypatch.setenv("EMBEDCORE_CACHE", str(next((tmp_path / "results").iterdir())))  # a file, not a folder
    storage.write_cached("d", save)
    assert storage.read_cached("d", str) is None


def test_results_and_loaded_workspace_items_spend_one_budget(monkeypatch, tmp_path):
    monkeypatch.setitem(PROFILES, "local", dataclasses.replace(PROFILES["local"], results_bytes=10 * MB))
    workspace, rng = on_disk.DiskWorkspace(tmp_path / "own"), np.random.default_rng(0)
    for number in range(12):
        vectors = ec.Vectors(["a"], rng.random((1, MB // 4), np.float32))
        add(workspace, "vectors", vectors, str(number))
        finish(job_queue.QUEUE.submit(f"budget {number}", lambda job: np.zeros(MB, np.uint8), "ann"))
    assert 8 * MB < RESULTS_BUDGET.used_bytes <= 10 * MB
    assert len(RESULTS_BUDGET.caches) == 2 and all(cache.currsize > 3 * MB for cache in RESULTS_BUDGET.caches)


def test_a_cache_may_use_what_the_other_leaves_and_a_huge_item_leaves_the_other_its_share():
    budget = Budget(lambda: 10)
    results, items = MemoryCache(budget), MemoryCache(budget)
    for number in range(10):
        results.put(number, "result", 1)
    assert budget.used_bytes == 10
    items.put("huge", "item", 50)
    results.put(10, "result", 1)
    assert items.get("huge") and [number for number in range(11) if results.get(number)] == [6, 7, 8, 9, 10]
