"""How large a change would have shown, measured by planting changes in the corpus at hand."""

import math
from dataclasses import dataclass, replace

import numpy as np

from embedcore.messages import msg, msg_n
from embedcore.resources.threads import single_threaded_blas
from embedcore.semantic_change.permutation import (
    INITIAL_PERMUTATIONS,
    MAX_PERMUTATIONS,
    PERMUTATIONS_PER_ROUND,
    SIGNIFICANCE_LEVEL,
    TARGET_Q,
    PermutationDesign,
)
from embedcore.semantic_change.space import PooledCorpus
from embedcore.semantic_change.statistic import BinnedUses
from embedcore.text.word_lists import function_words
from embedcore.vectors.linalg import unit_rows

SHARES = (0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0)
TRIALS, DONORS, DONOR_USES = 20, 5, 50
POWER = 0.8


@dataclass(frozen=True)
class Sensitivity:
    """The result of planting changes.

    Attributes:
        share: The least share of one side's uses whose change was found in 80% of trials. None if even
            changing all of them was not.
        found: How many trials found it; with no `share`, how many found the change of all uses.
        trials: How many changes were planted.
        uses: The median count of their words, on the side where each is rarer.
    """

    share: float | None
    found: int
    trials: int
    uses: int

    @property
    def note(self) -> str:
        """The same, as a sentence."""
        values = {"found": self.found, "trials": self.trials}
        if self.share is not None:
            return msg_n(
                "A change in {share:.0%} of one side's uses would have shown: planted in words with about "
                "{count:,} use a side, it gave q < 0.05 in {found} of {trials} trials.",
                "A change in {share:.0%} of one side's uses would have shown: planted in words with about "
                "{count:,} uses a side, it gave q < 0.05 in {found} of {trials} trials.",
                self.uses,
                share=self.share,
                **values,
            )
        return msg(
            "The test has too little power to rule a change out: a planted change in all of one side's "
            "uses of a word gave q < 0.05 in {found} of {trials} trials.",
            **values,
        )


def donor_words(pool: PooledCorpus, seed: int) -> list[int]:
    """Random words whose contexts a planted change borrows: frequent ones, and if possible no stop words."""
    vocabulary, barred = pool.corpus.vocabulary, function_words()
    frequent = range(min(max(vocabulary.size_at(DONOR_USES), 4 * DONORS), len(vocabulary)))
    words = np.random.default_rng([seed, 3]).permutation(frequent).tolist()
    return sorted(words, key=lambda word: vocabulary.words[word].lower() in barred)[:DONORS]


def _planted(bins: BinnedUses, donor: np.ndarray, share: float, seed: list[int]) -> BinnedUses:
    """That share of the back side's uses get the contexts of the donor's. Their units stay."""
    random, positions = np.random.default_rng(seed), bins.positions.copy()
    own = random.permutation(np.flatnonzero(bins.of_use >= bins.in_front))
    changed = own[: round(share * len(own))]
    positions[changed] = np.resize(random.permutation(donor), len(changed))
    return replace(bins, positions=positions)


def _found(design: PermutationDesign, planted: dict[int, BinnedUses], tested: int) -> set[int]:
    """The trials whose word would have q < 0.05, were it the only changed one among so many."""
    level = SIGNIFICANCE_LEVEL / tested
    needed = min(tested / TARGET_Q, MAX_PERMUTATIONS)
    rounds = max(math.ceil((needed - INITIAL_PERMUTATIONS - 1) / PERMUTATIONS_PER_ROUND), 0)
    allowed = level * (INITIAL_PERMUTATIONS + rounds * PERMUTATIONS_PER_ROUND + 1) - 1
    possible = sorted((i for i in planted if planted[i].min_p < level), key=lambda i: planted[i].count)
    statistics = {trial: design.statistic(planted[trial]) for trial in possible}
    exceedances = dict.fromkeys(possible, 0)
    for round_number in range(rounds + 1):
        permuter = design.permuter(round_number)
        for trial, statistic in list(statistics.items()):
            exceedances[trial] += statistic.exceedances(statistic.null_distribution(permuter))
            if exceedances[trial] >= allowed:
                del statistics[trial]
    return set(statistics)


def sensitivity_of(design: PermutationDesign, tested: np.ndarray) -> Sensitivity:
    """Plants ever larger changes in random tested words. A change once found counts as found when larger."""
    words = np.resize(np.random.default_rng([design.seed, 4]).permutation(tested), TRIALS).tolist()
    bins = list(map(design.binned_uses, words, design.tested_positions(words)))
    donors = design.tested_positions(donor_words(design.pool, design.seed))
    ours, theirs = (
        np.array([design.space.uses(own[:: len(own) // DONOR_USES + 1]).mean(axis=0) for own in part])
        for part in ([own.positions for own in bins], donors)
    )
    # A donor with the word's own contexts would change nothing, so each takes the least similar.
    chosen = (unit_rows(ours) @ unit_rows(theirs).T).argmin(axis=1)
    uses, found = int(np.median(design.pool.counts[:, words].min(axis=0))), set[int]()
    with single_threaded_blas():
        for share in SHARES:
            planted = {
                trial: _planted(bins[trial], donors[donor], share, [design.seed, 5, trial])
                for trial, donor in enumerate(chosen)
                if trial not in found
            }
            found |= _found(design, planted, len(tested))
            if len(found) >= POWER * TRIALS:
                return Sensitivity(share, len(found), TRIALS, uses)
    return Sensitivity(None, len(found), TRIALS, uses)
