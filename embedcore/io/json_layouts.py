"""Where the records are in one JSON document: chat exports, pandas' orients, or a wrapped list."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from embedcore.io.table import MOST_COLUMNS

Fields = dict[str, Any]
# Newer exports from Meta give their own notices no type.
NOTICE = re.compile(
    r"(?s).{1,80} sent an attachment\."
    r"|(?:.{1,80} [lr]|[LR])(?:iked a message|eacted .{1,30} to your message) ?"
)


def records_in(document: Any) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if "participants" in document and _has_key(document.get("messages"), "sender_name", "senderName"):
        return list(_messenger(document))
    if chats := _telegram_chats(document):
        return [message for chat in chats for message in _telegram(chat)]
    if lists := [value for value in document.values() if _are_all(value, dict)]:
        return max(lists, key=words_in) if lists[1:] else lists[0]  # wrapped, as in {"data": [...]}
    return _data_frame(document) or [document]


def words_in(value: Any) -> int:
    """Roughly, at any depth."""
    words, left = 0, [value]
    while left:
        if isinstance(item := left.pop(), str):
            words += 1 + item.count(" ") + (len(item.encode(errors="replace")) - len(item)) // 4
        elif isinstance(item, dict | list):
            left += item.values() if isinstance(item, dict) else item
    return words


def _are_all(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(item, kind) for item in values)


def _has_key(records: Any, *keys: str) -> bool:
    return _are_all(records, dict) and any(key in record for record in records for key in keys)


def _data_frame(document: Fields) -> list[Fields]:
    """The orients split, columns, index and list of DataFrame.to_json and to_dict."""
    values = list(document.values())
    if isinstance(document.get("columns"), list) and _are_all(document.get("data"), list):
        return [dict(zip(map(str, document["columns"]), row, strict=False)) for row in document["data"]]
    if _are_all(values, list) and len(set(map(len, values))) == 1 and len(values[0]) > 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if not _are_all(values, dict):
        return []
    if all(map(str.isdecimal, document)):
        return values
    rows = dict.fromkeys(row for column in values for row in column)
    is_regular = len(values) > 1 and all(value.keys() == rows.keys() for value in values)
    is_numbered = 2 * sum(map(str.isdecimal, rows)) > len(rows) and len(values) <= MOST_COLUMNS
    if is_numbered or (is_regular and len(rows) > len(values)):
        return [{name: own[row] for name, own in document.items() if row in own} for row in rows]
    return values if is_regular else []


def _messenger(chat: Fields) -> Iterator[Fields]:
    """Messenger and Instagram. Calls, shares and changes to the group have text that nobody wrote."""
    for message in chat["messages"]:
        text = message.get("content") or message.get("text")
        is_written = str(message.get("type", "text")).lower() in ("generic", "share", "text", "link", "media")
        is_notice = "call_duration" in message or message.get("isUnsent") or NOTICE.fullmatch(str(text))
        if text and is_written and not is_notice:
            yield {
                "date": _from_milliseconds(message.get("timestamp_ms") or message.get("timestamp")),
                "sender": _as_utf8(message.get("sender_name") or message.get("senderName")),
                "title": _as_utf8(chat.get("title") or chat.get("threadName")),
                "text": _as_utf8(text),
            }


def _from_milliseconds(stamp: Any) -> Any:
    try:
        return f"{datetime.fromtimestamp(float(stamp) / 1000, UTC):%Y-%m-%d %H:%M:%S}"
    except (TypeError, ValueError, OverflowError, OSError):
        return stamp


def _as_utf8(text: Any) -> Any:
    """Meta writes each byte of UTF-8 as a character of its own, except in exports of encrypted chats."""
    try:
        return text.encode("latin-1").decode() if isinstance(text, str) else text
    except UnicodeError:
        return text


def _telegram_chats(document: Fields) -> list[Fields]:
    lists: Iterator[Any] = (
        part.get("list") for key in ("chats", "left_chats") if isinstance(part := document.get(key), dict)
    )
    chats = [chat for chats in lists if _are_all(chats, dict) for chat in chats] or [document]
    return [chat for chat in chats if "type" in chat and _has_key(chat.get("messages"), "from", "actor")]


def _telegram(chat: Fields) -> Iterator[Fields]:
    for message in chat["messages"]:
        parts = message.get("text") or []  # a formatted message is a list of strings and objects
        pieces = parts if isinstance(parts, list) else [parts]
        text = "".join(str(part.get("text", "") if isinstance(part, dict) else part) for part in pieces)
        if text and message.get("type") != "service":
            yield {
                "date": message.get("date"),
                "sender": message.get("from"),
                "title": chat.get("name"),
                "text": text,
            }


def tweets_in(document: Any) -> list[Fields]:
    """Those of a file from Twitter's own archive."""
    entries = (entry.get("tweet", entry) for entry in records_in(document) if isinstance(entry, dict))
    return [
        {
            "date": mail_date(str(tweet.get("created_at", ""))),
            "id": tweet.get("id_str"),
            "lang": tweet.get("lang"),
            "reply_to": tweet.get("in_reply_to_screen_name"),
            "likes": tweet.get("favorite_count"),
            "retweets": tweet.get("retweet_count"),
            "text": tweet.get("full_text") or tweet.get("text"),
        }
        for tweet in entries
        if isinstance(tweet, dict) and "id_str" in tweet
    ]


def mail_date(written: str) -> str:
    """A date as mail and Twitter write it, in ISO form and in the sender's own time."""
    try:
        return f"{parsedate_to_datetime(written):%Y-%m-%d %H:%M:%S}"
    except (ValueError, OverflowError):
        return written
