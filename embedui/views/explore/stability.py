"""How sure a run's neighbours and cosines are, by retraining it on resampled units."""

from dataclasses import replace
from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.errors import Unsuited
from embedcore.evaluation.comparison import real_neighbours
from embedcore.evaluation.stability import Retraining, Stability, prediction_interval
from embedcore.evaluation.units.selection import MIN_UNITS, Units
from embedcore.messages import msg, sentences
from embedcore.methods.base import Plan
from embedcore.resources.cost import duration
from embedcore.vectors.queries import require_structure
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.colours import CENTRE, NEUTRAL, OUTSIDE
from embedui.frame import lazy_containers, url
from embedui.frame.awaiting import await_result, resume
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.jobs.request import Request
from embedui.queries.explore import allowed_seconds, find_units, measure_stability, retrain
from embedui.session.run_manager import get_run_manager
from embedui.views.explore import stability_captions as says
from embedui.views.explore.context import ExploreContext
from embedui.widgets import markup
from embedui.widgets.unit_picker import pick_unit, unit_options

ROUNDS, DEFAULT_ROUNDS = (5, 10, 20, 50), 10
NEAREST = 10
AUTOSTART_SECONDS = 5  # longer work waits for a click
STARTED = "retraining"  # holds the start of the request's key, so that other vectors wait for their own click


def show_stability(desk: ExploreContext) -> None:
    vectors = desk.vectors
    if not desk.choice.is_run:
        raise Unsuited(says.NO_TEXT)
    require_structure(vectors)
    plan = desk.choice.plan()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = url.text(tr("Word"), "word", desk.stand_ins[0], resets=["other"], width=200)
        second = url.text(tr("Its cosine with"), "other", placeholder=tr("its nearest word"), width=200)
        rounds = url.switch(tr("Retrainings"), "rounds", ROUNDS, DEFAULT_ROUNDS)
        options = unit_options([plan.corpus])
        with lazy_containers.popover(tr("Settings"), "unit-settings"):
            unit, blocks = pick_unit(options)
    units = await_result(find_units(plan.corpus, unit, blocks))
    if units.total < MIN_UNITS:
        raise Unsuited(says.about_too_few(units))
    again = None
    with section():
        again = _retrainings(plan, vectors, units, rounds)
    word = vectors.words[desk.choice.row(vectors, typed)]
    nearest = real_neighbours(vectors, word, NEAREST)
    if not nearest:
        raise Unsuited(
            "{word!r} has a cosine of 0 with every other word, so it has no neighbours.", word=word
        )
    other = vectors.words[desk.choice.row(vectors, second)] if second else nearest[0][0]
    desk.chosen.extend([word, other])
    left, right = st.columns(2, gap="medium")
    if again is None:
        with left:
            markup.neighbour_table(nearest, "neighbours", word=word)
        right.write(
            tr("Another sample of such text would give other neighbours. Retraining shows which stay.")
        )
    else:
        found = await_result(measure_stability(vectors, *again, word, other, NEAREST))
        with left:
            _neighbours(word, other, found)
        with right:
            _cosine(word, other, vectors.similarity(word, other), found.with_other)
    seed = msg("Each retraining also takes a new seed.") if "seed" in plan.used_settings else None
    right.caption(plain(sentences(says.about_resampling(units, plan.corpus.name), seed)))


def _retrainings(
    plan: Plan, vectors: Vectors, units: Units, rounds: int
) -> tuple[str, list[Retraining]] | None:
    """With their request's key. None until the visitor has asked for them."""

    request = retrain(plan, vectors, units, rounds)
    seconds = allowed_seconds(request, vectors, rounds)
    request = replace(request, on_cancel=partial(url.put, **{STARTED: None}))
    is_asked = url.get(STARTED) == request.key[:8] or request.has_result
    if not is_asked and seconds > AUTOSTART_SECONDS:
        label = tr("Retrain {rounds} times (about {time})", rounds=rounds, time=duration(seconds))
        st.button(label, "retrain", type="primary", on_click=_start, args=(request,))
        return None
    is_long = seconds > AUTOSTART_SECONDS
    return request.key, get_run_manager().await_lasting(request) if is_long else await_result(request)


def _start(request: Request[list[Retraining]]) -> None:
    resume(request)
    url.put(**{STARTED: request.key[:8]})


def _neighbours(word: str, other: str, found: Stability) -> None:
    names, cosines = zip(*found.nearest, strict=True)
    stays, ends = (
        tr("stays, of {rounds}", rounds=len(found.cosines)),
        list(map(prediction_interval, found.cosines.T)),
    )
    columns = {
        tr("nearest words"): names,
        tr("cosine"): cosines,
        stays: found.stays,
        tr("95% from"): [pair and pair[0] for pair in ends],
        tr("to"): [pair and pair[1] for pair in ends],
    }
    markup.table(
        columns,
        "staying",
        lambda picked: url.put(other=picked),
        tr("How often the neighbours of “{word}” stay", word=word),
        bars=[stays],
        digits=2,
        colours={names.index(other): CENTRE} if other in names else None,
    )
    st.write(shown(says.about_stable_neighbours(word, found)))


def _cosine(word: str, other: str, cosine: float, again: np.ndarray) -> None:
    points = go.Scatter(
        x=again, y=np.arange(len(again)) + 1, mode="markers", marker={"color": CENTRE, "size": 9}
    )
    figure = charts.figure([points], tr("cosine"), tr("retraining"), 270, margin_t=5)
    figure.update_yaxes(dtick=max(len(again) // 5, 1), range=[0.3, len(again) + 0.7])
    if ends := prediction_interval(again):
        figure.add_vrect(*ends, fillcolor=NEUTRAL, opacity=0.18, line_width=0, layer="below")
        low, high = np.nanmin([*again, ends[0], cosine]), np.nanmax([*again, ends[1], cosine])
        figure.update_xaxes(range=[low - 0.05, high + 0.05])
    figure.add_vline(cosine, line={"color": OUTSIDE, "width": 3})
    markup.chart(
        figure,
        "cosines",
        title=tr("The cosine of “{word}” and “{other}” in each retraining", word=word, other=other),
        legend={CENTRE: tr("a retraining"), OUTSIDE: tr("this run"), NEUTRAL: tr("95% interval")},
    )
    st.caption(
        tr(":blue[**Dots**] are retrainings, :orange[**the line**] is this run, and grey is the interval.")
    )
    st.write(shown(says.about_cosine(word, other, cosine, again)))
