"""The runs of a workspace with their metadata and scores, cached in `about` so that each is loaded once."""

import contextlib
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, Literal

from embedcore.errors import InputError
from embedcore.evaluation.benchmark_files import load_analogies, load_word_pairs
from embedcore.evaluation.benchmarks import BENCHMARKS, available_benchmarks, builtin_analogies, builtin_pairs
from embedcore.io.source import collected_warnings
from embedcore.messages import msg
from embedcore.record.benchmark_scores import (
    BenchmarkScore,
    BestScore,
    Items,
    benchmark_score,
    best_score,
    scores_from_json,
)
from embedcore.record.metadata import CorpusMetadata, RunMetadata, may_be_english
from embedcore.resources.cost import Cost
from embedcore.resources.limits import limits
from embedcore.text.preparation import DEFAULT_PREPARATION
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.base import Workspace
from embedcore.workspace.item import Item
from embedcore.workspace.run_spec import RunSpec
from embedui.frame.awaiting import await_result
from embedui.jobs import costs
from embedui.jobs.request import Request, current_job, job
from embedui.session.run_manager import RunState, get_run_manager
from embedui.session.runs import corpus_label, corpus_metadata, run_label
from embedui.session.session_workspace import get_session

UNKNOWN_SIZE = 30_000, 100  # words and dimensions, of a run whose facts are lost
_DAMAGED: dict[str, Any] = {"state": "damaged"}


@dataclass(frozen=True)
class Benchmark:
    key: str
    label: str
    is_analogies: bool
    is_built_in: bool
    load: Callable[[], Items]
    is_chinese: bool = False  # any other built-in one is English


@dataclass(frozen=True)
class RunRow:
    spec: RunSpec
    label: str
    state: RunState | Literal["damaged"]
    corpus: str  # its name
    preparation: dict[str, Any]  # in outline
    facts: RunMetadata | None
    marks: dict[str, BenchmarkScore]  # by benchmark

    @property
    def run(self) -> str:
        return str(self.spec)

    def is_complete(self, benchmarks: Iterable[str]) -> bool:
        has_facts = self.facts is not None and self.facts.may_be_english is not None
        return has_facts and self.marks.keys() >= set(benchmarks)


def _load_own_benchmark(workspace: Workspace, item: Item) -> Items:
    with collected_warnings():  # Evaluate shows them
        return (load_analogies if item.kind == "analogies" else load_word_pairs)(workspace.load(item)[0])


def benchmarks() -> list[Benchmark]:
    """The visitor's own, then the built-in ones."""
    workspace = get_session().workspace
    own = [
        Benchmark(
            item.id, item.name, item.kind == "analogies", False, partial(_load_own_benchmark, workspace, item)
        )
        for item in workspace.items("word_pairs", "analogies")
    ]
    return [*own, *map(_built_in, available_benchmarks())]


def _built_in(name: str) -> Benchmark:
    entry = BENCHMARKS[name]
    key = "google" if name == "google_analogies" else name  # as workspaces store its marks
    load: Callable[[], Items] = partial(builtin_analogies if entry.is_analogies else builtin_pairs, name)
    return Benchmark(key, entry.label, entry.is_analogies, True, load, entry.is_chinese)


def stored_rows() -> list[RunRow]:
    """The oldest first. Nothing is loaded."""
    own, rows = get_session(), []
    for item in own.workspace.items("run"):
        with contextlib.suppress(InputError):  # of a method that this release lacks
            spec = RunSpec.parse(item.id)
            corpus = own.workspace.get(spec.corpus)
            row = RunRow(
                spec,
                run_label(spec),
                get_run_manager().state_of(item.id) if own.workspace.is_whole(item) else "damaged",
                own.name_of(spec.corpus) or corpus_label(spec.corpus),
                DEFAULT_PREPARATION.outline | (corpus.about.get("preparation", {}) if corpus else {}),
                RunMetadata.from_json(item.about.get("facts")),
                scores_from_json(item.about.get("marks")),
            )
            rows.append(row)
    return rows


@dataclass(frozen=True)
class _IncompleteRow:
    row: RunRow
    vectors: Callable[[], Vectors]
    text: CorpusMetadata | None
    training: Request[Vectors] | None = None  # if its vectors must be built again


