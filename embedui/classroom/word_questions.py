"""The questions whose answers are set against word vectors: ratings of pairs, and guesses at neighbours."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from embedcore.classroom import guesses, ratings, tally
from embedcore.classroom.members import Instructor
from embedcore.classroom.questions import Poll, Question, Value
from embedcore.errors import InputError
from embedcore.maps import viewer_scene
from embedcore.maps.projection import Layout
from embedcore.messages import msg
from embedui.figures.colours import CENTRE, GRADIENT, NEGATIVE, NEUTRAL, OUTSIDE
from embedui.frame import drafts
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown, tr, widget_key
from embedui.frame.navigation import link
from embedui.queries.maps import compute_map
from embedui.queries.scores import score_class_ratings
from embedui.session import runs
from embedui.session.current import current
from embedui.session.vectors_ref import VectorsRef
from embedui.widgets.map_viewer import show_map
from embedui.widgets.pickers import not_in_vocabulary, split_words, vector_options
from embedui.widgets.scores import labels

FORMS = ("ratings", "neighbours")
MAX_MODELS = 4
# Model-written, to run from synonyms through related words and opposites to unrelated ones.
PAIRS = [
    "car automobile",
    "coffee cup",
    "king bread",
    "ship boat",
    "hot cold",
    "violin cello",
    "doctor hospital",
    "river stone",
    "cat dog",
    "money music",
    "happy cheerful",
    "horse wheel",
]  # not translated
ROLES = {
    "word": (CENTRE, msg("the word")),
    "both": (GRADIENT, msg("a guess that is a nearest neighbour")),
    "guess": (OUTSIDE, msg("a guess")),
    "neighbour": (NEGATIVE, msg("a nearest neighbour")),
    "other": (NEUTRAL, msg("other words")),
}


def ask_for(form: str) -> Callable[[], Question]:
    """Draws the form's controls, and returns what makes the question from them."""
    usual = current().vectors or runs.DEFAULT
    options = {name: shown(label) for name, label in vector_options([usual]).items()}
    if form == "neighbours":
        place, key = list(options).index(usual), widget_key("ask-vectors")
        ref = VectorsRef(
            st.selectbox(tr("Vectors"), list(options), place, options.__getitem__, key, width=520)
        )
        example = ref.examples[0]
        word = st.text_input(tr("Word"), placeholder=example, width=320, **drafts.widget("ask-word"))
        return lambda: _neighbours_question(ref, word.strip() or example)
    models = st.multiselect(
        tr("Vectors to compare with the class"),
        list(options),
        [usual, "glosses:svd"] if usual == runs.DEFAULT else [usual],
        options.__getitem__,
        widget_key("ask-models"),
        max_selections=MAX_MODELS,
        placeholder=tr("none"),
        width=720,
    )
    label, example = tr("Word pairs, one on each line"), "\n".join(PAIRS)
    st.session_state.setdefault("ask-pairs", drafts.get("ask-pairs", example))
    typed = st.text_area(label, height=200, width=320, **drafts.widget("ask-pairs"))
    return lambda: ratings.ratings_question(_pairs_in(typed), models)


def _pairs_in(text: str) -> list[list[str]]:
    pairs = {line: split_words(line) for line in map(str.strip, text.splitlines()) if line}
    if wrong := [line for line, pair in pairs.items() if len(pair) != 2]:
        raise InputError("Each line needs two different words, and this one is {line!r}.", line=wrong[0][:80])
    return list(pairs.values())


def _neighbours_question(ref: VectorsRef, word: str) -> Question:
    vectors = ref.vectors()
    return guesses.neighbours_question(vectors, vectors.words[ref.row(vectors, word)], ref.id)


def ratings_of(instructor: Instructor, poll: Poll) -> np.ndarray:
    """(students, pairs), with each student's ratings from the last round that they answered."""
    latest: dict[int, Value] = {}
    for _, given in sorted(instructor.answers(poll.number).items()):
        latest |= given
    return np.array(list(latest.values()), float).reshape(-1, len(poll.question.options))


def reveal(instructor: Instructor, number: int) -> None:
    """The round is closed first, so that no rating arrives while the scores are computed."""
    if (poll := instructor.poll(number)).question.form == "neighbours":
        return instructor.reveal(number)
    about, given = poll.question.about, ratings_of(instructor, poll)
    if poll.is_open and len(given):
        instructor.show_tally(number)
        given = ratings_of(instructor, poll)
    refs = list(map(VectorsRef, about["vectors"]))
    scoring = score_class_ratings(about["pairs"], given.tolist(), [ref.vectors() for ref in refs])
    instructor.reveal(number, await_result(scoring).key(labels(refs)))


def show_guesses(instructor: Instructor, poll: Poll) -> None:
    """It maps only what the room may see: the guesses that are shown, and the neighbours once revealed."""
    about, ref = poll.question.about, VectorsRef(poll.question.about["vectors"][0])
    vectors = ref.vectors()
    counts = tally.visible_texts(poll, tally.tallied_rounds(poll, instructor.answers(poll.number)))
    mapped = guesses.mapped_words(vectors, about["word"], counts, poll.question.key.right * poll.is_revealed)
    projection = await_result(compute_map(vectors, list(mapped.roles), Layout("pca")))
    roles = [mapped.roles[vectors.index[word]] for word in projection.words]
    scene = viewer_scene.map_scene(projection) | {
        "view": projection.digest,
        "shades": [list(ROLES).index(role) for role in roles],
        "palette": [colour for colour, _ in ROLES.values()],
        "legend": [list(entry) for role, entry in ROLES.items() if role in roles],
    }
    title = tr("The class's guesses at the neighbours of “{word}”", word=about["word"])
    show_map(scene, "class-guesses", 440, title=title, runs=[ref.id])
    if mapped.unknown:
        st.caption(not_in_vocabulary(mapped.unknown))
    if poll.is_revealed:
        link(
            "map",
            tr("See its whole neighbourhood"),
            vectors=ref.id,
            scope="around",
            around=about["word"],
            word=about["word"],
        )
