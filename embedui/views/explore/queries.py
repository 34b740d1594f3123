"""Neighbours, analogies, sums and the odd one out."""

import numpy as np
import streamlit as st

from embedcore.text.concordance import concordance
from embedcore.vectors import queries
from embedcore.vectors.queries import Ranking, unit_vectors
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import CENTRE, GRADIENT, NEUTRAL, OUTSIDE
from embedui.figures.plane import Plane, flattening
from embedui.figures.tables import heatmap, strips
from embedui.figures.text import example_sentences
from embedui.frame import url
from embedui.frame.literal import plain, quoted, tex
from embedui.frame.sections import section
from embedui.widgets import markup
from embedui.widgets.pickers import split_words
from embedui.widgets.scores import RULES
from embedui.work.choices import Choice

ANALOGY = ("man", "king", "woman", "queen")


def usual_words(choice: Choice, words: tuple[str, ...]) -> list[str]:
    """The classic example on a corpus that has it; else the vectors' own example words."""
    classic = set(choice.examples) >= {"king", "queen"}
    return list(words) if classic else (choice.examples * len(words))[: len(words)]


def checked_vectors(choice: Choice, words: list[str]) -> Vectors:
    vectors = choice.vectors()
    for word in words:
        choice.row(vectors, word)
    return vectors


def neighbours(choice: Choice) -> None:
    with st.container(horizontal=True):
        word = url.text("Word", "word", choice.examples[0], live=True, width=250)
        count = url.number("How many", "k", 12, 1, 100, width=130)
    vectors = checked_vectors(choice, [word])
    nearest = vectors.neighbours(word, count)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        markup.neighbour_table(nearest, "neighbours", lambda picked: url.put(word=picked))
    with right:
        markup.show(
            strips({name: vectors.vector(name) for name in [word, *(found for found, _ in nearest[:6])]}),
            "strips",
        )
        st.caption(
            f"Each strip is a vector of {vectors.dim:,} numbers: red above zero, blue below. Near words "
            "share stripes. The cosine "
            f"compares directions only; the length of {quoted(word)} is "
            f"{vectors.norms[vectors.row(word)]:.3g}."
        )
        if corpus := choice.corpus():
            markup.show(example_sentences(concordance(corpus, word, 5)), "examples", save=False)


def _answers(ranking: Ranking, score: str, expected: str = "") -> None:
    words, scores = zip(*ranking.top(8), strict=True) if ranking.top(1) else ((), ())
    marked = {i: GRADIENT for i, word in enumerate(words) if word == expected.lower()}
    markup.table({"answer": words, score: scores}, "answers", bars=[score], colours=marked)
    if expected:
        rank = ranking.rank(expected)
        st.write(
            f"{quoted(expected)} is a query word, so it is left out."
            if rank is None
            else f"{quoted(expected)} ranks **{rank:,}** of {len(ranking.vectors):,}."
        )


def _arrows(vectors: Vectors, words: list[str]) -> str:
    """a → b, the same arrow from c, and the answers near its tip."""
    rows = unit_vectors(vectors, words)
    rows = np.vstack([rows, rows[1] - rows[0] + rows[2]]) - rows[0]
    # The plane through a, b and c holds the parallelogram exactly; only the answers are projected.
    flat, _ = flattening(rows[1:3])
    points = rows @ flat
    plane = Plane(height=300, axes=("the plane through the three words", ""), through_origin=False)
    plane.arrow(points[0], points[1], CENTRE, words[1])
    plane.arrow(points[2], points[-1], GRADIENT, f"{words[1]} − {words[0]} + {words[2]}", dashed=True)
    for i in (0, 2):
        plane.point(points[i], CENTRE, words[i])
    for i in range(3, len(words)):
        plane.point(points[i], OUTSIDE if i == 3 else NEUTRAL, words[i], faint=i > 3)
    return plane.svg()


