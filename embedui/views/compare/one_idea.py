"""Counting and predicting are one idea: the shifted PMI, and a fair contest."""

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.errors import InputError
from embedcore.experiments import count_or_predict
from embedcore.experiments.count_or_predict import Trial
from embedcore.methods.estimate import estimate_seconds
from embedcore.methods.registry import METHODS
from embedcore.text.corpus import Corpus
from embedui.figures import charts
from embedui.figures.colours import CENTRE, GRADIENT, NEUTRAL
from embedui.frame import url
from embedui.frame.literal import escape, plain
from embedui.frame.sections import section
from embedui.widgets import markup
from embedui.work import runs
from embedui.work.choices import Choice
from embedui.work.waiting import Request, compute, need


def _pmi(choice: Choice, corpus: Corpus) -> None:
    st.subheader("Skip-gram learns a count statistic", anchor=False)
    st.latex(r"u_o^\top v_c \;\approx\; \ln\frac{P(o \mid c)}{P_\text{noise}(o)} - \ln k")
    fit = compute("Counting the pairs", count_or_predict.dots_against_pmi, corpus, choice.vectors())
    ends = [float(fit.shifted_pmi.min()), float(fit.shifted_pmi.max())]
    names = [escape(f"{centre} → {outside}") for centre, outside in fit.pairs]
    traces = [
        go.Scatter(
            x=fit.shifted_pmi,
            y=fit.dots,
            text=names,
            mode="markers",
            name="a pair of words",
            marker={"size": 4, "opacity": 0.4, "color": CENTRE},
        ),
        go.Scatter(x=ends, y=ends, mode="lines", name="equal", line={"dash": "dash", "color": NEUTRAL}),
    ]
    markup.chart(charts.figure(traces, "shifted PMI, from counts", "uᵀv, from training", 320), "pmi")
    st.write(
        f"In {plain(choice.label)} the correlation is **{fit.correlation:.2f}**, over {fit.measured:,} "
        "pairs with "
        f"a count of {fit.min_count} or more. Nothing told the model about PMI: that is simply where its "
        "loss is lowest."
    )


def _contest(corpus: Corpus) -> None:
    st.subheader("Tune both, and see what is left of the gap", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = url.number("Trials for each family", "trials", 4, 2, 8, resets=["search"], width=170)
        plans = count_or_predict.search_plans(corpus, count)
        seconds = sum(map(estimate_seconds, plans))
        st.button(
            f"Run the search (about {runs.duration(seconds)})",
            type="primary",
            on_click=lambda: url.put(search=1),
        )
    if not url.get("search"):
        st.write(
            "Early comparisons set a tuned word2vec against untuned counts. Here each family starts from "
            "its textbook "
            "settings and gets the same number of trials. The best is chosen on half of the rated word "
            "pairs, and "
            "scored on the other half (after Levy, Goldberg and Dagan, 2015)."
        )
        return
    runs.require_within_limits(*plans)
    content = ("search", [plan.key for plan in plans])
    trials = need(
        Request(
            "Searching",
            content,
            lambda job: count_or_predict.search(
                plans, lambda done: job.report(done, f"trial {int(done * len(plans)) + 1} of {len(plans)}")
            ),
            "long",
        ),
        lasting=True,
    )
    _results(trials)


def _results(trials: list[Trial]) -> None:
    families = [[trial for trial in trials if trial.method == method] for method in count_or_predict.GRIDS]
    first, best = (
        [family[0] for family in families],
        [max(family, key=lambda t: t.tuning) for family in families],
    )
    columns = {
        "method": [METHODS[trial.method].label for trial in trials],
        "settings": [
            ", ".join(f"{name} {value}" for name, value in trial.settings.items()) for trial in trials
        ],
        "tuning ρ": [trial.tuning for trial in trials],
        "held-out ρ": [trial.held_out for trial in trials],
        "seconds": [round(trial.seconds) for trial in trials],
    }
    before, after = (pair[1].held_out - pair[0].held_out for pair in (first, best))
    st.write(
        f"On the held-out pairs, skip-gram minus counts is **{before:+.3f}** with textbook settings (each "
        "family's "
        f"first row) and **{after:+.3f}** with :green[each family's best]. Tuning moved counts by "
        f"{best[0].held_out - first[0].held_out:+.3f}, and skip-gram by "
        f"{best[1].held_out - first[1].held_out:+.3f}."
    )
    markup.table(columns, "trials", colours={trials.index(trial): GRADIENT for trial in best})
    st.caption("ρ is the mean of Spearman's ρ on halves of WordSim-353 and SimLex-999.")


def one_idea(choices: list[Choice], controls: DeltaGenerator) -> None:
    choice = next((c for c in choices if c.recipe and c.recipe.method == "skipgram"), None)
    corpus = choice.corpus() if choice else None
    if choice is None or corpus is None:
        raise InputError(
            "Add a skip-gram run trained here to the representations: this needs its corpus too."
        )
    left, right = st.columns(2, gap="medium")
    with right, section():
        _contest(corpus)
    with left, section():
        _pmi(choice, corpus)
