"""Semantic shift between two sides: all words ranked, and the evidence for one word."""

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from embedcore.datasets.downloads import is_present
from embedcore.errors import Unsuited
from embedcore.messages import msg, sentences
from embedcore.semantic_change.detection import Contrast, csv_of
from embedcore.semantic_change.evidence import Evidence, SideEvidence
from embedcore.semantic_change.limitations import SIGNIFICANCE_LEVEL
from embedcore.text.vocabulary import find_word
from embedcore.text.word_lists import function_words
from embedui.figures.text import written_sentences
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.downloads import table_file
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.queries.contrast import gather_evidence
from embedui.views.contrast import plots
from embedui.views.contrast.captions import (
    about_few_units,
    about_ranking,
    about_untested,
    about_word,
    why_untested,
)
from embedui.views.contrast.sides import DEFAULT_WORDS, WORD_PARAMETERS, Sides, pick_sides
from embedui.widgets import markup, word_lists
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem
from embedui.widgets.record_panel import record_panel

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 200
FILTERS = {"all": msg("All words"), "content": msg("Without function words")}


def _open_word(word: str) -> None:
    url.put(**dict.fromkeys(WORD_PARAMETERS) | {"view": "word", "word": word})


def _show_notes(result: Contrast) -> None:
    st.caption(plain(result.unit_note))
    if limitations := result.limitations:
        st.info(plain(sentences(*limitations)))


def _filtered(frame: "pd.DataFrame", only: str) -> "pd.DataFrame":
    if only == "all":
        return frame
    if only == "content":
        return frame[~frame.index.str.lower().isin(function_words())]
    rows = {word: row for row, word in enumerate(frame.index)}
    found = {find_word(rows, word) for word in word_lists.need_list(only).words}
    return frame.iloc[sorted(row for row in found if row is not None)]


def _csv_button(frame: "pd.DataFrame", label: str, name: str, key: str) -> None:
    table = table_file(f"{file_stem(name)}.csv", partial(csv_of, frame), *frame.shape)
    download_button(label, table, key=key, type="tertiary", icon=":material/download:")


def _ranking_table(frame: "pd.DataFrame") -> None:
    top = frame.head(MAX_ROWS)
    columns = {
        tr("word"): list(top.index),
        tr("shift"): top["shift"].tolist(),
        tr("typical"): top.typical_shift.tolist(),
        "q": top.q.tolist(),
        tr("uses in A"): top.count_first.tolist(),
        tr("uses in B"): top.count_second.tolist(),
    }
    title = tr("Words by their shift")
    markup.table(columns, "ranking", _open_word, title, bars=[tr("shift")], height=385)


def _shift_plot(result: Contrast, frame: "pd.DataFrame") -> None:
    points = plots.subsample(frame)
    traces = {1: points.index[points.q >= SIGNIFICANCE_LEVEL], 2: points.index[points.q < SIGNIFICANCE_LEVEL]}

    def picked() -> None:
        for point in st.session_state["shifts"]["selection"]["points"][:1]:
            if point["curve_number"] in traces:
                _open_word(traces[point["curve_number"]][point["point_index"]])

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
        frame = _filtered(result.untested, only)
        top = frame.head(MAX_ROWS)
        counts = top.count_first.tolist(), top.count_second.tolist()
        columns = {
            tr("word"): list(top.index),
            tr("uses in A"): counts[0],
            tr("uses in B"): counts[1],
            tr("why it has no test"): list(map(why_untested, *counts)),
        }
        st.caption(tr("The most frequent come first. No change of meaning can be concluded for any of them."))
        markup.table(columns, "untested-words", _open_word, tr("Words that were not tested"), height=300)
        _csv_button(
            frame, tr("Save all {count:,} as CSV", count=len(frame)), tr("untested words"), "save-untested"
        )


def _offer_addresses() -> None:
    if is_present("state_union"):
        link("contrast", tr("Try early against late State of the Union addresses"), corpus="state_union")
    else:
        link("files", tr("For change over time, download state_union or inaugural"), view="catalogue")


