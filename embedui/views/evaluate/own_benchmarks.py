"""The visitor's own word pairs and analogies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from embedcore.evaluation.benchmark_files import load_analogies, load_word_pairs
from embedcore.messages import msg
from embedui.frame import url
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.widgets import uploads
from embedui.widgets.notices import about_retention
from embedui.widgets.pickers import select_fitted
from embedui.widgets.table_upload import ask_name

T = TypeVar("T")
MAX_IN_USE = 4


@dataclass(frozen=True)
class BenchmarkKind:
    kind: str
    parameter: str  # for the ids of those in use
    shown_by: str  # the parameter of the view that shows one set alone
    upload: str
    in_use: str
    reader: Callable[..., Any]


WORD_PAIRS = BenchmarkKind(
    "word_pairs",
    "own_pairs",
    "ratings",
    msg("Word pairs, with a rating for each"),
    msg("Your word pairs in use"),
    load_word_pairs,
)
ANALOGIES = BenchmarkKind(
    "analogies",
    "own_analogies",
    "questions",
    msg("Analogies, four words a line"),
    msg("Your analogies in use"),
    load_analogies,
)


@dataclass(frozen=True)
class OwnBenchmarks:
    benchmark: BenchmarkKind
    uploaded: list[uploads.Received]
    chosen: dict[str, str]  # labels by id

    def sets(self) -> dict[str, Any]:
        """The benchmarks by label. A readable upload is stored and selected."""
        sets = {}
        with section():
            if self.uploaded:
                sets[_label(uploads.name_of(self.uploaded))] = self._read(self.uploaded)
                self._keep()
        for identity, name in self.chosen.items():
            with section():
                sets[_label(name)] = self._read(uploads.load_stored(identity, self.benchmark.kind)[1])
        return sets

    def _read(self, files: list[uploads.Received]) -> Any:
        reader = self.benchmark.reader
        return uploads.read(msg("Reading your file"), lambda: reader(files[0].upload), files, reader.__name__)

    def _keep(self) -> None:
        benchmark = self.benchmark
        if item := uploads.store(benchmark.kind, self.uploaded):
            in_use = list(dict.fromkeys([item.id, *self.chosen]))[:MAX_IN_USE]
            url.put(**{benchmark.parameter: "|".join(in_use), benchmark.shown_by: None})
            uploads.clear_picker(benchmark.kind)
            st.rerun()


def _label(name: str) -> str:
    return msg("Your {name}", name=name)


def _ask(benchmark: BenchmarkKind) -> OwnBenchmarks:
    uploaded = uploads.pick_files(benchmark.upload, uploads.picker_key(benchmark.kind))
    options = uploads.stored_options(benchmark.kind, url.get(benchmark.parameter).split("|"))
    if not options:
        return OwnBenchmarks(benchmark, uploaded, {})
    label = shown(benchmark.in_use)
    chosen = url.multiselect(label, benchmark.parameter, options, [], MAX_IN_USE, placeholder=msg("none"))
    for identity in chosen:
        ask_name(identity, msg("Name this benchmark"))
    return OwnBenchmarks(benchmark, uploaded, {identity: options[identity] for identity in chosen})


def ask_own_files() -> tuple[OwnBenchmarks, OwnBenchmarks]:
    """Word pairs, and analogies."""
    with st.popover(tr("Your own files")):
        given = _ask(WORD_PAIRS), _ask(ANALOGIES)
        st.caption(shown(about_retention()))
    return given


def pick_set(label: str, benchmark: BenchmarkKind, sets: Mapping[str, T], default: str | None = None) -> T:
    """The URL names a built-in set by its label, and one of the visitor's by its id."""
    own = {_label(name): identity for identity, name in uploads.stored_options(benchmark.kind).items()}
    options = {own.get(name, name): name for name in sets}
    usual = default and own.get(default, default)
    return sets[options[select_fitted(label, benchmark.shown_by, options, usual, width=250)]]
