"""The Bilingual page's captions, as pure functions of the numbers."""

from collections.abc import Sequence

import numpy as np

from embedcore.evaluation.alignment import FOLDS, TranslationTest
from embedcore.evaluation.intervals import accuracy_difference, wilson
from embedcore.messages import msg, msg_n, sentences
from embedcore.tasks.parallel import rank_bounds, retrieved
from embedui.figures.numbers import number, same_as_shown
from embedui.frame.escaping import quoted
from embedui.widgets.scores import points_clause

COLLAPSE_RATIO = 0.1  # final mean norm over initial mean norm
RARE_COUNT = 10
SHORTLIST = 5


def about_plain_loss(start: float, end: float, decay: float) -> str:
    """`start` and `end` are the word vectors' mean norm."""
    if end < COLLAPSE_RATIO * start and decay:
        fate = msg(
            "The vectors have collapsed: weight decay shrinks them, and nothing in this loss resists it."
        )
    elif end < COLLAPSE_RATIO * start:
        fate = msg("The vectors have collapsed towards zero.")
    elif same_as_shown(start, end, 2):
        fate = msg("Their length has hardly changed: gradient descent need not reach the zero vectors.")
    elif end < start:
        fate = msg(
            "The vectors shrank, but gradient descent need not reach zero. More weight decay or "
            "more epochs take them closer."
        )
    else:
        fate = msg("The vectors grew, as they can when the learning rate is too high.")
    lengths = msg(
        "The plain loss is the squared distance between a sentence and its translation, so all-zero "
        "vectors make it exactly 0 while translating nothing. Under that loss, the mean length of the "
        "word vectors went from {start} to **{end}**.",
        start=number(start, 2),
        end=number(end, 2),
    )
    return sentences(lengths, fate)


def about_margin_loss(margin: float, start: float, end: float) -> str:
    charge = msg(
        "The margin loss also pushes wrong translations away, so all-zero vectors have a loss of γ = "
        "{margin:g}, the margin. Under that loss, the mean length ends at **{end}**.",
        margin=margin,
        end=number(end, 2),
    )
    return sentences(
        charge, msg("Even so, these vectors have collapsed.") if end < COLLAPSE_RATIO * start else None
    )


def about_two_losses(margin: np.ndarray, plain: np.ndarray) -> str | None:
    """Each array says which held-out sentences retrieve their translation under that loss."""
    if not len(margin):
        return None
    gap = accuracy_difference(margin, plain)
    scores = msg(
        "Retrieval accuracy is how often a sentence's own translation is the nearest of the "
        "{held_out:,} held-out ones: **{margin:.0%}** with the margin loss, and **{plain:.0%}** with "
        "the plain loss.",
        held_out=len(margin),
        margin=margin.mean(),
        plain=plain.mean(),
    )
    if gap.sign > 0:
        return sentences(scores, msg("So the margin helps significantly ({gap}).", gap=points_clause(gap)))
    if gap.sign < 0:
        return sentences(
            scores, msg("So with these settings the plain loss does better ({gap}).", gap=points_clause(gap))
        )
    return sentences(scores, msg("That difference is not significant ({gap}).", gap=points_clause(gap)))


def about_survival(start: float, end: float, plain: np.ndarray) -> str | None:
    """Why vectors that shrank under the plain loss still retrieve translations, if they do."""
    if not len(plain) or end > start / 2 or wilson(plain.sum(), len(plain))[0] <= 1 / len(plain):
        return None
    return msg(
        "Retrieval survives the shrinking because it ranks by cosine similarity, which ignores length. The "
        "vectors are short but not exactly zero, and a sentence still tends to point the same way as its "
        "translation."
    )


def about_translation(word: str, nearest: Sequence[tuple[str, float]], uses: int) -> str | None:
    if not nearest:
        return None
    best, cosine = nearest[0]
    values = {"word": quoted(word), "best": quoted(best), "cosine": cosine}
    if len(nearest) > 1 and same_as_shown(cosine, nearest[1][1]):
        found = msg(
            "{word} is as near to {second} as to {best}, at a cosine similarity of {cosine:.2f}.",
            second=quoted(nearest[1][0]),
            **values,
        )
    else:
        found = msg(
            "In the other language, {word} is nearest to {best}, at a cosine similarity of {cosine:.2f}.",
            **values,
        )
    evidence = msg_n(
        "The model had no dictionary, only sentence pairs, in which this word occurs {count} time.",
        "The model had no dictionary, only sentence pairs, in which this word occurs {count:,} times.",
        uses,
    )
    rare = msg("So rare a word is hard to tell from the other words of its sentences.")
    return sentences(found, evidence, rare if uses < RARE_COUNT else None)


