"""The cells of the table of runs, and which of them differ."""

from collections.abc import Sequence
from typing import Any

from embedcore.evaluation.intrinsic import MIN_PAIRS
from embedcore.messages import msg
from embedcore.methods.base import NeuralMethod
from embedcore.methods.registry import METHODS, SPECS
from embedcore.record.benchmark_scores import BenchmarkScore
from embedui.figures.numbers import amount, fixed
from embedui.queries.run_rows import Benchmark, RunRow
from embedui.session.runs import init_label

Columns = dict[str, list[Any]]  # a cell is None where a run has no such thing, or it is not known yet
PREPARATION = {
    "split": msg("Tokenisation"),
    "lowercase": msg("Lower-cased"),
    "stop_words": msg("Stop words removed"),
    "dictionary": msg("Terms kept whole"),
    "phrases": msg("Phrases joined"),
}
YES_NO = {True: msg("yes"), False: msg("no")}
NOT_ENGLISH, NOT_CHINESE = msg("not English text"), msg("not Chinese text")


def numbered(names: Sequence[str], identities: Sequence[object]) -> list[str]:
    """Where different things have one name, the later ones get a number."""
    seen: dict[str, list[object]] = {}
    for name, identity in zip(names, identities, strict=True):
        if identity not in seen.setdefault(name, []):
            seen[name].append(identity)
    places = (seen[name].index(identity) for name, identity in zip(names, identities, strict=True))
    return [
        msg("{label} ({number})", label=name, number=place + 1) if place else name
        for name, place in zip(names, places, strict=True)
    ]


def _corpora(rows: Sequence[RunRow]) -> list[str]:
    """Corpus names. Two preparations of one text share a name, as other columns tell them apart."""
    alike: dict[str, list[str]] = {}
    places = []
    for row in rows:
        ids = alike.setdefault(f"{row.corpus}{sorted(row.preparation.items())}", [])
        ids += [] if row.spec.corpus in ids else [row.spec.corpus]
        places.append(ids.index(row.spec.corpus))
    return numbered([row.corpus for row in rows], places)


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return YES_NO[value]
    return repr(value) if isinstance(value, float) else value  # a rate of 0.0001 must not be rounded


def setting_columns(rows: Sequence[RunRow]) -> Columns:
    """Of an unfinished run, only the settings that were given are known."""
    columns: Columns = {msg("Corpus"): _corpora(rows)}
    columns |= {label: [_cell(row.preparation[name]) for row in rows] for name, label in PREPARATION.items()}
    columns[msg("Training tokens")] = [
        row.facts.text.used_tokens if row.facts and row.facts.text else row.spec.tokens for row in rows
    ]
    columns[msg("Method")] = [METHODS[row.spec.method].label for row in rows]
    if any(row.spec.init for row in rows):
        starts = [init_label(row.spec) if row.spec.init else msg("Random vectors") for row in rows]
        columns[msg("Start from")] = [
            start if METHODS[row.spec.method].supports_warm_start else None
            for row, start in zip(rows, starts, strict=True)
        ]
    values = [row.facts.effective if row.facts else row.spec.settings for row in rows]
    columns |= {spec.label: [_cell(own.get(name)) for own in values] for name, spec in SPECS.items()}
    return {label: cells for label, cells in columns.items() if _known(cells)}


def _known(cells: list[Any]) -> list[Any]:
    return list(dict.fromkeys(cell for cell in cells if cell is not None))


def shared_settings(columns: Columns) -> dict[str, Any]:
    """The settings that have one value in all the runs that have them."""
    return {label: known[0] for label, cells in columns.items() if len(known := _known(cells)) == 1}


def differing_cells(columns: Columns, reference: int) -> set[tuple[int, str]]:
    shared = shared_settings(columns)
    return {
        (place, label)
        for label, cells in columns.items()
        for place, cell in enumerate(cells)
        if label not in shared and cell not in (None, cells[reference])
    }


