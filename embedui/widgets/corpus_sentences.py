"""What is said of a corpus, wherever it is previewed."""

from embedcore.messages import msg, msg_n, sentences
from embedcore.text.corpus import Corpus
from embedcore.text.reading import Reading
from embedui.figures.numbers import amount
from embedui.frame.literal import plain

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
            msg("If the words below look wrong, choose another encoding."),
        )
    return sentences(
        msg(
            "Read as **{encoding}**, text column **{column}**.",
            encoding=encoding,
            column=plain(reading.column),
        ),
        msg("If the words below look wrong, choose another encoding or column."),
    )
