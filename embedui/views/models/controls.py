"""What the models with a tab of their own share: a row of parts, and the corpus."""

from collections.abc import Callable, Mapping

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedui.frame import url
from embedui.frame.language import tr
from embedui.widgets.pickers import pick_corpus

Part = Callable[[DeltaGenerator], None]  # it adds its controls to the row that it is given
# Every tab can change the corpus, so these are forgotten on leaving one.
OF_THE_TEXT = ["centre", "outside", "cell", "first", "second", "given", "leaf", "run", "ngrams"]


def show_parts(parts: Mapping[str, tuple[str, Part]]) -> None:
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        labels = {name: label for name, (label, _) in parts.items()}
        part = url.switch(tr("Part"), "part", labels, resets=["stage"], label_visibility="collapsed")
    parts[part][1](controls)


def corpus_control(default: str) -> str:
    return pick_corpus(default, resets=OF_THE_TEXT, width=130)
