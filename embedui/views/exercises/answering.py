"""A student's sheet: its questions one at a time, and then the hand-in."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from embedcore.classroom.exercises.answer_file import AnswerSheet
from embedcore.classroom.exercises.gradebook import BLANK, UNREADABLE, mark_sheet, points_of
from embedcore.classroom.exercises.handout import Handout
from embedcore.classroom.exercises.kinds import TITLES
from embedcore.classroom.exercises.problem import YOUR_ANSWER
from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedui.frame import components, url
from embedui.frame.downloads import Download
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.views.exercises import captions, question
from embedui.views.exercises.browser_store import RECONNECTING
from embedui.widgets import markup
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem

SCRIPT = RECONNECTING + Path(__file__).with_name("answering.js").read_text("utf-8")
END = 0  # in place of a question's number
SHOWN_ANSWER = 60  # characters


@dataclass(frozen=True)
class Work:
    handout: Handout
    sheet: AnswerSheet
    save: Callable[[str, str], None]  # a question's id, and the answer as typed
    is_open: bool
    saved: str  # says where an answer is kept
    handing_in: str  # says what is left to do at the end

    def typed(self, index: int) -> str:
        return self.sheet.answers.get(self.handout.question_ids[index], "")


def show_work(work: Work) -> None:
    handout = work.handout
    numbers = {number: str(number) for number in range(1, len(handout.questions) + 1)}
    end = tr("Your marks") if handout.has_solutions else tr("Hand in")
    number = url.switch(tr("Question"), "question", numbers | {END: end}, resets=["stage"])
    # A refused answer is told of here, as the click that sent it may have led to another question.
    if refusal := st.session_state.pop("answer-refused", None):
        st.error(plain(refusal))
    if number == END:
        _hand_in(work)
    elif handout.has_solutions:
        question.show_marked(handout, work.sheet.name, number - 1, work.typed(number - 1))
    else:
        _ask(work, number - 1)
    if not handout.has_solutions:
        _save_unsent(work, None if number == END else number - 1)


def _save(work: Work, index: int, typed: str) -> None:
    try:
        work.save(work.handout.question_ids[index], typed)
    except InputError as error:
        refusal = msg("Question {number}: {cause}", number=index + 1, cause=error.message)
        st.session_state["answer-refused"] = refusal


def _box_name(work: Work, index: int) -> str:
    return f"box-{work.handout.id}/{work.handout.question_ids[index]}"


def _answer_box(work: Work, index: int, style: dict[str, object]) -> str:
    """It follows what is stored, which another tab may change. A refused text stays, to be mended."""
    name, state, typed = _box_name(work, index), st.session_state, work.typed(index)
    stored = work.sheet.name, typed, work.is_open
    key, first, before = state.get(name, ("", "", None))
    if not key or key not in state or (before != stored and state[key].strip() != typed):
        # A new box, as one with unsent text ignores a new value, and later sends its old one back.
        key, first = f"answer-{secrets.token_hex(4)}", typed
    state[name] = key, first, stored

    def changed() -> None:
        if state[name][0] == key:  # a rerun that was already on its way may bring a replaced box's text
            _save(work, index, state[key])

    box: Callable[..., str] = st.text_area if "height" in style else st.text_input
    return box(
        shown(YOUR_ANSWER), first, key=key, on_change=changed, disabled=not work.is_open, **style
    ).strip()


def _save_unsent(work: Work, on_screen: int | None) -> None:
    """Save what was in the box when the connection dropped, unless the answer has since changed elsewhere.

    A quick click may have led to another question by now.
    """

    def about(index: int) -> dict[str, str]:
        return {"box": _box_name(work, index), "replaces": work.typed(index)}

    known = {} if on_screen is None else about(on_screen)
    components.mount("answering", SCRIPT, key="answering", data=known, on_unsent_change=lambda: None)
    unsent = st.session_state.get("answering", {}).get("unsent")
    if not isinstance(unsent, dict) or unsent == st.session_state.get("unsent-seen"):
        return
    st.session_state["unsent-seen"], text = unsent, unsent.get("text")
    for index in range(len(work.handout.questions)):
        if (
            about(index).items() <= unsent.items()
            and isinstance(text, str)
            and text.strip() != work.typed(index)
        ):
            _save(work, index, text)
            st.rerun()


def _ask(work: Work, index: int) -> None:
    problem = question.numbered_problem(work.handout, work.sheet.name, index)
    left, right = st.columns([3, 2], gap="large")
    with left:
        question.show_statement(problem)
    with right:
        in_box = _answer_box(work, index, question.box_style(problem))
        question.show_form(problem, work.handout.tolerance)
        following = (index + 2) % (len(work.handout.questions) + 1)
        with st.container(horizontal=True):
            st.button(tr("Save"), disabled=not work.is_open)  # leaving the box is what sends the answer
            st.button(
                tr("Finish") if following == END else tr("Next question"),
                key=f"no-repeat-after-{index}",
                type="primary",
                on_click=lambda: url.put(question=following),
            )
        if in_box and in_box == work.typed(index) and question.is_readable(problem, in_box):
            st.markdown(f":material/check: {shown(work.saved)}")


def _status(work: Work, index: int) -> str:
    if not work.typed(index):
        return BLANK
    try:
        work.handout.problem(work.sheet.name, index).read(work.typed(index))
    except InputError:
        return UNREADABLE
    return msg("answered")


def _hand_in(work: Work) -> None:
    """It has no box to type in, since a download would not wait for what was just typed."""
    handout, indices = work.handout, range(len(work.handout.questions))
    typed = [work.typed(index).replace("\n", "; ") for index in indices]
    columns: dict[str, list] = {
        tr("question"): [f"{i + 1}. {shown(TITLES[handout.questions[i].kind])}" for i in indices],
        tr("your answer"): [text[:SHOWN_ANSWER] + "…" * (len(text) > SHOWN_ANSWER) for text in typed],
    }
    if handout.has_solutions:
        outcomes = mark_sheet(handout, work.sheet)
        points = points_of(handout, outcomes)
        st.markdown(
            tr("You have **{total:g} of {out_of:g}** points.", total=sum(points), out_of=handout.out_of)
        )
        columns |= {
            tr("status"): [outcome.verdict for outcome in outcomes],
            tr("points earned"): [f"{p:g}" for p in points],
        }
    else:
        statuses = [_status(work, index) for index in indices]
        columns[tr("status")] = statuses
        st.markdown(shown(sentences(captions.about_progress(statuses), work.handing_in)))
    name = f"{file_stem(f'{shown(handout.title)} · {work.sheet.name}')}.json"
    download_button(
        tr("Download the answer file"),
        Download(name, work.sheet.to_json().encode),
        type="primary",
        icon=":material/download:",
    )
    markup.table(columns, "answers", title=tr("Your answers"))
