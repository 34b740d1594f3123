"""Putting back typed text that an example or a link has replaced."""

import streamlit as st

from embedui.frame import url
from embedui.frame.language import tr
from embedui.frame.literal import plain

MAX_SHOWN = 60


def offer_back() -> None:
    """At the foot of the window, where it moves nothing on the page."""
    if url.presenting() or not (displaced := url.displaced()):
        return

    def dismiss() -> None:
        for name in displaced:
            url.written().pop(name, None)

    typed = " · ".join(" ".join(text.split()) for text in displaced.values())
    start = typed[:MAX_SHOWN] + "…" * (len(typed) > MAX_SHOWN)
    with st.bottom, st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(tr("Your text “{text}” was replaced.", text=plain(start)), width="stretch")
        st.button(tr("Put it back"), "text-back", on_click=url.put, kwargs=displaced, icon=":material/undo:")
        st.button(tr("Dismiss"), "text-dismiss", on_click=dismiss, type="tertiary")
