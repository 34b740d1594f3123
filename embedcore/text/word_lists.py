"""Lists of words: stop words, dictionaries of terms, and the lists that a user keeps."""

import json
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from embedcore.arguments import TypeCheck, is_iterable, listed_strings
from embedcore.errors import InputError, unknown_choice
from embedcore.io.archives import single_file
from embedcore.io.bounded_parsing import require_entries
from embedcore.io.decoding import decode
from embedcore.io.source import SOURCE, File, Source, Upload, excerpt, open_source, require_memory_to_read
from embedcore.messages import msg
from embedcore.resources import storage
from embedcore.text.scripts import normalise, to_nfc

Words = Source | Iterable[str] | None
LANGUAGES = {
    "en": msg("English"),
    "zh": msg("Chinese"),
    "de": msg("German"),
    "es": msg("Spanish"),
    "fr": msg("French"),
}
WORDS = TypeCheck(
    lambda value: value is None or SOURCE.accepts(value) or is_iterable(value),
    msg("{name} must be a list of words or the path of a file, not {given}."),
)
LONGEST_TERM = 200  # characters. Each word of a text is matched with every start of a term
BETWEEN_ENTRIES = re.compile(r"[\r\n\t;、，；]|(?<!\d),|,(?!\d)")
FREQUENCY_AND_TAG = re.compile(r"(?<=[^\0-\u2e7f]) \d+( [a-z]+)?$")  # jieba's dictionaries have them


@cache
def stop_words_of(language: str) -> frozenset[str]:
    return frozenset((storage.PACKAGED_DATA / "stop_words" / f"{language}.txt").read_text("utf-8").split())


@cache
def function_words() -> frozenset[str]:
    """English and Chinese ones. Those of the other lists, such as "los" and "die", are English words too."""
    return stop_words_of("en") | stop_words_of("zh")


def split_entries(text: str) -> list[str]:
    """One a line, or between commas."""
    entries = (FREQUENCY_AND_TAG.sub("", entry.strip().strip('"')) for entry in BETWEEN_ENTRIES.split(text))
    return list(filter(None, entries))


def split_stop_words(text: str) -> list[str]:
    """Without comments: Snowball's after a bar, and Lucene's lines after #. In a|an|the, bars are commas."""
    if re.search(r"(?m)(?:^|\s)\|.*\w", text):
        text = re.sub(r"\|[^\r\n]*", "", text)
    return split_entries(re.sub(r"(?<![^\r\n])#[ #][^\r\n]*", "", text).replace("|", "\n"))


def read_list_text(file: File) -> str:
    """The whole of a file, if there is room for each of its words as an entry."""
    text = decode(file)
    require_memory_to_read(file.name, text.split_bytes(" \t;,、，；"))
    return "".join(text.lines())


def _entries(name: str, given: Words, split: Callable[[str], list[str]] = split_entries) -> list[str]:
    WORDS.require(**{name: given})
    if isinstance(given, Upload | str) or SOURCE.accepts(given):
        return split(read_list_text(open_source(given)))  # type: ignore[arg-type]
    return [] if given is None else listed_strings(name, given)


def read_stop_words(given: Words) -> frozenset[str]:
    if isinstance(given, str) and given.lower() in LANGUAGES:
        return stop_words_of(given.lower())
    if isinstance(given, str) and given.isalpha() and not storage.as_path(given).exists():
        raise unknown_choice(msg("language or file of stop_words"), given, LANGUAGES)
    return frozenset(
        word
        for entry in _entries("stop_words", given, split_stop_words)
        for word in normalise(entry, True).split()
    )


def read_dictionary(given: Words) -> tuple[str, ...]:
    terms = {" ".join(entry.split()) for entry in _entries("dictionary", given)} - {""}
    if len(longest := max(terms, key=len, default="")) > LONGEST_TERM:
        raise InputError(
            "The term {term} has more than {most} characters. Write one term on each line.",
            term=excerpt(longest),
            most=LONGEST_TERM,
        )
    return tuple(sorted(terms))


QUOTED = r'"((?:[^"]|""){1,1000})"'
QUOTED_LINE = re.compile(rf"^{QUOTED}\r?$", re.MULTILINE)
LIKE_A_PATH = re.compile(r"[/\\]|\.(?:txt|csv|tsv|json|gz)$", re.IGNORECASE)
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
            quoted(word) if is_lone_phrase or split_entries(word) != [word] else word for word in self.words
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
    with single_file(source) as file:
        text = to_nfc(read_list_text(file))
    words = split_around_quoted(text, QUOTED_LINE, split_entries)
    if not words:
        raise InputError("{name} has no words. Write one on each line.", name=file.name)
    held = WordList().changed(words[0].split() if len(words) == 1 and not QUOTED_LINE.search(text) else words)
    require_entries(file.name, len(held.words))
    return held


def listed_words(name: str, given: Words | WordList) -> tuple[str, ...]:
    """The distinct words of an argument. A string is one word, unless it is a path."""
    if isinstance(given, str) and not (LIKE_A_PATH.search(given) or storage.as_path(given).is_file()):
        given = [given]
    if isinstance(given, WordList):
        return given.words
    if isinstance(given, Upload) or SOURCE.accepts(given):
        return read_word_list(given).words  # type: ignore[arg-type]
    return tuple(dict.fromkeys(filter(None, map(str.strip, _entries(name, given)))))
