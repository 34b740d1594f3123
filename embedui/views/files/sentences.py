"""What the Your files page says of a set of vectors."""

from collections.abc import Mapping
from typing import Any

from embedcore.messages import msg, msg_n, sentences
from embedcore.methods.registry import METHODS
from embedcore.vectors.origin import FIRST_WORDS
from embedcore.vectors.vectors import Vectors
from embedui.figures.numbers import amount
from embedui.frame.escaping import plain


def about_vectors(vectors: Vectors) -> str:
    origin = vectors.origin
    shape = {
        "words": msg_n("{count:,} word", "{count:,} words", len(vectors)),
        "dimensions": msg_n("{count:,} dimension", "{count:,} dimensions", vectors.dim),
    }
    if origin.method == "imported":
        made: str = msg("**{words} × {dimensions}**.", **shape)
    else:
        made = msg(
            "**{words} × {dimensions}**, made by {method} from {source}.",
            method=plain(METHODS[origin.method].label if origin.method in METHODS else origin.method),
            source=plain(origin.source),
            **shape,
        )
    labels = [plain(name) for name in origin.metadata]
    if origin.subwords:
        ngrams = msg_n(
            "They have {count:,} n-gram, to build unseen words from.",
            "They have {count:,} n-grams, to build unseen words from.",
            len(origin.subwords.ngrams),
        )
        made = sentences(made, ngrams)
    return sentences(made, msg("Labels: {labels}.", labels=labels) if labels else None)


def about_settings(settings: Mapping[str, Any]) -> str | None:
    """By the names that the library and the command use."""
    listed = [
        plain(f"{name} {amount(value, 6) if isinstance(value, float) else value}")
        for name, value in settings.items()
        if name != FIRST_WORDS
    ]
    return msg("Settings: {settings}.", settings=listed) if listed else None
