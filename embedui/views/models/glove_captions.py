"""What the views of GloVe conclude."""

import math
from collections.abc import Mapping, Sequence

from embedcore.evaluation.intervals import Difference
from embedcore.experiments.glove import MIN_COUNT, CountDistribution, GloveFit, Ratios
from embedcore.messages import msg, sentences
from embedcore.trace.glove import cell_weight
from embedui.figures.numbers import amount, number, same_as_shown, share
from embedui.frame.escaping import quoted
from embedui.widgets.glove_fit import is_insignificant

SMALL_CORPUS = 100_000_000  # tokens; the paper's smallest had a billion


def ratio_verdict(ratios: Ratios, k: int, first: str, second: str) -> str:
    """A table cell: the result of the test for context word `k`."""
    counts = ratios.counts[:, k]
    if not counts.any():
        return msg("near neither word")
    if counts.sum() < MIN_COUNT:
        return msg("too few to test")
    if lean := ratios.lean(k):
        return msg("likelier near {word}", word=first if lean > 0 else second)
    if not counts.all():
        return msg("only near {word}, not significant", word=first if counts[0] else second)
    low, high = ratios.interval(k)
    return msg("about equal") if low >= 0.5 and high <= 2 else msg("not significant")


def about_ratios(ratios: Ratios, listed: Mapping[int, str], first: str, second: str) -> str:
    """`listed` names the table's words."""
    above, below = (
        [quoted(name) for k, name in listed.items() if ratios.lean(k) == lean] for lean in (1, -1)
    )
    if not (above or below):
        return msg(
            "No ratio here is shown to differ from 1. The two words have similar contexts, or the corpus "
            "is too small."
        )
    return sentences(
        msg(
            "A ratio significantly above 1 marks a typical context of {word}: {words}.",
            word=quoted(first),
            words=above,
        )
        if above
        else None,
        msg(
            "A ratio significantly below 1 marks a typical context of {word}: {words}.",
            word=quoted(second),
            words=below,
        )
        if below
        else None,
        _about_shared(ratios, listed),
    )


def about_one_sided(ratios: Ratios, listed: Mapping[int, str], first: str, second: str) -> str | None:
    """Why the first row with counts like 11 and 0 is not significant."""
    for k, name in listed.items():
        counts = ratios.counts[:, k]
        if counts.sum() >= MIN_COUNT and not counts.all() and not ratios.lean(k):
            side = int(counts.argmax())
            return msg(
                "{word} occurs {times:,} times near {side} and never near the other word. That is still not"
                " significant: {side} has {share} of the two words' context tokens, and repeats within one "
                "sentence are not independent evidence.",
                word=quoted(name),
                times=int(counts[side]),
                side=quoted((first, second)[side]),
                share=share(ratios.totals[side] / ratios.totals.sum()),
            )
    return None


def _about_shared(ratios: Ratios, listed: Mapping[int, str]) -> str | None:
    """Names a context word that is frequent near both words, so that its ratio is near 1."""
    k = max(listed, key=lambda k: ratios.probabilities(k).min())
    low, high = ratios.interval(k)
    if not 0.5 <= low <= high <= 2:
        return None
    return msg(
        "{word} occurs near both words, so its two probabilities largely cancel: the ratio is {ratio}.",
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
        return msg(
            "Counts below 1 make up {cells} of the non-zero cells, and get the same share of the weight.",
            **shares,
        )
    return msg(
        "A rare pair's count is noisy. Counts below 1 make up **{cells}** of the non-zero cells, and f "
        "gives them **{weight}** of the weight.",
        **shares,
    )


def about_common_cells(spread: CountDistribution, x_max: float) -> str:
    common = spread.values > x_max
    if not common.any():
        return msg(
            "The largest count, {largest}, does not exceed x_max = {x_max:g}, so no weight is capped.",
            largest=amount(spread.values[-1]),
            x_max=x_max,
        )
    return msg(
        "Counts above {x_max:g} make up {cells} of the non-zero cells. Weighted by count they would get"
        " **{uncapped}** of the weight; f gives them **{weight}**.",
        x_max=x_max,
        cells=share(spread.share(common)),
        uncapped=share(spread.share(common, spread.values)),
        weight=share(spread.share(common, cell_weight(spread.values, x_max))),
    )


def about_cell_weight(x: float, x_max: float) -> str:
    if x >= x_max:
        return msg("This count has reached x_max = {x_max:g}, so its weight is capped at 1.", x_max=x_max)
    return msg(
        "This count is under x_max = {x_max:g}, so its weight is less than 1: the rarer a pair, the "
        "noisier its count.",
        x_max=x_max,
    )


def about_error(error: float) -> str:
    if same_as_shown(error, 0):
        return msg("The model already gives this cell's log count, to the digits shown.")
    if error > 0:
        return msg(
            "The fitted value is **too high**: the two words co-occur less often than the model predicts."
        )
    return msg("The fitted value is **too low**: the two words co-occur more often than the model predicts.")


def about_slope(slope: float) -> str:
    if same_as_shown(slope, 0):
        return msg("The common factor g is 0 to the digits shown, so the parameters will hardly change.")
    if slope < 0:
        way = msg(
            "The common factor g is negative, so each vector moves in the other's direction, and "
            "both biases rise."
        )
    else:
        way = msg(
            "The common factor g is positive, so each vector moves against the other's direction,"
            " and both biases fall."
        )
    return sentences(way, msg("No other vector has a gradient."))


def about_cell_step(before: float, after: float, lr: float) -> str:
    if number(before) == number(after):
        return msg("The loss did not change, to the digits shown.")
    if after < before:
        return msg("The loss fell: the fitted value is closer to this cell's log count.")
    return msg("**The loss rose.** With α = {lr:g}, the update overshot the log count.", lr=lr)


def about_fit(fit: GloveFit) -> str:
    whole, dots = fit.whole.correlation, fit.dots.correlation
    if math.isnan(whole) or math.isnan(dots):
        return msg("The counts, or the fitted values, are all the same, so the correlation is undefined.")
    measured = msg(
        "With the bias terms, the fitted values have a correlation of **{whole:.2f}** with log X. The "
        "dot product alone has {dots:.2f}.",
        whole=whole,
        dots=dots,
    )
    if is_insignificant(whole, fit.worth) or whole < 0:
        return sentences(measured, msg("So this run shows no sign of having fitted its counts."))
    if dots > whole or same_as_shown(whole, dots, 2):
        return sentences(measured, msg("So the bias terms do not improve the correlation here."))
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
        msg("**Skip-gram is ahead** by a significant margin on {benchmarks}.", benchmarks=behind)
        if behind
        else None,
        msg("**GloVe is ahead** by a significant margin on {benchmarks}.", benchmarks=ahead)
        if ahead
        else None,
        msg("The difference on {benchmarks} is not significant.", benchmarks=level) if level else None,
    ]
    size = msg(
        "This corpus has {tokens:,} tokens. GloVe's published results came from a billion tokens or more.",
        tokens=tokens,
    )
    return sentences(*parts, size if behind and tokens < SMALL_CORPUS else None)
