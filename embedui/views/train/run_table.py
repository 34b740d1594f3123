"""The workspace's runs side by side."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.workspace.run_spec import corpus_id_of
from embedui.frame import toasts, url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.queries import run_rows
from embedui.queries.run_rows import Benchmark, RunRow
from embedui.session import runs
from embedui.session.run_manager import get_run_manager
from embedui.views.train import form, run_columns
from embedui.views.train.captions import about_lead, about_losses, about_unscored
from embedui.widgets import markup
from embedui.widgets.scores import DICTIONARY_NOTE

STATES = {
    "finished": msg("finished"),
    "interrupted": msg("interrupted"),
    "damaged": msg("damaged"),
}
UNFINISHED = msg("unfinished")
MAX_COMPARED = 4
AGAIN = "train-again"


def _distinct(named: Sequence[Any]) -> list[Any]:
    labels = run_columns.numbered([one.label for one in named], range(len(named)))
    return [replace(one, label=label) for one, label in zip(named, labels, strict=True)]


def _of_chosen_corpus(rows: list[RunRow]) -> list[RunRow]:
    ids = list(dict.fromkeys(row.spec.corpus for row in rows))
    if len(ids) < 2:
        return rows
    options = dict(zip(ids, run_columns.numbered(list(map(runs.corpus_label, ids)), ids), strict=True))
    chosen = url.select(
        tr("Show runs trained on"), "on", {"all": msg("every corpus")} | options, resets=["base", "models"]
    )
    return [row for row in rows if chosen in ("all", row.spec.corpus)]


def _reference(rows: list[RunRow]) -> int:
    labels = {row.run: row.label for row in rows}
    if len(rows) < 2:
        return 0
    first = next((row.run for row in rows if row.facts), None)
    return list(labels).index(url.select(tr("Highlight settings that differ from"), "base", labels, first))


def _open(rows: list[RunRow], label: str) -> None:
    for row in rows:
        if shown(row.label) == label:
            url.put(run=row.run, view=None, snapshot=None, watch=None, **form.url_parameters_of(row.spec))


def _table(rows: list[RunRow], scored: list[Benchmark], reference: int, is_full: bool) -> None:
    settings = run_columns.setting_columns(rows)
    shared = run_columns.shared_settings(settings)
    columns: run_columns.Columns = {msg("Run"): [row.label for row in rows]}
    if is_full or any(row.state != "finished" for row in rows):
        columns[msg("State")] = [STATES.get(row.state, UNFINISHED) for row in rows]
    columns |= {label: cells for label, cells in settings.items() if is_full or label not in shared}
    columns |= run_columns.cost_columns(rows, is_full)
    for benchmark in scored:
        columns |= run_columns.score_columns(rows, benchmark, is_full)
    marked = run_columns.differing_cells(settings, reference)
    with st.container(key="run-table"):
        finished = [row.run for row in rows if row.state == "finished"]
        markup.table(
            columns,
            "runs",
            partial(_open, rows),
            tr("Runs side by side"),
            finished,
            marked=marked,
            height=420,
        )
    notes = [
        msg("Click a run to open it."),
        msg(
            "Each run is scored on the benchmark items whose words it knows. Brackets are 95% intervals"
            " for one run's score; two runs are compared by the interval of their difference."
        )
        if scored
        else None,
        about_losses(rows),
    ]
    if any(row.spec.corpus == "glosses" and row.marks for row in rows):
        notes.append(DICTIONARY_NOTE)
    st.caption(shown(sentences(*notes)))
    if shared and not is_full and any(row.facts for row in rows):
        with st.expander(
            tr("Settings that are the same in every finished run that has them"), len(rows) == 1
        ):
            st.write(shown(msg("{values}", values=list(map(_setting, shared.items())))))


def _setting(pair: tuple[str, Any]) -> str:
    label, value = pair
    return msg(
        "{setting} **{value}**", setting=label, value=f"{value:,}" if type(value) is int else plain(value)
    )


def _lead(rows: list[RunRow], benchmark: Benchmark) -> None:
    marks = {row.label: run_columns.mark_for(row, benchmark) for row in rows if row.state == "finished"}
    telling = {label: mark for label, mark in marks.items() if mark and mark.is_reliable}
    if len(telling) > 1:
        lead = await_result(run_rows.find_best_score(list(telling.values()), benchmark))
        st.markdown(
            shown(
                about_lead(
                    benchmark.label, list(telling), list(telling.values()), lead, benchmark.is_analogies
                )
            )
        )


def _train_again(row: RunRow) -> None:
    """The click is kept in the session state, as the corpus may have to be read first."""
    try:
        get_run_manager().save(row.spec)
    except InputError as error:
        toasts.toast(error.message, lasting=True)
    del st.session_state[AGAIN]
    st.rerun()


def _retrain_buttons(rows: list[RunRow]) -> None:
    for row in rows:
        if row.state in ("interrupted", "damaged"):
            label = tr("Train again: {run}", run=plain(row.label))
            if st.button(label, key=f"again-{row.run}", icon=":material/replay:"):
                st.session_state[AGAIN] = row.run
            if st.session_state.get(AGAIN) == row.run:
                with section():
                    _train_again(row)


def _own_lists(scored: list[Benchmark]) -> dict[str, Any]:
    """The visitor's own benchmarks, as URL parameters of Evaluate."""
    own = [benchmark for benchmark in scored if not benchmark.is_built_in]
    lists = {
        "own_pairs": [benchmark.key for benchmark in own if not benchmark.is_analogies],
        "own_analogies": [benchmark.key for benchmark in own if benchmark.is_analogies],
    }
    return {name: "|".join(ids) for name, ids in lists.items() if ids}


