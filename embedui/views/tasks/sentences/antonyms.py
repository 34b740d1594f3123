"""What pairs of opposites show under two objectives."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from embedcore.messages import msg, msg_n, sentences
from embedcore.methods.registry import METHODS
from embedcore.vectors.vectors import Vectors
from embedui.figures.numbers import same_as_shown
from embedui.frame.escaping import plain

NEAR = 0.1  # of the vocabulary: a word that ranks within it is near


class Contrast(NamedTuple):
    """One pair, in the other vectors and in the classifier's."""

    before: float  # cosine
    after: float
    was_near: bool
    leans_apart: bool  # whether its two words push for different labels


def is_from_contexts(vectors: Vectors) -> bool:
    return vectors.origin.method in METHODS and not vectors.is_orthogonal


def about_pairs(pairs: Sequence[Contrast], label: str, from_contexts: bool, frozen: bool) -> str:
    before, after = np.mean([(pair.before, pair.after) for pair in pairs], axis=0)
    means = msg_n(
        "For the one pair that both know, the cosine is **{before:.2f}** in {label} and **{after:.2f}** in "
        "the classifier.",
        "Over the {count} pairs that both know, the mean cosine is **{before:.2f}** in {label} and "
        "**{after:.2f}** in the classifier.",
        len(pairs),
        before=before,
        after=after,
        label=plain(label),
    )
    if frozen:
        return sentences(means, msg("The classifier's vectors are frozen, so the task has not moved them."))
    if same_as_shown(before, after, 2):
        return sentences(means, msg("The two agree."))
    if after > before:
        return sentences(means, msg("So these words are nearer in the classifier, not further apart."))
    if round(after, 2) >= 0 or not _mostly([pair.leans_apart for pair in pairs]):
        return sentences(
            means,
            msg("So they are less alike in the classifier, but the task has not made opposites of them."),
        )
    apart = msg("They mostly push for different labels, which drives them apart.")
    if not from_contexts or not _mostly([pair.was_near for pair in pairs]):
        return sentences(means, apart)
    return sentences(
        means,
        msg("Such words fit the same contexts, which draws them together."),
        apart,
        msg(
            "Meaning is whatever the objective needs, so a word's neighbours tend to be any words that lean "
            "to the same label."
        ),
    )


def _mostly(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)
