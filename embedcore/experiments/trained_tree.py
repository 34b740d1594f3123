"""A skip-gram run under hierarchical softmax, with the nodes' vectors that a run's result leaves out."""

import math
from dataclasses import dataclass

import numpy as np

from embedcore.counts.huffman import Tree, huffman
from embedcore.errors import Unsuited
from embedcore.methods.base import Plan
from embedcore.methods.word2vec import Word2VecMethod
from embedcore.trace.hierarchical import PathTrace, trace_path, word_probabilities
from embedcore.training.loop import Report, fit
from embedcore.training.sampling import Sampling


@dataclass(frozen=True, eq=False)
class TrainedTree:
    tree: Tree
    V: np.ndarray
    U: np.ndarray  # a row for each inner node

    def path(self, centre: int, outside: int) -> PathTrace:
        return trace_path(self.V[centre].astype(np.float64), self.U, self.tree, outside)

    def probabilities(self, centre: int) -> np.ndarray:
        return word_probabilities(self.V[centre].astype(np.float64), self.U, self.tree)


def train_tree(plan: Plan, report: Report | None = None) -> TrainedTree:
    assert isinstance(plan.definition, Word2VecMethod)
    if not plan.has_training_pair:
        raise Unsuited(
            "No sentence of this corpus contains two words of the vocabulary, so there are no pairs to "
            "train on."
        )
    settings, vocabulary = plan.used_settings, plan.vocabulary
    sampling = Sampling.of(plan.corpus, vocabulary, settings["window"], settings["subsample"])
    trainer = plan.definition.kernel_trainer(plan, sampling, len(vocabulary))
    blind = math.log(len(vocabulary) + 1)
    fit(trainer, settings["epochs"], settings["lr"], settings["seed"], report, blind)
    V, U = trainer.embeddings(), trainer.outside_embeddings()
    return TrainedTree(huffman(vocabulary.counts), V, U[: len(V) - 1])