def analogy(choice: Choice, usual: tuple[str, ...] = ANALOGY) -> None:
    labels = {"a": "This", "b": "is to this", "c": "as this", "expected": "is to … (you expect)"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        a, b, c, expected = (
            url.text(label, name, word, width=140)
            for (name, label), word in zip(labels.items(), usual_words(choice, usual), strict=True)
        )
        rule = url.switch("Rule", "rule", RULES)
        allow = url.toggle("Let the query words in", "allow")
    vectors = checked_vectors(choice, [a, b, c])
    ranking = queries.rank_analogy(vectors, a, b, c, rule, allow)
    best = [word for word, _ in ranking.top(4)]
    left, right = st.columns([3, 2], gap="medium")
    with left:
        A, B, C = (rf"\cos(x, {tex(word)})" for word in (a, b, c))
        st.latex(
            rf"\arg\max_x\; {B} - {A} + {C}"
            if rule == "3cosadd"
            else rf"\arg\max_x\; \frac{{{B}\, {C}}}{{{A} + \varepsilon}} \quad \text{{\small with cosines "
            r"moved into } [0, 1]"
        )
        markup.show(
            _arrows(
                vectors,
                [a, b, c, *(word for word in best if vectors.row(word) not in map(vectors.row, (a, b, c)))],
            ),
            "arrows",
        )
        if best:
            unrestricted = queries.rank_analogy(vectors, a, b, c, rule, True).top(1)[0][0]
            caveat = (
                " That is only because the query words are left out: with them in, the answer is "
                f"{quoted(unrestricted)}." * (unrestricted != best[0])
            )
            st.write(
                f"{plain(a)} is to {plain(b)} as {plain(c)} is to :orange[**{plain(best[0])}**].{caveat}"
            )
    with right, section():
        _answers(ranking, RULES[rule], expected)


def sums(choice: Choice) -> None:
    a, b, c, _ = usual_words(choice, ANALOGY)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = url.text(
            "A sum of words",
            "sum",
            f"{b} - {a} + {c}",
            help="Weights work too: 0.5*king + 2*castle.",
            width=450,
        )
        allow = url.toggle("Let the query words in", "allow")
    terms = queries.parse_sum(text, choice.vectors())
    vectors = checked_vectors(choice, [word for _, word in terms])
    ranking = queries.rank_sum(vectors, terms, allow)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        _answers(ranking, "cosine")
    with right:
        rows = unit_vectors(vectors, [word for _, word in terms]) * np.array(
            [[weight] for weight, _ in terms]
        )
        drawn = {
            f"{weight:+g} × {word}": row for (weight, word), row in zip(terms[:10], rows, strict=False)
        } | {"their sum": rows.sum(axis=0)}
        markup.show(
            strips(drawn | {word: unit_vectors(vectors, [word])[0] for word, _ in ranking.top(1)}), "strips"
        )
        st.caption(
            "Each word is scaled to length 1 before it is added. The last strip is the word nearest to the "
            "sum."
        )


def odd_one_out(choice: Choice) -> None:
    usual = (
        "coffee, tea, wine, violin, milk" if "coffee" in choice.examples else ", ".join(choice.examples[:3])
    )
    words = split_words(url.text("Words", "group", usual))[:15]
    vectors = checked_vectors(choice, words)
    names, means = zip(*queries.odd_one_out(vectors, words), strict=True)
    left, right = st.columns(2, gap="medium")
    with left:
        st.write(
            f"The odd one out is :orange[**{plain(names[0])}**]: its mean cosine to the others is "
            f"{means[0]:.2f}, and the next lowest is {means[1]:.2f}."
        )
        markup.table(
            {"word": names, "mean cosine to the others": means},
            "means",
            bars=["mean cosine to the others"],
            colours={0: OUTSIDE},
        )
    with right:
        markup.show(
            heatmap(
                vectors.cosine_table([vectors.row(word) for word in words]),
                words,
                words,
                "cosines",
                largest=1,
            ),
            "cosines",
        )
