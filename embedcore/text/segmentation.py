"""Segmenting a passage into sentences, and a sentence into tokens, as a preparation asks."""

import bisect
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from embedcore.text.casing import with_dotless_i
from embedcore.text.cleaning import SIGNS, clean, may_need_cleaning, without_parts_of_speech
from embedcore.text.documents import Passage, passages_at
from embedcore.text.phrases import TermMatcher, join_phrases
from embedcore.text.preparation import Preparation
from embedcore.text.repairs import repaired
from embedcore.text.scripts import needs_segmenting, normalise
from embedcore.text.sentences import (
    SOFT_LINE_END,
    is_wrapped,
    marked_sentences,
    split_lines,
    split_paragraphs,
)
from embedcore.text.tokenise import BOUNDARY, BOUNDARY_SPLITTERS, RULES, WordSplitter

AS_WRITTEN = ("spaces", "rows")  # the splits that clean nothing
CLEANING_SPLITS = ("words", "social")
LINE_END = re.compile(f"[\n{SOFT_LINE_END}]")
NOT_PLAIN = (*SIGNS, SOFT_LINE_END, "\0")
FEWEST_TOGETHER = 20
WORD_JOINER = re.compile(r"[\s_]")


class SplitPassage(NamedTuple):
    cleaned: str
    sentences: list[str]  # they differ from `cleaned` only in white space

    def lines(self) -> list[int]:
        """For each sentence, how many lines come before it."""
        ends = np.cumsum([_visible(line) for line in LINE_END.split(self.cleaned)])
        starts = np.cumsum([0, *map(_visible, self.sentences[:-1])])
        return np.searchsorted(ends, starts, side="right").tolist()


def _visible(text: str) -> int:
    return sum(map(len, text.split()))


def split_passage(passage: Passage, preparation: Preparation, removed: Counter[str]) -> SplitPassage:
    text, layout, split = passage.text, passage.layout, preparation.split
    if layout == "verbatim" or passage.tokens is not None:
        return SplitPassage(text, [text])
    if "\r" in text or SOFT_LINE_END in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n").replace(SOFT_LINE_END, " ")
    if split in AS_WRITTEN:
        is_whole = layout == "sentence" or (split == "rows" and passage.unit != "line")
        return SplitPassage(text, [text] if is_whole else text.split("\n"))
    if layout in ("licence", "wrapper"):
        removed[layout] += sum(1 for line in text.split("\n") if line.strip())
        return SplitPassage("", [])
    if split == "tagged":
        text = without_parts_of_speech(text, removed)
        return SplitPassage(text, split_lines(text))
    if preparation.repairs:
        text = repaired(text, preparation.repairs, removed)
    if "\n" not in text and not may_need_cleaning(text):
        return SplitPassage(text, [text] if layout == "sentence" else split_lines(text))
    flows = layout == "paragraphs" or is_wrapped(text)
    text = clean(text, removed, preparation.compounds)
    if layout == "sentence":
        return SplitPassage(text, [text])
    return SplitPassage(text, split_paragraphs(text) if flows else split_lines(text))


def split_passages(
    passages: Sequence[Passage], preparation: Preparation, removed: Counter[str]
) -> list[list[str]]:
    """The sentences of each. Lines with nothing to clean, as most rows of a table are, are split together."""
    texts = [
        passage.text if passage.layout in ("prose", "paragraphs") and passage.tokens is None else "\n"
        for passage in passages
    ]
    if len(texts) < FEWEST_TOGETHER or preparation.split not in CLEANING_SPLITS:
        return [split_passage(passage, preparation, removed).sentences for passage in passages]
    ends, joined = list(itertools.accumulate(map(len, texts))), "".join(texts)
    apart = {bisect.bisect(ends, at) for sign in NOT_PLAIN for at in _places(joined, sign)}
    if preparation.repairs:
        apart.update(i for i, text in enumerate(texts) if repaired(text, preparation.repairs) != text)
    for i in apart:
        texts[i] = ""
    split = [text.split("\n") for text in marked_sentences("\0".join(texts)).split("\0")]
    for i in apart:
        split[i] = split_passage(passages[i], preparation, removed).sentences
    return split


def _places(text: str, sign: str) -> Iterator[int]:
    at = -1
    while (at := text.find(sign, at + 1)) >= 0:
        yield at


