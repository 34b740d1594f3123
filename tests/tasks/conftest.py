import numpy as np
import pytest

from embedcore.tasks import builtin
from embedcore.vectors.vectors import Vectors


@pytest.fixture(scope="session")
def reviews():
    return builtin.load_task("reviews")


@pytest.fixture(scope="session")
def topic():
    return builtin.load_task("topic")


@pytest.fixture(scope="session")
def colours_and_animals():
    """Texts whose class shows in one word each, and vectors that know those words."""
    rng = np.random.default_rng(0)
    kinds = {label: [f"{label}{i}" for i in range(12)] for label in ("colour", "animal")}
    fillers = [f"filler{i}" for i in range(30)]
    labels = [label for label in kinds for _ in range(100)]
    texts = [" ".join([rng.choice(kinds[label]), *rng.choice(fillers, 3)]) for label in labels]
    words = [*kinds["colour"], *kinds["animal"], *fillers, "unseen"]
    matrix = 0.05 * rng.normal(size=(len(words), 6))
    matrix[:, 0] += [1] * 12 + [-1] * 12 + [0] * 30 + [-1]
    matrix[24:54, 1] += 1
    return texts, labels, Vectors(words, matrix)
