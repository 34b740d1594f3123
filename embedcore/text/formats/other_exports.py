"""Exports that no reader takes, and the files of an account's archive that hold its texts."""

import re
from typing import NoReturn

from embedcore.io.decoding import TextFile
from embedcore.io.delimited import DELIMITED
from embedcore.io.json_records import JSON
from embedcore.io.registry import CONTENT
from embedcore.io.signatures import UnreadableFile
from embedcore.io.source import File, warn
from embedcore.io.table import TableFormat
from embedcore.messages import Message, msg, msg_n, sentences

AS_RIS = msg("Export the references as RIS, for example with Zotero.")
AS_JSON = msg("Export the chat again, and choose JSON as its format.")
AS_TABLE = msg("Put the texts in a CSV file, one on each row, in a column named text.")
FIRST_LINE = r"\A\s*+"
# By a pattern in the file's start: the format, and the way out.
UNREAD = {  # not translated
    FIRST_LINE + r"(?:(?:%|[^@\n]{0,80}\n)[^@]{0,400})?^@[A-Za-z]+ ?\{[^\n]*\n\s*[\w-]+ *= *[{\"\d]": (
        "BibTeX",
        AS_RIS,
    ),
    FIRST_LINE + r"PMID- \d+\n": ("PubMed (MEDLINE)", AS_RIS),
    FIRST_LINE + r"%0 [A-Z].*\n+%[A-Z\d+] ": ("EndNote", AS_RIS),
    FIRST_LINE + r"RT [A-Z].*\n+(?:SR|ID|A1|T1) ": ("RefWorks", AS_RIS),
    FIRST_LINE + r"\{Reference Type\}:": ("NoteExpress", AS_RIS),
    FIRST_LINE + r"SrcDatabase-": ("CNKI", AS_RIS),
    r"________\n\n[^_]{0,5000}?^(?:Full text|Publication info|ProQuest document ID):": ("ProQuest", AS_TABLE),
    r"\nDocument [A-Za-z\d]{8,10}\d{8}[a-z\d]{9} *$": ("Factiva", AS_TABLE),
    r'<div class="page_wrap">[\s\S]{0,3000}?<div class="history">': ("Telegram HTML", AS_JSON),
    r'_(?:a6-g[{" ]|3-95 _2pi0 )': ("Facebook HTML", AS_JSON),
    FIRST_LINE + r"={20,}\nGuild: .*\nChannel: ": ("Discord", AS_JSON),
    FIRST_LINE + r"\[LINE\] ?\S.*\n.*\d{4}": ("LINE", AS_TABLE),
    FIRST_LINE + r"消息记录（此消息记录为文本格式": ("QQ", AS_TABLE),
    FIRST_LINE + r".*(?:카카오톡 대화|KakaoTalk Chats with).*\n": ("KakaoTalk", AS_TABLE),
}
ARCHIVES = {  # not translated
    "Twitter": re.compile(r"(?:^|/)(?:data/tweets?(?:-part\d+)?|data/js/tweets/\d{4}_\d\d)\.js$"),
    "Messenger": re.compile(r"(?:^|/)messages/\w+/[^/]+/message_\d+\.json$"),
}


def _unread(source: TextFile) -> tuple[str, Message] | None:
    if source.suffix in DELIMITED.suffixes + JSON.suffixes:
        return None
    for sign, kind in UNREAD.items():
        find = re.match if sign.startswith(FIRST_LINE) else re.search  # search would try every place
        if find(sign, source.start, re.MULTILINE):
            return kind
    return None


def refusal(name: str, format: str, advice: str) -> UnreadableFile:
    cause = msg("{name} is an export in the format {format}, which cannot be read.", name=name, format=format)
    return UnreadableFile(sentences(cause, advice))


def _refuse(source: TextFile) -> NoReturn:
    kind = _unread(source)
    assert kind
    raise refusal(source.file.name, *kind)


def own_texts(files: list[File]) -> list[File]:
    """An account's archive also holds settings, contacts, adverts and the scripts of a viewer."""
    for service, pattern in ARCHIVES.items():
        if len(files) > len(own := [file for file in files if pattern.search(file.name)]) > 0:
            warn(
                msg_n(
                    "This is an account's archive from {service}, so only {name} was read.",
                    "This is an account's archive from {service}, so only its {count:,} files of messages, "
                    "such as {name}, were read.",
                    len(own),
                    service=service,
                    name=own[0].name,
                )
            )
            return own
    return files


UNREAD_EXPORT = TableFormat(
    label="",  # it is in no menu
    suffixes=(),
    precedence=CONTENT + 80,
    sniff=lambda source: _unread(source) is not None,
    read=_refuse,
)
