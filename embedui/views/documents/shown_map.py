"""A map as the page shows it: its documents after the filter, its scene and its colours."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from embedcore.datasets.wordnet_categories import with_title
from embedcore.documents.collection import Collection
from embedcore.errors import Unsuited
from embedcore.maps.colours import by_column
from embedcore.maps.projection import PROJECTIONS, Coordinates, Layout
from embedcore.maps.viewer_scene import Scene, axes_title
from embedcore.messages import msg
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.sections import NotReady
from embedui.queries.documents import Embedded, draw_scene, project


@dataclass(frozen=True, eq=False)
class ShownMap:
    """Point i of the scene is row `rows[i]` of the document vectors."""

    embedded: Embedded
    rows: np.ndarray
    found: Coordinates
    scene: Scene

    @property
    def collection(self) -> Collection:
        return self.embedded.collection

    @cached_property
    def places(self) -> np.ndarray:
        return self.embedded.vectors.places[self.rows]

    @cached_property
    def positions(self) -> np.ndarray:
        return self.collection.positions[self.places]

    def point_of(self, position: int) -> int | None:
        return next(iter(np.flatnonzero(self.positions == position).tolist()), None)

    def choose(self, point: int) -> None:
        url.put(document=int(self.positions[point]), panel="document")

    def colours(self, column: str) -> Scene:
        return with_titles(by_column(self.collection.values(column).iloc[self.places]))

    def colours_of(self, codes: np.ndarray, names: list[str]) -> Scene:
        return by_column(pd.Series(pd.Categorical.from_codes(codes[self.rows], names, ordered=True)))


def with_titles(colours: Scene) -> Scene:
    return colours | {"legend": [(colour, with_title(text)) for colour, text in colours["legend"]]}


def need_map(embedded: Embedded, layout: Layout, mask: np.ndarray | None = None) -> ShownMap:
    """Until UMAP or t-SNE is ready, this draws its progress and gives PCA, labelled as such."""
    places = embedded.vectors.places
    if not len(rows := np.arange(len(places)) if mask is None else np.flatnonzero(mask[places])):
        raise Unsuited("No document on the map passes this filter.")
    try:
        found = await_result(request := project(embedded, layout))
        title = axes_title(found)
    except NotReady:
        if layout.method == "pca":
            raise
        found = await_result(request := project(embedded, Layout("pca")))
        title = msg(
            "Until {method} is ready: {title}", method=PROJECTIONS[layout.method], title=axes_title(found)
        )
    scene = await_result(drawn := draw_scene(embedded, found.points, rows))
    return ShownMap(embedded, rows, found, scene | {"title": title, "view": request.key, "digest": drawn.key})
