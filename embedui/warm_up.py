"""What a server starts on its own, once: the run that most pages open on, and UMAP's compilation."""

import contextlib
import threading
from functools import cache

from embedcore.analysis.worker import MapWorker
from embedcore.errors import InputError
from embedui import runs
from embedui.jobs import QUEUE, Job
from embedui.waiting import Request

MAP_WORKER = MapWorker()


@cache
def start() -> None:
    threading.Thread(target=_default_run, name="warm-up-run", daemon=True).start()
    threading.Thread(target=_umap, name="warm-up-map", daemon=True).start()


def _submit(request: Request) -> Job:
    return QUEUE.submit(request.key, request.work, "server", request.lane, connected=lambda: True)


def _default_run() -> None:
    recipe = runs.Recipe.parse(runs.DEFAULT)
    reading = _submit(runs.corpus_request(recipe.corpus))
    reading.finished.wait()
    if reading.result:
        _submit(runs.run_request(runs.plan_for(reading.result, recipe.method, recipe.settings), public=True))


def _umap() -> None:
    with contextlib.suppress(InputError):  # the Map page reports it, if it happens again
        MAP_WORKER.warm_up()
