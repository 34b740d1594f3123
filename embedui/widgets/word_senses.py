"""Whose senses WordNet gave: the word's own, or those of a word that it reads it as a form of."""

from collections.abc import Sequence

from embedcore.messages import msg_n, sentences
from embedcore.text.lexicon import Sense
from embedui.frame.literal import quoted


def spelling(word: str) -> str:
    """WordNet ignores case, and takes an underscore for a space."""
    return " ".join(word.lower().replace("_", " ").split())


def by_headword(word: str, senses: Sequence[Sense]) -> dict[str, list[Sense]]:
    """The senses under each spelling, the word's own first."""
    groups: dict[str, list[Sense]] = {}
    for sense in sorted(senses, key=lambda sense: spelling(sense.headword) != spelling(word)):
        groups.setdefault(spelling(sense.headword), []).append(sense)
    return groups


def about_senses(word: str, senses: Sequence[Sense]) -> str:
    groups = by_headword(word, senses)
    own = len(groups.pop(spelling(word), []))
    first = msg_n("{word} has **{count} sense**.", "{word} has **{count} senses**.", own, word=quoted(word))
    return sentences(
        first if own or not groups else None, *(as_a_form(word, *group) for group in groups.items())
    )


def as_a_form(word: str, base: str, senses: Sequence[Sense]) -> str:
    """A form has only those of its base's senses that are of its own part of speech."""
    return msg_n(
        "Read as a form of {base}, {word} gets **{count} sense** from that word.",
        "Read as a form of {base}, {word} gets **{count} senses** from that word.",
        len(senses),
        word=quoted(word),
        base=quoted(base),
    )
