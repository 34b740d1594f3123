"""Training as a job, and handing its vectors to the other pages."""

import pkgutil
import time
from collections.abc import Mapping
from typing import Any

import streamlit as st

from embedcore.errors import InputError
from embedcore.limits import limits
from embedcore.training.loop import Progress
from embedcore.vectors.vectors import Vectors
from embedui import shell
from embedui.widgets import uploads
from embedui.widgets.exports import vector_downloads
from embedui.work import runs
from embedui.work.jobs import Job
from embedui.work.shelf import PRIVATE, shelf
from embedui.work.waiting import Request, need

QUICK_TOKENS = 50_000  # with no more text than this, a run takes about a second


def need_trained(label: str, function: str, *arguments: Any, quick: bool = False) -> Any:
    """The result of `embedcore.tasks.<module:function>`, named so that only the job imports torch."""

    def work(job: Job) -> Any:
        job.report(0, "loading PyTorch")
        train, limit = pkgutil.resolve_name(f"embedcore.tasks.{function}"), limits().run_seconds
        started = time.monotonic()

        def report(progress: Progress) -> None:
            seconds = time.monotonic() - started
            if limit and seconds > limit:
                raise InputError(
                    f"This run passed the limit on this server, {runs.duration(limit)}. Use fewer epochs, "
                    "fewer dimensions or less data."
                )
            left = seconds * (1 - progress.fraction) / progress.fraction
            job.report(progress.fraction, f"{runs.duration(left)} left")

        return train(*arguments, report=report)

    parts = (argument if isinstance(argument, list) else [argument] for argument in arguments)
    content = (function, *([getattr(item, "digest", item) for item in part] for part in parts))
    return need(Request(label, content, work, "short" if quick else "long"))


def offer(trained: Mapping[str, Vectors], key: str, downloads: bool = True) -> None:
    """A button that puts these vectors, by label, into every page's list; then links to the first of them."""
    names = [PRIVATE + vectors.digest[:12] for vectors in trained.values()]

    def keep() -> None:
        for label, vectors in trained.items():
            shelf().add_vectors(vectors, label)

    with st.container(horizontal=True, vertical_alignment="center"):
        if downloads:
            vector_downloads(next(iter(trained.values())), key)
        if not all(name in shelf().vectors for name in names):
            label = "Use these vectors on the other pages"
            st.button(label, key=f"keep-{key}", on_click=uploads.refusable, args=(keep,))
            return
        st.caption("Open them in:", width="content")
        shell.link("map", vectors=names[0])
        shell.link("explore", vectors=names[0])
        for page in ("compare", "evaluate"):
            shell.link(page, models="|".join([*names[:3], runs.DEFAULT]))
