"""The walkthrough's bar, and presenter mode. Both stay on from page to page."""

import inspect
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg, msg_n, sentences
from embedui.frame import components, url
from embedui.frame.language import shown, tr
from embedui.frame.navigation import script
from embedui.frame.sections import section
from embedui.frame.streamlit_internals import stop_timers
from embedui.walkthrough.steps import LECTURES, Step, load_steps

PRESENTER_STYLE = Path(__file__).with_name("presenter.css")
FOLDED_STYLE = Path(__file__).with_name("folded.css")
WATCH_SCRIPT = Path(__file__).with_name("watch.js").read_text("utf-8")


def go_to(number: int, lecture: int = 1, revealed: bool = False) -> None:
    """Open a step's page in its prepared state, or in the state that shows its answer."""
    step = load_steps(lecture)[number - 1]
    page, state = step.answer_view if revealed else (step.page, step.state)
    place = {
        "lecture": None if lecture == 1 else lecture,
        "stop": number,  # the parameter's released name
        "revealed": number if revealed else None,
    }
    stop_timers()
    st.switch_page(script(page), query_params=url.prepare(page, state | place))


def about_lecture(lecture: int) -> str:
    """Its length, and its topics unless it is an instructor's own."""
    about, steps = LECTURES[lecture], load_steps(lecture)
    length = msg_n(
        "{count} step in {minutes:g} minutes.",
        "{count} steps in {minutes:g} minutes.",
        len(steps),
        minutes=sum(step.minutes for step in steps),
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
        tr("Fold the text") if notes else tr("Show all text"),
        shortcut="N",
        type="tertiary",
        on_click=lambda: url.put(notes=None if notes else 1),
    )
    st.button(
        tr("Leave presenter mode"),
        shortcut="Shift+Q",
        type="tertiary",
        on_click=lambda: url.put(present=None, notes=None),
    )


def _answer(step: Step) -> str:
    from embedui.walkthrough.answers import KINDS  # they import most of the app, which a first page need not

    arguments = dict(step.answer)
    if (kind := str(arguments.pop("kind", ""))) not in KINDS:
        raise unknown_choice(msg("kind of answer"), kind, KINDS)
    try:
        inspect.signature(KINDS[kind]).bind(**arguments)
    except TypeError as error:
        raise InputError(
            "The answer of the step {title!r} has a mistake: {cause}.", title=step.title, cause=str(error)
        ) from error
    return KINDS[kind](**arguments).text


def _offer_next(lecture: int) -> None:
    """It has no shortcut, so that one press too many on a clicker does not begin the next lecture."""
    if st.button(shown(LECTURES[lecture].title), key="step-lecture", icon=":material/tour:"):
        go_to(1, lecture)


def _arrow_buttons(step: Step) -> None:
    """← and → go through the step's `then`. The URL says how far, so a link or a reload keeps the place."""
    names = {name for changes in step.then for name in changes}
    states = [{name: (step.state | changes).get(name) for name in names} for changes in ({}, *step.then)]
    now = {name: url.parameters().get(name) for name in names}
    written = [{name: url.as_parameter(value) for name, value in state.items()} for state in states]
    place = written.index(now) if now in written else 0
    for by, key, shortcut, label in ((-1, "back", "Left", tr("Back")), (1, "on", "Right", tr("Continue"))):
        target = min(max(place + by, 0), len(step.then))
        st.button(
            label,
            key=f"step-{key}",
            shortcut=shortcut,
            disabled=written[target] == now,
            on_click=partial(url.put, revealed=None, **states[target]),
        )


def _buttons(step: Step, number: int, total: int, lecture: int, revealed: bool) -> None:
    if step.then and url.page() == step.page:
        _arrow_buttons(step)
    answers = st.button(
        tr("Hide answer") if revealed else tr("Answer"),
        key="step-answer",
        shortcut="A",
        on_click=partial(url.put, revealed=None if revealed else number),
    )
    back = st.button(tr("Previous step"), key="step-previous", shortcut="PageUp", disabled=number == 1)
    onward = st.button(
        tr("Next step"), key="step-next", shortcut="PageDown", type="primary", disabled=number == total
    )
    if number == total and lecture + 1 in LECTURES:
        _offer_next(lecture + 1)
    again = st.button(
        ":material/replay:", key="step-reset", type="tertiary", help=tr("Reset the page for this step")
    )
    st.button(
        ":material/close:",
        key="step-leave",
        type="tertiary",
        help=tr("Leave the walkthrough"),
        on_click=lambda: url.put(lecture=None, stop=None, revealed=None),
    )
    if back or onward or again:
        go_to(number + onward - back, lecture)
    # The click has already switched `revealed`. Hiding the answer returns from its page to the step's own.
    if answers and step.answer_state is not None and (revealed or url.page() != step.page):
        go_to(number, lecture, revealed)


def bar() -> None:
    if not url.get("stop"):
        return
    lecture = url.get_choice("lecture", LECTURES, 1)
    steps = load_steps(lecture)
    if not (number := url.get_number("stop", 0, 1, len(steps))):
        url.put(lecture=None, stop=None)
        return
    step, revealed = steps[number - 1], url.get("revealed") == str(number)
    with st.container(border=True, key="walkthrough"):
        # keys.js reads the key, to tell when the bar of a new step has arrived.
        with st.container(
            horizontal=True, vertical_alignment="center", gap="xsmall", key=f"at-step-{number}"
        ):
            st.markdown(
                tr(
                    "**Step {number} of {total} · {title}** · {minutes:g} min",
                    number=number,
                    total=len(steps),
                    title=step.title,
                    minutes=step.minutes,
                ),
                width="stretch",
            )
            _buttons(step, number, len(steps), lecture, revealed)
        st.markdown(
            tr("{notice} :primary[**Question:**] {question}", notice=step.notice, question=step.question)
        )
        if url.presenting():
            figures = step.watch if isinstance(step.watch, list) else [step.watch]
            watched = {"step": f"{lecture} {number} {url.page()}", "figures": list(map(str, figures))}
            components.mount("watch", WATCH_SCRIPT, key="step-watch", data=watched)
        if revealed:
            with section():
                st.success(shown(_answer(step)))
