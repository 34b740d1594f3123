"""What a classifier's test results say."""

from collections.abc import Sequence

import numpy as np

from embedcore.evaluation.intervals import accuracy_difference, wilson
from embedcore.messages import msg, msg_n, sentences
from embedui.frame.escaping import quoted
from embedui.widgets.scores import points_clause


def about_accuracy(right: np.ndarray) -> str:
    low, high = wilson(int(right.sum()), len(right))
    return msg_n(
        "The classifier scores **{accuracy:.1%}** on {count} test text (95% interval: "
        "{low:.1%} to {high:.1%}).",
        "The classifier scores **{accuracy:.1%}** on {count:,} test texts (95% interval:"
        " {low:.1%} to {high:.1%}).",
        len(right),
        accuracy=right.mean(),
        low=low,
        high=high,
    )


def about_baseline(ours: np.ndarray, tfidf: np.ndarray) -> str:
    """The arrays say which test texts each model classifies correctly."""
    gap = accuracy_difference(ours, tfidf)
    if gap.sign > 0:
        return msg(
            "It is significantly more accurate than the TF-IDF baseline ({gap}).", gap=points_clause(gap)
        )
    if gap.sign < 0:
        return msg(
            "It is significantly less accurate than the TF-IDF baseline ({gap}).", gap=points_clause(gap)
        )
    if not gap.value:
        return msg("The TF-IDF baseline scores the same.")
    return msg("Its difference from the TF-IDF baseline is not significant ({gap}).", gap=points_clause(gap))


def about_mistakes(confusion: np.ndarray, classes: Sequence[str]) -> str:
    wrong = confusion - np.diag(confusion.diagonal())
    if not wrong.any():
        return msg("The classifier makes no mistake on the test texts.")
    commonest = np.argwhere(wrong == wrong.max())
    true, taken = (quoted(classes[i]) for i in commonest[0])
    if len(commonest) > 1:
        return msg(
            "{kinds:,} mistakes tie for commonest (texts for each: {times:,}). One is to classify "
            "{true} as {taken}.",
            kinds=len(commonest),
            times=wrong.max(),
            true=true,
            taken=taken,
        )
    return msg(
        "The commonest mistake is to classify {true} as {taken} (texts: {times:,}).",
        times=wrong.max(),
        true=true,
        taken=taken,
    )


def about_report(low: np.ndarray, high: np.ndarray, classes: int) -> str:
    """The intervals of F1 minus the baseline's, for the classes that have test texts."""
    ahead, behind = int((low.round(3) > 0).sum()), int((high.round(3) < 0).sum())
    if ahead or behind:
        found = msg(
            "Classes whose F1 is significantly higher than the baseline's: {ahead:,}; significantly lower: "
            "{behind:,}. Chance alone does that to as many as one class in twenty.",
            ahead=ahead,
            behind=behind,
        )
    else:
        found = msg("No class's F1 differs significantly from the baseline's: every interval includes 0.")
    untested = msg_n(
        "{count:,} class has no test text, and is not listed.",
        "{count:,} classes have no test text, and are not listed.",
        classes - len(low),
    )
    return sentences(found, untested if classes > len(low) else None)
