"""Searching the corpus by meaning, beside a search by keyword."""

from functools import partial

import numpy as np
import streamlit as st

from embedcore.counts.retrieval import Hits, SearchResult, averager_of, require_searchable, search
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.resources.cost import NEGLIGIBLE
from embedcore.text.corpus import Corpus, original_sentences
from embedcore.vectors.queries import NoAnswer
from embedcore.vectors.text_vectors import TextAverager
from embedcore.vectors.vectors import Vectors
from embedui.frame import url
from embedui.frame.awaiting import Request, await_result, compute, content_of
from embedui.frame.language import shown, tr
from embedui.jobs import costs
from embedui.session import vectors_ref
from embedui.views.explore.captions import about_keywords, about_meaning, about_vectorless
from embedui.views.explore.context import ExploreContext
from embedui.widgets import markup

LISTED = 6
DEFAULT_QUERY = "motel"
MAX_CHARS = 240


def _search_with_sentences(
    corpus: Corpus, vectors: Vectors, query: str, averager: TextAverager | None
) -> tuple[SearchResult, dict[int, tuple[str, str]]]:
    """With each listed sentence as it was written, and its source."""
    result = search(corpus, vectors, query, LISTED, averager)
    numbers = sorted({number for number, _ in result.by_keyword + result.by_meaning + result.missed})
    lines = original_sentences(corpus, np.array(numbers, int))
    return result, {number: (line.sentence, line.source) for number, line in zip(numbers, lines, strict=True)}


def _averager(corpus: Corpus, vectors: Vectors) -> TextAverager | None:
    """Built once for all queries, where the corpus's rare words must be built from n-grams."""
    if not (subwords := vectors.origin.subwords):
        return None
    rare = corpus.vocabulary.words[len(vectors) :]
    ngrams = sum(map(len, rare)) * (subwords.longest - subwords.shortest + 1)
    cost = NEGLIGIBLE.plus(ngrams / 1e6, 40 * ngrams + 8 * len(rare) * vectors.dim)
    return compute(msg("Building the rare words"), averager_of, corpus, vectors, cost=cost)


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


def show_search(desk: ExploreContext) -> None:
    if (corpus := desk.choice.corpus()) is None:
        raise NoAnswer(
            msg("These vectors came without their text, so there is nothing to search. Choose a run.")
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = DEFAULT_QUERY if DEFAULT_QUERY in desk.vectors else desk.stand_ins[0]
        query = url.text(tr("Search the corpus for"), "query", usual, width=450)
        only_missed = url.toggle(tr("By meaning, list only what keywords miss"), "missed")
    if not query:
        raise InputError("Type a word or a phrase.")
    require_searchable(desk.vectors)
    averager, given = _averager(corpus, desk.vectors), (corpus, desk.vectors, query)
    result, lines = await_result(
        Request(
            msg("Searching the corpus"),
            content_of(_search_with_sentences, given),
            lambda job: _search_with_sentences(*given, averager),
            partial(costs.search_cost, corpus, desk.vectors),
        )
    )
    if not result.words:
        raise NoAnswer(msg("Prepared as the corpus was, this query has no words left. Type another."))
    vectors_ref.mark_ngram_words(desk.vectors, result.words)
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
            "Keywords are ranked by TF-IDF, which matches only the very same word, as one-hot vectors do. "
            "Meaning is the mean of a sentence's word vectors, with frequent words weighted down."
        )
    )
