"""Made-up text of any size, in each format that the readers take."""

import csv
import io
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

MB = 10**6
Writer = Callable[[Path, float], None]


def paragraphs(megabytes: float, chinese: bool = False) -> Iterator[list[list[str]]]:
    """Ten sentences each, over 200,000 words with Zipf's frequencies, some with accents."""
    rng = np.random.default_rng(0)
    letters = np.array(
        list("學國時會電腦語說書車的人大中了在有我他天" if chinese else "etaoinshrdlucmfwypvbgk" * 8 + "é")
    )
    lengths = (2 if chinese else 2 + int(np.log(rank) / 1.8) for rank in range(1, 200_001))
    words = np.array(["".join(rng.choice(letters, length)) for length in lengths])
    weights, size = 1 / np.arange(1, len(words) + 1), 0
    while size < megabytes * MB:
        drawn = rng.choice(words, (50, 10, 20), p=weights / weights.sum())
        size += len(("" if chinese else " ").join(drawn.ravel().tolist()).encode())
        yield from drawn.tolist()


def _prose(paragraph: list[list[str]], between: str = " ") -> str:
    return between.join(" ".join(sentence) + "." for sentence in paragraph)


def _wrapped(paragraph: list[list[str]]) -> list[str]:
    tokens = _prose(paragraph).split()
    return [" ".join(tokens[start : start + 12]) for start in range(0, len(tokens), 12)]


def _writer(start: str, each: Callable[[int, list[list[str]]], str], end: str = "") -> Writer:
    def write(path: Path, megabytes: float) -> None:
        with path.open("w", encoding="utf-8") as stream:
            stream.write(start)
            stream.writelines(each(i, paragraph) for i, paragraph in enumerate(paragraphs(megabytes), 1))
            stream.write(end)

    return write


def _cues(number: int, paragraph: list[list[str]]) -> str:
    seconds = range(10 * number, 10 * number + 10)
    times = (f"{s // 3600:02}:{s // 60 % 60:02}:{s % 60:02}" for s in seconds)
    cues = zip(seconds, times, paragraph, strict=True)
    return "".join(f"{s}\n{time},000 --> {time},900\n{' '.join(words)}.\n\n" for s, time, words in cues)


def _treebank(number: int, paragraph: list[list[str]]) -> str:
    rows = ("".join(f"{i}\t{word}" + "\t_" * 8 + "\n" for i, word in enumerate(s, 1)) for s in paragraph)
    return "\n".join(rows) + "\n"


def _chinese(path: Path, megabytes: float) -> None:
    lines = (
        "".join("".join(words) + "。" for words in paragraph) for paragraph in paragraphs(megabytes, True)
    )
    path.write_text("\n".join(lines), "utf-8")


def _reviews(path: Path, megabytes: float) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        texts = (f"{_prose(p, '<br />')} &amp; http://example.org/a" for p in paragraphs(megabytes))
        csv.writer(stream).writerows([("id", "text"), *enumerate(texts)])


def _word_document(path: Path, megabytes: float) -> None:
    import docx

    document = docx.Document()
    for paragraph in paragraphs(megabytes):
        document.add_paragraph(_prose(paragraph))
    document.save(str(path))


def _pdf(path: Path, megabytes: float) -> None:
    from pypdf import PdfWriter
    from pypdf.generic import ContentStream, DictionaryObject, NameObject

    def entries(**values: object) -> DictionaryObject:
        named = {name: NameObject(f"/{v}") if isinstance(v, str) else v for name, v in values.items()}
        return DictionaryObject({NameObject(f"/{name}"): value for name, value in named.items()})

    font = entries(Type="Font", Subtype="Type1", BaseFont="Helvetica", Encoding="WinAnsiEncoding")
    writer, lines = PdfWriter(), [line for paragraph in paragraphs(megabytes) for line in _wrapped(paragraph)]
    for start in range(0, len(lines), 50):
        page, content = writer.add_blank_page(595, 842), ContentStream(None, None)
        page[NameObject("/Resources")] = entries(Font=entries(F=font))
        shown = " ".join(f"({line}) Tj T*" for line in lines[start : start + 50])
        content.set_data(f"BT /F 10 Tf 14 TL 50 790 Td {shown} ET".encode("cp1252"))
        page.replace_contents(content)
    writer.write(path)


def _tar(path: Path, megabytes: float) -> None:
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for number, paragraph in enumerate(paragraphs(megabytes)):
            data, member = _prose(paragraph).encode(), tarfile.TarInfo(f"{number}.txt")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))


WRITERS: dict[str, Writer] = {
    "prose.txt": _writer("", lambda i, p: "\n".join(_wrapped(p)) + "\n"),
    "tagged.txt": _writer("", lambda i, p: "".join("/nn ".join(words) + "/nn ./.\n" for words in p)),
    "chinese.txt": _chinese,
    "reviews.csv": _reviews,
    "page.html": _writer("<!doctype html><body>", lambda i, p: f"<p>{_prose(p)}</p>\n", "</body>"),
    "talks.xml": _writer(
        "<talks>", lambda i, p: f"<talk><content>{_prose(p)}</content></talk>\n", "</talks>"
    ),
    "book.pdf": _pdf,
    "book.docx": _word_document,
    "film.srt": _writer("", _cues),
    "treebank.conllu": _writer("", _treebank),
    "texts.tar.gz": _tar,
}
