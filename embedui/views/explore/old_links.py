"""The bias test was once a guided exploration. Its addresses lead to the Bias page."""

import streamlit as st

from embedui.frame import url
from embedui.frame.navigation import script
from embedui.frame.streamlit_internals import stop_timers

RENAMED = {"vectors": "vectors", "x": "x", "y": "y", "male": "a", "female": "b", "revealed": "revealed"}


def forward_bias() -> None:
    if (url.get("view"), url.get("start")) != ("guided", "bias"):
        return
    given = url.parameters()
    moved = {new: given[old] for old, new in RENAMED.items() if old in given}
    url.put(view=None, start=None, x=None, y=None, male=None, female=None)  # or Explore would always forward
    stop_timers()
    st.switch_page(script("bias"), query_params=url.prepare("bias", moved))
