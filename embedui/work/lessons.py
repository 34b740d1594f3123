"""The step-through's lessons. They take moments, so they are cached and never queued."""

from functools import lru_cache

import streamlit as st

from embedcore.counts.examples import passage_with
from embedcore.messages import msg
from embedcore.text.corpus import Corpus
from embedcore.text.reading import corpus_from_text
from embedcore.trace.lesson import MAX_TOKENS, Lesson, LessonSettings
from embedcore.trace.objective import Objective
from embedui.work import runs
from embedui.work.choices import corpus_examples

PASSAGES = 3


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


@st.cache_resource(max_entries=40, show_spinner=False)
def _lesson(
    digest: str, settings: str, _corpus: Corpus, _settings: LessonSettings
) -> tuple[Lesson, Objective]:
    return Lesson(_corpus, _settings), Objective(_corpus, _settings.window)


def cached_lesson(corpus: Corpus, settings: LessonSettings) -> tuple[Lesson, Objective]:
    return _lesson(corpus.digest, repr(settings), corpus, settings)
