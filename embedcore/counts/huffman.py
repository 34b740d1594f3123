"""The Huffman tree of a vocabulary: frequent words lie near the root."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Tree:
    """|V| leaves under |V| - 1 inner nodes. Those are numbered by falling weight, so 0 is the root."""

    children: np.ndarray  # (inner nodes, 2), left then right: an inner node's number, or ~w for the word w
    nodes: np.ndarray  # (words, depth): the inner nodes on the way to each word, from the root; then zeros
    signs: np.ndarray  # (words, depth): +1 where that way turns left, -1 where right; then zeros
    lengths: np.ndarray  # (words,)

    def through(self, weights: np.ndarray) -> np.ndarray:
        """For each inner node, the summed weight of the words under it."""
        on_path = np.repeat(weights, self.lengths)
        return np.bincount(self.nodes[self.signs != 0], on_path, len(self.children))


def huffman(counts: np.ndarray) -> Tree:
    """Join the two lightest trees until one is left. `counts` must fall, as a vocabulary's do."""
    words, leaves = len(counts), counts.tolist()
    weights = [0] * (words - 1)
    children = np.zeros((words - 1, 2), np.int32)
    leaf, inner = words - 1, words - 2  # the lightest of each kind that has no parent yet
    for node in reversed(range(words - 1)):
        for side in (1, 0):  # the heavier goes left
            if leaf >= 0 and (inner == node or leaves[leaf] <= weights[inner]):
                children[node, side] = ~leaf
                weights[node] += leaves[leaf]
                leaf -= 1
            else:
                children[node, side] = inner
                weights[node] += weights[inner]
                inner -= 1
    return Tree(children, *_paths(children, words))


def _paths(children: np.ndarray, words: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    # Negative numbers index from the end, so one array serves both inner nodes and leaves.
    parent, turn = np.zeros(2 * words - 1, np.int32), np.zeros(2 * words - 1, np.int8)
    parent[children] = np.arange(words - 1)[:, None]
    turn[children] = (1, -1)
    upwards, at = [], ~np.arange(words, dtype=np.int32)
    while turn[at].any():
        upwards.append(at)
        at = parent[at]
    lengths = sum(((at != 0).astype(np.int32) for at in upwards), np.zeros(words, np.int32))
    nodes, signs = np.zeros((words, len(upwards)), np.int32), np.zeros((words, len(upwards)), np.int8)
    for height, at in enumerate(upwards):
        below = np.flatnonzero(at)
        place = below, lengths[below] - 1 - height
        nodes[place], signs[place] = parent[at[below]], turn[at[below]]
    return nodes, signs, lengths
