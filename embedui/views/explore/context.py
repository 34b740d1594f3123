"""The chosen vectors, as every view of the page gets them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import streamlit as st

from embedcore.messages import msg
from embedcore.vectors.vectors import Vectors, rows_among
from embedui.frame.escaping import quoted
from embedui.frame.language import tr
from embedui.frame.sections import section
from embedui.session import vectors_ref
from embedui.session.vectors_ref import VectorsRef
from embedui.views.explore import examples
from embedui.widgets import source_sentences

FALLBACK_NOTE = msg(
    "This vocabulary has none of the usual examples, so these are just some of its words. Type your own."
)


@dataclass(frozen=True)
class ExploreContext:
    choice: VectorsRef
    vectors: Vectors
    chosen: list[str] = field(default_factory=list)  # the words that the view has asked about

    @property
    def from_text(self) -> bool:
        """Whether they are known to come from running text alone, unlike a file's or a task's."""
        return self.choice.spec is not None

    @property
    def stand_ins(self) -> list[str]:
        return examples.fallback_words(self.vectors, self.choice.examples, self.choice.is_private)

    def checked(self, words: Sequence[str]) -> list[str]:
        """As the vectors spell them. A word that has no vector is refused, with the reason."""
        self.chosen.extend(words)
        vectors_ref.mark_ngram_words(self.vectors, words)  # in one note
        spelled = [self.choice.spelling(self.vectors, word) for word in words]
        rows = dict.fromkeys(rows_among(self.vectors, spelled))
        if zero := [quoted(self.vectors.words[row]) for row in rows if not self.vectors.norms[row]]:
            st.caption(
                tr("A zero vector has no direction, so every cosine counts as 0 for {words}.", words=zero)
            )
        return spelled

    def distinct(self, words: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(self.checked(words)))


def show_view(view: Callable[[ExploreContext], None], choice: VectorsRef) -> None:
    desk = ExploreContext(choice, choice.vectors())
    with section():
        view(desk)
    source_sentences.word_buttons([choice], desk.chosen)
