"""What a classifier's curves, confusions and baselines show."""

from collections.abc import Sequence

import numpy as np

from embedcore.evaluation.intervals import accuracy_difference, wilson
from embedcore.messages import msg, msg_n, sentences
from embedui.frame.escaping import quoted


def about_epoch(validation: Sequence[float], kept: int) -> str:
    """`validation` is the accuracy before training and after each epoch."""
    if not validation:
        return msg("There is no validation set, so the last epoch is kept.")
    if validation[kept] <= validation[0]:
        return msg(
            "No epoch did better on the validation texts than the untrained model. Epoch {epoch} (dotted) is "
            "kept.",
            epoch=kept,
        )
    if validation.count(validation[kept]) > 1:
        return msg(
            "Epoch {epoch} (dotted) is kept: of those that tie for best on the validation texts, it has the "
            "lowest loss.",
            epoch=kept,
        )
    return msg("Epoch {epoch} (dotted) did best on the validation texts, so it is kept.", epoch=kept)


def about_memorising(trained: float, validated: float | None, validation_texts: int) -> str | None:
    if validated is None:
        return None
    low, high = wilson(round(validated * validation_texts), validation_texts)
    scores = msg(
        "It scores {trained:.1%} on training texts and {validated:.1%} on validation texts.",
        trained=trained,
        validated=validated,
    )
    if trained > high:
        return sentences(scores, msg("The gap is what it has merely memorised."))
    if trained < low:
        return sentences(scores, msg("The validation texts are the easier ones for it."))
    return sentences(scores, msg("That is no clear sign of memorising."))


def about_accuracy(right: np.ndarray) -> str:
    low, high = wilson(int(right.sum()), len(right))
    return msg_n(
        "The bag of vectors scores **{accuracy:.1%}** on {count} test text (95% interval: {low:.1%} to "
        "{high:.1%}).",
        "The bag of vectors scores **{accuracy:.1%}** on {count:,} test texts (95% interval: {low:.1%} to "
        "{high:.1%}).",
        len(right),
        accuracy=right.mean(),
        low=low,
        high=high,
    )


def about_baseline(ours: np.ndarray, tfidf: np.ndarray) -> str:
    """From which test texts each gets right."""
    gap = accuracy_difference(ours, tfidf)
    points = 100 * abs(gap.value)
    if gap.sign > 0:
        return msg("It beats TF-IDF by {points:.1f} points, more than chance explains.", points=points)
    if gap.sign < 0:
        return msg("TF-IDF beats it by {points:.1f} points, more than chance explains.", points=points)
    if not gap.value:
        return msg("TF-IDF scores the same.")
    return msg("Chance could explain the {points:.1f} points between it and TF-IDF.", points=points)


def about_mistakes(confusion: np.ndarray, classes: Sequence[str]) -> str:
    wrong = confusion - np.diag(confusion.diagonal())
    if not wrong.any():
        return msg("It makes no mistake on the test texts.")
    commonest = np.argwhere(wrong == wrong.max())
    true, taken = (quoted(classes[i]) for i in commonest[0])
    if len(commonest) > 1:
        return msg(
            "{kinds:,} mistakes tie for commonest ({times:,} each). One takes {true} for {taken}.",
            kinds=len(commonest),
            times=wrong.max(),
            true=true,
            taken=taken,
        )
    return msg(
        "The commonest mistake ({times:,}) takes {true} for {taken}.",
        times=wrong.max(),
        true=true,
        taken=taken,
    )
