"""What follows from a job's cost: its lane, a refusal, a wait for memory, and a stop."""

import ast
import dataclasses
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from embedcore.resources import limits
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.resources.limits import MB, require_memory
from embedui.jobs import job_queue, killable_thread
from embedui.jobs.job_queue import JobQueue
from embedui.queries import maps


@pytest.fixture
def queue(monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    return JobQueue()


@pytest.fixture
def hasty(queue, monkeypatch):
    monkeypatch.setitem(limits.PROFILES, "hosted", dataclasses.replace(limits.limits(), run_seconds=0.2))
    monkeypatch.setattr(killable_thread, "TICK_SECONDS", 0.01)
    return queue


def ended(job):
    assert job.finished.wait(30)
    return job


def holding(queue, key, cost):
    """A job that runs until the event is set."""
    started, released = threading.Event(), threading.Event()
    queue.submit(key, lambda job: started.set() or released.wait(30), "ann", cost)
    assert started.wait(30)
    return released


@pytest.mark.parametrize(("profile", "rests"), [("hosted", 1), ("local", 0)])
def test_a_large_job_ends_the_maps_process_if_no_map_needs_it(queue, monkeypatch, profile, rests):
    monkeypatch.setenv("EMBEDCORE_PROFILE", profile)
    calls, large = [], Cost(1, 50 * MB)
    queue.make_room = job_queue.QUEUE.make_room
    monkeypatch.setattr(maps, "QUEUE", queue)
    monkeypatch.setattr(maps.MAP_WORKER, "rest", lambda: calls.append("rest"))
    released = holding(queue, "map", Cost(1, 50 * MB, own_lane="map"))
    assert ended(queue.submit("beside a map", lambda job: len(calls), "ann", large)).result == 0
    released.set()
    ended(queue.submit("map", None, "ann"))
    assert ended(queue.submit("slight", lambda job: len(calls), "ann")).result == 0
    assert ended(queue.submit("large", lambda job: len(calls), "ann", large)).result == rests


def test_the_lane_follows_from_a_cost_that_is_worked_out_once(queue):
    costs = [NEGLIGIBLE, Cost(4, MB), Cost(9, MB), Cost(1, MB, own_lane="map")]
    assert [queue.submit(repr(cost), id, "ann", cost).lane for cost in costs] == [
        "short",
        "middle",
        "long",
        "map",
    ]
    for _ in range(3):
        queue.submit("again", id, "ann", costs.pop)
    assert len(costs) == 3


@pytest.mark.parametrize(
    ("cost", "said"),
    [
        (
            Cost(1, 401 * MB),
            "This computation would need about 401 MB of memory, and the limit on this server is 400 MB.",
        ),
        (Cost(600, MB), "This computation would take about 10 min, and the limit on this server is 3 min."),
    ],
)
def test_too_costly_work_is_refused_without_a_wait(queue, cost, said):
    job = queue.submit("costly", lambda job: "ran", "bo", cost)
    assert job.ended and job.result is None and job.error.startswith(said)


@pytest.mark.parametrize("profile", ["hosted", "local"])
@pytest.mark.parametrize("declared", [True, False])
def test_lanes_share_the_memory_and_small_jobs_pass_one_that_waits(queue, monkeypatch, profile, declared):
    monkeypatch.setenv("EMBEDCORE_PROFILE", profile)
    monkeypatch.setattr(job_queue, "free_memory", lambda: (600 if profile == "local" else 9000) * MB)
    released = holding(queue, "run", Cost(60, 350 * MB))

    def read(job):
        try:
            require_memory(300 * MB, "Reading", "")
        except Exception:  # as a reader does, around its library
            return "taken for a bad file"
        return "after the run" if released.is_set() else "beside the run"

    large = queue.submit("large", read, "bo", Cost(1, 300 * MB) if declared else NEGLIGIBLE)
    assert ended(queue.submit("small", lambda job: 1, "cy", Cost(1, 150 * MB))).result == 1
    assert not large.ended and "waiting for other jobs to free memory" in large.note
    released.set()
    assert ended(large).result == "after the run"


def test_work_that_never_reports_is_stopped_and_the_lane_goes_on(hasty):
    unwound, told = threading.Event(), []

    def spin(job):
        try:
            while True:
                try:  # noqa: SIM105
                    sum(range(1000))
                except Exception:
                    pass
        finally:
            unwound.set()

    job = ended(hasty.submit("spin", spin, "ann", on_end=lambda job: told.append(job.error)))
    assert "was stopped, because it exceeded this server's limit" in job.error and told == [job.error]
    assert unwound.wait(30) and job.result is None
    assert ended(hasty.submit("next", lambda job: 2, "ann")).result == 2


def test_work_in_another_process_is_stopped_too(hasty):
    command = [sys.executable, "-S", "-c", "import time; time.sleep(60)"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:

        def wait(job):
            job.on_stop = process.kill
            return process.stdout.readline()

        assert "was stopped" in ended(hasty.submit("wait", wait, "ann")).error
        assert process.wait(30) != 0


def test_loading_a_library_is_neither_counted_nor_cut_short(hasty, tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text("import time\ntime.sleep(0.5)\nwhole = True")
    monkeypatch.syspath_prepend(tmp_path)
    assert ended(hasty.submit("load", lambda job: __import__("slow_library").whole, "ann")).result


def test_a_short_job_that_overruns_gives_up_its_lane(queue, monkeypatch):
    monkeypatch.setattr(job_queue, "DEMOTION_SECONDS", 0.05)
    released = holding(queue, "slow", NEGLIGIBLE)
    assert ended(queue.submit("next", lambda job: released.is_set(), "bo")).result is False
    released.set()
    assert ended(queue.submit("slow", id, "ann")).result is True


ROOT = Path(job_queue.__file__).parents[2]
ABOUT_COSTS = re.compile(r"Cost|Costing|NEGLIGIBLE|\w*_cost|cost_of|costs|QUEUE|job_queue")


def imports_and_calls(*folders):
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom | ast.Call):
                yield f"{path.relative_to(ROOT)}:{node.lineno}", node


def imported_names(node):
    return [getattr(node, "module", None) or "", *(alias.name for alias in getattr(node, "names", ()))]


def names_a_cost(node):
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) == "Request" or any(given.arg == "cost" for given in node.keywords)
    module, *names = imported_names(node)
    parts = [] if module.endswith("captions") else ".".join([module, *names]).split(".")
    return any(map(ABOUT_COSTS.fullmatch, parts))


def test_no_page_view_or_widget_names_a_cost_or_the_queue():
    folders = [f"embedui/{name}" for name in ("views", "walkthrough", "stepper", "widgets", "figures")]
    assert [place for place, node in imports_and_calls("pages", *folders) if names_a_cost(node)] == []
    assert any(names_a_cost(node) for _, node in imports_and_calls("embedui/queries"))


def test_the_queue_never_imports_streamlit():
    names = {name for _, node in imports_and_calls("embedui/jobs") for name in imported_names(node)}
    assert "threading" in names and not {name for name in names if name.startswith("streamlit")}
