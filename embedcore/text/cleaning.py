"""Removing markup, links and line-end hyphens, and counting them. Every line keeps its number."""

import html
import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping
from functools import lru_cache
from html.entities import html5

from embedcore.messages import msg_n
from embedcore.text.sentences import BREAK, SOFT_LINE_END

HYPHENS = "-\u00ad\u2010"
BROKEN_WORD = re.compile(rf"[{HYPHENS}](?<=[^\W\d_].)[ \t]*+(?:\r\n?|\n)[ \t]*+([^\W\d_]+)(\S*)")
# A pattern that starts with one fixed character is found several times faster. These are for UTF-8.
MAY_BREAK_A_WORD = [
    re.compile(end + rb"(?:(?<=[-\xad\x90].)|(?<=[-\xad\x90 \t][ \t].))", re.DOTALL) for end in (b"\n", b"\r")
]
AT_A_LINE_END = {hyphen: re.compile(rf"{hyphen}[ \t]*+[\r\n]") for hyphen in HYPHENS}
COMPOUND = re.compile(r"[-\u2010](?<=[^\W\d_].)([^\W\d_]+)")
LETTERS = re.compile(r"[^\W\d_]+")
LONGEST_HALF = 40
SHORTEST_OWN_WORD = 3  # "in", "be" and "to" also start many longer words


def find_compounds(texts: Callable[[], Iterable[str]]) -> frozenset[str] | None:
    """The broken words that keep their hyphen, by the rest of the text. None if no word is broken.

    One does if the text has it hyphenated as often as whole, or never whole but both halves as words.
    """
    broken = Counter(_halves(found) for text in texts() for found in BROKEN_WORD.finditer(text))
    if not broken:
        return None
    wanted = {word for first, second in broken for word in (first, second, first + second)}
    words: Counter[str] = Counter()
    hyphenated: Counter[tuple[str, str]] = Counter()
    for text in map(str.lower, texts()):
        words.update(filter(wanted.__contains__, LETTERS.findall(text)))
        hyphenated.update(filter(broken.__contains__, map(_halves, COMPOUND.finditer(text))))
    for (first, second), count in broken.items():
        words[first] -= count
        words[second] -= count

    def is_compound(first: str, second: str) -> bool:
        if whole := max(words[first + second], 0):
            return hyphenated[first, second] >= whole
        are_words = all(len(half) >= SHORTEST_OWN_WORD and words[half] > 0 for half in (first, second))
        return are_words or hyphenated[first, second] > 0

    return frozenset("-".join(halves) for halves in broken if is_compound(*halves))


def dehyphenate(text: str, removed: Counter[str], compounds: Container[str] | None) -> str:
    """The hyphen stays before a capital, and in `compounds`. Without those, this text alone tells them."""
    kept = (find_compounds(lambda: [text]) or ()) if compounds is None else compounds

    def mended(broken: re.Match[str]) -> str:
        rest = broken[1] + broken[2]
        if broken[1][0].isupper() or (broken[0][0] != "\u00ad" and "-".join(_halves(broken)) in kept):
            return f"-{rest}{SOFT_LINE_END}"
        if not broken[1][0].islower():  # a script without case, where the mark is a dash
            return broken[0]
        removed["hyphens"] += 1
        return rest + SOFT_LINE_END

    return BROKEN_WORD.sub(mended, text)


