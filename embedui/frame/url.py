"""Widgets whose values live in the page's URL, and survive a change of page.

Only what the visitor chose is stored, as text; a default may therefore depend on other choices. A value that
does not parse, or is out of range, reads as the default. The URL holds ids, never labels. Labels may be
messages.
"""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

import streamlit as st
from streamlit.delta_generator_singletons import get_last_dg_added_to_context_stack
from streamlit.runtime.scriptrunner import get_script_run_ctx

from embedcore.errors import InputError
from embedcore.messages import msg
from embedui.frame.language import shown, tr
from embedui.frame.literal import plain

T = TypeVar("T")
Number = TypeVar("Number", int, float)
ECHO_SECONDS = 3  # a quick second click can still carry the URL from before the first
MAX_TEXT = 50_000
MAX_IN_LINK = 6000  # longer text stays in the tab, as servers refuse a very long address
CARRIED = ("lecture", "stop", "present", "notes")  # these go with the visitor from page to page


@dataclass
class _State:
    page: str = ""
    chosen: dict[str, dict[str, str]] = field(default_factory=dict)  # by page
    replaced: list[tuple[float, dict[str, str]]] = field(default_factory=list)  # recent URLs of our own
    published: dict[str, str] = field(default_factory=dict)
    typed: set[str] = field(default_factory=set)  # the parameters of text boxes
    renewed: dict[str, str] = field(default_factory=dict)  # the present keys of widgets that were replaced
    bare: dict[str, dict[str, str]] = field(default_factory=dict)  # what each page's bare address became
    drawn: set[str] = field(default_factory=set)  # the parameters with a widget in this run
    held: dict[str, tuple[str, object]] = field(default_factory=dict)  # see `_take_held`


def _state() -> _State:
    return st.session_state.setdefault("url", _State())


def page() -> str:
    return _state().page


def parameters() -> dict[str, str]:
    state = _state()
    _take_held(state)
    return state.chosen.setdefault(state.page, {})


def _take_held(state: _State) -> None:
    """A widget that starts no rerun has no callback, and other widgets' callbacks must see its value.

    `held` has each one's key, and the value that it had when last heard of. After Back, the URL counts.
    """
    for name, (key, known) in list(state.held.items()):
        if (value := st.session_state.get(key, known)) != known:
            state.held[name] = key, value
            if not _went_back():
                state.chosen[state.page][name] = str(value)


def _carried() -> dict[str, str]:
    return {name: value for name, value in parameters().items() if name in CARRIED}


def chosen_here() -> dict[str, str]:
    return {name: value for name, value in parameters().items() if name not in CARRIED}


def on_screen() -> list[str]:
    """The values chosen for the widgets that this run has drawn."""
    return [value for name, value in parameters().items() if name in _state().drawn]


def presenting() -> bool:
    return get("present") == "1"


def prepare(page: str, values: Mapping[str, object]) -> dict[str, str]:
    """Give a page exactly these parameters, and return them for the link that opens it."""
    state, carried = _state(), _carried()
    state.page, state.chosen[page], state.held = page, carried, {}
    put(**values)
    return dict(parameters())


def _went_back() -> bool:
    """Whether Back or Forward began this run. Its URL is then no echo, however recently it was ours."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def arrive(page: str) -> Literal["bare", "link"] | None:
    """Take up the URL, if a link or the browser's Back button set it. None means that the page stays."""
    state, incoming = _state(), st.query_params.to_dict()
    _take_held(state)
    state.replaced = [entry for entry in state.replaced if time.monotonic() - entry[0] < ECHO_SECONDS]
    own = [state.published, *(query for _, query in state.replaced)]
    arrived = page != state.page or incoming not in own or (incoming != state.published and _went_back())
    is_back_at_bare = arrived and not incoming and _went_back() and page in state.bare
    if is_back_at_bare:
        state.chosen[page] = dict(state.bare[page])
    elif page != state.page:
        carried, kept = _carried(), state.chosen.get(page, {})
        if "stop" in incoming:  # an address that names a stop and no lecture means the first
            carried.pop("lecture", None)
        state.chosen[page] = carried | (incoming or {k: v for k, v in kept.items() if k not in CARRIED})
    elif arrived:
        state.chosen[page] = dict(incoming)
    state.page, state.published, state.drawn, state.held = page, incoming, set(), {}
    return None if not arrived else "link" if incoming or is_back_at_bare else "bare"


