"""Bibliographies: RIS, and Web of Science's plain-text and tab-delimited exports."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from embedcore.io.decoding import Text, TextFile
from embedcore.io.delimited import DELIMITED, records
from embedcore.io.registry import CONTENT
from embedcore.io.source import require_memory_to_read
from embedcore.io.table import Record, Table, TableFormat
from embedcore.messages import msg_n

RIS_START = re.compile(r"(?m)^ *TY\s{1,2}[-–]\s?[A-Za-z]+\s+[A-Z][A-Z\d]\s{1,2}[-–]")
RIS_TAG = re.compile(r"^\s*([A-Z][A-Z\d])\s{1,2}[-–](?:\s|$)")
WOS_START = re.compile(r"\s*(FN .*\n+VR .*\n+)?PT [A-Z] *\n+[A-Z][A-Z\d] ")
WOS_HEADER = re.compile(r'\s*"?PT"?(?:([\t,;])"?[A-Z][A-Z\d]"?){2,}[\t,; ]*\n')
# Each column's tags, the usual one first.
RIS_COLUMNS = {
    "title": ("TI", "T1"),
    "authors": ("AU", "A1"),
    "year": ("PY", "Y1", "DA"),
    "journal": ("JO", "JF", "T2", "JA"),
    "type": ("TY",),
    "keywords": ("KW",),
    "doi": ("DO",),
    "abstract": ("AB", "N2"),
}
WOS_COLUMNS = RIS_COLUMNS | {"journal": ("SO",), "type": ("DT", "PT"), "keywords": ("DE",), "doi": ("DI",)}
WOS_COLUMNS |= {"title": ("TI",), "year": ("PY",)}


def _closed(lines: Iterable[str], first: str, last: str) -> Iterator[str]:
    """rispy would drop or merge a record that lacks its last line."""
    for line in lines:
        if line.startswith(first):
            yield last
        if line.strip():
            yield line
    yield last


def _cell(column: str, values: list[str]) -> str:
    text = ("; " if column in ("authors", "keywords") else " ").join(filter(None, values))
    return year[0] if column == "year" and (year := re.search(r"\d{4}", text)) else text


def _tagged_table(text: Text, is_ris: bool) -> Table:
    import rispy

    require_memory_to_read(text.name, text.split_bytes())
    lines = (line.rstrip().lstrip("\ufeff") for line in text.lines())
    if is_ris:
        lines = (RIS_TAG.sub(r"\1  - ", line) for line in lines)
    columns, parser = (RIS_COLUMNS, rispy.RisParser) if is_ris else (WOS_COLUMNS, rispy.WokParser)
    tags = {tag: tag for own in columns.values() for tag in own}
    lists = [tag for tag in tags if tag != parser.START_TAG]
    ends = ("TY  -", "ER  - ") if is_ris else ("PT ", "ER")
    entries = parser(mapping=tags, list_tags=lists, skip_unknown_tags=True).parse_lines(_closed(lines, *ends))
    rows: list[Record] = []
    for number, entry in enumerate(entries, 1):
        entry[parser.START_TAG] = [entry[parser.START_TAG]]
        found: dict[str, list[str]] = {
            name: next(filter(None, map(entry.get, own)), []) for name, own in columns.items()
        }
        rows.append((number, [_cell(name, values) for name, values in found.items()]))
    return _with_gaps_counted(Table(text.name, list(columns), lambda: rows, text.encoding), "abstract")


def _with_gaps_counted(table: Table, abstract: str) -> Table:
    if abstract not in table.columns:
        return table
    index = table.columns.index(abstract)
    missing = sum(not "".join(cells[index : index + 1]).strip() for _, cells in table.records())
    note = msg_n(
        "{name}: {count:,} reference has no abstract.",
        "{name}: {count:,} references have no abstract.",
        missing,
        name=table.name,
    )
    return replace(table, note=note) if missing else table


def _read_web_of_science(source: TextFile) -> Table:
    if not (header := WOS_HEADER.match(source.start)):
        return _tagged_table(source.text, is_ris=False)
    text = source.text
    require_memory_to_read(text.name, text.split_bytes("\t"))
    (_, names), *body = records(text.lines(), header[1])
    tags = list(filter(None, map(str.strip, names)))
    # The tags stay, as users know them. Other views look for the year and the title by name.
    copies = {name: tags.index(tag) for name, tag in (("title", "TI"), ("year", "PY")) if tag in tags}
    table = Table(text.name, tags, lambda: (row for row in body if row[1] != names), text.encoding)
    rows = [(line, [*cells, *(cells[i] for i in copies.values())]) for line, cells in table.rows()]
    return _with_gaps_counted(replace(table, columns=[*table.columns, *copies], records=lambda: rows), "AB")


RIS = TableFormat(
    label="RIS",
    suffixes=(".ris",),
    precedence=CONTENT + 36,
    sniff=lambda source: RIS_START.search(source.start, 0, 2000) is not None and not _is_in_a_cell(source),
    read=lambda source: _tagged_table(source.text, is_ris=True),
)


def _is_in_a_cell(source: TextFile) -> bool:
    return source.suffix in DELIMITED.suffixes and not RIS_START.match(source.start.lstrip())


WEB_OF_SCIENCE = TableFormat(
    label="Web of Science",  # not translated
    suffixes=(),
    precedence=CONTENT + 37,
    sniff=lambda source: bool(WOS_START.match(source.start) or WOS_HEADER.match(source.start)),
    read=_read_web_of_science,
)