def about_mutual(pairs: int, limit: int, vocabularies: tuple[int, int]) -> str:
    if min(vocabularies) >= limit:
        return msg_n(
            "Among each language's {limit} most frequent words, **{count} pair** of words are each "
            "other's nearest neighbour.",
            "Among each language's {limit} most frequent words, **{count} pairs** of words are each "
            "other's nearest neighbour.",
            pairs,
            limit=limit,
        )
    return msg_n(
        "Among the two languages' most frequent words ({first} and {second}), **{count} pair** of words"
        " are each other's nearest neighbour.",
        "Among the two languages' most frequent words ({first} and {second}), **{count} pairs** of "
        "words are each other's nearest neighbour.",
        pairs,
        first=min(vocabularies[0], limit),
        second=min(vocabularies[1], limit),
    )


def about_rank(cosines: np.ndarray, sentence: int) -> str:
    first, last = (ranks[sentence] for ranks in rank_bounds(cosines))
    if first == last:
        return msg(
            ":green[The right translation] is number **{rank:,}** of {total:,}.",
            rank=first,
            total=len(cosines),
        )
    return msg(
        ":green[The right translation] is in a tie for places **{first:,} to {last:,}** of {total:,}.",
        first=first,
        last=last,
        total=len(cosines),
    )


def about_retrieval(cosines: np.ndarray) -> str:
    total, right = len(cosines), retrieved(cosines)
    low, high = wilson(right.sum(), total)
    overall = msg(
        "Over all the held-out sentences, the right translation comes first **{share:.1%}** of the time"
        " (95% interval: {low:.1%} to {high:.1%}).",
        share=right.mean(),
        low=low,
        high=high,
    )
    shortlisted = msg(
        "It is among the first {places} for {share:.1%} of the sentences.",
        places=SHORTLIST,
        share=retrieved(cosines, SHORTLIST).mean(),
    )
    if low > 1 / total:
        guess = msg("A random guess would be right {share:.1%} of the time.", share=1 / total)
    else:
        guess = msg("That is not significantly better than a random guess, at {share:.1%}.", share=1 / total)
    return sentences(overall, shortlisted if total > SHORTLIST else None, guess)


def about_mixing(languages: np.ndarray, nearest: np.ndarray, dim: int) -> str:
    """The arrays hold the language, 0 or 1, of each mapped word and of its nearest neighbour."""
    across, total, second = int((languages != nearest).sum()), len(languages), int(languages.sum())
    chance = 2 * second * (total - second) / (total * (total - 1))
    low, high = wilson(across, total)
    found = msg(
        "For **{share:.0%}** of the words on the map, the nearest neighbour among them (in all {dim} "
        "dimensions) is in the other language.",
        share=across / total,
        dim=dim,
    )
    if low > chance:
        verdict = msg(
            "Random neighbours would give {chance:.0%}, so words pair up across the languages.", chance=chance
        )
    elif high < chance:
        verdict = msg(
            "Random neighbours would give {chance:.0%}, so each language keeps to its own region.",
            chance=chance,
        )
    else:
        verdict = msg(
            "Random neighbours would give {chance:.0%}, which is not significantly different.", chance=chance
        )
    return sentences(found, verdict)


def about_dictionary_scores(found: TranslationTest) -> str:
    aligned = found.aligned.right()
    gain = accuracy_difference(aligned, found.unaligned.right())
    if gain.sign > 0:
        first = msg(
            "One rotation, fitted to the dictionary, improves the translation of held-out words ({gap}).",
            gap=points_clause(gain),
        )
    elif gain.sign < 0:
        first = msg(
            "The rotation does harm: these vectors translated better without it ({gap}).",
            gap=points_clause(gain),
        )
    else:
        first = msg("The rotation makes no significant difference ({gap}).", gap=points_clause(gain))
    if found.joint is None:
        return first
    gap = accuracy_difference(found.joint.right(), aligned)
    if gap.sign > 0:
        second = msg("**Joint training is more accurate** than the rotation ({gap}).", gap=points_clause(gap))
    elif gap.sign < 0:
        second = msg("**Joint training is less accurate** than the rotation ({gap}).", gap=points_clause(gap))
    else:
        second = msg(
            "Joint training and the rotation **do not differ significantly** ({gap}).", gap=points_clause(gap)
        )
    return sentences(first, second)


def about_holding_out(found: TranslationTest, pairs: int) -> str:
    return sentences(
        msg(
            "The rotation is the one that brings the dictionary's word pairs closest together "
            "(orthogonal Procrustes)."
        ),
        msg("The dictionary's two columns were swapped to match the languages.")
        if found.is_swapped
        else None,
        msg(
            "{usable:,} of the dictionary's {pairs:,} word pairs are in both vocabularies. {words:,} "
            "words are scored by {folds}-fold cross-validation: each fold's rotation is fitted without "
            "its words or their translations. An answer is the nearest of {candidates:,} candidate "
            "words, and is right only if the dictionary lists it.",
            usable=found.usable,
            pairs=pairs,
            words=len(found.words),
            folds=FOLDS,
            candidates=found.candidates,
        ),
    )
