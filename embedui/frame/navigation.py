"""The pages, in the order of the lessons."""

from dataclasses import dataclass

import streamlit as st


@dataclass(frozen=True)
class Page:
    title: str
    question: str
    group: str
    icon: str


PAGES = {
    "home": Page("Word Vector Lab", "How can a list of numbers hold what a word means?", "", "home"),
    "wordnet": Page("WordNet", "How far does a dictionary get us?", "Learn", "account_tree"),
    "one_hot": Page("One-hot", "What goes wrong when each word is its own dimension?", "Learn", "looks_one"),
    "counts": Page("Counts", "What do the words around a word say about it?", "Learn", "grid_on"),
    "skipgram": Page("Skip-gram", "How does one prediction move the vectors?", "Learn", "footprint"),
    "models": Page("Models", "What else could learn from the same window?", "Learn", "schema"),
    "train": Page("Train", "What does a model learn from real text?", "Experiment", "model_training"),
    "map": Page("Map", "Which words end up together?", "Experiment", "scatter_plot"),
    "explore": Page("Explore", "What do distances and directions mean?", "Experiment", "explore"),
    "compare": Page(
        "Compare", "How do one-hot, count and neural vectors differ?", "Experiment", "view_column"
    ),
    "evaluate": Page("Evaluate", "How good are these vectors?", "Experiment", "fact_check"),
    "tasks": Page("Tasks", "What do vectors learn when a task trains them?", "Go further", "label"),
    "bilingual": Page("Bilingual", "Can two languages share one space?", "Go further", "translate"),
    "files": Page("Your files", "How do I bring my own text and vectors?", "Go further", "upload_file"),
}


def script(name: str) -> str:
    return "app.py" if name == "home" else f"pages/{name}.py"


def link(name: str, label: str | None = None, **parameters: object) -> None:
    query = {key: str(value) for key, value in parameters.items()} or None
    page = PAGES[name]
    st.page_link(script(name), label=label or page.title, icon=f":material/{page.icon}:", query_params=query)