def _links(rows: list[RunRow], scored: list[Benchmark]) -> None:
    finished = {row.run: row.label for row in rows if row.state == "finished"}
    if not finished:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        corpus = corpus_id_of(list(finished)[-1])  # runs on other texts may share no word with it
        latest = [run for run in finished if corpus_id_of(run) == corpus][-MAX_COMPARED:]
        chosen = url.multiselect(
            tr("Runs to compare or evaluate (up to four)"), "models", finished, latest, MAX_COMPARED
        )
        if len(chosen) > 1:
            link("compare", corpus=corpus_id_of(chosen[0]), models="|".join(chosen))
        if chosen:
            link("evaluate", models="|".join(chosen), **_own_lists(scored))


@st.fragment(run_every=1)
def _rerun_when_runs_change(unfinished: list[str]) -> None:
    if list(get_run_manager().active) != unfinished:
        st.rerun()


def show_runs() -> None:
    unfinished, rows = list(get_run_manager().active), _distinct(run_rows.stored_rows())
    if not rows:
        st.info(tr("You have no runs yet. Each one that you train is listed here, beside the others."))
        st.button(tr("Train a model"), on_click=lambda: url.put(view=None), type="primary")
        return
    controls, benchmarks, is_scored = st.container(), _distinct(run_rows.benchmarks()), False
    with st.container(), section():
        rows, is_scored = run_rows.need_complete(rows, benchmarks), True
    with controls, st.container(horizontal=True, vertical_alignment="bottom"):
        rows = _of_chosen_corpus(rows)
        reference = _reference(rows)
        is_full = url.toggle(
            tr("Every column"),
            "full",
            help=tr("Show all settings, and give each number its own column, as for a spreadsheet."),
        )
    scored = [benchmark for benchmark in benchmarks if run_columns.has_a_score(rows, benchmark)]
    _table(rows, scored, reference, is_full)
    for sentence in about_unscored(rows, [benchmark for benchmark in benchmarks if benchmark not in scored]):
        st.info(shown(sentence))
    with st.container():
        for benchmark in scored if is_scored else []:
            with section():
                _lead(rows, benchmark)
    _retrain_buttons(rows)
    _links(rows, scored)
    if unfinished:
        _rerun_when_runs_change(unfinished)
