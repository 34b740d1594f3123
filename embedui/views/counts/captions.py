"""What the Counts page concludes."""

import math
from collections.abc import Sequence

import numpy as np

from embedcore.counts.cooccurrence import distance_weight
from embedcore.counts.count_table import ASSIGNMENT_OPTIONS, CountOptions, CountTable
from embedcore.messages import msg, msg_n, sentences
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import find_word
from embedcore.vectors.spellings import spelling_hint
from embedcore.vectors.vectors import Vectors
from embedui.figures.numbers import amount, fixed
from embedui.frame.escaping import plain, quoted
from embedui.session.vectors_ref import why_unknown

ROUNDING = 1e-6  # numbers that differ by less are equal, but for float32's rounding
MAX_QUOTED = 20  # words of a sentence
STRONG_CORRELATION = 0.8  # a correlation


def _percent(share: float, digits: int) -> str:
    """Rounding never turns nearly all into all, nor a few into none."""
    step = 10.0 ** -(digits + 2)
    if ROUNDING < share < step:
        return msg("under {share}", share=f"{step:.{digits}%}")
    if ROUNDING < 1 - share < step:
        return msg("over {share}", share=f"{1 - step:.{digits}%}")
    return f"{share:.{digits}%}"


def about_unknown(table: CountTable, word: str) -> str:
    refusal = sentences(
        msg("{word!r} is not in the vocabulary.", word=word), spelling_hint(table.raw.words, word)
    )
    if not table.counting.first:
        return sentences(refusal, why_unknown(word, table.corpus, table.min_count))
    known = find_word(table.corpus.vocabulary.index, word)
    reason = msg(
        "Its count in the sentences that are counted is {times:,}, below the minimum count of {minimum}.",
        times=0 if known is None else table.corpus.vocabulary.counts[known],
        minimum=table.min_count,
    )
    return sentences(refusal, reason)


def about_contexts(table: CountTable, row: int, room: int, hidden: bool) -> str:
    times, word = int(table.corpus.vocabulary.counts[row]), quoted(table.raw.words[row])
    if hidden:
        occurs = msg_n("It occurs once.", "It occurs {count:,} times.", times)
    else:
        occurs = msg_n("{word} occurs once.", "{word} occurs {count:,} times.", times, word=word)
    contexts = table.raw.matrix[[row]].nnz
    if not contexts:
        return sentences(
            occurs, msg("None of the counted context words occurs in its window, so its vector is all 0.")
        )
    if contexts <= room:
        return sentences(occurs, msg("The counts of its context words form its vector:"))
    largest = msg(
        "The counts of its context words form its vector. Here are the largest {room} of its "
        "{contexts:,} counts:",
        room=room,
        contexts=contexts,
    )
    return sentences(occurs, largest)


def about_count(word: str, context: str, offsets: np.ndarray, counting: CountOptions) -> str:
    """`offsets` says where the context stood, each time that it was in the word's window."""
    pair = f":blue[**{plain(word)}**], :orange[**{plain(context)}**]"
    if not len(offsets):
        return msg("count({pair}) = **0**: the second word is never in the window of the first.", pair=pair)
    terms, total = [], 0.0
    for distance, times in zip(*np.unique(np.abs(offsets), return_counts=True), strict=True):
        weight = distance_weight(int(distance), counting.window, counting.weighting)
        total += times * weight
        values = {"times": times, "weight": amount(weight), "distance": distance}
        terms.append(msg("{times:,} × {weight} (at distance {distance})", **values))
    added = terms[0]
    for term in terms[1:]:
        added = msg("{first} + {second}", first=added, second=term)
    written = fixed(total, 2).removesuffix(".00")
    return msg("count({pair}) = {terms} = **{total}**", pair=pair, terms=added, total=written)


def about_submatrix(table: CountTable, rows_drawn: int, columns_drawn: int) -> str:
    rows, columns = table.raw.matrix.shape
    values = {"rows": rows, "columns": columns, "empty": _percent(1 - table.raw.nonzeros / rows / columns, 1)}
    if (rows_drawn, columns_drawn) == (rows, columns):
        size = msg(
            "This is the whole matrix of {rows:,} × {columns:,}. Once every window is counted, {empty} "
            "of it is 0.",
            **values,
        )
    else:
        size = msg(
            "This is a part of a matrix of {rows:,} × {columns:,} cells. Once every window is counted, "
            "{empty} of them are 0.",
            **values,
        )
    return sentences(
        msg(
            "Each window adds its context words to the centre word's row of the co-occurrence matrix, "
            "so words with similar contexts get similar rows."
        ),
        size,
        msg("Click a cell."),
    )


