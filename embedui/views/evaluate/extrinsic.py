"""Extrinsic evaluation: a classifier on frozen vectors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from embedcore.evaluation.intervals import difference_over_seeds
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
from embedui.widgets.scores import labels, points_text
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
    best = max(frozen.values(), key=np.mean)
    rows = frozen | {tr("Random initialisation, trained on the examples"): random}

    def differences(reference: np.ndarray) -> list[str | None]:
        gaps = (
            None if right is reference else difference_over_seeds(right, reference) for right in rows.values()
        )
        return [gap and points_text(gap) for gap in gaps]

    with st.container():
        columns: dict[str, list] = {
            tr("vectors"): list(rows),
            tr("test accuracy"): [float(right.mean()) for right in rows.values()],
            tr("difference from random initialisation, in percentage points (95% interval)"): differences(
                random
            ),
        }
        if len(frozen) > 1:
            columns[tr("difference from the best frozen vectors, in percentage points (95% interval)")] = (
                differences(best)
            )
        columns[tr("share of tokens covered")] = [*(score.coverage for score in scored.values()), None]
        markup.table(
            columns,
            "extrinsic",
            bars=[tr("test accuracy")],
            title=tr("Test accuracy of a classifier on each set of vectors"),
        )
        how = msg(
            "This is extrinsic evaluation: each set of vectors is frozen, and a linear classifier on it"
            " is trained with {examples:,} examples. Accuracies are means over {seeds} seeds.",
            examples=size,
            seeds=len(random),
        )
        st.write(shown(sentences(how, about_downstream(frozen, random))))
        projected = any(score.projected for score in scored.values())
        st.caption(shown(sentences(CLEAR_LEAD, PROJECTED if projected else None)))
        describe(task)
        link(
            "tasks",
            tr("Try more numbers of examples, and fine-tuning"),
            view="transfer",
            data=name,
            vectors=refs[0].id,
        )
