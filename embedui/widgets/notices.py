"""Notices that any page may show: replaced text, truncated vectors, an expired workspace and failed runs."""

import streamlit as st

from embedcore.messages import msg, msg_n
from embedcore.resources.cost import duration
from embedcore.resources.limits import limits
from embedcore.vectors.origin import FIRST_WORDS
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.lookup import POOL
from embedui.frame import toasts, url
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.session.run_manager import get_run_manager
from embedui.session.session_workspace import get_session

MAX_SHOWN = 60


def offer_replaced_text() -> None:
    """Offer to restore typed text. The bar is at the foot of the window, so nothing on the page moves."""
    if url.presenting() or not (displaced := url.replaced_texts()):
        return

    def dismiss() -> None:
        for name in displaced:
            url.typed_texts().pop(name, None)

    typed = " · ".join(" ".join(text.split()) for text in displaced.values())
    start = typed[:MAX_SHOWN] + "…" * (len(typed) > MAX_SHOWN)
    with st.bottom, st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(tr("Your text “{text}” was replaced.", text=plain(start)), width="stretch")
        st.button(tr("Put it back"), "text-back", on_click=url.put, kwargs=displaced, icon=":material/undo:")
        st.button(tr("Dismiss"), "text-dismiss", on_click=dismiss, type="tertiary")


def about_truncation(vectors: Vectors, name: str) -> str | None:
    if not (count := vectors.origin.settings.get(FIRST_WORDS)):
        return None
    if vectors.origin.subwords:
        return msg_n(
            "Only the **first word** of {name} is loaded. Any later word is built from n-grams.",
            "Only the **first {count:,} words** of {name} are loaded. Any later word is built from n-grams.",
            count,
            name=plain(name),
        )
    return msg_n(
        "Only the **first word** of {name} is loaded. Any later word is beyond this limit.",
        "Only the **first {count:,} words** of {name} are loaded. Any later word is beyond this limit.",
        count,
        name=plain(name),
    )


def note_truncation(vectors: Vectors, name: str) -> None:
    if note := about_truncation(vectors, name):
        st.markdown(shown(note))  # presenter mode would hide a caption


def note_truncated_vectors() -> None:
    """Say which of the imported vectors chosen on this page were only partly loaded."""
    chosen = {name for value in url.drawn_values() for name in value.split("|")}
    for item in get_session().workspace.items("vectors"):
        if item.id in chosen and item.about.get(FIRST_WORDS):
            note_truncation(get_session().workspace.load(item), item.name)


def about_expiry() -> str:
    return msg(
        "Your workspace was erased, because this server keeps an unused workspace for only {time}.",
        time=duration(limits().idle_seconds or 0),
    )


def about_retention() -> str:
    """Who can see an upload, and how long it is kept."""
    if seconds := limits().idle_seconds:
        return msg(
            "What you add is visible to you alone, and is kept for up to {time} after your last visit.",
            time=duration(seconds),
        )
    return msg("What you add is visible to you alone, and is kept until you remove it.")


def queue_workspace_toasts() -> None:
    workspace = get_session().workspace
    if POOL.has_expired(workspace.id):
        toasts.toast(about_expiry(), lasting=True)
    for run, trouble in get_run_manager().take_errors().items():
        if workspace.get(run) or url.get("run") != run:  # Train shows its own run's failure
            toasts.toast(trouble, lasting=True)
