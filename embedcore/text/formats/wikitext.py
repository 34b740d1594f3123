"""MediaWiki's markup, in a dump of pages or on its own."""

import re
from collections.abc import Iterator
from typing import Any

from embedcore.io.decoding import TextFile
from embedcore.io.delimited import DELIMITED
from embedcore.io.json_records import is_json
from embedcore.io.registry import CONTENT
from embedcore.io.signatures import UnreadableFile
from embedcore.io.source import require_memory_to_read
from embedcore.io.table import Record, Table
from embedcore.messages import msg
from embedcore.text.formats import TextFormat
from embedcore.text.formats.xml_document import Element, parse

DUMP = re.compile(r"\s*(<\?xml[^>]*>\s*)?<mediawiki[\s>]")
LINK = re.compile(r"\[\[[^\[\]\n]{1,200}\]\]")
OTHER_MARKUP = re.compile(r"\{\{[^{}|]{1,80}\||'''\w|<ref[ >]|^==[^=\n]+==$", re.MULTILINE)
UNSEEN = {"ref", "references", "table", "gallery", "math", "chem", "timeline", "imagemap", "score", "graph"}
UNSEEN |= {"syntaxhighlight", "source", "templatedata", "mapframe"}
NAMESPACE = re.compile(r"[^:]{2,20}:(?! )|(?i:file|image|category) ?:")  # as in File:, 分类: or de:
SWITCH = re.compile(r"__[A-Z]+__|'{2,}")


def _shown(code: Any) -> Iterator[str]:
    """Unlike strip_code, without the captions of files, footnotes and tables."""
    from mwparserfromhell import nodes

    for node in code.nodes if code else ():
        if isinstance(node, nodes.Text):
            yield node.value
        elif isinstance(node, nodes.HTMLEntity):
            yield node.normalize()
        elif isinstance(node, nodes.Heading):
            yield from ("\n", *_shown(node.title), "\n")
        elif isinstance(node, nodes.ExternalLink):
            yield from _shown(node.title)
        elif isinstance(node, nodes.Wikilink) and not NAMESPACE.match(str(node.title)):
            yield from _shown(node.text or node.title)
        elif isinstance(node, nodes.Tag) and (tag := str(node.tag).lower()) not in UNSEEN:
            yield from ["\n"] if tag in ("br", "li", "dd", "dt") else _shown(node.contents)


def _plain(name: str, wikitext: str) -> str:
    import mwparserfromhell

    if len(wikitext) > 100_000:
        require_memory_to_read(name, 150 * len(wikitext))
    try:
        # An unclosed '' would make the parser take the template around it for text.
        return SWITCH.sub("", "".join(_shown(mwparserfromhell.parse(wikitext, skip_style_tags=True)))).strip()
    except (RecursionError, mwparserfromhell.parser.ParserError):
        raise UnreadableFile("{name}: its wikitext is nested too deeply.", name=name) from None


def _value(element: Element, name: str) -> str:
    return "".join(str(part) for child in element.children if child.name == name for part in child.parts)


def _articles(name: str, root: Element) -> Iterator[Record]:
    """The last revision of each article. Other namespaces count only in an export that has no articles."""
    pages = [page for page in root.children if page.name == "page"]
    for page in [page for page in pages if _value(page, "ns") in ("", "0")] or pages:
        parts = {child.name: child for child in page.children}
        if "revision" in parts and "redirect" not in parts:
            text = _plain(name, _value(parts["revision"], "text"))
            yield page.line, [_value(page, "title"), _value(parts["revision"], "timestamp"), text]


def _is_wikitext(source: TextFile) -> bool:
    start = source.start
    if DUMP.match(start) or source.suffix in WIKITEXT.suffixes:
        return True
    if (
        source.suffix in DELIMITED.suffixes
        or start.lstrip().startswith("<")
        or is_json(source.text, source.suffix)
    ):
        return False
    links = len(LINK.findall(start))
    return links >= max(2, len(start) / 2000) and OTHER_MARKUP.search(start) is not None


def _read(source: TextFile) -> Table:
    text = source.text
    if DUMP.match(source.start):
        columns, rows = ["title", "date", "text"], list(_articles(text.name, parse(text)))
    else:
        columns, rows = ["text"], [(1, [_plain(text.name, "".join(text.pieces(len(text.data) + 1)))])]
    note = msg(
        "{name} was read as wikitext. Templates, tables, footnotes, links to files and redirects were "
        "left out.",
        name=text.name,
    )
    return Table(text.name, columns, lambda: rows, text.encoding, note=note)


WIKITEXT = TextFormat(
    label=msg("wikitext"),
    suffixes=(".wiki", ".wikitext", ".mediawiki"),
    precedence=CONTENT + 55,
    sniff=_is_wikitext,
    read=_read,
)
