"""What the stages conclude under negative sampling."""

import numpy as np

from embedcore.messages import msg, msg_n, sentences
from embedcore.trace.gradients import SamplingTrace, errors_by_word
from embedui.figures.numbers import same_as_shown
from embedui.frame.literal import plain
from embedui.widgets.stepper.prediction import Prediction, is_negligible, joint_highest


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
    first, *tied = joint_highest(trace.losses)
    if tied:
        return msg("{rows} rows tie for the highest cost.", rows=1 + len(tied))
    if first == 0:
        return msg("The row of the true word, {word}, costs most.", word=p.target)
    return msg(
        "The row of the negative :violet[**{word}**] costs most.", word=plain(p.words[trace.rows[first]])
    )


def about_direction(p: Prediction) -> str:
    """By what the input vector's step alone does to the true word's score."""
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
