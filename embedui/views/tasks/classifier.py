"""The classifier: its settings, learning curves, confusion matrix and baselines."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from embedcore.messages import msg, sentences
from embedcore.tasks.baselines import majority_accuracy, stronger
from embedcore.tasks.settings import COMBINATIONS, COMBINE, HIDDEN_BIAS, ClassifierSettings
from embedcore.tasks.task import Task
from embedui.figures import charts
from embedui.figures.colours import NEUTRAL
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.tasks import fit_classifier, fit_tfidf_baseline, need_pretrained
from embedui.session.vectors_ref import VectorsRef
from embedui.views.tasks import captions
from embedui.widgets import markup
from embedui.widgets.classifier import results
from embedui.widgets.exports import offer_vectors
from embedui.widgets.pickers import select_fitted, vector_options
from embedui.widgets.task_controls import describe, training_settings, unseen_toggle

if TYPE_CHECKING:
    from embedcore.models.classifier import BagClassifier
    from embedcore.tasks.classifier_training import Classifier

RANDOM = "random"


@dataclass(frozen=True)
class ClassifierSetup:
    settings: ClassifierSettings
    start: VectorsRef | None
    unseen: bool

    def need(self, task: Task) -> Classifier:
        start = need_pretrained(self.start, task, self.unseen) if self.start else None
        label = msg("Training the classifier on {task}", task=task.name)
        return await_result(fit_classifier(label, task, self.settings, start))


def pick_setup(task: str) -> ClassifierSetup:
    default = ClassifierSettings()
    deep = (
        url.switch(tr("Model"), "model", {"linear": tr("Linear"), "hidden": tr("Hidden layer")}) == "hidden"
    )
    options = {RANDOM: tr("Random vectors")} | vector_options([url.get("start")])
    start = select_fitted(tr("Start from"), "start", options, width=230)
    freeze = start != RANDOM and url.toggle(tr("Frozen"), "freeze")
    with st.popover(tr("Settings")):
        combine = url.switch(COMBINE.label, "combine", COMBINATIONS, help=COMBINE.about)
        hidden = url.number(tr("Hidden units"), "units", 50, 1, 500) if deep else 0
        hidden_bias = deep and url.toggle(HIDDEN_BIAS.label, "hidden_bias", help=HIDDEN_BIAS.about)
        given = training_settings(default, with_dim=start == RANDOM)
        unseen = start != RANDOM and unseen_toggle(task)
    settings = ClassifierSettings(
        hidden=hidden, freeze=freeze, combine=combine, hidden_bias=hidden_bias, **given
    )
    return ClassifierSetup(settings, None if start == RANDOM else VectorsRef(start), unseen)


MEASURES = {"accuracy": msg("accuracy"), "loss": msg("loss")}


def _curve(classifier: Classifier, measure: str) -> None:
    curves = {tr("training"): classifier.training, tr("validation"): classifier.validation}
    series = {name: (np.arange(len(c.loss)), getattr(c, measure)) for name, c in curves.items() if c.loss}
    figure = charts.lines(
        series, tr("epoch"), MEASURES[measure], 270, yaxis_tickformat=".0%" * (measure == "accuracy")
    )
    markup.chart(
        figure.update_yaxes(rangemode="nonnegative").add_vline(
            classifier.best_epoch, line={"dash": "dot", "color": NEUTRAL}
        ),
        measure,
        title=tr("The classifier's {measure} by epoch", measure=MEASURES[measure]),
        legend={NEUTRAL: tr("the best epoch")},
    )


def _about_curves(task: Task, classifier: Classifier) -> str:
    best = classifier.best_epoch
    return sentences(
        captions.about_epoch(classifier.validation.accuracy, best),
        captions.about_overfitting(
            classifier.training.accuracy[best], classifier.validation_accuracy, len(task.validation)
        ),
    )


def _equation(model: BagClassifier) -> str:
    inner = r"\textstyle" + r"\frac{1}{N}" * model.mean + r"\sum_t E[t]"
    if model.W_h is not None:
        inner = rf"\tanh(W_h {inner}{' + b_h' * (model.b_h is not None)})"
    return rf"P(C \mid D) = \mathrm{{softmax}}(W_c {inner} + b)"


def _about_symbols(model: BagClassifier) -> str:
    return sentences(
        msg(
            "$P(C \\mid D)$ is the probability of class $C$ for the text $D$, and $E[t]$ is the word vector "
            "(embedding) of its token $t$. $W_c$ and $b$ are the classifier's weights and bias."
        ),
        msg("$N$ is the number of tokens.") if model.mean else None,
        msg("The subscript $h$ marks the hidden layer's parameters.") if model.W_h is not None else None,
    )


def show_results(task: Task, classifier: Classifier) -> None:
    texts = [task.texts[i] for i in task.test.tolist()]
    tested, baseline = results.Tested(task.classes, task.labels[task.test], classifier.predicted, texts), None
    left, right = st.columns([3, 2], gap="medium")
    with left:
        for column, measure in zip(st.columns(2), MEASURES, strict=True):
            with column:
                _curve(classifier, measure)
        st.write(shown(_about_curves(task, classifier)))
        st.latex(_equation(classifier.model))
        st.caption(shown(_about_symbols(classifier.model)))
        describe(task)
        offer_vectors({msg("Classifier · {task}", task=task.name): classifier.vectors}, "classifier")
    with right:
        with section():
            baseline = stronger(await_result(fit_tfidf_baseline(task)), tested.truth)
            results.show_baselines("bag", tested, baseline, majority_accuracy(task))
        results.show_confusion(tested)
        results.show_cell(tested)
    if baseline:
        results.show_report(tested, baseline)
