"""Corpora and training runs as requests to the job queue. A recipe names a run in a URL."""

import contextlib
import copy
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from embedcore.datasets import downloads
from embedcore.datasets.catalogue import CATALOGUE, catalogue_corpus
from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg
from embedcore.methods import estimate
from embedcore.methods.plan import Plan
from embedcore.methods.registry import METHODS
from embedcore.methods.train import execute
from embedcore.record import metadata
from embedcore.resources import storage
from embedcore.resources.cost import Cost, duration
from embedcore.resources.limits import PROFILES, limits
from embedcore.resources.machine import cpu_count
from embedcore.resources.threads import single_threaded_blas
from embedcore.text.corpus import Corpus, renamed
from embedcore.text.preparation import differences_from_default
from embedcore.training.loop import Progress
from embedcore.vectors.loading import load_vectors
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.item import Item
from embedcore.workspace.run_spec import RunSpec
from embedui.frame.awaiting import await_result
from embedui.frame.streamlit_internals import server_log
from embedui.jobs import costs, disk_cache
from embedui.jobs.job_queue import Job
from embedui.jobs.request import Request, job
from embedui.session import page_sources, run_manager, session_workspace

DEFAULT = "glosses:skipgram"
PREVIEW_SECONDS = 0.5
TOKENS_FOR_TWO_THREADS = 1_000_000


class Recipe(RunSpec):
    """A run as the pages use it: its label, its text and its vectors."""

    @property
    def label(self) -> str:
        return self.described(with_corpus=True)

    def described(self, with_corpus: bool) -> str:
        """The settings in which it differs from the visitor's like runs come first."""
        common = _common_settings(f"{self.corpus}:{self.method}:")
        names = sorted(self.settings, key=lambda name: (name in common, name))
        details = [name if self.settings[name] is True else f"{name} {self.settings[name]}" for name in names]
        details += [msg("subset of {tokens:,} tokens", tokens=self.tokens)] if self.tokens else []
        details += [msg("from ({earlier})", earlier=self.earlier_label)] if self.init else []
        label = METHODS[self.method].label
        if with_corpus:
            label = msg("{method} · {corpus}", method=label, corpus=corpus_label(self.corpus))
        return msg("{run} · {settings}", run=label, settings=details) if details else label

    def text(self) -> Corpus:
        corpus = need_corpus(self.corpus)
        return await_result(_subset(corpus, self.tokens)) if self.tokens else corpus

    @property
    def earlier_label(self) -> str:
        return (
            run_label(self.init)
            if ":" in self.init
            else session_workspace.get_session().name_of(self.init) or session_workspace.UNKNOWN_LABEL
        )

    def earlier(self) -> Vectors | None:
        """The vectors that it goes on from."""
        if not self.init:
            return None
        if ":" in self.init:
            return Recipe.parse(self.init).vectors()
        return session_workspace.get_session().need_vectors(self.init)

    def plan(self) -> Plan:
        return plan_for(self.text(), self.method, self.settings, self.earlier())

    def within_a_minute(self) -> "Recipe":
        """On a subset, if the model has no kernel and the whole corpus would take longer."""
        given = sorted(self.settings.items())
        return replace(self, tokens=await_result(_quick_subset(need_corpus(self.corpus), self.method, given)))

    def request(self) -> Request[Vectors]:
        request = run_request(self.plan())
        return replace(
            request,
            on_cancel=partial(run_manager.cancel, session_workspace.get_session().workspace, request.key),
        )

    def vectors(self, lasting: bool = False, live: Callable[["LiveProgress"], None] | None = None) -> Vectors:
        """As the workspace keeps them, or else built. Until then: progress and NotReady."""
        stored = session_workspace.get_session().stored_run(str(self), run_label(str(self)))
        vectors = await_result(self.request(), lasting, live) if stored is None else stored
        page_sources.add_vectors(str(self))
        return vectors


