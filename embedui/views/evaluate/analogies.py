"""Analogy questions by section, and some of the answers."""

from collections.abc import Mapping

import streamlit as st

from embedcore.evaluation.intrinsic import Answers, Score, Sections
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import CENTRE
from embedui.frame import url
from embedui.frame.language import shown, tr
from embedui.queries.scores import need_answers
from embedui.session.vectors_ref import VectorsRef
from embedui.views.evaluate.common_items import show_common_items
from embedui.views.evaluate.own_benchmarks import ANALOGIES, pick_set
from embedui.views.evaluate.sentences import (
    QUESTIONS,
    about_answers,
)
from embedui.widgets import markup
from embedui.widgets.scores import RULES, explain, labels

EXAMPLES = 12


def _cell(score: Score) -> str:
    if score["score"] is None or score["interval"] is None:
        return tr("undefined, on {covered:,}", covered=score["covered"])
    low, high = score["interval"]
    return tr(
        "{share:.1%} of {covered:,} ({low:.0%} to {high:.0%})",
        share=score["score"],
        covered=score["covered"],
        low=low,
        high=high,
    )


def _sections(answers: Mapping[str, Answers], chosen: str) -> None:
    first = next(iter(answers.values()))
    names = [*first.sections, None] if len(first.sections) > 1 else [*first.sections]
    columns: dict[str, list] = {
        tr("section"): [name or tr("all") for name in names],
        tr("questions"): [first.score(name)["total"] for name in names],
    }
    columns |= {label: [_cell(own.score(name)) for name in names] for label, own in answers.items()}
    markup.table(
        columns,
        "sections",
        lambda name: url.put(section=name),
        colours={names.index(chosen): CENTRE},
        title=tr("Analogy accuracy by section"),
    )


def _examples(answers: Mapping[str, Answers], section: str) -> None:
    """Those of the first model that has any answers in this section."""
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
        tr("expected"): [question[3] for question in questions],
        tr("given"): [own.given[i] + " ✓" * bool(own.correct[i]) for i in places],
    }
    markup.table(columns, "answers", title=tr("Analogy questions and the answers given"))
    if own.built[places].any():
        st.caption(tr("† A word of this question is built from n-grams."))


def show_analogies(
    models: Mapping[VectorsRef, Vectors], others: list[Vectors], analogy_sets: Mapping[str, Sections]
) -> None:
    with st.container(horizontal=True):
        sections = pick_set(tr("Questions"), ANALOGIES, analogy_sets)
        rule = url.switch(tr("Rule"), "rule", RULES)
    answers = {
        label: need_answers(vectors, sections, rule, others)
        for label, vectors in zip(labels(list(models)), models.values(), strict=True)
    }
    known = {label: sum(own.known.values()) for label, own in answers.items()}
    show_common_items(known, len(next(iter(answers.values())).asked) if others else None, QUESTIONS)
    section = url.get_choice("section", sections, "family" if "family" in sections else next(iter(sections)))
    left, right = st.columns([3, 2])
    with left:
        _sections(answers, section)
    with right:
        _examples(answers, section)
    explain(
        {choice: [own.score()] for choice, own in zip(models, answers.values(), strict=True)}, simlex=False
    )
