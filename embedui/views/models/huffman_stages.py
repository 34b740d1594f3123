"""One update under hierarchical softmax, as stages, for skip-gram or CBOW."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from embedcore.counts.huffman import Tree, huffman
from embedcore.messages import msg, sentences
from embedcore.trace.hierarchical import PathTrace, PathUpdate, path_update, word_probabilities
from embedcore.trace.lesson import State
from embedui.figures import formulas
from embedui.figures.colours import CENTRE, GRADIENT, OUTSIDE
from embedui.figures.formulas import lines, num, term, tint, total, vec
from embedui.figures.numbers import amount, fixed, number
from embedui.figures.plane import ORIGIN, Plane
from embedui.figures.tables import heatmap, html_table, side_by_side
from embedui.figures.text import note
from embedui.figures.trees import HuffmanDrawing, node_name
from embedui.frame.escaping import plain, tex
from embedui.stepper import skipgram_stages
from embedui.stepper.captions import about_step
from embedui.stepper.stage import MAX_ROWS, Stage, source_of
from embedui.views.models import huffman_captions
from embedui.views.models.captions import about_pooling
from embedui.views.models.controls import Window
from embedui.views.models.window_stages import cbow_stages

BRANCH = msg("branch probability σ(±s)")


def path_columns(trace: PathTrace) -> dict[str, list]:
    return {
        msg("node"): [node_name(node) for node in trace.nodes],
        msg("branch"): [msg("upper, +") if sign > 0 else msg("lower, −") for sign in trace.signs],
        msg("score s"): list(trace.scores),
        BRANCH: list(trace.turns),
    }


def running_product(trace: PathTrace) -> dict[str, list]:
    return {msg("running product"): [amount(product) for product in trace.turns.cumprod()]}


def _path_hints(trace: PathTrace) -> list[str]:
    return [
        f"1 / (1 + exp({number(-sign * score)})) = {number(turn)};  −log({number(turn)}) = {number(loss)}"
        for sign, score, turn, loss in zip(trace.signs, trace.scores, trace.turns, trace.losses, strict=True)
    ]


def _weight_tables(state: State, words: Sequence[str], picked: Mapping[int, str]) -> str:
    """V by word, beside U by node. `picked` colours rows of V."""
    rows = sorted(list(dict.fromkeys([*picked, *range(len(words))]))[: MAX_ROWS + 1])
    nodes, dims = range(len(rows) - 1), [str(d + 1) for d in range(state.V.shape[1])]
    colours = {rows.index(word): colour for word, colour in picked.items()}
    cut = msg("{listed} of the {size:,} rows are shown.", listed=len(rows), size=len(words))
    return side_by_side(
        heatmap(state.V[rows], [words[row] for row in rows], dims, "V", 2, 1, colours),
        heatmap(state.U[nodes], [node_name(node) for node in nodes], dims, "U", 2, 1),
    ) + note(cut) * (len(rows) < len(words))


def _gradient_arrows(trace: PathTrace, U: np.ndarray, colour: str) -> str:
    """The input gradient's terms, as arrows laid head to tail."""
    plane = Plane()
    plane.arrow(ORIGIN, trace.grad_v, GRADIENT, msg("sum: the gradient"), dashed=True)
    corners = np.vstack([ORIGIN, np.cumsum(trace.errors[:, None] * U[trace.nodes], axis=0)])
    for i, node in enumerate(trace.nodes):
        plane.arrow(corners[i], corners[i + 1], colour, f"{fixed(trace.errors[i], 2)} u({node_name(node)})")
    return plane.svg()


def _update_arrows(
    before: State, after: State, trace: PathTrace, inputs: Mapping[int, str], colours: tuple[str, str]
) -> str:
    """`inputs` names rows of V. `colours` are theirs, and the path's."""
    plane = Plane()
    marks = [(0, word, f"v({name})") for word, name in inputs.items()]
    marks += [(1, node, f"u({node_name(node)})") for node in trace.nodes]
    for side, row, label in marks:
        plane.point(before[side][row], colours[side], label, hollow=bool(side))
        if (before[side][row] != after[side][row]).any():
            plane.arrow(before[side][row], after[side][row], GRADIENT)
    return plane.svg()


NAMES = [
    msg("Window"),
    msg("Lookup"),
    msg("Path"),
    msg("Sigmoid"),
    msg("Probability"),
    msg("Loss"),
    "∂J/∂v",
    "∂J/∂u",
    msg("Update"),
]
CBOW_NAMES = [NAMES[0], msg("Pool"), *NAMES[2:6], "∂J/∂h", *NAMES[7:]]
SYMBOLS = msg(
    "Symbols: c is the centre word and o the outside word. The input is the centre vector v, or in CBOW "
    "the pooled context h. Each inner node n has a vector u and a score s. σ is the sigmoid, J the loss "
    "and α the learning rate."
)
source = partial(source_of, "trace.hierarchical:trace_path")


