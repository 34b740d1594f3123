"""The questions that a class has been asked, and the export of its answers."""

from functools import partial

import streamlit as st

from embedcore.classroom import ratings
from embedcore.classroom.export import answers_csv, without_markdown
from embedcore.classroom.members import Instructor
from embedcore.classroom.questions import Poll, in_language
from embedcore.io import Upload
from embedcore.workspace import fingerprints
from embedui.classroom.actions import action_button
from embedui.classroom.word_questions import ratings_of
from embedui.frame import language, url
from embedui.frame.downloads import table_file
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.navigation import script
from embedui.frame.sections import section
from embedui.frame.streamlit_internals import stop_timers
from embedui.session.session_workspace import get_session
from embedui.views.classroom.captions import about_poll, about_retention
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem

MAX_LISTED = 40


def text_of(poll: Poll) -> str:
    return plain(without_markdown(in_language(poll.question.text, language.current())))


def show_results(instructor: Instructor) -> None:
    if not (polls := instructor.polls()):
        st.write(tr("The questions that you ask will be listed here."))
    for poll in reversed(polls[-MAX_LISTED:]):
        answers = instructor.answers(poll.number)
        rounds = [list(answers.get(round_, {}).values()) for round_ in range(1, poll.rounds + 1)]
        with st.container(horizontal=True, vertical_alignment="center", key=f"item-{poll.number}"), section():
            facts = shown(about_poll(poll, rounds))
            line = tr(
                "{name} &nbsp; :gray[:small[{facts}]]", name=f"**{poll.number}** {text_of(poll)}", facts=facts
            )
            st.markdown(line, width="stretch")
            if poll.question.form == "ratings" and any(rounds):
                _benchmark_buttons(instructor, poll)
            action_button(
                tr("Show to the room"),
                f"show-{poll.number}",
                instructor.put_before_room,
                poll.number,
                type="tertiary",
                disabled=poll.number == instructor.room.state.asking,
            )
    if len(polls) > MAX_LISTED:
        st.caption(tr("These are the last {most} questions. The CSV file has all of them.", most=MAX_LISTED))


def _benchmark_buttons(instructor: Instructor, poll: Poll) -> None:
    about, name = poll.question.about, f"{file_stem(instructor.title)}_ratings-{poll.number}.csv"

    def content() -> bytes:
        return ratings.benchmark_csv(about["pairs"], ratings_of(instructor, poll))

    file = table_file(name, content, len(about["pairs"]), 3)
    download_button(tr("Ratings (CSV)"), file, key=f"ratings-{poll.number}", type="tertiary")
    if st.button(tr("Use as a benchmark"), f"benchmark-{poll.number}", type="tertiary"):
        item = fingerprints.add(get_session().workspace, "word_pairs", [Upload(name, content())], name)
        state: dict[str, str | None] = {"view": "pairs", "own_pairs": item.id, "ratings": item.id}
        state |= {"vectors": next(iter(about["vectors"]), None)}
        stop_timers()
        st.switch_page(script("evaluate"), query_params=url.prepare("evaluate", state))


def show_retention(instructor: Instructor) -> None:
    make = partial(answers_csv, instructor, language.current())
    file = table_file(f"{file_stem(instructor.title)}_answers.csv", make, instructor.answer_count(), 12)
    with st.container(horizontal=True, vertical_alignment="center"):
        download_button(tr("All answers (CSV)"), file, key="class-answers", icon=":material/download:")
        st.caption(shown(about_retention(instructor.room.state.idle_days)), width="stretch")
