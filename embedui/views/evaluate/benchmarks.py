"""Intrinsic evaluation: every model's scores, then word pairs and analogies in detail."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.errors import Unsuited
from embedcore.evaluation import intrinsic
from embedcore.evaluation.intrinsic import AnalogyAnswers, Pair, Score, Sections
from embedcore.messages import msg, sentences
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.colours import CENTRE, OUTSIDE, SERIES
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import escape
from embedui.frame.language import shown, tr
from embedui.queries.scores import answer_analogies, score_analogies, score_word_pairs
from embedui.session.vectors_ref import VectorsRef
from embedui.views.evaluate.captions import (
    PAIRS,
    QUESTIONS,
    about_answers,
    about_common_items,
    about_pair_score,
    is_mostly_lost,
    marked,
)
from embedui.views.evaluate.own_benchmarks import ANALOGIES, WORD_PAIRS, pick_set
from embedui.widgets import markup
from embedui.widgets.pickers import select_fitted
from embedui.widgets.scores import RULES, explain, labels, score_text


def _note_common_items(known: Mapping[str, int], common: int | None, items: str) -> None:
    if found := about_common_items(known, common, items):
        (st.info if is_mostly_lost(known, common) else st.caption)(shown(found))


def _scores_chart(scores: Mapping[str, Mapping[str, Score]]) -> None:
    traces = []
    for colour, (label, own) in zip(SERIES, scores.items(), strict=False):
        defined = {
            name: (s["score"], *s["interval"])
            for name, s in own.items()
            if s["score"] is not None and s["interval"]
        }
        if defined:
            value, low, high = np.array(list(defined.values())).T
            whiskers = {"array": high - value, "arrayminus": value - low, "color": "#888"}
            names = [escape(name) for name in defined]
            traces.append(
                go.Bar(x=names, y=value, error_y=whiskers, name=escape(label), marker={"color": colour})
            )
    if traces:
        axis = tr("Spearman's ρ, or accuracy")
        markup.chart(
            charts.figure(traces, "", axis, 290, xaxis_type="category", showlegend=True),
            "scores",
            title=tr("Benchmark scores, with 95% intervals"),
        )


def _score_cell(score: Score) -> str:
    values = {"score": score_text(score), "covered": score["covered"], "total": score["total"]}
    if built := score["built"]:
        return tr("{score} on {covered:,} of {total:,} items, {built:,} by n-grams", built=built, **values)
    return tr("{score} on {covered:,} of {total:,} items", **values)


def show_scores(
    models: Mapping[VectorsRef, Vectors],
    others: list[Vectors],
    pair_sets: Mapping[str, list[Pair]],
    analogy_sets: Mapping[str, Sections],
) -> None:
    scores: dict[str, dict[str, Score]] = {}
    known: dict[str, int] = {}
    for label, vectors in zip(labels(list(models)), models.values(), strict=True):
        scores[label] = {
            name: await_result(score_word_pairs(vectors, pairs, others)) for name, pairs in pair_sets.items()
        }
        for name, sections in analogy_sets.items():
            scores[label] |= {
                msg("{benchmark}, {rule}", benchmark=name, rule=title): await_result(
                    score_analogies(vectors, sections, rule, others)
                )
                for rule, title in RULES.items()
            }
        known[label] = sum(len(intrinsic.covered_pairs(pairs, [vectors])) for pairs in pair_sets.values())
    first = next(iter(scores.values()))
    _scores_chart(scores)
    columns = {label: list(map(_score_cell, own.values())) for label, own in scores.items()}
    markup.table({tr("benchmark"): list(first)} | columns, "scores-table", title=tr("Benchmark scores"))
    common = sum(first[name]["covered"] for name in pair_sets) if others else None
    _note_common_items(known, common, PAIRS)
    what = msg(
        "Word pairs are scored by Spearman's ρ, the rank correlation between cosine similarities"
        " and human ratings. Analogies are scored by accuracy: 3CosAdd adds and subtracts three "
        "cosines to find the answer, and 3CosMul multiplies and divides them."
    )
    english = msg(
        "WordSim-353 rates related words highly (coffee, cup), and SimLex-999 only words of similar meaning."
    )
    brackets = msg(
        "Error bars and brackets are 95% intervals for each score by itself: bootstrap intervals for "
        "word pairs, and Wilson's for analogies. Where they overlap widely, they do not say which model"
        " is better."
    )
    st.caption(shown(sentences(what, english if "SimLex-999" in pair_sets else None, brackets)))
    explain({ref: list(own.values()) for ref, own in zip(models, scores.values(), strict=True)})


MISSES = 12


def _ratings_chart(
    names: np.ndarray, ratings: np.ndarray, cosines: np.ndarray, worst: np.ndarray, run: str
) -> None:
    hover = [escape(name) for name in names]
    cloud = go.Scatter(
        x=ratings,
        y=cosines,
        text=hover,
        mode="markers",
        name=tr("a word pair"),
        marker={"color": CENTRE, "opacity": 0.45},
    )
    misses = go.Scatter(
        x=ratings[worst],
        y=cosines[worst],
        text=[str(i + 1) for i in range(len(worst))],
        hovertext=[hover[i] for i in worst],
        mode="markers+text",
        name=tr("the largest disagreements"),
        marker={"color": OUTSIDE, "size": 17},
        textfont={"color": "white", "size": 11},
    )
    markup.chart(
        charts.figure([cloud, misses], tr("human rating"), tr("cosine"), 400),
        "ratings",
        title=tr("Cosine similarity against human ratings"),
        runs=[run],
    )


def show_pairs(
    models: Mapping[VectorsRef, Vectors], others: list[Vectors], pair_sets: Mapping[str, list[Pair]]
) -> None:
    named = dict(zip(models, labels(list(models)), strict=True))
    with st.container(horizontal=True):
        # WordSim-353 has a few obscene pairs, which should not reach a lecture screen unasked.
        default = next(name for name in pair_sets if name != intrinsic.SIMILARITY_SETS["wordsim353"])
        pairs = pick_set(tr("Benchmark"), WORD_PAIRS, pair_sets, default)
        ref = VectorsRef(
            select_fitted(tr("Model"), "model", {ref.id: label for ref, label in named.items()}, width=350)
        )
    vectors = models[ref]
    score = await_result(score_word_pairs(vectors, pairs, others))
    if others:
        known = {label: len(intrinsic.covered_pairs(pairs, [models[ref]])) for ref, label in named.items()}
        _note_common_items(known, score["covered"], PAIRS)
    if score["reason"]:
        raise Unsuited(
            "The score of {model} is undefined: {reason}.", model=named[ref], reason=score["reason"]
        )
    pairs = intrinsic.covered_pairs(pairs, [vectors, *others])
    cosines, ratings = intrinsic.pair_cosines(vectors, pairs), np.array([rating for _, _, rating in pairs])
    worst = intrinsic.largest_rank_errors(cosines, ratings)[:MISSES]
    names = np.array([f"{marked(vectors, first)} – {marked(vectors, second)}" for first, second, _ in pairs])
    left, right = st.columns([3, 2])
    with left:
        _ratings_chart(names, ratings, cosines, worst, ref.id)
    with right:
        st.write(shown(about_pair_score(score, len(worst))))
        if len(worst):
            columns = {
                tr("number on the chart"): list(range(1, len(worst) + 1)),
                tr("pair"): names[worst].tolist(),
                tr("human rating"): ratings[worst].tolist(),
                tr("cosine"): cosines[worst].tolist(),
            }
            markup.table(
                columns,
                "misses",
                digits=2,
                title=tr("The word pairs that cosine similarity and human ratings rank most differently"),
                runs=[ref.id],
            )
    explain({ref: [score]})


EXAMPLES = 12


def _accuracy_cell(score: Score) -> str:
    if score["score"] is None or score["interval"] is None:
        return tr("undefined, on {covered:,} questions", covered=score["covered"])
    low, high = score["interval"]
    return tr(
        "{share:.1%} of {covered:,} ({low:.0%} to {high:.0%})",
        share=score["score"],
        covered=score["covered"],
        low=low,
        high=high,
    )


def _sections_table(answers: Mapping[str, AnalogyAnswers], chosen: str) -> None:
    first = next(iter(answers.values()))
    names = [*first.sections, None] if len(first.sections) > 1 else [*first.sections]
    columns: dict[str, list] = {
        tr("section"): [name or tr("all") for name in names],
        tr("questions"): [first.score(name)["total"] for name in names],
    }
    columns |= {label: [_accuracy_cell(own.score(name)) for name in names] for label, own in answers.items()}
    markup.table(
        columns,
        "sections",
        lambda name: url.put(section=name),
        colours={names.index(chosen): CENTRE},
        title=tr("Analogy accuracy by section"),
    )


def _example_answers(answers: Mapping[str, AnalogyAnswers], section: str) -> None:
    """Sample answers of the first model that has any in this section."""
    able = (label for label, own in answers.items() if own.score(section)["score"] is not None)
    label = next(able, None)
    st.write(
        shown(about_answers({name: own.score(section) for name, own in answers.items()}, section, label))
    )
    if label is None:
        return
    own = answers[label]
    places = [i for i, (name, _) in enumerate(own.asked) if name == section]
    places = places[:: max(len(places) // EXAMPLES, 1)][:EXAMPLES]
    questions = [own.asked[i][1] for i in places]
    columns = {
        tr("question"): [
            f"{a} : {b} :: {c} : ?" + " †" * bool(own.built[i])
            for i, (a, b, c, _) in zip(places, questions, strict=True)
        ],
        tr("expected answer"): [question[3] for question in questions],
        tr("model's answer"): [own.given[i] + " ✓" * bool(own.correct[i]) for i in places],
    }
    markup.table(columns, "answers", title=tr("Analogy questions and the answers given"))
    if own.built[places].any():
        st.caption(tr("† The vector of a word in this question is built from character n-grams."))


def show_analogies(
    models: Mapping[VectorsRef, Vectors], others: list[Vectors], analogy_sets: Mapping[str, Sections]
) -> None:
    with st.container(horizontal=True):
        sections = pick_set(tr("Questions"), ANALOGIES, analogy_sets)
        rule = url.switch(tr("Analogy rule"), "rule", RULES)
    answers = {
        label: await_result(answer_analogies(vectors, sections, rule, others))
        for label, vectors in zip(labels(list(models)), models.values(), strict=True)
    }
    known = {label: sum(own.known.values()) for label, own in answers.items()}
    _note_common_items(known, len(next(iter(answers.values())).asked) if others else None, QUESTIONS)
    section = url.get_choice("section", sections, "family" if "family" in sections else next(iter(sections)))
    left, right = st.columns([3, 2])
    with left:
        _sections_table(answers, section)
    with right:
        _example_answers(answers, section)
    explain({ref: [own.score()] for ref, own in zip(models, answers.values(), strict=True)}, simlex=False)
