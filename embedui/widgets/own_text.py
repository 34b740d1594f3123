"""Bringing text of one's own: pasted or uploaded, previewed, and put on the visitor's shelf."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import streamlit as st

from embedcore.text.corpus import Corpus
from embedcore.text.reading import corpus_from_text, read_corpus
from embedui.figures import charts
from embedui.figures.text import sentence
from embedui.frame.literal import escape, plain
from embedui.frame.sections import refusable, section
from embedui.widgets import markup, uploads
from embedui.work import shelf
from embedui.work.waiting import Request, need

SAMPLE = (
    "Paste your own text over this. A line may hold many sentences, and a sentence may run over many lines. "
    "The preview shows the words that training will see.\n\n中文也可以，句子会自动分成词。"
)
ENCODINGS = ["utf-8", "gb18030", "big5", "cp1252", "utf-16", "shift_jis", "euc_kr", "cp1251", "cp1250"]


def add_text(on_added: Callable[[str], None]) -> None:
    """`on_added` gets the new corpus's id, in the callback of the button that adds it."""
    inputs, preview = st.columns([2, 3], gap="medium")
    with inputs:
        files = uploads.ask(
            "Upload text, CSV, TSV, JSON Lines, xlsx, gzip or zip", "corpus-files", several=True
        )
        pasted = st.text_area(
            "Or paste text",
            SAMPLE,
            key="pasted-text",
            height=150,
            disabled=bool(files),
            persist_state="session",
        )
        lowercase = st.toggle("Lower-case it", True, key="own-lowercase")
    with preview, section():
        if files:
            corpus = _read_files(files, lowercase, inputs)
        elif pasted.strip():
            content = ("pasted", hashlib.sha256(pasted.encode(errors="replace")).hexdigest(), lowercase)
            corpus = need(
                Request(
                    "Reading the text", content, lambda job: corpus_from_text(pasted, lowercase=lowercase)
                )
            )
        else:
            st.caption(
                "A preview appears here before anything is trained. Your text is visible to you alone."
            )
            return
        st.button(
            "Use this corpus",
            type="primary",
            on_click=refusable,
            args=(lambda: on_added(shelf.shelf().add_corpus(corpus)),),
        )
        show_corpus(corpus)


def _read_files(files: Sequence[uploads.Received], lowercase: bool, controls: Any) -> Corpus:
    key = "-".join(file.digest[:8] for file in files)
    with controls:
        encoding = st.selectbox(
            "Encoding",
            ENCODINGS,
            None,
            key=f"encoding-{key}",
            placeholder="detect it",
            accept_new_options=True,
        )
    sources = [file.upload for file in files]
    column = st.session_state.get(f"column-{key}")
    try:
        reading = uploads.read(
            "Reading the text",
            lambda: read_corpus(sources, column, encoding, lowercase),
            files,
            column,
            encoding,
            lowercase,
        )
        st.session_state[f"columns-{key}"] = (reading.columns, reading.column)
    finally:  # a column without words must not take away the means to choose another
        columns, used = st.session_state.get(f"columns-{key}", ([], None))
        if columns:
            controls.selectbox(
                "Text column", columns, columns.index(used) if used in columns else 0, key=f"column-{key}"
            )
    column = f", text column **{plain(reading.column)}**" if reading.column else ""
    st.write(f"Read as **{plain(reading.encoding)}**{column}. If the words below look wrong, choose another.")
    return reading.corpus


def show_corpus(corpus: Corpus, min_count: int | None = None, key: str = "preview") -> None:
    """The first sentences as tokens, the counts, the frequency plot, and what the minimum count drops."""
    vocabulary = corpus.vocabulary
    min_count = min_count or corpus.vocabulary.usual_min_count
    kept = vocabulary.size_at(min_count)
    dropped = f"A minimum count of {min_count} drops nothing."
    if kept < len(vocabulary):
        dropped = (
            f"A minimum count of {min_count} keeps {kept:,} words and drops {len(vocabulary) - kept:,} "
            f"({vocabulary.counts[kept:].sum() / corpus.token_count:.1%} of the tokens), such as "
            f"{plain(', '.join(vocabulary.words[kept : kept + 5]))}."
        )
    st.write(
        f"**{corpus.token_count:,} tokens** in {corpus.sentence_count:,} sentences, **{len(vocabulary):,} "
        f"different words**. {dropped}"
    )
    first = [
        [vocabulary.words[token] for token in corpus.sentence_ids(i)[:24]]
        for i in range(min(corpus.sentence_count, 4))
    ]
    markup.show(
        "".join(sentence(words, dict.fromkeys(range(len(words)), "token")) for words in first),
        f"{key}-tokens",
        save=False,
    )
    ranks = np.unique(np.geomspace(1, len(vocabulary), 200).round().astype(int))
    figure = charts.lines(
        {"count": (ranks, vocabulary.counts[ranks - 1])},
        "frequency rank",
        "count",
        210,
        xaxis_type="log",
        yaxis_type="log",
    )
    figure.update_traces(text=[escape(vocabulary.words[rank - 1]) for rank in ranks])
    figure.add_scatter(
        x=[1, len(vocabulary)], y=[min_count] * 2, name="minimum count", mode="lines", line={"dash": "dot"}
    )
    markup.chart(figure.update_xaxes(dtick=1).update_yaxes(dtick=1), f"{key}-frequencies")
