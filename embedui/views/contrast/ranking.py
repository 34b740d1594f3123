"""Semantic shift between two sides: all the tested words, ranked."""

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from embedcore.datasets.downloads import is_present
from embedcore.errors import Unsuited
from embedcore.io.safe_csv import to_csv
from embedcore.messages import msg, sentences
from embedcore.semantic_change.limitations import why_untested
from embedcore.semantic_change.permutation import SIGNIFICANCE_LEVEL
from embedcore.semantic_change.result import Contrast
from embedcore.text.vocabulary import find_word
from embedcore.text.word_lists import function_words
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.downloads import table_file
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.queries.contrast import measure_sensitivity
from embedui.views.contrast import plots
from embedui.views.contrast.captions import about_ranking
from embedui.views.contrast.sides import WORD_PARAMETERS, pick_sides
from embedui.widgets import markup, word_lists
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem, paper_downloads
from embedui.widgets.record_panel import record_panel

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 200
FILTERS = {"all": msg("All words"), "content": msg("Without stop words")}
ABOUT_SHIFT = msg(
    "Click a word for its evidence. The shift is how much the word's contexts differ between A and B, beyond "
    "what shuffling the independent units gives (permutation test, 95th percentile)."
)
ABOUT_ENCODED_SHIFT = msg(
    "Click a word for its evidence. The shift is the distance between the encoder's mean vectors of the word "
    "in A and in B. It is lowered for a word with few uses, as chance adds more to such a distance."
)
ABOUT_Q = msg(
    "q is the false discovery rate: of the words with q < 0.05, about 5% are expected to be there by chance."
)


def open_word(word: str) -> None:
    url.put(**dict.fromkeys(WORD_PARAMETERS) | {"view": "word", "word": word})


def show_controls_note(result: Contrast) -> None:
    """The strata; or else a column that is tied to the sides, with a button that controls for it."""
    if strata := result.design.strata:
        st.caption(plain(strata.note))
    elif tied := result.confounder:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(plain(tied.note))
            label = tr("Control for “{column}”", column=plain(tied.column))
            st.button(label, on_click=partial(url.put, strata=tied.strata))


def _show_notes(result: Contrast) -> None:
    st.caption(plain(result.unit_note))
    show_controls_note(result)
    with section():
        power = None if result.found else await_result(measure_sensitivity(result))
        if notes := sentences(*result.limitations, power.note if power else None):
            st.info(plain(notes))


def _filtered(frame: "pd.DataFrame", only: str) -> "pd.DataFrame":
    if only == "all":
        return frame
    if only == "content":
        return frame[~frame.index.str.lower().isin(function_words())]
    rows = {word: row for row, word in enumerate(frame.index)}
    found = {find_word(rows, word) for word in word_lists.need_list(only).words}
    return frame.iloc[sorted(row for row in found if row is not None)]


def _csv(frame: "pd.DataFrame") -> bytes:
    return to_csv(frame.reset_index().to_dict("list"))


def _csv_button(frame: "pd.DataFrame", name: str, key: str) -> None:
    table = table_file(f"{file_stem(name)}.csv", partial(_csv, frame), *frame.shape)
    label = tr("Save all {count:,} rows as CSV", count=len(frame))
    download_button(label, table, key=key, type="tertiary", icon=":material/download:")


def _ranking_table(result: Contrast, frame: "pd.DataFrame") -> None:
    top = frame.head(MAX_ROWS)
    is_listed = result.options.words is not None
    columns = {tr("word"): list(top.index), tr("shift"): top["shift"].tolist()}
    columns |= {"p": top.p.tolist()} if is_listed else {tr("median shift"): top.typical_shift.tolist()}
    columns |= {"q": top.q.tolist(), tr("uses in A"): top.count_first.tolist()}
    columns[tr("uses in B")] = top.count_second.tolist()
    if is_listed and result.left_out:
        columns[tr("why it has no test")] = top.reason.tolist()
    bars = [] if is_listed else [tr("shift")]
    markup.table(columns, "ranking", open_word, tr("Words by their shift"), bars=bars, height=385)


