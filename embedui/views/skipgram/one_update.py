"""The main view: one update, stage by stage."""

import inspect
from collections.abc import Callable
from functools import partial

import streamlit as st

from embedcore.messages import msg
from embedcore.trace.lesson import Lesson, Update
from embedcore.training.reference import plain_skipgram
from embedui.frame import url
from embedui.frame.downloads import Download
from embedui.frame.escaping import escape
from embedui.frame.figure_cache import drawn_once
from embedui.frame.language import in_this_language, shown, tr
from embedui.stepper import deck, skipgram_stages
from embedui.stepper.stage import Stage
from embedui.views.skipgram import transport, worked
from embedui.views.skipgram.session import Session
from embedui.widgets import markup
from embedui.widgets.buttons import download_button

SOFTMAX_DERIVATION = msg(r"""
For one pair, $J = -\log P(o \mid c) = -u_o^\top v_c + \log Z$, where $Z = \sum_w \exp(u_w^\top v_c)$.

**Centre vector.** The first term is linear in $v_c$, so it gives $-u_o$. The second needs the chain rule
twice, through $\log$ and through $\exp$:

$$
\frac{\partial \log Z}{\partial v_c} = \frac{1}{Z} \sum_w \exp(u_w^\top v_c)\, u_w = \sum_w P(w \mid c)\, u_w
\quad\Longrightarrow\quad \frac{\partial J}{\partial v_c} = \sum_w P(w \mid c)\, u_w - u_o
$$

**Outside vectors.** Each $u_w$ is in exactly one term of $Z$, and only $u_o$ is in the first term as well:

$$
\frac{\partial \log Z}{\partial u_w} = \frac{\exp(u_w^\top v_c)}{Z}\, v_c = P(w \mid c)\, v_c
\quad\Longrightarrow\quad \frac{\partial J}{\partial u_w} = \big(P(w \mid c) - [w = o]\big)\, v_c
$$
""")
SAMPLING_DERIVATION = msg(r"""
Write $s_w = u_w^\top v_c$. Since $\sigma' = \sigma (1 - \sigma)$ and $\sigma(-s) = 1 - \sigma(s)$,

$$
\frac{\partial}{\partial s_o} \big[-\log \sigma(s_o)\big] = \sigma(s_o) - 1 \qquad
\frac{\partial}{\partial s_k} \big[-\log \sigma(-s_k)\big] = \sigma(s_k)
$$

A score changes with $v_c$ by $u_w$, and with $u_w$ by $v_c$. So, by the chain rule,

$$
\frac{\partial J}{\partial v_c} = (\sigma(s_o) - 1)\, u_o + \sum_k \sigma(s_k)\, u_k \qquad
\frac{\partial J}{\partial u_o} = (\sigma(s_o) - 1)\, v_c \qquad
\frac{\partial J}{\partial u_k} = \sigma(s_k)\, v_c
$$

A word that fills several of these places gets the sum of their gradients.
""")


def derivation(sampling: bool) -> None:
    with st.expander(tr("The derivation of both gradients")):
        st.markdown(shown(SAMPLING_DERIVATION if sampling else SOFTMAX_DERIVATION))


def whole_loop() -> None:
    folded = st.expander(tr("The whole training loop, on one screen"), key="loop", on_change="rerun")
    if folded.open:
        folded.write(
            tr(
                "Training is this update, repeated along the text. Here it is with negative sampling, a "
                "window of random width and a falling learning rate. The Train page runs a compiled form, "
                "which is tested against this one."
            )
        )
        folded.code(inspect.getsource(plain_skipgram), "python")


def _worked(write: Callable[[Lesson, Update, list[Stage]], str], session: Session) -> bytes:
    stages = skipgram_stages.stages(session.lesson, session.update)
    return write(session.lesson, session.update, stages).encode()


def one_update(session: Session) -> None:
    lesson, update = session.lesson, session.update
    sampling = update.negatives is not None
    names = skipgram_stages.SAMPLING_NAMES if sampling else skipgram_stages.NAMES
    number = deck.stage_row(names, session.course.playing)
    strip = skipgram_stages.current_sentence(lesson.corpus, update.pair, lesson.settings.window)
    place = msg(
        "update {update:,} · epoch {epoch:,}",
        update=update.number + 1,
        epoch=update.number // len(lesson.pairs) + 1,
    )
    markup.show(
        f'<div class="wv-banner"><div class="wv-large">{strip}</div><span>{escape(place)}</span></div>',
        "sentence",
        session.pick,
        save=False,
    )
    slides = drawn_once(
        ("skipgram-stages", lesson.corpus.digest, lesson.settings, update.number),
        lambda: deck.slides_of(skipgram_stages.stages(lesson, update)),
    )
    deck.show(slides, number, session.pick, session.course)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        transport.history_slider(session)
        url.toggle(tr("Predict, then reveal"), "predict")
    transport.divergence_lesson(session)
    derivation(sampling)
    deck.show_sources(slides)
    whole_loop()
    with st.container(horizontal=True):
        for label, write, suffix in (
            (tr("This step as Markdown"), worked.as_markdown, "md"),
            (tr("This step as LaTeX"), worked.as_latex, "tex"),
        ):
            make = in_this_language(partial(_worked, write, session))
            download_button(label, Download(f"skipgram-step.{suffix}", make))
