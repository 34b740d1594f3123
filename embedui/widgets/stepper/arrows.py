"""The step-through's pictures in the plane: gradients, and the vectors' movement."""

from collections.abc import Sequence

import numpy as np

from embedcore.messages import msg, sentences
from embedcore.trace.gradients import SamplingTrace, SoftmaxTrace, errors_by_word
from embedcore.trace.lesson import State
from embedui.figures.colours import GRADIENT, NEUTRAL
from embedui.figures.numbers import fixed
from embedui.figures.plane import ORIGIN, Plane, flattening
from embedui.figures.text import note
from embedui.widgets.stepper.prediction import Prediction, is_negligible


def _plane(p: Prediction) -> tuple[Plane, np.ndarray]:
    flat, axes = flattening(np.vstack([p.U[p.shown()], p.v, p.trace.grad_v]))
    return Plane(axes=axes), flat


def centre_gradient(p: Prediction) -> str:
    (plane, flat), trace = _plane(p), p.trace
    U, gradient, target = p.U @ flat, trace.grad_v @ flat, trace.target
    if isinstance(trace, SoftmaxTrace):
        plane.arrow(ORIGIN, U[target], p.target_colour, msg("observed: u({word})", word=p.words[target]))
        plane.arrow(ORIGIN, trace.expected @ flat, NEUTRAL, msg("expected"))
        plane.gap(U[target], trace.expected @ flat, GRADIENT, msg("expected − observed"))
    else:  # the terms, laid head to tail
        plane.arrow(ORIGIN, gradient, GRADIENT, msg("their sum"), dashed=True)
        corners = np.vstack([ORIGIN, np.cumsum(trace.errors[:, None] * U[trace.rows], axis=0)])
        for i, colour in p.colours(trace.rows.tolist()).items():
            plane.arrow(
                corners[i], corners[i + 1], colour, f"{fixed(trace.errors[i], 2)} u({p.words[trace.rows[i]]})"
            )
    plane.arrow(ORIGIN, p.v @ flat, p.input_colour, p.given)
    for word in p.shown():
        if word != target or isinstance(trace, SamplingTrace):
            plane.point(U[word], label=p.words[word], hollow=True, faint=True)
    return plane.svg()


def outside_gradients(p: Prediction) -> str:
    """Each u_w with the arrow -∂J/∂u_w, the way that it will move."""
    plane, flat = _plane(p)
    rows, U, moves = p.shown(), p.U @ flat, -p.trace.grad_U @ flat
    colours, target = p.colours(rows), p.trace.target
    way = msg("pulled") if errors_by_word(p.trace)[target] < 0 else msg("pushed")
    plane.arrow(U[target], U[target] + moves[target], GRADIENT, "" if is_negligible(moves[target]) else way)
    plane.point(U[target], p.target_colour, p.words[target], hollow=True)
    plane.arrow(ORIGIN, p.v @ flat, p.input_colour, p.given)
    for place, word in enumerate(rows):
        if word != target:
            plane.point(
                U[word], colours.get(place, NEUTRAL), p.words[word], hollow=True, faint=place not in colours
            )
            if moves[word].any():
                plane.arrow(U[word], U[word] + moves[word], GRADIENT, faint=True)
    return plane.svg() + note(
        msg("Rings are outside vectors u. Green arrows are −∂J/∂u, the way each will move.")
    )


def movement(p: Prediction, inputs: Sequence[int], states: Sequence[State], after: State) -> str:
    """Old and new vectors, and the trails that led there."""
    rows, before = p.shown(*inputs), states[-1]
    flat, axes = flattening(np.vstack([after.V[rows], after.U[rows]]))
    plane, target = Plane(axes=axes), p.trace.target
    for word in sorted(rows, key=lambda word: word not in (*inputs, target)):
        for side, active in ((0, word in inputs), (1, word == target)):
            colour, old, new = (
                (p.input_colour, p.target_colour)[side],
                before[side][word] @ flat,
                after[side][word] @ flat,
            )
            label = f"{'vu'[side]}({p.words[word]})" if active else p.words[word] * (side == 0)
            plane.point(new, colour, label, hollow=bool(side), faint=not active)
            if (old != new).any():
                plane.arrow(old, new, GRADIENT, faint=not active)
            if len(states) > 1 and (side == 0 or active):
                plane.trail(np.array([state[side][word] for state in states]) @ flat, colour)
    key = msg("Dots are v and rings are u. Green arrows are this update.")
    return plane.svg() + note(
        sentences(key, msg("Lines are the trails so far.") if len(states) > 1 else None)
    )
