"""A reference to vectors by id, their example words, and why a word is out of vocabulary."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from weakref import WeakKeyDictionary

import streamlit as st

from embedcore.counts.example_words import (
    EXAMPLES,
    SEARCHED_WORDS,
    content_words,
    examples_of_corpus,
    examples_of_vectors,
)
from embedcore.datasets.catalogue import CATALOGUE
from embedcore.errors import InputError, Unsuited
from embedcore.messages import msg, sentences
from embedcore.methods.base import Plan
from embedcore.text.corpus import Corpus
from embedcore.text.phrases import join_words
from embedcore.text.scripts import normalise
from embedcore.text.segmentation import is_stop_word
from embedcore.text.tokenise import tokenise
from embedcore.text.vocabulary import find_word
from embedcore.vectors.spellings import Spellings, marked_forms
from embedcore.vectors.unseen_words import built_from_ngrams, describe_built
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.item import is_private
from embedcore.workspace.run_spec import RunSpec, corpus_id_of, is_run_id
from embedui.frame.escaping import quoted
from embedui.frame.language import tr
from embedui.frame.sections import is_first_mention
from embedui.session import page_sources, runs
from embedui.session.run_manager import get_run_manager
from embedui.session.session_workspace import get_session

DEFAULT_EXAMPLES = list(CATALOGUE["glosses"].examples)
_examples_cache: WeakKeyDictionary[Corpus | Vectors, dict[object, list[str]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class VectorsRef:
    """Vectors by id: a run, or vectors that the visitor imported."""

    id: str

    @cached_property
    def spec(self) -> RunSpec | None:
        """None for imported vectors. Raises InputError for a malformed run id."""
        return RunSpec.parse(self.id) if self.is_run else None

    @property
    def is_run(self) -> bool:
        return is_run_id(self.id)

    @property
    def is_private(self) -> bool:
        """Whether they are imported, or trained on the visitor's own corpus."""
        return is_private(self.id)

    @property
    def label(self) -> str:
        if self.spec:
            return runs.run_label(self.spec)
        return get_session().numbered(self.id, lambda item: item.name)

    def vectors(self, live: Callable[[runs.LiveProgress], None] | None = None) -> Vectors:
        """Raises NotReady, with progress on screen, until they are built."""
        if self.spec:
            return get_run_manager().vectors(self.spec, live=live)
        vectors = get_session().need_vectors(self.id)
        page_sources.add_vectors(self.id)
        return vectors

    def corpus(self) -> Corpus | None:
        """The training corpus of a run."""
        return runs.training_corpus(self.spec) if self.spec else None

    def plan(self) -> Plan:
        """Only a run has one."""
        assert self.spec
        return get_run_manager().plan(self.spec)

    @property
    def examples(self) -> list[str]:
        """Default words for a page, available before training. The first two are similar."""
        if self.source in CATALOGUE:
            return list(CATALOGUE[self.source].examples)
        with contextlib.suppress(InputError, KeyError):  # `vectors` reports the error
            if self.spec:
                return _examples_of_run(self.spec)
            return _examples_of_vectors(get_session().vectors[self.id][1])
        return list(DEFAULT_EXAMPLES)

    @property
    def source(self) -> str:
        """The id of their corpus, or their own if they came without one."""
        return corpus_id_of(self.id)

    @property
    def needs_own_examples(self) -> bool:
        """Whether a lesson's everyday English words would be out of place."""
        if self.source in CATALOGUE:
            return not self.examples[0].isascii()
        return self.examples != DEFAULT_EXAMPLES

    def vocabulary(self) -> Mapping[str, int]:
        """For a run, this needs no training."""
        if spec := self.spec:
            return runs.plan_for(runs.training_corpus(spec), spec.method, spec.settings).vocabulary.index
        return self.vectors().index

    def imported(self) -> Vectors | None:
        """The vectors, if they are imported and can be loaded. Unlike `vectors`, this never raises."""
        with contextlib.suppress(InputError, KeyError):
            return get_session().vectors[self.id][1]
        return None

    def spelling(self, vectors: Vectors, word: str) -> str:
        """A typed word as the vectors spell it. One that is built from n-grams is marked on the page."""
        with self._explaining(vectors, word):
            spelled = vectors.spelling(word)
        mark_ngram_words(vectors, [spelled])
        return spelled

    def row(self, vectors: Vectors, word: str) -> int:
        """The row of a word in the vocabulary. Where n-gram vectors will do, use `spelling`."""
        if word not in vectors and vectors.has_vector(word):
            raise Unsuited(
                "{word!r} can be built from n-grams, but this view needs a word of the vocabulary.", word=word
            )
        with self._explaining(vectors, word):
            return vectors.row(word)

    @contextlib.contextmanager
    def _explaining(self, vectors: Vectors, word: str) -> Iterator[None]:
        """Adds the reason to an unknown word's error: it is too rare, or absent from the corpus."""
        if not word:
            raise InputError("Type a word.")
        try:
            yield
        except InputError as error:
            page_sources.note_unknown(word, vectors.words)
            if (corpus := self.corpus()) is None:
                raise
            reason = why_unknown(word, corpus, vectors.origin.settings.get("min_count"))
            raise InputError(sentences(error.message, reason)) from error


