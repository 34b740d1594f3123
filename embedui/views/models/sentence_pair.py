"""A true and a corrupted sentence, and the one window of each that C&W scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from embedcore.text.corpus import Corpus

OPENING_WORDS = 8
SEARCHED = 2000  # sentences


@dataclass(frozen=True)
class SentencePair:
    true: list[str]
    corrupted: list[str]
    reach: int

    @property
    def changes(self) -> list[int]:
        return [i for i, (a, b) in enumerate(zip_longest(self.true, self.corrupted)) if a != b]

    @property
    def place(self) -> int:
        """The windows' centre: the first change, or as near to it as both sentences go."""
        shorter = min(len(self.true), len(self.corrupted))
        return min(self.changes[0], shorter - 1) if self.changes else shorter // 2

    @property
    def windows(self) -> list[list[str | None]]:
        """s and z, with None past the sentence's ends."""
        places = range(self.place - self.reach, self.place + self.reach + 1)
        return [
            [words[i] if 0 <= i < len(words) else None for i in places]
            for words in (self.true, self.corrupted)
        ]


def words_of(text: str, corpus: Corpus) -> list[str]:
    """The tokens, lowercased unless the vocabulary has them with capitals."""
    return [word if word in corpus.vocabulary.index else word.lower() for word in corpus.tokenise(text)]


def default_sentence(corpus: Corpus) -> list[str]:
    """A sentence that fills a window, with words frequent enough to pass the minimum count."""
    starts = (corpus.sentence_ids(i)[:OPENING_WORDS] for i in range(min(corpus.sentence_count, SEARCHED)))
    ids = min((ids for ids in starts if len(ids)), key=lambda ids: (-min(len(ids), 5), ids.max()))
    return [corpus.vocabulary.words[word] for word in ids]


def with_a_word_replaced(words: list[str], replacements: Sequence[str]) -> list[str]:
    place = min(2, len(words) // 2)
    others = [word for word in replacements if word not in words[place : place + 1]]
    return [*words[:place], *others[:1], *words[place + 1 :]]
