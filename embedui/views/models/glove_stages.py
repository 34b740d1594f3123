"""One update of GloVe, as stages."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from embedcore.messages import msg, sentences
from embedcore.trace.glove import CellLesson, CellTrace, Parameters, descend, trace_cell
from embedui.figures import formulas
from embedui.figures.colours import CENTRE, GRADIENT, OUTSIDE
from embedui.figures.formulas import lines, num, term, tint, total, vec
from embedui.figures.plane import Plane
from embedui.figures.tables import heatmap, html_table
from embedui.figures.text import note
from embedui.frame.escaping import plain, tex
from embedui.stepper.pictures import weight_curve
from embedui.stepper.stage import MAX_ROWS, Stage, source_of
from embedui.views.models import glove_captions

NAMES = [msg("Count"), msg("Weight"), msg("Fit"), msg("Loss"), msg("Gradients"), msg("Update")]
SYMBOLS = msg(
    "Symbols: X is the co-occurrence count of word i and context word j, within a window of m words. w is "
    "a word vector and w̃ a context vector, and b and b̃ are their biases. e is the error, f the weighting "
    "function, J the loss, θ all the parameters and α the learning rate."
)
W, CONTEXT = tint(CENTRE, "w_i"), tint(OUTSIDE, r"\tilde w_j")
source = partial(source_of, "trace.glove:trace_cell")


@dataclass(frozen=True, eq=False)
class Step:
    lesson: CellLesson
    x_max: float
    trace: CellTrace

    @property
    def theta(self) -> Parameters:
        return self.lesson.start

    def listed(self, others: list[int]) -> list[int]:
        """The cell's two words, if they are among `others`, and as many more as fit."""
        own = [word for word in (self.trace.i, self.trace.j) if word in others]
        return sorted(list(dict.fromkeys([*own, *others]))[:MAX_ROWS])

    def matrix(self) -> str:
        words, t = self.lesson.words, self.trace
        rows = self.listed(np.argsort(-self.lesson.row(t.i), kind="stable").tolist())
        X, names = self.lesson.X[rows][:, rows].toarray(), [words[row] for row in rows]

        def clickable(i: int, j: int) -> str:
            return f'data-pick="{rows[i]} {rows[j]}" tabindex="0"' if X[i, j] else ""

        own = rows.index(t.i), rows.index(t.j)
        cut = msg("{listed} of the {size:,} rows are shown.", listed=len(rows), size=len(words))
        key = sentences(
            msg("Click any non-zero cell of this co-occurrence matrix."),
            cut if len(rows) < len(words) else None,
        )
        return heatmap(
            X, names, names, digits=1, colours={own[0]: CENTRE}, outlined=[own], cell=clickable
        ) + note(key)

    def row_table(self, with_loss: bool) -> str:
        """The selected cell, in a table of its row's non-zero cells."""
        row, t = self.lesson.row(self.trace.i), self.trace
        present = np.flatnonzero(row).tolist()
        listed = self.listed(present)
        cells = [trace_cell(self.theta, t.i, j, row[j], self.x_max) for j in listed]
        columns: dict[str, list] = {msg("context word j"): [self.lesson.words[j] for j in listed]}
        if not with_loss:
            columns |= {"X": list(row[listed]), "log X": list(np.log(row[listed]))}
            columns |= {msg("fitted value"): [cell.fitted for cell in cells]}
        columns |= {msg("error e"): [cell.error for cell in cells]}
        if with_loss:
            columns |= {"f(X)": [cell.weight for cell in cells], msg("loss"): [cell.loss for cell in cells]}
        key = msg(
            "The table lists {listed} of the {cells:,} non-zero cells in the row of “{word}”.",
            word=self.lesson.words[t.i],
            listed=len(listed),
            cells=len(present),
        )
        return html_table(columns, [msg("loss")] * with_loss, colours={listed.index(t.j): OUTSIDE}) + note(
            key
        )

    def moves(self, after: Parameters) -> str:
        plane, t, words = Plane(), self.trace, self.lesson.words
        for side, row, colour, name in ((0, t.i, CENTRE, "w"), (1, t.j, OUTSIDE, "w̃")):
            old, new = self.theta[side][row], after[side][row]
            plane.arrow(np.zeros(2), old, colour, f"{name}({words[row]})")
            if (old != new).any():
                plane.arrow(old, new, GRADIENT)
        return plane.svg()


def glove_stages(lesson: CellLesson, i: int, j: int, x_max: float) -> list[Stage]:
    step = Step(lesson, x_max, trace_cell(lesson.start, i, j, lesson.row(i)[j], x_max))
    return [build(step) for build in (_count, _weight, _fit, _loss, _gradients, _update)]


