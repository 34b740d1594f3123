"""The uses of a word: sentences, its place in each, and what static vectors make of them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

import numpy as np
import regex

from embedcore.datasets import wordnet_senses
from embedcore.datasets.wordnet_senses import Sense
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.text.corpus import Corpus, original_sentences, sentences_with
from embedcore.text.scripts import HAN_RUN, UNSPACED
from embedcore.text.segmentation import prepared_tokens
from embedcore.text.word_lists import function_words
from embedcore.vectors.text_vectors import AS_TYPED, TextAverager
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import dense

# A letter of a script that puts spaces between its words. The others' words have no edges to look for.
LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{UNSPACED}]"
CONTEXT_CHARACTERS = 200  # characters kept on each side of a use that a page shows
MAX_FORMS = 30
WORDNET = msg("WordNet's example")


@dataclass(frozen=True)
class Use:
    sentence: str
    start: int
    end: int
    source: str = ""
    sense: str = ""  # where people have labelled it

    @property
    def word(self) -> str:
        return self.sentence[self.start : self.end]

    @property
    def around(self) -> tuple[str, str]:
        return self.sentence[: self.start], self.sentence[self.end :]

    def closed(self) -> "Use":
        """This use with a final full stop. Without one, a last word's vector is an outlier."""
        stop = "。" if is_chinese(self.word) else "."
        return replace(self, sentence=self.sentence + stop * self.sentence[-1].isalnum())

    def shortened(self, reach: int = CONTEXT_CHARACTERS) -> "Use":
        """This use with `reach` characters on each side, cut between words where there are spaces."""
        before, after = self.around
        if len(before) > reach:
            before = "… " + re.sub(r"^\S{0,20}\s", "", before[-reach:])
        if len(after) > reach:
            after = re.sub(r"\s\S{0,20}$", "", after[:reach]) + " …"
        start = len(before)
        return Use(before + self.word + after, start, start + len(self.word), self.source, self.sense)


def is_chinese(word: str) -> bool:
    return bool(HAN_RUN.search(word))


@lru_cache(256)
def _pattern(word: str) -> regex.Pattern[str]:
    forms = dict.fromkeys([word, unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word)])
    spelled = (r"[\s_]+".join(map(regex.escape, re.split(r"(?<=[^\s_])[\s_]+(?=.)", form))) for form in forms)
    either = regex.sub("['’]", "['’]", "|".join(spelled))
    # Without full case folding, which would find Masse in Maße.
    return regex.compile(rf"(?iV1)(?-f)(?<!{LETTER}(?={LETTER}))(?:{either})(?!(?<={LETTER}){LETTER})")


def find_use(sentence: str, word: str, source: str = "", sense: str = "") -> Use | None:
    """The first whole-word match, in any case; in Chinese, the first occurrence."""
    if not word.strip():
        raise InputError("Type a word.")
    found = _pattern(word.strip()).search(sentence)
    return Use(sentence, found.start(), found.end(), source, sense) if found else None


def use_in(sentence: str, word: str) -> Use:
    if use := find_use(sentence, word):
        return use
    start = sentence if len(sentence) <= 60 else sentence[:60] + "…"
    raise InputError(
        "The sentence {sentence!r} does not contain the word {word!r}.", sentence=start, word=word
    )


def uses_in(sentence: str, word: str, forms: Sequence[str] = ()) -> list[Use]:
    """Every use of the word or of its other `forms`, in order. A sentence with none is refused."""
    spans = {
        found.span()
        for form in (word, *forms)
        if form.strip()
        for found in _pattern(form.strip()).finditer(sentence)
    }
    return [Use(sentence, *span) for span in sorted(spans)] or [use_in(sentence, word)]


def possible_forms(sentence: str, word: str) -> list[str]:
    """The sentence's other English words that start like this one. Only these need a look in WordNet."""
    word = word.lower()
    if not word or word in function_words():
        return []
    start = word[: 2 if find_use(sentence, word) else 1]  # mice, for mouse
    others = dict.fromkeys(re.findall(r"\b[a-z]+\b", sentence.lower()))
    return [
        other
        for other in others
        if other != word and other.startswith(start) and other not in function_words()
    ][:MAX_FORMS]


