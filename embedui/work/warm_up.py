"""What a server starts on its own, once: the run that most pages open on, and UMAP's compilation."""

import contextlib
import threading
import time
from functools import cache
from typing import Any

from embedcore.errors import InputError
from embedcore.machine import keep_threads_to_quota
from embedui.work import memory, runs
from embedui.work.jobs import QUEUE
from embedui.work.maps import MAP_WORKER
from embedui.work.waiting import Request

PAUSE_SECONDS = 8


@cache
def start() -> None:
    memory.keep_little_spare()
    keep_threads_to_quota()
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()


def _finish(request: Request) -> Any:
    job = QUEUE.submit(request.key, request.work, "server", request.cost, connected=lambda: True)
    job.finished.wait()
    return job.result


def _warm_up() -> None:
    """One thing at a time, and UMAP only after a pause: on two cores they would slow the first page."""
    recipe = runs.Recipe.parse(runs.DEFAULT)
    with contextlib.suppress(InputError):  # a page reports it, if it happens again
        if corpus := _finish(runs.corpus_request(recipe.corpus)):
            _finish(runs.run_request(runs.plan_for(corpus, recipe.method, recipe.settings)))
        time.sleep(PAUSE_SECONDS)
        MAP_WORKER.warm_up()
