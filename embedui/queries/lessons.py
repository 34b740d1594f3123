"""The step-through's lessons. Quick updates run on the page's thread, and long ones are queued."""

import hashlib
import itertools
from functools import lru_cache

import numpy as np
import streamlit as st

from embedcore.counts.example_words import passage_with
from embedcore.messages import msg
from embedcore.resources.limits import MB
from embedcore.resources.memory_cache import Budget, MemoryCache
from embedcore.text.corpus import Corpus
from embedcore.text.loading import corpus_from_text
from embedcore.trace.lesson import MAX_TOKENS, Lesson, LessonSettings, Objective, State, Update
from embedui.frame.awaiting import await_result
from embedui.jobs.request import job
from embedui.session import runs
from embedui.session.vectors_ref import corpus_examples

PASSAGES = 3
MEASURING = msg("Computing the objective")
_lessons = MemoryCache(Budget(lambda: 80 * MB), max_entries=200)


def lesson_corpus(name: str, typed: str) -> Corpus:
    """Of a corpus that is too long to step through, a few passages."""
    if typed:
        return _typed(typed)
    corpus = runs.need_corpus(name)
    if corpus.token_count <= MAX_TOKENS:
        return corpus
    return _excerpt(corpus.digest, corpus.name, corpus_examples(name)[:PASSAGES], corpus)


@st.cache_resource(max_entries=40, show_spinner=False)
def _excerpt(digest: str, name: str, words: list[str], _corpus: Corpus) -> Corpus:
    passages = dict.fromkeys(tuple(passage_with(_corpus, word)) for word in words)
    return Corpus.from_sentences(list(passages), name)


@lru_cache(32)
def _typed(text: str) -> Corpus:
    return corpus_from_text(text, msg("Your text"))


def cached_lesson(corpus: Corpus, settings: LessonSettings) -> tuple[Lesson, Objective]:
    key = (corpus.digest, settings)
    found = _lessons.get(key) or (Lesson(corpus, settings), Objective(corpus, settings.window))
    _lessons.put(key, found, found[0].nbytes)
    return found


@job(
    msg("Running the updates"),
    cost=Lesson.cost_to,
    key=lambda lesson, number: (lesson.corpus.digest, lesson.settings, id(lesson), number),
    inline="if_quick",
)
def run_updates(lesson: Lesson, number: int) -> Update:
    """Afterwards, that update and any before it are quick to get from this lesson."""
    try:
        return lesson.update(number)
    finally:
        cached_lesson(lesson.corpus, lesson.settings)  # which counts what the lesson has grown to


def need_history(lesson: Lesson, number: int, points: int = 60) -> tuple[list[int], list[State]]:
    await_result(run_updates(lesson, number))
    return lesson.history(number, points)


def _objective_key(goal: Objective, *states: State) -> tuple[object, ...]:
    digest = hashlib.sha256(goal.counts.data.tobytes() + np.array(goal.counts.coords).tobytes())
    for table in itertools.chain(*states):
        digest.update(table.tobytes())
    return goal.T, digest.hexdigest()


@job(MEASURING, cost=lambda goal, *states: goal.cost(len(states)), key=_objective_key, inline="if_quick")
def objective_values(goal: Objective, *states: State) -> list[float]:
    """J(θ) at each."""
    return list(map(goal.value, states))


@job(MEASURING, cost=lambda goal, state: goal.cost(2), key=_objective_key, inline="if_quick")
def objective_gradient(goal: Objective, state: State) -> State:
    return goal.gradient(state)
