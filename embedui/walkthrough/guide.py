"""The walkthrough's bar, and presenter mode. Both stay on from page to page."""

import inspect
from pathlib import Path
from typing import Any

import streamlit as st

from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg, msg_n, sentences
from embedui.frame import url
from embedui.frame.language import shown, tr
from embedui.frame.navigation import script
from embedui.frame.sections import section
from embedui.frame.streamlit_internals import stop_timers
from embedui.walkthrough.stops import LECTURES, Stop, load_stops

PRESENTER_STYLE = Path(__file__).with_name("presenter.css")
FOLDED_STYLE = Path(__file__).with_name("folded.css")


def go_to(number: int, lecture: int = 1) -> None:
    """Open a stop's page in its prepared state."""
    stop = load_stops(lecture)[number - 1]
    place = {"lecture": None if lecture == 1 else lecture, "stop": number}
    stop_timers()
    st.switch_page(script(stop.page), query_params=url.prepare(stop.page, stop.state | place))


def about_lecture(lecture: int) -> str:
    """Its length, and its topics unless it is an instructor's own."""
    about, stops = LECTURES[lecture], load_stops(lecture)
    length = msg_n(
        "{count} stop in {minutes:g} minutes.",
        "{count} stops in {minutes:g} minutes.",
        len(stops),
        minutes=sum(stop.minutes for stop in stops),
    )
    return sentences(about.topics if about.path == about.built_in else None, length)


def offer_lectures() -> None:
    """For the home page: a button that starts each lecture, and what it covers."""
    for lecture, about in LECTURES.items():
        with st.container(horizontal=True, vertical_alignment="center"), section():
            if st.button(
                shown(about.title),
                key="start-home" if lecture == 1 else f"start-home-{lecture}",
                icon=":material/tour:",
                type="primary" if lecture == 1 else "secondary",
                width=170,
            ):
                go_to(1, lecture)
            st.caption(shown(about_lecture(lecture)))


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
    """The presenter's buttons in the heading, each with a keyboard shortcut."""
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
    from embedui.walkthrough.answers import KINDS  # they import most of the app, which a first page need not

    arguments = dict(stop.answer)
    if (kind := str(arguments.pop("kind", ""))) not in KINDS:
        raise unknown_choice(msg("kind of answer"), kind, KINDS)
    try:
        inspect.signature(KINDS[kind]).bind(**arguments)
    except TypeError as error:
        raise InputError(
            "The answer of {title!r} is written wrongly: {cause}.", title=stop.title, cause=str(error)
        ) from error
    return KINDS[kind](**arguments)


def _offer_next(lecture: int) -> None:
    """It has no shortcut, so that one press too many on a clicker does not begin the next lecture."""
    if st.button(shown(LECTURES[lecture].title), key="stop-lecture", icon=":material/tour:"):
        go_to(1, lecture)


def bar() -> None:
    if not url.get("stop"):
        return
    lecture = url.get_choice("lecture", LECTURES, 1)
    stops = load_stops(lecture)
    if not (number := url.get_number("stop", 0, 1, len(stops))):
        url.put(lecture=None, stop=None)
        return
    stop, revealed = stops[number - 1], url.get("revealed") == str(number)
    with st.container(border=True, key="walkthrough"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(
                tr(
                    "**{number} of {total} · {title}** · {minutes:g} min",
                    number=number,
                    total=len(stops),
                    title=stop.title,
                    minutes=stop.minutes,
                ),
                width="stretch",
            )
            st.button(
                tr("Hide") if revealed else tr("Answer"),
                key="stop-answer",
                shortcut="A",
                on_click=lambda: url.put(revealed=None if revealed else number),
            )
            back = st.button(tr("Previous"), key="stop-previous", shortcut="PageUp", disabled=number == 1)
            onward = st.button(
                tr("Next"),
                key="stop-next",
                shortcut="PageDown",
                type="primary",
                disabled=number == len(stops),
            )
            if number == len(stops) and lecture + 1 in LECTURES:
                _offer_next(lecture + 1)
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
                on_click=lambda: url.put(lecture=None, stop=None, revealed=None),
            )
        if back or onward or again:
            go_to(number + onward - back, lecture)
        st.markdown(tr("{notice} :primary[**Ask:**] {question}", notice=stop.notice, question=stop.question))
        if revealed:
            with section():
                st.success(shown(_answer(stop)))
