"""What position-specific weights change, for better and worse."""

from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from embedcore.datasets.wordnet_senses import PARTS
from embedcore.evaluation import intrinsic
from embedcore.evaluation.intervals import Difference, accuracy_difference, paired_bootstrap
from embedcore.experiments import probes
from embedcore.messages import msg
from embedcore.methods.registry import METHODS
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import GRADIENT
from embedui.frame import url
from embedui.frame.awaiting import compute
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.jobs import costs
from embedui.queries.scores import need_answers
from embedui.session import runs
from embedui.session.runs import Recipe
from embedui.session.session_workspace import get_session
from embedui.session.vectors_ref import VectorsRef
from embedui.views.models.captions import about_positions
from embedui.widgets import markup

SYNTACTIC = {
    name: questions for name, questions in intrinsic.builtin_analogies().items() if name.startswith("gram")
}
NAMES = {"plain": msg("ordinary"), "position-specific": msg("position-specific")}
PART_NAMES = {"noun": PARTS["n"], "verb": PARTS["v"], "adj": PARTS["a"], "adv": PARTS["r"]}
TAGGING = msg("Tagging neighbours")


class Measure(NamedTuple):
    """Of two models with one vocabulary, on the same items."""

    plain: float | None = None
    positional: float | None = None
    change: Difference | None = None


def _grammar(plain: Vectors, positional: Vectors) -> Measure:
    before, after = map(probes.part_of_speech_shares, (plain, positional))
    change = paired_bootstrap(lambda draws: (after - before)[draws].mean(axis=1), len(before))
    return Measure(float(before.mean()), float(after.mean()), change)


def _analogies(plain: Vectors, positional: Vectors) -> Measure:
    before, after = (need_answers(model, SYNTACTIC, "3cosadd", []).correct for model in (plain, positional))
    if not len(before):
        return Measure()
    return Measure(float(before.mean()), float(after.mean()), accuracy_difference(after, before))


def _similarity(plain: Vectors, positional: Vectors, benchmark: str) -> Measure:
    pairs = intrinsic.covered_pairs(intrinsic.builtin_pairs(benchmark), [plain, positional])
    if len(pairs) < intrinsic.MIN_PAIRS:
        return Measure()
    ratings = np.array([rating for _, _, rating in pairs])
    before, after = (intrinsic.pair_cosines(model, pairs) for model in (plain, positional))
    scores = (float(intrinsic.spearman(cosines, ratings)) for cosines in (before, after))
    return Measure(next(scores), next(scores), intrinsic.rho_difference(after, before, ratings))


def _measures_table(models: list[Vectors], same_optimiser: bool) -> None:
    measures: dict[str, Measure] = {
        msg("neighbours with the word's part of speech"): compute(
            TAGGING,
            _grammar,
            *models,
            cost=lambda: costs.neighbours_cost(probes.TAGGED_WORDS, *models).plus(
                0, costs.wordnet_cost().peak_bytes
            ),
        ),
        msg("syntactic analogies"): _analogies(*models),
    }
    for benchmark, name in intrinsic.SIMILARITY_SETS.items():
        measures[name] = compute(
            msg("Scoring word pairs"),
            _similarity,
            *models,
            benchmark,
            cost=partial(costs.pairs_cost, 2 * len(intrinsic.builtin_pairs(benchmark)), *models),
        )
    before, after, changes = zip(*measures.values(), strict=True)
    columns = {
        tr("measure"): list(measures),
        **dict(zip(NAMES.values(), (before, after), strict=True)),
        tr("change"): [change and change.value for change in changes],
        tr("95% interval"): [
            change and tr("{low:+.3f} to {high:+.3f}", low=change.low, high=change.high) for change in changes
        ],
    }
    markup.table(columns, "measures", title=tr("Scores with and without word order"))
    st.write(shown(about_positions(dict(zip(measures, changes, strict=True)), same_optimiser)))


def _neighbours_table(name: str, vectors: Vectors, word: str) -> None:
    nearest = [found for found, _ in vectors.neighbours(word)]
    own, *parts = compute(TAGGING, probes.parts_of_speech, [word, *nearest], cost=costs.wordnet_cost)
    markup.table(
        {NAMES[name]: nearest, tr("part"): [part and PART_NAMES[part] for part in parts]},
        f"nearest-{name}",
        colours={i: GRADIENT for i, part in enumerate(parts) if part and part == own},
        title=tr("Words nearest to “{word}” · {model}", word=word, model=NAMES[name]),
    )


def show_word_order() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        method = url.switch(
            tr("Model"), "family", {name: METHODS[name].label for name in ("skipgram", "cbow")}
        )
        word = url.text(tr("Word"), "word", "quickly", width=200)
    positional = Recipe("glosses", method, {"positional": True}).within_a_minute()
    specs = [Recipe("glosses", method, {"window": 2}, positional.tokens), positional]
    st.write(
        tr(
            "A position-specific model has separate weights for each offset (Ling et al., 2015), so *before* "
            "and *after* are different contexts. Both models here have a window of 2, on {corpus}.",
            corpus=plain(positional.text().name),
        )
    )
    if url.get("corpus"):
        st.caption(tr("This study needs much English text for its measures, so it keeps to `glosses`."))
    choices = [VectorsRef(str(spec)) for spec in specs]
    models = [choice.vectors() for choice in choices]
    get_session().note_seen(str(positional))
    left, right = st.columns([3, 2], gap="medium")
    with left:
        _measures_table(models, runs.plan_for(positional.text(), method, positional.settings).has_kernel)
    for column, name, choice, vectors in zip(right.columns(2), NAMES, choices, models, strict=True):
        with column, section():
            choice.row(vectors, word)
            _neighbours_table(name, vectors, word)
