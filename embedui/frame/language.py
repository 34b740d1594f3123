"""Text in the visitor's language. What is made at import, or in a job, stays a `Message` until shown."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar

from streamlit.runtime.scriptrunner import get_script_run_ctx

from embedcore import messages
from embedcore.messages import Message
from embedui.frame import tab

T = TypeVar("T")
DEFAULT = "en"
_away_from_the_page: ContextVar[str] = ContextVar("language", default=DEFAULT)


def current() -> str:
    if get_script_run_ctx(suppress_warning=True) is None:
        return _away_from_the_page.get()
    return tab.kept("language", lambda: DEFAULT)


def shown(value: T) -> T | str:
    """A message, translated. Anything else, such as a visitor's word, stays as it is."""
    if not isinstance(value, Message):
        return value
    language = current()
    return str(value) if language == DEFAULT else value.translated(messages.catalogue(language))


def all_shown(value: Any) -> Any:
    """`shown`, all through dictionaries and lists."""
    if isinstance(value, dict):
        return {shown(key): all_shown(item) for key, item in value.items()}
    if isinstance(value, list | tuple) and not set(map(type, value)) <= {int, float, str}:
        return [all_shown(item) for item in value]
    return shown(value)


def tr(template: str, /, **values: Any) -> str:
    """`msg`, translated at once."""
    return shown(Message(template, None, values))


def tr_n(singular: str, plural: str, count: int, /, **values: Any) -> str:
    """`msg_n`, translated at once."""
    return shown(Message(singular, plural, {"count": count, **values}))


def in_this_language(function: Callable[[], T]) -> Callable[[], T]:
    """For a download's content, which is made later, where the visitor is not known."""
    language = current()

    def later() -> T:
        token = _away_from_the_page.set(language)
        try:
            return function()
        finally:
            _away_from_the_page.reset(token)

    return later
