"""The paragraphs of a .docx file, with those of its tables and text boxes in order, and then its notes."""

import io
from typing import Any

from embedcore.io.archives import is_word_document, unpacked_bytes
from embedcore.io.decoding import TextFile
from embedcore.io.registry import SIGNATURE
from embedcore.io.signatures import UnreadableFile
from embedcore.io.source import check_size, require_memory_to_read
from embedcore.io.table import Table
from embedcore.text.documents import passages_at
from embedcore.text.formats import Content, TextFormat
from embedcore.text.formats.gutenberg import book_content
from embedcore.text.formats.nexis import is_nexis, nexis_table

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Word keeps a second copy of each text box for older programs, and of text that was moved.
LEFT_OUT = ("{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback", f"{W}moveFrom", f"{W}rt")
NOTES = ("/footnotes", "/endnotes")


def _read_docx(source: TextFile) -> Content | Table:
    import docx
    from docx.oxml import parse_xml

    file = source.file
    size = unpacked_bytes(file)
    check_size(file.name, size)
    require_memory_to_read(file.name, 10 * size)
    stream = io.BytesIO(file.read())
    try:
        document = docx.Document(stream)
        notes = [link.target_part for link in document.part.rels.values() if link.reltype.endswith(NOTES)]
        roots = [document.element.body, *(parse_xml(part.blob) for part in notes)]
        texts = [text for root in roots for p in root.iter(f"{W}p") if (text := _text(p).strip())]
    except Exception as error:  # python-docx passes on whatever its XML and zip parsers raise
        raise UnreadableFile(
            "{name} is a Word document that is damaged, or of another type, such as Strict or a template. "
            "Save it as an ordinary .docx.",
            name=file.name,
        ) from error
    if is_nexis(texts):
        return nexis_table(file.name, texts)
    passages = [p for number, text in enumerate(texts, 1) for p in passages_at(text, "paragraph", number)]
    return book_content(file.name, passages)


def _text(paragraph: Any) -> str:
    """Unlike python-docx's own, with tracked insertions, fields and content controls."""
    if next(paragraph.iterancestors(*LEFT_OUT), None) is not None:
        return ""
    runs = paragraph.iter(f"{W}r")
    return "".join(run.text for run in runs if next(run.iterancestors(f"{W}p", *LEFT_OUT)) is paragraph)


DOCX = TextFormat(
    label="docx",
    suffixes=(".docx",),
    precedence=SIGNATURE + 20,
    sniff=lambda source: is_word_document(source.file),
    read=_read_docx,
)
