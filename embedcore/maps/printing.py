"""Saving a matplotlib figure for print, with fonts that can draw its text. Importing it loads matplotlib."""

import io
import re
import threading
import warnings
from collections.abc import Callable

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.text import Text

from embedcore.errors import InputError
from embedcore.maps import labels

DPI = 300
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "map", "text.parse_math": False}
UNDATED = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}  # not translated
_drawing = threading.Lock()  # matplotlib's settings belong to the whole process


def printed(draw: Callable[[], Figure], suffix: str) -> bytes:
    """What `draw` returns, as SVG, PDF or PNG."""
    with _drawing, matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # In an SVG, the reader's fonts draw what this machine's lack.
        warnings.filterwarnings("ignore", "Glyph")  # not translated
        return _saved(draw(), suffix)


def _saved(figure: Figure, suffix: str) -> bytes:
    texts = figure.findobj(Text)
    families, missing = labels.fonts_for(text.get_text().replace("\n", " ") for text in texts)
    if missing and suffix != ".svg":
        raise InputError(
            "No font that matplotlib knows on this machine can draw {letters}. Save the figure as .svg, "
            "which keeps its words as text. Or install a font, such as Noto Sans CJK for Chinese, and "
            "delete {cache} so that it is found.",
            letters=sorted(missing)[:5],
            cache=matplotlib.get_cachedir(),
        )
    for text in texts:
        text.set_fontfamily(families)
    # matplotlib would embed an OpenType font as if it were TrueType, which a strict reader refuses.
    matplotlib.rcParams["pdf.fonttype"] = 42 if families == [labels.BASE] else 3
    buffer = io.BytesIO()
    figure.savefig(buffer, format=suffix[1:], dpi=DPI, metadata=UNDATED.get(suffix))
    if suffix != ".svg":
        return buffer.getvalue()
    # The reader's machine has other fonts than this one.
    others = ", ".join(f"'{name}'" for name in (labels.COMMON, *labels.CHINESE) if name not in families)
    return re.sub(
        rb'(<text style="[^"]*font-family: [^;"]+)', rf"\1, {others}, sans-serif".encode(), buffer.getvalue()
    )