def remember_as_bare() -> None:
    """Back to the page's bare address then shows what it shows now."""
    _state().bare[page()] = chosen_here()


def arrive_again() -> None:
    """Have the next run take the URL as if it had just been opened."""
    st.session_state.pop("url", None)


def publish() -> None:
    state = _state()
    linked = {
        name: value
        for name, value in parameters().items()
        if len(value) <= MAX_IN_LINK or name not in state.typed
    }
    if linked != state.published:
        state.replaced.append((time.monotonic(), state.published))
        state.published = linked
        st.query_params.from_dict(state.published)


def put(**values: object) -> None:
    """Set parameters, as from a button's callback. None goes back to the default."""
    for name, value in values.items():
        if value is None:
            parameters().pop(name, None)
        else:
            parameters()[name] = str(int(value) if isinstance(value, bool) else value)


def forget(is_gone: Callable[[str], bool]) -> None:
    """On every page, a control that has chosen an id which is gone goes back to its default."""
    for chosen in (*_state().chosen.values(), *_state().bare.values()):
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


def _in_popover() -> bool:
    block = get_last_dg_added_to_context_stack()
    return block is not None and "popover" in block._ancestor_block_types


def _key(name: str, value: object) -> str:
    """A widget in a closed popover hears of no new value, and would send its old one back as a change.

    So when the page changes the value of one, a new widget takes its place.
    """
    state = _state()
    first = f"{state.page}.{name}"
    if not _in_popover():
        return first
    key = state.renewed.get(first, first)
    if st.session_state.get(key, value) != value:
        key = state.renewed[first] = f"{first}#{int(key.partition('#')[2] or 0) + 1}"
    return key


def _bind(
    name: str,
    value: object,
    resets: Iterable[str] = (),
    keeps: Mapping[str, object] | None = None,
    on_pick: Callable[[Any], None] | None = None,
    reruns: bool = True,
) -> dict[str, Any]:
    """A widget's key and callback. `resets` names the parameters that a change makes meaningless.

    `keeps` gives the present values of those whose default a change would alter.
    """
    others = {**dict.fromkeys(resets), **(keeps or {})}
    key = _key(name, value)
    _state().drawn.add(name)
    # The value is also each widget's default, which is all that a widget still loading in the browser gets.
    if st.session_state.get(key, value) != value:
        st.session_state[key] = value
    if not reruns:
        _state().held[name] = key, value
        return {"key": key, "on_change": "ignore"}

    def changed() -> None:
        new = st.session_state[key]
        put(**others | {name: "|".join(new) if isinstance(new, list) else new})
        if on_pick:
            on_pick(new)

    return {"key": key, "on_change": changed}


def _styled(style: Mapping[str, Any]) -> dict[str, Any]:
    """A widget's other arguments, with its help and placeholder translated."""
    return {name: shown(value) for name, value in style.items()}


def _labelled(options: Iterable[T] | Mapping[T, str]) -> dict[T, str]:
    if isinstance(options, Mapping):
        return {option: shown(label) for option, label in options.items()}
    return {option: str(option) for option in options}


