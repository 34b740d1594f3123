"""Hard debiasing (Bolukbasi et al., 2016): find a direction, neutralise words, and equalise pairs.

The page shows the lines under each `# --` marker as source.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from embedcore.bias import citations
from embedcore.bias.catalogue import DIRECTIONS, Pair
from embedcore.bias.word_sets import listed_words, some
from embedcore.errors import InputError, Unsuited, unknown_choice
from embedcore.io.archives import single_file
from embedcore.io.source import Source, warn
from embedcore.messages import Message, msg, msg_n, sentences
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.text.scripts import to_nfc
from embedcore.text.word_lists import read_list_text, split_entries
from embedcore.vectors.alignment import Pairs, listed_pairs
from embedcore.vectors.linalg import BLOCK_CELLS, unit_rows
from embedcore.vectors.origin import Origin
from embedcore.vectors.queries import TIE, NoAnswer, require_structure
from embedcore.vectors.vectors import VECTORS, Vectors, has_direction, unit_vectors
from embedcore.vectors.word_table import dense

DEBIASED = "debiased"  # the method of the result
TREATMENT = "debiasing"  # its metadata column, which has one of these for each word
NEUTRALISED, KEPT, EQUALISED = "neutralised", "kept", "equalised"
PAIRS, EARLIER_METHOD = "definitional_pairs", "debiased_from"  # in its settings
MAX_SPARSE_CELLS = 20_000_000


def written_pairs(pairs: Iterable[Pair]) -> list[str]:
    return [f"{first}:{second}" for first, second in pairs]


def read_pairs(entries: Iterable[str]) -> list[Pair]:
    """Each entry is two words with a colon between them, or else a space."""
    pairs = []
    for entry in entries:
        words = entry.replace("：", ":").split(":" if {":", "："} & set(entry) else None)
        if len(words) != 2 or not all(map(str.strip, words)):
            raise InputError(
                "{entry!r} is not a pair. Write two words with a colon, such as she:he.", entry=entry
            )
        pairs.append((words[0].strip(), words[1].strip()))
    return pairs


def load_pairs(source: Source) -> list[Pair]:
    """A pair on each line, with a colon, comma, tab or space between its words; or she:he, woman:man, ..."""
    with single_file(source) as file:
        lines = to_nfc(read_list_text(file)).replace("：", ":").splitlines()
    rows = ((line, split_entries(line)) for line in lines)
    entries = [
        entry for line, cells in rows for entry in (cells if ":" in line else [":".join(cells)]) if entry
    ]
    if not entries:
        raise InputError("{name} has no pairs. Write one on each line, such as she:he.", name=file.name)
    return read_pairs(entries)


def _known_pairs(vectors: Vectors, pairs: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """The distinct pairs of two different known words, as the vectors spell them; and the others."""
    known: dict[frozenset[str], Pair] = {}
    skipped = []
    for pair in pairs:
        words = [vectors.spelling(word) for word in pair if word in vectors and has_direction(vectors, word)]
        if len(set(words)) == 2:
            known.setdefault(frozenset(words), (words[0], words[1]))
        else:
            skipped.append(pair)
    return list(known.values()), skipped


@dataclass(frozen=True, eq=False)
class Direction:
    pairs: list[Pair]
    skipped: list[Pair]
    g: np.ndarray  # (dim,) of length 1. The pairs' first words lie on its positive side, on average
    explained: np.ndarray  # the share of the pairs' variance in each principal component

    @property
    def ends(self) -> Pair:
        """A word to name each end by."""
        return self.pairs[0]


def find_direction(vectors: Vectors, pairs: Sequence[Pair]) -> Direction:
    require_structure(vectors)
    known, skipped = _known_pairs(vectors, pairs)
    if not known:
        needed = msg("The direction needs a pair of two different words that are both in the vocabulary.")
        raise NoAnswer(sentences(needed, _about_skipped(skipped)))
    first, second = (unit_vectors(vectors, words).astype(np.float64) for words in zip(*known, strict=True))
    # -- direction
    centred = (first - second) / 2  # each first word, less its pair's mean; the second is its negative
    _, lengths, components = np.linalg.svd(centred, full_matrices=False)
    g = components[0] * (-1 if centred.sum(axis=0) @ components[0] < 0 else 1)
    # --
    if lengths[0] < TIE:
        raise NoAnswer(msg("The two words of every pair have the same vector, so they give no direction."))
    # The most frequent pair that agrees with the direction comes first, to name its ends.
    agreeing = [pair for pair, along in zip(known, centred @ g, strict=True) if along > 0]
    known.insert(0, known.pop(known.index(min(agreeing, key=lambda pair: max(map(vectors.row, pair))))))
    return Direction(known, skipped, g, lengths**2 / (lengths @ lengths))


def _about_skipped(skipped: Sequence[Pair]) -> Message | None:
    if not skipped:
        return None
    return msg_n(
        "{count:,} pair was skipped, as it lacks two different known words: {pairs}.",
        "{count:,} pairs were skipped, as they lack two different known words: {pairs}.",
        len(skipped),
        pairs=some(written_pairs(skipped)),
    )


def neutralise(w: np.ndarray, g: np.ndarray) -> np.ndarray:
    """For (words, dim) unit vectors. One that lies along g has nothing left, and becomes zero."""
    # -- projection
    along = np.outer(w @ g, g)
    # -- neutralise
    rest = w - along
    length = np.linalg.norm(rest, axis=1, keepdims=True)
    neutralised = rest / np.where(length > TIE, length, np.inf)
    # --
    return neutralised


def equalise_pair(a: np.ndarray, b: np.ndarray, g: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two unit vectors that differ only along g, each on its own side."""
    # -- equalise
    mean = (a + b) / 2
    shared = mean - (mean @ g) * g
    z = np.sqrt(max(1 - shared @ shared, 0)) * (-1 if (a - b) @ g < 0 else 1)
    a, b = shared + z * g, shared - z * g
    # --
    return a, b


