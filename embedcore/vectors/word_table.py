"""Words and their matrix: what a file holds. `Vectors` adds the questions to ask of them."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from embedcore.arguments import ITERABLE, instance_of
from embedcore.errors import InputError
from embedcore.messages import msg, msg_n
from embedcore.vectors.origin import Origin

Matrix = Any  # a NumPy array or a SciPy CSR array
ORIGIN = instance_of(Origin | None, msg("{name} must be the origin of other vectors, or None, not {given}."))


def dense(matrix: Matrix) -> np.ndarray:
    return matrix.toarray() if sparse.issparse(matrix) else np.asarray(matrix)


def matrix_bytes(matrix: Matrix) -> int:
    if sparse.issparse(matrix):
        return matrix.data.nbytes + matrix.indices.nbytes + matrix.indptr.nbytes
    return matrix.nbytes


class WordTable:
    def __init__(self, words: Iterable[str], matrix: Matrix, origin: Origin | None = None) -> None:
        ITERABLE.require(words=words)
        ORIGIN.require(origin=origin)
        self.words = [str(word) for word in words]
        self.matrix = _checked_matrix(matrix, self.words)
        self.origin = origin or Origin()
        self.index = {word: i for i, word in enumerate(self.words)}
        if len(self.index) < len(self.words):
            raise InputError(
                "The word {word!r} is listed twice.", word=Counter(self.words).most_common(1)[0][0]
            )
        if (subwords := self.origin.subwords) and (self.is_sparse or subwords.table.shape[1] != self.dim):
            raise InputError(
                "The origin's n-grams are dense vectors of {dim:,} dimensions, which do not fit this matrix. "
                "Leave the origin out.",
                dim=subwords.table.shape[1],
            )

    def __len__(self) -> int:
        return len(self.words)

    @property
    def dim(self) -> int:
        """The number of dimensions."""
        return self.matrix.shape[1]

    @property
    def is_sparse(self) -> bool:
        """Whether `matrix` is a SciPy CSR array, as it is for counts."""
        return sparse.issparse(self.matrix)

    @property
    def nonzeros(self) -> int:
        """How many numbers of the matrix are not zero."""
        return int(self.matrix.count_nonzero() if self.is_sparse else np.count_nonzero(self.matrix))

    @property
    def nbytes(self) -> int:
        """Memory held, with the words and all that training left."""
        origin = self.origin
        arrays = [self.matrix, origin.centre, origin.outside, origin.snapshots and origin.snapshots.frames]
        held = sum({id(a): matrix_bytes(a) for a in [*arrays, origin.biases] if a is not None}.values())
        return 150 * len(self) + held + (origin.subwords.nbytes if origin.subwords else 0)

    @cached_property
    def digest(self) -> str:
        """A hash of the words, the matrix and any n-grams."""
        digest = hashlib.sha256(json.dumps([self.words, self.dim]).encode())
        matrix = self.matrix
        for part in (matrix.data, matrix.indices, matrix.indptr) if self.is_sparse else (matrix,):
            digest.update(np.ascontiguousarray(part).data)
        if self.origin.subwords:  # they decide the answers for unseen words
            digest.update(self.origin.subwords.digest.encode())
        return digest.hexdigest()[:24]


def _checked_matrix(matrix: Matrix, words: list[str]) -> Matrix:
    try:
        matrix = sparse.csr_array(matrix) if sparse.issparse(matrix) else np.asarray(matrix)
        if matrix.dtype not in (np.float32, np.float64):
            matrix = matrix.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError("The matrix must be a rectangle of numbers: {cause}", cause=str(error)) from error
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise InputError(
            "The matrix must have rows and columns, but its shape is {shape}.", shape=matrix.shape
        )
    if matrix.shape[0] != len(words):
        raise InputError(
            "The matrix needs one row for each word, and was given {words} but {rows}.",
            words=msg_n("{count:,} word", "{count:,} words", len(words)),
            rows=msg_n("{count:,} row", "{count:,} rows", matrix.shape[0]),
        )
    values = matrix.data if sparse.issparse(matrix) else matrix
    if values.size and not np.isfinite([values.min(), values.max()]).all():
        raise InputError("The matrix holds NaN or infinite values.")
    return matrix
