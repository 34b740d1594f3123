"""How a classifier did: its curves, its confusions, and the baselines."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from embedcore.tasks.baselines import majority_accuracy, tfidf_accuracy
from embedcore.tasks.task import Task
from embedui.figures import charts
from embedui.figures.colours import NEUTRAL
from embedui.figures.tables import heatmap
from embedui.frame.literal import quoted
from embedui.frame.sections import section
from embedui.widgets import markup
from embedui.widgets.offer import offer
from embedui.widgets.task_data import describe
from embedui.work.keeping import kept
from embedui.work.tasks import QUICK_TOKENS
from embedui.work.waiting import Request, need

if TYPE_CHECKING:  # importing it loads torch
    from embedcore.tasks.classify import Classifier

MAX_CLASSES_SHOWN = 20
MISTAKES = 40


def _curve(classifier: Classifier, measure: str) -> None:
    curves = {"training": classifier.training, "validation": classifier.validation}
    series = {name: (np.arange(len(c.loss)), getattr(c, measure)) for name, c in curves.items() if c.loss}
    figure = charts.lines(series, "epoch", measure, 270, yaxis_tickformat=".0%" * (measure == "accuracy"))
    markup.chart(figure.add_vline(classifier.best_epoch, line={"dash": "dot", "color": NEUTRAL}), measure)


def _about_curves(classifier: Classifier) -> str:
    best = classifier.best_epoch
    if classifier.validation_accuracy is None:
        return "There are too few texts for a validation set, so the last epoch is kept."
    trained, validated = classifier.training.accuracy[best], classifier.validation_accuracy
    gap = ": the gap is what it has merely memorised" if trained > validated + 0.02 else ""
    return (
        f"Epoch {best} (dotted) did best on the validation texts, so it is kept. It gets {trained:.0%} of "
        f"the training texts right and {validated:.0%} of the validation texts{gap}."
    )


def _confusion(classifier: Classifier) -> None:
    confusion, classes = classifier.confusion, classifier.classes
    shown = np.sort(np.argsort(-confusion.sum(1), kind="stable")[:MAX_CLASSES_SHOWN])
    names = [classes[i][:24] for i in shown]
    st.markdown("**Confusion on the test texts**: true class by row, predicted by column.")
    cells = heatmap(confusion[np.ix_(shown, shown)], names, names, digits=0)
    markup.show(f'<div class="wv-large">{cells}</div>' if len(shown) <= 4 else cells, "confusion")
    wrong = confusion - np.diag(confusion.diagonal())
    true, taken = np.unravel_index(wrong.argmax(), wrong.shape)
    if wrong.any():
        st.write(
            f"The commonest mistake ({wrong.max():,}) takes {quoted(classes[true])} for "
            f"{quoted(classes[taken])}."
        )
    if len(shown) < len(classes):
        st.caption(f"The {len(shown)} largest of {len(classes):,} classes.")


def _baselines(task: Task, classifier: Classifier) -> None:
    quick = task.corpus.token_count < QUICK_TOKENS
    content = ("tfidf baseline", task.digest)
    request = Request(
        "Fitting TF-IDF",
        content,
        lambda job: tfidf_accuracy(task, job.report),
        "short" if quick else "long",
    )
    tfidf = kept(content, lambda: need(request), [task])
    ours = classifier.test_accuracy
    models = ["bag of vectors", "TF-IDF + logistic regression", "always the commonest class"]
    markup.table(
        {"model": models, "test accuracy": [ours, tfidf, majority_accuracy(task)]},
        "baselines",
        bars=["test accuracy"],
    )
    error = 196 * (ours * (1 - ours) / len(task.test)) ** 0.5
    gap = 100 * (ours - tfidf)
    standing = f"{abs(gap):.1f} points {'above' if gap > 0 else 'below'}" if gap else "level with"
    st.write(
        f"The bag of vectors scores **{ours:.1%}**, {standing} TF-IDF. With {len(task.test):,} test texts, "
        f"chance alone moves such a score by up to {error:.1f} points (95%)."
    )


def _mistakes(task: Task, classifier: Classifier) -> None:
    wrong = np.flatnonzero(classifier.predicted != task.labels[task.test])
    if len(wrong):
        chosen = np.random.default_rng(0).permutation(wrong)[:MISTAKES]
        with st.expander(f"Its mistakes ({len(chosen)} of {len(wrong):,})"):
            columns = {
                "test text": [" ".join(task.corpus.sentence(i))[:300] for i in task.test[chosen]],
                "true": [task.classes[label] for label in task.labels[task.test[chosen]]],
                "predicted": [task.classes[label] for label in classifier.predicted[chosen]],
            }
            markup.table(columns, "mistakes", height=300)


def show_results(task: Task, classifier: Classifier) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        for column, measure in zip(st.columns(2), ("accuracy", "loss"), strict=True):
            with column:
                _curve(classifier, measure)
        st.write(_about_curves(classifier))
        bag = r"\textstyle\sum_t E[t]"
        inner = bag if classifier.model.W_h is None else rf"\tanh(W_h {bag})"
        st.latex(rf"P(C \mid D) = \mathrm{{softmax}}(W_c {inner} + b)")
        describe(task)
        offer({f"Classifier · {task.name}": classifier.vectors}, "classifier")
    with right:
        with section():
            _baselines(task, classifier)
        _confusion(classifier)
    _mistakes(task, classifier)
