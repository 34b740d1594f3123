"""The bilingual model's settings."""

import streamlit as st

from embedcore.tasks.datasets import PAIRS
from embedcore.tasks.parallel import Parallel
from embedcore.tasks.settings import COMPOSITIONS, AlignSettings
from embedui.frame import url
from embedui.frame.literal import plain
from embedui.widgets.task_settings import training_settings

DECAYS = {0.0: "0", 0.01: "0.01", 0.03: "0.03", 0.1: "0.1", 0.3: "0.3"}


def pick_settings(one_loss: bool) -> AlignSettings:
    usual = AlignSettings()
    how = "ADD sums the word vectors. BI sums tanh of each two neighbours, so it sees a little word order."
    composition = url.switch("Composition", "composition", COMPOSITIONS, help=how)
    decay = url.switch(
        "Weight decay", "decay", DECAYS, usual.decay, help="Shrinks every vector a little at each step."
    )
    loss = url.switch("Loss", "loss", {"margin": "Margin", "plain": "Plain"}) if one_loss else usual.loss
    with st.popover("Settings"):
        margin = url.number("Margin γ", "margin", usual.margin, 0.01, 1000, step=4.0)
        given = training_settings(usual)
    return AlignSettings(composition=composition, loss=loss, margin=margin, decay=decay, **given)


def describe(pairs: Parallel) -> None:
    about = PAIRS[pairs.name].about if pairs.name in PAIRS else ""
    held = f"{len(pairs.test):,} held out" if len(pairs.test) else "too few to hold any out"
    st.caption(f"{about} {len(pairs.train):,} training pairs, and {held}. {plain(' '.join(pairs.notes))}")
