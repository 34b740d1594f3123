"""Scores and their differences as text and charts, and the notes that explain them."""

from collections.abc import Mapping, Sequence
from functools import reduce

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.datasets import downloads
from embedcore.evaluation.benchmarks import (
    BENCHMARKS,
    CHINESE,
    about_language,
    benchmarks_for,
    is_other_language,
)
from embedcore.evaluation.intervals import Difference
from embedcore.evaluation.intrinsic import MIN_PAIRS, Score, covered_pairs
from embedcore.messages import msg
from embedcore.vectors.row_order import is_chinese
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.colours import NEUTRAL, SERIES
from embedui.frame.escaping import escape, plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.remote_data import RemoteFile, require_file
from embedui.queries.scores import pair_sets
from embedui.session.vectors_ref import VectorsRef

RULES = {"3cosadd": "3CosAdd", "3cosmul": "3CosMul"}
DICTIONARY_NOTE = msg(
    "The corpus of WordNet definitions is a dictionary, in which synonyms stand on the same line. So it"
    " scores higher on SimLex-999 than ordinary text of its size would."
)


def score_text(score: Score) -> str:
    if score["score"] is None or score["interval"] is None:
        return msg("undefined")
    low, high = score["interval"]
    return msg("{score:.3f} ({low:.2f} to {high:.2f})", score=score["score"], low=low, high=high)


def points_text(gap: Difference) -> str:
    """A difference of accuracies, in percentage points."""
    value, low, high = (100 * part for part in gap)
    return msg("{value:+.1f} ({low:+.1f} to {high:+.1f})", value=value, low=low, high=high)


def points_clause(gap: Difference) -> str:
    value, low, high = (100 * part for part in gap)
    return msg(
        "{value:+.1f} percentage points, 95% interval {low:+.1f} to {high:+.1f}",
        value=value,
        low=low,
        high=high,
    )


def rho_clause(gap: Difference) -> str:
    return msg("{value:+.3f} in ρ, 95% interval {low:+.3f} to {high:+.3f}", **gap._asdict())


def difference_figure(
    gaps: Mapping[str, Mapping[str, Difference]],
    across: str,
    up: str,
    scale: float = 1,
    first_colour: int = 0,
) -> go.Figure:
    """Each series' differences by category, with the intervals that verdicts use. Hollow marks span 0."""
    traces = []
    for colour, (name, own) in zip(SERIES[first_colour:], gaps.items(), strict=False):
        value, low, high = scale * np.array(list(own.values())).T
        symbols = ["circle" if gap.sign else "circle-open" for gap in own.values()]
        traces.append(
            go.Scatter(
                x=[escape(category) for category in own],
                y=value,
                name=escape(name),
                mode="markers",
                marker={"size": 10, "color": colour, "symbol": symbols},
                error_y={"array": (high - value).tolist(), "arrayminus": (value - low).tolist()},
            )
        )
    figure = charts.figure(
        traces, across, up, 320, xaxis_type="category", scattermode="group", scattergap=0.4
    )
    return figure.update_yaxes(rangemode="tozero", zeroline=True, zerolinecolor=NEUTRAL, zerolinewidth=2)


def explain(scores: Mapping[VectorsRef, Sequence[Score]], simlex: bool = True) -> None:
    """Why scores are undefined, where n-grams came in, and the warning about a dictionary's score."""
    for label, own in zip(labels(list(scores)), scores.values(), strict=True):
        if any(score["built"] for score in own):
            st.caption(
                tr(
                    "For {model}, the items scored include words outside its vocabulary, with vectors built "
                    "from n-grams.",
                    model=plain(label),
                )
            )
        if reasons := list(dict.fromkeys(score["reason"] for score in own if score["reason"])):
            listed = reduce(
                lambda first, second: msg("{first}; {second}", first=first, second=second), reasons
            )
            st.caption(tr("Undefined for {model}: {reason}.", model=plain(label), reason=plain(listed)))
    scored = (choice for choice, own in scores.items() if any(score["score"] is not None for score in own))
    if simlex and any(choice.id.startswith("glosses:") for choice in scored):
        st.caption(shown(DICTIONARY_NOTE))


def _offer_chinese(models: list[str]) -> None:
    entries = [downloads.DOWNLOADS[name] for name in CHINESE]
    st.info(
        tr(
            "The built-in benchmarks are lists of English words. For {models}, you can download Chinese"
            " word pairs and analogies. Licence: {licence}.",
            models=models,
            licence=plain(entries[0].licence),
        )
    )
    require_file(
        RemoteFile(
            msg("the Chinese benchmarks"),
            sum(entry.size for entry in entries),
            lambda: len(downloads.present_among(CHINESE)) == len(CHINESE),
            lambda progress: [downloads.fetch(name, progress) for name in CHINESE],
        )
    )


def note_other_language(label: str, vectors: Vectors, benchmarks: Sequence[str]) -> None:
    if foreign := [BENCHMARKS[name].label for name in benchmarks if is_other_language(vectors, name)]:
        st.warning(shown(about_language(plain(label), foreign)))


def note_other_languages(models: Mapping[VectorsRef, Vectors]) -> None:
    """For the built-in benchmarks on which these models are scored together."""
    scored = [*benchmarks_for(models.values(), False), *benchmarks_for(models.values(), True)]
    for label, vectors in zip(labels(list(models)), models.values(), strict=True):
        note_other_language(label, vectors, scored)


def note_unscorable(models: Mapping[VectorsRef, Vectors]) -> None:
    """Say which vectors the built-in benchmarks cover too little of, and offer the Chinese ones."""
    chinese = [choice for choice, vectors in models.items() if is_chinese(vectors)]
    if chinese and len(downloads.present_among(CHINESE)) < len(CHINESE):
        with section():
            _offer_chinese([plain(choice.label) for choice in chinese])
    unscorable = [
        plain(choice.label)
        for choice, vectors in models.items()
        if choice.needs_own_examples
        and choice not in chinese
        and (
            is_other_language(vectors, "simlex999")
            or all(len(covered_pairs(pairs, [vectors])) < MIN_PAIRS for pairs in pair_sets([]).values())
        )
    ]
    if unscorable:
        st.info(
            tr(
                "The built-in benchmarks are lists of English words, and do not suit {models}. For a "
                "short text or another language, add word pairs or analogies under **Your own files** "
                "on the Evaluate page.",
                models=unscorable,
            )
        )


def labels(choices: Sequence[VectorsRef]) -> list[str]:
    """Distinct labels, for column headings."""
    names = [choice.label for choice in choices]
    return [
        name if names.count(name) == 1 else msg("{label} ({number})", label=name, number=number)
        for number, name in enumerate(names, 1)
    ]
