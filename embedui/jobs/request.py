"""A `Request` for work, and the `job` decorator, which declares how a function's calls become requests."""

import hashlib
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property, partial, wraps
from typing import Any, Generic, Literal, ParamSpec, TypeVar

import numpy as np

from embedcore.methods.base import Plan
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.resources.limits import MB
from embedcore.resources.memory_cache import Budget, MemoryCache
from embedcore.vectors.vectors import Vectors
from embedui.jobs import disk_cache
from embedui.jobs.costs import input_cost
from embedui.jobs.job_queue import QUEUE, Costing, Job, resolve_cost, size_of

P = ParamSpec("P")
T = TypeVar("T")
Inline = bool | Literal["if_quick"]
QUICK_SECONDS = 0.1
# Figures come and go quickly, so they have a cache of their own, where they never evict a run.
_inline_results = MemoryCache(Budget(lambda: 24 * MB), max_entries=200)
_current: ContextVar[Job] = ContextVar("job")


def current_job() -> Job:
    """Within a queued job's function: the job, whose `report` shows progress and lets it be cancelled."""
    return _current.get()


@dataclass(frozen=True)
class Request(Generic[T]):
    label: str  # a message that says what is being done, such as "Training skip-gram"
    content: tuple[object, ...]  # all that the result depends on; its repr is hashed
    work: Callable[[Job], T]  # in the queue it runs on another thread, so it must not call Streamlit
    cost: Costing
    personal: Callable[[T], T] = lambda shared: shared  # adds what is this visitor's own to the result
    on_cancel: Callable[[], None] = lambda: None
    public: bool = False  # the result derives from the catalogue's data alone
    persist: bool = False  # a public result that is also cached on disk, as JSON
    inline: Inline = False

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(repr(self.content).encode()).hexdigest()[:24]

    @property
    def has_result(self) -> bool:
        return QUEUE.has_result(self.key)

    def estimate(self) -> Cost:
        return resolve_cost(self.cost)

    def submit(
        self,
        visitor: str,
        connected: Callable[[], bool] | None = None,
        on_end: Callable[[Job], None] | None = None,
    ) -> Job:
        """Start the work, or join it. A result on disk is returned at once, whatever the queue holds."""
        if self.persist and self.key not in QUEUE and (stored := self._stored()):
            return QUEUE.add_result(self.key, stored[0])
        return QUEUE.submit(self.key, self.run, visitor, self._queued_cost, connected, on_end)

    def leave(self, visitor: str) -> None:
        """Stop waiting. The work itself ends only if nobody else waits for it."""
        QUEUE.leave(self.key, visitor)

    def forget(self) -> None:
        """Drop the result or error in memory, so that the work is done again."""
        QUEUE.forget(self.key)

    def run(self, job: Job) -> T:
        token = _current.set(job)
        try:
            result = self.work(job)
        finally:
            _current.reset(token)
        if self.public:
            disk_cache.mark_public(result)
        if self.persist:
            disk_cache.store(self.key, result)
        return result

    def runs_inline(self) -> bool:
        if self.inline == "if_quick":
            cost = self.estimate()
            return cost.seconds <= QUICK_SECONDS and cost.peak_bytes <= NEGLIGIBLE.peak_bytes
        return self.inline

    def run_inline(self, language: Hashable) -> T:
        """On the caller's thread. Such work may draw text, so its result is cached for each language."""
        job = Job(self.key, None, NEGLIGIBLE)
        if self.inline == "if_quick":
            return self.run(job)
        if (found := _inline_results.get((self.key, language))) is None:
            found = (self.persist and self._stored()) or (self.run(job),)
            _inline_results.put((self.key, language), found, size_of(found))
        return found[0]

    def _stored(self) -> tuple[T] | None:
        if stored := disk_cache.load(self.key):
            disk_cache.mark_public(stored[0])
        return stored

    def _queued_cost(self) -> Cost:
        """The cost of work that may run inline leaves out a job's own overhead."""
        return self.estimate().plus(0, NEGLIGIBLE.peak_bytes if self.inline else 0)


def job(
    label: str | Callable[..., str] = "",
    *,
    cost: Cost | Callable[..., Cost] = input_cost,
    key: Callable[..., tuple[object, ...]] | None = None,
    public: Callable[..., bool] | None = None,
    persist: Callable[..., bool] | None = None,
    inline: Inline = False,
) -> Callable[[Callable[P, T]], Callable[P, Request[T]]]:
    """Makes a function return a `Request` for its result. Each callable here gets the function's arguments.

    label: the message on the progress bar.
    cost: by default, that of a few passes over the arguments.
    key: all that the result depends on, where `content_of` cannot name the arguments.
    public: whether the arguments hold nothing of a visitor's. The result is then public too.
    persist: likewise, and the result is then cached on disk. Its tuples come back from there as lists.
    inline: True runs it on the page's thread, where it may await other requests. "if_quick" does so only
        when its cost is slight.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, Request[T]]:
        @wraps(function)
        def request(*args: P.args, **kwargs: P.kwargs) -> Request[T]:
            named: Any = key(*args, **kwargs) if key else (*args, *kwargs, *kwargs.values())
            persists = bool(persist and persist(*args, **kwargs))
            return Request(
                label if isinstance(label, str) else label(*args, **kwargs),
                (function.__module__, function.__qualname__, *map(content_of, named)),
                lambda job: function(*args, **kwargs),
                cost if isinstance(cost, Cost) else partial(cost, *args, **kwargs),
                public=persists or bool(public and public(*args, **kwargs)),
                persist=persists,
                inline=inline,
            )

        return request

    return decorate


def content_of(argument: Any) -> object:
    """What stands for an argument in a request's key: a digest of data, and otherwise the value itself."""
    if isinstance(argument, list | tuple):
        is_plain = set(map(type, argument)) <= {str, int, float, tuple}  # long lists of words or pairs
        return argument if is_plain else list(map(content_of, argument))
    if isinstance(argument, np.ndarray):
        data = np.ascontiguousarray(argument).data
        return argument.shape, argument.dtype.str, hashlib.sha256(data).hexdigest()
    if isinstance(argument, Plan):
        return argument.key
    if isinstance(argument, Vectors):  # a result may carry their source's name
        return argument.digest, argument.origin.source
    # A result may carry a corpus's name or its sentences as written.
    return getattr(argument, "text_digest", None) or getattr(argument, "digest", argument)
