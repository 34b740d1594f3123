"""A set's marks: each question's success rate and commonest slip, the gradebook, and the answers."""

from functools import partial

import streamlit as st

from embedcore.classroom.exercises import in_class
from embedcore.classroom.exercises.example import EXAMPLE, simulated_class
from embedcore.classroom.exercises.gradebook import Gradebook, HandedIn, collect
from embedcore.classroom.exercises.handout import Handout
from embedcore.classroom.exercises.kinds import TITLES
from embedcore.io.safe_csv import to_csv
from embedcore.messages import msg
from embedui.figures.numbers import share
from embedui.frame import lazy_containers, url
from embedui.frame.awaiting import await_result
from embedui.frame.downloads import Download
from embedui.frame.escaping import plain
from embedui.frame.language import all_shown, in_this_language, shown, tr, tr_n
from embedui.queries.exercises import mark_class
from embedui.views.exercises import captions, question
from embedui.views.exercises.own_sets import ask_roster, own_sets
from embedui.widgets import markup, uploads
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem


def show_marks() -> None:
    own, example = own_sets(), EXAMPLE.handout
    chosen = own.choose({example.id: example.title}, next(reversed(own.all), example.id))
    handout = own.all.get(chosen, EXAMPLE).handout
    handed_in = in_class.handed_in(own.instructor, chosen) if own.instructor else []
    with st.expander(
        tr("Answer files and roster"), expanded=handout != example and chosen not in own.in_class
    ):
        left, right = st.columns(2)
        with left:
            files = uploads.pick_files(
                tr("Answer files, or a zip of them"), f"handed-in-{chosen}-files", True
            )
        with right:
            roster = ask_roster(own, chosen, tr("Roster (optional): the names, one on each line"))
    if files:
        handed_in += _from_files(handout, files)
    elif handout == example:
        st.caption(tr("These answers are simulated. To mark your own class, make a set or open its file."))
        handed_in = simulated_class()
    if chosen in own.in_class:
        st.button(tr("Fetch the latest answers"), icon=":material/refresh:")
    if not handed_in:
        st.info(tr("Nobody has handed in answers to this set yet."))
        return
    book = await_result(mark_class(handout, handed_in, roster))
    _show_gradebook(book)
    with lazy_containers.expander(tr("One student's answers"), "one-student") as is_drawn:
        if is_drawn:
            _show_student(book)


def _from_files(handout: Handout, files: list[uploads.Received]) -> list[HandedIn]:
    reader = partial(collect, handout, [file.upload for file in files])
    handed_in, skipped = uploads.read(
        msg("Reading the answer files"), reader, files, handout.id, handout.title
    )
    if skipped:
        count = tr_n("{count:,} file was skipped.", "{count:,} files were skipped.", len(skipped))
        st.warning(count + "".join(f"\n- {plain(cause)}" for cause in skipped[:50]))
    return handed_in


def _show_gradebook(book: Gradebook) -> None:
    questions, students = book.question_columns(), book.student_columns()
    st.markdown(shown(captions.about_success(questions["correct"], questions["students"][0])))
    stem = file_stem(book.handout.title)
    tables = {
        tr("Gradebook (CSV)"): (f"{stem}-marks.csv", book.student_columns),
        tr("Questions (CSV)"): (f"{stem}-marks-questions.csv", book.question_columns),
        tr("All answers (CSV)"): (f"{stem}-marks-answers.csv", book.answer_columns),
    }
    with st.container(horizontal=True):
        for label, (name, columns) in tables.items():
            make = in_this_language(partial(lambda made: to_csv(all_shown(made())), columns))
            download_button(label, Download(name, make), icon=":material/download:")
    by_question = {
        tr("question"): [f"{i}. {shown(TITLES[kind])}" for i, kind in enumerate(questions["kind"], 1)],
        tr("success rate"): [share(rate) for rate in questions["success_rate"]],
        tr("commonest slip"): [slip or None for slip in questions["commonest_slip"]],
        tr("students who made it"): questions["slip_count"],
    }
    markup.table(by_question, "success", title=tr("Success rates"), written=[tr("success rate")])
    points = {str(i): students[f"q{i}"] for i in questions["question"]} | {
        tr("total points"): students["total"]
    }
    by_student = {tr("student"): students["name"]}
    by_student |= {tr("student ID"): students["student_id"]} if any(students["student_id"]) else {}
    by_student |= {heading: [f"{value:g}" for value in values] for heading, values in points.items()}
    by_student |= {tr("note"): students["note"]} if any(students["note"]) else {}
    markup.long_table(by_student, "marks", tr("Marks"), written=list(points), height=420)


def _show_student(book: Gradebook) -> None:
    present = dict(enumerate((student for student in book.students if student.handed_in), 1))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        labels = {number: f"{number}. {student.name}" for number, student in present.items()}
        student = present[url.select(tr("Student"), "student", labels, width=320)]
        numbers = range(1, len(student.outcomes) + 1)
        index = url.switch(tr("Question"), "question", numbers, resets=["stage"]) - 1
    question.show_marked(book.handout, student.name, index, student.outcomes[index].typed)
