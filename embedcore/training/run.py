"""A corpus with every setting resolved: all that a method needs to build its vectors."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import Vocabulary
from embedcore.training.device import choose_device
from embedcore.training.settings import Settings
from embedcore.training.warm_start import WarmStart
from embedcore.vectors.origin import INIT, Origin
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import Matrix

S_co = TypeVar("S_co", bound=Settings, covariant=True)


@dataclass(frozen=True, eq=False)
class Run(Generic[S_co]):
    corpus: Corpus
    method: str  # only ever recorded
    settings: S_co
    vocabulary: Vocabulary
    start: WarmStart | None = None  # if it goes on from earlier vectors

    @property
    def words(self) -> list[str]:
        """Those of the result."""
        return (self.start or self.vocabulary).words

    @property
    def used_settings(self) -> dict[str, Any]:
        return asdict(self.settings)

    @cached_property
    def device(self) -> str:
        return choose_device(self.used_settings.get("device", "cpu"))

    @property
    def has_training_pair(self) -> bool:
        """Whether some sentence holds two words of the vocabulary."""
        sentences = map(self.corpus.sentence_ids, range(self.corpus.sentence_count))
        return any(np.count_nonzero(words < len(self.vocabulary)) > 1 for words in sentences)

    def batch_size(self, cells: int, device: str) -> int:
        """Windows in a batch: few enough that an epoch has many steps, and that `cells` for each fit."""
        on_cpu = device == "cpu"
        largest = min(1024 if on_cpu else 32_768, (4_000_000 if on_cpu else 128_000_000) // cells)
        return max(min(largest, self.corpus.token_count // (64 if on_cpu else 400)), 32)

    def batch_bytes(self, cells: int, copies: float) -> float:
        """On a CPU, if autograd holds `copies` of each of a window's `cells`."""
        return 4 * copies * cells * min(self.batch_size(cells, "cpu"), self.corpus.token_count)

    def vectors(self, matrix: Matrix, **made: Any) -> Vectors:
        facts = {"settings": self.used_settings, "counts": (self.start or self.vocabulary).counts, **made}
        if self.start:
            facts["settings"] |= {INIT: self.start.digest}
        origin = Origin(
            self.method, self.corpus.name, device=self.device, preparation=self.corpus.preparation, **facts
        )
        return Vectors(self.words, matrix, origin)
