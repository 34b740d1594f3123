"""A run as the Train page shows it, while it trains and afterwards."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from embedcore.maps.film import snapshot
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.tables import facts, strips
from embedui.frame import url
from embedui.frame.navigation import link
from embedui.widgets import markup
from embedui.widgets.exports import vector_downloads
from embedui.widgets.pickers import known_words
from embedui.work import runs
from embedui.work.choices import Choice


def _facts(values: dict[str, str]) -> None:
    markup.show(facts(values), "run-facts", save=False)


def _loss_curve(epochs: Sequence[float], losses: Sequence[float], total: int, name: str) -> None:
    markup.chart(
        charts.lines({name: (epochs, losses)}, "epoch", name, 220, xaxis_range=[0, total * 1.02]), "loss"
    )


def _watched(vectors: Vectors, words: list[str]) -> None:
    if words := known_words(words[:6], vectors):
        nearest = [vectors.neighbours(word, 6) for word in words]
        listed = [", ".join(word for word, _ in found) or "none: every other word ties" for found in nearest]
        markup.table({"watched word": words, "its nearest words": listed}, "watched")


def show_live(live: runs.Live, words: list[str]) -> None:
    progress = live.progress
    epochs = round(progress.epoch / progress.fraction)
    _facts(
        {
            "epoch": f"{progress.epoch:.1f} of {epochs}",
            "time left": runs.duration(progress.seconds_left),
            "tokens a second": f"{progress.tokens_per_second:,.0f}",
            "device": progress.device,
        }
    )
    _loss_curve(live.epochs, live.losses, epochs, "loss")
    _watched(live.vectors, words)


def show_finished(choice: Choice, vectors: Vectors, words: list[str]) -> None:
    origin, corpus = vectors.origin, choice.corpus()
    summary = {"vectors": f"{len(vectors):,} × {vectors.dim:,}", "time": f"{origin.seconds:.2f} s"}
    if origin.losses and corpus and origin.seconds:
        summary["tokens a second"] = f"{corpus.token_count * origin.settings['epochs'] / origin.seconds:,.0f}"
    _facts(summary | {"device": origin.device})
    shown = vectors
    if origin.losses:
        _loss_curve(
            np.arange(1, len(origin.losses) + 1).tolist(), origin.losses, len(origin.losses), "mean loss"
        )
    elif drawn := [word for word in words[:6] if word in vectors]:
        markup.show(strips({word: vectors.vector(word) for word in drawn}), "vectors")
    table, rewind = st.container(), st.container()
    if origin.snapshots:
        last = len(origin.snapshots.epochs) - 1
        with rewind:
            frame = url.slider("Rewind through the run's snapshots", "snapshot", last, 0, last)
            if frame < last:
                shown = snapshot(vectors, frame)
                st.caption(
                    f"After {origin.snapshots.epochs[frame]:.2f} epochs. A snapshot holds the "
                    f"{len(shown):,} most frequent words."
                )
    with table:
        _watched(shown, words)
    with st.container(horizontal=True, vertical_alignment="center"):
        vector_downloads(vectors)
        for page in ("map", "explore"):
            link(page, vectors=choice.id)
        link("compare", models="|".join(dict.fromkeys([choice.id, runs.DEFAULT, "glosses:svd"])))
        link("evaluate", models=choice.id)
