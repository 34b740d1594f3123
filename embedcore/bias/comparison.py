"""One association test on several sets of vectors, side by side."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from embedcore.arguments import FLAG, instance_of
from embedcore.bias.association import (
    SIGNIFICANT,
    Weat,
    association_cost,
    association_test,
    checked_draws,
    speller_of,
)
from embedcore.bias.results import BiasResult, Column, dot_figure
from embedcore.bias.word_sets import TwoLists, WordSets, asked_lists
from embedcore.errors import InputError, Unsuited
from embedcore.maps.paper_result import Shown
from embedcore.messages import msg, sentences
from embedcore.vectors.vectors import VECTORS, Vectors

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NAMED_VECTORS = instance_of(Mapping, msg("{name} must be a dict from names to Vectors, not {given}."))
EFFECT_AXIS = msg("effect size, with its 95% interval")


@dataclass(frozen=True, eq=False, repr=False)
class WeatComparison(BiasResult):
    """The result of `compare_weat` or `weat_seeds`. `table` has a row for each set of vectors.

    Attributes:
        names: Those of the sets of vectors.
        results: The `Weat` of each, or a sentence that says why it has none.
        design: A sentence on how the sets were chosen and compared.
        training: A sentence on their method and settings, if they were trained for this.
    """

    names: list[str]
    results: list[Weat | str]
    design: str
    training: str = ""

    @property
    def tested(self) -> list[Weat]:
        return [result for result in self.results if isinstance(result, Weat)]

    @property
    def notes(self) -> list[str]:
        refused = [
            msg("{name}: {reason}", name=name, reason=result)
            for name, result in zip(self.names, self.results, strict=True)
            if isinstance(result, str)
        ]
        short = [result.verdict for result in self.tested if result.sets.short_lists]
        return list(
            dict.fromkeys([*refused, *short, *(n for result in self.tested for n in result.sets.notes)])
        )

    @property
    def summary(self) -> str:
        sizes = [result.effect_size for result in self.tested]
        span = msg("The effect size ranges from {low:.2f} to {high:.2f}.", low=min(sizes), high=max(sizes))
        if not (concluded := [result for result in self.tested if not result.sets.short_lists]):
            return sentences(span, msg("There are too few known words for a conclusion."))
        found = [result.effect_size > 0 for result in concluded if result.p < SIGNIFICANT]
        count = msg("Significant at p < 0.05: {found} of {total}.", found=len(found), total=len(concluded))
        opposite = msg("The significant effects have opposite signs.")
        return sentences(span, count, opposite if len(set(found)) > 1 else None)

    @property
    def methods(self) -> str:
        return sentences(self.tested[0].procedure, self.design, self.training, self.summary)

    @property
    def caption(self) -> str:
        return sentences(msg("One association test (WEAT) on each set of vectors."), self.design)

    @property
    def columns(self) -> dict[str, Column]:
        rows = [
            (r.effect_size, *r.interval, r.p, len(r.sets.words))
            if isinstance(r, Weat)
            else (*[math.nan] * 4, 0)
            for r in self.results
        ]
        sizes, lows, highs, ps, words = map(list, zip(*rows, strict=True))
        return {
            "vectors": Column(msg("vectors"), self.names),
            "effect_size": Column(msg("effect size"), sizes, "z.2f"),
            "low": Column(msg("95% low"), lows, "z.2f"),
            "high": Column(msg("95% high"), highs, "z.2f"),
            "p": Column("p", ps, ".2g"),
            "words": Column(msg("words used"), words, ",d"),
        }

    def figure(self, shown: Shown = str) -> "Figure":
        pairs = [(shown(n), r) for n, r in zip(self.names, self.results, strict=True) if isinstance(r, Weat)]
        sizes, intervals = [r.effect_size for _, r in pairs], [r.interval for _, r in pairs]
        return dot_figure([name for name, _ in pairs], sizes, shown(EFFECT_AXIS), intervals)


def common_sets(models: Sequence[Vectors], asked: Sequence[Sequence[str]]) -> WordSets:
    """The lists without any word that one of the models lacks, as the first spells them."""
    spellers = [speller_of(vectors, asked) for vectors in models]
    return WordSets.of(asked, lambda word: spellers[0](word) if all(s(word) for s in spellers) else None)


def compare(
    names: Sequence[str],
    models: Sequence[Vectors],
    asked: Sequence[Sequence[str]],
    common: bool = True,
    permutations: int | None = None,
    seed: int = 0,
) -> WeatComparison:
    lacking = common_sets(models, asked).missing if common else []
    absent = set(lacking)
    lists = [[word for word in words if word not in absent] for words in asked]
    results: list[Weat | str] = []
    for vectors in models:
        try:
            result = association_test(vectors, lists, permutations, seed)
        except Unsuited as reason:
            results.append(reason.message)
            continue
        sets = replace(result.sets, asked=list(map(list, asked)), missing=lacking + result.missing)
        interval = (math.nan, math.nan) if sets.short_lists else result.interval
        results.append(replace(result, sets=sets, interval=interval))
    if not any(isinstance(result, Weat) for result in results):
        raise Unsuited(results[0])
    if common:
        design = msg("Every set of vectors was tested on the same words: those that all of them have.")
    else:
        design = msg("Each set of vectors was tested on the words that it has, so the lists may differ.")
    return WeatComparison(list(names), results, design)


def compare_weat(
    vectors: Mapping[str, Vectors],
    targets: TwoLists | str,
    attributes: TwoLists | None = None,
    common: bool = True,
    permutations: int | None = None,
    seed: int = 0,
) -> WeatComparison:
    """Run one association test on several sets of vectors.

    Args:
        vectors: The sets, by the names that the table should give them.
        targets: As in `weat`.
        attributes: As in `weat`.
        common: Whether to use only the words that all the sets have.
        permutations: As in `weat`.
        seed: As in `weat`.

    Returns:
        A `WeatComparison`, whose `table` has each set's `effect_size`, `low`, `high`, `p` and `words`.

    >>> import embedcore as ec
    >>> models = {method: ec.train(ec.load_corpus("royalty"), method) for method in ("ppmi", "svd")}
    >>> ec.compare_weat(models, "royalty").table.words.tolist()
    [16, 16]
    """
    NAMED_VECTORS.require(vectors=vectors)
    FLAG.require(common=common)
    if not vectors:
        raise InputError("Choose at least one set of vectors.")
    asked, (permutations, seed) = asked_lists(targets, attributes), checked_draws(permutations, seed)
    for model in vectors.values():
        VECTORS.require(vectors=model)
        association_cost(model, asked, permutations).require_memory()
    return compare(list(map(str, vectors)), list(vectors.values()), asked, bool(common), permutations, seed)
