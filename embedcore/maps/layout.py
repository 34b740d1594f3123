"""How to draw a map."""

from dataclasses import dataclass

from embedcore.arguments import is_whole
from embedcore.errors import InputError, unknown_choice

PROJECTIONS = {"umap": "UMAP", "pca": "PCA", "tsne": "t-SNE"}
METRICS = ("cosine", "euclidean")


@dataclass(frozen=True)
class Layout:
    method: str = "umap"
    dims: int = 2
    seed: int = 0
    neighbours: int = 15  # UMAP's neighbours, or t-SNE's perplexity
    min_dist: float = 0.1
    metric: str = "cosine"

    def __post_init__(self) -> None:
        if self.method not in PROJECTIONS:
            raise unknown_choice("projection", self.method, PROJECTIONS)
        if self.metric not in METRICS:
            raise unknown_choice("metric", self.metric, METRICS)
        for name, low, high in (("dims", 2, 3), ("seed", 0, 2**32 - 1), ("neighbours", 2, 200)):
            value = getattr(self, name)
            if not (is_whole(value) and low <= int(value) <= high):
                raise InputError(
                    "{name} must be a whole number from {low} to {high}, not {value!r}.",
                    name=name,
                    low=low,
                    high=high,
                    value=value,
                )
        if not 0 <= self.min_dist < 1:
            raise InputError("min_dist must be at least 0 and below 1, not {value!r}.", value=self.min_dist)
