"""Choosing the two sides: two corpora, or two parts of one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from embedcore.context.loading import PRETRAINED_ENCODERS
from embedcore.datasets.catalogue import CATALOGUE
from embedcore.datasets.wordnet_categories import with_title
from embedcore.errors import Unsuited
from embedcore.messages import msg, sentences
from embedcore.record.paragraph import about_corpus
from embedcore.record.script import Attachment, contrast_script
from embedcore.semantic_change.detection import most_tested
from embedcore.semantic_change.options import ContrastOptions
from embedcore.semantic_change.result import Contrast
from embedcore.text.corpus import Corpus
from embedcore.text.groupings import CALENDAR, Grouping
from embedcore.workspace.item import is_private
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.queries import contrast
from embedui.queries.table import describe_table
from embedui.session import page_sources, runs
from embedui.session.records import Record
from embedui.session.session_workspace import get_session
from embedui.views.contrast.design import DESIGN_PARAMETERS, pick_design
from embedui.widgets import columns
from embedui.widgets.columns import pick_values
from embedui.widgets.encoder_download import require_encoder
from embedui.widgets.pickers import corpus_options, pick_corpus, select_fitted
from embedui.widgets.unit_picker import pick_unit, unit_options

ANOTHER = "another corpus"  # not translated
WORD_PARAMETERS = ["word", "near", "left", "right", "use"]
SPLIT_PARAMETERS = ["first", "second", "groups", "periods", "strata", "lines", *WORD_PARAMETERS]
DEFAULT_SPLITS = {
    ("glosses", "subject"): (["noun.act"], ["noun.communication"]),
    ("shop_reviews", "category"): (["水果"], ["手机", "平板"]),
}
# The phone reviews name 苹果 only once, so the tablets' stand beside them.
DEFAULT_WORDS = {"shop_reviews": "苹果"}
MAX_CHOSEN = 50
MAX_UNLISTED = 50  # words that an encoder tests without a list
MAX_MIN_COUNT, MAX_SEED = 1_000_000, 9999


@dataclass(frozen=True, eq=False)
class Sides:
    ids: list[str]  # of two corpora, or of the one that is split
    wholes: list[Corpus]
    grouping: Grouping | None
    groups: Sequence[list[int]]  # each side's, in a split
    labels: list[str]
    corpora: list[Corpus]
    options: ContrastOptions
    encoder: str | None

    def need(self) -> Contrast:
        first, second = self.corpora
        if self.encoder:
            if self.options.words is None and most_tested(first, second, self.options) > MAX_UNLISTED:
                raise Unsuited(
                    "An encoder takes some seconds for each word. Under “Test design”, give the words "
                    "to test."
                )
            require_encoder(self.encoder, (self.options.words or first.vocabulary.words)[0])
        return await_result(contrast.compute_contrast(first, second, self.options, self.encoder))

    def need_for_figures(self) -> Contrast:
        """Like `need`, and records the sides as the source of the figures that follow."""
        result = self.need()
        source = msg("A: {first} · B: {second}", first=self.labels[0], second=self.labels[1])
        if self.grouping:
            source = msg("{corpus} · {sides}", corpus=runs.corpus_label(self.ids[0]), sides=source)
        page_sources.set_study(page_sources.Study(source, partial(self.record, result)))
        return result

    def about_texts(self) -> str:
        own = get_session()
        texts = zip(self.ids, self.wholes, strict=True)
        said = [about_corpus(own.name_of(name), own.provenance_of(name), corpus) for name, corpus in texts]
        if self.grouping:
            said.append(msg("The corpus was split by “{by}”.", by=self.grouping.label))
        return sentences(*said)

    def script(self) -> tuple[str, list[Attachment]]:
        texts = list(zip(map(get_session().provenance_of, self.ids), self.wholes, strict=True))
        grouping, arguments = self.grouping, self.options.arguments
        values = [grouping.ranges(groups) for groups in self.groups] if grouping else []
        arguments |= {"encoder": PRETRAINED_ENCODERS[self.encoder].repository} if self.encoder else {}
        return contrast_script(texts, grouping.name if grouping else "", values, **arguments)

    def record(self, result: Contrast) -> Record:
        python, files = self.script()
        label = msg("Contrast of {first} and {second}", first=self.labels[0], second=self.labels[1])
        return Record(label, sentences(self.about_texts(), result.methods), python, None, files)


def _pick_groups(name: str, grouping: Grouping) -> tuple[list[int], list[int]]:
    default, default_second = DEFAULT_SPLITS.get(
        (name, grouping.name), (grouping.ranges(grouping.default_first), [])
    )
    style: dict[str, Any] = {
        "placeholder": msg("All the others"),
        "width": 210 if not grouping.is_numeric else 150 if len(grouping.values[-1]) <= 6 else 210,
    }
    if grouping.is_numeric:
        style["help"] = columns.about_ranges(grouping)
        first = url.text(tr("Side A"), "first", ", ".join(default), **style)
        others = (
            [] if "first" in url.parameters() else grouping.ranges(grouping.others(grouping.default_first))
        )
        second = url.text(tr("Side B"), "second", ", ".join(others), **style)
        return grouping.sides([first] * bool(first), [second] * bool(second))
    firsts = pick_values(tr("Side A"), "first", grouping, default, MAX_CHOSEN, **style)
    free = [value for value in (*default_second, *grouping.values[: MAX_CHOSEN + 1]) if value not in firsts]
    seconds = [value for value in default_second if value in free] or free[:1]
    return grouping.sides(firsts, pick_values(tr("Side B"), "second", grouping, seconds, MAX_CHOSEN, **style))


def _pick_other(name: str) -> str:
    options = corpus_options(also=[linked] if is_private(linked := url.get("other")) else [])
    if linked in CATALOGUE:  # not yet downloaded, which is then said
        options.setdefault(linked, linked)
    default = next((other for other in options if other != name), name)
    return select_fitted(tr("Side B"), "other", options, default, width=170, room=300, resets=WORD_PARAMETERS)


def _default_split(name: str, groupings: dict[str, Grouping]) -> str:
    """A grouping from the documents' metadata if there is one, or else another corpus."""
    if url.get("other"):
        return ANOTHER
    if opening := [way for corpus, way in DEFAULT_SPLITS if corpus == name and way in groupings]:
        return opening[0]
    if told := [
        key for key, grouping in groupings.items() if grouping.is_column or key not in ("position", "lot")
    ]:
        dated = [key for key in CALENDAR if key in told and not (key != "year" and groupings[key].is_column)]
        return dated[0] if dated else min(told, key=lambda key: len(groupings[key].values))
    has_another = name in get_session().corpora and len(get_session().corpora) > 1
    return ANOTHER if has_another or not groupings else next(iter(groupings))


