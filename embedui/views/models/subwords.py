"""Subwords (fastText): one update as stages, a word's n-grams, and out-of-vocabulary words."""

import contextlib
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.errors import InputError, Unsuited
from embedcore.experiments.ngram_attribution import (
    NgramAttribution,
    sharing_an_ngram,
    unseen_examples,
)
from embedcore.messages import msg
from embedcore.text.scripts import HAN_RUN
from embedcore.trace.gradients import trace_softmax
from embedcore.trace.lesson import Lesson
from embedcore.trace.subwords import starting_table, subword_update
from embedcore.vectors.subwords import NgramComposition, ngrams_of
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.run_spec import RunSpec
from embedui.figures import formulas
from embedui.figures.colours import CENTRE, GRADIENT, NEUTRAL
from embedui.figures.formulas import V_C, lines, num, tint, total, vec
from embedui.figures.plane import ORIGIN, Plane
from embedui.figures.tables import html_table, ngram_grid
from embedui.figures.text import note
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain, tex
from embedui.frame.language import shown, tr
from embedui.frame.lesson_examples import example
from embedui.frame.sections import section
from embedui.queries.model_studies import decompose_word
from embedui.session.current import quick_run
from embedui.session.run_manager import get_run_manager
from embedui.session.vectors_ref import VectorsRef
from embedui.stepper.deck import step_through
from embedui.stepper.lesson_corpus import note_excerpt
from embedui.stepper.softmax_stages import softmax_stages
from embedui.stepper.stage import Prediction, Stage, source_of
from embedui.views.models.controls import pick_position, show_parts, window_controls
from embedui.views.models.subword_captions import (
    about_built_neighbours,
    about_parts,
    about_piece_steps,
    about_pieces,
)
from embedui.widgets import markup
from embedui.widgets.pickers import corpus_options, select_fitted

STAGE_NAMES = [
    msg("Subwords"),
    msg("Mean"),
    msg("Scores"),
    msg("Exponentials"),
    msg("Softmax"),
    msg("Loss"),
    "∂J/∂v",
    "∂J/∂u",
    "∂J/∂z",
    msg("Update"),
]
SYMBOLS = msg(
    "Symbols: G is the set of the n subwords of the centre word c: the word itself and its character "
    "n-grams. Each subword g has a vector z, and v is their mean. u is the vector of an outside word o, Z "
    "the softmax's denominator, J the loss and α the learning rate."
)
MAX_LISTED = 12
source = partial(source_of, "trace.subwords:subword_update")


class Step:
    """The lesson's first pair, with each word in pieces. No two n-grams share a row here."""

    def __init__(self, lesson: Lesson, shortest: int, longest: int) -> None:
        first, self.words, self.lr = lesson.update(0), lesson.words, lesson.settings.lr
        self.centre, self.word = first.c, lesson.words[first.c]
        pieces = NgramComposition.of(self.words, shortest, longest, merge=False)
        self.shares = pieces.shares.astype(np.float64)
        self.ngrams = ngrams_of(self.word, shortest, longest)
        self.rows = [first.c, *(int(pieces.rows[pieces.ngrams.index(ngram)]) for ngram in self.ngrams)]
        self.Z, self.U = starting_table(first.before.V, pieces, lesson.settings.seed), first.before.U
        self.update = subword_update(self.Z, self.U, self.rows, first.o, self.lr)
        self.names = [msg("the word itself"), *self.ngrams]
        self.holds = self.shares[:, self.rows].toarray() > 0  # (words, the centre's pieces)
        others = np.argsort(-self.holds.sum(axis=1), kind="stable").tolist()
        self.relatives = [word for word in others if word != first.c and self.holds[word].any()]


def _pieces_table(step: Step, with_gradient: bool = False) -> str:
    values, name = (step.update.grad_Z, "∂J/∂z") if with_gradient else (step.Z, "z")
    columns: dict[str, list] = {msg("subword g"): step.names}
    columns |= {f"{name}{index}": values[step.rows, d].tolist() for d, index in enumerate("₁₂")}
    columns[msg("also in the words")] = [
        ", ".join([step.words[word] for word in step.relatives if held[word]][:3]) for held in step.holds.T
    ]
    shared = dict.fromkeys(np.flatnonzero(step.holds.sum(axis=0) > 1).tolist(), CENTRE)
    return html_table(columns, digits=3 if with_gradient else 2, colours=shared, height=360)


