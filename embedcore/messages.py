"""Text for people. It reads as English, and keeps its template so that it can be shown in another language.

Results and errors are shared between visitors, so they hold messages, and only the page translates.
"""

import gettext
import re
import string
from collections.abc import Mapping
from functools import cache, reduce
from pathlib import Path
from typing import Any, Self

DOMAIN = "embedcore"
LOCALES = Path(__file__).with_name("locale")
ENGLISH = gettext.NullTranslations()
_OPTION, _ID = "the option {name}", "{id}"  # not translated
_ON_PAGE = {_OPTION: "“{label}”", _ID: "{title}"}  # not translated
DECIMALS = re.compile(r"(\+?)(,?\.\d+[f%])")


class Message(str):
    """Placeholders are named, as for `str.format`. A value may be another message, or a list.

    `{label:lower}` puts a label into the middle of a sentence.
    """

    template: str
    plural: str | None  # chosen by the value `count`
    values: Mapping[str, Any]
    differs_on_page: bool  # even in English, as it holds an option or an id

    def __new__(cls, template: str, plural: str | None, values: Mapping[str, Any]) -> Self:
        message = super().__new__(cls, _written(None, template, plural, values))
        message.template = template
        message.plural = plural
        message.values = values
        message.differs_on_page = template in _ON_PAGE or any(map(_differs_on_page, values.values()))
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.template, self.plural, self.values)

    def translated(self, translations: gettext.NullTranslations) -> str:
        """As a page shows it."""
        template = _ON_PAGE.get(self.template, self.template)
        return _written(translations, template, self.plural, self.values)


def _differs_on_page(value: object) -> bool:
    if isinstance(value, list):
        return any(map(_differs_on_page, value))
    return isinstance(value, Message) and value.differs_on_page


class _Filler(string.Formatter):
    def __init__(self, translations: gettext.NullTranslations | None) -> None:
        self.translations = translations

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if isinstance(value, Message):
            value = value.translated(self.translations) if self.translations else str(value)
        elif isinstance(value, list) and conversion is None:
            value = self.convert_field(SEPARATOR, None).join(str(self.convert_field(v, None)) for v in value)
        return super().convert_field(value, conversion)

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "lower":
            return re.sub(r"\b[A-Z](?![A-Z])", lambda capital: capital[0].lower(), str(value))  # not PMI
        if decimals := DECIMALS.fullmatch(format_spec):
            format_spec = f"{decimals[1]}z{decimals[2]}"  # what rounds to zero has no minus sign
        return format(value, format_spec)


def _written(
    translations: gettext.NullTranslations | None,
    template: str,
    plural: str | None,
    values: Mapping[str, Any],
) -> str:
    """With no translations, it is the library's own English."""
    if plural is not None:
        template = (translations or ENGLISH).ngettext(template, plural, int(values["count"]))
    elif template and translations:
        template = translations.gettext(template)
    return _Filler(translations).vformat(template, (), values) if values else template


def msg(template: str, /, **values: Any) -> Message:
    """With no values, the template stands as it is, braces and all."""
    return Message(template, None, values)


def msg_n(singular: str, plural: str, count: int, /, **values: Any) -> Message:
    """Both forms may use the placeholder `count`."""
    return Message(singular, plural, {"count": count, **values})


def option(name: str, label: str) -> Message:
    """A value for a message that tells what to set: an argument or flag, which on a page is a control.

    >>> print(msg("Set {encoding}.", encoding=option("encoding", msg("Encoding"))))
    Set the option encoding.
    """
    return Message(_OPTION, None, {"name": name, "label": label})


def titled(name: str, title: str) -> Message:
    """An id, such as a built-in corpus's. It equals the id everywhere, and a page shows its title.

    >>> titled("brown", msg("Brown Corpus"))
    'brown'
    """
    return Message(_ID, None, {"id": name, "title": title})


SEPARATOR = msg(", ")


def sentences(*parts: str | None) -> str:
    """Whole sentences, one after another. Empty ones are left out."""
    given = [part for part in parts if part]
    return reduce(lambda first, second: msg("{first} {second}", first=first, second=second), given or [""])


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    """English, for a language that has no catalogue."""
    return gettext.translation(DOMAIN, LOCALES, [language], fallback=True)
