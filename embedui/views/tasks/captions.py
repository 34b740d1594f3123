"""Captions for the classifier: its results, one prediction, and antonyms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from embedcore.evaluation.intervals import wilson
from embedcore.experiments.probes import Dilution
from embedcore.messages import msg, msg_n, sentences
from embedcore.methods.registry import METHODS
from embedcore.vectors.vectors import Vectors
from embedui.figures.numbers import same_as_shown
from embedui.frame.escaping import plain, quoted


def about_epoch(validation: Sequence[float], kept: int) -> str:
    """`validation` is the accuracy before training and after each epoch."""
    if not validation:
        return msg("There is no validation set, so the last epoch is kept.")
    if validation[kept] <= validation[0]:
        return msg(
            "No epoch did better on the validation texts than the untrained model. Epoch {epoch} (dotted) is "
            "kept.",
            epoch=kept,
        )
    if validation.count(validation[kept]) > 1:
        return msg(
            "Epoch {epoch} (dotted) is kept: of the epochs that tie for the best validation accuracy, "
            "it has the lowest loss.",
            epoch=kept,
        )
    return msg("Epoch {epoch} (dotted) has the best validation accuracy, so its model is kept.", epoch=kept)


def about_overfitting(trained: float, validated: float | None, validation_texts: int) -> str | None:
    if validated is None:
        return None
    low, high = wilson(round(validated * validation_texts), validation_texts)
    scores = msg(
        "Its accuracy is {trained:.1%} on the training texts and {validated:.1%} on the validation texts.",
        trained=trained,
        validated=validated,
    )
    if trained > high:
        return sentences(
            scores, msg("That gap is overfitting: the model has partly memorised its training texts.")
        )
    if trained < low:
        return sentences(scores, msg("The validation texts happen to be easier for this model."))
    return sentences(scores, msg("That is no clear sign of overfitting."))


MAX_NAMED = 3


def about_answer(classes: Sequence[str], probabilities: np.ndarray) -> str:
    first, second = np.argsort(-probabilities, kind="stable")[:2]
    if same_as_shown(probabilities[first], probabilities[second]):
        return msg(
            "The classifier can hardly choose between **{first}** and **{second}**. The bars are for "
            "the first class.",
            first=plain(classes[first]),
            second=plain(classes[second]),
        )
    return msg("The classifier predicts **{label}**.", label=plain(classes[first]))


def _hardest(words: Sequence[str], contributions: np.ndarray) -> list[str]:
    """The words that tie for the largest contribution, if it rounds to more than 0."""
    if contributions.max() < 0 or same_as_shown(contributions.max(), 0, 2):
        return []
    tied = (
        word
        for word, push in zip(words, contributions, strict=True)
        if same_as_shown(push, contributions.max(), 2)
    )
    return [quoted(word) for word in dict.fromkeys(tied)]


def about_words(words: Sequence[str], shares: np.ndarray) -> str:
    """`shares` are contributions to the predicted class, relative to the mean over classes."""
    towards, against = _hardest(words, shares), _hardest(words, -shares)
    support = msg_n(
        "The word that adds most to that class's score is {words} ({share:+.2f}).",
        "The words that add most to that class's score are {words} ({share:+.2f} each).",
        len(towards),
        words=towards,
        share=shares.max(),
    )
    opposition = msg_n(
        "{words} lowers the score most ({share:+.2f}).",
        "{words} lower the score most ({share:+.2f} each).",
        len(against),
        words=against,
        share=shares.min(),
    )
    return sentences(
        support if towards else msg("No single word adds to that class's score."),
        opposition if against else None,
    )


def about_bias(classes: Sequence[str], shares: np.ndarray, bias: np.ndarray) -> str:
    """For the linear model, whose scores are the bias plus the (words, classes) of `shares`."""
    by_words = shares.sum(0)
    winner = (by_words + bias).argmax()
    if by_words[winner] < by_words.max():
        return msg(
            "The bias term b adds {bias:+.2f} to the score of every text, and here it decides: the "
            "words alone would predict {label}.",
            bias=bias[winner],
            label=quoted(classes[by_words.argmax()]),
        )
    return msg("The bias term b adds {bias:+.2f} to the score of every text.", bias=bias[winner])


def about_hidden_layer(bias: float) -> str:
    return msg(
        "With a hidden layer the bars do not add up to the score: a word's bar is how much the score "
        "falls when that word is removed. The bias ({bias:+.2f}) is the score of a text with no words.",
        bias=bias,
    )


def about_linear_model(mean: bool) -> str:
    if mean:
        return msg(
            "The model is linear, and takes the mean of the word vectors, so each word counts "
            "for less in a longer text."
        )
    return msg("The model is linear, so a word adds the same to the score in any sentence.")


def about_order(words: Sequence[str], probabilities: Sequence[float]) -> str:
    if len(set(words)) == 1:
        found = msg("This text has only one word order. Type at least two different words to compare orders.")
    else:
        found = msg(
            "The largest difference between these probabilities is {difference:.4f}.",
            difference=np.ptp(probabilities),
        )
    return sentences(
        found,
        msg(
            "A sum of word vectors is the same in any order, so this model cannot tell “good, not bad” "
            "from “bad, not good”."
        ),
    )


def about_dilution(found: Dilution) -> str:
    last, changed = found.probability[:, -1], found.changed[-1]
    how = msg(
        "Each grey line adds a random draw of neutral words, such as {words}. They are the half of the "
        "frequent words that favour any class least.",
        words=[quoted(word) for word in found.neutral[:MAX_NAMED]],
    )
    if same_as_shown(last.min(), last.max(), 2):
        spread = msg(
            "With {added} words added, the probability is {chance:.2f} in every draw.",
            added=found.added[-1],
            chance=last.min(),
        )
    else:
        spread = msg(
            "With {added} words added, the probability is anywhere from {low:.2f} to {high:.2f}.",
            added=found.added[-1],
            low=last.min(),
            high=last.max(),
        )
    if not changed:
        return sentences(how, spread, msg("The predicted class is still the same in all the draws."))
    return sentences(
        how,
        spread,
        msg("The added words have changed the predicted class in {share:.0%} of the draws.", share=changed),
    )


NEAR = 0.1  # of the vocabulary: a word that ranks within it is near


class PairComparison(NamedTuple):
    """One pair, in the other vectors and in the classifier's."""

    before: float  # cosine
    after: float
    was_near: bool
    leans_apart: bool  # whether its two words favour different labels