@dataclass(frozen=True, eq=False)
class Step:
    """A window's prediction. With no `combine` it is skip-gram's."""

    window: Window
    combine: str | None
    tree: Tree
    inputs: list[int]
    before: State
    update: PathUpdate

    @property
    def trace(self) -> PathTrace:
        return self.update.trace

    @property
    def words(self) -> list[str]:
        return self.window.lesson.words

    @property
    def colours(self) -> tuple[str, str]:
        """The colours of the input and of the target."""
        return (OUTSIDE, CENTRE) if self.combine else (CENTRE, OUTSIDE)

    @property
    def name(self) -> str:
        return "h" if self.combine else "v_c"

    @property
    def v(self) -> str:
        return tint(self.colours[0], self.name)

    @property
    def chance(self) -> str:
        return r"P(c \mid h)" if self.combine else r"P(o \mid c)"

    @property
    def target(self) -> str:
        return f":{'blue' if self.combine else 'orange'}[**{plain(self.words[self.trace.target])}**]"

    def u(self, turn: int) -> str:
        return tint(self.colours[1], f"u_{{{tex(node_name(self.trace.nodes[turn]))}}}")

    def drawing(self, with_probabilities: bool) -> str:
        probabilities = (
            word_probabilities(self.update.v, self.before.U, self.tree) if with_probabilities else None
        )
        turns, counts = self.trace.turns if with_probabilities else None, self.window.corpus.vocabulary.counts
        return HuffmanDrawing(
            self.tree, self.words, counts, self.trace.target, self.colours[1], probabilities, turns
        ).svg()

    def moves(self, after: State) -> str:
        inputs = {word: self.words[word] for word in self.inputs}
        return _update_arrows(self.before, after, self.trace, inputs, self.colours)


def tree_stages(window: Window, combine: str | None) -> list[Stage]:
    lesson = window.lesson
    first, tree = lesson.update(0), huffman(window.corpus.vocabulary.counts)
    before = State(first.before.V, first.before.U[:-1])
    inputs, target = (window.context, window.centre) if combine else ([first.c], first.o)
    update = path_update(before, tree, inputs, target, combine or "sum", lesson.settings.lr)
    step = Step(window, combine, tree, inputs, before, update)
    default = cbow_stages(window, combine) if combine else skipgram_stages.stages(lesson, first)
    builders = (_path, _branches, _probability, _loss, _input_gradient, _node_gradients, _update)
    return [default[0], _input(step, default[1]), *(build(step) for build in builders)]


def _input(s: Step, default: Stage) -> Stage:
    """The full softmax's lookup stage, redrawn with a row of U for each inner node."""
    pooling = about_pooling([s.words[word] for word in s.inputs]) if s.combine else None
    tables = msg(
        "V has a row for each word, as with the full softmax. But words have no outside vectors: each "
        "row of U belongs to an inner node of the Huffman tree. There is one inner node fewer than "
        "there are words.",
    )
    return Stage(
        default.title,
        default.formula,
        default.numbers,
        partial(_weight_tables, s.before, s.words, dict.fromkeys(s.inputs, s.colours[0])),
        sentences(pooling, tables),
        source_of("trace.hierarchical:path_update", "input"),
    )


def _path(s: Step) -> Stage:
    turns = [
        rf"{tex(node_name(node))} \xrightarrow{{{'+' if sign > 0 else '-'}}}"
        for node, sign in zip(s.trace.nodes, s.trace.signs, strict=True)
    ]
    way = turns if len(turns) <= 5 else [*turns[:2], r"\cdots", *turns[-2:]]
    return Stage(
        msg("The path through the tree"),
        rf"{s.chance} = \prod_{{n}} \sigma(\pm\, u_n^\top {s.v})",
        rf"\small {' '.join(way)} {tint(s.colours[1], tex(s.words[s.trace.target]))}",
        partial(s.drawing, False),
        sentences(
            msg(
                "Predicting a word means choosing each branch on the path to its leaf: + for the upper "
                "branch, − for the lower."
            ),
            huffman_captions.about_path(s.target, len(turns), len(s.words)),
        ),
        source("path"),
    )


def _branches(s: Step) -> Stage:
    t, sign = s.trace, "+" if s.trace.signs[0] > 0 else "-"
    factors = zip(s.before.U[0], s.update.v, strict=True)
    products = total([rf"{term(a)} \times {term(b)}" for a, b in factors], 2)
    return Stage(
        msg("A sigmoid at each node"),
        rf"s_n = u_n^\top {s.v} \qquad \sigma(-s_n) = 1 - \sigma(s_n)",
        r"\small"
        + lines(
            rf"{s.u(0)}^\top {s.v} &= {products}",
            rf"&= {num(t.scores[0])}",
            rf"\sigma({sign}{term(t.scores[0])}) &= {num(t.turns[0])}",
        ),
        lambda: html_table(path_columns(t), [BRANCH], hints=_path_hints(t)),
        sentences(
            msg("Each node is a logistic regression: σ(s) is the probability of its upper branch."),
            huffman_captions.about_branches(t),
        ),
        source("turns"),
    )


