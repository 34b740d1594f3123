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
BYTES_PER_CELL = 12  # of a number as text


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
    size = BYTES_PER_CELL * len(vectors) * vectors.dim
    too_large = size > (limits().run_bytes or limits().text_bytes) / 2
    with st.popover(tr("Download"), icon=":material/download:", key=f"download-{key}"):
        for suffix, label in FORMATS.items():
            st.download_button(
                shown(label),
                partial(_content, vectors, suffix),
                f"{vectors.origin.method}{'.zip' if suffix == '.tsv' else suffix}",
                key=f"download-{key}{suffix}",
                on_click="ignore",
                disabled=too_large and suffix != ".safetensors",
                width="stretch",
            )
        if too_large:
            st.caption(
                tr(
                    "With every number written out this would be about {size}, too large to send.",
                    size=format_bytes(size),
                )
            )