def is_from_contexts(vectors: Vectors) -> bool:
    return vectors.origin.method in METHODS and not vectors.is_orthogonal


def about_pairs(pairs: Sequence[PairComparison], label: str, from_contexts: bool, frozen: bool) -> str:
    before, after = np.mean([(pair.before, pair.after) for pair in pairs], axis=0)
    means = msg_n(
        "For the one pair that is in both vocabularies, the cosine similarity is **{before:.2f}** in "
        "{label} and **{after:.2f}** in the classifier.",
        "Over the {count} pairs that are in both vocabularies, the mean cosine similarity is "
        "**{before:.2f}** in {label} and **{after:.2f}** in the classifier.",
        len(pairs),
        before=before,
        after=after,
        label=plain(label),
    )
    if frozen:
        return sentences(means, msg("The classifier's vectors are frozen, so the task has not moved them."))
    if same_as_shown(before, after, 2):
        return sentences(means, msg("The two embeddings agree on that."))
    if after > before:
        return sentences(means, msg("So these words are nearer in the classifier, not further apart."))
    if round(after, 2) >= 0 or not _mostly([pair.leans_apart for pair in pairs]):
        return sentences(
            means,
            msg(
                "So these words are less similar in the classifier, but the task has not made opposites"
                " of them."
            ),
        )
    apart = msg(
        "In the task, the two words of a pair mostly favour different classes, which drives them apart."
    )
    if not from_contexts or not _mostly([pair.was_near for pair in pairs]):
        return sentences(means, apart)
    return sentences(
        means,
        msg("Antonyms occur in the same contexts, so training on contexts draws them together."),
        apart,
        msg(
            "An embedding encodes what its objective needs, so in the classifier a word's neighbours "
            "tend to be any words that favour the same class."
        ),
    )


def _mostly(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)
