"""Taking markup out of text, and counting what went. Every line keeps its number."""

import html
import re
from collections import Counter
from collections.abc import Container, Mapping
from html.entities import html5

from embedcore.messages import msg_n
from embedcore.text.hyphens import HYPHENS, mend_broken_words
from embedcore.text.sentences import BREAK, SOFT_LINE_END

BLOCK_TAGS = re.compile(
    r"br|p|div|li|[uod]l|d[dt]|h[1-6r]|t(?:r|able|head|body)|blockquote|pre|title|body|html"
)
CELL_TAGS = re.compile(r"t[dh]|img")
INLINE_TAGS = re.compile(r"[abiu]|em|strong|span|font|su[bp]|code|small|big|center|cite|strike|tt|wbr")
VALUE = r"""=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)"""
# Words without a value are attributes only after one that has a value, so "a <b and c> d" stays.
TAG = re.compile(
    rf"<(?P<closes>/)?(?P<name>[a-zA-Z][\w:-]*+)(?P<valued>\s++[\w:-]++\s*+{VALUE}(?:\s++[\w:-]++(?:\s*+{VALUE})?)*+)?"
    r"\s*+(?P<empty>/)?>"
)
UNSEEN = re.compile(r"<!--(?:(?!<!--).)*?-->|<(script|style)\b[^<>]*>(?:(?!<\1).)*?</\1\s*>", re.S | re.I)
ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,31});")
LINK = re.compile(
    r"(?<![a-zA-Z0-9])(?:(?:https?|ftp)://|www\.(?=[\w-]+\.\w)|pic\.twitter\.com/)"
    r"""[^\s<>"\u3000-\u9fff\uff00-\uffef]*[^\s<>"\u3000-\u9fff\uff00-\uffef.,;:!?)\]'’”…]""",
    re.I,
)
SIGNS = re.compile(r"[&<\n\r]|://|www\.|WWW\.|pic\.twitter\.com/")  # all that `clean` looks for
# The brackets around a name in the People's Daily corpus come with its words' tags: [东北/s 大学/n]nt
PART_OF_SPEECH = re.compile(r"(?<!\S)\[?(\S+)/[^\s/]+(?!\S)")
LINE_ID = re.compile(r"^[ \t]*\d+(?:-\d+){2,}/m\b", re.M)


def may_need_cleaning(text: str) -> bool:
    return SIGNS.search(text) is not None


def clean(text: str, removed: Counter[str], compounds: Container[str] | None = None) -> str:
    """Each step first looks for a character that it needs, as most text has nothing to clean."""
    if "&" in text:
        text = ENTITY.sub(lambda found: _character(found, removed), text)
    if "<" in text:
        text = _without_tags(text, removed)
    if "://" in text or "www." in text or "WWW." in text or "pic.twitter.com/" in text:
        text, links = LINK.subn(" ", text)
        removed["links"] += links
    if "\n" in text and any(hyphen in text for hyphen in HYPHENS):
        text = mend_broken_words(text, removed, compounds)
    return text


def without_parts_of_speech(text: str, removed: Counter[str]) -> str:
    text, ids = LINE_ID.subn("", text)
    text, tags = PART_OF_SPEECH.subn(r"\1", text)
    removed.update(ids=ids, parts_of_speech=tags)
    return text


def looks_tagged(text: str) -> bool:
    tokens = text[:2000].split()
    if text.count("/", 0, 2000) <= 0.8 * len(tokens):
        return False
    return len(tokens) > 2 and sum(bool(re.search(r"./[a-zA-Z.,][^/]{0,9}$", t)) for t in tokens) > 0.8 * len(
        tokens
    )


def _character(entity: re.Match[str], removed: Counter[str]) -> str:
    name = entity[1]
    if name[0] != "#" and f"{name};" not in html5:
        if not entity[0].startswith("&amp;"):
            return entity[0]
        removed["entities"] += 1
        return f"&{name};"
    removed["entities"] += 1
    character = html.unescape(f"&{name};")
    return " " if character.isspace() else character


def _line_ends(text: str) -> str:
    return SOFT_LINE_END * text.count("\n")


def _without_tags(text: str, removed: Counter[str]) -> str:
    """A name in angle brackets, such as <unk>, is a tag only if HTML has it or something closes it."""
    closed = {name.lower() for name in re.findall(r"</([\w:-]+)\s*>", text)}

    def unseen(found: re.Match[str]) -> str:
        removed["tags"] += 1
        return " " + _line_ends(found[0])

    def replaced(tag: re.Match[str]) -> str:
        name = tag["name"].lower()
        if BLOCK_TAGS.fullmatch(name):
            gap = BREAK
        elif INLINE_TAGS.fullmatch(name):
            gap = ""
        elif CELL_TAGS.fullmatch(name) or name in closed or tag["valued"] or tag["empty"]:
            gap = " "
        else:
            return tag[0]
        removed["tags"] += 1
        return gap + _line_ends(tag[0])

    return TAG.sub(replaced, UNSEEN.sub(unseen, text))


def removals(removed: Mapping[str, int]) -> list[str]:
    """Each kind that went, with its amount."""
    count = Counter(removed)
    kinds = {
        "licence": msg_n(
            "{count:,} line of Project Gutenberg's header and licence",
            "{count:,} lines of Project Gutenberg's header and licence",
            count["licence"],
        ),
        "wrapper": msg_n(
            "{count:,} line around documents", "{count:,} lines around documents", count["wrapper"]
        ),
        "tags": msg_n("{count:,} HTML tag", "{count:,} HTML tags", count["tags"]),
        "entities": msg_n("{count:,} HTML entity", "{count:,} HTML entities", count["entities"]),
        "links": msg_n("{count:,} link", "{count:,} links", count["links"]),
        "hyphens": msg_n("{count:,} line-end hyphen", "{count:,} line-end hyphens", count["hyphens"]),
        "ids": msg_n("{count:,} line id", "{count:,} line ids", count["ids"]),
        "parts_of_speech": msg_n(
            "{count:,} part-of-speech tag", "{count:,} part-of-speech tags", count["parts_of_speech"]
        ),
        "stop_words": msg_n(
            "{count:,} use of a stop word", "{count:,} uses of stop words", count["stop_words"]
        ),
    }
    return [message for kind, message in kinds.items() if count[kind]]
