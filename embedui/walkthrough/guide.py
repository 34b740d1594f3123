"""The walkthrough's bar, and presenter mode. Both stay on from page to page."""

import inspect
from pathlib import Path
from typing import Any

import streamlit as st

from embedcore.errors import InputError, unknown_choice
from embedui.frame import url
from embedui.frame.language import tr
from embedui.frame.navigation import script
from embedui.frame.sections import section
from embedui.walkthrough.answers import KINDS
from embedui.walkthrough.stops import Stop, load_stops

PRESENTER_STYLE = Path(__file__).with_name("presenter.css")
FOLDED_STYLE = Path(__file__).with_name("folded.css")


def go_to(number: int) -> None:
    """Open a stop's page in its prepared state."""
    stop = load_stops()[number - 1]
    st.switch_page(script(stop.page), query_params=url.prepare(stop.page, stop.state | {"stop": number}))


def start_button(key: str, **style: Any) -> None:
    if st.button(
        tr("Walkthrough") if key == "side" else tr("Start the walkthrough"),
        key=f"start-{key}",
        icon=":material/tour:",
        **style,
    ):
        go_to(1)


def sidebar_controls() -> None:
    start_button("side", width="stretch")
    if not url.presenting():
        st.button(
            tr("Present"),
            icon=":material/co_present:",
            on_click=lambda: url.put(present=1),
            width="stretch",
            key="present",
        )


def presenter_controls() -> None:
    """In the heading. Every one has a key, so the mouse can stay on the desk."""
    if not url.presenting():
        return
    notes = url.get("notes") == "1"
    st.html(PRESENTER_STYLE)
    if not notes:
        st.html(FOLDED_STYLE)
    st.space("stretch")
    if not url.get("stop"):
        start_button("top", shortcut="PageDown", type="tertiary")
    st.button(
        tr("Fold prose") if notes else tr("Prose"),
        shortcut="N",
        type="tertiary",
        on_click=lambda: url.put(notes=None if notes else 1),
    )
    st.button(
        tr("Leave"), shortcut="Shift+Q", type="tertiary", on_click=lambda: url.put(present=None, notes=None)
    )


def _answer(stop: Stop) -> str:
    arguments = dict(stop.answer)
    if (kind := str(arguments.pop("kind", ""))) not in KINDS:
        raise unknown_choice("kind of answer", kind, KINDS)
    try:
        inspect.signature(KINDS[kind]).bind(**arguments)
    except TypeError as error:
        raise InputError(f"The answer of {stop.title!r} is written wrongly: {error}.") from error
    return KINDS[kind](**arguments)


def bar() -> None:
    if not url.get("stop"):
        return
    stops = load_stops()
    if not (number := url.get_number("stop", 0, 1, len(stops))):
        url.put(stop=None)
        return
    stop, shown = stops[number - 1], url.get("revealed") == str(number)
    with st.container(border=True, key="walkthrough"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(
                f"**{number} of {len(stops)} · {stop.title}** · {stop.minutes:g} min", width="stretch"
            )
            st.button(
                tr("Hide") if shown else tr("Answer"),
                key="stop-answer",
                shortcut="A",
                on_click=lambda: url.put(revealed=None if shown else number),
            )
            back = st.button(tr("Previous"), key="stop-previous", shortcut="PageUp", disabled=number == 1)
            onward = st.button(
                tr("Next"),
                key="stop-next",
                shortcut="PageDown",
                type="primary",
                disabled=number == len(stops),
            )
            again = st.button(
                ":material/replay:",
                key="stop-reset",
                type="tertiary",
                help=tr("Back to this stop's prepared state"),
            )
            st.button(
                ":material/close:",
                key="stop-leave",
                type="tertiary",
                help=tr("Leave the walkthrough"),
                on_click=lambda: url.put(stop=None, revealed=None),
            )
        if back or onward or again:
            go_to(number + onward - back)
        st.markdown(f"{stop.notice} :primary[**Ask:**] {stop.question}")
        if shown:
            with section():
                st.success(_answer(stop))
