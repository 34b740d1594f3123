"""What random, frozen and fine-tuned starts show."""

from __future__ import annotations

from typing import TYPE_CHECKING

from embedcore.evaluation.intervals import steady_lead
from embedcore.messages import msg, sentences
from embedui.widgets.shared_captions import about_transfer_gain

if TYPE_CHECKING:  # importing it loads torch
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
    if all(steady_lead(curve.runs(best, size), rival) > 0 for rival in rivals):
        return BEST[best]
    return msg("At that size no start clearly beats both the others.")


def about_transfer(curve: Transfer, places_words: bool) -> str:
    """`places_words` is false of vectors in which no word is like another."""
    few, most = min(curve.sizes, key=lambda size: abs(size - FEW)), curve.sizes[-1]
    helped = places_words and steady_lead(curve.runs("frozen", few), curve.runs("random", few)) > 0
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
