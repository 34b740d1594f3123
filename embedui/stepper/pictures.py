"""The step-through's figures: tables, the loss curve, and gradients and updates in the plane."""

from collections.abc import Sequence

import numpy as np

from embedcore.messages import msg, sentences
from embedcore.trace.glove import cell_weight
from embedcore.trace.gradients import SamplingTrace, SoftmaxTrace, errors_by_word
from embedcore.trace.lesson import State
from embedui.figures.colours import GRADIENT, NEUTRAL, OUTSIDE
from embedui.figures.numbers import amount, fixed, number
from embedui.figures.plane import ORIGIN, Plane, projection_2d
from embedui.figures.tables import heatmap, html_table, side_by_side
from embedui.figures.text import note
from embedui.frame.escaping import escape
from embedui.stepper.stage import Prediction, is_negligible

WORD, SUM, SIGMOID = msg("word w"), msg("sum"), msg("σ(score)")


def _names(p: Prediction, rows: list[int]) -> list[str]:
    """The words listed, and a line for the rest."""
    others = len(p.words) - len(rows)
    return [p.words[row] for row in rows] + [msg("all {others:,} others", others=others)] * bool(others)


def _score_heading(p: Prediction) -> str:
    return msg("score {product}", product=f"u_w · {p.input_name}")


def _dot_hint(p: Prediction, word: int) -> str:
    products = [f"{number(a)} × {number(b)}" for a, b in zip(p.U[word], p.v, strict=True)]
    return (
        f"{p.words[word]}: {' + '.join(products[:4])}{' + …' * (len(products) > 4)} = "
        f"{number(p.U[word] @ p.v)}"
    )


def softmax_columns(p: Prediction, filled: int) -> str:
    """Scores, exponents and probabilities. The columns past `filled` stand empty, so that none ever moves."""
    trace, rows = p.trace, p.shown()
    assert isinstance(trace, SoftmaxTrace)
    others = np.setdiff1d(np.arange(len(p.words)), rows)
    names = [*_names(p, rows), SUM]
    scores: list[float | str] = [*trace.scores[rows], *[""] * (len(names) - len(rows))]

    def summed(values: np.ndarray, stage: int) -> list[float | str]:
        cells = [*values[rows], *[values[others].sum()] * bool(len(others)), values.sum()]
        return cells if filled >= stage else [""] * len(names)

    shifted = f" {'−' if trace.shift > 0 else '+'} {number(abs(trace.shift))}" if trace.shift else ""
    hints = [
        _dot_hint(p, row)
        + f";  exp({number(trace.scores[row])}{shifted}) = {number(trace.exponents[row])}" * (filled >= 2)
        + f";  ÷ {number(trace.Z)} = {number(trace.probabilities[row])}" * (filled >= 3)
        for row in rows
    ]
    hints += [msg("The exact sum over the other {others:,} words.", others=len(others))] * bool(len(others))
    about_sum = msg("Z = {Z} is the sum over all {size:,} words.", Z=number(trace.Z), size=len(p.words))
    hints += [about_sum if filled >= 2 else ""]
    chance = f"P(w | {p.condition})"
    columns = {
        WORD: names,
        _score_heading(p): scores,
        msg("exp(score)"): summed(trace.exponents, 2),
        chance: summed(trace.probabilities, 3),
    }
    return f'<div class="wv-even">{html_table(columns, [chance], colours=p.colours(rows), hints=hints)}</div>'


def sampling_columns(p: Prediction, filled: int) -> str:
    trace = p.trace
    assert isinstance(trace, SamplingTrace)
    rows, blank = trace.rows.tolist(), [""] * len(trace.rows)
    columns = {
        WORD: [p.words[row] for row in rows] + [SUM],
        msg("role"): [msg("true word"), *[msg("negative sample")] * (len(rows) - 1), ""],
        _score_heading(p): [*trace.scores, ""],
        SIGMOID: [*(trace.sigmoids if filled >= 2 else blank), ""],
        msg("loss"): [*trace.losses, trace.loss] if filled >= 3 else [*blank, ""],
    }
    hints = [
        _dot_hint(p, row)
        + f";  1 / (1 + exp({number(-trace.scores[i])})) = {number(trace.sigmoids[i])}" * (filled >= 2)
        + f";  −log({'1 − ' * bool(i)}{number(trace.sigmoids[i])}) = {number(trace.losses[i])}"
        * (filled >= 3)
        for i, row in enumerate(rows)
    ]
    table = html_table(columns, [SIGMOID], colours=p.colours(rows), hints=[*hints, ""])
    return f'<div class="wv-even">{table}</div>'


