"""The Contrast page's captions, as pure functions of the numbers."""

from collections.abc import Mapping, Sequence

import numpy as np

from embedcore.evaluation.alignment import Displacement
from embedcore.messages import msg, msg_n, sentences
from embedcore.semantic_change.evidence import Evidence
from embedcore.semantic_change.limitations import SIGNIFICANCE_LEVEL
from embedcore.semantic_change.permutation import min_p_value
from embedcore.semantic_change.trends import MIN_DOCUMENTS
from embedui.figures.numbers import amount, fixed, same_as_shown
from embedui.frame.escaping import plain, quoted

FEW_DOCUMENTS = 5  # that hold a word, on one side


def about_ranking(tested: int, found: int, top: str, top_q: float) -> str:
    if not found:
        return msg_n(
            "The {count:,} word that could be tested does not differ beyond chance (q < 0.05).",
            "None of the {count:,} words differs beyond chance (q < 0.05), so the order below may be luck.",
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


def why_untested(first: int, second: int) -> str:
    if first and second:
        return msg("too few uses")
    return msg("only in A") if first else msg("only in B")


def about_untested(evidence: Evidence, labels: Sequence[str], min_count: int) -> str:
    word, uses = quoted(evidence.word), [evidence.first.uses, evidence.second.uses]
    if not all(uses):
        return msg(
            "{word} occurs on one side only, {side}. That is a difference in vocabulary, and no change of "
            "meaning can be measured.",
            word=word,
            side=quoted(labels[uses[1] > 0]),
        )
    return msg(
        "{word} has too few uses for a test: {first:,} in A and {second:,} in B, where each side needs "
        "{least:,}. What follows may be chance.",
        word=word,
        first=uses[0],
        second=uses[1],
        least=min_count,
    )


def about_word(word: str, row: Mapping[str, float], rank: int, tested: int) -> str:
    """`row` is the word's in `Contrast.details`."""
    values = {"word": quoted(word), "p": amount(row["p"], 2), "q": row["q"]}
    if row["q"] < SIGNIFICANCE_LEVEL:
        verdict = msg("{word} is used **differently** on the two sides (p = {p}, q = {q:.3f}).", **values)
    elif row["p"] < SIGNIFICANCE_LEVEL:
        verdict = msg(
            "{word} has p = {p}, but among so many words that may be **chance** (q = {q:.3f}).", **values
        )
    else:
        verdict = msg("For {word} the difference is **within chance** (p = {p}, q = {q:.3f}).", **values)
    return sentences(verdict, _about_size(row, rank, tested))


def _about_size(row: Mapping[str, float], rank: int, tested: int) -> str:
    shift, typical = row["shift"], row["typical_shift"]
    values = {"shift": shift, "typical": typical, "rank": rank, "tested": tested}
    if same_as_shown(shift, typical):
        return msg(
            "Its shift, {shift:.3f}, ranks {rank:,} of {tested:,}, like that of a typical word as frequent.",
            **values,
        )
    if shift > typical:
        return msg(
            "Its shift, {shift:.3f}, ranks {rank:,} of {tested:,}, above the {typical:.3f} of a typical word "
            "as frequent.",
            **values,
        )
    return msg(
        "Its shift, {shift:.3f}, ranks {rank:,} of {tested:,}, below the {typical:.3f} of a typical word as "
        "frequent.",
        **values,
    )


def about_few_units(first: int, second: int) -> str | None:
    """The arguments count the independent units that hold the word on each side."""
    if min(first, second) >= FEW_DOCUMENTS:
        return None
    few = msg(
        "Too few independent units hold this word for a strong test: {first:,} in A and {second:,} in B.",
        first=first,
        second=second,
    )
    if (least := min_p_value(first, second)) >= SIGNIFICANCE_LEVEL:
        return sentences(few, msg("With those, p cannot fall below {least:.2f}.", least=least))
    return few


def about_trend_line(
    target: str, labels: Sequence[str], values: np.ndarray, low: np.ndarray, high: np.ndarray
) -> str:
    """Compares the groups that have an interval. `target` is Markdown."""
    sure = np.flatnonzero(~np.isnan(low))
    if len(sure) < 2:
        return msg(
            "{target}: nothing can be concluded, as the word needs {least} units in each of two groups.",
            target=target,
            least=MIN_DOCUMENTS,
        )
    top, bottom = sure[values[sure].argmax()], sure[values[sure].argmin()]
    named = {"target": target, "top": quoted(labels[top]), "bottom": quoted(labels[bottom])}
    named |= {"most": f"{values[top]:z.3f}", "least": f"{values[bottom]:z.3f}"}
    if low[sure].max() <= high[sure].min() or same_as_shown(values[top], values[bottom]):
        return msg("{target}: all the intervals overlap, so they show no clear difference.", target=target)
    if low[top] > high[bottom]:
        return msg(
            "{target}: highest in {top} ({most}) and lowest in {bottom} ({least}), whose intervals do not "
            "overlap.",
            **named,
        )
    return msg(
        "{target}: highest in {top} ({most}) and lowest in {bottom} ({least}), but those two intervals "
        "overlap.",
        **named,
    )


def about_missing_intervals(labels: Sequence[str], uses: Sequence[int], documents: Sequence[int]) -> str:
    absent = [plain(label) for label, count in zip(labels, uses, strict=True) if not count]
    thin = [plain(label) for label, count in zip(labels, documents, strict=True) if 0 < count < MIN_DOCUMENTS]
    return sentences(
        msg("The word does not occur in: {groups}.", groups=absent) if absent else None,
        msg(
            "These groups have no interval, because fewer than {least} of their units hold the word: "
            "{groups}.",
            least=MIN_DOCUMENTS,
            groups=thin,
        )
        if thin
        else None,
        msg("Larger groups, or a finer unit under Settings, may give them one.") if thin else None,
    )


MIN_WORDS_PER_DIMENSION = 5  # with fewer, a rotation fits even unrelated vectors to a cosine of about 0.4
NO_TEST = msg(
    "**This has no test.** Vectors alone cannot tell a change of meaning from chance: two seeds on one text "
    "move words too. With the texts, the other views of this page give p and q."
)


def about_rotation(found: Displacement) -> str:
    before, after = float(found.before.mean()), float(found.after.mean())
    values = {"before": fixed(before, 2), "after": fixed(after, 2), "words": len(found.rows)}
    if same_as_shown(before, after, 2):
        change = msg(
            "The turn changes little. Over the {words:,} shared words, a word's mean cosine with itself "
            "stays at **{after}**.",
            **values,
        )
    else:
        change = msg(
            "Over the {words:,} shared words, the turn takes a word's mean cosine with itself from {before} "
            "to **{after}**. It changes no cosine within either set.",
            **values,
        )
    loose = msg_n(
        "So few words in {count:,} dimension can be fitted closely even if the two sets are unrelated.",
        "So few words in {count:,} dimensions can be fitted closely even if the two sets are unrelated.",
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
        "Neither set has word counts, so all {total:,} shared words are ranked. The table lists the "
        "{listed:,} that moved most.",
        **sizes,
    )


def about_moved(words: list[str], cosines: np.ndarray, same_text: bool) -> str:
    """`words` and `cosines` are sorted with the lowest cosine first."""
    if same_as_shown(cosines[0], 1, 2):
        return msg("No word of the table moved: after the turn each lies on itself.")
    lowest = msg(
        "In the table, no word moved more than {word}, at a cosine of {lowest}. The median is {median}.",
        word=quoted(words[0]),
        lowest=fixed(cosines[0], 2),
        median=fixed(float(np.median(cosines)), 2),
    )
    noise = msg("Both sets come from the same corpus, so none of this is a change of meaning.")
    return sentences(lowest, noise if same_text else None)
