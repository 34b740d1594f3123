"""Extrinsic evaluation: a classifier on frozen vectors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import streamlit as st

from embedcore.messages import msg, sentences
from embedcore.tasks.builtin import CHINESE_TASKS, TASKS
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown, tr
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.queries.tasks import need_pretrained, score_extrinsic
from embedui.session.vectors_ref import VectorsRef
from embedui.views.evaluate.captions import about_downstream
from embedui.widgets import markup
from embedui.widgets.scores import labels
from embedui.widgets.task_controls import CLEAR_LEAD, PROJECTED, describe, is_ready, need_task, unseen_toggle

if TYPE_CHECKING:  # importing it loads torch
    from embedcore.tasks.transfer import Transfer


def show_extrinsic(refs: Sequence[VectorsRef]) -> None:
    """It draws its own controls, kept in the URL parameters task, examples and unseen."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        ready = {name: entry.label for name, entry in TASKS.items() if is_ready(entry)}
        name = url.select(tr("Task"), "task", ready, CHINESE_TASKS.get(refs[0].source, "topic"), width=300)
        examples = url.switch(tr("Training examples"), "examples", (50, 200, 1000), 200)
        unseen = unseen_toggle(name)
    task = need_task(name)
    scored: dict[str, Transfer] = {}
    for label, ref in zip(labels(refs), refs, strict=True):
        with section():  # vectors in another language are refused without hiding the rest
            vectors = need_pretrained(ref, task, unseen)
            scored[label] = await_result(
                score_extrinsic(msg("Scoring {label}", label=label), vectors, task, examples)
            )
    if not scored:
        return
    first = next(iter(scored.values()))
    size = first.sizes[0]
    frozen, random = (
        {label: score.runs("frozen", size) for label, score in scored.items()},
        first.runs("random", size),
    )
    rows = {label: right.mean(1) for label, right in frozen.items()}
    rows[tr("Random start, trained on the examples")] = random.mean(1)
    with st.container():
        columns: dict[str, list] = {
            tr("vectors"): list(rows),
            tr("test accuracy"): [float(seeds.mean()) for seeds in rows.values()],
            tr("worst seed"): [float(seeds.min()) for seeds in rows.values()],
            tr("best seed"): [float(seeds.max()) for seeds in rows.values()],
            tr("share of tokens covered"): [*(score.coverage for score in scored.values()), None],
        }
        markup.table(
            columns,
            "extrinsic",
            bars=[tr("test accuracy")],
            title=tr("Test accuracy of a classifier on each set of vectors"),
        )
        how = msg(
            "Each set of vectors is frozen under a linear classifier that sees {examples:,} examples, over "
            "{seeds} seeds.",
            examples=size,
            seeds=len(random),
        )
        st.write(shown(sentences(how, about_downstream(frozen, random))))
        projected = any(score.projected for score in scored.values())
        st.caption(shown(sentences(CLEAR_LEAD, PROJECTED if projected else None)))
        describe(task)
        link("tasks", tr("More sizes, and fine-tuning"), view="transfer", data=name, vectors=refs[0].id)
