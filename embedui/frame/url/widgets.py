"""Widgets whose values are the page's parameters. Labels may be messages."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import streamlit as st

from embedcore.errors import InputError
from embedcore.messages import msg
from embedui.frame import drafts, language, lazy_containers
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.streamlit_internals import in_popover
from embedui.frame.url.address import (
    MAX_IN_LINK,
    MAX_TEXT,
    Number,
    get,
    get_choice,
    get_number,
    parameters,
    put,
    typed_texts,
    url_state,
)

T = TypeVar("T")


def _key(name: str, value: object, labels: Mapping[Any, str] | None) -> str:
    """The widget's key, renewed whenever the old widget would report a stale value as a change.

    That happens in a closed popover, which receives no updates. It also happens once the chosen option is
    renamed or translated, because a list reports its choice by the label.
    """
    state = url_state()
    first = language.widget_key(f"{state.page}.{name}")
    key = state.renewed.get(first, first)
    is_stale = in_popover() and st.session_state.get(key, value) != value
    if labels:
        before, state.labels[first] = state.labels.get(first, labels), labels
        chosen = value if isinstance(value, list) else [value]
        is_stale |= any(before.get(option, labels.get(option)) != labels.get(option) for option in chosen)
    if is_stale:
        key = state.renewed[first] = f"{first}#{int(key.removeprefix(first)[1:] or 0) + 1}"
    return key


def _bind(
    name: str,
    value: object,
    resets: Iterable[str] = (),
    keeps: Mapping[str, object] | None = None,
    on_pick: Callable[[Any], None] | None = None,
    reruns: bool = True,
    labels: Mapping[Any, str] | None = None,
) -> dict[str, Any]:
    """A widget's key and callback. `resets` names the parameters that a change makes meaningless.

    `keeps` gives the present values of those whose default a change would alter.
    """
    others = {**dict.fromkeys(resets), **(keeps or {})}
    key = _key(name, value, labels)
    url_state().drawn.add(name)
    # The value is also each widget's default, which is all that a widget still loading in the browser gets.
    if st.session_state.get(key, value) != value:
        st.session_state[key] = value
    if not reruns:
        url_state().held[name] = key, value
        return {"key": key, "on_change": "ignore"}

    def changed() -> None:
        new = st.session_state[key]
        put(**others | {name: "|".join(new) if isinstance(new, list) else new})
        if on_pick:
            on_pick(new)

    return {"key": key, "on_change": changed}


def _draw(widget: Callable[..., Any], label: str, *arguments: Any, **options: Any) -> None:
    """Draw a widget with its label, help and placeholder translated."""
    if not lazy_containers.is_unopened():
        texts = {name: shown(options[name]) for name in ("help", "placeholder") if name in options}
        widget(shown(label), *arguments, **options | texts)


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
    _draw(
        st.selectbox,
        label,
        list(labels),
        list(labels).index(value),
        format_func=labels.__getitem__,
        **_bind(name, value, resets, on_pick=on_pick, labels=labels),
        **style,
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
    _draw(
        st.segmented_control,
        label,
        list(labels),
        default=value,
        required=True,
        format_func=lambda option: plain(labels[option]),
        **_bind(name, value, resets, keeps, reruns=reruns),
        **style,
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


def multiselect(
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
    labels = _labelled(options)
    _draw(
        st.multiselect,
        label,
        list(options),
        value,
        format_func=labels.__getitem__,
        max_selections=most,
        **_bind(name, value, on_pick=on_pick, labels=labels),
        **style,
    )
    return value


def number(
    label: str, name: str, default: Number, low: Number, high: float, resets: Iterable[str] = (), **style: Any
) -> Number:
    value = get_number(name, default, low, high)
    top = None if high == math.inf else type(default)(high)
    style = ({"format": "%g"} if isinstance(default, float) else {}) | style
    _draw(st.number_input, label, low, top, value, **_bind(name, value, resets), **style)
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
    _draw(st.slider, label, low, high, value, **_bind(name, value, resets), **style)
    return value


def select_slider(label: str, name: str, options: Mapping[T, str], default: T, **style: Any) -> T:
    """A slider along named values."""
    labels = _labelled(options)
    value = get_choice(name, labels, default)
    _draw(st.select_slider, label, list(labels), value, labels.__getitem__, **_bind(name, value), **style)
    return value


def toggle(label: str, name: str, default: bool = False, resets: Iterable[str] = (), **style: Any) -> bool:
    value = bool(get_number(name, int(default), 0, 1))
    _draw(st.toggle, label, value, wrap=True, **_bind(name, value, resets), **style)
    return value


def text(label: str, name: str, default: str = "", resets: Iterable[str] = (), **style: Any) -> str:
    """Text is never cut: the box keeps all of it, and says what becomes of a long one."""
    value = parameters().get(name, default)
    url_state().typed.add(name)
    widget: Any = st.text_area if "height" in style else st.text_input
    url_state().boxes[name] = value
    bound = _bind(name, value, resets, on_pick=lambda typed: typed_texts().update({name: typed}))
    _draw(widget, label, value, **bound, **style)
    if len(value) > MAX_IN_LINK and drafts.get(draft := f"{url_state().page}.{name}") != value:
        drafts.save(draft, value)
    if len(value) > MAX_TEXT:
        raise InputError(
            "This text has {length:,} characters, and the limit here is {limit:,}. Shorten it.",
            length=len(value),
            limit=MAX_TEXT,
        )
    if len(value) > MAX_IN_LINK:
        st.caption(
            tr(
                "This text is too long to fit in the page's address, so a link that you share will "
                "not include it."
            )
        )
    return value.strip()
