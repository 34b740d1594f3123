"""One word of a contrast: the evidence for its shift, its senses, and which side lies nearer to a list."""

import streamlit as st

from embedcore.messages import msg
from embedcore.semantic_change.evidence import Evidence, SideEvidence
from embedcore.semantic_change.limitations import about_missing_words
from embedcore.semantic_change.result import Contrast
from embedcore.text.originals import OriginalSentence
from embedui.figures.numbers import share
from embedui.figures.text import written_sentences
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.contrast import gather_evidence, map_senses, measure_direction
from embedui.views.contrast import captions, plots
from embedui.views.contrast.design import add_phrase
from embedui.views.contrast.ranking import open_word, show_controls_note
from embedui.views.contrast.sides import DEFAULT_WORDS, WORD_PARAMETERS, Sides, pick_sides
from embedui.widgets import markup
from embedui.widgets.word_lists import ask_words

PARTS = {"evidence": msg("Contexts"), "senses": msg("Senses"), "direction": msg("Closeness to a list")}


def _verdict(result: Contrast, evidence: Evidence, sides: Sides) -> None:
    if evidence.distance is None:
        st.info(shown(captions.about_untested(evidence, sides.labels, result.options)))
        return
    details = result.details
    rank = details.index.get_loc(evidence.word)
    row = details.iloc[rank].to_dict()
    st.markdown(shown(captions.about_word(evidence.word, row, rank + 1, len(details))))
    if few := captions.about_few_units(evidence.first.documents, evidence.second.documents):
        st.info(shown(few))


def _nearest(word: str, side: SideEvidence, label: str, key: str) -> None:
    st.markdown(f"**{plain(label)}**")
    st.caption(tr("Uses: {uses:,} · Independent units: {units:,}", uses=side.uses, units=side.documents))
    if side.nearest:
        title = tr("Nearest neighbours of “{word}” in {side}", word=word, side=label)
        markup.neighbour_table(side.nearest, f"nearest-{key}", open_word, title=title, digits=2)


def _contexts(word: str, side: SideEvidence, label: str, key: str) -> None:
    if not side.contexts:
        return
    words, shares, first, second = zip(*side.contexts, strict=True)
    columns = {
        tr("context words typical of {side}", side=key): words,
        tr("% of the difference"): [100 * share for share in shares],
        tr("count in A"): first,
        tr("count in B"): second,
    }
    title = tr("Context words that set “{word}” apart in {side}", word=word, side=label)
    markup.table(columns, f"contexts-{key}", open_word, title, digits=1, bars=[tr("% of the difference")])


def _example_sentences(word: str, side: SideEvidence, label: str, key: str) -> None:
    if side.sentences:
        title = tr("The most distinctive sentences with “{word}” in {side}", word=word, side=label)
        st.markdown(f"**{plain(title)}**")
        markup.show(written_sentences(side.sentences, [word]), f"telling-{key}", title=title)


def _evidence(result: Contrast, evidence: Evidence, labels: list[str]) -> None:
    both = list(zip([evidence.word] * 2, (evidence.first, evidence.second), labels, "AB", strict=True))
    *columns, last = st.columns([3, 3, 5])
    for column, own in zip(columns, both, strict=True):
        with column:
            _nearest(*own)
    if evidence.distance is not None:
        row = result.details.loc[evidence.word]
        with last:
            figure = plots.null_histogram(evidence.distance, evidence.by_chance, row.baseline)
            title = tr("The shift of “{word}” and its null distribution", word=evidence.word)
            markup.chart(figure, "chance", title)
            st.caption(
                shown(
                    captions.about_null(
                        len(evidence.by_chance), int(row.permutations), row.chance_95 - row.baseline
                    )
                )
            )
    for column, own in zip(st.columns(2), both, strict=True):
        with column:
            _contexts(*own)
    for own in both:
        _example_sentences(*own)


def _senses(result: Contrast, evidence: Evidence, labels: list[str]) -> None:
    found = await_result(map_senses(result, evidence.word))
    shares = found.shares.fillna(0)
    names = [captions.sense_name(number, words) for number, words in enumerate(found.context_words, 1)]

    def picked() -> None:
        for point in st.session_state["sense-map"]["selection"]["points"][:1]:
            url.put(use=int(point["customdata"][0]) + 1)

    left, right = st.columns([6, 5])
    with right:
        columns = {tr("sense cluster"): names, tr("share of A"): list(map(share, shares["first"]))}
        columns[tr("share of B")] = list(map(share, shares["second"]))
        title = tr("Sense clusters of “{word}” on each side", word=evidence.word)
        markup.table(columns, "sense-shares", title=title, written=list(columns)[1:])
        st.markdown(shown(captions.about_senses(found)))
        about = msg("Click a point on the map, or step through the sentences here.")
        chosen = url.number(tr("Sentence"), "use", 1, 1, len(found.uses), width=150, help=about) - 1
        use = found.uses[chosen]
        st.caption(
            plain(
                msg(
                    "{side} · {sense}",
                    side=labels[found.sides[chosen]],
                    sense=names[found.senses[chosen] - 1],
                )
            )
        )
        markup.show(
            written_sentences([OriginalSentence(use.sentence, use.source)], [use.word]), "use", save=False
        )
    with left:
        title = tr("Uses of “{word}” on both sides", word=evidence.word)
        markup.chart(
            plots.sense_points(found, chosen), "sense-map", title, on_select=picked, selection_mode="points"
        )
        st.caption(shown(captions.about_sense_map(found)))


def _direction(result: Contrast, evidence: Evidence, labels: list[str]) -> None:
    example = ", ".join(word for word, _ in (evidence.first.nearest or evidence.second.nearest)[:3])
    asked = ask_words(tr("Close to"), "near", example, width=360)
    found = await_result(measure_direction(result, evidence.word, asked.words))
    left, right = st.columns([6, 5])
    with left:
        title = tr("Which side's “{word}” lies nearer to the list", word=evidence.word)
        markup.chart(plots.direction_interval(found), "direction", title)
    with right:
        st.markdown(shown(captions.about_direction(evidence.word, found, labels)))
        if lacking := about_missing_words(found.missing):
            st.caption(plain(lacking))
        if not url.get("near"):
            st.caption(
                tr("These example words are its nearest neighbours on one side, so they favour that side.")
            )
    st.caption(shown(captions.CLOSENESS))


def show_word() -> None:
    sides = pick_sides()
    result, opening = sides.need_for_figures(), DEFAULT_WORDS.get(sides.ids[0], "")
    default = opening if opening in result.details.index else result.table.index[0]
    with (top := st.container(horizontal=True, vertical_alignment="bottom")):
        word = url.text(tr("Word"), "word", default, resets=WORD_PARAMETERS[1:], width=170)
    evidence = await_result(gather_evidence(result, word or default))
    with top, st.container():
        _verdict(result, evidence, sides)
    if phrase := evidence.phrase:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(plain(phrase.note))
            st.button(tr("Join the phrase"), on_click=add_phrase, args=(phrase.phrase,))
    labels: list[str] = [
        msg("{letter}: {side}", letter=key, side=side) for key, side in zip("AB", sides.labels, strict=True)
    ]
    show = {"evidence": _evidence, "senses": _senses, "direction": _direction}[url.tabs(PARTS, "part")]
    with section():
        show(result, evidence, labels)
    st.caption(plain(result.unit_note))
    show_controls_note(result)
