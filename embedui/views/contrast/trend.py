"""One word over several periods or groups: its closeness to chosen words, or its place on an axis."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from embedcore.datasets.wordnet_categories import with_title
from embedcore.errors import InputError, Unsuited
from embedcore.evaluation.units.selection import about_units
from embedcore.messages import msg, sentences
from embedcore.record.contrast_paragraph import about_trend
from embedcore.semantic_change.trends import Target, Trend
from embedcore.text.periods import cut_periods
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.queries import contrast
from embedui.queries.contrast import Groups
from embedui.session import page_sources, runs
from embedui.session.records import Record
from embedui.views.contrast import plots
from embedui.views.contrast.captions import about_missing_intervals, about_trend_line
from embedui.views.contrast.sides import WORD_PARAMETERS, Sides, pick_sides
from embedui.widgets import markup
from embedui.widgets.columns import MAX_PERIODS, pick_periods, pick_values
from embedui.widgets.pickers import not_in_vocabulary
from embedui.widgets.word_lists import AskedWords, ask_words

MAX_GROUPS, DEFAULT_GROUPS, MAX_TARGETS = 12, 6, 6
MEASURES = {"words": msg("Closeness to words"), "axis": msg("Place on an axis")}


def _pick_periods(sides: Sides) -> list[tuple[str, list[int]]]:
    """Each period's label and groups."""
    if not (grouping := sides.grouping):
        return []
    if grouping.is_ordered:
        periods = cut_periods(grouping, pick_periods(grouping) if grouping.is_numeric else None)
        if len(periods.labels) > MAX_PERIODS:
            raise Unsuited("That gives more than {most} periods. Choose longer ones.", most=MAX_PERIODS)
        return list(zip(periods.labels, periods.groups, strict=True))
    own = [group for groups in sides.groups for group in groups[: DEFAULT_GROUPS // 2]]
    offered = list(dict.fromkeys([*own, *range(len(grouping.values))[:DEFAULT_GROUPS]]))[:DEFAULT_GROUPS]
    with st.popover(tr("Groups")):
        default = [grouping.values[group] for group in offered]
        chosen = pick_values(
            tr("Up to twelve"), "groups", grouping, default, MAX_GROUPS, width=420, wrap=True
        )
    return [(value, grouping.find(value)) for value in chosen]


def _suggested(sides: Sides) -> tuple[str, list[str]]:
    """The most shifted word and a neighbour on each side. Nothing is computed if the URL names them."""
    names = ["left", "right"] if url.get("measure") == "axis" else ["near"]
    if all(url.get(name).strip() for name in ("word", *names)):
        return "", ["", ""]
    result = sides.need()
    word = result.details.index[0]
    try:
        evidence = await_result(contrast.gather_evidence(result, url.get("word").strip() or word))
    except InputError:  # the word may be in other groups, and is refused later if it is not
        evidence = await_result(contrast.gather_evidence(result, word))
    near: list[str] = []
    for side in (evidence.first, evidence.second):
        near.append(next((other for other, _ in side.nearest if other not in near), ""))
    return word, near


def _known(groups: Groups, asked: AskedWords) -> tuple[str, ...]:
    words = asked.words
    if absent := await_result(contrast.find_unknown_words(groups, words)):
        st.caption(not_in_vocabulary([word for word in words if word in absent]))
    return tuple(word for word in words if word not in absent)


def _name(asked: AskedWords, words: Sequence[str]) -> str:
    return asked.name or ", ".join(words[:3]) + "…" * (len(words) > 3)


def _targets(groups: Groups, asked: Sequence[AskedWords]) -> dict[str, Target]:
    """One line for each typed word, or a single line for a word list, many words or an axis."""
    known = [_known(groups, words) for words in asked]
    if not all(known):
        if len(asked) == 2:
            raise Unsuited("Give each end of the axis a word that this text uses often enough.")
        raise Unsuited("Give a word to be close to, which this text uses often enough.")
    if len(asked) == 2:
        left, right = map(_name, asked, known)
        return {msg("from {left} to {right}", left=left, right=right): Target(known[1], known[0])}
    if asked[0].identity or len(known[0]) > MAX_TARGETS:
        return {_name(asked[0], known[0]): Target(known[0])}
    return {word: Target((word,)) for word in known[0]}


def _table(trend: Trend, labels: Sequence[str], targets: Sequence[str], title: str) -> None:
    cells = [(group, target) for target in range(len(targets)) for group in range(len(labels))]
    columns = {
        tr("target"): [targets[target] for _, target in cells],
        tr("group"): [labels[group] for group, _ in cells],
        tr("uses"): [trend.uses[group] for group, _ in cells],
        tr("units"): [trend.documents[group] for group, _ in cells],
        tr("value"): [trend.values[cell] for cell in cells],
        tr("95% from"): [trend.low[cell] for cell in cells],
        tr("to"): [trend.high[cell] for cell in cells],
    }
    markup.table(columns, "course-table", title=title, height=320)


def _record(sides: Sides, groups: Groups, labels: Sequence[str], title: str) -> Record:
    return Record(
        title,
        sentences(sides.about_texts(), about_trend(groups.space, groups.units, labels, groups.seed)),
        "",
        None,
    )


def show_trend() -> None:
    sides = pick_sides()
    default_word, near = _suggested(sides)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        word = url.text(tr("Word"), "word", default_word, width=150) or default_word
        measure = url.select(tr("Measure"), "measure", MEASURES, width=185)
        if measure == "axis":
            asked = [
                ask_words(tr("From"), "left", near[0], width=180),
                ask_words(tr("To"), "right", near[1], width=180),
            ]
        else:
            asked = [ask_words(tr("Close to"), "near", ", ".join(filter(None, near)), width=320)]
        periods = _pick_periods(sides)
    if grouping := sides.grouping:
        if len(periods) < 2 and grouping.is_ordered:
            raise Unsuited("All the text lies in one period. Choose shorter periods.")
        if len(periods) < 2:
            raise Unsuited("Choose at least two under Groups.")
        groups = contrast.need_groups(
            sides.wholes[0], grouping, [own for _, own in periods], sides.seed, sides.unit, sides.blocks
        )
        labels, axis = [shown(with_title(label)) for label, _ in periods], grouping.label
    else:
        groups, labels, axis = contrast.groups_of(sides.need()), list(map(shown, sides.labels)), tr("corpus")
    targets = _targets(groups, asked)
    trend, names = await_result(contrast.compute_trend(groups, word, list(targets.values()))), list(targets)
    title = tr("“{word}” by {what}", word=trend.word, what=axis)
    source = tr("Text: {corpora}", corpora=list(map(runs.corpus_label, sides.ids)))
    page_sources.set_study(page_sources.Study(source, partial(_record, sides, groups, labels, title)))
    left, right = st.columns([7, 4])
    with left:
        y = tr("place on the axis") if measure == "axis" else tr("closeness")
        markup.chart(
            plots.trend_lines(trend, labels, names, axis, y, bool(grouping and grouping.is_ordered)),
            "course",
            title,
        )
    with right:
        for i, name in enumerate(names):
            lines = trend.values[:, i], trend.low[:, i], trend.high[:, i]
            st.markdown(shown(about_trend_line(f"**{plain(name)}**", labels, *lines)))
        if gaps := about_missing_intervals(labels, trend.uses, trend.documents):
            st.info(shown(gaps))
    st.caption(plain(_footnote(groups, labels, not any(map(url.get, WORD_PARAMETERS[1:])))))
    _table(trend, labels, names, title)


def _footnote(groups: Groups, labels: Sequence[str], is_suggested: bool) -> str:
    return sentences(
        msg("Words in general lie at 0. A bar is a 95% interval from resampling the independent units."),
        about_units(groups.units, labels),
        msg("The suggested words were picked to differ between A and B, so that gap is no new evidence.")
        if is_suggested
        else None,
    )
