"""Notes on what a contrast cannot show. Each is a pure function of the numbers."""

from embedcore.evaluation.units.selection import MIN_UNITS
from embedcore.messages import Message, msg, msg_n
from embedcore.semantic_change.permutation import min_p_value
from embedcore.semantic_change.space import PooledCorpus

SIGNIFICANCE_LEVEL = 0.05
FEW_WORDS, FEW_TESTED = 50, 10
MOST_DIFFER = 0.5


def about_few_units(first: int, second: int) -> Message | None:
    if min(first, second) >= MIN_UNITS:
        return None
    if (least := min_p_value(first, second)) >= SIGNIFICANCE_LEVEL:
        return msg(
            "Too few documents or other independent units: with {first:,} on one side and {second:,} on the "
            "other, no word can reach a p below {least:.2f}. Nothing here can be told from chance.",
            first=first,
            second=second,
            least=least,
        )
    return msg(
        "Too few documents or other independent units for a strong test: {first:,} on one side and "
        "{second:,} on the other. A word with a large q may still have changed.",
        first=first,
        second=second,
    )


def about_uses(tested: int, untested: int, min_count: int) -> str | None:
    if tested >= min(FEW_WORDS, untested):
        return None
    return msg_n(
        "Too few uses for most words: only {count} word has {least:,} or more on each side. Nothing can be "
        "said of the others.",
        "Too few uses for most words: only {count} words have {least:,} or more on each side. Nothing can "
        "be said of the others.",
        tested,
        least=min_count,
    )


def about_drift(found: int, tested: int) -> str | None:
    if found <= MOST_DIFFER * tested or tested < FEW_TESTED:
        return None
    return msg(
        "The two sides differ throughout: {share:.0%} of the words have q < 0.05. So a small q says little "
        "about any one word. Go by its shift, beside that of a typical word.",
        share=found / tested,
    )


def about_sameness(pool: PooledCorpus) -> str | None:
    first, second = pool.sides
    if first.digest == second.digest:
        return msg("Both sides are the same text.")
    options = [side.preparation.outline for side in pool.sides if side.preparation]
    if options and options[0] != options[-1]:
        return msg("The two sides were prepared in different ways, which alone can change a word's company.")
    if (
        first.preparation
        and second.preparation
        and set(first.preparation.found) != set(second.preparation.found)
    ):
        return msg("The two sides joined different phrases, which alone can change a word's company.")
    return None
