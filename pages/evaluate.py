"""Scores for any vectors: word pairs, analogies, the visitor's own files, and a downstream task."""

import streamlit as st

from embedcore.errors import InputError
from embedcore.evaluation.intrinsic import builtin_analogies
from embedcore.evaluation.word_lists import load_analogies, load_word_pairs
from embedcore.messages import msg
from embedui import shell
from embedui.frame import url
from embedui.frame.language import tr
from embedui.views.evaluate import analogies, overview, word_pairs
from embedui.views.evaluate.extrinsic import show_extrinsic
from embedui.views.evaluate.own_benchmarks import own_file
from embedui.widgets import uploads
from embedui.widgets.pickers import pick_several_vectors
from embedui.work import runs, scores

with shell.page("evaluate"):
    view = url.tabs(
        {
            "scores": tr("Scores"),
            "pairs": tr("Word pairs"),
            "analogies": tr("Analogies"),
            "task": tr("A downstream task"),
        }
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choices = pick_several_vectors(tr("Models"), "models", [runs.DEFAULT, "glosses:svd"], 4)
        common = url.toggle(
            tr("Common items only"), "common", True, help=tr("Score every model on the items that all cover.")
        )
        with st.popover(tr("Your own files")):
            pair_files = uploads.ask(tr("Word pairs, with a rating for each"), "own-pairs")
            analogy_files = uploads.ask(tr("Analogies, four words a line"), "own-analogies")
    pair_sets = own_file(pair_files, load_word_pairs) | scores.pair_sets()
    analogy_sets = own_file(analogy_files, load_analogies) | {msg("Google analogies"): builtin_analogies()}
    if not choices:
        raise InputError("Choose at least one model.")
    models = {} if view == "task" else {choice: choice.vectors() for choice in choices}
    others = list(models.values()) if common else []
    if view == "task":
        show_extrinsic(choices)
    elif view == "scores":
        overview.show_scores(models, others, pair_sets, analogy_sets)
    elif view == "pairs":
        word_pairs.show_pairs(models, others, pair_sets)
    elif view == "analogies":
        analogies.show_analogies(models, others, analogy_sets)
