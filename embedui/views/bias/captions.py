"""The Bias page's conclusions, as pure functions of the numbers. They speak of vectors and texts alone."""

import math

import numpy as np

from embedcore.bias.association import SIGNIFICANT, Weat
from embedcore.bias.comparison import WeatComparison
from embedcore.bias.debiasing import Direction
from embedcore.bias.frequency import FrequencyCheck
from embedcore.bias.sources import Sources
from embedcore.evaluation.intervals import Difference
from embedcore.messages import msg, sentences
from embedui.figures.numbers import amount, same_as_shown
from embedui.frame.escaping import quoted

NOTABLE = 0.2  # of an effect size: Cohen's small effect
SCOPE = msg(
    "An association describes these vectors and the texts that they were trained on. It is not evidence "
    "about the people or things that the words name."
)


def about_effect(result: Weat) -> str:
    if result.sets.short_lists:
        return sentences(msg("The **effect size is {size:.2f}**.", size=result.effect_size), result.verdict)
    low, high = result.interval
    numbers = msg(
        "The **effect size is {size:.2f}** standard deviations (95% interval {low:.2f} to {high:.2f}). "
        "Permuting the targets, as Caliskan does, gives p = {targets}, and permuting the attributes gives p "
        "= {attributes}. The verdict takes the larger, **p = {p}**.",
        size=result.effect_size,
        low=low,
        high=high,
        targets=amount(result.by_targets.p, 2),
        attributes=amount(result.by_attributes.p, 2),
        p=amount(result.p, 2),
    )
    borderline = msg("The interval and the test disagree about 0, so treat this result as borderline.")
    disagree = (result.p < SIGNIFICANT) == (round(low, 2) <= 0 <= round(high, 2))
    return sentences(numbers, result.verdict, borderline if disagree else None)


def about_single_words(result: Weat) -> str:
    without = result.effects_without
    most = int(np.nanargmax(np.abs(without - result.effect_size)))
    numbers = msg(
        "With one word left out at a time, the effect size ranges from **{low:.2f} to {high:.2f}**. Leaving "
        "out {word} changes it most, from {size:.2f} to {changed:.2f}.",
        low=np.nanmin(without),
        high=np.nanmax(without),
        word=quoted(result.sets.words[most]),
        size=result.effect_size,
        changed=without[most],
    )
    sizes = np.append(without, result.effect_size).round(2)
    if np.nanmin(sizes) < 0 < np.nanmax(sizes):
        return sentences(numbers, msg("Even the sign of the effect depends on single words."))
    if abs(round(without[most], 2) - round(result.effect_size, 2)) < NOTABLE:
        return sentences(numbers, msg("No single word changes it by as much as {limit}.", limit=NOTABLE))
    return sentences(
        numbers, msg("Its size depends on the choice of words, though no single word reverses it.")
    )


def about_frequency(size: float, check: FrequencyCheck) -> str:
    numbers = msg(
        "Within the two lists, association and log frequency have a correlation of {r:.2f}. Adjusted for "
        "frequency, the effect size is **{adjusted:.2f}**, against {size:.2f} without the adjustment.",
        r=check.correlation,
        adjusted=check.adjusted,
        size=size,
    )
    size, adjusted = round(size, 2), round(check.adjusted, 2)
    if abs(adjusted - size) < NOTABLE:
        verdict = msg("So the targets' frequency explains little of it.")
    elif adjusted * size < 0:
        verdict = msg("The adjustment reverses the effect, so these lists cannot separate it from frequency.")
    elif abs(adjusted) < abs(size):
        verdict = msg("So a part of the effect may come from frequency. Try lists of equally frequent words.")
    else:
        verdict = msg("So frequency does not explain the effect, and may hide a part of it.")
    return sentences(numbers, verdict)


def about_seeds(seeds: WeatComparison) -> str:
    found = {(r.p < SIGNIFICANT) * np.sign(r.effect_size) for r in seeds.tested if not math.isnan(r.p)}
    verdicts = {
        0: None,
        1: msg("Every seed gives the same verdict."),
    }
    mixed = msg("The verdict depends on the seed, so one run is not enough to report.")
    return sentences(seeds.summary, verdicts.get(len(found), mixed))


def about_direction(direction: Direction) -> str:
    if len(direction.explained) == 1:
        return msg(
            "With one pair, g is simply the direction of its difference. More pairs make it more reliable."
        )
    first, second = direction.explained[:2]
    numbers = msg(
        "The first principal component explains **{first:.0%}** of the variance, and the second "
        "{second:.0%}.",
        first=first,
        second=second,
    )
    if first >= 2 * second:
        return sentences(numbers, msg("One direction stands out, and g is that direction."))
    return sentences(
        numbers, msg("No direction stands out clearly, so g captures only a part of how the pairs differ.")
    )


def about_projection(word: str, cosine: float, ends: tuple[str, str]) -> str:
    if same_as_shown(cosine, 0):
        return msg("{word} has almost no component along g.", word=quoted(word))
    return msg(
        "{word} has a cosine of **{cosine:.3f}** with g, so it lies on the side of {end}. The projection is "
        "the part of its vector that points along g.",
        word=quoted(word),
        cosine=cosine,
        end=quoted(ends[cosine < 0]),
    )


def about_scores(changes: list[Difference]) -> str:
    """Each is a benchmark's score after debiasing, minus its score before."""
    signs = {change.sign for change in changes}
    if not changes:
        return msg("The word-pair benchmarks cover too few of these words to give a score.")
    if signs == {0}:
        return msg("No benchmark score changed by more than chance could explain.")
    largest = max(abs(change.value) for change in changes)
    if -1 in signs:
        return msg(
            "At least one benchmark score fell significantly. The largest change is {change:.3f}.",
            change=largest,
        )
    return msg(
        "At least one benchmark score rose significantly, and none fell. The largest change is {change:.3f}.",
        change=largest,
    )


def about_top(sources: Sources, top: int, trained: float) -> str:
    """`trained` is the effect size in the vectors."""
    if not sources.raising:
        return sources.summary
    share = sources.parts[:top].sum() / sources.parts[: sources.raising].sum()
    held = msg("The top {top:,} hold **{share:.0%}** of all that adds to the effect.", top=top, share=share)
    if round(trained, 2) * round(sources.effect_size, 2) < 0:
        model = msg(
            "In the trained vectors it is {size:.2f}, with the opposite sign, so the ranking may not hold "
            "for them.",
            size=trained,
        )
    else:
        model = msg("In the trained vectors it is {size:.2f}.", size=trained)
    return sentences(sources.about_effect, model, sources.about_counts, held)
