"""What follows from a RunSpec: its label, its corpus, its Plan and the request that trains it."""

import contextlib
import copy
import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from embedcore.datasets import downloads
from embedcore.datasets.catalogue import CATALOGUE, catalogue_corpus
from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg
from embedcore.methods import estimate
from embedcore.methods.base import Plan
from embedcore.methods.registry import METHODS, SPECS, make_plan
from embedcore.methods.train import execute
from embedcore.record import metadata
from embedcore.record.metadata import CorpusMetadata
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
from embedcore.workspace.item import Item, is_private
from embedcore.workspace.run_spec import RunSpec
from embedui.frame.awaiting import await_result
from embedui.frame.streamlit_internals import server_log
from embedui.jobs import costs, disk_cache
from embedui.jobs.job_queue import Job
from embedui.jobs.request import Request, job
from embedui.session.session_workspace import UNKNOWN_LABEL, get_session, missing_upload_error

DEFAULT = "glosses:skipgram"
PREVIEW_SECONDS = 0.5
TOKENS_FOR_TWO_THREADS = 1_000_000


def run_label(spec: RunSpec, with_corpus: bool = True) -> str:
    """The name that the visitor gave the run, or else its settings."""
    session, run = get_session(), str(spec)
    if session.name_of(run):
        return session.numbered(run, lambda item: item.name)
    return settings_label(spec, with_corpus)


def settings_label(spec: RunSpec, with_corpus: bool = True) -> str:
    """The settings that differ among the visitor's runs of this method and corpus come first."""
    common = spec.common_settings(item.id for item in get_session().workspace.items("run"))
    names = sorted(spec.settings, key=lambda name: (name in common, name))
    details = [setting_label(name, spec.settings[name]) for name in names]
    details += [msg("subset of {tokens:,} tokens", tokens=spec.tokens)] if spec.tokens else []
    details += [msg("continued from ({earlier})", earlier=init_label(spec))] if spec.init else []
    label = METHODS[spec.method].label
    if with_corpus:
        label = msg("{method} · {corpus}", method=label, corpus=corpus_label(spec.corpus))
    return msg("{run} · {settings}", run=label, settings=details) if details else label


def setting_label(name: str, value: object) -> str:
    if value is True:
        return msg("{setting:lower}", setting=SPECS[name].label)
    return msg("{setting:lower} {value}", setting=SPECS[name].label, value=value)


def init_label(spec: RunSpec) -> str:
    """The label of the vectors from which a run continues training."""
    if earlier := spec.init_spec:
        return run_label(earlier)
    return get_session().name_of(spec.init) or UNKNOWN_LABEL


def corpus_label(name: str) -> str:
    if name in CATALOGUE:
        return CATALOGUE[name].title
    item = get_session().workspace.get(name)
    return (
        get_session().numbered(name, _with_preparation) if item and item.kind == "corpus" else UNKNOWN_LABEL
    )


def _with_preparation(item: Item) -> str:
    name = get_session().name_of(item.id)
    differences = differences_from_default(item.about.get("preparation", {}))
    return msg("{name} ({options})", name=name, options=differences) if differences else name


def corpus_request(name: str) -> Request[Corpus]:
    if name not in CATALOGUE:
        raise unknown_choice(msg("corpus"), name, CATALOGUE)
    if CATALOGUE[name].download and not downloads.is_present(name):
        raise InputError(
            "{name} is not on this machine yet. Download it under Course data, on the Your files page.",
            name=corpus_label(name),
        )
    return Request(
        msg("Reading {name}", name=corpus_label(name)),
        ("corpus", name),
        lambda job: catalogue_corpus(name),
        costs.BUILT_IN_DATA,
        public=True,
    )


def need_corpus(name: str) -> Corpus:
    if not is_private(name):
        # A lesson is a few sentences: reading it here keeps it from ever waiting in the queue.
        return (
            disk_cache.mark_public(catalogue_corpus(name))
            if name in CATALOGUE and CATALOGUE[name].lesson
            else await_result(corpus_request(name))
        )
    if name not in get_session().corpora:
        raise missing_upload_error()
    return get_session().corpora[name]