def _common_settings(start: str) -> set[str]:
    """The names of those that have one value in all the workspace's runs whose id starts so."""
    ids = (
        item.id
        for item in session_workspace.get_session().workspace.items("run")
        if item.id.startswith(start)
    )
    given = [set(run.removeprefix(start).split(",")) for run in ids]
    return {setting.partition("=")[0] for setting in set.intersection(*given)} if given else set()


def run_label(run: str, with_corpus: bool = True) -> str:
    """The name that the visitor gave it, or else its settings."""
    spec, own = Recipe.parse(run), session_workspace.get_session()
    if own.name_of(str(spec)):
        return own.numbered(str(spec), lambda item: item.name)
    return spec.described(with_corpus)


@job(msg("Taking a subset"), public=lambda corpus, tokens: disk_cache.is_public(corpus))
def _subset(corpus: Corpus, tokens: int) -> Corpus:
    return corpus.subset(tokens)


@job(msg("Sizing the run"))
def _quick_subset(corpus: Corpus, method: str, given: list[tuple[str, Any]]) -> int | None:
    tokens = estimate.quick_subset(corpus, method, {"threads": 1} | dict(given))
    return tokens if tokens and tokens < corpus.token_count else None


def corpus_label(name: str) -> str:
    if name in CATALOGUE:
        return name
    item = session_workspace.get_session().workspace.get(name)
    return (
        session_workspace.get_session().numbered(name, _with_preparation)
        if item and item.kind == "corpus"
        else session_workspace.UNKNOWN_LABEL
    )


def _with_preparation(item: Item) -> str:
    own, differences = (
        session_workspace.get_session().name_of(item.id),
        differences_from_default(item.about.get("preparation", {})),
    )
    return msg("{name} ({options})", name=own, options=differences) if differences else own


def corpus_request(name: str) -> Request[Corpus]:
    if name not in CATALOGUE:
        raise unknown_choice(msg("corpus"), name, CATALOGUE)
    if CATALOGUE[name].download and not downloads.is_present(name):
        raise InputError(
            "{name} is not on this machine yet. Download it under Course data, on the Your files page.",
            name=name,
        )
    return Request(
        msg("Reading {name}", name=name),
        ("corpus", name),
        lambda job: catalogue_corpus(name),
        costs.BUILT_IN_DATA,
        public=True,
    )


def need_corpus(name: str) -> Corpus:
    if not name.startswith(session_workspace.PRIVATE):
        # A lesson is a few sentences: reading it here keeps it from ever waiting in the queue.
        return (
            disk_cache.mark_public(catalogue_corpus(name))
            if name in CATALOGUE and CATALOGUE[name].lesson
            else await_result(corpus_request(name))
        )
    if name not in session_workspace.get_session().corpora:
        raise session_workspace.missing_upload_error()
    return session_workspace.get_session().corpora[name]


def plan_for(corpus: Corpus, method: str, settings: dict[str, Any], init: Vectors | None = None) -> Plan:
    """Unless asked otherwise, the threads never depend on the machine, so that a link gives the same numbers.

    A long run of a kernel takes two, if a hosted server could hold their copies of the vectors.
    """
    plan = Plan.of(corpus, method, {"threads": 1} | settings, init)
    if "threads" in settings or not plan.has_kernel or corpus.token_count < TOKENS_FOR_TWO_THREADS:
        return plan
    shared = Plan.of(corpus, method, settings | {"threads": 2}, init)
    return shared if shared.peak_bytes <= (PROFILES["hosted"].run_bytes or 0) else plan


def max_threads() -> int:
    return max(cpu_count(), 2)


def require_within_limits(*plans: Plan) -> None:
    if any(plan.threads > max_threads() for plan in plans):
        raise InputError("The limit on threads on this machine is {most}.", most=max_threads())
    estimate.cost_of(*plans).require_allowed()


@dataclass
class LiveProgress:
    """A run in progress, for pages to show."""

    progress: Progress
    vectors: Vectors
    epochs: list[float]
    losses: list[float]


