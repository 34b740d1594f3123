"""The Bilingual page's captions, as pure functions of the numbers."""

from collections.abc import Sequence

import numpy as np

from embedcore.evaluation.alignment import FOLDS, TranslationTest
from embedcore.evaluation.intervals import accuracy_difference, wilson
from embedcore.messages import msg, msg_n, sentences
from embedcore.tasks.parallel import rank_bounds, retrieved
from embedui.figures.numbers import number, same_as_shown
from embedui.frame.escaping import quoted

COLLAPSE_RATIO = 0.1  # final mean norm over initial mean norm
RARE_COUNT = 10
SHORTLIST = 5


def about_plain_loss(start: float, end: float) -> str:
    """`start` and `end` are the word vectors' mean norm."""
    if end < COLLAPSE_RATIO * start:
        fate = msg("They have all but collapsed.")
    elif same_as_shown(start, end, 2):
        fate = msg("Their length has hardly changed: descent need not reach zero.")
    elif end < start:
        fate = msg("They shrank, but descent need not reach zero. Weight decay takes them closer.")
    else:
        fate = msg("They grew, as they can when the steps are too large.")
    lengths = msg(
        "All-zero vectors make the plain loss exactly 0, and translate nothing. Under that loss the mean "
        "length of the vectors went from {start} to **{end}**.",
        start=number(start, 2),
        end=number(end, 2),
    )
    return sentences(lengths, fate)


def about_margin_loss(margin: float, start: float, end: float) -> str:
    charge = msg(
        "The margin loss charges zero vectors γ = {margin:g}, and under it the length ends at **{end}**.",
        margin=margin,
        end=number(end, 2),
    )
    return sentences(charge, msg("Even so, they have collapsed.") if end < COLLAPSE_RATIO * start else None)


def about_two_losses(margin: np.ndarray, plain: np.ndarray) -> str | None:
    """Each array says which held-out sentences retrieve their translation under that loss."""
    if not len(margin):
        return None
    gap = accuracy_difference(margin, plain)
    scores = msg(
        "Among {held_out:,} held-out sentences the right translation comes first **{margin:.0%}** of the "
        "time with the margin, and **{plain:.0%}** without.",
        held_out=len(margin),
        margin=margin.mean(),
        plain=plain.mean(),
    )
    if gap.sign > 0:
        return sentences(scores, msg("So the margin helps."))
    if gap.sign < 0:
        return sentences(scores, msg("So with these settings the plain loss does better."))
    return sentences(scores, msg("These sentences cannot tell the two losses apart."))


def about_translation(word: str, nearest: Sequence[tuple[str, float]], uses: int) -> str | None:
    if not nearest:
        return None
    best, cosine = nearest[0]
    values = {"word": quoted(word), "best": quoted(best), "cosine": cosine}
    if len(nearest) > 1 and same_as_shown(cosine, nearest[1][1]):
        found = msg(
            "{word} is as near to {second} as to {best}, at a cosine of {cosine:.2f}.",
            second=quoted(nearest[1][0]),
            **values,
        )
    else:
        found = msg("{word} lands nearest to {best}, at a cosine of {cosine:.2f}.", **values)
    evidence = msg_n(
        "No dictionary was given, only whole sentences, with {count} use of it.",
        "No dictionary was given, only whole sentences, with {count:,} uses of it.",
        uses,
    )
    rare = msg("So rare a word is hard to tell from the others in its sentences.")
    return sentences(found, evidence, rare if uses < RARE_COUNT else None)


def about_mutual(pairs: int, limit: int, vocabularies: tuple[int, int]) -> str:
    if min(vocabularies) >= limit:
        return msg_n(
            "Among each language's {limit} most frequent words, **{count} pair** are each other's nearest.",
            "Among each language's {limit} most frequent words, **{count} pairs** are each other's nearest.",
            pairs,
            limit=limit,
        )
    return msg_n(
        "Among the two languages' most frequent words ({first} and {second}), **{count} pair** are each "
        "other's nearest.",
        "Among the two languages' most frequent words ({first} and {second}), **{count} pairs** are each "
        "other's nearest.",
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
        "Over all the held-out sentences it comes first **{share:.1%}** of the time (95% interval: {low:.1%} "
        "to {high:.1%}).",
        share=right.mean(),
        low=low,
        high=high,
    )
    shortlisted = msg(
        "It is in the first {places} for {share:.1%}.",
        places=SHORTLIST,
        share=retrieved(cosines, SHORTLIST).mean(),
    )
    if low > 1 / total:
        guess = msg("A guess would be right {share:.1%} of the time.", share=1 / total)
    else:
        guess = msg("That is not clearly better than a guess, at {share:.1%}.", share=1 / total)
    return sentences(overall, shortlisted if total > SHORTLIST else None, guess)


def about_mixing(languages: np.ndarray, nearest: np.ndarray, dim: int) -> str:
    """The arrays hold the language, 0 or 1, of each mapped word and of its nearest neighbour."""
    across, total, second = int((languages != nearest).sum()), len(languages), int(languages.sum())
    chance = 2 * second * (total - second) / (total * (total - 1))
    low, high = wilson(across, total)
    found = msg(
        "For **{share:.0%}** of these words, the nearest of them all, in {dim} dimensions, is in the other "
        "language.",
        share=across / total,
        dim=dim,
    )
    if low > chance:
        verdict = msg("Chance gives {chance:.0%}, so words pair up across the languages.", chance=chance)
    elif high < chance:
        verdict = msg("Chance gives {chance:.0%}, so each language keeps to itself.", chance=chance)
    else:
        verdict = msg("Chance, which gives {chance:.0%}, could explain that.", chance=chance)
    return sentences(found, verdict)


def about_dictionary_scores(found: TranslationTest) -> str:
    turned = found.aligned.right()
    gain = accuracy_difference(turned, found.unaligned.right()).sign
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


def about_holding_out(found: TranslationTest, pairs: int) -> str:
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