def about_cosines(vectors: Vectors, rows: Sequence[int]) -> str | None:
    """The first of the rows on screen against the others, highest first."""
    if len(rows) < 2:
        return None
    word = quoted(vectors.words[rows[0]])
    if not vectors.norms[rows[0]]:
        return msg("The row of {word} is all 0, so it is similar to no other word.", word=word)
    others = sorted(zip(vectors.cosine_table(rows)[0, 1:], rows[1:], strict=True), key=lambda pair: -pair[0])
    listed = [msg("{word} {cosine:.2f}", word=plain(vectors.words[row]), cosine=c) for c, row in others]
    return msg("Cosine similarity to {word}, using all columns: {cosines}.", word=word, cosines=listed)


def about_nearest(vectors: Vectors, word: str, room: int) -> str:
    """Plain text. Words that tie for the last place are counted, since naming some would favour them."""
    row = vectors.row(word)
    if len(vectors) == 1:
        return msg("none: there is no other word")
    if not vectors.norms[row]:
        return msg("none: its row is all 0")
    cosines = vectors.cosines_to(vectors.vector(word))
    if not (best := vectors.best(cosines, room, [row])):
        return msg("none: every other row is all 0")
    last = best[-1][1]
    tied = int((np.abs(np.delete(cosines, [row, *vectors.zero_rows]) - last) <= ROUNDING).sum())
    clear = [other for other, cosine in best if cosine > last + ROUNDING]
    if tied == 1 or (len(clear) + tied <= room and clear and abs(last) > ROUNDING):
        return msg("{words}", words=[other for other, _ in best])
    if not clear:
        return msg("{tied:,} words tie, at a cosine of {cosine:.2f}", tied=tied, cosine=last)
    return msg("{words}; then {tied:,} words tie, at {cosine:.2f}", words=clear, tied=tied, cosine=last)


def about_pmi_ratio(table: CountTable, row: int, column: int, smoothing: float) -> str:
    """For a pair that co-occurs. The expected value is P(w) P(c), without smoothing."""
    ratio, smoothed = (
        table.observed_over_expected(row, column),
        table.observed_over_expected(row, column, smoothing),
    )
    values = {"word": quoted(table.raw.words[row]), "context": quoted(table.context(column))}
    if amount(ratio) == "1":
        chance = msg(
            "{word} co-occurs with {context} **just as often** as it would if the two were independent.",
            **values,
        )
    elif ratio > 1:
        chance = msg(
            "{word} co-occurs with {context} **{ratio} times** as often as it would if the two were "
            "independent.",
            ratio=amount(ratio),
            **values,
        )
    else:
        chance = msg(
            "{word} co-occurs with {context} only **{ratio} times** as often as it would if the two "
            "were independent.",
            ratio=amount(ratio),
            **values,
        )
    if amount(smoothed) == amount(ratio):
        return chance
    if smoothed > ratio:
        effect = msg(
            "Smoothing lowers the probability of this context word, so the fraction above is {ratio}.",
            ratio=amount(smoothed),
        )
    else:
        effect = msg(
            "Smoothing raises the probability of this context word, so the fraction above is {ratio}.",
            ratio=amount(smoothed),
        )
    return sentences(chance, effect)


def about_empty_cell(table: CountTable, weighted: Vectors, row: int, column: int, clipped: bool) -> str:
    never = msg(
        "{word} never co-occurs with {context}.",
        word=quoted(table.raw.words[row]),
        context=quoted(table.context(column)),
    )
    if math.isnan(table.observed_over_expected(row, column)):
        outcome = msg(
            "One of the two words has no counts at all, so PMI is undefined, and the cell is left as 0."
        )
    elif clipped:
        outcome = msg("PPMI replaces −∞ with 0.")
    elif (weighted.matrix.data < -ROUNDING).any():
        outcome = msg(
            "A sparse matrix stores −∞ as 0, which ranks this pair above some pairs that did co-occur. "
            "That is one reason to use PPMI."
        )
    else:
        outcome = msg("A sparse matrix stores −∞ as 0. Here no pair that did co-occur scores less than 0.")
    return sentences(never, outcome)


