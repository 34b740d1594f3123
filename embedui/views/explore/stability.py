"""The stability of a run's neighbours and cosines, by retraining on bootstrap samples."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.errors import Unsuited
from embedcore.evaluation.comparison import real_neighbours
from embedcore.evaluation.stability import Retraining, Stability, prediction_interval
from embedcore.evaluation.units.selection import MIN_UNITS, Units
from embedcore.messages import msg, sentences
from embedcore.methods.base import Plan
from embedcore.vectors.queries import require_structure
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.colours import CENTRE, NEUTRAL, OUTSIDE
from embedui.frame import lazy_containers, url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.explore import allowed_seconds, find_units, measure_stability, retrain
from embedui.session.long_jobs import await_after_click
from embedui.views.explore import stability_captions
from embedui.views.explore.context import ExploreContext
from embedui.widgets import markup
from embedui.widgets.unit_picker import pick_unit, unit_options

ROUNDS, DEFAULT_ROUNDS = (5, 10, 20, 50), 10
NEAREST = 10


def show_stability(context: ExploreContext) -> None:
    vectors = context.vectors
    if not context.ref.is_run:
        raise Unsuited(stability_captions.NO_TEXT)
    require_structure(vectors)
    plan = context.ref.plan()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = url.text(tr("Word"), "word", context.fallback_words[0], resets=["other"], width=200)
        second = url.text(tr("Second word"), "other", placeholder=tr("its nearest neighbour"), width=200)
        rounds = url.switch(tr("Retrainings"), "rounds", ROUNDS, DEFAULT_ROUNDS)
        options = unit_options([plan.corpus])
        with lazy_containers.popover(tr("Settings"), "unit-settings"):
            unit, blocks = pick_unit(options)
    units = await_result(find_units(plan.corpus, unit, blocks))
    if units.total < MIN_UNITS:
        raise Unsuited(stability_captions.about_too_few(units))
    retrained = None
    with section():
        retrained = _retrainings(plan, vectors, units, rounds)
    word = vectors.words[context.ref.row(vectors, typed)]
    nearest = real_neighbours(vectors, word, NEAREST)
    if not nearest:
        raise Unsuited(
            "{word!r} has a cosine of 0 with every other word, so it has no neighbours.", word=word
        )
    other = vectors.words[context.ref.row(vectors, second)] if second else nearest[0][0]
    context.chosen.extend([word, other])
    left, right = st.columns(2, gap="medium")
    if retrained is None:
        with left:
            markup.neighbour_table(nearest, "neighbours", word=word)
        right.write(
            tr(
                "Another sample of similar text could give other neighbours. Retraining on bootstrap "
                "samples of the corpus shows which neighbours are stable."
            )
        )
    else:
        found = await_result(measure_stability(vectors, *retrained, word, other, NEAREST))
        with left:
            _neighbours(word, other, found)
        with right:
            _cosine(word, other, vectors.similarity(word, other), found.with_other)
    seed = msg("Each retraining also uses a new random seed.") if "seed" in plan.used_settings else None
    right.caption(plain(sentences(stability_captions.about_resampling(units, plan.corpus.name), seed)))


def _retrainings(
    plan: Plan, vectors: Vectors, units: Units, rounds: int
) -> tuple[str, list[Retraining]] | None:
    """The request's key and the retrained runs, or None while a long job awaits its click."""

    request = retrain(plan, vectors, units, rounds)
    seconds = allowed_seconds(request, vectors, rounds)
    found = await_after_click(request, seconds, msg("Retrain {rounds} times", rounds=rounds))
    return None if found is None else (request.key, found)


def _neighbours(word: str, other: str, found: Stability) -> None:
    names, cosines = zip(*found.nearest, strict=True)
    kept_heading, ends = (
        tr("retrainings that keep it, of {rounds}", rounds=len(found.cosines)),
        list(map(prediction_interval, found.cosines.T)),
    )
    columns = {
        tr("nearest words"): names,
        tr("cosine"): cosines,
        kept_heading: found.times_kept,
        tr("cosine: lower end of 95% interval"): [pair and pair[0] for pair in ends],
        tr("cosine: upper end of 95% interval"): [pair and pair[1] for pair in ends],
    }
    markup.table(
        columns,
        "staying",
        lambda picked: url.put(other=picked),
        tr("How often retraining keeps each neighbour of “{word}”", word=word),
        bars=[kept_heading],
        digits=2,
        colours={names.index(other): CENTRE} if other in names else None,
    )
    st.write(shown(stability_captions.about_stable_neighbours(word, found)))


def _cosine(word: str, other: str, cosine: float, retrained: np.ndarray) -> None:
    points = go.Scatter(
        x=retrained, y=np.arange(len(retrained)) + 1, mode="markers", marker={"color": CENTRE, "size": 9}
    )
    figure = charts.figure([points], tr("cosine"), tr("retraining"), 270, margin_t=5)
    figure.update_yaxes(dtick=max(len(retrained) // 5, 1), range=[0.3, len(retrained) + 0.7])
    if ends := prediction_interval(retrained):
        figure.add_vrect(*ends, fillcolor=NEUTRAL, opacity=0.18, line_width=0, layer="below")
        low, high = np.nanmin([*retrained, ends[0], cosine]), np.nanmax([*retrained, ends[1], cosine])
        figure.update_xaxes(range=[low - 0.05, high + 0.05])
    figure.add_vline(cosine, line={"color": OUTSIDE, "width": 3})
    markup.chart(
        figure,
        "cosines",
        title=tr("The cosine of “{word}” and “{other}” in each retraining", word=word, other=other),
        legend={CENTRE: tr("a retraining"), OUTSIDE: tr("this run"), NEUTRAL: tr("95% prediction interval")},
    )
    st.caption(
        tr(
            ":blue[**Dots**] are retrainings, :orange[**the line**] is this run, and the grey band is "
            "the 95% prediction interval."
        )
    )
    st.write(shown(stability_captions.about_cosine(word, other, cosine, retrained)))
