"""The explorations that CS224n sets, each opening on a worked start."""

import numpy as np
import streamlit as st

from embedcore.errors import InputError
from embedcore.maps.clusters import clusters
from embedcore.vectors.queries import Ranking, require_structure
from embedui.figures.colours import CENTRE, OUTSIDE
from embedui.figures.tables import heatmap
from embedui.frame import url
from embedui.frame.literal import plain, quoted
from embedui.views.explore import directions, queries
from embedui.widgets import markup
from embedui.work.choices import Choice
from embedui.work.waiting import compute

STARTS = {
    "senses": "A word with two senses",
    "antonym": "An antonym nearer than a synonym",
    "fails": "An analogy that fails",
    "bias": "Bias",
}


def _two_senses(choice: Choice) -> None:
    word = url.text(
        "Word",
        "ambiguous",
        queries.usual_words(choice, ("bass",))[0],
        width=250,
        help="Try seal, bat, spring or pitch.",
    )
    vectors = queries.checked_vectors(choice, [word])
    require_structure(vectors)
    nearest = [found for found, _ in vectors.neighbours(word, 12)]
    if len(nearest) < 2:
        raise InputError(f"{word!r} has too few neighbours to sort into senses.")
    names = compute("Sorting the neighbours", clusters, vectors, nearest, 2)
    groups = [
        [found for found, name in zip(nearest, names, strict=True) if name == group]
        for group in dict.fromkeys(names)
    ]
    words, split = [found for group in groups for found in group], len(groups[0])
    cosines = vectors.cosine_table([vectors.row(found) for found in words])
    left, right = st.columns([3, 2], gap="medium")
    with left:
        markup.show(
            heatmap(
                cosines,
                words,
                words,
                digits=1,
                largest=1,
                colours={i: CENTRE if i < split else OUTSIDE for i in range(len(words))},
            ),
            "senses",
        )
    with right:
        st.write(f"The nearest words of {quoted(word)}, sorted into two groups by k-means:")
        st.write(
            "\n".join(
                f"- :{colour}[{plain(', '.join(group))}]"
                for colour, group in zip(("blue", "orange"), groups, strict=False)
            )
        )
        if len(groups) == 2:
            same = np.equal.outer(*[np.arange(len(words)) < split] * 2)
            within = cosines[same & ~np.eye(len(words), dtype=bool)]
            inside = f", against **{within.mean():.2f}** within them" if within.size else ""
            st.write(f"Between the groups the mean cosine is **{cosines[~same].mean():.2f}**{inside}.")
        st.write(
            "A word gets one vector, a blend of its senses. Two red blocks mean two senses; often the "
            "commoner sense hides the other. Find a word where it does."
        )


def _antonym(choice: Choice) -> None:
    labels = {"base": "Word", "synonym": "A synonym", "antonym": "An antonym"}
    usual = queries.usual_words(choice, ("positive", "favorable", "negative"))
    with st.container(horizontal=True):
        word, synonym, antonym = (
            url.text(label, name, default, width=200)
            for (name, label), default in zip(labels.items(), usual, strict=True)
        )
    vectors = queries.checked_vectors(choice, [word, synonym, antonym])
    require_structure(vectors)
    ranking = Ranking(vectors, vectors.cosines_to(vectors.vector(word)), [vectors.row(word)])
    cosines = [vectors.similarity(word, other) for other in (synonym, antonym)]
    left, right = st.columns([3, 2], gap="medium")
    with left:
        markup.table(
            {
                "": ["synonym", "antonym"],
                "word": [synonym, antonym],
                "cosine": cosines,
                "rank as a neighbour": [ranking.rank(synonym), ranking.rank(antonym)],
            },
            "opposites",
            bars=["cosine"],
        )
        st.write(
            f"The **{'antonym' if cosines[1] > cosines[0] else 'synonym'}** is nearer to {quoted(word)}. "
            "Opposites fit the same "
            "sentences, and sentences are all that the model sees. Vectors trained for sentiment, on the "
            "Tasks page, pull them apart."
        )
    with right:
        markup.neighbour_table(vectors.neighbours(word), "neighbours")


def _failing_analogy(choice: Choice) -> None:
    st.write(
        "An analogy needs its relation to recur in the text. A dictionary names each capital once or twice, "
        "which is too little to learn a direction from."
    )
    queries.analogy(choice, ("france", "paris", "italy", "rome"))


def guided(choice: Choice) -> None:
    shows = dict(zip(STARTS, (_two_senses, _antonym, _failing_analogy, directions.bias), strict=True))
    shows[
        url.switch(
            "Exploration", "start", STARTS, resets=["a", "b", "c", "expected"], label_visibility="collapsed"
        )
    ](choice)
