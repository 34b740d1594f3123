"""Bringing text of one's own: pasted or uploaded, previewed, and put on the visitor's shelf."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import streamlit as st

from embedcore.messages import msg, sentences
from embedcore.text.corpus import Corpus
from embedcore.text.preparation import Preparation
from embedcore.text.reading import corpus_from_text, read_corpus
from embedui.figures import charts
from embedui.figures.text import sentence
from embedui.frame.language import shown, tr
from embedui.frame.literal import escape
from embedui.frame.sections import NotReady, section
from embedui.widgets import markup, uploads
from embedui.widgets.commit_button import commit_button
from embedui.widgets.corpus_sentences import about_minimum, about_reading, about_size
from embedui.work import shelf
from embedui.work.waiting import Request, need

SAMPLE = msg(
    "Paste your own text over this. A line may hold many sentences, and a sentence may run over many lines. "
    "The preview shows the words that training will see.\n\n中文也可以，句子会自动分成词。"
)
READING = msg("Reading the text")
MAX_PREVIEWED = 24  # tokens of a sentence
ENCODINGS = ["utf-8", "gb18030", "big5", "cp1252", "utf-16", "shift_jis", "euc_kr", "cp1251", "cp1250"]


def add_text(on_added: Callable[[str], None]) -> None:
    """`on_added` gets the new corpus's id. The page then runs again."""
    inputs, preview = st.columns([2, 3], gap="medium")
    with inputs:
        files = uploads.ask(
            tr("Upload text, CSV, TSV, JSON Lines, xlsx, gzip or zip"), "corpus-files", several=True
        )
        pasted = st.text_area(
            tr("Or paste text"),
            shown(SAMPLE),
            key="pasted-text",
            height=150,
            disabled=bool(files),
            persist_state="session",
        )
        lowercase = st.toggle(tr("Lower-case it"), True, key="own-lowercase")
    with preview, section():
        corpus = commit_button(
            tr("Use this corpus"),
            "use-corpus",
            ([file.digest for file in files], pasted, lowercase),
            lambda: _read_files(files, lowercase, inputs) if files else _read_pasted(pasted, lowercase),
            lambda read: on_added(shelf.shelf().add_corpus(read)),
        )
        show_corpus(corpus)


def _read_pasted(text: str, lowercase: bool) -> Corpus:
    if not text.strip():
        st.caption(
            tr("A preview appears here before anything is trained. Your text is visible to you alone.")
        )
        raise NotReady
    content = ("pasted", hashlib.sha256(text.encode(errors="replace")).hexdigest(), lowercase)
    return need(
        Request(READING, content, lambda job: corpus_from_text(text, preparation=Preparation(lowercase)))
    )


def _read_files(files: Sequence[uploads.Received], lowercase: bool, controls: Any) -> Corpus:
    key = "-".join(file.digest[:8] for file in files)
    with controls:
        encoding = st.selectbox(
            tr("Encoding"),
            ENCODINGS,
            None,
            key=f"encoding-{key}",
            placeholder=tr("detect it"),
            accept_new_options=True,
        )
        column_place = st.container()
        whole_rows = st.expander(tr("More")).toggle(
            tr("Keep each row or line whole"),
            key="own-whole-rows",
            help=tr(
                "As CS224n's first assignment reads its reviews: a window crosses the end of a sentence, and "
                "words are cut at spaces and lose their punctuation."
            ),
        )
    sources = [file.upload for file in files]
    column = st.session_state.get(f"column-{key}")
    try:
        reading = uploads.read(
            READING,
            lambda: read_corpus(
                sources, column, encoding, Preparation(lowercase, "rows" if whole_rows else "words")
            ),
            files,
            column,
            encoding,
            lowercase,
            whole_rows,
        )
        st.session_state[f"columns-{key}"] = (reading.columns, reading.column)
    finally:  # a column without words must not take away the means to choose another
        columns, used = st.session_state.get(f"columns-{key}", ([], None))
        if columns:
            column_place.selectbox(
                tr("Text column"), columns, columns.index(used) if used in columns else 0, key=f"column-{key}"
            )
    st.write(shown(about_reading(reading)))
    return reading.corpus


def _opening(corpus: Corpus, number: int) -> list[str]:
    tokens = corpus.sentence_ids(number)
    words = [corpus.vocabulary.words[token] for token in tokens[:MAX_PREVIEWED]]
    return words + ["…"] * (len(tokens) > MAX_PREVIEWED)


def show_corpus(corpus: Corpus, min_count: int | None = None, key: str = "preview") -> None:
    """The first sentences as tokens, the counts, the frequency plot, and what the minimum count drops."""
    vocabulary = corpus.vocabulary
    min_count = min_count or corpus.vocabulary.usual_min_count
    st.write(shown(sentences(about_size(corpus), about_minimum(corpus, min_count))))
    first = [_opening(corpus, i) for i in range(min(corpus.sentence_count, 4))]
    markup.show(
        "".join(sentence(words, dict.fromkeys(range(len(words)), "token")) for words in first),
        f"{key}-tokens",
        save=False,
    )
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
    markup.chart(figure.update_xaxes(dtick=1).update_yaxes(dtick=1), f"{key}-frequencies")
