"""Jobs for the Models page: GloVe's counts and fit, and hierarchical softmax."""

import numpy as np

from embedcore.counts.cooccurrence import counting_bytes
from embedcore.counts.huffman import huffman
from embedcore.errors import InputError, Unsuited
from embedcore.experiments.glove import (
    BATCH,
    MEASURED,
    CountDistribution,
    GloveFit,
    RatioStudy,
    count_distribution,
    glove_fit,
    study_ratios,
)
from embedcore.experiments.trained_tree import TrainedTree, train_tree
from embedcore.messages import msg, sentences
from embedcore.methods.estimate import cost_of
from embedcore.methods.glove import GloveSettings
from embedcore.methods.plan import Plan
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import find_word
from embedui.frame.awaiting import Request, await_result, compute
from embedui.jobs.job_queue import Job
from embedui.session.current import quick_run
from embedui.session.runs import Recipe, plan_for
from embedui.session.vectors_ref import VectorsRef, why_unknown

RATIO_WINDOW = 10  # the paper's
X_MAX = GloveSettings.x_max
COUNTING = msg("Counting the pairs")


def word_in(corpus: Corpus, word: str) -> int:
    if not word:
        raise InputError("Type a word.")
    if (found := find_word(corpus.vocabulary.index, word)) is None:
        raise InputError(
            sentences(msg("{word!r} has no counts.", word=word), why_unknown(word, corpus, None))
        )
    return found


def need_ratios(corpus: Corpus, first: str, second: str) -> RatioStudy:
    ids = word_in(corpus, first), word_in(corpus, second)
    if ids[0] == ids[1]:
        raise Unsuited("A word set against itself gives a ratio of 1 everywhere. Type two different words.")
    return compute(COUNTING, study_ratios, corpus, *ids, RATIO_WINDOW)


def default_glove_run(corpus: str) -> VectorsRef:
    return VectorsRef(quick_run(corpus, "glove"))


def _counting_cost(plan: Plan) -> Cost:
    window = plan.used_settings["window"]
    peak = counting_bytes(plan.corpus, len(plan.vocabulary), window)
    return NEGLIGIBLE.plus(plan.corpus.token_count * window / 8e6, peak)


def need_spread(plan: Plan) -> CountDistribution:
    return await_result(
        Request(COUNTING, ("spread", plan.key), lambda job: count_distribution(plan), _counting_cost(plan))
    )


def need_fit(run: VectorsRef) -> GloveFit:
    if not run.spec or run.spec.method != "glove":
        raise Unsuited("This needs a GloVe run that was trained here, with both its tables and its biases.")
    plan, vectors = run.spec.plan(), run.vectors()
    content = ("glove-fit", plan.key, vectors.digest)
    cost = _counting_cost(plan)
    cost = cost.plus(0, cost.peak_bytes / 4 + 100 * MEASURED + 8 * BATCH * vectors.dim)
    return await_result(Request(COUNTING, content, lambda job: glove_fit(plan, vectors), cost))


def tree_plan(corpus: str) -> Plan:
    """With no subsampling, so that its probabilities are those of the text as it stands."""
    settings = {"loss": "hierarchical", "subsample": 0, "window": 2, "dim": 50, "device": "cpu"}
    plan = plan_for(Recipe.parse(quick_run(corpus)).text(), "skipgram", settings)
    if len(plan.vocabulary) < 2:
        raise Unsuited("A tree needs at least two words.")
    return plan


def leaf_of(plan: Plan, word: str) -> int:
    if not word:
        raise InputError("Type a word.")
    if (found := find_word(plan.vocabulary.index, word)) is None:
        reason = why_unknown(word, plan.corpus, plan.used_settings["min_count"])
        raise InputError(sentences(msg("{word!r} is not in the tree.", word=word), reason))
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


def need_tree(plan: Plan) -> TrainedTree:
    def work(job: Job) -> TrainedTree:
        return train_tree(plan, lambda progress: job.report(progress.fraction))

    return await_result(Request(msg("Training the tree"), ("tree", plan.key), work, cost_of(plan)))
