"""Exporting vectors: as a file to download, or to the workspace for the other pages."""

import hashlib
from collections.abc import Mapping
from functools import partial

import regex
import streamlit as st

from embedcore.maps.paper_result import PaperResult
from embedcore.messages import msg
from embedcore.resources.limits import format_bytes, limits
from embedcore.vectors.formats.saving import writable_formats
from embedcore.vectors.vectors import Vectors
from embedui.frame import lazy_containers
from embedui.frame.downloads import paper_file
from embedui.frame.language import in_this_language, shown, tr
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.queries.files import vector_file
from embedui.session import runs
from embedui.session.session_workspace import get_session
from embedui.widgets.buttons import download_button

FORMATS = {  # by suffix, the lossless first
    format.suffixes[0]: format for format in sorted(writable_formats().values(), key=lambda f: not f.lossless)
}
PAPER_FORMATS = {
    ".csv": msg("Table as CSV"),
    ".tex": msg("Table as LaTeX"),
    ".docx": msg("Table for Word"),
    ".svg": msg("Figure as SVG"),
    ".pdf": msg("Figure as PDF"),
    ".png": msg("Figure as PNG"),
}
MAX_STEM_BYTES = 180  # most file systems allow 255, and a browser adds to the name
WINDOWS_DEVICE = regex.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", regex.IGNORECASE)


def file_stem(label: str) -> str:
    """A label as a file's name, less the suffix. It is safe on every system, and keeps any script."""
    parts = (regex.findall(r"(?:\w|(?<=\d)\.(?=\d))+", part) for part in shown(label).split("·"))
    stem = "_".join("-".join(words) for words in parts if words)
    if stem and len(stem.encode()) <= MAX_STEM_BYTES and not WINDOWS_DEVICE.fullmatch(stem):
        return stem
    start = stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore")
    digest = hashlib.sha256(label.encode(errors="replace")).hexdigest()[:6]  # two long labels stay apart
    return f"{digest}-{start}".rstrip("-.")


def vector_downloads(vectors: Vectors, key: str = "vectors", *, name: str = "") -> None:
    """A menu of every format. A file is only made when its button is clicked, and is called after `name`."""
    stem = file_stem(name or f"{vectors.origin.method} · {shown(vectors.origin.source)}")
    sizes = {suffix: format.size(vectors) for suffix, format in FORMATS.items() if not format.lossless}
    most = (limits().run_bytes or limits().text_bytes) / 2
    too_large = {suffix: size for suffix, size in sizes.items() if size > most}
    with lazy_containers.popover(tr("Download"), f"download-{key}", icon=":material/download:") as is_drawn:
        if not is_drawn:
            return
        for suffix, format in FORMATS.items():
            download_button(
                shown(format.label),
                vector_file(vectors, suffix, stem),
                key=f"download-{key}{suffix}",
                disabled=suffix in too_large,
                width="stretch",
            )
        if vectors.origin.subwords:
            st.caption(
                tr(
                    "Only the saved run's format keeps the character n-grams. The other formats cannot "
                    "give vectors for unseen words."
                )
            )
        if too_large:
            st.caption(
                tr(
                    "The formats in grey would make a file of about {size} or more, which is too large "
                    "to download.",
                    size=format_bytes(min(too_large.values())),
                )
            )


def paper_downloads(result: PaperResult, key: str, name: str, rows: int, printed: int = 0) -> None:
    """A menu of the result's table, of so many rows, and its figure. Word may get only `printed` rows."""
    with lazy_containers.popover(
        tr("Save for a paper"), f"paper-{key}", icon=":material/download:"
    ) as is_drawn:
        for suffix, label in PAPER_FORMATS.items() if is_drawn else ():
            make = in_this_language(partial(result.file, suffix, shown))
            file = paper_file(
                f"{file_stem(name)}{suffix}", make, printed or rows if suffix == ".docx" else rows
            )
            download_button(shown(label), file, key=f"paper-{key}{suffix}", width="stretch")


def offer_vectors(
    trained: Mapping[str, Vectors],
    key: str,
    downloads: bool = True,
    one_vocabulary: bool = True,
    beside: str = runs.DEFAULT,
) -> None:
    """A button that puts these vectors, by label, into every page's list; then links to the first of them.

    Without `one_vocabulary` they have few words in common, so Evaluate scores each on its own items.
    Compare and Evaluate open with the vectors `beside` them.
    """
    names = [get_session().id_of(vectors, label) or "" for label, vectors in trained.items()]

    with st.container(horizontal=True, vertical_alignment="center"):
        if downloads:
            first = next(iter(trained))
            vector_downloads(trained[first], key, name=first)
        if not all(names):
            # Not in a callback, which would keep the vectors from before a setting that was just typed.
            if st.button(tr("Use these vectors on the other pages"), key=f"keep-{key}"):
                with section():
                    added = [get_session().add_vectors(vectors, label) for label, vectors in trained.items()]
                    get_session().make_current(added[0])
                    st.rerun()
            return
        st.caption(tr("Open these vectors in:"), width="content")
        link("map", vectors=names[0])
        link("explore", vectors=names[0])
        models = "|".join([*names[:3], beside])
        link("compare", models=models)
        link("evaluate", models=models, common=int(one_vocabulary))
