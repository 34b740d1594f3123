"""The words inside a lasso: how a link holds them, their list, and what can be done with them.

A selection is its words, so it outlasts a change of vectors. The URL holds one of these:
    w.<words>                   the words themselves, compressed
    r.<vectors>.<name>.<rows>   more than fit: a bit for each row of those vectors, if even that fits.
                                The browser that made the selection also has its words, as a draft
    <rows>                      from an earlier release: a bit for each row of the page's vectors
"""

import base64
import contextlib
import hashlib
import json
import zlib
from dataclasses import dataclass

import numpy as np
import streamlit as st

from embedcore.io.bounded_parsing import require_entries
from embedcore.messages import msg
from embedcore.text.word_lists import WordList
from embedcore.vectors.vectors import Vectors
from embedcore.workspace import fingerprints
from embedcore.workspace.item import MAX_NAME
from embedui.frame import drafts, toasts, url
from embedui.frame.downloads import Download
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr, tr_n
from embedui.frame.sections import section
from embedui.session.session_workspace import get_session
from embedui.widgets import word_lists
from embedui.widgets.buttons import download_button

SELECTED, ISOLATED = "selection", "isolate"  # URL parameters: marked on the map, and mapped on their own
MAX_PACKED = url.MAX_IN_LINK // 2  # a link may hold both
MAX_UNPACKED = 200_000  # bytes
MAX_LISTED = 1000
MIN_MAPPED = 3


@dataclass(frozen=True, eq=False)
class Selection:
    words: list[str]
    rows: np.ndarray  # of those that the page's vectors have, in order


def _packed(data: bytes) -> str:
    return base64.urlsafe_b64encode(zlib.compress(data)).decode()


def _unpacked(text: str, most: int) -> bytes:
    return zlib.decompressobj().decompress(base64.urlsafe_b64decode(text), most)


def _rows_of(vectors: Vectors, words: list[str]) -> np.ndarray:
    found = (vectors.index.get(word) or vectors.find(word) for word in words)
    return np.unique(np.array([row for row in found if row is not None], np.intp))


def as_parameter(vectors: Vectors, words: list[str]) -> str:
    listed = json.dumps(words, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    if len(listed) < MAX_UNPACKED and len(packed := _packed(listed)) <= MAX_PACKED:
        return f"w.{packed}"
    name, is_chosen = hashlib.sha256(listed).hexdigest()[:12], np.zeros(len(vectors), bool)
    drafts.save(f"lasso-{name}", words, 8 * len(words) + len(listed))
    is_chosen[_rows_of(vectors, words)] = True
    rows = _packed(np.packbits(is_chosen).tobytes())
    return f"r.{vectors.digest[:12]}.{name}.{rows if len(rows) <= MAX_PACKED else ''}"


def _words_in(value: str, vectors: Vectors) -> list[str]:
    """Empty if the value is damaged, or names words that are not known here."""
    with contextlib.suppress(ValueError, TypeError, zlib.error, RecursionError):
        if value.startswith("w."):
            return [word for word in json.loads(_unpacked(value[2:], MAX_UNPACKED)) if isinstance(word, str)]
        if value.startswith("r."):
            _, digest, name, value = value.split(".")
            if (words := drafts.get(f"lasso-{name}")) or digest != vectors.digest[:12]:
                return words or []
        bits = np.unpackbits(np.frombuffer(_unpacked(value, len(vectors) // 8 + 1), np.uint8))
        return [vectors.words[row] for row in np.flatnonzero(bits[: len(vectors)])]
    return []


def selection(parameter: str, vectors: Vectors) -> Selection | None:
    """It is worked out once for each value and vocabulary, as it may hold 100,000 words."""
    if not (value := url.get(parameter)):
        return None
    known, digest, found = st.session_state.get(f"lasso-{parameter}", (None, None, None))
    if known != value or digest != vectors.digest:
        words = found.words if known == value and found.words else _words_in(value, vectors)
        found = Selection(words, _rows_of(vectors, words))
        st.session_state[f"lasso-{parameter}"] = value, vectors.digest, found
    if not found.words:
        st.info(
            tr(
                "This link's selection of words could not be restored. A large selection stays in the "
                "browser that made it, so share it as a word list."
            )
        )
        return None
    return found


def select(vectors: Vectors, words: list[str]) -> None:
    url.put(**{SELECTED: as_parameter(vectors, words)})


def _about_absent(found: Selection) -> None:
    if len(found.rows) < len(found.words):
        counts = {"known": len(found.rows), "total": len(found.words)}
        st.caption(tr("These vectors have {known:,} of the {total:,} selected words.", **counts))


def isolated_rows(vectors: Vectors, most: int) -> np.ndarray | None:
    """The words to map on their own. They override the controls, so the page says when there are any."""
    if not (found := selection(ISOLATED, vectors)):
        return None
    rows = found.rows[:most]
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(rows):
            st.markdown(
                tr_n(
                    "Only the **{count:,} word inside your lasso** is used.",
                    "Only the **{count:,} words inside your lasso** are used.",
                    len(rows),
                ),
                width="content",
            )
        st.button(tr("Show all words again"), type="primary", on_click=lambda: url.put(isolate=None))
        _about_absent(found)
    return rows if len(rows) else None


def _save(words: list[str], name: str) -> None:
    require_entries(name, len(words))
    item = fingerprints.add(get_session().workspace, word_lists.KIND, WordList(tuple(words)), name[:MAX_NAME])
    toasts.toast(
        msg("Saved as the word list “{name}”, which is on the Your files page.", name=plain(item.name))
    )
    st.rerun()


def _save_form(words: list[str]) -> None:
    suggested = shown(msg("Selection: {words}", words=words[:3]))
    with st.popover(tr("Save as a word list")):
        with st.form("lasso-list", border=False):
            name = st.text_input(tr("Name"), placeholder=suggested)
            if st.form_submit_button(tr("Save the list"), type="primary"):
                with section():
                    _save(words, " ".join(name.split()) or suggested)
        download = Download("selection.txt", WordList(tuple(words)).to_text)
        download_button(tr("Text file, one word on each line"), download)


def show_selection(found: Selection, on_map: int) -> None:
    """`on_map` of its words are on the map."""
    words = found.words
    with st.container(border=True, gap="xsmall", key="map-selection"):
        st.markdown(tr_n("**{count:,} word selected**", "**{count:,} words selected**", len(words)))
        with st.container(height=130 if len(words) > 25 else "content", border=False):
            st.text(", ".join(words[:MAX_LISTED]))
        if len(words) > MAX_LISTED:
            st.caption(tr("The first {most:,} are listed. The saved list has all of them.", most=MAX_LISTED))
        _about_absent(found)
        if on_map < len(found.rows):
            st.caption(tr("Selected words on this map: {count:,}.", count=on_map))
        with st.container(horizontal=True, gap="xsmall"):
            st.button(
                tr("Map only these"),
                type="primary",
                disabled=len(found.rows) < MIN_MAPPED,
                on_click=lambda: url.put(**{ISOLATED: url.get(SELECTED), SELECTED: None}),
            )
            st.button(tr("Clear"), on_click=lambda: url.put(**{SELECTED: None}))
            _save_form(words)