@dataclass(frozen=True, eq=False)
class Debiasing:
    """What is to be done to which words of some vectors."""

    direction: Direction
    kept: list[str]  # left at their direction; none of them is equalised
    equalised: list[Pair]
    skipped: list[Pair]  # of those to equalise
    clashing: list[Pair]  # likewise: an earlier pair has one of their words

    @classmethod
    def of(
        cls, vectors: Vectors, pairs: Sequence[Pair], keep: Sequence[str], equalise: Sequence[Pair]
    ) -> Self:
        known, skipped = _known_pairs(vectors, equalise)
        taken: set[str] = set()
        equalised, clashing = [], []
        for pair in known:
            if taken.isdisjoint(pair):
                taken.update(pair)
                equalised.append(pair)
            else:
                clashing.append(pair)
        kept = dict.fromkeys(vectors.spelling(word) for word in keep if word in vectors)
        return cls(
            find_direction(vectors, pairs), [w for w in kept if w not in taken], equalised, skipped, clashing
        )

    @property
    def specific(self) -> list[str]:
        """The words that are not neutralised."""
        return self.kept + [word for pair in self.equalised for word in pair]

    @property
    def notes(self) -> list[Message]:
        clash = msg(
            "A word can be equalised with only one other, so these pairs were skipped: {pairs}.",
            pairs=some(written_pairs(self.clashing)),
        )
        skipped = _about_skipped(list(dict.fromkeys(self.direction.skipped + self.skipped)))
        return [note for note in (skipped, clash if self.clashing else None) if note]

    def methods(self, words: int) -> str:
        """For a vocabulary of so many words."""
        pairs = ", ".join(written_pairs(self.direction.pairs))
        return _paragraph(pairs, words - len(self.specific), 2 * len(self.equalised), len(self.kept))

    def applied(self, vectors: Vectors) -> Vectors:
        require_room_when_dense(vectors)
        g, rows, step = self.direction.g, np.arange(len(vectors)), max(BLOCK_CELLS // vectors.dim, 1)
        matrix = np.empty((len(vectors), vectors.dim), vectors.matrix.dtype)
        for start in range(0, len(rows), step):
            matrix[start : start + step] = neutralise(dense(vectors.unit_rows(rows[start : start + step])), g)
        treatment = [NEUTRALISED] * len(vectors)
        for word in self.kept:
            matrix[row := vectors.index[word]], treatment[row] = unit_rows(vectors[word]), KEPT
        for pair in self.equalised:
            a, b = unit_vectors(vectors, pair)
            for word, vector in zip(pair, equalise_pair(a, b, g), strict=True):
                matrix[row := vectors.index[word]], treatment[row] = vector, EQUALISED
        return Vectors(vectors.words, matrix, self._origin(vectors.origin, treatment))

    def _origin(self, origin: Origin, treatment: list[str]) -> Origin:
        if subwords := origin.subwords:  # so that an unseen word is built neutral too
            g = self.direction.g.astype(subwords.table.dtype)
            subwords = replace(subwords, table=subwords.table - np.outer(subwords.table @ g, g))
        made = {EARLIER_METHOD: origin.method, PAIRS: ", ".join(written_pairs(self.direction.pairs))}
        return Origin(
            DEBIASED,
            origin.source,
            origin.settings | made,
            origin.device,
            counts=origin.counts,
            metadata=origin.metadata | {TREATMENT: treatment},
            preparation=origin.preparation,
            subwords=subwords,
        )


def require_room_when_dense(vectors: Vectors) -> None:
    if vectors.is_sparse and len(vectors) * vectors.dim > MAX_SPARSE_CELLS:
        raise Unsuited(
            "Debiasing would fill in every zero of these sparse counts, {words:,} × {dim:,} numbers. Use "
            "dense vectors, such as PPMI + SVD (svd).",
            words=len(vectors),
            dim=vectors.dim,
        )


def debiasing_cost(vectors: Vectors) -> Cost:
    require_room_when_dense(vectors)
    cells, subwords = len(vectors) * vectors.dim, vectors.origin.subwords
    held = vectors.matrix.dtype.itemsize * cells + 250 * len(vectors) + 48 * min(cells, BLOCK_CELLS)
    return NEGLIGIBLE.plus(
        cells / 4e7 + len(vectors) / 1e6, held + (2 * subwords.table.nbytes if subwords else 0)
    )


def about_debiased(origin: Origin) -> str:
    """The methods paragraph, from what debiased vectors record."""
    counts = map(origin.metadata.get(TREATMENT, []).count, (NEUTRALISED, EQUALISED, KEPT))
    return _paragraph(origin.settings.get(PAIRS, ""), *counts)


def _paragraph(pairs: str, neutralised: int, equalised: int, kept: int) -> str:
    return msg(
        "The vectors were normalised to length 1 and hard-debiased ({work}). The bias direction was the "
        "first principal component of these definitional pairs, each centred on its mean: {pairs}. Words "
        "neutralised, by removing their projection on that direction and normalising again: "
        "{neutralised:,}. Words equalised in pairs: {equalised:,}. Words left as they were: {kept:,}. This "
        "removes one direction, and other traces of the bias may remain ({caveat}).",
        work=citations.HARD_DEBIASING,
        pairs=pairs,
        neutralised=neutralised,
        equalised=equalised,
        kept=kept,
        caveat=citations.REMAINING_BIAS,
    )


def asked_pairs(
    pairs: Pairs | str, keep: Iterable[str] = (), equalise: Pairs = ()
) -> tuple[list[Pair], list[str], list[Pair]]:
    """`pairs` may name ready-made lists, to which `keep` and `equalise` then add."""
    kept, equalised = listed_words("keep", keep), listed_pairs(equalise, "equalise")
    if not isinstance(pairs, str):
        return listed_pairs(pairs), kept, equalised
    if pairs not in DIRECTIONS:
        raise unknown_choice(msg("bias direction"), pairs, DIRECTIONS)
    named = DIRECTIONS[pairs]
    return named.pairs, kept + named.keep, equalised + named.equalise


def debias(vectors: Vectors, pairs: Pairs | str, keep: Iterable[str] = (), equalise: Pairs = ()) -> Vectors:
    """Remove a bias direction by hard debiasing (Bolukbasi et al., 2016).

    Other traces of the bias usually stay in the vectors: see `remaining_bias`.

    Args:
        vectors: They are not changed. Sparse ones become dense, and large sparse ones are refused.
        pairs: The definitional pairs, such as [("she", "he"), ("woman", "man")], whose first principal
            component is the direction. "gender" and "gender-zh" name ready-made lists, which include words to
            keep and pairs to equalise.
        keep: Words that are not neutralised, because they have the trait by definition.
        equalise: Pairs whose words are then placed so that every neutralised word is equally near to both.

    Returns:
        New `Vectors` of length 1. `origin.metadata["debiasing"]` says what was done to each word.
        A pair with an unknown word is skipped, with a warning.

    >>> import embedcore as ec
    >>> vectors = ec.Vectors(["she", "he", "nurse"], [[3, 4], [-3, 4], [1, 1]])
    >>> ec.debias(vectors, [("she", "he")], keep=["she", "he"])["nurse"].round(3).tolist()
    [0.0, 1.0]
    """
    VECTORS.require(vectors=vectors)
    debiasing = Debiasing.of(vectors, *asked_pairs(pairs, keep, equalise))
    debiasing_cost(vectors).require_memory()
    for note in debiasing.notes:
        warn(note)
    return debiasing.applied(vectors)


def mean_projection(vectors: Vectors, g: np.ndarray, words: Sequence[str]) -> float:
    """Over the words that are in the vocabulary."""
    if not (rows := list({vectors.row(word) for word in words if word in vectors})):
        raise NoAnswer(msg("None of the neutral words is in the vocabulary."))
    return float(np.abs(vectors.unit_rows(rows) @ g).mean())


def direct_bias(vectors: Vectors, pairs: Pairs | str, words: Iterable[str] | None = None) -> float:
    """Measure how far words that should be neutral lie along a bias direction (Bolukbasi et al., 2016).

    Args:
        vectors: Any vectors.
        pairs: The definitional pairs, or the name of ready-made ones, as in `debias`.
        words: The neutral words. Unknown ones are left out. Ready-made pairs come with a list of occupations.

    Returns:
        The mean of |cos(w, g)| over the words, where g is the direction.

    >>> import embedcore as ec
    >>> vectors = ec.Vectors(["she", "he", "nurse"], [[3, 4], [-3, 4], [4, 3]])
    >>> round(ec.direct_bias(vectors, [("she", "he")], ["nurse"]), 3)
    0.8
    """
    VECTORS.require(vectors=vectors)
    direction = find_direction(vectors, asked_pairs(pairs)[0])
    if words is None and isinstance(pairs, str):
        words = DIRECTIONS[pairs].neutral
    return mean_projection(vectors, direction.g, listed_words("words", words))
