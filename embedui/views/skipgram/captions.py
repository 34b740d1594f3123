"""What the Skip-gram page concludes about a whole run. The stages' captions are with the stepper."""

import numpy as np

from embedcore.messages import msg, msg_n, sentences
from embedui.figures.numbers import amount, fixed, same_as_shown

STEP_DIGITS = 4  # of J(θ), in the table of steps
ALIGNED = 0.9  # a cosine from which two vectors count as pointing one way
AGREEMENT = 1e-4  # of the gradient's largest entry


def about_lower_bound(floor: float) -> str:
    if floor == 0:
        return msg("No word in this text has two different context words, so J(θ) can approach 0.")
    return msg(
        "J(θ) can never reach 0: a word with several context words must share its probability among them. "
        "Even probabilities that equal the text's own proportions give J(θ) = {floor}.",
        floor=amount(floor),
    )


def about_divergence(start: float, now: float, lr: float, has_stopped: bool) -> str | None:
    """`start` and `now` are J(θ), which negative sampling can leave low while the weights diverge."""
    has_doubled = now > 2 * start and not same_as_shown(start, now, 2)
    rise = msg("J(θ) has gone from {start} to {now}.", start=fixed(start, 2), now=fixed(now, 2))
    advice = msg("Drag the slider back to see where the loss began to rise, or lower α in Settings.")
    if has_stopped:
        cause = msg(
            "**Training has diverged.** With a learning rate of {lr:g}, an update overshoots the "
            "minimum and lands where the gradient is larger, so the next update is larger still.",
            lr=lr,
        )
        end = msg("This update takes a parameter past a million, so training stops here.")
        return sentences(cause, rise if has_doubled else None, end, advice)
    if has_doubled:
        risk = msg(
            "**The objective has more than doubled.** A learning rate of {lr:g} may be too large: steps "
            "that overshoot can grow until the run diverges.",
            lr=lr,
        )
        return sentences(risk, rise, advice)
    return None


def about_batch_vs_sgd(now: float, full_batch: float, epoch: float, read: int, pairs: int) -> str:
    """J(θ) now, after one full-batch step, and after stochastic steps that have read `read` pairs."""
    if read < pairs:
        return msg(
            "Training ends before another epoch is complete, so the two methods cannot be "
            "compared on the same number of pairs."
        )
    best = min(full_batch, epoch)
    if best > now or same_as_shown(best, now, STEP_DIGITS):
        return msg("After one pass over the pairs, neither method has lowered J(θ).")
    if same_as_shown(full_batch, epoch, STEP_DIGITS):
        return msg("After one pass over the pairs, both methods reach the same J(θ).")
    if epoch < full_batch:
        return msg("After one pass over the pairs, SGD reaches the lower J(θ).")
    return msg("After one pass over the pairs, the full-batch update reaches the lower J(θ).")


def about_alignment(cosines: np.ndarray, updates: int) -> str:
    """`cosines` holds each word's cos(u, v)."""
    state = msg_n(
        "After {count:,} update the mean cosine is **{mean:.2f}**.",
        "After {count:,} updates the mean cosine is **{mean:.2f}**.",
        updates,
        mean=cosines.mean(),
    )
    if cosines.min() >= ALIGNED:
        return sentences(state, msg("So in this run every word's two vectors do point much the same way."))
    if not (cosines < 0).any():
        return sentences(
            state, msg("No word's cosine is below 0, and the lowest is {lowest:.2f}.", lowest=cosines.min())
        )
    opposed = msg_n(
        "Of the {size:,} words, {count:,} has a cosine below 0.",
        "Of the {size:,} words, {count:,} have a cosine below 0.",
        int((cosines < 0).sum()),
        size=len(cosines),
    )
    return sentences(state, opposed)


def about_own_pairs(own: int, pairs: int) -> str:
    """`own` pairs hold one word twice. They come in twos, as each word is the other's centre."""
    if not own:
        return msg(
            "A word's u · v is its score as its own context word. No word is its own context in this "
            "text, so no pair pulls its u and v together."
        )
    return msg(
        "A word's u · v is its score as its own context word. Only pairs of a word with itself pull its"
        " u and v together: {own:,} of the {pairs:,} pairs in this text.",
        own=own,
        pairs=pairs,
    )


def about_agreement(by_hand: np.ndarray, autograd: np.ndarray | None, differences: np.ndarray) -> str:
    """Autograd's gradient is None until it has been computed."""
    gap = float(np.abs(differences - by_hand).max())
    if autograd is None:
        gaps = msg("The formulas differ from finite differences by at most **{gap}**.", gap=amount(gap, 2))
    else:
        gaps = msg(
            "The formulas differ from autograd by at most **{exact}**, and from finite differences by "
            "at most **{gap}**.",
            exact=amount(float(np.abs(autograd - by_hand).max()), 2),
            gap=amount(gap, 2),
        )
    size = float(np.abs(by_hand).max())
    if size < 1e-6:
        verdict = msg("This gradient is itself almost 0, so it makes a poor check. Try another update.")
    elif gap <= AGREEMENT * size:
        verdict = msg(
            "Rounding error and the step size h explain a difference this small. A wrong formula would "
            "differ in the first digits."
        )
    else:
        verdict = msg(
            "That is more than usual: with parameters like these, finite differences with this h are "
            "inaccurate."
        )
    return sentences(gaps, verdict)
