"""One prediction of skip-gram or CBOW: its softmax, its loss, its gradients and its update.

Each problem gives both V and U, so that a student must choose the right matrix.
"""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.random import RandomState

from embedcore.classroom.exercises.problem import (
    WORDS,
    Given,
    NumericProblem,
    draw_index,
    draw_table,
    vectors_table,
)
from embedcore.messages import msg, sentences
from embedcore.trace import verification
from embedcore.trace.cbow import CbowUpdate, cbow_update
from embedcore.trace.gradients import SamplingTrace, SoftmaxTrace, Trace, sigmoid, trace_prediction
from embedcore.trace.lesson import State, descend

Slips = dict[str, np.ndarray | float]
SHAPES = [(3, 2), (4, 2), (4, 3)]  # words and dimensions; never square, so a transposed answer shows
ENTRIES = [-2, -1, -1, -0.5, 0, 0.5, 1, 1, 1.5, 2]
MAX_SCORE = 3
NATURAL = msg("The loss J uses the natural logarithm.")
PROBABILITY = msg("That is the probability. The loss is its negative logarithm.")


def log_slips(loss: float) -> Slips:
    return {
        msg("The sign is flipped. That is the log-likelihood, and the loss is its negative."): -loss,
        msg("The logarithm is to base 2. The loss uses the natural logarithm."): loss / np.log(2),
        msg("The logarithm is to base 10. The loss uses the natural logarithm."): loss / np.log(10),
    }


@dataclass(frozen=True, eq=False)
class _Prediction(NumericProblem):
    V: np.ndarray
    U: np.ndarray
    c: int

    @property
    def words(self) -> list[str]:
        return list(WORDS[: len(self.V)])

    @property
    @abstractmethod
    def trace(self) -> Trace: ...

    @abstractmethod
    def own_slips(self) -> Slips: ...

    @property
    def is_suitable(self) -> bool:
        scores = self.trace.scores
        return bool(np.abs(scores).max() <= MAX_SCORE and np.count_nonzero(scores) >= len(scores) - 1)

    def slips(self) -> Slips:
        matrices = {
            msg("V and U are swapped. The input comes from V, and it is scored against U."): (self.U, self.V),
            msg("V is used on both sides. The input must be scored against the rows of U."): (self.V, self.V),
            msg("U is used on both sides. The input must come from V."): (self.U, self.U),
        }
        return self.own_slips() | {slip: replace(self, V=V, U=U).solve() for slip, (V, U) in matrices.items()}


@dataclass(frozen=True, eq=False)
class Pair(_Prediction):
    """Skip-gram's centre word c predicts the outside word o."""

    samples: ClassVar[bool] = False
    o: int
    negatives: np.ndarray | None
    lr: float

    @classmethod
    def draw(cls, rng: RandomState, level: int) -> Self:
        size, dim = SHAPES[level]
        V, U = draw_table(rng, ENTRIES, 2, size + cls.samples, dim)
        c, o, first, second = [*rng.permutation(len(V)).tolist(), 0][:4]
        negatives = np.array([first, second, first][: 2 + (level > 0)]) if cls.samples else None
        return cls(V, U, c, o, negatives, [0.2, 0.4, 0.5][draw_index(rng, 3)])

    @property
    def v(self) -> np.ndarray:
        return self.V[self.c]

    @cached_property
    def trace(self) -> Trace:
        return trace_prediction(self.v, self.U, self.o, self.negatives)

    @property
    def given(self) -> list[Given]:
        return [
            vectors_table(msg("V, the centre vectors"), self.words, self.V),
            vectors_table(msg("U, the outside vectors"), self.words, self.U),
        ]

    def _asking(self, question: str) -> str:
        pair = msg(
            "In skip-gram, the centre word c is “{centre}” and the true outside word o is “{outside}”.",
            centre=WORDS[self.c],
            outside=WORDS[self.o],
        )
        if self.negatives is None:
            return sentences(pair, msg("The model uses the full softmax."), NATURAL, question)
        drawn = msg(
            "The model uses negative sampling, and the negative samples are: {words}.",
            words=[WORDS[word] for word in self.negatives],
        )
        return sentences(pair, drawn, NATURAL, question)

    @property
    def _repeats(self) -> bool:
        return self.negatives is not None and len(set(self.negatives)) < len(self.negatives)

    def _gradient_slips(self, of_centre: bool) -> Slips:
        slips: Slips = dict(verification.common_mistakes(self.trace, self.v, self.U, of_centre, False))
        if not self._repeats:
            slips.pop(verification.COUNTED_ONCE, None)
        return slips


class Softmax(Pair):
    name = "softmax"
    title = msg("Softmax probabilities")

    @property
    def text(self) -> str:
        return msg(
            "In skip-gram, the centre word c is “{centre}”. Compute the softmax probability P(w | c) of "
            "every word w, in the table's order.",
            centre=WORDS[self.c],
        )

    def solve(self) -> np.ndarray:
        assert isinstance(self.trace, SoftmaxTrace)
        return self.trace.probabilities

    def own_slips(self) -> Slips:
        t = self.trace
        assert isinstance(t, SoftmaxTrace)
        negated = replace(self, U=-self.U).solve()
        slips: Slips = {
            verification.NOT_DIVIDED: t.exponents,
            msg("Those are the scores. The softmax must still be applied to them."): t.scores,
            msg("A sigmoid is applied to each score. The softmax normalises them together."): sigmoid(
                t.scores
            ),
            msg("The sign of the scores is flipped. The softmax uses exp(s), not exp(−s)."): negated,
        }
        if total := t.scores.sum():
            slips[msg("The scores are divided by their sum. The exponential is missing.")] = t.scores / total
        return slips