def mark_ngram_words(vectors: Vectors, words: Iterable[str]) -> None:
    """Say, once a page, which words are built from n-grams. Presenter mode would hide a caption."""
    new = [word for word in built_from_ngrams(vectors, words) if is_first_mention((vectors.digest, word))]
    if note := describe_built(vectors, new, quoted):
        st.markdown(tr(":violet-badge[n-grams] :small[{note}]", note=note))


def why_unknown(word: str, corpus: Corpus, min_count: int | None) -> str:
    vocabulary = corpus.vocabulary
    page_sources.note_unknown(word, vocabulary.words)
    if (known := find_word(vocabulary.index, word)) is not None:
        return msg(
            "Its count in {corpus} is {times:,}, below the minimum count of {minimum}.",
            corpus=corpus.name,
            times=vocabulary.counts[known],
            minimum=min_count,
        )
    pieces = corpus.tokenise(word)
    if corpus.preparation and is_stop_word(word, corpus.preparation):
        return msg("It is a stop word, and was removed when {corpus} was preprocessed.", corpus=corpus.name)
    if len(pieces) > 1:
        return msg(
            "The tokeniser splits this into {number} words: {words}. Type one.",
            number=len(pieces),
            words=pieces[:8] + ["…"] * (len(pieces) > 8),
        )
    if not pieces:
        if tokenise(word):
            return msg("It was removed when {corpus} was preprocessed.", corpus=corpus.name)
        return msg("Only letters and digits make words.")
    if (piece := pieces[0].lower()) != word.lower():
        if pieces[0] in vocabulary.index and vocabulary.counts[vocabulary.index[pieces[0]]] < (
            min_count or 0
        ):
            return why_unknown(pieces[0], corpus, min_count)
        return msg("The tokeniser reads it as {word!r}. Type that.", word=pieces[0])
    if cased := [other for other in vocabulary.words if other.lower() == piece]:
        return msg(
            "{corpus} is case-sensitive, and has {words}.", corpus=corpus.name, words=Spellings(word, cased)
        )
    if wholes := _phrases_containing(piece, corpus):
        return msg(
            "In {corpus} it occurs only inside {words}.",
            corpus=corpus.name,
            words=Spellings(word, wholes[:5]),
        )
    return msg("It never occurs in {corpus}.", corpus=corpus.name)


def _phrases_containing(word: str, corpus: Corpus) -> list[str]:
    """The phrases and terms of the corpus that the word is a part of."""
    if not (preparation := corpus.preparation):
        return []
    wholes = [
        *preparation.found,
        *(normalise(term, preparation.lowercase).split() for term in preparation.dictionary),
    ]
    return [
        join_words(*parts)
        for parts in wholes
        if word in parts and join_words(*parts) in corpus.vocabulary.index
    ]


def _examples_of_vectors(vectors: Vectors) -> list[str]:
    known = _examples_cache.setdefault(vectors, {})
    if not known:
        known[None] = _default_examples_in(vectors) or examples_of_vectors(vectors)
    return list(known[None])


def _default_examples_in(vectors: Vectors) -> list[str]:
    """DEFAULT_EXAMPLES as the vectors spell them (Numberbatch: /c/en/cat), or [] if any is missing."""
    if set(DEFAULT_EXAMPLES) <= set(vectors.words[:100_000]):
        return DEFAULT_EXAMPLES
    forms = takewhile(bool, (marked_forms(vectors.words, word) for word in DEFAULT_EXAMPLES))
    found = [spellings[0] for spellings in forms]
    return found if len(found) == len(DEFAULT_EXAMPLES) else []


def _examples_of_run(spec: RunSpec) -> list[str]:
    corpus, min_count = get_session().corpora[spec.corpus], spec.settings.get("min_count")
    known = _examples_cache.setdefault(corpus, {})
    if (key := (spec.tokens, min_count)) not in known:
        text = corpus.subset(spec.tokens) if spec.tokens else corpus
        size = text.vocabulary.size_at(min_count or text.vocabulary.default_min_count)
        known[key] = examples_of_corpus(text, size or len(text.vocabulary))
    return list(known[key])


def corpus_examples(name: str) -> list[str]:
    return VectorsRef(str(RunSpec(name, "count"))).examples


def shared_examples(choices: Sequence[VectorsRef]) -> list[str]:
    """Default words for a comparison, in every vocabulary. Empty if under two content words are shared."""
    first = choices[0]
    if not any(choice.is_private for choice in choices):
        return first.examples
    vocabularies = [choice.vocabulary() for choice in choices]

    def shared(words: Iterable[str]) -> list[str]:
        return [word for word in words if all(word in vocabulary for vocabulary in vocabularies)]

    for examples in (choice.examples for choice in choices):
        if pairs := [
            pair for pair in zip(examples[::2], examples[1::2], strict=False) if len(shared(pair)) == 2
        ]:
            return [word for pair in pairs for word in pair]
    found = shared(content_words(list(islice(vocabularies[0], SEARCHED_WORDS))))[:EXAMPLES]
    return found if len(found) >= 2 else []
