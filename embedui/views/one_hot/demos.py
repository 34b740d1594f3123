"""One-hot vectors: their dot products and memory, the embedding lookup, and document retrieval."""

import numpy as np
import streamlit as st

from embedcore.counts import retrieval
from embedcore.counts.example_words import passage_with
from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.resources.limits import format_bytes
from embedcore.text.tokenise import tokenise
from embedcore.vectors.word_table import dense
from embedui.figures import charts
from embedui.figures.colours import CENTRE
from embedui.figures.tables import heatmap, side_by_side
from embedui.frame import url
from embedui.frame.escaping import plain, tex
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.session import runs
from embedui.session.current import DEFAULT_CORPUS
from embedui.session.vectors_ref import VectorsRef
from embedui.views.one_hot.captions import about_averages, about_dimensions, about_dot_products, about_ranking
from embedui.widgets import markup
from embedui.widgets.pickers import chosen_vectors, known_words, pick_vectors, typed_words

DEFAULT_DOCUMENT_COUNT = 5


def _default_search(ref: VectorsRef) -> tuple[str, str]:
    """A query and documents. One holds a similar word; if possible, none holds the query itself."""
    query, alike, *others = ref.examples
    topics = [alike, *others[::2]][:DEFAULT_DOCUMENT_COUNT]
    if corpus := ref.corpus():
        passages = [passage_with(corpus, word, query) for word in topics if word in corpus.vocabulary.index]
    else:  # without their text, a word and its neighbours stand in for a sentence
        vectors = ref.vectors()
        passages = [
            [word, *(near for near, _ in vectors.neighbours(word, 4) if near != query)] for word in topics
        ]
    return query, "\n".join(dict.fromkeys(map(" ".join, passages)))


def _tokenise_like(text: str, ref: VectorsRef) -> list[str]:
    """Tokenises as the vectors' corpus was tokenised. A word of the vocabulary stays whole."""
    if not ref.needs_own_examples:
        return tokenise(text)
    corpus = ref.corpus()
    known, cut = (corpus.vocabulary.index, corpus.tokenise) if corpus else (ref.vectors().index, tokenise)
    return [word for piece in text.split() for word in ([piece] if piece in known else cut(piece))]


WORDS = "hotel, motel, inn, cat, dog, violin"  # not translated
DOCUMENTS = """a cheap motel with clean rooms beside the highway
the violin and the cello play a slow sonata
a hungry dog chased the cat across the garden
bake the bread until the crust is brown
the ship sailed from the harbor in a storm"""  # not translated
MAX_DOCUMENTS = 30


def _suits_english_examples(ref: VectorsRef) -> bool:
    """WORDS and DOCUMENTS need a general English vocabulary. Other corpora give examples of their own."""
    return ref.source == DEFAULT_CORPUS or (not ref.is_run and not ref.needs_own_examples)


def _words() -> list[str]:
    ref = chosen_vectors()
    default = WORDS if _suits_english_examples(ref) else ", ".join(ref.examples[:6])
    if len(words := typed_words(url.text(tr("A vocabulary"), "words", default), 12)) < 2:
        raise InputError("Type at least two different words.")
    return words


def show_vectors() -> None:
    words = _words()
    one_hot, places = np.eye(len(words)), [str(i + 1) for i in range(len(words))]
    left, right = st.columns([3, 2], gap="medium")
    with left:
        tables = [
            heatmap(one_hot, words, places, tr("one-hot vectors"), 0),
            heatmap(one_hot @ one_hot.T, words, words, tr("their dot products"), 0),
        ]
        markup.show(
            f'<div class="wv-large">{side_by_side(*tables)}</div>',
            "one-hot",
            title=tr("One-hot vectors and their dot products"),
        )
        st.write(shown(about_dot_products(words, one_hot @ one_hot.T)))
    with right, section():
        _memory()


def _memory() -> None:
    size = len(runs.need_corpus("glosses").vocabulary)
    sizes = np.geomspace(10, size, 30).round()
    series = {
        tr("one-hot, stored in full"): (sizes, 4 * sizes**2),
        tr("100-dimensional embeddings"): (sizes, 4 * 100 * sizes),
        tr("one-hot, only the 1s stored"): (sizes, 12 * sizes),
    }
    figure = charts.lines(
        series, tr("words in the vocabulary"), tr("memory"), 320, xaxis_type="log", yaxis_type="log"
    )
    markup.chart(
        figure.update_yaxes(tickvals=[1e3, 1e6, 1e9], ticktext=["1 kB", "1 MB", "1 GB"]),
        "memory",
        title=tr("Memory against the size of the vocabulary"),
    )
    st.write(
        tr(
            "One-hot vectors have as many dimensions as the vocabulary has words. For the {size:,} "
            "words of WordNet's definitions, at 4 bytes a number, they would fill **{one_hot}**, "
            "against {dense} for embeddings of 100 dimensions. So programs store only the position of "
            "the 1.",
            size=size,
            one_hot=format_bytes(4 * size**2),
            dense=format_bytes(400 * size),
        )
    )


