"""What "Common items only" has taken away, or what differs without it."""

from collections.abc import Mapping

import streamlit as st

from embedui.frame.language import shown
from embedui.views.evaluate.sentences import about_common_items, is_mostly_lost


def show_common_items(known: Mapping[str, int], common: int | None, items: str) -> None:
    if found := about_common_items(known, common, items):
        (st.info if is_mostly_lost(known, common) else st.caption)(shown(found))
