"""Reading a matrix as students write it: plain rows, Python, NumPy, PyTorch, MATLAB or LaTeX."""

import re
import unicodedata

import numpy as np

from embedcore.errors import InputError
from embedcore.messages import msg_n

MAX_CELLS = 2000

FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
LOOKALIKES = {
    "-": "−–—‐‑‒﹣⁻",
    "[": "【〔〖「⟨〈",
    "]": "】〕〗」⟩〉",
    ",": "、",
    ".": "。",
    "'": "’‘′´",
    "=": "≈",
    "*": "×·⋅",
    "/": "⁄∕",
    " ": "$`~\r",
}
TO_ASCII = FULL_WIDTH | {ord(mark): ord(plain) for plain, marks in LOOKALIKES.items() for mark in marks}

# Each rewrites one notation as plain numbers in brackets. The order matters.
REWRITES = [
    (r"\b(?:np|numpy)\.(?:float|int)\d+\(([^()]*)\)", r"\1"),
    (r",\s*(?:dtype|device|requires_grad|grad_fn|shape|size)\s*=\s*(?:<.*>|[\w.]*\([^()]*\)|[^\s,()]+)", ""),
    (r"\\\\(?:\[[\d.]+[a-z]{2}\])?", ";"),
    (r"\\begin\{array\}(?:\{[^{}]*\})?|\\begin\{\w*matrix\*?\}(?:\[[lcr]\])?", "["),
    (r"\\end\{(?:array|\w*matrix\*?)\}", "]"),
    (r"\\(?:begin|end)\{[\w*]+\}|\\(?:left|right|[bB]igg?[lr]?)(?![a-z])\.?", " "),
    (r"\\(?:hline|q?quad|displaystyle|small|phantom\{[^{}]*\}|[,;:! \[\]()])", " "),
    (r"\\approx", "="),
    (r"\{?\\(?:times|cdot)(?![a-z])\}?", "*"),
    (r"\\[dt]?frac\s*(?:\{([^{}]*)\}|(\d))\s*(?:\{([^{}]*)\}|(\d))", r"\1\2/\3\4"),
    (r"(?<=\d)\s*[*x]\s*10\s*\^\s*(?:[{(]\s*([-+]?\d+)\s*[})]|([-+]?\d+))", r"e\1\2"),
    (r"\s*/\s*", "/"),
    (r"(^|[\[({,;&=\n])([ \t]*[-+])[ \t]+", r"\1\2"),
    (r"--(?=[\d.]+/)", ""),  # from -\frac{-1}{2}
]
CONSTRUCTOR = re.compile(r"\b(?:np\.|numpy\.|torch\.)?(?:array|matrix|tensor)\b")
RAISED_POWER = re.compile(r"(?<=10)-?[⁰¹²³⁴-⁹]+")
TRANSPOSE = re.compile(
    r"(?:\^[\s{]*(?:\\(?:math\w+|text|rm)[\s{]*)?(?:[Tt⊤]|\\top|\\intercal|\\prime)[\s}]*"
    r"|\.?'|[ᵀ⊤]|\.T|\.t\(\)|\.transpose\(\)|(?<=[\])])T)\s*$"
)
# "dJ/dv =" before the matrix or before a row. In a chain of them, the later ones hold no number.
NAME = re.compile(r"(?:^|(?<=[;\n])|(?<=[\])],))\s*([^\s\d.+\-\[=:;,][^=:;,\n]*)[=:](?:[^=\d;\n]*=)*")
FACTOR = re.compile(r"\s*(?:\(([-+\d./e]+)\)\s*(?=[*\[])|([-+\d./e]+)\s*(?=[*\[(]))\*?")
ROW_END = re.compile(r"[\n;\])}]")


def parse_matrix(text: str, name: str) -> np.ndarray:
    """The matrix that `text` stands for, with any transpose or leading factor applied. Errors say `name`."""
    is_wrapped = "\\begin" in text or ("[" in text and CONSTRUCTOR.search(text)) or text.count("]") > 1
    text, transposes = _plain(text), 0
    if named := NAME.match(text):
        transposes += bool(TRANSPOSE.search(named[1]))
    text = CONSTRUCTOR.sub(" ", NAME.sub(" ", text)).strip().rstrip(";,. \n")
    while mark := TRANSPOSE.search(text):
        text, transposes = text[: mark.start()], transposes + 1
    factor = 1.0
    if scaled := FACTOR.match(text):
        written = scaled[1] or scaled[2]
        factor, text = _number(written + "1" * (written in "+-"), name), text[scaled.end() :]
    matrix = factor * _rows(text.replace("\n", " ") if is_wrapped else text, name)
    return matrix.T if transposes % 2 else matrix


def _plain(text: str) -> str:
    text = text.translate(TO_ASCII)
    text = RAISED_POWER.sub(lambda power: "^" + unicodedata.normalize("NFKC", power[0]), text)
    text = " ".join(filter(None, re.split(r"[^\S\n]+", text)))  # long runs would slow the patterns
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def _rows(text: str, name: str) -> np.ndarray:
    rows = [cells for line in ROW_END.split(text) if (cells := re.findall(r"[^\s,&\[({]+", line))]
    if not rows:
        raise InputError("{name} is empty. Type numbers, with each row on its own line.", name=name)
    if sum(map(len, rows)) > MAX_CELLS:
        raise InputError(
            "{name} has more than {limit:,} numbers, which is the limit.", name=name, limit=MAX_CELLS
        )
    numbers = [[_number(cell, name) for cell in row] for row in rows]
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                msg_n(
                    "{name} has rows of different lengths: row 1 has {count} number, and row {row} has "
                    "{other}.",
                    "{name} has rows of different lengths: row 1 has {count} numbers, and row {row} has "
                    "{other}.",
                    len(rows[0]),
                    name=name,
                    row=i + 1,
                    other=len(row),
                )
            )
    return np.array(numbers)


def _number(cell: str, name: str) -> float:
    top, slash, bottom = cell.partition("/")
    try:
        value = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        raise InputError("{name} contains {cell!r}, which is not a number.", name=name, cell=cell) from None
    if not abs(value) < 1e50:
        raise InputError(
            "{name} contains {cell!r}, which is not a finite number below 1e50.", name=name, cell=cell
        )
    return value
