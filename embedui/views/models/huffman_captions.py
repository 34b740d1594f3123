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
        "The path to {word} has **{count} turn**, so it takes {count} dot product where the full softmax "
        "takes {size:,}.",
        "The path to {word} has **{count} turns**, so it takes {count} dot products where the full softmax "
        "takes {size:,}.",
        turns,
        word=word,
        size=size,
    )


def about_depths(tree: Tree, counts: np.ndarray) -> str:
    shortest, longest = int(tree.lengths.min()), int(tree.lengths.max())
    if shortest == longest:
        return msg("These counts are so even that every path is as long as every other.")
    mean = float(np.average(tree.lengths, weights=counts))
    spread = msg(
        "Paths run from {shortest} to {longest} turns, and no word lies deeper than a rarer one. Over the "
        "text they average **{mean:.1f}**.",
        shortest=shortest,
        longest=longest,
        mean=mean,
    )
    even = math.log2(len(counts))
    if mean > even or same_as_shown(mean, even, 1):
        return spread
    return sentences(spread, msg("That is less than log₂ |V| = {even:.1f}.", even=even))


def about_sum(total: float, size: int) -> str:
    return msg(
        "Each node splits what reaches it into σ(s) and 1 − σ(s). So the {size:,} probabilities sum to "
        "**{total:.6f}**, with no Z to divide by.",
        size=size,
        total=total,
    )


def about_probability(word: str, given: str, chance: float, untrained: float) -> str:
    """`untrained` is the probability if every branch has ½. The words are Markdown."""
    values = {"word": word, "given": given, "chance": amount(chance), "untrained": amount(untrained)}
    if amount(chance) == amount(untrained):
        return msg("Beside {given}, {word} gets **{chance}**, as it would from fair coins.", **values)
    if chance > untrained:
        return msg(
            "Beside {given}, {word} gets **{chance}**, more than the {untrained} that fair coins would give.",
            **values,
        )
    return msg(
        "Beside {given}, {word} gets **{chance}**, less than the {untrained} that fair coins would give.",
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
        return msg("With one turn, its loss is the whole loss.")
    worst = tied_for_highest(trace.losses)
    if len(worst) > 1:
        return msg("The turns at {nodes} cost the most.", nodes=[node_name(trace.nodes[i]) for i in worst])
    return msg("The turn at {node} costs the most.", node=node_name(trace.nodes[worst[0]]))


def about_moved_nodes(moved: int, nodes: int) -> str:
    if moved == nodes:
        return msg("Every row of U lies on this path, so all of them move.")
    return msg(
        "Only the path's nodes have a gradient: **{moved:,}** of the {nodes:,} rows of U. The root is on "
        "every path, so it learns from every pair.",
        moved=moved,
        nodes=nodes,
    )