class Loss(Pair):
    name = "loss"
    title = msg("The softmax loss")

    @property
    def text(self) -> str:
        return self._asking(msg("Compute J for this pair."))

    def solve(self) -> float:
        return self.trace.loss

    def own_slips(self) -> Slips:
        t = self.trace
        assert isinstance(t, SoftmaxTrace)
        reversed_pair = replace(self, c=self.o, o=self.c).solve()
        return log_slips(t.loss) | {
            PROBABILITY: t.probabilities[self.o],
            msg("The term log Z is missing: J = −u_o·v_c + log Z."): -t.scores[self.o],
            msg("The term −u_o·v_c is missing: J = −u_o·v_c + log Z."): np.log(t.Z),
            msg("The centre word and the outside word are swapped."): reversed_pair,
        }


class CentreGradient(Pair):
    name = "centre_gradient"
    title = msg("The gradient for the centre vector")

    @property
    def text(self) -> str:
        return self._asking(msg("Compute the gradient ∂J/∂v_c."))

    def solve(self) -> np.ndarray:
        return self.trace.grad_v

    def own_slips(self) -> Slips:
        return self._gradient_slips(of_centre=True)


class OutsideGradient(Pair):
    name = "outside_gradient"
    title = msg("The gradients for the outside vectors")

    @property
    def text(self) -> str:
        return self._asking(msg("Compute the gradient ∂J/∂U, with a row for each word."))

    def solve(self) -> np.ndarray:
        return self.trace.grad_U

    def own_slips(self) -> Slips:
        return self._gradient_slips(of_centre=False)


class SamplingLoss(Loss):
    name = "negative_sampling"
    title = msg("Negative sampling: the loss")
    samples = True

    def own_slips(self) -> Slips:
        t = self.trace
        assert isinstance(t, SamplingTrace)
        unsigned = -np.log(t.sigmoids).sum()
        slips = log_slips(t.loss) | {
            verification.ONLY_TRUE_WORD: t.losses[0],
            msg("The true outside word's term, −log σ(u_o·v_c), is missing."): t.losses[1:].sum(),
            msg("A minus sign is missing: a negative sample's term is −log σ(−u_k·v_c)."): unsigned,
        }
        if self._repeats:
            slips[verification.COUNTED_ONCE] = replace(self, negatives=np.unique(t.rows[1:])).solve()
        return slips


class SamplingGradient(CentreGradient):
    name = "sampling_gradient"
    title = msg("Negative sampling: the gradient")
    samples = True


class SgdStep(Pair):
    name = "sgd_step"
    title = msg("One SGD step")

    @property
    def text(self) -> str:
        return self._asking(
            msg(
                "Take one step of stochastic gradient descent (SGD) with the learning rate α = {lr:g}, and "
                "give the new centre vector v_c.",
                lr=self.lr,
            )
        )

    @property
    def after(self) -> State:
        return descend(State(self.V, self.U), self.c, self.trace, self.lr)

    def solve(self) -> np.ndarray:
        return self.after.V[self.c]

    def own_slips(self) -> Slips:
        gradient = self.trace.grad_v
        step = self.lr * gradient
        slips = {slip: self.v - self.lr * wrong for slip, wrong in self._gradient_slips(True).items()}
        return {slip: result for slip, result in slips.items() if slip != verification.FLIPPED} | {
            msg("The sign of the step is flipped. Gradient descent subtracts the gradient."): self.v + step,
            msg("The learning rate is missing. Subtract α times the gradient."): self.v - gradient,
            msg("That is the gradient. Subtract α times it from v_c."): gradient,
            msg("That is the change in v_c. Add it to the old vector."): -step,
        }


@dataclass(frozen=True, eq=False)
class Cbow(_Prediction):
    name = "cbow"
    title = msg("CBOW's loss")
    context: list[int]
    combine: str = "mean"

    @classmethod
    def draw(cls, rng: RandomState, level: int) -> Self:
        size, dim = [(3, 2), (4, 2), (5, 3)][level]
        V, U = draw_table(rng, [-2, -1, 0, 1, 2, 3], size, dim), draw_table(rng, ENTRIES, size, dim)
        c, *others = rng.permutation(size).tolist()
        return cls(V.astype(np.float64), U, c, (others * 2)[: 4 if level else 2])

    @property
    def text(self) -> str:
        question = msg(
            "CBOW predicts the centre word “{centre}” from these context words: {context}. It averages their "
            "input vectors into h, and uses the full softmax.",
            centre=WORDS[self.c],
            context=[WORDS[word] for word in self.context],
        )
        return sentences(question, NATURAL, msg("Compute J for this window."))

    @property
    def given(self) -> list[Given]:
        return [
            vectors_table(msg("V, the input vectors"), self.words, self.V),
            vectors_table(msg("U, the output vectors"), self.words, self.U),
        ]

    @cached_property
    def update(self) -> CbowUpdate:
        return cbow_update(State(self.V, self.U), self.context, self.c, self.combine, 0)

    @property
    def trace(self) -> SoftmaxTrace:
        return self.update.trace

    def solve(self) -> float:
        return self.trace.loss

    def own_slips(self) -> Slips:
        summed, with_centre = replace(self, combine="sum"), replace(self, context=[*self.context, self.c])
        slips = log_slips(self.trace.loss) | {
            PROBABILITY: self.trace.probabilities[self.c],
            msg("The context vectors are summed. Here h is their mean."): summed.solve(),
            msg(
                "The centre word is averaged into h. Only the context words belong there."
            ): with_centre.solve(),
        }
        if len(distinct := sorted(set(self.context))) < len(self.context):
            once = msg("A repeated context word is counted once. It must count each time that it occurs.")
            slips[once] = replace(self, context=distinct).solve()
        return slips
