"""The text that a web page shows, block by block."""

# ruff: noqa: SIM905 (as literals, the lists of tags would take a line a word)

import re
from collections.abc import Mapping

from embedcore.io.decoding import Text, TextFile
from embedcore.io.registry import CONTENT
from embedcore.io.signatures import WEB_PAGE, UnreadableFile, has_signature
from embedcore.io.source import require_memory_to_read
from embedcore.text.documents import Document, Layout, Passage, passages_at
from embedcore.text.formats import Content, TextFormat
from embedcore.text.formats.gutenberg import with_licence_marked
from embedcore.text.sentences import BLOCK_CHARS

BLOCKS = frozenset(
    "address|article|aside|blockquote|body|button|caption|center|dd|details|dialog|div|dl|dt|fieldset|"
    "figcaption|figure|footer|form|h1|h2|h3|h4|h5|h6|header|hr|legend|li|main|menu|nav|ol|option|p|pre|"
    "section|summary|table|td|textarea|th|tr|ul".split("|")
)
# Not head itself: where a page leaves out <body>, libxml2 can put its text there.
UNSEEN = frozenset("annotation|iframe|noscript|rp|rt|script|style|svg|template|title|xml".split("|"))
DEEPEST = 10_000  # libxml2 searches all the open elements at each stray end tag
BREAK = "\r"  # stands for <br>; decoded text has none of its own
SPACING = re.compile(r"[ \t\n\f\r]{2,}|[\t\f\r]")


def _is_html(source: TextFile) -> bool:
    return source.suffix in HTML.suffixes or has_signature(WEB_PAGE, source.start.encode(errors="replace"))


def _read_html(text: Text) -> Document:
    from lxml import etree

    require_memory_to_read(text.name, 5 * len(text.data) + 260 * text.data.count(b"<"))
    page = _Page(text.name)
    parser = etree.HTMLParser(target=page, huge_tree=True)
    parser.feed(" ")  # a parser that was given nothing cannot be closed
    for piece in text.pieces(BLOCK_CHARS):
        parser.feed(piece.encode(errors="replace").decode())
    parser.close()
    title = " ".join("".join(page.title).split())
    return Document(text.name, with_licence_marked(page.passages), {"title": title} if title else {})


class _Page:
    """Takes the parser's events, so that no tree is built."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.passages: list[Passage] = []
        self.title: list[str] = []
        self._parts: list[str] = []
        self._unseen: list[str] = []  # the open elements, from the outermost that is not shown
        self._open_pres = self._depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if self._depth > DEEPEST:
            raise UnreadableFile("{name}: its HTML is nested too deeply.", name=self._name)
        if self._unseen or tag in UNSEEN or attributes.get("hidden", "until-found") != "until-found":
            self._unseen.append(tag)
        elif tag in BLOCKS:
            self.close()
            self._open_pres += tag == "pre"
        elif tag in ("br", "img"):
            self._parts.append(BREAK if tag == "br" else " ")

    def end(self, tag: str) -> None:
        self._depth -= 1
        if self._unseen:
            self._unseen.pop()
        elif tag in BLOCKS:
            self.close()
            self._open_pres -= tag == "pre"

    def data(self, text: str) -> None:
        if not self._unseen:
            self._parts.append(text)
        elif self._unseen == ["title"]:
            self.title.append(text)

    def close(self) -> None:
        """End the current block."""
        if text := "".join(self._parts).strip():
            layout: Layout = "prose" if self._open_pres else "paragraphs"
            text = text.replace(BREAK, "\n") if self._open_pres else SPACING.sub(_collapsed, text)
            number = self.passages[-1].number + 1 if self.passages else 1
            self.passages += passages_at(text, "paragraph", number, layout)
        self._parts = []


def _collapsed(spacing: re.Match[str]) -> str:
    if spacing[0].count(BREAK) > 1:
        return "\n\n"
    return "\n" if BREAK in spacing[0] or "\n" in spacing[0] else " "


HTML = TextFormat(
    label="HTML",
    suffixes=(".html", ".htm", ".xhtml"),
    precedence=CONTENT + 70,
    sniff=_is_html,
    read=lambda source: Content([_read_html(source.text)]),
)
