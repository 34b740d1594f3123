"""Small PDF, Word and archive files."""

import io
import tarfile
import zipfile

import docx
import pypdf
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

PICTURE = "q 99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"


def _dictionary(**entries):
    return DictionaryObject(
        {NameObject(f"/{k}"): NameObject(f"/{v}") if isinstance(v, str) else v for k, v in entries.items()}
    )


def lines_drawn(text):
    return "BT /F 12 Tf 14 TL 72 700 Td " + " ".join(f"({line}) Tj T*" for line in text.split("\n")) + " ET"


def pdf_of_drawings(*drawings, **encryption):
    writer = pypdf.PdfWriter()
    for drawing in drawings:
        page = writer.add_blank_page(600, 800)
        font = _dictionary(Type="Font", Subtype="Type1", BaseFont="Helvetica")
        page[NameObject("/Resources")] = _dictionary(Font=_dictionary(F=font))
        (contents := DecodedStreamObject()).set_data(drawing.encode())
        page.replace_contents(contents.flate_encode())
    if encryption:
        writer.encrypt(owner_password="owner", **encryption)
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


def pdf(*pages, **encryption):
    return pdf_of_drawings(*map(lines_drawn, pages), **encryption)


def saved(document):
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def word(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document)


def zip_of(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def tar_of(members, mode="w", links=()):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode=mode) as archive:
        for name, content in members.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
        for target in links:
            member = tarfile.TarInfo("link.txt")
            member.type, member.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(member)
    return stream.getvalue()
