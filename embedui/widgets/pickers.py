"""Choosing a corpus, vectors and words."""

import contextlib
import re
from collections.abc import Iterable
from typing import Any

import streamlit as st

from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.methods.registry import METHODS
from embedcore.text import downloads
from embedcore.text.catalogue import CATALOGUE
from embedcore.vectors.vectors import Vectors
from embedui.frame import url
from embedui.frame.language import tr
from embedui.frame.literal import plain
from embedui.work import runs, shelf
from embedui.work.choices import Choice

VECTORS = msg("Vectors")
MAX_ABSENT = 12


def ready_made(corpus: str) -> list[str]:
    """A recipe for each method that is quick enough to offer without a visit to Train."""
    return [f"{corpus}:{name}" for name, method in METHODS.items() if method.ready_made]


def _distinct(labels: dict[str, str]) -> dict[str, str]:
    """Widgets tell options apart by their labels."""
    seen: dict[str, int] = {}
    for key, label in labels.items():
        seen[label] = seen.get(label, 0) + 1
        labels[key] = (
            label if seen[label] == 1 else msg("{label} ({number})", label=label, number=seen[label])
        )
    return labels


def vector_options(also: Iterable[str] = ()) -> dict[str, str]:
    """The visitor's runs and imports, the ready-made runs, and any valid ids in `also`, as from a link."""
    lessons = [f"{lesson}:skipgram" for lesson in ("animals", "royalty", "chinese")]
    ready = [runs.DEFAULT, *reversed(ready_made("glosses")), *lessons]
    options = {}
    for name in (*shelf.shelf().runs, *shelf.shelf().vectors, *ready, *also):
        with contextlib.suppress(InputError):
            if ":" in name or name.startswith(shelf.PRIVATE):
                options[name] = Choice(name).label
    return _distinct(options)


def pick_vectors(
    label: str = VECTORS, name: str = "vectors", default: str = runs.DEFAULT, **style: Any
) -> Choice:
    return Choice(url.select(label, name, vector_options([default, url.get(name)]), default, **style))


def pick_several_vectors(
    label: str, name: str, default: list[str], most: int, also: Iterable[str] = (), **style: Any
) -> list[Choice]:
    options = vector_options([*default, *also, *url.get(name).split("|")])
    return [Choice(chosen) for chosen in url.several(label, name, options, default, most, **style)]


def pick_corpus(
    default: str = "glosses", name: str = "corpus", among: Iterable[str] | None = None, **style: Any
) -> str:
    """A corpus id, for `runs.need_corpus`: the visitor's own, or one that needs no download."""
    ready = [key for key in among or CATALOGUE if not CATALOGUE[key].download or downloads.is_present(key)]
    linked = [url.get(name)] if url.get(name).startswith(shelf.PRIVATE) else []
    options = {key: runs.corpus_label(key) for key in (*shelf.shelf().corpora, *ready, *linked)}
    return url.select(tr("Corpus"), name, _distinct(options), default, **style)


def split_words(text: str) -> list[str]:
    """Split on commas if there are any, so that a word may hold a space; else on spaces."""
    parts = re.split(r"[,，、\n]", text) if re.search(r"[,，、]", text) else text.split()
    return list(dict.fromkeys(part.strip() for part in parts if part.strip()))


def typed_words(text: str, most: int) -> list[str]:
    """`split_words`, as many as there is room for. If any are left out, the page says so."""
    words = split_words(text)
    if len(words) > most:
        st.caption(
            tr("There is room for the first {most} of these {given:,} words.", most=most, given=len(words))
        )
    return words[:most]


def known_words(words: list[str], *models: Vectors) -> list[str]:
    """The words that all the models have. The others are named on screen."""
    known = [word for word in words if all(word in model for model in models)]
    if absent := [word for word in words if word not in known]:
        st.caption(not_in_vocabulary(absent))
    return known


def not_in_vocabulary(absent: list[str]) -> str:
    words = [plain(word) for word in absent[:MAX_ABSENT]]
    if len(absent) > MAX_ABSENT:
        return tr(
            "Not in the vocabulary: {words} and {more:,} more", words=words, more=len(absent) - MAX_ABSENT
        )
    return tr("Not in the vocabulary: {words}", words=words)
