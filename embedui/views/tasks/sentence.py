"""One sentence through the classifier: each word's part, word order, and added neutral words."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from embedcore.experiments.probes import dilution, reorderings
from embedcore.tasks.datasets import TASKS
from embedcore.tasks.task import Task
from embedcore.text.tokenise import tokenise
from embedui.figures import charts
from embedui.figures.colours import ABOVE_ZERO, BELOW_ZERO, CENTRE, NEUTRAL
from embedui.frame import url
from embedui.frame.literal import escape, plain, quoted
from embedui.widgets import markup
from embedui.widgets.pickers import known_words

if TYPE_CHECKING:  # importing it loads torch
    from embedcore.tasks.classify import Classifier

MAX_WORDS = 60


def _contributions(classifier: Classifier, words: list[str], shares: np.ndarray, winner: int) -> None:
    name = classifier.classes[winner]
    figure = charts.bars(words, shares, "word", f"push towards {name[:16]}", 230, margin_t=10)
    colours = [f"rgb{ABOVE_ZERO if share > 0 else BELOW_ZERO}" for share in shares]
    places = list(range(len(words)))  # a repeated word gets a bar for each place
    figure.update_traces(x=places, marker_color=colours, hovertemplate="%{y:.3f}<extra></extra>")
    figure.update_xaxes(type="linear", tickvals=places, ticktext=[escape(word) for word in words], title=None)
    markup.chart(figure, "contributions")


def _about_contributions(classifier: Classifier, words: list[str], shares: np.ndarray, winner: int) -> str:
    against = f", and {quoted(words[shares.argmin()])} hardest against ({shares.min():+.2f})" * bool(
        shares.min() < 0
    )
    rule = (
        "The model is linear, so a word adds the same to the score in any sentence."
        if classifier.model.W_h is None
        else "With a hidden layer a word's push depends on the others: it is what the score loses without it."
    )
    return (
        f"It says **{plain(classifier.classes[winner])}**. {quoted(words[shares.argmax()])} pushes hardest "
        f"for that ({shares.max():+.2f}){against}. {rule}"
    )


def _word_order(classifier: Classifier, words: list[str], winner: int) -> None:
    st.subheader("Word order is lost", anchor=False)
    orders = reorderings(words)
    chances = [float(classifier.probabilities(order)[winner]) for order in orders.values()]
    texts = [" ".join(order) for order in orders.values()]
    columns = {"order": list(orders), "sentence": texts, f"P({classifier.classes[winner]})": chances}
    markup.table(columns, "orders", digits=4)
    st.write(
        f"The largest difference is {np.ptp(chances):.4f}: a sum is the same in any order, so “good, not "
        "bad” and “bad, not good” are one text to this model."
    )


def _neutral_words(classifier: Classifier, words: list[str], winner: int) -> None:
    st.subheader("Neutral words add noise", anchor=False)
    found = dilution(classifier, words)
    figure = charts.figure(
        [], "neutral words added", f"P({classifier.classes[winner][:16]})", 190, showlegend=False, margin_t=5
    )
    for draw in found.probability:
        figure.add_scatter(
            x=found.added,
            y=draw,
            mode="lines",
            line={"color": NEUTRAL, "width": 1},
            opacity=0.4,
            hoverinfo="skip",
        )
    figure.add_scatter(
        x=found.added, y=found.probability.mean(0), name="mean", line={"color": CENTRE, "width": 3}
    )
    markup.chart(figure.update_yaxes(range=[-0.03, 1.03]), "neutral")
    last = found.probability[:, -1]
    st.write(
        "Each grey line adds random words that lean little to any class "
        f"({plain(', '.join(found.neutral[:3]))}, …). After {found.added[-1]} of them the probability is "
        f"anywhere from {last.min():.2f} to {last.max():.2f}, and the answer has changed in "
        f"{found.changed[-1]:.0%} of the draws."
    )


def show_sentence(task: Task, classifier: Classifier) -> None:
    example = (
        TASKS[task.name].example if task.name in TASKS else " ".join(task.corpus.sentence(task.test[0])[:30])
    )
    words = tokenise(url.text("Sentence", "sentence", example, label_visibility="collapsed"))
    if len(words) > MAX_WORDS:
        st.caption(f"Only the first {MAX_WORDS} words are used.")
        words = words[:MAX_WORDS]
    shares, chances = classifier.contributions(words), classifier.probabilities(words)
    winner = int(chances.argmax())
    left, right = st.columns([2, 1], gap="medium")
    with left:
        _contributions(classifier, words, shares[:, winner], winner)
    with right:
        likeliest = np.argsort(-chances, kind="stable")[:4]
        columns = {
            "class": [classifier.classes[i] for i in likeliest],
            "probability": chances[likeliest].tolist(),
        }
        markup.table(columns, "probabilities", bars=["probability"])
        st.write(_about_contributions(classifier, words, shares[:, winner], winner))
        known_words(list(dict.fromkeys(words)), classifier.vectors)
    left, right = st.columns(2, gap="medium")
    with left:
        _word_order(classifier, words, winner)
    with right:
        _neutral_words(classifier, words, winner)
