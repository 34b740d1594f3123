import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from embedcore import InputError
from embedcore.resources.limits import MB
from tests.files.test_limits import refused_cheaply
from tests.sources.builders import PICTURE, lines_drawn, pdf, pdf_of_drawings, saved, unzipped, word, zip_of
from tests.sources.reading import passages, placed, texts

pytestmark = pytest.mark.filterwarnings("error")
INSERTED = "<w:ins {}><w:r><w:t>dawn</w:t></w:r></w:ins>"


@pytest.mark.parametrize("name", ["a.pdf", "download"])
def test_a_pdf_is_read_by_page(name):
    data = pdf("Otters swim\nat dawn.", "", "Herons wait.")
    assert placed(name, data) == [(1, "Otters swim\nat dawn."), (3, "Herons wait.")]
    assert {passage.unit for passage in passages(name, data)} == {"page"}


def test_a_sentence_runs_over_a_page_end_and_its_number():
    assert placed("a.pdf", pdf("It was the govern-\n7", "ment weir. Herons wait.\n8")) == [
        (1, "It was the govern-\nment weir."),
        (1, "7"),
        (2, "Herons wait."),
        (2, "8"),
    ]


def test_a_scanned_pdf_is_refused_by_name():
    with pytest.raises(InputError, match=r"scan\.pdf is a PDF without a text layer.*scanned.*OCR"):
        texts("scan.pdf", pdf_of_drawings(PICTURE, PICTURE + lines_drawn("2")))


def test_scanned_pages_among_others_are_named():
    stamped = PICTURE + lines_drawn("Scanned by a phone")
    data = pdf_of_drawings(PICTURE + lines_drawn("Otters swim. " * 9), PICTURE, stamped)
    with pytest.warns(UserWarning, match="2 pages, from page 2, have pictures"):
        assert len(texts("a.pdf", data)) == 2


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-128", "AES-256-R5"])
def test_encryption_matters_only_with_a_password_to_open(algorithm):
    assert texts("a.pdf", pdf("Otters", user_password="", algorithm=algorithm)) == ["Otters"]
    with pytest.raises(InputError, match="password-protected"):
        texts("a.pdf", pdf("Otters", user_password="weir", algorithm=algorithm))


@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
@pytest.mark.parametrize("build", [pdf, word])
def test_a_file_that_is_cut_off(build, share):
    data = build("Otters")
    with pytest.raises(InputError, match="damaged"):
        texts("a", data[: int(share * len(data))])


def test_a_pdf_cannot_unpack_past_the_limit(lower_limits):
    one, many = pdf_of_drawings(" " * 20 * MB), pdf_of_drawings(*[lines_drawn("ha" * 30_000)] * 3)
    lower_limits(text_bytes=150_000)
    for data in (one, many):
        with refused_cheaply("limit"):
            texts("a.pdf", data)


@pytest.mark.parametrize("build", [pdf, word])
def test_what_files_unpack_to_counts_together(build, lower_limits):
    data = build("h" * 50_000)
    lower_limits(text_bytes=MB)
    with pytest.raises(InputError, match="limit is 1 MB"):
        texts("a.zip", zip_of(dict.fromkeys(map(str, range(21)), data)))


def test_a_word_document_cannot_unpack_past_the_limit(lower_limits):
    data = zip_of(unzipped(word()) | {"word/document.xml": " " * 20 * MB})
    lower_limits(text_bytes=5 * MB)
    with refused_cheaply("limit is 5 MB"):
        texts("a.docx", data)


def test_a_word_document_is_read_in_order_as_it_stands_now():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "A running head"
    document.add_heading("Otters")
    document.add_paragraph()
    row = document.add_table(1, 3).rows[0]
    row.cells[0].merge(row.cells[1]).text = "Reeds"
    row.cells[2].text = "Mud"
    paragraph = document.add_paragraph("They sw")
    paragraph.add_run("im\tat ").bold = True
    for change in ("<w:del {}><w:r><w:delText>dusk</w:delText></w:r></w:del>", INSERTED):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    notes = (
        f"<w:footnotes {nsdecls('w')}><w:footnote><w:p><w:r><w:t>Seen once.</w:t></w:r></w:p></w:footnote>"
    )
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, f"{notes}</w:footnotes>".encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    expected = ["Otters", "Reeds", "Mud", "They swim\tat dawn", "Seen once."]
    assert placed("a.docx", saved(document)) == list(enumerate(expected, 1))


def test_word_on_the_web_numbers_its_main_part():
    members = unzipped(word("Otters"))
    old, new = "document.xml", "document2.xml"
    renamed = {k.replace(old, new): v.replace(old.encode(), new.encode()) for k, v in members.items()}
    assert texts("a.docx", zip_of(renamed)) == ["Otters"]


def test_a_word_document_resolves_no_external_entity(tmp_path):
    (private := tmp_path / "private.txt").write_text("private")
    members = unzipped(word("Otters HERE"))
    doctype = f'?><!DOCTYPE d [<!ENTITY e SYSTEM "{private.as_uri()}">]>'.encode()
    members["word/document.xml"] = (
        members["word/document.xml"].replace(b"?>", doctype).replace(b"HERE", b"&e;")
    )
    assert texts("a.docx", zip_of(members)) == ["Otters"]
