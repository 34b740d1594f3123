"""An analogy in words, in symbols and as arrows."""

import numpy as np
import streamlit as st

from embedcore.messages import msg
from embedcore.vectors.queries import Ranking, arrow_cosine, rank_analogy
from embedcore.vectors.vectors import Vectors, unit_vectors
from embedui.figures.colours import CENTRE, GRADIENT, NEUTRAL, OUTSIDE
from embedui.figures.plane import Plane, projection_2d
from embedui.frame import url
from embedui.frame.escaping import tex
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.views.explore import sentences, starts
from embedui.views.explore.desk import STAND_IN_NOTE, Desk
from embedui.widgets import markup
from embedui.widgets.scores import RULES

LABELS = {"a": msg("This"), "b": msg("is to this"), "c": msg("as this")}


def answers_table(ranking: Ranking, score: str, expected: str = "") -> None:
    if best := ranking.top(8):
        words, scores = zip(*best, strict=True)
        row = ranking.vectors.find(expected)
        marked = {i: GRADIENT for i, word in enumerate(words) if ranking.vectors.row(word) == row}
        markup.table(
            {tr("answer"): words, score: scores},
            "answers",
            bars=[score],
            colours=marked,
            title=tr("The best answers"),
        )


def _arrows(vectors: Vectors, words: list[str]) -> str:
    """a → b, the same arrow from c, and the answers near its tip."""
    rows = unit_vectors(vectors, words)
    rows = np.vstack([rows, rows[1] - rows[0] + rows[2]]) - rows[0]
    # The plane through a, b and c holds the parallelogram exactly; only the answers are projected.
    flat, _ = projection_2d(rows[1:3])
    points = rows @ flat
    plane = Plane(height=300, axes=(tr("the plane through the three words"), ""), through_origin=False)
    plane.arrow(points[0], points[1], CENTRE, words[1])
    plane.arrow(points[2], points[-1], GRADIENT, f"{words[1]} − {words[0]} + {words[2]}", dashed=True)
    for i in (0, 2):
        plane.point(points[i], CENTRE, words[i])
    for i in range(3, len(words)):
        plane.point(points[i], OUTSIDE if i == 3 else NEUTRAL, words[i], faint=i > 3)
    return plane.svg()


def _formula(query: list[str], rule: str) -> str:
    A, B, C = (rf"\cos(x, {tex(word)})" for word in query)
    if rule == "3cosadd":
        return rf"\arg\max_x\; {B} - {A} + {C}"
    moved = tex(tr("with cosines moved into [0, 1]"))
    return rf"\arg\max_x\; \frac{{{B}\, {C}}}{{{A} + \varepsilon}} \quad {{\small {moved}}}"


def _ask(desk: Desk, start: list[str] | None, judged: bool) -> None:
    """`start` is three words and their answer. If `judged`, the page says whether the analogy fails."""
    *usual, answer = start or [*starts.repeated(desk.stand_ins, 3), ""]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = [
            url.text(label, name, word, width=140)
            for (name, label), word in zip(LABELS.items(), usual, strict=True)
        ]
        expected = url.text(
            tr("is to … (you expect)"), "expected", answer if typed == usual else "", width=140
        )
        rule = url.switch(tr("Rule"), "rule", RULES)
        allow = url.toggle(tr("Let the query words in"), "allow")
    vectors, query = desk.vectors, desk.checked(typed)
    a, b, c = query
    ranking = rank_analogy(vectors, a, b, c, rule, allow)
    if not start and typed == usual:
        st.caption(shown(STAND_IN_NOTE))
    verdict = st.container()
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.latex(_formula(query, rule))
        markup.show(
            _arrows(vectors, query + [word for word, _ in ranking.top(4) if word not in query]),
            "arrows",
            title=tr("{a} is to {b} as {c} is to what?", a=query[0], b=query[1], c=query[2]),
            legend={CENTRE: tr("the question"), OUTSIDE: tr("the best other word")},
        )
        st.write(shown(sentences.about_analogy(query, ranking)))
    with right, section():
        answers_table(ranking, RULES[rule], expected)
        if expected:
            (d,) = desk.checked([expected])
            st.write(shown(sentences.about_expected(d, ranking)))
            if judged:
                parallel = arrow_cosine(vectors, a, b, c, d)
                verdict.write(shown(sentences.about_failure(d, ranking, parallel, desk.from_text)))
        elif judged:
            verdict.write(tr("Type the answer that you expect, to see whether the analogy fails."))


def analogy(desk: Desk) -> None:
    _ask(desk, next(iter(starts.single_words(starts.ANALOGIES, desk.vectors)), None), judged=False)


def failing_analogy(desk: Desk) -> None:
    _ask(desk, starts.failing_analogy(desk.vectors), judged=True)
