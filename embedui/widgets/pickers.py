"""Choosing a corpus, vectors and words."""

import contextlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from embedcore.errors import InputError
from embedcore.text import downloads
from embedcore.text.catalogue import CATALOGUE
from embedcore.text.corpus import Corpus
from embedcore.vectors.vectors import Vectors
from embedui.frame import url
from embedui.frame.literal import plain
from embedui.work import runs, shelf
from embedui.work.runs import Recipe
from embedui.work.waiting import need

READY_MADE = [
    *(f"glosses:{method}" for method in ("skipgram", "cbow", "svd", "ppmi", "count", "tfidf", "onehot")),
    *(f"{lesson}:skipgram" for lesson in ("animals", "royalty", "chinese")),
]


@dataclass(frozen=True)
class Choice:
    """Vectors by id: a recipe, or something on the visitor's shelf."""

    id: str

    @property
    def recipe(self) -> Recipe | None:
        return Recipe.parse(self.id) if ":" in self.id else None

    @property
    def label(self) -> str:
        if self.recipe:
            return self.recipe.label
        return shelf.shelf().vectors.get(self.id, ("a private upload",))[0]

    def vectors(self, live: Callable[[runs.Live], None] | None = None) -> Vectors:
        """Raises NotReady, with progress on screen, until they are built."""
        if self.recipe:
            return need(self.recipe.request(), live=live)
        if self.id not in shelf.shelf().vectors:
            raise shelf.missing()
        return shelf.shelf().vectors[self.id][1]

    def corpus(self) -> Corpus | None:
        return self.recipe.text() if self.recipe else None

    @property
    def examples(self) -> list[str]:
        """Words to open on, known before the vectors are. The first two are alike."""
        if self.recipe:
            return corpus_examples(self.recipe.corpus)
        own = shelf.shelf().vectors.get(self.id)
        return _examples_among(own[1].words if own else [])

    def row(self, vectors: Vectors, word: str) -> int:
        """The word's row, or an InputError that says whether it is too rare or absent."""
        if not word:
            raise InputError("Type a word.")
        try:
            return vectors.row(word)
        except InputError as error:
            if (corpus := self.corpus()) is None:
                raise
            known = corpus.vocabulary.index.get(word, corpus.vocabulary.index.get(word.lower()))
            reason = f"It never occurs in {corpus.name}."
            if known is not None:
                minimum = vectors.origin.settings.get("min_count")
                reason = (
                    f"Its count in {corpus.name} is {corpus.vocabulary.counts[known]}, below the minimum of "
                    f"{minimum}."
                )
            raise InputError(f"{error} {reason}") from error


def _examples_among(words: list[str]) -> list[str]:
    usual = CATALOGUE["glosses"].examples
    if set(usual) <= set(words[:100_000]):
        return list(usual)
    start = min(len(words) // 20, 100)  # past the function words
    return (words[start : start + 8] * 2)[: max(min(len(words), 8), 2)] or list(usual)


def corpus_examples(name: str) -> list[str]:
    if name in CATALOGUE:
        return list(CATALOGUE[name].examples)
    own = shelf.shelf().corpora.get(name)
    return _examples_among(own.vocabulary.words if own else [])


def _distinct(labels: dict[str, str]) -> dict[str, str]:
    """Widgets tell options apart by their labels."""
    seen: dict[str, int] = {}
    for key, label in labels.items():
        seen[label] = seen.get(label, 0) + 1
        labels[key] = label if seen[label] == 1 else f"{label} ({seen[label]})"
    return labels


def vector_options(also: Iterable[str] = ()) -> dict[str, str]:
    """The visitor's runs and imports, the ready-made runs, and any valid ids in `also`, as from a link."""
    options = {}
    for name in (*shelf.shelf().runs, *shelf.shelf().vectors, *READY_MADE, *also):
        with contextlib.suppress(InputError):
            if ":" in name or name.startswith(shelf.PRIVATE):
                options[name] = Choice(name).label
    return _distinct(options)


def pick_vectors(
    label: str = "Vectors", name: str = "vectors", default: str = runs.DEFAULT, **style: Any
) -> Choice:
    return Choice(url.select(label, name, vector_options([default, url.get(name)]), default, **style))


def pick_several_vectors(
    label: str, name: str, default: list[str], most: int, also: Iterable[str] = (), **style: Any
) -> list[Choice]:
    options = vector_options([*default, *also, *url.get(name).split("|")])
    return [Choice(chosen) for chosen in url.several(label, name, options, default, most, **style)]


def pick_corpus(
    default: str = "glosses", name: str = "corpus", among: Iterable[str] | None = None, **style: Any
) -> str:
    """A corpus id, for `runs.need_corpus`: the visitor's own, or one that needs no download."""
    ready = [key for key in among or CATALOGUE if not CATALOGUE[key].download or downloads.is_present(key)]
    linked = [url.get(name)] if url.get(name).startswith(shelf.PRIVATE) else []
    options = {key: runs.corpus_label(key) for key in (*shelf.shelf().corpora, *ready, *linked)}
    return url.select("Corpus", name, _distinct(options), default, **style)


def split_words(text: str) -> list[str]:
    """Split on commas if there are any, so that a word may hold a space; else on spaces."""
    parts = re.split(r"[,，、\n]", text) if re.search(r"[,，、]", text) else text.split()
    return list(dict.fromkeys(part.strip() for part in parts if part.strip()))


def known_words(words: list[str], *models: Vectors) -> list[str]:
    """The words that all the models have. The others are named on screen."""
    known = [word for word in words if all(word in model for model in models)]
    if absent := [word for word in words if word not in known]:
        st.caption(f"Not in the vocabulary: {plain(', '.join(absent[:12]))}")
    return known
