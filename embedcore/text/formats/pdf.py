"""The text layer of a PDF, page by page."""

import io
import itertools
import logging
import re
from typing import Any

from embedcore.errors import InputError
from embedcore.io.decoding import TextFile
from embedcore.io.registry import SIGNATURE
from embedcore.io.signatures import PDF, UnreadableFile, has_signature
from embedcore.io.source import File, check_size, excerpt, require_memory_to_read, warn
from embedcore.messages import msg, msg_n
from embedcore.resources.limits import limits
from embedcore.text.documents import passages_at
from embedcore.text.formats import Content, TextFormat
from embedcore.text.formats.gutenberg import book_content
from embedcore.text.formats.nexis import is_nexis
from embedcore.text.formats.other_exports import refusal
from embedcore.text.sentences import SENTENCE_END

LETTER = re.compile(r"[^\W\d_]")
BROKEN_OFF = re.compile(r"[^\W\d_][-\u00ad\u2010,;，、]?$")
PAGE_NUMBER = re.compile(r"\A\d{1,4} *\n|\n *\d{1,4}\Z")
REST_OF_SENTENCE = 1000  # characters
LONGEST_STAMP = 80  # characters; a scanner may write its own name on each picture


def _is_pdf(source: TextFile) -> bool:
    head = source.file.head
    return has_signature(PDF, head) or (source.suffix == ".pdf" and b"%PDF-" in head[:1024])


def _read_pdf(source: TextFile) -> Content:
    file = source.file
    pages, pictured = _extracted(file)
    if not any(map(LETTER.search, pages)):
        raise UnreadableFile(
            "{name} is a PDF without a text layer. If it was scanned, run text recognition (OCR) on it.",
            name=file.name,
        )
    if is_nexis("\n".join(pages[:20]).split("\n")):
        raise refusal(file.name, msg("Nexis PDF"), msg("Download the articles again as a Word document."))
    if pictured:
        warn(
            msg_n(
                "{name}: {count:,} page, page {page}, has a picture and little or no text, as if scanned. "
                "Words in pictures are not read.",
                "{name}: {count:,} pages, from page {page}, have pictures and little or no text, "
                "as if scanned. Words in pictures are not read.",
                len(pictured),
                name=file.name,
                page=pictured[0],
            )
        )
    # A printed page number is set apart, or it would stand inside the sentence that runs over it.
    bodies = [PAGE_NUMBER.sub("", page).strip() for page in pages]
    _finish_sentences(bodies)
    passages = []
    for number, (page, body) in enumerate(zip(pages, bodies, strict=True), 1):
        for text in filter(None, [body, *map(str.strip, PAGE_NUMBER.findall(page))]):
            passages += passages_at(text, "page", number)
    return book_content(file.name, passages)


def _extracted(file: File) -> tuple[list[str], list[int]]:
    """The text of each page, and the numbers of those that have little besides pictures."""
    import pypdf
    from pypdf import errors

    stream = io.BytesIO(file.read())
    most = min(limits().text_bytes, pypdf.get_configuration().zlib_maximum_output_length)
    # pypdf logs every flaw that it repairs, and without a handler those go to the terminal.
    logging.getLogger("pypdf").addHandler(handler := logging.NullHandler())
    try:
        with pypdf.apply_configuration(zlib_maximum_output_length=most):
            return _page_texts(file.name, pypdf.PdfReader(stream).pages)
    except InputError:
        raise
    except errors.FileNotDecryptedError as error:
        raise UnreadableFile(
            "{name} is a password-protected PDF. Save a copy without the password.", name=file.name
        ) from error
    except (errors.DependencyError, NotImplementedError) as error:
        raise UnreadableFile(
            "{name} is a PDF that is encrypted or packed in a way that cannot be read. Save a plain copy.",
            name=file.name,
        ) from error
    except errors.LimitReachedError as error:
        raise UnreadableFile(
            "{name} is a PDF with a part that is past the limit for its size or depth.", name=file.name
        ) from error
    except Exception as error:  # on a broken file, pypdf raises errors of every built-in kind
        raise UnreadableFile(
            "{name} is a PDF that is damaged or cut off: {cause}.", name=file.name, cause=excerpt(str(error))
        ) from error
    finally:
        logging.getLogger("pypdf").removeHandler(handler)


def _page_texts(name: str, pages: Any) -> tuple[list[str], list[int]]:
    texts, pictured, size = [], [], 0
    for number, page in enumerate(pages, 1):
        contents = page.get_contents()
        drawn = 0 if contents is None else len(contents.get_data())
        check_size(name, size + drawn)
        require_memory_to_read(name, 50 * drawn)  # each operand becomes an object
        text = page.extract_text() if drawn else ""
        check_size(name, size := size + max(drawn, len(text)))
        # A font's own table can map a glyph to anything.
        texts.append(text.encode(errors="replace").decode().replace("\0", "").strip())
        if len(texts[-1]) <= LONGEST_STAMP and len(page.images):
            pictured.append(number)
    return texts, pictured


def _finish_sentences(pages: list[str]) -> None:
    """Move the rest of a sentence that runs on to the page on which it began."""
    for before, after in itertools.pairwise(range(len(pages))):
        page = pages[after]
        if BROKEN_OFF.search(pages[before][-2:]) and LETTER.match(page) and not page[0].isupper():
            end = SENTENCE_END.search(page[:REST_OF_SENTENCE].replace("\n", " ") + " ")
            cut = end.end() if end else len(page[:REST_OF_SENTENCE].split()[0])
            pages[before] += "\n" + page[:cut]
            pages[after] = page[cut:].lstrip()


PDF_DOCUMENT = TextFormat(
    label="PDF",
    suffixes=(".pdf",),
    precedence=SIGNATURE + 10,
    sniff=_is_pdf,
    read=_read_pdf,
)
