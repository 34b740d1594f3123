"""What the stages conclude: under the full softmax, under negative sampling, and after the update."""

import numpy as np

from embedcore.messages import msg, msg_n, sentences
from embedcore.trace.gradients import SamplingTrace, SoftmaxTrace, errors_by_word
from embedcore.trace.lesson import State
from embedui.figures.numbers import amount, number, same_as_shown
from embedui.frame.escaping import plain
from embedui.stepper.stage import Prediction, is_negligible, tied_for_highest, tied_with


def about_rank(p: Prediction, scores: np.ndarray) -> str:
    own, best = scores[p.trace.target], tied_for_highest(scores)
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
    likeliest = others[tied_for_highest(trace.probabilities[others])]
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


def about_noise(counts: np.ndarray) -> str:
    if counts.min() == counts.max():
        return msg("All words are equally common here, so the power ¾ changes nothing.")
    return msg("The power ¾ gives rare words a little more than their share.")


def about_draws(trace: SamplingTrace) -> str:
    negatives = trace.rows[1:].tolist()
    is_repeated = len(set(negatives)) < len(negatives)
    return sentences(
        msg("A word counts as often as it is drawn.") if is_repeated else None,
        msg("The true word was drawn too: it then plays both parts.") if trace.target in negatives else None,
    )


def about_saving(needed: int, size: int) -> str:
    if needed < size:
        return msg(
            "Only k + 1 = {needed} dot products are needed, however large the vocabulary. The softmax took "
            "{size:,}.",
            needed=needed,
            size=size,
        )
    return msg(
        "k + 1 = {needed} dot products are needed, however large the vocabulary. With only {size} words, "
        "that saves nothing on the softmax.",
        needed=needed,
        size=size,
    )


def about_sigmoids(total: float) -> str:
    if same_as_shown(total, 1, 2):
        return msg("There is no Z, and the column need not sum to 1, though here it happens to.")
    return msg("There is no Z, and the column need not sum to 1: here it makes {total:.2f}.", total=total)


def about_costs(p: Prediction, trace: SamplingTrace) -> str:
    first, *tied = tied_for_highest(trace.losses)
    if tied:
        return msg("{rows} rows tie for the highest cost.", rows=1 + len(tied))
    if first == 0:
        return msg("The row of the true word, {word}, costs most.", word=p.target)
    return msg(
        "The row of the negative :violet[**{word}**] costs most.", word=plain(p.words[trace.rows[first]])
    )


def about_direction(p: Prediction) -> str:
    """What the input vector's step alone does to the true word's score."""
    gradient, u = p.trace.grad_v, p.U[p.trace.target]
    if is_negligible(gradient):
        return msg("Here the :green[gradient] is next to 0.")
    if is_negligible(gradient @ u):
        return msg("Going against the :green[gradient] hardly changes the score of {word}.", word=p.target)
    if gradient @ u < 0:
        return msg("Going against the :green[gradient] raises the score of {word}.", word=p.target)
    return msg(
        "Here they outweigh the true word: going against the :green[gradient] lowers the score of {word}.",
        word=p.target,
    )


def about_pulls(p: Prediction, trace: SamplingTrace) -> str:
    if is_negligible(trace.grad_U):
        return msg("Each gradient is the input vector times the model's error, and here all are next to 0.")
    is_repeated = len(set(trace.rows.tolist())) < len(trace.rows)
    return sentences(
        _about_true_word(p, trace),
        msg("A word in several places gets the sum of their gradients.") if is_repeated else None,
        _about_rows(len(set(trace.rows.tolist())), len(p.words), len(trace.rows)),
    )


def _about_true_word(p: Prediction, trace: SamplingTrace) -> str:
    if trace.target not in trace.rows[1:]:
        return msg("{word} is pulled and the :violet[negatives] are pushed.", word=p.target)
    error = errors_by_word(trace)[trace.target]
    if is_negligible(error):
        return msg("{word} is also a :violet[negative], and its pull and push cancel.", word=p.target)
    if error < 0:
        return msg("{word} is also a :violet[negative], and on balance it is pulled.", word=p.target)
    return msg("{word} is also a :violet[negative], and on balance it is **pushed**.", word=p.target)


def _about_rows(used: int, size: int, most: int) -> str:
    if used == size:
        return msg("The vocabulary is so small that **all {size} rows** of U change.", size=size)
    return msg_n(
        "Only **{count} of the {size:,} rows** of U changes (k + 1 = {most} at most), where the softmax "
        "changes them all.",
        "Only **{count} of the {size:,} rows** of U change (k + 1 = {most} at most), where the softmax "
        "changes them all.",
        used,
        size=size,
        most=most,
    )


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
