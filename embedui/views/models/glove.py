"""GloVe: probability ratios, the weighting function, one update, and a fitted run beside skip-gram."""

import math
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.errors import Unsuited
from embedcore.evaluation import intrinsic
from embedcore.experiments.glove import CountDistribution, Ratios
from embedcore.messages import msg
from embedcore.methods.registry import METHODS, SPECS
from embedcore.text.vocabulary import find_word
from embedcore.trace.glove import CellLesson, cell_weight
from embedcore.trace.lesson import LessonSettings
from embedcore.workspace.run_spec import RunSpec
from embedui.figures import charts
from embedui.figures.colours import CENTRE, NEUTRAL, OUTSIDE
from embedui.figures.formulas import GLOVE_WEIGHT
from embedui.figures.numbers import amount
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.lessons import cached_lesson, lesson_corpus
from embedui.queries.model_studies import (
    RATIO_WINDOW,
    X_MAX,
    default_glove_run,
    need_fit,
    need_ratios,
    tally_counts,
)
from embedui.queries.scores import compare_rho, pair_sets, score_word_pairs
from embedui.session import runs
from embedui.session.current import quick_run
from embedui.session.vectors_ref import VectorsRef, corpus_examples
from embedui.stepper.deck import step_through
from embedui.stepper.lesson_corpus import note_excerpt, text_controls
from embedui.views.models import glove_captions, glove_stages
from embedui.views.models.controls import TEXT_PARAMETERS, corpus_control, show_parts
from embedui.views.models.glove_captions import about_glove_vs_skipgram
from embedui.widgets import glove_fit, markup
from embedui.widgets.pickers import not_in_vocabulary, typed_words
from embedui.widgets.scores import explain, score_text

PAPERS_PAIR, PAPERS_PROBES = ["ice", "steam"], "solid, gas, water, fashion"  # not translated
CHINESE_PAIR, CHINESE_PROBES = ["冰", "蒸汽"], "固体, 气体, 水, 时尚"
MAX_PROBES = 12


def _ratios_table(ratios: Ratios, listed: dict[int, str], first: str, second: str) -> None:
    def written(ratio: float) -> str:
        return "–" if math.isnan(ratio) else "∞" if math.isinf(ratio) else amount(ratio)

    def bounds(k: int) -> dict[str, str]:
        return dict(zip(("low", "high"), map(written, ratios.interval(k)), strict=True))

    names = {"first": first, "second": second}
    columns = {
        tr("context word k"): list(listed.values()),
        tr("count near {first}", **names): [ratios.counts[0, k] for k in listed],
        tr("count near {second}", **names): [ratios.counts[1, k] for k in listed],
        tr("P(k | {first})", **names): [amount(ratios.probabilities(k)[0], 2) for k in listed],
        tr("P(k | {second})", **names): [amount(ratios.probabilities(k)[1], 2) for k in listed],
        tr("ratio"): [written(ratios.ratio(k)) for k in listed],
        tr("95% interval"): [tr("{low} to {high}", **bounds(k)) for k in listed],
        tr("test result"): [glove_captions.ratio_verdict(ratios, k, first, second) for k in listed],
    }
    hints = [
        tr(
            "({a:,} / {of_a:,}) ÷ ({b:,} / {of_b:,}) = {ratio}. Its 95% interval is {low} to {high}.",
            **dict(zip(("a", "b", "of_a", "of_b"), [*ratios.counts[:, k], *ratios.totals], strict=True)),
            **bounds(k),
            ratio=written(ratios.ratio(k)),
        )
        for k in listed
    ]
    leans = [ratios.lean(k) for k in listed]
    markup.table(
        columns,
        "ratios",
        title=tr("Co-occurrence probability ratios of “{first}” and “{second}”", **names),
        colours={row: CENTRE if lean > 0 else OUTSIDE for row, lean in enumerate(leans) if lean},
        hints=hints,
        written=list(columns)[1:7],
    )


