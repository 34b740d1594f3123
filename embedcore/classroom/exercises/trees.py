"""A word's path through the Huffman tree, and its probability under hierarchical softmax."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.random import RandomState

from embedcore.classroom.exercises.prediction import ENTRIES, MAX_SCORE, Slips
from embedcore.classroom.exercises.problem import (
    WORDS,
    Given,
    NumericProblem,
    TextProblem,
    draw_index,
    draw_table,
    require_short,
    vectors_table,
)
from embedcore.counts.huffman import Tree, huffman
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.trace.gradients import sigmoid
from embedcore.trace.hierarchical import PathTrace, trace_path

MIN_DEPTH = 3  # a shorter code is too easy to guess
FLIP = str.maketrans("01", "10")


def _falling_counts(rng: RandomState, size: int) -> np.ndarray:
    return np.sort(1 + rng.permutation(30)[:size])[::-1]


@dataclass(frozen=True, eq=False)
class HuffmanPath(TextProblem):
    name = "huffman"
    title = msg("A Huffman path")
    counts: np.ndarray  # falling
    words: list[str]  # in the same order
    target: int

    @classmethod
    def draw(cls, rng: RandomState, level: int) -> Self:
        size = 5 + level
        return cls(
            _falling_counts(rng, size), [WORDS[i] for i in rng.permutation(size)], draw_index(rng, size)
        )

    @cached_property
    def tree(self) -> Tree:
        return huffman(self.counts)

    @property
    def text(self) -> str:
        return msg(
            "Build the Huffman tree of these words from their counts. At each node, label the branch with "
            "the larger total count 0, and the other branch 1. Give the path from the root to “{word}”.",
            word=self.words[self.target],
        )

    @property
    def given(self) -> list[Given]:
        order = [self.words.index(word) for word in WORDS[: len(self.words)]]
        return [Given(msg("word counts"), [msg("count")], WORDS[: len(order)], self.counts[None, order])]

    @property
    def form(self) -> str:
        return msg("Type the path as the digits 0 and 1, starting at the root.")

    @property
    def answer(self) -> str:
        return "".join("0" if sign > 0 else "1" for sign in self.tree.signs[self.target] if sign)

    @property
    def _chained(self) -> str:
        """The path if each new node is joined at once to the next lightest word."""
        below = self.counts[::-1].cumsum()[::-1][1:]  # the weight that each word is joined to
        to_word = ["0" if count > rest else "1" for count, rest in zip(self.counts, below, strict=False)]
        return "".join(to_word[: self.target]).translate(FLIP) + "".join(to_word[self.target :][:1])

    @property
    def mistakes(self) -> dict[str, str]:
        code = self.answer
        slips = {
            self._chained: msg(
                "Each new node is joined to the next word. Always join the two smallest counts."
            ),
            code.translate(FLIP): msg("The labels are swapped: 0 is the branch with the larger count."),
            code[::-1]: msg("The path is reversed. It starts at the root, and ends at the word."),
        }
        return {wrong: slip for wrong, slip in slips.items() if wrong != code}

    @property
    def is_fair(self) -> bool:
        """With a tie between two counts, there would be more trees than one."""
        weights, code = [*self.counts, *self.tree.through(self.counts)], self.answer
        is_telling = code[::-1] != code.translate(FLIP)
        return len(set(weights)) == len(weights) and len(code) >= MIN_DEPTH and is_telling

    def read(self, typed: str) -> str:
        code = re.sub(r"[\s,、.。;→>\[\]()'\"“”]|->", "", unicodedata.normalize("NFKC", require_short(typed)))
        if not re.fullmatch("[01]+", code):
            raise InputError("The path must consist of the digits 0 and 1.")
        return code


@dataclass(frozen=True, eq=False)
class PathProbability(NumericProblem):
    name = "hierarchical_softmax"
    title = msg("Hierarchical softmax")
    least = 0.1313  # a product of several probabilities is seldom larger
    counts: np.ndarray
    target: int
    v: np.ndarray
    U: np.ndarray  # a row for each inner node

    @classmethod
    def draw(cls, rng: RandomState, level: int) -> Self:
        size, dim = [(4, 2), (5, 2), (6, 3)][level]
        vectors = draw_table(rng, ENTRIES, size, dim)
        return cls(_falling_counts(rng, size), draw_index(rng, size), vectors[0], vectors[1:])

    @property
    def words(self) -> list[str]:
        return list(WORDS[: len(self.counts)])

    @cached_property
    def tree(self) -> Tree:
        return huffman(self.counts)

    @cached_property
    def trace(self) -> PathTrace:
        return trace_path(self.v, self.U, self.tree, self.target)

    @property
    def text(self) -> str:
        turns = zip(self.trace.nodes, self.trace.signs, strict=True)
        return msg(
            "Under hierarchical softmax, the path from the root to “{word}” is: {path}. At a node n, the "
            "branch + has the probability σ(u_n·v_c). Compute the probability of “{word}”, given the centre "
            "vector v_c.",
            word=WORDS[self.target],
            path=[f"n{node + 1} ({'+' if sign > 0 else '−'})" for node, sign in turns],
        )

    @property
    def given(self) -> list[Given]:
        nodes = [f"n{node + 1}" for node in range(len(self.U))]
        return [
            vectors_table(msg("the centre vector"), ["v_c"], self.v[None]),
            vectors_table(msg("U, the nodes' vectors"), nodes, self.U),
        ]

    @property
    def is_suitable(self) -> bool:
        t = self.trace
        is_deep = len(t.nodes) >= min(len(self.counts) - 2, MIN_DEPTH)
        return is_deep and bool(t.scores.all()) and np.abs(t.scores).max() <= MAX_SCORE

    def solve(self) -> float:
        return self.trace.probability

    def slips(self) -> Slips:
        t = self.trace
        slips: Slips = {
            msg("The branches + and − are swapped."): (1 - t.turns).prod(),
            msg("The branches' probabilities are added. They must be multiplied."): t.turns.sum(),
            msg("Only the last branch is counted. Multiply along the whole path."): t.turns[-1],
            msg("That is the loss. The question asks for the probability."): t.loss,
        }
        if len(set(t.signs)) > 1:
            unsigned = msg("The sign is missing: the branch − has the probability σ(−u_n·v_c).")
            slips[unsigned] = sigmoid(t.scores).prod()
        return slips
