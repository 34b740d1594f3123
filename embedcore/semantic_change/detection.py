"""`contrast`, and what it returns."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from embedcore.arguments import FLAG, PATH, STRING, WHOLE_NUMBER, instance_of
from embedcore.display import SHOWN_ROWS, notebook_table
from embedcore.errors import InputError, Unsuited
from embedcore.evaluation.units.selection import AUTO, about_units, units_cost
from embedcore.io.safe_csv import to_csv
from embedcore.io.source import warn
from embedcore.messages import Message, msg, sentences
from embedcore.resources import storage
from embedcore.resources.cost import Cost
from embedcore.resources.limits import within_memory
from embedcore.resources.machine import cpu_count
from embedcore.semantic_change import limitations
from embedcore.semantic_change.evidence import Evidence, evidence_for
from embedcore.semantic_change.permutation import (
    MAX_PERMUTATIONS,
    PermutationDesign,
    PermutationResult,
    min_p_value,
    permutation_test,
)
from embedcore.semantic_change.space import ContextSpace, PooledCorpus, Report, space_cost
from embedcore.text.corpus import Corpus
from embedcore.training.loop import plain_progress

if TYPE_CHECKING:
    import pandas as pd

MIN_COUNT = 20
COLUMNS = ["shift", "p", "q", "count_first", "count_second"]
MEDIAN_WINDOW = 101  # words of similar frequency, whose median shift is shown beside a word's
MIN_HALF_WINDOW = 10  # on one side, among the rarest and the commonest
SPACE_SHARE = 0.35  # of the running time
THREADS = 2  # more would only wait for Python
LESS_TEXT = msg("Use less text.")
CORPUS = instance_of(Corpus, msg("{name} must be a Corpus, as load_corpus gives, not {given}."))


@dataclass(frozen=True, eq=False, repr=False)
class Contrast:
    """The result of `contrast`. `table` ranks the words, `untested` has the rest, and `notes` the limits.

    Attributes:
        design: The pooled corpus, its independent units, its vector space and the seed.
        min_count: The uses that a word needed on each side.
        tested: The ids of the tested words, in the pooled vocabulary.
        test: The test's arrays, in the order of `tested`.
    """

    design: PermutationDesign
    min_count: int
    tested: np.ndarray
    test: PermutationResult

    @cached_property
    def details(self) -> "pd.DataFrame":
        """`table`, with the inputs of each shift, and the median shift of words that are as frequent."""
        test, (low, high) = self.test, self.test.null_range.T
        shift, rarer = test.distance - high, self.design.pool.counts[:, self.tested].min(axis=0)
        columns = {"shift": shift, "p": test.p, "q": test.q}
        frame = self._frame(self.tested).assign(
            **columns,
            typical_shift=running_median(shift, rarer),
            distance=test.distance,
            chance_5=low,
            chance_95=high,
            documents_first=test.documents[:, 0],
            documents_second=test.documents[:, 1],
            permutations=test.permutations,
        )
        order = [*COLUMNS, *(name for name in frame.columns if name not in COLUMNS)]
        return frame.sort_values("shift", ascending=False, kind="stable")[order]

    @property
    def table(self) -> "pd.DataFrame":
        """A DataFrame of the words with `min_count` uses on each side, the most changed first.

        `shift` is the distance between a word's mean contexts, less the 95th percentile of its null
        distribution. `p` is the permutation test's, and `q` Benjamini and Hochberg's false discovery rate.
        """
        return self.details[COLUMNS].copy()

    @cached_property
    def untested(self) -> "pd.DataFrame":
        """The other words, most frequent first, with both counts."""
        return self._frame(np.flatnonzero(self.design.pool.counts.min(axis=0) < self.min_count))

    def _frame(self, ids: np.ndarray) -> "pd.DataFrame":
        import pandas as pd

        pool = self.design.pool
        words = pd.Index([pool.corpus.vocabulary.words[i] for i in ids.tolist()], name="word", dtype=str)
        return pd.DataFrame({"count_first": pool.counts[0, ids], "count_second": pool.counts[1, ids]}, words)

    @cached_property
    def found(self) -> int:
        """How many words have q < 0.05."""
        return int(np.count_nonzero(self.test.q < limitations.SIGNIFICANCE_LEVEL))

    @property
    def warning(self) -> Message | None:
        """A message if there are too few independent units, or else None."""
        return limitations.about_few_units(*self.unit_counts)

    @property
    def unit(self) -> str:
        """What was permuted: "document", "block", or the name of a column."""
        return self.design.units.name

    @property
    def unit_counts(self) -> list[int]:
        """How many independent units each side has."""
        return self.design.units.counts

    @property
    def smallest_p(self) -> float:
        """The least p that these units and the number of permutations allow."""
        return max(min_p_value(*self.unit_counts), 1 / (MAX_PERMUTATIONS + 1))

    @property
    def unit_note(self) -> str:
        """Which unit was taken and why, how many there are, and the smallest p."""
        first, second = self.unit_counts
        counted = msg(
            "The units number {first:,} on the first side and {second:,} on the second, and the smallest "
            "possible p is {p}.",
            first=first,
            second=second,
            p=np.format_float_positional(self.smallest_p, 2, fractional=False, trim="-"),
        )
        return sentences(
            about_units(self.design.units, [side.name for side in self.design.pool.sides]), counted
        )

    @property
    def notes(self) -> list[str]:
        """The `unit_note`, and then the `limitations`."""
        return [self.unit_note, *self.limitations]

    @property
    def limitations(self) -> list[str]:
        """What cannot be concluded from these corpora."""
        pool = self.design.pool
        said = [
            limitations.about_sameness(pool),
            self.warning,
            limitations.about_uses(
                len(self.tested), len(pool.corpus.vocabulary) - len(self.tested), self.min_count
            ),
            limitations.about_drift(self.found, len(self.tested)),
        ]
        return [note for note in said if note]

    def explain(self, word: str) -> Evidence:
        """The evidence for one word's shift.

        Args:
            word: A word of either side. It need not have been tested.

        Returns:
            An `Evidence`: the `distance`, its null distribution `by_chance`, and for `first` and `second` the
            `nearest` words, the `contexts` that account for the shift, and example `sentences`.
        """
        STRING.require(word=word)
        return evidence_for(self.design, word, self.min_count)

    def csv(self) -> bytes:
        """`table` as the bytes of a CSV file."""
        return csv_of(self.table)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `table` as CSV.

        Args:
            path: A file whose name ends in .csv.
        """
        PATH.require(path=path)
        with storage.atomic_write(csv_path(path)) as temporary:
            temporary.write_bytes(self.csv())

    @property
    def digest(self) -> str:
        sides, units = [side.text_digest for side in self.design.pool.sides], self.design.units
        return repr([*sides, self.min_count, self.design.seed, units.asked, units.is_running])

    @property
    def nbytes(self) -> int:
        design = self.design
        held = design.pool.nbytes + design.space.nbytes + design.units.nbytes
        return held + 100 * len(design.pool.corpus.vocabulary) + 200 * len(self.tested)

    def __repr__(self) -> str:
        first, second = (str(side.name) for side in self.design.pool.sides)
        found = f"{self.found:,} of {len(self.tested):,} words have q < 0.05"  # not translated
        return f"<Contrast of {first!r} and {second!r}: {found}>"  # not translated

    def _repr_html_(self) -> str:
        rows = self.table.head(SHOWN_ROWS).itertuples()
        caption = sentences(f"{repr(self)[1:-1]}.", *self.notes)
        return notebook_table(caption, ["word", *COLUMNS], rows, len(self.tested) > SHOWN_ROWS)


