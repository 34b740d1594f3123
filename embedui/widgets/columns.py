"""Controls for the columns of a corpus's table: their types, the date column, values and periods."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import streamlit as st

from embedcore.messages import msg, msg_n, sentences
from embedcore.record.provenance import TableStep
from embedcore.text.corpus import Corpus
from embedcore.text.groupings import CALENDAR, Grouping
from embedcore.text.periods import USUAL_COUNT, Cuts, calendar_units, usual_periods
from embedcore.text.table.rows import TYPES
from embedcore.text.table.scales import DAY, MONTH, QUARTER
from embedcore.workspace import fingerprints
from embedui.frame import language, toasts, url
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.table import ColumnFacts, TableFacts, correct_types
from embedui.session.session_workspace import get_session

MAX_OFFERED, MAX_PERIODS = 500, 60
UNITS = {"month": msg("Months"), "quarter": msg("Quarters"), "year": msg("Years"), "decade": msg("Decades")}
_ASKED = "table-correction"


def _correct(name: str, corpus: Corpus, step: TableStep) -> None:
    """The corpus keeps its id and its tokens, so its runs stay valid."""
    corrected = await_result(correct_types(corpus, step.types, step.date_column))
    own = get_session()
    with own.workspace.changing():
        if item := own.workspace.get(name):
            about = fingerprints.content_metadata("corpus", corrected, item.name)
            provenance = own.provenance_of(name).then(step).to_json()
            own.workspace.replace_content(item, corrected, about | {"provenance": provenance})


def _choose(
    label: str, key: str, options: Mapping[str, str], value: str, name: str, **style: Any
) -> str | None:
    """A select box that always shows what is stored. Returns a choice that has yet to be stored."""
    key = f"{key}-{name}"
    widget = f"{key}-{value}-{language.link_parameters()}-{st.session_state.get('table-corrections', 0)}"
    st.selectbox(
        label,
        list(options),
        list(options).index(value),
        format_func=lambda option: shown(options[option]),
        key=widget,
        on_change=lambda: st.session_state.update({_ASKED: (key, st.session_state[widget])}),
        disabled=name not in get_session().corpora,
        **style,
    )
    asked, choice = st.session_state.get(_ASKED, (None, None))
    return choice if asked == key else None


def _apply(name: str, corpus: Corpus, step: TableStep) -> None:
    with section():  # it ends early, and is tried again, while the work is unfinished
        toasts.attempt(lambda: _correct(name, corpus, step))
        del st.session_state[_ASKED]
        st.session_state["table-corrections"] = st.session_state.get("table-corrections", 0) + 1
        st.rerun()


def pick_type(name: str, corpus: Corpus, column: ColumnFacts) -> None:
    """`name` is the corpus's id. Only a visitor's own corpus can be corrected."""
    if kind := _choose(tr("Column type"), f"type-{column.name}", TYPES, column.type, name, width=190):
        _apply(name, corpus, TableStep(types={column.name: kind}))


def pick_date_column(name: str, corpus: Corpus, table: TableFacts) -> None:
    dated = {column.name: column.name for column in table.columns.values() if column.is_dated}
    if table.date and len(dated) > 1:
        about = tr("Each document's year, quarter and month come from this column.")
        if column := _choose(
            tr("Date column"), "date-column", dated, table.date, name, width=190, help=about
        ):
            _apply(name, corpus, TableStep(date_column=column))


def about_grouping(grouping: Grouping) -> str:
    """Where its dates come from, and how many documents it leaves out."""
    source = None
    if grouping.name in CALENDAR and not grouping.is_column and grouping.source:
        source = msg(
            "The {unit} is taken from the column “{column}”.",
            unit=grouping.label,
            column=grouping.source.name,
        )
    missing = msg_n(
        "{count:,} document has no value for “{by}”, and is left out.",
        "{count:,} documents have no value for “{by}”, and are left out.",
        grouping.missing,
        by=grouping.label,
    )
    return sentences(source, missing if grouping.missing else None)


def about_ranges(grouping: Grouping) -> str:
    if grouping.scale in (DAY, MONTH, QUARTER):
        example = grouping.ranges(grouping.default_first)[0]
        return msg(
            "Dates or ranges, separated by commas, such as {example}. Both ends are included.",
            example=example,
        )
    return msg("Numbers or ranges, separated by commas, such as 1945–1960, 1975. Both ends are included.")


def pick_values(
    label: str, name: str, grouping: Grouping, default: Iterable[str], most: int, **style: object
) -> list[str]:
    """Offers the largest groups, and any that the URL names."""
    linked, default = set(url.get(name).split("|")), list(default)
    ids = ((value.replace("|", "¦"), value) for value in grouping.values)
    options = {
        key: value
        for place, (key, value) in enumerate(ids)
        if place < MAX_OFFERED or key in linked or value in default
    }
    usual = [key for key, value in options.items() if value in default]
    return [options[key] for key in url.multiselect(label, name, options, usual, most, None, **style)]


def pick_periods(grouping: Grouping) -> Cuts:
    """How to cut a grouping of numbers or dates, as `cut_periods` takes it."""
    usual = usual_periods(grouping)
    ways = {"each": msg("Each value")} if usual is None else {}
    ways |= {unit: UNITS[unit] for unit in calendar_units(grouping)}
    ways |= {"equal": msg("Equal lengths"), "own": msg("Your own boundaries")}
    # A link from before there was a choice has only the number of periods.
    default = "equal" if url.get("groups").isdecimal() or isinstance(usual, int) else str(usual or "each")
    way = url.select(tr("Periods"), "periods", ways, default, resets=["groups"], width=200)
    if way == "equal":
        count = min(USUAL_COUNT, len(grouping.values))
        about = msg("Periods are whole numbers of days or years, so there may be fewer than this.")
        return url.number(
            tr("How many"),
            "groups",
            count,
            2,
            MAX_PERIODS,
            width=120,
            help=about if grouping.is_whole else None,
        )
    if way == "own":
        middle = grouping.values[len(grouping.values) // 2]
        about = msg("Each boundary starts a new period. Separate them with commas.")
        typed = url.text(tr("Boundaries"), "groups", middle, width=240, help=about)
        return [part.strip() for part in re.split("[,，、;]", typed) if part.strip()][:MAX_PERIODS]
    return None if way == "each" else way
