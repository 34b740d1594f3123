"""The home page's sections: a word and its neighbours on the map, an introduction, and where to start."""

from functools import partial
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import streamlit as st

from embedcore.maps.incremental_tsne import rows_to_show
from embedcore.maps.viewer_scene import Scene
from embedcore.messages import msg
from embedcore.vectors.vectors import Vectors
from embedui.figures.tables import strips
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown, tr
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.queries.home import trained_scene, untrained_scene
from embedui.session.run_manager import get_run_manager
from embedui.session.runs import LiveProgress
from embedui.session.vectors_ref import VectorsRef
from embedui.views.home import live_map
from embedui.views.home.captions import about_word
from embedui.walkthrough import guide
from embedui.widgets import markup
from embedui.widgets.pickers import pick_vectors

STYLE = Path(__file__).with_name("home.css")
LIVE_NEIGHBOURS = 6  # neighbours, which is as many as fit under the progress bar
# A class watches one run, mostly on one word, so each snapshot's neighbours are cached.
_live_answers: WeakKeyDictionary[Vectors, dict[object, tuple[list[tuple[str, float]], Scene]]] = (
    WeakKeyDictionary()
)


class WordResult(NamedTuple):
    vectors: Vectors
    word: str
    nearest: list[tuple[str, float]]


def show_word_search() -> WordResult | None:
    """The map, with a card on it for a word and its neighbours."""
    st.html(STYLE)
    stage = st.container(key="home-stage", gap=None)
    card, canvas = stage.container(key="home-card"), stage.container()
    search, answer = card.container(), card.container()
    with card:
        ref = pick_vectors(resets=["word"], room=240, label_visibility="collapsed")
    vectors, found, scene = None, None, {}
    with answer, section():
        with search:
            typed = _search_box(ref)
        scene = _untrained(ref)
        vectors = ref.vectors(partial(_while_training, ref, typed))
        word = ref.spelling(vectors, typed)
        found = WordResult(vectors, word, vectors.neighbours(word))
        markup.neighbour_table(found.nearest, "neighbours", lambda picked: url.put(word=picked), word=word)
    if vectors is not None:
        with answer, section():
            scene = await_result(trained_scene(vectors, ref.examples))
            live_map.send_update(ref.id, live_map.highlights(scene["words"], *found) if found else {}, "word")
    if scene:
        with canvas:
            live_map.show(ref.id, scene)
    return found


def _search_box(ref: VectorsRef) -> str:
    style = {"icon": ":material/search:", "placeholder": msg("Search for a word")}
    return url.text(tr("Word"), "word", ref.examples[0], live=True, label_visibility="collapsed", **style)


def _untrained(ref: VectorsRef) -> Scene:
    """The scene before training. Empty unless these vectors may have to be trained first."""
    spec = ref.spec
    if not spec or get_run_manager().state_of(ref.id) == "finished" or not (plan := ref.plan()).is_predictive:
        return {}
    words = plan.words
    return untrained_scene([words[row] for row in rows_to_show(words, ref.examples)], bool(spec.init))


def _while_training(ref: VectorsRef, typed: str, live: LiveProgress) -> None:
    vectors, rows = live.vectors, rows_to_show(live.vectors.words, ref.examples)
    update: Scene = {"frame": live_map.newest_frame(ref.id, live, rows)}
    if typed in vectors:
        word, answers = vectors.spelling(typed), _live_answers.setdefault(vectors, {})
        if (key := (word, *rows)) not in answers:
            nearest = vectors.neighbours(word, LIVE_NEIGHBOURS)
            answers[key] = (
                nearest,
                live_map.highlights([vectors.words[row] for row in rows], vectors, word, nearest),
            )
        nearest, marks = answers[key]
        st.caption(tr("Nearest neighbours after {epochs:.1f} epochs:", epochs=live.progress.epoch))
        markup.neighbour_table(nearest, "neighbours-so-far", word=word)
        update |= marks
    live_map.send_update(ref.id, update, "so-far")


def show_introduction(found: WordResult | None) -> None:
    st.write(
        tr(
            "A **word vector**, also called a **word embedding**, is a list of numbers that is learned "
            "from text. Words with similar meanings get similar vectors. Here you can step through how "
            "they are learned, train your own in seconds, and explore the result."
        )
    )
    if found:
        vectors, word, nearest = found
        drawn = [word, *(neighbour for neighbour, _ in nearest[:2])]
        markup.show(
            strips({name: vectors.vector(name) for name in drawn}),
            "vectors",
            title=tr("The vectors of “{word}” and its nearest neighbours", word=word),
        )
        st.caption(shown(about_word(vectors, word, nearest)))


PYTHON = """\
import embedcore as ec
corpus = ec.load_corpus("glosses")
vectors = ec.train(corpus, "skipgram")
vectors.neighbours("coffee")"""  # not translated


def show_entry_points() -> None:
    with st.container(key="doors"):
        learn, own_text, python = st.columns([4.2, 2.3, 3], border=True)
    with learn:
        st.header(tr("Learn"), anchor=False)
        guide.offer_lectures()
    with own_text:
        st.header(tr("Use my text"), anchor=False)
        st.caption(
            tr("Paste or upload text in any language, train word embeddings on it, and map its words.")
        )
        link("files", tr("Add text"), view="text")
        link("files", tr("Open my own vectors"), view="vectors")
    with python:
        st.header(tr("Use Python"), anchor=False)
        st.code(PYTHON, language=None)
        st.caption(tr("Install it with **pip install .** in the project's folder."))
