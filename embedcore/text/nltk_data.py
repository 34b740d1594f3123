"""NLTK's corpora, read from their zip files or folders. Each is downloaded first if it is absent."""

import html
import re
from collections.abc import Iterator

from embedcore.errors import InputError
from embedcore.files.archives import files_in
from embedcore.text.downloads import fetch
from embedcore.text.sentences import split_paragraphs


def _documents(corpus: str, file_names: str, encoding: str = "latin-1") -> dict[str, str]:
    """The text of each file whose name matches, in order of name."""
    path = fetch(corpus)
    with files_in(path) as files:
        named = {file.name.rsplit("/", 1)[-1]: file for file in files}
        documents = {
            name: named[name].read().decode(encoding, errors="replace").replace("\r\n", "\n")
            for name in sorted(named)
            if re.fullmatch(file_names, name)
        }
    if not documents:
        raise InputError(
            "{path} lacks the files of {corpus}. Remove it, and it will be downloaded again.",
            path=path,
            corpus=corpus,
        )
    return documents


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _sentences(prose: str) -> list[str]:
    return [" ".join(words) for sentence in split_paragraphs(prose) if (words := sentence.split())]


def brown_sentences() -> Iterator[str]:
    for text in _documents("brown", r"c[a-r]\d\d").values():
        yield from _lines(re.sub(r"/[^/\s]+(?!\S)", "", text))  # each word is followed by /tag


def reuters_sentences() -> Iterator[str]:
    for text in _documents("reuters", r"\d+").values():
        headline, _, story = html.unescape(text).partition("\n")
        yield from (headline, *_sentences(story))


def movie_review_sentences() -> Iterator[str]:
    for text in _documents("movie_reviews", r"cv\d+_\d+\.txt").values():
        yield from _lines(text)


def gutenberg_books() -> dict[str, list[str]]:
    """Each book's sentences, under a file id such as "austen-emma.txt"."""
    books = _documents("gutenberg", r"\w+-\w+\.txt")
    # Underscores mark italics, and would otherwise join words.
    return {name: _sentences(text.replace("_", " ")) for name, text in books.items()}


def gutenberg_sentences() -> Iterator[str]:
    return (sentence for book in gutenberg_books().values() for sentence in book)


def polarity_sentences() -> tuple[list[str], list[str]]:
    """Sentences and their labels: all the "negative" ones, then all the "positive"."""
    texts, labels = [], []
    for name, text in _documents("sentence_polarity", r"rt-polarity\.(neg|pos)", "utf-8").items():
        texts += (lines := _lines(text))
        labels += ["positive" if name.endswith("pos") else "negative"] * len(lines)
    return texts, labels


def europarl_pairs() -> tuple[list[str], list[str]]:
    """English sentences and their German translations, with spaces around punctuation."""
    (text,) = _documents("comtrans", r"alignment-de-en\.txt").values()
    lines = [line.strip() for line in text.removesuffix("\n").split("\n")]  # German, English, word links
    if len(lines) % 3:
        raise InputError("The comtrans file is cut off. Remove it, and it will be downloaded again.")
    return lines[1::3], lines[0::3]
