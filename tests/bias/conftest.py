import numpy as np
import pytest

import embedcore as ec

X, Y, A, B = ([f"{letter}{i}" for i in range(6)] for letter in "xyab")
PLANTED = 40


@pytest.fixture(scope="session")
def lists():
    return (X, Y), (A, B)


@pytest.fixture(scope="session")
def texts():
    """Sentences of random words, and then `PLANTED` that put X beside A, or Y beside B."""
    rng, words = np.random.default_rng(0), [*X, *Y, *A, *B, *(f"w{i}" for i in range(300))]
    rows = rng.choice(words, (2000 + PLANTED, 8)).tolist()
    for number, row in enumerate(rows[-PLANTED:]):
        row[2:6] = map(rng.choice, ((X, A), (Y, B))[number % 2] * 2)
    return [" ".join(row) for row in rows]


@pytest.fixture(scope="session")
def planted(texts):
    return ec.Corpus.from_texts(texts)


@pytest.fixture(scope="session")
def leaning():
    """X and A lie towards one end of the first dimension, and Y and B towards the other."""
    words = [*X, *Y, *A, *B, *(f"w{i}" for i in range(400))]
    matrix = np.random.default_rng(0).normal(size=(len(words), 12))
    matrix[:24, 0] += np.repeat([2, -2, 4, -4], 6)
    return ec.Vectors(words, matrix)


@pytest.fixture(scope="session")
def real(glosses):
    return ec.train(glosses.subset(60_000), "svd", dim=30, min_count=4)
