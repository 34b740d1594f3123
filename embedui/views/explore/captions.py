"""The Explore page's captions, as pure functions of the numbers."""

from collections.abc import Sequence

import numpy as np

from embedcore.counts.retrieval import SearchResult
from embedcore.messages import msg, msg_n, sentences
from embedcore.vectors.origin import FIRST_WORDS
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
            "Each strip shows one word vector, which has {count:,} dimension. Red is positive and blue "
            "is negative.",
            "Each strip shows one word vector, which has {count:,} dimensions. Red is positive and blue"
            " is negative.",
            vectors.dim,
        ),
        msg("Each stripe covers several dimensions, and shows their value of largest magnitude.")
        if vectors.dim > MAX_STRIPES
        else None,
        msg("Similar words have similar patterns of colour.") if max(cosines, default=0) > 0 else None,
        msg("The words with a cosine of 0 are tied, so their order means nothing.")
        if cosines.count(0) > 1
        else None,
        msg(
            "Cosine similarity, u·v / (‖u‖ ‖v‖), compares directions and ignores lengths. The vector of"
            " {word} has length {length}.",
            word=quoted(word),
            length=amount(float(np.linalg.norm(vectors[word]))),
        ),
    )


def about_analogy(query: Sequence[str], ranking: Ranking) -> str:
    if not (leaders := _leaders(ranking)):
        return msg("The query words are excluded, and the vocabulary has no other word to answer with.")
    winner = _left_out_winner(ranking)
    if len(leaders) > 1:
        return sentences(
            msg("There is no single answer: {words} tie for first.", words=_named(leaders)),
            winner
            and msg(
                "If the query words are allowed as answers, the answer is {word}.", word=quoted(winner[0])
            ),
        )
    a, b, c = map(plain, query)
    return sentences(
        msg("{a} is to {b} as {c} is to :orange[**{answer}**].", a=a, b=b, c=c, answer=plain(leaders[0])),
        winner
        and msg(
            "That is the answer only because the query words are excluded. If they are allowed, the answer "
            "is {word}.",
            word=quoted(winner[0]),
        ),
    )


def about_expected(word: str, ranking: Ranking) -> str:
    if (rank := ranking.rank(word)) is None:
        return msg("{word} is a query word, so it is excluded from the answers.", word=quoted(word))
    if word not in ranking.vectors:
        return msg(
            "{word} is not in the vocabulary, so it cannot be an answer. Its vector, built from "
            "n-grams, would rank **{rank:,}**.",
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
        "{word} ranks **{rank:,}** of {total:,} candidate words.",
        word=quoted(word),
        rank=rank,
        total=ranking.candidates,
    )


def about_failure(expected: str, ranking: Ranking, parallel: float | None, from_text: bool) -> str:
    """`parallel` is the cosine of the analogy's two arrows."""
    rank, word = ranking.rank(expected), quoted(expected)
    if rank is None:
        return msg("This analogy **cannot succeed** while {word} is excluded as a query word.", word=word)
    if expected not in ranking.vectors and ranking.vectors.origin.settings.get(FIRST_WORDS):
        return msg("This analogy **cannot succeed**, as {word} is not among the loaded words.", word=word)
    if expected not in ranking.vectors:
        return msg("This analogy **cannot succeed**, as {word} is not in the vocabulary.", word=word)
    if expected in (leaders := _leaders(ranking)) or rank == 1:
        if leaders == [expected]:
            return msg(
                "This analogy **does not fail**: {word} comes first. Try to find an analogy that fails.",
                word=word,
            )
        return msg("This analogy is **undecided**: {word} only ties for first.", word=word)
    return sentences(
        msg("This analogy **fails**: {word} does not come first.", word=word),
        None
        if parallel is None
        else msg(
            "The method assumes that the two pairs' offsets, b − a and d − c, are parallel (cosine 1). "
            "Here their cosine is {cosine:.2f}.",
            cosine=parallel,
        ),
        msg(
            "A relation tends to become a direction only if the corpus shows it often, and in similar "
            "contexts."
        )
        if from_text
        else None,
    )


def about_sum(terms: int, ranking: Ranking) -> str:
    return sentences(
        msg("Each word vector is normalised to length 1 before it is weighted and added."),
        msg("The first {drawn} of the {terms:,} terms are drawn.", drawn=MAX_DRAWN_TERMS, terms=terms)
        if terms > MAX_DRAWN_TERMS
        else None,
        _about_nearest_to_sum(ranking),
    )


def about_hyphens(hyphenated: Sequence[str], compounds: Sequence[str]) -> str:
    as_words = msg(
        "The corpus has {words} with a hyphen, but the tokeniser splits it there, so the mean of the parts "
        "is used. To subtract, put spaces around the minus sign.",
        words=_named(compounds),
    )
    others = [word for word in hyphenated if word not in compounds]
    as_minus = msg("The hyphen in {words} is read as a minus sign.", words=_named(others))
    return sentences(as_words if compounds else None, as_minus if others else None)


def _about_nearest_to_sum(ranking: Ranking) -> str:
    if not (leaders := _leaders(ranking)):
        return msg("The query words are excluded, and the vocabulary has no other word to answer with.")
    if len(leaders) > 1:
        last = msg("The last strip is one of the answers that tie for first: {words}.", words=_named(leaders))
    elif ranking.scores.argmax() in ranking.excluded:
        last = msg(
            "The last strip is {word}, the word nearest to the sum apart from the query words.",
            word=quoted(leaders[0]),
        )
    else:
        last = msg("The last strip is {word}, the word nearest to the sum.", word=quoted(leaders[0]))
    winner = _left_out_winner(ranking)
    return sentences(
        last,
        winner
        and msg(
            "The nearest of all is the query word {word}, with a cosine of {cosine:.3f}.",
            word=quoted(winner[0]),
            cosine=winner[1],
        ),
    )


