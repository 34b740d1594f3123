"""What the Models page's tabs share: the row of parts, the corpus, the window, and the stage buttons."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.text.corpus import Corpus
from embedcore.trace.lesson import Lesson, LessonSettings, Pair
from embedui.figures.text import sentence, window_roles
from embedui.frame import url
from embedui.frame.escaping import escape
from embedui.frame.language import tr
from embedui.queries.lessons import cached_lesson, lesson_corpus
from embedui.stepper.lesson_corpus import text_controls
from embedui.widgets import markup
from embedui.widgets.pickers import pick_corpus

Part = Callable[[DeltaGenerator], None]  # it adds its controls to the row that it is given
# URL parameters that are reset when the corpus changes.
TEXT_PARAMETERS = ["centre", "outside", "cell", "first", "second", "given", "leaf", "run", "ngrams"]


def show_parts(parts: Mapping[str, tuple[str, Part]]) -> None:
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        labels = {name: label for name, (label, _) in parts.items()}
        part = url.switch(tr("Part"), "part", labels, resets=["stage"], label_visibility="collapsed")
    parts[part][1](controls)


def corpus_control(default: str) -> str:
    return pick_corpus(default, resets=TEXT_PARAMETERS, width=130)


WINDOW_SIZE = 2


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
        around = self.position + np.arange(-WINDOW_SIZE, WINDOW_SIZE + 1)
        inside = self.corpus.sentence_of(around) == self.corpus.sentence_of(around[WINDOW_SIZE])
        return [
            int(self.corpus.tokens[place]) if present else None
            for place, present in zip(around, inside, strict=True)
        ]

    @property
    def centre(self) -> int:
        return int(self.corpus.tokens[self.position])

    @property
    def context(self) -> list[int]:
        return [word for i, word in enumerate(self.ids) if i != WINDOW_SIZE and word is not None]

    def names(self, ids: list[int | None]) -> list[str | None]:
        return [None if word is None else self.lesson.words[word] for word in ids]

    def show(self) -> None:
        number = int(self.corpus.sentence_of(np.array(self.position)))
        first = max(int(self.corpus.offsets[number]), self.position - 7)
        words = self.corpus.sentence(number)[first - self.corpus.offsets[number] :][:15]
        strip = sentence(
            words, window_roles(self.position - first, WINDOW_SIZE), lambda i: f"centre:{first + i}"
        )
        hint = escape(tr("click a word to move the window"))
        markup.show(
            f'<div class="wv-banner"><div class="wv-large">{strip}</div><span>{hint}</span></div>',
            "sentence",
            pick_position,
            save=False,
        )


def pick_position(value: str) -> None:
    role, _, position = value.partition(":")
    url.put(**{role: position})


def window_controls() -> Window:
    with st.popover(tr("Text")):
        corpus = lesson_corpus(*text_controls(TEXT_PARAMETERS))
    lesson, _ = cached_lesson(corpus, LessonSettings(window=WINDOW_SIZE))
    centre = url.get_choice("centre", {pair.centre for pair in lesson.pairs}, lesson.pair(0).centre)
    outsides = [pair.outside for pair in lesson.pairs if pair.centre == centre]
    pair = Pair(
        centre, url.get_choice("outside", outsides, centre + 1 if centre + 1 in outsides else outsides[-1])
    )
    return Window(cached_lesson(corpus, LessonSettings(window=WINDOW_SIZE, picks=((0, pair),)))[0], centre)
