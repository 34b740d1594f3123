"""What the last stage concludes from one update."""

from embedcore.messages import msg, sentences
from embedcore.trace.lesson import State
from embedui.figures.numbers import number

Change = tuple[float, float]  # before and after


def _is_level(change: Change) -> bool:
    return number(change[0]) == number(change[1])


def about_step(loss: Change, probability: Change, lr: float, sampling: bool) -> str:
    """Under the softmax the loss is -log P, so one sentence does for both."""
    return sentences(_about_loss(loss, lr, sampling), _about_probability(probability) if sampling else None)


def _about_loss(loss: Change, lr: float, sampling: bool) -> str:
    if _is_level(loss):
        return msg("The loss did not move, to the digits shown.")
    if loss[1] > loss[0]:
        return msg(
            "**The loss rose.** A step of α = {lr:g} overshot: a gradient only tells the slope where you "
            "stand.",
            lr=lr,
        )
    return msg("The loss fell.") if sampling else msg("The loss fell: this pair is now less of a surprise.")


def _about_probability(probability: Change) -> str:
    if _is_level(probability):
        return msg("The probability did not move, to the digits shown.")
    if probability[1] > probability[0]:
        return msg("The probability rose: this pair is now less of a surprise.")
    return msg(
        "**The probability fell.** It weighs the true word against all the others, and this loss only sees "
        "the words that were drawn."
    )


def about_moved_rows(before: State, after: State) -> str:
    moved = int((before.U != after.U).any(axis=1).sum())
    if (before.V != after.V).any():
        return msg(
            "One row of V moved, and {moved:,} of the {size:,} rows of U.", moved=moved, size=len(before.U)
        )
    return msg(
        "V did not move, and {moved:,} of the {size:,} rows of U did.", moved=moved, size=len(before.U)
    )
