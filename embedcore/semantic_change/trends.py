"""`trend`: a word's closeness to other words over periods, with intervals and slopes."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from embedcore.arguments import FLAG, STRING, TypeCheck
from embedcore.display import SHOWN_ROWS, notebook_table
from embedcore.errors import InputError
from embedcore.evaluation.context_vectors import unit_weights
from embedcore.evaluation.units.jackknife import Estimate, jackknife
from embedcore.evaluation.units.selection import AUTO, units_cost
from embedcore.io.paper_tables import PaperColumn
from embedcore.io.source import warn
from embedcore.maps.paper_result import PaperResult, Shown
from embedcore.messages import msg, msg_n, sentences
from embedcore.resources.limits import within_memory
from embedcore.semantic_change.closeness import Target, closeness_of_uses, direction_of, missing_words
from embedcore.semantic_change.limitations import about_missing_words
from embedcore.semantic_change.options import require_seed
from embedcore.semantic_change.paragraph import about_trend, about_trend_units
from embedcore.semantic_change.space import ContextSpace, space_cost, word_id
from embedcore.semantic_change.trend_design import TrendDesign
from embedcore.text.corpus import CORPUS, Corpus
from embedcore.text.periods import Cuts
from embedcore.text.word_lists import WORDS, Words, listed_words
from embedcore.training.loop import plain_progress

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

POINT = ["target", "group", "period", "uses", "units", "closeness", "low", "high"]
SLOPE = ["target", "group", "units", "slope", "low", "high", "p"]
SLOPE_TEST = ["target", "first", "second", "difference", "low", "high", "p"]


@dataclass(frozen=True, eq=False, repr=False)
class Trend(PaperResult):
    """The result of `trend`. Intervals are 95% ones, and NaN where fewer than 5 units hold the word.

    Attributes:
        word: As the corpus spells it.
        table: A row for each `target`, `group` and `period`: the word's `uses`, the `units` that hold it,
            its `closeness`, and that one's interval from `low` to `high`. A gap has no uses, and NaN.
        slopes: A row for each target and group: the `slope` of closeness, its interval and `p`. It is per
            year for dates, and else per 1 of the column. Categories without an order have none.
        slope_tests: A row for each target and pair of groups, `first` and `second`: the `difference` of
            their slopes, its interval and `p`.
        missing: The words of the targets that have no vector.
        design: The periods, groups and independent units.
        methods_paragraph: What `methods` gives.
    """

    word: str
    table: "pd.DataFrame"
    slopes: "pd.DataFrame"
    slope_tests: "pd.DataFrame"
    missing: list[str]
    design: TrendDesign
    methods_paragraph: str

    @property
    def methods(self) -> str:
        """The methods paragraph. `references` lists the works that it cites."""
        return self.methods_paragraph

    @property
    def notes(self) -> list[str]:
        """On the independent unit, and on documents and words that were left out."""
        undated = msg_n(
            "{count:,} document has no value for the period or the group, and is left out.",
            "{count:,} documents have no value for the period or the group, and are left out.",
            self.design.missing,
        )
        said = (
            about_trend_units(self.design),
            self.design.missing and undated,
            about_missing_words(self.missing),
        )
        return [note for note in said if note]

    @property
    def lines(self) -> "dict[str, pd.DataFrame]":
        """The rows of `table` for each line, by the line's name."""
        size, has_targets = len(self.design.periods), self.table.target.nunique() > 1
        lines = {}
        for start in range(0, len(self.table), size):
            target, group = self.table.iloc[start][["target", "group"]]
            both = msg("{target} · {group}", target=target, group=group)
            lines[both if group and has_targets else group or target] = self.table.iloc[start : start + size]
        return lines

    @property
    def caption(self) -> str:
        targets = [msg("“{name}”", name=name) for name in self.table.target.unique()]
        return msg(
            "Closeness of “{word}” to {targets}, by {by}.", word=self.word, targets=targets, by=self.design.by
        )

    def paper_columns(self, suffix: str) -> dict[str, PaperColumn]:
        headings = [msg("Target"), msg("Group"), self.design.by, msg("Uses"), msg("Units"), msg("Closeness")]
        headings += [msg("95% interval from"), msg("95% interval to")]
        styles = zip(POINT, headings, ["", "", "", ",", ",", *["z.3f"] * 3], strict=True)
        columns = {name: PaperColumn(text, self.table[name].tolist(), style) for name, text, style in styles}
        if suffix != ".csv" and self.design.groups == [""]:
            del columns["group"]
        return columns

    def figure(self, shown: Shown = str) -> "Figure":
        """A line for each target and group, as a matplotlib figure."""
        from embedcore.semantic_change.figures import trend_figure

        middles, texts = self.design.middles, (self.caption, self.design.by, msg("Closeness"))
        places = list(range(len(self.design.periods))) if middles is None else middles.tolist()
        return trend_figure(self.lines, places, middles is not None, texts, shown)

    def __repr__(self) -> str:
        size = f"{len(self.design.periods):,} periods × {len(self.lines):,} lines"  # not translated
        return f"<Trend of {self.word!r}: {size}>"  # not translated

    def _repr_html_(self) -> str:
        rows, caption = self.table.head(SHOWN_ROWS).itertuples(False), sentences(self.caption, *self.notes)
        return notebook_table(caption, POINT, rows, len(self.table) > SHOWN_ROWS)


