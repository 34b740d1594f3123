"""WhatsApp's chat exports, from Android, iPhone and the web, in any locale."""

import re
from collections.abc import Iterable, Iterator

from embedcore.io.decoding import TextFile
from embedcore.io.registry import CONTENT
from embedcore.io.source import require_memory_to_read
from embedcore.io.table import Record, Table, TableFormat
from embedcore.messages import msg

DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069\u061c"))
DATE = r"(\d{1,4})([-/.年]) ?(\d{1,2})[-/.月] ?(\d{1,4})"
TIME = r"\d{1,2}(?:[:.]| ?h ?)\d\d(?:[:.]\d\d)?"
WORDS = r"[^\d\[\]:\-–\t;\"]{0,18}"  # such as a comma, "klo", "p. m." or 下午
STAMP = rf"{DATE}(?!\d){WORDS}{TIME}{WORDS}"
START = re.compile(
    rf"(?:\[(?P<iphone>{STAMP}|{WORDS}{TIME}{WORDS}{DATE})\]|(?P<android>{STAMP})(?:\s[-–]|:))\s"
    r"(?:(?P<sender>[^:\n]{1,60}?)(?::\s|:$|：))?"
)
AFTERNOON = re.compile(r"(?i)p\.?\s?m|下午|晚上|傍晚|中午|午後|오후|nachm|abends|\bم\b|\bCH\b|ÖS|μ\.μ")
MORNING = re.compile(r"(?i)a\.?\s?m|上午|凌晨|午夜|半夜|午前|오전|vorm|nachts|\bص\b|\bSA\b|ÖÖ|π\.μ")
# What WhatsApp itself writes: <Media omitted> and <This message was edited> in any language, and file names.
PLACEHOLDER = re.compile(
    r"<[^\W\d][^<>]{1,150}>\s*$"
    r"|^\S.{0,150}\.(?:jpe?g|png|webp|mp[34]|opus|m4a|pdf|vcf|docx?) ?[(（].{1,30}[)）]$"
    r"|^(?:null|(?:image|video|audio|sticker|GIF|document) omitted|Missed (?:voice|video) call"
    r"|This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht"
    r"|Du hast diese Nachricht gelöscht|Se eliminó este mensaje|Eliminaste este mensaje"
    r"|Ce message a été supprimé|Vous avez supprimé ce message|Mensagem apagada|Dit bericht is verwijderd"
    r"|Questo messaggio è stato eliminato|(?:此|这条)(?:消息|信息)已(?:被)?删除|此訊息已刪除)[.。]?$"
)


def _start(line: str) -> re.Match[str] | None:
    return START.match((line if line.isascii() else line.translate(DIRECTION_MARKS)).lstrip())


def _is_whatsapp(source: TextFile) -> bool:
    """A title may stand above the messages. A diary has dates too, but no senders."""
    lines = [line for line in source.start.split("\n") if line.strip()]
    if not any(map(_start, lines[:3])):
        return False
    starts = list(filter(None, map(_start, lines)))
    senders = [start["sender"] for start in starts if start["sender"]]
    return len(senders) > 1 and 3 * len(senders) >= len(starts)


def _date(stamp: str) -> str:
    """With the day and the month in their written order, as one message cannot tell which is which."""
    date = re.search(DATE + r"(?![\d:])", stamp) or re.search(DATE, stamp)
    assert date
    day = date[2].replace("年", "-").join(f"{int(date[i]):0{len(date[i])}}" for i in (1, 3, 4))
    rest = stamp.replace(date[0], " ", 1)
    hour, *others = [*map(int, re.findall(r"\d+", rest)), 0, 0, 0][:3]
    if AFTERNOON.search(rest):
        hour = hour % 12 + 12
    elif MORNING.search(rest):
        hour %= 12
    return f"{day} {hour:02}:{others[0]:02}:{others[1]:02}"


def _messages(lines: Iterable[str]) -> Iterator[Record]:
    """A message runs on to the next date. A line without a sender is a notice, as when someone joins."""
    cells: list[str] = []
    number, parts = 0, []
    for at, line in enumerate(lines, 1):
        line = line.rstrip("\r\n")
        if not (start := _start(line)):
            parts.append(line)
            continue
        if cells and (text := "\n".join(parts).strip()):
            yield number, [*cells, text]
        said = start.string[start.end() :].strip()
        # An iPhone puts a left-to-right mark before its own words.
        if start["iphone"] and (own := re.search(r"(?<=[:：\w.!?]) ?\u200e([^\u200e]+)$", line)):
            said = said.removesuffix(own[1].translate(DIRECTION_MARKS).strip())
            said = "" if line.startswith("\u200e") and " • " in said else said  # a document's name
        sender = (start["sender"] or "").removeprefix("~").strip()
        cells = [_date(start["iphone"] or start["android"]), sender] if sender else []
        number, parts = at, [PLACEHOLDER.sub("", said)]
    if cells and (text := "\n".join(parts).strip()):
        yield number, [*cells, text]


def _read(source: TextFile) -> Table:
    text = source.text
    require_memory_to_read(text.name, text.split_bytes())
    rows = list(_messages(text.lines()))
    note = msg(
        "{name} was read as a WhatsApp chat. Dates and senders became columns, and system notices and "
        "placeholders for media were left out.",
        name=text.name,
    )
    return Table(text.name, ["date", "sender", "text"], lambda: rows, text.encoding, note=note)


WHATSAPP = TableFormat(label="WhatsApp", suffixes=(), precedence=CONTENT + 35, sniff=_is_whatsapp, read=_read)
