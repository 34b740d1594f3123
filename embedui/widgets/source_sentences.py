"""A dialog with the sentences that contain a word, as written and with their sources."""

from collections.abc import Sequence

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.messages import msg
from embedcore.text.concordance import evenly_sampled
from embedcore.text.corpus import Corpus, original_sentences, sentences_with
from embedcore.text.originals import OriginalSentence
from embedui.figures.text import example_sentences, written_sentences
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.jobs.request import job
from embedui.queries.files import sentences_file
from embedui.session.vectors_ref import VectorsRef
from embedui.widgets import markup
from embedui.widgets.buttons import download_button
from embedui.widgets.corpus_preview import about_found
from embedui.widgets.exports import file_stem
from embedui.widgets.pickers import select_fitted

PAGE = 50
MAX_OFFERED = 8
FINDING = msg("Finding sentences")
WORD, OTHER, SOURCE, PART = "sentences", "sentences_with", "sentences_in", "sentences_page"


def _open_dialog(word: str | None = None, other: str | None = None) -> None:
    url.put(**{WORD: word, OTHER: other, SOURCE: None, PART: None})


def word_buttons(choices: Sequence[VectorsRef], words: Sequence[str]) -> None:
    """A button for each word, and for both of two. It also draws what they open, so call it once a page."""
    texts = {(c.spec.corpus, c.spec.tokens): c for c in reversed(choices) if c.spec}
    if not texts:
        st.caption(tr("These vectors came without their text, so there are no sentences to show."))
        return
    words = list(dict.fromkeys(filter(None, words)))[:MAX_OFFERED]
    asked = [(plain(word), [word]) for word in words]
    if len(words) == 2:
        asked.append((tr("{first} with {second}", first=plain(words[0]), second=plain(words[1])), words))
    if asked:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="as-written"):
            st.caption(tr("Show all sentences with:"), width="content")
            for i, (label, given) in enumerate(asked):
                st.button(label, key=f"as-written-{i}", on_click=_open_dialog, args=given)
    if WORD in url.parameters():
        dialog = st.dialog(tr("Sentences as written"), width="large", on_dismiss=_open_dialog)
        dialog(_dialog)(list(reversed(texts.values())))


def _dialog(choices: list[VectorsRef]) -> None:
    with section():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            words = [
                url.text(tr("Word"), WORD, resets=[PART], width=200),
                url.text(tr("Together with"), OTHER, resets=[PART], width=200),
            ]
            corpus = _pick_corpus(choices)
            more = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        _show(corpus, list(filter(None, words)), more)
    url.publish()


def _pick_corpus(choices: list[VectorsRef]) -> Corpus:
    place = 0
    if len(choices) > 1:
        labels = {i: choice.label for i, choice in enumerate(choices)}
        place = select_fitted(tr("In the corpus of"), SOURCE, labels, resets=[PART], width=260)
    corpus = choices[place].corpus()
    assert corpus
    return corpus


_find_sentences = job(FINDING)(sentences_with)


@job(FINDING)
def _listed(corpus: Corpus, words: list[str], page: int) -> list[OriginalSentence]:
    return list(original_sentences(corpus, sentences_with(corpus, words)[(page - 1) * PAGE : page * PAGE]))


@job(FINDING)
def _sampled(corpus: Corpus, word: str, count: int) -> list[OriginalSentence]:
    return list(
        original_sentences(corpus, np.array(evenly_sampled(sentences_with(corpus, [word]), count), int))
    )


def show_examples(ref: VectorsRef, word: str, count: int) -> None:
    """A few of the word's sentences as written, from all over the corpus."""
    if corpus := ref.corpus():
        with section():
            found = await_result(_sampled(corpus, word, count))
            markup.show(example_sentences(found, word), "examples", save=False)


def _show(corpus: Corpus, words: list[str], controls: DeltaGenerator) -> None:
    if not words:
        st.caption(tr("Type a word."))
        return
    numbers, page = await_result(_find_sentences(corpus, words)), 1
    if len(numbers):
        with controls:
            if len(numbers) > PAGE:
                page = url.number(tr("Page"), PART, 1, 1, -(-len(numbers) // PAGE), width=130)
            stem = file_stem(" · ".join([shown(corpus.name), *words]))
            download_button(tr("Save all as CSV"), sentences_file(corpus, numbers, stem))
    listed = range(len(numbers))[(page - 1) * PAGE : page * PAGE]
    st.write(shown(about_found(corpus, words, len(numbers), listed)))
    if len(numbers):
        found = await_result(_listed(corpus, words, page))
        markup.show(written_sentences(found, words), "written", save=False)