def _ratios(controls: DeltaGenerator) -> None:
    with controls:
        name = corpus_control("glosses")
        default = {"glosses": PAPERS_PAIR, "everyday_zh": CHINESE_PAIR}.get(name) or corpus_examples(name)
        first = url.text(tr("First word"), "first", default[0], width=130)
        second = url.text(tr("Second word"), "second", default[1], width=130)
        pair = sorted([first.lower(), second.lower()])
        is_papers = pair in (PAPERS_PAIR, CHINESE_PAIR)
        default_probes = CHINESE_PROBES if pair == CHINESE_PAIR else PAPERS_PROBES * is_papers
        typed = url.text(tr("Context words k"), "probes", default_probes, width=230)
    corpus = runs.need_corpus(name)
    study, vocabulary = need_ratios(corpus, first, second), corpus.vocabulary
    probes = {word: find_word(vocabulary.index, word) for word in typed_words(typed, MAX_PROBES)}
    asked = [k for k in probes.values() if k is not None]
    listed = {k: vocabulary.words[k] for k in [*asked, *study.selected]}
    ratios = replace(study.ratios, typed=frozenset(asked))
    left, right = st.columns([5, 2], gap="medium")
    with left:
        _ratios_table(ratios, listed, first, second)
        if absent := [word for word, k in probes.items() if k is None]:
            st.caption(not_in_vocabulary(absent))
    with right:
        st.write(shown(glove_captions.about_ratios(ratios, listed, first, second)))
        if one_sided := glove_captions.about_one_sided(ratios, listed, first, second):
            st.write(shown(one_sided))
    left, right = st.columns(2, gap="medium")
    with left:
        st.write(
            tr(
                "GloVe (Global Vectors) is designed so that the vectors w of words i and j, and the "
                "context vector w̃ of word k, give the log of this ratio:"
            )
        )
        st.latex(r"(w_i - w_j)^\top \tilde w_k = \log \frac{P(k \mid i)}{P(k \mid j)}")
        st.write(
            tr(
                "That holds if each dot product equals the log of the pair's co-occurrence count, "
                "minus a bias term for each word."
            )
        )
    with right:
        st.caption(
            tr(
                "Counts are unweighted, within a window of {window} words. Rows that you did not type "
                "were chosen from {searched:,} words, as the most one-sided and the most shared. Their "
                "intervals are wider, to correct for multiple comparisons.",
                window=RATIO_WINDOW,
                searched=study.searched,
            )
        )
        if is_papers:
            st.caption(
                tr(
                    "On six billion tokens, Pennington, Socher and Manning (2014) found these ratios of ice "
                    "over steam: solid 8.9, gas 0.085, water 1.36 and fashion 0.96."
                )
            )


def _compare_with_skipgram(run: VectorsRef) -> None:
    st.markdown(tr("**Does a good fit give good embeddings?**"))
    refs = [run, VectorsRef(quick_run(run.source))]
    pairs = {name: rated for name, rated in pair_sets([run.vectors()]).items() if _covers(run, rated)}
    if not pairs:
        raise Unsuited(
            "This corpus covers too few of the benchmarks' word pairs to compare GloVe with skip-gram."
        )
    models = [ref.vectors() for ref in refs]
    scores = {
        ref: [await_result(score_word_pairs(model, rated, models)) for rated in pairs.values()]
        for ref, model in zip(refs, models, strict=True)
    }
    gaps = {name: await_result(compare_rho(models[0], models[1], rated)) for name, rated in pairs.items()}
    columns = {
        tr("Spearman's ρ (95% interval)"): [
            METHODS["glove"].label,
            METHODS["skipgram"].label,
            tr("difference"),
        ]
    }
    for place, (name, gap) in enumerate(gaps.items()):
        written = msg("{value:+.3f} ({low:+.3f} to {high:+.3f})", **gap._asdict())
        columns[name] = [*(score_text(scores[ref][place]) for ref in refs), written]
    markup.table(columns, "glove-scores", title=tr("GloVe compared with skip-gram"))
    st.write(shown(about_glove_vs_skipgram(gaps, runs.training_corpus(RunSpec.parse(run.id)).token_count)))
    st.caption(
        tr(
            "Both models use their default settings. The intervals do not include variation "
            "between random seeds."
        )
    )
    explain(scores)


def _covers(run: VectorsRef, rated: list[intrinsic.Pair]) -> bool:
    return len(intrinsic.covered_pairs(rated, [run.vectors()])) >= intrinsic.MIN_PAIRS


MAX_X_MAX = 10_000.0


def _x_max() -> float:
    return url.number(SPECS["x_max"].label, "x_max", X_MAX, 1.0, MAX_X_MAX, step=5.0, width=140)


