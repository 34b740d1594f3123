"""What every method returns, and every view takes."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from embedcore.arguments import (
    FLAG,
    FLAT_NUMBERS,
    LIST,
    NUMBERS,
    STRING,
    WHOLE_NUMBER,
    TypeCheck,
    instance_of,
    listed_strings,
)
from embedcore.display import SHOWN_COLUMNS, SHOWN_ROWS, notebook_table
from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg, msg_n, sentences
from embedcore.resources.limits import profile, require_cells
from embedcore.vectors.alignment import Pairs, align_table
from embedcore.vectors.formats.saving import save_vectors
from embedcore.vectors.linalg import unit_rows
from embedcore.vectors.origin import FIRST_WORDS
from embedcore.vectors.quantised_index import QuantisedIndex
from embedcore.vectors.query_terms import Terms, parse_terms
from embedcore.vectors.spellings import find_row, spelling_hint, unseen_spelling, why_not_built
from embedcore.vectors.word_table import Matrix, WordTable, dense

if TYPE_CHECKING:
    import pandas as pd
    from torch import nn


WORDS = TypeCheck(LIST.accepts, msg("Look vectors up by a word or a list of words, not by {given}."))
ANALOGY_RULES = ("3cosadd", "3cosmul")
# A quantised index takes about a second to load and build, which pays from these sizes on.
INDEXED_CELLS, INDEXED_BATCH_CELLS = 10_000_000, 2_000_000_000
MAX_INDEXED_K, MAX_INDEXED_DIM = 200, 2048


def analogy_scores(to_a: Any, to_b: Any, to_c: Any, rule: str) -> np.ndarray:
    """Score candidates for "a is to b as c is to ?" from their cosines to a, b and c."""
    if rule == "3cosadd":
        scores = to_b - to_a
        scores += to_c  # in place, as the Google set calls this thousands of times
        return scores
    if rule == "3cosmul":  # Levy and Goldberg (2014), with cosines moved into [0, 1]
        return (1 + to_b) * (1 + to_c) / (2 * (1 + to_a) + 4e-6)
    raise unknown_choice(msg("analogy rule"), rule, ANALOGY_RULES)


class Vectors(WordTable):
    """Word vectors: a vocabulary, and a matrix with one row for each word. Treat both as read-only.

    `vectors[word]` is a copy of a vector, (dim,), and `vectors[words]` of several, (len(words), dim).
    A run with n-grams ("fasttext") also builds a vector for an unseen word, wherever a query takes a word.
    `in`, `len`, `words` and the answers to queries keep to the vocabulary.

    Args:
        words: The distinct words, in the order of the rows.
        matrix: (words, dim) finite numbers: an array, nested lists or a SciPy sparse matrix.
        origin: How they were made. To keep that of other vectors, pass their `origin`.

    Attributes:
        words: The list of words.
        matrix: (words, dim) float32 or float64: a NumPy array, or a CSR array if `is_sparse`.
        index: Each word's row.
        origin: The method, settings, losses, word counts and all else that training left.

    >>> import embedcore as ec
    >>> vectors = ec.Vectors(["king", "queen", "man", "woman"], [[4, 3], [4, -3], [3, 4], [3, -4]])
    >>> vectors["king"]
    array([4., 3.])
    >>> vectors[["king", "queen"]].shape
    (2, 2)
    """

    def __getitem__(self, words: str | Iterable[str]) -> np.ndarray:
        """A copy of a word's vector, or of a row for each word of a list."""
        if isinstance(words, str):
            if (row := self.index.get(words)) is not None and isinstance(self.matrix, np.ndarray):
                return self.matrix[row].copy()
            return self.vector(words)
        WORDS.require(key=words)
        spelled = [self.spelling(word) for word in words]
        rows = np.array([self.index.get(word, -1) for word in spelled], np.intp)
        found = dense(self.matrix[rows])
        if self.origin.subwords and (rows < 0).any():
            found[rows < 0] = self.origin.subwords.build([word for word in spelled if word not in self.index])
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __sklearn_clone__(self) -> Self:
        """They never change, so a grid search need not copy them for every fit."""
        return self

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    def __repr__(self) -> str:
        return (
            f"<Vectors {self.origin.method}: {len(self):,} words × {self.dim:,} dimensions>"  # not translated
        )

    def _repr_html_(self) -> str:
        columns = min(self.dim, SHOWN_COLUMNS)
        more = ["…"] * (self.dim > columns)
        header = ["", *(self.origin.columns or range(columns))[:columns], *more]
        corner = dense(self.matrix[:SHOWN_ROWS, :columns])
        rows = [[word, *row, *more] for word, row in zip(self.words, corner, strict=False)]
        return notebook_table(repr(self)[1:-1], header, rows, len(self) > SHOWN_ROWS)

    @cached_property
    def norms(self) -> np.ndarray:
        """(words,) the Euclidean length of each vector."""
        if self.is_sparse:
            squares = self.matrix.astype(np.float64).power(2).sum(axis=1)
        else:
            squares = np.einsum("ij,ij->i", self.matrix, self.matrix, dtype=np.float64)
        return np.sqrt(squares).astype(self.matrix.dtype)

    @cached_property
    def _inverse_norms(self) -> np.ndarray:
        return np.divide(1, self.norms, out=np.zeros_like(self.norms), where=self.norms > 0)

    @cached_property
    def zero_rows(self) -> np.ndarray:
        """The rows that are all zeros. They are never an answer, and cover no item of a benchmark."""
        return np.flatnonzero(self.norms == 0)

    @cached_property
    def is_orthogonal(self) -> bool:
        """Whether no two words share a column, as with one-hot vectors: every cosine is then 0."""
        return self.nonzeros <= self.dim and bool((self.matrix != 0).sum(axis=0).max() <= 1)

    def find(self, word: str) -> int | None:
        """Look a word up, exactly and then in lower case.

        Args:
            word: As typed. "New Zealand" finds new_zealand where the corpus joined that phrase.

        Returns:
            Its row, or None if it is not in the vocabulary.
        """
        STRING.require(word=word)
        row = find_row(self, word)
        if row is not None or (word.isascii() and word.isalnum()):
            return row
        row = find_row(self, unicodedata.normalize("NFC", word))
        if row is None and self.origin.preparation:
            from embedcore.text.segmentation import prepared_word  # here, so that training runs without it

            return self.index.get(prepared_word(word, self.origin.preparation) or "")
        return row

    def row(self, word: str) -> int:
        """Look a word up as `find` does.

        Args:
            word: As typed. One that is not in the vocabulary raises an InputError with close spellings.

        Returns:
            Its row.
        """
        row = self.find(word)
        if row is None:
            raise self._unknown(word)
        return row

    def _unknown(self, word: str, reason: str | None = None) -> InputError:
        absent = msg("{word!r} is not in the vocabulary.", word=str(word))
        if first := self.origin.settings.get(FIRST_WORDS):
            absent = msg_n(
                "{word!r} is beyond the limit, if the file has it: only its first word was loaded.",
                "{word!r} is beyond the limit, if the file has it: only its first {count:,} words were "
                "loaded.",
                first,
                word=str(word),
            )
        return InputError(sentences(absent, reason, spelling_hint(self.words, word)))

    def _spelling(self, word: str) -> str | None:
        if (row := self.find(word)) is not None:
            return self.words[row]
        if not (subwords := self.origin.subwords) or not (spelled := unseen_spelling(self.origin, word)):
            return None
        return spelled if spelled in self.index or subwords.seen_in(spelled) else None

    def has_vector(self, word: str) -> bool:
        """Test whether queries can take a word.

        Args:
            word: As typed.

        Returns:
            Whether it is in the vocabulary, or can be built from the run's n-grams.

        >>> import embedcore as ec
        >>> vectors = ec.Vectors(["cat"], [[1.0]])
        >>> vectors.has_vector("Cat"), vectors.has_vector("cats")
        (True, False)
        """
        return self._spelling(word) is not None

    def spelling(self, word: str) -> str:
        """Find how these vectors spell a word.

        Args:
            word: As typed. One that has no vector raises an InputError that says why.

        Returns:
            Its form in the vocabulary, or the form whose n-grams build its vector.
        """
        if (spelled := self._spelling(word)) is None:
            raise self._unknown(word, why_not_built(self.origin, word))
        return spelled

    def vector(self, word: str) -> np.ndarray:
        """Get one word's vector.

        Args:
            word: Any word that `has_vector`.

        Returns:
            (dim,) a dense copy.
        """
        return self[[word]][0]

    def unit_rows(self, rows: Sequence[int] | np.ndarray) -> Matrix:
        """Normalise some rows to length 1. A zero row stays zero.

        Args:
            rows: Their indices.

        Returns:
            (len(rows), dim), sparse if the matrix is.
        """
        NUMBERS.require(rows=rows)
        rows = np.asarray(rows, dtype=np.intp)
        scaled = self.matrix[rows] * self._inverse_norms[rows, None]
        return scaled.tocsr() if self.is_sparse else scaled

    def cosines_to(self, direction: np.ndarray) -> np.ndarray:
        """Compare every word with one vector.

        Args:
            direction: (dim,) of any length.

        Returns:
            (words,) cosine similarities, 0 for a zero vector.
        """
        FLAT_NUMBERS.require(direction=direction)
        return (self.matrix @ unit_rows(direction).astype(self.matrix.dtype)) * self._inverse_norms

    def cosine_table(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        """Compare some rows with each other.

        Args:
            rows: Their indices.

        Returns:
            (len(rows), len(rows)) cosine similarities.
        """
        unit = self.unit_rows(rows)
        return dense(unit @ unit.T)

    def best(self, scores: np.ndarray, k: int, exclude: Iterable[int] = ()) -> list[tuple[str, float]]:
        """Rank the words by any score. A zero vector is never among them.

        Args:
            scores: (words,) a score for each row.
            k: How many to return.
            exclude: Rows to leave out.

        Returns:
            Up to k pairs (word, score), highest first, with ties in vocabulary order.
        """
        FLAT_NUMBERS.require(scores=scores)
        WHOLE_NUMBER.require(k=k)
        LIST.require(exclude=exclude)
        if k < 1:
            raise InputError("k must be at least 1, not {k}.", k=k)
        scores = np.asarray(scores)
        if len(self.zero_rows):
            scores = np.where(self.norms > 0, scores, -np.inf)
        excluded = set(exclude)
        wanted = min(int(k) + len(excluded), len(scores))
        rows = np.flatnonzero(scores >= np.partition(scores, -wanted)[-wanted])
        rows = rows[np.argsort(-scores[rows], kind="stable")[:wanted]]
        return [
            (self.words[row], float(scores[row])) for row in rows if row not in excluded and self.norms[row]
        ][:k]

    def similarity(self, first: str, second: str) -> float:
        """Compare two words.

        Args:
            first: A word.
            second: Another.

        Returns:
            Their cosine similarity, from -1 to 1. It is 0 if either is a zero vector.

        >>> import embedcore as ec
        >>> vectors = ec.Vectors(["cat", "dog", "car"], [[1, 0], [4, 3], [0, 1]])
        >>> vectors.similarity("cat", "dog")
        0.8
        """
        STRING.require(first=first, second=second)
        return float(np.clip(cosines_between(self, [first, second])[0, 1], -1, 1))

    def neighbours(self, word: Terms, k: int = 10, minus: Terms = ()) -> list[tuple[str, float]]:
        """Find the nearest words by cosine similarity.

        Args:
            word: A word, a vector of shape (dim,), or a list of either to add up. Words count at length 1.
            k: How many to return.
            minus: Words or vectors to subtract, in the same forms.

        Returns:
            Up to k pairs (word, cosine), nearest first, without the query's words. The list is empty where
            all the others tie at 0, as one-hot vectors do, and where a query word has a zero vector.

        >>> import embedcore as ec
        >>> vectors = ec.Vectors(["cat", "dog", "car"], [[1, 0], [4, 3], [0, 1]])
        >>> vectors.neighbours("cat", k=1)
        [('dog', 0.8)]
        >>> [word for word, _ in vectors.neighbours(["dog"], minus=["cat"])]
        ['car']
        """
        WHOLE_NUMBER.require(k=k)
        added, taken = parse_terms(word, "word", self.dim), parse_terms(minus, "minus", self.dim)
        if not added and not taken:
            raise InputError("Give at least one word or vector.")
        rows = rows_among(self, [term for term in added + taken if isinstance(term, str)])
        direction: Any
        if isinstance(word, str) and not taken:
            direction = self.vector(word)
        else:
            direction = sum(map(self._as_vector, added)) - sum(map(self._as_vector, taken))
        return nearest_words(self, [direction], k, [rows], self._is_large)[0]

    def batch_neighbours(self, words: Iterable[str], k: int = 10) -> list[list[tuple[str, float]]]:
        """Find the nearest words of each of many words, several times as fast as one by one.

        Args:
            words: The words to look up.
            k: How many neighbours to return for each.

        Returns:
            For each word, in order, what `neighbours` returns for it.

        >>> import embedcore as ec
        >>> vectors = ec.Vectors(["cat", "dog", "car"], [[1, 0], [4, 3], [0, 1]])
        >>> vectors.batch_neighbours(["cat", "car"], k=1)
        [[('dog', 0.8)], [('dog', 0.6)]]
        """
        words = listed_strings("words", words)
        WHOLE_NUMBER.require(k=k)
        rows = [rows_among(self, [word]) for word in words]
        is_many = len(words) * len(self) * self.dim >= INDEXED_BATCH_CELLS or "_quantised" in vars(self)
        return nearest_words(self, map(self.vector, words), k, rows, is_many)

    @property
    def _is_large(self) -> bool:
        return len(self) * self.dim >= INDEXED_CELLS

    @cached_property
    def _quantised(self) -> QuantisedIndex:
        return QuantisedIndex(self.matrix, self._inverse_norms)

    def _as_vector(self, term: str | np.ndarray) -> Any:
        return unit_vectors(self, [term])[0] if isinstance(term, str) else term

    def embed(self, texts: Iterable[str]) -> np.ndarray:
        """Embed texts as the mean of their words' vectors, with frequent words weighted down (SIF).

        Args:
            texts: Strings, which are tokenised as the run's corpus was.

        Returns:
            (len(texts), dim). A text that has no known word gets zeros, and a warning.

        >>> import embedcore as ec
        >>> vectors = ec.Vectors(["cat", "dog", "car"], [[1, 0], [4, 3], [0, 1]])
        >>> vectors.embed(["A cat, and a dog."])
        array([[2.5, 1.5]])
        """
        from embedcore.io.source import warn  # here, so that training runs without them
        from embedcore.text.documents import checked_texts
        from embedcore.vectors.text_vectors import embed

        matrix, unknown = embed(self, (text or "" for text in checked_texts(texts)))
        if len(unknown):
            warn(
                msg_n(
                    "{count:,} text has no known word, and gets zeros: row {row:,}.",
                    "{count:,} texts have no known word, and get zeros. The first is row {row:,}.",
                    len(unknown),
                    row=unknown[0],
                )
            )
        return matrix

    def to_frame(self) -> "pd.DataFrame":
        """Copy the vectors to pandas.

        Returns:
            A dense DataFrame, (words, dim), indexed by word.

        >>> import embedcore as ec
        >>> vectors = ec.Vectors(["cat", "dog", "car"], [[1, 0], [4, 3], [0, 1]])
        >>> vectors.to_frame().loc["dog"].tolist()
        [4.0, 3.0]
        """
        import pandas as pd

        index = pd.Index(self.words, name="word")
        return pd.DataFrame(self._dense_copy(), index, self.origin.columns, copy=False)

    def to_torch(self, freeze: bool = False) -> "nn.Embedding":
        """Copy the vectors to a torch layer.

        Args:
            freeze: Whether to turn off the weights' gradient.

        Returns:
            An `nn.Embedding` of float32, (words, dim), in which `vectors.index[word]` is a word's row.

        >>> import embedcore as ec
        >>> vectors = ec.Vectors(["cat", "dog", "car"], [[1, 0], [4, 3], [0, 1]])
        >>> vectors.to_torch()
        Embedding(3, 2)
        """
        import torch

        FLAG.require(freeze=freeze)
        weights = torch.from_numpy(self._dense_copy().astype(np.float32, copy=False))
        return torch.nn.Embedding.from_pretrained(weights, freeze=bool(freeze))

    def _dense_copy(self) -> np.ndarray:
        if not self.is_sparse:
            return self.matrix.copy()
        require_cells(len(self), self.dim, msg("Use .matrix, which is sparse, or dense vectors such as svd."))
        return self.matrix.toarray()

    def analogy(self, a: str, b: str, c: str, k: int = 10) -> list[tuple[str, float]]:
        """Complete "a is to b as c is to ?" with the words nearest b − a + c (3CosAdd).

        Args:
            a: A word, such as "man".
            b: Its counterpart, such as "king".
            c: The word whose counterpart is wanted, such as "woman".
            k: How many answers to return.

        Returns:
            Up to k pairs (word, cosine), best first, without a, b and c.

        >>> import embedcore as ec
        >>> vectors = ec.Vectors(["king", "queen", "man", "woman"], [[4, 3], [4, -3], [3, 4], [3, -4]])
        >>> [word for word, _ in vectors.analogy("man", "king", "woman")]
        ['queen']
        """
        STRING.require(a=a, b=b, c=c)
        WHOLE_NUMBER.require(k=k)
        rows = rows_among(self, (a, b, c))
        unit_a, unit_b, unit_c = unit_vectors(self, (a, b, c))
        return nearest_words(self, [unit_b - unit_a + unit_c], k, [rows], self._is_large)[0]

    def aligned_to(self, other: "Vectors", pairs: Pairs | None = None) -> "Vectors":
        """Rotate these vectors to lie as near others as they can (orthogonal Procrustes).

        Args:
            other: The target: dense vectors with at least as many dimensions.
            pairs: Pairs of a word here and a word of `other`, as a list, a mapping or a table of two
                columns. By default the rotation is fitted to the words that both have.

        Returns:
            New `Vectors`, (words, other.dim), whose lengths and cosines are those of these vectors.

        >>> import embedcore as ec
        >>> english = ec.Vectors(["cat", "dog", "car"], [[1, 0], [4, 3], [0, 1]])
        >>> german = ec.Vectors(["Katze", "Hund", "Auto"], [[0, 1], [-3, 4], [-1, 0]])
        >>> turned = english.aligned_to(german, [("cat", "Katze"), ("car", "Auto")])
        >>> [word for word, _ in german.neighbours(turned["dog"], k=1)]
        ['Hund']
        """
        VECTORS.require(other=other)
        return Vectors(self.words, *align_table(self, other, pairs, (self.find, other.find)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the vectors to a file, whole or not at all.

        Args:
            path: Its suffix chooses the format: .safetensors for the whole run, .vec or .txt for word2vec
                text, .bin for word2vec binary, .csv, or .tsv for the Embedding Projector, whose labels go
                into a second file. Add .gz to compress.

        >>> import embedcore as ec
        >>> vectors = ec.Vectors(["cat", "dog", "car"], [[1, 0], [4, 3], [0, 1]])
        >>> vectors.save("run.safetensors")
        """
        save_vectors(self, path)


def nearest_words(
    vectors: Vectors, directions: Iterable[np.ndarray], k: int, own_rows: list[list[int]], indexed: bool
) -> list[list[tuple[str, float]]]:
    """The k words nearest each direction, other than the words of its query. An index changes no answer."""

    def by_every_cosine(direction: np.ndarray, rows: list[int]) -> list[tuple[str, float]]:
        cosines = vectors.cosines_to(direction)
        cosines[rows] = 0
        return vectors.best(cosines, k, rows) if cosines.any() and vectors.norms[rows].all() else []

    wanted = int(k) + max(map(len, own_rows), default=0)
    suits = own_rows and k > 0 and wanted <= min(MAX_INDEXED_K, len(vectors))
    suits = suits and vectors.dim <= MAX_INDEXED_DIM and not vectors.is_sparse
    # Under hosted, the index's memory would be outside every limit.
    if not (indexed and suits and profile() == "local"):
        return list(map(by_every_cosine, directions, own_rows))
    stacked, answers = np.array(list(directions)), []
    found, cosines = vectors._quantised.search(unit_rows(stacked), wanted)
    for direction, rows, *best in zip(stacked, own_rows, found.tolist(), cosines.tolist(), strict=True):
        nearest = [(vectors.words[row], cosine) for row, cosine in zip(*best, strict=True) if row not in rows]
        is_plain = nearest[k - 1][1] > 0 and vectors.norms[rows].all()  # ties at 0 have rules of their own
        answers.append(nearest[:k] if is_plain else by_every_cosine(direction, rows))
    return answers


def as_vectors(table: WordTable) -> Vectors:
    """It shares the table's arrays and index, which are checked already."""
    vectors = Vectors.__new__(Vectors)
    vars(vectors).update(vars(table))
    return vectors


def has_direction(vectors: Vectors, word: str) -> bool:
    """Whether it has a vector other than zero."""
    row = vectors.find(word)
    return vectors.has_vector(word) if row is None else bool(vectors.norms[row])


def rows_among(vectors: Vectors, words: Iterable[str]) -> list[int]:
    """The rows of those that are in the vocabulary. A word that has no vector at all is refused."""
    return [row for word in words if (row := vectors.index.get(vectors.spelling(word))) is not None]


def unit_rows_of(vectors: Vectors, words: Sequence[str]) -> Matrix:
    """Their vectors at length 1, still sparse if the matrix is. A zero vector stays zero."""
    if len(rows := rows_among(vectors, words)) == len(words):
        return vectors.unit_rows(rows)
    return unit_rows(vectors[words])


def unit_vectors(vectors: Vectors, words: Sequence[str]) -> np.ndarray:
    return dense(unit_rows_of(vectors, words))


def cosines_between(vectors: Vectors, words: Sequence[str]) -> np.ndarray:
    unit = unit_rows_of(vectors, words)
    return dense(unit @ unit.T)


VECTORS = instance_of(
    Vectors, msg("{name} must be Vectors, not {given}: make them with train, load_vectors or Vectors.")
)
