"""The step-through's lessons. They take moments, so they are cached and never queued."""

from functools import lru_cache

import streamlit as st

from embedcore.messages import msg
from embedcore.text.corpus import Corpus
from embedcore.text.reading import corpus_from_text
from embedcore.trace.lesson import Lesson, LessonSettings
from embedcore.trace.objective import Objective
from embedui.work import runs


def lesson_corpus(name: str, typed: str) -> Corpus:
    return _typed(typed) if typed else runs.need_corpus(name)


@lru_cache(32)
def _typed(text: str) -> Corpus:
    return corpus_from_text(text, msg("Your text"))


@st.cache_resource(max_entries=40, show_spinner=False)
def _lesson(
    digest: str, settings: str, _corpus: Corpus, _settings: LessonSettings
) -> tuple[Lesson, Objective]:
    return Lesson(_corpus, _settings), Objective(_corpus, _settings.window)


def cached_lesson(corpus: Corpus, settings: LessonSettings) -> tuple[Lesson, Objective]:
    return _lesson(corpus.digest, repr(settings), corpus, settings)
