"""Extrinsic evaluation of any vectors, as a panel for the Evaluate page."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import streamlit as st

from embedcore.tasks.datasets import TASKS
from embedui.frame import url
from embedui.frame.literal import plain
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.widgets import markup
from embedui.widgets.scores import labels
from embedui.widgets.task_data import PROJECTED, describe, is_ready, need_task, unseen_toggle
from embedui.work.choices import Choice
from embedui.work.pretrained import need_start
from embedui.work.tasks import (
    need_extrinsic,
)

if TYPE_CHECKING:  # importing it loads torch
    from embedcore.tasks.transfer import Transfer


def show_extrinsic(choices: Sequence[Choice]) -> None:
    """It draws its own controls, kept in the URL parameters task, examples and unseen."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        ready = {name: entry.label for name, entry in TASKS.items() if is_ready(entry)}
        name = url.select("Task", "task", ready, "topic", width=270)
        examples = url.switch("Training examples", "examples", (50, 200, 1000), 200)
        unseen = unseen_toggle(name)
    task, table = need_task(name), st.container()
    scored: dict[str, Transfer] = {}
    for label, choice in zip(labels(choices), choices, strict=True):
        with section():  # vectors in another language are refused without hiding the rest
            vectors = need_start(choice, task, unseen)
            scored[label] = need_extrinsic(f"Scoring {label}", vectors, task, examples)
    if not scored:
        return
    first = next(iter(scored.values()))
    rows = {label: score.accuracy["frozen"][0] for label, score in scored.items()}
    best, random = max(rows, key=lambda label: rows[label].mean()), first.accuracy["random"][0]
    rows["Random start, trained on the examples"] = random
    with table:
        columns: dict[str, list] = {
            "vectors": list(rows),
            "test accuracy": [float(seeds.mean()) for seeds in rows.values()],
            "worst seed": [float(seeds.min()) for seeds in rows.values()],
            "best seed": [float(seeds.max()) for seeds in rows.values()],
            "share of tokens covered": [*(score.coverage for score in scored.values()), None],
        }
        markup.table(columns, "extrinsic", bars=["test accuracy"])
        st.write(
            f"Each set of vectors is frozen under a linear classifier that sees {first.sizes[0]:,} examples, "
            f"over {len(random)} seeds. {plain(best)} scores **{rows[best].mean():.1%}**, against "
            f"{random.mean():.1%} from a random start. "
            f"{PROJECTED * any(score.projected for score in scored.values())}"
        )
        describe(task)
        link("tasks", "More sizes, and fine-tuning", view="transfer", data=name, vectors=choices[0].id)
