"""Pieces of LaTeX, with each role in its colour."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from embedui.figures.colours import CENTRE, GRADIENT, NEGATIVE, OUTSIDE
from embedui.figures.numbers import amount, number

MAX_ENTRIES = 4
GLOVE_WEIGHT = r"f(x) = \min\!\left(1,\; (x / x_{\max})^{3/4}\right)"


def tint(colour: str, body: str) -> str:
    return rf"\textcolor{{{colour}}}{{{body}}}"


V_C, U_O, U_K = tint(CENTRE, "v_c"), tint(OUTSIDE, "u_o"), tint(NEGATIVE, "u_k")


def partial(of: str) -> str:
    return tint(GRADIENT, rf"\frac{{\partial J}}{{\partial {of}}}")


def num(value: float, digits: int = 3) -> str:
    return _with_power(number(value, digits))


def significant(value: float) -> str:
    return _with_power(amount(value))


def from_log(log_value: float) -> str:
    """A probability, given as its logarithm because it may be too small for a float."""
    if log_value > math.log(1e-6):
        return significant(math.exp(log_value))
    exponent, fraction = divmod(log_value / math.log(10), 1)
    mantissa, _, carried = f"{10**fraction:.2e}".partition("e")  # 9.999 rounds to the next power
    return rf"{mantissa}{{\cdot}}10^{{{int(exponent) + int(carried)}}}"


def _with_power(text: str) -> str:
    mantissa, _, exponent = text.replace(",", "{,}").partition("e")
    return rf"{mantissa}{{\cdot}}10^{{{int(exponent)}}}" if exponent else mantissa


def term(value: float, digits: int = 3) -> str:
    """A number that follows an operator."""
    return f"({num(value, digits)})" if value < 0 else num(value, digits)


def vec(vector: np.ndarray, colour: str = "") -> str:
    entries = [num(value) for value in vector]
    entries = entries if len(entries) <= MAX_ENTRIES else [*entries[: MAX_ENTRIES - 1], r"\vdots"]
    column = r"\begin{bmatrix*}[r]" + r"\\".join(entries) + r"\end{bmatrix*}"
    return tint(colour, column) if colour else column


def total(terms: Sequence[str], most: int = 3) -> str:
    return " + ".join(terms if len(terms) <= most else [*terms[: most - 1], r"\dots"])


def lines(*rows: str | Iterable[str]) -> str:
    """Rows aligned at their &."""
    flat = [line for row in rows for line in ([row] if isinstance(row, str) else row)]
    return r"\begin{aligned}" + r"\\".join(flat) + r"\end{aligned}"