def run_request(plan: Plan) -> Request[Vectors]:
    """Slow, repeatable runs on public text are also kept on disk. Visitors' own never are."""
    inputs = [plan.corpus, *([plan.start.earlier] if plan.start else [])]
    is_public = disk_cache.is_public(*inputs)
    on_disk = is_public and plan.threads <= 2 and "dim" in plan.used_settings
    name = f"{plan.key}-{metadata.versions_digest()}.safetensors"

    def build(job: Job) -> Vectors:
        if on_disk and (stored := storage.read_cached(name, load_vectors)):
            return stored
        require_within_limits(plan)
        if plan.is_predictive:
            server_log(__name__).info("Training run %s: %s", plan.key, plan.method)
        job.report(0, msg("preparing the model") if plan.is_predictive else msg("computing the matrix"))
        # Others with the same text share the result and any refusal, so neither may hold this one's name.
        nameless = plan if is_public else replace(plan, corpus=renamed(plan.corpus, msg("this corpus")))
        # After each look at the run, BLAS's other threads would spin on the kernel's cores.
        with single_threaded_blas() if plan.has_kernel else contextlib.nullcontext():
            vectors = execute(nameless, _ProgressReporter(job, plan))
        if is_public or not limits().run_seconds:  # one visitor's odd text must not get others refused
            estimate.calibrate(plan, vectors.origin.seconds or 0)
        if on_disk and (vectors.origin.seconds or 0) > 1:
            storage.write_cached(name, vectors.save)
        return vectors

    def cost() -> Cost:
        building = estimate.cost_of(plan)
        return replace(building, seconds=1) if on_disk and storage.is_cached(name) else building

    names = {"method": plan.definition.label, "corpus": plan.corpus.name}
    label = (
        msg("Training {method} on {corpus}", **names)
        if plan.is_predictive
        else msg("Building {method} on {corpus}", **names)
    )
    return Request(
        label, ("run", plan.key), build, cost, partial(_with_own_origin, plan.corpus), public=is_public
    )


def _with_own_origin(corpus: Corpus, shared: Vectors) -> Vectors:
    """Two visitors can reach the same tokens by other names and word lists. Neither may see the other's."""
    if (shared.origin.source, shared.origin.preparation) == (corpus.name, corpus.preparation):
        return shared
    own = copy.copy(shared)
    own.origin = replace(shared.origin, source=corpus.name, preparation=corpus.preparation)
    vars(own).update(digest=shared.digest, norms=shared.norms)  # which would be computed at every rerun
    return own


class _ProgressReporter:
    """Turns the loop's reports into a job's progress."""

    def __init__(self, job: Job, plan: Plan) -> None:
        self.job, self.words, self.peeked = job, plan.words, 0.0
        self.epochs: list[float] = []
        self.losses: list[float] = []

    def __call__(self, progress: Progress) -> None:
        self.epochs.append(progress.epoch)
        self.losses.append(progress.loss)
        is_due = time.monotonic() > self.peeked
        # The note changes along with the figures under it, so that the two never disagree.
        self.job.report(progress.fraction, _progress_note(progress) if is_due else self.job.note)
        if is_due:
            started = time.monotonic()
            with contextlib.suppress(InputError):  # a run about to diverge has no vectors to show
                stride = len(self.epochs) // 400 + 1
                vectors = Vectors(self.words, progress.embeddings())
                self.job.live = LiveProgress(progress, vectors, self.epochs[::stride], self.losses[::stride])
            self.peeked = time.monotonic() + max(PREVIEW_SECONDS, 30 * (time.monotonic() - started))


def _progress_note(progress: Progress) -> str:
    return msg(
        "{time} left, {speed:,.0f} tokens/s on {device}",
        time=duration(progress.seconds_left),
        speed=progress.tokens_per_second,
        device=progress.device,
    )
