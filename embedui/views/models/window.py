"""The one window that every model on the page is given."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from embedcore.text.corpus import Corpus
from embedcore.trace.lesson import Lesson, LessonSettings, Pair
from embedui.figures.text import sentence, window_roles
from embedui.frame import url
from embedui.frame.escaping import escape
from embedui.frame.language import tr
from embedui.queries.lessons import cached_lesson, lesson_corpus
from embedui.stepper.lesson_corpus import text_controls
from embedui.views.models.controls import OF_THE_TEXT
from embedui.widgets import markup

REACH = 2


@dataclass(frozen=True)
class Window:
    lesson: Lesson
    position: int  # of its centre in the corpus

    @property
    def corpus(self) -> Corpus:
        return self.lesson.corpus

    @property
    def ids(self) -> list[int | None]:
        """2m + 1 words, None past the sentence's ends."""
        around = self.position + np.arange(-REACH, REACH + 1)
        inside = self.corpus.sentence_of(around) == self.corpus.sentence_of(around[REACH])
        return [
            int(self.corpus.tokens[place]) if present else None
            for place, present in zip(around, inside, strict=True)
        ]

    @property
    def centre(self) -> int:
        return int(self.corpus.tokens[self.position])

    @property
    def context(self) -> list[int]:
        return [word for i, word in enumerate(self.ids) if i != REACH and word is not None]

    def names(self, ids: list[int | None]) -> list[str | None]:
        return [None if word is None else self.lesson.words[word] for word in ids]

    def show(self) -> None:
        number = int(self.corpus.sentence_of(np.array(self.position)))
        first = max(int(self.corpus.offsets[number]), self.position - 7)
        words = self.corpus.sentence(number)[first - self.corpus.offsets[number] :][:15]
        strip = sentence(words, window_roles(self.position - first, REACH), lambda i: f"centre:{first + i}")
        hint = escape(tr("click a word to move the window"))
        markup.show(
            f'<div class="wv-banner"><div class="wv-large">{strip}</div><span>{hint}</span></div>',
            "sentence",
            pick,
            save=False,
        )


def pick(value: str) -> None:
    role, _, position = value.partition(":")
    url.put(**{role: position})


def window_controls() -> Window:
    with st.popover(tr("Text")):
        corpus = lesson_corpus(*text_controls(OF_THE_TEXT))
    lesson, _ = cached_lesson(corpus, LessonSettings(window=REACH))
    centre = url.get_choice("centre", {pair.centre for pair in lesson.pairs}, lesson.pair(0).centre)
    outsides = [pair.outside for pair in lesson.pairs if pair.centre == centre]
    pair = Pair(
        centre, url.get_choice("outside", outsides, centre + 1 if centre + 1 in outsides else outsides[-1])
    )
    return Window(cached_lesson(corpus, LessonSettings(window=REACH, picks=((0, pair),)))[0], centre)
