"""Choosing the few sentences that a step-through runs on."""

from embedcore.messages import msg
from embedcore.text.catalogue import LESSONS
from embedui.frame import url
from embedui.widgets.pickers import pick_corpus


def text_controls(resets: list[str]) -> tuple[str, str]:
    """A lesson corpus's id, and any sentences typed in its place."""
    typed = url.get("text").strip()
    name = pick_corpus("banking", among=LESSONS, resets=resets, disabled=bool(typed))
    about = msg("One a line; Chinese too. They become part of the page's address.")
    return name, url.text(msg("Or your own sentences"), "text", resets=resets, height=90, help=about)
