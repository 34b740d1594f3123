"""The explorations that CS224n sets: word senses, antonyms and a failing analogy. Bias has its own page."""

import streamlit as st

from embedcore.errors import InputError
from embedcore.maps.clusters import clusters
from embedcore.messages import msg
from embedcore.vectors.queries import TIE, NoAnswer, rank_neighbours, require_structure
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import CENTRE, OUTSIDE
from embedui.figures.tables import heatmap
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain, quoted
from embedui.frame.language import shown, tr
from embedui.frame.navigation import link
from embedui.jobs.request import job
from embedui.views.explore import captions, examples, queries
from embedui.views.explore.context import ExploreContext
from embedui.widgets import markup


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
}


def show_guided(context: ExploreContext) -> None:
    labels = {name: label for name, (label, _) in EXPLORATIONS.items()}
    with st.container(horizontal=True, vertical_alignment="center"):
        name = url.switch(
            tr("Exploration"),
            "start",
            labels,
            resets=["a", "b", "c", "expected"],
            label_visibility="collapsed",
        )
        link("bias", vectors=context.ref.id)
    EXPLORATIONS[name][1](context)
