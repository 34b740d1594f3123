"""What the home page's map is given: before training, at each moment of it, and after."""

import base64
from collections.abc import Sequence

import numpy as np

from embedcore.errors import Unsuited
from embedcore.maps import organising
from embedcore.maps.map_files import Scene
from embedcore.maps.projection import Projection, require_a_map
from embedcore.maps.regions import regions
from embedcore.messages import msg, msg_n
from embedcore.vectors.table import dense
from embedcore.vectors.vectors import Vectors, unit_rows_of

MOST_FRAMES = 11


def packed(frame: np.ndarray) -> str:
    """Half the size of JSON's numbers, and no work to send again."""
    return base64.b64encode(frame.astype("<i2").tobytes()).decode()


def _title(words: Sequence[str]) -> str:
    return msg_n(
        "t-SNE of {count:,} word. Any other is set beside its nearest here. The axes have no meaning",
        "t-SNE of {count:,} words. Any other is set beside its nearest here. The axes have no meaning",
        len(words),
    )


def untrained(words: list[str], goes_on: bool) -> Scene:
    return {
        "words": words,
        "packed": [packed(organising.start(len(words)).frame)],
        "title": msg("No word has its place yet") if goes_on else msg("Before training, vectors are random"),
        "liveTitle": _title(words),
    }


def moment(snapshots: Sequence[np.ndarray], rows: list[int]) -> str:
    return packed(organising.frames_of(snapshots, rows)[-1])


def finished(vectors: Vectors, examples: list[str]) -> Scene:
    """With the frames of its training, if it kept snapshots."""
    rows = [row for row in organising.rows_to_show(vectors.words, examples) if vectors.norms[row] > 0]
    require_a_map(vectors, rows, Unsuited)
    words, snapshots = [vectors.words[row] for row in rows], vectors.origin.snapshots
    if snapshots is None or snapshots.frames.shape[1] <= rows[-1]:
        frames, captions = [organising.settled(vectors.unit_rows(rows))], []
    else:
        every = organising.frames_of(snapshots.frames, rows)
        chosen = np.unique(np.linspace(0, len(every) - 1, MOST_FRAMES).round().astype(int))
        frames = [every[i] for i in chosen]
        captions = [msg("epoch {epoch:.2f}", epoch=float(snapshots.epochs[i])) for i in chosen]
    scene = {
        "words": words,
        "packed": list(map(packed, frames)),
        "captions": captions,
        "title": _title(words),
    }
    return scene | regions(vectors, Projection(words, frames[-1], "tsne")) | {"isFinal": True}


def marks(mapped: list[str], vectors: Vectors, word: str, nearest: Sequence[tuple[str, float]]) -> Scene:
    """The word and its neighbours. Those that the map lacks are `guests`, each of its nearest there."""
    wanted = [word, *(other for other, cosine in nearest if cosine)]
    places = {name: place for place, name in enumerate(mapped)}
    absent = [name for name in wanted if name not in places]
    hosts = []
    if absent:
        cosines = dense(unit_rows_of(vectors, absent) @ unit_rows_of(vectors, mapped).T)
        hosts = cosines.argmax(axis=1).tolist()
    places |= {name: len(mapped) + number for number, name in enumerate(absent)}
    selected, *neighbours = (places[name] for name in wanted)
    return {"selected": selected, "neighbours": neighbours, "guests": list(zip(absent, hosts, strict=True))}
