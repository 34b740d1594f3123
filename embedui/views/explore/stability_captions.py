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
    "These vectors came without their text, so they cannot be retrained, and nothing here can say how sure "
    "they are. Choose a run that was trained in this app."
)


def about_too_few(units: Units) -> str:
    cause = msg_n(
        "This text has only {count} independent unit, and resampling needs at least {least}.",
        "This text has only {count} independent units, and resampling needs at least {least}.",
        units.total,
        least=MIN_UNITS,
    )
    if units.is_running[0]:
        return sentences(cause, msg("It has too few documents, and is too short to cut into more blocks."))
    return sentences(
        cause, msg("Add documents, or under Settings choose another unit or cut the text into blocks.")
    )


def about_resampling(units: Units, name: str) -> str:
    drawn = msg("Each retraining draws {count:,} units with replacement.", count=units.total)
    return sentences(about_units(units, [name]), drawn)


def about_stable_neighbours(word: str, found: Stability) -> str:
    rounds, stable = (
        len(found.cosines),
        sum(times >= STABLE_SHARE * len(found.cosines) for times in found.times_kept),
    )
    values = {"word": quoted(word), "k": len(found.nearest), "share": STABLE_SHARE, "rounds": rounds}
    verdict = msg(
        "Neighbours of {word} that stay among its nearest in at least {share:.0%} of the {rounds} "
        "retrainings: **{steady} of {k}**.",
        steady=stable,
        **values,
    )
    missing = msg(
        "In {missing} of them it fell under the minimum count, and so had no neighbours.",
        missing=found.missing,
    )
    names = [quoted(name) for name, _ in found.newcomers[:MAX_NAMED]] + ["…"] * (
        len(found.newcomers) > MAX_NAMED
    )
    newcomers = msg("Not in this list, but among the nearest in most retrainings: {words}.", words=names)
    return sentences(verdict, missing if found.missing else None, newcomers if names else None)


def about_cosine(word: str, other: str, cosine: float, again: np.ndarray) -> str:
    known, values = int(np.sum(~np.isnan(again))), {"word": quoted(word), "other": quoted(other)}
    own = msg("In this run {word} and {other} have a cosine of {cosine}.", cosine=fixed(cosine, 2), **values)
    if not (ends := prediction_interval(again)):
        why = msg(
            "An interval takes {least} retrainings with both words, and that is so in {known}.",
            least=MIN_VALUES,
            known=known,
        )
        return sentences(own, why)
    low, high, seen = (round(float(value), 2) for value in (*ends, cosine))
    spread = msg(
        "Expect 95% of retrainings between **{low} and {high}**.", low=fixed(low, 2), high=fixed(high, 2)
    )
    some = msg("That rests on the {known} that have both words.", known=known)
    apart = msg(
        "This run lies outside that. Its own cosine may be lucky or unlucky, and each resample lacks about a "
        "third of the text."
    )
    is_inside = low <= seen <= high
    return sentences(own, spread, some if known < len(again) else None, None if is_inside else apart)
