"""What the stages conclude under the full softmax."""

import numpy as np

from embedcore.messages import msg, msg_n, sentences
from embedcore.trace.gradients import SoftmaxTrace
from embedui.figures.numbers import amount, number, same_as_shown
from embedui.frame.literal import plain
from embedui.widgets.stepper.prediction import Prediction, is_negligible, joint_highest, tied_with


def about_rank(p: Prediction, scores: np.ndarray) -> str:
    own, best = scores[p.trace.target], joint_highest(scores)
    equal = tied_with(own, scores)
    rank, tied = 1 + int((np.delete(scores, equal) > own).sum()), len(equal) - 1
    if len(equal) == len(scores):
        return msg("Here all {size:,} words score the same.", size=len(scores))
    if tied:
        place = msg_n(
            "The true word, {word}, shares rank {rank:,} of {size:,} with one other.",
            "The true word, {word}, shares rank {rank:,} of {size:,} with {count:,} others.",
            tied,
            word=p.target,
            rank=rank,
            size=len(scores),
        )
    elif rank == 1:
        place = msg("The true word, {word}, scores highest of all {size:,}.", word=p.target, size=len(scores))
    else:
        place = msg(
            "The true word, {word}, ranks {rank:,} of {size:,}.", word=p.target, rank=rank, size=len(scores)
        )
    if rank == 1 or len(best) > 1:
        return place
    return sentences(place, msg("**{word}** scores highest.", word=plain(p.words[best[0]])))


def about_exponents(trace: SoftmaxTrace) -> str:
    shifted = msg(
        "**The maximum, M = {shift}, is subtracted** from every score so that exp stays in range; it cancels "
        "in the next stage.",
        shift=number(trace.shift),
    )
    return sentences(
        msg("exp makes every score positive, and keeps their order."),
        msg(
            "Z runs over the whole vocabulary, {size:,} words here and up to millions in practice: that is "
            "what makes the softmax slow.",
            size=len(trace.scores),
        ),
        shifted if trace.shift else None,
    )


def about_loss(loss: float, size: int) -> str:
    blind = float(np.log(size))
    if same_as_shown(loss, blind, 2):
        return msg("Here it is level with a blind guess's {blind:.2f}.", blind=blind)
    if loss > blind:
        return msg("Here it is above a blind guess's {blind:.2f}.", blind=blind)
    return msg("Here it is below a blind guess's {blind:.2f}.", blind=blind)


def about_gap(gradient: np.ndarray) -> str:
    if is_negligible(gradient):
        return msg("The two all but agree, so the :green[gradient] is next to 0.")
    return msg(
        "The :green[gradient] is the gap, {length} long. The update goes against it: the way from expected "
        "to observed.",
        length=amount(float(np.linalg.norm(gradient))),
    )


def about_pushes(p: Prediction, trace: SoftmaxTrace) -> str:
    if is_negligible(trace.grad_U):
        return msg("Each gradient is the input vector times the model's error, and here all are next to 0.")
    others = np.delete(np.arange(len(p.words)), trace.target)
    likeliest = others[joint_highest(trace.probabilities[others])]
    hardest = msg("Of those, **{word}** took the most.", word=plain(p.words[likeliest[0]]))
    return sentences(
        msg("{word} is pulled along the input vector.", word=p.target),
        msg_n(
            "The other word is pushed the opposite way, just as hard.",
            "The other {count:,} are pushed the opposite way, each by the probability that it took.",
            len(others),
        ),
        hardest if len(likeliest) == 1 < len(others) else None,
        msg("The pushes add up to the pull.") if len(others) > 1 else None,
    )