def noise_table(p: Prediction, counts: np.ndarray, noise: np.ndarray) -> str:
    assert isinstance(p.trace, SamplingTrace)
    rows, drawn = p.shown(), np.bincount(p.trace.rows[1:], minlength=len(p.words))
    others = np.setdiff1d(np.arange(len(p.words)), rows)
    chance = msg("noise probability")
    values = {msg("count"): counts, msg("count^¾"): counts**0.75, chance: noise, msg("times sampled"): drawn}
    columns: dict[str, list] = {WORD: _names(p, rows)}
    columns |= {
        name: [*cells[rows], *[cells[others].sum()] * bool(len(others))] for name, cells in values.items()
    }
    return html_table(columns, [chance], colours=p.colours(rows))


def lookup(p: Prediction, V: np.ndarray, picked: Sequence[int]) -> str:
    """The one-hot row beside V, and U."""
    rows, digits = p.shown(*picked), 2 if V.shape[1] <= 3 else None
    names, dims = [p.words[row] for row in rows], [str(d + 1) for d in range(V.shape[1])]
    marked = {rows.index(row): p.input_colour for row in picked}
    largest = float(max(np.abs(V).max(), np.abs(p.U).max()))
    ones = np.bincount(picked, minlength=len(V))[rows, None].astype(float)
    parts = [
        heatmap(ones, names, ["x"], msg("one-hot"), 0, colours=marked),
        heatmap(V[rows], [""] * len(rows), dims, "V", digits, largest, marked),
        heatmap(p.U[rows], names, dims, "U", digits, largest, p.colours(rows)),
    ]
    cut = msg("{listed} of the {size:,} rows are shown.", listed=len(rows), size=len(V))
    return side_by_side(*parts) + note(cut) * (len(rows) < len(V))


def loss_curve(p: Prediction) -> str:
    """-log P, with this prediction and a blind guess on it."""
    assert isinstance(p.trace, SoftmaxTrace)
    chance, loss, blind = (
        float(p.trace.probabilities[p.trace.target]),
        p.trace.loss,
        float(np.log(len(p.words))),
    )
    top = max(loss, blind) * 1.25

    def at(probability: float, value: float) -> str:
        return f"{50 + 480 * probability:.1f} {300 - 280 * value / top:.1f}"

    def dot(probability: float, value: float, colour: str, label: str, lift: int) -> str:
        side = 'x="-12" text-anchor="end"' if probability > 0.6 else 'x="12"'
        return (
            f'<g transform="translate({at(probability, value)})"><circle r="6" fill="{colour}"/><text '
            f'{side} y="{lift}" font-weight="600" style="fill:{colour}">{escape(label)}</text></g>'
        )

    curve = "L".join(at(np.exp(-value), value) for value in np.linspace(0, 1, 80) ** 2 * top)
    ticks = "".join(
        f'<text x="{50 + 480 * x}" y="318" text-anchor="middle">{x:g}</text>' for x in (0, 0.25, 0.5, 0.75, 1)
    )
    heights = (0, 0.5, 1) if top < 1000 else (0, 1)  # a long number would run into the axis's name
    ticks += "".join(
        f'<text x="44" y="{304 - 280 * y}" text-anchor="end">{amount(top * y, 2)}</text>' for y in heights
    )
    across, up = escape(msg("probability given to the true word")), escape(msg("loss J"))
    return (
        '<svg class="wv-drawing" viewBox="0 0 560 350" font-size="14" style="max-height:24em">'
        f'<path d="M50 15V300H535" fill="none" stroke="#888"/><path d="M{curve}" fill="none" '
        f'stroke="{NEUTRAL}" stroke-width="2.5"/>{ticks}'
        f'<text x="290" y="340" text-anchor="middle">{across}</text>'
        f'<text transform="translate(12 160) rotate(-90)" text-anchor="middle">{up}</text>'
        + dot(
            1 / len(p.words),
            blind,
            NEUTRAL,
            msg("uniform guess: log {size} = {blind:.2f}", size=len(p.words), blind=blind),
            10 if blind <= loss < 10 * blind else -10,
        )
        + dot(
            chance,
            loss,
            p.target_colour,
            msg("now: P = {chance}, J = {loss}", chance=number(chance), loss=number(loss)),
            -10 if loss >= blind else 6,
        )
        + "</svg>"
    )


