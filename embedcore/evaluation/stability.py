"""The stability of neighbours and cosines, by retraining on bootstrap samples of the independent units.

The method is that of Antoniak and Mimno (2018).
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from embedcore.errors import InputError
from embedcore.evaluation.comparison import real_neighbours
from embedcore.evaluation.units.selection import AUTO, MIN_UNITS, Units, choose_units
from embedcore.messages import msg
from embedcore.methods import estimate
from embedcore.methods.base import Plan
from embedcore.methods.registry import make_plan
from embedcore.methods.train import execute
from embedcore.resources.cost import Cost
from embedcore.text.corpus import Corpus
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import Matrix, dense, matrix_bytes

MIN_VALUES = 3
ROWS_AT_ONCE = 8192
FEWER = msg("Use fewer retrainings, or a smaller run.")


def units_of(corpus: Corpus, unit: str = AUTO, blocks: bool = False) -> Units:
    """The independent units of a whole corpus, chosen as a contrast chooses them."""
    return choose_units(corpus, [corpus], np.zeros(corpus.sentence_count, np.int64), unit, blocks)


def resampled(corpus: Corpus, units: Units, rng: np.random.Generator) -> Corpus:
    """A bootstrap sample of the units. A unit's copies lie apart, so that no batch sees one twice."""
    # A block may end inside a very long sentence.
    offsets = np.union1d(corpus.offsets, np.flatnonzero(np.diff(units.of_token)) + 1)
    drawn = np.bincount(rng.integers(units.total, size=units.total), minlength=units.total)
    times = drawn[units.of_token[offsets[:-1]]]
    sentences = np.concatenate([np.flatnonzero(times > copy) for copy in range(times.max())])
    bare = Corpus(corpus.tokens, offsets, corpus.vocabulary)  # without the originals, which take room
    return bare.select(sentences, msg("a resample of this corpus"))


@dataclass(frozen=True, eq=False)
class Retraining:
    """One bootstrap run, reduced to the unit vectors of the original run's words."""

    places: np.ndarray  # for each of those words, its row here; -1 if it fell under the minimum count
    unit: Matrix

    @classmethod
    def of(cls, vectors: Vectors, words: list[str]) -> "Retraining":
        rows = np.array([vectors.index.get(word, -1) for word in words], np.intp)
        unit = vectors.unit_rows(rows[rows >= 0])
        places = np.where(rows >= 0, np.cumsum(rows >= 0) - 1, -1).astype(np.int32)
        return cls(places, unit if vectors.is_sparse else unit.astype(np.float16))

    @property
    def nbytes(self) -> int:
        return self.places.nbytes + matrix_bytes(self.unit)

    def cosines(self, row: int) -> np.ndarray:
        """Every word's cosine with the word in this row; NaN where either is missing."""
        if (place := self.places[row]) < 0:
            return np.full(len(self.places), np.nan, np.float32)
        own, starts = (
            dense(self.unit[[place]])[0].astype(np.float32),
            range(0, self.unit.shape[0], ROWS_AT_ONCE),
        )
        found = np.concatenate([self.unit[i : i + ROWS_AT_ONCE].astype(np.float32) @ own for i in starts])
        return np.where(self.places >= 0, found[self.places].clip(-1, 1), np.nan)


def held_bytes(vectors: Vectors, rounds: int) -> int:
    """The memory of all the retrainings. Dense ones are held in half precision."""
    each = matrix_bytes(vectors.matrix) if vectors.is_sparse else 2 * vectors.matrix.size
    return rounds * (each + 4 * len(vectors))


def retraining_cost(plan: Plan, vectors: Vectors, units: Units, rounds: int) -> Cost:
    """The longest unit may be drawn several times, so a resample may be larger than the corpus."""
    tokens = plan.corpus.token_count
    shares = np.bincount(units.of_token) / tokens
    growth = 1 + 4 * math.sqrt(max(float(shares @ shares) - 1 / units.total, 0))  # four standard deviations
    once = estimate.cost_of(plan).plus(0.05 + tokens / 2e7 + len(vectors) / 3e5, 32 * tokens + vectors.nbytes)
    peak = growth * once.peak_bytes + held_bytes(vectors, rounds)
    return Cost(rounds * once.seconds, peak, msg("Retraining"), FEWER, FEWER)


def retrain(
    plan: Plan, words: list[str], units: Units, rounds: int, report: Callable[[float], None]
) -> list[Retraining]:
    """Retrain with the plan's settings and a new seed each round. `report` gets the rounds done."""
    if units.total < MIN_UNITS:
        raise InputError(
            "Resampling needs at least {least} independent units, such as documents.", least=MIN_UNITS
        )
    done: list[Retraining] = []
    for number in range(rounds):
        report(number)
        rng = np.random.default_rng([plan.used_settings.get("seed", 0), number])
        corpus = resampled(plan.corpus, units, rng)
        if corpus.vocabulary.size_at(plan.used_settings["min_count"]) < 2:
            done.append(Retraining(np.full(len(words), -1, np.int32), np.zeros((0, 1), np.float16)))
            continue
        settings = plan.used_settings | {"seed": int(rng.integers(2**32))}
        again = make_plan(corpus, plan.method, settings, plan.start.earlier if plan.start else None)
        vectors = execute(again, lambda progress: report(len(done) + progress.fraction))
        done.append(Retraining.of(vectors, words))
    return done


def prediction_interval(cosines: np.ndarray) -> tuple[float, float] | None:
    """Where 95% of retrainings fall: Student's prediction interval, on Fisher's z so that it stays in ±1."""
    from scipy.special import stdtrit

    z = np.arctanh(cosines[~np.isnan(cosines)].astype(float).clip(-0.9999, 0.9999))
    if len(z) < MIN_VALUES:
        return None
    half = stdtrit(len(z) - 1, 0.975) * z.std(ddof=1) * math.sqrt(1 + 1 / len(z))
    return math.tanh(z.mean() - half), math.tanh(z.mean() + half)


class Stability(NamedTuple):
    nearest: list[tuple[str, float]]  # in the original run
    times_kept: list[int]  # for each: the retrainings in which it is among as many nearest
    cosines: np.ndarray  # (retrainings, nearest)
    newcomers: list[tuple[str, int]]  # other words that are among the nearest in over half
    missing: int  # retrainings that lack the word itself
    with_other: np.ndarray  # (retrainings,): its cosine with a second word


def neighbour_stability(
    vectors: Vectors, again: list[Retraining], word: str, other: str, k: int
) -> Stability:
    row, nearest = vectors.row(word), real_neighbours(vectors, word, k)
    rows = [vectors.index[name] for name, _ in nearest]
    tally: Counter[str] = Counter()
    kept = []
    for retraining in again:
        cosines = retraining.cosines(row)
        kept.append(cosines[[*rows, vectors.row(other)]])
        scores = np.where(np.isnan(cosines) | (cosines == 0), -np.inf, cosines)
        tally.update(name for name, score in vectors.best(scores, len(rows) or k, [row]) if score > -np.inf)
    times_kept = [tally.pop(name, 0) for name, _ in nearest]
    newcomers = [(name, times) for name, times in tally.most_common() if 2 * times > len(again)]
    table, missing = np.array(kept), sum(bool(retraining.places[row] < 0) for retraining in again)
    return Stability(nearest, times_kept, table[:, :-1], newcomers, missing, table[:, -1])
