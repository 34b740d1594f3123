"""What each model costs, measured on this machine."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from embedcore.messages import msg, sentences
from embedcore.methods.estimate import cost_of
from embedui.figures.numbers import amount
from embedui.frame.awaiting import Request, await_result
from embedui.frame.language import shown, tr
from embedui.jobs.job_queue import Job
from embedui.queries.model_studies import dot_products
from embedui.session import runs
from embedui.views.models.same_window import VARIANTS
from embedui.views.models.sentences import about_cbow_speed, about_sampling_speed, about_tree_speed
from embedui.widgets import markup

TIMED: dict[str, tuple[str, dict[str, Any]]] = {
    msg("Skip-gram, full softmax"): ("skipgram", {"loss": "softmax"}),
    msg("Skip-gram, hierarchical softmax"): ("skipgram", {"loss": "hierarchical"}),
    msg("Skip-gram, negative sampling"): ("skipgram", {}),
    msg("CBOW, full softmax"): ("cbow", {"loss": "softmax"}),
    msg("CBOW, hierarchical softmax"): ("cbow", {"loss": "hierarchical"}),
    msg("CBOW, negative sampling"): ("cbow", {}),
    **{
        name: (method, {"positional": positional})
        for name, (method, positional) in VARIANTS.items()
        if positional or method == "cw"
    },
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
        tr(
            "Each model really trains for a moment on `glosses`, on this machine: {words:,} words, 100 "
            "dimensions, a window of 2, one thread.",
            words=len(plans[0].vocabulary),
        )
    )
    cost = replace(cost_of(*plans), seconds=2 * len(plans))  # each is cut short
    speeds = await_result(Request(msg("Timing"), ("cost", [plan.key for plan in plans]), work, cost))
    scored = [dot_products(plan) for plan in plans]
    epochs = [runs.duration(corpus.token_count / speed) for speed in speeds]
    paths = [tr("compiled kernel") if plan.has_kernel else tr("torch autograd") for plan in plans]
    markup.table(
        {
            tr("model"): list(TIMED),
            tr("trained by"): paths,
            tr("dot products a prediction"): [amount(count) if count else None for count in scored],
            tr("tokens a second"): [round(speed) for speed in speeds],
            tr("one epoch"): epochs,
        },
        "costs",
        bars=[tr("tokens a second")],
        written=[tr("dot products a prediction")],
        title=tr("What each model costs to train"),
    )
    softmax, tree, skipgram, _, _, cbow, *_ = speeds
    st.write(
        shown(
            sentences(
                about_sampling_speed(softmax, skipgram, round(scored[2])), about_cbow_speed(skipgram, cbow)
            )
        )
    )
    st.write(shown(about_tree_speed(softmax, tree, skipgram, scored[1])))
