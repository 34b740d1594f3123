"""Notes on what a contrast cannot show. Each is a pure function of the numbers."""

from collections.abc import Sequence

from embedcore.evaluation.units.selection import MIN_UNITS
from embedcore.messages import Message, msg, msg_n
from embedcore.semantic_change.permutation import SIGNIFICANCE_LEVEL
from embedcore.semantic_change.space import PooledCorpus

MAX_NAMED = 20
FEW_WORDS, FEW_TESTED = 50, 10
MOST_DIFFER = 0.5


def about_few_units(first: int, second: int, smallest_p: float) -> Message | None:
    if smallest_p >= SIGNIFICANCE_LEVEL:
        return msg(
            "Too few documents or other independent units: with {first:,} on one side and {second:,} on the "
            "other, no word can reach a p below {least:.2f}. No difference here can be told from chance.",
            first=first,
            second=second,
            least=smallest_p,
        )
    if min(first, second) >= MIN_UNITS:
        return None
    return msg(
        "Too few documents or other independent units for a strong test: {first:,} on one side and "
        "{second:,} on the other. A word with a large q may still have changed.",
        first=first,
        second=second,
    )


def why_untested(first: int, second: int, min_count: int) -> str:
    """From a word's count on each side."""
    if min(first, second) >= min_count:
        return msg("no stratum has it on both sides")
    if first and second:
        return msg("fewer than {least:,} uses on a side", least=min_count)
    if first or second:
        return msg("only on the first side") if first else msg("only on the second side")
    return msg("not in the compared text")


def about_missing_words(words: Sequence[str]) -> Message | None:
    listed = [*words[:MAX_NAMED], *["…"] * (len(words) > MAX_NAMED)]
    note = msg_n(
        "{count:,} word of the list is absent or too rare to have a vector, and is left out: {words}.",
        "{count:,} words of the list are absent or too rare to have a vector, and are left out: {words}.",
        len(words),
        words=listed,
    )
    return note if words else None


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
        "about any one word. Compare its shift with the median of words as frequent.",
        share=found / tested,
    )


def about_sameness(pool: PooledCorpus) -> str | None:
    first, second = pool.sides
    if first.digest == second.digest:
        return msg("Both sides are the same text.")
    options = [side.preparation.outline for side in pool.sides if side.preparation]
    if options and options[0] != options[-1]:
        return msg("The two sides were prepared in different ways, which alone can change a word's contexts.")
    if (
        first.preparation
        and second.preparation
        and set(first.preparation.found) != set(second.preparation.found)
    ):
        return msg("The two sides joined different phrases, which alone can change a word's contexts.")
    return None
