"""Matrices as people type or paste them."""

import re

import numpy as np

from embedcore.errors import InputError
from embedcore.messages import msg_n

MAX_CELLS = 2000
CONSTRUCTOR = re.compile(r"\b(?:np\.|numpy\.|torch\.)?(?:array|tensor)\b")
# As printed after the numbers: requires_grad=True, grad_fn=<MmBackward0>, device='cuda:0', shape=(2, 3).
KEYWORD = re.compile(r",\s*[A-Za-z_]+\s*=\s*(?:<.*>|[\w.]*\([^()]*\)|[^\s,()]+)")
SCALAR = re.compile(r"\b(?:np|numpy)\.(?:float|int)\d+\(([^()]*)\)")
HEADING = re.compile(r"\\(?:begin|end)\{\w+\}|^\s*[\w.]+\s*=|Parameter\scontaining:")
ROW_END = re.compile(r"\\\\|[\n;；\]\)]")


def parse_matrix(text: str, name: str) -> np.ndarray:
    """Plain rows, or Python, NumPy, PyTorch, MATLAB or LaTeX. 1/3 is allowed."""
    is_printed = bool(CONSTRUCTOR.search(text)) or text.count("]") > 1
    text = SCALAR.sub(r"\1", text.replace("−", "-"))
    for decoration in (KEYWORD, HEADING, CONSTRUCTOR):
        text = decoration.sub(" ", text)
    if is_printed and "[" in text:
        text = text.replace("\n", " ")  # NumPy and torch wrap long rows
    rows = [cells for line in ROW_END.split(text) if (cells := re.findall(r"[^\s,，&\[\(]+", line))]
    if not rows:
        raise InputError("{name} is empty. Type numbers, with one row a line.", name=name)
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                msg_n(
                    "{name} is not a rectangle: row 1 has {count} number, and row {row} has {other}.",
                    "{name} is not a rectangle: row 1 has {count} numbers, and row {row} has {other}.",
                    len(rows[0]),
                    name=name,
                    row=i + 1,
                    other=len(row),
                )
            )
    if len(rows) * len(rows[0]) > MAX_CELLS:
        raise InputError(
            "{name} has more than {limit:,} numbers, which is the limit.", name=name, limit=MAX_CELLS
        )
    return np.array([[_number(cell, name) for cell in row] for row in rows])


def _number(cell: str, name: str) -> float:
    top, slash, bottom = cell.partition("/")
    try:
        value = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        raise InputError("{name} holds {cell!r}, which is not a number.", name=name, cell=cell) from None
    if not abs(value) < 1e50:
        raise InputError(
            "{name} holds {cell!r}, which is not a finite number below 1e50.", name=name, cell=cell
        )
    return value
