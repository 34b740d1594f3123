"""A preview of a prepared corpus, and its captions: tokens, common words, phrases and removals."""

import bisect
import itertools

import numpy as np
import streamlit as st

from embedcore.messages import msg, msg_n, sentences
from embedcore.text.cleaning import describe_removed
from embedcore.text.concordance import evenly_sampled
from embedcore.text.corpus import Corpus, original_sentences
from embedcore.text.loading import LoadedText
from embedcore.text.originals import OriginalSentence
from embedcore.text.phrases import join_words
from embedcore.text.word_lists import function_words
from embedui.figures import charts
from embedui.figures.numbers import amount
from embedui.figures.tables import html_table
from embedui.figures.text import beside_tokens
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import escape, plain, quoted
from embedui.frame.language import shown, tr
from embedui.jobs.request import job
from embedui.widgets import markup

EXAMPLES = 5
COMMONEST = 12
FIRST_ROWS, MOST_COLUMNS, CELL_CHARS = 3, 20, 70


def about_size(corpus: Corpus) -> str:
    if corpus.whole_rows:
        pieces = msg_n("{count:,} row", "{count:,} rows", corpus.sentence_count)
    else:
        pieces = msg_n("{count:,} sentence", "{count:,} sentences", corpus.sentence_count)
    return msg(
        "The corpus has **{tokens}** in {sentences}, and **{words}**.",
        tokens=msg_n("{count:,} token", "{count:,} tokens", corpus.token_count),
        sentences=pieces,
        words=msg_n("{count:,} distinct word", "{count:,} distinct words", len(corpus.vocabulary)),
    )


def about_minimum(corpus: Corpus, minimum: int) -> str:
    vocabulary = corpus.vocabulary
    kept = vocabulary.size_at(minimum)
    if kept == len(vocabulary):
        return msg("A minimum count of {minimum:,} keeps every word.", minimum=minimum)
    if kept == 0:
        return msg(
            "A minimum count of {minimum:,} drops every word, as the highest count is {highest:,}.",
            minimum=minimum,
            highest=vocabulary.counts[0],
        )
    return msg_n(
        "A minimum count of {minimum:,} keeps {kept} and drops {count:,} ({percent}% of the tokens): "
        "{words}.",
        "A minimum count of {minimum:,} keeps {kept} and drops {count:,} ({percent}% of the tokens), such "
        "as {words}.",
        len(vocabulary) - kept,
        minimum=minimum,
        kept=msg_n("{count:,} word", "{count:,} words", kept),
        percent=amount(100 * vocabulary.counts[kept:].sum() / corpus.token_count),
        words=[plain(word) for word in vocabulary.words[kept : kept + EXAMPLES]],
    )


def about_reading(reading: LoadedText) -> str:
    encoding = plain(reading.encoding)
    if not reading.column:
        return sentences(
            msg("The encoding is **{encoding}**.", encoding=encoding),
            msg("If the words look wrong, choose another encoding."),
        )
    return sentences(
        msg(
            "The encoding is **{encoding}**, and the text column is **{column}**.",
            encoding=encoding,
            column=plain(reading.column),
        ),
        msg("If the words look wrong, choose another encoding or column."),
    )


def about_removed(corpus: Corpus) -> str | None:
    kinds = describe_removed(corpus.removed)
    return msg("Preprocessing removed {kinds}.", kinds=kinds) if kinds else None


def about_commonest(corpus: Corpus) -> str | None:
    """Stop words would hide the markup and the boilerplate that this is meant to show."""
    others = itertools.filterfalse(lambda word: word.lower() in function_words(), corpus.vocabulary.words)
    if not (words := list(itertools.islice(others, COMMONEST))):
        return None
    return msg(
        "The commonest tokens, apart from English and Chinese stop words: {words}.",
        words=[plain(_shortened(word)) for word in words],
    )


def about_phrases(found: int, listed: int) -> str:
    if not found:
        return msg("No two adjacent words co-occur often enough to be joined as a phrase.")
    size = msg_n("{count:,} phrase was joined.", "{count:,} phrases were joined.", found)
    return sentences(
        size,
        msg("The table lists the commonest {listed}.", listed=listed) if listed < found else None,
        msg(
            "NPMI is normalised pointwise mutual information, ln[P(a, b) / P(a)P(b)] / −ln P(a, b). It "
            "is 0 for independent words, and 1 for words that only occur together."
        ),
    )