def _plane(p: Prediction) -> tuple[Plane, np.ndarray]:
    flat, axes = projection_2d(np.vstack([p.U[p.shown()], p.v, p.trace.grad_v]))
    return Plane(axes=axes), flat


def centre_gradient(p: Prediction) -> str:
    (plane, flat), trace = _plane(p), p.trace
    U, gradient, target = p.U @ flat, trace.grad_v @ flat, trace.target
    if isinstance(trace, SoftmaxTrace):
        plane.arrow(ORIGIN, U[target], p.target_colour, msg("observed: u({word})", word=p.words[target]))
        plane.arrow(ORIGIN, trace.expected @ flat, NEUTRAL, msg("expected"))
        plane.gap(U[target], trace.expected @ flat, GRADIENT, msg("expected − observed"))
    else:  # the terms, laid head to tail
        plane.arrow(ORIGIN, gradient, GRADIENT, msg("sum: the gradient"), dashed=True)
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
        msg(
            "Rings are outside vectors u. Green arrows are the negative gradients −∂J/∂u, along which "
            "they will move."
        )
    )


def movement(p: Prediction, inputs: Sequence[int], states: Sequence[State], after: State) -> str:
    """Old and new vectors, and the trails that led there."""
    rows, before = p.shown(*inputs), states[-1]
    flat, axes = projection_2d(np.vstack([after.V[rows], after.U[rows]]))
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
    key = msg("Dots are vectors v and rings are vectors u. Green arrows are this update.")
    return plane.svg() + note(
        sentences(key, msg("Lines show where the vectors have moved so far.") if len(states) > 1 else None)
    )


def weight_curve(x: float, x_max: float) -> str:
    end = 1.3 * max(x, x_max)

    def at(count: float) -> str:
        return f"{50 + 480 * count / end:.1f} {300 - 260 * cell_weight(count, x_max):.1f}"

    curve = "L".join(map(at, sorted([*np.linspace(0, 1, 80) ** 2 * end, x_max])))
    ticks = "".join(
        f'<text x="{50 + 480 * tick / end:.1f}" y="318" text-anchor="middle">{amount(tick)}</text>'
        for tick in (0, x_max / 2, x_max)
    )
    ticks += "".join(f'<text x="44" y="{304 - 260 * y}" text-anchor="end">{y:g}</text>' for y in (0, 0.5, 1))
    across, up = escape(msg("co-occurrence count X")), escape(msg("weight f(X)"))
    side = 'x="-10" y="-12" text-anchor="end"' if x > 0.5 * end else 'x="12" y="14"'
    return (
        '<svg class="wv-drawing" viewBox="0 0 560 350" font-size="14" style="max-height:24em">'
        f'<path d="M50 15V300H535" fill="none" stroke="#888"/>{ticks}'
        f'<path d="M{curve}" fill="none" stroke="{NEUTRAL}" stroke-width="2.5"/>'
        f'<text x="290" y="340" text-anchor="middle">{across}</text>'
        f'<text transform="translate(12 160) rotate(-90)" text-anchor="middle">{up}</text>'
        f'<g transform="translate({at(x)})"><circle r="6" fill="{OUTSIDE}"/><text {side} font-weight="600" '
        f'style="fill:{OUTSIDE}">f({number(x)}) = {number(float(cell_weight(x, x_max)))}</text></g></svg>'
    )
