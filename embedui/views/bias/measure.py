"""The association test: its result, what that leans on, and several sets of vectors side by side."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from embedcore.bias.association import PERMUTATIONS, TARGET_LISTS, Weat
from embedcore.bias.comparison import EFFECT_AXIS, WeatComparison
from embedcore.bias.retraining import require_seed
from embedcore.bias.word_sets import WordSets
from embedcore.errors import InputError, Unsuited
from embedcore.messages import msg, sentences
from embedcore.record.script import comparison_script
from embedcore.training.settings import SEED
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import CENTRE, NEGATIVE, NEUTRAL, OUTSIDE
from embedui.figures.numbers import amount
from embedui.frame import lazy_containers, url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.queries import bias
from embedui.session import page_sources, runs, vectors_ref
from embedui.session.long_jobs import await_after_click
from embedui.session.records import Record
from embedui.session.vectors_ref import VectorsRef
from embedui.views.bias import captions, plots, records
from embedui.views.bias.controls import pick_test
from embedui.widgets import markup, source_sentences
from embedui.widgets.exports import paper_downloads
from embedui.widgets.pickers import pick_several_vectors
from embedui.widgets.record_panel import record_panel
from embedui.widgets.scores import labels

TITLE = msg("Association test")
LONGEST_LABEL = 20  # characters that fit beside a chart on a phone
SEEDS, MAX_COMPARED = (3, 5, 10), 6


@dataclass(frozen=True)
class Test:
    ref: VectorsRef
    vectors: Vectors
    lists: list[list[str]]
    permutations: int | None
    seed: int

    def result(self) -> tuple[Weat, Callable[[], Record]]:
        result = await_result(bias.run_weat(self.vectors, self.lists, self.permutations, self.seed))
        vectors_ref.mark_ngram_words(self.vectors, result.sets.words)
        python = records.test_call(
            "weat", "vectors", self.lists, permutations=self.permutations, seed=self.seed
        )
        return result, records.declare(self.ref, TITLE, result.methods, python)


def note_lists(sets: WordSets) -> None:
    if sets.about_overlap:
        st.warning(plain(sets.about_overlap))
    notes = [note for note in sets.notes if note != sets.about_overlap]
    st.caption(plain(sentences(sets.credit, sets.coverage, *notes)))


def _footer(result: Weat, record: Callable[[], Record]) -> None:
    note_lists(result.sets)
    st.caption(shown(captions.SCOPE))
    paper_downloads(result, "weat", shown(TITLE), len(result.sets.words))
    record_panel(record)


def _result(test: Test) -> None:
    result, record = test.result()
    left, right = st.columns([3, 2], gap="medium")
    with left:
        legend = dict(zip((CENTRE, OUTSIDE), TARGET_LISTS, strict=True))
        markup.chart(
            plots.associations(result), "leanings", tr("The association of each target word"), legend=legend
        )
        cut = msg(
            "The bars are the {each} words at each extreme. The test uses all {total:,}.",
            each=len(result.drawn) // 2,
            total=len(result.sets.targets),
        )
        key = msg(
            "Each bar is a word's mean cosine to A minus its mean cosine to B. :blue[**X**] and "
            ":orange[**Y**] are the two target lists. The test is the Word Embedding Association Test "
            "(WEAT)."
        )
        st.caption(shown(sentences(key, cut if len(result.drawn) < len(result.sets.targets) else None)))
    with right:
        st.write(shown(captions.about_effect(result)))
        markup.chart(
            plots.null_distributions(result),
            "splits",
            title=tr("The observed difference and its null distributions"),
            legend={
                CENTRE: tr("observed difference (dotted: its negative)"),
                NEUTRAL: tr("targets permuted"),
                NEGATIVE: tr("attributes permuted"),
            },
        )
        st.caption(
            tr(
                ":blue[**Blue**] is the observed difference. The null distributions come from "
                "{targets:,} permutations of the targets (grey), and {attributes:,} of the attributes "
                "(:violet[**violet**]).",
                targets=len(result.by_targets.null),
                attributes=len(result.by_attributes.null),
            )
        )
    _footer(result, record)


def _single_words(test: Test) -> None:
    result, record = test.result()
    order = np.argsort(-np.abs(result.effects_without - result.effect_size), kind="stable")
    left, right = st.columns([3, 2], gap="medium")
    with left:
        columns = {column.heading: [column.cells[i] for i in order] for column in result.columns.values()}
        markup.long_table(columns, "influence", tr("The effect size without each word"), height=350)
    with right:
        st.write(shown(captions.about_single_words(result)))
        st.caption(
            tr(
                "The most influential words come first. An attribute's association is its mean cosine to X "
                "minus its mean cosine to Y."
            )
        )
        source_sentences.word_buttons([test.ref], [result.sets.words[i] for i in order[:4]])
    _footer(result, record)


def _frequency(test: Test) -> None:
    result, record = test.result()
    if not (check := result.frequency):
        raise Unsuited(
            "This check needs six target words whose frequencies are known and differ. Vectors from a file "
            "have no counts, so it uses their rank, if the file is a large vocabulary in order of frequency."
        )
    left, right = st.columns([3, 2], gap="medium")
    with left:
        markup.chart(plots.by_frequency(result, check), "frequency", tr("Association and word frequency"))
    with right:
        st.write(shown(captions.about_frequency(result.effect_size, check)))
        why = msg(
            "Frequent words tend to lie near other frequent words. So lists that differ in frequency can "
            "show an effect for that reason alone. The adjustment is a linear regression on log frequency."
        )
        ranks = msg("These vectors have no counts, so a word's rank in the file stands in for its frequency.")
        st.caption(shown(sentences(why, ranks if check.by_rank else None)))
    _footer(result, record)


def _side_by_side(compared: WeatComparison, conclusion: str, record: Callable[[], Record]) -> None:
    columns = {column.heading: column.cells for column in compared.columns.values()}
    columns["p"] = [None if np.isnan(p) else amount(p, 2) for p in compared.table.p]
    left, right = st.columns([3, 2], gap="medium")
    with left:
        markup.table(
            columns, "compared", title=tr("One association test, side by side"), digits=2, written=["p"]
        )
        st.write(shown(conclusion))
    with right:
        rows = [(n, r) for n, r in enumerate(compared.results, 1) if isinstance(r, Weat)]
        names = [shown(compared.names[number - 1]) for number, _ in rows]
        if max(map(len, names)) > LONGEST_LABEL:
            names = [tr("row {number}", number=number) for number, _ in rows]
        figure = plots.effects(
            names, [r.effect_size for _, r in rows], EFFECT_AXIS, [r.interval for _, r in rows]
        )
        markup.chart(figure, "effects", tr("The effect sizes of the table's rows"))
    st.caption(plain(sentences(compared.tested[0].sets.credit, compared.design, *compared.notes)))
    paper_downloads(compared, "compared", shown(TITLE), len(compared.names))
    record_panel(record)


def _seeds(test: Test) -> None:
    if not test.ref.is_run:
        raise Unsuited(
            "These vectors came without their text, so they cannot be trained again with other seeds."
        )
    require_seed(plan := test.ref.plan())
    await_result(
        bias.run_weat(test.vectors, test.lists, test.permutations, test.seed)
    )  # it may refuse the lists
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rounds = url.switch(tr("Seeds"), "seeds", SEEDS, 5)
        request = bias.across_seeds(plan, test.vectors, test.lists, rounds)
        seeds = await_after_click(request, bias.allowed_seconds(request), msg("Train with other seeds"))
    if seeds is None:
        st.write(
            tr(
                "Training starts from random numbers. The same text with another seed gives another effect "
                "size."
            )
        )
        return
    python = records.test_call(
        "weat_seeds", "corpus", test.lists, rounds=rounds, method=plan.method, **plan.used_settings
    )
    _side_by_side(seeds, captions.about_seeds(seeds), records.declare(test.ref, TITLE, seeds.methods, python))


def _several(test: Test) -> None:
    others = [f"{test.ref.source}:{method}" for method in ("svd", "ppmi")] if test.ref.is_run else []
    default = list(dict.fromkeys([test.ref.id, *others]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        refs = pick_several_vectors(tr("Sets of vectors"), "models", default, MAX_COMPARED, [runs.DEFAULT])
        common = url.toggle(
            tr("Common words only"),
            "common",
            True,
            help=tr("Test every set on the words that all of them have."),
        )
    if not refs:
        raise InputError("Choose at least one set of vectors.")
    page_sources.reset()
    names, options = labels(refs), {"common": common, "permutations": test.permutations, "seed": test.seed}
    compared = await_result(
        bias.compare_weat(
            names, [ref.vectors() for ref in refs], test.lists, common, test.permutations, test.seed
        )
    )
    python = comparison_script(names, targets=test.lists[:2], attributes=test.lists[2:], **options)
    record = partial(Record, TITLE, compared.methods, python, None)
    page_sources.set_study(page_sources.Study(msg("Vectors: {runs}", runs=names), record))
    _side_by_side(compared, compared.summary, record)


PARTS = {
    "result": (msg("Result"), _result),
    "words": (msg("Single words"), _single_words),
    "frequency": (msg("Frequency"), _frequency),
    "seeds": (SEED.label, _seeds),
    "several": (msg("Several sets of vectors"), _several),
}


def show_measure(ref: VectorsRef) -> None:
    vectors, row = ref.vectors(), st.container(horizontal=True, vertical_alignment="bottom")
    lists = pick_test(vectors, row)
    with row, lazy_containers.popover(tr("Settings"), "weat-settings"):
        counts = {0: tr("up to 20,000")} | {count: f"{count:,}" for count in (1000, 10_000, 100_000)}
        permutations = url.select(PERMUTATIONS.label, "permutations", counts, help=PERMUTATIONS.about)
        seed = url.number(tr("Seed of the permutations"), "seed", 0, 0, SEED.high)
    part = url.switch(
        tr("Part"), "part", {name: label for name, (label, _) in PARTS.items()}, label_visibility="collapsed"
    )
    PARTS[part][1](Test(ref, vectors, lists, permutations or None, seed))