@job(msg("Taking a subset"), public=lambda corpus, tokens: disk_cache.is_public(corpus))
def _subset(corpus: Corpus, tokens: int) -> Corpus:
    return corpus.subset(tokens)


@job(msg("Estimating the training time"))
def _quick_subset(corpus: Corpus, method: str, given: list[tuple[str, Any]]) -> int | None:
    tokens = estimate.quick_subset(corpus, method, {"threads": 1} | dict(given))
    return tokens if tokens and tokens < corpus.token_count else None


def training_corpus(spec: RunSpec) -> Corpus:
    corpus = need_corpus(spec.corpus)
    return await_result(_subset(corpus, spec.tokens)) if spec.tokens else corpus


def corpus_metadata(spec: RunSpec) -> CorpusMetadata:
    return CorpusMetadata.of(need_corpus(spec.corpus), training_corpus(spec))


def within_a_minute(spec: RunSpec) -> RunSpec:
    """The run on a subset, if its model has no kernel and the whole corpus would take longer."""
    given = sorted(spec.settings.items())
    return replace(spec, tokens=await_result(_quick_subset(need_corpus(spec.corpus), spec.method, given)))


def plan_for(corpus: Corpus, method: str, settings: dict[str, Any], init: Vectors | None = None) -> Plan:
    """Unless asked otherwise, the threads never depend on the machine, so that a link gives the same numbers.

    A long run of a kernel takes two, if a hosted server could hold their copies of the vectors.
    """
    plan = make_plan(corpus, method, {"threads": 1} | settings, init)
    if "threads" in settings or not plan.has_kernel or corpus.token_count < TOKENS_FOR_TWO_THREADS:
        return plan
    shared = make_plan(corpus, method, settings | {"threads": 2}, init)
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
            stored.origin = replace(stored.origin, source=plan.corpus.name)  # a file holds no title
            return stored
        require_within_limits(plan)
        if plan.is_predictive:
            server_log(__name__).info("Training run %s: %s", plan.key, plan.method)
        job.report(0, msg("preparing the model") if plan.is_predictive else msg("computing the matrix"))
        # Others with the same text share the result and any refusal, so neither may hold this corpus's name.
        nameless = plan if is_public else replace(plan, corpus=renamed(plan.corpus, msg("this corpus")))
        # After each preview, BLAS's other threads would spin on the kernel's cores.
        with single_threaded_blas() if plan.has_kernel else contextlib.nullcontext():
            vectors = execute(nameless, _ProgressReporter(job, plan))
        if is_public or not limits().run_seconds:  # one visitor's text must not skew others' estimates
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
    """Visitors with the same tokens share a result, but must not see each other's names or word lists."""
    if (shared.origin.source, shared.origin.preparation) == (corpus.name, corpus.preparation):
        return shared
    own = copy.copy(shared)
    own.origin = replace(shared.origin, source=corpus.name, preparation=corpus.preparation)
    vars(own).update(digest=shared.digest, norms=shared.norms)  # which would be computed at every rerun
    return own


class _ProgressReporter:
    """Turns the loop's reports into a job's progress."""

    def __init__(self, job: Job, plan: Plan) -> None:
        self.job, self.words, self.next_preview = job, plan.words, 0.0
        self.epochs: list[float] = []
        self.losses: list[float] = []

    def __call__(self, progress: Progress) -> None:
        self.epochs.append(progress.epoch)
        self.losses.append(progress.loss)
        is_due = time.monotonic() > self.next_preview
        # The note changes along with the figures under it, so that the two never disagree.
        self.job.report(progress.fraction, _progress_note(progress) if is_due else self.job.note)
        if is_due:
            started = time.monotonic()
            with contextlib.suppress(InputError):  # a run about to diverge has no vectors to show
                stride = len(self.epochs) // 400 + 1
                vectors = Vectors(self.words, progress.embeddings())
                self.job.live = LiveProgress(progress, vectors, self.epochs[::stride], self.losses[::stride])
            self.next_preview = time.monotonic() + max(PREVIEW_SECONDS, 30 * (time.monotonic() - started))


def _progress_note(progress: Progress) -> str:
    return msg(
        "{time} left, {speed:,.0f} tokens/s on {device}",
        time=duration(progress.seconds_left),
        speed=progress.tokens_per_second,
        device=progress.device,
    )
