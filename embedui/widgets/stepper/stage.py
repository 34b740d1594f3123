"""A stage of the step-through, and how it is laid out."""

import ast
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import streamlit as st

import embedcore
from embedui.figures.colours import CENTRE, NEGATIVE, OUTSIDE, ROLES
from embedui.frame.language import shown, tr
from embedui.widgets import markup


@dataclass(frozen=True)
class Stage:
    """Its title, notice and question may be messages."""

    title: str
    formula: str  # LaTeX
    numbers: str  # the same formula, with this step's numbers put in
    picture: Callable[[], str]  # markup, drawn only for the stage on screen
    notice: str  # Markdown
    source: str
    question: str = ""  # for the class, before the reveal


@cache
def source_of(name: str, part: str = "") -> str:
    """The real source of `module:function` in embedcore, or just the lines under its comment `# -- part`.

    It is read from the file, not imported, as some of it would load torch.
    """
    module, _, function = name.partition(":")
    text = (Path(embedcore.__file__).parent / f"{module.replace('.', '/')}.py").read_text("utf-8")
    node = next(n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.FunctionDef) and n.name == function)
    code = ast.get_source_segment(text, node, padded=True) or ""
    if part:
        (code,) = re.findall(rf"# -- {part}\n(.*?)\n *# --", code, re.DOTALL)
    return f"# embedcore.{module}: {function}\n{textwrap.dedent(code)}"


def show_source(stage: Stage) -> None:
    folded = st.expander(tr("The source of this stage"), key="source", on_change="rerun")
    if folded.open:  # highlighting it at every key press would slow the redraw
        folded.code(stage.source, "python")


def _roles_in(picture: str) -> dict[str, str]:
    marks = {CENTRE: "wv-centre", OUTSIDE: "wv-outside", NEGATIVE: "wv-negative"}  # words in a sentence
    return {c: role for c, role in ROLES.items() if c in picture or marks.get(c, c) in picture}


def show_stage(
    stage: Stage, number: int, hidden: bool = False, on_pick: Callable[[str], None] | None = None
) -> None:
    """Always the same elements in the same places, so only their content changes and nothing flickers."""
    left, right = st.columns([9, 11], gap="medium")
    with left, st.container(key="stage"):
        st.markdown(f"**{number}. {shown(stage.title)}**")
        st.latex(stage.formula)
        st.latex("= \\;?" if hidden else stage.numbers)
        with st.container(key="question" if hidden else None):
            st.markdown(
                tr("**Predict:** {question}", question=stage.question) if hidden else shown(stage.notice)
            )
    with right, st.container(key="picture"):
        picture = '<div class="wv-covered">?</div>' if hidden else stage.picture()
        markup.show(picture, "stage-picture", on_pick, title=stage.title, legend=_roles_in(picture))
