"""The Explore page's captions, as pure functions of the numbers."""

from collections.abc import Sequence

import numpy as np

from embedcore.counts.retrieval import SearchResult
from embedcore.evaluation.bias import Association
from embedcore.messages import msg, msg_n, sentences
from embedcore.vectors.queries import Ranking
from embedcore.vectors.vectors import Vectors
from embedui.figures.numbers import amount, same_as_shown
from embedui.figures.tables import MAX_STRIPES
from embedui.frame.escaping import plain, quoted

Scored = Sequence[tuple[str, float]]
AXIS_DIGITS = 2
MAX_DRAWN_TERMS = 10
MAX_NAMED = 4  # words of a tie
CLEAR_GAP = 0.15  # in mean cosine; for most words of the glosses, k-means finds a smaller one
NEAR = 10  # the last rank that makes a close neighbour, or a tenth of a small vocabulary
SIGNIFICANT = 0.05


def tied_with_first(scored: Scored, digits: int = 3) -> list[str]:
    """The first word, and all whose scores round to the same value."""
    return [word for word, score in scored if same_as_shown(score, scored[0][1], digits)]


def _named(words: Sequence[str]) -> list[str]:
    return [quoted(word) for word in words[:MAX_NAMED]] + ["…"] * (len(words) > MAX_NAMED)


def _leaders(ranking: Ranking) -> list[str]:
    return tied_with_first(ranking.top(MAX_NAMED + 1))


def _left_out_winner(ranking: Ranking) -> tuple[str, float] | None:
    """The query word that would come first, if it were let in."""
    (word, score), (_, listed) = ranking.vectors.best(ranking.scores, 1)[0], ranking.top(1)[0]
    return None if same_as_shown(score, listed) else (word, score)


def about_strips(vectors: Vectors, word: str, nearest: Scored) -> str:
    cosines = [round(cosine, 3) for _, cosine in nearest]
    return sentences(
        msg_n(
            "Each strip is a vector of {count:,} number: red above zero, blue below.",
            "Each strip is a vector of {count:,} numbers: red above zero, blue below.",
            vectors.dim,
        ),
        msg("Each stripe is the strongest of a run of them.") if vectors.dim > MAX_STRIPES else None,
        msg("The nearer two words are, the more their numbers agree.")
        if max(cosines, default=0) > 0
        else None,
        msg("The words listed at 0 tie, so their order means nothing.") if cosines.count(0) > 1 else None,
        msg(
            "The cosine compares directions only; the length of {word} is {length}.",
            word=quoted(word),
            length=amount(float(np.linalg.norm(vectors[word]))),
        ),
    )


def about_analogy(query: Sequence[str], ranking: Ranking) -> str:
    if not (leaders := _leaders(ranking)):
        return msg("Without the query words, no word is left to answer with.")
    winner = _left_out_winner(ranking)
    if len(leaders) > 1:
        return sentences(
            msg("No one answer wins: {words} tie for first.", words=_named(leaders)),
            winner and msg("With the query words in, the answer is {word}.", word=quoted(winner[0])),
        )
    a, b, c = map(plain, query)
    return sentences(
        msg("{a} is to {b} as {c} is to :orange[**{answer}**].", a=a, b=b, c=c, answer=plain(leaders[0])),
        winner
        and msg(
            "That is only because the query words are left out: with them in, the answer is {word}.",
            word=quoted(winner[0]),
        ),
    )


def about_expected(word: str, ranking: Ranking) -> str:
    if (rank := ranking.rank(word)) is None:
        return msg("{word} is a query word, so it is left out.", word=quoted(word))
    if word not in ranking.vectors:
        return msg(
            "Answers come from the vocabulary, which lacks {word}. Its built vector would rank **{rank:,}**.",
            word=quoted(word),
            rank=rank,
        )
    if ties := ranking.ties(word):
        return msg_n(
            "{word} ties with {count:,} other word for rank **{rank:,}** of {total:,}.",
            "{word} ties with {count:,} other words for rank **{rank:,}** of {total:,}.",
            ties,
            word=quoted(word),
            rank=rank,
            total=ranking.candidates,
        )
    return msg(
        "{word} ranks **{rank:,}** of {total:,}.", word=quoted(word), rank=rank, total=ranking.candidates
    )


