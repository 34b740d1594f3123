"""The worked solutions of a Huffman path, and of a probability under hierarchical softmax."""

from functools import partial

from embedcore.classroom.exercises.trees import HuffmanPath, PathProbability
from embedcore.messages import msg
from embedcore.trace.hierarchical import word_probabilities
from embedui.figures.colours import OUTSIDE
from embedui.figures.formulas import V_C, lines, num, term
from embedui.figures.tables import html_table
from embedui.figures.trees import HuffmanDrawing, node_name
from embedui.frame.escaping import tex
from embedui.frame.language import all_shown
from embedui.stepper.stage import Stage, source_of

SYMBOLS = msg("Symbols: n1, n2, … are the tree's inner nodes, and n1 is its root.")
NODE = msg("node")
source = partial(source_of, "trace.hierarchical:trace_path")


def huffman_path(problem: HuffmanPath) -> dict[str, Stage]:
    tree, words, code = problem.tree, all_shown(problem.words), problem.answer
    weights = tree.through(problem.counts).astype(int)
    joined = list(reversed(range(len(weights))))  # the lightest node is made first

    def name(child: int) -> str:
        return node_name(child) if child >= 0 else words[~child]

    def weight(child: int) -> int:
        return weights[child] if child >= 0 else problem.counts[~child]

    columns: dict[str, list] = {
        NODE: list(map(node_name, joined)),
        **{
            msg("branch {digit}", digit=side): [
                f"{name(c)}: {weight(c)}" for c in tree.children[joined, side]
            ]
            for side in (0, 1)
        },
        msg("count"): list(weights[joined]),
    }
    turns = zip(tree.nodes[problem.target], code, strict=False)
    way = " ".join(rf"{tex(node_name(node))} \xrightarrow{{{digit}}}" for node, digit in turns)
    return {
        msg("Merges"): Stage(
            msg("Join the two smallest counts, again and again"),
            r"\#(n) = \#(n_0) + \#(n_1)",
            lines(
                rf"{tex(node_name(node))}:\; &{' + '.join(str(weight(c)) for c in tree.children[node])} = "
                f"{weights[node]}"
                for node in joined
            ),
            partial(html_table, columns),
            msg("Each new node has the sum of its two branches' counts, and takes their place in the list."),
            source_of("counts.huffman:huffman"),
        ),
        msg("Path"): Stage(
            msg("The path through the tree"),
            rf"\small {way} {tex(words[problem.target])}",
            rf"\mathtt{{{code}}}",
            HuffmanDrawing(tree, words, problem.counts, problem.target, OUTSIDE).svg,
            msg(
                "In the figure the upper branch, +, has the larger count and the label 0. The lower, −, is 1."
            ),
            source("path"),
        ),
    }


def path_probability(problem: PathProbability) -> dict[str, Stage]:
    t, nodes = problem.trace, [node_name(node) for node in problem.trace.nodes]
    signs = ["+" if sign > 0 else "-" for sign in t.signs]
    columns: dict[str, list] = {
        NODE: nodes,
        msg("branch"): [sign.replace("-", "−") for sign in signs],
        msg("score s"): list(t.scores),
    }
    everything = word_probabilities(problem.v, problem.U, problem.tree)
    words, product = all_shown(problem.words), r" \times ".join(map(num, t.turns))

    def products(node: int) -> str:
        return " + ".join(f"{term(a * b, 2)}" for a, b in zip(problem.U[node], problem.v, strict=True))

    return {
        msg("Scores"): Stage(
            msg("Scores are dot products"),
            rf"s_n = u_n^\top {V_C}",
            r"\small"
            + lines(
                rf"{tex(name)}:\; &{products(node)} = {num(score, 2)}"
                for name, node, score in zip(nodes, t.nodes, t.scores, strict=True)
            ),
            partial(html_table, columns),
            msg("Only the nodes on the path are scored."),
            source("turns"),
        ),
        msg("Sigmoid"): Stage(
            msg("A sigmoid at each node"),
            r"\sigma(s) = \frac{1}{1 + e^{-s}}",
            lines(
                rf"\sigma({sign}{term(score, 2)}) &= {num(turn)}"
                for sign, score, turn in zip(signs, t.scores, t.turns, strict=True)
            ),
            partial(html_table, columns | {msg("branch probability σ(±s)"): list(t.turns)}),
            msg("The branch + has the probability σ(s), so the branch − has 1 − σ(s) = σ(−s)."),
            source("turns"),
        ),
        msg("Probability"): Stage(
            msg("Multiply along the path"),
            r"P(w \mid c) = \prod_n \sigma(\pm s_n)",
            lines(f"&= {product}", f"&= {num(t.probability)}"),
            HuffmanDrawing(problem.tree, words, problem.counts, t.target, OUTSIDE, everything, t.turns).svg,
            msg("Each node shares out all the probability that reaches it, so no sum Z is needed."),
            source_of("trace.hierarchical:word_probabilities"),
        ),
    }
