"""A visitor's own corpora, vectors and runs. They live in a session, where nobody else can look."""

from dataclasses import dataclass, field

import streamlit as st

from embedcore.errors import InputError
from embedcore.limits import format_bytes, limits
from embedcore.text.corpus import Corpus
from embedcore.vectors.vectors import Vectors

PRIVATE = "own-"  # starts the id of anything that exists only on a shelf
MAX_RUNS = 30


@dataclass
class Shelf:
    corpora: dict[str, Corpus] = field(default_factory=dict)
    vectors: dict[str, tuple[str, Vectors]] = field(default_factory=dict)  # with a label
    runs: list[str] = field(default_factory=list)  # recipes, so a run dropped from memory can be rebuilt

    def add_corpus(self, corpus: Corpus) -> str:
        name = self._admit(corpus)
        self.corpora[name] = corpus
        return name

    def add_vectors(self, vectors: Vectors, label: str) -> str:
        """Let every page pick these vectors. Returns their id."""
        name = self._admit(vectors)
        self.vectors[name] = (label, vectors)
        return name

    def add_run(self, recipe: str) -> None:
        self.runs = [recipe, *(run for run in self.runs if run != recipe)][:MAX_RUNS]

    def remove(self, name: str) -> None:
        self.corpora.pop(name, None)
        self.vectors.pop(name, None)
        self.runs = [run for run in self.runs if run != name and not run.startswith(f"{name}:")]

    def _admit(self, item: Corpus | Vectors) -> str:
        name = PRIVATE + item.digest[:12]
        held = self.corpora | {key: vectors for key, (_, vectors) in self.vectors.items()} | {name: item}
        size = sum(entry.nbytes for entry in held.values())
        if size > limits().visitor_bytes:
            raise InputError(
                f"With this your own corpora and vectors would take {format_bytes(size)}, past the limit of "
                f"{format_bytes(limits().visitor_bytes)} for each visitor. Remove some on the Your files "
                "page."
            )
        return name


def shelf() -> Shelf:
    return st.session_state.setdefault("shelf", Shelf())


def missing() -> InputError:
    return InputError(
        "This link needs a private upload, which only its owner's browser tab had. Add the same file on the "
        "Your files page and open the link again, or choose something else."
    )