def loss_groups(rows: Sequence[RunRow]) -> list[int | None]:
    """Each run's group, from 1. Losses are comparable only for one objective on one corpus."""
    seen: dict[object, int] = {}
    groups: list[int | None] = []
    for row in rows:
        facts = row.facts
        if facts and facts.loss is not None and isinstance(method := facts.definition, NeuralMethod):
            measured = (row.spec.corpus, row.spec.tokens, method.objective(facts.settings))
            groups.append(seen.setdefault(measured, len(seen) + 1))
        else:
            groups.append(None)
    return groups


def cost_columns(rows: Sequence[RunRow], as_numbers: bool) -> Columns:
    facts, groups = [row.facts for row in rows], loss_groups(rows)
    seconds = [own.seconds if own else None for own in facts]
    losses = [own.loss if own else None for own in facts]
    columns: Columns = {
        msg("Vocabulary size"): [own and own.words for own in facts],
        msg("Training time (s)"): [
            time if as_numbers or time is None else amount(time, 2) for time in seconds
        ],
        msg("Final loss"): losses,
    }
    if len(_known(groups)) > 1 and as_numbers:
        columns[msg("Loss group")] = groups
    elif len(_known(groups)) > 1:
        columns[msg("Final loss")] = [
            None if loss is None else msg("{loss} (loss group {kind})", loss=fixed(loss), kind=group)
            for loss, group in zip(losses, groups, strict=True)
        ]
    return {label: cells for label, cells in columns.items() if _known(cells)}


def is_other_language(row: RunRow, benchmark: Benchmark) -> bool:
    if not benchmark.is_built_in or row.facts is None:
        return False
    if benchmark.is_chinese:
        return row.facts.is_latin
    return not row.facts.is_latin or row.facts.may_be_english is False


def mark_for(row: RunRow, benchmark: Benchmark) -> BenchmarkScore | None:
    """A few English words in another language's text may get a score, which says nothing of the run."""
    return None if is_other_language(row, benchmark) else row.marks.get(benchmark.key)


def has_a_score(rows: Sequence[RunRow], benchmark: Benchmark) -> bool:
    return any((mark := mark_for(row, benchmark)) and mark.score is not None for row in rows)


def _score_cell(row: RunRow, benchmark: Benchmark) -> str | None:
    if not (mark := mark_for(row, benchmark)):
        other = NOT_CHINESE if benchmark.is_chinese else NOT_ENGLISH
        return other if is_other_language(row, benchmark) else None
    known = {"covered": mark.covered, "total": mark.total}
    if mark.score is None and mark.covered < (1 if benchmark.is_analogies else MIN_PAIRS):
        return msg("no score: covers only {covered:,} of {total:,} items", **known)
    if mark.score is None:
        return msg("no score: all tie, on {covered:,} of {total:,} items", **known)
    digits = 3 if benchmark.is_analogies else 2  # thousands of questions make a narrow interval
    cell = msg(
        "{score:.3f} ({low}\xa0to\xa0{high}) on\xa0{covered:,}\xa0of\xa0{total:,}",
        score=mark.score,
        low=fixed(mark.low, digits),
        high=fixed(mark.high, digits),
        covered=mark.covered,
        total=mark.total,
    )
    if mark.built:
        cell = msg("{score}, {built:,}\xa0by\xa0n-grams", score=cell, built=mark.built)
    return cell if mark.is_reliable else msg("{score}: too few items to be reliable", score=cell)


def score_columns(rows: Sequence[RunRow], benchmark: Benchmark, as_numbers: bool) -> Columns:
    name = benchmark.label
    if benchmark.is_analogies:
        heading = msg("{benchmark}: accuracy", benchmark=name)
    else:
        heading = msg("{benchmark}: Spearman's ρ", benchmark=name)
    if not as_numbers:
        return {heading: [_score_cell(row, benchmark) for row in rows]}
    marks = [mark_for(row, benchmark) for row in rows]
    scored = [mark if mark and mark.score is not None else None for mark in marks]
    return {
        heading: [mark and mark.score for mark in scored],
        msg("{benchmark}: 95% interval, lower end", benchmark=name): [mark and mark.low for mark in scored],
        msg("{benchmark}: 95% interval, upper end", benchmark=name): [mark and mark.high for mark in scored],
        msg("{benchmark}: items covered", benchmark=name): [mark and mark.covered for mark in marks],
        msg("{benchmark}: items in all", benchmark=name): [mark and mark.total for mark in marks],
    }
