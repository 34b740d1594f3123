"""A stage of the step-through, and the prediction that the stages explain."""

import ast
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

import embedcore
from embedcore.trace.gradients import SamplingTrace, Trace
from embedui.figures.colours import CENTRE, NEGATIVE, OUTSIDE
from embedui.figures.formulas import tint
from embedui.figures.numbers import same_as_shown
from embedui.frame.escaping import plain, tex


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


MAX_ROWS = 11


def is_negligible(values: np.ndarray) -> bool:
    """Whether every entry rounds to 0.000."""
    return same_as_shown(float(np.abs(values).max()), 0)


def tied_with(value: float, values: np.ndarray) -> list[int]:
    """The indices of the values that equal `value` as a table shows them."""
    near = np.flatnonzero(np.abs(values - value) <= 0.001).tolist()
    return [i for i in near if same_as_shown(values[i], value)]


def tied_for_highest(values: np.ndarray) -> list[int]:
    return tied_with(values.max(), values)


@dataclass(frozen=True, eq=False)
class Prediction:
    """Skip-gram's input is the centre's v_c and its target an outside word; CBOW's are h and the centre."""

    words: list[str]
    given: str  # the input's name in tables
    v: np.ndarray
    U: np.ndarray
    trace: Trace
    from_centre: bool = True

    @property
    def input_colour(self) -> str:
        return CENTRE if self.from_centre else OUTSIDE

    @property
    def target_colour(self) -> str:
        return OUTSIDE if self.from_centre else CENTRE

    @property
    def input_name(self) -> str:
        return "v_c" if self.from_centre else "h"

    @property
    def target_name(self) -> str:
        return "u_o" if self.from_centre else "u_c"

    @property
    def input_tex(self) -> str:
        return tint(self.input_colour, self.input_name)

    @property
    def target_tex(self) -> str:
        return tint(self.target_colour, self.target_name)

    @property
    def condition(self) -> str:
        return "c" if self.from_centre else "h"

    @property
    def probability_tex(self) -> str:
        return r"P(o \mid c)" if self.from_centre else r"P(c \mid h)"

    @property
    def target(self) -> str:
        """The true word, for prose."""
        return f":{'orange' if self.from_centre else 'blue'}[**{plain(self.words[self.trace.target])}**]"

    def u_of(self, word: int) -> str:
        return rf"u_{{{tex(self.words[word])}}}"

    def colours(self, rows: list[int]) -> dict[int, str]:
        """Colours by row, for a table of these words."""
        drawn = self.trace.rows[1:].tolist() if isinstance(self.trace, SamplingTrace) else []
        by_word = dict.fromkeys(drawn, NEGATIVE) | {self.trace.target: self.target_colour}
        return {place: by_word[word] for place, word in enumerate(rows) if word in by_word}

    def shown(self, *also: int) -> list[int]:
        """The words to list: all of a small vocabulary, else those that matter most to this prediction."""
        if len(self.words) <= MAX_ROWS + 1:
            return list(range(len(self.words)))
        drawn = self.trace.rows.tolist() if isinstance(self.trace, SamplingTrace) else [self.trace.target]
        likeliest = np.argsort(-(self.U @ self.v), kind="stable")[:MAX_ROWS].tolist()
        return sorted(list(dict.fromkeys([*also, *drawn, *likeliest]))[:MAX_ROWS])
