"""What a preparation made of a text: sentences beside their tokens, common words, phrases and removals."""

import numpy as np
import streamlit as st

from embedcore.messages import msg, sentences
from embedcore.text.concordance import spread
from embedcore.text.corpus import Corpus, written
from embedcore.text.originals import Written
from embedcore.text.terms import joined
from embedui.figures import charts
from embedui.figures.text import beside_tokens
from embedui.frame.awaiting import compute
from embedui.frame.language import shown, tr
from embedui.frame.literal import escape
from embedui.widgets import markup
from embedui.widgets.corpus_sentences import about_minimum, about_phrases, about_removed, about_size

FIRST, LATER = 3, 7  # sentences shown from the start, and from all over the rest
MAX_PREVIEWED = 24  # tokens of a sentence
MAX_LISTED = 100


def _opening(corpus: Corpus, number: int) -> list[str]:
    tokens = corpus.sentence_ids(number)
    words = [corpus.vocabulary.words[token] for token in tokens[:MAX_PREVIEWED]]
    return words + ["…"] * (len(tokens) > MAX_PREVIEWED)


def _samples(corpus: Corpus) -> list[tuple[Written, list[str]]]:
    every = np.arange(corpus.sentence_count)
    numbers = np.array([*every[:FIRST], *spread(every[FIRST:], LATER)])
    return list(zip(written(corpus, numbers), (_opening(corpus, i) for i in numbers), strict=True))


def _frequencies(corpus: Corpus, min_count: int) -> None:
    vocabulary = corpus.vocabulary
    ranks = np.unique(np.geomspace(1, len(vocabulary), 200).round().astype(int))
    figure = charts.lines(
        {tr("count"): (ranks, vocabulary.counts[ranks - 1])},
        tr("frequency rank"),
        tr("count"),
        210,
        xaxis_type="log",
        yaxis_type="log",
    )
    figure.update_traces(text=[escape(vocabulary.words[rank - 1]) for rank in ranks])
    figure.add_scatter(
        x=[1, len(vocabulary)],
        y=[min_count] * 2,
        name=tr("minimum count"),
        mode="lines",
        line={"dash": "dot"},
    )
    markup.chart(
        figure.update_xaxes(dtick=1).update_yaxes(dtick=1),
        "preview-frequencies",
        title=tr("Word counts by rank in {corpus}", corpus=corpus.name),
    )


def _phrases(corpus: Corpus) -> None:
    assert corpus.preparation
    index, counts = corpus.vocabulary.index, corpus.vocabulary.counts
    # A pair that always lost a word to a stronger one is no token.
    scores = {joined(*pair): s for pair, s in corpus.preparation.found.items() if joined(*pair) in index}
    if listed := sorted(scores, key=index.__getitem__)[:MAX_LISTED]:
        columns = {
            tr("phrase"): listed,
            tr("count"): [counts[index[phrase]] for phrase in listed],
            tr("score"): [scores[phrase] for phrase in listed],
        }
        markup.table(
            columns,
            "phrases",
            digits=2,
            height=160,
            title=tr("Phrases found in {corpus}", corpus=corpus.name),
        )
    st.caption(shown(about_phrases(len(scores), len(listed))))


def show_corpus(corpus: Corpus, min_count: int | None = None) -> None:
    vocabulary = corpus.vocabulary
    min_count = min_count or vocabulary.usual_min_count
    st.write(shown(sentences(about_size(corpus), about_minimum(corpus, min_count), about_removed(corpus))))
    samples = st.container()
    commonest, beside = st.columns([2, 3], gap="medium")
    with commonest:
        columns = {
            tr("commonest words"): vocabulary.words[:MAX_LISTED],
            tr("count"): vocabulary.counts[:MAX_LISTED].tolist(),
        }
        markup.table(
            columns, "commonest", height=200, title=tr("The commonest words in {corpus}", corpus=corpus.name)
        )
    with beside:
        if corpus.preparation and corpus.preparation.phrases:
            _phrases(corpus)
        _frequencies(corpus, min_count)
    with samples:
        markup.show(beside_tokens(compute(msg("Finding sentences"), _samples, corpus)), "tokens", save=False)
