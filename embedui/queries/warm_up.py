"""What a server does at its start: it compiles the default kernel and UMAP, and trains the default run."""

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import embedcore
from embedcore.errors import InputError
from embedcore.maps.worker import FEW, MANY
from embedcore.resources.compiling import compile_lock
from embedcore.resources.cost import Cost
from embedcore.resources.limits import MB, limits
from embedcore.resources.machine import cpu_count, limit_threads_to_quota
from embedcore.resources.storage import cache_folder
from embedcore.training import kernel
from embedcore.workspace.run_spec import RunSpec
from embedui.jobs import process_tuning
from embedui.jobs.request import Request, current_job, job
from embedui.queries.maps import MAP_WORKER
from embedui.session import runs

KERNEL_TIMEOUT_SECONDS = 60
# The smallest run that has the same kernel. Compiling frees few objects, so the collector is off.
KERNEL_SCRIPT = """
import gc, os
gc.disable()
import embedcore as ec
ec.train(ec.load_corpus("banking"), "skipgram", epochs=1, threads=2, device="cpu")
os._exit(0)
"""  # not translated


def start_kernel_compiler() -> subprocess.Popen[bytes] | None:
    """Compile the default kernel in a subprocess. None if it is cached, cannot be, or there is one core."""
    with contextlib.suppress(OSError):
        (folder := cache_folder()).mkdir(parents=True, exist_ok=True)
        if (
            not any(folder.glob("kernels/reversed_skipgram*"))
            and os.access(folder, os.W_OK)
            and cpu_count() > 1
        ):
            beside = Path(embedcore.__file__).parents[1]  # installed or not
            return subprocess.Popen(
                [sys.executable, "-c", KERNEL_SCRIPT], cwd=beside, stdin=subprocess.DEVNULL
            )
    return None


def wait_for_kernel(process: subprocess.Popen[bytes]) -> None:
    """Holds the compile lock, so that runs wait and do not compile it too. If it fails, they compile it."""
    with compile_lock(kernel.__name__), contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(KERNEL_TIMEOUT_SECONDS)
    process.kill()
    process.wait()


@cache
def before_the_first_page() -> None:
    process_tuning.tune_malloc()
    # Before any job: one that holds BLAS to a thread restores, at its end, the number that it found.
    limit_threads_to_quota()
    process_tuning.limit_blas_threads()
    process_tuning.keep_uploads_off_disk()
    if process := start_kernel_compiler():
        threading.Thread(target=wait_for_kernel, args=(process,), name="kernel", daemon=True).start()
    import pandas  # noqa: F401  (Plotly fails if it draws while a job has half imported pandas)


@cache
def start() -> None:
    process_tuning.raise_gc_threshold()
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()


def _finish(request: Request) -> Any:
    started = request.submit("server", connected=lambda: True)
    started.finished.wait()
    return started.result


def _warm_up() -> None:
    """UMAP compiles after the run, whose two threads wait for each other whenever one loses its core."""
    spec = RunSpec.parse(runs.DEFAULT)
    with contextlib.suppress(InputError):  # a page reports it, if it happens again
        if corpus := _finish(runs.corpus_request(spec.corpus)):
            _finish(runs.run_request(runs.plan_for(corpus, spec.method, spec.settings)))
    _warm_umap_up()


def _warm_umap_up() -> None:
    """Each step is a job, so that a visitor's map can go between two of them."""
    stays = limits().map_idle_seconds is None
    if MAP_WORKER.is_compiled():
        steps = [MAP_WORKER.warm_up] if stays else []
    else:
        steps = [partial(MAP_WORKER.compile_for, MANY), partial(_compile_the_rest, stays)]
    with contextlib.suppress(InputError):
        for number, step in enumerate(steps):
            _finish(_compile_step(number, step))


def _compile_the_rest(stays: bool) -> None:
    MAP_WORKER.rest()  # compiling has left the process half as large again as a new one
    MAP_WORKER.compile_for(FEW)
    if not stays:
        MAP_WORKER.rest()


@job("UMAP", cost=Cost(25, 10 * MB, own_lane="map"), key=lambda number, step: (number,))
def _compile_step(number: int, step: Callable[[], None]) -> None:
    # On a slow host, compiling may take longer than any job is allowed.
    current_job().is_clock_paused = lambda: True
    step()