def _incomplete_row(workspace: Workspace, row: RunRow) -> _IncompleteRow:
    text, item = None if row.facts else corpus_metadata(row.spec), workspace.get(row.run)
    if item and item.size:
        return _IncompleteRow(row, lambda: workspace.load(item), text)
    request = get_run_manager().request(row.spec)  # of a public run, a hosted workspace keeps only the spec
    if not request.has_result:
        return _IncompleteRow(row, lambda: request.work(current_job()), text, request)
    vectors = await_result(request)
    return _IncompleteRow(row, lambda: vectors, text)


def _cost(incomplete: Sequence[_IncompleteRow], benchmarks: int) -> Cost:
    """Capped at the limits: each run's scores are stored as they come, so a stopped job resumes there."""
    sizes = [
        (facts.words, min(facts.dim, 300)) if (facts := one.row.facts) else UNKNOWN_SIZE for one in incomplete
    ]
    trainings = (one.training.estimate() for one in incomplete if one.training)
    cost = costs.run_scoring_cost(sizes, benchmarks).then(*trainings)
    most = limits()
    seconds, peak = (
        min(cost.seconds, most.run_seconds or math.inf),
        min(cost.peak_bytes, most.run_bytes or math.inf),
    )
    return replace(cost, seconds=seconds, peak_bytes=peak)


@job(
    msg("Scoring your runs"),
    cost=lambda workspace, incomplete, wanted, _: _cost(incomplete, len(wanted)),
    key=lambda workspace, incomplete, wanted, content: (workspace.id, content),
)
def _fill_in_scores(
    workspace: Workspace, incomplete: Sequence[_IncompleteRow], wanted: Sequence[Benchmark], content: object
) -> dict[str, dict[str, Any]]:
    """The changes to each row. Each is stored as soon as it is known."""
    items, changes = {}, {}
    for benchmark in wanted:
        with contextlib.suppress(InputError):
            items[benchmark.key] = benchmark.load()
    for done, one in enumerate(incomplete):
        current_job().report(
            done / len(incomplete), msg("{place} of {total}", place=done + 1, total=len(incomplete))
        )
        if one.row.is_complete(items):  # it lacks only a list that is damaged
            continue
        try:
            vectors = one.vectors()
        except InputError:
            changes[one.row.run] = _DAMAGED
            continue
        facts = replace(
            one.row.facts or RunMetadata.of(vectors, one.text), may_be_english=may_be_english(vectors)
        )
        marks = {key: one.row.marks.get(key) or benchmark_score(vectors, own) for key, own in items.items()}
        changes[one.row.run] = {"facts": facts, "marks": marks}
        with contextlib.suppress(InputError):  # a full workspace still shows them
            stored = {key: asdict(mark) for key, mark in marks.items()}
            workspace.update(one.row.run, facts=facts.to_json(), marks=stored)
    return changes


def need_complete(rows: Sequence[RunRow], wanted: Sequence[Benchmark]) -> list[RunRow]:
    """The rows with their missing metadata and scores filled in, by one job."""
    workspace, keys = get_session().workspace, [benchmark.key for benchmark in wanted]
    finished = [row for row in rows if row.state == "finished"]
    incomplete, changes = [], {}
    for row in finished:
        if not row.is_complete(keys):
            try:
                incomplete.append(_incomplete_row(workspace, row))
            except InputError:  # its corpus cannot be opened
                changes[row.run] = _DAMAGED
    if incomplete:
        # Keyed by all the runs, as the incomplete ones grow fewer while the job works.
        items = [(item.id, item.added, item.checksum) for item in workspace.items("run")]
        content = (items, [row.run for row in finished], keys)
        changes |= await_result(_fill_in_scores(workspace, incomplete, wanted, content))
    return [replace(row, **changes.get(row.run, {})) for row in rows]


def _comparison_cost(scores: Sequence[BenchmarkScore], benchmark: Benchmark) -> Cost:
    return costs.bootstrap_cost(0 if benchmark.is_analogies else scores[0].total).times(len(scores) - 1)


@job(
    msg("Comparing the scores"), cost=_comparison_cost, key=lambda scores, benchmark: (benchmark.key, scores)
)
def find_best_score(scores: Sequence[BenchmarkScore], benchmark: Benchmark) -> BestScore:
    return best_score(scores, benchmark.load())