def _mean_picture(step: Step) -> str:
    plane = Plane()
    plane.arrow(ORIGIN, step.update.v, CENTRE, f"v({step.word})")
    for place, (name, z) in enumerate(zip(step.names, step.Z[step.rows], strict=True)):
        plane.point(z, NEUTRAL, name, faint=place >= MAX_LISTED)
    return plane.svg() + note(msg("Dots are the subword vectors z. The arrow is their mean."))


def _moves_table(step: Step) -> str:
    moved = [step.centre, *step.relatives][:MAX_LISTED]
    shares, distance = step.shares[moved], msg("distance its vector moved")
    columns: dict[str, list] = {
        msg("word"): [step.words[word] for word in moved],
        msg("its updated subwords"): step.holds[moved].sum(axis=1).tolist(),
        msg("all its subwords"): np.diff(shares.indptr).tolist(),
        distance: np.linalg.norm(shares @ (step.update.Z - step.Z), axis=1).tolist(),
    }
    counted = msg(
        "Words whose vector moved: {moved:,} of {size:,}.",
        moved=1 + len(step.relatives),
        size=len(step.words),
    )
    return html_table(columns, digits=4, colours={0: CENTRE}) + note(counted)


def subword_stages(lesson: Lesson, shortest: int, longest: int) -> list[Stage]:
    step = Step(lesson, shortest, longest)
    update, n, z = step.update, len(step.rows), step.Z[step.rows]
    trace, gradient = update.trace, update.grad_Z[step.rows[-1]]
    again = trace_softmax(update.Z[step.rows].mean(axis=0), update.U, trace.target)
    relatives = [step.words[word] for word in step.relatives]
    listed = [tint(CENTRE, tex(step.word)), *map(tex, step.ngrams[:3]), *[r"\dots"] * (n > 4)]
    last = rf"z_{{{tex([step.word, *step.ngrams][-1])}}}"
    return [
        Stage(
            msg("Split the centre word into subwords"),
            r"G_c = \{c\} \cup \{g : g \subset \langle c \rangle\} \qquad n = |G_c|",
            rf"G_c = \{{{', '.join(listed)}\}} \qquad n = {n}",
            partial(_pieces_table, step),
            about_pieces(step.word, len(step.ngrams), relatives),
            source_of("vectors.subwords:ngrams_of"),
        ),
        Stage(
            msg("Average the subword vectors"),
            rf"{V_C} = \frac{{1}}{{n}} \sum_{{g \in G_c}} z_g",
            rf"\small {V_C} = \frac{{1}}{{{n}}} \left({total([*map(vec, z)])}\right) "
            rf"= {vec(update.v, CENTRE)}",
            partial(_mean_picture, step),
            msg(
                "Skip-gram looks v up; fastText averages it from subword vectors. So an "
                "out-of-vocabulary word still gets a vector, from those of its n-grams that known words"
                " have. From here to stage 8, the two models are the same."
            ),
            source("mean"),
        ),
        *softmax_stages(Prediction(step.words, f"v({step.word})", update.v, step.U, trace)),
        Stage(
            msg("The gradients for the subwords"),
            rf"{formulas.partial('z_g')} = \frac{{1}}{{n}} {formulas.partial('v_c')}",
            rf"= \frac{{1}}{{{n}}} {vec(trace.grad_v, GRADIENT)} = {vec(gradient, GRADIENT)}",
            partial(_pieces_table, step, True),
            msg(
                "By the chain rule, every subword in the mean gets the same gradient. Subword vectors "
                "end up different because they occur in different words."
            ),
            source("piece gradients"),  # not translated
        ),
        Stage(
            msg("The update"),
            rf"z_g \leftarrow z_g - \alpha {formulas.partial('z_g')} \qquad u_w \leftarrow u_w - \alpha "
            rf"{formulas.partial('u_w')}",
            r"\small"
            + lines(
                rf"{last} &\leftarrow {vec(z[-1])} - {step.lr:g} {vec(gradient, GRADIENT)} = "
                rf"{vec(update.Z[step.rows[-1]])}",
                rf"J &: {num(trace.loss)} \to {num(again.loss)}",
            ),
            partial(_moves_table, step),
            about_piece_steps(n, relatives),
            source("update"),
        ),
    ]


