"""Starting vectors for a task, and whether they have seen its test texts."""

import streamlit as st

from embedcore.tasks import datasets
from embedcore.tasks.task import Task
from embedcore.vectors.vectors import Vectors
from embedui.frame import url
from embedui.frame.literal import plain
from embedui.widgets.pickers import Choice
from embedui.work import runs
from embedui.work.waiting import compute, need


def unseen_toggle(task: str) -> bool:
    """Shown only for a task whose texts come from a catalogue corpus."""
    if task not in datasets.TASKS or not (corpus := datasets.TASKS[task].corpus):
        return False
    why = f"This task's texts come from {corpus}. Runs on {corpus} are made again without the held-out ones."
    return url.toggle("Rebuild without the test texts", "unseen", True, help=why)


def need_start(choice: Choice, task: Task, unseen: bool) -> Vectors:
    """The chosen vectors; with `unseen`, the same recipe on its corpus less the task's held-out texts."""
    recipe = choice.recipe
    if unseen and recipe and recipe.corpus == datasets.TASKS[task.name].corpus:
        text = compute("Taking out the test texts", datasets.without_held_out, recipe.text(), task)
        return need(runs.run_request(runs.plan_for(text, recipe.method, recipe.settings), public=True))
    vectors = choice.vectors()
    if datasets.has_seen_test_texts(vectors, task):
        st.warning(
            f"{plain(choice.label)} has seen this task's test texts, though not their labels, so its score "
            "may be flattered."
        )
    return vectors
