"""What one typed sentence shows. Scores are relative to the mean class."""

from collections.abc import Sequence

import numpy as np

from embedcore.experiments.probes import Dilution
from embedcore.messages import msg, msg_n, sentences
from embedui.figures.numbers import same_as_shown
from embedui.frame.escaping import plain, quoted

MAX_NAMED = 3


def about_answer(classes: Sequence[str], chances: np.ndarray) -> str:
    first, second = np.argsort(-chances, kind="stable")[:2]
    if same_as_shown(chances[first], chances[second]):
        return msg(
            "It can hardly choose between **{first}** and **{second}**. The bars are for the first.",
            first=plain(classes[first]),
            second=plain(classes[second]),
        )
    return msg("It says **{label}**.", label=plain(classes[first]))


def _hardest(words: Sequence[str], pushes: np.ndarray) -> list[str]:
    """The words that tie for the largest push. None, unless it shows as more than 0."""
    if pushes.max() < 0 or same_as_shown(pushes.max(), 0, 2):
        return []
    tied = (word for word, push in zip(words, pushes, strict=True) if same_as_shown(push, pushes.max(), 2))
    return [quoted(word) for word in dict.fromkeys(tied)]


def about_words(words: Sequence[str], shares: np.ndarray) -> str:
    """`shares` are towards the class that won."""
    towards, against = _hardest(words, shares), _hardest(words, -shares)
    support = msg_n(
        "The word that pushes hardest for that is {words} ({share:+.2f}).",
        "The words that push hardest for that are {words} ({share:+.2f} each).",
        len(towards),
        words=towards,
        share=shares.max(),
    )
    opposition = msg_n(
        "{words} pushes hardest against ({share:+.2f}).",
        "{words} push hardest against ({share:+.2f} each).",
        len(against),
        words=against,
        share=shares.min(),
    )
    return sentences(
        support if towards else msg("No single word pushes for that."), opposition if against else None
    )


def about_bias(classes: Sequence[str], shares: np.ndarray, bias: np.ndarray) -> str:
    """For the linear model, whose scores are the bias plus the (words, classes) of `shares`."""
    by_words = shares.sum(0)
    winner = (by_words + bias).argmax()
    if by_words[winner] < by_words.max():
        return msg(
            "The bias b adds {bias:+.2f} whatever the words, and here it decides: they alone would say "
            "{label}.",
            bias=bias[winner],
            label=quoted(classes[by_words.argmax()]),
        )
    return msg("The bias b adds {bias:+.2f} whatever the words.", bias=bias[winner])


def about_hidden_layer(bias: float) -> str:
    return msg(
        "With a hidden layer the bars do not add up: a word's is what the score loses without it. The bias "
        "({bias:+.2f}) is the score of a text with no words.",
        bias=bias,
    )


def about_linear_model(mean: bool) -> str:
    if mean:
        return msg("The model is linear, and takes the mean, so each word counts for less in a longer text.")
    return msg("The model is linear, so a word adds the same to the score in any sentence.")


def about_order(words: Sequence[str], chances: Sequence[float]) -> str:
    if len(set(words)) == 1:
        found = msg("This text has only one order. Type two different words to compare some.")
    else:
        found = msg("The largest difference is {difference:.4f}.", difference=np.ptp(chances))
    return sentences(
        found,
        msg(
            "A sum is the same in any order, so “good, not bad” and “bad, not good” are one text to this "
            "model."
        ),
    )


def about_dilution(found: Dilution) -> str:
    last, changed = found.probability[:, -1], found.changed[-1]
    how = msg(
        "Each grey line adds random words from the half of the frequent ones that lean least to any class, "
        "such as {words}.",
        words=[quoted(word) for word in found.neutral[:MAX_NAMED]],
    )
    if same_as_shown(last.min(), last.max(), 2):
        spread = msg(
            "After {added} of them the probability is {chance:.2f} in every draw.",
            added=found.added[-1],
            chance=last.min(),
        )
    else:
        spread = msg(
            "After {added} of them the probability is anywhere from {low:.2f} to {high:.2f}.",
            added=found.added[-1],
            low=last.min(),
            high=last.max(),
        )
    if not changed:
        return sentences(how, spread, msg("The answer is still the same in all the draws."))
    return sentences(
        how, spread, msg("They have changed the answer in {share:.0%} of the draws.", share=changed)
    )
