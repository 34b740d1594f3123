"""The documents that have most part in an effect, and the check that trains without them."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from embedcore.bias.association import SIGNIFICANT
from embedcore.bias.retraining import ROUNDS, TOP, SourcesCheck, most_removable, tracing_settings
from embedcore.bias.sources import PRINTED, TOWARDS, UNIT, Sources
from embedcore.errors import Unsuited
from embedcore.messages import msg, sentences
from embedcore.text.corpus import Corpus
from embedui.figures.text import marking
from embedui.frame import lazy_containers, url
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries import bias
from embedui.session.long_jobs import await_after_click
from embedui.session.records import Record
from embedui.session.vectors_ref import VectorsRef
from embedui.views.bias import captions, plots, records
from embedui.views.bias.controls import pick_test
from embedui.views.bias.measure import note_lists
from embedui.widgets import markup
from embedui.widgets.exports import paper_downloads
from embedui.widgets.record_panel import record_panel

TITLE = msg("Sources of an association")
UNITS = {"auto": msg("automatic"), "document": msg("whole documents"), "sentence": msg("single sentences")}
DIRECTIONS = {"auto": msg("that of the effect"), "A": msg("X towards A"), "B": msg("X towards B")}
UNRELIABLE = msg(
    "The association test finds no significant effect in these vectors. Some documents always rank first, "
    "even by chance."
)


def _ranking(found: Sources) -> None:
    columns = {
        tr("rank"): list(range(1, len(found.quotes) + 1)),
        tr("part"): found.parts[: len(found.quotes)].tolist(),
        tr("sentence"): [quote.sentence for quote in found.quotes],
        tr("source"): [quote.source for quote in found.quotes],
    }
    on_pick = None if found.by_sentence else lambda rank: url.put(rank=rank)
    with st.container(key="ranked-sentences"):
        markup.table(
            columns,
            "sources",
            on_pick,
            tr("The documents with the largest part in the effect"),
            height=340,
            drawn={tr("sentence"): marking(found.sets.words)},
        )
    part = msg("The parts of all the texts, positive and negative, add up to the effect size in the counts.")
    click = msg("Each row shows the document's strongest sentence. Click a row for its other sentences.")
    st.caption(shown(sentences(part, None if found.by_sentence else click)))


def _document(corpus: Corpus, key: str, found: Sources) -> None:
    rank = url.get_number("rank", 0, 1, len(found.quotes))
    if found.by_sentence or not rank:
        return
    parts, quotes = zip(
        *await_result(bias.sentences_of(corpus, key, found, int(found.ranked[rank - 1]))), strict=True
    )
    st.markdown(f"**{(title := tr('The sentences of the document at rank {rank}', rank=rank))}**")
    columns = {
        tr("part"): parts,
        tr("sentence"): [quote.sentence for quote in quotes],
        tr("source"): [quote.source for quote in quotes],
    }
    with st.container(key="document-sentences"):
        markup.table(
            columns,
            "document",
            title=title,
            digits=4,
            height=300,
            drawn={tr("sentence"): marking(found.sets.words)},
        )


def _show_check(check: SourcesCheck) -> None:
    figure = plots.effects(list(map(shown, check.conditions)), check.effect_sizes, msg("effect size"))
    markup.chart(figure, "check", tr("The effect size after training again"))
    st.write(shown(check.summary))
    st.caption(
        shown(sentences(msg("Each dot is one training run."), check.about_tokens, check.sets.coverage))
    )


def show_sources(ref: VectorsRef) -> None:
    if not ref.is_run:
        raise Unsuited(
            "These vectors came without their text, so there are no documents to rank. Choose vectors that "
            "were trained here, or add a corpus on the Your files page."
        )
    vectors, plan, row = ref.vectors(), ref.plan(), st.container(horizontal=True, vertical_alignment="bottom")
    lists = pick_test(vectors, row)
    with row, lazy_containers.popover(tr("Settings"), "sources-settings"):
        unit = url.select(UNIT.label, "unit", UNITS, resets=["rank", "top"])
        towards = url.select(TOWARDS.label, "towards", DIRECTIONS, resets=["rank", "top"])
        rounds = url.number(ROUNDS.label, "rounds", 3, int(ROUNDS.low), ROUNDS.high, help=ROUNDS.about)
    measured = await_result(bias.run_weat(vectors, lists, None, 0))
    if towards == "auto" and measured.p < SIGNIFICANT:  # or else its sign is noise, and the counts decide
        towards = "B" if measured.effect_size < 0 else "A"
    window, min_count = tracing_settings(plan)
    tracing = bias.trace_sources(plan.corpus, lists, unit, towards, window, min_count)
    found = await_result(tracing)
    if not found.raising:
        raise Unsuited(found.summary)

    def declare(function: str, paragraph: str, **options: Any) -> Callable[[], Record]:
        python = records.test_call(function, "corpus", lists, unit=unit, towards=towards, **options)
        return records.declare(ref, TITLE, paragraph, python)

    record = declare("bias_sources", found.methods, window=window, min_count=min_count)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        _ranking(found)
        with section():
            _document(plan.corpus, tracing.key, found)
    with right, section():
        said, controls = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
        with controls:
            most = max(most_removable(found), 1)
            top = url.number(TOP.label, "top", min(found.default_top, most), 1, most, width=170)
        said.write(shown(captions.about_top(found, top, measured.effect_size)))
        if not measured.p < SIGNIFICANT:
            said.write(shown(UNRELIABLE))
        request = bias.check_sources(plan, vectors, tracing.key, found, top, rounds)
        with controls:
            check = await_after_click(
                request, bias.allowed_seconds(request), msg("Check by training again"), always_asks=True
            )
        if check:
            record = declare(
                "check_sources",
                check.methods,
                top=top,
                rounds=rounds,
                method=plan.method,
                **plan.used_settings,
            )
            _show_check(check)
            paper_downloads(check, "check", shown(TITLE), len(check.tokens))
    note_lists(found.sets)
    st.caption(
        tr(
            "The ranking counts words that occur near each other. A sentence that denies or quotes a "
            "stereotype can rank high too, so read it before you judge it."
        )
    )
    paper_downloads(found, "sources", shown(TITLE), len(found.ranked), PRINTED)
    record_panel(record)
