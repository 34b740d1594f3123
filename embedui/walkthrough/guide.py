"""The walkthrough's bar, and presenter mode. Both stay on from page to page."""

import contextlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from embedcore.classroom.members import Instructor, Student
from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg, msg_n, sentences
from embedui.frame import components, toasts, url
from embedui.frame.language import shown, tr
from embedui.frame.navigation import script
from embedui.frame.sections import section
from embedui.frame.streamlit_internals import stop_timers
from embedui.session.membership import current_member, memberships
from embedui.walkthrough.keys import Answer
from embedui.walkthrough.steps import CLASS_LESSON, LECTURES, Step, load_steps

PRESENTER_STYLE = Path(__file__).with_name("presenter.css")
FOLDED_STYLE = Path(__file__).with_name("folded.css")
WATCH_SCRIPT = Path(__file__).with_name("watch.js").read_text("utf-8")


@dataclass(frozen=True)
class Place:
    lecture: int
    number: int
    total: int
    step: Step

    @property
    def key(self) -> str:
        return f"{self.lecture} {self.number}"

    @property
    def link(self) -> str:
        """Relative to the app's own address."""
        values = self.step.state | {"lecture": self.lecture, "stop": self.number}
        query = urlencode({name: url.as_parameter(value) for name, value in values.items()})
        return f"{'' if self.step.page == 'home' else self.step.page}?{query}"

    @property
    def at(self) -> str:
        """Its key, unless the visitor has gone to another page, where the bar stays."""
        return self.key if url.page() == self.step.page or url.get("revealed") == str(self.number) else ""


def _place() -> Place | None:
    if not url.get("stop"):
        return None
    steps = load_steps(lecture := url.get_choice("lecture", (CLASS_LESSON, *LECTURES), 1))
    number = url.get_number("stop", 0, 1, len(steps))
    return Place(lecture, number, len(steps), steps[number - 1]) if number else None


def current_place() -> Place | None:
    """The step that this tab is on. The bar reports a lecture that cannot be read."""
    with contextlib.suppress(InputError):
        return _place()
    return None


def go_to(number: int, lecture: int = 1, revealed: bool = False) -> None:
    """Open a step's page in its prepared state, or in the state that shows its answer."""
    steps = load_steps(lecture)
    step = steps[(number := min(number, len(steps))) - 1]  # a lesson may have lost steps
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


def kind_of(step: Step) -> tuple[Callable[..., Answer], dict[str, Any]]:
    """The function that computes its answer, and the arguments. Without an answer, it takes free text."""
    from embedui.walkthrough.answers import KINDS  # they import most of the app, which a first page need not

    arguments = dict(step.answer or {"kind": "text"})
    if (kind := str(arguments.pop("kind", ""))) not in KINDS:
        raise unknown_choice(msg("kind of answer"), kind, KINDS)
    try:
        inspect.signature(KINDS[kind]).bind(**arguments)
    except TypeError as error:
        raise InputError(
            "The answer of the step {title!r} has a mistake: {cause}.", title=step.title, cause=str(error)
        ) from error
    return KINDS[kind], arguments


def answer_of(step: Step) -> Answer:
    kind, arguments = kind_of(step)
    return kind(**arguments)


def _is_withheld(step: Step) -> bool:
    """From a student, until the instructor reveals it. Setting the class aside does not free an open one."""
    member = current_member()
    if isinstance(member, Student):
        return step.id not in member.room.state.revealed_steps
    polls = (other.room.poll for other in memberships() if isinstance(other, Student))
    return any(poll and not poll.is_revealed and poll.question.about.get("step") == step.id for poll in polls)


def _switch_answer(step: Step, number: int, is_revealed: bool) -> None:
    url.put(revealed=number if is_revealed else None)
    if isinstance(instructor := current_member(), Instructor):
        toasts.attempt(partial(instructor.reveal_step, step.id, is_revealed))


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
    for by, key, label in ((-1, "back", tr("Back")), (1, "on", tr("Continue"))):
        target = min(max(place + by, 0), len(step.then))
        st.button(
            label,
            key=f"step-{key}",
            shortcut="Left" if by < 0 else "Right",
            disabled=written[target] == now,
            on_click=partial(url.put, revealed=None, **states[target]),
        )


def _leave() -> None:
    url.put(lecture=None, stop=None, revealed=None)


def _buttons(place: Place, has_answer: bool, revealed: bool) -> None:
    step, number, total, lecture = place.step, place.number, place.total, place.lecture
    if step.then and url.page() == step.page:
        _arrow_buttons(step)
    answers = has_answer and st.button(
        tr("Hide answer") if revealed else tr("Answer"),
        key="step-answer",
        shortcut="A",
        on_click=partial(_switch_answer, step, number, not revealed),
    )
    back = st.button(tr("Previous step"), key="step-previous", shortcut="PageUp", disabled=number == 1)
    onward = st.button(
        tr("Next step"), key="step-next", shortcut="PageDown", type="primary", disabled=number == total
    )
    if number == total and {lecture, lecture + 1} <= LECTURES.keys():
        _offer_next(lecture + 1)
    again = st.button(
        ":material/replay:", key="step-reset", type="tertiary", help=tr("Reset the page for this step")
    )
    st.button(
        ":material/close:",
        key="step-leave",
        type="tertiary",
        help=tr("Leave the walkthrough"),
        on_click=_leave,
    )
    if back or onward or again:
        go_to(number + onward - back, lecture)
    # The click has already switched `revealed`. Hiding the answer returns from its page to the step's own.
    if answers and step.answer_state is not None and (revealed or url.page() != step.page):
        go_to(number, lecture, revealed)


def bar() -> None:
    if not url.get("stop"):
        return
    try:
        place = _place()
    except InputError:
        st.button(tr("Leave the walkthrough"), key="step-leave", on_click=_leave)
        raise
    if not place:
        return _leave()
    lecture, number, step = place.lecture, place.number, place.step
    has_answer = bool(step.answer) and not _is_withheld(step)
    revealed = has_answer and url.get("revealed") == str(number)
    with st.container(border=True, key="walkthrough"):
        # keys.js reads the key, to tell when the bar of a new step has arrived.
        with st.container(
            horizontal=True, vertical_alignment="center", gap="xsmall", key=f"at-step-{number}"
        ):
            st.markdown(
                tr(
                    "**Step {number} of {total} · {title}** · {minutes:g} min",
                    number=number,
                    total=place.total,
                    title=step.title,
                    minutes=step.minutes,
                ),
                width="stretch",
            )
            _buttons(place, has_answer, revealed)
        both = tr("{notice} :primary[**Question:**] {question}", notice=step.notice, question=step.question)
        st.markdown(both if step.question else shown(step.notice))
        # A question before the room is above the figures, and must not be scrolled away.
        if url.presenting() and not ((member := current_member()) and member.room.poll):
            figures = step.watch if isinstance(step.watch, list) else [step.watch]
            watched = {"step": f"{lecture} {number} {url.page()}", "figures": list(map(str, figures))}
            components.mount("watch", WATCH_SCRIPT, key="step-watch", data=watched)
        if revealed:
            with section():
                st.success(shown(answer_of(step).text))
