"""What the Evaluate page concludes."""

from collections.abc import Mapping

import numpy as np

from embedcore.evaluation.intervals import consistent_sign
from embedcore.evaluation.intrinsic import ENOUGH_PAIRS, Score
from embedcore.messages import msg, msg_n, sentences
from embedcore.vectors.vectors import Vectors
from embedui.frame.escaping import plain
from embedui.widgets.scores import score_text

PAIRS, QUESTIONS = "pairs", "questions"


def marked(vectors: Vectors, word: str) -> str:
    """A word that was scored, with a dagger if it was built from n-grams."""
    return word if word in vectors or not vectors.origin.subwords else f"{word}†"


def is_mostly_lost(known: Mapping[str, int], common: int | None) -> bool:
    return common is not None and 2 * common < max(known.values())


def about_common_items(known: Mapping[str, int], common: int | None, items: str) -> str | None:
    """`known` counts what each model covers by itself. `common` is None if each is scored on just that."""
    most, least = max(known, key=known.__getitem__), min(known, key=known.__getitem__)
    if common is None:
        unequal = msg("The models are scored on different items, so their scores do not compare directly.")
        return unequal if known[most] > known[least] else None
    if common == known[most]:
        return None
    values = {"common": common, "known": known[most], "model": plain(most)}
    if items == PAIRS:
        left = msg(
            "**Common items only** keeps {common:,} of the word pairs, and {model} covers {known:,}.",
            **values,
        )
    else:
        left = msg(
            "**Common items only** keeps {common:,} of the questions, and {model} covers {known:,}.", **values
        )
    if not is_mostly_lost(known, common):
        return left
    if known[least] == known[most]:
        return sentences(left, msg("Turn it off to score each model on its own items."))
    advice = msg(
        "Turn it off, or remove {model}, which covers {known:,}.", model=plain(least), known=known[least]
    )
    return sentences(left, advice)


def about_pair_score(score: Score, misses: int) -> str:
    found = msg(
        "Spearman's ρ is **{score}** on {covered:,} of {total:,} word pairs.",
        score=score_text(score),
        covered=score["covered"],
        total=score["total"],
    )
    low, high = score["interval"] or (0, 0)
    if score["covered"] < ENOUGH_PAIRS:
        doubt = msg("With so few pairs, even the interval is rough.")
    elif low <= 0 <= high:
        doubt = msg("The interval includes 0, so random vectors could score that too.")
    elif high < 0:
        doubt = msg("The vectors tend to reverse the order of the ratings.")
    else:
        doubt = None
    listed = (
        msg("Cosine similarity and the ratings rank these pairs most differently:")
        if misses
        else msg("The two rankings are the same.")
    )
    built = msg_n(
        "{count:,} of them has a word built from n-grams, marked †.",
        "{count:,} of them have a word built from n-grams, marked †.",
        score["built"],
    )
    return sentences(found, built if score["built"] else None, doubt, listed)


def about_answers(scores: Mapping[str, Score], section: str, answering: str | None) -> str:
    """`scores` are on that section. `answering` is the model whose answers are listed, if one has any."""
    if answering is not None:
        return msg(
            "Questions from the section **{section}**, as {model} answers them. “a : b :: c : ?” asks: "
            "a is to b as c is to what? Click another section to see its questions.",
            section=plain(section),
            model=plain(answering),
        )
    reasons = (
        msg("For {model}: {reason}.", model=plain(label), reason=plain(score["reason"]))
        for label, score in scores.items()
    )
    return sentences(msg("No question of **{section}** was answered.", section=plain(section)), *reasons)


def about_downstream(frozen: Mapping[str, np.ndarray], random: np.ndarray) -> str:
    """Each array is (seeds, test texts), and says which predictions were correct."""
    best = max(frozen, key=lambda label: frozen[label].mean())
    found = msg(
        "{model} scores **{score:.1%}**, against {random:.1%} from random initialisation.",
        model=plain(best),
        score=frozen[best].mean(),
        random=random.mean(),
    )
    verdicts = {
        1: msg("That lead is significant."),
        0: msg("That difference is not significant."),
        -1: msg("Random initialisation is significantly better."),
    }
    close = [
        plain(label)
        for label in frozen
        if label != best and consistent_sign(frozen[best], frozen[label]) <= 0
    ]
    if close:
        rivals = msg("{model} is not significantly ahead of {others}.", model=plain(best), others=close)
    else:
        rivals = msg("{model} is significantly better than the other chosen vectors.", model=plain(best))
    return sentences(
        found, verdicts[consistent_sign(frozen[best], random)], rivals if len(frozen) > 1 else None
    )
