"""Starts, tracks and stops the work that outlives a page.

A workspace's runs train on with every tab closed, and are stored as they end. A run that a link names, or a
view's long job, is not stored: it goes on while its tab is open.
"""

import contextlib
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal, TypeVar

from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.methods.base import Plan
from embedcore.record.metadata import CorpusMetadata, RunMetadata
from embedcore.resources.limits import limits
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.base import Workspace
from embedcore.workspace.item import is_private
from embedcore.workspace.run_spec import RunSpec, dependencies_of, is_run_id
from embedui.frame import awaiting, tab_state, toasts, url
from embedui.jobs.job_queue import QUEUE, Job
from embedui.jobs.request import Request
from embedui.session import page_sources, runs
from embedui.session.session_workspace import SessionWorkspace, get_session

T = TypeVar("T")
RunState = Literal["finished", "under way", "interrupted", "seen"]  # not translated
ACTIVE: RunState = "under way"  # not translated
MAX_SEEN = 30

# Shared by all tabs, and keyed by workspace and run id.
_active: dict[tuple[Workspace, str], tuple[Job, Callable[[Job], str]]] = {}  # the job, and what stores it
_errors: dict[tuple[Workspace, str], str] = {}  # that the owner has not been shown yet
_lock = threading.Lock()


class RunManager:
    """One tab's handle on its workspace's runs."""

    def __init__(self, session: SessionWorkspace) -> None:
        self.session, self.workspace = session, session.workspace
        self.seen: list[str] = []  # runs that a link or a lesson showed; opening a page stores nothing
        self.followed: str | None = None  # the run that this tab last started or watched
        self._linked_run, self._linked_key = "", ""  # the seen run that this tab keeps training, and its job
        self._lasting_key = ""  # the job of `await_lasting`

    @property
    def run_ids(self) -> list[str]:
        """The latest first: those of the workspace, then those that were only seen."""
        saved = [item.id for item in reversed(self.workspace.items("run"))]
        return saved + [run for run in self.seen if run not in saved]

    @property
    def active(self) -> dict[str, Job]:
        """The workspace's runs that are training or queued, the oldest first."""
        return _jobs_of(self.workspace)

    @property
    def unfinished(self) -> str | None:
        """The active run that this tab follows, or else the workspace's latest."""
        active = self.active
        return self.followed if self.followed in active else next(reversed(active), None)

    def state_of(self, run: str) -> RunState:
        is_active = (self.workspace, run) in _active  # read first, as a run is stored before it leaves
        if not (item := self.workspace.get(run)):
            return "seen"
        if is_active:
            return ACTIVE
        return "finished" if item.size or item.about.get("finished") else "interrupted"

    def initial_vectors(self, spec: RunSpec) -> Vectors | None:
        """The vectors from which a run continues training."""
        if earlier := spec.init_spec:
            return self.vectors(earlier)
        return self.session.need_vectors(spec.init) if spec.init else None

    def plan(self, spec: RunSpec) -> Plan:
        corpus = runs.training_corpus(spec)
        return runs.plan_for(corpus, spec.method, spec.settings, self.initial_vectors(spec))

    def request(self, spec: RunSpec) -> Request[Vectors]:
        request = runs.run_request(self.plan(spec))
        return replace(request, on_cancel=partial(self._cancel, request.key))

    def vectors(
        self, spec: RunSpec, lasting: bool = False, live: Callable[[runs.LiveProgress], None] | None = None
    ) -> Vectors:
        """The stored result, or else a trained one. Until then, draws progress and raises NotReady."""
        stored = self.session.stored_run(str(spec), runs.run_label(spec))
        vectors = awaiting.await_result(self.request(spec), lasting, live) if stored is None else stored
        page_sources.add_vectors(str(spec))
        return vectors

    def start(self, spec: RunSpec, name: str = "") -> None:
        """Save a run and make it current. It queues behind the active runs."""
        request = self.request(spec)
        self._keep_linked("", request.key)
        awaiting.resume(request)
        self.save(spec, name)
        self.session.make_current(str(spec))

    def save(self, spec: RunSpec, name: str = "") -> None:
        """Add a run to the workspace, and train it unless its result is stored."""
        run, workspace = str(spec), self.workspace
        RunSpec.parse(run)  # refuses an id that no link could open, such as too long a chain
        try:
            if (stored := self.session.stored_run(run, "")) is not None:
                workspace.fill(run, stored)  # its file may have been damaged since it was loaded
        except InputError:  # it is damaged, so it is trained again
            name = name or self.session.name_of(run)
            workspace.delete(run)
        is_new = not workspace.get(run)
        try:
            item = workspace.add(run, "run", None, about={"label": "".join(runs.settings_label(spec))})
            if name:
                workspace.update(run, name)
        except InputError as error:
            toasts.toast(
                sentences(error.message, msg("The run stays in this tab until you reload the page.")),
                lasting=True,
            )
            return self.add_seen(run)
        self.followed = run
        if item.size:
            return
        try:
            self._submit(spec)
        except InputError:
            if is_new:
                workspace.delete(run)
            raise

    def watch(self, spec: RunSpec) -> None:
        """Follow the run that the Train page shows. An interrupted one starts again."""
        run = str(spec)
        state = self.state_of(run)
        if state == ACTIVE:
            self.followed = run
        if state in (ACTIVE, "finished") or awaiting.is_cancelled(request := self.request(spec)):
            return
        if state == "interrupted":
            self.save(spec)
        elif awaiting.submit(request, lasting=True).error:
            self.seen = [other for other in self.seen if other != run]
        else:
            self.add_seen(run)
            self._keep_linked(run, request.key)

    def await_lasting(self, request: Request[T]) -> T:
        """`await_result` for a job that goes on while the tab shows other pages. It replaces the last one."""
        if self._lasting_key not in ("", request.key):
            awaiting.leave(self._lasting_key)
        self._lasting_key = request.key
        return awaiting.await_result(request, lasting=True)

    def add_seen(self, run: str) -> None:
        self.seen = [run, *(other for other in self.seen if other != run)][:MAX_SEEN]

    def dependents_of(self, identity: str) -> list[str]:
        """The runs that need this item. None needs a run without a stored result: that is trained again."""
        if not ((item := self.workspace.get(identity)) and item.size):
            return []
        return [run for run in self.run_ids if identity in dependencies_of(run)]

    def remove(self, *identities: str) -> None:
        """Remove items with their dependent runs. Active runs stop, and no page's URL keeps any of them."""
        removed = {*identities, *(run for identity in identities for run in self.dependents_of(identity))}
        uploads = {identity for identity in removed if is_private(identity) and not is_run_id(identity)}

        def is_removed(identity: str) -> bool:
            return identity in removed or not uploads.isdisjoint(dependencies_of(identity))

        for run in removed:
            self._stop(run)
        self.workspace.remove(*removed)
        self.seen = [run for run in self.seen if not is_removed(run)]
        if is_removed(self._linked_run):
            self._keep_linked("", "")
        url.forget(is_removed)

    def remove_all(self) -> None:
        self.remove(*(item.id for item in self.workspace.items()), *self.seen)

    def refresh(self) -> None:
        """Store the runs whose jobs have ended, and drop those whose job or item is gone."""
        for run, job in self.active.items():
            if job.ended:  # it may have been joined as it ended
                _finish(self.workspace, job)
            elif job.finished.is_set() or not self.workspace.get(run):
                self._stop(run)

    def take_errors(self) -> dict[str, str]:
        """Why runs failed or could not be stored, by run. Each is returned once."""
        with _lock:
            return {run: _errors.pop((owner, run)) for owner, run in list(_errors) if owner is self.workspace}

    def _submit(self, spec: RunSpec) -> None:
        run, workspace, request = str(spec), self.workspace, self.request(spec)
        store = partial(_store, workspace, spec, request, runs.run_label(spec), runs.corpus_metadata(spec))
        with _lock:
            if (workspace, run) in _active:
                return
            job = request.submit(
                _watcher(workspace), partial(_is_wanted, workspace, request.key), partial(_finish, workspace)
            )
            _active[workspace, run] = job, store
            _errors.pop((workspace, run), None)
        if job.ended:
            _finish(workspace, job)

    def _stop(self, run: str) -> None:
        with _lock:
            _errors.pop((self.workspace, run), None)
            job, _ = _active.pop((self.workspace, run), (None, None))
        if job:
            if all(other.key != job.key for other in self.active.values()):
                QUEUE.leave(job.key, _watcher(self.workspace))
            awaiting.leave(job.key)

    def _cancel(self, key: str) -> None:
        """Remove the runs that this job trains."""
        for run, job in self.active.items():
            if job.key == key:
                self._stop(run)
                self.workspace.remove(run)

    def _keep_linked(self, run: str, key: str) -> None:
        """A tab keeps one seen run training at a time. The job `key` goes on in any case."""
        if self._linked_run and self._linked_key != key:
            awaiting.leave(self._linked_key)
        self._linked_run, self._linked_key = run, key


