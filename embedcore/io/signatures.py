"""File signatures, so that a reader can name a file that it does not support."""

import re
from collections.abc import Container

from embedcore.errors import InputError
from embedcore.io.source import File
from embedcore.messages import msg, sentences

AS_TEXT = msg("Save its text as .txt or .csv.")
AS_WORD2VEC = msg("Export its vectors in word2vec format.")
UNPACK = msg("Unpack it, or use zip.")
PDF = rb"%PDF-\d"
TAR = rb".{257}ustar(\x00|  \x00)"
WEB_PAGE = (
    rb"(?i)(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*|<!--.{0,999}?-->\s*){0,3}"
    rb"(<!doctype html|<html[\s>].*<(head|body|/html)[\s>])"
)
XML = rb"(\xef\xbb\xbf)?\s*<\?xml\s+version"
ZIP = rb"PK\x03\x04"
CONTAINERS = (XML, ZIP, TAR)  # any other signature that also matches takes precedence
# For each signature: what the file is, and what to do about it.
UNSUPPORTED = {
    PDF: (msg("{name} is a PDF."), AS_TEXT),
    rb"\{\\rtf": (msg("{name} is an RTF document."), AS_TEXT),
    rb"\xd0\xcf\x11\xe0": (
        msg("{name} is an old or password-protected Office file (.doc, .xls)."),
        msg("Save it as .txt or .xlsx."),
    ),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP": (
        msg("{name} is an image, not text."),
        None,
    ),
    WEB_PAGE: (
        msg("{name} is a web page (HTML)."),
        msg("Download the raw file itself, or save the page's text as .txt."),
    ),
    XML: (msg("{name} is an XML document."), AS_TEXT),
    rb"version https://git-lfs": (
        msg("{name} is a Git LFS pointer, not the file itself."),
        msg("Run git lfs pull."),
    ),
    rb"\x80[\x02-\x05]|\(dp\d+\n|\(lp\d+\n|ccopy_reg\n": (
        msg("{name} is a Python pickle, as gensim's save() writes."),
        msg("Pickles can run code and are never opened; export with save_word2vec_format."),
    ),
    rb"\xba\x16\x4f\x2f": (msg("{name} is a fastText model."), msg("Use the .vec file that comes with it.")),
    rb"\x93NUMPY": (msg("{name} is a NumPy array, which has no words."), AS_WORD2VEC),
    rb"\x89HDF": (msg("{name} is an HDF5 file."), AS_WORD2VEC),
    rb"PAR1\x15": (msg("{name} is a Parquet table."), msg("Save it as .csv.")),
    rb"SQLite format 3\x00": (msg("{name} is an SQLite database."), msg("Save its table as .csv.")),
    TAR: (msg("{name} is a tar archive."), msg("Unpack it.")),
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": (msg("{name} is a 7z, RAR or Zstandard archive."), UNPACK),
    rb"PK\x03\x04.*word/document\.xml": (msg("{name} is a Word document (.docx)."), AS_TEXT),
    ZIP: (
        msg("{name} is a zip archive or an Office document, which cannot be used here."),
        msg("Unpack or export it."),
    ),
}
UNSUPPORTED_ZIPS = {
    r"ppt/presentation\.xml": (msg("{name} is a PowerPoint file."), AS_TEXT),
    r"META-INF/(manifest|container)\.xml": (msg("{name} is an OpenDocument or EPUB file."), AS_TEXT),
    r"Index/Document\.iwa": (msg("{name} is a Pages or Numbers file."), AS_TEXT),
    r"[^/]+/data\.pkl": (
        msg("{name} is a PyTorch checkpoint, which is a pickle and is never opened."),
        AS_WORD2VEC,
    ),
}


class UnreadableFile(InputError):
    """Refused when it is given alone, and skipped when it is one file of a folder or an archive."""


def has_signature(signature: bytes, head: bytes) -> bool:
    return re.match(signature, head, re.DOTALL) is not None


def refuse_unsupported(file: File, besides: Container[bytes] = ()) -> None:
    if found := [own for own in UNSUPPORTED if own not in besides and has_signature(own, file.head)]:
        kind, advice = UNSUPPORTED[min(found, key=CONTAINERS.__contains__)]
        raise UnreadableFile(sentences(msg(kind.template, name=file.name), advice))


def refuse_unsupported_zip(name: str, members: list[str]) -> None:
    for marker, (kind, advice) in UNSUPPORTED_ZIPS.items():
        if any(re.fullmatch(marker, member) for member in members):
            raise UnreadableFile(sentences(msg(kind.template, name=name), advice))
