"""News articles from LexisNexis and Nexis Uni: many in one file, each between lines of metadata."""

import itertools
import re
from collections.abc import Iterator, Sequence

from embedcore.io.decoding import TextFile
from embedcore.io.delimited import DELIMITED
from embedcore.io.registry import CONTENT
from embedcore.io.signatures import UnreadableFile
from embedcore.io.source import require_memory_to_read
from embedcore.io.table import Table, TableFormat
from embedcore.messages import msg

# LexisNexis opens each article with its number, and Nexis Uni closes it.
NUMBER = re.compile(
    r"(?i)\d+ (?:of|de|van|di|sur|von) \d+ Do[ck]ument\w*|Do[ck]ument\w* \d+ (?:of|de|van|von) \d+"
)
END = re.compile(r"End of Document|Ende des Dokuments|Fin du document|Fin del documento|Einde van document")
BODY = re.compile(r"Body|Text|Corps|Cuerpo")
LENGTH = re.compile(r"(?i)(?:length|länge|longueur|longitud|lengte):\s*\d[\d,.]*\s(?:w[oö]|mot|palabra)")
FIELD = re.compile(r"(?s)([A-ZÄÖÜ][A-Za-zÄÖÜäöü-]{2,19}):\s*(.*)")
ABOVE = re.compile(r"(?i)(byline|section|length|dateline|highlight|source|edition|autor|rubrik|länge):")
BELOW = re.compile(
    r"(?i:load-date|publication-type|document-type|journal-code|date-chargement|type-publication):"
    r"|(?:LANGUAGE|Language|GRAPHIC|URL|UPDATE|SPRACHE|GRAFIK|LANGUE|SUBJECT):|(?:Classification|Graphic)$"
    r"|Copyright (?:© )?\d{4}"
)
COPYRIGHT = re.compile(r"Copyright|©")
COLUMNS = ["date", "title", "publication", "author", "section", "text"]


def is_nexis(lines: Sequence[str]) -> bool:
    lines = list(map(str.strip, lines))
    marks = (NUMBER.fullmatch(line) or END.fullmatch(line) or BODY.fullmatch(line) for line in lines)
    return any(map(LENGTH.match, lines)) and any(marks)


def _articles(paragraphs: Sequence[str]) -> Iterator[list[str]]:
    for is_mark, run in itertools.groupby(
        paragraphs, lambda p: bool(NUMBER.fullmatch(p) or END.fullmatch(p))
    ):
        article = [] if is_mark else list(run)
        if any(LENGTH.match(p) or BODY.fullmatch(p) or BELOW.match(p) for p in article):  # not a cover page
            yield article


def _cells(name: str, article: list[str]) -> list[str]:
    body = next((i for i, p in enumerate(article[:60]) if BODY.fullmatch(p)), None)
    fields = [i for i, p in enumerate(article[: body or 15]) if ABOVE.match(p) or LENGTH.match(p)]
    if body is None:  # the first paragraph that is no field starts the text
        fields = [i for place, i in enumerate(fields) if i == fields[0] + place]
    if body is None and not fields:
        raise UnreadableFile(
            "{name} is a Nexis export in a layout that cannot be read. Download the articles' full text "
            "again, as a Word document.",
            name=name,
        )
    start = (fields[-1] if body is None else body) + 1
    end = next((i for i in range(start, len(article)) if BELOW.match(article[i])), len(article))
    found = (FIELD.fullmatch(article[i]) for i in fields)
    named = {field[1].lower(): " ".join(field[2].split()) for field in found if field}
    top = [p for p in article[: fields[0] if fields else body] if not COPYRIGHT.match(p)]
    dates = [i for i, p in enumerate(top) if i and len(p) < 120 and re.search(r"(?<!\d)(19|20)\d\d\b", p)]
    dated = (dates[0] if body is None else dates[-1]) if dates else len(top)
    before, after = ["", "", *top[:dated]], top[dated + 1 :]
    title = " ".join(after) if body is None else before[-2]
    date = re.match(r".*?\d{4}", top[dated], re.DOTALL) if dates else None  # without the weekday and edition
    cells = [date[0] if date else "", title, before[-1], named.get("byline", named.get("autor", ""))]
    cells.append(named.get("section", named.get("rubrik", "")))
    return [*(" ".join(cell.split()) for cell in cells), "\n\n".join(article[start:end])]


def nexis_table(name: str, paragraphs: Sequence[str], encoding: str = "utf-8") -> Table:
    articles = _articles([p.strip() for p in paragraphs if p.strip()])
    rows = [(number, _cells(name, article)) for number, article in enumerate(articles, 1)]
    note = msg(
        "{name} was read as a Nexis export. Each article is a document, and its metadata became columns.",
        name=name,
    )
    return Table(name, COLUMNS, lambda: rows, encoding, note=note)


def _paragraphs(lines: Iterator[str]) -> Iterator[str]:
    """Between blank lines. A mark or a field stands alone even without them."""
    held: list[str] = []
    for line in map(str.strip, lines):
        is_mark = NUMBER.fullmatch(line) or END.fullmatch(line) or BODY.fullmatch(line)
        if not line or is_mark or ABOVE.match(line) or BELOW.match(line):
            yield "\n".join(held)
            held = []
        held.append(line)
        if is_mark or LENGTH.match(line):
            yield held.pop()
    yield "\n".join(held)


def _read(source: TextFile) -> Table:
    text = source.text
    require_memory_to_read(text.name, text.split_bytes())
    lines = text.lines()
    # Saved from Word as text, each paragraph is one line.
    is_from_word = not any(NUMBER.fullmatch(line.strip()) for line in source.start.split("\n"))
    return nexis_table(text.name, list(lines if is_from_word else _paragraphs(lines)), text.encoding)


NEXIS = TableFormat(
    label="Nexis",  # not translated
    suffixes=(),
    precedence=CONTENT + 38,
    sniff=lambda source: source.suffix not in DELIMITED.suffixes and is_nexis(source.start.split("\n")),
    read=_read,
)
