"""The One-hot page's views."""

import numpy as np
import streamlit as st

from embedcore.counts import retrieval
from embedcore.errors import InputError
from embedcore.limits import format_bytes
from embedcore.text.tokenise import tokenise
from embedcore.vectors.table import dense
from embedui.figures import charts
from embedui.figures.colours import CENTRE
from embedui.figures.tables import heatmap, side_by_side
from embedui.frame import url
from embedui.frame.literal import plain, quoted
from embedui.frame.sections import section
from embedui.widgets import markup
from embedui.widgets.pickers import known_words, pick_vectors, split_words
from embedui.work import runs
from embedui.work.choices import Choice

WORDS = "hotel, motel, inn, cat, dog, violin"
DOCUMENTS = """a cheap motel with clean rooms beside the highway
the violin and the cello play a slow sonata
a hungry dog chased the cat across the garden
bake the bread until the crust is brown
the ship sailed from the harbor in a storm"""
MAX_DOCUMENTS = 30


def _words() -> list[str]:
    if len(words := split_words(url.text("A vocabulary", "words", WORDS))[:12]) < 2:
        raise InputError("Type at least two different words.")
    return words


def vectors() -> None:
    words = _words()
    one_hot, places = np.eye(len(words)), [str(i + 1) for i in range(len(words))]
    left, right = st.columns([3, 2], gap="medium")
    with left:
        tables = [
            heatmap(one_hot, words, places, "one-hot vectors", 0),
            heatmap(one_hot @ one_hot.T, words, words, "their dot products", 0),
        ]
        markup.show(f'<div class="wv-large">{side_by_side(*tables)}</div>', "one-hot")
        st.write(
            f"Each word gets a dimension of its own: a *localist* representation. So {quoted(words[0])} · "
            f"{quoted(words[1])} = "
            f"**{one_hot[0] @ one_hot[1]:.0f}**, and {quoted(words[0])} · {quoted(words[-1])} = "
            f"**{one_hot[0] @ one_hot[-1]:.0f}** too. "
            "The vectors say that words differ, and never how much."
        )
    with right, section():
        _memory()


def _memory() -> None:
    size = len(runs.need_corpus("glosses").vocabulary)
    sizes = np.geomspace(10, size, 30).round()
    series = {
        "one-hot, written out": (sizes, 4 * sizes**2),
        "100 dimensions": (sizes, 4 * 100 * sizes),
        "only the 1s": (sizes, 12 * sizes),
    }
    figure = charts.lines(
        series, "words in the vocabulary", "memory", 320, xaxis_type="log", yaxis_type="log"
    )
    markup.chart(figure.update_yaxes(tickvals=[1e3, 1e6, 1e9], ticktext=["1 kB", "1 MB", "1 GB"]), "memory")
    st.write(
        f"The dimensions grow with the vocabulary. For the {size:,} words of `glosses`, at 4 bytes a "
        "number, the vectors "
        f"would fill **{format_bytes(4 * size**2)}**, against {format_bytes(400 * size)} for 100 dimensions "
        "each. "
        "So programs store only where the 1 is."
    )


def lookup() -> None:
    with st.container(horizontal=True):
        typed = _words()
        choice = pick_vectors("E comes from", width=280)
    model = choice.vectors()
    if not (words := known_words(typed, model)):
        raise InputError("None of these words has a vector. Type others.")
    word = url.switch("The word to look up", "word", words, words[min(1, len(words) - 1)])
    one_hot = np.array([[name == word for name in words]], float)
    E, marked = dense(model.matrix[[model.row(name) for name in words]][:, :6]), {words.index(word): CENTRE}
    dims, largest = [str(d + 1) for d in range(E.shape[1])], float(np.abs(E).max())
    parts = [
        heatmap(one_hot, [""], words, "one-hot x", 0),
        "×",
        heatmap(E, words, dims, "E", largest=largest, colours=marked),
        "=",
        heatmap(one_hot @ E, [""], dims, "xE", largest=largest),
    ]
    markup.show(f'<div class="wv-equation wv-large">{side_by_side(*parts)}</div>', "lookup")
    st.write(
        f"Every row of E is multiplied by 0 except that of :blue[**{plain(word)}**], so the product is just "
        "that row. An "
        f"*embedding layer* skips the multiplying and fetches it. These are {E.shape[1]} of its "
        f"{model.dim:,} dimensions; "
        "what they hold is learned, and has no names."
    )


def search() -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        query = tokenise(url.text("Query", "query", "hotel", live=True))
        texts = [
            line
            for line in url.text("Documents, one a line", "documents", DOCUMENTS, height=200).splitlines()
            if line.strip()
        ]
        choice = pick_vectors("Dense vectors")
    if not query or not 0 < len(texts) <= MAX_DOCUMENTS:
        raise InputError(f"Type a query, and from 1 to {MAX_DOCUMENTS} documents.")
    with right:
        _ranking(choice, texts, query)


def _ranking(choice: Choice, texts: list[str], query: list[str]) -> None:
    documents = [tokenise(text) for text in texts]
    scores = {"counts": retrieval.by_counts(documents, query), "TF-IDF": retrieval.by_tfidf(documents, query)}
    with section():
        model = choice.vectors()
        scores["dense"] = retrieval.by_vectors(documents, known_words(query, model), model)
    order = np.argsort(-list(scores.values())[-1], kind="stable")
    columns = {"document": [texts[i] for i in order]} | {
        name: values[order].tolist() for name, values in scores.items()
    }
    markup.table(columns, "ranking", bars=list(scores))
    verdicts = [
        f"- **{name}** "
        + (f"ranks first: *{plain(texts[values.argmax()])}*" if values.any() else "scores every document 0.")
        for name, values in scores.items()
    ]
    st.write("\n".join(verdicts))
    st.write(
        "Each column is the cosine of a document to the query. With counts, a text is the sum of its words' "
        "one-hot "
        "vectors, so only the very same word can match. TF-IDF plays down words that are everywhere (try "
        "*the cat*), but "
        "has the same blind spot. An average of dense vectors also matches words that are merely alike."
    )
