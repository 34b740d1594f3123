"""Scores for any vectors: word pairs, analogies, the visitor's own files, and a downstream task."""

import streamlit as st

from embedcore.errors import InputError
from embedcore.evaluation.intrinsic import builtin_analogies
from embedcore.evaluation.word_lists import load_analogies, load_word_pairs
from embedui import shell
from embedui.frame import url
from embedui.views.evaluate import benchmarks
from embedui.views.evaluate.extrinsic import show_extrinsic
from embedui.views.evaluate.own_benchmarks import own_file
from embedui.widgets import uploads
from embedui.widgets.pickers import pick_several_vectors
from embedui.work import runs, scores

with shell.page("evaluate"):
    view = url.tabs(
        {"scores": "Scores", "pairs": "Word pairs", "analogies": "Analogies", "task": "A downstream task"}
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choices = pick_several_vectors("Models", "models", [runs.DEFAULT, "glosses:svd"], 4)
        common = url.toggle(
            "Common items only", "common", True, help="Score every model on the items that all cover."
        )
        with st.popover("Your own files"):
            pair_files = uploads.ask("Word pairs, with a rating for each", "own-pairs")
            analogy_files = uploads.ask("Analogies, four words a line", "own-analogies")
    pair_sets = own_file(pair_files, load_word_pairs) | scores.pair_sets()
    analogy_sets = own_file(analogy_files, load_analogies) | {"Google analogies": builtin_analogies()}
    if not choices:
        raise InputError("Choose at least one model.")
    models = {} if view == "task" else {choice: choice.vectors() for choice in choices}
    others = list(models.values()) if common else []
    if view == "task":
        show_extrinsic(choices)
    elif view == "scores":
        benchmarks.overview(models, others, pair_sets, analogy_sets)
    elif view == "pairs":
        benchmarks.word_pairs(models, others, pair_sets)
    elif view == "analogies":
        benchmarks.analogies(models, others, analogy_sets)
