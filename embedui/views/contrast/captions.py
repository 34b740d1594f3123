"""The Contrast page's captions, as pure functions of the numbers."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from embedcore.evaluation.alignment import Displacement
from embedcore.evaluation.units.jackknife import MIN_UNITS
from embedcore.messages import msg, msg_n, sentences
from embedcore.semantic_change.closeness import Direction
from embedcore.semantic_change.evidence import Evidence
from embedcore.semantic_change.options import ContrastOptions
from embedcore.semantic_change.permutation import SIGNIFICANCE_LEVEL
from embedcore.semantic_change.senses import SenseMap
from embedcore.semantic_change.statistic import min_p_value
from embedui.figures.numbers import amount, fixed, same_as_shown, share
from embedui.frame.escaping import plain, quoted


def about_ranking(tested: int, found: int, top: str, top_q: float) -> str:
    if not found:
        return msg_n(
            "The {count:,} word that could be tested does not differ beyond chance (q < 0.05).",
            "None of the {count:,} words differs beyond chance (q < 0.05), so their ranking may be due "
            "to chance.",
            tested,
        )
    count = msg_n(
        "**{count:,}** of {tested:,} words differs beyond chance (q < 0.05).",
        "**{count:,}** of {tested:,} words differ beyond chance (q < 0.05).",
        found,
        tested=tested,
    )
    if top_q < SIGNIFICANCE_LEVEL:
        return sentences(count, msg("{word} has the largest shift.", word=quoted(top)))
    return sentences(count, msg("{word} has the largest shift, but is not among them.", word=quoted(top)))


def about_untested(evidence: Evidence, labels: Sequence[str], options: ContrastOptions) -> str:
    word, uses = quoted(evidence.word), [evidence.first.uses, evidence.second.uses]
    if not all(uses):
        return msg(
            "{word} occurs on one side only, {side}. That is a difference in vocabulary, and no change of "
            "meaning can be measured.",
            word=word,
            side=quoted(labels[uses[1] > 0]),
        )
    if min(uses) >= options.min_count:
        if options.words is None:
            return msg("{word} has no test, because no stratum has it on both sides.", word=word)
        return msg("{word} is not among the tested words, so any difference below may be chance.", word=word)
    return msg(
        "{word} has too few uses for a test: {first:,} in A and {second:,} in B, where each side needs "
        "{least:,}. Any difference below may be chance.",
        word=word,
        first=uses[0],
        second=uses[1],
        least=options.min_count,
    )


def about_word(word: str, row: Mapping[str, float], rank: int, tested: int) -> str:
    """`row` is the word's in `Contrast.details`."""
    values = {"word": quoted(word), "p": amount(row["p"], 2), "q": row["q"]}
    if row["q"] < SIGNIFICANCE_LEVEL:
        verdict = msg("{word} is used **differently** on the two sides (p = {p}, q = {q:.3f}).", **values)
    elif row["p"] < SIGNIFICANCE_LEVEL:
        verdict = msg(
            "{word} has p = {p}, but with so many words tested that may be **chance** (q = {q:.3f}).",
            **values,
        )
    else:
        verdict = msg("For {word} the difference is **within chance** (p = {p}, q = {q:.3f}).", **values)
    return sentences(verdict, _about_size(row, rank, tested))


def _about_size(row: Mapping[str, float], rank: int, tested: int) -> str:
    shift, typical = row["shift"], row["typical_shift"]
    values = {"shift": shift, "typical": typical, "rank": rank, "tested": tested}
    if math.isnan(typical):  # a short list has no words as frequent
        return msg("Its shift, {shift:.3f}, ranks {rank:,} of {tested:,}.", **values)
    if same_as_shown(shift, typical):
        return msg(
            "Its shift, {shift:.3f}, ranks {rank:,} of {tested:,}, and equals the median of words as "
            "frequent.",
            **values,
        )
    if shift > typical:
        return msg(
            "Its shift, {shift:.3f}, ranks {rank:,} of {tested:,}, above the median of words as "
            "frequent ({typical:.3f}).",
            **values,
        )
    return msg(
        "Its shift, {shift:.3f}, ranks {rank:,} of {tested:,}, below the median of words as frequent "
        "({typical:.3f}).",
        **values,
    )


def about_few_units(first: int, second: int) -> str | None:
    """The arguments count the independent units that hold the word on each side."""
    if min(first, second) >= MIN_UNITS:
        return None
    few = msg(
        "Too few independent units hold this word for a strong test: {first:,} in A and {second:,} in B.",
        first=first,
        second=second,
    )
    if (least := min_p_value((first, second))) >= SIGNIFICANCE_LEVEL:
        return sentences(few, msg("With so few units, p cannot fall below {least:.2f}.", least=least))
    return few


def about_null(drawn: int, permutations: int, top: float = 0) -> str:
    """The chart has the first of a word's permutations, and its p rests on all of them."""
    chart = msg(
        "The grey bars are the null distribution: the shift under {count:,} random permutations of the "
        "independent units. 95% of those shifts lie at or below {top}.",
        count=drawn,
        top=f"{top:z.3f}" if top else "0",
    )
    more = msg("The word stood out, so its p comes from {count:,} permutations in all.", count=permutations)
    return sentences(chart, more if permutations > drawn else None)


