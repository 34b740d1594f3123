"""A class's ratings of word pairs as a benchmark: how well the class agrees with itself, and each model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from embedcore.classroom.questions import MAX_PAIRS, TOP_RATING, Key, Question, in_languages, one_line
from embedcore.errors import InputError
from embedcore.evaluation import intrinsic
from embedcore.evaluation.intervals import paired_bootstrap
from embedcore.evaluation.intrinsic import MIN_PAIRS, Pair, Score
from embedcore.io.safe_csv import rows_to_csv
from embedcore.messages import msg, sentences
from embedcore.vectors.vectors import Vectors

Words = Sequence[Sequence[str]]  # two for each pair


def ratings_question(pairs: Words, models: Sequence[str]) -> Question:
    """`models` are the ids of the vectors that will be scored."""
    if not MIN_PAIRS <= len({frozenset(pair) for pair in pairs}) == len(pairs) <= MAX_PAIRS:
        raise InputError("Give {least} to {most} different word pairs.", least=MIN_PAIRS, most=MAX_PAIRS)
    return Question(
        "ratings",
        in_languages(msg("How similar in meaning are these words?")),
        in_languages(msg("0 is unrelated, and {top} is the same meaning.", top=TOP_RATING)),
        [in_languages(one_line(" – ".join(pair))) for pair in pairs],
        about={"pairs": [list(pair) for pair in pairs], "vectors": list(models)},
    )


def mean_ratings(pairs: Words, ratings: np.ndarray) -> list[Pair]:
    """`ratings` is (students, pairs)."""
    return [(a, b, float(mean)) for (a, b), mean in zip(pairs, ratings.mean(axis=0), strict=True)]


def benchmark_csv(pairs: Words, ratings: np.ndarray) -> bytes:
    rows = [(a, b, round(mean, 6)) for a, b, mean in mean_ratings(pairs, ratings)]
    return rows_to_csv(["word1", "word2", "similarity"], rows)


def agreement(ratings: np.ndarray) -> Score:
    """The mean of Spearman's ρ between each student and the mean of the others.

    A student's own ratings are left out of the mean, or even random ratings would agree with it. The
    interval resamples the pairs, as a model's does.
    """
    students, pairs = ratings.shape
    if students < 2 or pairs < MIN_PAIRS:
        reason = msg("it needs 2 students and {pairs} pairs", pairs=MIN_PAIRS)
        return intrinsic.undefined(pairs, pairs, reason)
    others = (ratings.sum(axis=0) - ratings).round(9)  # ranked as their mean is

    def mean_rho(draws: np.ndarray) -> np.ndarray:
        rho = intrinsic.spearman(ratings[:, draws], others[:, draws])  # (students, draws)
        with np.errstate(invalid="ignore"):
            return np.nansum(rho, axis=0) / np.isfinite(rho).sum(axis=0)

    value, low, high = paired_bootstrap(mean_rho, pairs)
    if np.isnan(value):
        return intrinsic.undefined(pairs, pairs, msg("the ratings do not vary from pair to pair"))
    return Score(score=value, covered=pairs, built=0, total=pairs, interval=(low, high), reason=None)


@dataclass(frozen=True)
class ClassBenchmark:
    """All its scores are on the pairs that every model covers."""

    agreement: Score
    models: list[Score]
    total: int  # of pairs

    def key(self, labels: Sequence[str]) -> Key:
        named: Mapping[str, Score] = {
            msg("The class's own agreement"): self.agreement,
            **dict(zip(labels, self.models, strict=True)),
        }
        scores = [
            [in_languages(label), score["score"] or 0, in_languages(_written(score))]
            for label, score in named.items()
        ]
        title = msg("Spearman's ρ with the class's mean ratings (95% interval)")
        return Key(explanation=in_languages(self._about()), scores=scores, scores_title=in_languages(title))

    def _about(self) -> str:
        covered = self.agreement["covered"]
        method = msg(
            "The class's own agreement is the mean correlation between one student and the mean of the "
            "others. A model that reaches it ranks the pairs as well as a typical student does."
        )
        left_out = msg(
            "The scores use the {covered} of {total} pairs that every model has vectors for.",
            covered=covered,
            total=self.total,
        )
        few = msg(
            "With fewer than {enough} pairs, the intervals tend to be too narrow.",
            enough=intrinsic.ENOUGH_PAIRS,
        )
        return sentences(
            method,
            left_out if covered < self.total else None,
            few if MIN_PAIRS <= covered < intrinsic.ENOUGH_PAIRS else None,
        )


def _written(score: Score) -> str:
    if score["score"] is None or score["interval"] is None:
        return msg("undefined: {reason}", reason=score["reason"])
    low, high = score["interval"]
    return msg("{score:.2f} ({low:.2f} to {high:.2f})", score=score["score"], low=low, high=high)


def class_benchmark(pairs: Words, ratings: np.ndarray, models: Sequence[Vectors]) -> ClassBenchmark:
    if not len(ratings):
        raise InputError("Nobody has rated the pairs yet.")
    rated = mean_ratings(pairs, ratings)
    is_covered = [all(intrinsic.covers(model, pair) for model in models) for pair in rated]
    scores = [intrinsic.score_pairs(model, rated, models) for model in models]
    return ClassBenchmark(agreement(ratings[:, is_covered]), scores, len(pairs))
