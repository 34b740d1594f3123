"""A run as the Train page shows it, while it trains and afterwards."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.maps.animation import snapshot
from embedcore.vectors.unseen_words import built_from_ngrams
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.run_spec import corpus_id_of
from embedui.figures import charts
from embedui.figures.colours import SERIES
from embedui.figures.numbers import amount, fixed
from embedui.figures.tables import facts, strips
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import escape, plain
from embedui.frame.language import shown, tr
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.jobs.request import job
from embedui.session import runs
from embedui.session.records import record_of
from embedui.session.vectors_ref import VectorsRef
from embedui.views.train.captions import about_snapshot, nearest_words
from embedui.views.train.warm_start import show_moved_words
from embedui.widgets import markup, source_sentences
from embedui.widgets.exports import vector_downloads
from embedui.widgets.pickers import known_words
from embedui.widgets.record_panel import record_panel


def ticks(low: float, high: float, most: int) -> list[float]:
    """The multiples of a round step that lie in the range."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(factor * power for factor in (1, 2, 5, 10) if (high - low) / (factor * power) <= most)
    return [step * count for count in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


def live_curve(epochs: Sequence[float], losses: Sequence[float], total: int, across: str, up: str) -> str:
    """Places are percentages of the plot, so that it fills any width and its text keeps its size."""
    points = np.array([epochs, losses], float).T
    points = points[np.isfinite(points[:, 1])]
    low, high = (points[:, 1].min(), points[:, 1].max()) if len(points) else (0, 1)
    margin = max(0.06 * (high - low), 0.01 * abs(high), 1e-6)
    low, high = low - margin, high + margin
    shapes = []
    for value in ticks(low, high, 4):
        y = f"{100 * (high - value) / (high - low):.1f}%"
        shapes.append(f'<line x2="100%" y1="{y}" y2="{y}" stroke="#8883"/>')
        shapes.append(f'<text x="-6" y="{y}" dy=".35em" text-anchor="end">{amount(value, 4)}</text>')
    for value in ticks(0, total, 8):
        shapes.append(f'<text x="{100 * value / total:.1f}%" y="100%" dy="1.4em">{amount(value)}</text>')
    places = 100 * (points - [0, high]) / [total, low - high]
    line = " ".join(f"{x:.2f},{y:.1f}" for x, y in places.tolist())
    shapes.append(
        f'<svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline points="{line}" '
        f'stroke="{SERIES[0]}"/></svg><text x="50%" y="100%" dy="3em">{escape(across)}</text>'
    )
    return f'<div class="wv-curve"><span>{escape(up)}</span><svg>{"".join(shapes)}</svg></div>'


MAX_POINTS = 1000


def _facts(values: dict[str, str]) -> None:
    markup.show(facts(values), "run-facts", save=False)


def _downsampled(values: Sequence[float]) -> Sequence[float]:
    step = -(-len(values) // MAX_POINTS) or 1  # counted from the end, which must show
    return values[::-step][::-1]


@job(inline=True)
def _loss_figure(losses: Sequence[float]) -> go.Figure:
    name, total = tr("mean loss"), len(losses)
    series = {name: (list(_downsampled(range(1, total + 1))), _downsampled(losses))}
    return charts.lines(series, tr("epoch"), name, 220, xaxis_range=[0, total * 1.02])


def _loss_curve(losses: Sequence[float]) -> None:
    markup.chart(await_result(_loss_figure(losses)), "loss", title=tr("Loss during training"))


def _watched_words_table(vectors: Vectors, words: list[str]) -> None:
    if words:
        nearest = [shown(nearest_words(vectors, word)) for word in words]
        markup.table(
            {tr("watched word"): words, tr("its nearest neighbours"): nearest},
            "watched",
            title=tr("Watched words and their nearest neighbours"),
        )


def show_live(live: runs.LiveProgress, words: list[str]) -> None:
    progress = live.progress
    epochs = round(progress.epoch / progress.fraction)
    _facts(
        {
            tr("epoch"): tr("{done:,.1f} of {total:,}", done=progress.epoch, total=epochs),
            tr("time left"): runs.duration(progress.seconds_left),
            tr("tokens a second"): fixed(progress.tokens_per_second, 0),
            tr("device"): progress.device,
        }
    )
    curve = live_curve(_downsampled(live.epochs), _downsampled(live.losses), epochs, tr("epoch"), tr("loss"))
    markup.show(curve, "live-loss", save=False)
    _watched_words_table(live.vectors, known_words(words, live.vectors))


def _summary(choice: VectorsRef, vectors: Vectors) -> None:
    origin, corpus = vectors.origin, choice.corpus()
    summary = {
        tr("words × dimensions"): f"{len(vectors):,} × {vectors.dim:,}",
        tr("training time"): tr("{seconds} s", seconds=amount(origin.seconds or 0, 2)),
    }
    if origin.losses and corpus and origin.seconds:
        speed = corpus.token_count * origin.settings["epochs"] / origin.seconds
        summary[tr("tokens a second")] = fixed(speed, 0)
    _facts(summary | {tr("device"): origin.device})


def _pick_snapshot(vectors: Vectors, words: list[str]) -> Vectors:
    """The vectors at the moment that the slider chooses."""
    if not (snapshots := vectors.origin.snapshots):
        return vectors
    last = len(snapshots.epochs) - 1
    frame = url.slider(tr("Rewind through the run's snapshots"), "snapshot", last, 0, last)
    if frame == last:
        return vectors
    earlier = snapshot(vectors, frame)
    missed = [plain(word) for word in words if word in vectors and word not in earlier]
    st.caption(shown(about_snapshot(snapshots.epochs[frame], len(earlier), len(vectors), missed)))
    if built := [plain(word) for word in built_from_ngrams(vectors, words)]:
        st.caption(
            tr("A snapshot holds no character n-grams, so it cannot build a vector for {words}.", words=built)
        )
    return earlier


def _links(choice: VectorsRef, vectors: Vectors) -> None:
    assert choice.spec
    corpus = choice.spec.corpus
    beside = runs.DEFAULT if corpus_id_of(runs.DEFAULT) == corpus else f"{corpus}:count"
    with st.container(horizontal=True, vertical_alignment="center"):
        vector_downloads(vectors, name=choice.label)
        for page in ("map", "explore"):
            link(page, vectors=choice.id)
        link("compare", corpus=corpus, models="|".join(dict.fromkeys([choice.id, beside, f"{corpus}:svd"])))
        link("evaluate", models=choice.id)


def show_finished(choice: VectorsRef, vectors: Vectors, words: list[str]) -> None:
    _summary(choice, vectors)
    if losses := vectors.origin.losses:
        _loss_curve(losses)
    elif drawn := [word for word in words if word in vectors]:
        markup.show(
            strips({word: vectors.vector(word) for word in drawn}),
            "vectors",
            title=tr("The watched words' vectors"),
        )
    table = st.container()
    with st.container():
        chosen = _pick_snapshot(vectors, words)
    with table:
        _watched_words_table(
            chosen, [word for word in known_words(words, vectors) if chosen.has_vector(word)]
        )
    assert choice.spec
    with section():
        show_moved_words(choice.spec, vectors)
    source_sentences.word_buttons([choice], words)
    _links(choice, vectors)
    record_panel(partial(record_of, choice.id))
