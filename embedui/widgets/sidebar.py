"""The sidebar's controls: the current corpus and vectors, and the language."""

import json
from collections.abc import Mapping
from pathlib import Path

import streamlit as st

from embedcore.messages import msg
from embedui.frame import language, lazy_containers
from embedui.frame.escaping import escape
from embedui.frame.language import shown, tr, widget_key
from embedui.session import page_defaults, runs
from embedui.session.current import DEFAULT_CORPUS, CurrentData, current
from embedui.session.vectors_ref import VectorsRef
from embedui.widgets.pickers import corpus_options, vector_options

_SHOWN = "current-shown"


def show_current_data() -> None:
    now = current()
    with st.container(gap=None, key="current"):
        with lazy_containers.popover(tr("Current data"), "current-menu", type="tertiary") as is_drawn:
            if is_drawn:
                _menu(now)
        st.session_state[_SHOWN] = st.html(_markup(now))


def refresh_current_data() -> None:
    """Redraw the names after a change later in this run. The menu stays as it was."""
    st.session_state[_SHOWN].html(_markup(current()))


def _markup(now: CurrentData) -> str:
    return "".join(f'<p title="{line}">{line}</p>' for line in map(escape, _lines(now)))


def _lines(now: CurrentData) -> list[str]:
    if now == CurrentData():
        return [tr("The built-in examples")]
    choice = VectorsRef(now.vectors)
    corpus = now.corpus or (choice.spec.corpus if choice.spec else "")
    run = runs.run_label(choice.spec, with_corpus=False) if choice.spec else choice.label
    return [runs.corpus_label(corpus), run] if corpus else [run]


def _menu(now: CurrentData) -> None:
    st.caption(
        tr(
            "Each page opens on this corpus and these word vectors. They also change when you add"
            " data, train a model, or choose others on a page."
        )
    )
    _pick(tr("Corpus"), "corpus", corpus_options(), now.corpus or DEFAULT_CORPUS)
    _pick(tr("Vectors"), "vectors", vector_options([now.vectors]), now.vectors or runs.DEFAULT)
    st.button(
        tr("Back to the built-in examples"),
        key="current-reset",
        disabled=now == CurrentData(),
        on_click=page_defaults.switch_to,
        args=(None,),
    )


def _pick(label: str, name: str, options: Mapping[str, str], value: str) -> None:
    # A widget in a closed popover receives no updates, so each value has a widget of its own.
    key = widget_key(f"current-{name}#{value}")
    st.selectbox(
        label,
        list(options),
        list(options).index(value),
        format_func={option: shown(text) for option, text in options.items()}.__getitem__,
        key=key,
        on_change=lambda: page_defaults.switch_to(st.session_state[key]),
        width=520,
    )


LANGUAGE_KEY = "language-switch"
SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
STREAMLIT_PHRASES = (
    msg("Upload"),
    msg("{size} per file"),
    msg("Drag and drop files here"),
    msg("Drag and drop a file here"),
    msg("Press Enter to apply"),
    msg("Press {keys} to apply"),
    msg("No results"),
    msg("Select all"),
    msg("You can only select up to {most} options. Remove an option first."),
)


def script() -> str:
    """JavaScript for the sidebar, and to translate Streamlit's own phrases."""
    if language.current() == language.DEFAULT:
        return f"{SCRIPT}speak('en', []);"
    phrases = [[phrase.template, shown(phrase)] for phrase in STREAMLIT_PHRASES]
    return f"{SCRIPT}speak('zh-CN', {json.dumps(phrases)});"


def _on_language_change() -> None:
    language.choose(st.session_state[LANGUAGE_KEY])
    page_defaults.follow_language()


def show_language_switch() -> None:
    now = language.current() if language.current() in language.NAMES else language.DEFAULT
    if st.session_state.get(LANGUAGE_KEY, now) != now:
        st.session_state[LANGUAGE_KEY] = now
    st.segmented_control(
        tr("Language"),
        list(language.NAMES),
        default=now,
        required=True,
        format_func=language.NAMES.__getitem__,
        key=LANGUAGE_KEY,
        on_change=_on_language_change,
        label_visibility="collapsed",
        width="stretch",
    )