def _settings(default: int, units: dict[str, str]) -> ContrastOptions:
    with st.popover(tr("Settings")):
        min_count = url.number(tr("Minimum count on each side"), "min_count", default, 1, MAX_MIN_COUNT)
        seed = url.number(tr("Seed"), "seed", 0, 0, MAX_SEED)
        unit, blocks = pick_unit(units)
    return ContrastOptions(min_count, seed, blocks, unit)


def _pick_dates(name: str, corpus: Corpus, grouping: Grouping) -> None:
    """The controls that settle where its dates come from, and how they are read."""
    is_derived = grouping.name in CALENDAR and not grouping.is_column
    if (source := grouping.source) and (is_derived or source.question):
        table = await_result(describe_table(corpus))
        if is_derived:
            columns.pick_date_column(name, corpus, table)
        if source.question:
            columns.pick_type(name, corpus, table.columns[source.name])


def pick_sides(with_design: bool = True) -> Sides:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = pick_corpus(
            resets=["by", "min_count", "unit", *DESIGN_PARAMETERS, *SPLIT_PARAMETERS], width=150, room=260
        )
        corpus = runs.need_corpus(name)
        groupings = await_result(contrast.find_groupings(corpus))
        ways = {key: msg("Split by {what}", what=grouping.label) for key, grouping in groupings.items()}
        ways[ANOTHER] = msg("With another corpus")
        by = select_fitted(
            tr("Compare"),
            "by",
            ways,
            _default_split(name, groupings),
            width=170,
            room=280,
            resets=SPLIT_PARAMETERS,
        )
        ids, wholes, grouping = [name], [corpus], groupings.get(by) if by != ANOTHER else None
        groups: Sequence[list[int]] = ()
        if grouping:
            _pick_dates(name, corpus, grouping)
            groups = _pick_groups(name, grouping)
            labels = [with_title(grouping.describe(own)) for own in groups]
            corpora = [await_result(contrast.select_part(corpus, grouping, own)) for own in groups]
        else:
            ids.append(_pick_other(name))
            wholes.append(runs.need_corpus(ids[1]))
            labels, corpora = list(map(runs.corpus_label, ids)), wholes
        options = _settings(await_result(contrast.choose_min_count(*corpora)), unit_options(wholes))
        options, encoder = pick_design(corpora, options) if with_design else (options, None)
    if grouping:
        question = grouping.source.question if grouping.source else None
        if about := sentences(columns.about_grouping(grouping), question):
            st.caption(plain(about))
    return Sides(ids, wholes, grouping, groups, labels, corpora, options, encoder)