def about_tfidf(word: str, count: int, frequency: int, total: int) -> str:
    """The word is `count` times in the chosen sentence, and in `frequency` of `total` sentences."""
    if not count:
        weight = msg("{word} is not in this sentence, so its weight is 0.", word=quoted(word))
    elif frequency == total:
        weight = msg("{word} is in every sentence, so its weight is 0.", word=quoted(word))
    else:
        weight = msg(
            "{word} is in df = {frequency:,} of the N = {total:,} sentences. The fewer sentences have a"
            " word, the more it weighs.",
            word=quoted(word),
            frequency=frequency,
            total=total,
        )
    return sentences(
        msg("For TF-IDF (term frequency × inverse document frequency), each column is a sentence."), weight
    )


def about_sentence(corpus: Corpus, sentence: int, row: int) -> str:
    """Quotes the sentence, cut to MAX_QUOTED words around the row's word."""
    words, at = corpus.sentence(sentence), int((corpus.sentence_ids(sentence) == row).argmax())
    start = max(min(at - MAX_QUOTED // 2, len(words) - MAX_QUOTED), 0)
    stop = start + MAX_QUOTED
    part = ["…"] * (start > 0) + words[start:stop] + ["…"] * (stop < len(words))
    return msg("Sentence {number:,}: *{words}*", number=sentence + 1, words=plain(" ".join(part)))


def about_compression(ppmi: Vectors, singular_values: np.ndarray, rank: int) -> str:
    if not ppmi.nonzeros:
        return msg("Every cell of the PPMI matrix is 0, so there is nothing to compress.")
    kept = (singular_values[:rank].astype(float) ** 2).sum() / (ppmi.norms.astype(float) ** 2).sum()
    share = msg_n(
        "{count:,} dimension of {total:,} keeps **{share}** of the PPMI matrix's sum of squares.",
        "{count:,} dimensions of {total:,} keep **{share}** of the PPMI matrix's sum of squares.",
        rank,
        total=ppmi.dim,
        share=_percent(float(kept), 0),
    )
    return sentences(
        msg(
            "Singular value decomposition (SVD) factorises the PPMI matrix as U·S·Vᵀ, where S "
            "holds the singular values. The word vectors are the rows of U·Sᵖ."
        ),
        share,
        msg("Each dimension is now a weighted mix of context words."),
    )


def about_first_direction(table: CountTable, flat: Vectors) -> str:
    frequencies, along = table.corpus.vocabulary.counts[: len(flat)], flat.matrix[:, 0]
    if len(flat) < 3 or not np.ptp(frequencies) or np.ptp(along) <= ROUNDING * np.abs(along).max():
        return msg(
            "These words vary too little to tell whether the first SVD dimension follows word frequency."
        )
    correlation = round(float(np.corrcoef(frequencies, along)[0, 1]), 2)
    if correlation >= STRONG_CORRELATION:
        return msg(
            "Before any scaling, the first SVD dimension is mostly frequency: over all words, its "
            "correlation with word frequency is {correlation:.2f}.",
            correlation=correlation,
        )
    return msg(
        "Here the first SVD dimension is not simply frequency: over all words, before any scaling, its "
        "correlation with word frequency is {correlation:.2f}.",
        correlation=correlation,
    )


def about_assignment_settings(corpus: Corpus, table: CountTable) -> str:
    """What was counted, and whether the assignment counts so."""
    counted, words = table.corpus.sentence_count, len(table.raw)
    if corpus.whole_rows:
        size = msg_n(
            "Counted: {count:,} row. The vocabulary size is {words:,}.",
            "Counted: {count:,} rows. The vocabulary size is {words:,}.",
            counted,
            words=words,
        )
    else:
        size = msg_n(
            "Counted: {count:,} sentence. The vocabulary size is {words:,}.",
            "Counted: {count:,} sentences. The vocabulary size is {words:,}.",
            counted,
            words=words,
        )
    if table.counting != ASSIGNMENT_OPTIONS:
        verdict = msg("The settings are not the assignment's.")
    elif corpus.whole_rows:
        verdict = msg(
            "The settings are the assignment's, and windows span whole rows, as they do in the assignment."
        )
    else:
        verdict = msg(
            "The settings are the assignment's, but here a window stops at the end of a sentence. In "
            "the assignment it spans a whole review."
        )
    return sentences(
        msg("Truncated singular value decomposition (SVD) reduces the raw counts to two dimensions (U·S)."),
        size,
        verdict,
    )
