"""What the Skip-gram page concludes about a whole run. The stages' captions are with the stepper."""

import numpy as np

from embedcore.messages import msg, msg_n, sentences
from embedui.figures.numbers import amount, fixed, same_as_shown

STEP_DIGITS = 4  # of J(θ), in the table of steps
ALIGNED = 0.9  # a cosine from which two vectors count as pointing one way
AGREEMENT = 1e-4  # of the gradient's largest entry


def about_lower_bound(floor: float) -> str:
    if floor == 0:
        return msg("No word here has two different neighbours, so nothing in the text keeps it above 0.")
    return msg(
        "It can never reach 0: a word with several neighbours must share its probability among them, and "
        "even their exact shares leave {floor}.",
        floor=amount(floor),
    )


def about_divergence(start: float, now: float, lr: float, has_stopped: bool) -> str | None:
    """`start` and `now` are J(θ), which negative sampling can leave low while the weights diverge."""
    has_doubled = now > 2 * start and not same_as_shown(start, now, 2)
    rise = msg("J(θ) has gone from {start} to {now}.", start=fixed(start, 2), now=fixed(now, 2))
    advice = msg("Scrub back to see it begin, or lower α in Settings.")
    if has_stopped:
        cause = msg(
            "**This is divergence.** With a learning rate of {lr:g}, a step overshoots the minimum, lands "
            "somewhere steeper, and so makes the next one longer.",
            lr=lr,
        )
        end = msg("This update takes a weight past a million, so the run stops here.")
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
        return msg("The run ends before another epoch is over, so there is no like reading to compare.")
    best = min(full_batch, epoch)
    if best > now or same_as_shown(best, now, STEP_DIGITS):
        return msg("For the same reading, neither way lowers J(θ) here.")
    if same_as_shown(full_batch, epoch, STEP_DIGITS):
        return msg("For the same reading, both get as far.")
    if epoch < full_batch:
        return msg("For the same reading, the stochastic steps get further.")
    return msg("For the same reading, the full batch gets further here.")


def about_alignment(cosines: np.ndarray, updates: int) -> str:
    """`cosines` holds each word's cos(u, v)."""
    state = msg_n(
        "After {count:,} update the mean is **{mean:.2f}**.",
        "After {count:,} updates the mean is **{mean:.2f}**.",
        updates,
        mean=cosines.mean(),
    )
    if cosines.min() >= ALIGNED:
        return sentences(state, msg("So in this run every word's two vectors do point much the same way."))
    if not (cosines < 0).any():
        return sentences(state, msg("None is below 0, and the lowest is {lowest:.2f}.", lowest=cosines.min()))
    opposed = msg_n(
        "Of the {size:,} words, {count:,} is below 0.",
        "Of the {size:,} words, {count:,} are below 0.",
        int((cosines < 0).sum()),
        size=len(cosines),
    )
    return sentences(state, opposed)


def about_own_pairs(own: int, pairs: int) -> str:
    """`own` pairs hold one word twice. They come in twos, as each word is the other's centre."""
    if not own:
        return msg(
            "Their dot product scores a word as its own neighbour, which it never is in this text. So no "
            "pair pulls them together."
        )
    return msg(
        "Their dot product scores a word as its own neighbour. Only such pairs pull them together: "
        "{own:,} of the {pairs:,} in this text.",
        own=own,
        pairs=pairs,
    )


def about_agreement(by_hand: np.ndarray, autograd: np.ndarray | None, differences: np.ndarray) -> str:
    """Autograd's gradient is None until it has been computed."""
    gap = float(np.abs(differences - by_hand).max())
    if autograd is None:
        gaps = msg("The largest difference is **{gap}** from finite differences.", gap=amount(gap, 2))
    else:
        gaps = msg(
            "The largest difference is **{exact}** from autograd and **{gap}** from finite differences.",
            exact=amount(float(np.abs(autograd - by_hand).max()), 2),
            gap=amount(gap, 2),
        )
    size = float(np.abs(by_hand).max())
    if size < 1e-6:
        verdict = msg("This gradient is itself next to 0, so it makes a poor check. Try another update.")
    elif gap <= AGREEMENT * size:
        verdict = msg(
            "Rounding and the size of h leave that much; a wrong formula would differ in the first digits."
        )
    else:
        verdict = msg(
            "That is more than usual: with weights like these, h is too rough a way to find a slope."
        )
    return sentences(gaps, verdict)


def about_marking(wrong: np.ndarray, mistake: str | None) -> str:
    if not wrong.any():
        return msg_n("**Right.**", "**All {count:,} right.**", wrong.size)
    return sentences(
        msg("**{wrong:,} of {size:,} wrong.**", wrong=int(wrong.sum()), size=wrong.size),
        mistake or msg("It matches none of the usual slips; check the arithmetic."),
    )
