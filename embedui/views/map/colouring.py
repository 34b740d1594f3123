"""What a map's colours mean."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import streamlit as st

from embedcore.errors import InputError, Unsuited
from embedcore.maps.clusters import GROUP_COLOURS
from embedcore.maps.projection import Projection
from embedcore.maps.quality import MapQuality
from embedcore.maps.viewer_scene import Scene
from embedcore.messages import msg
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import ABOVE_ZERO, BELOW_ZERO
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.language import tr
from embedui.queries.maps import find_clusters, measure_quality, name_regions
from embedui.queries.wordnet import look_up_categories
from embedui.session.vectors_ref import VectorsRef
from embedui.widgets import word_lists

COLOURINGS = {
    "region": msg("Region of the map"),
    "cluster": msg("Cluster of the vectors"),
    "frequency": msg("Frequency"),
    "category": msg("WordNet category"),
    "similarity": msg("Similarity to the word"),
    "kept": msg("True neighbours kept"),
    "none": msg("One colour"),
}
LABEL = "label:"  # starts the id of a column of imported metadata
GREY = (165, 170, 180)
STEPS = 21
FEW = 0.1


def _has_counts(ref: VectorsRef) -> bool:
    """A continued run has word counts only if its initial vectors do."""
    if ref.spec:
        return not ref.spec.init or _has_counts(VectorsRef(ref.spec.init))
    return (own := ref.imported()) is None or own.origin.counts is not None


def options(ref: VectorsRef) -> dict[str, str]:
    own = ref.imported()
    labels: dict[str, str] = dict(COLOURINGS)
    if not _has_counts(ref):
        labels["frequency"] = msg("Position in the vocabulary")
    if word_lists.options() or url.get("colour") == "lists":
        labels["lists"] = msg("Your word lists")
    for name in () if own is None else own.origin.metadata:
        labels[LABEL + name] = msg("Imported: {name}", name=name)
    return labels


def _by_name(names: Sequence[str | None], nameless: str) -> Scene:
    """The commonest names get a colour each, and the rest are grey."""
    common = [name for name, _ in Counter(filter(None, names)).most_common(len(GROUP_COLOURS))]
    shade = {name: i for i, name in enumerate(common)}
    palette = [*GROUP_COLOURS[: len(common)], f"rgb{GREY}"]
    rest = [name for name in names if name not in shade]
    if not rest:
        grey = []
    elif not any(rest):
        grey = [nameless]
    else:
        grey = [msg("other") if all(rest) else msg("other, or {nameless}", nameless=nameless)]
    return {
        "shades": [shade.get(name or "", len(common)) for name in names],
        "palette": palette,
        "legend": list(zip(palette, common + grey, strict=False)),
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
    legend: dict[str, str] = {}  # over a narrow range, several shades read the same
    for i in range(0, STEPS, 5):
        legend.setdefault(name(low + (high - low) * i / (STEPS - 1)), palette[i])
    return {
        "shades": shades.tolist(),
        "palette": palette,
        "legend": [(c, text) for text, c in legend.items()],
    }


def _by_frequency(counts: np.ndarray | None, rows: np.ndarray) -> Scene:
    logs = -np.log(rows + 1.0) if counts is None else np.log(counts[rows].clip(1))

    def name(log: float) -> str:
        if counts is None:
            return msg("position {place:,.0f}", place=np.exp(-log))
        return msg("count {times:,.0f}", times=np.exp(log))

    return _by_value(logs, logs.min(), logs.max(), [(190, 200, 90), (40, 160, 150), (90, 60, 170)], name)


def _by_similarity(vectors: Vectors, rows: np.ndarray, word: str | None) -> Scene:
    if word is None:
        raise InputError("Choose a word to colour by similarity to it.")
    cosines = vectors.cosines_to(vectors.vector(word))[rows]
    others = cosines[rows != vectors.index.get(word, -1)]  # the word's own 1 would wash out the rest
    reach = float(np.abs(others).max(initial=0)) or 1
    return _by_value(
        cosines,
        -reach,
        reach,
        [BELOW_ZERO, GREY, ABOVE_ZERO],
        lambda cosine: msg("cosine {cosine:.2f} with {word}", cosine=cosine, word=word),
    )


def _by_neighbours_kept(quality: MapQuality | None) -> Scene:
    if quality is None:
        raise Unsuited("Colouring by the neighbours kept needs at least four words on the map.")
    stops = [(181, 86, 155), GREY, (15, 154, 118)]
    return _by_value(quality.kept, 0, 1, stops, lambda share: msg("{share:.0%} kept", share=share))


def _by_category(words: list[str]) -> Scene:
    categories = await_result(look_up_categories(words))
    if (known := sum(map(bool, categories))) <= len(words) * FEW:
        st.info(
            tr(
                "WordNet is a dictionary of English. It has a category for {known:,} of these {total:,} "
                "words, and the rest stay grey.",
                known=known,
                total=len(words),
            )
        )
        return _by_name(categories, msg("not in WordNet, which has only English words"))
    return _by_name(categories, msg("not in WordNet"))


def _by_lists(vectors: Vectors, words: list[str]) -> Scene:
    """A word in several lists takes the colour of the shortest, which says most about it."""
    lists = [(name, word_lists.need_list(identity).words) for identity, name in word_lists.options().items()]
    names: dict[int | None, str] = {}
    for name, members in sorted(lists, key=lambda entry: -len(entry[1])):
        names |= dict.fromkeys(map(vectors.find, members), name)
    return _by_name([names.get(vectors.index[word]) for word in words], msg("in none of your lists"))


def colours(kind: str, vectors: Vectors, projection: Projection, word: str | None) -> Scene:
    """The scene's colours, and the region labels, which every colouring shows."""
    found = await_result(name_regions(vectors, projection))
    if kind == "region":
        return found
    names = {part: found[part] for part in ("regions", "minor") if part in found}
    return names | _colours(kind, vectors, projection, word)


def _colours(kind: str, vectors: Vectors, projection: Projection, word: str | None) -> Scene:
    words = projection.words
    rows = np.array([vectors.index[name] for name in words])
    if kind == "cluster":
        count = min(max(round(len(words) ** 0.5 / 1.5), 2), 10)
        names = await_result(find_clusters(vectors, words, count))
        return _by_name(names, msg("no cluster"))
    if kind == "category":
        return _by_category(words)
    if kind == "lists":
        return _by_lists(vectors, words)
    if kind == "frequency":
        return _by_frequency(vectors.origin.counts, rows)
    if kind == "similarity":
        return _by_similarity(vectors, rows, word)
    if kind == "kept":
        return _by_neighbours_kept(await_result(measure_quality(vectors, projection)))
    if kind.startswith(LABEL):
        labels = vectors.origin.metadata[kind.removeprefix(LABEL)]
        return _by_name([labels[row] for row in rows], msg("no label"))
    return {}
