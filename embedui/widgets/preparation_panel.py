"""The preprocessing panel: its options on the left, and a preview on the right."""

from typing import Any

import streamlit as st

from embedcore.messages import msg
from embedcore.resources.limits import MB
from embedcore.text.corpus import Corpus, build_corpus
from embedcore.text.documents import Document, DocumentStore, passages_at
from embedcore.text.originals import LazyStore
from embedcore.text.pipeline import make_preparation
from embedcore.text.preparation import DEFAULT_PREPARATION, SPLITS, Preparation
from embedcore.text.word_lists import LANGUAGES, split_entries, split_stop_words, stop_words_of
from embedui.frame import drafts
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.widgets import uploads
from embedui.widgets.corpus_preview import show_corpus

PREPARING = msg("Preprocessing the text")


def _draft(key: str, name: str) -> dict[str, Any]:
    return drafts.widget(f"{key}-{name}")


def _stop_words(key: str, start: frozenset[str]) -> list[str]:
    whole = [code for code in LANGUAGES if stop_words_of(code) <= start]
    languages = st.multiselect(
        tr("Remove the stop words of"),
        list(LANGUAGES),
        whole,
        format_func={code: shown(label) for code, label in LANGUAGES.items()}.__getitem__,
        placeholder=tr("no language"),
        **_draft(key, "languages"),
    )
    own = sorted(start.difference(*map(stop_words_of, whole)))
    typed = st.text_area(
        tr("Other stop words to remove"), ", ".join(own), height=68, **_draft(key, "stop-words")
    )
    return [*(word for code in languages for word in stop_words_of(code)), *split_stop_words(typed)]


def options(key: str, start: Preparation = DEFAULT_PREPARATION) -> Preparation:
    """The controls, which open on `start`."""
    split = st.selectbox(
        tr("Tokeniser"),
        list(SPLITS),
        list(SPLITS).index(start.split),
        format_func={name: shown(label) for name, label in SPLITS.items()}.__getitem__,
        **_draft(key, "split"),
    )
    with st.container(horizontal=True):
        lowercase = st.toggle(tr("Lower case"), start.lowercase, **_draft(key, "lowercase"))
        phrases = st.toggle(
            tr("Join phrases"),
            start.phrases,
            help=tr(
                "Two adjacent words that co-occur far more often than chance become one token, such"
                " as new\\_zealand."
            ),
            **_draft(key, "phrases"),
        )
    with st.expander(tr("Stop words and terms"), bool(start.stop_words or start.dictionary)):
        stop_words = _stop_words(key, start.stop_words)
        terms = st.text_area(
            tr("Terms to keep as one token, one on each line"),
            "\n".join(start.dictionary),
            height=68,
            placeholder=tr("tide mill\n词向量"),
            **_draft(key, "terms"),
        )
    return make_preparation(lowercase, split, stop_words, split_entries(terms), phrases)


def need_prepared(name: str, held: DocumentStore | LazyStore, preparation: Preparation) -> Corpus:
    size = held.nbytes if isinstance(held, DocumentStore) else 20 * MB  # about the most in the catalogue
    return uploads.read(
        PREPARING,
        lambda: build_corpus(held, preparation, name),
        [],
        name,
        held.digest,
        preparation.digest,
        size=size,
    )


def for_table(key: str, name: str, texts: list[str], content: object, start: Preparation) -> Preparation:
    """The panel, folded away, for the texts of a table that `content` names."""
    panel = st.expander(tr("Preprocessing"), key=f"{key}-panel", on_change="rerun")
    controls, preview = panel.columns([2, 3], gap="medium")
    with controls:
        preparation = options(key, start)

    def prepared() -> Corpus:
        documents = (Document(name, passages_at(text, "text", i)) for i, text in enumerate(texts, 1))
        return build_corpus(DocumentStore(documents), preparation, name)

    if panel.open:
        with preview:
            size = sum(map(len, texts))
            corpus = uploads.read(PREPARING, prepared, [], content, preparation.digest, size=size)
            with section():
                show_corpus(corpus, min_count=1)
    return preparation
