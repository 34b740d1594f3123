"""Both sides' uses of a word on one map, clustered into senses."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from embedcore.context.clustering import LayerProjection, cluster_uses
from embedcore.context.occurrences import Use
from embedcore.errors import Unsuited
from embedcore.semantic_change.encoded_uses import MAX_USES, sample_positions, written_uses
from embedcore.semantic_change.permutation import PermutationDesign
from embedcore.semantic_change.space import word_id

if TYPE_CHECKING:
    import pandas as pd

MIN_USES = 3


@dataclass(frozen=True, eq=False)
class SenseMap:
    """The result of `Contrast.senses`. A sense is a k-means cluster of uses, numbered from 1 by size.

    Attributes:
        uses: A sample of the word's uses, each with its `sentence` and `source`.
        sides: (uses,) 0 for the first side, and 1 for the second.
        senses: (uses,) each one's sense.
        points: (uses, 2) their first two principal components.
        context_words: For each sense, up to three words that stand near the word there more than elsewhere.
        is_encoded: Whether an encoder described the uses, and not the words around them.
    """

    uses: list[Use]
    sides: np.ndarray
    senses: np.ndarray
    points: np.ndarray
    context_words: list[list[str]]
    is_encoded: bool

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each use: `side` ("first" or "second"), `sense`, `x`, `y`, `sentence` and `source`."""
        import pandas as pd

        sides, (x, y) = np.array(["first", "second"])[self.sides], self.points.T
        return pd.DataFrame({"side": sides, "sense": self.senses, "x": x, "y": y}).assign(
            sentence=[use.sentence for use in self.uses], source=["".join(use.source) for use in self.uses]
        )

    @property
    def shares(self) -> "pd.DataFrame":
        """A row for each sense: its share of the sampled uses on the `first` side and on the `second`."""
        import pandas as pd

        table = self.table
        shares = pd.crosstab(table.sense, table.side, normalize="columns").rename_axis(columns=None)
        return shares.reindex(columns=["first", "second"])


def sense_map(design: PermutationDesign, typed: str, count: int | None) -> SenseMap:
    pool, encoded = design.pool, design.encoded
    word = word_id(pool.corpus, typed, pool.sides[0])
    if encoded and word in encoded.positions:
        rows = encoded.uses(positions := encoded.positions[word])
    else:
        every = np.flatnonzero(pool.corpus.tokens == word)
        positions = sample_positions(pool, design.units, every, MAX_USES, [design.seed, 2, word])
        rows, encoded = design.space.uses(positions), None
    if len(positions) < MIN_USES:
        raise Unsuited("A map needs {word!r} in at least {least} sentences.", word=typed, least=MIN_USES)
    uses = written_uses(pool, positions)
    clusters, points = cluster_uses(rows, uses, count), LayerProjection.of(rows[None]).points(rows[None])[0]
    return SenseMap(uses, pool.side_of(positions), clusters.of_use + 1, points, clusters.words, bool(encoded))