def inflected_forms(word: str, candidates: Sequence[str]) -> list[str]:
    """The candidates that share a base form with the word in WordNet, as banks does with bank."""

    def bases(form: str) -> set[str]:
        return {sense.headword.lower() for sense in wordnet_senses.senses(form)}

    own = bases(word)
    return [candidate for candidate in candidates if bases(candidate) & own]


def labelled_examples(word: str, senses: Sequence[Sense]) -> list[Use]:
    """Those of WordNet's examples that hold the word just as it is spelled."""
    found = (find_use(text, word, WORDNET, sense.name) for sense in senses for text in sense.examples)
    return [use.closed() for use in found if use]


def _clauses(line: str) -> list[str]:
    """A line of `glosses` is synonyms, a definition and examples. Only the last two are running text."""
    return [clause.strip(' "') for clause in line.partition(": ")[2].split(";")]


def _corpus_uses(corpus: Corpus, word: str, numbers: np.ndarray, are_glosses: bool) -> Iterator[Use]:
    for line in original_sentences(corpus, numbers):
        for text in _clauses(line.sentence) if are_glosses else [line.sentence]:
            if use := find_use(text, word, line.source):
                yield use.shortened().closed()


def _distinct(uses: Iterable[Use]) -> Iterator[Use]:
    seen = set()
    for use in uses:
        if (key := use.sentence.lower().strip(" .")) not in seen:
            seen.add(key)
            yield use


def sample_uses(
    corpus: Corpus, word: str, most: int, labelled: Sequence[Use], are_glosses: bool
) -> list[Use]:
    """The labelled uses, then a sample stratified by tenths of the corpus, so that rare senses appear."""
    numbers = np.random.default_rng(0).permutation(sentences_with(corpus, [word]))
    tenths, turns = 10 * numbers // corpus.sentence_count, np.zeros(len(numbers), int)
    for tenth in range(10):
        turns[tenths == tenth] = np.arange(np.count_nonzero(tenths == tenth))
    numbers = numbers[np.argsort(turns, kind="stable")[: 20 * most]]
    found = _corpus_uses(corpus, word, numbers, are_glosses)
    return list(islice(_distinct(use for part in (labelled, found) for use in part), most))


def random_uses(corpus: Corpus, count: int) -> list[Use]:
    """Different words, each in a sentence of its own as far as the corpus has enough."""
    rng = np.random.default_rng(0)
    positions = rng.choice(corpus.token_count, min(4 * count, corpus.token_count), replace=False)
    places = {corpus.vocabulary.words[corpus.tokens[position]]: position for position in positions.tolist()}
    lines = original_sentences(corpus, corpus.sentence_of(np.array(list(places.values()))))
    found = (find_use(line.sentence, word) for word, line in zip(places, lines, strict=True))
    return [use.shortened(CONTEXT_CHARACTERS // 2) for use in islice(filter(None, found), count)]


WINDOW = 10  # words on each side


def _tokens(vectors: Vectors, text: str) -> list[str]:
    return prepared_tokens(text, vectors.origin.preparation or AS_TYPED)


def context_words(vectors: Vectors, use: Use) -> list[str]:
    before, after = (_tokens(vectors, side) for side in use.around)
    return before[-WINDOW:] + after[:WINDOW]


def _means(vectors: Vectors, bags: list[list[str]]) -> np.ndarray:
    words = [word for bag in bags for word in bag]
    offsets = np.cumsum([0, *map(len, bags)])
    return dense(TextAverager(vectors, words).means(np.arange(len(words)), offsets)[0])


def word_rows(vectors: Vectors, uses: Sequence[Use]) -> np.ndarray:
    """The vector of the word as each use spells it. It is zero where there is none."""
    return _means(vectors, [_tokens(vectors, use.word) for use in uses])


def context_means(vectors: Vectors, uses: Sequence[Use]) -> np.ndarray:
    """Frequent words are weighted down. A use with no known word around it gets zeros."""
    return _means(vectors, [context_words(vectors, use) for use in uses])
