"""The stability view's captions, as pure functions of the numbers."""

import numpy as np

from embedcore.evaluation.stability import MIN_VALUES, Stability, prediction_interval
from embedcore.evaluation.units.selection import MIN_UNITS, Units, about_units
from embedcore.messages import msg, msg_n, sentences
from embedui.figures.numbers import fixed
from embedui.frame.escaping import quoted

STABLE_SHARE = 0.8
MAX_NAMED = 6
NO_TEXT = msg(
    "These vectors came without their text, so they cannot be retrained to measure their stability. "
    "Choose a run that was trained in this app."
)


def about_too_few(units: Units) -> str:
    cause = msg_n(
        "This corpus has only {count} independent unit, and resampling needs at least {least}.",
        "This corpus has only {count} independent units, and resampling needs at least {least}.",
        units.total,
        least=MIN_UNITS,
    )
    if units.is_running[0]:
        return sentences(cause, msg("It has too few documents, and is too short to cut into more blocks."))
    return sentences(
        cause, msg("Add documents, or under Settings choose another unit or cut the text into blocks.")
    )


def about_resampling(units: Units, name: str) -> str:
    drawn = msg(
        "Each retraining uses a bootstrap sample: {count:,} units, drawn with replacement.", count=units.total
    )
    return sentences(about_units(units, [name]), drawn)


def about_stable_neighbours(word: str, found: Stability) -> str:
    rounds, stable = (
        len(found.cosines),
        sum(times >= STABLE_SHARE * len(found.cosines) for times in found.times_kept),
    )
    values = {"word": quoted(word), "k": len(found.nearest), "share": STABLE_SHARE, "rounds": rounds}
    verdict = msg(
        "**{steady} of {k}** neighbours of {word} are stable: they remain among its nearest in at least"
        " {share:.0%} of the {rounds} retrainings.",
        steady=stable,
        **values,
    )
    missing = msg(
        "In {missing} of the retrainings the word fell under the minimum count, and so had no neighbours.",
        missing=found.missing,
    )
    names = [quoted(name) for name, _ in found.newcomers[:MAX_NAMED]] + ["…"] * (
        len(found.newcomers) > MAX_NAMED
    )
    newcomers = msg(
        "These words are not in the table, but are among the nearest neighbours in most "
        "retrainings: {words}.",
        words=names,
    )
    return sentences(verdict, missing if found.missing else None, newcomers if names else None)


def about_cosine(word: str, other: str, cosine: float, again: np.ndarray) -> str:
    known, values = int(np.sum(~np.isnan(again))), {"word": quoted(word), "other": quoted(other)}
    own = msg("In this run {word} and {other} have a cosine of {cosine}.", cosine=fixed(cosine, 2), **values)
    if not (ends := prediction_interval(again)):
        why = msg(
            "Both words are in only {known} of the retrainings. An interval needs {least}.",
            least=MIN_VALUES,
            known=known,
        )
        return sentences(own, why)
    low, high, seen = (round(float(value), 2) for value in (*ends, cosine))
    spread = msg(
        "In 95% of retrainings, expect a cosine between **{low} and {high}**.",
        low=fixed(low, 2),
        high=fixed(high, 2),
    )
    some = msg("The interval rests on the {known} retrainings that have both words.", known=known)
    apart = msg(
        "This run lies outside the interval. That can happen by chance, and also because each bootstrap"
        " sample lacks about a third of the corpus."
    )
    is_inside = low <= seen <= high
    return sentences(own, spread, some if known < len(again) else None, None if is_inside else apart)
