"""Text in the visitor's language. What is made at import, or in a job, stays a `Message` until shown."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar

import streamlit as st

from embedcore import messages
from embedcore.messages import Message
from embedui.frame import tab_state
from embedui.frame.streamlit_internals import in_script

T = TypeVar("T")
DEFAULT = "en"
NAMES = {"en": "English", "zh": "中文"}  # not translated
PARAMETER = "lang"
_outside_script: ContextVar[str] = ContextVar("language", default=DEFAULT)


def current() -> str:
    if not in_script():
        return _outside_script.get()
    return tab_state.get_or_create("language", _browser_language)


def known(tag: str | None) -> str | None:
    """The supported language of a tag, such as zh for zh-CN."""
    return name if (name := (tag or "").lower().replace("_", "-").partition("-")[0]) in NAMES else None


def _browser_language() -> str:
    return known(st.context.locale) or DEFAULT


def choose(language: str) -> None:
    """Set the tab's language. The `lang` now in the URL no longer overrides it."""
    tab_state.forget("language")
    tab_state.get_or_create("language", lambda: language)
    st.session_state["language-given"] = known(st.query_params.get(PARAMETER))


def read_address(went_back: bool) -> None:
    """Use the URL's language only if it has changed: a quick second click may still carry the old one."""
    given = known(st.query_params.get(PARAMETER))
    if went_back or (given and given != st.session_state.get("language-given")):
        choose(given or _browser_language())
    st.session_state["language-given"] = given


def link_parameters() -> dict[str, str]:
    """The `lang` parameter for links. English in an English browser needs none."""
    is_default = current() == DEFAULT == tab_state.get_or_create("browser-language", _browser_language)
    return {} if is_default or current() not in NAMES else {PARAMETER: current()}


def widget_key(key: str) -> str:
    return key if current() == DEFAULT else f"{key}#{current()}"


def shown(value: T) -> T | str:
    """A message, translated. Anything else, such as a visitor's word, stays as it is."""
    if not isinstance(value, Message):
        return value
    language = current()
    if language == DEFAULT and not value.differs_on_page:
        return str(value)
    return value.translated(messages.catalogue(language))


def all_shown(value: Any) -> Any:
    """`shown`, applied recursively to dicts and lists."""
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
    """Bind the visitor's language to a function that runs later on another thread, as for a download."""
    language = current()

    def later() -> T:
        token = _outside_script.set(language)
        try:
            return function()
        finally:
            _outside_script.reset(token)

    return later
