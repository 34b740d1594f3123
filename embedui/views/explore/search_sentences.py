"""What the search of a corpus says of its two lists."""

from embedcore.counts.search import Search
from embedcore.messages import msg, msg_n
from embedui.frame.escaping import quoted

MAX_NAMED = 8


def about_keywords(found: Search) -> str:
    if not found.matches:
        return msg("**By keyword:** no sentence holds a word of the query.")
    return msg_n(
        "**By keyword:** {count:,} sentence holds a word of the query.",
        "**By keyword:** {count:,} sentences hold a word of the query.",
        found.matches,
    )


def about_meaning(found: Search, only_missed: bool) -> str:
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


def about_vectorless(found: Search) -> str | None:
    if not (absent := found.without_vector) or absent == found.words:
        return None
    named = [*map(quoted, absent[:MAX_NAMED]), *["…"] * (len(absent) > MAX_NAMED)]
    return msg("Left out of the meaning, for having no vector: {words}.", words=named)
