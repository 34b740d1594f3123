"""What each model costs, measured on this machine."""

from functools import partial
from typing import Any

import streamlit as st

from embedui.views.models.same_window import VARIANTS
from embedui.widgets import markup
from embedui.work import runs
from embedui.work.jobs import Job
from embedui.work.waiting import Request, need

TIMED: dict[str, tuple[str, dict[str, Any]]] = {
    "Skip-gram, full softmax": ("skipgram", {"loss": "softmax"}),
    "CBOW, full softmax": ("cbow", {"loss": "softmax"}),
    **{name: (method, {"positional": positional}) for name, (method, positional) in VARIANTS.items()},
}


def cost() -> None:
    corpus = runs.need_corpus("glosses")
    plans = [
        runs.plan_for(corpus, method, {"window": 2, "dim": 100, "device": "cpu"} | given)
        for method, given in TIMED.values()
    ]

    def work(job: Job) -> list[float]:
        from embedcore.experiments.model_study import measured_speed  # it loads torch

        return [
            measured_speed(plan, partial(job.report, i / len(plans), name))
            for i, (name, plan) in enumerate(zip(TIMED, plans, strict=True))
        ]

    st.write(
        f"Each model really trains for a moment on `glosses`, on this machine: {len(plans[0].vocabulary):,} "
        "words, 100 dimensions, a window of 2, one thread."
    )
    speeds = need(Request("Timing", ("cost", [plan.key for plan in plans]), work, "long"))
    epochs = [runs.duration(corpus.token_count / speed) for speed in speeds]
    paths = ["compiled kernel" if plan.has_kernel else "torch autograd" for plan in plans]
    markup.table(
        {
            "model": list(TIMED),
            "trained by": paths,
            "tokens a second": [round(speed) for speed in speeds],
            "one epoch": epochs,
        },
        "costs",
        bars=["tokens a second"],
    )
    st.write(
        "The full softmax scores every word for every window. Negative sampling scores six, and with a "
        "compiled kernel skip-gram is "
        f"**{speeds[2] / speeds[0]:,.0f} times** as fast. CBOW makes one prediction for a window, and runs "
        f"{speeds[3] / speeds[2]:.1f} times as fast as skip-gram."
    )
