"""How many threads the app's runs take, and how they share a hosted server with its pages."""

import os
import sys

import pytest

from embedcore.resources.cost import Cost
from embedui.jobs.job_queue import JobQueue
from embedui.session import runs


@pytest.mark.parametrize("cores", [1, 16])
def test_a_long_kernel_run_takes_two_threads_on_any_machine(animals, glosses, monkeypatch, cores):
    monkeypatch.setattr(runs, "cpu_count", lambda: cores)
    runs.require_within_limits(plan := runs.plan_for(glosses, "skipgram", {}))
    assert plan.threads == 2 and plan.is_repeatable
    for corpus, settings in [
        (animals, {}),
        (glosses, {"threads": 1}),
        (glosses, {"loss": "softmax"}),
        (glosses, {"dim": 500}),  # whose copies a hosted server could not hold
    ]:
        assert runs.plan_for(corpus, "skipgram", settings).threads == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only there has a thread a priority of its own")
def test_long_jobs_yield_to_the_pages_of_a_hosted_server(monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    queue, usual = JobQueue(), os.nice(0)
    jobs = [queue.submit(str(n), lambda job: os.nice(0), "visitor", Cost(n, 0)) for n in (1, 20)]
    assert all(job.finished.wait(30) for job in jobs)
    assert [job.result for job in jobs] == [usual, min(usual + 5, 19)]
    assert os.nice(0) == usual
