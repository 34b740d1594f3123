"""The current corpus and vectors in the sidebar, and the means to change them."""

from collections.abc import Mapping

import streamlit as st

from embedui.frame import folds
from embedui.frame.language import shown, tr, widget_key
from embedui.frame.literal import escape
from embedui.session import runs
from embedui.session.current import DEFAULT_CORPUS, CurrentData, current
from embedui.session.vectors_ref import VectorsRef
from embedui.widgets.pickers import corpus_options, vector_options
from embedui.work import following

_SHOWN = "current-shown"


def show() -> None:
    now = current()
    with st.container(gap=None, key="current"):
        with folds.popover(tr("Working with"), "current-menu", type="tertiary") as is_drawn:
            if is_drawn:
                _menu(now)
        st.session_state[_SHOWN] = st.html(_markup(now))


def refresh() -> None:
    """After a change later in this run. It leaves the menu as it was."""
    st.session_state[_SHOWN].html(_markup(current()))


def _markup(now: CurrentData) -> str:
    return "".join(f'<p title="{line}">{line}</p>' for line in map(escape, _lines(now)))


def _lines(now: CurrentData) -> list[str]:
    if now == CurrentData():
        return [tr("The built-in examples")]
    choice = VectorsRef(now.vectors)
    corpus = now.corpus or (choice.spec.corpus if choice.spec else "")
    run = runs.run_label(choice.id, with_corpus=False) if choice.spec else choice.label
    return [runs.corpus_label(corpus), run] if corpus else [run]


def _menu(now: CurrentData) -> None:
    st.caption(tr("Pages open on these. Adding data, training or picking on a page changes them too."))
    _pick(tr("Corpus"), "corpus", corpus_options(), now.corpus or DEFAULT_CORPUS)
    _pick(tr("Vectors"), "vectors", vector_options([now.vectors]), now.vectors or runs.DEFAULT)
    st.button(
        tr("Back to the built-in examples"),
        key="current-reset",
        disabled=now == CurrentData(),
        on_click=following.switch_to,
        args=(None,),
    )


def _pick(label: str, name: str, options: Mapping[str, str], value: str) -> None:
    # A widget in a closed popover hears of no new value, so each value has a widget of its own.
    key = widget_key(f"current-{name}#{value}")
    st.selectbox(
        label,
        list(options),
        list(options).index(value),
        format_func={option: shown(text) for option, text in options.items()}.__getitem__,
        key=key,
        on_change=lambda: following.switch_to(st.session_state[key]),
        width=520,
    )
