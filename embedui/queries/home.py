"""The scenes of the home page's map: before training, during it and after it."""

import base64
from collections.abc import Sequence

import numpy as np

from embedcore.errors import Unsuited
from embedcore.maps import incremental_tsne
from embedcore.maps.clusters import regions
from embedcore.maps.projection import Projection, require_mappable
from embedcore.maps.viewer_scene import Scene
from embedcore.messages import msg, msg_n
from embedcore.resources.cost import Cost
from embedcore.resources.limits import MB
from embedcore.vectors.vectors import Vectors
from embedui.jobs.disk_cache import is_public
from embedui.jobs.request import job

MAX_FRAMES = 11
LABEL = msg("Laying out the map")


def pack_frame(frame: np.ndarray) -> str:
    """Half the size of JSON's numbers, and no work to send again."""
    return base64.b64encode(frame.astype("<i2").tobytes()).decode()


def _title(words: Sequence[str]) -> str:
    return msg_n(
        "A t-SNE map of {count:,} word. Other words are drawn beside their nearest neighbour. The axes "
        "have no meaning",
        "A t-SNE map of {count:,} words. Other words are drawn beside their nearest neighbour. The axes"
        " have no meaning",
        len(words),
    )


def untrained_scene(words: list[str], goes_on: bool) -> Scene:
    return {
        "words": words,
        "packed": [pack_frame(incremental_tsne.initial_state(len(words)).frame)],
        "title": msg("The words have no positions until training starts")
        if goes_on
        else msg("Before training, vectors are random"),
        "liveTitle": _title(words),
    }


def _cost(vectors: Vectors) -> Cost:
    return Cost(1.5 + vectors.dim / 2000, 40 * MB + 16 * min(vectors.nonzeros, 1000 * vectors.dim))


@job(
    LABEL,
    cost=lambda snapshots, rows, vectors: _cost(vectors),
    key=lambda snapshots, rows, vectors: (snapshots[-1], rows),
)
def latest_frame(snapshots: Sequence[np.ndarray], rows: list[int], vectors: Vectors) -> str:
    return pack_frame(incremental_tsne.frames_of(snapshots, rows)[-1])


@job(LABEL, cost=lambda vectors, _: _cost(vectors), persist=lambda vectors, _: is_public(vectors))
def trained_scene(vectors: Vectors, examples: list[str]) -> Scene:
    """With the frames of its training, if it kept snapshots."""
    rows = [row for row in incremental_tsne.rows_to_show(vectors.words, examples) if vectors.norms[row] > 0]
    require_mappable(vectors, rows, Unsuited)
    words, snapshots = [vectors.words[row] for row in rows], vectors.origin.snapshots
    if snapshots is None or snapshots.frames.shape[1] <= rows[-1]:
        frames, captions = [incremental_tsne.static_frame(vectors.unit_rows(rows))], []
    else:
        every = incremental_tsne.frames_of(snapshots.frames, rows)
        chosen = np.unique(np.linspace(0, len(every) - 1, MAX_FRAMES).round().astype(int))
        frames = [every[i] for i in chosen]
        captions = [msg("epoch {epoch:.2f}", epoch=float(snapshots.epochs[i])) for i in chosen]
    scene = {
        "words": words,
        "packed": list(map(pack_frame, frames)),
        "captions": captions,
        "title": _title(words),
    }
    named = regions(vectors, Projection(words, frames[-1], "tsne"))
    return scene | named | {"shades": named["shades"].tolist(), "isFinal": True}
