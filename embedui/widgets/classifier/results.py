"""The baselines, the report for each class, and a confusion matrix that opens its texts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import streamlit as st

from embedcore.messages import msg, sentences
from embedcore.tasks.baselines import BASELINES, Baseline
from embedcore.tasks.classifier.report import class_report, confusion_matrix
from embedui.figures.numbers import fixed
from embedui.figures.tables import heatmap
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown, tr, tr_n
from embedui.jobs.request import job
from embedui.widgets import markup
from embedui.widgets.classifier import captions

MAX_CLASSES_SHOWN = 20
MAX_CHARS = 600  # of a text in a table
TEXTS_ON_A_PAGE = 50
CELL = ("true", "predicted", "listed")  # the URL parameters of the chosen cell
MODELS = {"ngrams": msg("n-gram SVM"), "bag": msg("bag of vectors")}


@dataclass(frozen=True)
class Tested:
    """The arrays have an entry for each test text, and hold positions in `classes`."""

    classes: Sequence[str]
    truth: np.ndarray
    predicted: np.ndarray
    texts: Sequence[str] = ()  # a saved classifier has none
    positions: Sequence[int] = ()  # of their documents

    @property
    def confusion(self) -> np.ndarray:
        return confusion_matrix(self.truth, self.predicted, len(self.classes))


def shortened(text: str) -> str:
    return text if len(text) <= MAX_CHARS else text[:MAX_CHARS] + "…"


def show_baselines(model: str, tested: Tested, baseline: Baseline, majority: float) -> None:
    ours, theirs = tested.predicted == tested.truth, baseline.predicted == tested.truth
    accuracy = tr("test accuracy")
    columns = {
        tr("model"): [MODELS[model], BASELINES[baseline.name], tr("always the commonest class")],
        accuracy: [ours.mean(), theirs.mean(), majority],
    }
    markup.table(columns, "baselines", bars=[accuracy], title=tr("The classifier beside two baselines"))
    st.write(shown(sentences(captions.about_accuracy(ours), captions.about_baseline(ours, theirs))))


report_of = job(inline=True)(class_report)


def _signed(value: float) -> str:
    text = fixed(value, 3)
    return text.replace("-", "−") if text.startswith("-") else f"+{text}"


def show_report(tested: Tested, baseline: Baseline) -> None:
    report = await_result(
        report_of(tested.truth, tested.predicted, baseline.predicted, range(len(tested.classes)))
    )
    report = report[report.support > 0]
    interval = tr("95% interval")
    columns = {
        tr("class"): [tested.classes[i] for i in report.index],
        tr("test texts"): report.support.tolist(),
        tr("precision"): report.precision.tolist(),
        tr("recall"): report.recall.tolist(),
        "F1": report.f1.tolist(),
        tr("baseline precision"): report.baseline_precision.tolist(),
        tr("baseline recall"): report.baseline_recall.tolist(),
        tr("baseline F1"): report.baseline_f1.tolist(),
        tr("F1 − baseline F1"): report.difference.tolist(),
        interval: [
            tr("{low} to {high}", low=_signed(low), high=_signed(high))
            for low, high in zip(report.low, report.high, strict=True)
        ],
    }
    title = tr("Precision, recall and F1 for each class, beside the baseline's")
    st.markdown(f"**{title}**")
    markup.long_table(columns, "report", title, height=420, written=[interval])
    st.write(shown(captions.about_report(report.low.to_numpy(), report.high.to_numpy(), len(tested.classes))))


def _usual_cell(confusion: np.ndarray) -> tuple[int, int]:
    """The commonest mistake, or else the largest cell."""
    wrong = confusion - np.diag(confusion.diagonal())
    return divmod(int((wrong if wrong.any() else confusion).argmax()), len(confusion))


def _chosen_cell(confusion: np.ndarray) -> tuple[int, int]:
    (true, predicted), classes = _usual_cell(confusion), range(len(confusion))
    return url.get_choice("true", classes, true), url.get_choice("predicted", classes, predicted)


def show_confusion(tested: Tested) -> None:
    confusion, classes = tested.confusion, tested.classes
    largest = np.sort(np.argsort(-confusion.sum(1), kind="stable")[:MAX_CLASSES_SHOWN]).tolist()
    names, counts = [classes[i] for i in largest], confusion[np.ix_(largest, largest)]
    chosen = _chosen_cell(confusion) if tested.texts else None

    def clickable(i: int, j: int) -> str:
        return f'data-pick="{largest[i]} {largest[j]}" tabindex="0"' if chosen and counts[i, j] else ""

    def choose(cell: str) -> None:
        true, _, predicted = cell.partition(" ")
        url.put(true=true, predicted=predicted, listed=None)

    is_drawn = chosen and set(chosen) <= set(largest)
    outlined = [(largest.index(chosen[0]), largest.index(chosen[1]))] if chosen and is_drawn else []
    cells = heatmap(counts, names, names, digits=0, outlined=outlined, cell=clickable)
    st.markdown(tr("**Confusion matrix of the test texts**: true class by row, predicted class by column."))
    markup.show(
        f'<div class="wv-large">{cells}</div>' if len(largest) <= 4 else cells,
        "confusion",
        choose,
        title=tr("Confusion matrix of the test texts: true class by row, predicted class by column"),
    )
    hint = msg("Click a cell to read its texts.") if chosen else None
    st.write(shown(sentences(captions.about_mistakes(confusion, classes), hint)))
    if len(largest) < len(classes):
        st.caption(
            tr(
                "The matrix shows the {drawn} largest of {classes:,} classes.",
                drawn=len(largest),
                classes=len(classes),
            )
        )


def show_cell(tested: Tested) -> None:
    """The texts of the chosen cell. The lists reach the classes that the matrix leaves out, too."""
    usual, classes = _usual_cell(tested.confusion), dict(enumerate(tested.classes))
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        true = url.select(msg("True class"), "true", classes, usual[0], ["listed"], width=200)
        predicted = url.select(msg("Predicted class"), "predicted", classes, usual[1], ["listed"], width=200)
    if not (found := np.flatnonzero((tested.truth == true) & (tested.predicted == predicted)).tolist()):
        st.write(tr("No test text is in this cell."))
        return
    with row:
        pages = -(-len(found) // TEXTS_ON_A_PAGE)
        page = url.number(msg("Page"), "listed", 1, 1, pages, width=130) if pages > 1 else 1
    listed = found[(page - 1) * TEXTS_ON_A_PAGE :][:TEXTS_ON_A_PAGE]
    columns = {tr("position"): [str(tested.positions[i]) for i in listed]} if tested.positions else {}
    heading = tr_n("{count:,} test text in this cell", "{count:,} test texts in this cell", len(found))
    columns[heading] = [shortened(tested.texts[i]) for i in listed]
    title = tr(
        "Test texts of “{true}”, classified as “{taken}”", true=classes[true], taken=classes[predicted]
    )
    markup.table(columns, "cell", height=300, title=title)