def sense_name(number: int, words: Sequence[str]) -> str:
    if words:
        return msg("Cluster {number}, near {words}", number=number, words=list(words))
    return msg("Cluster {number}", number=number)


def about_senses(found: SenseMap) -> str:
    shares = found.shares
    if shares.isna().any(axis=None):
        return msg("The word occurs on one side only, so there are no shares to compare.")
    gaps = (shares["first"] - shares["second"]).abs()
    first, second = map(share, shares.loc[number := gaps.idxmax()])
    if first == second:
        return msg("The clusters have the same shares on both sides.")
    return msg(
        "The shares differ most for cluster {number}: {first} of the sampled uses in A, and {second} in B. "
        "The shares have no test of their own, so read the sentences.",
        number=number,
        first=first,
        second=second,
    )


def about_sense_map(found: SenseMap) -> str:
    first, second = np.bincount(found.sides, minlength=2).tolist()
    points = msg(
        "Each point is one use: {first:,} from A as circles, and {second:,} from B as crosses. The colours "
        "are k-means clusters, which may be senses or only topics.",
        first=first,
        second=second,
    )
    if found.is_encoded:
        return sentences(points, msg("Each use is described by its contextual embedding from the encoder."))
    plain_uses = msg(
        "Each use is described by the words around it. For clearer senses, choose an encoder under “Test "
        "design”, and list the word there."
    )
    return sentences(points, plain_uses)


CLOSENESS = msg(
    "Closeness is how far the word's mean context lies towards the target words' contexts: a dot product, "
    "on which words in general lie at 0."
)


def about_direction(word: str, found: Direction, labels: Sequence[str]) -> str:
    values = msg(
        "Its closeness is {first:.3f} in A and {second:.3f} in B.", first=found.first, second=found.second
    )
    if math.isnan(found.low):
        few = msg(
            "The difference has no interval, which needs {least} independent units on each side.",
            least=MIN_UNITS,
        )
        return sentences(values, few)
    numbers = {"value": found.difference, "low": found.low, "high": found.high}
    size = msg(
        "The difference is {value} (95% interval {low} to {high}, p = {p}).",
        **{name: fixed(number) for name, number in numbers.items()},
        p=amount(found.p, 2),
    )
    if found.low <= 0 <= found.high or same_as_shown(found.difference, 0):
        return sentences(
            msg("Neither side's {word} is shown to lie nearer to the list.", word=quoted(word)), values, size
        )
    side = plain(labels[found.difference < 0])
    return sentences(
        msg("{word} lies nearer to the list in **{side}**.", word=quoted(word), side=side), values, size
    )


MIN_WORDS_PER_DIMENSION = 5  # with fewer, a rotation fits even unrelated vectors to a cosine of about 0.4
NO_TEST = msg(
    "**There is no significance test here.** Vectors alone cannot tell a change of meaning from chance:"
    " training twice on one text with two seeds moves words too. The other views of this page use the "
    "texts, and give p and q."
)


def about_rotation(found: Displacement) -> str:
    before, after = float(found.before.mean()), float(found.after.mean())
    values = {"before": fixed(before, 2), "after": fixed(after, 2), "words": len(found.rows)}
    if same_as_shown(before, after, 2):
        change = msg(
            "The rotation changes little. Over the {words:,} shared words, the mean cosine between a "
            "word's two vectors stays at **{after}**.",
            **values,
        )
    else:
        change = msg(
            "Over the {words:,} shared words, the rotation takes the mean cosine between a word's two "
            "vectors from {before} to **{after}**. It changes no cosine within either embedding.",
            **values,
        )
    loose = msg_n(
        "With so few words in {count:,} dimension, a rotation can fit even two unrelated embeddings closely.",
        "With so few words in {count:,} dimensions, a rotation can fit even two unrelated embeddings "
        "closely.",
        len(found.rotation),
    )
    return sentences(
        change, loose if len(found.rows) < MIN_WORDS_PER_DIMENSION * len(found.rotation) else None
    )


def about_ranked(found: Displacement, listed: int) -> str:
    """Which words the table lists."""
    sizes = {"listed": listed, "total": len(found.rows)}
    if listed == len(found.rows):
        return msg("The table ranks all {total:,} shared words.", total=listed)
    if found.is_by_frequency:
        return msg("The table ranks the {listed:,} most frequent of the {total:,} shared words.", **sizes)
    return msg(
        "Neither embedding has word counts, so all {total:,} shared words are ranked. The table lists "
        "the {listed:,} that moved most.",
        **sizes,
    )


def about_moved(words: list[str], cosines: np.ndarray, same_text: bool) -> str:
    """`words` and `cosines` are sorted with the lowest cosine first."""
    if same_as_shown(cosines[0], 1, 2):
        return msg("No word of the table moved: after the rotation, each word's two vectors coincide.")
    lowest = msg(
        "In the table, no word moved more than {word}, at a cosine of {lowest}. The median is {median}.",
        word=quoted(words[0]),
        lowest=fixed(cosines[0], 2),
        median=fixed(float(np.median(cosines)), 2),
    )
    noise = msg("Both embeddings come from the same corpus, so none of this is a change of meaning.")
    return sentences(lowest, noise if same_text else None)