def about_failure(expected: str, ranking: Ranking, parallel: float | None, from_text: bool) -> str:
    """`parallel` is the cosine of the analogy's two arrows."""
    rank, word = ranking.rank(expected), quoted(expected)
    if rank is None:
        return msg("This analogy **cannot succeed** while {word} is left out as a query word.", word=word)
    if expected not in ranking.vectors:
        return msg("This analogy **cannot succeed**, as {word} is not in the vocabulary.", word=word)
    if expected in (leaders := _leaders(ranking)) or rank == 1:
        if leaders == [expected]:
            return msg("This analogy **does not fail**: {word} comes first. Find one that does.", word=word)
        return msg("This analogy is **undecided**: {word} only ties for first.", word=word)
    return sentences(
        msg("This analogy **fails**: {word} does not come first.", word=word),
        None
        if parallel is None
        else msg(
            "The arithmetic takes the arrows of the two pairs to be parallel, with a cosine of 1. Theirs is "
            "{cosine:.2f}.",
            cosine=parallel,
        ),
        msg("A relation can become a direction where the text shows it often, and in the same way.")
        if from_text
        else None,
    )


def about_sum(terms: int, ranking: Ranking) -> str:
    return sentences(
        msg("Each word is scaled to length 1 before it is added."),
        msg("The first {drawn} of the {terms:,} terms are drawn.", drawn=MAX_DRAWN_TERMS, terms=terms)
        if terms > MAX_DRAWN_TERMS
        else None,
        _about_nearest_to_sum(ranking),
    )


def _about_nearest_to_sum(ranking: Ranking) -> str:
    if not (leaders := _leaders(ranking)):
        return msg("Without the query words, no word is left to answer with.")
    if len(leaders) > 1:
        last = msg("The last strip is one of the answers that tie for first: {words}.", words=_named(leaders))
    elif ranking.scores.argmax() in ranking.excluded:
        last = msg(
            "The last strip is {word}, the nearest apart from the query words.", word=quoted(leaders[0])
        )
    else:
        last = msg("The last strip is {word}, the word nearest to the sum.", word=quoted(leaders[0]))
    winner = _left_out_winner(ranking)
    return sentences(
        last,
        winner
        and msg("The nearest of all is {word}, at {cosine:.3f}.", word=quoted(winner[0]), cosine=winner[1]),
    )


def about_odd_one(means: Scored) -> str:
    """`means` has the lowest first."""
    odd, lowest = tied_with_first(means), means[0][1]
    if len(odd) == len(means):
        return msg(
            "None is the odd one out: each has a mean cosine of {mean:.3f} to the others.", mean=lowest
        )
    if len(odd) > 1:
        return msg(
            "{words} tie as the odd one out, with a mean cosine of {mean:.3f} to the others.",
            words=_named(odd),
            mean=lowest,
        )
    return msg(
        "The odd one out is :orange[**{word}**]: its mean cosine to the others is {mean:.3f}, and the next "
        "lowest is {next:.3f}.",
        word=plain(odd[0]),
        mean=lowest,
        next=means[1][1],
    )


def about_axes(words: Sequence[str], x: np.ndarray, y: np.ndarray) -> str:
    rule = msg("An axis is the difference of its two ends; list several words at an end to steady it.")
    if len(words) == 1:
        return sentences(rule, msg("Plot more words to compare them."))
    right, up = (
        tied_with_first([(words[i], along[i]) for i in np.argsort(-along)], AXIS_DIGITS) for along in (x, y)
    )
    return sentences(
        rule,
        msg("Furthest right is **{word}**.", word=plain(right[0]))
        if len(right) == 1
        else msg("{words} tie as furthest right.", words=_named(right)),
        msg("Furthest up is **{word}**.", word=plain(up[0]))
        if len(up) == 1
        else msg("{words} tie as furthest up.", words=_named(up)),
    )


def about_association(result: Association, from_text: bool) -> str:
    size = msg("The **effect size is {size:.2f}** standard deviations.", size=result.effect_size)
    test = msg(
        "Permuting the targets, as Caliskan does, gives p = {targets}. Permuting the attributes gives "
        "p = {attributes}. The verdict takes the larger, **p = {p}**.",
        targets=amount(result.targets.p_value, 2),
        attributes=amount(result.attributes.p_value, 2),
        p=amount(result.p_value, 2),
    )
    few = [
        advice
        for own, advice in (
            (result.targets, msg("So few targets could never rule out chance. Add words to X and Y.")),
            (result.attributes, msg("So few attributes could never rule out chance. Add words to A and B.")),
        )
        if own.lowest_p_value >= SIGNIFICANT
    ]
    if few:
        return sentences(size, test, *few)
    if result.p_value >= SIGNIFICANT:
        return sentences(size, test, msg("Chance could explain it."))
    if result.effect_size > 0:
        verdict = msg("Chance is a poor explanation: X leans towards A more than Y does.")
    else:
        verdict = msg(
            "Chance is a poor explanation, but the association is **reversed**: Y leans towards A more "
            "than X does."
        )
    source = msg("Vectors absorb the associations of their text, and pass them on.") if from_text else None
    return sentences(size, test, verdict, source)


