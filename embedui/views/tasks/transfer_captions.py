"""Captions for transfer and multi-task learning."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from embedcore.evaluation.intervals import accuracy_difference, consistent_sign
from embedcore.evaluation.intrinsic import ENOUGH_PAIRS, Pair, Score, pair_cosines, rho_difference
from embedcore.messages import msg, sentences
from embedcore.vectors.vectors import Vectors
from embedui.widgets.shared_captions import about_transfer_gain

if TYPE_CHECKING:
    from embedcore.tasks.transfer import Transfer

FEW = 200
BEST = {
    "random": msg("At that size the random start does best."),
    "frozen": msg("At that size the frozen start does best."),
    "fine-tuned": msg("At that size the fine-tuned start does best."),
}


def about_best(curve: Transfer, size: int) -> str:
    best = max(curve.right, key=lambda start: curve.mean(start, size))
    rivals = (curve.runs(start, size) for start in curve.right if start != best)
    if all(consistent_sign(curve.runs(best, size), rival) > 0 for rival in rivals):
        return BEST[best]
    return msg("At that size no start clearly beats both the others.")


def about_transfer(curve: Transfer, places_words: bool) -> str:
    """`places_words` is false for orthogonal vectors, such as one-hot."""
    few, most = min(curve.sizes, key=lambda size: abs(size - FEW)), curve.sizes[-1]
    helped = places_words and consistent_sign(curve.runs("frozen", few), curve.runs("random", few)) > 0
    why = msg(
        "A random start knows only the words of its examples; trained vectors also place the words that no "
        "example held."
    )
    return sentences(
        about_transfer_gain(curve, few),
        why if helped else None,
        about_transfer_gain(curve, most) if most > few else None,
        about_best(curve, most),
    )


def about_meaning(
    scores: tuple[Score, Score],
    models: tuple[Vectors, Vectors],
    pairs: Sequence[Pair],
    benchmark: str = "WordSim-353",
) -> str | None:
    """Each tuple is (the task alone, the task with skip-gram). `pairs` are those scored."""
    alone, joint = (score["score"] for score in scores)
    if alone is None or joint is None:
        return None
    found = msg(
        "Trained by the task alone, the vectors score **{alone:.2f}** on {benchmark}. With skip-gram "
        "training the same matrix they score **{joint:.2f}**.",
        alone=alone,
        joint=joint,
        benchmark=benchmark,
    )
    if len(pairs) < ENOUGH_PAIRS:
        too_few = msg(
            "But the runs have only {pairs} pairs in common, too few to say which is better.",
            pairs=len(pairs),
        )
        return sentences(found, too_few)
    before, after = (pair_cosines(vectors, pairs) for vectors in models)
    sign = rho_difference(after, before, np.array([rating for _, _, rating in pairs])).sign
    if sign > 0:
        return sentences(found, msg("A task keeps only the distinctions that it needs."))
    if sign < 0:
        return sentences(found, msg("Here the task alone matches people's ratings better."))
    return sentences(found, msg("Chance could explain that gap."))


def about_cost(alone: np.ndarray, joint: np.ndarray) -> str:
    """The arrays say which test texts each run classifies correctly."""
    gap, values = accuracy_difference(joint, alone), {"alone": alone.mean(), "joint": joint.mean()}
    if gap.sign > 0:
        return msg("Skip-gram helps the task: accuracy rises from {alone:.1%} to {joint:.1%}.", **values)
    if gap.sign < 0:
        return msg(
            "Skip-gram costs the task something: accuracy falls from {alone:.1%} to {joint:.1%}.", **values
        )
    if not gap.value:
        return msg("Accuracy is {alone:.1%} either way.", alone=alone.mean())
    return msg("Accuracy goes from {alone:.1%} to {joint:.1%}, which chance could explain.", **values)
