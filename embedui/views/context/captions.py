"""What the Context page concludes from its numbers."""

import numpy as np

from embedcore.context.clustering import NearestNeighbourAccuracy
from embedcore.evaluation.intervals import accuracy_difference, wilson
from embedcore.messages import msg, sentences
from embedui.figures.numbers import same_as_shown
from embedui.frame.escaping import quoted

ENOUGH_LABELLED = 10


def about_one_point(word: str, uses: int, points: int) -> str:
    if points == 1:
        return msg(
            "Skip-gram gives all {uses} uses of {word} **one point**, whatever each of them means.",
            uses=uses,
            word=quoted(word),
        )
    return msg(
        "Skip-gram gives the {uses} uses of {word} **{points} points**: one for each spelling.",
        uses=uses,
        word=quoted(word),
        points=points,
    )


def about_spread(cosine: float, share: float) -> str:
    """`cosine` is the mean over pairs of uses, and `share` the picture's part of their variance."""
    if not share:
        return msg("Here all the uses have the same vector.")
    return msg(
        "Two uses have a cosine of **{cosine:.2f}** on average. The picture shows {share:.0%} of how they "
        "vary.",
        cosine=cosine,
        share=share,
    )


def about_agreement(found: NearestNeighbourAccuracy | None) -> str:
    if found is None:
        return ""
    low, high = wilson(found.right, found.total)
    chance = found.by_chance / found.total
    numbers = msg(
        "{total} labelled uses share their sense with another. For **{share:.0%}** of them the nearest "
        "labelled use is such a one; chance gives {chance:.0%}.",
        total=found.total,
        share=found.right / found.total,
        chance=chance,
    )
    if found.total < ENOUGH_LABELLED:
        return sentences(numbers, msg("They are too few to go by."))
    if low > chance:
        return sentences(numbers, msg("So these vectors follow the senses."))
    if high < chance:
        return sentences(numbers, msg("So something other than sense decides where they lie."))
    return sentences(numbers, msg("That is no clear difference."))


def about_pair(first: float, last: float, floor: tuple[float, float]) -> str:
    """The cosine in the input table and at the top layer, where `floor` spans 90% of random pairs."""
    values = {"first": first, "last": last}
    if same_as_shown(first, last, 2):
        change = msg("The cosine is {last:.2f} at the top, as in the input table.", **values)
    elif last < first:
        change = msg(
            "The cosine falls from {first:.2f} in the input table to **{last:.2f}** at the top.", **values
        )
    else:
        change = msg(
            "The cosine rises from {first:.2f} in the input table to **{last:.2f}** at the top.", **values
        )
    low, high, seen = (round(value, 2) for value in (*floor, last))
    if seen > high:
        verdict = msg("So the two uses are more alike than random words.")
    elif seen < low:
        verdict = msg("So the two uses are less alike than random words.")
    else:
        verdict = msg("So the two uses are no more alike than random words can be.")
    band = msg(
        "There, nine in ten pairs of random words lie from {low:.2f} to {high:.2f}.", low=low, high=high
    )
    return sentences(change, band, verdict)


def about_gain(first: str, second: str, ours: np.ndarray, theirs: np.ndarray) -> str:
    """The arrays say which of the same uses each method labelled correctly."""
    gap = accuracy_difference(ours, theirs)
    low, high = sorted(100 * abs(end) for end in (gap.low, gap.high))
    values = {"first": first, "second": second, "gap": 100 * abs(gap.value), "low": low, "high": high}
    if (ours == theirs).all():
        return msg("**{first}** gets just the same uses right as **{second}**.", **values)
    if gap.sign > 0:
        return msg(
            "**{first}** is {gap:.0f} points ahead of **{second}** ({low:.0f} to {high:.0f}).", **values
        )
    if gap.sign < 0:
        return msg("**{first}** is {gap:.0f} points behind **{second}** ({low:.0f} to {high:.0f}).", **values)
    return msg("Chance could explain the gap between **{first}** and **{second}**.", **values)
