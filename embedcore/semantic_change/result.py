"""`Contrast`: the table of a permutation test, and the evidence for each word."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from embedcore.arguments import STRING, WHOLE_NUMBER
from embedcore.display import SHOWN_ROWS, notebook_table
from embedcore.errors import InputError
from embedcore.evaluation.units.selection import about_units
from embedcore.io.paper_tables import PaperColumn
from embedcore.maps.paper_result import PaperResult, Shown
from embedcore.messages import Message, msg, sentences
from embedcore.semantic_change import limitations
from embedcore.semantic_change.closeness import Direction, Target, direction_between
from embedcore.semantic_change.evidence import Evidence, evidence_for
from embedcore.semantic_change.options import ContrastOptions
from embedcore.semantic_change.paragraph import about_contrast
from embedcore.semantic_change.permutation import SIGNIFICANCE_LEVEL, PermutationDesign, PermutationResult
from embedcore.semantic_change.power import Sensitivity, sensitivity_of
from embedcore.semantic_change.senses import SenseMap, sense_map
from embedcore.semantic_change.strata import Confounder, strongest_confounder
from embedcore.text.word_lists import Words, listed_words

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

COLUMNS = ["shift", "p", "q", "count_first", "count_second"]
MEDIAN_WINDOW = 101  # words of similar frequency, whose median shift is shown beside a word's
MIN_HALF_WINDOW = 10  # on one side, among the rarest and the commonest


@dataclass(frozen=True, eq=False, repr=False)
class Contrast(PaperResult):
    """The result of `contrast`. `table` ranks the words, `untested` has the rest, and `notes` the limits.

    Attributes:
        design: The pooled corpus, its independent units and strata, its vector space and the seed.
        options: What was asked for.
        tested: The ids of the tested words, in the pooled vocabulary.
        test: The test's arrays, in the order of `tested`.
        left_out: For each word of a given list that has no test, its id or -1, and the reason.
    """

    design: PermutationDesign
    options: ContrastOptions
    tested: np.ndarray
    test: PermutationResult
    left_out: Mapping[str, tuple[int, str]]

    @property
    def min_count(self) -> int:
        return self.options.min_count

    @property
    def sides(self) -> list[str]:
        """The names of the two sides."""
        return [side.name for side in self.design.pool.sides]

    @cached_property
    def details(self) -> "pd.DataFrame":
        """The tested words, with the inputs of each shift, and the median shift of words as frequent."""
        test, (low, high) = self.test, self.test.null_range.T
        shift, rarer = test.distance - test.baseline, self.design.pool.counts[:, self.tested].min(axis=0)
        columns = {"shift": shift, "p": test.p, "q": test.q}
        frame = self._frame(self.tested).assign(
            **columns,
            typical_shift=running_median(shift, rarer) if self.options.words is None else np.nan,
            distance=test.distance,
            baseline=test.baseline,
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
        """A DataFrame of the tested words, the most changed first.

        `shift` is the distance between a word's mean uses, less the 95th percentile of its null
        distribution. With an encoder it is the distance itself, lowered for a word with fewer than
        `max_uses` uses. `p` is the permutation test's,
        and `q` Benjamini and Hochberg's false discovery rate. With a list of `words`, those that have
        no test follow, with the `reason`.
        """
        import pandas as pd

        if self.options.words is None:
            return self.details[COLUMNS].copy()
        table = pd.concat([self.details[COLUMNS], self.untested])
        reasons = [""] * len(self.tested) + [reason for _, reason in self.left_out.values()]
        return table.assign(reason=pd.Series(reasons, table.index, object))

    @cached_property
    def untested(self) -> "pd.DataFrame":
        """The other words, or the others of the list, with both counts."""
        if self.options.words is None:
            return self._frame(np.setdiff1d(np.arange(self.design.pool.counts.shape[1]), self.tested))
        return self._frame(np.array([own for own, _ in self.left_out.values()], int), self.left_out)

    def _frame(self, ids: np.ndarray, words: Iterable[str] | None = None) -> "pd.DataFrame":
        import pandas as pd

        pool = self.design.pool
        words = map(pool.corpus.vocabulary.words.__getitem__, ids.tolist()) if words is None else words
        first, second = pool.counts[:, ids] * (ids >= 0)
        index = pd.Index(list(words), name="word", dtype=str)
        return pd.DataFrame({"count_first": first, "count_second": second}, index)

    @cached_property
    def found(self) -> int:
        """How many words have q < 0.05."""
        return int(np.count_nonzero(self.test.q < SIGNIFICANCE_LEVEL))

    @property
    def warning(self) -> Message | None:
        """A message if there are too few independent units, or else None."""
        first, second = self.unit_counts
        return limitations.about_few_units(first, second, self.smallest_p)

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
        """The least p that these units, the strata and the number of permutations allow."""
        return self.design.smallest_p

    @property
    def unit_note(self) -> str:
        """Which unit was taken and why, how many there are, and the smallest p."""
        first, second = self.unit_counts
        counted = msg(
            "The first side has {first:,} independent units and the second has {second:,}, so the smallest "
            "possible p is {p}.",
            first=first,
            second=second,
            p=np.format_float_positional(self.smallest_p, 2, fractional=False, trim="-"),
        )
        return sentences(about_units(self.design.units, self.sides), counted)

    @cached_property
    def confounder(self) -> Confounder | None:
        """Without `strata`, a column that is strongly tied to the sides. Its `strata` controls for it."""
        return None if self.design.strata else strongest_confounder(self.design.pool.sides)

    @cached_property
    def sensitivity(self) -> Sensitivity | None:
        """How large a change would have shown, measured by planting. None if no word was tested."""
        return sensitivity_of(self.design, self.tested) if len(self.tested) else None

    @property
    def notes(self) -> list[str]:
        """On the unit, the strata or a confounder, the `limitations`, and the sensitivity if none differs."""
        measured = self.design.strata or self.confounder, None if self.found else self.sensitivity
        before, after = ([own.note] if own else [] for own in measured)
        return [self.unit_note, *before, *self.limitations, *after]

    @property
    def limitations(self) -> list[str]:
        """What cannot be concluded from these corpora."""
        said = [limitations.about_sameness(self.design.pool), self.warning]
        if self.options.words is None:
            said.append(limitations.about_uses(len(self.tested), len(self.untested), self.min_count))
            said.append(limitations.about_drift(self.found, len(self.tested)))
        return [note for note in said if note]

    @property
    def methods(self) -> str:
        """The methods paragraph. `references` lists the works that it cites."""
        return about_contrast(self.design, self.options, self.test, self.unit_note)

    def explain(self, word: str) -> Evidence:
        """The evidence for one word's shift.

        Args:
            word: A word of either side. It need not have been tested.

        Returns:
            An `Evidence`: the `distance`, its null distribution `by_chance`, any stock `phrase` that decides
            the result, and for `first` and `second` the `nearest` words, the `contexts` that account for the
            shift, and example `sentences`.
        """
        STRING.require(word=word)
        return evidence_for(self.design, word, self.tested)

    def direction(self, word: str, towards: Words, away: Words = None) -> Direction:
        """Which side's uses of a word lie nearer to a list of words, within any strata.

        Args:
            word: A word of both sides. It need not have been tested.
            towards: A list of words, or a word list's file.
            away: Words for the other end, to measure along an axis.

        Returns:
            A `Direction`: each side's closeness, their `difference` with its 95% interval, and the `missing`.
        """
        STRING.require(word=word)
        target = Target(listed_words("towards", towards), listed_words("away", away))
        return direction_between(self.design, word, target)

    def senses(self, word: str, count: int | None = None) -> SenseMap:
        """Cluster a sample of both sides' uses of a word, by the encoder if it tested the word.

        Args:
            word: A word of either side.
            count: The number of clusters. By default, that with the best silhouette score.

        Returns:
            A `SenseMap`, with a `table` of the uses and their places, and each sense's `shares`.
        """
        STRING.require(word=word)
        WHOLE_NUMBER.or_none().require(count=count)
        if count is not None and count < 1:
            raise InputError("The number of clusters must be 1 or more, not {given}.", given=count)
        return sense_map(self.design, word, count)

    @property
    def caption(self) -> str:
        first, second = self.sides
        title = msg("Semantic shift between “{first}” and “{second}”.", first=first, second=second)
        strata = self.design.strata
        return sentences(
            title, msg("Controlled for {columns}.", columns=list(strata.columns)) if strata else None
        )

    def paper_columns(self, suffix: str) -> dict[str, PaperColumn]:
        table = self.table
        first, second = (msg("Uses in {side}", side=side) for side in self.sides)
        styles = (msg("Shift"), "z.3f"), ("p", ".2g"), ("q", ".2g"), (first, ","), (second, ",")
        columns = {"word": PaperColumn(msg("Word"), table.index.tolist())}
        for name, (heading, style) in zip(COLUMNS, styles, strict=True):
            columns[name] = PaperColumn(heading, table[name].tolist(), style)
        if "reason" in table and (self.left_out or suffix == ".csv"):
            columns["reason"] = PaperColumn(msg("Why it has no test"), table.reason.tolist())
        if suffix == ".csv":
            for name, side in zip(("side_first", "side_second"), self.sides, strict=True):
                columns[name] = PaperColumn(name, [side] * len(table))
        return columns

    def figure(self, shown: Shown = str) -> "Figure":
        """The 25 most shifted words, each beside its null distribution, as a matplotlib figure."""
        from embedcore.semantic_change.figures import contrast_figure

        return contrast_figure(self.details, shown(self.caption), shown)

    @property
    def digest(self) -> str:
        design = self.design
        sides = [side.text_digest for side in design.pool.sides]
        return repr([*sides, self.options, design.encoded and design.encoded.digest])

    @property
    def nbytes(self) -> int:
        return self.design.nbytes + 100 * len(self.design.pool.corpus.vocabulary) + 200 * len(self.tested)

    def __repr__(self) -> str:
        first, second = map(str, self.sides)
        found = f"{self.found:,} of {len(self.tested):,} words have q < 0.05"  # not translated
        return f"<Contrast of {first!r} and {second!r}: {found}>"  # not translated

    def _repr_html_(self) -> str:
        table, caption = self.table, sentences(f"{repr(self)[1:-1]}.", *self.notes)
        rows = table.head(SHOWN_ROWS).itertuples()
        return notebook_table(caption, ["word", *table.columns], rows, len(table) > SHOWN_ROWS)


def running_median(values: np.ndarray, counts: np.ndarray, width: int = MEDIAN_WINDOW) -> np.ndarray:
    """For each word, the median value of the words nearest to it in count: `width`, or fewer at the ends."""
    order = np.argsort(counts, kind="stable")
    _, places, ties = np.unique(counts, return_inverse=True, return_counts=True)
    medians = []
    for middle in (ties.cumsum() - (ties + 1) // 2).tolist():
        reach = min(width // 2, max(min(middle, len(counts) - 1 - middle), MIN_HALF_WINDOW))
        medians.append(np.median(values[order[max(middle - reach, 0) : middle + reach + 1]]))
    return np.array(medians)[places]
