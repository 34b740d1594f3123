"""One bounded, fair queue for all heavy work, and an LRU cache of its results.

A job is named by the content of its request, so visitors who ask for the same thing share one job. It runs
for as long as somebody watches it. Each lane has a thread, so that a long run never holds up a short one.

Every job has a `Cost`: seconds, and peak bytes. The lane follows from that, and so does a refusal.
Jobs in different lanes share the memory, so one that does not fit beside the others waits for them.
"""

import dataclasses
import itertools
import logging
import math
import sys
import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from scipy import sparse

from embedcore.errors import Cancelled, InputError, Unsuited
from embedcore.messages import msg
from embedcore.resources.cost import NEGLIGIBLE, Cost, duration
from embedcore.resources.limits import CLAIM, limits, within_memory
from embedcore.resources.machine import free_memory
from embedcore.resources.memory_cache import RESULTS_BUDGET, Budget, MemoryCache
from embedcore.vectors.word_table import matrix_bytes
from embedui.jobs import process_tuning
from embedui.jobs.killable_thread import KillableThread

Lane = Literal["short", "middle", "long", "map", "encoder", "file"]
Costing = Cost | Callable[[], Cost]  # a function is called once, when the job is made, and not at each rerun
SHORT_SECONDS, LONG_SECONDS = 3, 8  # between them is a lane for what a page waits for, such as an SVD
DEMOTION_SECONDS = 10  # on a shared server, a short job that has taken this long gives up its lane
TIMEOUT_FACTOR = 1.2  # times the limit, at which a job is stopped: one admitted just under it should finish
MAX_WAITING = 200
MAX_WAITING_EACH = 12
MAX_RESULTS = 2000
GRACE_SECONDS = 45  # long enough for a reload or a dropped connection
ERROR_SECONDS = 60  # after this, a failed request may be tried again
AWAITING_MEMORY = msg("waiting for other jobs to free memory")
log = logging.getLogger(__name__)


@dataclass
class Watch:
    """One visitor's interest in a job. It lapses at `until` unless it is renewed."""

    until: float
    connected: Callable[[], bool] | None  # if given, the watch lasts while the visitor is on any page
    on_end: Callable[["Job"], None] | None = None  # called on the job's thread, before any page sees the end


@dataclass(eq=False)
class Job:
    key: str
    work: Callable[["Job"], Any] | None
    cost: Cost
    watchers: dict[str, Watch] = field(default_factory=dict)
    finished: threading.Event = field(default_factory=threading.Event)
    running: bool = False
    fraction: float = 0.0
    note: str = ""
    live: Any = None  # what the work wants shown while it runs
    result: Any = None
    error: str | None = None
    refusal: type[InputError] = InputError  # the kind of error
    ended: float = 0.0
    size: int = 0
    is_demoted: bool = False
    # For work in another process: whether its time does not count towards the timeout, and how to end it.
    is_clock_paused: Callable[[], bool] = lambda: False
    on_stop: Callable[[], None] = lambda: None

    @property
    def lane(self) -> Lane:
        if self.cost.own_lane:
            return self.cost.own_lane
        seconds = self.cost.seconds
        return "long" if seconds > LONG_SECONDS else "middle" if seconds > SHORT_SECONDS else "short"

    def is_wanted(self) -> bool:
        now = time.monotonic()
        for watch in list(self.watchers.values()):
            if watch.connected and watch.connected():
                watch.until = now + GRACE_SECONDS
        return any(watch.until > now for watch in list(self.watchers.values()))

    def report(self, fraction: float, note: str = "") -> None:
        """Called by the work as it goes. Raises Cancelled once nobody is waiting."""
        self.fraction, self.note = fraction, note
        if not self.is_wanted():
            raise Cancelled


class _AwaitMemory(BaseException):
    """A running job needs more memory than the others leave. No `except Exception` in a reader catches it."""


def size_of(value: Any) -> int:
    """Its memory in bytes. That of a long container is estimated from a sample."""
    if sparse.issparse(value):
        return matrix_bytes(value)
    if isinstance(getattr(value, "nbytes", None), int):
        return value.nbytes
    if hasattr(value, "state_dict"):  # a torch module
        return size_of(value.state_dict())
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict | list | tuple) and value:
        items = list(value.values() if isinstance(value, dict) else value)
        sample = items[:: math.ceil(len(items) / 50)]
        return sys.getsizeof(value) + sum(map(size_of, sample)) * len(items) // len(sample)
    return sys.getsizeof(value)


def resolve_cost(cost: Costing) -> Cost:
    return cost if isinstance(cost, Cost) else cost()


