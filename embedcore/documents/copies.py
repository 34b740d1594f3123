"""Near-duplicate documents: their pairs and groups, their differences, and a corpus without them."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd
import regex
from rapidfuzz.distance import Indel

from embedcore.arguments import FLAG, NUMBER, STRING
from embedcore.documents.collection import Collection
from embedcore.errors import InputError
from embedcore.io.safe_csv import to_csv
from embedcore.messages import msg
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.text.corpus import Corpus
from embedcore.text.duplicates import NgramIndex
from embedcore.text.scanning import spans

THRESHOLD = 0.8
MAX_FULLY_PAIRED = 20  # documents in a group; all the pairs of a larger one would take quadratic time
PIECE = regex.compile(r"(?:[\p{Han}\p{Hiragana}\p{Katakana}]|[^\W\p{Han}\p{Hiragana}\p{Katakana}]+|\S)\s*")
SAME, REMOVED, ADDED = "same", "removed", "added"
MARKS = {SAME: "{}", REMOVED: "[-{}-]", ADDED: "{{+{}+}}"}  # as in git's word diff


@dataclass(frozen=True, eq=False)
class Copies:
    pairs: np.ndarray  # (2, pairs) of places, the earlier first, in order of group
    similarities: np.ndarray
    groups: np.ndarray  # of each pair, from 0 in the order of their first documents
    redundant: np.ndarray  # the places of the documents that are a copy of an earlier one that stays

    @property
    def group_count(self) -> int:
        return int(self.groups.max(initial=-1)) + 1

    @property
    def member_count(self) -> int:
        return int(np.count_nonzero(np.bincount(self.pairs.ravel())))

    def disagreements(self, labels: pd.Series) -> np.ndarray:
        """A mask of the pairs whose documents both have a label, and not the same."""
        first, second = pd.factorize(labels)[0][self.pairs]
        return (first != second) & (first >= 0) & (second >= 0)


def copies_cost(collection: Collection, *_: object) -> Cost:
    tokens = collection.flat.token_count
    return NEGLIGIBLE.plus(1e-6 * tokens, 80 * tokens + 1500 * len(collection) + 30e6)


def _pairs_within(groups: np.ndarray) -> np.ndarray:
    """(2, pairs): all those of a small group, and those of a large one's first member."""
    members = np.argsort(groups, kind="stable")
    starts, stops = (np.searchsorted(groups[members], groups[members], side) for side in ("left", "right"))
    ranks = np.arange(len(members))
    partners = np.where((stops - starts <= MAX_FULLY_PAIRED) | (ranks == starts), stops - ranks - 1, 0)
    return members[np.array([np.repeat(ranks, partners), spans(ranks + 1, partners)])]


def _redundant(index: NgramIndex, pairs: np.ndarray) -> np.ndarray:
    """Keeping only the first of each group would lose texts that a chain of copies merely connects."""
    is_redundant = ((index.original < np.arange(len(index.lengths))) & (index.lengths > 0)).tolist()
    for first, second in pairs.T.tolist():  # in rising order of the first, whose fate is thus settled
        is_redundant[second] |= not is_redundant[first]
    return np.flatnonzero(is_redundant)


def find_copies(collection: Collection, threshold: float = THRESHOLD) -> Copies:
    NUMBER.require(threshold=threshold)
    if not 0 < threshold <= 1:
        raise InputError("threshold must be above 0 and at most 1, not {value!r}.", value=threshold)
    index, count = NgramIndex(collection.flat.tokens, collection.flat.offsets), len(collection)
    near = index.matches(index.candidates(threshold), threshold)[0]
    groups = index.groups(near)
    pairs = np.hstack([near, [index.original, np.arange(count)], _pairs_within(groups)])
    pairs = pairs[:, (pairs[0] < pairs[1]) & (index.lengths[pairs[0]] > 0)]
    pairs, shared = index.matches(
        np.array(np.divmod(np.unique(pairs[0] * count + pairs[1]), count)), threshold
    )
    order = np.argsort(groups[pairs[0]], kind="stable")
    similarities = (shared / index.lengths[pairs].min(axis=0))[order]
    numbers = np.unique(groups[pairs[0, order]], return_inverse=True)[1]
    return Copies(pairs[:, order], similarities, numbers, _redundant(index, pairs))


