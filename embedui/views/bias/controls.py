"""Choosing a test's four word lists, or the lists for debiasing."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.bias.catalogue import DIRECTIONS, TESTS, Pair
from embedcore.bias.debiasing import read_pairs, written_pairs
from embedcore.bias.word_sets import is_enough
from embedcore.counts.example_words import content_words
from embedcore.messages import msg
from embedcore.vectors.vectors import Vectors, has_direction
from embedui.frame import lazy_containers, url
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.session.vectors_ref import VectorsRef
from embedui.widgets.pickers import SEPARATOR, select_fitted, split_words
from embedui.widgets.word_lists import ask_words

OWN = "own"
LISTS = {
    "x": msg("Target words X"),
    "y": msg("Target words Y"),
    "a": msg("Attribute words A"),
    "b": msg("Attribute words B"),
}
DEBIASING_LISTS = ("pairs", "keep", "equalise", "neutral")
FOR_LESSONS = ("zh-animals-vehicles", "royalty", "animals")  # offered only where they fit
OWN_LISTS = msg("Your own word lists")
ARBITRARY = msg("These are arbitrary words of the vocabulary, to be replaced. Type your own.")


def _typed(words: Iterable[str]) -> str:
    return ", ".join(words)


def _fits(name: str, vectors: Vectors) -> bool:
    return all(is_enough(sum(word in vectors for word in words), len(words)) for words in TESTS[name].lists)


def _arbitrary_words(vectors: Vectors) -> list[str]:
    words = content_words(vectors.words)
    words = words if len(words) >= 8 else vectors.words[:100]
    return [
        w
        for w in words
        if w.split() == [w] and not SEPARATOR.search(w) and ":" not in w and has_direction(vectors, w)
    ][:24]


def _pick_named(label: str, name: str, titles: Mapping[str, str], default: str, lists: Sequence[str]) -> str:
    """A menu of ready-made lists, whose title says so once the visitor has changed them."""
    chosen, titles = url.get_choice(name, titles, default), dict(titles)
    if is_edited := chosen != OWN and any(own in url.parameters() for own in lists):
        titles[chosen] = msg("Edited: {title}", title=titles[chosen])
    select_fitted(
        label,
        name,
        titles,
        default,
        width=200,
        room=620,
        resets=[*lists, "rank", "top"],
        label_visibility="collapsed",
    )
    if is_edited:
        st.button(tr("Restore the lists"), on_click=url.put, kwargs=dict.fromkeys(lists), type="tertiary")
    return chosen


def pick_test(vectors: Vectors, row: DeltaGenerator) -> list[list[str]]:
    """X, Y, A and B. The menu of tests goes into `row`, and the boxes below it."""
    fitting = [
        name for name in sorted(TESTS, key=lambda name: TESTS[name].number > 0) if _fits(name, vectors)
    ]
    titles = {
        name: msg("Caliskan {number}: {title}", number=test.number, title=test.title)
        if test.number
        else test.title
        for name, test in TESTS.items()
        if name not in FOR_LESSONS or name in (*fitting, url.get("test"))
    }
    with row:
        name = _pick_named(tr("Test"), "test", titles | {OWN: OWN_LISTS}, [*fitting, OWN][0], list(LISTS))
    defaults = [_arbitrary_words(vectors)[i::4] for i in range(4)] if name == OWN else TESTS[name].lists
    with st.container(horizontal=True, key="four-lists"):
        asked = [
            ask_words(label, key, _typed(words), resets=["rank", "top"])
            for (key, label), words in zip(LISTS.items(), defaults, strict=True)
        ]
    lists = [given.words for given in asked]
    if name == OWN and lists == defaults:
        st.caption(plain(ARBITRARY))
    return lists


class DebiasingLists(NamedTuple):
    pairs: list[Pair]
    keep: list[str]
    equalise: list[Pair]
    neutral: list[str]
    credit: str | None


def pick_direction(ref: VectorsRef, vectors: Vectors) -> DebiasingLists:
    """It draws into the row that it is called in."""
    fitting = [
        name
        for name, named in DIRECTIONS.items()
        if any(a in vectors and b in vectors for a, b in named.pairs)
    ]
    titles = {name: named.title for name, named in DIRECTIONS.items()} | {OWN: OWN_LISTS}
    name = _pick_named(tr("Bias direction"), "direction", titles, [*fitting, OWN][0], DEBIASING_LISTS)
    if named := DIRECTIONS.get(name):
        default = DebiasingLists(named.pairs, named.keep, named.equalise, named.neutral, named.credit)
    else:
        words = _arbitrary_words(vectors)
        first = list(pairwise(words[:2]))
        default = DebiasingLists(first, [], first, words[2:], ARBITRARY)
    with lazy_containers.popover(tr("Word lists"), "debiasing-lists"):
        pairs = url.text(
            tr("Definitional pairs"),
            "pairs",
            _typed(written_pairs(default.pairs)),
            height=80,
            help=tr(
                "The two words of a pair differ only in the trait. Write them with a colon, such as she:he."
            ),
        )
        keep = ask_words(tr("Words to keep as they are"), "keep", _typed(default.keep), height=80)
        equalise = url.text(
            tr("Pairs to equalise"), "equalise", _typed(written_pairs(default.equalise)), height=80
        )
        neutral = ask_words(
            tr("Neutral words, for the direct bias"), "neutral", _typed(default.neutral), height=80
        )
    lists = read_pairs(split_words(pairs)), keep.words, read_pairs(split_words(equalise)), neutral.words
    return DebiasingLists(*lists, default.credit if lists == default[:4] else None)
