"""How each page follows the current corpus and vectors.

Only a bare address follows them, and they are then written into it. So a link means the same to everyone.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import streamlit as st

from embedcore.datasets.catalogue import CATALOGUE, LESSONS
from embedcore.methods.registry import SPECS
from embedcore.tasks.builtin import CHINESE_TASKS
from embedcore.workspace.run_spec import corpus_id_of
from embedui.frame import language, lesson_examples, url
from embedui.session import runs
from embedui.session.current import (
    DEFAULT_CORPUS,
    QUICK_TOKENS,
    CurrentData,
    current,
    quick_run,
    runs_on,
    token_count,
)
from embedui.session.session_workspace import PRIVATE, get_session
from embedui.session.vectors_ref import VectorsRef

Parameters = dict[str, str]  # an empty value leaves the page's default
MOST_COUNTED_TOKENS, COUNTED_SENTENCES = 20_000_000, 200_000


@dataclass(frozen=True)
class Follower:
    wanted: Callable[[CurrentData], Parameters]
    # The parameters that cannot work with another text, such as a word to look up. Typed sentences, queries
    # and lists of words are not among them, as a page names their unknown words and goes on.
    of_the_text: str = ""
    of_the_run: str = ""  # and those that mean nothing for other vectors of the same text


def _vectors(now: CurrentData) -> Parameters:
    return {"vectors": now.vectors}


def _counts(now: CurrentData) -> Parameters:
    is_vast = token_count(now.corpus) > MOST_COUNTED_TOKENS
    return {"corpus": now.corpus} | ({"first": str(COUNTED_SENTENCES)} if is_vast else {})


def _lesson(now: CurrentData) -> Parameters:
    return {"corpus": now.corpus if now.corpus in LESSONS or now.corpus not in CATALOGUE else ""}


def _train(now: CurrentData) -> Parameters:
    return {"corpus": now.corpus, "run": run_to_watch(now)}


def run_to_watch(now: CurrentData) -> str:
    """The first run on a corpus is the visitor's to start, but the default one would not suit Chinese."""
    if ":" in now.chosen:
        return now.chosen
    return (
        quick_run(now.corpus) if now.corpus in CATALOGUE and VectorsRef(now.corpus).needs_own_examples else ""
    )


def _compare(now: CurrentData) -> Parameters:
    if now.chosen and ":" not in now.chosen:
        others = [name for name in reversed(list(get_session().vectors)) if name != now.chosen]
        made = (runs_on(now.corpus) or [quick_run(now.corpus)]) if now.corpus else []
        return {"corpus": now.corpus, "models": f"{now.chosen}|{[*made, *others, runs.DEFAULT][0]}"}
    if not now.chosen and token_count(now.corpus) <= QUICK_TOKENS:
        return {"corpus": now.corpus, "models": ""}
    usual = [quick_run(now.corpus or DEFAULT_CORPUS, method) for method in ("onehot", "count", "skipgram")]
    models = usual if now.vectors in usual else [*usual[:2], now.vectors]
    return {"corpus": now.corpus, "models": "|".join(models)}


def _contrast(now: CurrentData) -> Parameters:
    """A lesson is too short for a test, and a vast corpus is the visitor's to start."""
    suits = now.corpus not in LESSONS and token_count(now.corpus) <= 2 * QUICK_TOKENS
    return {"corpus": now.corpus if suits else ""}


def _tasks(now: CurrentData) -> Parameters:
    return _vectors(now) | ({"data": CHINESE_TASKS[now.corpus]} if now.corpus in CHINESE_TASKS else {})


def _context(now: CurrentData) -> Parameters:
    """Its labelled senses are English, so they keep the built-in vectors."""
    return {"corpus": now.corpus}


def _evaluate(now: CurrentData) -> Parameters:
    """With the run before it, as what a change of settings did is the usual question."""
    others = [run for run in runs_on(corpus_id_of(now.vectors)) if run != now.vectors]
    return {"models": "|".join([now.vectors, *others[:1]])}


FOLLOWERS = {  # not translated
    "home": Follower(_vectors, "word"),
    "wordnet": Follower(_vectors),
    "one_hot": Follower(_vectors),
    "counts": Follower(_counts, "words basis_words cell sentence windows min_count first"),
    "skipgram": Follower(_lesson, "update picks"),
    "models": Follower(_lesson, "centre outside true corrupted cell first second given leaf run ngrams"),
    "train": Follower(_train, " ".join([*SPECS, "whole"]), "snapshot"),
    "map": Follower(_vectors, "word around", "isolate"),
    "explore": Follower(
        _vectors, "a b c expected word sum left right down up ambiguous base synonym antonym other"
    ),
    "compare": Follower(_compare, "word other", "search pair shared"),
    "evaluate": Follower(_evaluate, "", "model"),
    "contrast": Follower(_contrast, "by other first second groups word near left right only"),
    "context": Follower(_context, "word sentence groups first second encoder layer wordnet"),
    "tasks": Follower(_tasks),
    "files": Follower(_vectors),
}


def _followed() -> dict[str, CurrentData | None]:
    """By page: what was current when it was last brought into line. None after a link to something else."""
    return st.session_state.setdefault("followed", {})


def on_arrival(page: str) -> None:
    """Take up the address. Another tab's choice waits until this one changes page."""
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
    if url.page() in lesson_examples.LESSON_PAGES and is_untouched:
        url.put(
            **{lesson_examples.PARAMETER: lesson_examples.CHINESE if language.current() == "zh" else None}
        )


def switch_to(name: str | None) -> None:
    """Make a corpus or vectors current, or else the built-in examples, and show that on the open page."""
    get_session().make_current(name)
    _follow(url.page(), current())


def note_picked(name: str) -> None:
    """The open page shows this already, as its own picker chose it."""
    get_session().make_current(name)
    _followed()[url.page()] = current()


def _ids(values: Iterable[str]) -> set[str]:
    names = (name for value in values for name in value.split("|"))
    return {name for name in names if corpus_id_of(name) in CATALOGUE or name.startswith(PRIVATE)}


def _without_lists(names: Iterable[str]) -> list[str]:
    """Those parameters that hold no word list. A list suits any text, so a change of text keeps it."""
    lists = {item.id for item in get_session().workspace.items("word_list")}
    return [name for name in names if url.get(name) not in lists]


def _follow(page: str, now: CurrentData) -> None:
    _followed()[page] = now
    if not (follower := FOLLOWERS.get(page)):
        return
    wanted = follower.wanted(now)
    shown, coming = _ids(map(url.get, wanted)), _ids(wanted.values())
    same_text = bool(coming) and set(map(corpus_id_of, coming)) <= set(map(corpus_id_of, shown))
    if same_text and (not now.chosen or now.chosen in shown or coming == shown):
        return
    stale = follower.of_the_run.split() + ([] if same_text else _without_lists(follower.of_the_text.split()))
    url.put(**dict.fromkeys(stale) | {name: value or None for name, value in wanted.items()})
