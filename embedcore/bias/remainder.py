"""What debiasing leaves (Gonen and Goldberg, 2019): the words that were most biased still cluster."""

import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from embedcore.bias import citations
from embedcore.bias.catalogue import Pair
from embedcore.bias.debiasing import (
    NEUTRALISED,
    TREATMENT,
    asked_pairs,
    find_direction,
    neutralise,
    require_room_when_dense,
    written_pairs,
)
from embedcore.bias.results import COLOURS, BiasResult, Column
from embedcore.bias.word_sets import some
from embedcore.evaluation.intervals import wilson
from embedcore.maps.paper_result import Shown
from embedcore.messages import msg, sentences
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.resources.threads import single_threaded_blas
from embedcore.training.settings import SEED, Spec
from embedcore.vectors.alignment import Pairs
from embedcore.vectors.linalg import nearest_rows, unit_rows
from embedcore.vectors.queries import TIE, NoAnswer
from embedcore.vectors.row_order import leading_rows
from embedcore.vectors.vectors import VECTORS, Vectors, rows_among, unit_vectors
from embedcore.vectors.word_table import dense

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CANDIDATES = 50_000  # the most frequent words, as in the paper
FEWEST, NEIGHBOURS, RANDOM_DIRECTIONS, STARTS = 5, 10, 9, 10
WORDS = Spec(
    msg("Words on each side"),
    msg("How many of the most biased words to take from each end of the direction."),
    int,
    500,
    low=FEWEST,
    high=2000,
)
RANK_BY = Spec(
    msg("Choose the words by"),
    msg(
        "Gonen and Goldberg rank words by one pair, she − he. The other choice is the direction that is "
        "removed."
    ),
    str,
    "pair",
    choices=("pair", "direction"),
)
MAP_AXES = (msg("first principal component"), msg("second principal component"))
STAGES = (msg("Before debiasing"), msg("After debiasing"))


class Separation(NamedTuple):
    """How well one set of vectors tells the two sides apart."""

    accuracy: float  # of k-means with two clusters, from 0.5 to 1
    neighbours: float  # the share of a word's nearest neighbours, among these words, that are of its side
    projections: np.ndarray  # (words,) cosines with the direction
    points: np.ndarray  # (words, 2) principal components


