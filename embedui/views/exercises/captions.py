"""What the page concludes about a student's progress, and about a class's success."""

from collections.abc import Sequence

from embedcore.classroom.exercises.gradebook import BLANK, UNREADABLE
from embedcore.messages import msg, msg_n, sentences


def about_progress(statuses: Sequence[str]) -> str:
    blank, unreadable = (
        [i for i, s in enumerate(statuses, 1) if s == status] for status in (BLANK, UNREADABLE)
    )
    if not blank and not unreadable:
        return msg("You have answered every question.")
    not_answered = msg_n(
        "**Question {numbers} has no answer.**",
        "**Questions {numbers} have no answer.**",
        len(blank),
        numbers=blank,
    )
    not_read = msg_n(
        "**The answer to question {numbers} cannot be read, and would earn no points.**",
        "**The answers to questions {numbers} cannot be read, and would earn no points.**",
        len(unreadable),
        numbers=unreadable,
    )
    return sentences(not_answered if blank else None, not_read if unreadable else None)


def about_success(correct: Sequence[int], students: int) -> str:
    """`correct` has, for each question, how many of the students answered it correctly."""
    handed_in = msg_n("{count:,} sheet was handed in.", "{count:,} sheets were handed in.", students)
    hardest = [number for number, count in enumerate(correct, 1) if count == min(correct)]
    if min(correct) == students:
        found = msg("Every answer is correct.")
    elif len(hardest) == len(correct):
        found = msg(
            "Each question has {right:,} correct out of {students:,}.", right=correct[0], students=students
        )
    else:
        found = msg_n(
            "Question {numbers} has the lowest success rate: {right:,} out of {students:,}.",
            "Questions {numbers} share the lowest success rate: {right:,} out of {students:,}.",
            len(hardest),
            numbers=hardest,
            right=min(correct),
            students=students,
        )
    return sentences(handed_in, found)