class JobQueue:
    def __init__(self, budget: Budget | None = None) -> None:
        """`budget` is the memory for results, if that is shared with another cache."""
        self._changed = threading.Condition()
        self._active: dict[str, Job] = {}
        self._done = MemoryCache(budget or Budget(RESULTS_BUDGET.max_bytes), MAX_RESULTS)
        self._served: dict[tuple[Lane, str], int] = {}  # when each waiting visitor last had a turn
        self._turns = itertools.count(1)
        self._lanes: set[Lane] = set()
        self._running: set[Job] = set()  # a job that is being stopped has ended, but still holds memory
        self._free = 0  # the memory that was free before any of those began
        self.make_room: Callable[[], None] = lambda: None  # called before a job that needs much memory

    def submit(
        self,
        key: str,
        work: Callable[[Job], Any],
        visitor: str,
        cost: Costing = NEGLIGIBLE,
        connected: Callable[[], bool] | None = None,
        on_end: Callable[[Job], None] | None = None,
    ) -> Job:
        """The job for this request: finished, shared or new. Submitting again renews the visitor's watch."""
        with self._changed:
            if (done := self._done.get(key)) and not (
                done.error and time.monotonic() - done.ended > ERROR_SECONDS
            ):
                return done
            if key not in self._active:
                self._require_room(visitor)
                job = Job(key, work, resolve_cost(cost))
                try:
                    job.cost.require_allowed()
                except InputError as error:
                    job.error = error.message
                    return self._end(job)
                self._active[key] = job
            job = self._active[key]
            earlier = job.watchers.get(visitor)
            connected = connected or (earlier and earlier.connected) or None
            job.watchers[visitor] = Watch(time.monotonic() + GRACE_SECONDS, connected, on_end)
            if job.lane not in self._lanes:
                self._start_worker(job.lane)
            self._changed.notify_all()
            return job

    def add_result(self, key: str, result: Any) -> Job:
        """A finished job, for a result that was found elsewhere."""
        with self._changed:
            return self._active.get(key) or self._end(
                Job(key, None, NEGLIGIBLE, result=result, size=size_of(result))
            )

    def __contains__(self, key: str) -> bool:
        return key in self._active or self._done.get(key) is not None

    def leave(self, key: str, visitor: str) -> None:
        """Drop a visitor's watch, and those of closed tabs: one may be theirs, from before a reload."""
        with self._changed:
            if job := self._active.get(key):
                job.watchers = {
                    other: watch
                    for other, watch in job.watchers.items()
                    if other != visitor and (watch.connected is None or watch.connected())
                }

    def leave_all_but(self, keys: Collection[str], visitor: str) -> None:
        """Drop the watches that a visitor's page no longer needs, but not the lasting ones."""
        with self._changed:
            for job in self._active.values():
                if job.key not in keys and (watch := job.watchers.get(visitor)) and not watch.connected:
                    del job.watchers[visitor]

    def place(self, job: Job) -> int:
        """How many jobs run before this one."""
        with self._changed:
            line = [other for other in self._running if other.lane == job.lane and not other.is_demoted]
            line += self._waiting_jobs(job.lane)
            return line.index(job) if job in line else 0

    def has_result(self, key: str) -> bool:
        job = self._done.get(key)
        return job is not None and not job.error

    def forget(self, key: str) -> None:
        """Drop a finished job, so that the next request does the work again."""
        with self._changed:
            self._done.discard(lambda other: other == key)

    def is_idle(self, lane: Lane | None = None) -> bool:
        with self._changed:
            return not any(lane in (None, job.lane) for job in self._active.values())

    def _require_room(self, visitor: str) -> None:
        waiting = [job for job in self._active.values() if not job.running and job.is_wanted()]
        if len(waiting) >= MAX_WAITING:
            raise InputError(
                "The server is busy: its queue of {most} jobs is full. Try again soon.", most=MAX_WAITING
            )
        if sum(visitor in job.watchers for job in waiting) >= MAX_WAITING_EACH:
            raise InputError(
                "You have {most} jobs waiting, which is the limit. Wait for some of them to finish.",
                most=MAX_WAITING_EACH,
            )

    def _waiting_jobs(self, lane: Lane) -> list[Job]:
        """In round-robin order over visitors, starting with the one who was served longest ago."""
        ahead: dict[str, int] = {}
        ranks: dict[Job, tuple[int, int]] = {}
        for job in self._active.values():
            if job.lane == lane and not job.running and job.watchers:
                ranks[job] = min((ahead.get(v, 0), self._served.get((lane, v), 0)) for v in job.watchers)
                ahead |= {visitor: ahead.get(visitor, 0) + 1 for visitor in job.watchers}
        return sorted(ranks, key=ranks.__getitem__)

    def _take(self, lane: Lane) -> Job:
        with self._changed:
            while True:
                for job in [job for job in self._active.values() if not job.running and not job.is_wanted()]:
                    del self._active[job.key]
                    job.finished.set()
                line = self._waiting_jobs(lane)
                if line and not self._running:
                    self._free = free_memory()
                for job in line:
                    job.note = "" if self._fits(job) else AWAITING_MEMORY
                for job in (job for job in line if not job.note):
                    job.running = True
                    self._running.add(job)
                    self._served |= {(lane, visitor): next(self._turns) for visitor in job.watchers}
                    return job
                if not line:
                    self._served = {key: turn for key, turn in self._served.items() if key[0] != lane}
                self._changed.wait()

    def _fits(self, job: Job) -> bool:
        """Whether it fits in memory beside the running jobs. One that never could starts, to be refused."""
        needed, room = job.cost.peak_bytes, min(self._free, limits().running_bytes or math.inf)
        held = sum(other.cost.peak_bytes for other in self._running if other is not job)
        return needed + held <= room or needed > room or needed <= NEGLIGIBLE.peak_bytes

    def _claim(self, job: Job, needed: float) -> None:
        if needed > job.cost.peak_bytes:
            with self._changed:
                job.cost = dataclasses.replace(job.cost, peak_bytes=needed)
                if not self._fits(job):
                    raise _AwaitMemory

    def _start_worker(self, lane: Lane) -> None:
        self._lanes.add(lane)
        threading.Thread(target=self._serve, args=(lane,), name=f"jobs-{lane}", daemon=True).start()

    def _serve(self, lane: Lane) -> None:
        if lane in ("middle", "long", "encoder"):
            process_tuning.lower_thread_priority()
        while self._run(self._take(lane)):
            pass

    def _run(self, job: Job) -> bool:
        """Returns whether this thread still serves the lane."""
        if limit := limits().run_seconds:
            self._run_with_timeout(job, limit)
        else:
            self._record_outcome(job, partial(self._work, job))
        process_tuning.trim_heap()
        with self._changed:
            was_demoted, job.is_demoted, job.running = job.is_demoted, False, False
            self._running.remove(job)
            self._changed.notify_all()
        return not was_demoted

    def _work(self, job: Job) -> Any:
        assert job.work
        if job.cost.peak_bytes > NEGLIGIBLE.peak_bytes:
            self.make_room()
        job.cost.require_memory()
        listening = CLAIM.set(partial(self._claim, job))
        try:
            with within_memory():
                return job.work(job)
        finally:
            CLAIM.reset(listening)

    def _run_with_timeout(self, job: Job, limit: float) -> None:
        thread, first = KillableThread(partial(self._work, job)), min(DEMOTION_SECONDS, limit)
        if not thread.ends_within(first, lambda: job.is_clock_paused()):
            self._demote(job)
        if thread.ends_within(TIMEOUT_FACTOR * limit - first, lambda: job.is_clock_paused()):
            return self._record_outcome(job, thread.outcome)
        job.error = msg(
            "{work} was stopped, because it exceeded this server's limit of {limit}. {advice}",
            work=job.cost.work,
            limit=duration(limit),
            advice=job.cost.less_time,
        )
        self._notify_and_end(job)
        thread.stop(job.on_stop)

    def _demote(self, job: Job) -> None:
        """A short job has overrun, so a new thread takes its lane. Only one job at a time is demoted."""
        with self._changed:
            if job.lane == "short" and not any(other.is_demoted for other in self._running):
                job.is_demoted = True
                self._start_worker(job.lane)

    def _record_outcome(self, job: Job, outcome: Callable[[], Any]) -> None:
        try:
            job.result = outcome()
            job.size = size_of(job.result)
        except (Cancelled, _AwaitMemory):  # back in line, where it is dropped if nobody is waiting
            job.fraction, job.note, job.live = 0.0, "", None
            return
        except InputError as error:
            job.refusal = Unsuited if isinstance(error, Unsuited) else InputError
            job.error = error.message
        except Exception as error:
            log.exception("The job %s failed", job.key)
            job.error = msg(
                "This job failed with an unexpected error ({kind}: {cause}).",
                kind=type(error).__name__,
                cause=str(error),
            )
        self._notify_and_end(job)

    def _notify_and_end(self, job: Job) -> None:
        for watch in list(job.watchers.values()):
            try:
                if watch.on_end:
                    watch.on_end(job)
            except Exception:  # the lane must go on
                log.exception("Keeping the result of the job %s failed", job.key)
        self._end(job)

    def _end(self, job: Job) -> Job:
        with self._changed:
            job.work, job.live, job.ended, job.watchers = None, None, time.monotonic(), {}
            self._active.pop(job.key, None)
            self._done.put(job.key, job, job.size)
            job.finished.set()
        return job


QUEUE = JobQueue(RESULTS_BUDGET)
