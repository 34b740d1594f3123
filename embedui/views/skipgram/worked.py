"""A worked update as a document."""

import re
from collections.abc import Sequence

import numpy as np

from embedcore.trace.gradients import SoftmaxTrace
from embedcore.trace.lesson import Lesson, Update
from embedui.figures.numbers import number
from embedui.frame.escaping import JOINER, plain, tex
from embedui.frame.language import shown, tr
from embedui.stepper.stage import Stage


def _columns(lesson: Lesson, update: Update) -> dict[str, list[str]]:
    """Every word's numbers; the headings are LaTeX."""

    def cells(values: np.ndarray) -> list[str]:
        return [", ".join(number(value, 4) for value in np.atleast_1d(row)) for row in values]

    trace, arrays = (
        update.trace,
        {"v_w": update.before.V, "u_w": update.before.U, r"u_w^\top v_c": update.before.U @ update.v},
    )
    if isinstance(trace, SoftmaxTrace):
        arrays[r"P(w \mid c)"] = trace.probabilities
    arrays |= {r"\partial J / \partial u_w": trace.grad_U, rf"{tex(tr('new'))}\; u_w": update.after.U}
    return {name: cells(values) for name, values in arrays.items()}


def _title(update: Update) -> str:
    return tr("Skip-gram, update {update:,}", update=update.number + 1)


def _uncoloured(formula: str) -> str:
    """Not every renderer takes colours by hex code, or right-aligned matrices."""
    formula = re.sub(r"\\textcolor\{#\w+\}|^\\small", "", formula)
    return formula.replace("{bmatrix*}[r]", "{bmatrix}").replace("{bmatrix*}", "{bmatrix}")


def as_markdown(lesson: Lesson, update: Update, stages: Sequence[Stage]) -> str:
    parts = [f"# {_title(update)}"]
    for i, stage in enumerate(stages):
        notice = re.sub(r":(?:blue|orange|violet|green)\[(.*?)(?<!\\)\]", r"\1", shown(stage.notice)).replace(
            JOINER, ""
        )
        parts += [
            f"## {i + 1}. {shown(stage.title)}",
            *(f"$$\n{_uncoloured(f)}\n$$" for f in (stage.formula, stage.numbers)),
            notice,
        ]
    columns = _columns(lesson, update)
    rows = [[tr("word"), *(f"${name}$" for name in columns)], ["---"] * (len(columns) + 1)]
    rows += [[plain(word), *cells] for word, *cells in zip(lesson.words, *columns.values(), strict=True)]
    return (
        "\n\n".join([*parts, f"## {tr('Every word')}", "\n".join(f"| {' | '.join(row)} |" for row in rows)])
        + "\n"
    )


def as_latex(lesson: Lesson, update: Update, stages: Sequence[Stage]) -> str:
    chinese = any(re.search("[\u4e00-\u9fff]", word) for word in lesson.words)
    parts = [
        rf"\documentclass{{ctexart}} % {tr('compile with xelatex')}"
        if chinese
        else r"\documentclass{article}",
        r"\usepackage{amsmath,longtable}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\begin{document}",
        rf"\section*{{{_title(update)}}}",
    ]
    for i, stage in enumerate(stages):
        parts += [
            rf"\subsection*{{{i + 1}. {shown(stage.title)}}}",
            *(rf"\[ {_uncoloured(f)} \]" for f in (stage.formula, stage.numbers)),
        ]
    columns = _columns(lesson, update)
    parts += [
        rf"\subsection*{{{tr('Every word')}}}",
        r"\small",
        rf"\begin{{longtable}}{{l{'r' * len(columns)}}}",
    ]
    parts += [" & ".join([tr("word"), *(f"${name}$" for name in columns)]) + r" \\ \hline"]
    parts += [
        " & ".join([tex(word), *(f"${cell}$" for cell in cells)]) + r" \\"
        for word, *cells in zip(lesson.words, *columns.values(), strict=True)
    ]
    return "\n".join([*parts, r"\end{longtable}", r"\end{document}", ""])
