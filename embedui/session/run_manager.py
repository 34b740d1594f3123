"""Runs that a workspace waits for. They go on with every tab closed, and are stored as they end."""

import contextlib
import threading
from dataclasses import dataclass
from typing import Literal

from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.record.metadata import CorpusMetadata, RunMetadata
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.base import Workspace
from embedui.frame.awaiting import Request
from embedui.frame.streamlit_internals import session_id
from embedui.jobs.job_queue import QUEUE, Job

RunState = Literal["finished", "under way", "interrupted", "seen"]  # not translated
ACTIVE: RunState = "under way"  # not translated


@dataclass(eq=False)
class _Run:
    request: Request[Vectors]
    label: str
    keeps_result: bool  # otherwise the recipe alone is kept, and trained again when it is needed
    text: CorpusMetadata
    job: Job | None = None
    is_concluded: bool = False
    trouble: str = ""  # which its owner has not been told yet


_runs: dict[tuple[Workspace, str], _Run] = {}
_lock = threading.RLock()


def _of(workspace: Workspace) -> dict[str, _Run]:
    return {run: held for (owner, run), held in list(_runs.items()) if owner is workspace}


def runs_of(workspace: Workspace) -> list[str]:
    return [run for run, held in _of(workspace).items() if not held.is_concluded]


def job_of(workspace: Workspace, run: str) -> Job | None:
    held = _runs.get((workspace, run))
    return held.job if held else None


def state_of(workspace: Workspace, run: str) -> RunState:
    if not (item := workspace.get(run)):
        return "seen"
    if run in runs_of(workspace):
        return ACTIVE
    return "finished" if item.size or item.about.get("finished") else "interrupted"


def start(
    workspace: Workspace,
    run: str,
    request: Request[Vectors],
    label: str,
    keeps_result: bool,
    text: CorpusMetadata,
) -> None:
    """For a run that the workspace lists already."""
    with _lock:
        if run in runs_of(workspace):
            return
        held = _Run(request, label, keeps_result, text)
        held.job = QUEUE.submit(
            request.key,
            request.work,
            _watcher(workspace),
            request.cost,
            connected=lambda: any(
                _is_wanted(workspace, *pair, request.key) for pair in _of(workspace).items()
            ),
            on_end=lambda job: _conclude_all(workspace, job),
        )
        _runs[workspace, run] = held
    if held.job.ended:
        _conclude_all(workspace, held.job)


def stop(workspace: Workspace, run: str) -> None:
    if (held := _runs.pop((workspace, run), None)) and not held.is_concluded:
        key = held.request.key
        if not any(other.request.key == key for other in _of(workspace).values()):
            QUEUE.leave(key, _watcher(workspace))
        QUEUE.leave(key, session_id())


def cancel(workspace: Workspace, key: str) -> None:
    """The runs that this job builds are removed."""
    for run, held in _of(workspace).items():
        if held.request.key == key and not held.is_concluded:
            stop(workspace, run)
            workspace.remove(run)


def settle(workspace: Workspace) -> None:
    for run, held in _of(workspace).items():
        assert held.job
        if held.job.ended:  # it may have been joined as it ended
            _conclude_all(workspace, held.job)
        elif held.job.finished.is_set() or not workspace.get(run):
            stop(workspace, run)


def take_troubles(workspace: Workspace) -> dict[str, str]:
    """What went wrong, by run. Each is given once."""
    troubled = {run: held.trouble for run, held in _of(workspace).items() if held.trouble}
    for run in troubled:
        _runs.pop((workspace, run), None)
    return troubled


def _watcher(workspace: Workspace) -> str:
    return f"workspace-{workspace.id}"


def _is_wanted(workspace: Workspace, run: str, held: _Run, key: str) -> bool:
    return held.request.key == key and workspace.get(run) is not None


def _conclude_all(workspace: Workspace, job: Job) -> None:
    with _lock:
        ending = {run: held for run, held in _of(workspace).items() if held.job is job}
    for run, held in ending.items():
        if not held.is_concluded:
            held.trouble, held.is_concluded = _conclude(workspace, run, held, job), True
            if not held.trouble:
                _runs.pop((workspace, run), None)


def _conclude(workspace: Workspace, run: str, held: _Run, job: Job) -> str:
    """Returns what went wrong, if anything."""
    if job.error:
        with contextlib.suppress(InputError):
            workspace.remove(run)
        return sentences(msg("{run} failed.", run=held.label), job.error)
    trouble = ""
    with contextlib.suppress(InputError):  # on a full disk, keeping the result says so
        workspace.update(run, facts=RunMetadata.of(job.result, held.text).with_versions().to_json())
    try:
        if held.keeps_result:
            workspace.fill(run, held.request.personal(job.result))
            return ""
    except InputError as error:
        trouble = sentences(error.message, msg("Its settings are kept, and it is trained again when needed."))
    with contextlib.suppress(InputError):  # on a full disk it then counts as interrupted
        workspace.update(run, finished=True)
    return trouble
