"""A classifier for a column of the corpus, or a saved one: its report, suspect labels, and new texts."""

from __future__ import annotations

from functools import partial

import numpy as np
import streamlit as st

from embedcore.datasets.wordnet_categories import with_title
from embedcore.errors import Unsuited
from embedcore.messages import msg, sentences
from embedcore.tasks.classifier.labelling import Rows, read_rows
from embedcore.tasks.splits import read_sizes
from embedcore.text.corpus import Corpus
from embedui.frame import lazy_containers, url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import NotReady
from embedui.jobs.request import Request
from embedui.queries import classifier as jobs
from embedui.queries.classifier import Sets, Trained
from embedui.views.documents import classifier_captions as captions
from embedui.views.documents import columns
from embedui.widgets import markup, uploads
from embedui.widgets.buttons import download_button
from embedui.widgets.classifier import results
from embedui.widgets.classifier.results import CELL, MODELS, shortened
from embedui.widgets.exports import file_stem
from embedui.widgets.task_controls import about_sets, split_box

SOURCES = {"train": msg("Train on this corpus"), "load": msg("Load a saved one")}
PARTS = {"report": msg("Test results"), "suspects": msg("Suspect labels"), "predict": msg("Label new texts")}
INPUTS = {"typed": msg("Typed texts"), "file": msg("A file"), "corpus": msg("This corpus")}
ON_A_PAGE = 25
EXAMPLE_CHARS = 150


def _pick_training(corpus: Corpus) -> tuple[Request[Sets], str, str]:
    """The split, the label column and the model that the controls ask for."""
    label = columns.label_column(corpus, resets=CELL)
    with lazy_containers.popover(tr("Settings"), "classifier-settings"):
        model = url.switch(msg("Model"), "model", MODELS)
        typed = split_box()
    collection = columns.need_collection(corpus)
    return jobs.split_column(collection, label, read_sizes(typed) if typed else None), label, model


def _need_loaded() -> Trained:
    files = uploads.pick_files(msg("A saved classifier (.safetensors)"), "saved-classifier")
    if not files:
        st.caption(
            tr(
                "Use a file from **Save the classifier**, or from the command embedcore classify. It holds "
                "numbers and words only, so opening it runs no code."
            )
        )
        raise NotReady
    return await_result(jobs.read_classifier(files[0].upload, files[0].digest))


def _tested(trained: Trained, sets: Sets | None) -> results.Tested:
    own, classes = trained.results, list(map(with_title, trained.labels))
    if sets is None:
        return results.Tested(classes, own.truth, own.predicted)
    order = np.argsort(sets.split.test)
    rows = sets.split.test[order]
    texts = [sets.split.examples.texts[i] for i in rows.tolist()]
    return results.Tested(
        classes, own.truth[order], own.predicted[order], texts, sets.positions[rows].tolist()
    )


def _show_results(trained: Trained, sets: Sets | None) -> None:
    own = trained.results
    if not own.baseline or own.facts.majority_accuracy is None:
        raise Unsuited("This classifier was saved without test results.")
    classes, model = list(map(with_title, trained.labels)), trained.model
    in_order = results.Tested(classes, own.truth, own.predicted)
    left, right = st.columns(2, gap="medium")
    with left:
        results.show_baselines(model, in_order, own.baseline, own.facts.majority_accuracy)
        results.show_confusion(tested := _tested(trained, sets))
    with right:
        if sets:
            results.show_cell(tested)
        described = about_sets(sets.split.task) if sets else captions.WITHOUT_TEXTS
        st.caption(plain(sentences(captions.ABOUT_MODELS[model], described)))
    results.show_report(in_order, own.baseline)


