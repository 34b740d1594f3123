"""What is said of a corpus, wherever it is previewed."""

from embedcore.messages import msg, msg_n, sentences
from embedcore.text.cleaning import removals
from embedcore.text.corpus import Corpus
from embedcore.text.reading import Reading
from embedui.figures.numbers import amount
from embedui.frame.literal import plain, quoted

EXAMPLES = 5


def about_size(corpus: Corpus) -> str:
    if corpus.whole_rows:
        pieces = msg_n("{count:,} row", "{count:,} rows", corpus.sentence_count)
    else:
        pieces = msg_n("{count:,} sentence", "{count:,} sentences", corpus.sentence_count)
    return msg(
        "**{tokens}** in {sentences}, **{words}**.",
        tokens=msg_n("{count:,} token", "{count:,} tokens", corpus.token_count),
        sentences=pieces,
        words=msg_n("{count:,} different word", "{count:,} different words", len(corpus.vocabulary)),
    )


def about_minimum(corpus: Corpus, minimum: int) -> str:
    vocabulary = corpus.vocabulary
    kept = vocabulary.size_at(minimum)
    if kept == len(vocabulary):
        return msg("A minimum count of {minimum:,} drops nothing.", minimum=minimum)
    if kept == 0:
        return msg(
            "A minimum count of {minimum:,} drops every word, as the highest count is {highest:,}.",
            minimum=minimum,
            highest=vocabulary.counts[0],
        )
    return msg_n(
        "A minimum count of {minimum:,} keeps {kept} and drops {count:,} ({percent}% of the tokens): "
        "{words}.",
        "A minimum count of {minimum:,} keeps {kept} and drops {count:,} ({percent}% of the tokens), such "
        "as {words}.",
        len(vocabulary) - kept,
        minimum=minimum,
        kept=msg_n("{count:,} word", "{count:,} words", kept),
        percent=amount(100 * vocabulary.counts[kept:].sum() / corpus.token_count),
        words=[plain(word) for word in vocabulary.words[kept : kept + EXAMPLES]],
    )


def about_reading(reading: Reading) -> str:
    encoding = plain(reading.encoding)
    if not reading.column:
        return sentences(
            msg("Read as **{encoding}**.", encoding=encoding),
            msg("If the words look wrong, choose another encoding."),
        )
    return sentences(
        msg(
            "Read as **{encoding}**, text column **{column}**.",
            encoding=encoding,
            column=plain(reading.column),
        ),
        msg("If the words look wrong, choose another encoding or column."),
    )


def about_removed(corpus: Corpus) -> str | None:
    kinds = removals(corpus.removed)
    return msg("Removed: {kinds}.", kinds=kinds) if kinds else None


def about_phrases(found: int, listed: int) -> str:
    if not found:
        return msg("No two words stand together often enough to be a phrase.")
    size = msg_n("{count:,} phrase was joined.", "{count:,} phrases were joined.", found)
    return sentences(
        size,
        msg("These are the commonest {listed}.", listed=listed) if listed < found else None,
        msg("The score is normalised PMI: 0 by chance, and 1 for words that never part."),
    )


def about_found(corpus: Corpus, words: list[str], found: int, listed: range) -> str:
    """`listed` has the places, among those found, of the sentences on screen."""
    values = {"corpus": plain(corpus.name), "word": quoted(words[0]), "other": quoted(words[-1])}
    if dropped := [
        word for word in words if not corpus.tokenise(word) and word not in corpus.vocabulary.index
    ]:
        return msg("Preparing {corpus} leaves out {word}.", corpus=values["corpus"], word=quoted(dropped[0]))
    if corpus.whole_rows:
        pieces = msg_n("{count:,} row", "{count:,} rows", found)
    else:
        pieces = msg_n("{count:,} sentence", "{count:,} sentences", found)
    if len(words) == 1:
        said = msg("{word} is in **{sentences}** of {corpus}.", sentences=pieces, **values)
    else:
        said = msg("{word} and {other} share **{sentences}** of {corpus}.", sentences=pieces, **values)
    if len(listed) == found:
        return said
    return sentences(said, msg("Listed: {first:,} to {last:,}.", first=listed[0] + 1, last=listed[-1] + 1))