def get_run_manager() -> RunManager:
    manager = tab_state.get_or_create("run-manager", lambda: RunManager(get_session()))
    if manager.session is get_session():
        return manager
    tab_state.forget("run-manager")  # the browser has reported another workspace
    return get_run_manager()


# The queue's threads call the functions below, so they use no tab's state.


def _jobs_of(workspace: Workspace) -> dict[str, Job]:
    return {run: job for (owner, run), (job, _) in _active.copy().items() if owner is workspace}


def _watcher(workspace: Workspace) -> str:
    return f"workspace-{workspace.id}"


def _is_wanted(workspace: Workspace, key: str) -> bool:
    return any(job.key == key and workspace.get(run) for run, job in _jobs_of(workspace).items())


def _finish(workspace: Workspace, job: Job) -> None:
    """Store each run of this job: two ids can resolve to one plan."""
    with _lock:  # `_submit` may still be registering it
        stores = {key: store for key, (own, store) in _active.items() if key[0] is workspace and own is job}
    for key, store in stores.items():
        error = store(job)
        with _lock:
            if _active.pop(key, None) and error:
                _errors[key] = error


def _store(
    workspace: Workspace, spec: RunSpec, request: Request[Vectors], label: str, text: CorpusMetadata, job: Job
) -> str:
    """Returns an error message, or "" if all went well."""
    run, message = str(spec), ""
    if job.error:
        with contextlib.suppress(InputError):
            workspace.remove(run)
        return sentences(msg("{run} failed.", run=label), job.error)
    with contextlib.suppress(InputError):  # on a full disk, storing the result reports that
        workspace.update(run, facts=RunMetadata.of(job.result, text).with_versions().to_json())
    try:
        # A hosted workspace is small, so of a run on public data it keeps only the settings.
        if any(map(is_private, dependencies_of(run))) or not limits().idle_seconds:
            workspace.fill(run, request.personal(job.result))
            return ""
    except InputError as error:
        message = sentences(
            error.message, msg("The run's settings are kept, and it is trained again when it is needed.")
        )
    with contextlib.suppress(InputError):  # on a full disk it then counts as interrupted
        workspace.update(run, finished=True)
    return message
