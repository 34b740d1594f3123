import threading

import numpy as np
import pytest

import embedcore as ec
from embedcore.errors import InputError
from embedcore.maps.projection import Layout, project_rows
from embedcore.resources import storage
from embedcore.resources.cost import Cost
from embedcore.resources.limits import MB, PROFILES
from embedui.jobs import disk_cache, job_queue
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


def test_public_results_are_kept_whole_and_private_ones_never_touch_the_disk(tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_CACHE", str(tmp_path))
    vectors = ec.Vectors(["猫", "b", "c"], np.random.default_rng(0).normal(size=(3, 4)))
    made = project_rows(vectors, range(3), Layout("pca"))
    disk_cache.kept("map", lambda: made, [vectors])
    assert not list(tmp_path.iterdir())
    disk_cache.public(vectors)
    disk_cache.kept("map", lambda: made, [vectors])
    (entry,) = (tmp_path / "results").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b'"b"', b'"x"'))
    assert disk_cache.kept("map", lambda: made, [vectors]) is made  # the damage was noticed
    again = disk_cache.kept("map", lambda: None, [vectors])
    assert (again.digest, again.explained) == (made.digest, made.explained)


def test_a_result_is_private_unless_every_input_is_marked(tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_CACHE", str(tmp_path))
    catalogue, own = disk_cache.public(ec.load_corpus("animals")), ec.load_corpus("animals")
    for inputs in ([], [own], [catalogue, own], [catalogue, ["typed"]], [disk_cache.derived(own, [])]):
        assert disk_cache.kept("score", lambda: 0.5, inputs) == 0.5
    assert not list(tmp_path.iterdir())
    disk_cache.kept("score", lambda: 0.5, [disk_cache.derived(own, [catalogue])])
    assert disk_cache.kept("score", lambda: None, [catalogue]) == 0.5


def test_a_kept_result_does_not_outlive_the_code_of_either_package(tmp_path, monkeypatch):
    assert [folder.name for folder in disk_cache.CODE] == ["embedcore", "embedui"]
    monkeypatch.setenv("EMBEDCORE_CACHE", str(tmp_path))
    monkeypatch.setattr(disk_cache, "CODE", [tmp_path])
    monkeypatch.setattr(disk_cache, "_code_digest", disk_cache._code_digest.__wrapped__)
    inputs = [disk_cache.public(ec.load_corpus("animals"))]
    (tmp_path / "view.py").write_text("SCALE = 1")
    assert [disk_cache.kept("score", lambda n=n: n, inputs) for n in (1, 2)] == [1, 1]
    (tmp_path / "view.py").write_text("SCALE = 2")
    assert disk_cache.kept("score", lambda: 3, inputs) == 3
