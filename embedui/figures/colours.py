"""One colour for each role, readable on light and dark and with colour blindness.

.streamlit/config.toml gives the same values to Markdown's :blue[], :orange[], :violet[] and :green[].
"""

import re

from embedcore.messages import msg

CENTRE = "#2f7fd1"
OUTSIDE = "#d9780b"
NEGATIVE = "#b5569b"
GRADIENT = "#0f9a76"
NEUTRAL = "#7d8ba1"
ROLES = {
    CENTRE: msg("centre word"),
    OUTSIDE: msg("outside word"),
    NEGATIVE: msg("negative sample"),
    GRADIENT: msg("gradient or update"),
}
SERIES = [
    CENTRE,
    OUTSIDE,
    GRADIENT,
    NEGATIVE,
    "#56b4e9",
    "#c9a400",
    "#d1493f",
    "#7a6ff0",
    "#8c6d4f",
    "#6aa521",
    "#e48ab0",
    "#17a2b8",
]
BELOW_ZERO, ABOVE_ZERO = (47, 127, 209), (214, 72, 56)
DIVERGING = [[0, f"rgb{BELOW_ZERO}"], [0.5, "rgba(128,128,128,0.08)"], [1, f"rgb{ABOVE_ZERO}"]]


def signed(value: float, largest: float) -> str:
    """The one diverging scale: blue below zero, red above, and the page's own colour at zero."""
    red, green, blue = ABOVE_ZERO if value > 0 else BELOW_ZERO
    return f"rgba({red},{green},{blue},{0.75 * min(abs(value) / (largest or 1), 1):.2f})"


def signs_in(markup: str) -> dict[str, str]:
    """A legend for the ends of that scale that a figure uses."""
    ends = {BELOW_ZERO: msg("below zero"), ABOVE_ZERO: msg("above zero")}
    return {
        f"rgb{colour}": meaning
        for colour, meaning in ends.items()
        if re.search(r"rgba\({},{},{},(?!0\.00)".format(*colour), markup)
    }
