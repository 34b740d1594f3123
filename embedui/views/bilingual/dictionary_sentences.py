"""What the view of a dictionary concludes."""

from embedcore.evaluation.dictionary import FOLDS, HeldOut
from embedcore.evaluation.intervals import accuracy_difference
from embedcore.messages import msg, sentences


def about_scores(found: HeldOut) -> str:
    turned = found.turned.right()
    gain = accuracy_difference(turned, found.unturned.right()).sign
    if gain > 0:
        first = msg("One turn, fitted to the dictionary, translates words that it was not given.")
    elif gain < 0:
        first = msg("The turn does harm: these vectors translated better as they were.")
    else:
        first = msg("The turn makes no difference that chance could not explain.")
    if found.joint is None:
        return first
    gap = accuracy_difference(found.joint.right(), turned)
    values = {"low": 100 * min(abs(gap.low), abs(gap.high)), "high": 100 * max(abs(gap.low), abs(gap.high))}
    if gap.sign > 0:
        second = msg("**Joint training** is right more often, by {low:.0f} to {high:.0f} points.", **values)
    elif gap.sign < 0:
        second = msg(
            "**The dictionary** is right more often than joint training, by {low:.0f} to {high:.0f} points.",
            **values,
        )
    else:
        second = msg("Between the dictionary and joint training, **chance could explain** any gap.")
    return sentences(first, second)


def about_holding_out(found: HeldOut, pairs: int) -> str:
    return sentences(
        msg("The turn is the rotation that brings the dictionary's pairs closest (orthogonal Procrustes)."),
        msg("The dictionary's columns were read the other way round.") if found.is_swapped else None,
        msg(
            "{usable:,} of the dictionary's {pairs:,} pairs have both words in the vectors. {words:,} words "
            "are scored in {folds} parts, each by a turn fitted without that part or its translations. An "
            "answer is one of {candidates:,} words, and is right only if the dictionary lists it.",
            usable=found.usable,
            pairs=pairs,
            words=len(found.words),
            folds=FOLDS,
            candidates=found.candidates,
        ),
    )
