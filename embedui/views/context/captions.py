"""What the Context page concludes from its numbers."""

import numpy as np

from embedcore.context.clustering import UNUSUAL_SHARE, NearestNeighbourAccuracy, NearestUse
from embedcore.evaluation.intervals import accuracy_difference, wilson
from embedcore.messages import msg, sentences
from embedui.figures.numbers import same_as_shown
from embedui.frame.escaping import plain, quoted

ENOUGH_LABELLED = 10


def about_one_point(word: str, uses: int, points: int) -> str:
    if points == 1:
        return msg(
            "Skip-gram is a static embedding: it gives all {uses} uses of {word} **one vector**, "
            "whatever each use means.",
            uses=uses,
            word=quoted(word),
        )
    return msg(
        "Skip-gram is a static embedding: it gives the {uses} uses of {word} **{points} vectors**, one "
        "for each spelling.",
        uses=uses,
        word=quoted(word),
        points=points,
    )


def about_spread(cosine: float, share: float) -> str:
    """`cosine` is the mean over pairs of uses, and `share` the picture's part of their variance."""
    if not share:
        return msg("Here all the uses have the same vector.")
    return msg(
        "The mean cosine between two uses is **{cosine:.2f}**. The plot is a PCA projection, which "
        "keeps {share:.0%} of their variance.",
        cosine=cosine,
        share=share,
    )


def about_agreement(found: NearestNeighbourAccuracy | None) -> str:
    if found is None:
        return ""
    low, high = wilson(found.right, found.total)
    chance = found.by_chance / found.total
    numbers = msg(
        "Of the {total} sense-labelled uses whose sense occurs more than once, **{share:.0%}** have the"
        " same sense as their nearest labelled use. Chance would give {chance:.0%}.",
        total=found.total,
        share=found.right / found.total,
        chance=chance,
    )
    if found.total < ENOUGH_LABELLED:
        return sentences(numbers, msg("These uses are too few for a conclusion."))
    if low > chance:
        return sentences(numbers, msg("So these vectors carry information about the senses."))
    if high < chance:
        return sentences(
            numbers, msg("So something other than sense decides which uses are near each other.")
        )
    return sentences(numbers, msg("The difference from chance is not significant."))


def about_typed_use(found: NearestUse, sentence: str, colour: str) -> str:
    """`sentence` is that of the nearest use, and `colour` the name of its cluster or sense on the plot."""
    nearest = msg(
        "At the top layer, the nearest coloured use is {sentence}, with a cosine of {cosine:.2f}.",
        sentence=quoted(sentence),
        cosine=found.cosine,
    )
    if round(found.cosine, 2) >= round(found.usual, 2):
        return sentences(msg("Closest match: **{name}**.", name=plain(colour)), nearest)
    why = msg(
        "About {share:.0%} of the plotted uses have a cosine of {usual:.2f} or more with their own nearest "
        "use, so your use may have a sense or a word form that is rare or absent here.",
        share=1 - UNUSUAL_SHARE,
        usual=found.usual,
    )
    return sentences(msg("**No close match.**"), nearest, why)


def about_pair(first: float, last: float, floor: tuple[float, float]) -> str:
    """The cosine in the input table and at the top layer, where `floor` spans 90% of random pairs."""
    values = {"first": first, "last": last}
    if same_as_shown(first, last, 2):
        change = msg(
            "The cosine of the two uses is {last:.2f} at the top layer, as in the input embeddings.", **values
        )
    elif last < first:
        change = msg(
            "The cosine of the two uses falls from {first:.2f} in the input embeddings to "
            "**{last:.2f}** at the top layer.",
            **values,
        )
    else:
        change = msg(
            "The cosine of the two uses rises from {first:.2f} in the input embeddings to "
            "**{last:.2f}** at the top layer.",
            **values,
        )
    low, high, seen = (round(value, 2) for value in (*floor, last))
    if seen > high:
        verdict = msg("So the two uses are more alike than random words.")
    elif seen < low:
        verdict = msg("So the two uses are less alike than random words.")
    else:
        verdict = msg("So the two uses are about as similar as two random words.")
    band = msg(
        "At the top layer, 90% of pairs of random words have a cosine from {low:.2f} to {high:.2f}.",
        low=low,
        high=high,
    )
    return sentences(change, band, verdict)


def about_gain(first: str, second: str, ours: np.ndarray, theirs: np.ndarray) -> str:
    """The arrays say which of the same uses each method labelled correctly."""
    gap = accuracy_difference(ours, theirs)
    low, high = sorted(100 * abs(end) for end in (gap.low, gap.high))
    values = {"first": first, "second": second, "gap": 100 * abs(gap.value), "low": low, "high": high}
    if (ours == theirs).all():
        return msg("**{first}** labels exactly the same uses correctly as **{second}**.", **values)
    if gap.sign > 0:
        return msg(
            "**{first}** is {gap:.0f} percentage points ahead of **{second}** (confidence interval "
            "{low:.0f} to {high:.0f}).",
            **values,
        )
    if gap.sign < 0:
        return msg(
            "**{first}** is {gap:.0f} percentage points behind **{second}** (confidence interval"
            " {low:.0f} to {high:.0f}).",
            **values,
        )
    return msg("The difference between **{first}** and **{second}** is not significant.", **values)
