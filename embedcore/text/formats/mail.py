"""Mail and newsgroup posts: one message a file, or many in an mbox."""

import email
import itertools
import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from email.message import Message as Mail
from email.utils import parseaddr

from embedcore.io.decoding import Decoder, TextFile, as_utf8
from embedcore.io.json_layouts import mail_date
from embedcore.io.registry import CONTENT
from embedcore.io.signatures import UnreadableFile
from embedcore.io.source import HEAD_BYTES, File, Upload, open_source, require_memory_to_read
from embedcore.io.table import Record, Table, TableFormat
from embedcore.messages import msg

ENVELOPE = rb"From \S[^\n]{0,200} \d\d?:\d\d[^\n]{0,40}\n"
HEADERS = re.compile(rb"(?:%b)?((?:[A-Za-z][\w.-]*:[^\n]*\n(?:[ \t]+\S[^\n]*\n)*+)++)" % ENVELOPE)
MESSAGE_START = re.compile(rb"^(?=%b[\w-]+:)" % ENVELOPE, re.MULTILINE)
FORWARDED = re.compile(rb"(?i)-- ?(?:original|forwarded) message|\nSent: ")
SURE_HEADERS = {b"subject", b"message-id", b"newsgroups", b"received", b"mime-version"}
SIGNATURE = re.compile(r"^-- ?\n(?=(?:.*\n){0,15}\s*+.*\Z)", re.MULTILINE)
EARLIER_MESSAGE = re.compile(
    r"(?im)^ ?-{3,} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine|Mensaje original|原始邮件)"
)
# With the line that introduces it, as in "On Monday, Ann wrote:", which may be wrapped.
QUOTATION = re.compile(
    r"(?m)(?:^(?:(?:On|In article|Am|Le|El) .{0,200}\n)?.{0,200}"
    r"(?:wrote|writes|schrieb.{0,100}|écrit ?|escribió|写道)[:：] *\n\n?)?^ ?\|?>.*\n?"
)


def _content(data: bytes) -> bytes:
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip().replace(b"\r\n", b"\n")
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def is_mail(file: File) -> bool:
    """By its bytes, as each message of an mbox may have an encoding of its own."""
    return _starts_mail(_content(as_utf8(file).head))


def _starts_mail(data: bytes, start: int = 0) -> bool:
    if not (block := HEADERS.match(data, start, start + HEAD_BYTES)):
        return False
    names = {name.lower() for name in re.findall(rb"(?m)^([\w.-]+):", block[1])}
    return b"from" in names and not names.isdisjoint(SURE_HEADERS)


def _decoded(name: str, data: bytes, charset: str | None, decoder: Decoder) -> str:
    try:
        return data.decode({"gb2312": "gb18030"}.get(charset or "", charset or "ascii"))
    except (LookupError, ValueError):  # no charset was declared, or a wrong one
        return "".join(decoder.decode(open_source(Upload(name, data))).lines())


def _header(mail: Mail, name: str) -> str:
    raw = next((value for key, value in mail.raw_items() if key.lower() == name), "")
    text = " ".join(str(raw).encode(errors="surrogateescape").decode(errors="replace").split())
    try:
        return str(make_header(decode_header(text))) if "=?" in text else text
    except (LookupError, ValueError, HeaderParseError):
        return text


def _body(name: str, mail: Mail, decoder: Decoder) -> str:
    """The plain text, or else the HTML, whose tags cleaning removes."""
    parts = [part for part in mail.walk() if part.get_content_disposition() != "attachment"]
    for kind in ("text/plain", "text/html"):
        for part in parts:
            data = part.get_payload(decode=True) if part.get_content_type() == kind else None
            if isinstance(data, bytes) and data.strip():
                text = _decoded(name, data, part.get_content_charset(), decoder).replace("\r\n", "\n")
                text = EARLIER_MESSAGE.split(SIGNATURE.split(text, 1)[0], 1)[0]
                return QUOTATION.sub("", text).strip()
    return ""


def _split(data: bytes) -> list[bytes]:
    """Posts that were joined end to end have no envelopes, but each starts with the same header."""
    if data.startswith(b"From ") or re.search(rb"(?im)^content-type: *multipart", data):
        return MESSAGE_START.split(data)
    starts, body = [0], data.find(b"\n\n")
    for found in re.finditer(rb"(?m)^%b:" % re.escape(data.partition(b":")[0]), data):
        at = found.start()
        if (
            0 < body < at
            and _starts_mail(data, at)
            and not FORWARDED.search(data, max(at - 100, 0), at + 200)
        ):
            starts.append(at)
            body = data.find(b"\n\n", at)
    return [data[start:end] for start, end in itertools.pairwise([*starts, len(data)])]


def _messages(file: File, decoder: Decoder) -> Iterator[Record]:
    require_memory_to_read(file.name, 12 * file.size)
    messages = filter(bytes.strip, _split(_content(as_utf8(file).read())))
    for number, data in enumerate(messages, 1):
        try:
            mail = email.message_from_bytes(data)
            text = _body(file.name, mail, decoder)
        except RecursionError:
            raise UnreadableFile("{name}: its mail is nested too deeply.", name=file.name) from None
        sender, date, to = _header(mail, "from"), _header(mail, "date"), _header(mail, "newsgroups")
        cells = [mail_date(date), parseaddr(sender[:500])[1] or sender, to or _header(mail, "to")]
        yield number, [*cells, _header(mail, "subject"), text]


def read_mail(file: File, decoder: Decoder) -> Table:
    rows = list(_messages(file, decoder))
    note = msg(
        "{name} was read as mail or a newsgroup post. Its headers, quoted replies, signatures and "
        "attachments were left out of the text.",
        name=file.name,
    )
    columns = ["date", "sender", "recipient", "title", "text"]
    return Table(file.name, columns, lambda: rows, "utf-8", note=note)


def _read(source: TextFile) -> Table:
    return read_mail(source.file, source.decoder)


MAIL = TableFormat(
    label=msg("mail"),
    suffixes=(".eml", ".mbox"),
    precedence=CONTENT + 90,
    sniff=lambda source: is_mail(source.file),
    read=_read,
)
