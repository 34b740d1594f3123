"""A table of results as a paper needs it: LaTeX or Word. Users' text stays text in both."""

import io
import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from embedcore.io.safe_csv import to_csv

TABLE_SUFFIXES = (".csv", ".tex", ".docx")
ROWS_ON_A_PAGE = 40  # a longer table is a longtable
CONTROLS = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}
)


class PaperColumn(NamedTuple):
    heading: str
    cells: Sequence[object]
    number_format: str = ""  # none for text

    def written(self) -> list[str]:
        cells = ("" if _is_missing(cell) else format(cell, self.number_format) for cell in self.cells)
        return [CONTROLS.sub(" ", text) for text in (self.heading, *cells)]


def _is_missing(cell: object) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def _latex(columns: Sequence[PaperColumn], caption: str) -> bytes:
    def cell(text: str, column: PaperColumn) -> str:
        text = text.translate(LATEX)
        return re.sub(r"^-(?=\d)", "$-$", text) if column.number_format else text

    cells = zip(*([cell(text, column) for text in column.written()] for column in columns), strict=True)
    heading, *rows = (" & ".join(row) + r" \\" for row in cells)
    alignment = "".join("r" if column.number_format else "l" for column in columns)
    title, head = rf"\caption{{{caption.translate(LATEX)}}}", [r"\toprule", heading, r"\midrule"]
    if len(rows) <= ROWS_ON_A_PAGE:
        start = [r"% \usepackage{booktabs}", r"\begin{table}", r"\centering", title]
        lines = [*start, rf"\begin{{tabular}}{{{alignment}}}", *head, *rows, r"\bottomrule"]
        lines += [r"\end{tabular}", r"\end{table}"]
    else:
        start = [r"% \usepackage{booktabs,longtable}", rf"\begin{{longtable}}{{{alignment}}}", title + r" \\"]
        lines = [
            *start,
            *head,
            r"\endfirsthead",
            *head,
            r"\endhead",
            *rows,
            r"\bottomrule",
            r"\end{longtable}",
        ]
    return "\n".join([*lines, ""]).encode()


def _word(columns: Sequence[PaperColumn], caption: str) -> bytes:
    import docx
    from docx.enum.text import WD_ALIGN_PARAGRAPH

    document = docx.Document()
    document.add_paragraph(caption, style="Caption")  # not translated
    table = document.add_table(len(columns[0].cells) + 1, len(columns), style="Light Shading")
    for row, texts in zip(
        table.rows, zip(*(column.written() for column in columns), strict=True), strict=True
    ):
        for cell, text, column in zip(row.cells, texts, columns, strict=True):
            (paragraph := cell.paragraphs[0]).add_run(text)
            if column.number_format:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    document.save(file := io.BytesIO())
    return file.getvalue()


def table_bytes(columns: Mapping[str, PaperColumn], caption: str, suffix: str) -> bytes:
    """A CSV has the columns' keys and every digit, for programs. The others have headings and a caption."""
    if suffix == ".csv":
        return to_csv({name: column.cells for name, column in columns.items()})
    return (_latex if suffix == ".tex" else _word)(list(columns.values()), CONTROLS.sub(" ", caption))
