"""One update, stage by stage, and its export as Markdown or LaTeX."""

import inspect
import re
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import streamlit as st

from embedcore.messages import msg
from embedcore.trace.gradients import SoftmaxTrace
from embedcore.trace.lesson import Lesson, Update
from embedcore.training.reference import plain_skipgram
from embedui.figures.numbers import number
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.downloads import Download
from embedui.frame.escaping import JOINER, escape, plain, tex
from embedui.frame.language import in_this_language, shown, tr
from embedui.jobs.request import job
from embedui.stepper import deck, skipgram_stages
from embedui.stepper.stage import Stage
from embedui.views.skipgram import playback
from embedui.views.skipgram.playback import Playback
from embedui.widgets import markup
from embedui.widgets.buttons import download_button


def _columns(lesson: Lesson, update: Update) -> dict[str, list[str]]:
    """Every word's numbers; the headings are LaTeX."""

    def cells(values: np.ndarray) -> list[str]:
        return [", ".join(number(value, 4) for value in np.atleast_1d(row)) for row in values]

    trace, arrays = (
        update.trace,
        {"v_w": update.before.V, "u_w": update.before.U, r"u_w^\top v_c": update.before.U @ update.v},
    )
    if isinstance(trace, SoftmaxTrace):
        arrays[r"P(w \mid c)"] = trace.probabilities
    arrays |= {r"\partial J / \partial u_w": trace.grad_U, rf"{tex(tr('new'))}\; u_w": update.after.U}
    return {name: cells(values) for name, values in arrays.items()}


def _title(update: Update) -> str:
    return tr("Skip-gram, update {update:,}", update=update.number + 1)


def _uncoloured(formula: str) -> str:
    """Not every renderer takes colours by hex code, or right-aligned matrices."""
    formula = re.sub(r"\\textcolor\{#\w+\}|^\\small", "", formula)
    return formula.replace("{bmatrix*}[r]", "{bmatrix}").replace("{bmatrix*}", "{bmatrix}")


def as_markdown(lesson: Lesson, update: Update, stages: Sequence[Stage]) -> str:
    parts = [f"# {_title(update)}"]
    for i, stage in enumerate(stages):
        notice = re.sub(r":(?:blue|orange|violet|green)\[(.*?)(?<!\\)\]", r"\1", shown(stage.notice)).replace(
            JOINER, ""
        )
        parts += [
            f"## {i + 1}. {shown(stage.title)}",
            *(f"$$\n{_uncoloured(f)}\n$$" for f in (stage.formula, stage.numbers)),
            notice,
        ]
    columns = _columns(lesson, update)
    rows = [[tr("word"), *(f"${name}$" for name in columns)], ["---"] * (len(columns) + 1)]
    rows += [[plain(word), *cells] for word, *cells in zip(lesson.words, *columns.values(), strict=True)]
    return (
        "\n\n".join([*parts, f"## {tr('Every word')}", "\n".join(f"| {' | '.join(row)} |" for row in rows)])
        + "\n"
    )


def as_latex(lesson: Lesson, update: Update, stages: Sequence[Stage]) -> str:
    chinese = any(re.search("[\u4e00-\u9fff]", word) for word in lesson.words)
    parts = [
        rf"\documentclass{{ctexart}} % {tr('compile with xelatex')}"
        if chinese
        else r"\documentclass{article}",
        r"\usepackage{amsmath,longtable}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\begin{document}",
        rf"\section*{{{_title(update)}}}",
    ]
    for i, stage in enumerate(stages):
        parts += [
            rf"\subsection*{{{i + 1}. {shown(stage.title)}}}",
            *(rf"\[ {_uncoloured(f)} \]" for f in (stage.formula, stage.numbers)),
        ]
    columns = _columns(lesson, update)
    parts += [
        rf"\subsection*{{{tr('Every word')}}}",
        r"\small",
        rf"\begin{{longtable}}{{l{'r' * len(columns)}}}",
    ]
    parts += [" & ".join([tr("word"), *(f"${name}$" for name in columns)]) + r" \\ \hline"]
    parts += [
        " & ".join([tex(word), *(f"${cell}$" for cell in cells)]) + r" \\"
        for word, *cells in zip(lesson.words, *columns.values(), strict=True)
    ]
    return "\n".join([*parts, r"\end{longtable}", r"\end{document}", ""])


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


def _training_loop() -> None:
    folded = st.expander(tr("The code of the whole training loop"), key="loop", on_change="rerun")
    if folded.open:
        folded.write(
            tr(
                "Training repeats this update along the text. This loop uses negative sampling, a "
                "random window size and a decaying learning rate. The Train page runs a compiled "
                "version, which is tested against this code."
            )
        )
        folded.code(inspect.getsource(plain_skipgram), "python")


def _document(write: Callable[[Lesson, Update, list[Stage]], str], session: Playback) -> bytes:
    stages = skipgram_stages.stages(session.lesson, session.update)
    return write(session.lesson, session.update, stages).encode()


@job(inline=True, key=lambda lesson, update: (lesson.corpus.digest, lesson.settings, update.number))
def _slides(lesson: Lesson, update: Update) -> tuple[list[deck.Slide], deck.Slide]:
    """Also the slide that opens the next update."""
    following = skipgram_stages.first_stage(lesson, lesson.update(update.number + 1))
    return deck.slides_of(skipgram_stages.stages(lesson, update)), deck.opening_slide(following)


def show_update(session: Playback) -> None:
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
    (slides, following), course = await_result(_slides(lesson, update)), session.course
    deck.show(
        slides, number, session.pick, course, following if 1 in course.beyond and not course.playing else None
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        playback.history_slider(session)
        url.toggle(tr("Predict, then reveal"), "predict")
    playback.warn_of_divergence(session)
    st.caption(shown(skipgram_stages.SYMBOLS))
    derivation(sampling)
    deck.show_sources(slides)
    _training_loop()
    with st.container(horizontal=True):
        for label, write, suffix in (
            (tr("This update as Markdown"), as_markdown, "md"),
            (tr("This update as LaTeX"), as_latex, "tex"),
        ):
            make = in_this_language(partial(_document, write, session))
            download_button(label, Download(f"skipgram-step.{suffix}", make))
