"""Exercises with new numbers each time, and homework that marks itself."""

from embedcore.messages import msg
from embedui.frame.navigation import TEACH, Page, Parameters

PAGE = Page(
    title=msg("Exercises"),
    question=msg("Can you work it out by hand?"),
    icon="edit_square",
    group=TEACH,
    parameters=Parameters(
        other="answer assigned chosen kind kinds numbers question set size solution stage student "
        "title tolerance"
    ),
)

if __name__ == "__main__":
    from embedui import shell
    from embedui.frame import url
    from embedui.views.exercises.homework import keep_link_aside, show_homework
    from embedui.views.exercises.marks import show_marks
    from embedui.views.exercises.practice import show_practice
    from embedui.views.exercises.sets import show_sets

    VIEWS = {
        "practice": (msg("Practice"), show_practice),
        "homework": (msg("Homework"), show_homework),
        "sets": (msg("Make a set"), show_sets),
        "marks": (msg("Marks"), show_marks),
    }

    with shell.page("exercises"):
        labels = {name: label for name, (label, _) in VIEWS.items()}
        view = url.tabs(labels, resets=["question", "solution", "stage"])
        keep_link_aside(view != "homework")
        VIEWS[view][1]()
