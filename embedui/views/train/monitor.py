"""A run as the Train page shows it, while it trains and afterwards."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from embedcore.maps.film import snapshot
from embedcore.vectors.unseen import built_among
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.numbers import amount, fixed
from embedui.figures.tables import facts, strips
from embedui.frame import url
from embedui.frame.figure_cache import drawn_once
from embedui.frame.language import shown, tr
from embedui.frame.literal import plain
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.views.train.going_on import show_moved
from embedui.views.train.live_curve import live_curve
from embedui.views.train.sentences import about_snapshot, nearest_words
from embedui.widgets import as_written, markup
from embedui.widgets.exports import vector_downloads
from embedui.widgets.pickers import known_words
from embedui.widgets.record_panel import record_panel
from embedui.work import runs
from embedui.work.choices import Choice
from embedui.work.records import record_of

MAX_POINTS = 1000


def _facts(values: dict[str, str]) -> None:
    markup.show(facts(values), "run-facts", save=False)


def _thinned(values: Sequence[float]) -> Sequence[float]:
    step = -(-len(values) // MAX_POINTS) or 1  # counted from the end, which must show
    return values[::-step][::-1]


def _loss_curve(losses: Sequence[float]) -> None:
    name, total = tr("mean loss"), len(losses)
    series = {name: (list(_thinned(range(1, total + 1))), _thinned(losses))}
    figure = drawn_once(
        ("loss", tuple(losses)),
        lambda: charts.lines(series, tr("epoch"), name, 220, xaxis_range=[0, total * 1.02]),
    )
    markup.chart(figure, "loss", title=tr("Loss during training"))


def _watched(vectors: Vectors, words: list[str]) -> None:
    if words:
        nearest = [shown(nearest_words(vectors, word)) for word in words]
        markup.table(
            {tr("watched word"): words, tr("its nearest words"): nearest},
            "watched",
            title=tr("Watched words and their nearest"),
        )


def show_live(live: runs.Live, words: list[str]) -> None:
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
    curve = live_curve(_thinned(live.epochs), _thinned(live.losses), epochs, tr("epoch"), tr("loss"))
    markup.show(curve, "live-loss", save=False)
    _watched(live.vectors, known_words(words, live.vectors))


def _summary(choice: Choice, vectors: Vectors) -> None:
    origin, corpus = vectors.origin, choice.corpus()
    summary = {
        tr("vectors"): f"{len(vectors):,} × {vectors.dim:,}",
        tr("time"): tr("{seconds} s", seconds=amount(origin.seconds or 0, 2)),
    }
    if origin.losses and corpus and origin.seconds:
        speed = corpus.token_count * origin.settings["epochs"] / origin.seconds
        summary[tr("tokens a second")] = fixed(speed, 0)
    _facts(summary | {tr("device"): origin.device})


def _rewound(vectors: Vectors, words: list[str]) -> Vectors:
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
    if built := [plain(word) for word in built_among(vectors, words)]:
        st.caption(tr("A snapshot holds no n-grams, so it cannot build {words}.", words=built))
    return earlier


def _onward(choice: Choice, vectors: Vectors) -> None:
    assert choice.recipe
    corpus = choice.recipe.corpus
    beside = runs.DEFAULT if runs.DEFAULT.startswith(f"{corpus}:") else f"{corpus}:count"
    with st.container(horizontal=True, vertical_alignment="center"):
        vector_downloads(vectors, name=choice.label)
        for page in ("map", "explore"):
            link(page, vectors=choice.id)
        link("compare", corpus=corpus, models="|".join(dict.fromkeys([choice.id, beside, f"{corpus}:svd"])))
        link("evaluate", models=choice.id)


def show_finished(choice: Choice, vectors: Vectors, words: list[str]) -> None:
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
        chosen = _rewound(vectors, words)
    with table:
        _watched(chosen, [word for word in known_words(words, vectors) if chosen.has_vector(word)])
    assert choice.recipe
    with section():
        show_moved(choice.recipe, vectors)
    as_written.offer([choice], words)
    _onward(choice, vectors)
    record_panel(partial(record_of, choice.id))
