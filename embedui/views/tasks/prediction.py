"""One prediction: each word's contribution, word order, and added neutral words."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from embedcore.experiments.probes import dilution, reorderings
from embedcore.messages import sentences
from embedcore.tasks.builtin import TASKS
from embedcore.tasks.task import Task
from embedui.figures import charts
from embedui.figures.colours import ABOVE_ZERO, BELOW_ZERO, CENTRE, NEUTRAL
from embedui.frame import url
from embedui.frame.escaping import escape, plain
from embedui.frame.language import shown, tr
from embedui.views.tasks import captions
from embedui.widgets import markup
from embedui.widgets.pickers import known_words

if TYPE_CHECKING:  # importing it loads torch
    from embedcore.tasks.classifier_training import Classifier

MAX_WORDS = 60


def _contributions(classifier: Classifier, words: list[str], shares: np.ndarray, winner: int) -> None:
    """A bar for each word, and a last one for the bias."""
    words, contributions = [*words, tr("(bias)")], np.append(shares, classifier.bias[winner])
    towards = tr("contribution to {label}", label=classifier.classes[winner])
    figure = charts.bars(words, contributions, "", towards, 230, margin_t=10)
    colours = [*(f"rgb{ABOVE_ZERO if share > 0 else BELOW_ZERO}" for share in shares), NEUTRAL]
    places = list(range(len(words)))  # a repeated word gets a bar for each place
    figure.update_traces(x=places, marker_color=colours, hovertemplate="%{y:.3f}<extra></extra>")
    figure.update_xaxes(type="linear", tickvals=places, ticktext=[escape(word) for word in words], title=None)
    markup.chart(
        figure,
        "contributions",
        title=tr("Each word's contribution to the score of {label}", label=classifier.classes[winner]),
    )


def _about_contributions(classifier: Classifier, words: list[str], shares: np.ndarray, winner: int) -> str:
    if classifier.model.W_h is None:
        rule = sentences(
            captions.about_bias(classifier.classes, shares, classifier.bias),
            captions.about_linear_model(classifier.model.mean),
        )
    else:
        rule = captions.about_hidden_layer(classifier.bias[winner])
    return sentences(captions.about_words(words, shares[:, winner]), rule)


def _word_order(classifier: Classifier, words: list[str], winner: int) -> None:
    st.header(tr("Word order is lost"), anchor=False)
    orders = reorderings(words)
    probabilities = [float(classifier.probabilities(order)[winner]) for order in orders.values()]
    columns = {
        tr("word order"): list(orders),
        tr("sentence"): [" ".join(order) for order in orders.values()],
        tr("P({label})", label=classifier.classes[winner]): probabilities,
    }
    markup.table(columns, "orders", digits=4, title=tr("The same words in other orders"))
    st.write(shown(captions.about_order(words, probabilities)))


def _neutral_words(classifier: Classifier, words: list[str], winner: int) -> None:
    st.header(tr("Adding neutral words"), anchor=False)
    found = dilution(classifier, words)
    chance = tr("P({label})", label=classifier.classes[winner])
    figure = charts.figure([], tr("neutral words added"), chance, 190, showlegend=False, margin_t=5)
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
        x=found.added, y=found.probability.mean(0), name=tr("mean"), line={"color": CENTRE, "width": 3}
    )
    markup.chart(
        figure.update_yaxes(range=[-0.03, 1.03]),
        "neutral",
        title=tr("The probability as neutral words are added"),
    )
    st.write(shown(captions.about_dilution(found)))


def show_prediction(task: Task, classifier: Classifier) -> None:
    example = (
        TASKS[task.name].example if task.name in TASKS else " ".join(task.corpus.sentence(task.test[0])[:30])
    )
    words = task.corpus.tokenise(url.text(tr("Sentence"), "sentence", example, label_visibility="collapsed"))
    if len(words) > MAX_WORDS:
        st.caption(tr("Only the first {most} words are used.", most=MAX_WORDS))
        words = words[:MAX_WORDS]
    shares, probabilities = classifier.contributions(words), classifier.probabilities(words)
    winner = int(probabilities.argmax())
    left, right = st.columns([2, 1], gap="medium")
    with left:
        _contributions(classifier, words, shares[:, winner], winner)
    with right:
        likeliest = np.argsort(-probabilities, kind="stable")[:4]
        columns = {
            tr("class"): [classifier.classes[i] for i in likeliest],
            tr("probability"): probabilities[likeliest].tolist(),
        }
        markup.table(columns, "probabilities", bars=[tr("probability")], title=tr("The likeliest classes"))
        answer = captions.about_answer(classifier.classes, probabilities)
        st.write(shown(sentences(answer, _about_contributions(classifier, words, shares, winner))))
        known = known_words(list(dict.fromkeys(words)), classifier.vectors)
        if unused := [plain(word) for word in known if not classifier.vectors[word].any()]:
            st.caption(tr("The frozen vectors lack these words, so they add nothing: {words}", words=unused))
    left, right = st.columns(2, gap="medium")
    with left:
        _word_order(classifier, words, winner)
    with right:
        _neutral_words(classifier, words, winner)
