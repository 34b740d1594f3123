"""Choosing a corpus, vectors and words."""

import contextlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import streamlit as st

from embedcore.datasets import downloads
from embedcore.datasets.catalogue import CATALOGUE
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.methods.registry import METHODS
from embedcore.text.word_lists import MAX_BUILT, QUOTED, split_around_quoted
from embedcore.vectors.origin import FIRST_WORDS
from embedcore.vectors.spellings import marked_forms
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.item import is_private
from embedcore.workspace.run_spec import is_run_id
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.lesson_examples import example
from embedui.frame.navigation import PAGES
from embedui.session import carried_words, page_defaults, page_sources, runs, vectors_ref
from embedui.session.current import quick_run
from embedui.session.run_manager import get_run_manager
from embedui.session.session_workspace import get_session
from embedui.session.vectors_ref import VectorsRef

T = TypeVar("T")
VECTORS = msg("Vectors")
MAX_ABSENT, MAX_HINTED = 12, 3
SEPARATOR = re.compile(r"[,，、\n]")
QUOTED_ENTRY = re.compile(rf"(?:^|{SEPARATOR.pattern}) *{QUOTED} *(?={SEPARATOR.pattern}|$)")
# In pixels: letters, a box's padding and arrow, and the widest box.
NARROW, LETTER, WIDE, FRAME, WIDEST = 3.5, 7.1, 14, 52, 520
NARROW_LETTERS = set(" ·,.-()fijlrt")


def ready_made(corpus: str) -> list[str]:
    """A run's id for each method that is quick enough to offer without a visit to Train."""
    return [f"{corpus}:{name}" for name, method in METHODS.items() if method.ready_made]


def _distinct(labels: dict[str, str]) -> dict[str, str]:
    """Number repeated labels, because widgets tell options apart by label."""
    seen: dict[str, int] = {}
    for key, label in labels.items():
        seen[label] = seen.get(label, 0) + 1
        labels[key] = (
            label if seen[label] == 1 else msg("{label} ({number})", label=label, number=seen[label])
        )
    return labels


def vector_options(also: Iterable[str] = ()) -> dict[str, str]:
    """The visitor's runs and imports, the ready-made runs, and any valid ids in `also`, as from a link."""
    lessons = [f"{lesson}:skipgram" for lesson in ("animals", "royalty", "chinese", "everyday_zh")]
    ready = [runs.DEFAULT, *reversed(ready_made("glosses")), *lessons]
    own, options = get_session(), {}
    for name in (*get_run_manager().run_ids, *own.vectors, *map(quick_run, own.corpora), *ready, *also):
        with contextlib.suppress(InputError):
            if is_run_id(name) or is_private(name):
                options[name] = VectorsRef(name).label
    return _distinct(options)


def corpus_options(among: Iterable[str] | None = None, also: Iterable[str] = ()) -> dict[str, str]:
    """The visitor's corpora and those that need no download, as labels by id."""
    keys = list(among or CATALOGUE)
    present = downloads.present_among(key for key in keys if CATALOGUE[key].download)
    ready = [key for key in keys if not CATALOGUE[key].download or key in present]
    return _distinct({key: runs.corpus_label(key) for key in (*get_session().corpora, *ready, *also)})


def _width_for(label: str) -> int:
    def width(letter: str) -> float:
        if letter in NARROW_LETTERS:
            return NARROW
        return WIDE if unicodedata.east_asian_width(letter) in "WF" else LETTER + 2 * letter.isupper()

    return round(sum(map(width, shown(label)))) + FRAME


def select_fitted(
    label: str,
    name: str,
    options: Mapping[T, str],
    default: T | None = None,
    width: int = 0,
    room: int = WIDEST,
    **style: Any,
) -> T:
    """A select box that widens from `width` to fit its value. Past `room`, the value is written above it.

    Without a `width` it fills its column, which is `room` wide.
    """
    chosen = options[url.get_choice(name, options, default or next(iter(options)))]
    needed = _width_for(chosen)
    with st.container(width=min(max(width, needed), room) if width else "stretch", gap=None):
        heading = st.container(key=f"whole-name-{name}")  # always there, so that the box keeps its place
        if needed > room:
            heading.caption(plain(chosen))
            style["label_visibility"] = "collapsed"
        return url.select(label, name, options, default, **style)


def pick_vectors(
    label: str = VECTORS, name: str = "vectors", default: str = runs.DEFAULT, **style: Any
) -> VectorsRef:
    default = example(default)
    options = vector_options([default, url.get(name)])
    return VectorsRef(
        select_fitted(label, name, options, default, **_keeping_words(page_defaults.note_picked, **style))
    )


