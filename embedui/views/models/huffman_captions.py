"""What the views of hierarchical softmax conclude."""

import math

import numpy as np

from embedcore.counts.huffman import Tree
from embedcore.messages import msg, msg_n, sentences
from embedcore.trace.hierarchical import PathTrace
from embedui.figures.numbers import amount, same_as_shown
from embedui.figures.trees import node_name
from embedui.stepper.stage import tied_for_highest


def about_path(word: str, turns: int, size: int) -> str:
    """`word` is Markdown."""
    return msg_n(
        "The path to {word} has **{count} branch**, so it takes {count} dot product where the full "
        "softmax takes {size:,}.",
        "The path to {word} has **{count} branches**, so it takes {count} dot products where the full "
        "softmax takes {size:,}.",
        turns,
        word=word,
        size=size,
    )


def about_depths(tree: Tree, counts: np.ndarray) -> str:
    shortest, longest = int(tree.lengths.min()), int(tree.lengths.max())
    if shortest == longest:
        return msg("The word counts are so even that all paths have the same length.")
    mean = float(np.average(tree.lengths, weights=counts))
    spread = msg(
        "Paths have {shortest} to {longest} branches, and no word has a longer path than a rarer word. "
        "Weighted by word frequency, the mean path length is **{mean:.1f}**.",
        shortest=shortest,
        longest=longest,
        mean=mean,
    )
    even = math.log2(len(counts))
    if mean > even or same_as_shown(mean, even, 1):
        return spread
    return sentences(
        spread,
        msg(
            "That is less than the log₂ {size:,} = {even:.1f} of a balanced tree.",
            even=even,
            size=len(counts),
        ),
    )


def about_sum(total: float, size: int) -> str:
    return msg(
        "Each node splits its probability between its two branches, as σ(s) and 1 − σ(s). So the "
        "{size:,} word probabilities sum to **{total:.6f}**, with no normalisation.",
        size=size,
        total=total,
    )


def about_probability(word: str, given: str, chance: float, untrained: float) -> str:
    """`untrained` is the probability if every branch has ½. The words are Markdown."""
    values = {"word": word, "given": given, "chance": amount(chance), "untrained": amount(untrained)}
    if amount(chance) == amount(untrained):
        return msg(
            "Given {given}, the probability of {word} is **{chance}**, the same as with ½ at every branch.",
            **values,
        )
    if chance > untrained:
        return msg(
            "Given {given}, the probability of {word} is **{chance}**, more than the {untrained} that ½"
            " at every branch would give.",
            **values,
        )
    return msg(
        "Given {given}, the probability of {word} is **{chance}**, less than the {untrained} that ½ at "
        "every branch would give.",
        **values,
    )


def about_branches(trace: PathTrace) -> str:
    wrong = sum(turn < 0.5 and not same_as_shown(turn, 0.5) for turn in trace.turns.tolist())
    if not wrong:
        return msg("At no node does the model prefer the wrong branch.")
    return msg_n(
        "At {count} node the model prefers the wrong branch.",
        "At {count} nodes the model prefers the wrong branch.",
        wrong,
    )


def about_node_losses(trace: PathTrace) -> str:
    if len(trace.nodes) == 1:
        return msg("The path has one branch, so that branch's loss is the whole loss.")
    worst = tied_for_highest(trace.losses)
    if len(worst) > 1:
        return msg(
            "The branches at {nodes} have the highest loss.", nodes=[node_name(trace.nodes[i]) for i in worst]
        )
    return msg("The branch at {node} has the highest loss.", node=node_name(trace.nodes[worst[0]]))


def about_moved_nodes(moved: int, nodes: int) -> str:
    if moved == nodes:
        return msg("Every inner node lies on this path, so every row of U is updated.")
    return msg(
        "Only the path's nodes have a gradient: **{moved:,}** of the {nodes:,} rows of U. The root is on "
        "every path, so it learns from every pair.",
        moved=moved,
        nodes=nodes,
    )
