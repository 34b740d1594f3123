"""NLTK's corpora, read from their zip files or folders. Each is downloaded first if it is absent."""

import html
import re
from collections.abc import Iterable, Iterator

from embedcore.datasets.downloads import fetch
from embedcore.errors import InputError
from embedcore.io.archives import files_in
from embedcore.io.source import File
from embedcore.text.documents import Document, Passage, Unit
from embedcore.text.sentences import PARAGRAPH_END, split_paragraphs

GENRES = (  # not translated
    "news editorial reviews religion hobbies lore belles_lettres government learned fiction mystery "
    "science_fiction adventure romance humor"
)
BROWN_GENRES = dict(zip("abcdefghjklmnpr", GENRES.split(), strict=True))  # by a file's second letter
DEMOCRATS = {"Truman", "Kennedy", "Johnson", "Carter", "Clinton"}  # not translated
# The addresses are in UTF-8, but six have these punctuation marks of Big5, here as Latin-1 reads them.
BIG5_MARKS = {"¡X": " -- ", "¡¦": "'", "¡§": '"', "¡¨": '"'}


def _documents(
    corpus: str, file_names: str, encoding: str = "latin-1", with_folder: bool = False
) -> dict[str, str]:
    """The text of each file whose name matches, in order of name."""
    path = fetch(corpus)
    with files_in(path) as files:
        named = {file.name.rsplit("/", 1)[-1]: file for file in files}
        documents = {
            "/".join(named[name].name.split("/")[-1 - with_folder :]): _text(named[name], encoding)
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


def _text(file: File, encoding: str) -> str:
    return file.read().decode(encoding, errors="replace").replace("\r\n", "\n")


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _sentences(prose: str) -> list[str]:
    return [" ".join(words) for sentence in split_paragraphs(prose) if (words := sentence.split())]


def _passages(parts: Iterable[Iterable[str]], unit: Unit) -> Iterator[Passage]:
    """Each sentence, under the number of its line or paragraph."""
    for number, sentences in enumerate(parts, 1):
        yield from (Passage(sentence, "verbatim", unit, number) for sentence in sentences)


def _by_line(text: str) -> Iterator[Passage]:
    return _passages(map(_lines, text.split("\n")), "line")


def brown() -> Iterator[Document]:
    for name, text in _documents("brown", r"c[a-hj-npr]\d\d").items():
        words = re.sub(r"/[^/\s]+(?!\S)", "", text)  # each is followed by /tag
        yield Document(name, _by_line(words), {"genre": BROWN_GENRES[name[1]]})


def reuters() -> Iterator[Document]:
    for name, text in _documents("reuters", r"\d+").items():
        headline, _, story = html.unescape(text).partition("\n")
        yield Document(f"reuters {name}", _passages([[headline], _sentences(story)], "paragraph"))


def movie_reviews() -> Iterator[Document]:
    for name, text in _documents("movie_reviews", r"cv\d+_\d+\.txt", with_folder=True).items():
        yield Document(name, _by_line(text))


def gutenberg_books() -> dict[str, list[str]]:
    """Each book's sentences, under a file id such as "austen-emma.txt"."""
    return {book.file: [passage.text for passage in book.passages] for book in gutenberg()}


def gutenberg() -> Iterator[Document]:
    for name, text in _documents("gutenberg", r"\w+-\w+\.txt").items():
        # Underscores mark italics, and would otherwise join words.
        paragraphs = map(_sentences, PARAGRAPH_END.split(text.replace("_", " ")))
        yield Document(name, _passages(paragraphs, "paragraph"), {"author": name.partition("-")[0]})


def addresses(corpus: str) -> Iterator[Document]:
    """Of `state_union` or `inaugural`, from files such as 1970-Nixon.txt, which have a paragraph a line."""
    for name, raw in _documents(corpus, r"\d{4}-\w+(-\d)?\.txt").items():
        year, president = re.split(r"[-.]", name)[:2]
        fields = {"year": year, "president": president}
        if corpus == "state_union":
            fields["party"] = "Democratic" if president in DEMOCRATS else "Republican"  # not translated
        marked = re.sub("¡[X¦§¨]", lambda found: BIG5_MARKS[found[0]], raw).encode("latin-1")
        text = marked.decode(errors="ignore")
        yield Document(name, _passages(map(_sentences, text.split("\n")), "line"), fields)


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