def about_odd_one(means: Scored) -> str:
    """`means` has the lowest first."""
    odd, lowest = tied_with_first(means), means[0][1]
    if len(odd) == len(means):
        return msg(
            "No word is the odd one out: each has a mean cosine of {mean:.3f} to the others.", mean=lowest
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
    rule = msg(
        "Each axis is the difference between the mean unit vectors of its two ends, and a word's"
        " coordinate is its cosine with that axis. Several words at each end make an axis more "
        "stable."
    )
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


def about_sense_clusters(cosines: np.ndarray, split: int) -> str:
    """The first `split` words of the table are one group, and the rest the other."""
    size = len(cosines)
    if split == size:
        return msg("All these neighbours point the same way, so they form only one cluster.")
    if min(split, size - split) == 1:
        return msg("One cluster is a single word, which is too little to show a second sense.")
    same = np.equal.outer(*[np.arange(size) < split] * 2)
    within, between = (
        round(float(cosines[part].mean()), 2) for part in (same & ~np.eye(size, dtype=bool), ~same)
    )
    means = msg(
        "The mean cosine is **{between:.2f}** between the two clusters, and **{within:.2f}** within them.",
        between=between,
        within=within,
    )
    if round(within - between, 2) >= CLEAR_GAP:
        return sentences(
            means,
            msg(
                "The clusters stand apart. Read their words: they may be two senses, or two topics "
                "of one sense."
            ),
        )
    return sentences(
        means, msg("k-means splits any list of words in two, so a gap this small does not show two senses.")
    )


def about_opposites(word: str, synonym: str, antonym: str, ranking: Ranking, from_text: bool) -> str:
    """`ranking` is of the word's neighbours."""
    alike, opposite = ranking.score(synonym), ranking.score(antonym)
    if same_as_shown(alike, opposite):
        nearer = msg("The synonym and the antonym are **equally near** to {word}.", word=quoted(word))
    elif opposite > alike:
        nearer = msg("The **antonym** is nearer to {word}.", word=quoted(word))
    else:
        nearer = msg("The **synonym** is nearer to {word}.", word=quoted(word))
    rank = ranking.rank(antonym) or 0
    values = {"rank": rank, "total": ranking.candidates + (antonym not in ranking.vectors)}
    if round(opposite, 3) <= 0:
        return sentences(nearer, msg("The antonym's cosine is not above 0, so it is not a close neighbour."))
    if rank > min(NEAR, max(ranking.candidates // 10, 1)):
        return sentences(
            nearer,
            msg(
                "The antonym ranks {rank:,} of {total:,}, so it is not among the closest neighbours.",
                **values,
            ),
        )
    why = msg(
        "Antonyms tend to occur in the same contexts, and these embeddings are learned from contexts "
        "alone. The Tasks page tries to separate antonyms by training on sentiment labels."
    )
    close = msg("The antonym ranks {rank:,} of {total:,}, among the closest neighbours.", **values)
    if from_text and ranking.vectors.origin.subwords:
        why = msg(
            "Antonyms tend to occur in the same contexts, and many share a stem. These embeddings are "
            "learned from contexts and character n-grams alone."
        )
    return sentences(nearer, close, why if from_text else None)


MAX_NAMED_ABSENT = 8


def about_keywords(found: SearchResult) -> str:
    ignored = msg("Stop words are not keywords: {words}.", words=_named(found.stop_words))
    count = msg_n(
        "**By keyword:** {count:,} sentence contains a keyword.",
        "**By keyword:** {count:,} sentences contain a keyword.",
        found.matches,
    )
    return sentences(
        count if found.matches else msg("**By keyword:** no sentence contains a keyword."),
        msg("They are all on earlier pages.") if found.matches and not found.by_keyword else None,
        ignored if found.stop_words else None,
    )


def about_meaning(found: SearchResult, only_missed: bool) -> str:
    if found.without_vector == found.words:
        return msg("**By meaning:** no word of the query has a vector, so there is nothing to compare.")
    total, listed = (found.similar_missed, found.missed) if only_missed else (found.similar, found.by_meaning)
    if total and not listed:
        return msg("**By meaning:** all the results are on earlier pages.")
    if only_missed and found.missed:
        return msg("**By meaning:** these are the most similar sentences that contain no keyword.")
    if only_missed:
        return msg("**By meaning:** every sentence with a cosine above 0 contains a keyword.")
    if not found.by_meaning:
        return msg("**By meaning:** no sentence has a cosine above 0.")
    if not found.listed_missed:
        return msg(
            "**By meaning:** every sentence listed contains a keyword, so keyword search finds it too."
        )
    return msg_n(
        "**By meaning:** {count} of the {listed} listed sentences contains no keyword, so keyword "
        "search misses it.",
        "**By meaning:** {count} of the {listed} listed sentences contain no keyword, so keyword search"
        " misses them.",
        found.listed_missed,
        listed=len(found.by_meaning),
    )


def about_vectorless(found: SearchResult) -> str | None:
    if not (absent := found.without_vector) or absent == found.words:
        return None
    named = [*map(quoted, absent[:MAX_NAMED_ABSENT]), *["…"] * (len(absent) > MAX_NAMED_ABSENT)]
    return msg("Search by meaning ignores these words, which have no vector: {words}.", words=named)
