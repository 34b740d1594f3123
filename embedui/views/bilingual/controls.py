"""The bilingual model's settings."""

import streamlit as st

from embedcore.messages import msg, msg_n, sentences
from embedcore.tasks.datasets import PAIRS
from embedcore.tasks.parallel import MIN_TO_HOLD_OUT, Parallel
from embedcore.tasks.settings import COMPOSITIONS, AlignSettings
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.widgets.task_controls import training_settings

DECAYS = {0.0: "0", 0.01: "0.01", 0.03: "0.03", 0.1: "0.1", 0.3: "0.3"}
NONE_HELD_OUT = msg(
    "Holding pairs out takes {least} different ones, of which two share no sentence with any other.",
    least=MIN_TO_HOLD_OUT,
)


def pick_settings(one_loss: bool) -> AlignSettings:
    usual = AlignSettings()
    how = tr(
        "ADD sums the word vectors. BI sums tanh of each two neighbours, so it sees a little word order."
    )
    composition = url.switch(tr("Composition"), "composition", COMPOSITIONS, help=how)
    decay = url.switch(
        tr("Weight decay"),
        "decay",
        DECAYS,
        usual.decay,
        help=tr("Shrinks every vector a little at each step."),
    )
    loss = (
        url.switch(tr("Loss"), "loss", {"margin": tr("Margin"), "plain": tr("Plain")})
        if one_loss
        else usual.loss
    )
    with st.popover(tr("Settings")):
        margin = url.number(tr("Margin γ"), "margin", usual.margin, 0.01, 1000, step=4.0)
        given = training_settings(usual)
    return AlignSettings(composition=composition, loss=loss, margin=margin, decay=decay, **given)


def describe(pairs: Parallel) -> None:
    about = PAIRS[pairs.name].about if pairs.name in PAIRS else ""
    sizes = msg_n(
        "{count:,} training pair, and {held:,} held out.",
        "{count:,} training pairs, and {held:,} held out.",
        len(pairs.train),
        held=len(pairs.test),
    )
    st.caption(plain(sentences(about, sizes, None if len(pairs.test) else NONE_HELD_OUT, *pairs.notes)))