def _count(s: Step) -> Stage:
    t, words = s.trace, s.lesson.words
    meetings = s.lesson.meetings(t.i, t.j)
    terms = [rf"{times} \times \tfrac{{1}}{{{distance}}}" for distance, times in meetings.items()]
    return Stage(
        msg("Count the co-occurrences"),
        r"X_{ij} = \sum_{d=1}^{m} n_{ij}(d) \times \tfrac{1}{d} \qquad " f"m = {s.lesson.window}",
        lines(
            rf"X_{{{tint(CENTRE, tex(words[t.i]))},\, {tint(OUTSIDE, tex(words[t.j]))}}} &= {total(terms)}",
            f"&= {num(t.x)}",
        ),
        s.matrix,
        msg(
            "n(d) is how often :orange[**{context}**] occurs d words from :blue[**{word}**]. GloVe "
            "reads the text once, to fill the co-occurrence matrix X. It then trains on the non-zero "
            "cells, {cells:,} of {all:,}. One update uses one cell.",
            context=plain(words[t.j]),
            word=plain(words[t.i]),
            cells=s.lesson.X.nnz,
            all=len(words) ** 2,
        ),
        source_of("counts.cooccurrence:cooccurrence"),
    )


def _weight(s: Step) -> Stage:
    t = s.trace
    return Stage(
        msg("The cell's weight in the loss"),
        formulas.GLOVE_WEIGHT,
        rf"f(X_{{ij}}) = \min\!\left(1,\; ({num(t.x)} / {s.x_max:g})^{{3/4}}\right) = {num(t.weight)}",
        partial(weight_curve, t.x, s.x_max),
        sentences(
            glove_captions.about_cell_weight(t.x, s.x_max),
            msg("f(0) = 0, so a cell with a count of 0 adds no loss, and log 0 is never needed."),
        ),
        source_of("trace.glove:cell_weight"),
    )


def _fit(s: Step) -> Stage:
    t, theta = s.trace, s.theta
    factors = zip(theta.V[t.i], theta.U[t.j], strict=True)
    products = total([rf"{term(a, 2)} \times {term(b, 2)}" for a, b in factors], 2)
    return Stage(
        msg("Fit the log count"),
        rf"e = {W}^\top {CONTEXT} + b_i + \tilde b_j - \log X_{{ij}}",
        r"\small"
        + lines(
            f"e &= {products}",
            rf"&\quad + {term(theta.b[t.i], 2)} + {term(theta.c[t.j], 2)} - \log {num(t.x)}",
            f"&= {num(t.fitted)} - {term(np.log(t.x))} = {num(t.error)}",
        ),
        partial(s.row_table, False),
        sentences(
            glove_captions.about_error(t.error),
            msg(
                "The biases b and b̃ start at 0. They can learn how frequent each word is, so the "
                "vectors w and w̃ need not."
            ),
        ),
        source("fit"),
    )


def _loss(s: Step) -> Stage:
    t = s.trace
    return Stage(
        msg("The loss"),
        r"J = f(X_{ij})\; e^2",
        rf"J = {num(t.weight)} \times {term(t.error)}^2 = {num(t.loss)}",
        partial(s.row_table, True),
        msg(
            "The loss is weighted least squares, with no softmax and no negative samples. The objective"
            " is its sum over all {cells:,} non-zero cells.",
            cells=s.lesson.X.nnz,
        ),
        source("loss"),
    )


def _gradients(s: Step) -> Stage:
    t, theta, partial_of = s.trace, s.theta, formulas.partial
    context, bias = partial_of(r"\tilde w_j"), partial_of(r"\tilde b_j")
    key = msg("Green arrows are the negative gradients −∂J/∂w and −∂J/∂w̃, along which the vectors will move.")
    return Stage(
        msg("The gradients"),
        r"\small"
        + lines(
            rf"{partial_of('b_i')} &= {bias} = g = 2 f(X_{{ij}})\, e",
            rf"{partial_of('w_i')} &= g\, {CONTEXT} \qquad {context} = g\, {W}",
        ),
        r"\small"
        + lines(
            rf"g &= 2 \times {num(t.weight)} \times {term(t.error)} = {num(t.slope)}",
            rf"g {vec(theta.U[t.j], OUTSIDE)} &= {vec(t.grad_w, GRADIENT)} \quad "
            rf"g {vec(theta.V[t.i], CENTRE)} = {vec(t.grad_context, GRADIENT)}",
        ),
        lambda: s.moves(descend(theta, t, 1)) + note(key),
        glove_captions.about_slope(t.slope),
        source("gradients"),
    )


def _update(s: Step) -> Stage:
    t, theta, lr = s.trace, s.theta, s.lesson.lr
    after = descend(theta, t, lr)
    again = trace_cell(after, t.i, t.j, t.x, s.x_max)
    return Stage(
        msg("The update"),
        r"\theta \leftarrow \theta - \alpha " + formulas.partial(r"\theta"),
        r"\small"
        + lines(
            rf"{W} &\leftarrow {vec(theta.V[t.i], CENTRE)} - {lr:g} {vec(t.grad_w, GRADIENT)} = "
            rf"{vec(after.V[t.i], CENTRE)}",
            rf"b_i &\leftarrow {num(theta.b[t.i])} - {lr:g} \times {term(t.slope)} = {num(after.b[t.i])}",
            rf"J &: {num(t.loss)} \to {num(again.loss)}",
        ),
        lambda: s.moves(after) + note(msg("Green arrows are this update.")),
        sentences(
            glove_captions.about_cell_step(t.loss, again.loss, lr),
            msg(
                "The context word's vector and bias are updated by the same rule. Full training uses "
                "Adagrad (adaptive gradient), which lowers each word's learning rate as its gradients "
                "accumulate. The final embedding is w + w̃."
            ),
        ),
        source_of("trace.glove:descend", "update"),
    )