class Tokeniser:
    """Sentences to tokens, with the dictionary's terms whole. Phrases and stop words come after."""

    def __init__(
        self, lowercase: bool, split: str, dictionary: Sequence[str], turkish: bool, boundaries: bool
    ) -> None:
        """With `boundaries`, punctuation leaves a BOUNDARY token, which no phrase crosses."""
        self.lowercase, self.split, self.boundaries = lowercase, split, boundaries
        self.lowers_to_dotless = turkish and lowercase
        self._spell, self.splitter = RULES[split][0], self._splitter_of(split)
        terms = (self.spell(term, lowercase) for term in dictionary)
        self.terms = TermMatcher(terms, is_tokenised=split not in CLEANING_SPLITS) if dictionary else None

    def _splitter_of(self, split: str) -> WordSplitter:
        return BOUNDARY_SPLITTERS[split] if self.boundaries else RULES[split][1]

    def spell(self, text: str, lowercase: bool) -> str:
        return self._spell(with_dotless_i(text) if self.lowers_to_dotless else text, lowercase)

    def words(self, sentence: str, segment: bool) -> list[str]:
        text = self.spell(sentence, self.lowercase)
        if self.terms is None:
            return self.splitter(text, segment)
        return self.terms.words(text, lambda part: self.splitter(part, segment))

    def given_words(self, tokens: Sequence[str]) -> list[str]:
        """The tokens of a sentence that its file has tokenised already."""
        splitter = self._splitter_of("spaces" if self.split in AS_WRITTEN else "tagged")
        text = self.spell(" ".join("_".join(token.split()) for token in tokens), self.lowercase)
        return (
            self.terms.words(text, lambda part: splitter(part, False))
            if self.terms
            else splitter(text, False)
        )


def tokeniser_for(preparation: Preparation, boundaries: bool = False) -> Tokeniser:
    return _tokeniser(
        preparation.lowercase, preparation.split, preparation.dictionary, preparation.turkish, boundaries
    )


_tokeniser = lru_cache(maxsize=4)(Tokeniser)


def is_stop_word(word: str, preparation: Preparation) -> bool:
    return normalise(with_dotless_i(word) if preparation.turkish else word, True) in preparation.stop_words


def _with_phrases(words: list[str], preparation: Preparation) -> list[str]:
    """The tokens with the phrases joined and the boundaries removed."""
    pairs = itertools.pairwise(words)
    if phrases := {pair: preparation.found[pair] for pair in pairs if pair in preparation.found}:
        ids: dict[str, int] = {}
        tokens = np.array([ids.setdefault(word, len(ids)) for word in words], np.int32)
        seconds = join_phrases(tokens, np.array([0, len(tokens)]), ids, phrases)
        words = list(map(list(ids).__getitem__, np.delete(tokens, seconds).tolist()))
    return [word for word in words if word != BOUNDARY] if preparation.found else words


def prepared_tokens(text: str, preparation: Preparation, removed: Counter[str] | None = None) -> list[str]:
    """All of a text's tokens, as a corpus with this preparation would have them."""
    tokeniser = tokeniser_for(preparation, bool(preparation.found))
    mended = repaired(text, preparation.repairs) if preparation.repairs else text
    segment, tokens = needs_segmenting(mended), []
    by_sentence = preparation.found or preparation.dictionary or preparation.turkish or mended != text
    if preparation.split == "words" and text.isascii() and not (by_sentence or may_need_cleaning(text)):
        tokens = tokeniser.words(text, segment)  # no word crosses a sentence's end, so none need be found
    else:
        removed = Counter() if removed is None else removed
        for passage in passages_at(text, "text", 1):
            for sentence in split_passage(passage, preparation, removed).sentences:
                tokens += _with_phrases(tokeniser.words(sentence, segment), preparation)
    return (
        [word for word in tokens if not is_stop_word(word, preparation)] if preparation.stop_words else tokens
    )


def prepared_word(typed: str, preparation: Preparation) -> str | None:
    """The one token that this spells, as "New Zealand" does new_zealand. Nothing of it may be lost."""
    tokeniser = tokeniser_for(preparation, bool(preparation.found))
    tokens = _with_phrases(tokeniser.words(typed, False), preparation)
    spelled = tokeniser.spell(typed, preparation.lowercase)
    return (
        tokens[0]
        if len(tokens) == 1 and WORD_JOINER.sub("", tokens[0]) == WORD_JOINER.sub("", spelled)
        else None
    )
