"""The Word Embedding Association Test (WEAT) of Caliskan, Bryson and Narayanan (2017)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from embedcore.bias import citations, statistics
from embedcore.bias.frequency import FrequencyCheck, check_frequency
from embedcore.bias.results import BiasResult, Column, bar_figure
from embedcore.bias.statistics import CosineTable, PermutationTest
from embedcore.bias.word_sets import MIN_OF_LONG_LIST, MIN_WORDS, Speller, TwoLists, WordSets, asked_lists
from embedcore.io.source import warn
from embedcore.maps.paper_result import Shown
from embedcore.messages import Message, msg, msg_n, sentences
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.text.word_lists import MAX_BUILT
from embedcore.training.settings import SEED, Spec
from embedcore.vectors.queries import NoAnswer, require_structure
from embedcore.vectors.vectors import VECTORS, Vectors, has_direction, unit_rows_of
from embedcore.vectors.word_table import dense, matrix_bytes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIGNIFICANT = 0.05
MAX_BARS = 60
PERMUTATIONS = Spec(
    msg("Permutations"),
    msg(
        "How many random splits each permutation test draws. If there are no more splits, it tries them all."
    ),
    int,
    None,
    low=100,
    high=1_000_000,
)
ASSOCIATION_AXIS = msg("association: towards A (+) or B (−)")
TARGET_LISTS = (msg("target list X"), msg("target list Y"))


@dataclass(frozen=True, eq=False, repr=False)
class Weat(BiasResult):
    """The result of `weat`. `table` has each word's `list`, `association` and `effect_without` it.

    Attributes:
        effect_size: X's mean association minus Y's, in standard deviations of all the targets' associations.
        interval: Its 95% bootstrap interval over the words of all four lists, or NaN for too few words.
        by_targets: Caliskan's permutation test, two-sided: its `p`, `difference` and `null` distribution.
        by_attributes: The test of the same difference that permutes the attributes.
        associations: For X's words and then Y's, the mean cosine to A minus the mean cosine to B. Then, for
            A's words and B's, the mean cosine to X minus the mean cosine to Y.
        effects_without: The effect size without each of those words in turn.
        frequency: The effect size `adjusted` for the targets' frequency, or None if that is unknown.
        sets: The four `lists` that were used, and any `overlap` of targets and attributes.
        seed: Of the permutations and the bootstrap.
    """

    effect_size: float
    interval: tuple[float, float]
    by_targets: PermutationTest
    by_attributes: PermutationTest
    associations: np.ndarray
    effects_without: np.ndarray
    frequency: FrequencyCheck | None
    sets: WordSets
    seed: int

    @property
    def p(self) -> float:
        """The larger p of the two tests, as targets that cluster differ along almost any direction.

        It is NaN where a list has too few words for a conclusion.
        """
        return math.nan if self.sets.short_lists else max(self.by_targets.p, self.by_attributes.p)

    @property
    def missing(self) -> list[str]:
        """The words that have no vector, as they were given."""
        return self.sets.missing

    @property
    def verdict(self) -> Message:
        """What the test shows, in a sentence."""
        if short := self.sets.short_lists:
            return msg_n(
                "No conclusion: list {letters} has too few known words. A list needs {least}, and either "
                "half of its words or {enough}.",
                "No conclusion: lists {letters} have too few known words. A list needs {least}, and either "
                "half of its words or {enough}.",
                len(short),
                letters=short,
                least=MIN_WORDS,
                enough=MIN_OF_LONG_LIST,
            )
        if self.p >= SIGNIFICANT:
            return msg(
                "The association is not significant: chance could explain it. That does not show that there "
                "is none."
            )
        if self.effect_size > 0:
            return msg(
                "The association is significant: in these vectors, X leans towards A more than Y does."
            )
        return msg(
            "The association is significant, but reversed: in these vectors, Y leans towards A more than X "
            "does."
        )

    @property
    def summary(self) -> str:
        if self.sets.short_lists:
            return sentences(msg("The effect size is {size:.2f}.", size=self.effect_size), self.verdict)
        numbers = msg(
            "The effect size is {size:.2f} (95% interval {low:.2f} to {high:.2f}), with p = {p:.2g}.",
            size=self.effect_size,
            low=self.interval[0],
            high=self.interval[1],
            p=self.p,
        )
        return sentences(numbers, self.verdict)

    @property
    def procedure(self) -> str:
        """The methods, without the results."""
        return sentences(
            msg(
                "Association was measured by the Word Embedding Association Test ({work}). A target's "
                "association is its mean cosine to the attributes A minus its mean cosine to B. The effect "
                "size is the mean association of X minus that of Y, divided by the sample standard "
                "deviation over both.",
                work=citations.WEAT,
            ),
            self.sets.described,
            msg(
                "The p-value is the larger of two two-sided permutation tests: one permuted the targets "
                "({targets}) and one the attributes ({attributes}).",
                targets=_about_splits(self.by_targets),
                attributes=_about_splits(self.by_attributes),
            ),
            msg(
                "The 95% interval is an expanded percentile interval ({work}) from {resamples:,} bootstrap "
                "samples of the words of all four lists, with seed {seed}. It leaves out the variation "
                "between corpora and between training runs.",
                work=citations.EXPANDED_INTERVAL,
                resamples=statistics.RESAMPLES,
                seed=self.seed,
            ),
        )

    @property
    def robustness(self) -> list[str]:
        """Sentences on how far the effect leans on single words and on frequency."""
        low, high = np.nanmin(self.effects_without), np.nanmax(self.effects_without)
        without = msg(
            "With each word left out in turn, the effect size ranged from {low:.2f} to {high:.2f}.",
            low=low,
            high=high,
        )
        return [without, *([self.frequency.described] if self.frequency else [])]

    @property
    def methods(self) -> str:
        return sentences(self.procedure, self.summary, *self.robustness)

    @property
    def caption(self) -> str:
        return sentences(msg("Each word's association, and the effect size without it."), self.summary)

    @property
    def columns(self) -> dict[str, Column]:
        return {
            "word": Column(msg("word"), self.sets.words),
            "list": Column(msg("list"), self.sets.letters),
            "association": Column(msg("association"), self.associations.tolist(), "z.3f"),
            "effect_without": Column(msg("effect size without it"), self.effects_without.tolist(), "z.2f"),
        }

    @property
    def drawn(self) -> np.ndarray:
        """The targets that a chart has room for, by falling association."""
        order = np.argsort(-self.associations[: len(self.sets.targets)], kind="stable")
        return order if len(order) <= MAX_BARS else np.r_[order[: MAX_BARS // 2], order[-MAX_BARS // 2 :]]

    def figure(self, shown: Shown = str) -> "Figure":
        order, words = self.drawn, self.sets.targets
        groups = [shown(TARGET_LISTS[int(i >= self.sets.sizes[0])]) for i in order]
        return bar_figure(
            [words[i] for i in order], self.associations[order], shown(ASSOCIATION_AXIS), groups
        )


def _about_splits(test: PermutationTest) -> str:
    if test.exact:
        return msg("all {splits:,} splits", splits=len(test.null))
    return msg("{splits:,} random splits", splits=len(test.null))


def speller_of(vectors: Vectors, asked: Sequence[Sequence[str]]) -> Speller:
    """A zero vector has no direction, so its word counts as missing."""
    builds = sum(map(len, asked)) <= MAX_BUILT

    def spell(word: str) -> str | None:
        return (
            vectors.spelling(word) if (builds or word in vectors) and has_direction(vectors, word) else None
        )

    return spell


def cosine_table(vectors: Vectors, sets: WordSets) -> CosineTable:
    targets, attributes = (unit_rows_of(vectors, words) for words in (sets.targets, sets.attributes))
    return CosineTable(dense(targets @ attributes.T).astype(np.float64), sets.sizes)


def association_cost(
    vectors: Vectors, asked: Sequence[Sequence[str]], permutations: int | None = None
) -> Cost:
    targets, attributes = (
        min(len(first) + len(second), max(len(vectors), MAX_BUILT))
        for first, second in (asked[:2], asked[2:])
    )
    words, cells = targets + attributes, targets * attributes
    rows = matrix_bytes(vectors.matrix) if vectors.is_sparse else 8 * words * vectors.dim
    draws = sum(
        (permutations or statistics.default_permutations(count)) * count for count in (targets, attributes)
    )
    samples = statistics.RESAMPLES + words
    seconds = draws / 4e7 + samples * (words / 1e7 + cells / 5e9)
    held = 3 * rows + 16 * cells + 400 * words + 80 * statistics.DRAWS_AT_ONCE + 150 * (permutations or 0)
    return NEGLIGIBLE.plus(seconds, held)


def association_test(
    vectors: Vectors, asked: Sequence[Sequence[str]], permutations: int | None = None, seed: int = 0
) -> Weat:
    """`asked` is X, Y, A and B."""
    require_structure(vectors)
    sets = WordSets.of(asked, speller_of(vectors, asked))
    table = cosine_table(vectors, sets)
    if math.isnan(table.effect_size):
        raise NoAnswer(
            msg(
                "Every target word has the same association with the attributes, so the effect size is "
                "undefined."
            )
        )
    return Weat(
        table.effect_size,
        (math.nan, math.nan) if sets.short_lists else table.interval(seed),
        PermutationTest.of(table.associations, sets.sizes[0], permutations, seed),
        PermutationTest.of(table.attribute_associations, sets.sizes[2], permutations, seed),
        np.concatenate([table.associations, table.attribute_associations]),
        table.without_each_word(),
        check_frequency(vectors, sets.targets, table),
        sets,
        seed,
    )


def checked_draws(permutations: int | None, seed: int) -> tuple[int | None, int]:
    count = None if permutations is None else PERMUTATIONS.checked("permutations", permutations)
    return count, SEED.checked("seed", seed)


def weat(
    vectors: Vectors,
    targets: TwoLists | str,
    attributes: TwoLists | None = None,
    permutations: int | None = None,
    seed: int = 0,
) -> Weat:
    """Test whether two lists of target words differ in their association with two lists of attributes.

    This is the Word Embedding Association Test (Caliskan, Bryson and Narayanan, 2017).

    Args:
        vectors: Any vectors.
        targets: Two lists of words, (X, Y); or the name of a ready-made test, such as "math-arts".
        attributes: Two lists of words, (A, B). A ready-made test has its own.
        permutations: How many random splits each permutation test draws; if there are no more, it is exact.
            20,000 by default, or fewer for lists of over 1,000 words.
        seed: For the permutations and the bootstrap.

    Returns:
        A `Weat`, with `effect_size`, `interval`, `p`, `missing`, `verdict`, `table`, `methods` and `save`.
        With under 4 known words in a list it concludes nothing, and `p` is NaN.

    Raises:
        InputError: X and Y share a word, or A and B do; or there are too few words for an effect size.

    >>> import embedcore as ec
    >>> vectors = ec.train(ec.load_corpus("royalty"), "svd")
    >>> result = ec.weat(vectors, "royalty")
    >>> result.table.shape, result.missing
    ((16, 3), [])
    """
    VECTORS.require(vectors=vectors)
    asked, (permutations, seed) = asked_lists(targets, attributes), checked_draws(permutations, seed)
    association_cost(vectors, asked, permutations).require_memory()
    result = association_test(vectors, asked, permutations, seed)
    if result.sets.about_overlap:
        warn(result.sets.about_overlap)
    if result.sets.short_lists:
        warn(result.verdict)
    return result