def select(
    label: str,
    name: str,
    options: Iterable[T] | Mapping[T, str],
    default: T | None = None,
    resets: Iterable[str] = (),
    on_pick: Callable[[T], None] | None = None,
    **style: Any,
) -> T:
    """A drop-down list. `options` may map ids to labels."""
    labels = _labelled(options)
    value = get_choice(name, labels, next(iter(labels)) if default is None else default)
    st.selectbox(
        shown(label),
        list(labels),
        list(labels).index(value),
        format_func=labels.__getitem__,
        **_bind(name, value, resets, on_pick=on_pick),
        **_styled(style),
    )
    return value


def switch(
    label: str,
    name: str,
    options: Iterable[T] | Mapping[T, str],
    default: T | None = None,
    resets: Iterable[str] = (),
    keeps: Mapping[str, object] | None = None,
    reruns: bool = True,
    **style: Any,
) -> T:
    """A row of buttons, one of them pressed. Unless it `reruns`, the browser must act on the choice."""
    labels = _labelled(options)
    value = get_choice(name, labels, next(iter(labels)) if default is None else default)
    st.segmented_control(
        shown(label),
        list(labels),
        default=value,
        required=True,
        format_func=lambda option: plain(labels[option]),
        **_bind(name, value, resets, keeps, reruns=reruns),
        **_styled(style),
    )
    return value


def tabs(
    options: Mapping[str, str],
    name: str = "view",
    resets: Iterable[str] = (),
    keeps: Mapping[str, object] | None = None,
) -> str:
    """Which part of the page to draw. Unlike st.tabs, the other parts cost nothing."""
    with st.container(key=f"tabs-{name}"):
        return switch(
            msg("Part of the page"), name, options, resets=resets, keeps=keeps, label_visibility="collapsed"
        )


def several(
    label: str,
    name: str,
    options: Mapping[str, str],
    default: Iterable[str],
    most: int,
    on_pick: Callable[[list[str]], None] | None = None,
    **style: Any,
) -> list[str]:
    """A choice of up to `most` ids, which must not hold "|"."""
    given = [option for option in dict.fromkeys(get(name).split("|")) if option in options][:most]
    value = given if given or get(name, "unset") == "" else list(default)
    st.multiselect(
        shown(label),
        list(options),
        value,
        format_func=_labelled(options).__getitem__,
        max_selections=most,
        **_bind(name, value, on_pick=on_pick),
        **_styled(style),
    )
    return value


def number(
    label: str, name: str, default: Number, low: Number, high: float, resets: Iterable[str] = (), **style: Any
) -> Number:
    value = get_number(name, default, low, high)
    top = None if high == math.inf else type(default)(high)
    style = ({"format": "%g"} if isinstance(default, float) else {}) | style
    st.number_input(shown(label), low, top, value, **_bind(name, value, resets), **_styled(style))
    return value


def slider(
    label: str,
    name: str,
    default: Number,
    low: Number,
    high: Number,
    resets: Iterable[str] = (),
    **style: Any,
) -> Number:
    value = get_number(name, default, low, high)
    st.slider(shown(label), low, high, value, **_bind(name, value, resets), **_styled(style))
    return value


def toggle(label: str, name: str, default: bool = False, resets: Iterable[str] = (), **style: Any) -> bool:
    value = bool(get_number(name, int(default), 0, 1))
    st.toggle(shown(label), value, **_bind(name, value, resets), **_styled(style))
    return value


def text(label: str, name: str, default: str = "", resets: Iterable[str] = (), **style: Any) -> str:
    """Text is never cut: the box keeps all of it, and says what becomes of a long one."""
    value = parameters().get(name, default)
    _state().typed.add(name)
    widget: Any = st.text_area if "height" in style else st.text_input
    widget(shown(label), value, **_bind(name, value, resets), **_styled(style))
    if len(value) > MAX_TEXT:
        raise InputError(
            "This text has {length:,} characters, and the limit here is {limit:,}. Shorten it.",
            length=len(value),
            limit=MAX_TEXT,
        )
    if len(value) > MAX_IN_LINK:
        st.caption(
            tr("This text is too long for the page's address, so a link or a reload will not keep it.")
        )
    return value.strip()
