"""A corpus's table: each column's type and distribution, and filters that make a smaller corpus."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import streamlit as st

from embedcore.errors import Unsuited
from embedcore.messages import msg, msg_n, sentences
from embedcore.record.provenance import TableStep
from embedcore.text.corpus import Corpus
from embedcore.text.groupings import Grouping
from embedcore.text.table.rows import CATEGORY, TEXT, TYPES
from embedui.figures import charts
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import escape, plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries import table as jobs
from embedui.queries.contrast import find_groupings
from embedui.queries.table import TableFacts
from embedui.session import runs
from embedui.session.current import current
from embedui.session.session_workspace import get_session
from embedui.widgets import columns, markup
from embedui.widgets.buttons import commit_button
from embedui.widgets.pickers import pick_corpus, select_fitted

if TYPE_CHECKING:
    from embedcore.text.table.summary import Summary

FILTERS = {"filter1": "keep1", "filter2": "keep2", "filter3": "keep3"}  # for a column, and for its values
MAX_KEPT, MAX_LABEL = 50, 24


def about_table(table: TableFacts) -> str:
    size = msg(
        "The table has **{documents}** and **{columns}** beside the text.",
        documents=msg_n("{count:,} document", "{count:,} documents", table.documents),
        columns=msg_n("{count:,} column", "{count:,} columns", len(table.columns)),
    )
    date = table.date and msg("The documents are dated by the column **{column}**.", column=plain(table.date))
    return sentences(size, date)


def about_column(summary: "Summary", is_scale: bool) -> str:
    missing = msg_n("{count:,} document has no value.", "{count:,} documents have no value.", summary.missing)
    unread = msg_n(
        "That includes {count:,} cell that does not fit the column's type: {example!r}.",
        "That includes {count:,} cells that do not fit the column's type, such as {example!r}.",
        summary.unread,
        example=summary.unread_example[:40],
    )
    cut = msg(
        "The chart shows {shown} of the {distinct:,} values.",
        shown=len(summary.labels),
        distinct=summary.distinct,
    )
    return sentences(
        cut if not is_scale and len(summary.labels) < summary.distinct else None,
        missing if summary.missing else msg("Every document has a value."),
        unread if summary.unread else None,
    )


def _short(label: str) -> str:
    return label if len(label) <= MAX_LABEL else f"{label[: MAX_LABEL - 1]}…"


def _overview(table: TableFacts, summaries: "Mapping[str, Summary]", corpus: Corpus) -> None:
    markup.table(
        {
            tr("column"): list(table.columns),
            tr("type"): [shown(TYPES[column.type]) for column in table.columns.values()],
            tr("distinct values"): [own.distinct for own in summaries.values()],
            tr("missing"): [own.missing for own in summaries.values()],
            tr("range, or commonest value"): [_short(own.extent) for own in summaries.values()],
        },
        "table-columns",
        lambda name: url.put(column=name),
        height=330,
        title=tr("The columns of {corpus}", corpus=corpus.name),
    )


def _column(name: str, corpus: Corpus, table: TableFacts, summaries: "Mapping[str, Summary]") -> None:
    asking = [own.name for own in table.columns.values() if own.question]
    others = [own.name for own in table.columns.values() if own.type != TEXT and own.name != "file"]
    default = next(filter(None, [*asking, table.date, *others, *table.columns]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = table.columns[
            select_fitted(tr("Column"), "column", {own: own for own in table.columns}, default, 170, 260)
        ]
        if column.question:  # it stays chosen once its question is answered
            url.put(column=column.name)
        columns.pick_type(name, corpus, column)
    summary = summaries[column.name]
    if summary.labels:
        figure = charts.bars(summary.labels, summary.counts, column.name, tr("documents"), 250)
        if any(len(label) > MAX_LABEL for label in summary.labels):
            ticks = [escape(_short(label)) for label in summary.labels]
            figure.update_xaxes(tickvals=list(range(len(ticks))), ticktext=ticks)
        markup.chart(figure, "table-distribution", tr("Documents by “{column}”", column=column.name))
    st.caption(plain(about_column(summary, column.type not in (CATEGORY, TEXT))))


def _pick_filters(groupings: Mapping[str, Grouping]) -> list[TableStep]:
    ways = {"": msg("No filter")} | {key: grouping.label for key, grouping in groupings.items()}
    steps = []
    for parameter, kept in FILTERS.items():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = tr("Filter documents by") if parameter == "filter1" else tr("And by")
            if not (by := select_fitted(label, parameter, ways, "", 190, 280, resets=[kept])):
                break
            grouping = groupings[by]
            if grouping.is_numeric:
                default = grouping.ranges(grouping.default_first)[0]
                typed = url.text(tr("Keep"), kept, default, width=320, help=columns.about_ranges(grouping))
                values = [typed] if typed.strip() else []
            else:
                values = columns.pick_values(
                    tr("Keep"), kept, grouping, grouping.values[:1], MAX_KEPT, width=320
                )
        if values:
            steps.append(TableStep(by=by, values=values))
            if about := columns.about_grouping(grouping):
                st.caption(plain(about))
    return steps


def _filtered(name: str, corpus: Corpus, table: TableFacts) -> None:
    found = await_result(find_groupings(corpus))
    groupings = {key: grouping for key, grouping in found.items() if grouping.source}
    steps = _pick_filters(groupings) if groupings else []
    part = await_result(jobs.filter_rows(corpus, steps)) if steps else corpus
    rows = await_result(jobs.first_rows(part))

    def add(smaller: Corpus) -> None:
        own = get_session()
        added = own.add_corpus(smaller, own.provenance_of(name).then(*steps))
        url.put(view="shelf", added=added, corpus=None, **dict.fromkeys([*FILTERS, *FILTERS.values()]))

    if steps:
        kept = msg_n(
            "The filters keep **{count:,} document** of {total:,}, with {tokens}.",
            "The filters keep **{count:,} documents** of {total:,}, with {tokens}.",
            rows.documents,
            total=table.documents,
            tokens=msg_n("{count:,} token", "{count:,} tokens", part.token_count),
        )
        st.write(shown(kept))
        commit_button(
            tr("Use as a new corpus"),
            "use-filtered",
            (name, steps),
            lambda: await_result(jobs.detach(part)),
            add,
        )
    text = tr("text") if tr("text") not in rows.cells else f"({tr('text')})"
    title = tr("The first documents of {corpus}", corpus=part.name)
    with st.container(key="document-rows"):
        markup.table({text: rows.texts, **rows.cells}, "table-rows", height=300, title=title)
    if rows.documents > len(rows.texts):
        st.caption(
            tr(
                "These are the first {shown} documents of {count:,}.",
                shown=len(rows.texts),
                count=rows.documents,
            )
        )


def show_table() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        own = current().corpus
        default = own if own in get_session().corpora else "glosses"
        name = pick_corpus(default, resets=["column", *FILTERS, *FILTERS.values()], width=220, room=360)
        corpus = runs.need_corpus(name)
        table = await_result(jobs.describe_table(corpus))
        columns.pick_date_column(name, corpus, table)
    if table.documents == 1:
        raise Unsuited(
            "This corpus is a single document, so it has no table. Upload a table with a text column, or "
            "several files with a metadata table."
        )
    summaries = await_result(jobs.summarise_columns(corpus))
    st.write(shown(about_table(table)))
    for question in [column.question for column in table.columns.values() if column.question][:3]:
        st.warning(plain(question))
    left, right = st.columns(2, gap="medium")
    with left:
        _overview(table, summaries, corpus)
    with right, section():
        _column(name, corpus, table, summaries)
    with section():
        _filtered(name, corpus, table)
