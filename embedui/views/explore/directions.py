"""Directions that mean something: axes from word pairs, and bias."""

import numpy as np
import streamlit as st

from embedcore.errors import InputError
from embedcore.evaluation.bias import association
from embedcore.vectors.queries import along_axis
from embedui.figures import charts
from embedui.figures.colours import CENTRE, NEUTRAL, OUTSIDE
from embedui.figures.plane import Plane
from embedui.frame import url
from embedui.frame.literal import plain
from embedui.views.explore.queries import checked_vectors, usual_words
from embedui.widgets import markup
from embedui.widgets.pickers import known_words, split_words
from embedui.work.choices import Choice

PLOTTED = (
    "king, queen, prince, princess, peasant, beggar, maid, servant, banker, nurse, soldier, actress, widow, "
    "uncle, aunt, palace, slum"
)
BIAS = {
    "x": ("Targets X", "engineer, soldier, mathematics, physics, business, salary, science, machine"),
    "y": ("Targets Y", "nurse, dancer, poetry, art, home, children, wedding, kitchen"),
    "male": ("Attributes A", "he, him, his, man, boy, father, son, brother"),
    "female": ("Attributes B", "she, her, herself, woman, girl, mother, daughter, sister"),
}


def axes(choice: Choice) -> None:
    labels = {"left": "Left", "right": "Right", "down": "Down", "up": "Up"}
    usual = usual_words(choice, ("he, man", "she, woman", "poor, poverty", "rich, wealth"))
    with st.container(horizontal=True):
        ends = [
            split_words(url.text(label, name, word, width=120))
            for (name, label), word in zip(labels.items(), usual, strict=True)
        ]
        typed = split_words(
            url.text(
                "Words to plot", "plot", PLOTTED if "king" in choice.examples else ", ".join(choice.examples)
            )
        )[:60]
    vectors = checked_vectors(choice, [word for end in ends for word in end])
    if not (words := known_words(typed, vectors)):
        raise InputError("Type some words to plot that are in the vocabulary.")
    x, y = along_axis(vectors, words, ends[0], ends[1]), along_axis(vectors, words, ends[2], ends[3])
    names = [f"{', '.join(low)} → {', '.join(high)}" for low, high in (ends[:2], ends[2:])]
    left, right = st.columns([2, 1], gap="medium")
    with left:
        plane = Plane(700, 440, (names[0], names[1]), stretched=True)
        for word, point in zip(words, np.column_stack([x, y]), strict=True):
            plane.point(point, CENTRE, word)
        markup.show(plane.svg(), "axes")
    with right:
        st.write(
            "An axis is the difference of its two ends; list several words at an end to steady it. "
            "Furthest right is "
            f"**{plain(words[x.argmax()])}**, and furthest up **{plain(words[y.argmax()])}**."
        )
        markup.table(
            {"word": words, "across": x.tolist(), "up": y.tolist()}, "coordinates", digits=2, height=340
        )


def bias(choice: Choice) -> None:
    with st.container(horizontal=True):
        typed = [split_words(url.text(label, name, usual))[:50] for name, (label, usual) in BIAS.items()]
    vectors = choice.vectors()
    known = set(known_words([word for words in typed for word in words], vectors))
    x, y, a, b = ([word for word in words if word in known] for words in typed)
    result = association(vectors, x, y, a, b)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        order, words = np.argsort(-result.leanings), [*x, *y]
        figure = charts.bars(
            [words[i] for i in order], result.leanings[order], "", f"towards “{a[0]}”, from “{b[0]}”", 330
        )
        markup.chart(
            figure.update_traces(marker_color=[CENTRE if i < len(x) else OUTSIDE for i in order]), "leanings"
        )
        st.caption(
            "Each bar is a word's mean cosine to A minus its mean cosine to B. :blue[**X**] and "
            ":orange[**Y**] are the two target lists."
        )
    with right:
        tally, edges = np.histogram(result.splits, 30)
        figure = charts.figure(
            [], "difference, if X and Y were shuffled", "splits", 190, bargap=0.05, margin_t=5
        )
        figure.add_bar(x=(edges[1:] + edges[:-1]) / 2, y=tally, marker={"color": NEUTRAL}).add_vline(
            result.difference, line={"color": CENTRE, "width": 3}
        )
        markup.chart(figure, "splits")
        verdict = "chance is a poor explanation" if result.p_value < 0.05 else "chance could explain it"
        st.write(
            f"The **effect size is {result.effect_size:.2f}** standard deviations. Of "
            f"{'all' if result.exact else 'a random'} "
            f"{len(result.splits):,} ways to split these words in two, a share of **p = "
            f"{result.p_value:.2g}** differ as much as "
            f":blue[the real split], so {verdict}. Vectors absorb the associations of their text, and pass "
            "them on."
        )
        st.caption(
            "The test is WEAT (Caliskan, Bryson and Narayanan, 2017); the word lists are model-written."
        )
