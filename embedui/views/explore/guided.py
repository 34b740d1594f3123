"""The explorations that CS224n sets: word senses, antonyms, a failing analogy, and bias (WEAT)."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.errors import InputError
from embedcore.evaluation.bias import Association
from embedcore.maps.clusters import clusters
from embedcore.messages import msg
from embedcore.vectors.queries import TIE, NoAnswer, rank_neighbours, require_structure
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.colours import CENTRE, NEGATIVE, NEUTRAL, OUTSIDE
from embedui.figures.tables import heatmap
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain, quoted
from embedui.frame.language import shown, tr
from embedui.jobs.request import job
from embedui.queries.explore import run_weat
from embedui.views.explore import captions, examples, queries
from embedui.views.explore.context import FALLBACK_NOTE, ExploreContext
from embedui.widgets import markup
from embedui.widgets.pickers import known_words
from embedui.widgets.word_lists import ask_words

LISTS = {
    "x": msg("Target words X"),
    "y": msg("Target words Y"),
    "male": msg("Attribute words A"),
    "female": msg("Attribute words B"),
}
MAX_BARS = 60


def _permutations_chart(result: Association) -> go.Figure:
    tests = {NEUTRAL: result.targets, NEGATIVE: result.attributes}
    edges = np.histogram_bin_edges(np.concatenate([test.splits for test in tests.values()]), 40)
    figure = charts.figure(
        [], tr("difference between X and Y"), tr("share of permutations"), 190, bargap=0.05, margin_t=5
    )
    for colour, test in tests.items():
        shares = np.histogram(test.splits, edges)[0] / len(test.splits)
        figure.add_bar(x=(edges[1:] + edges[:-1]) / 2, y=shares, marker={"color": colour, "opacity": 0.6})
    observed = result.targets.difference
    figure.update_layout(barmode="overlay", showlegend=False).add_vline(
        observed, line={"color": CENTRE, "width": 3}
    )
    return figure.add_vline(-observed, line={"color": CENTRE, "width": 1.5, "dash": "dot"})


def show_bias(context: ExploreContext) -> None:
    vectors, others = context.vectors, context.fallback_words
    start = next(examples.known_examples(examples.ASSOCIATIONS, vectors), None)
    default = start or [others[2::2], others[3::2], others[:1], others[1:2]]
    with st.container(horizontal=True):
        asked = [
            ask_words(label, name, examples.as_typed(words))
            for (name, label), words in zip(LISTS.items(), default, strict=True)
        ]
    typed = [given.words for given in asked]
    known = set(known_words([word for words in typed for word in words], vectors))
    x, y, a, b = (context.distinct([word for word in words if word in known]) for words in typed)
    result = await_result(run_weat(vectors, x, y, a, b))
    if not start and typed == default:
        st.caption(shown(FALLBACK_NOTE))
    left, right = st.columns([3, 2], gap="medium")
    with left:
        order, words = np.argsort(-result.leanings), [*x, *y]
        if len(order) > MAX_BARS:
            order = np.concatenate([order[: MAX_BARS // 2], order[-MAX_BARS // 2 :]])
        leaning = tr("association: “{a}” (+) or “{b}” (−)", a=asked[2].name or a[0], b=asked[3].name or b[0])
        figure = charts.bars([words[i] for i in order], result.leanings[order], "", leaning, 330)
        markup.chart(
            figure.update_traces(marker_color=[CENTRE if i < len(x) else OUTSIDE for i in order]),
            "leanings",
            title=tr("The association of each target word"),
            legend={CENTRE: tr("target list X"), OUTSIDE: tr("target list Y")},
        )
        if len(order) < len(words):
            st.caption(
                tr(
                    "The bars are the {each} words at each extreme. The test uses all {total:,}.",
                    each=MAX_BARS // 2,
                    total=len(words),
                )
            )
        st.caption(
            tr(
                "Each bar is a word's mean cosine to A minus its mean cosine to B. :blue[**X**] and "
                ":orange[**Y**] are the two target lists. The test is the Word Embedding Association "
                "Test (WEAT; Caliskan, Bryson and Narayanan, 2017), with a two-sided p. The default "
                "lists are model-written."
            )
        )
    with right:
        markup.chart(
            _permutations_chart(result),
            "splits",
            title=tr("The observed difference and its null distributions"),
            legend={
                CENTRE: tr("observed difference (dotted: its negative)"),
                NEUTRAL: tr("targets permuted"),
                NEGATIVE: tr("attributes permuted"),
            },
        )
        st.caption(
            tr(
                ":blue[**Blue**] is the observed difference. The null distributions come from "
                "{targets:,} permutations of the targets (grey), and {attributes:,} of the attributes "
                "(:violet[**violet**]).",
                targets=len(result.targets.splits),
                attributes=len(result.attributes.splits),
            )
        )
        st.write(shown(captions.about_association(result, context.from_text)))


@job(msg("Clustering the neighbours"))
def _cluster_neighbours(vectors: Vectors, nearest: list[str]) -> list[str]:
    return clusters(vectors, nearest, 2)


def _two_senses(context: ExploreContext) -> None:
    vectors = context.vectors
    default, *more = [word for word in examples.AMBIGUOUS if word in vectors] or context.fallback_words[:1]
    hint = tr("Try {words}.", words=more) if more else None
    (word,) = context.checked([url.text(tr("Word"), "ambiguous", default, width=250, help=hint)])
    require_structure(vectors)
    nearest = [found for found, cosine in vectors.neighbours(word, 12) if cosine > TIE]
    if len(nearest) < 2:
        raise NoAnswer(msg("{word!r} has too few neighbours to cluster into senses.", word=word))
    names = await_result(_cluster_neighbours(vectors, nearest))
    groups = [
        [found for found, name in zip(nearest, names, strict=True) if name == group]
        for group in dict.fromkeys(names)
    ]
    words, split = [found for group in groups for found in group], len(groups[0])
    cosines = vectors.cosine_table([vectors.row(found) for found in words])
    left, right = st.columns([3, 2], gap="medium")
    with left:
        colours = {i: CENTRE if i < split else OUTSIDE for i in range(len(words))}
        markup.show(
            heatmap(cosines, words, words, digits=1, largest=1, colours=colours),
            "senses",
            title=tr("Cosines between the neighbours of “{word}”", word=word),
        )
    with right:
        st.write(tr("The nearest neighbours of {word}, clustered by k-means:", word=quoted(word)))
        st.write(
            "\n".join(
                tr("- :{colour}[{words}]", colour=colour, words=[plain(found) for found in group])
                for colour, group in zip(("blue", "orange"), groups, strict=False)
            )
        )
        st.write(shown(captions.about_sense_clusters(cosines, split)))
        st.write(
            tr(
                "A static embedding gives a word one vector, however many senses it has, so a common "
                "sense can hide a rare one. Try to find a word whose neighbours show only one of its "
                "senses."
            )
        )


def _antonym(context: ExploreContext) -> None:
    vectors = context.vectors
    known = {word: others for word, *others in examples.single_words(examples.OPPOSITES, vectors)}
    labels = {"synonym": tr("A synonym"), "antonym": tr("An antonym")}
    with st.container(horizontal=True):
        typed = url.text(tr("Word"), "base", next(iter(known), context.fallback_words[0]), width=200)
        others = [
            url.text(label, name, default, width=200)
            for (name, label), default in zip(labels.items(), known.get(typed.lower(), ["", ""]), strict=True)
        ]
    (word,) = context.checked([typed])
    ranking = rank_neighbours(vectors, word)
    left, right = st.columns([3, 2], gap="medium")
    with right:
        markup.neighbour_table(vectors.neighbours(word), "neighbours", word=word)
    if not all(others):
        left.info(tr("Type a synonym and an antonym of {word}, to see which is nearer.", word=quoted(word)))
        return
    synonym, antonym = others = context.checked(others)
    if len({word, synonym, antonym}) < 3:
        raise InputError("The word, its synonym and its antonym must be three different words.")
    with left:
        columns = {
            tr("relation"): [tr("synonym"), tr("antonym")],
            tr("word"): others,
            tr("cosine"): [ranking.score(other) for other in others],
            tr("rank as a neighbour"): [ranking.rank(other) for other in others],
        }
        markup.table(
            columns,
            "opposites",
            bars=[tr("cosine")],
            title=tr("A synonym and an antonym of “{word}”", word=word),
        )
        st.write(shown(captions.about_opposites(word, synonym, antonym, ranking, context.from_text)))


EXPLORATIONS = {
    "senses": (msg("A word with two senses"), _two_senses),
    "antonym": (msg("An antonym nearer than a synonym"), _antonym),
    "fails": (msg("An analogy that fails"), queries.show_failing_analogy),
    "bias": (msg("Bias"), show_bias),
}


def show_guided(context: ExploreContext) -> None:
    labels = {name: label for name, (label, _) in EXPLORATIONS.items()}
    name = url.switch(
        tr("Exploration"), "start", labels, resets=["a", "b", "c", "expected"], label_visibility="collapsed"
    )
    EXPLORATIONS[name][1](context)