METHOD = "fasttext"
DEFAULT_RUN = "glosses:fasttext:dim=64"  # at the usual 100 dimensions, a hosted server has no room for it
NEAREST, OFFERED = 8, 5
# For `glosses`: a word with a prefix and a suffix; then misspelt and invented words. All are model-written.
DEFAULT_WORD = "unhappiness"
DEFAULT_UNSEEN = ("violinnist", "elefant", "temprature", "microvolcano", "unhotelish")
LENGTHS = {
    "1-2": (msg("1- and 2-grams"), (1, 2)),
    "3": (msg("3-grams"), (3, 3)),
    "3-6": (msg("3- to 6-grams"), (3, 6)),
}


def _pick_run() -> VectorsRef:
    """The visitor's runs with n-grams, and one for each corpus."""
    usual = {corpus: quick_run(corpus, METHOD) for corpus in corpus_options()} | {"glosses": DEFAULT_RUN}
    options = {}
    for run in (*get_run_manager().run_ids, *usual.values(), url.get("run")):
        with contextlib.suppress(InputError):
            if RunSpec.parse(run).method == METHOD:
                options[run] = VectorsRef(run).label
    default = usual.get(url.get("corpus"), usual[example("glosses")])
    return VectorsRef(select_fitted(tr("Vectors"), "run", options, default, width=250))


def _parts_table(found: NgramAttribution) -> None:
    share, parts = tr("share of the vector, %"), found.parts
    columns = {
        tr("subword"): [part.ngram or tr("the word itself") for part in parts],
        share: [100 * part.share for part in parts],
        tr("words containing it"): [part.holders for part in parts],
        tr("nearest words to this subword"): [", ".join(part.nearest) for part in parts],
    }
    markup.table(
        columns,
        "parts",
        bars=[share],
        digits=1,
        height=330,
        title=tr("The subwords of “{word}”, by their share of its vector", word=found.word),
    )


def _decomposition(controls: DeltaGenerator) -> None:
    with controls:
        ref = _pick_run()
        default = DEFAULT_WORD if ref.source == "glosses" else max(ref.examples, key=len)
        typed = url.text(tr("Word"), "apart", default, width=220)
    vectors = ref.vectors()
    found = await_result(decompose_word(vectors, ref.spelling(vectors, typed)))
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


def _nearest(ref: VectorsRef, vectors: Vectors, typed: str) -> None:
    try:
        word = ref.spelling(vectors, typed)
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
        runs=[ref.id],
    )
    if vectors.origin.subwords and nearest:
        st.write(shown(about_built_neighbours(word, word in vectors, len(sharing), len(nearest))))


def _unseen_word(controls: DeltaGenerator) -> None:
    with controls:
        ref = _pick_run()
    vectors, spec = ref.vectors(), ref.spec
    assert spec
    examples = DEFAULT_UNSEEN if ref.source == "glosses" else unseen_examples(vectors, ref.examples)
    with controls:
        typed = url.text(
            tr("A misspelt or invented word"), "unseen", (examples or ref.examples)[0], width=220
        )
    if examples:
        st.caption(tr("Try {words}.", words=[plain(word) for word in examples[:OFFERED]]))
    same_vocabulary = {name: value for name, value in spec.settings.items() if name == "min_count"}
    without = VectorsRef(str(RunSpec(spec.corpus, "skipgram", same_vocabulary, spec.tokens)))
    for column, shown_run in zip(st.columns(2, gap="large"), (ref, without), strict=True):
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
            tr("N-gram lengths"),
            "ngrams",
            labels,
            "1-2" if is_chinese else "3",
            width=190,
            label_visibility="collapsed",
        )
    note_excerpt()
    stages = subword_stages(window.lesson, *LENGTHS[name][1])
    step_through(moves, STAGE_NAMES, stages, SYMBOLS, pick_position, window.show)


PARTS = {
    "apart": (msg("A word's n-grams"), _decomposition),
    "unseen": (msg("Out-of-vocabulary words"), _unseen_word),
    "update": (msg("One update"), _update),
}


def show_subwords() -> None:
    show_parts(PARTS)
