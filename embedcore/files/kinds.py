"""Files that no reader here takes, known by their first bytes so that a refusal can name them."""

import re

from embedcore.errors import InputError
from embedcore.files.source import File

AS_TEXT = "Save its text as .txt or .csv."
AS_WORD2VEC = "Export its vectors in word2vec format."
FOREIGN = {
    rb"%PDF-\d": f"a PDF. {AS_TEXT}",
    rb"\{\\rtf": f"an RTF document. {AS_TEXT}",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file (.doc, .xls). Save it as .txt or .xlsx.",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP": "an image, not text.",
    rb"(?i)(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*|<!--.{0,999}?-->\s*){0,3}"
    rb"(<!doctype html|<html[\s>].*<(head|body|/html)[\s>])": (
        "a web page (HTML). Download the raw file itself, or save the page's text as .txt."
    ),
    rb"(\xef\xbb\xbf)?<\?xml\s+version": f"an XML document. {AS_TEXT}",
    rb"version https://git-lfs": "a Git LFS pointer, not the file itself. Run git lfs pull.",
    rb"\x80[\x02-\x05]|\(dp\d+\n|\(lp\d+\n|ccopy_reg\n": (
        "a Python pickle, as gensim's save() writes. Pickles can run code and are never opened; "
        "export with save_word2vec_format."
    ),
    rb"\xba\x16\x4f\x2f": "a fastText model. Use the .vec file that comes with it.",
    rb"\x93NUMPY": f"a NumPy array, which has no words. {AS_WORD2VEC}",
    rb"\x89HDF": f"an HDF5 file. {AS_WORD2VEC}",
    rb"PAR1\x15": "a Parquet table. Save it as .csv.",
    rb"SQLite format 3\x00": "an SQLite database. Save its table as .csv.",
    rb".{257}ustar(\x00|  \x00)": "a tar archive. Unpack it, or use zip.",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a 7z, RAR or Zstandard archive. Unpack it, or use zip.",
    rb"PK\x03\x04": "a zip archive or an Office document, which cannot be used here. Unpack or export it.",
}
FOREIGN_ZIPS = {
    r"word/document\.xml": f"a Word document (.docx). {AS_TEXT}",
    r"ppt/presentation\.xml": f"a PowerPoint file. {AS_TEXT}",
    r"META-INF/(manifest|container)\.xml": f"an OpenDocument or EPUB file. {AS_TEXT}",
    r"Index/Document\.iwa": f"a Pages or Numbers file. {AS_TEXT}",
    r"[^/]+/data\.pkl": f"a PyTorch checkpoint, which is a pickle and is never opened. {AS_WORD2VEC}",
}


class NotText(InputError):
    """Refused when it is given alone, and skipped when it is one file of a folder or an archive."""


def refuse_foreign(file: File) -> None:
    for signature, kind in FOREIGN.items():
        if re.match(signature, file.head, re.DOTALL):
            raise NotText(f"{file.name} is {kind}")


def refuse_foreign_zip(name: str, members: list[str]) -> None:
    for marker, kind in FOREIGN_ZIPS.items():
        if any(re.fullmatch(marker, member) for member in members):
            raise NotText(f"{name} is {kind}")
