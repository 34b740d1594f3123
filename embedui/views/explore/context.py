"""The chosen vectors and the words asked about, which every Explore view is given."""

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
    "This vocabulary lacks the usual example words, so other words of it are shown. Type your own."
)


@dataclass(frozen=True)
class ExploreContext:
    ref: VectorsRef
    vectors: Vectors
    chosen: list[str] = field(default_factory=list)  # the words that the view has asked about

    @property
    def from_text(self) -> bool:
        """Whether the vectors were trained here on a corpus, and not imported or trained by a task."""
        return self.ref.spec is not None

    @property
    def fallback_words(self) -> list[str]:
        return examples.fallback_words(self.vectors, self.ref.examples, self.ref.is_private)

    def checked(self, words: Sequence[str]) -> list[str]:
        """As the vectors spell them. A word that has no vector is refused, with the reason."""
        self.chosen.extend(words)
        vectors_ref.mark_ngram_words(self.vectors, words)  # in one note
        spelled = [self.ref.spelling(self.vectors, word) for word in words]
        rows = dict.fromkeys(rows_among(self.vectors, spelled))
        if zero := [quoted(self.vectors.words[row]) for row in rows if not self.vectors.norms[row]]:
            st.caption(
                tr("A zero vector has no direction, so every cosine counts as 0 for {words}.", words=zero)
            )
        return spelled

    def distinct(self, words: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(self.checked(words)))


def show_view(view: Callable[[ExploreContext], None], ref: VectorsRef) -> None:
    context = ExploreContext(ref, ref.vectors())
    with section():
        view(context)
    source_sentences.word_buttons([ref], context.chosen)
