"""Stop words and dictionaries, from a language's code, a list or a file."""

import re
from collections.abc import Iterable
from functools import cache

from embedcore.arguments import TypeCheck, is_iterable, short_repr
from embedcore.errors import InputError, unknown_choice
from embedcore.files.decoding import decode
from embedcore.files.source import SOURCE, File, Source, Upload, excerpt, open_source, require_memory_to_read
from embedcore.messages import msg
from embedcore.resources import storage
from embedcore.text.scripts import normalise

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


def entries_of(text: str) -> list[str]:
    """One a line, or between commas."""
    entries = (FREQUENCY_AND_TAG.sub("", entry.strip().strip('"')) for entry in BETWEEN_ENTRIES.split(text))
    return list(filter(None, entries))


def listed_text(file: File) -> str:
    """The whole of a file, if there is room for each of its words as an entry."""
    text = decode(file)
    require_memory_to_read(file.name, text.split_bytes(" \t;,、，；"))
    return "".join(text.lines())


def _entries(name: str, given: Words) -> list[str]:
    WORDS.require(**{name: given})
    if isinstance(given, Upload | str) or SOURCE.accepts(given):
        return entries_of(listed_text(open_source(given)))  # type: ignore[arg-type]
    entries = list(() if given is None else given)  # type: ignore[arg-type]
    for entry in entries:
        if not isinstance(entry, str):
            raise InputError(
                "Each of {name} must be a string, not {given}.", name=name, given=short_repr(entry)
            )
    return entries


def read_stop_words(given: Words) -> frozenset[str]:
    if isinstance(given, str) and given.lower() in LANGUAGES:
        return stop_words_of(given.lower())
    if isinstance(given, str) and given.isalpha() and not storage.as_path(given).exists():
        raise unknown_choice(msg("language or file of stop_words"), given, LANGUAGES)
    return frozenset(
        word for entry in _entries("stop_words", given) for word in normalise(entry, True).split()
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