def difference(first: str, second: str) -> list[tuple[str, str]]:
    """The edits from one text to the other, by word: runs of text that is SAME, REMOVED or ADDED."""
    old, new = PIECE.findall(first), PIECE.findall(second)
    edits = Indel.opcodes(*([piece.strip() for piece in pieces] for pieces in (old, new)))
    runs = []
    for is_same, steps in itertools.groupby(edits, lambda step: step.tag == "equal"):
        start, *_, stop = list(steps) * 2
        removed, added = old[start.src_start : stop.src_end], new[start.dest_start : stop.dest_end]
        if is_same:  # at the end of one text, only the other has the space that follows
            runs.append((SAME, [*added[:-1], max(added[-1], removed[-1], key=len)]))
        else:
            runs += [(REMOVED, removed), (ADDED, added)]
    return [(kind, regex.sub(r"\s+", " ", "".join(pieces))) for kind, pieces in runs if pieces]


def _marked(first: str, second: str) -> str:
    runs = difference(first, second)
    return "".join(
        MARKS[kind].format(text.rstrip()) + " " * text.endswith(" ") for kind, text in runs
    ).strip()


def pair_table(collection: Collection, copies: Copies, label: str | None, differences: bool) -> pd.DataFrame:
    first, second = collection.positions[copies.pairs].astype(np.int64)
    columns = {"first": first, "second": second, "similarity": copies.similarities, "group": copies.groups}
    if label is not None:
        labels = collection.values(label)
        columns["first_label"], columns["second_label"] = (labels.array.take(own) for own in copies.pairs)
        columns["labels_differ"] = copies.disagreements(labels)
    if differences:
        columns["difference"] = list(map(_marked, *map(collection.texts, copies.pairs)))
    return pd.DataFrame(columns)


def pairs_csv(table: pd.DataFrame) -> bytes:
    return to_csv(table.astype(object).where(table.notna(), None).to_dict("list"))


def originals_of(collection: Collection, copies: Copies) -> np.ndarray:
    """The places of the documents that stay."""
    return np.setdiff1d(np.arange(len(collection)), copies.redundant)


def without_copies(collection: Collection, copies: Copies) -> Corpus:
    name = msg("{name} (without duplicates)", name=collection.corpus.name)
    return collection.subset(originals_of(collection, copies), name)


def near_duplicates(
    corpus: Corpus, threshold: float = THRESHOLD, label: str | None = None, differences: bool = False
) -> pd.DataFrame:
    """Find documents that are copies of each other, exact or with small edits, by their word 4-grams.

    Args:
        corpus: Its documents are compared as tokens. Those without words are never copies.
        threshold: The least similarity, above 0 and at most 1. Similarity is the share of the shorter
            document's tokens that lie in 4-grams which the other has too, so an added head or tail does not
            lower it. A stock phrase, or a short quotation in a long document, does not count.
        label: A column of the corpus. It adds `first_label`, `second_label` and `labels_differ`.
        differences: Add `difference`, the text with its edits marked as [-removed-] and {+added+}.

    Returns:
        A DataFrame with a row for each pair: `first` and `second`, the documents' positions in
        `corpus.table`; their `similarity`; and the `group` of documents that pairs connect. A group of
        over 20 documents lists enough pairs to connect it, and not all.

    >>> import embedcore as ec
    >>> story = "The old weir broke after three days of rain."
    >>> corpus = ec.Corpus.from_texts([story, "Otters left.", f"Breaking: {story} Read more."])
    >>> ec.near_duplicates(corpus)
       first  second  similarity  group
    0      0       2         1.0      0
    """
    STRING.or_none().require(label=label)
    FLAG.require(differences=differences)
    collection = Collection.with_warning(corpus)
    return pair_table(collection, find_copies(collection, threshold), label, differences)


def drop_duplicates(corpus: Corpus, threshold: float = THRESHOLD) -> Corpus:
    """Remove each document that `near_duplicates` pairs with an earlier document that stays.

    Args:
        corpus: It is not changed.
        threshold: The least similarity of a pair, as in `near_duplicates`.

    Returns:
        A new `Corpus` with the same columns, whose documents are numbered from 0.

    >>> import embedcore as ec
    >>> corpus = ec.Corpus.from_texts(["The weir broke.", "Otters left.", "The weir broke!"])
    >>> len(ec.drop_duplicates(corpus).table)
    2
    """
    collection = Collection.with_warning(corpus)
    return without_copies(collection, find_copies(collection, threshold))
