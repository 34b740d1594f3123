"""What a map's colours mean."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from embedcore.errors import InputError
from embedcore.maps.clusters import clusters
from embedcore.maps.map_files import Scene
from embedcore.maps.projection import Projection
from embedcore.maps.quality import map_quality
from embedcore.text import lexicon
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import ABOVE_ZERO, BELOW_ZERO, SERIES
from embedui.work.choices import Choice
from embedui.work.keeping import compute_and_keep
from embedui.work.shelf import shelf
from embedui.work.waiting import compute

COLOURINGS = {
    "cluster": "Cluster",
    "frequency": "Frequency",
    "category": "WordNet category",
    "similarity": "Similarity to the word",
    "kept": "True neighbours kept",
    "none": "One colour",
}
LABEL = "label:"  # starts the id of a column of imported metadata
GREY = (165, 170, 180)
STEPS = 21


def options(choice: Choice) -> dict[str, str]:
    own = shelf().vectors.get(choice.id)
    return COLOURINGS | {
        LABEL + name: f"Imported: {name}" for name in (own[1].origin.metadata if own else ())
    }


def _by_name(names: Sequence[str | None]) -> Scene:
    common = [name for name, _ in Counter(filter(None, names)).most_common(len(SERIES))]
    shade = {name: i for i, name in enumerate(common)}
    shades, palette = (
        [shade.get(name or "", len(common)) for name in names],
        [*SERIES[: len(common)], f"rgb{GREY}"],
    )
    return {
        "shades": shades,
        "palette": palette,
        "legend": list(zip(palette, common + ["other"] * (len(common) in shades), strict=False)),
    }


def _by_value(
    values: np.ndarray,
    low: float,
    high: float,
    stops: list[tuple[int, int, int]],
    name: Callable[[float], str],
) -> Scene:
    places = np.linspace(0, len(stops) - 1, STEPS)
    channels = [
        np.interp(places, range(len(stops)), channel).astype(int).tolist()
        for channel in zip(*stops, strict=True)
    ]
    palette = [f"rgb{colour}" for colour in zip(*channels, strict=True)]
    shades = np.rint(((values - low) / (high - low or 1)).clip(0, 1) * (STEPS - 1)).astype(int)
    legend = [(palette[i], name(low + (high - low) * i / (STEPS - 1))) for i in range(0, STEPS, 5)]
    return {"shades": shades.tolist(), "palette": palette, "legend": legend}


def colours(kind: str, vectors: Vectors, projection: Projection, word: str | None) -> Scene:
    words = projection.words
    rows = np.array([vectors.index[name] for name in words])
    if kind == "cluster":
        return _by_name(
            compute_and_keep(
                "Finding clusters", clusters, vectors, words, min(max(round(len(words) ** 0.5 / 1.5), 2), 10)
            )
        )
    if kind == "category":
        return _by_name(compute("Looking up WordNet", lexicon.categories, words))
    if kind == "frequency":
        counts = vectors.origin.counts
        logs, noun = (
            (-np.log(rows + 1.0), "rank") if counts is None else (np.log(counts[rows].clip(1)), "count")
        )
        return _by_value(
            logs,
            logs.min(),
            logs.max(),
            [(190, 200, 90), (40, 160, 150), (90, 60, 170)],
            lambda v: f"{noun} {np.exp(abs(v)):,.0f}",
        )
    if kind == "similarity":
        if word is None:
            raise InputError("Choose a word to colour by similarity to it.")
        cosines = vectors.cosines_to(vectors.vector(word))[rows]
        reach = (
            float(np.sort(np.abs(cosines))[-min(2, len(rows))]) or 1
        )  # the word's own 1 would wash out the rest
        return _by_value(cosines, -reach, reach, [BELOW_ZERO, GREY, ABOVE_ZERO], lambda v: f"cosine {v:.2f}")
    if kind == "kept" and (quality := compute_and_keep("Checking the map", map_quality, vectors, projection)):
        return _by_value(
            quality.kept, 0, 1, [(181, 86, 155), GREY, (15, 154, 118)], lambda v: f"{v:.0%} kept"
        )
    if kind.startswith(LABEL):
        labels = vectors.origin.metadata[kind.removeprefix(LABEL)]
        return _by_name([labels[row] for row in rows])
    return {}