def _shift_plot(result: Contrast, frame: "pd.DataFrame") -> None:
    points = plots.subsample(frame)
    traces = {1: points.index[points.q >= SIGNIFICANCE_LEVEL], 2: points.index[points.q < SIGNIFICANCE_LEVEL]}

    def picked() -> None:
        for point in st.session_state["shifts"]["selection"]["points"][:1]:
            if point["curve_number"] in traces:
                open_word(traces[point["curve_number"]][point["point_index"]])

    figure = plots.shift_by_frequency(result.details, points)
    markup.chart(figure, "shifts", tr("Shift against frequency"), on_select=picked, selection_mode="points")
    if len(points) < len(frame):
        st.caption(
            tr(
                "The plot has the most changed words and a sample of the rest: {count:,} in all.",
                count=len(points),
            )
        )


def _untested(result: Contrast, only: str) -> None:
    label = tr("Words with too few uses for a test: {count:,}", count=len(result.untested))
    if not (len(result.untested) and (panel := st.expander(label, key="untested", on_change="rerun")).open):
        return
    with panel:
        frame = _filtered(result.untested, only)
        top = frame.head(MAX_ROWS)
        counts = top.count_first.tolist(), top.count_second.tolist()
        columns = {
            tr("word"): list(top.index),
            tr("uses in A"): counts[0],
            tr("uses in B"): counts[1],
            tr("why it has no test"): [
                why_untested(*own, result.min_count) for own in zip(*counts, strict=True)
            ],
        }
        st.caption(tr("The most frequent come first. No change of meaning can be concluded for any of them."))
        markup.table(columns, "untested-words", open_word, tr("Words that were not tested"), height=300)
        _csv_button(frame, tr("untested words"), "save-untested")


def _offer_addresses() -> None:
    if is_present("state_union"):
        link("contrast", tr("Try early against late State of the Union addresses"), corpus="state_union")
    else:
        link(
            "files",
            tr("To study change over time, download the State of the Union or inaugural addresses"),
            view="catalogue",
        )


def _all_words(result: Contrast, only: str, name: str) -> None:
    if not len(frame := _filtered(result.details, only)):
        raise Unsuited("None of these words has {least:,} uses on each side.", least=result.min_count)
    left, right = st.columns([5, 6])
    with left:
        _ranking_table(result, frame)
        _csv_button(frame, name, "save-ranking")
    with right:
        _shift_plot(result, frame)


def _listed_words(result: Contrast) -> None:
    left, right = st.columns([6, 5])
    with left:
        _ranking_table(result, result.table)
    if len(result.tested):
        with right:
            markup.chart(plots.listed_shifts(result.details), "listed", tr("Words by their shift"))


def show_ranking() -> None:
    sides = pick_sides()
    result = sides.need_for_figures()
    details, is_listed = result.details, result.options.words is not None
    name = tr("Contrast of {first} and {second}", first=sides.labels[0], second=sides.labels[1])
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(details):
            st.markdown(shown(about_ranking(len(details), result.found, details.index[0], details.q.iloc[0])))
        else:
            st.markdown(tr("None of the listed words can be tested. The table gives the reasons."))
        if not is_listed:
            filters = FILTERS | word_lists.options([url.get("only")])
            only = url.select(tr("Show"), "only", filters, width=220, label_visibility="collapsed")
        paper_downloads(result, "contrast", name, len(result.tested) + len(result.left_out))
    _show_notes(result)
    with section():
        if is_listed:
            _listed_words(result)
        else:
            _all_words(result, only, name)
        median = msg("The median shift is that of words as frequent.")
        shift = ABOUT_ENCODED_SHIFT if result.design.encoded else ABOUT_SHIFT
        st.caption(shown(sentences(shift, ABOUT_Q, None if is_listed else median)))
    if not is_listed:
        with section():
            _untested(result, only)
    record_panel(partial(sides.record, result))
    if sides.ids == ["glosses"]:
        _offer_addresses()
