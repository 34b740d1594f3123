"""Taking vectors away."""

import io
import zipfile
from functools import partial

import streamlit as st

from embedcore.limits import format_bytes, limits
from embedcore.messages import msg
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.writers.saving import export
from embedui.frame.language import shown, tr

FORMATS = {
    ".safetensors": msg("Saved run, to open here again"),
    ".vec": msg("word2vec text"),
    ".bin": msg("word2vec binary"),
    ".tsv": msg("Embedding Projector pair"),
    ".csv": msg("CSV"),
}
BYTES_PER_CELL = {".vec": 12, ".bin": 4, ".tsv": 12, ".csv": 12}  # a saved run stays sparse


def _content(vectors: Vectors, suffix: str) -> bytes:
    files = export(vectors, suffix)
    if suffix != ".tsv":
        return files[suffix]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for ending, data in files.items():
            archive.writestr(f"vectors{ending}", data)
    return buffer.getvalue()


def vector_downloads(vectors: Vectors, key: str = "vectors") -> None:
    """A menu of every format. A file is only made when its button is clicked."""
    sizes = {suffix: each * len(vectors) * vectors.dim for suffix, each in BYTES_PER_CELL.items()}
    most = (limits().run_bytes or limits().text_bytes) / 2
    too_large = {suffix: size for suffix, size in sizes.items() if size > most}
    with st.popover(tr("Download"), icon=":material/download:", key=f"download-{key}"):
        for suffix, label in FORMATS.items():
            st.download_button(
                shown(label),
                partial(_content, vectors, suffix),
                f"{vectors.origin.method}{'.zip' if suffix == '.tsv' else suffix}",
                key=f"download-{key}{suffix}",
                on_click="ignore",
                disabled=suffix in too_large,
                width="stretch",
            )
        if too_large:
            st.caption(
                tr(
                    "The formats in grey write every number out: about {size} or more, too large to send.",
                    size=format_bytes(min(too_large.values())),
                )
            )
