"""Subwords: a word taken apart, a word never seen, and one update."""

import contextlib

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.errors import InputError, Unsuited
from embedcore.experiments.word_parts import WordParts, sharing_an_ngram, take_apart, unseen_examples
from embedcore.messages import msg
from embedcore.text.scripts import HAN_RUN
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import CENTRE
from embedui.figures.tables import ngram_grid
from embedui.frame import url
from embedui.frame.awaiting import compute
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.lesson_examples import example
from embedui.frame.sections import section
from embedui.session.current import quick_run
from embedui.session.runs import Recipe
from embedui.session.session_workspace import get_session
from embedui.session.vectors_ref import VectorsRef
from embedui.stepper.lesson_corpus import note_excerpt
from embedui.views.models import subword_stages
from embedui.views.models.controls import show_parts
from embedui.views.models.steps import step_through
from embedui.views.models.subword_sentences import about_built_neighbours, about_parts
from embedui.views.models.window import pick, window_controls
from embedui.widgets import markup
from embedui.widgets.pickers import corpus_options, select_fitted

METHOD = "fasttext"
USUAL_RUN = "glosses:fasttext:dim=64"  # at the usual 100 dimensions, a hosted server has no room for it
NEAREST, OFFERED = 8, 5
# For `glosses`: a word with a prefix and a suffix; then misspelt and invented words. All are model-written.
USUAL_WORD = "unhappiness"
USUAL_UNSEEN = ("violinnist", "elefant", "temprature", "microvolcano", "unhotelish")
LENGTHS = {
    "1-2": (msg("1- and 2-grams"), (1, 2)),
    "3": (msg("3-grams"), (3, 3)),
    "3-6": (msg("3- to 6-grams"), (3, 6)),
}


def _pick_run() -> VectorsRef:
    """The visitor's runs with n-grams, and one for each corpus."""
    usual = {corpus: quick_run(corpus, METHOD) for corpus in corpus_options()} | {"glosses": USUAL_RUN}
    options = {}
    for run in (*get_session().runs, *usual.values(), url.get("run")):
        with contextlib.suppress(InputError):
            if Recipe.parse(run).method == METHOD:
                options[run] = VectorsRef(run).label
    default = usual.get(url.get("corpus"), usual[example("glosses")])
    return VectorsRef(select_fitted(tr("Vectors"), "run", options, default, width=250))


def _parts_table(found: WordParts) -> None:
    share, parts = tr("share, %"), found.parts
    columns = {
        tr("piece"): [part.ngram or tr("the word itself") for part in parts],
        share: [100 * part.share for part in parts],
        tr("in words"): [part.holders for part in parts],
        tr("nearest to this piece alone"): [", ".join(part.nearest) for part in parts],
    }
    markup.table(
        columns,
        "parts",
        bars=[share],
        digits=1,
        height=330,
        title=tr("The pieces of “{word}”, by their share of its vector", word=found.word),
    )


def _taken_apart(controls: DeltaGenerator) -> None:
    with controls:
        choice = _pick_run()
        usual = USUAL_WORD if choice.source == "glosses" else max(choice.examples, key=len)
        typed = url.text(tr("Word"), "apart", usual, width=220)
    vectors = choice.vectors()
    found = compute(msg("Taking the word apart"), take_apart, vectors, choice.spelling(vectors, typed))
    markup.show(
        ngram_grid(found),
        "ngrams",
        title=tr("The n-grams of “{word}”, and each one's share of its vector", word=found.word),
    )
    left, right = st.columns([3, 2], gap="medium")
    with left:
        _parts_table(found)
    with right:
        st.latex(r"v = \frac{1}{n} \sum_g z_g \qquad s_g = \frac{z_g^\top v}{n\, \lVert v \rVert^2}")
        st.write(shown(about_parts(found)))


def _nearest(choice: VectorsRef, vectors: Vectors, typed: str) -> None:
    try:
        word = choice.spelling(vectors, typed)
    except InputError as refusal:
        raise Unsuited(refusal.message) from refusal  # it is what this view is meant to show
    nearest = vectors.neighbours(word, NEAREST)
    names = [name for name, _ in nearest]
    sharing = sharing_an_ngram(vectors, word, names) if vectors.origin.subwords else []
    markup.neighbour_table(
        nearest,
        f"nearest-{vectors.origin.method}",
        word=word,
        colours={names.index(name): CENTRE for name in sharing},
        runs=[choice.id],
    )
    if vectors.origin.subwords and nearest:
        st.write(shown(about_built_neighbours(word, word in vectors, len(sharing), len(nearest))))


def _unseen_word(controls: DeltaGenerator) -> None:
    with controls:
        choice = _pick_run()
    vectors, spec = choice.vectors(), choice.spec
    assert spec
    examples = USUAL_UNSEEN if choice.source == "glosses" else unseen_examples(vectors, choice.examples)
    with controls:
        typed = url.text(
            tr("A misspelt or invented word"), "unseen", (examples or choice.examples)[0], width=220
        )
    if examples:
        st.caption(tr("Try {words}.", words=[plain(word) for word in examples[:OFFERED]]))
    same_vocabulary = {name: value for name, value in spec.settings.items() if name == "min_count"}
    without = VectorsRef(str(Recipe(spec.corpus, "skipgram", same_vocabulary, spec.tokens)))
    for column, shown_run in zip(st.columns(2, gap="large"), (choice, without), strict=True):
        with column, section():
            st.markdown(f"**{plain(shown_run.label)}**")
            _nearest(shown_run, shown_run.vectors(), typed)


def _update(controls: DeltaGenerator) -> None:
    with controls:
        moves = st.container(horizontal=True, width="content")
        window = window_controls()
        is_chinese = HAN_RUN.search(window.lesson.words[window.centre])
        labels = {name: label for name, (label, _) in LENGTHS.items()}
        name = url.select(
            tr("Lengths"),
            "ngrams",
            labels,
            "1-2" if is_chinese else "3",
            width=190,
            label_visibility="collapsed",
        )
    note_excerpt()
    stages = subword_stages.stages(window.lesson, *LENGTHS[name][1])
    step_through(moves, subword_stages.NAMES, stages, pick, window.show)


PARTS = {
    "apart": (msg("A word taken apart"), _taken_apart),
    "unseen": (msg("A word never seen"), _unseen_word),
    "update": (msg("One update"), _update),
}


def subwords() -> None:
    show_parts(PARTS)
