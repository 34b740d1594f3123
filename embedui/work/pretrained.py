"""Starting vectors for a task, and whether they have seen its test texts."""

import streamlit as st

from embedcore.messages import msg
from embedcore.tasks import datasets
from embedcore.tasks.task import Task, coverage
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import is_chinese_vocabulary
from embedcore.vectors.order import is_chinese
from embedcore.vectors.vectors import Vectors
from embedui.frame.language import tr
from embedui.frame.literal import plain
from embedui.work import built_words, runs
from embedui.work.choices import Choice
from embedui.work.keeping import derived
from embedui.work.waiting import compute, need

MOSTLY_UNKNOWN = 0.2


def need_start(choice: Choice, task: Task, unseen: bool) -> Vectors:
    """The chosen vectors; with `unseen`, the same recipe on its corpus less the task's held-out texts."""
    recipe = choice.recipe
    if unseen and recipe and recipe.corpus == datasets.TASKS[task.name].corpus:
        text = need_without_held_out(recipe.text(), task)
        plan = runs.plan_for(text, recipe.method, recipe.settings, recipe.earlier())
        vectors = need(runs.run_request(plan))
        built_words.mark(vectors, task.corpus.vocabulary.words)
        return vectors
    vectors = choice.vectors()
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
