"""What the Classroom page says about keeping a class, and about its questions."""

from embedcore.classroom.questions import Poll
from embedcore.classroom.tally import Rounds
from embedcore.messages import msg, msg_n, sentences


def about_retention(days: int | None) -> str:
    if not days:
        return msg("A class is stored on this computer until its instructor deletes it.")
    return msg(
        "This server deletes a class after {days} days without use. Streamlit Community Cloud may wipe it at "
        "any restart, so download the answers after each lecture.",
        days=days,
    )


def about_poll(poll: Poll, rounds: Rounds) -> str:
    """How many answered in each round. Nothing is said of right answers until they are revealed."""
    counts = " → ".join(f"{len(given):,}" for given in rounds)
    parts = [msg_n("Answers: {counts}.", "Answers by round: {counts}.", len(rounds), counts=counts)]
    if poll.is_revealed and poll.question.key.right and any(rounds):
        shares = (
            f"{sum(bool(poll.question.is_right(value)) for value in given) / len(given):.0%}"
            if given
            else "–"
            for given in rounds
        )
        parts.append(msg("Right: {shares}.", shares=" → ".join(shares)))
    return sentences(*parts)