@dataclass(frozen=True, eq=False, repr=False)
class RemainingBias(BiasResult):
    """The result of `remaining_bias`. `table` has each word's `side`, and its cosines `before` and `after`.

    Attributes:
        words: The most biased words of the direction's positive side, then as many of its negative side.
        before: The `accuracy` of k-means on the original vectors, the share of `neighbours` that are of a
            word's own side, the words' `projections` on the direction, and their `points` on a map.
        after: The same for the debiased vectors.
        baseline: The accuracy after neutralising each of some directions between random words, on the words
            at that direction's ends.
        pairs: The definitional pairs that were used.
        rank_by: What chose the words: the first "pair", or the "direction".
        seed: Of k-means and the random directions.
    """

    words: list[str]
    before: Separation
    after: Separation
    baseline: list[float]
    pairs: list[Pair]
    rank_by: str
    seed: int

    @property
    def sides(self) -> list[str]:
        """For each word, the word of the first pair that it lay towards."""
        return np.repeat(self.pairs[0], len(self.words) // 2).tolist()

    def is_above_chance(self, share: float) -> bool:
        return wilson(share * len(self.words), len(self.words))[0] > 0.5

    @property
    def summary(self) -> str:
        numbers = msg(
            "k-means puts {before:.1%} of the {words:,} words on their own side before debiasing, and "
            "{after:.1%} after. Chance is about 50%.",
            before=self.before.accuracy,
            after=self.after.accuracy,
            words=len(self.words),
        )
        if self.is_above_chance(self.after.accuracy):
            found = msg("A word's original side can still be recovered from the debiased vectors.")
        elif self.is_above_chance(self.after.neighbours):
            found = msg(
                "k-means no longer finds the two sides, but a word's nearest neighbours still tend to be of "
                "its side."
            )
        else:
            found = msg("This test no longer finds the two sides. Another test, or more words, still might.")
        return sentences(numbers, found)

    @property
    def about_neighbours(self) -> str:
        return msg(
            "Of a word's nearest neighbours among these words, {before:.0%} are of its own side before "
            "debiasing, and {after:.0%} after.",
            before=self.before.neighbours,
            after=self.after.neighbours,
        )

    @property
    def about_baseline(self) -> str:
        numbers = msg(
            "For {count} directions between random words, the same procedure leaves an accuracy of "
            "{low:.0%} to {high:.0%}.",
            count=len(self.baseline),
            low=min(self.baseline),
            high=max(self.baseline),
        )
        if not self.is_above_chance(float(np.median(self.baseline))):
            return numbers
        general = msg(
            "So in these vectors, removing one direction seldom hides which words lay at its ends, whatever "
            "the direction means."
        )
        return sentences(numbers, general)

    @property
    def methods(self) -> str:
        axis = msg(
            "the first principal component of the pairs {pairs}", pairs=some(written_pairs(self.pairs))
        )
        procedure = msg(
            "The remaining bias was measured by clustering ({work}). At most {candidates:,} leading words "
            "of the vocabulary, less those that have the trait by definition, were ranked by their original "
            "cosine to {axis}, and {each:,} were taken from each end. Their unit vectors were split in two "
            "by k-means ({starts} starts, seed {seed}), before and after debiasing. The maps show the first "
            "two principal components.",
            work=citations.REMAINING_BIAS,
            axis=axis if self.rank_by == "direction" else " − ".join(self.pairs[0]),
            candidates=CANDIDATES,
            each=len(self.words) // 2,
            starts=STARTS,
            seed=self.seed,
        )
        return sentences(procedure, self.summary, self.about_neighbours, self.about_baseline)

    @property
    def caption(self) -> str:
        return sentences(
            msg("The most biased words, and their cosines with the bias direction."), self.summary
        )

    @property
    def columns(self) -> dict[str, Column]:
        return {
            "word": Column(msg("word"), self.words),
            "side": Column(msg("original side"), self.sides),
            "before": Column(msg("before"), self.before.projections.tolist(), "z.3f"),
            "after": Column(msg("after"), self.after.projections.tolist(), "z.3f"),
        }

    def figure(self, shown: Shown = str) -> "Figure":
        from matplotlib.figure import Figure

        figure = Figure((8, 4), layout="constrained")
        for axes, stage, found in zip(figure.subplots(1, 2), STAGES, (self.before, self.after), strict=True):
            for points, end, colour in zip(np.split(found.points, 2), self.pairs[0], COLOURS, strict=True):
                axes.scatter(
                    *points.T, s=8, color=colour, alpha=0.7, linewidths=0, label=shown(side_name(end))
                )
            axes.set(
                title=shown(map_title(stage, found)), xlabel=shown(MAP_AXES[0]), ylabel=shown(MAP_AXES[1])
            )
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
        return figure


def side_name(end: str) -> str:
    return msg("originally towards “{word}”", word=end)


def map_title(stage: str, found: Separation) -> str:
    return msg("{stage}: k-means accuracy {accuracy:.1%}", stage=stage, accuracy=found.accuracy)


def _accuracy(unit: np.ndarray, seed: int) -> float:
    """The first half of the rows is one side."""
    from sklearn.cluster import KMeans

    with warnings.catch_warnings(action="ignore"):  # identical vectors make only one cluster
        clusters = KMeans(2, n_init=STARTS, random_state=seed).fit_predict(unit)
    right = float(np.mean(clusters == (np.arange(len(unit)) < len(unit) // 2)))
    return max(right, 1 - right)


def _separation(unit: np.ndarray, g: np.ndarray, seed: int) -> Separation:
    from sklearn.utils.extmath import randomized_svd

    side = np.arange(len(unit)) < len(unit) // 2
    nearest, _ = nearest_rows(unit, min(NEIGHBOURS, len(unit) // 4))
    left, lengths, _ = randomized_svd(unit - unit.mean(axis=0), 2, random_state=seed)
    points = np.pad(left * lengths, ((0, 0), (0, 2 - len(lengths))))
    points *= np.where(points[side].mean(axis=0) > 0, -1, 1)  # so that a side keeps its place on both maps
    projections = unit @ g if unit.shape[1] == len(g) else np.full(len(unit), math.nan)
    return Separation(
        _accuracy(unit, seed), float(np.mean(side[nearest] == side[:, None])), projections, points
    )


def _extremes(vectors: Vectors, rows: np.ndarray, g: np.ndarray, each: int) -> np.ndarray:
    order = rows[np.argsort(-vectors.cosines_to(g)[rows], kind="stable")]
    return np.concatenate([order[:each], order[: -each - 1 : -1]])


def _candidates(before: Vectors, after: Vectors, specific: Iterable[str]) -> np.ndarray:
    """Rows of `before`. Words that the debiasing spared would part for that reason alone."""
    treatment = after.origin.metadata.get(TREATMENT)
    spared = set(rows_among(before, [word for word in specific if word in before]))
    return np.array(
        [
            row
            for row in leading_rows(before, CANDIDATES)
            if (other := after.index.get(before.words[row])) is not None
            and row not in spared
            and before.norms[row]
            and (not treatment or treatment[other] == NEUTRALISED)
        ],
        np.intp,
    )


def remainder_cost(before: Vectors, each: int) -> Cost:
    require_room_when_dense(before)
    cells = min(2 * each, len(before)) * before.dim
    seconds = (RANDOM_DIRECTIONS + 2) * (0.05 + cells / 2e6 + len(before) * before.dim / 5e8)
    return NEGLIGIBLE.plus(seconds, 60 * cells + 30 * len(before) + 40e6)


def measure_remainder(
    before: Vectors,
    after: Vectors,
    pairs: Sequence[Pair],
    keep: Sequence[str],
    each: int,
    seed: int,
    rank_by: str,
) -> RemainingBias:
    direction = find_direction(before, pairs)
    rows = _candidates(before, after, [*keep, *(word for pair in direction.pairs for word in pair)])
    axis = direction.g if rank_by == "direction" else np.subtract(*unit_vectors(before, direction.ends))
    cosines = before.cosines_to(direction.g)[rows]
    # In a small vocabulary, the words near the middle are not the most biased ones.
    each = min(each, max(len(rows) // 4, FEWEST), int((cosines > TIE).sum()), int((cosines < -TIE).sum()))
    if each < FEWEST:
        raise NoAnswer(
            msg(
                "Clustering needs {least} neutralised words on each side of the direction, and one side has "
                "{each}. Use vectors with more words, which have not been debiased yet.",
                least=FEWEST,
                each=each,
            )
        )
    words = [before.words[row] for row in _extremes(before, rows, axis, each)]
    rng, baseline = np.random.default_rng(seed), []
    with single_threaded_blas():
        for _ in range(RANDOM_DIRECTIONS):
            first, second = dense(before.unit_rows(rng.choice(rows, 2, replace=False)))
            g = unit_rows(first - second)
            baseline.append(
                _accuracy(neutralise(dense(before.unit_rows(_extremes(before, rows, g, each))), g), seed)
            )
        found = [_separation(unit_vectors(vectors, words), direction.g, seed) for vectors in (before, after)]
    return RemainingBias(words, found[0], found[1], baseline, direction.pairs, rank_by, seed)


def remaining_bias(
    before: Vectors,
    after: Vectors,
    pairs: Pairs | str,
    keep: Iterable[str] = (),
    words: int = 500,
    seed: int = 0,
    rank_by: str = "pair",
) -> RemainingBias:
    """Test whether the most biased words still cluster after debiasing (Gonen and Goldberg, 2019).

    Args:
        before: The original vectors.
        after: The debiased ones, from `debias` or any other method.
        pairs: The definitional pairs, or the name of ready-made ones, as in `debias`.
        keep: Words to leave out, because they have the trait by definition. So are the pairs' words, and
            any that `debias` kept or equalised.
        words: How many words to take from each end of the direction; at most a quarter of the vocabulary.
        seed: For k-means and the random directions.
        rank_by: "pair" chooses the words by the most frequent pair, as the paper does with she − he.
            "direction" chooses them by the principal component of all the pairs.

    Returns:
        A `RemainingBias`, with `before.accuracy`, `after.accuracy`, `baseline`, `methods` and `save`.

    >>> import embedcore as ec
    >>> before, pairs = ec.train(ec.load_corpus("everyday_zh"), "svd"), [("她", "他")]
    >>> ec.remaining_bias(before, ec.debias(before, pairs), pairs, words=20).table.shape
    (40, 3)
    """
    VECTORS.require(before=before, after=after)
    definitional, kept, _ = asked_pairs(pairs, keep)
    each, seed = WORDS.checked("words", words), SEED.checked("seed", seed)
    remainder_cost(before, each).require_memory()
    return measure_remainder(
        before, after, definitional, kept, each, seed, RANK_BY.checked("rank_by", rank_by)
    )