def _halves(found: re.Match[str]) -> tuple[str, str]:
    backwards = found.string[max(found.start() - LONGEST_HALF, 0) : found.start()][::-1]
    first = LETTERS.match(backwards)
    return first[0][::-1].lower() if first else "", found[1].lower()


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
CLOSING_TAG = re.compile(r"</([\w:-]+)\s*>")
UNSEEN = re.compile(r"<!--(?:(?!<!--).)*?-->|<(script|style)\b[^<>]*>(?:(?!<\1).)*?</\1\s*>", re.S | re.I)
ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,31});")
LINK = re.compile(
    r"(?<![a-zA-Z0-9])(?:(?:https?|ftp)://|www\.(?=[\w-]+\.\w)|pic\.twitter\.com/)"
    r"""[^\s<>"\u3000-\u9fff\uff00-\uffef]*[^\s<>"\u3000-\u9fff\uff00-\uffef.,;:!?)\]'’”…]""",
    re.I,
)
SIGNS = ("&", "<", "\n", "\r", "://", "www.", "WWW.", "pic.twitter.com/")  # all that `clean` looks for
ANY_SIGN = re.compile("|".join(map(re.escape, SIGNS)))
# The brackets around a name in the People's Daily corpus come with its words' tags: [东北/s 大学/n]nt.
# Later editions write ]/nt, nest such names, and give some words their pinyin: 为{wei4}/p.
PART_OF_SPEECH = re.compile(
    r"(?<!\S)\[{0,4}(\S+?)(?:\{[a-z]{1,30}\d\})?/[^\s/\]]++(?:\]/?[a-zA-Z\d]*+){0,4}(?!\S)"
)
LINE_ID = re.compile(r"^[ \t]*\d+(?:-\d+){2,}/m\b", re.M)


def may_need_cleaning(text: str) -> bool:
    return ANY_SIGN.search(text) is not None


def clean(text: str, removed: Counter[str], compounds: Container[str] | None = None) -> str:
    """Each step first looks for a character that it needs, as most text has nothing to clean."""
    if "&" in text:
        text = ENTITY.sub(lambda found: _character(found, removed), text)
    if "<" in text:
        text = _without_tags(text, removed)
    if "://" in text or "www." in text or "WWW." in text or "pic.twitter.com/" in text:
        text, links = LINK.subn(" ", text)
        removed["links"] += links
    for hyphen, at_a_line_end in AT_A_LINE_END.items() if "\n" in text else ():
        if hyphen in text and at_a_line_end.search(text):
            return dehyphenate(text, removed, compounds)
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
    return _named_character(name)


@lru_cache(maxsize=256)
def _named_character(name: str) -> str:
    character = html.unescape(f"&{name};")
    return " " if character.isspace() else character


def _line_ends(text: str) -> str:
    return SOFT_LINE_END * text.count("\n")


def _without_tags(text: str, removed: Counter[str]) -> str:
    """A name in angle brackets, such as <unk>, is a tag only if HTML has it or something closes it."""
    closed = {name.lower() for name in CLOSING_TAG.findall(text)} if "</" in text else set()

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

    return TAG.sub(replaced, UNSEEN.sub(unseen, text) if closed or "<!--" in text else text)


def describe_removed(removed: Mapping[str, int]) -> list[str]:
    """Each kind that went, with its amount."""
    count = Counter(removed)
    kinds = {
        "licence": msg_n(
            "{count:,} line of Project Gutenberg's header and licence",
            "{count:,} lines of Project Gutenberg's header and licence",
            count["licence"],
        ),
        "wrapper": msg_n("{count:,} <doc> marker line", "{count:,} <doc> marker lines", count["wrapper"]),
        "tags": msg_n("{count:,} HTML tag", "{count:,} HTML tags", count["tags"]),
        "entities": msg_n("{count:,} HTML entity", "{count:,} HTML entities", count["entities"]),
        "links": msg_n("{count:,} link", "{count:,} links", count["links"]),
        "hyphens": msg_n("{count:,} line-end hyphen", "{count:,} line-end hyphens", count["hyphens"]),
        "ids": msg_n("{count:,} line id", "{count:,} line ids", count["ids"]),
        "parts_of_speech": msg_n(
            "{count:,} part-of-speech tag", "{count:,} part-of-speech tags", count["parts_of_speech"]
        ),
        "stop_words": msg_n("{count:,} stop-word token", "{count:,} stop-word tokens", count["stop_words"]),
    }
    return [message for kind, message in kinds.items() if count[kind]]
