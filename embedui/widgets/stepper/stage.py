"""A stage of the step-through."""

import ast
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import embedcore


@dataclass(frozen=True)
class Stage:
    """Its title, notice and question may be messages."""

    title: str
    formula: str  # LaTeX
    numbers: str  # the same formula, with this step's numbers put in
    picture: Callable[[], str]  # markup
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
