"""What the subword views conclude."""

from collections.abc import Sequence

from embedcore.experiments.ngram_attribution import NgramAttribution, NgramShare
from embedcore.messages import msg, msg_n, sentences
from embedui.figures.numbers import same_as_shown
from embedui.frame.escaping import quoted

MAX_NAMED = 4


def _named(words: Sequence[str]) -> list[str]:
    more = len(words) - MAX_NAMED
    return [*words[:MAX_NAMED], *[msg("and {more:,} more", more=more)] * (more > 0)]


def _piece(part: NgramShare) -> str:
    return msg("the word itself") if part.ngram is None else quoted(part.ngram)


def about_parts(found: NgramAttribution) -> str:
    parts, word = found.parts, quoted(found.word)
    if len(parts) == 1:
        return msg("{word} has only one subword with a vector, so that is the word's vector.", word=word)
    top = parts[0].share
    leaders = [_piece(part) for part in parts if same_as_shown(100 * part.share, 100 * top, 1)]
    if len(leaders) == len(parts):
        largest = msg("All the subwords have the same share.")
    elif len(leaders) > 1:
        largest = msg(
            "The largest shares, {share:.1%} each, are those of {pieces}.", pieces=_named(leaders), share=top
        )
    else:
        largest = msg("The largest share, **{share:.1%}**, is that of {piece}.", piece=leaders[0], share=top)
    return sentences(
        msg(
            "The vector v of {word} is the mean of {n:,} subword vectors $z_g$. A subword's share $s_g$"
            " is the part of v's length that it contributes, so the shares sum to 100%.",
            word=word,
            n=len(parts),
        ),
        largest,
        msg("N-grams that occur in exactly the same words get the same updates, so they have one vector.")
        if len({part.share for part in parts}) < len(parts)
        else None,
        msg("A negative share means that the subword's vector points away from v.")
        if round(100 * parts[-1].share, 1) < 0
        else None,
        msg_n(
            "{count:,} n-gram is in no word of the vocabulary, and adds nothing.",
            "{count:,} n-grams are in no word of the vocabulary, and add nothing.",
            len(found.unseen),
        )
        if found.unseen
        else None,
    )


def about_built_neighbours(word: str, is_listed: bool, sharing: int, listed: int) -> str:
    """Of the `listed` nearest words, `sharing` have an n-gram of the word's."""
    if sharing == listed:
        spelling = msg(
            ":blue[**Every word listed**] shares an n-gram with your word, so spelling alone may "
            "explain these neighbours."
        )
    elif sharing:
        spelling = msg_n(
            ":blue[**{count} of the {listed}**] neighbours shares an n-gram with your word. The rest "
            "share none.",
            ":blue[**{count} of the {listed}**] neighbours share an n-gram with your word. The rest "
            "share none.",
            sharing,
            listed=listed,
        )
    else:
        spelling = msg(
            "No word listed shares an n-gram with your word, so spelling does not explain these neighbours."
        )
    known = msg(
        "{word} is in the vocabulary, so it has a vector of its own. Misspell it to get an "
        "out-of-vocabulary word.",
        word=quoted(word),
    )
    return sentences(spelling, known if is_listed else None)


def about_pieces(word: str, ngrams: int, relatives: Sequence[str]) -> str:
    """`relatives` are the text's other words that have one of its n-grams."""
    if not ngrams:
        return msg(
            "{word} is too short for an n-gram of this length, so its only subword is the word itself.",
            word=quoted(word),
        )
    return sentences(
        msg_n(
            "{word} has a vector of its own, and so does its {count:,} character n-gram. `<` and `>` "
            "mark the word's start and end.",
            "{word} has a vector of its own, and so do its {count:,} character n-grams. `<` and `>` "
            "mark the word's start and end.",
            ngrams,
            word=quoted(word),
        ),
        msg("It shares n-grams with {words}.", words=_named([*map(quoted, relatives)]))
        if relatives
        else msg("No other word of this text has any of these n-grams. Click another word."),
    )


def about_piece_steps(pieces: int, relatives: Sequence[str]) -> str:
    if relatives:
        others = msg_n(
            "The vector of **{words}** moves too. That is how a rare word learns from common ones.",
            "The vectors of **{words}** move too. That is how a rare word learns from common ones.",
            len(relatives),
            words=_named([*map(quoted, relatives)]),
        )
    else:
        others = msg("No other word's vector moves, as no word shares an n-gram with the centre word.")
    slow = msg(
        "The centre word's vector moves 1/{n:,} as far as it would in skip-gram. So full training, like"
        " fastText, gives each subword the undivided gradient.",
        n=pieces,
    )
    return sentences(others, slow if pieces > 1 else None)