def show_lookup() -> None:
    with st.container(horizontal=True):
        typed = _words()
        ref = pick_vectors(tr("Embedding matrix E"), width=280)
    model = ref.vectors()
    if not (words := known_words(typed, model, build=False)):
        raise InputError("None of these words has a vector. Type others.")
    word = url.switch(tr("The word to look up"), "word", words, words[min(1, len(words) - 1)])
    one_hot = np.array([[name == word for name in words]], float)
    E, marked = dense(model.matrix[[model.row(name) for name in words]][:, :6]), {words.index(word): CENTRE}
    dims = (model.origin.columns or [str(d + 1) for d in range(E.shape[1])])[: E.shape[1]]
    largest = float(np.abs(E).max())
    parts = [
        heatmap(one_hot, [""], words, tr("one-hot vector x"), 0),
        "×",
        heatmap(E, words, dims, "E", largest=largest, colours=marked),
        "=",
        heatmap(one_hot @ E, [""], dims, "xE", largest=largest),
    ]
    markup.show(
        f'<div class="wv-equation wv-large">{side_by_side(*parts)}</div>',
        "lookup",
        title=tr("A one-hot vector selects a row of the embedding matrix"),
    )
    product = msg(
        "The embedding matrix E has one row for each word. Every row is multiplied by 0 except that of "
        ":blue[**{word}**], so the product xE is that word's vector. An *embedding layer* skips the "
        "multiplication and looks the row up.",
        word=plain(word),
    )
    st.write(shown(sentences(product, about_dimensions(model, E.shape[1]))))


def show_search() -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        asked, listed = st.container(), st.container()
        ref = pick_vectors(tr("Word vectors"), room=420)
        default_query, documents = (
            ("hotel", DOCUMENTS) if _suits_english_examples(ref) else _default_search(ref)
        )
        with asked:
            query = _tokenise_like(url.text(tr("Query"), "query", default_query, live=True), ref)
        with listed:
            typed = url.text(tr("Documents, one on each line"), "documents", documents, height=200)
        texts = [line for line in typed.splitlines() if line.strip()]
    if not query or not 0 < len(texts) <= MAX_DOCUMENTS:
        raise InputError("Type a query, and from 1 to {most} documents.", most=MAX_DOCUMENTS)
    with right:
        _ranking(ref, texts, query)


def _ranking(ref: VectorsRef, texts: list[str], query: list[str]) -> None:
    documents = [_tokenise_like(text, ref) for text in texts]
    scores = {
        tr("counts"): retrieval.by_counts(documents, query),
        tr("TF-IDF"): retrieval.by_tfidf(documents, query),
    }
    model = None
    with section():
        model = ref.vectors()
        scores[tr("word vectors")] = retrieval.by_vectors(documents, query, model)
        known_words(list(dict.fromkeys(word for text in (query, *documents) for word in text)), model)
        if retrieval.without_vectors([query, *documents], model):
            st.caption(tr("A word without a vector is treated as one-hot here, so it matches only itself."))
    order = np.argsort(-list(scores.values())[-1], kind="stable")
    columns = {tr("document"): [texts[i] for i in order]} | {
        name: values[order].tolist() for name, values in scores.items()
    }
    markup.table(columns, "ranking", bars=list(scores), height=400, title=tr("Documents ranked for a query"))
    st.write("\n".join(shown(about_ranking(name, values, texts)) for name, values in scores.items()))
    counting = msg(
        "Each score is the cosine similarity of a document to the query. With counts, a text is the sum"
        " of its words' one-hot vectors, so only identical words match. TF-IDF (term frequency × "
        "inverse document frequency) gives less weight to words that are in many documents, but it too "
        "matches only identical words."
    )
    hint = msg("Try the query *the cat*.") if texts == DOCUMENTS.splitlines() else None
    st.write(shown(sentences(counting, about_averages(model), hint)))
    _formulas(len(texts))


def _formulas(documents: int) -> None:
    weight = rf"(1 + \log_{{10}} {tex(tr('count'))}) \times \log_{{10}} \frac{{N}}{{\mathrm{{df}}}}"
    st.latex(rf"\small\text{{TF-IDF}} = {weight}")
    st.caption(
        tr(
            "This is a word's weight in a document or in the query, where count is how often it "
            "occurs there. N = {documents} is the number of documents, and df is the number that "
            "contain the word; the query is not a document. The weight is 0 if count or df is 0. The "
            "cosine similarity of vectors a and b is a·b / (‖a‖ ‖b‖).",
            documents=documents,
        )
    )
