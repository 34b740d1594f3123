"""The pages, and how one declares itself.

A page's script sets `PAGE`, and does all else under `if __name__ == "__main__"`. Streamlit runs the open page
under that name. The sidebar imports the others, and so gets their declarations without their views.
"""

import importlib.util
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from embedcore.messages import msg
from embedui.frame.language import link_parameters, shown

# In the sidebar's order. A page's name is also its URL and its file's name.
NAMES = (
    "home",
    "files",
    "wordnet",
    "one_hot",
    "counts",
    "skipgram",
    "models",
    "train",
    "map",
    "explore",
    "compare",
    "evaluate",
    "contrast",
    "context",
    "bias",
    "documents",
    "tasks",
    "bilingual",
    "classroom",
    "exercises",
)
LEARN, EXPERIMENT = msg("Learn"), msg("Experiment")
ANALYSE, APPLY = msg("Analyse meaning"), msg("Apply to tasks")
TEACH = msg("Teach")
_INSTALLED = Path(__file__).parents[1] / "site"  # where a wheel has the scripts
SITE = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[2]


@dataclass(frozen=True)
class Parameters:
    """The names of a page's URL parameters, separated by spaces. Shared widgets have more of their own.

    Typed sentences, queries and word lists belong in `other`: a page names their unknown words and goes on.
    """

    words: str = ""  # chosen words, kept for as long as the vectors have them
    per_corpus: str = ""  # dropped when the page follows another corpus, such as a sentence's number
    per_vectors: str = ""  # dropped for any other vectors, even of the same corpus
    other: str = ""  # kept

    @property
    def names(self) -> list[str]:
        return f"{self.words} {self.per_corpus} {self.per_vectors} {self.other}".split()


@dataclass(frozen=True, kw_only=True)
class Page:
    title: str
    question: str  # the subtitle
    icon: str  # the name of a Material symbol
    group: str = ""  # its heading in the sidebar; pages without one come first
    is_lesson: bool = False  # if so, it opens on the examples of the visitor's language
    # From a `CurrentData` to the parameters that a bare URL opens on. An empty value leaves the default.
    follow: Callable[[Any], dict[str, str]] | None = None
    parameters: Parameters = Parameters()


def script(name: str) -> str:
    return "app.py" if name == "home" else f"pages/{name}.py"


@cache
def _declaration(name: str) -> Page:
    spec = importlib.util.spec_from_file_location(f"page_{name}", SITE / script(name))
    assert spec and spec.loader
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module.PAGE


class _Pages(Mapping[str, Page]):
    """Declarations by name. Each is loaded at first use, as a script imports this module."""

    def __getitem__(self, name: str) -> Page:
        if name not in NAMES:
            raise KeyError(name)
        return _declaration(name)

    def __iter__(self) -> Iterator[str]:
        return iter(NAMES)

    def __len__(self) -> int:
        return len(NAMES)


PAGES = _Pages()


def link(name: str, label: str | None = None, **parameters: object) -> None:
    query = {key: str(value) for key, value in parameters.items()} | link_parameters() or None
    page = PAGES[name]
    st.page_link(
        script(name), label=shown(label or page.title), icon=f":material/{page.icon}:", query_params=query
    )