def _curve(x_max: float) -> go.Figure:
    counts = np.unique([*np.linspace(0, 1, 100) ** 2 * 1.5 * x_max, x_max])
    line = go.Scatter(x=counts, y=cell_weight(counts, x_max), mode="lines", line={"color": CENTRE})
    return charts.figure([line], tr("co-occurrence count X"), tr("weight f(X)"))


def _shares(spread: CountDistribution, x_max: float) -> go.Figure:
    """Each weighting's share of the loss, with the counts binned by power of ten."""
    powers = np.floor(np.log10(spread.values)).astype(int)
    present = np.unique(powers).tolist()
    labels = [tr("{low} to {high}", low=amount(10.0**p), high=amount(10.0 ** (p + 1))) for p in present]
    weightings: dict[str, tuple[np.ndarray | float, str]] = {
        tr("equal weights"): (1, NEUTRAL),
        tr("weighted by f(X)"): (cell_weight(spread.values, x_max), CENTRE),
        tr("weighted by count"): (spread.values, OUTSIDE),
    }
    bars = [
        go.Bar(
            x=labels, y=[spread.share(powers == p, weights) for p in present], name=name, marker_color=colour
        )
        for name, (weights, colour) in weightings.items()
    ]
    return charts.figure(
        bars,
        tr("co-occurrence count X"),
        tr("share of the total weight"),
        xaxis_type="category",
        yaxis_tickformat=".0%",
    )


def _weights(controls: DeltaGenerator) -> None:
    with controls:
        corpus, x_max = corpus_control("glosses"), _x_max()
    left, right = st.columns([2, 3], gap="medium")
    with left:
        markup.chart(_curve(x_max), "weighting", title=tr("GloVe's weighting function"), runs=[])
        st.latex(GLOVE_WEIGHT)
        st.caption(
            tr(
                "X is a cell of the co-occurrence matrix: the count of one word pair. f(X) weights that "
                "cell's squared error in the loss, and stops growing at the count x_max."
            )
        )
    with right:
        plan = default_glove_run(corpus).plan()
        spread = await_result(tally_counts(plan))
        markup.chart(
            _shares(spread, x_max), "weight-shares", title=tr("How the loss weights rare and frequent pairs")
        )
        st.write(shown(glove_captions.about_rare_cells(spread, x_max)))
        st.write(shown(glove_captions.about_common_cells(spread, x_max)))
        st.caption(
            tr(
                "The shares are of the {cells:,} non-zero cells, for {words:,} words of {corpus}. Two "
                "words at a distance d, up to {window}, add 1/d to their count.",
                cells=int(spread.cells.sum()),
                words=spread.words,
                corpus=plain(plan.corpus.name),
                window=plan.used_settings["window"],
            )
        )


def _update(controls: DeltaGenerator) -> None:
    with controls:
        moves = st.container(horizontal=True, width="content")
        with st.popover(tr("Text")):
            corpus = lesson_corpus(*text_controls(TEXT_PARAMETERS))
            x_max = _x_max()
    note_excerpt()
    lesson = CellLesson(cached_lesson(corpus, LessonSettings())[0])
    cells = {f"{i} {j}": (int(i), int(j)) for i, j in zip(*lesson.X.nonzero(), strict=True)}
    i, j = cells.get(url.get("cell"), lesson.first_cell)
    stages = glove_stages.glove_stages(lesson, i, j, x_max)
    step_through(moves, glove_stages.NAMES, stages, glove_stages.SYMBOLS, lambda cell: url.put(cell=cell))


def _fit(controls: DeltaGenerator) -> None:
    with controls:
        corpus = corpus_control("glosses")
        with_biases = url.toggle(tr("Include the bias terms"), "biases", True)
    run = default_glove_run(corpus)
    left, right = st.columns(2, gap="medium")
    with left:
        fit = need_fit(run)
        glove_fit.show_log_counts(fit, with_biases)
        st.write(shown(glove_captions.about_fit(fit)))
        glove_fit.note_cells(fit)
    with right, section():
        _compare_with_skipgram(run)


PARTS = {
    "ratios": (msg("Probability ratios"), _ratios),
    "weights": (msg("Weighting"), _weights),
    "update": (msg("One update"), _update),
    "fit": (msg("Fit"), _fit),
}


def show_glove() -> None:
    show_parts(PARTS)
