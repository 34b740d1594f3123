"""Number formats. None gives "-0.00", and only very small or large values get an exponent."""

import math

HUGE = 1e12


def fixed(value: float, digits: int = 3) -> str:
    """A fixed number of decimals."""
    return f"{value:z,.{digits}f}" if abs(value) < HUGE else f"{value:.1e}"


def number(value: float, digits: int = 3) -> str:
    """`fixed`, or an exponent where its decimals would hide the value."""
    return f"{value:.1e}" if 0 < abs(value) < 0.5 * 10.0**-digits else fixed(value, digits)


def amount(value: float, figures: int = 3) -> str:
    """Significant figures, but with every integer digit: 35,506, 2,630, 1.85, 0.465, 0.000123."""
    if not 1e-6 <= abs(value) < HUGE:
        return f"{value:z.{figures}g}"
    decimals = max(figures - 1 - math.floor(math.log10(abs(value))), 0)
    return fixed(value, decimals).rstrip("0").removesuffix(".") if decimals else fixed(value, 0)


def same_as_shown(first: float, second: float, digits: int = 3) -> bool:
    """Whether a reader sees two equal numbers, so that no sentence may call one of them larger."""
    return fixed(first, digits) == fixed(second, digits)


def share(part: float) -> str:
    """As a percentage that is never 0% or 100% unless the part is."""
    figures = next((n for n in range(2, 9) if amount(100 * part, n) != "100"), 2)
    return f"{amount(100 * part, figures)}%"
