"""All the words: the ranked table, shift against frequency, and the words that could not be tested."""

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from embedcore.errors import Unsuited
from embedcore.evaluation.contrast.cautions import LEVEL
from embedcore.evaluation.contrast.study import Contrast, csv_of
from embedcore.messages import msg, sentences
from embedcore.text.downloads import is_present
from embedcore.text.vocabulary import find_word
from embedcore.text.word_files import function_words
from embedui.frame import url
from embedui.frame.downloads import Download, table_cost
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.views.contrast import plots
from embedui.views.contrast.sentences import about_table, why_untested
from embedui.views.contrast.sides import OF_THE_WORD, pick_sides
from embedui.widgets import markup, word_lists
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem
from embedui.widgets.record_panel import record_panel

if TYPE_CHECKING:
    import pandas as pd

MOST_ROWS = 200
FILTERS = {"all": msg("All words"), "content": msg("Without function words")}


def open_word(word: str) -> None:
    url.put(**dict.fromkeys(OF_THE_WORD) | {"view": "word", "word": word})


def show_notes(result: Contrast) -> None:
    st.caption(plain(result.unit_note))
    if limitations := result.limitations:
        st.info(plain(sentences(*limitations)))


def _narrowed(frame: "pd.DataFrame", only: str) -> "pd.DataFrame":
    if only == "all":
        return frame
    if only == "content":
        return frame[~frame.index.str.lower().isin(function_words())]
    rows = {word: row for row, word in enumerate(frame.index)}
    found = {find_word(rows, word) for word in word_lists.need_list(only).words}
    return frame.iloc[sorted(row for row in found if row is not None)]


def _save(frame: "pd.DataFrame", label: str, name: str, key: str) -> None:
    table = Download(f"{file_stem(name)}.csv", partial(csv_of, frame), table_cost(*frame.shape))
    download_button(label, table, key=key, type="tertiary", icon=":material/download:")


def _table(frame: "pd.DataFrame") -> None:
    top = frame.head(MOST_ROWS)
    columns = {
        tr("word"): list(top.index),
        tr("shift"): top["shift"].tolist(),
        tr("typical"): top.typical_shift.tolist(),
        "q": top.q.tolist(),
        tr("uses in A"): top.count_first.tolist(),
        tr("uses in B"): top.count_second.tolist(),
    }
    title = tr("Words by their shift")
    markup.table(columns, "ranking", open_word, title, bars=[tr("shift")], height=385)


def _plot(result: Contrast, frame: "pd.DataFrame") -> None:
    points = plots.plotted(frame)
    traces = {1: points.index[points.q >= LEVEL], 2: points.index[points.q < LEVEL]}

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
    label = tr(
        "Words with fewer than {least:,} uses on a side: {count:,}",
        least=result.min_count,
        count=len(result.untested),
    )
    if not (len(result.untested) and (panel := st.expander(label, key="untested", on_change="rerun")).open):
        return
    with panel:
        frame = _narrowed(result.untested, only)
        top = frame.head(MOST_ROWS)
        counts = top.count_first.tolist(), top.count_second.tolist()
        columns = {
            tr("word"): list(top.index),
            tr("uses in A"): counts[0],
            tr("uses in B"): counts[1],
            tr("why it has no test"): list(map(why_untested, *counts)),
        }
        st.caption(tr("The most frequent come first. No change of meaning can be concluded for any of them."))
        markup.table(columns, "untested-words", open_word, tr("Words that were not tested"), height=300)
        _save(frame, tr("Save all {count:,} as CSV", count=len(frame)), tr("untested words"), "save-untested")


def _offer_addresses() -> None:
    if is_present("state_union"):
        link("contrast", tr("Try early against late State of the Union addresses"), corpus="state_union")
    else:
        link("files", tr("For change over time, download state_union or inaugural"), view="catalogue")


def show() -> None:
    sides = pick_sides()
    result = sides.need_for_figures()
    details = result.details
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(shown(about_table(len(details), result.found, details.index[0], details.q.iloc[0])))
        filters = FILTERS | word_lists.options([url.get("only")])
        only = url.select(tr("Show"), "only", filters, width=220, label_visibility="collapsed")
    show_notes(result)
    with section():
        if not len(frame := _narrowed(details, only)):
            raise Unsuited("None of these words has {least:,} uses on each side.", least=result.min_count)
        left, right = st.columns([5, 6])
        with left:
            _table(frame)
            name = tr("Contrast of {first} and {second}", first=sides.labels[0], second=sides.labels[1])
            _save(frame, tr("Save all {count:,} as CSV", count=len(frame)), name, "save-ranking")
        with right:
            _plot(result, frame)
        st.caption(
            tr(
                "Click a word for its evidence. The shift is how much the word's contexts differ between A "
                "and B, beyond what shuffling the units gives (permutation test, 95th percentile). “Typical” "
                "is the median shift of words as frequent. Of the words up to a given q, about that share is "
                "there by chance."
            )
        )
    with section():
        _untested(result, only)
    record_panel(partial(sides.record, result))
    if sides.ids == ["glosses"]:
        _offer_addresses()