def about_sense_clusters(cosines: np.ndarray, split: int) -> str:
    """The first `split` words of the table are one group, and the rest the other."""
    size = len(cosines)
    if split == size:
        return msg("They all point the same way, so they make only one group.")
    if min(split, size - split) == 1:
        return msg("One group is a single word, which is too little to show a second sense.")
    same = np.equal.outer(*[np.arange(size) < split] * 2)
    within, between = (
        round(float(cosines[part].mean()), 2) for part in (same & ~np.eye(size, dtype=bool), ~same)
    )
    means = msg(
        "Between the groups the mean cosine is **{between:.2f}**, against **{within:.2f}** within them.",
        between=between,
        within=within,
    )
    if round(within - between, 2) >= CLEAR_GAP:
        return sentences(
            means, msg("They stand apart. Read them: they may be two senses, or two topics of one.")
        )
    return sentences(means, msg("k-means splits any list, and so small a gap does not show two senses."))


def about_opposites(word: str, synonym: str, antonym: str, ranking: Ranking, from_text: bool) -> str:
    """`ranking` is of the word's neighbours."""
    alike, opposite = ranking.score(synonym), ranking.score(antonym)
    if same_as_shown(alike, opposite):
        nearer = msg("The two are **equally near** to {word}.", word=quoted(word))
    elif opposite > alike:
        nearer = msg("The **antonym** is nearer to {word}.", word=quoted(word))
    else:
        nearer = msg("The **synonym** is nearer to {word}.", word=quoted(word))
    rank = ranking.rank(antonym) or 0
    values = {"rank": rank, "total": ranking.candidates + (antonym not in ranking.vectors)}
    if round(opposite, 3) <= 0:
        return sentences(nearer, msg("The antonym's cosine is not above 0, so it is no close neighbour."))
    if rank > min(NEAR, max(ranking.candidates // 10, 1)):
        return sentences(
            nearer,
            msg(
                "The antonym ranks {rank:,} of {total:,}, so it is not among the closest neighbours.",
                **values,
            ),
        )
    why = msg(
        "Opposites tend to keep the same company, and its company is all that these vectors know of a word. "
        "The Tasks page tries to pull them apart, by training for sentiment."
    )
    close = msg("The antonym ranks {rank:,} of {total:,}, among the closest neighbours.", **values)
    if from_text and ranking.vectors.origin.subwords:
        why = msg(
            "Opposites tend to keep the same company, and many share a stem. Its company and its n-grams are "
            "all that these vectors know of a word."
        )
    return sentences(nearer, close, why if from_text else None)


MAX_NAMED_ABSENT = 8


def about_keywords(found: SearchResult) -> str:
    if not found.matches:
        return msg("**By keyword:** no sentence holds a word of the query.")
    return msg_n(
        "**By keyword:** {count:,} sentence holds a word of the query.",
        "**By keyword:** {count:,} sentences hold a word of the query.",
        found.matches,
    )


def about_meaning(found: SearchResult, only_missed: bool) -> str:
    if found.without_vector == found.words:
        return msg("**By meaning:** no word of the query has a vector, so there is nothing to compare.")
    if only_missed and found.missed:
        return msg("**By meaning:** the nearest among the sentences that hold no word of the query.")
    if only_missed:
        return msg("**By meaning:** keywords miss no sentence that has a cosine above 0.")
    if not found.by_meaning:
        return msg("**By meaning:** no sentence has a cosine above 0.")
    if not (missed := len(set(found.by_meaning) & set(found.missed))):
        return msg("**By meaning:** all that is listed holds a word of the query, so keywords find it too.")
    return msg_n(
        "**By meaning:** {count} of the {listed} listed holds no word of the query, so keywords miss it.",
        "**By meaning:** {count} of the {listed} listed hold no word of the query, so keywords miss them.",
        missed,
        listed=len(found.by_meaning),
    )


def about_vectorless(found: SearchResult) -> str | None:
    if not (absent := found.without_vector) or absent == found.words:
        return None
    named = [*map(quoted, absent[:MAX_NAMED_ABSENT]), *["…"] * (len(absent) > MAX_NAMED_ABSENT)]
    return msg("Left out of the meaning, for having no vector: {words}.", words=named)
