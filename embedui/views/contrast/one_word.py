"""One word: its shift against chance, and its nearest words, context words and sentences on each side."""

import streamlit as st

from embedcore.evaluation.contrast.evidence import Evidence, Side
from embedcore.evaluation.contrast.study import Contrast
from embedcore.messages import msg
from embedui.figures.text import written_sentences
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.queries.contrast import need_evidence
from embedui.views.contrast import plots
from embedui.views.contrast.ranking import open_word
from embedui.views.contrast.sentences import about_spread, about_untested, about_word
from embedui.views.contrast.sides import OF_THE_WORD, OPENING_WORDS, Sides, pick_sides
from embedui.widgets import markup


def _verdict(result: Contrast, evidence: Evidence, sides: Sides) -> None:
    if evidence.distance is None:
        st.info(shown(about_untested(evidence, sides.labels, result.min_count)))
        return
    details = result.details
    rank = details.index.get_loc(evidence.word)
    st.markdown(shown(about_word(evidence.word, details.iloc[rank].to_dict(), rank + 1, len(details))))
    if few := about_spread(evidence.first.documents, evidence.second.documents):
        st.info(shown(few))


def _nearest(word: str, side: Side, label: str, key: str) -> None:
    st.markdown(f"**{plain(label)}**")
    st.caption(tr("Uses: {uses:,} · Units: {documents:,}", uses=side.uses, documents=side.documents))
    if side.nearest:
        title = tr("Words nearest to “{word}” in {side}", word=word, side=label)
        markup.neighbour_table(side.nearest, f"nearest-{key}", open_word, title=title, digits=2)


def _contexts(word: str, side: Side, label: str, key: str) -> None:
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
    markup.table(columns, f"contexts-{key}", open_word, title, digits=1, bars=[tr("% of the difference")])


def _sentences(word: str, side: Side, label: str, key: str) -> None:
    if side.sentences:
        st.markdown(tr("**Its most telling sentences in {side}**", side=plain(label)))
        title = tr("The most telling sentences with “{word}” in {side}", word=word, side=label)
        markup.show(written_sentences(side.sentences, [word]), f"telling-{key}", title=title)


def show() -> None:
    sides = pick_sides()
    result, opening = sides.need_for_figures(), OPENING_WORDS.get(sides.ids[0], "")
    usual = opening if opening in result.details.index else result.details.index[0]
    with (top := st.container(horizontal=True, vertical_alignment="bottom")):
        word = url.text(tr("Word"), "word", usual, resets=OF_THE_WORD[1:], width=170)
    evidence = need_evidence(result, word or usual)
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
            figure = plots.against_chance(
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
        _sentences(*own)