def csv_path(path: str | os.PathLike[str]) -> Path:
    if (checked := storage.as_path(path)).suffix.lower() != ".csv":
        raise InputError("The table is written as CSV, so {out!r} must end in .csv.", out=os.fspath(path))
    return checked


def csv_of(frame: "pd.DataFrame") -> bytes:
    return to_csv({"word": frame.index.tolist()} | {name: frame[name].tolist() for name in frame.columns})


def running_median(values: np.ndarray, counts: np.ndarray, width: int = MEDIAN_WINDOW) -> np.ndarray:
    """For each word, the median value of the words nearest to it in count: `width`, or fewer at the ends."""
    order = np.argsort(counts, kind="stable")
    _, places, ties = np.unique(counts, return_inverse=True, return_counts=True)
    medians = []
    for middle in (ties.cumsum() - (ties + 1) // 2).tolist():
        reach = min(width // 2, max(min(middle, len(counts) - 1 - middle), MIN_HALF_WINDOW))
        medians.append(np.median(values[order[max(middle - reach, 0) : middle + reach + 1]]))
    return np.array(medians)[places]


def shared_counts(first: Corpus, second: Corpus) -> np.ndarray:
    """For each word of both, its count on the side where it is rarer."""
    index, counts = second.vocabulary.index, second.vocabulary.counts
    places = np.array([index.get(word, -1) for word in first.vocabulary.words])
    return np.minimum(first.vocabulary.counts, counts[places])[places >= 0]


def contrast_cost(first: Corpus, second: Corpus, min_count: int) -> Cost:
    tokens = first.token_count + second.token_count
    words = min(side.vocabulary.size_at(min_count) for side in (first, second))
    vocabularies = 250 * (len(first.vocabulary) + len(second.vocabulary))
    testing = Cost(3e-6 * tokens + 2.5e-3 * words, 22 * tokens + 1000 * words + 60e6)
    cost = (
        units_cost(first, second)
        .then(space_cost(first, second), testing)
        .plus(held_bytes=14 * tokens + vocabularies)
    )
    return replace(cost, work=msg("This contrast"), less_time=LESS_TEXT, less_memory=LESS_TEXT)


def compute_contrast(
    first: Corpus,
    second: Corpus,
    min_count: int,
    seed: int,
    unit: str,
    blocks: bool,
    threads: int,
    report: Report,
) -> Contrast:
    pool = PooledCorpus.of(first, second)
    rarer = pool.counts.min(axis=0)
    if not rarer.any():
        raise Unsuited("The two sides have no word in common, so no word can be compared.")
    if rarer.max() < min_count:
        raise Unsuited(
            "Too few uses: no word has {least:,} on each side, and the most is {most:,}. Lower the minimum "
            "count (min_count), or use more text.",
            least=min_count,
            most=int(rarer.max()),
        )
    report(0, msg("choosing the independent unit"))
    units = pool.units(unit, blocks)
    space = ContextSpace.of(pool.corpus, seed, lambda done, note: report(SPACE_SHARE * done, note))
    design, tested = PermutationDesign(pool, units, space, seed), np.flatnonzero(rarer >= min_count)
    test = permutation_test(
        design, tested, threads, lambda done, note: report(SPACE_SHARE + (1 - SPACE_SHARE) * done, note)
    )
    return Contrast(design, min_count, tested, test)


def contrast(
    first: Corpus,
    second: Corpus,
    min_count: int = MIN_COUNT,
    seed: int = 0,
    blocks: bool = False,
    progress: bool | None = None,
    unit: str = AUTO,
) -> Contrast:
    """Rank the words whose contexts differ between two corpora, with a permutation test of each.

    Args:
        first: One corpus. `corpus.part` makes two sides from one.
        second: The other.
        min_count: The uses that a word needs on each side to be tested.
        seed: Of the permutations and the SVD.
        blocks: Take each side as one running text, and cut it into blocks.
        progress: Whether to draw a progress bar. By default it shows in a terminal or a notebook.
        unit: What is permuted. "auto" chooses it from the data, and counts copies once. "document" takes
            every document as independent. A column's name joins the documents that share a value.

    Returns:
        A `Contrast`. Its `table` is a DataFrame indexed by word, the most changed first, with `shift`, `p`,
        `q`, `count_first` and `count_second`. It also has `notes`, `explain` and `save`.

    >>> import embedcore as ec
    >>> orchard = ec.Corpus.from_texts([f"Ripe apple juice. The price is {n}." for n in range(20)])
    >>> office = ec.Corpus.from_texts([f"New apple phone. The price is {n}." for n in range(20)])
    >>> table = ec.contrast(orchard, office, unit="document").table
    >>> table.index[0], table.index[table.q < 0.05].tolist()
    ('apple', ['apple'])
    """
    CORPUS.require(first=first, second=second)
    WHOLE_NUMBER.require(min_count=min_count, seed=seed)
    FLAG.require(blocks=blocks)
    STRING.require(unit=unit)
    if min_count < 1:
        raise InputError("min_count must be 1 or more, not {given}.", given=min_count)
    if not 0 <= seed < 2**32:
        raise InputError("seed must be from 0 to {most:,}, not {given}.", most=2**32 - 1, given=seed)
    contrast_cost(first, second, min_count).require_memory()
    with plain_progress("contrast", progress) as report, within_memory():
        result = compute_contrast(
            first, second, int(min_count), int(seed), unit, bool(blocks), min(cpu_count(), THREADS), report
        )
    if result.warning:
        warn(result.warning)
    return result
