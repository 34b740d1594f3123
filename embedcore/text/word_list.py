"""A list of words that a user keeps, and the words that they turned down for it."""

import json
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

from embedcore.errors import InputError
from embedcore.files.archives import only_file
from embedcore.files.bounded import require_entries
from embedcore.files.source import Source
from embedcore.text.scripts import composed
from embedcore.text.word_files import entries_of, listed_text

QUOTED = r'"((?:[^"]|""){1,1000})"'
QUOTED_LINE = re.compile(rf"^{QUOTED}\r?$", re.MULTILINE)
MAX_BUILT = 10_000  # in a longer list, no unseen word is built from n-grams, as that takes time and memory


@dataclass(frozen=True)
class WordList:
    """No word is in it twice, or both accepted and rejected."""

    words: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()

    def changed(
        self, accept: Iterable[str] = (), reject: Iterable[str] = (), forget: Iterable[str] = ()
    ) -> Self:
        """A forgotten word is neither, and may be suggested again."""
        gone, accept, reject = set(forget), list(accept), dict.fromkeys(reject)
        words = dict.fromkeys([*(word for word in self.words if word not in gone), *accept])
        earlier = (word for word in self.rejected if word not in gone and word not in words)
        return type(self)(
            tuple(word for word in words if word not in reject), tuple(dict.fromkeys([*earlier, *reject]))
        )

    @property
    def nbytes(self) -> int:
        return sum(
            sys.getsizeof(part) + sum(map(sys.getsizeof, part)) for part in (self.words, self.rejected)
        )

    def to_json(self) -> bytes:
        return json.dumps({"words": self.words, "rejected": self.rejected}, ensure_ascii=False).encode()

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        """Raises ValueError, TypeError or KeyError."""
        words, rejected = stored["words"], stored["rejected"]
        if not isinstance(words, list) or not isinstance(rejected, list):
            raise TypeError("words")
        "".join(words + rejected).encode()  # only strings, and none with half a surrogate pair
        return cls().changed(filter(None, words), filter(None, rejected))

    def to_text(self) -> bytes:
        """One word a line. Without the byte-order mark, Excel garbles Chinese."""
        is_lone_phrase = len(self.words) == 1 and len(self.words[0].split()) > 1
        lines = (
            quoted(word) if is_lone_phrase or entries_of(word) != [word] else word for word in self.words
        )
        return "".join(f"{line}\n" for line in lines).encode("utf-8-sig")


def quoted(word: str) -> str:
    """As in a CSV file, so that its commas are a part of it."""
    return '"' + word.replace('"', '""') + '"'


def split_around_quoted(text: str, pattern: re.Pattern[str], split: Callable[[str], list[str]]) -> list[str]:
    """The words that the `pattern` finds as QUOTED, and those that `split` finds between them."""
    parts = enumerate(pattern.split(text))
    return [word for i, part in parts for word in ([part.replace('""', '"')] if i % 2 else split(part))]


def read_word_list(source: Source) -> WordList:
    """Words on lines of their own or between commas; or, in a file with neither, between spaces.

    A line in double quotes is one word.
    """
    with only_file(source) as file:
        text = composed(listed_text(file))
    words = split_around_quoted(text, QUOTED_LINE, entries_of)
    if not words:
        raise InputError("{name} has no words. Write one on each line.", name=file.name)
    held = WordList().changed(words[0].split() if len(words) == 1 and not QUOTED_LINE.search(text) else words)
    require_entries(file.name, len(held.words))
    return held
