"""Queries on word vectors: analogies, neighbours, sums, the odd one out, and axes from word pairs."""

import numpy as np
import streamlit as st

from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.vectors import queries
from embedcore.vectors.queries import Ranking, along_axis, offset_cosine, rank_analogy
from embedcore.vectors.sums import parse_sum, unknown_hyphenated
from embedcore.vectors.vectors import Vectors, cosines_between, unit_vectors
from embedui.figures.colours import CENTRE, GRADIENT, NEUTRAL, OUTSIDE
from embedui.figures.numbers import amount
from embedui.figures.plane import Plane, projection_2d
from embedui.figures.tables import heatmap, strips
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import tex
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.jobs.request import job
from embedui.queries.explore import find_compounds
from embedui.views.explore import captions, examples
from embedui.views.explore.context import FALLBACK_NOTE, ExploreContext
from embedui.widgets import markup, source_sentences
from embedui.widgets.markup import long_table
from embedui.widgets.pickers import known_words, typed_words
from embedui.widgets.scores import RULES
from embedui.widgets.word_lists import AskedWords, ask_words

MAX_COMPOUNDS = 20
ABOUT_RULES = msg(
    "How each candidate word x is scored. 3CosAdd adds and subtracts its three cosines to a, b and c. "
    "3CosMul multiplies and divides them, so that no one cosine dominates; a tiny ε prevents division by 0."
)
LABELS = {"a": msg("Word a"), "b": msg("is to word b"), "c": msg("as word c")}


def _answers_table(ranking: Ranking, score: str, expected: str = "") -> None:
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
    plane = Plane(
        height=300, axes=(tr("the plane through the vectors of a, b and c"), ""), through_origin=False
    )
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
    moved = tex(tr("with cosines rescaled to [0, 1]"))
    return rf"\arg\max_x\; \frac{{{B}\, {C}}}{{{A} + \varepsilon}} \quad {{\small {moved}}}"


def _analogy_view(context: ExploreContext, start: list[str] | None, judged: bool) -> None:
    """`start` is three default words and their answer. `judged` adds whether the analogy fails."""
    *default, answer = start or [*examples.repeated(context.fallback_words, 3), ""]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = [
            url.text(label, name, word, width=140)
            for (name, label), word in zip(LABELS.items(), default, strict=True)
        ]
        expected = url.text(
            tr("is to d (expected)"), "expected", answer if typed == default else "", width=140
        )
        rule = url.switch(tr("Rule"), "rule", RULES, help=ABOUT_RULES)
        allow = url.toggle(tr("Allow query words as answers"), "allow")
    vectors, query = context.vectors, context.checked(typed)
    a, b, c = query
    ranking = rank_analogy(vectors, a, b, c, rule, allow)
    if not start and typed == default:
        st.caption(shown(FALLBACK_NOTE))
    verdict = st.container()
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.latex(_formula(query, rule))
        markup.show(
            _arrows(vectors, query + [word for word, _ in ranking.top(4) if word not in query]),
            "arrows",
            title=tr("{a} is to {b} as {c} is to what?", a=query[0], b=query[1], c=query[2]),
            legend={CENTRE: tr("the query words"), OUTSIDE: tr("the best answer apart from the query words")},
        )
        st.write(shown(captions.about_analogy(query, ranking)))
    with right, section():
        _answers_table(ranking, RULES[rule], expected)
        if expected:
            (d,) = context.checked([expected])
            st.write(shown(captions.about_expected(d, ranking)))
            if judged:
                parallel = offset_cosine(vectors, a, b, c, d)
                verdict.write(shown(captions.about_failure(d, ranking, parallel, context.from_text)))
        elif judged:
            verdict.write(tr("Type the answer that you expect, to see whether the analogy fails."))


def show_analogy(context: ExploreContext) -> None:
    _analogy_view(
        context, next(iter(examples.single_words(examples.ANALOGIES, context.vectors)), None), judged=False
    )


def show_failing_analogy(context: ExploreContext) -> None:
    _analogy_view(context, examples.failing_analogy(context.vectors), judged=True)


_draw_strips = job(inline=True, key=lambda drawn: (*drawn, np.stack(list(drawn.values()))))(strips)


def show_neighbours(context: ExploreContext) -> None:
    with st.container(horizontal=True):
        typed = url.text(tr("Word"), "word", context.fallback_words[0], live=True, width=250)
        count = url.number(tr("Number of words"), "k", 12, 1, 100, width=130)
    vectors, (word,) = context.vectors, context.checked([typed])
    nearest = vectors.neighbours(word, count)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        markup.neighbour_table(nearest, "neighbours", lambda picked: url.put(word=picked), word=word)
    with right:
        drawn = {name: vectors.vector(name) for name in [word, *(found for found, _ in nearest[:6])]}
        markup.show(
            await_result(_draw_strips(drawn)),
            "strips",
            title=tr("The vectors of “{word}” and its nearest neighbours", word=word),
        )
        st.caption(shown(captions.about_strips(vectors, word, nearest)))
        source_sentences.show_examples(context.ref, word, 5)


def _compounds(context: ExploreContext, text: str) -> list[str]:
    """The hyphenated words of a sum that the corpus has. It says how each hyphen is read."""
    hyphenated, corpus = unknown_hyphenated(text, context.vectors), context.ref.corpus()
    found = await_result(find_compounds(corpus, hyphenated[:MAX_COMPOUNDS])) if corpus and hyphenated else []
    if note := captions.about_hyphens(hyphenated, found):
        st.caption(shown(note))
    return found


