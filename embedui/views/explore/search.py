"""Searching the corpus by meaning, beside a search by keyword."""

import math

import streamlit as st

from embedcore.counts.retrieval import Hits, require_searchable
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.vectors.queries import NoAnswer
from embedui.frame import url
from embedui.frame.language import shown, tr
from embedui.queries.explore import LISTED, need_search
from embedui.session import vectors_ref
from embedui.views.explore.captions import about_keywords, about_meaning, about_vectorless
from embedui.views.explore.context import ExploreContext
from embedui.widgets import markup

DEFAULT_QUERY = "motel"
MAX_CHARS = 240


def _hits_table(hits: Hits, lines: dict[int, tuple[str, str]], key: str, title: str) -> None:
    if not hits:
        return
    texts, sources = zip(*(lines[number] for number, _ in hits), strict=True)
    columns = {
        tr("sentence"): [text if len(text) <= MAX_CHARS else text[:MAX_CHARS] + " …" for text in texts],
        tr("cosine"): [cosine for _, cosine in hits],
        tr("source"): sources,
    }
    markup.table(columns, key, title=title, bars=[tr("cosine")])


def show_search(context: ExploreContext) -> None:
    if (corpus := context.ref.corpus()) is None:
        raise NoAnswer(
            msg(
                "These vectors came without their corpus, so there is nothing to search. Choose a run "
                "that was trained in this app."
            )
        )
    with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
        default = DEFAULT_QUERY if DEFAULT_QUERY in context.vectors else context.fallback_words[0]
        query = url.text(tr("Search the corpus for"), "query", default, ["page"], width=450)
        only_missed = url.toggle(
            tr("By meaning: only sentences without a keyword"), "missed", resets=["page"]
        )
    if not query:
        raise InputError("Type a word or a phrase.")
    require_searchable(context.vectors)
    result, lines = need_search(corpus, context.vectors, query, 1)
    if not result.words:
        raise NoAnswer(
            msg(
                "The query has no words left after the corpus's preprocessing is applied to it. "
                "Type another query."
            )
        )
    most = max(result.matches, result.similar_missed if only_missed else result.similar)
    if most > LISTED:
        with controls:
            page = url.number(tr("Page"), "page", 1, 1, math.ceil(most / LISTED), width=130)
        result, lines = need_search(corpus, context.vectors, query, page)
    vectors_ref.mark_ngram_words(context.vectors, result.words)
    left, right = st.columns(2, gap="medium")
    with left:
        st.write(shown(about_keywords(result)))
        _hits_table(result.by_keyword, lines, "by-keyword", tr("Search by keyword: {query}", query=query))
    with right:
        st.write(shown(about_meaning(result, only_missed)))
        hits = result.missed if only_missed else result.by_meaning
        _hits_table(hits, lines, "by-meaning", tr("Search by meaning: {query}", query=query))
        if note := about_vectorless(result):
            st.caption(shown(note))
    st.caption(
        tr(
            "Keyword search ranks sentences by the cosine of TF-IDF vectors (count × ln(1 + N / df), "
            "where df of the N sentences contain the word), so only identical words match. Search by "
            "meaning ranks them by the cosine of mean word vectors, with frequent words weighted down."
        )
    )
