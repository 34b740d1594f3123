"""Captions for transfer and multi-task learning."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from embedcore.evaluation.intervals import Difference, accuracy_difference, consistent_sign
from embedcore.evaluation.intrinsic import Score
from embedcore.messages import msg, sentences
from embedui.frame.escaping import plain, quoted
from embedui.widgets.scores import points_clause, rho_clause
from embedui.widgets.shared_captions import about_transfer_gain

if TYPE_CHECKING:
    from embedcore.tasks.transfer import Transfer

FEW = 200
MAX_NAMED = 8
BEST = {
    "random": msg("With that many examples, random initialisation does best."),
    "frozen": msg("With that many examples, the frozen vectors do best."),
    "fine-tuned": msg("With that many examples, the fine-tuned vectors do best."),
}


def about_best(curve: Transfer, size: int) -> str:
    best = max(curve.right, key=lambda start: curve.mean(start, size))
    rivals = (curve.runs(start, size) for start in curve.right if start != best)
    if all(consistent_sign(curve.runs(best, size), rival) > 0 for rival in rivals):
        return BEST[best]
    return msg("With that many examples, none of the three is significantly better than both the others.")


def about_transfer(curve: Transfer, places_words: bool) -> str:
    """`places_words` is false for orthogonal vectors, such as one-hot."""
    few, most = min(curve.sizes, key=lambda size: abs(size - FEW)), curve.sizes[-1]
    helped = places_words and consistent_sign(curve.runs("frozen", few), curve.runs("random", few)) > 0
    why = msg(
        "With random initialisation, the classifier learns only the words of its training examples. "
        "Pretrained vectors also represent words that are in no example."
    )
    return sentences(
        about_transfer_gain(curve, few),
        why if helped else None,
        about_transfer_gain(curve, most) if most > few else None,
        about_best(curve, most),
    )


def about_meaning(alone: Score, joint: Score, gap: Difference | None, benchmark: str) -> str | None:
    """Of the task alone, and with skip-gram. `gap` is joint − alone, or None if the word pairs are few."""
    if alone["score"] is None or joint["score"] is None:
        return None
    found = msg(
        "Trained by the first task alone, the word vectors score ρ = **{alone:.2f}** on {benchmark}, a "
        "benchmark of word similarity. When skip-gram trains the same embedding matrix too, they score "
        "**{joint:.2f}**.",
        alone=alone["score"],
        joint=joint["score"],
        benchmark=benchmark,
    )
    if gap is None:
        verdict = msg(
            "But the runs have only {pairs} word pairs in common, too few to say which is better.",
            pairs=alone["covered"],
        )
    elif gap.sign > 0:
        verdict = msg(
            "That gain is significant ({gap}): a task by itself teaches the vectors only the "
            "distinctions that its labels need.",
            gap=rho_clause(gap),
        )
    elif gap.sign < 0:
        verdict = msg(
            "Here the task alone matches the human ratings significantly better ({gap}).", gap=rho_clause(gap)
        )
    else:
        verdict = msg("That difference is not significant ({gap}).", gap=rho_clause(gap))
    return sentences(found, verdict)


def about_cost(alone: np.ndarray, joint: np.ndarray, added: str) -> str:
    """The arrays say which of the first task's test texts are classified correctly."""
    gap = accuracy_difference(joint, alone)
    if not gap.value:
        return msg(
            "The first task's accuracy is {alone:.1%} with or without {added}.",
            alone=alone.mean(),
            added=added,
        )
    values = {"alone": alone.mean(), "joint": joint.mean(), "added": added, "gap": points_clause(gap)}
    if gap.sign > 0:
        return msg(
            "With {added}, the first task's accuracy rises from {alone:.1%} to {joint:.1%} ({gap}).", **values
        )
    if gap.sign < 0:
        return msg(
            "With {added}, the first task's accuracy falls from {alone:.1%} to {joint:.1%} ({gap}).", **values
        )
    return msg(
        "With {added}, the first task's accuracy goes from {alone:.1%} to {joint:.1%}, which is not a "
        "significant change ({gap}).",
        **values,
    )


def about_second_task(label: str, classes: Sequence[str], right: tuple[np.ndarray, np.ndarray] | None) -> str:
    """`right` says which of its test texts get their label: trained alone, and with the first task."""
    what = msg(
        "The second task is **{task}**, with the classes {classes}. It has its own classifier, and "
        "shares only the embedding matrix with the first task.",
        task=plain(label),
        classes=[*map(quoted, classes[:MAX_NAMED]), *["…"] * (len(classes) > MAX_NAMED)],
    )
    if right is None:
        return sentences(
            what, msg("It cannot be scored, because it shares too many texts with the first task.")
        )
    alone, joint = right
    gap = accuracy_difference(joint, alone)
    scores = msg(
        "On {texts:,} of its test texts, which neither task trained on, its accuracy is **{joint:.1%}**"
        " when it is trained with the first task, and {alone:.1%} when it is trained alone.",
        texts=len(joint),
        joint=joint.mean(),
        alone=alone.mean(),
    )
    if gap.sign:
        return sentences(what, scores, msg("That difference is significant ({gap}).", gap=points_clause(gap)))
    return sentences(what, scores, msg("That difference is not significant ({gap}).", gap=points_clause(gap)))