def show_sums(context: ExploreContext) -> None:
    vectors = context.vectors
    a, b, c, _ = next(
        iter(examples.single_words(examples.ANALOGIES, vectors)), examples.repeated(context.fallback_words, 4)
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = url.text(
            tr("A sum of word vectors"),
            "sum",
            f"{b} - {a} + {c}",
            help=tr("Weights and brackets work too: `king*2 - 0.5*(man + boy)`."),
            width=450,
        )
        allow = url.toggle(tr("Allow query words as answers"), "allow")
    terms = parse_sum(text, vectors, _compounds(context, text))
    words = context.checked([word for _, word in terms])
    ranking = queries.rank_sum(vectors, terms, allow)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        _answers_table(ranking, tr("cosine"))
    with right:
        rows = unit_vectors(vectors, words) * np.array([[weight] for weight, _ in terms])
        drawn = {
            f"{'−' if weight < 0 else '+'}{amount(abs(weight), 6)} × {word}": row
            for (weight, word), row in zip(terms[: captions.MAX_DRAWN_TERMS], rows, strict=False)
        }
        drawn[tr("their sum")] = rows.sum(axis=0)
        markup.show(
            strips(drawn | {word: unit_vectors(vectors, [word])[0] for word, _ in ranking.top(1)}),
            "strips",
            title=tr("A sum of vectors, and the word nearest to it"),
        )
        st.caption(shown(captions.about_sum(len(terms), ranking)))


def show_odd_one_out(context: ExploreContext) -> None:
    vectors = context.vectors
    (default,) = next(examples.known_examples(examples.GROUPS, vectors), [context.fallback_words[:3]])
    words = context.distinct(typed_words(url.text(tr("Words"), "group", examples.as_typed(default)), 15))
    ranked = queries.odd_one_out(vectors, words)
    names, means = zip(*ranked, strict=True)
    left, right = st.columns(2, gap="medium")
    with left:
        st.write(shown(captions.about_odd_one(ranked)))
        heading = tr("mean cosine to the others")
        odd = captions.tied_with_first(ranked)
        colours = dict.fromkeys(range(len(odd)), OUTSIDE) if len(odd) < len(words) else None
        markup.table(
            {tr("word"): names, heading: means},
            "means",
            bars=[heading],
            colours=colours,
            title=tr("The odd one out"),
        )
    with right:
        cosines = cosines_between(vectors, words)
        markup.show(
            heatmap(cosines, words, words, tr("cosines"), largest=1),
            "cosines",
            title=tr("Cosines between words"),
        )


ENDS = {"left": msg("Left end"), "right": msg("Right end"), "down": msg("Bottom end"), "up": msg("Top end")}
MAX_LABELLED, MAX_DOTS, MAX_IN_NAME = 60, 1500, 4


def _end(context: ExploreContext, asked: AskedWords) -> tuple[list[str], str]:
    """An axis's end, and its name. A list may have words that these vectors lack; typed words may not."""
    if name := asked.name:
        return _known(context, asked.words), shown(name)
    words = context.distinct(asked.words)
    return words, ", ".join(words[:MAX_IN_NAME] + ["…"] * (len(words) > MAX_IN_NAME))


def _known(context: ExploreContext, words: list[str]) -> list[str]:
    return context.distinct(known_words(words, context.vectors))


def _plane(words: list[str], points: np.ndarray, names: tuple[str, str]) -> Plane:
    """With too many words to label, those furthest from the mean get the labels."""
    order = np.arange(len(words))
    if len(words) > MAX_LABELLED:
        spread = (points - points.mean(axis=0)) / points.std(axis=0).clip(1e-9)
        order = np.argsort(-np.linalg.norm(spread, axis=1), kind="stable")
    plane, rest = Plane(700, 440, names, stretched=True), order[MAX_LABELLED:]
    for i in order[:MAX_LABELLED]:
        plane.point(points[i], CENTRE, words[i])
    for i in rest[:: len(rest) // MAX_DOTS + 1]:
        plane.point(points[i], NEUTRAL, faint=True)
    return plane


def show_axes(context: ExploreContext) -> None:
    vectors, others = context.vectors, context.fallback_words
    *default, plotted = next(
        examples.known_examples(examples.AXES, vectors),
        [*([word] for word in examples.repeated(others, 4)), others],
    )
    with st.container(horizontal=True):
        asked_ends = [
            ask_words(label, name, examples.as_typed(words), width=120)
            for (name, label), words in zip(ENDS.items(), default, strict=True)
        ]
        asked = ask_words(tr("Words to plot"), "plot", examples.as_typed(plotted))
    ends, names = zip(*(_end(context, end) for end in asked_ends), strict=True)
    if not (words := _known(context, asked.words)):
        raise InputError("Type some words to plot that are in the vocabulary.")
    x, y = along_axis(vectors, words, ends[0], ends[1]), along_axis(vectors, words, ends[2], ends[3])
    left, right = st.columns([2, 1], gap="medium")
    with left:
        plane = _plane(words, np.column_stack([x, y]), (" → ".join(names[:2]), " → ".join(names[2:])))
        markup.show(plane.svg(), "axes", title=tr("Words on two semantic axes"))
        if len(words) > MAX_LABELLED:
            st.caption(
                tr(
                    "{drawn:,} of {total:,} words are drawn. The {named} furthest from the centre are "
                    "blue, and labelled where there is room.",
                    drawn=len(plane.marks),
                    total=len(words),
                    named=MAX_LABELLED,
                )
            )
    with right:
        st.write(shown(captions.about_axes(words, x, y)))
        columns = {
            tr("word"): words,
            tr("horizontal coordinate"): x.tolist(),
            tr("vertical coordinate"): y.tolist(),
        }
        title = tr("Coordinates on two semantic axes")
        long_table(columns, "coordinates", title, digits=captions.AXIS_DIGITS, height=340)
