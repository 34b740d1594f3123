"""Users' text, made safe to put inside Markdown, LaTeX or HTML so that it stays text.

A message is translated on the way.
"""

import html
import re

from embedui.frame.language import shown

JOINER = "\u2060"  # invisible; it breaks up what Streamlit would turn into a link, an emoji or an arrow
TEX_SPECIAL = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}


def plain(text: object) -> str:
    """For Markdown, alerts and labels."""
    text = re.sub(
        r"(:(?=\S)|@|www(?=\.)|[-<>~](?=[-=>]))", rf"\1{JOINER}", str(shown(text)), flags=re.IGNORECASE
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.splitlines()))


def quoted(word: object) -> str:
    return f"“{plain(word)}”"


def tex(word: str) -> str:
    escaped = re.sub(r"[\\^~{}$&#_%]", lambda found: TEX_SPECIAL.get(found[0], f"\\{found[0]}"), shown(word))
    return rf"\text{{{escaped}}}"


def escape(text: object) -> str:
    """For HTML, SVG and Plotly labels."""
    return html.escape(str(shown(text)), quote=False).replace('"', "&#34;")
