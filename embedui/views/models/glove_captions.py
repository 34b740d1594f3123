"""What the views of GloVe conclude."""

import math
from collections.abc import Mapping, Sequence

from embedcore.evaluation.intervals import Difference
from embedcore.experiments.glove import CountDistribution, GloveFit, Ratios
from embedcore.messages import msg, sentences
from embedcore.trace.glove import cell_weight
from embedui.figures.numbers import amount, number, same_as_shown, share
from embedui.frame.escaping import quoted
from embedui.widgets.glove_fit import is_insignificant

SMALL_CORPUS = 100_000_000  # tokens; the paper's smallest had a billion


def ratio_verdict(ratios: Ratios, k: int, first: str, second: str) -> str:
    """A table cell: which of the two words context word `k` goes with."""
    if not ratios.counts[:, k].any():
        return msg("near neither")
    if lean := ratios.lean(k):
        return msg("goes with {word}", word=first if lean > 0 else second)
    low, high = ratios.interval(k)
    return msg("about even") if low >= 0.5 and high <= 2 else msg("no clear lean")


def about_ratios(ratios: Ratios, listed: Mapping[int, str], first: str, second: str) -> str:
    """`listed` names the table's words."""
    sides = []
    for lean, word in ((1, first), (-1, second)):
        own = [quoted(name) for k, name in listed.items() if ratios.lean(k) == lean]
        if own and lean > 0:
            sides.append(
                msg(
                    "Ratios clearly above 1 mark the company of {word}: {words}.",
                    word=quoted(word),
                    words=own,
                )
            )
        elif own:
            sides.append(
                msg(
                    "Ratios clearly below 1 mark the company of {word}: {words}.",
                    word=quoted(word),
                    words=own,
                )
            )
    if not sides:
        return msg(
            "Chance could explain every ratio here. The two keep like company, or the text is too short."
        )
    return sentences(*sides, _about_shared(ratios, listed))


def _about_shared(ratios: Ratios, listed: Mapping[int, str]) -> str | None:
    """Names a context word that is frequent near both words, so that its ratio is near 1."""
    k = max(listed, key=lambda k: ratios.probabilities(k).min())
    low, high = ratios.interval(k)
    if not 0.5 <= low <= high <= 2:
        return None
    return msg(
        "{word} stands near both, and in the ratio that cancels: it is {ratio}.",
        word=quoted(listed[k]),
        ratio=amount(ratios.ratio(k)),
    )


def about_rare_cells(spread: CountDistribution, x_max: float) -> str:
    rare = spread.values < 1
    if not rare.any():
        return msg("No cell here has a count between 0 and 1.")
    cells, weight = spread.share(rare), spread.share(rare, cell_weight(spread.values, x_max))
    shares = {"cells": share(cells), "weight": share(weight)}
    if shares["cells"] == shares["weight"]:
        return msg("Counts below 1 fill {cells} of the cells, and get as much of the weight.", **shares)
    return msg(
        "A rare pair's count is mostly luck. Counts below 1 fill **{cells}** of the cells that are not 0, "
        "and f gives them **{weight}** of the weight.",
        **shares,
    )


def about_common_cells(spread: CountDistribution, x_max: float) -> str:
    common = spread.values > x_max
    if not common.any():
        return msg(
            "The largest count, {largest}, does not pass {x_max:g}, so the cap holds no cell back.",
            largest=amount(spread.values[-1]),
            x_max=x_max,
        )
    return msg(
        "Counts above {x_max:g} fill {cells} of those cells. Weighted by their counts they would take "
        "**{uncapped}** of the weight; f gives them **{weight}**.",
        x_max=x_max,
        cells=share(spread.share(common)),
        uncapped=share(spread.share(common, spread.values)),
        weight=share(spread.share(common, cell_weight(spread.values, x_max))),
    )


def about_cell_weight(x: float, x_max: float) -> str:
    if x >= x_max:
        return msg("This count has reached {x_max:g}, so its weight is capped at 1.", x_max=x_max)
    return msg(
        "This count is under {x_max:g}, so the cell gets less than the full weight: the rarer a pair, the "
        "more of its count is luck.",
        x_max=x_max,
    )


def about_error(error: float) -> str:
    if same_as_shown(error, 0):
        return msg("The model already gives this cell's log count, to the digits shown.")
    if error > 0:
        return msg("The model's value is **too high**: the two meet less often than it says.")
    return msg("The model's value is **too low**: the two meet more often than it says.")


def about_slope(slope: float) -> str:
    if same_as_shown(slope, 0):
        return msg("g is 0 to the digits shown, so next to nothing will move.")
    if slope < 0:
        way = msg("g is negative, so each vector moves in the other's direction, and both biases rise.")
    else:
        way = msg("g is positive, so each vector moves against the other's direction, and both biases fall.")
    return sentences(way, msg("No other vector has a gradient."))


def about_cell_step(before: float, after: float, lr: float) -> str:
    if number(before) == number(after):
        return msg("The loss did not move, to the digits shown.")
    if after < before:
        return msg("The loss fell: the model is nearer to this cell's log count.")
    return msg("**The loss rose.** A step of α = {lr:g} overshot the log count.", lr=lr)


def about_fit(fit: GloveFit) -> str:
    whole, dots = fit.whole.correlation, fit.dots.correlation
    if math.isnan(whole) or math.isnan(dots):
        return msg("The counts, or the fitted values, are all the same, so there is no correlation to give.")
    measured = msg(
        "With its biases, the model's correlation with log X is **{whole:.2f}**. The dot product alone has "
        "{dots:.2f}.",
        whole=whole,
        dots=dots,
    )
    if is_insignificant(whole, fit.worth) or whole < 0:
        return sentences(measured, msg("So this run shows no sign of having fitted its counts."))
    if dots > whole or same_as_shown(whole, dots, 2):
        return sentences(measured, msg("So the biases add nothing to it here."))
    return sentences(measured, about_biases(fit))


def about_biases(fit: GloveFit) -> str | None:
    if math.isnan(fit.bias_correlation):
        return None
    return msg(
        "A word's bias has a correlation of {bias:.2f} with the log of its total count.",
        bias=fit.bias_correlation,
    )


def about_glove_vs_skipgram(gaps: Mapping[str, Difference], tokens: int) -> str:
    """Each gap is GloVe's score minus skip-gram's."""
    ahead, behind, level = ([name for name in gaps if gaps[name].sign == sign] for sign in (1, -1, 0))
    parts: Sequence[str | None] = [
        msg("**Skip-gram is ahead** by more than chance on {benchmarks}.", benchmarks=behind)
        if behind
        else None,
        msg("**GloVe is ahead** by more than chance on {benchmarks}.", benchmarks=ahead) if ahead else None,
        msg("Chance could explain the gap on {benchmarks}.", benchmarks=level) if level else None,
    ]
    size = msg(
        "This text has {tokens:,} tokens. GloVe's published results came from a billion and more.",
        tokens=tokens,
    )
    return sentences(*parts, size if behind and tokens < SMALL_CORPUS else None)
