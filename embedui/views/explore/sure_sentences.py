"""What "How sure?" concludes."""

import numpy as np

from embedcore.evaluation.resampling import FEWEST_UNITS, FEWEST_VALUES, Steadiness, Units, interval
from embedcore.messages import msg, msg_n, sentences
from embedui.figures.numbers import fixed
from embedui.frame.literal import quoted

STEADY = 0.8
MAX_NAMED = 6
NO_TEXT = msg(
    "These vectors came without their text, so they cannot be retrained, and nothing here can say how sure "
    "they are. Choose a run that was trained in this app."
)


def about_too_few(units: Units) -> str:
    if units.block_tokens is None:
        return msg(
            "This text has {count} documents, and resampling takes at least {least}. With fewer, the result "
            "would depend on which one is left out. Add documents, or cut the text into blocks.",
            count=units.count,
            least=FEWEST_UNITS,
        )
    return msg_n(
        "This text has too few documents to resample, and makes only {count} long block where {least} are "
        "needed. Use more text, or text in {least} documents or more.",
        "This text has too few documents to resample, and makes only {count} long blocks where {least} are "
        "needed. Use more text, or text in {least} documents or more.",
        units.count,
        least=FEWEST_UNITS,
    )


def about_drawing(units: Units) -> str:
    if units.block_tokens is None:
        return msg(
            "Each retraining draws {count:,} documents with replacement.",
            count=units.count,
        )
    return sentences(
        msg("The text came as one document.") if units.documents == 1 else None,
        msg(
            "It is cut into {count:,} blocks of about {tokens:,} tokens. Each retraining draws as many with "
            "replacement. Blocks of one document resemble each other, so other documents could differ by "
            "more.",
            count=units.count,
            tokens=units.block_tokens,
        ),
    )


def about_staying(word: str, found: Steadiness) -> str:
    rounds, steady = len(found.cosines), sum(times >= STEADY * len(found.cosines) for times in found.stays)
    values = {"word": quoted(word), "k": len(found.nearest), "share": STEADY, "rounds": rounds}
    verdict = msg(
        "Neighbours of {word} that stay among its nearest in at least {share:.0%} of the {rounds} "
        "retrainings: **{steady} of {k}**.",
        steady=steady,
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
    if not (ends := interval(again)):
        why = msg(
            "An interval takes {least} retrainings with both words, and that is so in {known}.",
            least=FEWEST_VALUES,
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
