"""URL parameters: those of the open page, and the last ones of every other page.

Only what the visitor chose is stored, as text; a default may therefore depend on other choices. A value that
does not parse, or is out of range, reads as the default. The URL holds ids, never labels.
"""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

import streamlit as st

from embedui.frame import drafts, language, tab_state
from embedui.frame.streamlit_internals import went_back

T = TypeVar("T")
Number = TypeVar("Number", int, float)
ECHO_SECONDS = 3  # a quick second click can still carry the URL from before the first
MAX_TEXT = 50_000
MAX_IN_LINK = 6000  # longer text is a draft, as servers refuse a very long address
DRAFTED = "long"  # the parameter that names such texts
LONG_WORD = 16
CARRIED = ("lecture", "stop", "present", "notes")  # these go with the visitor from page to page


@dataclass
class UrlState:
    page: str = ""
    chosen: dict[str, dict[str, str]] = field(default_factory=dict)  # by page
    replaced: list[tuple[float, dict[str, str]]] = field(default_factory=list)  # recent URLs of our own
    published: dict[str, str] = field(default_factory=dict)
    typed: set[str] = field(default_factory=set)  # the parameters of text boxes
    renewed: dict[str, str] = field(default_factory=dict)  # the present keys of widgets that were replaced
    bare: dict[str, dict[str, str]] = field(default_factory=dict)  # what each page's bare address became
    drawn: set[str] = field(default_factory=set)  # the parameters with a widget in this run
    held: dict[str, tuple[str, object]] = field(default_factory=dict)  # see `_read_silent_widgets`
    labels: dict[str, Mapping[Any, str]] = field(default_factory=dict)  # each list's, as last drawn
    written: dict[str, dict[str, str]] = field(default_factory=dict)  # the last typed texts, by page
    boxes: dict[str, str] = field(default_factory=dict)  # what each text box of this run holds


def url_state() -> UrlState:
    return tab_state.get_or_create("url", UrlState)


def page() -> str:
    return url_state().page


def parameters() -> dict[str, str]:
    state = url_state()
    _read_silent_widgets(state)
    return state.chosen.setdefault(state.page, {})


def _read_silent_widgets(state: UrlState) -> None:
    """Copy in the values of widgets that start no rerun. They have no callback to do it.

    `held` has each one's key and last known value. After Back, the URL takes precedence.
    """
    for name, (key, known) in list(state.held.items()):
        if (value := st.session_state.get(key, known)) != known:
            state.held[name] = key, value
            if not went_back():
                state.chosen[state.page][name] = str(value)


def _carried() -> dict[str, str]:
    return {name: value for name, value in parameters().items() if name in CARRIED}


def page_parameters() -> dict[str, str]:
    return {name: value for name, value in parameters().items() if name not in CARRIED}


def drawn_values() -> list[str]:
    """The values chosen for the widgets that this run has drawn."""
    return [value for name, value in parameters().items() if name in url_state().drawn]


def typed_texts() -> dict[str, str]:
    return url_state().written.setdefault(page(), {})


def replaced_texts() -> dict[str, str]:
    """Text typed in the boxes on screen that an example or a link has since replaced.

    A single word that another replaced, as by a click on the map, is not worth offering back.
    """
    boxes = url_state().boxes
    return {
        name: typed
        for name, typed in typed_texts().items()
        if typed.strip() and typed != boxes.get(name, typed)
        if name not in parameters() or not typed.strip().isalpha() or len(typed) > LONG_WORD
    }


def presenting() -> bool:
    return get("present") == "1"


def prepare(page: str, values: Mapping[str, object]) -> dict[str, str]:
    """Give a page exactly these parameters, and return them for the link that opens it."""
    state, carried = url_state(), _carried()
    state.page, state.chosen[page], state.held = page, carried, {}
    put(**values)
    return parameters() | language.link_parameters()


