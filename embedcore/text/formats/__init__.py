"""The file formats that hold documents. To add one, write its module and list it in TEXT_FORMATS."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from embedcore.io.decoding import TextFile
from embedcore.io.registry import Format, Registry
from embedcore.io.table import TABLE_FORMATS, Table, TableFormat
from embedcore.messages import Message
from embedcore.text.documents import Document


class Content(NamedTuple):
    """What a format's reader finds in a file."""

    documents: Iterable[Document]
    size: int = 0  # in characters, where the text may be larger than the file
    columns: Sequence[str] = ()  # those that a user may choose the text from
    column: str | None = None  # the one that was read
    guess: Message | None = None  # a warning about that choice, unless the user made it


# Other programs' exports that are tables, so that they also serve as labelled texts.
EXPORTS = (
    "embedcore.text.formats.whatsapp:WHATSAPP",
    "embedcore.text.formats.mail:MAIL",
    "embedcore.text.formats.bibliography:RIS",
    "embedcore.text.formats.bibliography:WEB_OF_SCIENCE",
    "embedcore.text.formats.nexis:NEXIS",
    "embedcore.text.formats.fasttext:FASTTEXT",
    "embedcore.text.formats.other_exports:UNREAD_EXPORT",
)
TABLES_AND_EXPORTS: Registry[TableFormat] = Registry(*TABLE_FORMATS.entries, *EXPORTS)
TextFormat = Format[TextFile, Content | Table]
TEXT_FORMATS: Registry[TextFormat] = Registry(
    "embedcore.text.formats.plain:PLAIN_TEXT",
    "embedcore.text.formats.plain:WIKI_ARTICLES",
    *TABLE_FORMATS.entries,
    "embedcore.text.formats.web_page:HTML",
    "embedcore.text.formats.xml_document:XML_DOCUMENT",
    "embedcore.text.formats.pdf:PDF_DOCUMENT",
    "embedcore.text.formats.word_document:DOCX",
    "embedcore.text.formats.subtitles:SUBTITLES",
    "embedcore.text.formats.conll:CONLL",
    "embedcore.text.formats.wikitext:WIKITEXT",
    "embedcore.text.formats.latex:LATEX",
    *EXPORTS,
)
