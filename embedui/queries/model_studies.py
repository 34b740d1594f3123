"""Jobs for the Models page: GloVe, hierarchical softmax, subwords and the window models."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from embedcore.counts.cooccurrence import counting_bytes
from embedcore.counts.huffman import huffman
from embedcore.errors import InputError, Unsuited
from embedcore.experiments.glove import (
    BATCH,
    MEASURED,
    GloveFit,
    RatioStudy,
    count_distribution,
    glove_fit,
    study_ratios,
)
from embedcore.experiments.ngram_attribution import attribute_to_ngrams
from embedcore.experiments.trained_tree import TrainedTree, train_tree
from embedcore.messages import msg, sentences
from embedcore.methods.base import Plan
from embedcore.methods.estimate import cost_of
from embedcore.methods.glove import GloveSettings
from embedcore.resources.cost import NEGLIGIBLE, Cost, duration
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import find_word
from embedcore.training.loop import Progress
from embedcore.vectors.spellings import spelling_hint
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.run_spec import RunSpec
from embedui.frame.awaiting import await_result
from embedui.jobs import costs
from embedui.jobs.request import current_job, job
from embedui.session import runs
from embedui.session.current import quick_run
from embedui.session.runs import plan_for
from embedui.session.vectors_ref import VectorsRef, why_unknown

if TYPE_CHECKING:
    from embedcore.experiments.window_models import Scorer

RATIO_WINDOW = 10  # the paper's
X_MAX = GloveSettings.x_max
COUNTING = msg("Counting co-occurrences")


_study_ratios = job(COUNTING)(study_ratios)
decompose_word = job(msg("Splitting the word into n-grams"))(attribute_to_ngrams)


def word_in(corpus: Corpus, word: str) -> int:
    if not word:
        raise InputError("Type a word.")
    if (found := find_word(corpus.vocabulary.index, word)) is None:
        raise InputError(
            sentences(
                msg("{word!r} has no co-occurrence counts.", word=word),
                why_unknown(word, corpus, None),
                spelling_hint(corpus.vocabulary.words, word),
            )
        )
    return found


def need_ratios(corpus: Corpus, first: str, second: str) -> RatioStudy:
    ids = word_in(corpus, first), word_in(corpus, second)
    if ids[0] == ids[1]:
        raise Unsuited(
            "Comparing a word with itself gives a ratio of 1 everywhere. Type two different words."
        )
    return await_result(_study_ratios(corpus, *ids, RATIO_WINDOW))


def default_glove_run(corpus: str) -> VectorsRef:
    return VectorsRef(quick_run(corpus, "glove"))


def _counting_cost(plan: Plan) -> Cost:
    window = plan.used_settings["window"]
    peak = counting_bytes(plan.corpus, len(plan.vocabulary), window)
    return NEGLIGIBLE.plus(plan.corpus.token_count * window / 8e6, peak)


def _fit_cost(plan: Plan, vectors: Vectors) -> Cost:
    cost = _counting_cost(plan)
    return cost.plus(0, cost.peak_bytes / 4 + 100 * MEASURED + 8 * BATCH * vectors.dim)


tally_counts = job(COUNTING, cost=_counting_cost)(count_distribution)
_measure_fit = job(COUNTING, cost=_fit_cost)(glove_fit)


def need_fit(run: VectorsRef) -> GloveFit:
    if not run.spec or run.spec.method != "glove":
        raise Unsuited(
            "This needs a GloVe model that was trained here, with its word vectors, context "
            "vectors and biases."
        )
    return await_result(_measure_fit(run.plan(), run.vectors()))


def tree_plan(corpus: str) -> Plan:
    """With no subsampling, so that its probabilities are those of the text as it stands."""
    settings = {"loss": "hierarchical", "subsample": 0, "window": 2, "dim": 50, "device": "cpu"}
    plan = plan_for(runs.training_corpus(RunSpec.parse(quick_run(corpus))), "skipgram", settings)
    if len(plan.vocabulary) < 2:
        raise Unsuited("A Huffman tree needs at least two words.")
    return plan


def leaf_of(plan: Plan, word: str) -> int:
    if not word:
        raise InputError("Type a word.")
    if (found := find_word(plan.vocabulary.index, word)) is None:
        reason = why_unknown(word, plan.corpus, plan.used_settings["min_count"])
        raise InputError(
            sentences(
                msg("{word!r} is not in the Huffman tree.", word=word),
                reason,
                spelling_hint(plan.vocabulary.words, word),
            )
        )
    return found


def dot_products(plan: Plan) -> float:
    """For one prediction, on average over the words that subsampling leaves. C&W makes none."""
    settings, vocabulary = plan.used_settings, plan.vocabulary
    if settings.get("loss") == "hierarchical":
        met = vocabulary.counts * vocabulary.keep_probabilities(settings["subsample"])
        return float(np.average(huffman(vocabulary.counts).lengths, weights=met))
    return {"softmax": len(vocabulary), "negative": 1 + settings.get("negatives", 0)}.get(
        settings.get("loss", ""), 0
    )


@job(msg("Training with hierarchical softmax"), cost=cost_of)
def fit_tree(plan: Plan) -> TrainedTree:
    report = current_job().report
    return train_tree(plan, lambda progress: report(progress.fraction))


@job(msg("Training five small models"), cost=lambda plans: cost_of(*plans))
def train_small_models(plans: list[Plan]) -> list[Any]:
    from embedcore.experiments.window_models import trained  # it loads torch

    report, models = current_job().report, list[Any]()
    for plan in plans:
        models.append(trained(plan, lambda progress: report((len(models) + progress.fraction) / len(plans))))
    return models


@job(msg("Timing the models"), cost=lambda names, plans: replace(cost_of(*plans), seconds=2 * len(plans)))
def time_models(names: list[str], plans: list[Plan]) -> list[float]:
    """Tokens a second. Each run is cut short."""
    from embedcore.experiments.window_models import measured_speed  # it loads torch

    return [
        measured_speed(plan, partial(current_job().report, i / len(plans), name))
        for i, (name, plan) in enumerate(zip(names, plans, strict=True))
    ]


def _scorer_label(plan: Plan, corrupted: bool) -> str:
    if corrupted:
        return msg("Training C&W with corruption on {corpus}", corpus=plan.corpus.name)
    return msg("Training C&W without corruption on {corpus}", corpus=plan.corpus.name)


# It holds some sentences out, in a copy of the corpus.
@job(_scorer_label, cost=lambda plan, _: cost_of(plan).plus(0, costs.input_cost(plan.corpus).peak_bytes))
def fit_scorer(plan: Plan, corrupted: bool) -> "Scorer":
    from embedcore.experiments.window_models import train_scorer  # it loads torch

    running = current_job()

    def report(progress: Progress) -> None:
        running.report(progress.fraction, msg("{time} left", time=duration(progress.seconds_left)))

    runs.require_within_limits(plan)
    return train_scorer(plan, corrupted, report)
