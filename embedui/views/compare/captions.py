"""What the Compare page concludes."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from embedcore.evaluation.comparison import Overlap
from embedcore.evaluation.intervals import Difference, Z
from embedcore.experiments.count_or_predict import PmiFit, SearchComparison, Trial
from embedcore.experiments.glove import GloveFit
from embedcore.messages import msg, msg_n, sentences
from embedcore.vectors.vectors import Vectors
from embedui.figures.numbers import amount, number, same_as_shown
from embedui.frame.escaping import plain, quoted
from embedui.widgets.glove_fit import is_insignificant

HIGH_COSINE = 0.7
STRONG_CORRELATION = 0.6
LISTED = 4  # of a sparse vector's entries


def about_entries(vectors: Vectors, vector: np.ndarray) -> str:
    """The first numbers of a dense vector; the largest of a sparse one, by the name of their column."""
    if not vectors.is_sparse:
        return msg("[{values}]", values=[number(v, 2) for v in vector[:5]] + ["…"] * (len(vector) > 5))
    largest = [j for j in np.argsort(-np.abs(vector), kind="stable")[:LISTED] if vector[j]]
    listed = [_entry(vectors, int(j), amount(float(vector[j]), 4)) for j in largest]
    if not listed:
        return msg("all dimensions are 0")
    if np.count_nonzero(vector) > LISTED:
        return msg("{entries}, …", entries=listed)
    return msg("{entries}; all other dimensions are 0", entries=listed)


def _entry(vectors: Vectors, column: int, value: str) -> str:
    if names := vectors.origin.columns:
        return msg("“{word}”: {value}", word=names[column], value=value)
    if vectors.origin.method == "tfidf":
        return msg("sentence {place:,}: {value}", place=column + 1, value=value)
    return msg("dimension {place:,}: {value}", place=column + 1, value=value)


def about_cosines(vectors: Vectors, rows: Sequence[int]) -> str:
    """What the heatmap of cosines between these distinct rows shows."""
    if vectors.is_orthogonal:
        return msg("No two words share a dimension, so these vectors show only that words differ.")
    if len(rows) < 3:
        return ""
    first, second = np.triu_indices(len(rows), 1)
    cosines = vectors.cosine_table(rows)[first, second]
    low, high = float(cosines.min()), float(cosines.max())
    if same_as_shown(low, high, 2):
        return msg(
            "Every pair here has a cosine similarity of {cosine:.2f}, so no pair stands out.", cosine=high
        )
    if np.mean(cosines >= HIGH_COSINE) > 0.5:
        verdict = msg("Most of these cosine similarities are high, {high} or more.", high=HIGH_COSINE)
        return sentences(verdict, _about_shared_contexts(vectors, rows))
    closest = np.flatnonzero([same_as_shown(cosine, high, 2) for cosine in cosines])
    if len(closest) > 1:
        return msg(
            "These cosine similarities run from {low:.2f} to {high:.2f}, and several pairs tie for the "
            "highest.",
            low=low,
            high=high,
        )
    return msg(
        "These cosine similarities run from {low:.2f} to {high:.2f}. The highest is that of {first} and "
        "{second}.",
        low=low,
        high=high,
        first=quoted(vectors.words[rows[first[closest[0]]]]),
        second=quoted(vectors.words[rows[second[closest[0]]]]),
    )


def _about_shared_contexts(vectors: Vectors, rows: Sequence[int]) -> str | None:
    """Names the few context words that make up most of the cosines, if there are such."""
    if not (names := vectors.origin.columns) or not vectors.is_sparse:
        return None
    unit = vectors.unit_rows(rows)
    parts = unit.sum(axis=0) ** 2 - (unit * unit).sum(axis=0)  # each column's part of all the cosines
    top = [j for j in np.argsort(-parts, kind="stable")[:3] if parts[j] > 1e-6]
    share = parts[top].sum() / parts.sum()
    if share <= 0.5:
        return None
    words = [quoted(names[j]) for j in top]
    return msg("Co-occurrence with {words} accounts for {share:.0%} of their sum.", words=words, share=share)


def about_lists(word: str, lists: Sequence[Sequence[str]]) -> str:
    times = Counter(name for names in lists for name in names)
    shared = sum(count > 1 for count in times.values())
    if sum(map(bool, lists)) < 2:
        return msg(
            "Fewer than two of the models have neighbours for {word}, so no neighbour can be shared.",
            word=quoted(word),
        )
    if not shared:
        return msg("No word is in more than one list for {word}.", word=quoted(word))
    if shared == len(times):
        return msg(":green[**Every word**] listed for {word} is in more than one list.", word=quoted(word))
    return msg_n(
        "Of the {listed} words listed for {word}, :green[**{count} is shared**] by more than one list.",
        "Of the {listed} words listed for {word}, :green[**{count} are shared**] by more than one list.",
        shared,
        listed=len(times),
        word=quoted(word),
    )


def about_overlap(overlap: Overlap) -> str:
    mean, chance = float(overlap.shared.mean()), float(overlap.by_chance.mean())
    measured = msg_n(
        "Among {words:,} words that both models have, the models share {mean:.1f} of {count} nearest "
        "neighbour on average.",
        "Among {words:,} words that both models have, the models share {mean:.1f} of {count} nearest "
        "neighbours on average.",
        overlap.k,
        words=len(overlap.words),
        mean=mean,
    )
    noise = Z * np.std(overlap.shared - overlap.by_chance, ddof=1) / math.sqrt(len(overlap.words))
    if same_as_shown(mean, chance, 1) or abs(mean - chance) <= noise:
        verdict = msg("Random lists would share about as many, {chance:.1f} neighbours.", chance=chance)
    elif mean > chance:
        verdict = msg("Random lists would share only {chance:.1f} neighbours.", chance=chance)
    else:
        verdict = msg("Even random lists would share more, {chance:.1f} neighbours.", chance=chance)
    return sentences(measured, verdict)


def about_alignment(words: int, labels: Sequence[str]) -> str:
    """`labels` names the maps drawn, starting with the one that the others were aligned to."""
    if len(labels) < 2:
        return msg("With only one map, there is nothing to compare it with.")
    return msg(
        "Each map has the same {words:,} words. The maps are aligned to that of {model} by rotation or "
        "reflection (Procrustes), which changes no distance.",
        words=words,
        model=plain(labels[0]),
    )


def about_windows(windows: Sequence[int | None]) -> str:
    """None stands for a representation without a window."""
    sizes = {window for window in windows if window}
    if not sizes:
        return ""
    if len(sizes) > 1:
        return msg("The models' context windows differ, so they did not see the same pairs of words.")
    return msg_n(
        "The context window here is {count} word on each side. Another window gives other counts.",
        "The context window here is {count} words on each side. Another window gives other counts.",
        sizes.pop(),
    )


def about_pmi(fit: PmiFit, label: str) -> str:
    measured = msg(
        "In {model}, the correlation of the dot products with shifted PMI is **{correlation:.2f}**, "
        "over {pairs:,} pairs with a weighted count of {least} or more.",
        model=plain(label),
        correlation=fit.correlation,
        pairs=fit.measured,
        least=fit.min_count,
    )
    if is_insignificant(fit.correlation, fit.measured):
        verdict = msg(
            "That correlation is not significant, so this run does not show that its dot products follow PMI."
        )
    elif fit.correlation < 0:
        verdict = msg("The correlation is negative, so this run is far from the minimum of its loss.")
    elif fit.correlation < STRONG_CORRELATION:
        verdict = msg(
            "The correlation is weak here. The dot products equal shifted PMI only at the minimum of the "
            "loss, which needs enough text, epochs and dimensions."
        )
    else:
        verdict = msg(
            "The model was never given PMI: its loss is lowest when the dot products equal shifted PMI."
        )
    return sentences(measured, verdict)


def about_glove_pmi(fit: GloveFit, label: str) -> str:
    pmi, bias = fit.pmi.correlation, fit.bias_correlation
    if math.isnan(pmi + bias + fit.whole.correlation):
        return msg("The counts, or the fitted values, are all the same, so there is no correlation to give.")
    measured = msg(
        "The predictions of {model} have a correlation of **{whole:.2f}** with log X. If each bias were"
        " the log of its word's total count, the dot product would be shifted PMI. The biases' "
        "correlation with those logs is {bias:.2f}, and the dot products' correlation with PMI is "
        "**{pmi:.2f}**.",
        model=plain(label),
        whole=fit.whole.correlation,
        bias=bias,
        pmi=pmi,
    )
    if is_insignificant(pmi, fit.worth):
        verdict = msg(
            "That correlation is not significant, so this run does not show that its dot products follow PMI."
        )
    elif pmi < 0:
        verdict = msg(
            "The correlation is negative, so this run does not show that its dot products follow PMI."
        )
    elif pmi < STRONG_CORRELATION:
        verdict = msg(
            "That correlation is weak here: the loss is the same whether the biases or the vectors encode "
            "word frequency."
        )
    else:
        verdict = msg("So GloVe, from the counts, comes near to the statistic that skip-gram learns.")
    return sentences(measured, verdict)


def about_tuned_models(contest: SearchComparison) -> str:
    return sentences(
        msg(
            "With textbook settings (each method's first row), skip-gram's ρ minus that of the count-based "
            "vectors is {gap} on the held-out pairs.",
            gap=_format_gap(contest.textbook_gap),
        ),
        _leader(contest.textbook_gap),
        msg(
            "With :green[each method's best settings], the difference is {gap}.",
            gap=_format_gap(contest.best_gap),
        ),
        _leader(contest.best_gap),
        _about_tuning(contest.textbook, contest.best),
    )


def about_tuned_glove(over_counts: Difference, over_skipgram: Difference) -> str:
    def leader(gap: Difference, behind: str) -> str:
        return {1: msg("GloVe is ahead."), 0: msg("That difference is not significant."), -1: behind}[
            gap.sign
        ]

    return sentences(
        msg(
            "With the best settings, GloVe's ρ minus that of the count-based vectors is {gap}.",
            gap=_format_gap(over_counts),
        ),
        leader(over_counts, msg("The count-based vectors are ahead.")),
        msg("GloVe's ρ minus skip-gram's is {gap}.", gap=_format_gap(over_skipgram)),
        leader(over_skipgram, msg("Skip-gram is ahead.")),
    )


def _format_gap(gap: Difference) -> str:
    return msg("**{value:+.3f}** ({low:+.3f} to {high:+.3f})", **gap._asdict())


def _leader(gap: Difference) -> str:
    if gap.sign > 0:
        return msg("Skip-gram is ahead.")
    if gap.sign < 0:
        return msg("The count-based vectors are ahead.")
    return msg("That difference is not significant.")


def _about_tuning(textbook: Sequence[Trial], best: Sequence[Trial]) -> str:
    if all(first is chosen for first, chosen in zip(textbook, best, strict=True)):
        return msg("No trial beat its textbook settings on the tuning pairs.")
    counts, skipgram, *_ = (
        chosen.held_out - first.held_out for first, chosen in zip(textbook, best, strict=True)
    )
    return msg(
        "Tuning changed the held-out ρ of the count-based vectors by {counts:+.3f}, and that of skip-gram "
        "by {skipgram:+.3f}.",
        counts=counts,
        skipgram=skipgram,
    )
