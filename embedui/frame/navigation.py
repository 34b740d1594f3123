"""The pages, in the order of the lessons."""

from dataclasses import dataclass

import streamlit as st

from embedcore.messages import msg
from embedui.frame.language import link_parameters, shown


@dataclass(frozen=True)
class Page:
    title: str
    question: str
    group: str
    icon: str


PAGES = {
    "home": Page(
        msg("Word Vector Lab"), msg("How can a list of numbers hold what a word means?"), "", "home"
    ),
    "wordnet": Page(msg("WordNet"), msg("How far does a dictionary get us?"), msg("Learn"), "account_tree"),
    "one_hot": Page(
        msg("One-hot"), msg("What goes wrong when each word is its own dimension?"), msg("Learn"), "looks_one"
    ),
    "counts": Page(
        msg("Counts"), msg("What do the words around a word say about it?"), msg("Learn"), "grid_on"
    ),
    "skipgram": Page(
        msg("Skip-gram"), msg("How does one prediction move the vectors?"), msg("Learn"), "footprint"
    ),
    "models": Page(msg("Models"), msg("What else could learn from the same window?"), msg("Learn"), "schema"),
    "train": Page(
        msg("Train"), msg("What does a model learn from real text?"), msg("Experiment"), "model_training"
    ),
    "map": Page(msg("Map"), msg("Which words end up together?"), msg("Experiment"), "scatter_plot"),
    "explore": Page(
        msg("Explore"), msg("What do distances and directions mean?"), msg("Experiment"), "explore"
    ),
    "compare": Page(
        msg("Compare"),
        msg("How do one-hot, count and neural vectors differ?"),
        msg("Experiment"),
        "view_column",
    ),
    "evaluate": Page(msg("Evaluate"), msg("How good are these vectors?"), msg("Experiment"), "fact_check"),
    "contrast": Page(
        msg("Contrast"),
        msg("Which words change between two corpora, beyond chance?"),
        msg("Go further"),
        "difference",
    ),
    "context": Page(
        msg("Context"), msg("What vector should a word with two meanings get?"), msg("Go further"), "layers"
    ),
    "tasks": Page(
        msg("Tasks"), msg("What do vectors learn when a task trains them?"), msg("Go further"), "label"
    ),
    "bilingual": Page(
        msg("Bilingual"), msg("Can two languages share one space?"), msg("Go further"), "translate"
    ),
    "files": Page(
        msg("Your files"), msg("How do I bring my own text and vectors?"), msg("Go further"), "upload_file"
    ),
}


def script(name: str) -> str:
    return "app.py" if name == "home" else f"pages/{name}.py"


def link(name: str, label: str | None = None, **parameters: object) -> None:
    query = {key: str(value) for key, value in parameters.items()} | link_parameters() or None
    page = PAGES[name]
    st.page_link(
        script(name), label=shown(label or page.title), icon=f":material/{page.icon}:", query_params=query
    )
