"""Requests for what the lessons on hierarchical softmax show."""

import numpy as np

from embedcore.counts.huffman import huffman
from embedcore.errors import InputError, Unsuited
from embedcore.experiments.trained_tree import TrainedTree, train_tree
from embedcore.messages import msg, sentences
from embedcore.methods.estimate import cost_of
from embedcore.methods.plan import Plan
from embedcore.text.vocabulary import find_word
from embedui.work.choices import why_unknown
from embedui.work.current import quick_run
from embedui.work.jobs import Job
from embedui.work.runs import Recipe, plan_for
from embedui.work.waiting import Request, need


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

    return need(Request(msg("Training the tree"), ("tree", plan.key), work, cost_of(plan)))