def read_address(page: str) -> Literal["bare", "link"] | None:
    """Read the URL, if a link or the browser's Back button set it.

    Returns "bare" for a URL without parameters, "link" for any other, and None for a plain rerun.
    """
    state, incoming = url_state(), st.query_params.to_dict()
    incoming.pop(language.PARAMETER, None)  # it chooses no data, so an address with no more is bare
    _read_silent_widgets(state)
    state.replaced = [entry for entry in state.replaced if time.monotonic() - entry[0] < ECHO_SECONDS]
    own = [state.published, *(query for _, query in state.replaced)]
    if {} in own:  # Streamlit then reads the address bar, where the browser has written what it holds
        own.append({name: str(value) for name, (_, value) in state.held.items()})
    arrived = page != state.page or incoming not in own or (incoming != state.published and went_back())
    is_back_at_bare = arrived and not incoming and went_back() and page in state.bare
    given = _with_long_texts(page, incoming)
    if not state.page and "stop" not in incoming:  # a reload brings back what was typed
        state.written[page] = dict(given)
    if is_back_at_bare:
        state.chosen[page] = dict(state.bare[page])
    elif page != state.page:
        carried, kept = _carried(), state.chosen.get(page, {})
        if "stop" in incoming:  # an address that names a step and no lecture means the first
            carried.pop("lecture", None)
        state.chosen[page] = carried | (given or {k: v for k, v in kept.items() if k not in CARRIED})
    elif arrived:
        state.chosen[page] = given
    state.page, state.published, state.drawn, state.held, state.boxes = page, incoming, set(), {}, {}
    return None if not arrived else "link" if incoming or is_back_at_bare else "bare"


def _with_long_texts(page: str, incoming: dict[str, str]) -> dict[str, str]:
    given = dict(incoming)
    for name in given.pop(DRAFTED, "").split():
        if text := drafts.get(f"{page}.{name}"):
            given[name] = text
            url_state().typed.add(name)
    return given


def remember_as_bare() -> None:
    """Record the present parameters as those that Back to the page's bare URL restores."""
    url_state().bare[page()] = page_parameters()


def reset() -> None:
    """Have the next run take the URL as if it had just been opened."""
    tab_state.forget("url")


def publish() -> None:
    """Write the parameters into the browser's address bar."""
    state, lang = url_state(), language.link_parameters()
    linked = {
        name: value
        for name, value in parameters().items()
        if len(value) <= MAX_IN_LINK or name not in state.typed
    }
    if long := [name for name in parameters() if name not in linked]:
        linked[DRAFTED] = " ".join(long)
    if linked != state.published:
        state.replaced.append((time.monotonic(), state.published))
        state.published = linked
        st.query_params.from_dict(linked | lang)
    elif lang.get(language.PARAMETER) != st.query_params.get(language.PARAMETER) and not went_back():
        st.query_params.from_dict(linked | lang)


def as_parameter(value: object) -> str | None:
    return None if value is None else str(int(value) if isinstance(value, bool) else value)


def put(**values: object) -> None:
    """Set parameters, as from a button's callback. None goes back to the default."""
    for name, value in values.items():
        if (text := as_parameter(value)) is None:
            parameters().pop(name, None)
        else:
            parameters()[name] = text


def forget(is_gone: Callable[[str], bool]) -> None:
    """On every page, reset the parameters that hold the id of something removed."""
    for chosen in (*url_state().chosen.values(), *url_state().bare.values()):
        for name in [name for name, value in chosen.items() if any(map(is_gone, value.split("|")))]:
            del chosen[name]


def get(name: str, default: str = "") -> str:
    return parameters().get(name, default)[:MAX_TEXT]


def get_number(name: str, default: Number, low: float, high: float) -> Number:
    try:
        value = type(default)(get(name))
    except ValueError:
        return default
    return value if low <= value <= high and abs(value) < 1e300 else default


def get_choice(name: str, options: Iterable[T], default: T) -> T:
    return next((option for option in options if str(option) == parameters().get(name)), default)
