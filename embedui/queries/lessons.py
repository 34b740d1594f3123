"""The step-through's lessons. What takes only a moment is done at once, and the rest is queued."""

import hashlib
import itertools
import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import streamlit as st

from embedcore.counts.example_words import passage_with
from embedcore.messages import msg
from embedcore.resources.limits import MB
from embedcore.text.corpus import Corpus
from embedcore.text.loading import corpus_from_text
from embedcore.trace.lesson import MAX_TOKENS, Lesson, LessonSettings, Objective, State, Update
from embedui.frame.awaiting import here_or_queued
from embedui.session import runs
from embedui.session.vectors_ref import corpus_examples

PASSAGES = 3
MAX_LESSONS, MAX_BYTES = 200, 80 * MB
MEASURING = msg("Measuring the objective")
_lessons: OrderedDict[tuple[str, LessonSettings], tuple[Lesson, Objective]] = OrderedDict()
_lock = threading.Lock()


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
    """A lesson grows as it is played, so those that are kept are bounded by their size as it is now."""
    key = (corpus.digest, settings)
    found = _lessons.get(key) or (Lesson(corpus, settings), Objective(corpus, settings.window))
    with _lock:
        found = _lessons.setdefault(key, found)
        _lessons.move_to_end(key)
        total = sum(lesson.nbytes for lesson, _ in _lessons.values())
        while len(_lessons) > 1 and (total > MAX_BYTES or len(_lessons) > MAX_LESSONS):
            total -= _lessons.popitem(last=False)[1][0].nbytes
    return found


def need_update(lesson: Lesson, number: int) -> Update:
    """Afterwards, that update and any before it take only a moment."""
    content = ("update", lesson.corpus.digest, lesson.settings, id(lesson), number)
    cost = lesson.cost_to(number)
    return here_or_queued(msg("Running the updates"), content, lambda: lesson.update(number), cost)


def need_history(lesson: Lesson, number: int, points: int = 60) -> tuple[list[int], list[State]]:
    need_update(lesson, number)
    return lesson.history(number, points)


def _named(goal: Objective, states: Sequence[State]) -> tuple[object, ...]:
    digest = hashlib.sha256(goal.counts.data.tobytes() + np.array(goal.counts.coords).tobytes())
    for table in itertools.chain(*states):
        digest.update(table.tobytes())
    return goal.T, digest.hexdigest()


def need_values(goal: Objective, *states: State) -> list[float]:
    """J(θ) at each."""
    content = ("objective", *_named(goal, states))
    return here_or_queued(MEASURING, content, lambda: list(map(goal.value, states)), goal.cost(len(states)))


def need_gradient(goal: Objective, state: State) -> State:
    content = ("gradient", *_named(goal, [state]))
    return here_or_queued(MEASURING, content, lambda: goal.gradient(state), goal.cost(2))
