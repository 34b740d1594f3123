"""From a word's company to a matrix of counts, its weightings, and its SVD."""

import streamlit as st

from embedcore.counts.workbench import CountTable
from embedui import shell
from embedui.frame import url
from embedui.views.counts import counting, weighing
from embedui.widgets.pickers import pick_corpus, split_words
from embedui.work import runs
from embedui.work.choices import corpus_examples
from embedui.work.waiting import compute

# Each view opens on the corpus that shows it best.
VIEWS = {
    "company": ("The company a word keeps", counting.company, "glosses"),
    "fill": ("Fill the matrix", counting.fill, "animals"),
    "weigh": ("Weight and compress it", weighing.weigh, "glosses"),
    "assignment": ("CS224n's first assignment", counting.assignment, "animals"),
}

with shell.page("counts"):
    view = url.tabs({name: label for name, (label, _, _) in VIEWS.items()}, resets=["cell"])
    _, show, usual = VIEWS[view]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        corpus = pick_corpus(usual, resets=["words", "cell", "windows", "basis_words"], width=160)
        settings = counting.counting_controls()
        examples = corpus_examples(corpus)[: 1 if view == "company" else 6]
        kind = "password" if view == "company" and url.get("hide") == "1" else "default"
        label = "Word" if view == "company" else "Words"
        words = split_words(url.text(label, "words", ", ".join(examples), ["cell", "windows"], type=kind))
    show(compute("Counting", CountTable.of, runs.need_corpus(corpus), settings), words)
