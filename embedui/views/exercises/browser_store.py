"""Texts that the visitor's browser keeps, so that they outlast a server that sleeps or is wiped."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from embedui.frame import components

RECONNECTING = Path(__file__).with_name("reconnecting.js").read_text("utf-8")
SCRIPT = RECONNECTING + Path(__file__).with_name("browser_store.js").read_text("utf-8")
MAX_ENTRIES, MAX_LENGTH = 200, 5000


@dataclass
class BrowserStore:
    """Each entry has the time of its last change, so two tabs lose nothing of each other's."""

    entries: dict[str, tuple[int, str]] = field(default_factory=dict)  # a removed one stays, as empty text
    is_blocked: bool = False  # the browser keeps nothing, so the entries last only as long as the tab

    def texts(self) -> dict[str, str]:
        """The oldest first."""
        return {name: text for name, (_, text) in sorted(self.entries.items(), key=lambda e: e[1]) if text}

    def put(self, name: str, text: str) -> None:
        latest = max((changed for changed, _ in self.entries.values()), default=0)
        self.entries[name] = max(round(1000 * time.time()), latest + 1), text

    def merge(self, held: Any) -> None:
        self.is_blocked = held == "blocked"
        for name, entry in held.items() if isinstance(held, dict) else ():
            match entry:
                case [int(changed), str(text)] if len(name) + len(text) <= MAX_LENGTH and 0 < changed < 2**50:
                    self.entries[name] = max(self.entries.get(name, (0, "")), (changed, text))
        newest = sorted(self.entries.items(), key=lambda item: (bool(item[1][1]), item[1][0]))
        self.entries = dict(newest[-MAX_ENTRIES:])


def open_store(name: str) -> BrowserStore:
    """It sends the entries as they are now. So change them in a callback, or rerun afterwards."""
    is_new = f"store-{name}" not in st.session_state
    store: BrowserStore = st.session_state.setdefault(f"store-{name}", BrowserStore())
    key = f"browser-store-{name}"

    def reported() -> None:
        if isinstance(held := st.session_state.get(key, {}).get("held"), dict):
            store.merge(held.get("entries"))

    components.mount(
        "browser_store",
        SCRIPT,
        key=key,
        data={"store": f"word-vector-lab/{name}", "entries": store.entries},
        on_held_change=reported,
    )
    if is_new:  # a report that starts a session reaches no callback
        reported()
    return store
