"""Captions that a page and the walkthrough share: a word's WordNet senses, and the gain from transfer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from embedcore.datasets.wordnet_senses import Sense
from embedcore.evaluation.intervals import consistent_sign
from embedcore.messages import msg, msg_n, sentences
from embedui.frame.escaping import quoted

if TYPE_CHECKING:
    from embedcore.tasks.transfer import Transfer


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


def about_transfer_gain(curve: Transfer, size: int) -> str:
    lead = consistent_sign(curve.runs("frozen", size), curve.runs("random", size))
    frozen, random = curve.mean("frozen", size), curve.mean("random", size)
    values = {"size": size, "points": 100 * abs(frozen - random)}
    if lead > 0:
        return msg(
            "With {size:,} examples, frozen vectors are **{points:.1f} percentage points ahead of** random "
            "initialisation.",
            **values,
        )
    if lead < 0:
        return msg(
            "With {size:,} examples, frozen vectors are **{points:.1f} percentage points behind** random "
            "initialisation.",
            **values,
        )
    return msg(
        "With {size:,} examples, frozen vectors ({frozen:.1%}) and random initialisation ({random:.1%}) "
        "**do not differ significantly**.",
        size=size,
        frozen=frozen,
        random=random,
    )
