"""What a server starts on its own, once: the run that most pages open on, and UMAP's compilation."""

import contextlib
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from embedcore.cost import Cost
from embedcore.errors import InputError
from embedcore.limits import MB, limits
from embedcore.machine import keep_threads_to_quota
from embedcore.maps.worker import FEW, MANY
from embedui.work import crowds, first_kernel, memory, runs
from embedui.work.jobs import QUEUE, Job
from embedui.work.maps import MAP_WORKER
from embedui.work.waiting import Request

COMPILING = Cost(25, 10 * MB, own_lane="map")


@cache
def before_the_first_page() -> None:
    memory.keep_little_spare()
    # Before any job: one that holds BLAS to a thread restores, at its end, the number that it found.
    keep_threads_to_quota()
    crowds.leave_cores_to_pages()
    crowds.keep_uploads_off_disk()
    if process := first_kernel.launch():
        threading.Thread(target=first_kernel.wait_for, args=(process,), name="kernel", daemon=True).start()
    import pandas  # noqa: F401  (a job would import it while Plotly, which fails on half of it, draws)


@cache
def start() -> None:
    crowds.collect_seldom()
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()


def _finish(request: Request) -> Any:
    job = QUEUE.submit(request.key, request.work, "server", request.cost, connected=lambda: True)
    job.finished.wait()
    return job.result


def _warm_up() -> None:
    """UMAP compiles after the run, whose two threads wait for each other whenever one loses its core."""
    recipe = runs.Recipe.parse(runs.DEFAULT)
    with contextlib.suppress(InputError):  # a page reports it, if it happens again
        if corpus := _finish(runs.corpus_request(recipe.corpus)):
            _finish(runs.run_request(runs.plan_for(corpus, recipe.method, recipe.settings)))
    _warm_umap_up()


def _warm_umap_up() -> None:
    """Each step is a job, so that a visitor's map can go between two of them."""
    stays = limits().map_idle_seconds is None
    if MAP_WORKER.is_compiled():
        steps = [MAP_WORKER.warm_up] if stays else []
    else:
        steps = [partial(MAP_WORKER.rehearse, MANY), partial(_compile_the_rest, stays)]
    with contextlib.suppress(InputError):
        for number, step in enumerate(steps):
            _finish(Request("UMAP", ("warm-up", number), partial(_take, step), COMPILING))


def _compile_the_rest(stays: bool) -> None:
    MAP_WORKER.rest()  # compiling has left the process half as large again as a new one
    MAP_WORKER.rehearse(FEW)
    if not stays:
        MAP_WORKER.rest()


def _take(step: Callable[[], None], job: Job) -> None:
    job.is_excused = lambda: True  # on a slow host, compiling may take longer than any job is allowed
    step()