def about_found(corpus: Corpus, words: list[str], found: int, listed: range) -> str:
    """`listed` has the places, among those found, of the sentences on screen."""
    values = {"corpus": plain(corpus.name), "word": quoted(words[0]), "other": quoted(words[-1])}
    if dropped := [
        word for word in words if not corpus.tokenise(word) and word not in corpus.vocabulary.index
    ]:
        return msg(
            "{word} is removed when {corpus} is preprocessed.",
            corpus=values["corpus"],
            word=quoted(dropped[0]),
        )
    if corpus.whole_rows:
        pieces = msg_n("{count:,} row", "{count:,} rows", found)
    else:
        pieces = msg_n("{count:,} sentence", "{count:,} sentences", found)
    if len(words) == 1:
        said = msg("{word} is in **{sentences}** of {corpus}.", sentences=pieces, **values)
    else:
        said = msg(
            "{word} and {other} occur together in **{sentences}** of {corpus}.", sentences=pieces, **values
        )
    if len(listed) == found:
        return said
    return sentences(
        said, msg("Numbers {first:,} to {last:,} are listed.", first=listed[0] + 1, last=listed[-1] + 1)
    )


FIRST, LATER = 3, 7  # sentences shown from the start, and from all over the rest
MAX_PREVIEWED = 24  # tokens of a sentence
MAX_LISTED = 100


def _opening(corpus: Corpus, number: int) -> list[str]:
    tokens = corpus.sentence_ids(number)
    words = [corpus.vocabulary.words[token] for token in tokens[:MAX_PREVIEWED]]
    return words + ["…"] * (len(tokens) > MAX_PREVIEWED)


@job(msg("Finding sentences"))
def _samples(corpus: Corpus) -> list[tuple[OriginalSentence, list[str]]]:
    every = np.arange(corpus.sentence_count)
    numbers = np.array([*every[:FIRST], *evenly_sampled(every[FIRST:], LATER)])
    return list(zip(original_sentences(corpus, numbers), (_opening(corpus, i) for i in numbers), strict=True))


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
    scores = {
        join_words(*pair): s for pair, s in corpus.preparation.found.items() if join_words(*pair) in index
    }
    if listed := sorted(scores, key=index.__getitem__)[:MAX_LISTED]:
        columns = {
            tr("phrase"): listed,
            tr("count"): [counts[index[phrase]] for phrase in listed],
            tr("NPMI"): [scores[phrase] for phrase in listed],
        }
        markup.table(
            columns,
            "phrases",
            digits=2,
            height=160,
            title=tr("Phrases found in {corpus}", corpus=corpus.name),
        )
    st.caption(shown(about_phrases(len(scores), len(listed))))


def _shortened(cell: str) -> str:
    return " ".join(cell[:CELL_CHARS].split()) + "…" * (len(cell) > CELL_CHARS)


def show_first_rows(reading: LoadedText, is_chosen: bool = True) -> None:
    """The text column comes first. Until one is chosen, the columns with most text do."""
    store, rows = reading.archive, []
    for document in range(min(FIRST_ROWS, store.document_count)):
        passages = range(*(bisect.bisect_left(store.document_of, document + after) for after in (0, 1)))
        text = store.passage(passages[0]).text if passages else ""
        rows.append({reading.column or "": text, **store.fields(document)})
    if not store.document_of or store.passage(0).unit != "row":  # XML and CoNLL have columns, but no rows
        return
    names = list(rows[0])
    if not is_chosen:
        names.sort(key=lambda name: -sum(len(row[name]) for row in rows))
    columns = {name: [_shortened(row[name]) for row in rows] for name in names[:MOST_COLUMNS]}
    st.caption(tr("The first rows as they were read. Each row is one document."))
    markup.show(html_table(columns), "first-rows", save=False)


def show_corpus(corpus: Corpus, min_count: int | None = None) -> None:
    vocabulary = corpus.vocabulary
    min_count = min_count or vocabulary.default_min_count
    st.write(shown(sentences(about_size(corpus), about_minimum(corpus, min_count), about_removed(corpus))))
    if said := about_commonest(corpus):
        st.write(shown(said))
    samples = st.container()
    commonest, beside = st.columns([2, 3], gap="medium")
    with commonest:
        columns = {
            tr("commonest tokens"): vocabulary.words[:MAX_LISTED],
            tr("count"): vocabulary.counts[:MAX_LISTED].tolist(),
        }
        markup.table(
            columns, "commonest", height=200, title=tr("The commonest tokens in {corpus}", corpus=corpus.name)
        )
    with beside:
        if corpus.preparation and corpus.preparation.phrases:
            _phrases(corpus)
        _frequencies(corpus, min_count)
    with samples:
        markup.show(beside_tokens(await_result(_samples(corpus))), "tokens", save=False)