def _keeping_words(
    on_pick: Callable[[str], None], resets: Iterable[str] = (), **style: Any
) -> dict[str, Any]:
    """A picker's options. Of its `resets`, the page's chosen words stay if the new vocabulary has them."""
    words = set(resets) & set(PAGES[url.page()].parameters.words.split())

    def picked(source: str) -> None:
        on_pick(source)
        carried_words.carry(words, source)

    return style | {"resets": set(resets) - words, "on_pick": picked}


def chosen_vectors() -> VectorsRef:
    """What `pick_vectors` gives, for a default that is needed before it is drawn."""
    return VectorsRef(url.get_choice("vectors", vector_options([url.get("vectors")]), example(runs.DEFAULT)))


def pick_several_vectors(
    label: str, name: str, default: list[str], most: int, also: Iterable[str] = (), **style: Any
) -> list[VectorsRef]:
    options = vector_options([*default, *also, *url.get(name).split("|")])
    before = url.get(name).split("|") if url.get(name) else default

    def picked(names: list[str]) -> None:
        """Only the visitor's own vectors become current. Built-in ones are a baseline."""
        for new in (new for new in names if new not in before):
            if is_private(new) or get_session().workspace.get(new):
                page_defaults.note_picked(new)

    return [
        VectorsRef(chosen)
        for chosen in url.multiselect(label, name, options, default, most, picked, wrap=True, **style)
    ]


def pick_corpus(
    default: str = "glosses",
    name: str = "corpus",
    among: Iterable[str] | None = None,
    on_pick: Callable[[str], None] = page_defaults.note_picked,
    **style: Any,
) -> str:
    """A corpus id, for `runs.need_corpus`."""
    linked = [url.get(name)] if is_private(url.get(name)) else []
    return select_fitted(
        tr("Corpus"),
        name,
        corpus_options(among, linked),
        example(default),
        **_keeping_words(on_pick, **style),
    )


def split_words(text: str) -> list[str]:
    """Split on commas if there are any, so that a word may hold a space; else on spaces.

    Between commas, a word in double quotes may hold commas too.
    """
    if not re.search(r"[,，、]", text):
        return list(dict.fromkeys(text.split()))
    return list(dict.fromkeys(split_around_quoted(text, QUOTED_ENTRY, _between_commas)))


def _between_commas(text: str) -> list[str]:
    return [part.strip() for part in SEPARATOR.split(text) if part.strip()]


def typed_words(text: str, most: int) -> list[str]:
    return first_words(split_words(text), most)


def first_words(words: list[str], most: int) -> list[str]:
    """The first `most` words, with a caption if any are left out."""
    if len(words) > most:
        st.caption(
            tr("Only the first {most} of these {given:,} words are shown.", most=most, given=len(words))
        )
    return words[:most]


def known_words(words: list[str], *models: Vectors, build: bool = True) -> list[str]:
    """The words that all the models have, or can `build` from n-grams. The built and the absent are named."""
    has = Vectors.has_vector if build and len(words) <= MAX_BUILT else Vectors.__contains__
    known = [word for word in words if all(has(model, word) for model in models)]
    for model in models:
        vectors_ref.mark_ngram_words(model, known)
    found = set(known)
    if absent := [word for word in words if word not in found]:
        partial_models = [model for model in models if model.origin.settings.get(FIRST_WORDS)]
        beyond = {word for word in absent if not all(has(model, word) for model in partial_models)}
        if unknown := [word for word in absent if word not in beyond]:
            st.caption(not_in_vocabulary(unknown))
        if beyond:
            st.caption(_beyond_the_limit([word for word in absent if word in beyond]))
        for word in absent[:MAX_ABSENT]:
            page_sources.note_unknown(word, next(model for model in models if not has(model, word)).words)
        if forms := _other_forms(absent[:MAX_HINTED], models):
            st.caption(tr("These vectors have {words}.", words=[plain(form) for form in forms]))
    return known


def _other_forms(words: list[str], models: Iterable[Vectors]) -> list[str]:
    """The vocabulary's marked forms of these words, such as /c/en/cat for cat."""
    found = (marked_forms(model.words, word)[:1] for model in models for word in words if word not in model)
    return list(dict.fromkeys(form for forms in found for form in forms))


def _beyond_the_limit(words: list[str]) -> str:
    named = [*map(plain, words[:MAX_ABSENT]), *["…"] * (len(words) > MAX_ABSENT)]
    return tr("Beyond the limit of the words that were loaded, if the file has them: {words}", words=named)


def not_in_vocabulary(absent: list[str]) -> str:
    words = [plain(word) for word in absent[:MAX_ABSENT]]
    if len(absent) > MAX_ABSENT:
        return tr(
            "Not in the vocabulary: {words} and {more:,} more", words=words, more=len(absent) - MAX_ABSENT
        )
    return tr("Not in the vocabulary: {words}", words=words)
