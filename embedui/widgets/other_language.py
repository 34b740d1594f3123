"""A one-click way on from a Chinese word on English vectors, or an English word on Chinese ones."""

import re
from collections.abc import Callable, Sequence

import streamlit as st

from embedcore.text.scripts import HAN_RUN
from embedcore.text.vocabulary import is_chinese_vocabulary
from embedcore.vectors.row_order import SAMPLED
from embedcore.workspace.run_spec import corpus_id_of
from embedui.frame import lesson_examples, url
from embedui.frame.escaping import plain, quoted
from embedui.frame.language import tr
from embedui.frame.navigation import PAGES
from embedui.frame.sections import section
from embedui.session import carried_words, page_defaults, page_sources, runs
from embedui.session.current import current, quick_run, runs_on
from embedui.session.vectors_ref import VectorsRef


def _vectors_for(word: str, vocabulary: Sequence[str]) -> str | None:
    """Built-in vectors in the word's language, if the vocabulary is in the other."""
    if is_chinese_vocabulary(vocabulary[:SAMPLED]):
        return runs.DEFAULT if re.fullmatch(r"[A-Za-z][A-Za-z' -]*", word) else None
    if HAN_RUN.fullmatch(word):
        return next(iter(runs_on("shop_reviews")), quick_run("everyday_zh"))
    return None


def _switch(vectors: str, typed: dict[str, str]) -> None:
    """The `typed` parameters stay, even if these vectors lack the word too: the page then says why."""
    is_chinese, about = vectors != runs.DEFAULT, PAGES[url.page()]
    url.put(
        **{lesson_examples.PARAMETER: lesson_examples.CHINESE if is_chinese and about.is_lesson else None}
    )
    page_defaults.switch_to(vectors)
    if about.follow and about.follow(current()).get("corpus") == "":
        url.put(corpus=corpus_id_of(vectors))  # a view's own default may be a lesson
    url.put(**typed)
    carried_words.carry(set(about.parameters.words.split()) - set(typed), vectors)


def offer_vectors() -> None:
    """Only for a word that the visitor chose, and not for one of a page's own examples."""
    about = PAGES[url.page()]
    if not about.follow or not (about.parameters.words or about.is_lesson):
        return  # on such a page as Tasks, the data decides the language
    for word, vocabulary in page_sources.take_unknown_words().items():
        given = url.page_parameters().items()
        typed = {
            name: text for name, text in given if word in (text.strip(), *carried_words.WORD.findall(text))
        }
        if typed and (vectors := _vectors_for(word, vocabulary)):
            label = tr(
                "Switch to {vectors} for {word}", vectors=plain(VectorsRef(vectors).label), word=quoted(word)
            )
            if st.button(label, type="primary", icon=":material/translate:"):
                _switch(vectors, typed)
                st.rerun()  # the whole page, even from a fragment
            return


def with_offer(draw: Callable[[], None]) -> None:
    """For a fragment, whose reruns do not reach the offer above the page."""
    with section():
        draw()
    offer_vectors()
