"""How a set of vectors was made, and what else training left."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from embedcore.text.preparation import Preparation
from embedcore.vectors.subwords import Subwords

FIRST_WORDS = "first_words"  # in the settings, where reading a file stopped at a limit: that limit
ENCODER = "encoder"  # the method of vectors that are rows of a pretrained encoder's input table
INIT = "init"  # in the settings, where a run continued training from other vectors: their digest


@dataclass(frozen=True, eq=False)
class Snapshots:
    """The first words' vectors at intervals through a run."""

    epochs: np.ndarray  # (frames,) epochs done, with fractions
    frames: np.ndarray  # (frames, words, dim) float16


@dataclass(frozen=True, eq=False)
class Origin:
    method: str = "imported"
    source: str = ""  # the name of the corpus or file
    settings: dict[str, Any] = field(default_factory=dict)
    device: str = ""
    seconds: float | None = None
    losses: list[float] = field(default_factory=list)  # the mean loss of each epoch
    counts: np.ndarray | None = None  # each word's count in the corpus
    centre: np.ndarray | None = None  # V
    outside: np.ndarray | None = None  # U
    columns: list[str] | None = None  # what the columns stand for, where they are words
    snapshots: Snapshots | None = None
    metadata: dict[str, list[str]] = field(default_factory=dict)  # imported labels, one for each word
    preparation: Preparation | None = None  # of the corpus
    subwords: Subwords | None = None
    biases: np.ndarray | None = None  # (2, words): GloVe's, of each word and of it as a context
