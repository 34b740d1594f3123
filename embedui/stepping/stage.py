"""A stage of the step-through, and how it is laid out."""

import inspect
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from embedui import markup


@dataclass(frozen=True)
class Stage:
    title: str
    formula: str  # LaTeX
    numbers: str  # the same formula, with this step's numbers put in
    picture: Callable[[], str]  # markup, drawn only for the stage on screen
    notice: str  # Markdown
    source: str
    question: str = ""  # for the class, before the reveal


def source_of(function: Callable[..., object], part: str) -> str:
    """The lines of a function under its comment `# -- part`."""
    match = re.search(rf"# -- {part}\n(.*?)\n *# --", inspect.getsource(function), re.DOTALL)
    assert match, f"{function.__name__} has no part {part}"
    return f"# {function.__module__}.{function.__name__}\n{textwrap.dedent(match[1])}"


def show_stage(
    stage: Stage, number: int, hidden: bool = False, on_pick: Callable[[str], None] | None = None
) -> None:
    """Always the same elements in the same places, so the browser swaps their content and nothing flickers."""
    left, right = st.columns([9, 11], gap="medium")
    with left, st.container(key="stage"):
        st.markdown(f"**{number}. {stage.title}**")
        st.latex(stage.formula)
        st.latex("= \\;?" if hidden else stage.numbers)
        with st.container(key="question" if hidden else None):
            st.markdown(f"**Predict:** {stage.question}" if hidden else stage.notice)
    with right, st.container(key="picture"):
        markup.show(
            '<div class="wv-covered">?</div>' if hidden else stage.picture(), "stage-picture", on_pick
        )