def show_ranking() -> None:
    sides = pick_sides()
    result = sides.need_for_figures()
    details = result.details
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(shown(about_ranking(len(details), result.found, details.index[0], details.q.iloc[0])))
        filters = FILTERS | word_lists.options([url.get("only")])
        only = url.select(tr("Show"), "only", filters, width=220, label_visibility="collapsed")
    _show_notes(result)
    with section():
        if not len(frame := _filtered(details, only)):
            raise Unsuited("None of these words has {least:,} uses on each side.", least=result.min_count)
        left, right = st.columns([5, 6])
        with left:
            _ranking_table(frame)
            name = tr("Contrast of {first} and {second}", first=sides.labels[0], second=sides.labels[1])
            _csv_button(frame, tr("Save all {count:,} as CSV", count=len(frame)), name, "save-ranking")
        with right:
            _shift_plot(result, frame)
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


def _verdict(result: Contrast, evidence: Evidence, sides: Sides) -> None:
    if evidence.distance is None:
        st.info(shown(about_untested(evidence, sides.labels, result.min_count)))
        return
    details = result.details
    rank = details.index.get_loc(evidence.word)
    st.markdown(shown(about_word(evidence.word, details.iloc[rank].to_dict(), rank + 1, len(details))))
    if few := about_few_units(evidence.first.documents, evidence.second.documents):
        st.info(shown(few))


def _nearest(word: str, side: SideEvidence, label: str, key: str) -> None:
    st.markdown(f"**{plain(label)}**")
    st.caption(tr("Uses: {uses:,} · Units: {documents:,}", uses=side.uses, documents=side.documents))
    if side.nearest:
        title = tr("Words nearest to “{word}” in {side}", word=word, side=label)
        markup.neighbour_table(side.nearest, f"nearest-{key}", _open_word, title=title, digits=2)


def _contexts(word: str, side: SideEvidence, label: str, key: str) -> None:
    if not side.contexts:
        return
    words, shares, first, second = zip(*side.contexts, strict=True)
    columns = {
        tr("context words that mark {side}", side=key): words,
        tr("% of the difference"): [100 * share for share in shares],
        tr("in A"): first,
        tr("in B"): second,
    }
    title = tr("Context words that set “{word}” apart in {side}", word=word, side=label)
    markup.table(columns, f"contexts-{key}", _open_word, title, digits=1, bars=[tr("% of the difference")])


def _example_sentences(word: str, side: SideEvidence, label: str, key: str) -> None:
    if side.sentences:
        st.markdown(tr("**Its most telling sentences in {side}**", side=plain(label)))
        title = tr("The most telling sentences with “{word}” in {side}", word=word, side=label)
        markup.show(written_sentences(side.sentences, [word]), f"telling-{key}", title=title)


def show_word() -> None:
    sides = pick_sides()
    result, opening = sides.need_for_figures(), DEFAULT_WORDS.get(sides.ids[0], "")
    default = opening if opening in result.details.index else result.details.index[0]
    with (top := st.container(horizontal=True, vertical_alignment="bottom")):
        word = url.text(tr("Word"), "word", default, resets=WORD_PARAMETERS[1:], width=170)
    evidence = await_result(gather_evidence(result, word or default))
    with top, st.container():
        _verdict(result, evidence, sides)
    labels = [
        msg("{letter}: {side}", letter=key, side=label) for key, label in zip("AB", sides.labels, strict=True)
    ]
    both = list(zip([evidence.word] * 2, (evidence.first, evidence.second), labels, "AB", strict=True))
    *columns, last = st.columns([3, 3, 5])
    for column, own in zip(columns, both, strict=True):
        with column:
            _nearest(*own)
    if evidence.distance is not None:
        with last:
            figure = plots.null_histogram(
                evidence.distance, evidence.by_chance, result.details.chance_95[evidence.word]
            )
            markup.chart(figure, "chance", tr("The shift of “{word}” against chance", word=evidence.word))
            st.caption(
                tr(
                    "The chart shows the first {deals} permutations of its units. 95% of them lie at or "
                    "below 0.",
                    deals=len(evidence.by_chance),
                )
            )
    st.caption(plain(result.unit_note))
    for column, own in zip(st.columns(2), both, strict=True):
        with column:
            _contexts(*own)
    for own in both:
        _example_sentences(*own)