def _unit_totals(units: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """(units, terms), from each use's unit and terms."""
    present, places = np.unique(units, return_inverse=True)
    np.add.at(totals := np.zeros((len(present), terms.shape[1])), places, terms)
    return totals


def _mean(totals: np.ndarray) -> np.ndarray:
    return totals[:, 1:] / totals[:, :1]


def _slope(totals: np.ndarray) -> np.ndarray:
    """Weighted least squares, from the weighted sums of 1, t, t², and then of each y and each t·y."""
    means = _mean(totals)
    time, square, (values, products) = means[:, :1], means[:, 1:2], np.split(means[:, 2:], 2, axis=1)
    variance = square - time**2
    return (products - time * values) / np.where(variance > 1e-9 * square, variance, np.nan)


def _rows(names: list[str], estimate: Estimate, *cells: object) -> list[tuple[object, ...]]:
    numbers = zip(names, estimate.value, estimate.low, estimate.high, estimate.p, strict=True)
    return [(name, *cells, *own) for name, *own in numbers]


def _frame(rows: list[tuple[object, ...]], columns: list[str], names: list[str]) -> "pd.DataFrame":
    """By target. Labels stay objects, as a message would lose its template in a column of strings."""
    import pandas as pd

    rows = sorted(rows, key=lambda row: names.index(str(row[0])))
    frame = pd.DataFrame([row[: len(columns)] for row in rows], columns=columns, dtype=object)
    numbers = [name for name in columns if name not in ("target", "group", "period", "first", "second")]
    return frame.astype({name: int if name in ("uses", "units") else float for name in numbers})


def compute_trend(
    space: ContextSpace,
    design: TrendDesign,
    like: Corpus,
    typed: str,
    targets: Mapping[str, Target],
    seed: int,
) -> Trend:
    """Typed words are prepared as `like` was. A target without a name is called by its words."""
    corpus, size, missing = (
        space.corpus,
        len(design.periods),
        missing_words(space, list(targets.values()), like),
    )
    names = [name or target.without(missing).name for name, target in targets.items()]
    word = word_id(corpus, typed, like)
    directions = np.array([direction_of(space, target, like) for target in targets.values()])
    positions = np.flatnonzero((corpus.tokens == word) & (design.point_units.of_token >= 0))
    cells, units = design.of_sentence[corpus.sentence_of(positions)].astype(np.int64), design.point_units
    weights = unit_weights(cells * units.total + units.of_token[positions], units.shares[positions])[1]
    scores = closeness_of_uses(space, positions, directions)
    terms = weights[:, None] * np.column_stack([np.ones(len(scores)), scores])
    points, slopes, estimates = [], [], {}
    for number, group in enumerate(design.groups):
        for place, period in enumerate(design.periods):
            own = np.flatnonzero(cells == number * size + place)
            totals = _unit_totals(units.of_token[positions[own]], terms[own])
            points += _rows(
                names, jackknife(totals, _mean, len(totals) - 1), group, period, len(own), len(totals)
            )
        if design.middles is not None:
            own = np.flatnonzero(cells // size == number)
            time = (design.middles - design.middles.mean())[cells[own] % size, None]
            weight, sums = terms[own, :1], terms[own, 1:]
            moments = np.hstack([weight, weight * time, weight * time**2, sums, sums * time])
            totals = _unit_totals(design.slope_units.of_token[positions[own]], moments)
            estimates[group] = jackknife(totals, _slope, len(totals) - 2)
            slopes += _rows(names, estimates[group], group, len(totals))
    pairs = itertools.combinations(estimates, 2)
    tests = [row for a, b in pairs for row in _rows(names, estimates[a].minus(estimates[b]), a, b)]
    frames = _frame(points, POINT, names), _frame(slopes, SLOPE, names), _frame(tests, SLOPE_TEST, names)
    spelled = corpus.vocabulary.words[word]
    methods = about_trend(space, design, spelled, list(targets.values()), missing, seed)
    return Trend(spelled, *frames, missing, design, methods)


TOWARDS = TypeCheck(lambda value: value is not None and WORDS.accepts(value), WORDS.refusal)


def trend(
    corpus: Corpus,
    word: str,
    towards: Words | Mapping[str, Words],
    by: str = "year",
    periods: Cuts = None,
    group: str | None = None,
    unit: str = AUTO,
    seed: int = 0,
    away: Words = None,
    blocks: bool = False,
    progress: bool | None = None,
) -> Trend:
    """Follow a word's closeness to other words over periods, in one space built from the whole corpus.

    Args:
        corpus: Its table must have the column `by`.
        word: The word to follow.
        towards: The target: a list of words, or a word list's file. A dict of such, by name, gives several.
        by: A column of numbers or dates; "year", "quarter" or "month"; or a column of categories.
        periods: How many; "month", "quarter", "year" or "decade"; or the values at which new ones start.
            For categories, those to show. By default there are at most twelve, of equal length.
        group: A column whose values get a line each.
        unit: What is resampled, as in `contrast`.
        seed: Of the SVD.
        away: Words for the other end, to measure along an axis from these to `towards`.
        blocks: Take the text of each period as one running text, and cut it into blocks.
        progress: Whether to draw a progress bar. By default it shows in a terminal or a notebook.

    Returns:
        A `Trend`, with `table`, `slopes`, `slope_tests`, `missing`, `notes`, `methods` and `save`.

    >>> import embedcore as ec, pandas as pd
    >>> texts = [f"{'Ripe' if n < 20 else 'New'} apple {n}. Ripe plum. New phone." for n in range(40)]
    >>> corpus = ec.Corpus.from_frame(pd.DataFrame({"text": texts, "year": [2000] * 20 + [2010] * 20}))
    >>> found = ec.trend(corpus, "apple", towards=["phone"], unit="document")
    >>> found.table.period.tolist(), bool(found.slopes.low[0] > 0)
    (['2000', '2010'], True)
    """
    CORPUS.require(corpus=corpus)
    STRING.require(word=word, by=by, unit=unit)
    TOWARDS.require(towards=towards)
    STRING.or_none().require(group=group)
    FLAG.require(blocks=blocks)
    require_seed(seed)
    ends = listed_words("away", away)
    if isinstance(towards, Mapping):
        targets = {str(name): Target(listed_words("towards", own), ends) for name, own in towards.items()}
    else:
        targets = {"": Target(listed_words("towards", towards), ends)}
    if not targets:
        raise InputError("Give at least one word to measure the closeness to.")
    word_id(corpus, word, corpus)
    units_cost(corpus).then(space_cost(corpus)).plus(held_bytes=16 * corpus.token_count).require_memory()
    with plain_progress("trend", progress) as report, within_memory():
        design = TrendDesign.of(corpus, by, periods, group, unit, bool(blocks))
        result = compute_trend(ContextSpace.of(corpus, seed, report), design, corpus, word, targets, seed)
    if lacking := about_missing_words(result.missing):
        warn(lacking)
    return result