def _page_of(count: int) -> slice:
    pages = -(-count // ON_A_PAGE)
    page = url.number(msg("Page"), "page", 1, 1, pages, width=130) if pages > 1 else 1
    return slice((page - 1) * ON_A_PAGE, page * ON_A_PAGE)


def _show_suspects(trained: Trained, sets: Sets | None, name: str) -> None:
    if sets is None:
        raise Unsuited("A saved classifier holds none of its texts. Choose “Train on this corpus”.")
    table = await_result(jobs.find_suspects(sets, trained))
    st.write(shown(captions.about_suspects(int((table.label != table.predicted).sum()), len(table))))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        listed = table.iloc[_page_of(len(table))]
        download_button(tr("The whole ranking (CSV)"), jobs.suspects_file(table, sets, f"{name}-suspects"))
    cells = {
        tr("position"): list(map(str, listed.index)),
        tr("text"): list(map(shortened, listed.text)),
        tr("its label"): list(map(with_title, listed.label)),
        tr("P(its label)"): listed.label_probability.tolist(),
        tr("predicted class"): list(map(with_title, listed.predicted)),
        tr("P(predicted class)"): listed.predicted_probability.tolist(),
    }
    markup.table(cells, "suspects", title=tr("The labels that are likeliest to be wrong"))


def _typed_rows(corpus: Corpus, sets: Sets | None) -> tuple[Rows, object]:
    """The example is a few test texts, which the classifier has not learned from."""
    if sets:
        examples = [sets.split.examples.texts[i] for i in sets.split.test[:: -(-len(sets.split.test) // 3)]]
    else:
        examples = columns.need_collection(corpus).texts([0])
    usual = "\n".join(" ".join(text[:EXAMPLE_CHARS].split()) for text in examples)
    typed = url.text(msg("Texts, one on each line"), "texts", usual, height=110)
    if not (lines := [[line] for line in typed.splitlines() if line.strip()]):
        raise Unsuited("Type a text to label.")
    return Rows(["text"], lines, 0), typed


def _uploaded_rows() -> tuple[Rows, object]:
    label = msg("A table, a text file with a text on each line, or a zip of documents")
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        files = uploads.pick_files(label, "texts-to-label")
    if not files:
        raise NotReady
    key = f"to-label-{uploads.key_of(files)}"
    encoding, column = (
        uploads.pick_encoding(row, key=f"{key}-encoding"),
        st.session_state.get(f"{key}-chosen"),
    )
    reader = partial(read_rows, files[0].upload, column, encoding)
    rows = uploads.read(msg("Reading the texts"), reader, files, column, encoding)
    if rows.is_table and len(rows.columns) > 1:

        def choose() -> None:
            st.session_state[f"{key}-chosen"] = st.session_state[key]

        row.selectbox(tr("Text column"), rows.columns, rows.text_column, key=key, on_change=choose, width=160)
    return rows, (files[0].digest, column, encoding)


def _show_labelled(trained: Trained, corpus: Corpus, sets: Sets | None, name: str) -> None:
    source = url.switch(msg("Texts to label"), "input", INPUTS, resets=["page"], label_visibility="collapsed")
    content: object
    if source == "corpus":
        rows, content = await_result(jobs.corpus_rows(columns.need_collection(corpus))), corpus.text_digest
    else:
        rows, content = _typed_rows(corpus, sets) if source == "typed" else _uploaded_rows()
    with st.container(horizontal=True, vertical_alignment="center"):
        button = st.container(width="content")
        all_classes = url.toggle(msg("With every class's probability"), "every")
    labelled = await_result(jobs.label_rows(trained, rows, (source, content), all_classes))
    with button:
        download_button(
            tr("The labelled texts (CSV)"), jobs.labelled_file(labelled, rows, f"{name}-labelled")
        )
    predicted, probability, *others = list(labelled.values())[len(rows.columns) :]
    has_learned = source == "corpus" and sets is not None
    st.write(shown(captions.about_labelled(len(predicted), predicted.count(None), has_learned)))
    page = _page_of(len(predicted))
    cells = {
        tr("text"): [shortened(row[rows.text_column]) for row in rows.cells[page]],
        tr("predicted class"): [
            label if label is None else with_title(str(label)) for label in predicted[page]
        ],
        tr("probability"): probability[page],
    }
    if len(others) <= results.MAX_CLASSES_SHOWN:  # the file has them all
        names = (f"P({shown(with_title(str(label)))})" for label in trained.classifier.classes)
        cells |= {heading: values[page] for heading, values in zip(names, others, strict=False)}
    markup.table(cells, "labelled", bars=[tr("probability")], title=tr("The predicted classes"))


def show_classifier(_: str, corpus: Corpus) -> None:
    request, sets, name = None, None, "classifier"
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        if url.switch(msg("Classifier"), "source", SOURCES, resets=[*CELL, "page"]) == "train":
            request, label, model = _pick_training(corpus)
    if request:
        sets, name = await_result(request), file_stem(f"{corpus.name} {label}")
        trained = await_result(jobs.train_on_column(sets, model))
        with row:
            download_button(
                tr("Save the classifier"), jobs.classifier_file(trained, name), icon=":material/download:"
            )
    else:
        trained = _need_loaded()
    part = url.tabs(PARTS, "part", resets=["page"])
    if part == "report":
        _show_results(trained, sets)
    elif part == "suspects":
        _show_suspects(trained, sets, name)
    else:
        _show_labelled(trained, corpus, sets, name)
