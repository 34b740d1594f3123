"""Starting vectors for a task, and whether they have seen its test texts."""

import streamlit as st

from embedcore.messages import msg
from embedcore.tasks import datasets
from embedcore.tasks.task import Task, coverage
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import is_chinese_vocabulary
from embedcore.vectors.order import is_chinese
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.item import PRIVATE
from embedui.frame.language import tr
from embedui.frame.literal import plain
from embedui.work import built_words, runs
from embedui.work.choices import Choice
from embedui.work.keeping import derived
from embedui.work.runs import Recipe
from embedui.work.waiting import compute, need

MOSTLY_UNKNOWN = 0.2


def _need_rebuilt(recipe: Recipe, task: Task) -> Vectors | None:
    """None if neither the run nor any that it continued from has read a held-out text."""
    text = whole = recipe.text()
    entry = datasets.TASKS.get(task.name)
    if (recipe.corpus == entry.corpus) if entry else recipe.corpus.startswith(PRIVATE):
        text = need_without_held_out(whole, task)
    before = Choice(recipe.init).recipe
    earlier = _need_rebuilt(before, task) if before else None
    if earlier is None and text.token_count == whole.token_count:
        return None
    init = recipe.earlier() if earlier is None else earlier
    return need(runs.run_request(runs.plan_for(text, recipe.method, recipe.settings, init)))


def need_start(choice: Choice, task: Task, unseen: bool) -> Vectors:
    """The chosen vectors; with `unseen`, the same recipe on its corpus less the task's held-out texts."""
    rebuilt = _need_rebuilt(choice.recipe, task) if unseen and choice.recipe else None
    vectors = choice.vectors() if rebuilt is None else rebuilt
    built_words.mark(vectors, task.corpus.vocabulary.words)
    if is_chinese(vectors) != is_chinese_vocabulary(task.corpus.vocabulary.words):
        st.warning(
            tr(
                "{label} and this task are in different languages, so no score here says how good the "
                "vectors are.",
                label=plain(choice.label),
            )
        )
    elif choice.needs_own_words and 0 < coverage(vectors, task) < MOSTLY_UNKNOWN:
        st.info(
            tr(
                "{label} knows under a fifth of this task's tokens, as when their languages differ, so its "
                "score says little about it.",
                label=plain(choice.label),
            )
        )
    if datasets.has_seen_test_texts(vectors, task):
        st.warning(
            tr(
                "{label} has seen this task's test texts, though not their labels, so its score may be "
                "flattered.",
                label=plain(choice.label),
            )
        )
    if datasets.has_learned_labels(vectors, task):
        st.warning(
            tr(
                "{label} was trained on this task's labels, so it has had more examples than are counted "
                "here.",
                label=plain(choice.label),
            )
        )
    return vectors


def need_without_held_out(corpus: Corpus, task: Task) -> Corpus:
    return compute(msg("Taking out the test texts"), _without_held_out, corpus, task)


def _without_held_out(corpus: Corpus, task: Task) -> Corpus:
    return derived(datasets.without_held_out(corpus, task), [corpus, task])
