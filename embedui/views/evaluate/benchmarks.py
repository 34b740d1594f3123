"""The Evaluate page's intrinsic views."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.errors import InputError
from embedcore.evaluation import intrinsic
from embedcore.evaluation.intrinsic import Pair, Score, Sections
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.colours import CENTRE, OUTSIDE, SERIES
from embedui.frame import url
from embedui.frame.literal import escape, plain
from embedui.widgets import markup
from embedui.widgets.scores import RULES, explain, labels, score_text
from embedui.work.choices import Choice
from embedui.work.scores import need_analogy_score, need_answers, need_pair_score

Models = Mapping[Choice, Vectors]


def overview(
    models: Models,
    others: list[Vectors],
    pair_sets: Mapping[str, list[Pair]],
    analogy_sets: Mapping[str, Sections],
) -> None:
    scores: dict[Choice, dict[str, Score]] = {}
    for choice, vectors in models.items():
        scores[choice] = {name: need_pair_score(vectors, pairs, others) for name, pairs in pair_sets.items()}
        for name, sections in analogy_sets.items():
            scores[choice] |= {
                f"{name}, {label}": need_analogy_score(vectors, sections, rule, others)
                for rule, label in RULES.items()
            }
    names, traces = list(next(iter(scores.values()))), []
    columns: dict[str, list[str]] = {"benchmark": names}
    for colour, label, own in zip(SERIES, labels(list(models)), scores.values(), strict=False):
        columns[label] = [f"{score_text(s)} on {s['covered']:,} of {s['total']:,}" for s in own.values()]
        defined = {
            name: (s["score"], *s["interval"])
            for name, s in own.items()
            if s["score"] is not None and s["interval"]
        }
        if defined:
            value, low, high = np.array(list(defined.values())).T
            whiskers = {"array": high - value, "arrayminus": value - low, "color": "#888"}
            traces.append(
                go.Bar(
                    x=[escape(name) for name in defined],
                    y=value,
                    error_y=whiskers,
                    name=escape(label),
                    marker={"color": colour},
                )
            )
    if traces:
        markup.chart(
            charts.figure(
                traces, "", "Spearman's ρ, or accuracy", 290, xaxis_type="category", showlegend=True
            ),
            "scores",
        )
    markup.table(columns, "scores-table")
    st.caption(
        "Word pairs: the rank correlation of cosine with people's ratings. WordSim-353 rewards relatedness "
        "(coffee, "
        "cup), SimLex-999 only likeness. Brackets are 95% bootstrap intervals: where they overlap widely, "
        "the data "
        "cannot say which model is better."
    )
    explain({choice: list(own.values()) for choice, own in scores.items()})


def word_pairs(models: Models, others: list[Vectors], pair_sets: Mapping[str, list[Pair]]) -> None:
    with st.container(horizontal=True):
        # WordSim-353 has a few obscene pairs, which should not reach a lecture screen unasked.
        usual = next(name for name in pair_sets if name != intrinsic.SIMILARITY_SETS["wordsim353"])
        pairs = pair_sets[url.select("Ratings", "ratings", list(pair_sets), usual, width=250)]
        choice = Choice(
            url.select(
                "Model",
                "model",
                dict(zip([c.id for c in models], labels(list(models)), strict=True)),
                width=350,
            )
        )
    vectors = models[choice]
    score = need_pair_score(vectors, pairs, others)
    if score["reason"]:
        raise InputError(f"The score is undefined: {score['reason']}.")
    pairs = intrinsic.covered_pairs(pairs, [vectors, *others])
    cosines, ratings = intrinsic.pair_cosines(vectors, pairs), np.array([rating for _, _, rating in pairs])
    worst, names = (
        intrinsic.worst_misses(cosines, ratings)[:12],
        np.array([f"{a} – {b}" for a, b, _ in pairs]),
    )
    left, right = st.columns([3, 2])
    with left:
        hover = [escape(name) for name in names]
        cloud = go.Scatter(
            x=ratings,
            y=cosines,
            text=hover,
            mode="markers",
            name="a pair",
            marker={"color": CENTRE, "opacity": 0.45},
        )
        numbers = [str(i + 1) for i in range(len(worst))]
        misses = go.Scatter(
            x=ratings[worst],
            y=cosines[worst],
            text=numbers,
            hovertext=[hover[i] for i in worst],
            mode="markers+text",
            name="the worst misses",
            marker={"color": OUTSIDE, "size": 17},
            textfont={"color": "white", "size": 11},
        )
        markup.chart(charts.figure([cloud, misses], "human rating", "cosine", 400), "ratings")
    with right:
        st.write(
            f"Spearman's ρ is **{score_text(score)}** on {score['covered']:,} of {score['total']:,} pairs. "
            "These are ranked most differently:"
        )
        markup.table(
            {
                "": list(range(1, len(worst) + 1)),
                "pair": names[worst].tolist(),
                "rating": ratings[worst].tolist(),
                "cosine": cosines[worst].tolist(),
            },
            "misses",
            digits=2,
        )
    explain({choice: [score]})


def analogies(models: Models, others: list[Vectors], analogy_sets: Mapping[str, Sections]) -> None:
    with st.container(horizontal=True):
        sections = analogy_sets[url.select("Questions", "questions", list(analogy_sets), width=250)]
        rule = url.switch("Rule", "rule", RULES)
    answers = {choice: need_answers(vectors, sections, rule, others) for choice, vectors in models.items()}
    names, first = [*sections, None], next(iter(answers.values()))
    columns: dict[str, list] = {
        "section": [name or "all" for name in names],
        "questions": [first.score(name)["total"] for name in names],
    }
    for label, own in zip(labels(list(models)), answers.values(), strict=True):
        scores = [own.score(name) for name in names]
        columns[label] = [
            f"undefined, on {s['covered']:,}"
            if s["score"] is None
            else f"{s['score']:.1%} of {s['covered']:,}"
            for s in scores
        ]
    section = url.get_choice("section", sections, "family" if "family" in sections else next(iter(sections)))
    left, right = st.columns([3, 2])
    with left:
        markup.table(
            columns, "sections", lambda name: url.put(section=name), colours={names.index(section): CENTRE}
        )
    with right:
        answered = next((own for own in answers.values() if own.given), None)
        places = [i for i, (name, _) in enumerate(answered.asked) if name == section] if answered else []
        if answered and places:
            places = places[:: max(len(places) // 12, 1)][:12]
            st.write(
                f"Some of **{plain(section)}**, as "
                f"{plain(next(c.label for c, own in answers.items() if own is answered))} answers them. "
                "Click a section for others."
            )
            questions = [answered.asked[i][1] for i in places]
            shown = {
                "question": [f"{a} : {b} :: {c} : ?" for a, b, c, _ in questions],
                "expected": [q[3] for q in questions],
                "given": [answered.given[i] + " ✓" * bool(answered.correct[i]) for i in places],
            }
            markup.table(shown, "answers")
        else:
            st.write(
                f"No question of **{plain(section)}** can be answered: a question needs all four words in "
                "the vocabulary."
            )
    explain({choice: [own.score()] for choice, own in answers.items()})