def _probability(s: Step) -> Stage:
    factors = [num(turn) for turn in s.trace.turns]
    product = r" \times ".join(factors if len(factors) <= 4 else [*factors[:3], r"\dots"])
    everything = word_probabilities(s.update.v, s.before.U, s.tree).sum()
    return Stage(
        msg("Multiply along the path"),
        rf"{s.chance} = \prod_{{n}} \sigma(\pm s_n)",
        lines(rf"&= {product}", rf"&= {formulas.significant(s.trace.probability)}"),
        partial(s.drawing, True),
        sentences(
            huffman_captions.about_sum(everything, len(s.words)),
            msg("The figure shows every word's probability, but training computes only the true word's."),
        ),
        source_of("trace.hierarchical:word_probabilities"),
    )


def _loss(s: Step) -> Stage:
    t = s.trace
    columns = path_columns(t) | {msg("loss"): list(t.losses)}
    return Stage(
        msg("The loss"),
        rf"J = -\log {s.chance} = -\sum_n \log \sigma(\pm s_n)",
        rf"J = {total([num(loss) for loss in t.losses], 4)} = {num(t.loss)}",
        lambda: html_table(columns, [msg("loss")], hints=_path_hints(t)),
        sentences(
            msg("The logarithm turns the product into a sum, with one term for each branch."),
            huffman_captions.about_node_losses(t),
            msg(
                "Unlike negative sampling, this loss is an exact negative log probability, and nothing "
                "is sampled."
            ),
        ),
        source("loss"),
    )


def _input_gradient(s: Step) -> Stage:
    t = s.trace
    terms = [f"{term(e)} {vec(s.before.U[n], s.colours[1])}" for e, n in zip(t.errors, t.nodes, strict=True)]
    return Stage(
        msg("The gradient for the pooled context h")
        if s.combine
        else msg("The gradient for the centre vector"),
        rf"{formulas.partial(s.name)} = \sum_n e_n\, u_n \qquad e_n = \pm(\sigma(\pm s_n) - 1)",
        r"\small" + lines(f"&= {total(terms)}", f"&= {vec(t.grad_v, GRADIENT)}"),
        partial(_gradient_arrows, t, s.before.U, s.colours[1]),
        msg(
            "Each node's vector is weighted by its error e, whose size is the probability given to the "
            "wrong branch. The figure adds the terms head to tail."
        ),
        source("input gradient"),  # not translated
    )


def _node_gradients(s: Step) -> Stage:
    t, U = s.trace, s.before.U.copy()
    U[t.nodes] -= t.grad_nodes
    key = msg(
        "Rings are the vectors of the path's nodes. Green arrows are the negative gradients "
        "−∂J/∂u, along which they will move."
    )
    return Stage(
        msg("The gradients for the nodes"),
        rf"{formulas.partial('u_n')} = e_n\, {s.v}",
        r"\small"
        + lines(
            rf"{s.u(i)}:\; {num(t.errors[i])} {vec(s.update.v, s.colours[0])} &= "
            + vec(t.grad_nodes[i], GRADIENT)
            for i in sorted({0, len(t.nodes) - 1})
        ),
        lambda: s.moves(State(s.before.V, U)) + note(key),
        huffman_captions.about_moved_nodes(len(t.nodes), len(U)),
        source("node gradients"),  # not translated
    )


def _update(s: Step) -> Stage:
    t, after, lr = s.trace, s.update.after, s.window.lesson.settings.lr
    again = path_update(after, s.tree, s.inputs, t.target, s.combine or "sum", lr).trace
    word, row = s.inputs[0], "v_j" if s.combine else "v_c"
    probabilities = t.probability, again.probability
    return Stage(
        msg("The update"),
        rf"{row} \leftarrow {row} - \alpha {formulas.partial(row)} \qquad u_n \leftarrow u_n - \alpha "
        rf"{formulas.partial('u_n')}",
        r"\small"
        + lines(
            rf"v_{{{tex(s.words[word])}}} &\leftarrow {vec(s.before.V[word], s.colours[0])} - {lr:g} "
            rf"{vec(s.update.grad_V[word], GRADIENT)} = {vec(after.V[word], s.colours[0])}",
            rf"{s.u(0)} &\leftarrow {vec(s.before.U[0], s.colours[1])} - {lr:g} "
            rf"{vec(t.grad_nodes[0], GRADIENT)} = {vec(after.U[0], s.colours[1])}",
            rf"P &: {num(probabilities[0])} \to {num(probabilities[1])} \qquad "
            rf"J: {num(t.loss)} \to {num(again.loss)}",
        ),
        lambda: (
            s.moves(after)
            + note(msg("Dots are vectors v and rings are vectors u. Green arrows are this update."))
        ),
        sentences(
            about_step((t.loss, again.loss), probabilities, lr, sampling=False),
            msg("The probabilities still sum to 1: whatever one word gains, the others lose."),
        ),
        source_of("trace.hierarchical:path_update", "update"),
    )
