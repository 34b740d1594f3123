"""How each page follows the current corpus and vectors.

Only a bare address follows them, and they are then written into it. So a link means the same to everyone.
"""

from collections.abc import Iterable

import streamlit as st

from embedcore.datasets.catalogue import CATALOGUE, LESSONS
from embedcore.workspace.item import is_private
from embedcore.workspace.run_spec import corpus_id_of, is_run_id
from embedui.frame import language, lesson_examples, url
from embedui.frame.navigation import PAGES
from embedui.session import carried_words, runs
from embedui.session.current import CurrentData, current, quick_run
from embedui.session.session_workspace import get_session
from embedui.session.vectors_ref import VectorsRef


def follow_vectors(now: CurrentData) -> dict[str, str]:
    return {"vectors": now.vectors}


def follow_beyond_lessons(now: CurrentData) -> dict[str, str]:
    """A lesson's corpus has a few dozen words, so picking one elsewhere does not bring its vectors here."""
    return {"vectors": "" if now.corpus in LESSONS and not now.chosen else now.vectors}


def follow_lesson(now: CurrentData) -> dict[str, str]:
    return {"corpus": now.corpus if now.corpus in LESSONS or now.corpus not in CATALOGUE else ""}


def run_to_watch(now: CurrentData) -> str:
    """The first run on a corpus is the visitor's to start, but the default one would not suit Chinese."""
    if is_run_id(now.chosen):
        return now.chosen
    return (
        quick_run(now.corpus) if now.corpus in CATALOGUE and VectorsRef(now.corpus).needs_own_examples else ""
    )


def _followed() -> dict[str, CurrentData | None]:
    """By page: the current data that it last followed, or None after a link to other data."""
    return st.session_state.setdefault("followed", {})


def on_arrival(page: str) -> None:
    """Read the URL, and follow the current data if it is bare. A plain rerun changes nothing."""
    arrival = url.read_address(page)
    if arrival is None:
        return
    now = current()
    if arrival == "link" or url.get("stop"):
        _followed()[page] = now if now == CurrentData() else None
    elif now != _followed().get(page, CurrentData()) or (now != CurrentData() and not url.page_parameters()):
        _follow(page, now)
    if arrival == "bare":
        follow_language()
        url.remember_as_bare()


def follow_language() -> None:
    """A lesson on which nothing has been chosen takes the examples of the visitor's language."""
    is_untouched = set(url.page_parameters()) <= {lesson_examples.PARAMETER} and not url.get("stop")
    if lesson_examples.on_lesson_page() and is_untouched:
        url.put(
            **{lesson_examples.PARAMETER: lesson_examples.CHINESE if language.current() == "zh" else None}
        )


def switch_to(name: str | None) -> None:
    """Make a corpus or vectors current, or else the built-in examples, and show that on the open page."""
    get_session().make_current(name)
    _follow(url.page(), current())


def note_picked(name: str) -> None:
    """Make current what the open page's own picker chose. Its parameters need no change."""
    get_session().make_current(name)
    _followed()[url.page()] = current()


def _ids(values: Iterable[str]) -> set[str]:
    names = (name for value in values for name in value.split("|"))
    return {name for name in names if corpus_id_of(name) in CATALOGUE or is_private(name)}


def _without_lists(names: Iterable[str]) -> list[str]:
    """Those parameters that hold no word list. A list suits any text, so a change of text keeps it."""
    lists = {item.id for item in get_session().workspace.items("word_list")}
    return [name for name in names if url.get(name) not in lists]


def _follow(page: str, now: CurrentData) -> None:
    _followed()[page] = now
    if page not in PAGES or not (follow := PAGES[page].follow):
        return
    wanted, own = follow(now), PAGES[page].parameters
    shown, coming = _ids(map(url.get, wanted)), _ids(wanted.values())
    same_corpus = bool(coming) and set(map(corpus_id_of, coming)) <= set(map(corpus_id_of, shown))
    if same_corpus and (not now.chosen or now.chosen in shown or coming == shown):
        return
    stale = own.per_vectors.split() + ([] if same_corpus else _without_lists(own.per_corpus.split()))
    url.put(**dict.fromkeys(stale) | {name: value or None for name, value in wanted.items()})
    if wanted.keys() == {"corpus"} and not coming and PAGES[page].is_lesson:
        url.put(**dict.fromkeys(own.words.split()))  # each view has a default corpus of its own
    elif not same_corpus and (coming or shown):
        carried_words.carry(own.words.split(), min(coming, default=lesson_examples.example(runs.DEFAULT)))
