"""Vectors by id, and the words to open them on."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass

from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.text.catalogue import CATALOGUE
from embedcore.text.corpus import Corpus
from embedcore.text.cutting import is_stop_word
from embedcore.text.scripts import normalise
from embedcore.text.terms import joined
from embedcore.text.tokenise import tokenise
from embedcore.text.vocabulary import find_word
from embedcore.vectors.vectors import Vectors
from embedui.work import page_runs, runs, shelf
from embedui.work.runs import Recipe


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
            return runs.run_label(self.id)
        return shelf.shelf().name_of(self.id) or shelf.UNKNOWN

    def vectors(self, live: Callable[[runs.Live], None] | None = None) -> Vectors:
        """Raises NotReady, with progress on screen, until they are built."""
        if self.recipe:
            return self.recipe.vectors(live=live)
        if self.id not in shelf.shelf().vectors:
            raise shelf.missing()
        page_runs.note(self.id)
        return shelf.shelf().vectors[self.id][1]

    def corpus(self) -> Corpus | None:
        return self.recipe.text() if self.recipe else None

    @property
    def examples(self) -> list[str]:
        """Words to open on, known before the vectors are. The first two are alike."""
        if self.recipe:
            return corpus_examples(self.recipe.corpus)
        own = self.imported()
        return _examples_among([] if own is None else own.words)

    def imported(self) -> Vectors | None:
        """If these are vectors of the visitor's own that open. `vectors` says why others do not."""
        with contextlib.suppress(InputError, KeyError):
            return shelf.shelf().vectors[self.id][1]
        return None

    def row(self, vectors: Vectors, word: str) -> int:
        """The word's row, or an InputError that says whether it is too rare or absent."""
        if not word:
            raise InputError("Type a word.")
        try:
            return vectors.row(word)
        except InputError as error:
            if (corpus := self.corpus()) is None:
                raise
            reason = why_unknown(word, corpus, vectors.origin.settings.get("min_count"))
            raise InputError(sentences(error.message, reason)) from error


def why_unknown(word: str, corpus: Corpus, min_count: int | None) -> str:
    vocabulary = corpus.vocabulary
    if (known := find_word(vocabulary.index, word)) is not None:
        return msg(
            "Its count in {corpus} is {times:,}, below the minimum of {minimum}.",
            corpus=corpus.name,
            times=vocabulary.counts[known],
            minimum=min_count,
        )
    pieces = corpus.tokenise(word)
    if corpus.preparation and is_stop_word(word, corpus.preparation):
        return msg("It is a stop word, left out when {corpus} was prepared.", corpus=corpus.name)
    if len(pieces) > 1:
        return msg(
            "Text is cut into words, and this is {number} of them: {words}. Type one.",
            number=len(pieces),
            words=pieces[:8] + ["…"] * (len(pieces) > 8),
        )
    if not pieces:
        if tokenise(word):
            return msg("Preparing {corpus} leaves it out.", corpus=corpus.name)
        return msg("Only letters and digits make words.")
    if (piece := pieces[0].lower()) != word.lower():
        if pieces[0] in vocabulary.index and vocabulary.counts[vocabulary.index[pieces[0]]] < (
            min_count or 0
        ):
            return why_unknown(pieces[0], corpus, min_count)
        return msg("In text it is read as {word!r}. Type that.", word=pieces[0])
    if cased := [other for other in vocabulary.words if other.lower() == piece]:
        return msg("{corpus} keeps its capitals, and has {words}.", corpus=corpus.name, words=cased)
    if wholes := _joined_with(piece, corpus):
        return msg("In {corpus} it stands only inside {words}.", corpus=corpus.name, words=wholes[:5])
    return msg("It never occurs in {corpus}.", corpus=corpus.name)


def _joined_with(word: str, corpus: Corpus) -> list[str]:
    """The phrases and terms of the corpus that the word is a part of."""
    if not (preparation := corpus.preparation):
        return []
    wholes = [
        *preparation.found,
        *(normalise(term, preparation.lowercase).split() for term in preparation.dictionary),
    ]
    return [joined(*parts) for parts in wholes if word in parts and joined(*parts) in corpus.vocabulary.index]


def _examples_among(words: list[str]) -> list[str]:
    usual = CATALOGUE["glosses"].examples
    if set(usual) <= set(words[:100_000]):
        return list(usual)
    start = min(len(words) // 20, 100)  # past the function words
    return (words[start : start + 8] * 2)[: max(min(len(words), 8), 2)] or list(usual)


def corpus_examples(name: str) -> list[str]:
    if name in CATALOGUE:
        return list(CATALOGUE[name].examples)
    with contextlib.suppress(InputError, KeyError):
        return _examples_among(shelf.shelf().corpora[name].vocabulary.words)
    return _examples_among([])
