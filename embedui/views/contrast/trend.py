"""One word over several periods or groups: its closeness to chosen words, or its place on an axis."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from embedcore.datasets.wordnet_categories import with_title
from embedcore.errors import InputError, Unsuited
from embedcore.evaluation.units.selection import AUTO
from embedcore.messages import msg, sentences
from embedcore.record.script import analysis_script
from embedcore.semantic_change.closeness import Target
from embedcore.semantic_change.trend_design import MAX_GROUPS
from embedcore.semantic_change.trends import Trend
from embedcore.text.groupings import Grouping
from embedcore.text.periods import Cuts
from embedui.figures.numbers import amount
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.queries import contrast
from embedui.queries.contrast import TrendSetting
from embedui.session import page_sources, runs
from embedui.session.records import Record
from embedui.session.session_workspace import get_session
from embedui.views.contrast import plots, trend_captions
from embedui.views.contrast.captions import CLOSENESS
from embedui.views.contrast.sides import WORD_PARAMETERS, Sides, pick_sides
from embedui.widgets import markup
from embedui.widgets.columns import MAX_PERIODS, pick_periods, pick_values
from embedui.widgets.exports import paper_downloads
from embedui.widgets.pickers import not_in_vocabulary
from embedui.widgets.record_panel import record_panel
from embedui.widgets.word_lists import AskedWords, ask_words

DEFAULT_GROUPS, MAX_TARGETS = 6, 6
MEASURES = {"words": msg("Closeness to words"), "axis": msg("Place on an axis")}
ONE_LINE = "-"


def _pick_periods(sides: Sides, grouping: Grouping) -> Cuts:
    if grouping.is_ordered:
        return pick_periods(grouping) if grouping.is_numeric else None
    own = [group for groups in sides.groups for group in groups[: DEFAULT_GROUPS // 2]]
    offered = list(dict.fromkeys([*own, *range(len(grouping.values))[:DEFAULT_GROUPS]]))[:DEFAULT_GROUPS]
    with st.popover(tr("Groups")):
        default = [grouping.values[group] for group in offered]
        return pick_values(
            tr("Up to twelve groups"), "groups", grouping, default, MAX_GROUPS, width=420, wrap=True
        )


def _pick_lines(sides: Sides, by: Grouping) -> str | None:
    """The column whose values get a line each."""
    groupings = await_result(contrast.find_groupings(sides.wholes[0]))
    options = {
        name: own.label
        for name, own in groupings.items()
        if name != by.name and own.source and own.source is not by.source and len(own.values) <= MAX_GROUPS
    }
    if not options:
        return None
    name = url.select(tr("One line for each"), "lines", {ONE_LINE: msg("No column")} | options, width=150)
    return None if name == ONE_LINE else name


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


def _known(setting: TrendSetting, asked: AskedWords) -> tuple[str, ...]:
    words = asked.words
    if absent := await_result(contrast.find_unknown_words(setting, words)):
        st.caption(not_in_vocabulary(absent))
    return tuple(word for word in words if word not in absent)


def _targets(setting: TrendSetting, asked: Sequence[AskedWords]) -> dict[str, Target]:
    """One line for each typed word, or a single line for a word list, many words or an axis."""
    known = [_known(setting, words) for words in asked]
    if not all(known):
        if len(asked) == 2:
            raise Unsuited("Give each end of the axis a word that is frequent enough to have a vector.")
        raise Unsuited("Under “Close to”, give a word that is frequent enough to have a vector.")
    names = [words.name or Target(own).name for words, own in zip(asked, known, strict=True)]
    if len(asked) == 2:
        return {msg("from {left} to {right}", left=names[0], right=names[1]): Target(known[1], known[0])}
    if asked[0].identity or len(known[0]) > MAX_TARGETS:
        return {names[0]: Target(known[0])}
    return {word: Target((word,)) for word in known[0]}


def _tables(trend: Trend, labels: Sequence[str]) -> None:
    def lines(rows: Any) -> dict[str, list[str]]:
        groups = {tr("group"): rows.group.tolist()} if trend.design.groups != [""] else {}
        return {tr("target"): rows.target.tolist(), **groups}

    interval = {tr("95% interval from"): "low", tr("95% interval to"): "high"}
    table = trend.table
    columns = lines(table) | {trend.design.by: list(labels) * len(trend.lines)}
    numbers = {tr("uses"): "uses", tr("independent units"): "units", tr("closeness"): "closeness"} | interval
    columns |= {heading: table[name].tolist() for heading, name in numbers.items()}
    markup.table(columns, "course-table", title=trend.caption, height=320)
    if len(slopes := trend.slopes.dropna(subset="slope")):
        numbers = {tr("slope"): "slope"} | interval | {"p": "p"}
        written = {
            heading: ["" if value != value else amount(value, 2) for value in slopes[name]]
            for heading, name in numbers.items()
        }
        title = tr("Slopes of the closeness of “{word}”", word=trend.word)
        markup.table(lines(slopes) | written, "slopes", title=title, written=list(written))


def _record(sides: Sides, trend: Trend, targets: dict[str, Target], arguments: dict[str, Any]) -> Record:
    """Two separate corpora have no `by`, so their Python measures the direction of their contrast."""
    paragraph, options = sentences(sides.about_texts(), trend.methods), sides.options
    away = list(next(iter(targets.values())).away)
    towards = {str(name): list(target.towards) for name, target in targets.items()}
    if not arguments:
        python, files = sides.script()
        calls = (
            f"print(result.direction({trend.word!r}, {own!r}, {away!r}))\n" for own in towards.values()
        )  # not translated
        return Record(trend.caption, paragraph, "".join([python, *calls]), None, files)
    given = arguments | {
        "away": away,
        "unit": options.unit != AUTO and options.unit,
        "blocks": options.blocks,
    }
    given = {name: value for name, value in given.items() if value} | {"seed": options.seed}
    provenance = get_session().provenance_of(sides.ids[0])
    made = analysis_script(provenance, sides.wholes[0], "trend", trend.word, towards, **given)
    return Record(trend.caption, paragraph, made.python, made.attachment)


def show_trend() -> None:
    sides, arguments = pick_sides(with_design=False), dict[str, Any]()
    default_word, near = _suggested(sides)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        word = url.text(tr("Word"), "word", default_word, width=130) or default_word
        measure = url.select(tr("Measure"), "measure", MEASURES, width=185)
        if measure == "axis":
            asked = [
                ask_words(tr("From"), "left", near[0], width=130),
                ask_words(tr("To"), "right", near[1], width=130),
            ]
        else:
            asked = [ask_words(tr("Close to"), "near", ", ".join(filter(None, near)), width=200)]
        if by := sides.grouping:
            arguments = {"by": by.name, "periods": _pick_periods(sides, by), "group": _pick_lines(sides, by)}
    if arguments:
        setting = contrast.need_trend_setting(sides.wholes[0], sides.options, **arguments)
    else:
        setting = contrast.setting_of(sides.need(), sides.labels)
    if len(setting.design.periods) > MAX_PERIODS:
        raise Unsuited("That gives more than {most} periods. Choose longer ones.", most=MAX_PERIODS)
    targets = _targets(setting, asked)
    trend = await_result(contrast.compute_trend(setting, word, targets))
    record = partial(_record, sides, trend, targets, arguments)
    source = msg("{names}", names=list(map(runs.corpus_label, sides.ids)))
    page_sources.set_study(page_sources.Study(source, record))
    labels = [shown(with_title(label)) for label in trend.design.periods]
    left, right = st.columns([5, 3])
    with left:
        y = tr("place on the axis") if measure == "axis" else tr("closeness")
        markup.chart(plots.trend_lines(trend, labels, y), "course", trend.caption)
    with right, st.container(height=340 if len(trend.lines) > 2 else "content", border=False):
        for said in trend_captions.about_trend(trend, labels):
            st.markdown(shown(said))
    if gaps := trend_captions.about_gaps(trend):
        st.info(shown(gaps))
    is_suggested = not any(map(url.get, WORD_PARAMETERS[1:]))
    picked = msg("The suggested words were picked to differ between A and B, so that gap is no new evidence.")
    st.caption(
        plain(sentences(CLOSENESS, trend_captions.KEY, *trend.notes, picked if is_suggested else None))
    )
    _tables(trend, labels)
    paper_downloads(trend, "trend", trend.caption, len(trend.table))
    record_panel(record)
