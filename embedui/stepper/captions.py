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
        msg("The exponential makes every score positive, and keeps their order."),
        msg(
            "Z sums over the whole vocabulary, {size:,} words here and up to millions in practice. That"
            " makes the softmax slow.",
            size=len(trace.scores),
        ),
        shifted if trace.shift else None,
    )


def about_loss(loss: float, size: int) -> str:
    blind = float(np.log(size))
    if same_as_shown(loss, blind, 2):
        return msg("Here the loss equals {blind:.2f}, the loss of a uniform guess.", blind=blind)
    if loss > blind:
        return msg("Here the loss is above {blind:.2f}, the loss of a uniform guess.", blind=blind)
    return msg("Here the loss is below {blind:.2f}, the loss of a uniform guess.", blind=blind)


def about_gap(gradient: np.ndarray) -> str:
    if is_negligible(gradient):
        return msg("The two vectors are almost equal, so the :green[gradient] is almost 0.")
    return msg(
        "The :green[gradient] is their difference, of length {length}. The update goes against the "
        "gradient, in the direction from expected to observed.",
        length=amount(float(np.linalg.norm(gradient))),
    )


def about_pushes(p: Prediction, trace: SoftmaxTrace) -> str:
    if is_negligible(trace.grad_U):
        return msg("Each gradient is the input vector times the prediction error, and here all are almost 0.")
    others = np.delete(np.arange(len(p.words)), trace.target)
    likeliest = others[tied_for_highest(trace.probabilities[others])]
    hardest = msg(
        "Of those words, **{word}** has the highest probability.", word=plain(p.words[likeliest[0]])
    )
    return sentences(
        msg("The vector u of {word} is pulled in the direction of the input vector.", word=p.target),
        msg_n(
            "The other word's vector is pushed the opposite way, just as far.",
            "The other {count:,} are pushed the opposite way, each in proportion to its probability.",
            len(others),
        ),
        hardest if len(likeliest) == 1 < len(others) else None,
        msg("Together the pushes are as large as the pull.") if len(others) > 1 else None,
    )


def about_noise(counts: np.ndarray) -> str:
    if counts.min() == counts.max():
        return msg(
            "All words are equally frequent here, so raising the counts to the power ¾ changes nothing."
        )
    return msg(
        "Raising the counts to the power ¾ samples rare words a little more often than their frequency would."
    )


def about_draws(trace: SamplingTrace) -> str:
    negatives = trace.rows[1:].tolist()
    is_repeated = len(set(negatives)) < len(negatives)
    return sentences(
        msg("A word counts once for each time that it is sampled.") if is_repeated else None,
        msg("The true word was sampled too, so it is both the positive and a negative sample.")
        if trace.target in negatives
        else None,
    )


def about_saving(needed: int, size: int) -> str:
    if needed < size:
        return msg(
            "Only k + 1 = {needed} dot products are needed, however large the vocabulary. The full "
            "softmax needs {size:,}.",
            needed=needed,
            size=size,
        )
    return msg(
        "k + 1 = {needed} dot products are needed, however large the vocabulary. With only {size} "
        "words, that is no fewer than the full softmax needs.",
        needed=needed,
        size=size,
    )


def about_sigmoids(total: float) -> str:
    if same_as_shown(total, 1, 2):
        return msg("The sigmoids are not normalised, so they need not sum to 1, though here they happen to.")
    return msg(
        "The sigmoids are not normalised, so they need not sum to 1: here their sum is {total:.2f}.",
        total=total,
    )


def about_costs(p: Prediction, trace: SamplingTrace) -> str:
    first, *tied = tied_for_highest(trace.losses)
    if tied:
        return msg("{rows} rows tie for the highest loss.", rows=1 + len(tied))
    if first == 0:
        return msg("The true word, {word}, has the highest loss.", word=p.target)
    return msg(
        "The negative sample :violet[**{word}**] has the highest loss.",
        word=plain(p.words[trace.rows[first]]),
    )


def about_direction(p: Prediction) -> str:
    """What the input vector's step alone does to the true word's score."""
    gradient, u = p.trace.grad_v, p.U[p.trace.target]
    if is_negligible(gradient):
        return msg("Here the :green[gradient] is almost 0.")
    if is_negligible(gradient @ u):
        return msg("Going against the :green[gradient] hardly changes the score of {word}.", word=p.target)
    if gradient @ u < 0:
        return msg("Going against the :green[gradient] raises the score of {word}.", word=p.target)
    return msg(
        "Here the negative samples outweigh the true word: going against the :green[gradient] lowers the "
        "score of {word}.",
        word=p.target,
    )


def about_pulls(p: Prediction, trace: SamplingTrace) -> str:
    if is_negligible(trace.grad_U):
        return msg("Each gradient is the input vector times the prediction error, and here all are almost 0.")
    is_repeated = len(set(trace.rows.tolist())) < len(trace.rows)
    return sentences(
        _about_true_word(p, trace),
        msg("A word that appears in several terms gets the sum of their gradients.") if is_repeated else None,
        _about_rows(len(set(trace.rows.tolist())), len(p.words), len(trace.rows)),
    )


def _about_true_word(p: Prediction, trace: SamplingTrace) -> str:
    if trace.target not in trace.rows[1:]:
        return msg(
            "{word} is pulled in the direction of the input vector, and the :violet[negative "
            "samples] are pushed the opposite way.",
            word=p.target,
        )
    error = errors_by_word(trace)[trace.target]
    if is_negligible(error):
        return msg("{word} is also a :violet[negative sample], and its pull and push cancel.", word=p.target)
    if error < 0:
        return msg(
            "{word} is also a :violet[negative sample], and on balance it is pulled in the "
            "direction of the input vector.",
            word=p.target,
        )
    return msg(
        "{word} is also a :violet[negative sample], and on balance it is **pushed** against the "
        "direction of the input vector.",
        word=p.target,
    )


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
        return msg("The loss did not change, to the digits shown.")
    if loss[1] > loss[0]:
        return msg(
            "**The loss rose.** With α = {lr:g} the update overshot: a gradient gives the slope only at"
            " the current point.",
            lr=lr,
        )
    return (
        msg("The loss fell.")
        if sampling
        else msg("The loss fell: the model now gives this pair a higher probability.")
    )


def _about_probability(probability: Change) -> str:
    if _is_level(probability):
        return msg("The softmax probability did not change, to the digits shown.")
    if probability[1] > probability[0]:
        return msg("The softmax probability rose for this pair.")
    return msg(
        "**The softmax probability fell.** It compares the true word with all other words, but this "
        "loss involves only the sampled words."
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
